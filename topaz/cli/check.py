"""`topaz check`."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import NamedTuple

from topaz.cli import report
from topaz.cli.arguments import Parser
from topaz.cli.entries import (
    STDIN,
    Entry,
    analyze,
    entry_in_folder,
    folder_files_in_turns,
    package_entries,
    pause_collector,
    single_entry,
)
from topaz.cli.output import complain, json_line, say, tell
from topaz.compiler.many_files import CheckedProgram, check_files
from topaz.diagnostics import Diagnostic
from topaz.installation import LANGUAGE_MODE
from topaz.packages.disk_loader import DiskLoader, Overlay
from topaz.text import counted

_FLAGS = (
    "--root",
    "--locked",
    "--format",
    "--profile",
    "--portable",
    "--fix",
    "--deny-warnings",
    "--exports-json",
    "--types",
    "--compiler",
)
_CI_FORMATS = ("sarif", "github")


class _Checked(NamedTuple):
    entry: Entry
    program: CheckedProgram
    paths: dict[str, str]
    """The real path of each source under its root, by name."""


def main(words: list[str]) -> int:
    parser = Parser("check", "[PATH...] [flags]", "Report the mistakes in programs, without running them.", _FLAGS)
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="a file, a folder, or - for standard input (default: the package)"
    )
    options = parser.parse(words)
    if STDIN in options.paths and len(options.paths) > 1:
        parser.error("`-` cannot be checked together with other paths")
    if options.exports_json and options.profile:
        parser.error("`--exports-json` cannot be combined with `--profile`")
    printing = {
        "--exports-json": options.exports_json,
        "--fix -": _prints_source(options),
        f"--format {options.format}": options.format in _CI_FORMATS,
    }
    if len(rivals := [flag for flag, prints in printing.items() if prints]) > 1:
        parser.error(f"`{rivals[0]}` and `{rivals[1]}` would both write to standard output")
    if options.verbose and options.format == "human":
        tell("every compiler selection shares one checker")
    session = _Session(options)
    for path in options.paths or [None]:
        if path in (None, STDIN) or not os.path.isdir(path):
            entry = single_entry(path, options)
            session.check(package_entries(entry) if entry.is_package_entry else [entry])
        else:
            session.check_folder(path)
    # Spares the interpreter a walk over every tree as it exits.
    gc.freeze()
    return session.finish()


def _prints_source(options: Namespace) -> bool:
    return bool(options.fix and options.paths == [STDIN])


class _Session:
    """Several entries may share a module. Its diagnostics are shown once."""

    def __init__(self, options: Namespace) -> None:
        self._options = options
        self._shown: dict[tuple[object, ...], report.Located] = {}
        self._reached_paths: set[str] = set()

    def check_folder(self, folder: str) -> None:
        for turn in folder_files_in_turns(folder):
            if files := [file for file in turn if os.path.realpath(file) not in self._reached_paths]:
                self.check([entry_in_folder(file, folder, self._options) for file in files])

    def check(self, entries: Sequence[Entry]) -> None:
        """There is one for each file, and the likeliest entry is first."""
        options, is_package = self._options, entries[0].is_package_entry
        checked = self._programs(entries, {})
        if overlay := self._repair(checked) if options.fix else {}:
            checked = self._programs(entries, overlay)
        if is_package:
            checked = [found._replace(program=_sparing_tests(found.program)) for found in checked]
        fails = any(program.diagnostics or (program.warnings and options.deny_warnings) for _, program, _ in checked)
        for place, (entry, program, paths) in enumerate(checked):
            self._reached_paths.update(paths.get(name, name) for name in program.files)
            unseen = self._unseen(program, paths)
            if options.format == "json":
                report.show_json(unseen, options.profile)
            elif options.format == "human":
                report.show(unseen, options.profile)
                if not is_package:
                    self._summarise(entry, program, tells_success=True)
                elif unseen or not place:  # a package passes as a whole, in the name of its first program
                    self._summarise(entry, program, tells_success=not place and not fails)
        if options.exports_json and not (is_package and fails):
            for entry in entries[:1] if is_package else [found.entry for found in checked]:
                _print_exports(entry.loader(overlay))

    def finish(self) -> int:
        options, findings = self._options, list(self._shown.values())
        errors = sum(options.deny_warnings or not finding.diagnostic.is_warning for finding in findings)
        if options.format in _CI_FORMATS:
            from topaz.cli.ci_formats import github_commands, sarif_log

            sys.stdout.writelines(
                [json_line(sarif_log(findings))] if options.format == "sarif" else github_commands(findings)
            )
        if options.profile and options.format == "json" and not _prints_source(options):
            summary = {
                "schema": "topaz.profile-check/v1",
                "profile": options.profile,
                "language": LANGUAGE_MODE,
                "status": "fail" if errors else "pass",
                "diagnosticCount": len(findings),
                "errorCount": errors,
            }
            sys.stdout.write(json_line(summary))
        return 1 if errors else 0

    def _programs(self, entries: Sequence[Entry], overlay: Overlay) -> list[_Checked]:
        pause_collector()
        loaders = {entry.loader(overlay): entry for entry in entries}
        checked = check_files(loaders, self._options.profile, self._options.portable)
        programs = {program.loader: program for program in checked}
        paths: dict[object, dict[str, str]] = {}
        for loader in loaders:
            paths.setdefault(loader.root, {}).update({loader.entry_name: loader.entry_path} | loader.paths)
        entered = (loader for loader in loaders if loader in programs)
        return [_Checked(loaders[loader], programs[loader], paths[loader.root]) for loader in entered]

    def _repair(self, checked: list[_Checked]) -> dict[str, str]:
        from topaz.cli.repair import repair

        overlay: dict[str, str] = {}
        repaired: set[str | None] = set()
        for entry, program, paths in checked:
            mistaken = {paths.get(found.source.name) for found in (*program.diagnostics, *program.warnings)}
            if mistaken - repaired or _prints_source(self._options):
                overlay |= repair(
                    entry, self._options.profile, self._options.portable, quiet=self._options.format == "json"
                )
                repaired.update(map(paths.get, program.files))
        return overlay

    def _unseen(self, program: CheckedProgram, paths: dict[str, str]) -> list[Diagnostic]:
        unseen = []
        for found in (*program.diagnostics, *program.warnings):
            key = (paths.get(found.source.name, found.source.name), found.code, found.lo, found.hi, found.message)
            if key not in self._shown:
                self._shown[key] = report.Located(found, paths)
                unseen.append(found)
        return unseen

    def _summarise(self, entry: Entry, program: CheckedProgram, *, tells_success: bool) -> None:
        options, errors = self._options, program.diagnostics
        subject = f"profile[{options.profile}] {entry.label}" if options.profile else entry.label
        is_terse = entry.is_package_entry and not options.profile
        if errors:
            if any(found.code.phase == "check" for found in errors) and not options.profile:
                complain(f"{subject}: {counted(len(errors), 'type diagnostic')}")
            elif not is_terse:
                complain(f"{subject}: {counted(len(errors), 'diagnostic')}")
        elif program.warnings and options.deny_warnings:
            complain(f"{subject}: {counted(len(program.warnings), 'warning')} denied")
        elif tells_success and program.is_typed and not (is_terse or _prints_source(options) or options.exports_json):
            modules = counted(len(program.files), "module")
            say(f"{subject}: types-ok ({modules})")
            say(f"{subject}: resolve-ok ({modules})")


def _sparing_tests(program: CheckedProgram) -> CheckedProgram:
    """`agent-pack` forbids every way to assert, and its own help sends assertions to the test files."""

    def is_spared(found: Diagnostic) -> bool:
        return found.rule.startswith("agent-pack/") and found.source.name.startswith("tests/")

    return program._replace(diagnostics=tuple(found for found in program.diagnostics if not is_spared(found)))


def _print_exports(loader: DiskLoader) -> None:
    from topaz.tools.exports.surface import exports_of

    analysis = analyze(loader)
    if analysis.facts is not None and not analysis.diagnostics:
        sys.stdout.write(json_line(exports_of(analysis.unit, analysis.facts)))
