"""Finds modules in a folder."""

import os
import posixpath
from collections.abc import Mapping, Set
from functools import partial
from typing import NamedTuple

from topaz.compiler.resolve.loader import EXTENSION, Loader, LoadError, Segments, identity_of, locate
from topaz.diagnostics import Code, SourceFile
from topaz.packages import relative_path
from topaz.packages.text_files import decode, read_text

Overlay = Mapping[str, str]
"""Texts that stand in for files, or for files not yet saved, by real path."""


class Folder(NamedTuple):
    """A folder that modules may not leave: its real path, and the path that its files are named by."""

    real: str
    shown: str


class DiskLoader(Loader):
    """Serves one resolution. `root` defaults to the entry's folder.

    Files are named relative to the working directory for a relative entry, and to the root for an absolute one.
    """

    root: Folder

    def __init__(
        self, entry: str, root: str | None = None, overlay: Overlay | None = None, shown_root: str = ""
    ) -> None:
        self._entry = entry
        self._given_root = root
        self._overlay = overlay or {}
        self._identities: dict[str, str] = {}
        self._listings: dict[tuple[str, bool], frozenset[str]] = {}
        self.paths: dict[str, str] = {}
        """The real path of each source that has been read, by its name."""
        self._own_files: set[str] = set()
        root = (os.path.dirname(entry) or os.curdir) if root is None else root
        self._entry_segments = _segments_below(root, entry)
        shown = shown_root if os.path.isabs(entry) else relative_path(root)
        self.root = Folder(os.path.realpath(root), shown)
        self.entry_identity = identity_of(self._entry_segments or [entry])
        self.entry_name = self._name(self.root, self._entry_segments) if self._entry_segments else entry
        self.entry_path = os.path.join(self.root.real, *self._entry_segments) if self._entry_segments else entry

    def read_entry(self) -> SourceFile:
        if not self._entry_segments:
            if self._given_root is None:
                return SourceFile(self.entry_name, read_text(self._entry, self.entry_name))
            message = f"the root `{self._given_root}` is not a folder that contains the entry `{self._entry}`"
            advice = "`--root` names the folder that import paths start from; the entry must lie inside it"
            raise LoadError(Code.INVALID_ROOT, message, advice)
        return self._read(self.root, self._entry_segments, self.entry_identity, self.entry_name)

    def read_module(self, path: Segments) -> SourceFile:
        try:
            return self.read_from(self.root, path, ".".join(path))
        except LoadError as error:
            if error.code is Code.MODULE_NOT_FOUND and not error.help and self._given_root is None:
                error.help = self._root_advice(path)
            raise

    def may_rewrite(self, name: str) -> bool:
        """False for a source that is not the user's own: the standard library's, or a dependency's."""
        return name in self._own_files

    def read_from(self, folder: Folder, path: Segments, identity: str) -> SourceFile:
        try:
            file = locate(path, partial(self.listing, folder), identity)
        except LoadError as error:
            if error.code is Code.OUTSIDE_ROOT:
                error.message = f"module `{identity}` is outside the module root: {error.message}"
            raise
        return self.read_file(folder, file, identity)

    def read_file(self, folder: Folder, segments: Segments, identity: str) -> SourceFile:
        return self._read(folder, segments, identity, self._name(folder, segments))

    def listing(self, folder: Folder, segments: Segments, want_folders: bool) -> Set[str]:
        path = os.path.realpath(os.path.join(folder.real, *segments))
        if not _is_within(path, folder.real):
            raise LoadError(Code.OUTSIDE_ROOT, f"the folder `{self._name(folder, segments)}` is a symbolic link")
        if (path, want_folders) not in self._listings:
            unsaved = (os.path.relpath(file, path).split(os.sep) for file in self._overlay if _is_within(file, path))
            names = {rest[0] for rest in unsaved if (len(rest) > 1) == want_folders}
            try:
                with os.scandir(path) as entries:
                    names.update(entry.name for entry in entries if _is_folder(entry) == want_folders)
            except FileNotFoundError:
                pass  # only the overlay has this folder
            except OSError as error:
                message = f"cannot list the folder `{self._name(folder, segments)}`: {error.strerror}"
                raise LoadError(Code.UNREADABLE_SOURCE, message) from None
            self._listings[path, want_folders] = frozenset(names)
        return self._listings[path, want_folders]

    def _read(self, folder: Folder, segments: Segments, identity: str, name: str) -> SourceFile:
        path = os.path.join(folder.real, *segments)
        real = os.path.realpath(path)
        # A pipe such as /dev/stdin is a link that leaves its folder, but what it is makes the better message.
        if not _is_within(real, folder.real) and os.path.isfile(path):
            message = f"module `{identity}` is outside the module root: `{name}` is reached through a symbolic link"
            raise LoadError(Code.OUTSIDE_ROOT, message, "move the file under the root, or choose a root that holds it")
        text = self._overlay[real] if real in self._overlay else read_text(path, name)
        first = self._identities.setdefault(real, identity)
        if first != identity:
            message = f"modules `{first}` and `{identity}` are the same file"
            raise LoadError(Code.MODULE_COLLISION, message, "import it by one name everywhere")
        self.paths[name] = real
        if folder is self.root:
            self._own_files.add(name)
        return SourceFile(name, text)

    def _name(self, folder: Folder, segments: Segments) -> str:
        name = posixpath.normpath(posixpath.join(folder.shown, *segments))
        # From inside `src`, with the root above it, `../src/a.tpz` is `a.tpz`.
        return relative_path(name) if self.root.shown.startswith("..") else name

    def _root_advice(self, path: Segments) -> str:
        """The usual cause: a file deep in a project was named alone, so its own folder became the root."""
        folder = self.root.real
        while (parent := os.path.dirname(folder)) != folder:
            folder = parent
            if os.path.isfile(os.path.join(folder, *path) + EXTENSION):
                return f"the module root is the entry's folder; add `--root {relative_path(folder)}`"
        return ""


class StdinLoader(DiskLoader):
    """An entry that has no file. In `paths` and in an overlay, `NAME` stands for its path."""

    NAME = "<stdin>"

    def __init__(self, data: bytes, root: str, overlay: Overlay | None = None) -> None:
        super().__init__(os.path.join(root, self.NAME), root, overlay)
        self.data = data
        self.entry_name = self.paths[self.NAME] = self.NAME

    def read_entry(self) -> SourceFile:
        return SourceFile(self.NAME, self._overlay.get(self.NAME) or decode(self.data, self.NAME))

    def may_rewrite(self, name: str) -> bool:
        return name == self.NAME


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a loop of symbolic links
        return False


def _is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def _segments_below(root: str, entry: str) -> Segments:
    """Empty if the entry is not inside the root."""
    folder, file = os.path.split(entry)
    # As written first, so that a linked folder inside the root keeps its name; only the disk knows what `..` means.
    has_parent_step = os.pardir in (*folder.split(os.sep), *root.split(os.sep))
    for normalise in (os.path.realpath,) if has_parent_step else (os.path.abspath, os.path.realpath):
        inner, outer = normalise(folder), normalise(root)
        if file not in ("", os.curdir, os.pardir) and _is_within(inner, outer):
            return (*filter(None, inner[len(outer) :].split(os.sep)), file)
    return ()
