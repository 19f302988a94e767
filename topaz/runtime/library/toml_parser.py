"""Topaz's line-by-line subset of TOML, read into the nodes of `json_tree`. `tomllib` accepts other documents."""

from __future__ import annotations

import math
import re

from topaz.runtime.library.common import WHITE_SPACE, parse_float, parse_int
from topaz.runtime.library.json_tree import NumberText
from topaz.runtime.values import Value

MAX_NESTING = 256
"""Of arrays, tables and key segments together: trees are read and written by recursion."""

BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
ESCAPED = {'"': '"', "\\": "\\", "n": "\n", "r": "\r", "t": "\t"}

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*(")?|[][{}#=,.]')
"""A string, with its closing quote captured, or a mark that has a meaning outside strings."""
_ESCAPE_OR_QUOTE = re.compile(r'\\(.?)|"')
_NESTING_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}


class MalformedTOML(Exception):
    """Its text is the reason in the program's `Err`."""


def parse(text: str) -> dict[str, Value]:
    """Raises `MalformedTOML`."""
    root: dict[str, Value] = {}
    table, depth = root, 0
    for number, raw_line in enumerate(text.split("\n"), 1):
        line = _without_comment(raw_line).strip(WHITE_SPACE)
        try:
            if line.startswith("["):
                table, depth = _open_header(root, line)
            elif line:
                _store_pair(table, line, depth, "expected `key = value`")
        except MalformedTOML as error:
            raise MalformedTOML(f"line {number}: {error}") from None
    return root


def _without_comment(line: str) -> str:
    if "#" in line:
        for token in _TOKEN.finditer(line):
            if token[0] == "#":
                return line[: token.start()]
    return line


def _is_unclosed(token: re.Match[str]) -> bool:
    return token[0][0] == '"' and token[1] is None


def _require_depth(depth: int) -> None:
    if depth > MAX_NESTING:
        raise MalformedTOML(f"values are nested more than {MAX_NESTING} deep")


def _open_header(root: dict[str, Value], line: str) -> tuple[dict[str, Value], int]:
    brackets = 2 if line.startswith("[[") else 1
    if not line.endswith("]" * brackets):
        raise MalformedTOML("unsupported or malformed table header")
    path = _key(line[brackets:-brackets])
    depth = len(path) + brackets - 1
    _require_depth(depth)
    if brackets == 1:
        return _table_at(root, path), depth
    items = _table_at(root, path[:-1]).setdefault(path[-1], [])
    if type(items) is not list:
        raise MalformedTOML(f"`{path[-1]}` is already a non-array value")
    items.append({})
    return items[-1], depth


def _table_at(table: dict[str, Value], path: list[str]) -> dict[str, Value]:
    for segment in path:
        table = table.setdefault(segment, {})
        if type(table) is not dict:
            raise MalformedTOML(f"`{segment}` is already a scalar value")
    return table


def _store_pair(table: dict[str, Value], pair: str, depth: int, if_no_equals: str) -> None:
    nesting = 0
    for token in _TOKEN.finditer(pair):
        if token[0] == "=" and not nesting:
            break
        nesting = max(nesting + _NESTING_CHANGE.get(token[0], 0), 0)
    else:
        raise MalformedTOML(if_no_equals)
    path = _key(pair[: token.start()])
    value = _value(pair[token.end() :].strip(WHITE_SPACE), depth + len(path))
    table = _table_at(table, path[:-1])
    if path[-1] in table:
        raise MalformedTOML(f"duplicate key `{path[-1]}`")
    table[path[-1]] = value


def _pieces(text: str, separators: list[int]) -> list[str]:
    bounds = zip([-1, *separators], [*separators, len(text)], strict=True)
    return [text[before + 1 : after].strip(WHITE_SPACE) for before, after in bounds]


def _key(text: str) -> list[str]:
    dots = []
    for token in _TOKEN.finditer(text):
        if token[0] == ".":
            dots.append(token.start())
        elif _is_unclosed(token):
            raise MalformedTOML("unterminated quoted key")
    return [_segment(piece) for piece in _pieces(text, dots)]


def _segment(text: str) -> str:
    if text.startswith('"'):
        return _string(text)
    if not BARE_KEY.fullmatch(text):
        raise MalformedTOML(f"invalid key segment `{text}`" if text else "empty key segment")
    return text


def _string(text: str) -> str:
    pieces = []
    start = 1
    for found in _ESCAPE_OR_QUOTE.finditer(text, 1):
        pieces.append(text[start : found.start()])
        start = found.end()
        letter = found[1]
        if letter is None:
            if start == len(text):
                return "".join(pieces)
            break
        if letter not in ESCAPED:
            raise MalformedTOML(f"unsupported escape `\\{letter}`" if letter else "dangling string escape")
        pieces.append(ESCAPED[letter])
    raise MalformedTOML("unterminated or trailing string content")


def _items(text: str) -> list[str]:
    commas = []
    nesting = 0
    for token in _TOKEN.finditer(text):
        nesting += _NESTING_CHANGE.get(token[0], 0)
        if nesting < 0 or _is_unclosed(token):
            raise MalformedTOML("unterminated array value")
        if token[0] == "," and not nesting:
            commas.append(token.start())
        # Each level scans all that it holds, so text that is too deep is refused by the outermost.
        _require_depth(nesting)
    if nesting:
        raise MalformedTOML("unterminated array value")
    items = _pieces(text, commas)
    return items if items[-1] else items[:-1]


def _value(text: str, depth: int) -> Value:
    _require_depth(depth)
    if text.startswith('"'):
        return _string(text)
    if text in ("true", "false"):
        return text == "true"
    if text.startswith("[") and text.endswith("]"):
        return [_value(item, depth + 1) for item in _items(text[1:-1])]
    if text.startswith("{") and text.endswith("}"):
        table: dict[str, Value] = {}
        for pair in _items(text[1:-1]):
            _store_pair(table, pair, depth, "expected `key = value` in inline table")
        return table
    return _number(text)


def _number(text: str) -> int | NumberText:
    digits = text.replace("_", "")
    if "." in text or "e" in text or "E" in text:
        x = parse_float(digits)
        if x is None:
            raise MalformedTOML(f"invalid float `{text}`")
        if math.isinf(x):
            raise MalformedTOML("non-finite floats are not supported")
        return NumberText(digits)
    n = parse_int(digits)
    if n is None:
        raise MalformedTOML(f"unsupported value `{text}`")
    return n
