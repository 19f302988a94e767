"""When a run should move to native code. A run asks this before it starts, so it imports none of the other steps."""

from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import LOOPS, descendants
from topaz.installation import Tier

# About a quarter of what lowering and compiling take. Nearly every run is either far shorter than this or far longer.
_SECONDS_FOR_ANY_PROGRAM, _SECONDS_FOR_A_CHARACTER = 0.007, 0.000_001_5
_REPEATING = (*LOOPS, tree.Range, tree.Lambda)


def seconds_in_python(unit: Unit, tier: Tier) -> float | None:
    """How long the program runs in Python before it tries the native tier. None if it never does."""
    if tier != "auto":
        return 0.0 if tier == "native" else None
    modules = [module for module in unit.modules if not module.is_std]
    if not any(_can_repeat(node) for module in modules for node in descendants(module.program)):
        return None
    return _SECONDS_FOR_ANY_PROGRAM + _SECONDS_FOR_A_CHARACTER * sum(len(module.source.text) for module in modules)


def _can_repeat(node: tree.Node) -> bool:
    """Code that runs only once is never worth compiling."""
    if isinstance(node, tree.FunctionDecl):
        return any(isinstance(inner, tree.Call | tree.Pipe) for inner in descendants(node.body))
    return isinstance(node, _REPEATING)
