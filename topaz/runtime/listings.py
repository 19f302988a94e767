"""`m.keys[i]` and its kin, without making the array.

A Python dict can only be walked from its start, past the gap that each removed key has left. So the first keys of the
map that was last asked are kept in a list, which doubles as needed. Adding a key cannot change those, since it goes to
the end. Whatever removes one must call `note_removal`.
"""

from __future__ import annotations

from itertools import islice

from topaz.runtime.keys import thaw
from topaz.runtime.values import Value, structural_shape

ENTRY = structural_shape("key", "value")
EVERY_KEY = object()


def entries_as_stored(entries: dict[Value, Value]) -> list[Value]:
    """`m.entries`, for a map whose keys need no thawing."""
    return [(ENTRY, key, value) for key, value in entries.items()]


class _FirstKeys:
    """Those of `collection` are `keys[removed:]`."""

    collection: Value = None
    keys: list[Value]
    removed = 0

    def begin(self, collection: Value, count: int) -> None:
        self.collection, self.keys, self.removed = collection, list(islice(collection, count)), 0


_first = _FirstKeys()


def _key_at(collection: Value, position: int) -> Value:
    if position == len(collection) - 1:
        return next(reversed(collection))
    if collection is not _first.collection:
        _first.begin(collection, position + 1)
    elif _first.removed + position >= len(_first.keys):
        _first.begin(collection, 2 * max(position + 1, len(_first.keys)))
    return _first.keys[_first.removed + position]


def note_removal(collection: Value, key: Value) -> None:
    """`key` is frozen, and need not have been there; or it is `EVERY_KEY`."""
    if collection is _first.collection:
        if _first.keys[_first.removed : _first.removed + 1] == [key]:
            _first.removed += 1
        else:
            _first.collection = None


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
