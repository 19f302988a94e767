"""`Array` and its members."""

from __future__ import annotations

from topaz.runtime.compare import index_of, sort_by_keys, sort_values
from topaz.runtime.faults import INDEX_OUT_OF_BOUNDS, Fault
from topaz.runtime.library.common import found_at
from topaz.runtime.library.declare import Table
from topaz.runtime.library.prelude import filter_items, map_items, reduce_items
from topaz.runtime.render import render
from topaz.runtime.values import NONE, SOME, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from topaz.runtime.library.declare import Steps

ARRAY = Table("Array", "T")


@ARRAY.function("of<T>(...items: T) -> Array<T>")
def of(items: list[Value]) -> list[Value]:
    """A new array of the arguments. Unlike in an array literal, they must all have one type."""
    return items


@ARRAY.property("length: int")
def length(items: list[Value]) -> int:
    """The number of elements."""
    return len(items)


@ARRAY.method("get(i: int) -> Option<T>")
def get(items: list[Value], i: int) -> Value:
    """The element at `i`, or `None` where `xs[i]` would fault: below 0 or past the end."""
    return (SOME, items[i]) if 0 <= i < len(items) else NONE


@ARRAY.method("indexOf(x: T) -> Option<int>")
def position_of(items: list[Value], x: Value) -> Value:
    """The first position whose element `== x`, or `None`. Elements that `==` cannot compare are fault TPZ5007."""
    return found_at(index_of(items, x))


@ARRAY.method("slice(start: int, end: int) -> Array<T>")
def slice_items(items: list[Value], start: int, end: int) -> Value:
    """A new array of the elements from `start` up to but not including `end`.
    Both bounds are clamped to the array, so a negative one means 0 and does not count from the end."""
    return items[start if start > 0 else 0 : end if end > 0 else 0]


@ARRAY.method("join(sep: string) -> string")
def join(items: list[Value], sep: str) -> str:
    """The elements, each as interpolation shows it, with `sep` between them. They need not be strings."""
    try:
        return sep.join(items)
    except TypeError:
        return sep.join(map(render, items))


@ARRAY.method("map<U>(f: (T) -> U) -> Array<U>")
def mapped(items: list[Value], f: Value) -> Steps:
    """A new array of `f` applied to each element. `f` is not given the index."""
    return map_items(items, f)


@ARRAY.method("filter(f: (T) -> bool) -> Array<T>")
def filtered(items: list[Value], f: Value) -> Steps:
    """A new array of the elements for which `f` is true."""
    return filter_items(items, f)


@ARRAY.method("reduce<U>(initial: U, f: (U, T) -> U) -> U")
def reduced(items: list[Value], initial: Value, f: Value) -> Steps:
    """Folds the elements from the left. `initial` comes before `f`, and is the result for an empty array."""
    return reduce_items(items, initial, f)


@ARRAY.method("sorted() -> Array<T>")
def sorted_items(items: list[Value]) -> list[Value]:
    """A new array in ascending order; equal elements keep their order. Strings go by code point, so `Z` < `a`."""
    return sort_values(items)


@ARRAY.method("sortedBy<K>(f: (T) -> K) -> Array<T>")
def sorted_by(items: list[Value], f: Value) -> Steps:
    """A new array in ascending order of the key that `f` gives; equal keys keep their order.
    `f` is not a comparator. For a key of several parts, return a declared record."""
    items = list(items)
    return sort_by_keys(items, (yield from map_items(items, f)))


@ARRAY.method("push(x: T) -> ()", mutates=True)
def push(items: list[Value], x: Value) -> None:
    """Appends one element."""
    items.append(x)


@ARRAY.method("pop() -> Option<T>", mutates=True)
def pop(items: list[Value]) -> Value:
    """Removes and returns the last element. `None` if the array is empty."""
    return (SOME, items.pop()) if items else NONE


@ARRAY.method("insert(index: int, value: T) -> ()", mutates=True)
def insert(items: list[Value], index: int, value: Value) -> None:
    """Puts `value` at `index` and moves the later elements up. An index outside 0..length is fault TPZ4001."""
    if not 0 <= index <= len(items):
        raise Fault(INDEX_OUT_OF_BOUNDS, f"cannot insert at index {index} in an array of length {len(items)}")
    items.insert(index, value)


@ARRAY.method("removeAt(index: int) -> Option<T>", mutates=True)
def remove_at(items: list[Value], index: int) -> Value:
    """Removes and returns the element at `index`. `None`, and no change, if there is none."""
    if not 0 <= index < len(items):
        return NONE
    removed = items[index]
    del items[index]  # not `pop`, which a deque or a `Queue` does not take a position for (`codegen.stand_ins`)
    return (SOME, removed)


@ARRAY.method("clear() -> ()", mutates=True)
def clear(items: list[Value]) -> None:
    """Removes every element."""
    items.clear()


@ARRAY.method("reverse() -> ()", mutates=True)
def reverse(items: list[Value]) -> None:
    """Reverses the array in place. It returns `()`, not the array."""
    items.reverse()


@ARRAY.method("sort() -> ()", mutates=True)
def sort(items: list[Value]) -> None:
    """As `sorted`, in place."""
    items[:] = sort_values(items)


@ARRAY.method("sortBy<K>(f: (T) -> K) -> ()", mutates=True)
def sort_by(items: list[Value], f: Value) -> Steps:
    """As `sortedBy`, in place. Changes that `f` makes to this array are lost."""
    items[:] = yield from sorted_by(items, f)


@ARRAY.method("retain(f: (T) -> bool) -> ()", mutates=True)
def retain(items: list[Value], f: Value) -> Steps:
    """As `filter`, in place. Changes that `f` makes to this array are lost."""
    items[:] = yield from filter_items(items, f)
