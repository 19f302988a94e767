"""When a run should move to native code. A run asks this before it starts, so it imports none of the other steps."""

from topaz.compiler.checker.facts import Facts
from topaz.compiler.resolve.unit import Module, Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import LOOPS, children, descendants
from topaz.installation import Tier

# About a quarter of what lowering and compiling take. Nearly every run is either far shorter than this or far longer.
_SECONDS_FOR_ANY_PROGRAM, _SECONDS_FOR_A_CHARACTER = 0.007, 0.000_001_5
# Each operation on one of these is a request to the host, so native code usually gives up a program that repeats some.
_TYPES_THAT_STAY_IN_PYTHON = ("BigInt", "Match", "Path", "Regex", "TOMLValue", "URL")
# After this long a wait, trying costs a small share of the run.
_TIMES_LONGER_WITH_SUCH_TYPES = 100
_REPEATING = (*LOOPS, tree.Range, tree.Lambda)


def seconds_in_python(unit: Unit, facts: Facts, tier: Tier) -> float | None:
    """How long the program runs in Python before it tries the native tier. None if it never does."""
    if tier != "auto":
        return 0.0 if tier == "native" else None
    modules = [module for module in unit.modules if not module.is_std]
    if not any(_can_repeat(node) for module in modules for node in descendants(module.program)):
        return None
    seconds = _SECONDS_FOR_ANY_PROGRAM + _SECONDS_FOR_A_CHARACTER * sum(len(module.source.text) for module in modules)
    return seconds * _TIMES_LONGER_WITH_SUCH_TYPES if _leans_on_the_library(modules, facts) else seconds


def _leans_on_the_library(modules: list[Module], facts: Facts) -> bool:
    """Whether a loop or a function works with a value that stays in Python."""
    values = {node for node, type_ in facts.types.items() if type_.kind in _TYPES_THAT_STAY_IN_PYTHON}
    pending: list[tree.Node] = [module.program for module in modules] if values else []
    for node in pending:
        if not isinstance(node, (*_REPEATING, tree.FunctionDecl)):
            pending += children(node)
        elif not values.isdisjoint(descendants(node)):
            return True
    return False


def _can_repeat(node: tree.Node) -> bool:
    """Code that runs only once is never worth compiling."""
    if isinstance(node, tree.FunctionDecl):
        return any(isinstance(inner, tree.Call | tree.Pipe) for inner in descendants(node.body))
    return isinstance(node, _REPEATING)
