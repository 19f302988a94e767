"""Cuts long lists: at the caller's `limit`, or else where the result is as long as a client takes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from topaz.text import Json
from topaz.workspace.formats.fitting import ENVELOPE_CHARS, RESULT_CHARS, first_that_fit, size_of

# Even with a `limit`. A character can take four bytes, an object is sent twice, and some clients disconnect at 10 MiB.
_MOST_CHARS = 1_000_000


class Page(NamedTuple):
    items: list[Any]
    cut: Json
    """What the items leave out. Empty if nothing."""


def page(items: Sequence[Any], offset: int, limit: int | None, beside: Json | None = None) -> Page:
    """`beside` is the rest of the result."""
    if limit is None:
        shown = first_that_fit(items[offset:], RESULT_CHARS - ENVELOPE_CHARS - size_of(beside))
    else:
        shown = first_that_fit(items[offset : offset + limit], _MOST_CHARS)
    end = offset + len(shown)
    return Page(shown, {"truncated": True, "total": len(items), "next_offset": end} if end < len(items) else {})
