"""Deep, long and huge programs get their result or a coded diagnostic. `python -m fuzz extremes` times them."""

import gc
import sys

import pytest
from support import ENGINES, analyze, run

from fuzz.extremes import extremes

EXTREMES = extremes()

# Each of their calls takes C stack, and early releases of Python 3.12 allow fewer than 1000 such calls.
NEED_C_STACK = {"huge/recursion-in-arms", "huge/recursion-through-guards", "huge/recursion-composed"}


@pytest.fixture(autouse=True)
def rare_collections():
    """As in the real commands: looking for cycles in a growing tree would take most of the time."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("name", EXTREMES)
def test_an_extreme_program_gets_its_answer(name):
    if name in NEED_C_STACK and sys.version_info[:2] == (3, 12):
        pytest.skip("Python 3.12 may fault with TPZ5009 too early")
    source, expected = EXTREMES[name]
    if expected.startswith("TPZ") and (diagnostics := analyze(source).diagnostics):
        assert diagnostics[0].code.value == expected
        return
    for engine in ENGINES:
        result = run(source, engine)
        assert (result.fault.code.value if result.fault else "\n".join(result.stdout)) == expected, engine
