"""Keeps the graph in step with the files, reading only those that have changed."""

import threading
from collections.abc import Callable, Collection, Iterable

from topaz.workspace.disk.files import Content
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.obsidian_settings import Exclusions, read_exclusions
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.note import is_markdown, summarise
from topaz.workspace.notes.records import IndexedNote, Records
from topaz.workspace.place import Workspace

Progress = Callable[[int, int], None]
"""Told how much is done, of how much. It may raise to stop the work; what is done stays done."""

_NOTES_PER_COMMIT = 250
# Up to here a scan takes a few milliseconds.
_SMALL_VAULT = 500
# NOUZ leaves these out.
_TEMPLATE_FOLDERS = ("templates", "шаблоны")
_OTHER_SKIPPED_FOLDERS = ("plugins", "memory")


def _is_skipped(folder_name: str) -> bool:
    return folder_name.lower() in _TEMPLATE_FOLDERS or folder_name in _OTHER_SKIPPED_FOLDERS


def ignore_progress(done: int, total: int) -> None:
    """For work that nobody watches."""


class Index:
    def __init__(self, workspace: Workspace, records: Records) -> None:
        self._workspace = workspace
        self._records = records
        self._lock = threading.Lock()
        self._entries = {path: entry for path, entry in records.entries().items() if workspace.policy.covers(path)}
        self._graph: Graph | None = None
        self._has_scanned = False
        self._exclusions = Exclusions([], {})
        self._skipped_folders: list[str] = []
        self._excluded: set[str] = set()
        self.problems: dict[str, str] = {}
        """What the last scan could not read, by path."""

    def scan(self, progress: Progress = ignore_progress) -> Graph:
        with self._lock:
            scan = self._workspace.scan(_is_skipped)
            if (failure := scan.problems.get("")) is not None:
                raise failure
            stamps, entries = scan.files, self._entries
            self._exclusions = exclusions = read_exclusions(self._workspace.files)
            if exclusions.rules:
                stamps = {path: stamp for path, stamp in stamps.items() if not exclusions.reason(path)}
            self._skipped_folders = scan.skipped
            self._excluded = scan.files.keys() - stamps.keys() if exclusions.rules else set()
            self._forget([path for path in entries if path not in stamps])
            changed = [
                path
                for path, stamp in stamps.items()
                if (entries[path].stamp != stamp if path in entries else is_markdown(path))
            ]
            problems = {path: error.message for path, error in (scan.problems | exclusions.problems).items()}
            for start in range(0, len(changed), _NOTES_PER_COMMIT):
                batch = changed[start : start + _NOTES_PER_COMMIT]
                problems |= self._read(batch)
                progress(start + len(batch), len(changed))
            self.problems, self._has_scanned = problems, True
            return self._current()

    def recent(self, paths: Iterable[str] = ()) -> Graph:
        """Up to date for these notes. The rest of a large vault is as the last scan found it."""
        if not self._has_scanned or len(self._entries) <= _SMALL_VAULT:
            return self.scan()
        with self._lock:
            self._read([path for path in paths if is_markdown(path) and not self.why_left_out(path)])
            return self._current()

    def why_left_out(self, path: str) -> str | None:
        """By the settings as the last scan found them."""
        if skipped := next(filter(_is_skipped, path.split("/")[:-1]), None):
            return self._exclusions.reason(path) or f"the notes tools leave out folders named `{skipped}`"
        return self._exclusions.reason(path)

    def require_known_exclusions(self) -> None:
        """For work that would change many notes, and must not take templates for notes."""
        for problem in self._exclusions.problems.values():
            raise WorkspaceError(problem.code, f"it is not known which notes to leave out, as {problem.message}")

    def left_out(self) -> dict[str, list[str]]:
        """By reason, the notes in scope that the last scan passed over. It walks the folders that were not entered."""
        workspace = self._workspace
        below = [path for folder in self._skipped_folders for path in workspace.files.scan(start=folder).files]
        found: dict[str, list[str]] = {}
        for path in sorted([*self._excluded, *below]):
            if is_markdown(path) and workspace.policy.covers(path) and (reason := self.why_left_out(path)):
                found.setdefault(reason, []).append(path)
        return found

    def _read(self, paths: Collection[str]) -> dict[str, str]:
        fresh: list[IndexedNote] = []
        problems: dict[str, str] = {}
        for path in paths:
            try:
                entry = self._entry(self._workspace.read(path))
            except WorkspaceError as error:
                self._forget([path] if path in self._entries else [])
                problems |= {} if error.code == "not_found" else {path: error.message}
            else:
                fresh += [] if entry == self._entries.get(path) else [entry]
        self._records.put_entries(fresh)
        self._entries |= {entry.note.path: entry for entry in fresh}
        return problems

    def _entry(self, content: Content) -> IndexedNote:
        stamp = content.stamp if content.settled else None
        known = self._entries.get(content.path)
        if known and known.note.sha256 == content.sha256:
            return IndexedNote(stamp, known.note)
        document = frontmatter.read(content.text)
        self._graph = None
        return IndexedNote(stamp, summarise(content.path, content.sha256, document))

    def _forget(self, paths: Collection[str]) -> None:
        self._records.forget_notes(paths)
        for path in paths:
            del self._entries[path]
            self._graph = None

    def _current(self) -> Graph:
        self._graph = self._graph or Graph({path: entry.note for path, entry in self._entries.items()})
        return self._graph
