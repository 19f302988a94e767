"""Running a program in which some values may not be of their types.

The language lets a few values past the checker with no test. The checker notes most of them with `cx.distrust`: the
`Err` that `?` returns from a lambda, the `()` of a function that runs off its end, an Unknown given for a type
parameter, and an Option inside a union that `??` or `?.` unwraps. The last is what unchecked code stores in a
collection, which typed code may share.

Whatever such a value can reach (`value_flow`) is *doubtful*, and runs as if the checker had not known its type. In

    let numbers = texts.map(text => toInt(text).okOr("bad")?)
    let first = numbers[0] + 1
    let sum = total(numbers)

`numbers` and `first` are doubtful, so that `+` tests its operands. The call tests its argument, as the language says.
After that test nothing is in doubt, so `total` runs at full speed, and `sum` is trusted.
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
    Field,
    FunctionCall,
    LibraryCall,
    LibraryMember,
    MethodCall,
    Unwrap,
)
from topaz.compiler.checker.types import BOOL, UNKNOWN, Type
from topaz.compiler.checker.value_flow import Holder, Meeting, ValueFlow, operands_of, stored_into
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.runtime import library

_UNCHECKED_STORE = "what is stored in this collection is not checked"


def reasons_for_distrust(facts: Facts) -> dict[tree.Node, str]:
    """Each node whose value may not be of its type, or that may put such a value into a collection."""
    found = dict(facts.distrusted)
    for access, plan in facts.members.items():
        is_unchecked = isinstance(plan, DynamicMember) or facts.types.get(access.receiver, BOOL).loose
        if is_unchecked and not isinstance(plan, Field) and _may_name_a_store(access.name.text):
            found[access] = _UNCHECKED_STORE
    for call, called in facts.calls.items():
        adds = isinstance(called, LibraryCall) and called.member.may_add_elements
        if adds and facts.types[receiver := operands_of(facts, call)[0]].loose:
            found[receiver] = _UNCHECKED_STORE
    for assignment in facts.assignments:
        cell = stored_into(assignment)
        if isinstance(cell, tree.Index) and facts.types[assignment.target].loose:
            found[assignment] = _UNCHECKED_STORE
    return found


def _may_name_a_store(name: str) -> bool:
    members = (library.member(table, name) for table in ("Array", "Map", "Set"))
    return any(member and member.may_add_elements for member in members)


def facts_to_run_by(unit: Unit, checked: Facts, *, doubt_everything: bool = False) -> Facts:
    """Engines take these, and may trust every type in them.

    With `doubt_everything`, one distrusted value makes the whole program doubtful. That is slower and means the same.
    The reference engine asks for it, so that comparing the engines tests where doubt is taken to stop.
    """
    sources = reasons_for_distrust(checked)
    if not sources:
        return checked
    flow = ValueFlow(unit, checked)
    tests = _tests_on_doubt(checked, flow)
    doubtful: set[Holder] = (
        {*flow.nodes} if doubt_everything else _reach(checked, flow, checked.guards | tests, sources)
    )
    doubtful.update([part for node in doubtful if isinstance(node, tree.Pattern) for part in descendants(node)])
    facts = copy(checked)
    facts.types = {
        node: UNKNOWN if node in doubtful and isinstance(node, tree.Expr | tree.Pattern) else found
        for node, found in checked.types.items()
    }
    facts.guards = checked.guards | {node: wanted for node, wanted in tests.items() if node in doubtful}
    facts.exhaustive = {match for match in checked.exhaustive if match.scrutinee not in doubtful}
    facts.members = {
        node: DynamicMember(None) if node.receiver in doubtful and _trusts_its_receiver(plan) else plan
        for node, plan in checked.members.items()
    }
    facts.calls = dict(checked.calls)
    for call in checked.calls:
        if not doubtful.isdisjoint(operands_of(checked, call)):
            _unbind(facts, call)
    return facts


def doubtful_holders(unit: Unit, facts: Facts) -> set[Holder]:
    sources = reasons_for_distrust(facts)
    if not sources:
        return set()
    flow = ValueFlow(unit, facts)
    return _reach(facts, flow, facts.guards | _tests_on_doubt(facts, flow), sources)


def _reach(facts: Facts, flow: ValueFlow, tests: dict[tree.Node, Type], sources: dict[tree.Node, str]) -> set[Holder]:
    """A test of a record or enum looks only at its name, so it ends doubt only if none is built of doubtful parts."""
    doubtful = _spread(flow, tests, sources, nominals_are_sound=True)
    built = [node for node in facts.nominals if isinstance(node, tree.Update)]
    constructed = [call for call, plan in facts.calls.items() if isinstance(plan, Construction)]
    if doubtful.isdisjoint(built) and doubtful.isdisjoint(constructed):
        return doubtful
    return _spread(flow, tests, sources, nominals_are_sound=False)


def _spread(
    flow: ValueFlow, tests: dict[tree.Node, Type], sources: dict[tree.Node, str], nominals_are_sound: bool
) -> set[Holder]:
    def is_settled_by_test(wanted: Type) -> bool:
        return not any(
            part.kind == "function"
            or part.is_unknown
            or part.is_rigid
            or (part.kind == "nominal" and not nominals_are_sound)
            for part in types.parts_of(wanted)
        )

    groups = flow.groups()
    pending: list[Holder] = [*sources]
    for node, why in sources.items():
        if why == _UNCHECKED_STORE:
            pending += groups.pop(flow.group_of(node), ())
    doubtful: set[Holder] = set()
    while pending:
        holder = pending.pop()
        if holder in doubtful:
            continue
        doubtful.add(holder)
        if isinstance(holder, Meeting) and holder.is_store:
            pending += groups.pop(flow.group_of(holder), ())
        if isinstance(holder, tree.Node) and holder in tests and is_settled_by_test(tests[holder]):
            continue
        pending += flow.edges.get(holder, ())
        if isinstance(holder, tree.Expr):
            pending += [entered for entered in flow.entries.get(holder, ()) if not is_settled_by_test(entered.type)]
    return doubtful


def _trusts_its_receiver(plan: object) -> bool:
    is_constant = isinstance(plan, LibraryMember) and plan.member.role == "constant"
    return not is_constant and not isinstance(plan, Construction | DynamicMember)


def _unbind(facts: Facts, call: tree.Call) -> None:
    """Leaves the call to be worked out at run time, which tests its arguments."""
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


def _tests_on_doubt(checked: Facts, flow: ValueFlow) -> dict[tree.Node, Type]:
    """The guard that each of these nodes gets if it is doubtful. The checker left them out, as it knew the types."""
    tests: dict[tree.Node, Type] = {}
    for node in flow.nodes:
        if isinstance(node, tree.If | tree.While):
            tests[node.condition] = BOOL
        elif isinstance(node, tree.Arm) and node.guard:
            tests[node.guard] = BOOL
        elif isinstance(node, tree.Comprehension):
            tests.update((clause, BOOL) for clause in node.clauses if isinstance(clause, tree.Expr))
        elif isinstance(node, tree.Binary) and node.operator in ("&&", "||"):
            tests[node.left] = tests[node.right] = BOOL
        elif isinstance(node, tree.Range):
            tests.update((part, types.INT) for part in (node.low, node.high, node.step) if part)
        elif isinstance(node, tree.Using):
            tests[node.value] = types.FILE
        elif isinstance(node, tree.Spread) and node.value not in checked.guards:
            tests[node.value] = types.generic("Array", UNKNOWN)
        elif isinstance(node, tree.Update) and node.spread:
            tests[node.spread] = checked.types[node]
        elif isinstance(node, tree.Let) and node.annotation and not node.mutable:
            tests[node.value] = checked.types[node.annotation]
        elif isinstance(node, tree.FunctionDecl) and node.signature.result:
            result = checked.types[node.signature.result]
            if is_guarded_by_the_language(result):
                tests.update(dict.fromkeys(flow.returns[node], result))
    return tests
