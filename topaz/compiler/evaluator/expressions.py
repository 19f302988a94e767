"""Literals, names, operators, collections and records."""

from topaz.compiler.checker.constants import literal_value
from topaz.compiler.checker.facts import Construction, DynamicMember, LibraryMember
from topaz.compiler.checker.types import Nominal
from topaz.compiler.evaluator.machine import Activation, Machine, Scope, Work, blaming, evaluates
from topaz.compiler.syntax import tree
from topaz.runtime import faults, members, operators
from topaz.runtime.calling import Composition, LibraryFunction
from topaz.runtime.render import render
from topaz.runtime.values import NONE, Value, structural_shape


@evaluates(tree.IntLiteral, tree.FloatLiteral, tree.BoolLiteral, tree.StringLiteral, tree.NullLiteral, tree.UnitLiteral)
def _literal(m: Machine, node: tree.Literal, scope: Scope) -> Value:
    return literal_value(node)


@evaluates(tree.Name, tree.Placeholder)
def _name(m: Machine, node: tree.Name, scope: Scope) -> Value:
    m.refuse(node)
    if binding := m.facts.names.get(node):
        return m.home_of(binding, scope)[binding]
    return LibraryFunction(m.facts.built_ins[node], m.host) if node in m.facts.built_ins else NONE


@evaluates(tree.Paren)
def _paren(m: Machine, node: tree.Paren, scope: Scope) -> Work:
    return (yield node.inner, scope)


@evaluates(tree.Interpolation)
def _interpolation(m: Machine, node: tree.Interpolation, scope: Scope) -> Work:
    rendered = []
    for value in node.values:
        rendered.append(render((yield value, scope)))
    if node.tag:
        return operators.new_template(node.tag, tuple(node.parts), rendered)
    return "".join(part + text for part, text in zip(node.parts, [*rendered, ""], strict=True))


@evaluates(tree.Unary)
def _unary(m: Machine, node: tree.Unary, scope: Scope) -> Work:
    return operators.UNARY[node.operator]((yield node.operand, scope))


@evaluates(tree.Binary)
def _binary(m: Machine, node: tree.Binary, scope: Scope) -> Work:
    left = yield node.left, scope
    if node.operator == "&&":
        return left and (yield node.right, scope)
    if node.operator == "||":
        return left or (yield node.right, scope)
    if node.operator == "??":
        return (yield node.right, scope) if members.is_absent(left) else members.payload(left)
    right = yield node.right, scope
    return Composition(left, right) if node.operator == ">>" else operators.BINARY[node.operator](left, right)


@evaluates(tree.Range)
def _range(m: Machine, node: tree.Range, scope: Scope) -> Work:
    low = yield node.low, scope
    high = yield node.high, scope
    return operators.new_range(low, high, node.inclusive, (yield node.step, scope) if node.step else 1)


@evaluates(tree.Index)
def _index(m: Machine, node: tree.Index, scope: Scope) -> Work:
    array = yield node.array, scope
    return operators.element_at(array, (yield node.index, scope))


@evaluates(tree.Spread)
def _spread(m: Machine, node: tree.Spread, scope: Scope) -> Work:
    return list(blaming(node.value, scope, operators.spread_items, (yield node.value, scope)))


@evaluates(tree.ArrayLiteral)
def _array(m: Machine, node: tree.ArrayLiteral, scope: Scope) -> Work:
    items: list[Value] = []
    for element in node.elements:
        value = yield element, scope
        items += value if isinstance(element, tree.Spread) else [value]
    return items


def each(nodes: list[tree.Expr], scope: Scope) -> Work:
    values = []
    for node in nodes:
        values.append((yield node, scope))
    return values


@evaluates(tree.SetLiteral)
def _set(m: Machine, node: tree.SetLiteral, scope: Scope) -> Work:
    return operators.new_set((yield each(node.elements, scope)))


@evaluates(tree.MapLiteral)
def _map(m: Machine, node: tree.MapLiteral, scope: Scope) -> Work:
    return operators.new_map((yield each([part for entry in node.entries for part in (entry.key, entry.value)], scope)))


def _fields(fields: list[tree.FieldValue], scope: Scope) -> Work:
    named = {}
    for field in fields:
        named[field.name.text] = yield field.value, scope
    return named


def structural_record(fields: dict[str, Value]) -> Value:
    names = sorted(fields)
    return (structural_shape(*names), *(fields[name] for name in names))


@evaluates(tree.RecordLiteral)
def _record(m: Machine, node: tree.RecordLiteral, scope: Scope) -> Work:
    return structural_record((yield _fields(node.fields, scope)))


@evaluates(tree.Update)
def _update(m: Machine, node: tree.Update, scope: Scope) -> Work:
    if nominal := m.facts.nominals.get(node):
        return (yield _declared_record(m, node, nominal, scope))
    base = yield node.base, scope
    return members.updated(base, list((yield _fields(node.fields, scope)).items()))


def _declared_record(m: Machine, node: tree.Update, nominal: Nominal, scope: Scope) -> Work:
    fields: dict[str, Value] = {}
    if node.spread:
        fields.update(zip(nominal.fields, (yield node.spread, scope)[1:], strict=True))
    fields |= yield _fields(node.fields, scope)
    for name, field in nominal.fields.items():
        if name not in fields:
            depth = scope.call.depth + (field in m.recursive_defaults)
            if depth > faults.MAX_CALL_DEPTH:
                raise faults.too_deep()
            call = Activation(f"<default of {nominal.name}.{name}>", nominal.module, depth, scope.call, node)
            fields[name] = yield field.default, Scope(None, call)
    return constructed(m, nominal, nominal.name, [fields[name] for name in nominal.fields])


def constructed(m: Machine, nominal: Nominal, variant: str, parts: list[Value]) -> Value:
    return (m.declaration(nominal).shapes[variant], *parts)


@evaluates(tree.Member)
def _member(m: Machine, node: tree.Member, scope: Scope) -> Work:
    if node in m.facts.expansions:
        return (yield through_option(m, node, scope))
    if binding := m.facts.names.get(node):
        return m.home_of(binding, scope)[binding]
    plan = m.facts.members[node]
    if isinstance(plan, Construction):
        return constructed(m, plan.nominal, plan.variant, [])
    if isinstance(plan, LibraryMember) and plan.member.role == "constant":
        return plan.member.call()
    immutable_root = plan.immutable_root if isinstance(plan, DynamicMember) else None
    return members.member_of(m.host, (yield node.receiver, scope), node.name.text, immutable_root)


def through_option(m: Machine, node: tree.Expr, scope: Scope) -> Work:
    expansion = m.facts.expansions[node]
    subject = yield expansion.subject, scope
    if members.is_absent(subject):
        return subject
    inside = scope.inner()
    m.define(expansion.binding, inside, members.payload(subject))
    result = yield expansion.body, inside
    return members.as_option(result) if members.is_some(subject) else result


@evaluates(tree.Pipe)
def _pipe(m: Machine, node: tree.Pipe, scope: Scope) -> Work:
    expansion = m.facts.expansions[node]
    inside = scope.inner()
    m.define(expansion.binding, inside, (yield expansion.subject, scope))
    return (yield expansion.body, inside)
