"""Turns the paths and flags of a command line into the programs that it means."""

from __future__ import annotations

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from topaz.cli.output import ToolError
from topaz.packages import MANIFEST_NAME, PackageError, has_manifest, relative_path
from topaz.packages.disk_loader import DiskLoader, Overlay, StdinLoader
from topaz.packages.roots import loose_root, needs_package, package_around
from topaz.packages.text_files import MAX_SOURCE_BYTES, source_files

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

    pause_collector()
    return pipeline.analyze(loader, profile)


def pause_collector() -> None:
    """A tree is built and then kept or dropped whole, so collecting in the middle of the work only costs time."""
    if gc.isenabled():
        gc.disable()
    else:
        gc.collect(0)


def package_root(options: Namespace) -> str:
    """The folder of the package that a command with no file means."""
    return options.root or package_around(os.curdir) or os.curdir


def single_entry(path: str | None, options: Namespace) -> Entry:
    """A file, standard input, or a package's entry."""
    root = package_root(options) if path is None else _package_named(path)
    if path is None or root:
        package = _package_for(root, options)
        return package_entry(package, package.manifest.entry)._replace(is_package_entry=True)
    entry = _stdin_entry(options.root) if path == STDIN else _named_entry(path, options)
    if options.locked and not entry.package:
        raise ToolError(f"`--locked` applies to a package, and `{entry.label}` is not a file of one")
    return entry


def lone_entry(path: str, options: Namespace) -> Entry:
    """For a command that follows no imports, and so needs no lock."""
    if root := _package_named(path):
        from topaz.packages.package import open_package

        package = open_package(root)
        return package_entry(package, package.manifest.entry)
    return _stdin_entry(options.root) if path == STDIN else file_entry(path, options.root)


def _stdin_entry(root: str | None) -> Entry:
    if root and not os.path.isdir(root):
        raise ToolError(f"the root `{root}` is not a folder")
    return Entry(StdinLoader.NAME, partial(StdinLoader, sys.stdin.buffer.read(MAX_SOURCE_BYTES + 1), root or os.curdir))


def _named_entry(path: str, options: Namespace) -> Entry:
    """Alone, unless it is the entry of the package around it, or needs that package, or `--locked` asks for it."""
    alone, path = file_entry(path, options.root), _as_on_disk(path)
    root = options.root or package_around(os.path.dirname(path) or os.curdir)
    if not (root and has_manifest(root) and os.path.isfile(path)):
        return alone
    file = relative_path(path, root)
    if file.startswith("../") or os.path.isabs(file):
        return alone

    def in_package(package: Package) -> Entry:
        return package_entry(package, file, "" if os.path.isabs(path) else root)._replace(label=alone.label)

    from topaz.packages.package import is_entry_of

    def loader_in_package() -> DiskLoader:
        return in_package(_package_for(root, options)).loader({})

    if options.locked or is_entry_of(root, file) or needs_package(alone.loader({}), loader_in_package):
        return in_package(_package_for(root, options))
    return alone


def _package_named(path: str) -> str:
    """The package's folder, if the path is one or its manifest."""
    if os.path.basename(path) == MANIFEST_NAME:
        return os.path.dirname(path) or os.curdir
    return path if has_manifest(path) else ""


def file_entry(path: str, root: str | None) -> Entry:
    return Entry(path.replace("\\", "/"), partial(DiskLoader, _as_on_disk(path), root))


def _as_on_disk(path: str) -> str:
    # Windows habits: `src\main.tpz` means `src/main.tpz`, unless a file really has that name.
    return path if os.path.lexists(path) else path.replace("\\", "/")


def _package_for(root: str, options: Namespace) -> Package:
    if root not in options.packages:
        options.packages[root] = load_package(root, options.locked)
    package: Package = options.packages[root]
    if options.language_version not in (None, line := package.manifest.language):
        raise ToolError(f"`--language-version` is {options.language_version}, but the package names line {line}")
    return package


def load_package(root: str, locked: bool) -> Package:
    if locked:
        from topaz.packages.lock import open_locked

        return open_locked(root)
    from topaz.packages.package import open_package

    package = open_package(root)
    for found in package.manifest.versioned:
        raise PackageError(
            f"`dependencies.{found.name}` names a version, so this command needs `--locked` "
            f"and the copy that `topaz vendor --from DIR` puts in `{found.folder}`"
        )
    return package


def package_entry(package: Package, file: str, shown_root: str = "") -> Entry:
    """`file` is relative to the package's folder, which names in messages begin with `shown_root` for."""
    from topaz.packages.package import PackageLoader

    path = os.path.normpath(os.path.join(shown_root, file))
    label = relative_path(path) if shown_root.startswith("..") else path.replace("\\", "/")
    return Entry(label, partial(PackageLoader, package, file.replace("\\", "/"), shown_root=shown_root), package)


def package_entries(entry: Entry) -> list[Entry]:
    """A package's entry, and then each other file of that package."""
    assert entry.package
    root = entry.package.root
    files = (relative_path(path, root) for path in source_files(root, other_packages=False))
    return [entry, *(package_entry(entry.package, file) for file in files if file != entry.package.manifest.entry)]


def folder_files(folder: str) -> list[str]:
    files = [os.path.normpath(path) for path in source_files(folder)]
    if not files:
        raise ToolError(f"there is no .tpz file under `{folder}`")
    return files


def folder_files_in_turns(folder: str) -> tuple[list[str], list[str]]:
    """Likely entries first. The second turn is for packages that another one here depends on.

    A dependency is checked as the import that it is, where it can be: it may have no lock, and lean on the root's list.
    """
    files = sorted(folder_files(folder), key=lambda file: (os.path.basename(file) != "main.tpz", file.count(os.sep)))
    roots = {file: package_around(os.path.realpath(os.path.dirname(file))) for file in files}
    mounted = set()
    if len(packages := set(filter(None, roots.values()))) > 1:
        from topaz.packages.package import open_package

        for root in packages:
            with suppress(PackageError):  # it is reported when the package's turn comes
                mounted |= {mount.folder.real for mount in open_package(root).mounts.values()}
    return [file for file in files if roots[file] not in mounted], [file for file in files if roots[file] in mounted]


def entry_in_folder(file: str, folder: str, options: Namespace) -> Entry:
    """A file that was found, not named. It belongs to the nearest package around it, if there is one."""
    root = options.root or package_around(os.path.dirname(file) or os.curdir)
    if root and has_manifest(root):
        return package_entry(_package_for(root, options), relative_path(file, root), root)
    return file_entry(file, root or loose_root(file, folder))
