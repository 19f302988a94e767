"""Turns the paths and flags of `topaz test` into the files to run, and says which were passed over."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from topaz.cli.entries import (
    Entry,
    entry_in_folder,
    folder_files,
    load_package,
    package_entry,
    package_root,
    single_entry,
)
from topaz.compiler.resolve import LoadError
from topaz.compiler.resolve.loader import EXTENSION
from topaz.packages import PackageError, has_manifest, relative_path
from topaz.packages.package import open_package
from topaz.packages.roots import package_around
from topaz.packages.text_files import read_text, source_files
from topaz.tools.testing import selection
from topaz.tools.testing.selection import TESTS_FOLDER


class Suite(NamedTuple):
    entries: list[Entry]
    notices: list[str]
    is_one_file: bool = False


def find_suite(options: Namespace) -> Suite:
    if not options.paths:
        return _default_suite(options)
    parts = [_named_suite(path, options) for path in options.paths]
    entries = {entry.label: entry for part in parts for entry in part.entries}
    notices = [notice for part in parts for notice in part.notices]
    return Suite(list(entries.values()), notices, len(parts) == 1 and parts[0].is_one_file)


def _default_suite(options: Namespace) -> Suite:
    # A `tests/` right here counts even inside some other package's folder.
    root = os.curdir if not options.root and os.path.isdir(TESTS_FOLDER) else package_root(options)
    folder = os.path.join(root, TESTS_FOLDER)
    if not (has_manifest(root) or os.path.isdir(folder)):
        single_entry(None, options)  # says that this is no package, before a whole home folder is searched
    strays: list[str] = []
    with suppress(PermissionError):  # a closed folder elsewhere in the package is no reason not to run its tests
        strays = selection.in_tests_folders(_files_in(root), partial(_text, root)).strays
    notices = selection.notices(strays, [_relative(path, root) for path in _skipped_in(folder)])
    if os.path.isdir(folder) and any(source_files(folder)):
        return Suite(_entries(folder_files(folder), folder, options), notices)
    if notices:  # the tests are elsewhere, and running the application would only hide that
        return Suite([], notices)
    entry = single_entry(None, options)
    return Suite([entry], [f"there are no tests in `{TESTS_FOLDER}/`, so the entry {entry.label} runs as one"], True)


def _named_suite(path: str, options: Namespace) -> Suite:
    place = _place(path, options)
    if not os.path.isdir(place):
        return Suite([_named_file(path, place, options)], [], True)
    inner = os.path.join(place, TESTS_FOLDER)
    skipped = [_relative(found, os.curdir) for found in _skipped_in(inner if os.path.isdir(inner) else place)]
    files = _files_in(place)
    if not (files or skipped):
        folder_files(place)  # says that there is none
    chosen = [
        os.path.normpath(os.path.join(place, file)) for file in selection.in_named_folder(files, partial(_text, place))
    ]
    return Suite(_entries(chosen, place, options), selection.notices([], skipped))


def _is_package_root(options: Namespace) -> bool:
    return bool(options.root and has_manifest(options.root))


def _place(path: str, options: Namespace) -> str:
    """Under `--root PACKAGE` a path starts at the package's folder. One that a shell completed is understood too."""
    inside = os.path.join(options.root, path) if _is_package_root(options) else path
    return inside if os.path.lexists(inside) or not os.path.lexists(path) else path


def _named_file(path: str, place: str, options: Namespace) -> Entry:
    if _is_package_root(options):
        return package_entry(load_package(options.root, options.locked), relative_path(place, options.root))
    entry = single_entry(path, options)
    # Even a file that is taken alone for its imports may read what the package around it may.
    root = None if entry.package or options.root else package_around(os.path.dirname(path) or os.curdir)
    with suppress(PackageError):
        return entry._replace(package=open_package(root)) if root else entry
    return entry


def _entries(files: list[str], folder: str, options: Namespace) -> list[Entry]:
    if _is_package_root(options):
        package = load_package(options.root, options.locked)
        return [package_entry(package, relative_path(file, options.root)) for file in files]
    # Tests sit beside the code that they import, so the folder above them may be the module root.
    return [entry_in_folder(file, os.path.join(folder, os.pardir), options) for file in files]


def _files_in(folder: str) -> list[str]:
    return [_relative(file, folder) for file in source_files(folder)]


def _relative(path: str, folder: str) -> str:
    ending = "/" if os.path.isdir(path) else ""
    return os.path.normpath(path.removeprefix(os.path.join(folder, ""))).replace(os.sep, "/") + ending


def _text(folder: str, file: str) -> str:
    try:
        return read_text(os.path.join(folder, file), file)
    except LoadError:
        return ""  # if it is run, its check says why it cannot be read


def _skipped_in(folder: str) -> Iterator[str]:
    """The outermost links and folders that hold sources which `source_files` does not give."""
    found = set(source_files(folder)) if os.path.isdir(folder) else set()
    for parent, folders, files in os.walk(folder):
        paths = (os.path.join(parent, name) for name in sorted(files) if _is_source(name))
        yield from (path for path in paths if path not in found)
        for name in sorted(folders):
            inner = os.path.join(parent, name)
            if not any(path.startswith(os.path.join(inner, "")) for path in found):
                folders.remove(name)
                if any(_is_source(file) for _, _, below in os.walk(inner) for file in below):
                    yield inner


def _is_source(name: str) -> bool:
    return name.endswith(EXTENSION) and not name.startswith("._")
