"""`topaz run`, and the steps that `topaz test` shares with it."""

import gc
import os
from argparse import Namespace

from topaz.cli import report
from topaz.cli.arguments import Parser
from topaz.cli.entries import Entry, analyze, single_entry
from topaz.cli.output import complain, takes_no_arguments, tell
from topaz.compiler import pipeline
from topaz.compiler.launch import prepare
from topaz.compiler.resolve import Unit
from topaz.runtime.console import ConsoleHost, exit_status
from topaz.runtime.disk import DiskFiles, PackageFiles
from topaz.runtime.faults import FaultReport
from topaz.runtime.files import Files
from topaz.runtime.host import Host, Outcome
from topaz.text import counted


def main(words: list[str]) -> int:
    parser = Parser(
        "run",
        "[FILE] [flags] [-- ARGUMENT...]",
        "Check a program, then run it. The arguments after -- go to its exported `main`.",
        ("--root", "--locked", "--compiler", "--unchecked"),
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="the entry (default: the package's)")
    options = parser.parse(words, runs_program=True)
    engine = select_engine(options)
    entry = single_entry(options.file, options)
    analysis = checked(entry)
    if analysis.diagnostics:
        if options.unchecked and analysis.has_type_errors:
            tell("`--unchecked` cannot skip these: this toolchain compiles a program from its types")
        return 1
    outcome = execute(entry, analysis, engine, ConsoleHost(options.program_arguments, _files(entry)))
    if outcome.fault:
        show_fault(outcome.fault, analysis.unit)
        return 1
    return exit_status(outcome)


def select_engine(options: Namespace) -> pipeline.Engine:
    engine: pipeline.Engine = "self" if options.compiler == "self" else "reference"
    if options.verbose:
        tell(f"compiler selection: {engine}")
    return engine


def checked(entry: Entry) -> pipeline.Analysis:
    """Shows the errors. Warnings are left to `topaz check`, because standard error belongs to the program."""
    analysis = analyze(entry.loader({}))
    report.show(analysis.diagnostics)
    if analysis.has_type_errors:
        complain(f"{entry.label}: {counted(len(analysis.diagnostics), 'type diagnostic')}")
    return analysis


def execute(entry: Entry, analysis: pipeline.Analysis, engine: pipeline.Engine, host: Host) -> Outcome:
    if host.args and not analysis.exports_main:
        raise takes_no_arguments(entry.label)
    program = prepare(pipeline.build(analysis, engine))
    # The collector is for the program's values; it need never look at the compiler's.
    gc.freeze()
    gc.enable()
    return program(host)


def show_fault(fault: FaultReport, unit: Unit) -> None:
    report.show([pipeline.fault_diagnostic(fault, (module.source for module in unit.modules))])


def _files(entry: Entry) -> Files:
    if entry.package is None:
        return DiskFiles()
    manifest = entry.package.manifest
    return PackageFiles(os.path.realpath(entry.package.root), manifest.read, manifest.write)
