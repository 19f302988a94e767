"""JSON text to a tree.

Python's scanner reads any text that a few bulk tests show it will read as Topaz does. Every other text, and so every
malformed one, goes to `parse_exactly`, which knows the defined messages and positions. That one alone would
make a program that is all JSON more than ten times slower.
"""

from __future__ import annotations

import re
from json import JSONDecoder

from topaz.runtime.library.common import utf8
from topaz.runtime.library.json_tree import MAX_DEPTH, NumberText, number_node
from topaz.runtime.values import Value

_SPACE = " \t\n\r"
_NOT_STRUCTURE = bytes(byte for byte in range(256) if byte not in b'"[]{}:')
_ONE_KIND_OF_BRACKET = bytes.maketrans(b"{}", b"[]")
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_LONG_NUMBER = b"0" * 19
_SURROGATE_PAIR = re.compile(rb"\\ud[89ab]..\\ud[c-f]", re.IGNORECASE)
_SURROGATE = re.compile(rb"\\ud[89a-f]", re.IGNORECASE)

_SPACE_RUN = re.compile(r"[ \t\n\r]*")
_PLAIN_RUN = re.compile(r'[^"\\\x00-\x1f]*')
_DIGIT_RUN = re.compile(r"[0-9]*")
_HEX_RUN = re.compile(r"[0-9a-fA-F]{0,4}")
_LITERALS = {"n": ("null", None), "t": ("true", True), "f": ("false", False)}
_ESCAPED = dict(zip('"\\/bfnrt', '"\\/\b\f\n\r\t', strict=True))


class MalformedJSON(Exception):
    def __init__(self, message: str, text: str, offset: int) -> None:
        offset = min(offset, len(text))
        self.message = message
        self.line = text.count("\n", 0, offset) + 1
        self.column = offset - text.rfind("\n", 0, offset)


def parse(text: str) -> Value:
    """Raises `MalformedJSON`."""
    try:
        return _SCANNER.read(text.strip(_SPACE))
    except ValueError:
        return parse_exactly(text)


def parse_exactly(text: str) -> Value:
    reader = _Reader(text)
    node = reader.value(0)
    if reader.peek():
        raise reader.error_at("unexpected trailing characters after JSON value")
    return node


class _Scanner:
    """Python's scanner, behind a test for each way in which it differs. Raises `ValueError` unless all are passed.

    The tests are whole-text operations on bytes, since a loop in Python would cost more than the parsing.
    """

    def __init__(self) -> None:
        self.members = 0
        self.plain, self.careful = (
            JSONDecoder(object_hook=self.count, parse_int=read_int, parse_float=NumberText, parse_constant=self.refuse)
            for read_int in (int, number_node)
        )

    def count(self, node: dict[str, Value]) -> dict[str, Value]:
        self.members += len(node)
        return node

    def refuse(self, constant: str) -> None:
        raise ValueError(constant)

    def read(self, text: str) -> Value:
        data = utf8(text)
        if "\\" in text:
            data = _without_escaped_quotes(data)
            if "\\u" in text and _SURROGATE.search(_SURROGATE_PAIR.sub(b"_", data)):
                raise ValueError("an unpaired surrogate, which Python would accept")
        structure = _structure_of(data)
        # The scanner recurses on the C stack, so depth is tested before it runs.
        if len(structure) > MAX_DEPTH and _nests_deeply(structure.translate(None, b":")):
            raise ValueError("deep nesting")
        # Topaz keeps a number as it was written. Only `-0` and a number beyond 64 bits cannot be kept as an `int`.
        has_plain_ints = "-0" not in text and _LONG_NUMBER not in data.translate(_DIGITS_AS_ZEROS)
        self.members = 0
        node, end = (self.plain if has_plain_ints else self.careful).raw_decode(text)
        if end != len(text):
            raise ValueError("trailing text")
        if self.members != structure.count(b":"):
            raise ValueError("a repeated key, of which Python keeps the last")
        return node


def _without_escaped_quotes(data: bytes) -> bytes:
    """Every quote that is left opens or closes a string. Escaped backslashes go first: they escape nothing."""
    return data.replace(b"\\\\", b"_").replace(b'\\"', b"_")


def _structure_of(data: bytes) -> bytes:
    """The brackets and colons outside strings, with all brackets square: `{"a:b": [1, {}]}` gives `[:[[]]]`."""
    marks = data.translate(_ONE_KIND_OF_BRACKET, _NOT_STRUCTURE)
    # Most strings are now empty. Dropping those first spares `split` a piece for each.
    pieces = marks.replace(b'""', b"").split(b'"')
    return b"".join(pieces[::2])


