"""Objects as bytes, and the tags of their shapes: for a program's constants, and for what the host hands in."""

from __future__ import annotations

import struct

from topaz.compiler.native import layout
from topaz.runtime import values
from topaz.runtime.descriptions import Descriptions
from topaz.runtime.values import Shape, Value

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


def of_bytes(tag: int, content: bytes | bytearray) -> bytes:
    size = layout.CONTENT + (len(content) + 7) // 8 * 8
    return (struct.pack("<4I", tag, size, 0, len(content)) + content).ljust(size, b"\0")


def of_rounding_mode(mode: Value) -> bytes:
    return of_words(layout.ROUNDING_TAG, [layout.ROUNDING_MODES.index(mode.name)])


def shapes_by_tag(described: list[Value], known: Descriptions) -> dict[int, Shape]:
    """`described` is as `lowering.tables` lists a program's own shapes."""
    built_in = (values.SOME, values.OK, values.ERR, values.structural_shape("key", "value"))
    own = (
        values.structural_shape(*name) if declaration is None else known.declaration(declaration).shapes[name]
        for declaration, name in described
    )
    return dict(enumerate((*built_in, *own), layout.SOME_TAG))
