"""`topaz run`, and the steps that `topaz test` and `topaz profile` share with it."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from topaz.cli import report
from topaz.cli.arguments import Parser
from topaz.cli.entries import Entry, analyze, single_entry
from topaz.cli.hosting import run_on, warn_of_final_error
from topaz.cli.output import complain, takes_no_arguments, tell
from topaz.cli.tiering import run_on_tiers
from topaz.compiler import pipeline
from topaz.compiler.launch import prepare
from topaz.compiler.resolve import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.runtime.console import ConsoleHost, exit_status
from topaz.runtime.disk import DiskFiles, PackageFiles
from topaz.runtime.faults import FaultReport
from topaz.runtime.files import Files
from topaz.runtime.host import Host, Outcome
from topaz.text import counted

Program = Callable[[Host], Outcome]


def main(words: list[str]) -> int:
    parser = Parser(
        "run",
        "[FILE] [flags] [-- ARGUMENT...]",
        "Check a program, then run it. The arguments after -- go to its exported `main`.",
        ("--root", "--locked", "--quiet", "--compiler", "--tier", "--unchecked"),
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="the entry (default: the package's)")
    options = parser.parse(words, runs_program=True)

    def make(analysis: pipeline.Analysis, engine: pipeline.Engine) -> Program:
        program = prepare(pipeline.build(analysis, engine))
        return program if engine == "reference" else partial(run_on_tiers, program, analysis, options)

    return run_entry(options, make)


def run_entry(options: Namespace, make: Callable[[pipeline.Analysis, pipeline.Engine], Program]) -> int:
    engine = select_engine(options)
    entry = single_entry(options.file, options)
    analysis = checked(entry, show_warnings=not options.quiet)
    if analysis.diagnostics:
        if getattr(options, "unchecked", False) and analysis.has_type_errors:
            tell("`--unchecked` cannot skip these: this toolchain compiles a program from its types")
        return 1
    if options.verbose:
        _explain_distrust(analysis)
    host = ConsoleHost(options.program_arguments, _files(entry), reads_input(analysis))
    if host.args and not analysis.exports_main:
        raise takes_no_arguments(entry.label)
    outcome = _execute(make(analysis, engine), host, analysis.unit)
    if outcome.fault:
        show_fault(outcome.fault, analysis.unit)
        return 1
    if not options.quiet:
        warn_of_final_error(entry.label, outcome)
    return exit_status(outcome)


def select_engine(options: Namespace) -> pipeline.Engine:
    engine: pipeline.Engine = "self" if options.compiler == "self" else "reference"
    if options.verbose:
        tell(f"compiler selection: {engine}")
    return engine


def checked(entry: Entry, *, show_warnings: bool = False) -> pipeline.Analysis:
    """Shows the errors."""
    analysis = analyze(entry.loader({}))
    report.show([*analysis.diagnostics, *(analysis.warnings if show_warnings else ())])
    if analysis.has_type_errors:
        complain(f"{entry.label}: {counted(len(analysis.diagnostics), 'type diagnostic')}")
    return analysis


def _explain_distrust(analysis: pipeline.Analysis) -> None:
    from topaz.compiler.checker.distrust import reasons_for_distrust
    from topaz.compiler.checker.sharpening import sharpened

    assert analysis.facts
    reasons = reasons_for_distrust(sharpened(analysis.unit, analysis.facts))
    for module in analysis.unit.modules if reasons else ():
        for node in descendants(module.program):
            if node in reasons:
                place = f"{module.source.name}:{module.source.line_number(node.lo)}"
                tell(f"{place}: {reasons[node]}, so the code that this value reaches tests its operands, and is slower")


def _execute(program: Program, host: Host, unit: Unit) -> Outcome:
    # The collector is for the program's values; it need never look at the compiler's.
    gc.freeze()
    gc.enable()
    if not sys.stderr.isatty():
        return run_on(host, program)
    from topaz.cli.interruption import locating_interrupts

    with locating_interrupts({module.source.name: module.source for module in unit.modules}):
        return run_on(host, program)


def reads_input(analysis: pipeline.Analysis) -> bool:
    """False if `main` is handed the input, but nothing mentions that parameter or `input`."""
    main = analysis.facts and analysis.facts.main
    if not (main and isinstance(main.declaration, tree.FunctionDecl)):
        return True
    parameter = main.declaration.signature.parameters[-1].name.text
    mentioning = (module.program for module in analysis.unit.modules if "input" in module.source.text)
    return _mentions(main.declaration.body, parameter) or any(_mentions(program, "input") for program in mentioning)


def _mentions(code: tree.Node, name: str) -> bool:
    return any(isinstance(node, tree.Name) and node.text == name for node in descendants(code))


def show_fault(fault: FaultReport, unit: Unit) -> None:
    report.show([pipeline.fault_diagnostic(fault, (module.source for module in unit.modules))])


def _files(entry: Entry) -> Files:
    if entry.package is None:
        return DiskFiles()
    manifest = entry.package.manifest
    return PackageFiles(os.path.realpath(entry.package.root), manifest.read, manifest.write)
