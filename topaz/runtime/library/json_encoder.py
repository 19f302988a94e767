"""A value to JSON text.

`_one` defines the encoding. A long array is written a column at a time instead: all the `id`s of its records, then all
their `name`s. That leaves the loops to C, which with the decoder's columns saves a third of the `payloads` benchmark.
Whatever the columns cannot take goes back to `_one`.
"""

from __future__ import annotations

from itertools import chain, islice
from json.encoder import encode_basestring
from operator import itemgetter

from topaz.runtime.keys import thaw
from topaz.runtime.library.json_tree import MAX_DEPTH, JSONValue, quote, quotes_as_python
from topaz.runtime.values import NONE, NULL, SOME, Shape, Value, describe_kind, kind_of

WORTH_COLUMNS = 8
_MAX_COLUMN_DEPTH = 8


class PathError(Exception):
    """Learns where it happened on its way out. `steps` are innermost first."""

    def __init__(self, detail: str, step: str = "", label: str = "") -> None:
        self.detail = detail
        self.label = label
        self.steps = [step]

    def __str__(self) -> str:
        return f"{self.label}${''.join(reversed(self.steps))}: {self.detail}"


def encode(value: Value) -> str:
    """Raises `PathError`."""
    try:
        return _one(value, 0, True)
    except PathError:
        # Columns meet problems out of order, and without their paths.
        return _one(value, 0, False)


def _one(value: Value, depth: int, by_columns: bool) -> str:
    if depth > MAX_DEPTH:
        raise PathError("structure exceeds the JSON.stringify depth limit", label="JSON_LIMIT: ")
    kind = type(value)
    if kind is int:
        return str(value)
    if kind is str:
        return quote(value)
    if isinstance(value, list):
        return _array(value, depth + 1, by_columns, "")
    if kind is bool:
        return "true" if value else "false"
    if value is NONE or value is None or value is NULL:
        return "null"
    if kind is tuple and value[0].kind != "Result":
        return _shaped(value, depth, by_columns)
    if kind is dict:
        return _object(_string_keyed(value), depth + 1, by_columns)
    if kind is JSONValue:
        return JSONValue.render(value)
    if kind_of(value) == "Match":
        return _object(sorted(value.fields().items()), depth + 1, by_columns)
    if kind is float:
        raise PathError("float is not supported by JSON.stringify v1", label="JSON_UNSUPPORTED: ")
    raise PathError(f"`{describe_kind(value)}` is not JSON-encodable", label="JSON_UNSUPPORTED: ")


def _shaped(value: Value, depth: int, by_columns: bool) -> str:
    shape = value[0]
    if shape is SOME or shape.kind == "newtype":
        return _one(value[1], depth, by_columns)
    if shape.kind == "enum":
        values = f',"values":{_array(value[1:], depth + 1, by_columns, ".values")}' if len(value) > 1 else ""
        return f'{{"tag":{quote(shape.name)}{values}}}'
    template, positions = _layouts.get(shape) or _layout(shape)
    texts = []
    try:
        for position in positions:
            texts.append(_one(value[position], depth + 1, by_columns))
    except PathError as error:
        error.steps.append(f".{shape.fields[position - 1]}")
        raise
    return template % tuple(texts)


_layouts: dict[Shape, tuple[str, list[int]]] = {}


def _layout(shape: Shape) -> tuple[str, list[int]]:
    """A record's text with `%s` for each field's value, and the positions of those values."""
    names = sorted(shape.fields)
    template = "{" + ",".join(quote(name).replace("%", "%%") + ":%s" for name in names) + "}"
    return _layouts.setdefault(shape, (template, [shape.positions[name] for name in names]))


def _array(items: Value, depth: int, by_columns: bool, step: str) -> str:
    if by_columns and len(items) >= WORTH_COLUMNS:
        return f"[{','.join(_column(items, depth, ()))}]"
    texts: list[str] = []
    try:
        for item in items:
            texts.append(_one(item, depth, by_columns))
    except PathError as error:
        error.steps.append(f"{step}[{len(texts)}]")
        raise
    return f"[{','.join(texts)}]"


def _string_keyed(entries: dict[Value, Value]) -> list[tuple[str, Value]]:
    for key in entries:
        if type(key) is not str:
            detail = f"a Map key has type `{describe_kind(thaw(key))}`; only string keys encode to JSON"
            raise PathError(detail, label="JSON_NON_STRING_KEY: ")
    return sorted(entries.items(), key=itemgetter(0))


def _object(members: list[tuple[str, Value]], depth: int, by_columns: bool) -> str:
    texts = []
    try:
        for key, value in members:
            texts.append(f"{quote(key)}:{_one(value, depth, by_columns)}")
    except PathError as error:
        error.steps.append(f".{key}")
        raise
    return "{" + ",".join(texts) + "}"


def _column(values: Value, depth: int, enclosing: tuple[Shape, ...]) -> Value:
    """An iterable of each value's text. A record met again inside itself may be a cycle, which only `_one` ends."""
    kinds = set(map(type, values)) if depth <= _MAX_COLUMN_DEPTH else None
    if kinds == {int}:
        return map(repr, values)
    if kinds == {str} and quotes_as_python("".join(values)):
        return map(encode_basestring, values)
    if kinds == {list}:
        items = list(chain.from_iterable(values))
        if {int}.issuperset(map(type, items)):
            return "\n".join(map(repr, values)).replace(" ", "").split("\n")
        texts = iter(_column(items, depth + 1, enclosing))
        return [f"[{','.join(islice(texts, length))}]" for length in map(len, values)]
    if kinds == {tuple}:
        shape, *other_shapes = set(map(itemgetter(0), values))
        if shape.fields and not other_shapes and shape not in enclosing:
            template, positions = _layouts.get(shape) or _layout(shape)
            fields = [_column(list(map(itemgetter(at), values)), depth + 1, (*enclosing, shape)) for at in positions]
            return map(template.__mod__, zip(*fields, strict=True))
    return [_one(value, depth, True) for value in values]
