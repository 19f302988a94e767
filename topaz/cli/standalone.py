"""What `topaz run` does after compiling, for a built program. It is bundled, so it imports only what is bundled."""

import os
import sys
import warnings
from collections.abc import Sequence

from topaz.cli import guarded
from topaz.cli.hosting import run_on, warn_of_final_error
from topaz.cli.output import takes_no_arguments, wants_colour, write_error
from topaz.runtime.console import ConsoleHost, exit_status
from topaz.runtime.disk import DiskFiles, PackageFiles
from topaz.runtime.faults import FaultReport
from topaz.runtime.program import CompiledProgram
from topaz.runtime.values import Value
from topaz.tools.artifact.flat_tree import rebuild

# Python counts the height of the tree that it compiles against this limit.
_RECURSION_LIMIT = 200_000


def launch(
    entry: str,
    capabilities: tuple[Sequence[str], Sequence[str]] | None,
    reads_input: bool,
    sources: dict[str, str],
    image: dict[str, Value],
    rows: Sequence[tuple[Value, ...]],
) -> int:
    def run() -> int:
        if sys.argv[1:] and not image["main"]:
            raise takes_no_arguments(entry)
        sys.setrecursionlimit(_RECURSION_LIMIT)
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            code = compile(rebuild(rows), "<topaz>", "exec", dont_inherit=True)
        files = PackageFiles(os.path.realpath(os.curdir), *capabilities) if capabilities else DiskFiles()
        outcome = run_on(ConsoleHost(sys.argv[1:], files, reads_input), CompiledProgram(code, image))
        if outcome.fault:
            _show_fault(outcome.fault, sources)
            return 1
        warn_of_final_error(entry, outcome)
        return exit_status(outcome)

    return guarded(run)


def _show_fault(fault: FaultReport, sources: dict[str, str]) -> None:
    from topaz.diagnostics import SourceFile
    from topaz.diagnostics.faults import fault_diagnostic
    from topaz.diagnostics.terminal import render

    found = fault_diagnostic(fault, (SourceFile(name, text) for name, text in sources.items()))
    write_error(render(found, colour=wants_colour(sys.stderr)))
