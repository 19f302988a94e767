"""`topaz test`. One file is one test: an ordinary program that passes by running to its end."""

import os
from argparse import Namespace

from topaz.cli.arguments import Parser
from topaz.cli.entries import (
    Entry,
    entry_in_folder,
    file_entry,
    first_that_resolves,
    folder_files,
    load_package,
    package_entry,
    single_entry,
)
from topaz.cli.output import complain, say
from topaz.cli.run import checked, execute, select_engine, show_fault
from topaz.compiler import pipeline
from topaz.packages import PackageError, has_manifest
from topaz.packages.text_files import source_files
from topaz.runtime.console import ConsoleHost, exit_status
from topaz.runtime.host import Host
from topaz.runtime.memory_files import MemoryFiles

_TESTS_FOLDER = "tests"
# Near enough to a real clock's pace that work which beats a timeout under `topaz run` by a margin does so in a test.
_READINGS_PER_MILLISECOND = 100


def main(words: list[str]) -> int:
    parser = Parser(
        "test",
        "[PATH...] [flags] [-- ARGUMENT...]",
        "Run each test file as a program, with files kept in memory and a logical clock.",
        ("--root", "--locked", "--compiler"),
    )
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="a file or folder (default: tests/, or else the package's entry)"
    )
    options = parser.parse(words, runs_program=True)
    engine = select_engine(options)
    root = options.root or os.curdir
    tests_folder = os.path.join(root, _TESTS_FOLDER)
    if options.paths:
        entries = [entry for path in options.paths for entry in _named_tests(path, options)]
        is_suite = len(options.paths) > 1 or os.path.isdir(_place(options.paths[0], options))
    elif is_suite := os.path.isdir(tests_folder) and any(source_files(tests_folder)):
        entries = _tests_under(tests_folder, options)
    else:
        entries = [single_entry(None, options)]
    if not is_suite:
        return _run_test(entries[0], engine, options.program_arguments)
    failed = [entry for entry in entries if _run_test(entry, engine, options.program_arguments, in_suite=True)]
    for entry in failed:
        say(f"failed: {entry.label}")
    say(f"{len(entries) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


def _is_package_root(options: Namespace) -> bool:
    return bool(options.root and has_manifest(options.root))


def _place(path: str, options: Namespace) -> str:
    """Under `--root PACKAGE` a path starts at the package's folder. One that a shell completed is understood too."""
    inside = os.path.join(options.root, path) if _is_package_root(options) else path
    return inside if os.path.lexists(inside) or not os.path.lexists(path) else path


def _named_tests(path: str, options: Namespace) -> list[Entry]:
    place = _place(path, options)
    if os.path.isdir(place):
        return _tests_under(place, options)
    if _is_package_root(options):
        return [package_entry(load_package(options.root, options.locked), os.path.relpath(place, options.root))]
    if options.root or not has_manifest(os.curdir):
        return [single_entry(path, options)]
    # A file is taken alone, as `run` takes it, unless it needs the package that we are in.
    try:
        in_package = package_entry(load_package(os.curdir, options.locked), os.path.relpath(path))
    except PackageError:
        if options.locked:
            raise
        return [file_entry(path, None)]
    return [in_package if options.locked else first_that_resolves([file_entry(path, None), in_package])]


def _tests_under(folder: str, options: Namespace) -> list[Entry]:
    files = folder_files(folder)
    if _is_package_root(options):
        package = load_package(options.root, options.locked)
        return [package_entry(package, os.path.relpath(file, options.root)) for file in files]
    # Tests sit beside the code that they import, so the folder above them may be the module root.
    return [entry_in_folder(file, os.path.join(folder, os.pardir), options) for file in files]


class _TestHost(ConsoleHost):
    def __init__(self, words: list[str]) -> None:
        super().__init__(words, MemoryFiles())
        self.deferred_errors: list[str] = []

    def deferred_error(self, text: str) -> None:
        self.deferred_errors.append(text)

    def clock_millis(self) -> float:
        return Host.clock_millis(self) / _READINGS_PER_MILLISECOND


def _run_test(entry: Entry, engine: pipeline.Engine, words: list[str], *, in_suite: bool = False) -> int:
    analysis = checked(entry)
    if analysis.diagnostics:
        return 1
    # A suite's arguments are for those of its tests that take any.
    host = _TestHost(words if analysis.exports_main or not in_suite else [])
    outcome = execute(entry, analysis, engine, host)
    if outcome.fault:
        show_fault(outcome.fault, analysis.unit)
    for text in host.deferred_errors:
        complain(f"topaz test defer error: {text}")
    if host.deferred_errors:
        complain(f"{entry.label}: test failed (defer errors)")
        return 1
    status = 1 if outcome.fault else exit_status(outcome)
    if status:
        complain(f"{entry.label}: test failed")
    else:
        say(f"{entry.label}: test-ok")
    return status
