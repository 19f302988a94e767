"""`Map` and its members."""

from __future__ import annotations

from topaz.runtime.keys import freeze, thaw, thaw_all
from topaz.runtime.library.declare import Table
from topaz.runtime.listings import ENTRY, EVERY_KEY, note_removal
from topaz.runtime.values import NONE, OWN_KEYS, SOME, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from topaz.runtime.library.declare import Steps

MAP = Table("Map", "K", "V")

_ABSENT = object()


@MAP.function("new<K, V>() -> Map<K, V>")
def new() -> dict[Value, Value]:
    """An empty map. Later use does not decide its types: write `Map.new<string, int>()` or annotate the binding."""
    return {}


@MAP.function("ofEntries<K, V>(entries: Array<{ key: K, value: V }>) -> Map<K, V>")
def of_entries(entries: list[Value]) -> dict[Value, Value]:
    """A map of the entries, in their order. A repeated key keeps its first place and takes its last value."""
    return {key if type(key) in OWN_KEYS else freeze(key): value for _, key, value in entries}


@MAP.property("length: int")
def length(entries: dict[Value, Value]) -> int:
    """The number of entries."""
    return len(entries)


@MAP.property("keys: Array<K>")
def keys(entries: dict[Value, Value]) -> list[Value]:
    """A new array of the keys, in the order they were first inserted."""
    return thaw_all(entries)


@MAP.property("values: Array<V>")
def values(entries: dict[Value, Value]) -> list[Value]:
    """A new array of the values, in the order of `keys`."""
    return list(entries.values())


@MAP.property("entries: Array<{ key: K, value: V }>")
def entry_records(entries: dict[Value, Value]) -> list[Value]:
    """A new array of `{ key, value }` records, in the order of `keys`. `for` walks this, not the map itself."""
    return list(zip([ENTRY] * len(entries), thaw_all(entries), entries.values(), strict=True))


@MAP.method("isEmpty() -> bool")
def is_empty(entries: dict[Value, Value]) -> bool:
    """Whether there are no entries."""
    return not entries


@MAP.method("containsKey(k: K) -> bool")
def contains_key(entries: dict[Value, Value], k: Value) -> bool:
    """Whether there is an entry for `k`. `in` does not work on a map."""
    return freeze(k) in entries


@MAP.method("get(k: K) -> Option<V>")
def get(entries: dict[Value, Value], k: Value) -> Value:
    """The value for `k`, or `None`. It always wraps, so a stored `None` gives `Some(None)`."""
    value = entries.get(freeze(k), _ABSENT)
    return NONE if value is _ABSENT else (SOME, value)


@MAP.method("getOr(k: K, default: V) -> V")
def get_or(entries: dict[Value, Value], k: Value, default: Value) -> Value:
    """The value for `k`, or `default`, which is not stored."""
    return entries.get(freeze(k), default)


@MAP.method("mapValues<W>(f: (V) -> W) -> Map<K, W>")
def map_values(entries: dict[Value, Value], f: Value) -> Steps:
    """A new map with the same keys, in the same order, and `f` applied to each value."""
    mapped = {}
    for key, value in list(entries.items()):
        mapped[key] = yield f, (value,)
    return mapped


@MAP.method("filter(f: (K, V) -> bool) -> Map<K, V>")
def filter_entries(entries: dict[Value, Value], f: Value) -> Steps:
    """A new map of the entries for which `f` is true. `f` takes two arguments: the key and the value."""
    kept = {}
    for key, value in list(entries.items()):
        if (yield f, (thaw(key), value)):
            kept[key] = value
    return kept


@MAP.method("insert(k: K, v: V) -> ()", mutates=True)
def insert(entries: dict[Value, Value], k: Value, v: Value) -> None:
    """Adds an entry, or replaces the value of one in its place. The key is copied; the value is shared."""
    entries[freeze(k)] = v


@MAP.method("remove(k: K) -> Option<V>", mutates=True)
def remove(entries: dict[Value, Value], k: Value) -> Value:
    """Removes the entry for `k` and returns its value. `None` if there is none."""
    key = freeze(k)
    note_removal(entries, key)
    value = entries.pop(key, _ABSENT)
    return NONE if value is _ABSENT else (SOME, value)


@MAP.method("update(k: K, initial: V, f: (V) -> V) -> ()", mutates=True)
def update(entries: dict[Value, Value], k: Value, initial: Value, f: Value) -> Steps:
    """Stores `f` of the present value, or `initial` without calling `f` if `k` is absent.
    To count, write `m.update(word, 1, n => n + 1)`."""
    key = freeze(k)
    old = entries.get(key, _ABSENT)
    entries[key] = initial if old is _ABSENT else (yield f, (old,))


@MAP.method("clear() -> ()", mutates=True)
def clear(entries: dict[Value, Value]) -> None:
    """Removes every entry."""
    note_removal(entries, EVERY_KEY)
    entries.clear()
