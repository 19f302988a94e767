"""`JSON.decode<T>`: code that builds a `T` from a tree (`json_values.wat`), as `library.json_decoder` defines it.

It only has to notice that a tree does not fit, or is unusual. The library is then asked, and words the error.
"""

from topaz.compiler.checker import types
from topaz.compiler.checker.constants import value_without_names
from topaz.compiler.checker.types import Type
from topaz.compiler.native import layout
from topaz.compiler.native.form import BOOL, INT, OBJECT, WORD, Constant, Local, Operand
from topaz.compiler.native.lowering.builder import NONE, UNIT, Builder, negated, op, part
from topaz.compiler.native.lowering.conformance import constant_of, has_tag
from topaz.compiler.native.lowering.iteration import Source, array_for, push, walk_array
from topaz.compiler.syntax import tree

_ABSENT = Constant(WORD, 0)
_SCALAR_TAGS = {
    "int": [layout.INT_TAG],
    "string": [layout.STRING_TAG],
    "bool": [layout.FALSE_TAG, layout.TRUE_TAG],
    "null": [layout.NULL_TAG],
    "()": [layout.NULL_TAG],
}


def try_decoding(b: Builder, call: tree.Node, json: Operand, target: Type) -> Local:
    """An `Ok`, or 0. So it is if `json` is 0."""
    result = b.copy(Constant(OBJECT, 0))
    with b.block("misfit") as miss:
        b.jump(miss, negated(json))
        b.assign(result, b.new_tuple(layout.OK_TAG, [_Decoder(b, call, miss).value(json, target)]))
    return result


class _Decoder:
    def __init__(self, b: Builder, call: tree.Node, miss: str) -> None:
        self.b = b
        self.call = call
        self.miss = miss

    def node(self, json: Operand, tags: list[int]) -> Operand:
        """What a JSONValue holds, which must have one of these tags."""
        node = self.b.copy(part(self.b.convert(json, OBJECT), 1))
        self.b.jump(self.miss, negated(has_tag(self.b, node, tags)))
        return node

    def container(self, json: Operand, tag: int) -> Operand:
        return self.b.keep(self.b.convert(self.node(json, [tag]), OBJECT))

    def value(self, json: Operand, target: Type) -> Operand:
        b, kind = self.b, types.widen(target).kind
        b.admit(self.call)
        if kind in _SCALAR_TAGS:
            node = self.node(json, _SCALAR_TAGS[kind])
            return UNIT if kind == "()" else node
        match kind:
            case "JSONValue":
                return json
            case "Option":
                option = b.copy(NONE)
                with b.when(negated(has_tag(b, part(b.convert(json, OBJECT), 1), [layout.NULL_TAG]))):
                    b.assign(option, b.new_tuple(layout.SOME_TAG, [self.value(json, target.arguments[0])]))
                return option
            case "Array":
                return self.array(self.container(json, layout.ARRAY_TAG), target.arguments[0])
            case "Map":
                return self.map(self.container(json, layout.MAP_TAG), target.arguments[1])
            case "structural":
                members, names = self.container(json, layout.MAP_TAG), tuple(sorted(target.field_names))
                parts = [self.field(members, name, target.fields[name], None) for name in names]
                return b.new_tuple(b.tables.structural_tag(names), parts)
            case "nominal":
                return self.declared(json, target)
        raise b.refusal(self.call, f"`{target}` cannot be decoded from JSON")

    def array(self, elements: Operand, target: Type) -> Operand:
        array = array_for(self.b, Source("Array", elements))
        with walk_array(self.b, self.call, elements) as round_:
            push(self.b, array, self.value(round_.element, target))
        return array

    def map(self, members: Operand, target: Type) -> Operand:
        b, new = self.b, self.b.run(OBJECT, "$Map.new")
        with walk_array(b, self.call, b.run(OBJECT, "$sorted_keys", members)) as (key, _, _):
            value = self.value(b.run(WORD, "$Map.getOr", members, key, _ABSENT), target)
            b.run(OBJECT, "$Map.insert", new, key, b.convert(value, WORD))
        return new

    def member(self, members: Operand, name: str) -> Operand:
        return self.b.run(WORD, "$Map.getOr", members, self.b.convert(self.b.string(name), WORD), _ABSENT)

    def required(self, members: Operand, name: str) -> Operand:
        json = self.member(members, name)
        self.b.jump(self.miss, op(BOOL, "i64.eqz", json))
        return json

    def field(self, members: Operand, name: str, target: Type, default: tree.Expr | None) -> Operand:
        b = self.b
        defaults = value_without_names(default) if default else []
        if not (defaults and isinstance(defaults[0], int | str)):
            return self.value(self.required(members, name), target)
        json, value = self.member(members, name), b.copy(b.convert(constant_of(b, defaults[0]), WORD))
        with b.when(op(BOOL, "i64.ne", json, _ABSENT)):
            b.assign(value, self.value(json, target))
        return value

    def declared(self, json: Operand, target: Type) -> Operand:
        nominal = target.nominal
        if nominal.kind == "enum":
            return self.variant(self.container(json, layout.MAP_TAG), target)
        if nominal.kind == "newtype":
            parts = [self.value(json, nominal.parts(target)[0])]
        else:
            members = self.container(json, layout.MAP_TAG)
            fields = zip(nominal.fields.items(), nominal.parts(target), strict=True)
            parts = [self.field(members, name, type_, field.default) for (name, field), type_ in fields]
        return self.b.new_tuple(self.b.tables.variant_tags[nominal][nominal.name], parts)

    def variant(self, members: Operand, target: Type) -> Operand:
        b = self.b
        name, result = self.container(self.required(members, "tag"), layout.STRING_TAG), b.local(OBJECT)
        with b.block("decoded") as decoded:
            for variant, tag in b.tables.variant_tags[target.nominal].items():
                with b.when(op(BOOL, "$equal_strings", name, b.string(variant))):
                    b.assign(result, b.new_tuple(tag, self.payloads(members, target.nominal.parts(target, variant))))
                    b.jump(decoded)
            b.jump(self.miss)
        return result

    def payloads(self, members: Operand, targets: list[Type]) -> list[Operand]:
        b = self.b
        if not targets:
            b.jump(self.miss, op(BOOL, "i64.ne", self.member(members, "values"), _ABSENT))
            return []
        elements = self.container(self.required(members, "values"), layout.ARRAY_TAG)
        b.jump(self.miss, op(BOOL, "i64.ne", b.run(INT, "$length", elements), Constant(INT, len(targets))))
        return [
            self.value(b.run(WORD, "$element", elements, Constant(INT, index)), target)
            for index, target in enumerate(targets)
        ]
