"""`==`, `in`, order and sorting.

Python's own comparisons differ from these: `1 == 1.0 == True`, a NaN equals itself inside a list, and nothing bounds
the walk. They are used only after a look at the values shows that none of that can matter.
"""

from __future__ import annotations

from _functools import cmp_to_key, partial  # type: ignore[import-not-found]  # `functools` would import `collections`

from topaz.runtime.faults import NOT_COMPARABLE, Fault
from topaz.runtime.values import ORDERED_SCALARS, SCALARS, Opaque, Value, describe_kind, kind_of

MAX_PAIRS = 100_000
MAX_DEPTH = 128

_PLAIN_KEYS = ({int}, {str})
_DIFFERENT = -1
_WORTH_A_SCAN = 16
_INSERTION_SORT_LIMIT = 20
"""Up to this length the language defines where a NaN ends up."""


def equal(a: Value, b: Value) -> bool:
    kind = type(a)
    if kind in SCALARS:
        return kind is type(b) and a == b
    return _match(a, b, 0, MAX_PAIRS - 1) != _DIFFERENT


def _match(a: Value, b: Value, depth: int, budget: int) -> int:
    """What is left of the budget, or `_DIFFERENT`. The pair itself is already paid for, and `a` is no scalar."""
    kind = type(a)
    if kind is tuple:
        if type(b) is not tuple or a[0] is not b[0]:
            return _DIFFERENT
        first = 1
    elif isinstance(a, list):
        if not isinstance(b, list) or len(a) != len(b):
            return _DIFFERENT
        if _WORTH_A_SCAN <= len(a) <= budget and depth < MAX_DEPTH and {*map(type, [*a, *b])} in ({int}, {str}, {bool}):
            return budget - len(a) if a == b else _DIFFERENT
        first = 0
    elif kind_of(a) != kind_of(b):
        return _DIFFERENT
    elif isinstance(a, Opaque) and a.comparable:
        return budget if a == b else _DIFFERENT
    else:
        raise Fault(NOT_COMPARABLE, f"`{describe_kind(a)}` values cannot be compared for equality")
    for position in range(first, len(a)):
        budget -= 1
        if budget < 0 or depth >= MAX_DEPTH:
            raise _over_budget()
        left = a[position]
        right = b[position]
        if type(left) in SCALARS:
            if type(left) is not type(right) or left != right:
                return _DIFFERENT
        elif (budget := _match(left, right, depth + 1, budget)) == _DIFFERENT:
            return _DIFFERENT
    return budget


def _over_budget() -> Fault:
    return Fault(
        NOT_COMPARABLE,
        f"these values are too large to compare: the limit is {MAX_PAIRS} parts and {MAX_DEPTH} levels of nesting",
    )


def contains(items: list[Value], x: Value) -> bool:
    return x in items if type(x) is str else index_of(items, x) >= 0


def index_of(items: list[Value], x: Value) -> int:
    """The first position whose element `== x`, or -1."""
    if not _equals_itself(x):
        return next((position for position, item in enumerate(items) if equal(item, x)), -1)
    # No comparison with such an `x` can fault, and Python's search finds every match, along with a few false ones.
    position = -1
    try:
        while True:
            position = items.index(x, position + 1)
            if equal(items[position], x):
                return position
    except ValueError:
        return -1


def _equals_itself(value: Value) -> bool:
    try:
        return equal(value, value)
    except Fault:
        return False


def compare(a: Value, b: Value) -> int:
    """-1, 0 or 1. A NaN ties with every float."""
    kind = type(a)
    if kind in ORDERED_SCALARS and kind is type(b):
        return -1 if a < b else 1 if b < a else 0
    if kind is tuple and type(b) is tuple and a[0] is b[0] and a[0].declaration:
        # Most records are decided by their scalar fields, with no need to count the budget.
        for position in range(1, len(a)):
            left, right = a[position], b[position]
            if type(left) is not type(right) or type(left) not in ORDERED_SCALARS:
                break
            if left < right or right < left:
                return -1 if left < right else 1
        else:
            return 0
    return _order(a, b, 0, [MAX_PAIRS])


def _order(a: Value, b: Value, depth: int, budget: list[int]) -> int:
    budget[0] -= 1
    if budget[0] < 0 or depth > MAX_DEPTH:
        raise _over_budget()
    kind = type(a)
    if kind is type(b):
        if kind in ORDERED_SCALARS or (isinstance(a, Opaque) and a.keyable):
            return -1 if a < b else 1 if b < a else 0
        if kind is tuple and a[0].declaration and a[0].declaration is b[0].declaration:
            if a[0] is not b[0]:
                return -1 if a[0] < b[0] else 1
            for position in range(1, len(a)):
                if order := _order(a[position], b[position], depth + 1, budget):
                    return order
            return 0
    left, right = describe_kind(a), describe_kind(b)
    if kind_of(a) == kind_of(b) == "Date":  # one of them is of the year 0, which has a class of its own
        return -1 if a < b else 1
    if left == right:
        raise Fault(NOT_COMPARABLE, f"`{left}` values have no order")
    raise Fault(NOT_COMPARABLE, f"`{left}` and `{right}` values cannot be ordered against each other")


def sort_values(items: list[Value]) -> list[Value]:
    """A new array, ascending and stable."""
    return sorted(items) if _sort_natively(items) else [items[position] for position in _exact_order(items)]


def sort_by_keys(items: list[Value], keys: list[Value]) -> list[Value]:
    """A new array in the order of `keys`, which has one key for each item."""
    if _sort_natively(keys):
        return sort_by_plain_keys(items, keys)
    return [items[position] for position in _exact_order(keys)]


def sort_by_plain_keys(items: list[Value], keys: list[Value]) -> list[Value]:
    """For keys that Python orders as Topaz does."""
    # Python asks for each item's key once, in order, and `next` takes the item for a default that it never needs.
    return sorted(items, key=partial(next, iter(keys)))


def _exact_order(keys: list[Value]) -> list[int]:
    order = list(range(len(keys)))
    if len(keys) > _INSERTION_SORT_LIMIT:
        return sorted(order, key=list(map(cmp_to_key(compare), keys)).__getitem__)
    for position in range(1, len(keys)):
        while position and compare(keys[order[position]], keys[order[position - 1]]) < 0:
            order[position - 1], order[position] = order[position], order[position - 1]
            position -= 1
    return order


def _sort_natively(keys: list[Value]) -> bool:
    """Whether the keys, and field by field their parts, are of one orderable kind with no NaN among them."""
    kinds = {*map(type, keys)}
    if kinds in _PLAIN_KEYS or (kinds == {float} and (total := sum(keys)) == total):
        return True
    columns: list[Value] = [keys] if keys else []
    for column in columns:
        kind, *other_kinds = set(map(type, column))
        # Each column stands for one part of a key, so with few of them no comparison can pass the budget.
        if other_kinds or len(columns) > MAX_DEPTH:
            return False
        if kind is tuple:
            by_shape: dict[Value, list[Value]] = {}
            for key in column:
                by_shape.setdefault(key[0], []).append(key)
            declarations = {shape.declaration for shape in by_shape}
            if len(declarations) > 1 or None in declarations:
                return False
            for group in by_shape.values():
                columns += ([key[position] for key in group] for position in range(1, len(group[0])))
        elif kind is float:
            if any(map(float.__ne__, column, column)):
                return False
        elif kind not in ORDERED_SCALARS and not (issubclass(kind, Opaque) and kind.keyable):
            return False
    return True
