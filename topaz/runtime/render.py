"""A value as text: what interpolation, a program's final value and derived `Show` all give."""

from __future__ import annotations

from topaz.runtime.keys import thaw
from topaz.runtime.values import ADOPTED, NULL, Opaque, OrderedSet, Range, Shape, Value, kind_of, signature_of

MAX_VALUES = 100_000
MAX_DEPTH = 128

_MOST_IN_A_TEMPLATE, _MOST_TEMPLATES = 100, 1000
_templates: dict[Shape, str] = {}

_NOT_FINITE = {"nan": "NaN", "inf": "inf", "-inf": "-inf"}


def render(value: Value) -> str:
    """Past the budget the text ends in `...`, with its brackets left open."""
    kind = type(value)
    if kind is str or kind is int:
        return str(value)
    if not isinstance(value, _CONTAINERS):
        return _render_leaf(value)
    if kind is tuple and len(value) < _MOST_IN_A_TEMPLATE and _SELF_RENDERING.issuperset(map(type, parts := value[1:])):
        text: str = (_templates.get(value[0]) or _template_of(value)) % parts
        return text
    return _written(value)


def _template_of(flat: Value) -> str:
    """The text of any value of its shape, with `%s` for each part. No name has a `%` in it."""
    if len(_templates) == _MOST_TEMPLATES:
        _templates.clear()
    return _templates.setdefault(flat[0], _written((flat[0], *["%s"] * (len(flat) - 1))))


def _written(value: Value) -> str:
    writer = _Writer()
    try:
        writer.value(value, 0)
    except _OverBudget:
        writer.pieces.append("...")
    return "".join(writer.pieces)


def render_float(x: float) -> str:
    """The shortest digits that read back as `x`, never with an exponent. From 10^15 on there is no `.0`."""
    text = repr(x)
    if 1e-4 <= abs(x) < 1e15 or x == 0:
        return text
    mantissa, _, exponent = text.partition("e")
    if not exponent:
        return _NOT_FINITE.get(text) or text.removesuffix(".0")
    sign = "-" if x < 0 else ""
    digits = mantissa.lstrip("-").replace(".", "")
    whole_digits = int(exponent) + 1
    if whole_digits > 0:
        return sign + digits.ljust(whole_digits, "0")
    return f"{sign}0.{'0' * -whole_digits}{digits}"


def excerpt(value: Value, limit: int = 200) -> str:
    """A value as a fault message shows it. A string is quoted, so that its spaces and its ends can be seen."""
    text = render(value)
    if len(text) > limit:
        text = text[:limit] + "..."
    if type(value) is not str:
        return text
    for raw, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")):
        text = text.replace(raw, escaped)
    return f'"{text}"'


def _render_leaf(value: Value) -> str:
    kind = type(value)
    if kind is float:
        return render_float(value)
    if kind is bool:
        return "true" if value else "false"
    if value is None:
        return "()"
    if value is NULL:
        return "null"
    if isinstance(value, Opaque):
        return value.render()
    if kind in ADOPTED:
        return f"{kind_of(value)}({ADOPTED[kind](value)})"
    if kind is bytes:
        return f"Bytes({value.hex()})"
    if kind is bytearray:
        return f"ByteBuffer(length: {len(value)})"
    if kind is Range:
        step = "" if value.step == 1 else f" by {value.step}"
        return f"{value.low}{'..' if value.inclusive else '..<'}{value.high}{step}"
    signature = signature_of(value)
    return f"<function {signature.name}>" if signature and signature.name else "<function>"


_CONTAINERS = (tuple, list, dict)
_SELF_RENDERING = frozenset((int, str))


class _OverBudget(Exception):
    pass


class _Writer:
    __slots__ = ("budget", "pieces")

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.budget = MAX_VALUES

    def value(self, value: Value, depth: int) -> None:
        self.budget -= 1
        if self.budget < 0 or depth > MAX_DEPTH:
            raise _OverBudget
        kind = type(value)
        if kind in _SELF_RENDERING:
            self.pieces.append(str(value))
        elif kind is tuple:
            self.shaped(value, depth + 1)
        elif isinstance(value, list):
            self.sequence("[", value, "]", depth + 1)
        elif kind is OrderedSet:
            self.sequence("Set{", [thaw(key) for key in value], "}", depth + 1)
        elif kind is dict:
            self.entries(value, depth + 1)
        else:
            self.pieces.append(_render_leaf(value))

    def sequence(self, opener: str, items: Value, closer: str, depth: int) -> None:
        write = self.pieces.append
        write(opener)
        if len(items) <= self.budget and depth <= MAX_DEPTH and _SELF_RENDERING.issuperset(map(type, items)):
            self.budget -= len(items)
            write(", ".join(map(str, items)))
        else:
            separator = ""
            for item in items:
                write(separator)
                self.value(item, depth)
                separator = ", "
        write(closer)

    def entries(self, entries: dict[Value, Value], depth: int) -> None:
        write = self.pieces.append
        write("Map{")
        separator = ""
        for key, value in entries.items():
            write(separator)
            self.value(thaw(key), depth)
            write(": ")
            self.value(value, depth)
            separator = ", "
        write("}")

    def shaped(self, value: Value, depth: int) -> None:
        write = self.pieces.append
        shape = value[0]
        if shape.kind not in ("record", "structural"):
            write(f"{shape.declaration.name}.{shape.name}" if shape.kind == "enum" else shape.name)
            if len(value) > 1:
                self.sequence("(", value[1:], ")", depth)
            return
        write(f"{shape.name} {{" if shape.kind == "record" else "{")
        separator = " "
        for field, position in shape.positions.items():
            write(f"{separator}{field}: ")
            self.value(value[position], depth)
            separator = ", "
        write(" }" if shape.fields else "}")
