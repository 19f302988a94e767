"""A JSON tree to a value of a given type, through a decoder built once for that type.

`one` defines each decoding and its errors. `many` decodes a whole column of nodes with its loops in C; it need only
notice a mismatch, because the array that called it then goes through its elements with `one` to find the first.
"""

from __future__ import annotations

from itertools import chain, islice, repeat
from operator import itemgetter

from topaz.runtime.faults import TYPE_MISMATCH, Fault
from topaz.runtime.library.json_encoder import WORTH_COLUMNS, PathError
from topaz.runtime.library.json_tree import KINDS, JSONValue, NumberText, exact_int
from topaz.runtime.values import NONE, NULL, SOME, Declaration, RuntimeType, Shape, Value, kind_of, structural_shape

_MAX_CACHED = 256


def decode(target: RuntimeType, node: Value) -> Value:
    """Raises `PathError`."""
    decoder = _decoders.get(target)
    if decoder is None:
        if len(_decoders) >= _MAX_CACHED:
            _decoders.clear()
        decoder = _decoders[target] = _build(target, (), {})
    return decoder.one(node)


def _wrong_kind(expected: str, node: Value, step: str = "") -> PathError:
    return PathError(f"expected {expected}, found {KINDS[type(node)]}", step)


def _all_are(kind: type, nodes: list[Value]) -> bool:
    return {kind}.issuperset(map(type, nodes))


def _each(decoders: Value, nodes: list[Value], step: str = "") -> list[Value]:
    values: list[Value] = []
    try:
        for decoder, node in zip(decoders, nodes, strict=False):
            values.append(decoder.one(node))
    except PathError as error:
        error.steps.append(f"{step}[{len(values)}]")
        raise
    return values


class _Decoder:
    """Takes any node, as a `JSONValue`."""

    def one(self, node: Value) -> Value:
        return JSONValue(node)

    def many(self, nodes: list[Value]) -> list[Value]:
        """`nodes` itself if each node is its own value."""
        return [self.one(node) for node in nodes]


class _Scalar(_Decoder):
    def __init__(self, kind: type, name: str) -> None:
        self.kind = kind
        self.name = name

    def one(self, node: Value) -> Value:
        if type(node) is self.kind:
            return node
        if self.kind is not int or type(node) is not NumberText:
            raise _wrong_kind(self.name, node)
        n = exact_int(node)
        if n is None:
            raise PathError("expected an integer, found a non-integer number")
        return n

    def many(self, nodes: list[Value]) -> list[Value]:
        return nodes if _all_are(self.kind, nodes) else super().many(nodes)


class _Null(_Decoder):
    def __init__(self, value: Value) -> None:
        self.value = value

    def one(self, node: Value) -> Value:
        if node is not None:
            raise _wrong_kind("null", node)
        return self.value


class _Wrapper(_Decoder):
    """`Option`, or a newtype."""

    def __init__(self, shape: Shape, inner: _Decoder) -> None:
        self.shape = shape
        self.inner = inner

    def one(self, node: Value) -> Value:
        return NONE if node is None and self.shape is SOME else (self.shape, self.inner.one(node))


class _Array(_Decoder):
    def __init__(self, element: _Decoder) -> None:
        self.element = element

    def one(self, node: Value) -> Value:
        if type(node) is not list:
            raise _wrong_kind("array", node)
        if len(node) >= WORTH_COLUMNS or type(self.element) is _Scalar:
            try:
                return list(self.element.many(node))
            except PathError:
                pass
        return _each(repeat(self.element), node)

    def many(self, nodes: list[Value]) -> list[Value]:
        if not _all_are(list, nodes):
            return super().many(nodes)
        items = list(chain.from_iterable(nodes))
        values = self.element.many(items)
        if values is items:
            return list(map(list.copy, nodes))
        rest = iter(values)
        return [list(islice(rest, length)) for length in map(len, nodes)]


class _Map(_Decoder):
    def __init__(self, value: _Decoder) -> None:
        self.value = value

    def one(self, node: Value) -> Value:
        if type(node) is not dict:
            raise _wrong_kind("object", node)
        entries = {}
        try:
            for key in sorted(node):
                entries[key] = self.value.one(node[key])
        except PathError as error:
            error.steps.append(f".{key}")
            raise
        return entries


