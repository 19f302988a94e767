"""Each engine runs without the other, and both tell the same story of a fault."""

import subprocess
import sys

import pytest
from support import ENGINES, ENVIRONMENT, analyze, run

from topaz.compiler import pipeline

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
