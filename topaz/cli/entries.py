"""Turns the paths and flags of a command line into the programs that it means."""

from __future__ import annotations

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from topaz.cli.output import ToolError
from topaz.diagnostics import Code
from topaz.packages import MANIFEST_NAME, has_manifest
from topaz.packages.disk_loader import DiskLoader, Overlay, StdinLoader
from topaz.packages.text_files import MAX_FILE_BYTES, source_files

if TYPE_CHECKING:
    from topaz.compiler.pipeline import Analysis
    from topaz.packages.package import Package

STDIN = "-"


class Entry(NamedTuple):
    label: str
    """What result lines call the program."""
    loader: Callable[[Overlay], DiskLoader]
    package: Package | None = None
    """The package whose dependencies and capabilities it has."""
    is_package_entry: bool = False


def analyze(loader: DiskLoader, profile: str | None = None) -> Analysis:
    from topaz.compiler import pipeline  # `topaz parse` has no use for the checker

    # A tree is built and then kept or dropped whole, so collecting in the middle of the work only costs time.
    if gc.isenabled():
        gc.disable()
    else:
        gc.collect(0)
    return pipeline.analyze(loader, profile, profile_despite_errors=True)


def single_entry(path: str | None, options: Namespace) -> Entry:
    """A file or standard input, ignoring any manifest; or else a package's entry."""
    root = (options.root or os.curdir) if path is None else _package_named(path)
    if path is None or root:
        package = load_package(root, options.locked)
        return package_entry(package, package.manifest.entry)._replace(is_package_entry=True)
    if options.locked:
        raise ToolError("`--locked` applies to a package, and a file named on the command line is taken alone")
    if path == STDIN:
        if options.root and not os.path.isdir(options.root):
            raise ToolError(f"the root `{options.root}` is not a folder")
        loader = partial(StdinLoader, sys.stdin.buffer.read(MAX_FILE_BYTES + 1), options.root or os.curdir)
        return Entry(StdinLoader.NAME, loader)
    return file_entry(path, options.root)


def _package_named(path: str) -> str:
    """The package's folder, if the path is one or its manifest."""
    if os.path.basename(path) == MANIFEST_NAME:
        return os.path.dirname(path) or os.curdir
    return path if has_manifest(path) else ""


def file_entry(path: str, root: str | None) -> Entry:
    # Windows habits: `src\main.tpz` means `src/main.tpz`, unless a file really has that name.
    label = path.replace("\\", "/")
    return Entry(label, partial(DiskLoader, path if os.path.lexists(path) else label, root))


def load_package(root: str, locked: bool) -> Package:
    from topaz.packages.package import open_package

    package = open_package(root)
    if locked:
        from topaz.packages.lock import verify_lock

        verify_lock(package)
    return package


def package_entry(package: Package, file: str, shown_root: str = "") -> Entry:
    """`file` is relative to the package's folder, which names in messages begin with `shown_root` for."""
    from topaz.packages.package import PackageLoader

    label = (os.path.normpath(os.path.join(shown_root, file)) if shown_root else file).replace("\\", "/")
    return Entry(label, partial(PackageLoader, package, file.replace("\\", "/"), shown_root=shown_root), package)


def folder_files(folder: str) -> list[str]:
    files = [os.path.normpath(path) for path in source_files(folder)]
    if not files:
        raise ToolError(f"there is no .tpz file under `{folder}`")
    return files


def entry_in_folder(file: str, folder: str, options: Namespace) -> Entry:
    """A file that was found, not named. It belongs to the nearest package around it, if there is one."""
    if options.root and not has_manifest(options.root):
        return file_entry(file, options.root)
    for root in [options.root] if options.root else _folders_around(file):
        if has_manifest(root):
            return package_entry(load_package(root, options.locked), os.path.relpath(file, root), root)
    depth = len(os.path.relpath(file, folder).split(os.sep))
    roots = [root for _, root in zip(range(depth), _folders_around(file), strict=False)]
    return first_that_resolves([file_entry(file, root) for root in reversed(roots)])


def first_that_resolves(readings: Sequence[Entry]) -> Entry:
    """Of several readings of one file, the first in which fewest imports are missing."""
    if len(readings) == 1:
        return readings[0]
    return min(readings, key=_missing_modules)


def _missing_modules(entry: Entry) -> int:
    return sum(found.code is Code.MODULE_NOT_FOUND for found in analyze(entry.loader({})).diagnostics)


def _folders_around(file: str) -> Iterator[str]:
    """Innermost first, relative if the file's path is."""
    folder = os.path.dirname(os.path.abspath(file))
    while True:
        yield folder if os.path.isabs(file) else os.path.relpath(folder)
        if folder == (folder := os.path.dirname(folder)):
            return
