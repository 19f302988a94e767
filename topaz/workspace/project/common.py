"""What both tools do: list sources, take a client's path, and keep a result to the size that clients accept."""

from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import TypeVar

from topaz.packages.text_files import MAX_SOURCE_BYTES, TOOL_FOLDERS
from topaz.sandbox.limits import Limits
from topaz.workspace.disk.paths import is_topaz, ordinary
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.fitting import RESULT_CHARS, size_of
from topaz.workspace.place import Workspace

# Clients give up on a call after a minute.
_CALL_SECONDS = 45.0

_Item = TypeVar("_Item")


class Listing:
    """The files in scope, as they are at the start of a call."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.skipped_folders: list[str] = []
        scan = workspace.files.scan(self._enters)
        covers = workspace.policy.covers
        self.sizes = {path: stamp.size for path, stamp in sorted(scan.files.items()) if covers(path)}
        self.sources = list(filter(is_topaz, self.sizes))
        self.links = sorted(filter(covers, scan.links))
        self.unreadable = {path: error for path, error in scan.problems.items() if not path or covers(f"{path}/")}
        self.problems = [error.message for error in self.unreadable.values()]

    def _enters(self, folder: str) -> bool:
        if not self._workspace.policy.leads_into_scope(folder):
            return False
        # Dependencies are vendored, and so they are read, though their tests are not the project's.
        if folder.rpartition("/")[2] in TOOL_FOLDERS:
            self.skipped_folders.append(folder)
            return False
        return True

    def text(self, path: str) -> str:
        """Empty if it cannot be read, which a checker then says."""
        with suppress(WorkspaceError):
            return self._workspace.read(path, MAX_SOURCE_BYTES).text
        return ""

    def place(self, given: str) -> str:
        """A source file's path, or a folder's with a `/` after it. The workspace itself is empty."""
        path = given.removeprefix("./").rstrip("/") if given != "/" else given
        if path in ("", "."):
            return ""
        path, policy = self._workspace.files.real_path(ordinary(path)), self._workspace.policy
        if any(source.startswith(f"{path}/") for source in self.sources):
            return f"{path}/"
        if not policy.leads_into_scope(path):
            policy.admit(path)
        if is_topaz(path):
            return self._workspace.read(path, MAX_SOURCE_BYTES).path
        if path in self.sizes:
            raise WorkspaceError("unsupported_format", f"{path!r} is not a .tpz file")
        raise WorkspaceError("not_found", f"there is no .tpz file at or under {path!r}")


def is_folder(place: str) -> bool:
    return not place or place.endswith("/")


class Deadline:
    """For a whole call, which may be many jobs, each under the run limits."""

    def __init__(self, limits: Limits) -> None:
        self.seconds = max(_CALL_SECONDS, limits.seconds)
        self._end = monotonic() + self.seconds

    def has_passed(self) -> bool:
        return monotonic() > self._end


class Room:
    """What is left of a result's size."""

    # For the keys, the counts, and the notices that say what did not fit.
    _RESERVE = 1500

    def __init__(self, limits: Limits) -> None:
        # A character takes up to four bytes of the output budget.
        self.left = min(RESULT_CHARS, limits.output_bytes // 4 + self._RESERVE // 2) - self._RESERVE

    def take(self, items: Sequence[_Item], share: float = 1.0) -> list[_Item]:
        """The first items that fit into that share of what is left."""
        floor, taken = self.left * (1 - share), []
        for item in items:
            size = size_of(item) + 1
            if self.left - size < floor:
                break
            self.left -= size
            taken.append(item)
        return taken
