"""`TOML` and `TOMLValue`. The tree is that of `json_tree`, without nulls; a `NumberText` is a float."""

from __future__ import annotations

import math

from topaz.runtime.library import toml_parser
from topaz.runtime.library.common import parse_int
from topaz.runtime.library.declare import Table
from topaz.runtime.library.json_tree import JSONValue, NumberText, node_text
from topaz.runtime.library.toml_parser import BARE_KEY, ESCAPED, MalformedTOML
from topaz.runtime.values import ERR, OK, Opaque, Value

TOML = Table("TOML")
TOML_VALUE = Table("TOMLValue")

_ESCAPES = {ord(raw): f"\\{letter}" for letter, raw in ESCAPED.items()}


class TOMLValue(Opaque):
    __slots__ = ("node",)
    type_name = "TOMLValue"

    def __init__(self, node: Value) -> None:
        self.node = node

    def render(self) -> str:
        return f"TOML({_inline(self.node)})"


def _key(key: str) -> str:
    return key if BARE_KEY.fullmatch(key) else _inline(key)


def _inline(node: Value) -> str:
    if type(node) is str:
        return f'"{node.translate(_ESCAPES)}"'
    if type(node) is list:
        return f"[{', '.join([_inline(item) for item in node])}]"
    if type(node) is dict:
        return "{" + ", ".join([f"{_key(key)} = {_inline(node[key])}" for key in sorted(node)]) + "}"
    return node_text(node)


def _write_table(table: dict[str, Value], prefix: str, lines: list[str]) -> None:
    keys = sorted(table)
    lines += [f"{_key(key)} = {_inline(table[key])}\n" for key in keys if type(table[key]) is not dict]
    for key in keys:
        if type(table[key]) is dict:
            lines.append(("\n" if lines else "") + f"[{prefix}{_key(key)}]\n")
            _write_table(table[key], f"{prefix}{_key(key)}.", lines)


def _converted(node: Value) -> Value:
    if node is None:
        raise MalformedTOML("TOML has no null value")
    if type(node) is list:
        return [_converted(item) for item in node]
    if type(node) is dict:
        return {key: _converted(node[key]) for key in sorted(node)}
    if type(node) is not NumberText:
        return node
    if math.isinf(float(node)):
        raise MalformedTOML("number is not representable as a finite TOML float")
    n = parse_int(node)
    return node if n is None else n


@TOML.function("parse(text: string) -> Result<TOMLValue, string>")
def parse(text: str) -> Value:
    """Reads a subset of TOML, one entry to a line: no dates, `'literal'` strings or arrays over several lines.
    A `TOMLValue` has no members, so read the result through `TOML.toJson`."""
    try:
        return (OK, TOMLValue(toml_parser.parse(text)))
    except MalformedTOML as error:
        return (ERR, f"TOML.parse: {error}")


@TOML.function("stringify(value: TOMLValue) -> Result<string, string>")
def stringify(value: TOMLValue) -> Value:
    """The document, with sorted keys and a `[header]` for each table. It is always `Ok`."""
    if type(value.node) is not dict:
        return (OK, _inline(value.node) + "\n")
    lines: list[str] = []
    _write_table(value.node, "", lines)
    return (OK, "".join(lines))


@TOML.function("toJson(value: TOMLValue) -> JSONValue")
def to_json(value: TOMLValue) -> JSONValue:
    """The same tree as a `JSONValue`, ready for its members or for `JSON.decode`. A float keeps its spelling."""
    return JSONValue(value.node)


@TOML.function("fromJson(value: JSONValue) -> Result<TOMLValue, string>")
def from_json(value: JSONValue) -> Value:
    """The same tree as a `TOMLValue`. `Err` if it holds a `null`, or a number too large for a float."""
    try:
        return (OK, TOMLValue(_converted(value.node)))
    except MalformedTOML as error:
        return (ERR, f"TOML.fromJson: {error}")
