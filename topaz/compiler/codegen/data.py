"""Building values and reading their parts."""

import ast
from collections.abc import Sequence

from topaz.compiler.checker.constants import literal_value
from topaz.compiler.checker.facts import Construction, DynamicMember, Field
from topaz.compiler.checker.types import Nominal
from topaz.compiler.codegen import py, variables
from topaz.compiler.codegen.emitter import SCRATCH, Emitter, gives
from topaz.compiler.codegen.intrinsics import property_value
from topaz.compiler.codegen.kinds import is_own_key
from topaz.compiler.codegen.openers import unless_it_is
from topaz.compiler.codegen.optionals import through_option
from topaz.compiler.codegen.probes import checked, operands_site, probed
from topaz.compiler.codegen.stand_ins import listed_collection, member_named_by
from topaz.compiler.syntax import tree

WIDEST_REBUILT_RECORD = 16
"""Code that spells out every field of a wider one, at each change to it, would cost more to compile than it saves."""

_BEYOND_ANY_ARRAY = 2**62
"""Takes the place of a negative index, which Python would count from the end."""


@gives(tree.IntLiteral, tree.FloatLiteral, tree.BoolLiteral, tree.StringLiteral, tree.NullLiteral, tree.UnitLiteral)
def literal(g: Emitter, node: tree.Literal) -> py.Expr:
    return py.name("NULL") if isinstance(node, tree.NullLiteral) else py.constant(literal_value(node))


def spread(g: Emitter, node: tree.Expr) -> py.Expr:
    value = g.value(node)
    is_array = all(member.kind == "Array" for member in g.type_of(node).members)
    return py.starred(value if is_array else g.helper("spread_items", node, value))


def elements(g: Emitter, written: Sequence[tree.Expr | tree.Spread]) -> list[py.Expr]:
    return g.in_order(
        [
            g.later(spread, part.value) if isinstance(part, tree.Spread) else g.later(Emitter.value, part)
            for part in written
        ]
    )


@gives(tree.ArrayLiteral)
def _array(g: Emitter, node: tree.ArrayLiteral) -> py.Expr:
    return py.list_of(elements(g, node.elements))


@gives(tree.SetLiteral)
def _set(g: Emitter, node: tree.SetLiteral) -> py.Expr:
    if not node.elements:
        return py.call("OrderedSet")
    values = g.values(node.elements)
    if all(is_own_key(g.type_of(element)) for element in node.elements):
        return py.call("OrderedSet", py.constant(None), py.node(ast.Dict, values, [py.constant(None)] * len(values)))
    return g.helper("new_set", node, py.list_of(values))


@gives(tree.MapLiteral)
def _map(g: Emitter, node: tree.MapLiteral) -> py.Expr:
    parts = g.values([part for entry in node.entries for part in (entry.key, entry.value)])
    keys = [entry.key for entry in node.entries]
    distinct = {key.value for key in keys if isinstance(key, tree.IntLiteral | tree.StringLiteral)}
    if len(distinct) == len(keys):
        return py.node(ast.Dict, parts[::2], parts[1::2])
    return g.helper("new_map", node, py.list_of(parts))


def _by_name(
    g: Emitter, fields: list[tree.FieldValue], values: list[py.Expr], order: Sequence[str]
) -> dict[str, py.Expr]:
    """The values, which were written in the order of `fields`, to be evaluated in another order."""
    names = [field.name.text for field in fields]
    return dict(zip(names, values if names == list(order[: len(names)]) else g.pin(*values), strict=True))


def structural(g: Emitter, named: dict[str, py.Expr]) -> py.Expr:
    names = tuple(sorted(named))
    return py.tuple_of(g.linkage.structural_shape(names), *(named[name] for name in names))


@gives(tree.RecordLiteral)
def _record(g: Emitter, node: tree.RecordLiteral) -> py.Expr:
    values = g.values([field.value for field in node.fields])
    return structural(g, _by_name(g, node.fields, values, sorted(field.name.text for field in node.fields)))


def is_written_in_place(g: Emitter, default: tree.Expr) -> bool:
    """Any other field default becomes a function, since it sees the scope of its declaration."""
    is_plain = isinstance(default, tree.Literal) or (isinstance(default, tree.ArrayLiteral) and not default.elements)
    return is_plain and default not in g.facts.guards


def _default(g: Emitter, node: tree.Update, field: tree.FieldDecl) -> py.Expr:
    assert field.default
    if is_written_in_place(g, field.default):
        return g.value(field.default)
    return g.call(field, g.identifier(field), node)


def _construct(g: Emitter, node: tree.Update, record: Nominal) -> py.Expr:
    written = [field.value for field in node.fields]
    shape = g.linkage.shape(record, record.name)
    if node.spread:
        base, *values = g.pin(*g.values([node.spread, *written]))
        given = dict(zip([field.name.text for field in node.fields], values, strict=True))
        return py.tuple_of(shape, *(given.get(name) or py.item(base, at) for name, at in record.positions.items()))
    given = _by_name(g, node.fields, g.values(written), list(record.fields))
    if any(
        name not in given and not is_written_in_place(g, field.default or node) for name, field in record.fields.items()
    ):
        given = dict(zip(given, g.pin(*given.values()), strict=True))
    return py.tuple_of(shape, *(given.get(name) or _default(g, node, field) for name, field in record.fields.items()))


