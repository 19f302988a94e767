"""The tree behind a `JSONValue` or a `TOMLValue`, and its text as JSON.

A node is `None`, a `bool`, `str`, `list` or `dict`, or a number. A number is an `int` if it fits 64 bits and `str`
gives its spelling back, and otherwise a `NumberText`. Objects are sorted when they are read, not when they are built.
"""

from __future__ import annotations

from json.encoder import encode_basestring

from topaz.runtime.library.common import parse_int
from topaz.runtime.values import Opaque, Value

MAX_DEPTH = 128

_MAX_INT_DIGITS = 19
_ESCAPES = {code: f"\\u{code:04x}" for code in range(0x20)} | {
    ord(raw): f"\\{letter}" for raw, letter in zip('"\\\n\r\t', '"\\nrt', strict=True)
}


class NumberText(str):
    __slots__ = ()


KINDS = {
    type(None): "null",
    bool: "bool",
    int: "number",
    NumberText: "number",
    str: "string",
    list: "array",
    dict: "object",
}


class JSONValue(Opaque):
    __slots__ = ("node",)
    type_name = "JSONValue"

    def __init__(self, node: Value) -> None:
        self.node = node

    def render(self) -> str:
        return node_text(self.node)


class Elements:
    """Stands in for the result of `asArray` where that is only read (`codegen.stand_ins`)."""

    __slots__ = ("_nodes",)

    def __init__(self, nodes: list[Value]) -> None:
        self._nodes = nodes

    def __len__(self) -> int:
        return len(self._nodes)

    def __getitem__(self, position: int | slice) -> Value:
        found = self._nodes[position]
        return Elements(found) if isinstance(position, slice) else JSONValue(found)

    def __iter__(self) -> Value:
        return map(JSONValue, self._nodes)


def number_node(spelling: str) -> int | NumberText:
    n = parse_int(spelling)
    return NumberText(spelling) if n is None or str(n) != spelling else n


def exact_int(node: Value) -> int | None:
    """The value of a number that is whole and fits 64 bits, decided on its digits: `250e-1` is 25."""
    if type(node) is not NumberText:
        return node if type(node) is int else None
    mantissa, _, exponent_text = node.lower().partition("e")
    whole, _, fraction = mantissa.lstrip("+-").partition(".")
    significant = (whole + fraction).rstrip("0")
    digits = significant.lstrip("0")
    if not digits:
        return 0
    exponent = parse_int(exponent_text or "0")
    if exponent is None:
        return None
    zeros = exponent + len(whole) - len(significant)
    if not 0 <= zeros < _MAX_INT_DIGITS:
        return None
    return parse_int(("-" if node[0] == "-" else "") + digits + "0" * zeros)


def quotes_as_python(text: str) -> bool:
    """Python gives backspace and form feed their short escapes; Topaz does not."""
    return "\b" not in text and "\f" not in text


def quote(text: str) -> str:
    return encode_basestring(text) if quotes_as_python(text) else f'"{text.translate(_ESCAPES)}"'


def node_text(node: Value) -> str:
    kind = type(node)
    if kind is str:
        return quote(node)
    if kind is list:
        return f"[{','.join([node_text(item) for item in node])}]"
    if kind is dict:
        return "{" + ",".join([f"{quote(key)}:{node_text(node[key])}" for key in sorted(node)]) + "}"
    if kind is bool:
        return "true" if node else "false"
    return "null" if node is None else str(node)
