"""Keeps each result within 12,000 characters, and says where the next page begins."""

from collections.abc import Iterable

from topaz.text import Json
from topaz.workspace.formats.fitting import ENVELOPE_CHARS, first_that_fit, size_of

RESULT_CHARS = 12_000


def room_beside(fields: Json, result_chars: int = RESULT_CHARS) -> int:
    return result_chars - ENVELOPE_CHARS - size_of(fields)


def page_fields(end: int, total: int) -> Json:
    return {"total": total} | ({"truncated": True, "next_offset": end} if end < total else {})


def page(
    items: Iterable[Json], offset: int, total: int, fields: Json, result_chars: int = RESULT_CHARS
) -> tuple[list[Json], Json]:
    """Of the items from `offset` on, those that fit beside `fields`, and the fields that describe the cut."""
    shown = first_that_fit(items, room_beside(fields, result_chars))
    return shown, page_fields(offset + len(shown), total)


def clipped(text: str, most_chars: int) -> str:
    return text if len(text) <= most_chars else text[: most_chars - 1] + "…"
