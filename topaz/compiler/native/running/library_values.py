"""A Date, a Decimal or a JSONValue as the parts that native code holds. Their `.wat` files describe those.

Only a program that has such a value needs its part of the library, so nothing of that is imported beforehand.
"""

from __future__ import annotations

from topaz.compiler.native import layout
from topaz.runtime import library, operators
from topaz.runtime.values import NONE, NULL, SOME, Value

TAGS = {"Date": layout.DATE_TAG, "Decimal": layout.DECIMAL_TAG, "JSONValue": layout.JSON_TAG}


def _call(table: str, name: str, *arguments: Value) -> Value:
    member = library.member(table, name) or library.static(table, name)
    assert member
    return member.call(*arguments)


def rounding_mode(position: int) -> Value:
    return _call("RoundingMode", layout.ROUNDING_MODES[position])


def parts_of(kind: str, value: Value) -> list[Value]:
    """A part that is the value itself is to be held by a handle."""
    if kind == "Date":
        year, month, day = (_call("Date", name, value) for name in ("year", "month", "day"))
        return [year << 9 | month << 5 | day]
    return _decimal_parts(value) if kind == "Decimal" else [_json_part(value.node)]


def from_parts(tag: int, parts: list[Value]) -> Value:
    if tag == layout.DATE_TAG:
        return _call("Date", "fromYmd", parts[0] >> 9, parts[0] >> 5 & 15, parts[0] & 31)[1]
    return _decimal(*parts) if tag == layout.DECIMAL_TAG else _json_value(*parts)


def _decimal_parts(value: Value) -> list[Value]:
    scale = _call("Decimal", "scale", value)
    if scale <= layout.DECIMAL_DIGITS:
        coefficient = _call("Decimal", "toInt", operators.BINARY["*"](value, _call("Decimal", "fromInt", 10**scale)))
        if coefficient is not NONE and abs(coefficient[1]) < 10**layout.DECIMAL_DIGITS:
            return [coefficient[1], scale]
    return [value, -1]


def _decimal(coefficient: Value, scale: int) -> Value:
    if scale <= 0:
        return _call("Decimal", "fromInt", coefficient) if scale == 0 else coefficient
    whole, fraction = divmod(abs(coefficient), 10**scale)
    return _call("Decimal", "parse", f"{'-' * (coefficient < 0)}{whole}.{fraction:0{scale}}")[1]


def _json_part(node: Value) -> Value:
    from topaz.runtime.library.json_tree import JSONValue, NumberText

    if type(node) is list:
        return [JSONValue(element) for element in node]
    if type(node) is dict:
        return {key: JSONValue(member) for key, member in node.items()}
    return (SOME, str(node)) if type(node) is NumberText else NULL if node is None else node


def _json_value(part: Value) -> Value:
    from topaz.runtime.library.json_tree import JSONValue, number_node

    if type(part) is list:
        return JSONValue([element.node for element in part])
    if type(part) is dict:
        return JSONValue({key: member.node for key, member in part.items()})
    return JSONValue(number_node(part[1]) if type(part) is tuple else None if part is NULL else part)
