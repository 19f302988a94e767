"""`topaz test`. The runner is `topaz.tools.testing`; this gives it files, and shows what it finds."""

import gc
import os
import sys
from argparse import Namespace
from contextlib import nullcontext
from typing import NamedTuple

from topaz.cli import covering, report
from topaz.cli.arguments import Parser
from topaz.cli.entries import Entry, analyze
from topaz.cli.hosting import input_problem
from topaz.cli.interruption import locating_interrupts
from topaz.cli.output import ToolError, complain, json_line, say, takes_no_arguments, tell
from topaz.cli.run import reads_input, select_engine
from topaz.cli.suites import Suite, find_suite
from topaz.diagnostics import Code, Diagnostic, SourceFile
from topaz.diagnostics.wire import lsp_diagnostic
from topaz.runtime.atomic import write_atomically
from topaz.runtime.console import ConsoleHost, UnreadableInput
from topaz.runtime.disk import PackageFiles
from topaz.runtime.files import Files
from topaz.text import counted
from topaz.tools.testing.coverage import Coverage, Points
from topaz.tools.testing.local import LocalExecutor
from topaz.tools.testing.model import Failure, Plan, Report, Result
from topaz.tools.testing.planning import make_plan
from topaz.tools.testing.reports import junit_xml, report_json
from topaz.tools.testing.suite import FileRun, helpers_among, nothing_ran, unchecked

_OWN_FLAGS = ("--filter", "--timeout", "--junit", "--coverage", "--lcov")


