"""Small facts about text that every part needs.

A lone surrogate is not text, and there is one policy for it. Where users' text comes in to be compiled or stored, it is
refused, and the error gives its place (`lone_surrogate_at`). Where text that we did not choose must go out, such as a
file's name in a message, it becomes U+FFFD (`well_formed`). Measuring never fails on one.
"""

import codecs
import re
from typing import Any

Json = dict[str, Any]
"""A JSON object whose keys are not known ahead. A fixed contract gets a `TypedDict`."""

BYTE_ORDER_MARK = "\ufeff"

# UTF-32LE comes first because its mark begins with that of UTF-16LE.
_WIDE_ENCODINGS = {
    codecs.BOM_UTF32_LE: "UTF-32LE",
    codecs.BOM_UTF32_BE: "UTF-32BE",
    codecs.BOM_UTF16_LE: "UTF-16LE",
    codecs.BOM_UTF16_BE: "UTF-16BE",
}

_SURROGATE = "[\ud800-\udfff]"


def compact_json(value: object, *, sort_keys: bool = False) -> str:
    import json  # most commands write none, and start sooner without it

    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=sort_keys)


def byte_order_mark_of(text: str) -> str:
    """The mark that the text starts with, or nothing."""
    return BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""


def why_not_utf8(error: UnicodeDecodeError) -> str:
    """The place where decoding failed, and the encoding if a byte-order mark tells it. Nothing is guessed."""
    data, offset = error.object, error.start
    line = data.count(b"\n", 0, offset) + 1
    place = f"byte 0x{data[offset]:02X} at offset {offset}, on line {line}"
    encoding = next((name for mark, name in _WIDE_ENCODINGS.items() if data.startswith(mark)), None)
    return f"{place}, is in the byte-order mark of {encoding}" if encoding else f"{place}, starts no valid character"


def line_end_of(text: str) -> str:
    """What most of the text's lines end with, and so what a new line in it should."""
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def with_line_end(text: str, line_end: str) -> str:
    return text.replace("\r\n", "\n").replace("\n", line_end)


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def lone_surrogate_at(text: str) -> int | None:
    found = None if text.isascii() else re.search(_SURROGATE, text)
    return found.start() if found else None


def well_formed(text: str) -> str:
    return text if text.isascii() else re.sub(_SURROGATE, "\ufffd", text)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"