@gives(tree.Update)
def _update(g: Emitter, node: tree.Update) -> py.Expr:
    if record := g.facts.nominals.get(node):
        return _construct(g, node, record)
    base, *values = g.pin(*g.values([node.base, *(field.value for field in node.fields)]))
    changed = dict(zip([field.name.text for field in node.fields], values, strict=True))
    found = g.type_of(node.base)
    if found.kind == "structural" and len(found.field_names) <= WIDEST_REBUILT_RECORD:
        return structural(
            g, {name: changed.get(name) or py.item(base, at) for at, name in enumerate(found.field_names, 1)}
        )
    pairs = [py.tuple_of(py.constant(name), value) for name, value in changed.items()]
    return g.helper("updated", node, base, py.list_of(pairs))


def construction(g: Emitter, plan: Construction) -> py.Expr:
    if not plan.arguments:
        return g.linkage.bare_variant(plan.nominal, plan.variant)
    return py.tuple_of(g.linkage.shape(plan.nominal, plan.variant), *g.values(plan.arguments))


def dynamic_member(g: Emitter, node: tree.Member, receiver: py.Expr, lookup: str = "member_of") -> py.Expr:
    plan = g.facts.members[node]
    g.linkage.looks_members_up = True
    root = plan.immutable_root if isinstance(plan, DynamicMember) else None
    return g.helper(lookup, node, py.name("host"), receiver, py.constant(node.name.text), py.constant(root))


def member_value(g: Emitter, node: tree.Member, receiver: py.Expr) -> py.Expr:
    plan = g.facts.members[node]
    if isinstance(plan, Field):
        return py.item(receiver, plan.position)
    if isinstance(plan, DynamicMember | Construction):
        return dynamic_member(g, node, receiver)
    if plan.member.role == "property":
        return property_value(g, node, plan.member, receiver)
    return py.call("LibraryFunction", g.linkage.member(plan.member, "member"), py.name("host"), receiver)


@gives(tree.Member)
def _member(g: Emitter, node: tree.Member) -> py.Expr:
    if binding := g.facts.names.get(node):
        return variables.read(g, binding, node)
    if node.optional:
        return through_option(g, g.facts.expansions[node])
    plan = g.facts.members[node]
    if isinstance(plan, Construction):
        return construction(g, plan)
    if not isinstance(plan, Field | DynamicMember) and plan.member.role == "constant":
        return g.linkage.member(plan.member, "constant")
    is_a_length = member_named_by(g.facts, node) == "Array.length"
    # `m.keys.length` is `m.length`.
    receiver = (listed_collection(g.facts, node.receiver) if is_a_length else None) or node.receiver
    return member_value(g, node, g.value(receiver))


def is_typed_index(g: Emitter, node: tree.Index) -> bool:
    return g.type_of(node.array).kind == "Array" and g.kind_of(node.index) == "int"


def never_negative(g: Emitter, written: tree.Expr, index: py.Expr) -> py.Expr:
    if g.ranges.of(written)[0] >= 0:
        return index
    first, again = (index, index) if g.is_simple(index) else (py.walrus(SCRATCH, index), py.name(SCRATCH))
    return checked(py.compare(first, ">=", 0), again, py.constant(_BEYOND_ANY_ARRAY), index)


def _is_a_group_by_number(g: Emitter, node: tree.Index) -> bool:
    is_plain = node.array not in g.facts.guards and node.array not in g.stand_ins.conversions
    return (
        is_plain and member_named_by(g.facts, node.array) == "Match.groups" and isinstance(node.index, tree.IntLiteral)
    )


def _group(g: Emitter, node: tree.Index, groups: tree.Member) -> py.Expr:
    """`found.groups[1]`, without the array of all the groups."""
    match, index = g.keep(g.value(groups.receiver)), g.value(node.index)
    exists = py.compare(index, "<", py.attribute(py.attribute(match, "regex"), "group_count"))
    capture = py.item(py.attribute(match, "found"), py.arithmetic(index, "+", py.constant(1)))
    refusal = g.helper("element_at", node, member_value(g, groups, match), index)
    return unless_it_is(g, py.choice(exists, capture, refusal), py.constant(None)).built()


@gives(tree.Index)
def _index(g: Emitter, node: tree.Index) -> py.Expr:
    if isinstance(node.array, tree.Member) and _is_a_group_by_number(g, node):
        return _group(g, node, node.array)
    array, index = g.values((node.array, node.index))
    if not is_typed_index(g, node):
        return g.helper("element_at", node, array, index)
    array, index = probed(g, array), probed(g, index)
    return py.item(array, never_negative(g, node.index, index), operands_site(g, node, "index", array, index))


@gives(tree.Range)
def range_value(g: Emitter, node: tree.Range) -> py.Expr:
    low, high, *step = g.values([node.low, node.high, *([node.step] if node.step else [])])
    return g.helper("new_range", node, low, high, py.constant(node.inclusive), *(step or [py.constant(1)]))
