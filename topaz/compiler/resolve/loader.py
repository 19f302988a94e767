"""Where a unit's texts come from, and the spelling rule that every source of files obeys."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from topaz.diagnostics import Code, Diagnostic, SourceFile
from topaz.diagnostics.spelling import nearest

EXTENSION = ".tpz"

Segments = tuple[str, ...]


class LoadError(Exception):
    """Why a loader cannot give a text. Resolution adds the place that asked for it."""

    def __init__(self, code: Code, message: str, help: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.help = help

    def at(self, source: SourceFile, lo: int, hi: int) -> Diagnostic:
        return Diagnostic(self.code, self.message, source, lo, hi, help=self.help)


class Loader:
    """`entry_name` is the entry's file name in diagnostics. The reading methods raise `LoadError`."""

    entry_name: str
    entry_identity: str
    root: object = None
    """Loaders with equal roots give the same module for the same import."""
    other_entries: Mapping[str, str] = MappingProxyType({})
    """Further files that the unit starts from, if it is only to be checked: the name of each, by its identity."""

    def qualify(self, path: Segments, importer: str) -> Segments:
        """The identity that an import path has when the module `importer` writes it."""
        return path

    def may_rewrite(self, name: str) -> bool:
        """Whether fixes may change the file that diagnostics call `name`. A dependency is someone else's."""
        return True

    def read_entry(self) -> SourceFile:
        raise NotImplementedError

    def read_other_entry(self, identity: str) -> SourceFile:
        raise NotImplementedError

    def read_module(self, path: Segments) -> SourceFile:
        """The module that an import of these segments names. It is never asked for a `std` module."""
        raise NotImplementedError


class MemoryLoader(Loader):
    """`files` maps root-relative, `/`-separated paths to texts."""

    def __init__(self, files: Mapping[str, str], entry: str = "main.tpz") -> None:
        self._files = files
        self.entry_name = entry
        self.entry_identity = identity_of(entry.split("/"))

    def read_entry(self) -> SourceFile:
        if self.entry_name not in self._files:
            raise LoadError(Code.MODULE_NOT_FOUND, f"cannot find the entry file `{self.entry_name}`")
        return SourceFile(self.entry_name, self._files[self.entry_name])

    def read_module(self, path: Segments) -> SourceFile:
        name = "/".join(locate(path, self._listing))
        return SourceFile(name, self._files[name])

    def _listing(self, folder: Segments, want_folders: bool) -> set[str]:
        depth = len(folder)
        paths = (tuple(name.split("/")) for name in self._files)
        inside = (path[depth:] for path in paths if len(path) > depth and path[:depth] == folder)
        return {rest[0] for rest in inside if (len(rest) > 1) == want_folders}


def identity_of(relative_path: Sequence[str]) -> str:
    """The dotted name of a file under the root."""
    *folders, file = relative_path
    segments = [*folders, file.removesuffix(EXTENSION)]
    if file.endswith(EXTENSION) and folders[:1] != ["std"] and not any("." in segment for segment in segments):
        return ".".join(segments)
    # No import can name this file, so it must not pass for a module that one can: `a.b.tpz` is not `a/b.tpz`.
    return "./" + "/".join(relative_path)


def locate(path: Segments, listing: Callable[[Segments, bool], Iterable[str]], module: str = "") -> Segments:
    """The file for an import path. `listing(folder, want_folders)` names a folder's subfolders, or else its files.

    Names are compared with listings, never tried, so that the answer is the same on every file system.
    """
    module = module or ".".join(path)
    wanted = (*path[:-1], path[-1] + EXTENSION)
    for depth, name in enumerate(wanted):
        folder = wanted[:depth]
        is_folder = depth < len(wanted) - 1
        present = frozenset(listing(folder, is_folder))
        alike = _by_spelling(present).get(_spelling_key(name), [])
        if len(alike) > 1:
            candidates = " and ".join(f"`{'/'.join((*folder, candidate))}`" for candidate in alike)
            message = f"module `{module}` is ambiguous: {candidates} differ only in case or Unicode normalisation"
            raise LoadError(Code.MODULE_COLLISION, message, "rename one: some file systems cannot hold both")
        if alike != [name]:
            message = f"cannot find module `{module}`: there is no file `{'/'.join(wanted)}`"
            advice = _advice(path, depth, alike, sorted(present), listing(folder, not is_folder))
            raise LoadError(Code.MODULE_NOT_FOUND, message, advice)
    return wanted


@lru_cache(maxsize=64)
def _by_spelling(names: frozenset[str]) -> dict[str, list[str]]:
    """Cached, or each import of a large folder's files would go through all of their names."""
    alike: dict[str, list[str]] = {}
    for name in sorted(names):
        alike.setdefault(_spelling_key(name), []).append(name)
    return alike


def _spelling_key(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def _advice(path: Segments, depth: int, alike: list[str], present: list[str], other_kind: Iterable[str]) -> str:
    segment, is_last = path[depth], depth == len(path) - 1
    if alike:
        found = "/".join((*path[:depth], alike[0]))
        return f"`{found}` is spelled differently: case and Unicode normalisation must match exactly"
    if is_last and segment in other_kind:
        dotted = ".".join(path)
        return f"`{'/'.join(path)}` is a folder: import one file in it, as in `import {dotted}.name`"
    if depth == len(path) - 2 and segment + EXTENSION in other_kind:
        return f"to select a name from a module, write `import {'.'.join(path[:-1])} {{ {path[-1]} }}`"
    if is_last:
        present = [name.removesuffix(EXTENSION) for name in present if name.endswith(EXTENSION)]
    near = nearest(segment, present)
    return f"did you mean `{'.'.join((*path[:depth], near, *path[depth + 1 :]))}`?" if near else ""
