"""Map keys and Set elements: deep snapshots that Python's `dict` matches exactly as Topaz's `==` would.

An int, string, `()`, `null`, Bytes or keyable library value is its own key, and so is a tuple value made only of those.
But Python takes `1`, `1.0`, `True` and `Decimal(1)` for one key, so the last three become tuples that start with their
type. It cannot hash a list, so that becomes a tuple that starts with `ARRAY_KEY`.
"""

from __future__ import annotations

from topaz.runtime.faults import NOT_COMPARABLE, Fault
from topaz.runtime.values import NONE, NOTHING, OWN_KEYS, SCALARS, Opaque, OrderedSet, Value, describe_kind

MAX_NODES = 100_000
MAX_DEPTH = 128

ARRAY_KEY = object()
_dict_of_keys = dict.fromkeys


class Unmatchable:
    """A key that holds a NaN. Each `freeze` makes a new one, which equals no other."""

    __slots__ = ("key",)
    was_ever_made = False

    def __init__(self, key: Value) -> None:
        Unmatchable.was_ever_made = True
        self.key = key


def freeze(value: Value) -> Value:
    kind = type(value)
    if kind in OWN_KEYS:
        return value
    if kind is tuple:
        for part in value[1:]:
            if type(part) not in OWN_KEYS:
                break
        else:
            return value
    elif kind is list and len(value) < MAX_NODES:
        for part in value:
            if type(part) not in OWN_KEYS:
                break
        else:
            return (ARRAY_KEY, *value)
    freezer = _Freezer()
    key = freezer.freeze(value, 0)
    return Unmatchable(key) if freezer.met_nan else key


bool_key = ((bool, False), (bool, True)).__getitem__


def array_key(own_keys: list[Value]) -> Value:
    """These three are `freeze`, for compiled code that knows the type and has counted the parts."""
    return (ARRAY_KEY, *own_keys)


def bool_array_key(flags: list[bool]) -> Value:
    return (ARRAY_KEY, *map(bool_key, flags))


def set_of_keys(keys: Value) -> OrderedSet:
    return OrderedSet(None, _dict_of_keys(keys))


def thaw(key: Value) -> Value:
    """The value that a key was made from. Its arrays are new."""
    if type(key) is not tuple:
        return thaw(key.key) if type(key) is Unmatchable else key
    head = key[0]
    if type(head) is type:
        return key[1]
    if head is ARRAY_KEY:
        return thaw_all(key[1:])
    for part in key:
        if type(part) is tuple:
            return tuple(map(thaw, key))
    return NONE if head is NOTHING else key


def thaw_all(keys: Value) -> list[Value]:
    """A new array of the values that these keys were made from."""
    return list(keys) if OWN_KEYS.issuperset(map(type, keys)) else list(map(thaw, keys))


def freeze_all(values: list[Value]) -> list[Value]:
    """May be `values` itself."""
    return values if OWN_KEYS.issuperset(map(type, values)) else list(map(freeze, values))


class _Freezer:
    __slots__ = ("budget", "met_nan")

    def __init__(self) -> None:
        self.budget = MAX_NODES - 1
        self.met_nan = False

    def freeze(self, value: Value, depth: int) -> Value:
        kind = type(value)
        if kind is tuple:
            return value if len(value) == 1 else (value[0], *self.parts(value[1:], depth + 1))
        if isinstance(value, list):
            return (ARRAY_KEY, *self.parts(value, depth + 1))
        if kind in OWN_KEYS or (isinstance(value, Opaque) and value.keyable):
            return value
        if kind in SCALARS:
            self.met_nan |= value != value
            return (kind, value)
        raise Fault(NOT_COMPARABLE, f"a `{describe_kind(value)}` value cannot be part of a Map key or Set element")

    def parts(self, parts: Value, depth: int) -> Value:
        self.budget -= len(parts)
        if self.budget < 0:
            raise Fault(NOT_COMPARABLE, f"a Map key or Set element may hold at most {MAX_NODES} values")
        if parts and depth > MAX_DEPTH:
            raise Fault(NOT_COMPARABLE, f"a Map key or Set element may be nested at most {MAX_DEPTH} deep")
        if OWN_KEYS.issuperset(map(type, parts)):
            return parts
        return [self.freeze(part, depth) for part in parts]
