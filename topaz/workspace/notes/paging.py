"""Cuts long lists. NOUZ clients expect a list whole, so without a `limit` only an enormous one is cut."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from topaz.text import Json, compact_json

# An object is sent twice, once of them escaped, and some clients disconnect at a line of 10 MiB.
_PAGE_BYTES = 2 * 1024 * 1024


class Page(NamedTuple):
    items: list[Any]
    cut: Json
    """Empty if no items follow."""


def page(items: Sequence[Any], offset: int, limit: int | None) -> Page:
    shown = list(items[offset : None if limit is None else offset + limit])
    while len(shown) > 1 and (size := len(compact_json(shown).encode(errors="replace"))) > _PAGE_BYTES:
        del shown[max(1, len(shown) * _PAGE_BYTES // size * 9 // 10) :]
    end = offset + len(shown)
    return Page(shown, {"truncated": True, "total": len(items), "next_offset": end} if end < len(items) else {})
