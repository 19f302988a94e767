"""Each engine runs without the other, and both tell the same story of a fault."""

import signal
import subprocess
import sys

import pytest
from support import ENGINES, ENVIRONMENT, analyze, run

from topaz.compiler import pipeline
from topaz.compiler.launch import prepare
from topaz.runtime.host import Host
from topaz.runtime.sites import stack_at

NESTED = {
    "main.tpz": "import shapes { Square }\n[Square { side: 0 }].map(square => square.ratio())\n",
    "shapes.tpz": "export record Square { side: int }\n"
    "impl Square { export function ratio(self) -> int { 1 / self.side } }\n",
}

PREPARE = """
import sys
from topaz.compiler.launch import prepare
prepare(sys.stdin.buffer.read())
print(*{name.replace("compiler.", "").split(".")[1] for name in sys.modules if name.startswith("topaz.")})
"""


def parts_loaded_by(engine):
    image = pipeline.build(analyze('print("hello")'), engine)
    done = subprocess.run(
        [sys.executable, "-c", PREPARE], input=image, env=ENVIRONMENT, capture_output=True, check=True
    )
    return set(done.stdout.decode().split())


def test_a_compiled_image_loads_no_front_end_and_no_evaluator():
    assert parts_loaded_by("self") - {"compiler"} == {"launch", "runtime"}


def test_a_reference_image_loads_no_code_generator():
    assert parts_loaded_by("reference") & {"evaluator", "codegen"} == {"evaluator"}


@pytest.mark.parametrize("engine", ENGINES)
def test_the_stack_names_each_call_even_of_an_inlined_lambda(engine):
    fault = run(NESTED, engine).outcome.fault
    assert NESTED[fault.file][fault.lo : fault.hi] == "1 / self.side"
    assert [(function, NESTED[file][offset : offset + 7]) for function, file, offset in fault.stack] == [
        ("Square.ratio", "1 / sel"),
        ("<lambda>", "square."),
        ("<top level>", "[Square"),
    ]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_wrong_field_default_is_blamed_in_its_own_file(engine):
    files = {"main.tpz": "import cups { Cup }\nCup {}\n", "cups.tpz": "export record Cup { shots: int = [] }\n"}
    fault = run(files, engine).outcome.fault
    assert (fault.code, files[fault.file][fault.lo : fault.hi]) == ("TPZ5001", "[]")


def test_the_command_runs_modules_on_the_reference_engine(shell):
    shell.write(NESTED)
    compiled, reference = (shell.topaz("run", "--compiler", engine, "main.tpz") for engine in ENGINES)
    assert (reference.status, reference.stderr.splitlines()[:2]) == (1, compiled.stderr.splitlines()[:2])
    assert "TPZ4002" in reference.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer signal")
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("spin", ["while true { }", "loop { if n < 0 { n = 1 / n } }", "for _ in 0..9999999999 { };"])
def test_a_signal_finds_where_the_program_is(engine, spin):
    source = f"function spin() {{\n let mut n = 0\n {spin}\n}}\n[1].map(x => spin())\n"
    program = prepare(pipeline.build(analyze(source), engine))

    class Interrupted(BaseException):
        pass

    def interrupt(_, frame):
        raise Interrupted(stack_at(frame))

    previous = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, 0.05)
    try:
        with pytest.raises(Interrupted) as caught:
            program(Host([]))
    finally:
        signal.signal(signal.SIGPROF, previous)
    lines = [(function, source.count("\n", 0, offset) + 1) for function, _, offset in caught.value.args[0]]
    assert lines == [("spin", 3), ("<lambda>", 5), ("<top level>", 5)]
