"""Merges two changes to one sequence, of lines or of characters.

Libraries follow diff3, under which edits to adjacent lines conflict. Here they merge.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

# The search takes about half the square of this in steps.
MOST_EDITS = 3_000

_LINE = re.compile(r"[^\n]*\n|[^\n]+")

# An edit's range in the old sequence and in the new one, and the edit before it.
_Trail = tuple[int, int, int, int, "_Trail | None"]


class Conflict(Exception):
    """Says what both sides changed."""


class Replacement(NamedTuple):
    start: int
    end: int
    items: tuple[str, ...]


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, only at line feeds."""
    return _LINE.findall(text)


def line_replacements(old: Sequence[str], new: Sequence[str]) -> list[Replacement]:
    found = shortest_replacements(old, new, MOST_EDITS // 3)
    if found is not None:
        return found
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [Replacement(start, end, tuple(new[lo:hi])) for step, start, end, lo, hi in steps if step != "equal"]


def shortest_replacements(old: Sequence[str], new: Sequence[str], most_edits: int) -> list[Replacement] | None:
    """By Myers's algorithm. None if it takes more insertions and deletions than `most_edits`."""
    # For each diagonal, the furthest place in `old`, and the edits that lead there.
    furthest: dict[int, tuple[int, _Trail | None]] = {1: (0, None)}
    for edits in range(most_edits + 1):
        for diagonal in range(-edits, edits + 1, 2):
            inserts = diagonal == -edits or (
                diagonal != edits and furthest[diagonal - 1][0] < furthest[diagonal + 1][0]
            )
            before, trail = furthest[diagonal + 1 if inserts else diagonal - 1]
            x = before + (not inserts)
            y = x - diagonal
            if edits:
                trail = (before, x, y - inserts, y, trail)
            while x < len(old) and y < len(new) and old[x] == new[y]:
                x, y = x + 1, y + 1
            if x >= len(old) and y >= len(new):
                spans: list[list[int]] = []
                while trail:
                    start, end, lo, hi, trail = trail
                    if spans and spans[-1][0] == end and spans[-1][2] == hi:
                        spans[-1][0], spans[-1][2] = start, lo
                    else:
                        spans.append([start, end, lo, hi])
                return [Replacement(start, end, tuple(new[lo:hi])) for start, end, lo, hi in reversed(spans)]
            furthest[diagonal] = (x, trail)
    return None


def combine(base: Sequence[str], ours: list[Replacement], theirs: list[Replacement], unit: str) -> list[str]:
    merged: list[str] = []
    last_start, done = -1, 0
    for start, end, items in sorted({*ours, *theirs}):
        if start < done or start == last_start:
            raise Conflict(f"both changed {unit} {start + 1}")
        merged += (*base[done:start], *items)
        last_start, done = start, end
    return [*merged, *base[done:]]
