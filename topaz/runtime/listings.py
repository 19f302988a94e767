"""`m.keys[i]` and its kin, without making the array.

A Python dict can only be walked from its start, past the gap that each removed key has left. So the first keys of each
map that was lately asked are kept in a list, which doubles as needed. Adding a key cannot change those, since it goes
to the end. Whatever removes one must call `note_removal`.
"""

from __future__ import annotations

from itertools import islice

from topaz.runtime.keys import thaw
from topaz.runtime.values import Value, structural_shape

ENTRY = structural_shape("key", "value")
EVERY_KEY = object()

_MOST_KNOWN = 8
"""Enough for a loop that takes turns among a few maps. Each stays in memory while it is known."""


def entries_as_stored(entries: dict[Value, Value]) -> list[Value]:
    """`m.entries`, for a map whose keys need no thawing."""
    return [(ENTRY, key, value) for key, value in entries.items()]


class _FirstKeys:
    """`keys[start]` is the first key of the `collection`. Unless it `has_gaps`, the next ones follow it."""

    __slots__ = ("collection", "has_gaps", "keys", "present", "start")

    def __init__(self, collection: Value, count: int) -> None:
        self.collection = collection  # kept alive so that its `id` stays its own
        self.keys = list(islice(collection, count))
        self.present = set(self.keys)
        self.start = 0
        self.has_gaps = False

    def remove(self, key: Value) -> None:
        self.present.remove(key)
        self.has_gaps |= self.keys[self.start] in self.present
        while self.start < len(self.keys) and self.keys[self.start] not in self.present:
            self.start += 1


_known: dict[int, _FirstKeys] = {}


def _key_at(collection: Value, position: int) -> Value:
    if position == len(collection) - 1:
        return next(reversed(collection))
    first = _known.get(id(collection))
    if first is None and len(_known) == _MOST_KNOWN:
        del _known[next(iter(_known))]
    if first is None or (position and first.has_gaps):
        first = _known[id(collection)] = _FirstKeys(collection, position + 1)
    elif first.start + position >= len(first.keys):
        first = _known[id(collection)] = _FirstKeys(collection, 2 * max(position + 1, len(first.keys)))
    return first.keys[first.start + position]


def note_removal(collection: Value, key: Value) -> None:
    """`key` is frozen, and need not have been there; or it is `EVERY_KEY`."""
    first = _known.get(id(collection))
    if first and key is EVERY_KEY:
        del _known[id(collection)]
    elif first and key in first.present:
        first.remove(key)


class Listing:
    """The `keys`, `values` or `entries` (`part`) of a map or set, for as long as that does not change."""

    __slots__ = ("_collection", "_part")

    def __init__(self, collection: Value, part: str) -> None:
        self._collection = collection
        self._part = part

    def __len__(self) -> int:
        return len(self._collection)

    def __getitem__(self, position: int) -> Value:
        if position >= len(self._collection):
            raise IndexError
        return self._element(_key_at(self._collection, position))

    def __iter__(self) -> Value:
        return map(self._element, self._collection)

    def _element(self, key: Value) -> Value:
        if self._part == "values":
            return self._collection[key]
        return (ENTRY, thaw(key), self._collection[key]) if self._part == "entries" else thaw(key)
