"""`topaz profile`."""

from topaz.cli.arguments import Parser
from topaz.cli.output import complain
from topaz.cli.run import Program, run_entry
from topaz.compiler import pipeline
from topaz.compiler.launch import prepare
from topaz.runtime.host import Host, Outcome
from topaz.tools.instrumenting import Instrumented
from topaz.tools.profiler import Profiler


def main(words: list[str]) -> int:
    parser = Parser(
        "profile",
        "[FILE] [flags] [-- ARGUMENT...]",
        "Run a program, then show on standard error the functions and lines that took the most time.",
        ("--root", "--locked", "--quiet", "--compiler"),
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="the entry (default: the package's)")
    return run_entry(parser.parse(words, runs_program=True), _profiled)


def _profiled(analysis: pipeline.Analysis, engine: pipeline.Engine) -> Program:
    profiler, instrumented = Profiler(analysis.unit), Instrumented(analysis, engine)
    instrumented.take("profile", profiler.files)
    program = prepare(instrumented.image())

    def run(host: Host) -> Outcome:
        try:
            with profiler.sampling():
                return program(host)
        finally:
            for line in profiler.report():
                complain(line)

    return run
