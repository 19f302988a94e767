"""`topaz check`."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from topaz.cli import report
from topaz.cli.arguments import Parser
from topaz.cli.entries import (
    STDIN,
    Entry,
    analyze,
    entry_in_folder,
    folder_files,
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

_Checked = tuple[Entry, CheckedProgram]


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
        session.check(_entries(path, options))
    # Spares the interpreter a walk over every tree as it exits.
    gc.freeze()
    return session.finish()


def _prints_source(options: Namespace) -> bool:
    return bool(options.fix and options.paths == [STDIN])


def _entries(path: str | None, options: Namespace) -> list[Entry]:
    """One for each file that the path stands for, the likeliest entry first."""
    if path is None or path == STDIN or not os.path.isdir(path):
        entry = single_entry(path, options)
        return package_entries(entry) if entry.is_package_entry else [entry]
    files = sorted(folder_files(path), key=lambda file: (os.path.basename(file) != "main.tpz", file.count(os.sep)))
    return [entry_in_folder(file, path, options) for file in files]


class _Session:
    """Several entries may share a module. Its diagnostics are shown once."""

    def __init__(self, options: Namespace) -> None:
        self._options = options
        self._shown: dict[tuple[object, ...], report.Located] = {}

    def check(self, entries: Sequence[Entry]) -> None:
        options = self._options
        programs, paths = self._programs(entries, {})
        if overlay := self._repair(programs) if options.fix else {}:
            programs, paths = self._programs(entries, overlay)
        is_package = entries[0].is_package_entry
        if is_package and options.profile == "agent-pack":
            # That profile forbids every way to assert, and its help sends assertions to the test files.
            programs = [(entry, _without_findings_in_tests(program)) for entry, program in programs]
        fails = any(program.diagnostics or (program.warnings and options.deny_warnings) for _, program in programs)
        for entry, program in programs:
            unseen = self._unseen(program, paths)
            if options.format == "json":
                report.show_json(unseen, options.profile)
            elif options.format == "human":
                report.show(unseen, options.profile)
                # A package passes as a whole, in the name of its first program.
                if unseen or not is_package or program is programs[0][1]:
                    is_whole = program is programs[0][1] and not fails
                    self._summarise(entry, program, tells_success=is_whole or not is_package)
        if options.exports_json and not (is_package and fails):
            for entry in entries[:1] if is_package else (entry for entry, _ in programs):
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

    def _programs(self, entries: Sequence[Entry], overlay: Overlay) -> tuple[list[_Checked], dict[str, str]]:
        """With the path of each source, by its name."""
        pause_collector()
        loaders = {entry.loader(overlay): entry for entry in entries}
        programs = {
            program.loader: program for program in check_files(loaders, self._options.profile, self._options.portable)
        }
        paths = {loader.entry_name: loader.entry_path for loader in loaders}
        paths |= {name: path for loader in loaders for name, path in loader.paths.items()}
        return [(entry, programs[loader]) for loader, entry in loaders.items() if loader in programs], paths

    def _repair(self, programs: list[_Checked]) -> dict[str, str]:
        from topaz.cli.repair import repair

        overlay: dict[str, str] = {}
        repaired: set[str] = set()
        for entry, program in programs:
            mistaken = {found.source.name for found in (*program.diagnostics, *program.warnings)}
            if mistaken - repaired or _prints_source(self._options):
                overlay |= repair(
                    entry, self._options.profile, self._options.portable, quiet=self._options.format == "json"
                )
                repaired |= program.files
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


def _without_findings_in_tests(program: CheckedProgram) -> CheckedProgram:
    kept = (found for found in program.diagnostics if not (found.rule and found.source.name.startswith("tests/")))
    return program._replace(diagnostics=tuple(kept))


def _print_exports(loader: DiskLoader) -> None:
    from topaz.tools.exports.surface import exports_of

    analysis = analyze(loader)
    if analysis.facts is not None and not analysis.diagnostics:
        sys.stdout.write(json_line(exports_of(analysis.unit, analysis.facts)))
