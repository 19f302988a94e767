"""Run-time tests of a value's type: for typed patterns, and for the checker's guards.

A collection or a function is accepted only where its static type already settles all but its kind. A look at the
elements would not do: `xs: Array<int | string>` fits an `Array<int>`, and could then put a string where code that
trusts its types would read an int.
"""

from collections.abc import Iterable

from topaz.compiler.checker import types
from topaz.compiler.checker.relations import surely_conforms
from topaz.compiler.checker.types import Type
from topaz.compiler.native import layout
from topaz.compiler.native.eligibility import UNKNOWN_TYPE, is_opaque
from topaz.compiler.native.form import BOOL, FLOAT, INT, OBJECT, RAW, WORD, Constant, Local, Operand
from topaz.compiler.native.lowering.builder import Builder, negated, op, part, raw
from topaz.compiler.native.lowering.fresh_values import fits_as_written
from topaz.compiler.syntax import tree

_TAGS = {
    "int": [layout.INT_TAG],
    "float": [layout.FLOAT_TAG],
    "string": [layout.STRING_TAG],
    "bool": [layout.FALSE_TAG, layout.TRUE_TAG],
    "()": [layout.UNIT_TAG],
    "null": [layout.NULL_TAG],
    "Array": [layout.ARRAY_TAG],
    "Map": [layout.MAP_TAG],
    "Set": [layout.SET_TAG],
    "Option": [layout.NONE_TAG, layout.SOME_TAG],
    "Result": [layout.OK_TAG, layout.ERR_TAG],
    "function": [layout.CLOSURE_TAG],
    "Bytes": [layout.BYTES_TAG],
    "ByteBuffer": [layout.BUFFER_TAG],
    "Date": [layout.DATE_TAG],
    "Decimal": [layout.DECIMAL_TAG],
    "JSONValue": [layout.JSON_TAG],
    "RoundingMode": [layout.ROUNDING_TAG],
}
_PAYLOAD_TAGS = {"Option": [layout.SOME_TAG], "Result": [layout.OK_TAG, layout.ERR_TAG]}


def tag_of(b: Builder, value: Operand) -> Operand:
    return op(RAW, "$tag", value) if value.rep is OBJECT else op(RAW, "$tag_of_word", b.convert(value, WORD))


def has_tag(b: Builder, value: Operand, consecutive_tags: Iterable[int]) -> Operand:
    tags = list(consecutive_tags)
    if len(tags) == 1:
        return op(BOOL, "i32.eq", tag_of(b, value), raw(tags[0]))
    return op(BOOL, "i32.lt_u", op(RAW, "i32.sub", tag_of(b, value), raw(min(tags, default=0))), raw(len(tags)))


def array_value(b: Builder, node: tree.Expr) -> Local | Constant:
    """The value of an expression that is used as an array. If its type is not known, any other value gives up."""
    known = b.type(node)
    if not all(member.kind == "Array" or member.is_unknown for member in known.members):
        raise b.refusal(node, UNKNOWN_TYPE)
    value = b.kept(node)
    if is_opaque(known):
        b.do("$give_up_if", negated(has_tag(b, value, [layout.ARRAY_TAG])))
    return b.keep(b.convert(value, OBJECT))


def constant_of(b: Builder, value: int | float | str | bool) -> Constant:
    if isinstance(value, str):
        return b.string(value)
    return (
        Constant(BOOL, int(value))
        if isinstance(value, bool)
        else Constant(INT if isinstance(value, int) else FLOAT, value)
    )


def _tags_of(b: Builder, type_: Type) -> list[int]:
    if type_.kind == "structural":
        return [b.tables.structural_tag(tuple(sorted(type_.field_names)))]
    if type_.kind == "nominal":
        return list(b.tables.variant_tags[type_.nominal].values())
    return _TAGS.get(types.widen(type_).kind, [layout.HANDLE_TAG])


def jump_unless_conforming(b: Builder, node: tree.Node, value: Operand, known: Type, wanted: Type, miss: str) -> None:
    wanted = types.unlisted(wanted)
    if is_opaque(wanted) or (not known.loose and surely_conforms(known, wanted)):
        return
    value = b.keep(value)
    with b.block("conforms") as fits:
        for member in wanted.members:
            with b.block("other") as other:
                _try_member(b, node, value, known, member, other)
                b.jump(fits)
        b.jump(miss)


def _try_member(b: Builder, node: tree.Node, value: Operand, known: Type, wanted: Type, miss: str) -> None:
    if wanted.kind == "literal":
        literal = b.convert(constant_of(b, wanted.constant.value), WORD)
        b.jump(miss, negated(b.run(BOOL, "$equal", literal, b.convert(value, WORD), raw(0))))
        return
    tags = _tags_of(b, wanted)
    b.jump(miss, negated(has_tag(b, value, tags)))
    alike = [member for member in known.members if is_opaque(member) or _tags_of(b, member) == tags]
    is_settled = all(not is_opaque(member) and not member.loose and surely_conforms(member, wanted) for member in alike)
    takes_any_parts = wanted.kind in ("Array", "Map", "Set") and all(map(is_opaque, wanted.arguments))
    if is_settled or takes_any_parts or not (wanted.arguments or tags == [layout.HANDLE_TAG]):
        return

    def require_part(position: int) -> None:
        is_known = not any(map(is_opaque, alike))
        inner = types.union(member.arguments[position] for member in alike) if is_known else types.UNKNOWN
        held = part(b.convert(value, OBJECT), position + 1 if wanted.kind == "structural" else 1)
        jump_unless_conforming(b, node, held, inner, wanted.arguments[position], miss)

    if wanted.kind == "structural":
        for position in range(len(wanted.arguments)):
            require_part(position)
    elif wanted.kind in _PAYLOAD_TAGS:
        for position, tag in enumerate(_PAYLOAD_TAGS[wanted.kind]):
            with b.when(has_tag(b, value, [tag])):
                require_part(position)
    else:
        raise b.refusal(node, f"{UNKNOWN_TYPE}, and it must be tested for `{wanted}`")


def guard(b: Builder, node: tree.Node, value: Operand) -> None:
    wanted = b.facts.guards[node]
    if isinstance(node, tree.Expr) and fits_as_written(b.facts, node, wanted):
        return
    known = b.facts.types.get(node, types.UNKNOWN)
    # A block with no tail is blamed at its closing brace, where it ran off its end.
    blamed = tree.Node(node.hi - 1, node.hi) if isinstance(node, tree.Block) and not node.tail else node
    with b.block("guarded") as passed:
        with b.block("refused") as refused:
            jump_unless_conforming(b, node, value, known, wanted, refused)
            b.jump(passed)
        b.fault(blamed, ("guard", b.tables.reflection.type(wanted)), value)
