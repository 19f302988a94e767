"""`JSON` and the members of `JSONValue`."""

from __future__ import annotations

from topaz.runtime.library import json_parser
from topaz.runtime.library.common import optional
from topaz.runtime.library.declare import Table
from topaz.runtime.library.json_decoder import decode
from topaz.runtime.library.json_encoder import PathError, encode
from topaz.runtime.library.json_parser import MalformedJSON
from topaz.runtime.library.json_tree import KINDS, Elements, JSONValue, exact_int
from topaz.runtime.values import ERR, NONE, OK, SOME, RuntimeType, Value, structural_shape

JSON = Table("JSON")
JSON_VALUE = Table("JSONValue")

JSON_VALUE.shared = {
    "new": JSONValue,
    "kinds": KINDS,
    "exact int": exact_int,
    "view": Elements,
    "array": lambda nodes: list(map(JSONValue, nodes)),
}

_PARSE_ERROR = structural_shape("column", "line", "message")


@JSON.function("parse(text: string) -> Result<JSONValue, { column: int, line: int, message: string }>")
def parse(text: str) -> Value:
    """Reads strict JSON into a tree. A repeated key is an error; line and column count from 1."""
    try:
        return (OK, JSONValue(json_parser.parse(text)))
    except MalformedJSON as error:
        return (ERR, (_PARSE_ERROR, error.column, error.line, error.message))


@JSON.function("stringify<T>(value: T) -> Result<string, string>")
def stringify(value: Value) -> Value:
    """Compact JSON with sorted keys. A type that holds a `float`, a union, a Result or a Set is error TPZ5533."""
    try:
        return (OK, encode(value))
    except PathError as error:
        return (ERR, str(error))


@JSON.function("parseAs<T>(text: string) -> Result<T, string>", typed=True)
def parse_as(target: RuntimeType, text: str) -> Value:
    """`parse`, then `decode`. `T` must be written at the call: `JSON.parseAs<Row>(text)`."""
    try:
        return decode_value(target, JSONValue(json_parser.parse(text)))
    except MalformedJSON as error:
        return (ERR, f"$: invalid JSON at line {error.line}, column {error.column}: {error.message}")


@JSON.function("decode<T>(value: JSONValue) -> Result<T, string>", typed=True)
def decode_value(target: RuntimeType, value: JSONValue) -> Value:
    """A tree as a `T`, written at the call. Unknown keys are ignored; an absent one is an error, even for an Option."""
    try:
        return (OK, decode(target, value.node))
    except PathError as error:
        return (ERR, str(error))


@JSON_VALUE.method("kind() -> string")
def kind(value: JSONValue) -> str:
    """One of `null`, `bool`, `number`, `string`, `array` and `object`."""
    return KINDS[type(value.node)]


@JSON_VALUE.method("isNull() -> bool")
def is_null(value: JSONValue) -> bool:
    """Whether this is JSON's `null`."""
    return value.node is None


@JSON_VALUE.method("asBool() -> Option<bool>")
def as_bool(value: JSONValue) -> Value:
    """The boolean, or `None` for any other kind."""
    return (SOME, value.node) if type(value.node) is bool else NONE


@JSON_VALUE.method("asString() -> Option<string>")
def as_string(value: JSONValue) -> Value:
    """The string with its escapes decoded, or `None` for any other kind."""
    return (SOME, value.node) if type(value.node) is str else NONE


@JSON_VALUE.method("asInt() -> Option<int>")
def as_int(value: JSONValue) -> Value:
    """A number that is exactly an integer of 64 bits, such as `3`, `3.0` or `1e3`. Otherwise `None`."""
    return (SOME, value.node) if type(value.node) is int else optional(exact_int(value.node))


@JSON_VALUE.method("numberText() -> Option<string>")
def number_text(value: JSONValue) -> Value:
    """A number exactly as it was written. Pass it to `Math.parseFloat` for a float."""
    return (SOME, str(value.node)) if kind(value) == "number" else NONE


@JSON_VALUE.method("get(key: string) -> Option<JSONValue>")
def get(value: JSONValue, key: str) -> Value:
    """An object's member. `None` if it is absent or this is no object; a `null` member is still `Some`."""
    node = value.node
    return (SOME, JSONValue(node[key])) if type(node) is dict and key in node else NONE


@JSON_VALUE.method("at(index: int) -> Option<JSONValue>")
def at(value: JSONValue, index: int) -> Value:
    """An array's element. `None` if `index` is negative or past the end, or this is no array."""
    node = value.node
    return (SOME, JSONValue(node[index])) if type(node) is list and 0 <= index < len(node) else NONE


@JSON_VALUE.method("length() -> Option<int>")
def length(value: JSONValue) -> Value:
    """The size of an array or an object. `None` for any other kind, a string too."""
    return (SOME, len(value.node)) if type(value.node) in (list, dict) else NONE


@JSON_VALUE.method("asArray() -> Option<Array<JSONValue>>")
def as_array(value: JSONValue) -> Value:
    """A new array of an array's elements, or `None` for any other kind."""
    return (SOME, list(map(JSONValue, value.node))) if type(value.node) is list else NONE


@JSON_VALUE.method("keys() -> Option<Array<string>>")
def keys(value: JSONValue) -> Value:
    """An object's keys, sorted by code point, or `None` for any other kind."""
    return (SOME, sorted(value.node)) if type(value.node) is dict else NONE


@JSON_VALUE.method("values() -> Option<Array<JSONValue>>")
def values(value: JSONValue) -> Value:
    """An object's values, in the order of `keys`, or `None` for any other kind."""
    node = value.node
    return (SOME, [JSONValue(node[key]) for key in sorted(node)]) if type(node) is dict else NONE
