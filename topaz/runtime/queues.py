"""An array that is changed at its front in amortised constant time, and is a list to everything else.

A list moves all its elements when the first is removed. That is quickest while there are few, so a `Queue` starts as
little more than a list. Once it has had to move many several times, it leaves a gap at its front instead, and turns
into a `_Gapped`, whose methods skip the gap. `Queue([a, b, c])` without its first element is then `[None, b, c]`.

The code generator chooses which arrays are made as a `Queue` (`codegen.stand_ins`). One may get anywhere, so the
runtime tests for an array with `isinstance(value, list)`.
"""

from __future__ import annotations

from topaz.runtime.values import Value

LONG = 1024
"""Moving fewer elements costs less than skipping a gap does."""
MOVES_ALLOWED = 4
"""Dropping a heading or two does not make an array a queue."""

_length, _item, _store, _delete = list.__len__, list.__getitem__, list.__setitem__, list.__delitem__


class Queue(list[Value]):
    _gap = 0
    _moves = 0

    def _takes_to_a_gap(self) -> bool:
        self._moves += 1
        if self._moves > MOVES_ALLOWED:
            self.__class__ = _Gapped
        return self._moves > MOVES_ALLOWED

    def __delitem__(self, index: Value) -> None:
        if not index and len(self) >= LONG and self._takes_to_a_gap():
            del self[0]
        else:
            self.pop(index)

    def insert(self, index: Value, value: Value) -> None:
        if not index and len(self) >= LONG and self._takes_to_a_gap():
            self.insert(0, value)
        else:
            list.insert(self, index, value)


def with_a_queue(outcome: Value) -> Value:
    """An Option or a Result that the library has just made, with a `Queue` for its payload if that is an array."""
    return (outcome[0], Queue(outcome[1])) if type(outcome[-1]) is list else outcome


class _Gapped(Queue):
    """Only a method that changes the array may close the gap: a loop may be walking it while another reads it."""

    def _close_the_gap(self) -> None:
        _delete(self, slice(self._gap))
        self._gap = 0
        self.__class__ = Queue  # type: ignore[assignment]

    def __len__(self) -> int:
        return _length(self) - self._gap

    def __iter__(self) -> Value:
        elements: Value = list.__iter__(self)
        elements.__setstate__(self._gap)
        return elements

    def __getitem__(self, index: Value) -> Value:
        """A negative index is within the array, and a slice has no step."""
        if type(index) is int:
            return _item(self, index + self._gap if index >= 0 else index)
        start, end, _ = index.indices(len(self))
        return _item(self, slice(start + self._gap, end + self._gap))

    def __contains__(self, value: Value) -> bool:
        return value in iter(self)

    def __eq__(self, other: Value) -> bool:
        return isinstance(other, list) and len(self) == len(other) and self[:] == other[:]

    def __ne__(self, other: Value) -> bool:
        return not self == other

    def index(self, value: Value, start: Value = 0) -> int:  # type: ignore[override]
        return list.index(self, value, start + self._gap) - self._gap

    def __setitem__(self, index: Value, value: Value) -> None:
        if type(index) is int:
            _store(self, index + self._gap, value)
        else:
            self._close_the_gap()
            self[index] = value

    def __delitem__(self, index: Value) -> None:
        if index:
            _delete(self, index + self._gap)
            return
        _store(self, self._gap, None)
        self._gap += 1
        if 2 * self._gap > _length(self):
            self._close_the_gap()

    def insert(self, index: Value, value: Value) -> None:
        if index:
            list.insert(self, index + self._gap, value)
            return
        if not self._gap:
            self._gap = _length(self) // 2 + 1
            _store(self, slice(0), [None] * self._gap)
        self._gap -= 1
        _store(self, self._gap, value)

    def clear(self) -> None:
        self._close_the_gap()
        self.clear()

    def reverse(self) -> None:
        self._close_the_gap()
        self.reverse()

    def sort(self) -> None:  # type: ignore[override]
        self._close_the_gap()
        self.sort()
