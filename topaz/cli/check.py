"""`topaz check`."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Iterator

from topaz.cli import report
from topaz.cli.arguments import Parser
from topaz.cli.entries import STDIN, Entry, analyze, entry_in_folder, folder_files, single_entry
from topaz.cli.output import complain, json_line, say, tell
from topaz.compiler.pipeline import Analysis
from topaz.diagnostics import Diagnostic
from topaz.installation import LANGUAGE_LINE
from topaz.packages.disk_loader import DiskLoader
from topaz.text import counted

_FLAGS = (
    "--root",
    "--locked",
    "--format",
    "--profile",
    "--fix",
    "--deny-warnings",
    "--exports-json",
    "--types",
    "--compiler",
)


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
    if options.exports_json and options.fix and options.paths == [STDIN]:
        parser.error("`--exports-json` and `--fix -` would both write to standard output")
    if options.verbose and options.format == "human":
        tell("every compiler selection shares one checker")
    session = _Session(options)
    for entry in session.entries():
        session.check(entry)
    # Spares the interpreter a walk over every tree as it exits.
    gc.freeze()
    return session.finish()


class _Session:
    """Several entries may share a module. Its diagnostics are shown once."""

    def __init__(self, options: Namespace) -> None:
        self._options = options
        self._checked_files: set[str] = set()
        self._shown: dict[tuple[object, ...], Diagnostic] = {}

    def entries(self) -> Iterator[Entry]:
        for path in self._options.paths or [None]:
            if path in (None, STDIN) or not os.path.isdir(path):
                yield single_entry(path, self._options)
                continue
            # Likely entries go first, so that a module is checked as the import that it is.
            files = sorted(
                folder_files(path), key=lambda file: (os.path.basename(file) != "main.tpz", file.count(os.sep))
            )
            for file in files:
                if os.path.realpath(file) not in self._checked_files:
                    yield entry_in_folder(file, path, self._options)

    def check(self, entry: Entry) -> None:
        options = self._options
        overlay = {}
        if options.fix:
            from topaz.cli.repair import repair

            overlay = repair(entry, options.profile, quiet=options.format == "json")
        loader = entry.loader(overlay)
        analysis = analyze(loader, options.profile)
        if analysis.facts is not None:
            self._checked_files.update(loader.paths.values())
        unseen = self._unseen(analysis, loader)
        if options.format == "json":
            report.show_json(unseen, options.profile)
        else:
            report.show(unseen, options.profile)
            self._summarise(entry, analysis)
        if options.exports_json and analysis.facts is not None and not analysis.diagnostics:
            from topaz.tools.exports.surface import exports_of

            sys.stdout.write(json_line(exports_of(analysis.unit, analysis.facts)))

    def finish(self) -> int:
        options = self._options
        errors = sum(options.deny_warnings or not found.is_warning for found in self._shown.values())
        if options.profile and options.format == "json" and not self._prints_source:
            summary = {
                "schema": "topaz.profile-check/v1",
                "profile": options.profile,
                "language": f"topaz-{LANGUAGE_LINE}",
                "status": "fail" if errors else "pass",
                "diagnosticCount": len(self._shown),
                "errorCount": errors,
            }
            sys.stdout.write(json_line(summary))
        return 1 if errors else 0

    @property
    def _prints_source(self) -> bool:
        return bool(self._options.fix and self._options.paths == [STDIN])

    def _unseen(self, analysis: Analysis, loader: DiskLoader) -> list[Diagnostic]:
        unseen = []
        for found in (*analysis.diagnostics, *analysis.warnings):
            file = loader.paths.get(found.source.name, found.source.name)
            key = (file, found.code, found.lo, found.hi, found.message)
            if key not in self._shown:
                self._shown[key] = found
                unseen.append(found)
        return unseen

    def _summarise(self, entry: Entry, analysis: Analysis) -> None:
        profile = self._options.profile
        subject = f"profile[{profile}] {entry.label}" if profile else entry.label
        is_terse = entry.is_package_entry and not profile
        if analysis.diagnostics:
            if analysis.has_type_errors and not profile:
                complain(f"{subject}: {counted(len(analysis.diagnostics), 'type diagnostic')}")
            elif not is_terse:
                complain(f"{subject}: {counted(len(analysis.diagnostics), 'diagnostic')}")
        elif analysis.warnings and self._options.deny_warnings:
            complain(f"{subject}: {counted(len(analysis.warnings), 'warning')} denied")
        elif not (is_terse or self._prints_source or self._options.exports_json):
            modules = counted(len(analysis.unit.modules), "module")
            say(f"{subject}: types-ok ({modules})")
            say(f"{subject}: resolve-ok ({modules})")
