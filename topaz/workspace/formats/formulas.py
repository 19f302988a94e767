"""A table's formulas. Each is parsed once into a function of one row; none is ever run as code."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import Any

from topaz.text import Json
from topaz.workspace.formats.values import is_number, plain_number, same

MOST_TOKENS = 600
DEEPEST_NESTING = 60
LONGEST_CHAIN = 60

_TOKEN = re.compile(
    r"""\s*(?:(?P<number>[0-9]+\.?[0-9]*|\.[0-9]+)|(?P<word>[A-Za-z_][A-Za-z0-9_]*)|\[(?P<field>[^\]]*)\]"""
    r"""|(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?P<mark>[<>=!]=|<>|[-+*/=<>(),]))""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"""\\([\\"'])""")
_LEVELS = (("=", "==", "!=", "<>", "<", "<=", ">", ">="), ("+", "-"), ("*", "/"))
_ON_NUMBERS: dict[str, Callable[[float, float], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARGUMENT_COUNTS = {"IF": (3,), "NOT": (1,), "ABS": (1,), "ROUND": (1, 2)}

Lookup = Callable[[str], Any]
Formula = Callable[[Lookup], Any]


class _CellError(Exception):
    pass


class _NotYetComputed(Exception):
    def __init__(self, field: Json) -> None:
        self.field = field


class Fields:
    def __init__(self, fields: Sequence[Json]) -> None:
        self.by_id = {field["id"]: field for field in fields}
        self.by_reference = {field["name"]: field for field in fields} | self.by_id


class Row:
    """Computes a cell when it is first asked for."""

    def __init__(self, fields: Fields, stored: Json) -> None:
        self.stored = stored
        self._fields = fields
        self._cells: dict[str, Json] = {}
        self._chain_lengths: dict[str, int] = {}

    def cell(self, field_id: str) -> Json:
        """`{value}`, or `{value: None, error}`."""
        field = self._fields.by_id[field_id]
        if field["type"] != "formula":
            return {"value": self.stored["values"].get(field_id)}
        # Sixty formulas, each nested sixty deep, would overflow Python's stack if one called the next.
        waiting = [field]
        while field_id not in self._cells:
            try:
                self._cells[waiting[-1]["id"]] = self._compute(waiting)
                waiting.pop()
            except _NotYetComputed as needed:
                waiting.append(needed.field)
        return self._cells[field_id]

    def _compute(self, waiting: list[Json]) -> Json:
        own_id = waiting[-1]["id"]
        self._chain_lengths[own_id] = 1

        def look_up(reference: str) -> Any:
            field = self._fields.by_reference.get(reference)
            if field is None:
                raise _CellError(f"there is no field [{reference}]")
            if field["type"] != "formula":
                return self.stored["values"].get(field["id"])
            if (cell := self._cells.get(field["id"])) is None:
                if any(other is field for other in waiting):
                    raise _CellError(f"circular reference through [{field['name']}]")
                raise _NotYetComputed(field)
            if "error" in cell:
                raise _CellError(cell["error"])
            self._chain_lengths[own_id] = max(self._chain_lengths[own_id], self._chain_lengths[field["id"]] + 1)
            if self._chain_lengths[own_id] > LONGEST_CHAIN:
                raise _CellError(f"a chain of more than {LONGEST_CHAIN} formulas")
            return cell["value"]

        try:
            value = _compiled(waiting[-1].get("formula", ""))(look_up)
            return {"value": plain_number(_finite(value)) if isinstance(value, float) else value}
        except _CellError as error:
            return {"value": None, "error": str(error)}


@lru_cache(maxsize=1024)
def _compiled(text: str) -> Formula:
    try:
        return _Parser(text.strip().removeprefix("=")).whole()
    except _CellError as error:
        return _failing(str(error))


def _failing(message: str) -> Formula:
    def fail(look_up: Lookup) -> Any:
        raise _CellError(message)

    return fail


class _Parser:
    def __init__(self, text: str) -> None:
        tokens, place = [], 0
        while place < len(text):
            if not (found := _TOKEN.match(text, place)) or not found.lastgroup:
                raise _CellError(f"syntax error at {text[place:].lstrip()[:20]!r}")
            tokens.append((found.lastgroup, found[found.lastgroup]))
            place = found.end()
        if len(tokens) > MOST_TOKENS:
            raise _CellError(f"the formula has more than {MOST_TOKENS} tokens")
        self._tokens = [("end", ""), *reversed(tokens)]

    def whole(self) -> Formula:
        formula = self._binary(0, 0)
        if self._tokens[-1][0] != "end":
            raise self._unexpected()
        return formula

    def _binary(self, level: int, depth: int) -> Formula:
        if level == len(_LEVELS):
            return self._operand(depth)
        first, rest = self._binary(level + 1, depth), []
        while mark := self._take(*_LEVELS[level]):
            rest.append((mark, self._binary(level + 1, depth)))

        def chain(look_up: Lookup) -> Any:
            value = first(look_up)
            for mark, operand in rest:
                value = _apply(mark, value, operand(look_up))
            return value

        return chain if rest else first

    def _operand(self, depth: int) -> Formula:
        if depth > DEEPEST_NESTING:
            raise _CellError(f"the formula is nested more than {DEEPEST_NESTING} deep")
        if sign := self._take("+", "-"):
            signed = self._operand(depth + 1)
            return lambda look_up: _apply(sign, 0.0, signed(look_up))
        if self._take("("):
            return self._closed(self._binary(0, depth + 1))
        if self._tokens[-1][0] in ("mark", "end"):
            raise self._unexpected()
        kind, text = self._tokens.pop()
        if kind == "field":
            return lambda look_up: look_up(text)
        if kind == "word" and text.upper() not in ("TRUE", "FALSE"):
            return self._call(text.upper(), depth)
        constant = _constant(kind, text)
        return lambda look_up: constant

    def _call(self, name: str, depth: int) -> Formula:
        if not self._take("("):
            raise _CellError(f"syntax error: {name} is not followed by `(`; a field is written in [brackets]")
        arguments = [self._binary(0, depth + 1)] if self._tokens[-1] != ("mark", ")") else []
        while self._take(","):
            arguments.append(self._binary(0, depth + 1))
        if name not in _FUNCTIONS:
            return self._closed(_failing(f"there is no function {name}"))
        if not arguments or len(arguments) not in _ARGUMENT_COUNTS.get(name, (len(arguments),)):
            return self._closed(_failing(f"wrong number of arguments for {name}: {len(arguments)}"))
        return self._closed(lambda look_up: _FUNCTIONS[name](arguments, look_up))

    def _closed(self, formula: Formula) -> Formula:
        if not self._take(")"):
            raise self._unexpected()
        return formula

    def _take(self, *marks: str) -> str | None:
        kind, text = self._tokens[-1]
        return self._tokens.pop()[1] if kind == "mark" and text in marks else None

    def _unexpected(self) -> _CellError:
        kind, text = self._tokens[-1]
        return _CellError("syntax error: the formula ends too soon" if kind == "end" else f"syntax error at {text!r}")


def _constant(kind: str, text: str) -> object:
    if kind == "number":
        return float(text)
    return _ESCAPE.sub(r"\1", text[1:-1]) if kind == "string" else text.upper() == "TRUE"


def _apply(mark: str, left: object, right: object) -> Any:
    if mark not in _ON_NUMBERS:
        return same(left, right) == (mark in ("=", "=="))
    try:
        return _finite(_ON_NUMBERS[mark](_number(left), _number(right)))
    except ZeroDivisionError:
        raise _CellError("division by zero") from None


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise _CellError("the result is not a finite number")
    return number


def _number(value: object) -> float:
    if value is None or value == "":
        return 0.0
    if isinstance(value, float) or is_number(value):
        return _finite(float(value))
    kind = "text" if isinstance(value, str) else "a boolean" if isinstance(value, bool) else "a list"
    raise _CellError(f"expected a number, found {kind}")


def _is_true(value: object) -> bool:
    return isinstance(value, list) or bool(value)


def _round(number: float, digits: float = 0) -> float:
    if digits != int(digits) or abs(digits) > 12:
        raise _CellError("the second argument of ROUND must be a whole number from -12 to 12")
    scale = 10.0 ** int(digits)
    scaled = _finite(number * scale)
    return (math.floor(scaled) + (scaled - math.floor(scaled) >= 0.5)) / scale


def _numeric(function: Callable[[list[float]], float]) -> Callable[[list[Formula], Lookup], float]:
    return lambda arguments, look_up: _finite(function([_number(argument(look_up)) for argument in arguments]))


_FUNCTIONS: dict[str, Callable[[list[Formula], Lookup], Any]] = {
    "IF": lambda arguments, look_up: arguments[1 if _is_true(arguments[0](look_up)) else 2](look_up),
    "AND": lambda arguments, look_up: all(_is_true(argument(look_up)) for argument in arguments),
    "OR": lambda arguments, look_up: any(_is_true(argument(look_up)) for argument in arguments),
    "NOT": lambda arguments, look_up: not _is_true(arguments[0](look_up)),
    "ABS": _numeric(lambda numbers: abs(numbers[0])),
    "MIN": _numeric(min),
    "MAX": _numeric(max),
    # From Python 3.12 on, `sum` compensates for rounding, and would not give what `+` gives.
    "SUM": _numeric(lambda numbers: reduce(operator.add, numbers)),
    "ROUND": _numeric(lambda numbers: _round(*numbers)),
}
