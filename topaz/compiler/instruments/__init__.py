"""Rewrites a checked program so that its run can be watched: by tests, by coverage or by the profiler.

Each step writes calls of `runtime.library.instruments` into the tree, and their types and plans into the facts. For
coverage, `{ let a = f(); a }` becomes `{ reach(0); let a = f(); reach(1); a }`. An engine sees ordinary library calls,
so none knows of these tools, and a program that is not instrumented pays nothing.
"""

from collections.abc import Callable, Sequence
from typing import Any

from topaz.compiler.checker.facts import Facts
from topaz.compiler.instruments import checkpoints, lines, tests
from topaz.compiler.instruments.nodes import Nodes
from topaz.compiler.resolve.unit import Unit

Step = tuple[str, list[str]]
"""A step's name and the names that it is about. It is plain data, since the reference engine takes the steps again."""

_STEPS: dict[str, Callable[[Nodes, Unit, list[str]], Any]] = {
    "watch": tests.watch,
    "call": tests.call_tests,
    "cover": lines.mark_lines,
    "profile": checkpoints.add_checkpoints,
}


def instrument(unit: Unit, facts: Facts, steps: Sequence[Step]) -> None:
    """Changes both in place, so that they are then fit only to be run."""
    for name, subjects in steps:
        _STEPS[name](Nodes(facts), unit, subjects)
