"""Keeps results to a size that a client can take."""

from collections.abc import Iterable
from typing import TypeVar

from topaz.text import compact_json

_T = TypeVar("_T")

RESULT_CHARS = 30_000
"""For a result whose size the caller did not choose. Clients cut or refuse one that is much longer."""
ENVELOPE_CHARS = 500
"""Room in a result for its counts and other small fields."""


def size_of(value: object) -> int:
    return len(compact_json(value))


def first_that_fit(items: Iterable[_T], most_chars: int) -> list[_T]:
    """As many as a JSON array of that length holds. The first is always taken, so that paging gets on."""
    taken: list[_T] = []
    for item in items:
        most_chars -= size_of(item) + 1
        if taken and most_chars < 0:
            break
        taken.append(item)
    return taken
