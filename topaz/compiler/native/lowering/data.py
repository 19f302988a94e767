"""Literals, interpolation, collections and records."""

from topaz.compiler.checker import types
from topaz.compiler.checker.cycles import recursive_defaults
from topaz.compiler.checker.types import Nominal, Type
from topaz.compiler.native import layout
from topaz.compiler.native.eligibility import UNKNOWN_TYPE
from topaz.compiler.native.form import BOOL, FLOAT, INT, OBJECT, WORD, Constant, Operand
from topaz.compiler.native.lowering.builder import UNIT, Builder, Place, lowers, op, part, raw
from topaz.compiler.native.lowering.conformance import array_value, constant_of
from topaz.compiler.native.lowering.iteration import array_for, new_array, push, source, walk
from topaz.compiler.native.lowering.operators import concatenation
from topaz.compiler.native.lowering.patterns import destructure
from topaz.compiler.syntax import tree


@lowers(tree.IntLiteral, tree.FloatLiteral, tree.BoolLiteral, tree.StringLiteral)
def _literal(b: Builder, node: tree.IntLiteral | tree.FloatLiteral | tree.BoolLiteral | tree.StringLiteral) -> Operand:
    return constant_of(b, node.value)


@lowers(tree.NullLiteral, tree.UnitLiteral)
def _nothing(b: Builder, node: tree.Literal) -> Operand:
    return Constant(OBJECT, layout.NULL) if isinstance(node, tree.NullLiteral) else UNIT


def rendered(b: Builder, node: tree.Node, value: Operand, known: Type) -> Operand:
    if known is types.STRING:
        return b.convert(value, OBJECT)
    if known is types.INT:
        return op(OBJECT, "$render_int", b.convert(value, INT))
    if known is types.BOOL:
        return op(OBJECT, "select", b.string("true"), b.string("false"), b.convert(value, BOOL))
    if not b.body.repeats:  # compiling the runtime's writer would take longer than asking once
        return b.convert(b.ask(node, ("render",), [value]), OBJECT)
    name, rep = ("$try.render_float", FLOAT) if known is types.FLOAT else ("$try.render", WORD)
    value = b.keep(b.convert(value, rep))
    return b.or_ask(b.run(OBJECT, name, value), node, ("render",), [value])


@lowers(tree.Interpolation)
def _interpolation(b: Builder, node: tree.Interpolation) -> Operand:
    values = [rendered(b, value, b.value(value), b.type(value)) for value in node.values]
    if node.tag:
        return b.ask(node, ("template", node.tag, tuple(node.parts)), [array_of(b, values)])
    pieces: list[Operand] = []
    for text, value in zip(node.parts, [*values, None], strict=True):
        pieces += ([b.string(text)] if text else []) + ([value] if value else [])
    return concatenation(b, pieces)


def array_of(b: Builder, values: list[Operand]) -> Operand:
    array = new_array(b, len(values))
    push_each(b, array, values)
    return array


def push_each(b: Builder, array: Operand, values: list[Operand]) -> None:
    """A table of constants is copied in one step, which also keeps its code short."""
    words = [b.convert(value, WORD) for value in values]
    constants = [int(word.value) for word in words if isinstance(word, Constant)]
    if len(words) == len(constants) > 1:
        start = b.constants.of_words(layout.WORDS_TAG, constants) + layout.PARTS
        b.do("$push_words", array, raw(start), raw(len(constants)))
    else:
        for word in words:
            push(b, array, word)


@lowers(tree.ArrayLiteral)
def _array(b: Builder, node: tree.ArrayLiteral) -> Operand:
    array = new_array(b, sum(not isinstance(element, tree.Spread) for element in node.elements))
    waiting: list[Operand] = []
    for element in node.elements:
        if isinstance(element, tree.Spread):
            push_each(b, array, waiting)
            waiting = []
            spread(b, array, element.value)
        else:
            waiting.append(b.value(element))
    push_each(b, array, waiting)
    return array


def spread(b: Builder, array: Operand, node: tree.Expr) -> None:
    b.do("$push_all", array, array_value(b, node))