def _nests_deeply(brackets: bytes) -> bool:
    """Each round takes off the innermost pairs. Brackets that do not match count as deep too."""
    for _ in range(MAX_DEPTH):
        outer = brackets.replace(b"[]", b"")
        if len(outer) == len(brackets):
            break
        brackets = outer
    return bool(brackets)


_SCANNER = _Scanner()


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0

    def error_at(self, message: str) -> MalformedJSON:
        return MalformedJSON(message, self.text, self.offset)

    def error_after(self, message: str) -> MalformedJSON:
        return MalformedJSON(message, self.text, self.offset + 1)

    def run(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.offset)
        assert found is not None
        self.offset = found.end()
        return found[0]

    def take(self, *choices: str) -> bool:
        found = self.text.startswith(choices, self.offset)
        self.offset += found
        return found

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        self.run(_SPACE_RUN)
        return self.text[self.offset : self.offset + 1]

    def take_token(self, mark: str) -> bool:
        return self.peek() == mark and self.take(mark)

    def spell(self, word: str, message: str) -> None:
        for letter in word:
            if not self.take(letter):
                raise self.error_after(message)

    def value(self, depth: int) -> Value:
        first = self.peek()
        if depth > MAX_DEPTH:
            raise self.error_at("JSON nesting exceeds the depth limit")
        if first == '"':
            return self.string()
        if first == "[":
            return self.array(depth + 1)
        if first == "{":
            return self.members(depth + 1)
        if first in _LITERALS:
            word, node = _LITERALS[first]
            self.spell(word, f"invalid literal, expected `{word}`")
            return node
        if first == "-" or "0" <= first <= "9":
            return self.number()
        raise self.error_at(f"unexpected character `{first}`" if first else "unexpected end of input")

    def array(self, depth: int) -> list[Value]:
        self.offset += 1
        items: list[Value] = []
        while not self.take_token("]"):
            if items and not self.take(","):
                raise self.error_after("expected `,` or `]` in array")
            items.append(self.value(depth))
        return items

    def members(self, depth: int) -> dict[str, Value]:
        self.offset += 1
        members: dict[str, Value] = {}
        while not self.take_token("}"):
            if members and not self.take(","):
                raise self.error_after("expected `,` or `}` in object")
            if self.peek() != '"':
                raise self.error_at("expected a string key in object")
            key = self.string()
            if not self.take_token(":"):
                raise self.error_after("expected `:` after the object key")
            node = self.value(depth)
            if key in members:
                raise self.error_at("duplicate object key")
            members[key] = node
        return members

    def number(self) -> Value:
        start = self.offset
        self.take("-")
        digits = self.run(_DIGIT_RUN)
        if not digits:
            raise self.error_at("invalid number")
        if digits[0] == "0" and len(digits) > 1:
            self.offset -= len(digits) - 1
            raise self.error_at("leading zeros are not allowed")
        if self.take(".") and not self.run(_DIGIT_RUN):
            raise self.error_at("expected digits after the decimal point")
        if self.take("e", "E"):
            self.take("+", "-")
            if not self.run(_DIGIT_RUN):
                raise self.error_at("expected digits in the exponent")
        return number_node(self.text[start : self.offset])

    def string(self) -> str:
        self.offset += 1
        pieces = [self.run(_PLAIN_RUN)]
        while self.take("\\"):
            pieces += (self.escape(), self.run(_PLAIN_RUN))
        if self.take('"'):
            return "".join(pieces)
        if self.offset == len(self.text):
            raise self.error_at("unterminated string")
        raise self.error_after("unescaped control character in string")

    def escape(self) -> str:
        if self.take(*_ESCAPED):
            return _ESCAPED[self.text[self.offset - 1]]
        self.spell("u", "invalid string escape")
        unit = self.code_unit()
        if 0xDC00 <= unit <= 0xDFFF:
            raise self.error_at("unexpected low surrogate")
        if not 0xD800 <= unit <= 0xDBFF:
            return chr(unit)
        self.spell("\\u", "expected a low surrogate")
        low = self.code_unit()
        if not 0xDC00 <= low <= 0xDFFF:
            raise self.error_at("invalid low surrogate")
        return chr(0x10000 + (unit - 0xD800 << 10) + low - 0xDC00)

    def code_unit(self) -> int:
        digits = self.run(_HEX_RUN)
        if len(digits) < 4:
            raise self.error_after("invalid \\u escape")
        return int(digits, 16)
