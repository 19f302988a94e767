"""Operators on values whose types the checker did not know, and the slow halves of the ones that it did."""

from __future__ import annotations

import math

from topaz.runtime import library
from topaz.runtime.compare import compare, contains, equal
from topaz.runtime.faults import (
    DIVISION_BY_ZERO,
    DUPLICATE_KEY,
    INDEX_OUT_OF_BOUNDS,
    INTEGER_OVERFLOW,
    NEGATIVE_EXPONENT,
    NO_MATCHING_ARM,
    TYPE_MISMATCH,
    ZERO_RANGE_STEP,
    Fault,
)
from topaz.runtime.keys import freeze, freeze_all, set_of_keys
from topaz.runtime.long_strings import LONG, appended
from topaz.runtime.render import excerpt
from topaz.runtime.values import INT_MAX, INT_MIN, OrderedSet, Range, Template, Value, describe_kind, kind_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

_LARGEST_EXPONENT = 2**32 - 1
_MOST_DECIMAL_DIGITS = 10**18 - 1
_EXACT_NUMBERS = ("BigInt", "Decimal")


def overflow(operation: str, result: int | None = None) -> NoReturn:
    exact = "" if result is None else f": the result would be {result}"
    raise Fault(INTEGER_OVERFLOW, f"integer overflow in `{operation}`{exact}, and an int has 64 bits")


def fit(result: int, operation: str) -> int:
    return result if INT_MIN <= result <= INT_MAX else overflow(operation, result)


def division_by_zero(operator: str) -> Fault:
    return Fault(DIVISION_BY_ZERO, f"integer {'division' if operator == '/' else 'remainder'} by zero")