def main(words: list[str]) -> int:
    parser = Parser(
        "test",
        "[PATH...] [flags] [-- ARGUMENT...]",
        "Run tests: each function like `testTotal()` in a test file, or else the file itself.",
        (*_OWN_FLAGS, "--format", "--deny-warnings", "--quiet", "--root", "--locked", "--compiler"),
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a file or folder (default: tests/)")
    options = parser.parse(words, runs_program=True)
    if not options.timeout >= 0:
        parser.error(f"`--timeout` takes a number of seconds, not {options.timeout}")
    return _Session(options, find_suite(options)).run()


class _File(NamedTuple):
    """It has either errors or a plan."""

    entry: Entry
    errors: tuple[Diagnostic, ...]
    plan: Plan | None
    points: Points
    reads_input: bool = True


class _Session:
    def __init__(self, options: Namespace, suite: Suite) -> None:
        self._options = options
        self._suite = suite
        self._engine = select_engine(options)
        self._is_for_people = options.format == "human"
        self._report = Report(notices=suite.notices)
        self._coverage = Coverage() if options.coverage or options.lcov else None
        # Several test files import one module, and its findings are shown once.
        self._errors: dict[object, Diagnostic] = {}
        self._warnings: dict[object, Diagnostic] = {}

    def run(self) -> int:
        options, found = self._options, self._report
        files = [self._prepare(entry) for entry in self._suite.entries]
        plans = [file.plan for file in files if file.plan]
        if options.program_arguments and self._suite.is_one_file and plans and not plans[0].exports_main:
            raise takes_no_arguments(plans[0].label)
        if self._is_for_people and not options.quiet:
            report.show(self._warnings.values())
        # The collector is for the tests' values; it need never look at the compiler's.
        gc.freeze()
        gc.enable()
        helpers = helpers_among(plans)
        for file in files:
            if file.plan:
                try:
                    self._run_file(file, file.plan, file.plan.label in helpers)
                except UnreadableInput as error:
                    raise ToolError(input_problem(error)) from None
            else:
                self._reject(file)
        if not found.results:
            found.notices.insert(0, nothing_ran(plans, options.filter))
        denied = len(self._warnings) + len(found.doubts) if options.deny_warnings else 0
        self._finish(denied)
        statuses = [result.exit_status for result in found.results]
        if self._suite.is_one_file and len(statuses) == 1 and statuses[0]:
            return statuses[0]
        return 1 if denied or not statuses or any(statuses) else 0

    def _prepare(self, entry: Entry) -> _File:
        loader = entry.loader({})
        analysis = analyze(loader)
        _note_new(analysis.warnings, self._warnings)
        if analysis.diagnostics:
            return _File(entry, analysis.diagnostics, None, [])
        names: list[str] = []
        points: Points = []
        if self._coverage:
            names, points = covering.include_unit(self._coverage, entry, loader, analysis.unit)
        needs_input = reads_input(analysis)
        plan = make_plan(analysis, entry.label, self._engine, self._options.filter, names)
        return _File(entry, (), plan, points, needs_input)

    def _reject(self, file: _File) -> None:
        first, new = file.errors[0], _note_new(file.errors, self._errors)
        failure = Failure("check", first.message, first.source, first.lo, first.hi, first.code)
        self._report.results.append(unchecked(file.entry.label, len(file.errors), failure))
        if self._is_for_people:
            report.show(new)
            noun = "type diagnostic" if any(found.code.phase == "check" for found in file.errors) else "diagnostic"
            complain(f"{file.entry.label}: {counted(len(file.errors), noun)}")

    def _run_file(self, file: _File, plan: Plan, is_helper: bool) -> None:
        # A suite's arguments are for those of its tests that take any.
        console = ConsoleHost(self._options.program_arguments if plan.exports_main else [], Files(), file.reads_input)
        hits = [0] * len(file.points)
        executor = LocalExecutor(console, _readable(file.entry), self._options.timeout, hits, echo=self._is_for_people)
        file_run = FileRun(plan, executor, is_helper=is_helper)
        sources = {name: SourceFile(name, text) for name, text in plan.sources.items()}
        with locating_interrupts(sources) if sys.stderr.isatty() else nullcontext():
            for result in file_run.results():
                self._report.results.append(result)
                if self._is_for_people:
                    _show(result)
        self._report.doubts += file_run.doubts()
        if self._coverage:
            self._coverage.add(file.points, hits)

    def _finish(self, denied: int) -> None:
        options, found, coverage = self._options, self._report, self._coverage
        if coverage:
            for package in {
                entry.package.root: entry.package for entry in self._suite.entries if entry.package
            }.values():
                covering.include_package(coverage, package)
        if self._is_for_people:
            self._summarise(denied)
        else:
            errors, warnings = (
                [lsp_diagnostic(it, "") for it in seen.values()] for seen in (self._errors, self._warnings)
            )
            document = report_json(found, errors, warnings, is_denied=bool(denied))
            sys.stdout.write(json_line(document | ({"coverage": coverage.summary()} if coverage else {})))
        if options.junit:
            _write(options.junit, junit_xml(found))
        if coverage and options.lcov:
            _write(options.lcov, coverage.lcov().encode(errors="replace"))

    def _summarise(self, denied: int) -> None:
        found, quiet = self._report, self._options.quiet
        if self._coverage and self._options.coverage:
            print("", *self._coverage.table(), "", sep="\n")
        for doubt in found.doubts if not quiet else ():
            complain(f"warning: {doubt}")
        for notice in found.notices:
            tell(notice)
        if found.results and not (self._suite.is_one_file and [result.name for result in found.results] == [None]):
            for result in found.results:
                if result.status == "failed":
                    say(f"failed: {result.title}")
            not_run = f", {count} not run" if (count := found.count("not-run")) else ""
            say(f"{found.count('passed')} passed, {found.count('failed')} failed{not_run}")
        if denied:
            tell(f"{counted(denied, 'warning')}, which `--deny-warnings` does not allow")


def _note_new(diagnostics: tuple[Diagnostic, ...], seen: dict[object, Diagnostic]) -> list[Diagnostic]:
    keyed = {(found.source.name, found.lo, found.code, found.message): found for found in diagnostics}
    return [seen.setdefault(key, found) for key, found in keyed.items() if key not in seen]


def _readable(entry: Entry) -> Files:
    package = entry.package
    return PackageFiles(os.path.realpath(package.root), package.manifest.read, ()) if package else Files()


def _show(result: Result) -> None:
    if result.failure is None:
        say(f"{result.title}: {'test-ok' if result.status == 'passed' else f'not run: {result.reason}'}")
        return
    _show_failure(result.failure)
    for text in result.deferred_errors:
        complain(f"topaz test defer error: {text}")
    complain(f"{result.title}: test failed{' (defer errors)' if result.deferred_errors else ''}")


def _show_failure(failure: Failure) -> None:
    source, kind = failure.source, failure.kind
    if kind == "fault":
        code, place = Code(failure.code), (source, failure.lo, failure.hi)
        report.show([Diagnostic(code, failure.message, *place, notes=failure.notes, stack=failure.stack)])
    elif kind == "main":
        for text in failure.message.split("\n"):
            complain(text)
    elif kind not in ("status", "defer"):
        line, column = source.line_and_column(failure.lo)
        complain(f"error: {failure.message}")
        complain(f" --> {source.name}:{line}:{column}")
        for frame in failure.stack[1:]:
            complain(f"  = called by {frame.function} at {frame.source.name}:{frame.source.line_number(frame.offset)}")
        for note in (*failure.notes, *(["`--timeout SECONDS` sets another limit"] if failure.stack else [])):
            complain(f"  = note: {note}")
        complain("")


def _write(path: str, data: bytes) -> None:
    try:
        os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
        write_atomically(path, data)
    except OSError as error:
        raise ToolError(f"cannot write `{path}`: {error.strerror}") from None
