"""Objects as bytes, and the tags of their shapes: for a program's constants, and for what the host hands in."""

from __future__ import annotations

import struct

from topaz.compiler.native import layout

_STRING_HEAD = struct.Struct("<7I")
_SMALL_INT_LIMIT = 1 << 62


def is_small(n: int) -> bool:
    return -_SMALL_INT_LIMIT <= n < _SMALL_INT_LIMIT


def of_words(tag: int, words: list[int]) -> bytes:
    return struct.pack(f"<II{len(words)}q", tag, layout.PARTS + 8 * len(words), *words)


def of_float(x: float) -> bytes:
    return struct.pack("<IId", layout.FLOAT_TAG, 16, x)


def string_bytes(text: str) -> int:
    return layout.HEAD_BYTES + len(text) // 2 * 8


def of_string(text: str, address: int) -> bytes:
    size = string_bytes(text)
    head = _STRING_HEAD.pack(layout.STRING_TAG, size, 0, len(text), address + layout.SCALARS, 0, 0)
    return (head + text.encode("utf-32-le", "surrogatepass")).ljust(size, b"\0")


def of_array(store: int, length: int) -> bytes:
    return struct.pack("<8I", layout.ARRAY_TAG, layout.HEAD_BYTES, store, length, store + layout.PARTS, length, 0, 0)
