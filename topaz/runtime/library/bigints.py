"""`BigInt`."""

from __future__ import annotations

from topaz.runtime.faults import TYPE_MISMATCH, Fault
from topaz.runtime.library.common import RADIXES, WHITE_SPACE, int_if_it_fits, split_sign
from topaz.runtime.library.declare import Table
from topaz.runtime.library.keyed import Keyed
from topaz.runtime.library.long_digits import from_digits, to_digits
from topaz.runtime.values import ERR, NONE, OK, SOME, Value

BIG_INT = Table("BigInt")


class BigInt(Keyed):
    """Python's `+`, `-`, `*` and comparisons on two of these are Topaz's."""

    __slots__ = ()
    type_name = "BigInt"

    def __add__(self, other: BigInt) -> BigInt:
        return BigInt(self.key + other.key)

    def __sub__(self, other: BigInt) -> BigInt:
        return BigInt(self.key - other.key)

    def __mul__(self, other: BigInt) -> BigInt:
        return BigInt(self.key * other.key)

    def __neg__(self) -> BigInt:
        return BigInt(-self.key)

    def __pos__(self) -> BigInt:
        return self

    def text(self) -> str:
        return to_digits(self.key, 10)


@BIG_INT.function("fromInt(n: int) -> BigInt")
def from_int(n: int) -> BigInt:
    """An int as a BigInt. `+`, `-`, `*` and the comparisons need a BigInt on both sides, and never overflow."""
    return BigInt(n)


@BIG_INT.function("parse(text: string, radix: int) -> Option<BigInt>")
def parse(text: str, radix: int) -> Value:
    """Reads an integer of any size in a radix from 2 to 36, ignoring white space around it. `None` otherwise."""
    parts = split_sign(text.strip(WHITE_SPACE), radix)
    return (SOME, BigInt(parts[0] * from_digits(parts[1], radix))) if parts else NONE


@BIG_INT.method("toString(radix: int) -> string")
def to_string(a: BigInt, radix: int) -> str:
    """The digits, in lower case. The radix is required; one outside 2..36 is fault TPZ5001."""
    if radix not in RADIXES:
        raise Fault(TYPE_MISMATCH, f"the radix of `BigInt.toString` must be in 2..36, found {radix}")
    return to_digits(a.key, radix)


@BIG_INT.method("toInt() -> Option<int>")
def to_int(a: BigInt) -> Value:
    """The same number as an int, or `None` if it needs more than 64 bits."""
    return int_if_it_fits(a.key)


@BIG_INT.method("div(other: BigInt) -> Result<BigInt, string>")
def div(a: BigInt, other: BigInt) -> Value:
    """The quotient, truncated toward zero. `Err` for a zero divisor. `/` does not work on a BigInt."""
    if not other.key:
        return (ERR, "BigInt.div: division by zero")
    return (OK, BigInt(a.key // other.key if (a.key < 0) == (other.key < 0) else -(-a.key // other.key)))


@BIG_INT.method("mod(other: BigInt) -> Result<BigInt, string>")
def mod(a: BigInt, other: BigInt) -> Value:
    """The remainder of `div`, which has the sign of this number. `Err` for a zero divisor."""
    if not other.key:
        return (ERR, "BigInt.mod: division by zero")
    return (OK, BigInt(a.key % (other.key if (a.key < 0) == (other.key < 0) else -other.key)))
