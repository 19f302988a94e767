"""Finds what changed in a sequence of lines, words or characters, and lays two sets of changes over one base.

A change is a list of replacements: `abc` becomes `aXc` by putting `X` in place of the range 1 to 2. Myers's algorithm
finds the fewest, but its time grows with the square of their number. So a large change is first cut at the items that
occur just once on each side, which almost surely belong together, and each piece is searched by itself.

Libraries follow diff3, under which edits to adjacent lines conflict. Here they merge.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from topaz.text import Json
from topaz.workspace.formats.values import same

ABSENT: Any = object()
"""The value of a key that one side does not have."""

# A search takes about half the square of this in steps.
_EDITS_PER_SEARCH = 100
_CONTEXT_LINES = 3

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


def replacements(old: Sequence[str], new: Sequence[str]) -> list[Replacement]:
    """What turns `old` into `new`, in time that grows with their length. For a small change, the fewest edits."""
    found, reached = _search(old, new, (0, 0), _EDITS_PER_SEARCH)
    if reached == (len(old), len(new)):
        return found
    found, old_start, new_start = [], 0, 0
    for old_end, new_end in [*_anchors(old, new), (len(old), len(new))]:
        for start, end, items in _piece_by_piece(old[old_start:old_end], new[new_start:new_end]):
            found.append(Replacement(old_start + start, old_start + end, items))
        old_start, new_start = old_end + 1, new_end + 1
    return found


def shortest_replacements(old: Sequence[str], new: Sequence[str], most_edits: int) -> list[Replacement] | None:
    """None if it takes more insertions and deletions than `most_edits`."""
    found, reached = _search(old, new, (0, 0), most_edits)
    return found if reached == (len(old), len(new)) else None


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The places, on both sides, of the longest run of items that each side has once and both have in one order."""
    in_old, in_new = Counter(old), Counter(new)
    new_places = {item: place for place, item in enumerate(new) if in_new[item] == in_old[item] == 1}
    # `ends[n]` is the lowest place in `new` at which a run of n + 1 items can end.
    ends: list[int] = []
    pairs: dict[int, tuple[int, int | None]] = {}
    for old_place, item in enumerate(old):
        if (new_place := new_places.get(item)) is not None:
            length = bisect_left(ends, new_place)
            pairs[new_place] = (old_place, ends[length - 1] if length else None)
            ends[length : length + 1] = [new_place]
    run, last = [], ends[-1] if ends else None
    while last is not None:
        run.append((pairs[last][0], last))
        last = pairs[last][1]
    return run[::-1]


def _piece_by_piece(old: Sequence[str], new: Sequence[str]) -> list[Replacement]:
    """Where a search gives up, the next goes on from the furthest place that it reached."""
    if set(old).isdisjoint(new):
        return [Replacement(0, len(old), tuple(new))] if old or new else []
    spans: list[tuple[int, int, list[str]]] = []
    reached = (0, 0)
    while reached != (len(old), len(new)):
        found, reached = _search(old, new, reached, _EDITS_PER_SEARCH)
        for start, end, items in found:
            start, _, earlier = spans.pop() if spans and spans[-1][1] == start else (start, end, [])
            earlier += items
            spans.append((start, end, earlier))
    return [Replacement(start, end, tuple(items)) for start, end, items in spans]


def _search(
    old: Sequence[str], new: Sequence[str], origin: tuple[int, int], most_edits: int
) -> tuple[list[Replacement], tuple[int, int]]:
    """Myers's algorithm, from a place in each sequence. Gives the replacements, and the two places that they reach."""
    # For each diagonal (deletions less insertions), the furthest place in `old`, and the edits that lead there.
    furthest: dict[int, tuple[int, _Trail | None]] = {1: (origin[0], None)}
    shift = origin[1] - origin[0]
    best: tuple[int, int, _Trail | None] = (*origin, None)
    for edits in range(most_edits + 1):
        for diagonal in range(-edits, edits + 1, 2):
            inserts = diagonal == -edits or (
                diagonal != edits and furthest[diagonal - 1][0] < furthest[diagonal + 1][0]
            )
            before, trail = furthest[diagonal + 1 if inserts else diagonal - 1]
            x = before + (not inserts)
            y = x - diagonal + shift
            if edits:
                trail = (before, x, y - inserts, y, trail)
            while x < len(old) and y < len(new) and old[x] == new[y]:
                x, y = x + 1, y + 1
            if x == len(old) and y == len(new):
                return _along(trail, new), (x, y)
            if x + y > best[0] + best[1] and x <= len(old) and y <= len(new):
                best = (x, y, trail)
            furthest[diagonal] = (x, trail)
    return _along(best[2], new), best[:2]


def _along(trail: _Trail | None, new: Sequence[str]) -> list[Replacement]:
    spans: list[list[int]] = []
    while trail:
        start, end, lo, hi, trail = trail
        if spans and spans[-1][0] == end and spans[-1][2] == hi:
            spans[-1][0], spans[-1][2] = start, lo
        else:
            spans.append([start, end, lo, hi])
    return [Replacement(start, end, tuple(new[lo:hi])) for start, end, lo, hi in reversed(spans)]


def unified(before: str, after: str) -> Iterator[str]:
    """The lines of a unified diff, without the two that name files. Each ends as it does in its text."""
    old = split_lines(before)
    hunks: list[list[Replacement]] = []
    for change in replacements(old, split_lines(after)):
        if not hunks or change.start - hunks[-1][-1].end > 2 * _CONTEXT_LINES:
            hunks.append([])
        hunks[-1].append(change)
    grown = 0
    for hunk in hunks:
        first, last = max(0, hunk[0].start - _CONTEXT_LINES), min(len(old), hunk[-1].end + _CONTEXT_LINES)
        growth = sum(len(items) - (end - start) for start, end, items in hunk)
        yield f"@@ -{_range(first, last - first)} +{_range(first + grown, last - first + growth)} @@\n"
        done, grown = first, grown + growth
        for start, end, items in [*hunk, Replacement(last, last, ())]:
            for mark, lines in ((" ", old[done:start]), ("-", old[start:end]), ("+", items)):
                yield from (mark + line for line in lines)
            done = end


def _range(start: int, length: int) -> str:
    return str(start + 1) if length == 1 else f"{start + bool(length)},{length}"


def combine(base: Sequence[str], ours: list[Replacement], theirs: list[Replacement], unit: str) -> list[str]:
    """Raises `Conflict` where two different replacements overlap or begin at one place."""
    merged: list[str] = []
    last_start, done = -1, 0
    for start, end, items in sorted({*ours, *theirs}):
        if start < done or start == last_start:
            raise Conflict(f"both changed {unit} {start + 1}")
        merged += (*base[done:start], *items)
        last_start, done = start, end
    return [*merged, *base[done:]]


def whole(base: Any, proposed: Any, current: Any, place: str) -> Any:
    """Merges a value that has no parts: it may have changed on one side, or in the same way on both."""
    if same(base, proposed):
        return current
    if same(base, current) or same(proposed, current):
        return proposed
    deleted = proposed is ABSENT or current is ABSENT
    raise Conflict(f"one deleted `{place}` and the other changed it" if deleted else f"both changed `{place}`")


def at_key(key: str, base: Json, proposed: Json, current: Json) -> tuple[Any, Any, Any]:
    return base.get(key, ABSENT), proposed.get(key, ABSENT), current.get(key, ABSENT)


def present(values: Json) -> Json:
    return {key: value for key, value in values.items() if value is not ABSENT}
