"""Remembers which collections have passed a test of their type, so that the next such test costs a constant.

What is remembered stays true because every store that may reach such a collection is reported here
(`checker.retesting` finds them). Only the new element is then tested. If it does not fit, everything is forgotten,
since the collection may be a part of others.

Only the compiled engine reports its stores, so only it switches this on.
"""

from __future__ import annotations

import sys

from topaz.runtime.values import RuntimeType, Value

_Entry = tuple[Value, list[RuntimeType | None]]
"""The collection, which is kept alive so that its `id` stays its own, and the types that it has passed for."""

_ELEMENTS_BETWEEN_SWEEPS = 100_000


def _references(entry: _Entry) -> int:
    return sys.getrefcount(entry[0])


_ONLY_OURS = _references(([], []))


class PassedTests:
    def __init__(self) -> None:
        self.reset(is_on=False)

    def reset(self, *, is_on: bool) -> None:
        self.is_on = is_on
        self._entries: dict[int, _Entry] = {}
        self._room = _ELEMENTS_BETWEEN_SWEEPS

    def types_of(self, collection: Value) -> list[RuntimeType | None]:
        entry = self._entries.get(id(collection))
        return entry[1] if entry else []

    def add(self, collection: Value, wanted: RuntimeType | None) -> None:
        """None is for a type that makes sense only inside a generic value. Any store is taken to break that."""
        _, passed = self._entries.setdefault(id(collection), (collection, []))
        if wanted not in passed:
            passed.append(wanted)
            self._room -= 1 + len(collection)
        if self._room < 0:
            self._drop_the_dead()

    def _drop_the_dead(self) -> None:
        self._entries = {key: entry for key, entry in self._entries.items() if _references(entry) > _ONLY_OURS}
        self._room = _ELEMENTS_BETWEEN_SWEEPS + sum(1 + len(collection) for collection, _ in self._entries.values())


PASSED = PassedTests()