class _Record(_Decoder):
    """`names` are in the order of decoding, which for a structural record is not that of its shape."""

    def __init__(self, shape: Shape, names: tuple[str, ...], parts: list[_Decoder], defaults: dict[str, Value]) -> None:
        self.shape = shape
        self.fields = [(name, shape.positions[name], part) for name, part in zip(names, parts, strict=True)]
        self.defaults = defaults
        self.blank: list[Value] = [shape, *names]

    def one(self, node: Value) -> Value:
        if type(node) is not dict:
            raise _wrong_kind("object", node)
        record = self.blank.copy()
        for name, position, part in self.fields:
            if name in node:
                try:
                    record[position] = part.one(node[name])
                except PathError as error:
                    error.steps.append(f".{name}")
                    raise
            elif name in self.defaults:
                record[position] = self.defaults[name]
            else:
                raise PathError(f"missing required field `{name}`")
        return tuple(record)

    def many(self, nodes: list[Value]) -> list[Value]:
        if not _all_are(dict, nodes):
            return super().many(nodes)
        try:
            found = [list(map(itemgetter(name), nodes)) for name, _, _ in self.fields]
        except KeyError:
            return super().many(nodes)
        columns: list[Value] = [repeat(self.shape, len(nodes)), *found]
        for (_, position, part), column in zip(self.fields, found, strict=True):
            columns[position] = part.many(column)
        return list(zip(*columns, strict=True))


class _Enum(_Decoder):
    def __init__(self, variants: dict[Shape, list[_Decoder]]) -> None:
        self.variants = {shape.name: (shape, payloads) for shape, payloads in variants.items()}

    def one(self, node: Value) -> Value:
        if type(node) is not dict:
            raise _wrong_kind("an enum object", node)
        if "tag" not in node:
            raise PathError("missing enum `tag` field")
        tag = node["tag"]
        if type(tag) is not str:
            raise _wrong_kind("string", tag, ".tag")
        if tag not in self.variants:
            raise PathError(f"unknown variant tag `{tag}`")
        shape, payloads = self.variants[tag]
        nodes = node.get("values", [])
        if type(nodes) is not list:
            raise _wrong_kind("array", nodes, ".values")
        if len(nodes) != len(payloads):
            raise PathError(f"variant `{tag}` expects {len(payloads)} value(s), found {len(nodes)}")
        return (shape, *_each(payloads, nodes, ".values")) if payloads else shape.alone


_decoders: dict[RuntimeType, _Decoder] = {}

_LEAVES = {
    "int": _Scalar(int, "int"),
    "string": _Scalar(str, "string"),
    "bool": _Scalar(bool, "bool"),
    "()": _Null(None),
    "null": _Null(NULL),
    "JSONValue": _Decoder(),
}


_Arguments = tuple[_Decoder, ...]
_Built = dict[tuple[RuntimeType, _Arguments], _Decoder]
"""A type may use another twice, and that one a third, so each decoder is built only once."""


def _build(target: RuntimeType, type_arguments: _Arguments, built: _Built) -> _Decoder:
    if (target, type_arguments) not in built:
        built[target, type_arguments] = _build_anew(target, type_arguments, built)
    return built[target, type_arguments]


def _build_anew(target: RuntimeType, type_arguments: _Arguments, built: _Built) -> _Decoder:
    kind = kind_of(target.detail) if target.kind == "literal" else target.kind
    if kind in _LEAVES:
        return _LEAVES[kind]
    if kind == "parameter":
        position: int = target.detail
        return type_arguments[position]
    parts = [_build(argument, type_arguments, built) for argument in target.arguments]
    if kind == "Option":
        return _Wrapper(SOME, parts[0])
    if kind == "Array":
        return _Array(parts[0])
    if kind == "Map":
        return _Map(parts[1])
    if kind == "structural":
        return _Record(structural_shape(*sorted(target.detail)), target.detail, parts, {})
    if kind == "nominal":
        return _build_nominal(target.detail, tuple(parts), built)
    raise Fault(TYPE_MISMATCH, f"`{kind}` cannot be decoded from JSON")


def _build_nominal(declaration: Declaration, type_arguments: _Arguments, built: _Built) -> _Decoder:
    variants = {
        shape: [_build(part, type_arguments, built) for part in parts] for shape, parts in declaration.parts.items()
    }
    if declaration.kind == "enum":
        return _Enum(variants)
    ((shape, parts),) = variants.items()
    if declaration.kind == "newtype":
        return _Wrapper(shape, parts[0])
    return _Record(shape, shape.fields, parts, declaration.json_defaults)
