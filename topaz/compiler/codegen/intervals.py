"""Bounds on an int, and arithmetic on bounds.

A counter that moves in small steps has no bound that arithmetic can find, yet it cannot overflow: from within 2^60,
by steps of at most 2^10, it needs 2^50 of them to pass 2^61, which is more than a year of CPython. `CREEP` is the
bound of such a value. It survives adding a small step; to all other arithmetic it is just the number 2^61.
"""

from topaz.runtime.values import INT_MAX, INT_MIN

Interval = tuple[int, int]

BITS = 64
ANY: Interval = (INT_MIN, INT_MAX)
LENGTH: Interval = (0, 2**48)
"""No machine has the memory for more."""


class _Creep(int):
    pass


CREEP, NEGATIVE_CREEP = _Creep(2**61), _Creep(-(2**61))
_CREEP_START, _CREEP_STEP = 2**60, 2**10


def _negated(bound: int) -> int:
    return NEGATIVE_CREEP if bound is CREEP else CREEP if bound is NEGATIVE_CREEP else -bound


def _upper_of_either(a: int, b: int) -> int:
    if a is CREEP or b is CREEP:
        other = b if a is CREEP else a
        return CREEP if other is CREEP or other <= _CREEP_START else max(other, int(CREEP))
    return max(a, b)


def _upper_of_sum(a: int, b: int) -> int:
    return CREEP if (a is CREEP and b <= _CREEP_STEP) or (b is CREEP and a <= _CREEP_STEP) else a + b


def negate(a: Interval) -> Interval:
    return _negated(a[1]), _negated(a[0])


def either(a: Interval, b: Interval) -> Interval:
    return _negated(_upper_of_either(_negated(a[0]), _negated(b[0]))), _upper_of_either(a[1], b[1])


def same(a: Interval, b: Interval) -> bool:
    return a == b and type(a[0]) is type(b[0]) and type(a[1]) is type(b[1])


def _next_upper(bound: int) -> int:
    if bound <= 1:
        return max(bound, 0)
    return CREEP if bound is CREEP or bound <= _CREEP_START else INT_MAX + 1


def widen(old: Interval, new: Interval) -> Interval:
    """Takes each bound that has moved up a short ladder, so that the search for bounds ends."""
    low = new[0] if new[0] == old[0] and type(new[0]) is type(old[0]) else _negated(_next_upper(_negated(new[0])))
    high = new[1] if new[1] == old[1] and type(new[1]) is type(old[1]) else _next_upper(new[1])
    return clamp((low, high))


def clamp(a: Interval) -> Interval:
    """What is left once overflow has been ruled out."""
    return min(max(a[0], INT_MIN), INT_MAX), max(min(a[1], INT_MAX), INT_MIN)


def add(a: Interval, b: Interval) -> Interval:
    return _negated(_upper_of_sum(_negated(a[0]), _negated(b[0]))), _upper_of_sum(a[1], b[1])


def multiply(a: Interval, b: Interval) -> Interval:
    corners = [x * y for x in a for y in b]
    return min(corners), max(corners)


def divide(a: Interval, b: Interval) -> Interval:
    if b[0] >= 0:
        least = max(b[0], 1)
        return (a[0], a[1]) if least == 1 and a[0] <= 0 <= a[1] else (-(max(-a[0], 0) // least), max(a[1], 0) // least)
    size = max(-a[0], a[1], 0) + 0
    return -size, size


def remainder(a: Interval, b: Interval) -> Interval:
    size = max(-b[0], b[1], 1) - 1
    return max(min(a[0], 0), -size), min(max(a[1], 0), size)


def power(a: Interval, b: Interval) -> Interval:
    """A negative exponent is a fault, and so is a vast one, whatever the base."""
    size: int = max(-a[0], a[1], 1) ** max(b[1], 0) if b[1] < BITS else 2**BITS
    return 0 if a[0] >= 0 else -size, size


def apply(operator: str, a: Interval, b: Interval) -> Interval:
    """The bounds of the exact result, which may lie beyond 64 bits."""
    if operator == "**":
        return power(a, b)
    if operator in "+-":
        return add(a, b if operator == "+" else negate(b))
    return {"*": multiply, "/": divide, "%": remainder}[operator](a, b)


def _upper_of_both(own: int, limit: int, strictly: bool) -> int:
    if limit is CREEP:
        return own if own < CREEP else CREEP
    limit -= strictly
    # A counter is worth more as a counter than with a bound that its next step would pass.
    return own if own is CREEP and limit > _CREEP_START else min(own, limit)


def narrow(a: Interval, operator: str, b: Interval) -> Interval | None:
    """What is left of `a` where `a operator b` holds; None if nothing is."""
    low, high = a
    if operator in ("<", "<=", "=="):
        high = _upper_of_both(high, b[1], operator == "<")
    if operator in (">", ">=", "=="):
        low = _negated(_upper_of_both(_negated(low), _negated(b[0]), operator == ">"))
    if operator == "!=" and b[0] == b[1] and abs(b[0]) < _CREEP_START:
        low, high = low + 1 if low == b[0] else low, high - 1 if high == b[0] else high
    return (low, high) if low <= high else None
