"""Which files `topaz test --coverage` measures: the code under test, whether or not any test loads it."""

import os
from contextlib import suppress

from topaz.cli.entries import Entry
from topaz.compiler.resolve import LoadError, Unit
from topaz.compiler.syntax import parse
from topaz.diagnostics import SourceFile
from topaz.packages.disk_loader import DiskLoader
from topaz.packages.package import Package
from topaz.packages.text_files import read_text, source_files
from topaz.tools.testing.coverage import Coverage, Points
from topaz.tools.testing.selection import is_test_path


def include_unit(coverage: Coverage, entry: Entry, loader: DiskLoader, unit: Unit) -> tuple[list[str], Points]:
    """The names of the unit's sources that are measured, and their points in that order."""
    names, points = [], []
    for module in unit.modules:
        path = loader.paths.get(module.source.name)
        if path and _is_measured(path, entry.package, loader.root.real):
            names.append(module.source.name)
            points += coverage.include(_shown(path), module.source, module.program)
    return names, points


def include_package(coverage: Coverage, package: Package) -> None:
    """Left out, a module that no test imports would raise the total."""
    root = os.path.realpath(package.root)
    for path in source_files(root):
        if _is_measured(path, package, root) and _shown(path) not in coverage.hits:
            with suppress(LoadError):  # it has no lines to count
                source = SourceFile(path, read_text(path, path))
                coverage.include(_shown(path), source, parse(source).program)


def _is_measured(path: str, package: Package | None, module_root: str) -> bool:
    """Tests and dependencies are not. Where one package lies inside another, the inner one has the file."""
    home = os.path.realpath(package.root) if package else os.path.dirname(module_root)
    folders = [home, *(mount.folder.real for mount in package.mounts.values())] if package else [home]
    if max((folder for folder in folders if path.startswith(os.path.join(folder, ""))), key=len, default="") != home:
        return False
    return not is_test_path(path.removeprefix(home).replace(os.sep, "/"))


def _shown(path: str) -> str:
    """From the working directory if it is inside it, which is how readers of an LCOV file look for it."""
    return path.removeprefix(os.path.join(os.path.realpath(os.curdir), "")).replace(os.sep, "/")
