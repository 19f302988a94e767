"""Values as a failed assertion shows them: with their strings quoted, and with the first place where two differ."""

from __future__ import annotations

from topaz.runtime.compare import MAX_DEPTH, equal
from topaz.runtime.faults import Fault
from topaz.runtime.keys import thaw
from topaz.runtime.render import render
from topaz.runtime.values import OrderedSet, Value

_LONGEST_VALUE = 500
_LONGEST_PART = 200
_TEXT_BEFORE, _TEXT_AFTER = 20, 40
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def quoted(value: Value, longest: int = _LONGEST_VALUE) -> str:
    """As `render`, which writes `["a, b"]` and `["a", "b"]` alike, but with quotes. A long text ends in `...`."""
    text = render(_Quoting(longest).copy(value, 0))
    return text if len(text) <= longest else text[:longest] + "..."


class _Quoting:
    """Copies a value with each string in quotes. Each part takes a character at least, so few need be copied."""

    def __init__(self, longest: int) -> None:
        self._longest = longest
        self._parts_left = longest

    def copy(self, value: Value, depth: int) -> Value:
        self._parts_left -= 1
        kind, depth = type(value), depth + 1
        if self._parts_left < 0 or depth > MAX_DEPTH:
            return "..."
        if kind is str:
            return '"' + "".join(map(_visible, value[: self._longest])) + '"'
        if kind is tuple:
            return (value[0], *[self.copy(part, depth) for part in value[1:]])
        if isinstance(value, list):
            return [self.copy(item, depth) for item in value[: self._longest]]
        if kind is OrderedSet or kind is dict:
            entries: dict[Value, Value] = kind()
            for key, _ in zip(value, range(self._longest), strict=False):
                shown_key = render(self.copy(thaw(key), depth))
                entries[shown_key] = self.copy(value[key], depth)
            return entries
        return value


def _visible(character: str) -> str:
    return _ESCAPES.get(character) or (character if character.isprintable() else f"<{_code_point(character)}>")


def _code_point(character: str) -> str:
    return f"U+{ord(character):04X}"


def first_difference(expected: Value, actual: Value) -> str:
    """For unequal values, as `at [2].name: expected 1, found 2`. Empty if they differ as wholes, like two ints."""
    path = ""
    for _ in range(MAX_DEPTH):
        if not (found := _first_unequal_parts(expected, actual)):
            break
        step, expected, actual = found
        path += step
    if type(expected) is type(actual) is str:
        return text_difference(expected, actual, path)
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) != len(actual):
        end = min(len(expected), len(actual))
        wanted, got = (quoted(side[end], _LONGEST_PART) if side[end:] else "the end" for side in (expected, actual))
        lengths = f"the length is {len(actual)}, not {len(expected)}"
        return f"at {path}[{end}]: expected {wanted}, found {got} ({lengths})"
    if type(actual) is float and actual != actual:
        return f"at {path or 'the value itself'}: NaN equals nothing, not even itself"
    return path and f"at {path}: expected {quoted(expected, _LONGEST_PART)}, found {quoted(actual, _LONGEST_PART)}"


def _first_unequal_parts(expected: Value, actual: Value) -> tuple[str, Value, Value] | None:
    """How to reach them, and the two parts. A lone payload, as of `Some`, needs no step of its own."""
    if isinstance(expected, list) and isinstance(actual, list):
        for index, (wanted, got) in enumerate(zip(expected, actual, strict=False)):
            if _differ(wanted, got):
                return f"[{index}]", wanted, got
    elif type(expected) is type(actual) is tuple and expected[0] is actual[0]:
        fields = expected[0].fields
        for index, (wanted, got) in enumerate(zip(expected[1:], actual[1:], strict=True)):
            if _differ(wanted, got):
                step = f".{fields[index]}" if fields else f"(payload {index + 1})" if len(expected) > 2 else ""
                return step, wanted, got
    return None


def _differ(a: Value, b: Value) -> bool:
    try:
        return not equal(a, b)
    except Fault:
        return False  # arrays of two lengths are unequal though their elements cannot be compared


def text_difference(expected: str, actual: str, path: str = "") -> str:
    shorter = min(len(expected), len(actual))
    index = next((at for at in range(shorter) if expected[at] != actual[at]), shorter)
    line_start = expected.rfind("\n", 0, index) + 1
    place = f"character {index - line_start + 1}"
    if "\n" in expected or "\n" in actual:
        line = expected.count("\n", 0, index) + 1
        place = f"line {line}, {place}"
    wanted, got = (_around(text, max(line_start, index - _TEXT_BEFORE), index) for text in (expected, actual))
    # Letters of two scripts can look the same, and so can an accent that is composed and one that is not.
    characters = expected[index : index + 1], actual[index : index + 1]
    is_subtle = all(characters) and not "".join(characters).isascii()
    code_points = f" ({_code_point(characters[1])} is not {_code_point(characters[0])})" if is_subtle else ""
    return f"at {path and path + ', '}{place}: expected {wanted}, found {got}{code_points}"


def _around(text: str, start: int, index: int) -> str:
    end = min(text.find("\n", index) + 1 or len(text), index + _TEXT_AFTER)
    return ("..." if start else "") + quoted(text[start:end]) + ("..." if end < len(text) else "")