def _collection(b: Builder, node: tree.Expr, kind: str, parts: Operand) -> Operand:
    if kind == "Map":
        return b.or_ask(b.run(OBJECT, "$try.map_literal", parts), node, ("map",), [parts])
    return b.run(OBJECT, "$Set.of", parts) if kind == "Set" else parts


@lowers(tree.SetLiteral)
def _set(b: Builder, node: tree.SetLiteral) -> Operand:
    return _collection(b, node, "Set", array_of(b, [b.value(element) for element in node.elements]))


@lowers(tree.MapLiteral)
def _map(b: Builder, node: tree.MapLiteral) -> Operand:
    parts = [b.value(half) for entry in node.entries for half in (entry.key, entry.value)]
    return _collection(b, node, "Map", array_of(b, parts)) if parts else b.run(OBJECT, "$Map.new")


@lowers(tree.Comprehension)
def _comprehension(b: Builder, node: tree.Comprehension) -> Operand:
    first = node.clauses[0]
    outermost = source(b, first.iterable) if isinstance(first, tree.ForClause) else None
    parts = array_for(b, outermost) if outermost and len(node.clauses) == 1 else new_array(b)

    def lower_from(position: int) -> None:
        if position == len(node.clauses):
            for value in filter(None, (node.key, node.value)):
                push(b, parts, b.value(value))
        elif isinstance(clause := node.clauses[position], tree.ForClause):
            walked = outermost if outermost and clause is first else source(b, clause.iterable)
            with walk(b, node, walked) as round_:
                destructure(b, clause.pattern, round_.element)
                lower_from(position + 1)
        else:
            with b.when(b.value(clause, BOOL)):
                lower_from(position + 1)

    lower_from(0)
    return _collection(b, node, node.kind, parts)


def _fields(b: Builder, fields: list[tree.FieldValue]) -> dict[str, Operand]:
    return {field.name.text: b.value(field.value) for field in fields}


@lowers(tree.RecordLiteral)
def _record(b: Builder, node: tree.RecordLiteral) -> Operand:
    fields = _fields(b, node.fields)
    names = tuple(sorted(fields))
    return b.new_tuple(b.tables.structural_tag(names), [fields[name] for name in names])


def field_names(b: Builder, record: tree.Expr) -> tuple[str, ...]:
    if b.type(record).kind != "structural":
        raise b.refusal(record, UNKNOWN_TYPE)
    return b.type(record).field_names


def updated(b: Builder, record: Operand, names: tuple[str, ...], fields: dict[str, Operand]) -> Operand:
    """A new structural record."""
    record = b.keep(record)
    parts = [fields.get(name) or part(record, position) for position, name in enumerate(names, 1)]
    return b.new_tuple(b.tables.structural_tag(names), parts)


@lowers(tree.Update)
def _update(b: Builder, node: tree.Update) -> Operand:
    if nominal := b.facts.nominals.get(node):
        return _declared_record(b, node, nominal)
    return updated(b, b.value(node.base), field_names(b, node.base), _fields(b, node.fields))


def _declared_record(b: Builder, node: tree.Update, nominal: Nominal) -> Operand:
    fields: dict[str, Operand] = {}
    if node.spread:
        old = b.kept(node.spread, OBJECT)
        fields = {name: part(old, position) for name, position in nominal.positions.items()}
    fields |= _fields(b, node.fields)
    for name, field in nominal.fields.items():
        if name not in fields and field.default:
            if not isinstance(field.default, tree.Literal) and field in recursive_defaults(b.facts):
                raise b.refusal(node, "a field's default builds its own record")
            label = f"<default of {nominal.name}.{name}>"
            with b.at(Place(nominal.module, label, -1, b.frames(node), b.place.context, b.place.reports_faults)):
                fields[name] = b.value(field.default)
    return constructed(b, nominal, nominal.name, [fields[name] for name in nominal.fields])


def constructed(b: Builder, nominal: Nominal, variant: str, parts: list[Operand]) -> Operand:
    return b.new_tuple(b.tables.variant_tags[nominal][variant], parts)
