"""Keeps the run-time test of a collection's type from walking the collection again and again.

Some tests need not look inside at all. The others are remembered (`runtime.passed_tests`), and then the stores that
may reach a tested collection have to be reported.
"""

from topaz.compiler.checker.facts import DynamicCall, Facts, ProtocolCall
from topaz.compiler.checker.relations import surely_conforms
from topaz.compiler.checker.types import GENERICS, Type
from topaz.compiler.checker.value_flow import Holder, ValueFlow, changed_by, operands_of
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree


def watched_stores(unit: Unit, facts: Facts) -> set[tree.Node] | None:
    """The calls and assignments that may change a tested collection. None if no test is worth remembering."""
    if not _tested_outright(facts):
        return None
    flow = ValueFlow(unit, facts)
    groups = tested_groups(facts, flow)
    changed = {node: collection for node in flow.nodes if (collection := changed_by(facts, node))}
    return {node for node, collection in changed.items() if flow.group_of(collection) in groups}


def tested_groups(facts: Facts, flow: ValueFlow) -> set[Holder]:
    """The groups that may hold a collection whose elements are tested at run time."""
    tested = _tested_outright(facts)
    # These test arguments against a function's parameters, when they find out which function it is.
    for node in flow.nodes:
        if isinstance(node, tree.Call) and isinstance(facts.calls.get(node), DynamicCall | ProtocolCall):
            tested += operands_of(facts, node)
        elif isinstance(node, tree.Binary) and node.operator == ">>":
            tested.append(node.right)
    return set(map(flow.group_of, tested))


def _tested_outright(facts: Facts) -> list[Holder]:
    tested: list[Holder] = [node for node, wanted in facts.guards.items() if _has_parts(wanted)]
    for node, subject in facts.types.items():
        if isinstance(node, tree.TypedPattern) and _has_parts(wanted := facts.types[node.type]):
            tested += [] if is_told_by_its_outline(subject, wanted) else [facts.definitions[node.name]]
    return tested + [call for call, plan in facts.calls.items() if isinstance(plan, DynamicCall)]


def _has_parts(type_: Type) -> bool:
    return any(member.arguments and member.kind != "literal" for member in type_.members)


def is_told_by_its_outline(subject: Type, tested: Type) -> bool:
    """Whether a value of the subject's type conforms if it is the right kind of container, whatever it holds.

    That is so for `Array<int>` in `Array<int> | null`, and not in `Array<int> | Array<string>`.
    """
    if subject.loose or not (tested.kind in GENERICS or tested.kind in ("structural", "nominal")):
        return False
    alike = [member for member in subject.members if member.kind == tested.kind and member.detail == tested.detail]
    return not any(member.is_rigid for member in subject.members) and all(surely_conforms(m, tested) for m in alike)
