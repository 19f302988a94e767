"""When a run should move to native code. A run asks this before it starts, so it imports none of the other steps."""

from topaz.compiler.checker.facts import Facts, LibraryCall
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.installation import Tier
from topaz.runtime.members import CORE_TABLES

# About a third of what lowering and compiling take. A run that then ends at once has lost little, and a long one too.
_SECONDS_FOR_ANY_PROGRAM, _SECONDS_FOR_A_CHARACTER = 0.01, 0.000_003
# Native code usually gives such a program up. After this long a wait, trying costs a small share of the run.
_TIMES_LONGER_IF_IT_LEANS_ON_THE_LIBRARY = 100
_MOSTLY_NATIVE = (*CORE_TABLES, "Result", "Test", "JSON", "JSONValue", "CSV", "Date", "Decimal", "Bytes", "ByteBuffer")
_REPEATING = (tree.For, tree.While, tree.Loop, tree.Comprehension, tree.Range, tree.Lambda)


def seconds_in_python(unit: Unit, facts: Facts, tier: Tier) -> float | None:
    """How long the program runs in Python before it tries the native tier. None if it never does."""
    if tier != "auto":
        return 0.0 if tier == "native" else None
    modules = [module for module in unit.modules if not module.is_std]
    if not any(_can_repeat(node) for module in modules for node in descendants(module.program)):
        return None
    seconds = _SECONDS_FOR_ANY_PROGRAM + _SECONDS_FOR_A_CHARACTER * sum(len(module.source.text) for module in modules)
    return seconds * _TIMES_LONGER_IF_IT_LEANS_ON_THE_LIBRARY if _leans_on_the_library(unit, facts) else seconds


def _leans_on_the_library(unit: Unit, facts: Facts) -> bool:
    """Whether a loop or a function calls a member of `Regex`, `Hash` or the like, which always runs in Python."""
    calls = {
        call
        for call, plan in facts.calls.items()
        if isinstance(plan, LibraryCall) and plan.member.table.name not in _MOSTLY_NATIVE
    }
    if not calls:
        return False
    nodes = (node for module in unit.modules for node in descendants(module.program))
    bodies = (node for node in nodes if isinstance(node, (*_REPEATING, tree.FunctionDecl)))
    return any(not calls.isdisjoint(descendants(body)) for body in bodies)


def _can_repeat(node: tree.Node) -> bool:
    """Code that runs only once is never worth compiling."""
    if isinstance(node, tree.FunctionDecl):
        return any(isinstance(inner, tree.Call | tree.Pipe) for inner in descendants(node.body))
    return isinstance(node, _REPEATING)
