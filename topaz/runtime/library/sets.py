"""`Set` and its members.

Two sets can hold the very same `Unmatchable`, which Python would match by identity, so set algebra tests for one.
"""

from __future__ import annotations

from topaz.runtime.keys import Unmatchable, freeze, freeze_all, set_of_keys, thaw_all
from topaz.runtime.library.declare import Table
from topaz.runtime.listings import EVERY_KEY, note_removal
from topaz.runtime.values import OrderedSet, Value

SET = Table("Set", "T")


@SET.function("of<T>(...items: T) -> Set<T>")
def of(items: list[Value]) -> OrderedSet:
    """A set of the arguments, keeping the first of equal ones. An empty set is `Set.of<int>()`."""
    return set_of_keys(freeze_all(items))


@SET.property("length: int")
def length(elements: OrderedSet) -> int:
    """The number of elements."""
    return len(elements)


@SET.method("isEmpty() -> bool")
def is_empty(elements: OrderedSet) -> bool:
    """Whether there are no elements."""
    return not elements


@SET.method("contains(x: T) -> bool")
def contains(elements: OrderedSet, x: Value) -> bool:
    """The same as `x in s`."""
    return freeze(x) in elements


@SET.method("toArray() -> Array<T>")
def to_array(elements: OrderedSet) -> list[Value]:
    """A new array of the elements, in the order they were added."""
    return thaw_all(elements)


@SET.method("union(other: Set<T>) -> Set<T>")
def union(elements: OrderedSet, other: OrderedSet) -> OrderedSet:
    """A new set: these elements, then those of `other` that are not among them."""
    if Unmatchable.was_ever_made and Unmatchable in map(type, other):
        return set_of_keys([*elements, *[Unmatchable(key.key) if type(key) is Unmatchable else key for key in other]])
    joined = OrderedSet(None, elements)
    joined.update(other)  # which, unlike a new set, reuses the hashes
    return joined


@SET.method("intersection(other: Set<T>) -> Set<T>")
def intersection(elements: OrderedSet, other: OrderedSet) -> OrderedSet:
    """A new set of the elements that are also in `other`, in this set's order."""
    if Unmatchable.was_ever_made:
        return set_of_keys([key for key in elements if key in other and type(key) is not Unmatchable])
    common = OrderedSet()
    for key in elements:
        if key in other:
            common[key] = None
    return common


@SET.method("difference(other: Set<T>) -> Set<T>")
def difference(elements: OrderedSet, other: OrderedSet) -> OrderedSet:
    """A new set of the elements that are not in `other`, in this set's order."""
    if Unmatchable.was_ever_made or len(elements) < len(other):
        return set_of_keys([key for key in elements if key not in other or type(key) is Unmatchable])
    rest = OrderedSet(None, elements)
    for key in other:
        rest.pop(key, None)
    return rest


@SET.method("add(x: T) -> ()", mutates=True)
def add(elements: OrderedSet, x: Value) -> None:
    """Adds a copy of `x` unless it is present. It returns `()`, not whether it was new."""
    elements[freeze(x)] = None


@SET.method("remove(x: T) -> bool", mutates=True)
def remove(elements: OrderedSet, x: Value) -> bool:
    """Removes `x` and tells whether it was present."""
    key = freeze(x)
    note_removal(elements, key)
    return elements.pop(key, False) is None


@SET.method("clear() -> ()", mutates=True)
def clear(elements: OrderedSet) -> None:
    """Removes every element."""
    note_removal(elements, EVERY_KEY)
    elements.clear()
