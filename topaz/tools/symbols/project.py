"""A user's files, with unsaved texts over the disk, and the program that each file is part of.

A file is known by its real path. A text that was never saved has some other name, which is no absolute path.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from topaz.compiler.resolve import Loader, LoadError, MemoryLoader, Module
from topaz.compiler.resolve.loader import EXTENSION
from topaz.compiler.resolve.together import Together
from topaz.packages import PackageError, relative_path
from topaz.packages.disk_loader import DiskLoader
from topaz.packages.lock import open_for_editing
from topaz.packages.package import Package, PackageLoader
from topaz.packages.roots import loose_root, package_around
from topaz.packages.text_files import read_text, source_files
from topaz.tools.symbols.memory import Memory
from topaz.tools.symbols.reading import Reading, read

# The file as it is, the file with its last statement finished, and the one that the user has just left.
_READINGS = Memory[Reading](most=3)


class Project:
    def __init__(self, unsaved: Mapping[str, str], folders: Iterable[str]) -> None:
        self._unsaved = unsaved
        self._folders = [Path(folder) for folder in folders]
        self._packages: dict[str, Package | None] = {}
        self.package_error = ""
        """Set when a file had to be read alone because its package cannot be opened."""

    def with_texts(self, changed: Mapping[str, str]) -> "Project":
        return Project({**self._unsaved, **changed}, map(str, self._folders))

    def text(self, path: str) -> str:
        return self._unsaved[path] if path in self._unsaved else read_text(path, path)

    def loader(self, path: str) -> tuple[Loader, dict[str, str]]:
        """For the file as an entry, with a table that it fills: each source's path by its name."""
        if not os.path.isabs(path):
            return MemoryLoader({"main.tpz": self._unsaved[path]}), {"main.tpz": path}
        root = package_around(os.path.dirname(path))
        if root and (package := self._package(root)):
            loader: DiskLoader = PackageLoader(package, relative_path(path, root), self._unsaved)
        else:
            root = root or loose_root(path, str(self._folder_around(path) or path), self._unsaved)
            loader = DiskLoader(path, root, self._unsaved)
        return loader, loader.paths

    def reading(self, path: str) -> Reading:
        loader, paths = self.loader(path)
        remembered = _READINGS.recall((path, self.text(path)), loader, lambda witness: read(witness, paths))
        return replace(remembered, loader=loader, paths=paths)

    def readings(self, paths: Iterable[str]) -> list[Reading]:
        """Files with one root are checked as one unit, so each module is checked once, however many import it."""
        by_root: dict[object, list[tuple[Loader, dict[str, str]]]] = {}
        for path in paths:
            loader, table = self.loader(path)
            by_root.setdefault(loader.root if os.path.isabs(path) else path, []).append((loader, table))
        return [reading for group in by_root.values() for reading in _read_together(group)]

    def files(self) -> list[str]:
        on_disk = (file for folder in self._folders if folder.is_dir() for file in source_files(str(folder)))
        return list(dict.fromkeys([*self._unsaved, *map(os.path.realpath, on_disk)]))

    def neighbours(self, path: str) -> list[str]:
        """The files that may import this one: those of its workspace folder, package or own folder."""
        if not os.path.isabs(path):
            return [path]
        scope = self._folder_around(path) or package_around(os.path.dirname(path))
        on_disk = source_files(str(scope)) if scope else map(str, Path(path).parent.glob(f"*{EXTENSION}"))
        return list(dict.fromkeys([path, *self._unsaved, *map(os.path.realpath, on_disk)]))

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Of those that can be read. Any other can neither import nor be imported."""
        found = {}
        for path in paths:
            try:
                found[path] = self.text(path)
            except LoadError:
                continue
        return found

    def _package(self, root: str) -> Package | None:
        if root not in self._packages:
            try:
                self._packages[root] = open_for_editing(root)
            except PackageError as error:
                self._packages[root], self.package_error = None, str(error)
        return self._packages[root]

    def _folder_around(self, path: str) -> Path | None:
        around = (folder for folder in self._folders if Path(path).is_relative_to(folder))
        return min(around, key=lambda folder: len(folder.parts), default=None)


def _read_together(group: list[tuple[Loader, dict[str, str]]]) -> list[Reading]:
    shared = read(Together([loader for loader, _ in group]), {})
    for _, table in group:
        shared.paths.update(table)
    return [replace(shared, loader=loader, entry=_entry_of(loader, shared)) for loader, _ in group]


def _entry_of(loader: Loader, shared: Reading) -> Module:
    if loader.entry_identity not in shared.modules:
        loader.read_entry()  # raises the reason
    return shared.modules[loader.entry_identity]
