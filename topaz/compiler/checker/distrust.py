"""Running a program whose types do not hold.

The language lets a few values past the checker with no test: the `Err` that `?` returns from a lambda, and the `()` of
a function that runs off its end. Such a program runs as if the checker had known no types at all.
"""

from copy import copy

from topaz.compiler.checker import library_types, types
from topaz.compiler.checker.capabilities import is_guarded_by_the_language
from topaz.compiler.checker.facts import (
    SPREAD,
    Construction,
    DynamicCall,
    DynamicMember,
    Facts,
    FunctionCall,
    LibraryCall,
    LibraryMember,
    MethodCall,
    Unwrap,
)
from topaz.compiler.checker.types import BOOL, UNKNOWN
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants


def facts_to_run_by(unit: Unit, checked: Facts) -> Facts:
    """Engines take these, and may trust every type in them."""
    if checked.types_hold:
        return checked
    facts = copy(checked)
    facts.types = {
        node: UNKNOWN if isinstance(node, tree.Expr | tree.Pattern) else found for node, found in checked.types.items()
    }
    facts.exhaustive, facts.guards, facts.calls = set(), dict(checked.guards), dict(checked.calls)
    facts.members = {
        node: plan if _needs_no_receiver(plan) else DynamicMember(None) for node, plan in checked.members.items()
    }
    for call in checked.calls:
        _unbind(facts, call)
    for module in unit.modules:
        for node in descendants(module.program):
            _guard_operands(checked, facts, node)
    return facts


def _needs_no_receiver(plan: object) -> bool:
    is_constant = isinstance(plan, LibraryMember) and plan.member.role == "constant"
    return is_constant or isinstance(plan, Construction | DynamicMember)


def _unbind(facts: Facts, call: tree.Call) -> None:
    plan = facts.calls[call]
    if isinstance(plan, LibraryCall) and plan.receiver is None:
        function = library_types.function_of(plan.member)
        for value, slot in plan.arguments:
            wanted = function.parameters[slot] if slot >= 0 else UNKNOWN
            facts.guards.setdefault(value, types.generic("Array", wanted) if slot == SPREAD else wanted)
    elif isinstance(plan, FunctionCall):
        facts.calls[call] = DynamicCall(False)
    elif isinstance(plan, LibraryCall | MethodCall | Unwrap):
        assert isinstance(call.callee, tree.Member)
        facts.calls[call], facts.members[call.callee] = DynamicCall(), DynamicMember(None)


def _guard_operands(checked: Facts, facts: Facts, node: tree.Node) -> None:
    guards = facts.guards
    if isinstance(node, tree.If | tree.While):
        guards[node.condition] = BOOL
    elif isinstance(node, tree.Arm) and node.guard:
        guards[node.guard] = BOOL
    elif isinstance(node, tree.Comprehension):
        guards.update((clause, BOOL) for clause in node.clauses if isinstance(clause, tree.Expr))
    elif isinstance(node, tree.Binary) and node.operator in ("&&", "||"):
        guards[node.left] = guards[node.right] = BOOL
    elif isinstance(node, tree.Range):
        guards.update((part, types.INT) for part in (node.low, node.high, node.step) if part)
    elif isinstance(node, tree.Using):
        guards[node.value] = types.FILE
    elif isinstance(node, tree.Spread):
        guards.setdefault(node.value, types.generic("Array", UNKNOWN))
    elif isinstance(node, tree.Update) and node.spread:
        guards[node.spread] = checked.types[node]
    elif isinstance(node, tree.Let) and node.annotation and not node.mutable:
        guards[node.value] = checked.types[node.annotation]
    elif isinstance(node, tree.FunctionDecl) and node.signature.result:
        result = checked.types[node.signature.result]
        if is_guarded_by_the_language(result):
            guards[node.body] = result