def divide_ints(a: int, b: int) -> int:
    """Truncates toward zero, where Python rounds down."""
    if not b:
        raise division_by_zero("/")
    return fit(a // b if (a < 0) == (b < 0) else -(-a // b), "/")


def remainder_of_ints(a: int, b: int) -> int:
    """Has the dividend's sign, where Python's has the divisor's."""
    if not b:
        raise division_by_zero("%")
    if b == -1 and a == INT_MIN:
        overflow("%")
    return a % abs(b) if a >= 0 else -(-a % abs(b))


def power_of_ints(base: int, exponent: int) -> int:
    if exponent < 0:
        raise Fault(NEGATIVE_EXPONENT, f"an int cannot be raised to the negative power {exponent}")
    if exponent > _LARGEST_EXPONENT or (exponent > 63 and abs(base) > 1):
        overflow("**")
    power: int = base**exponent
    return power if INT_MIN <= power <= INT_MAX else overflow("**")


def divide_floats(a: float, b: float) -> float:
    if b:
        return a / b
    return math.nan if a != a or not a else math.copysign(math.inf, a) * math.copysign(1.0, b)


def power_of_floats(base: float, exponent: float) -> float:
    """C's `pow`, which Python refuses to follow to an infinity or a NaN."""
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and not exponent.is_integer():
            return math.nan
        return math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf


def _bad_operands(operator: str, *operands: Value) -> Fault:
    kinds = " and ".join(f"`{describe_kind(operand)}`" for operand in operands)
    return Fault(TYPE_MISMATCH, f"`{operator}` cannot be applied to {kinds}")


def _exactly(operator: str, *operands: Value) -> Value:
    """The operator on BigInts or on Decimals. Operands of any other kind are a fault."""
    kind = kind_of(operands[0])
    table = library.table(kind) if kind in _EXACT_NUMBERS and type(operands[0]) is type(operands[-1]) else None
    if table is None:
        raise _bad_operands(operator, *operands)
    return table.shared[operator if len(operands) == 2 else f"{operator}x"](*operands)


def add(a: Value, b: Value) -> Value:
    kind = type(a)
    if kind is type(b):
        if kind is int:
            return total if INT_MIN <= (total := a + b) <= INT_MAX else overflow("+", total)
        if kind is float or kind is str:
            return appended(a, b) if kind is str and len(a) >= LONG else a + b
    return _exactly("+", a, b)


def subtract(a: Value, b: Value) -> Value:
    kind = type(a)
    if kind is type(b):
        if kind is int:
            return rest if INT_MIN <= (rest := a - b) <= INT_MAX else overflow("-", rest)
        if kind is float:
            return a - b
    return _exactly("-", a, b)


def multiply(a: Value, b: Value) -> Value:
    kind = type(a)
    if kind is type(b):
        if kind is int:
            return product if INT_MIN <= (product := a * b) <= INT_MAX else overflow("*", product)
        if kind is float:
            return a * b
    return _exactly("*", a, b)


def _numeric(operator: str, cases: dict[type, Callable[[Value, Value], Value]]) -> Callable[[Value, Value], Value]:
    def apply(a: Value, b: Value) -> Value:
        if type(a) is not type(b) or type(a) not in cases:
            raise _bad_operands(operator, a, b)
        return cases[type(a)](a, b)

    return apply


def negate(a: Value) -> Value:
    if type(a) is int:
        return fit(-a, "-")
    if type(a) is float:
        return -a
    return _exactly("-", a)


def keep_sign(a: Value) -> Value:
    if type(a) is int or type(a) is float:
        return a
    return _exactly("+", a)


def invert(a: Value) -> bool:
    if type(a) is not bool:
        raise _bad_operands("!", a)
    return not a


def order(a: Value, b: Value) -> float:
    """Compares with 0 as `a` does with `b`, so it is a NaN if either is one."""
    if type(a) is float and type(b) is float and (a != a or b != b):
        return math.nan
    return compare(a, b)


def is_in(item: Value, collection: Value) -> bool:
    kind = type(collection)
    if isinstance(collection, list):
        return contains(collection, item)
    if kind is OrderedSet:
        return freeze(item) in collection
    if kind is Range and type(item) is int:
        return item in collection.items()
    raise _bad_operands("in", item, collection)


UNARY: dict[str, Callable[[Value], Value]] = {"-": negate, "+": keep_sign, "!": invert}
BINARY: dict[str, Callable[[Value, Value], Value]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": _numeric("/", {int: divide_ints, float: divide_floats}),
    "%": _numeric("%", {int: remainder_of_ints}),
    "**": _numeric("**", {int: power_of_ints, float: power_of_floats}),
    "==": equal,
    "!=": lambda a, b: not equal(a, b),
    "<": lambda a, b: order(a, b) < 0,
    "<=": lambda a, b: order(a, b) <= 0,
    ">": lambda a, b: order(a, b) > 0,
    ">=": lambda a, b: order(a, b) >= 0,
    "in": is_in,
}
"""All but `&&`, `||`, `??` and `>>`."""


def new_range(low: int, high: int, inclusive: bool, step: int) -> Range:
    if not step:
        raise Fault(ZERO_RANGE_STEP, "a range's step cannot be zero")
    return Range(low, high, inclusive, step)


def decimal_too_long() -> Fault:
    return Fault(TYPE_MISMATCH, f"a Decimal cannot have more than {_MOST_DECIMAL_DIGITS} digits")


def out_of_bounds(index: int, length: int) -> Fault:
    return Fault(INDEX_OUT_OF_BOUNDS, f"index {index} is out of bounds for an array of length {length}")


def checked_index(array: Value, index: Value) -> int:
    if not isinstance(array, list):
        raise Fault(TYPE_MISMATCH, f"only an Array can be indexed, found `{describe_kind(array)}`")
    if type(index) is not int:
        raise Fault(TYPE_MISMATCH, f"an index must be an `int`, found `{describe_kind(index)}`")
    if not 0 <= index < len(array):
        raise out_of_bounds(index, len(array))
    return index


def element_at(array: Value, index: Value) -> Value:
    position = checked_index(array, index)
    return array[position]


def spread_items(array: Value) -> list[Value]:
    if not isinstance(array, list):
        raise Fault(TYPE_MISMATCH, f"only an Array can be spread, found `{describe_kind(array)}`")
    return array


def new_set(elements: list[Value]) -> OrderedSet:
    return set_of_keys(freeze_all(elements))


def new_map(keys_and_values: list[Value]) -> dict[Value, Value]:
    """Of a literal or comprehension: each key is followed by its value, and none may come twice."""
    keys = keys_and_values[::2]
    frozen = freeze_all(keys)
    entries = dict(zip(frozen, keys_and_values[1::2], strict=True))
    if len(entries) < len(keys):
        seen = set()
        for key, stored in zip(keys, frozen, strict=True):
            if stored in seen:
                comes_twice(key)
            seen.add(stored)
    return entries


def comes_twice(key: Value) -> NoReturn:
    raise Fault(DUPLICATE_KEY, f"the key {excerpt(key)} comes twice in this map")


def no_arm(value: Value) -> NoReturn:
    raise Fault(NO_MATCHING_ARM, f"no arm of this `match` fits the value {excerpt(value)}")


def misfit(value: Value) -> Fault:
    return Fault(TYPE_MISMATCH, f"this pattern does not fit the value {excerpt(value)}")


def no_fit(value: Value) -> NoReturn:
    raise misfit(value)


def new_template(tag: str, parts: tuple[str, ...], rendered: list[str]) -> Template:
    if tag != "p":
        return Template(tag, parts, f"<{tag} template, {len(parts)} part(s), {len(rendered)} interpolation(s)>")
    text = "".join(part + value for part, value in zip(parts, [*rendered, ""], strict=True))
    return Template(tag, parts, text.replace("\\", "/"))
