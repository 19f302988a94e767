"""Keeps the tables in step with the files. Every question first asks what has changed, so that it sees each edit."""

import sys
import threading
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

from topaz.text import Json
from topaz.workspace.disk.files import Scan, Stamp
from topaz.workspace.disk.watching import Watch
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.markdown.resolving import Resolver, folded
from topaz.workspace.formats.obsidian_settings import Exclusions, read_exclusions
from topaz.workspace.notes.index import Progress, ignore_progress
from topaz.workspace.notes.note import is_markdown
from topaz.workspace.place import Workspace
from topaz.workspace.policy import is_switched_on
from topaz.workspace.vault.records import Entry, Memory, Records
from topaz.workspace.vault.summary import Mention, Summary, summarise

_T = TypeVar("_T")

_NOTES_PER_COMMIT = 500
_MOST_NAMED_PROBLEMS = 5
_PROBLEM_CHARS = 250


class Snapshot:
    """The vault, as far as it is in scope, at one moment. It is the same object until something changes."""

    def __init__(self, scan: Scan, exclusions: Exclusions, records: Records) -> None:
        self.files = scan.files
        self.records = records
        self.notes: dict[str, Entry] = {}
        """Those that are indexed."""
        self.left_out = {path for path in scan.files if is_markdown(path) and exclusions.reason(path)}
        self.unreadable = {path: error.message for path, error in (scan.problems | exclusions.problems).items()}

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.files)

    @cached_property
    def paths_by_id(self) -> dict[int, str]:
        return {entry.id: path for path, entry in self.notes.items()}

    @cached_property
    def paths_by_alias(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path, entry in sorted(self.notes.items()):
            for alias in set(map(folded, entry.facts.aliases)):
                paths.setdefault(alias, []).append(path)
        return paths

    @cached_property
    def tags_by_path(self) -> dict[str, tuple[str, ...]]:
        """With one object for each tag, so that counting them in thousands of matches compares no text."""
        return {path: tuple(map(sys.intern, entry.facts.tags)) for path, entry in self.notes.items()}

    def mentions(self, named_like: str | None = None) -> Iterator[tuple[str, Mention]]:
        """In order, with the note that holds each: all links, or those whose target has this path's name.

        One at a time, since keeping thousands makes the garbage collector go through the whole index.
        """
        paths = self.paths_by_id
        rows = [row for row in self.records.mentions(named_like) if row[0] in paths]
        for row in sorted(rows, key=lambda row: paths[row[0]]):
            yield paths[row[0]], Mention._make(row[1:])

    def gaps(self, *, of_properties: bool = False) -> Json:
        """The fields in which an answer says what it could not take into account."""
        problems = list(self.unreadable.values())
        if of_properties:
            problems += [f"{path!r}: {it.facts.problem}" for path, it in self.notes.items() if it.facts.problem]
        return ({"left_out": len(self.left_out)} if self.left_out else {}) | problem_fields(problems)


def problem_fields(problems: list[str]) -> Json:
    named = [problem[:_PROBLEM_CHARS] for problem in sorted(problems)[:_MOST_NAMED_PROBLEMS]]
    return {"problems": named, "problems_total": len(problems)} if problems else {}


class Index:
    """Any thread may use it."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._watch = Watch(workspace.root, workspace.scan)
        self._lock = threading.Lock()
        self._entries: dict[str, Entry] = {}
        self._settled: tuple[object, Snapshot] | None = None
        """The last snapshot with all that it was made from, if the same would make it again."""

    @cached_property
    def _records(self) -> Records:
        """Opened by the first question, so that a store which cannot be used does not stop the server."""
        is_frozen = is_switched_on("NOUZ_READ_ONLY") and not is_switched_on("NOUZ_CACHE_WRITE")
        return Records(Memory() if is_frozen else self.workspace.store)

    def ask(
        self, question: Callable[[Snapshot], _T], progress: Progress = ignore_progress, *, afresh: bool = False
    ) -> _T:
        """The question changes nothing, since it is asked again if another process wrote the tables meanwhile.

        With `afresh` the folder is walked, even if nothing is known to have happened in it.
        """
        with self._lock:
            while True:
                answer = question(self._snapshot(self._watch.scan(afresh=afresh), progress))
                if self._records.is_as_left():
                    return answer

    def _snapshot(self, scan: Scan, progress: Progress) -> Snapshot:
        exclusions = read_exclusions(self.workspace.files)
        if failure := scan.problems.get(""):
            raise failure
        if not self._records.is_as_left():
            covers = self.workspace.policy.covers
            self._entries = {path: entry for path, entry in self._records.entries().items() if covers(path)}
            self._settled = None
        sources = (scan.files, exclusions.rules, [*scan.problems, *exclusions.problems])
        if self._settled and self._settled[0] == sources:
            return self._settled[1]
        self._settled = None
        snapshot = Snapshot(scan, exclusions, self._records)
        wanted = {path: it for path, it in scan.files.items() if is_markdown(path) and path not in snapshot.left_out}
        self._store({}, [path for path in self._entries if path not in wanted])
        known = self._entries
        changed = [path for path, stamp in wanted.items() if path not in known or known[path].stamp != stamp]
        is_settled = True
        for start in range(0, len(changed), _NOTES_PER_COMMIT):
            is_settled &= self._read(changed[start : start + _NOTES_PER_COMMIT], snapshot)
            progress(min(start + _NOTES_PER_COMMIT, len(changed)), len(changed))
        snapshot.notes = dict(self._entries)
        self._settled = (sources, snapshot) if is_settled else None
        return snapshot

    def _read(self, paths: list[str], snapshot: Snapshot) -> bool:
        """Whether reading them again would be sure to give the same, while their stamps stay."""
        fresh: dict[str, tuple[Stamp | None, Summary]] = {}
        is_settled = True
        for path in paths:
            try:
                content = self.workspace.read(path)
                is_settled &= content.settled
                known = self._entries.get(path)
                if content.settled or not (known and known.facts.sha256 == content.sha256):
                    stamp = content.stamp if content.settled else None
                    fresh[path] = stamp, summarise(path, content.sha256, content.text)
            except WorkspaceError as error:
                is_settled &= error.code in ("invalid_encoding", "too_large")
                snapshot.unreadable |= {} if error.code == "not_found" else {path: error.message}
        self._store(fresh, [path for path in paths if path in snapshot.unreadable and path in self._entries])
        return is_settled

    def _store(self, fresh: dict[str, tuple[Stamp | None, Summary]], gone: list[str]) -> None:
        if fresh or gone:
            self._entries |= self._records.put(fresh, gone)
        for path in gone:
            del self._entries[path]
