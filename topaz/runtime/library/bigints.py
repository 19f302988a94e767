"""`BigInt`."""

from __future__ import annotations

from topaz.runtime.faults import TYPE_MISMATCH, Fault
from topaz.runtime.library.common import RADIXES, WHITE_SPACE, int_if_it_fits, split_sign
from topaz.runtime.library.declare import Table
from topaz.runtime.library.keyed import Keyed
from topaz.runtime.library.long_digits import from_digits, to_digits
from topaz.runtime.values import ERR, NONE, OK, SOME, Value

BIG_INT = Table("BigInt")

_SHORT_DIVISION_BITS = 8000


class BigInt(Keyed):
    __slots__ = ()
    type_name = "BigInt"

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


def divide(a: int, b: int) -> tuple[int, int]:
    """`divmod` of naturals at about the cost of a product. Python 3.11's own takes quadratic time."""
    excess = a.bit_length() - b.bit_length()
    if excess <= _SHORT_DIVISION_BITS or b.bit_length() <= _SHORT_DIVISION_BITS:
        return divmod(a, b)
    spare = b.bit_length() - excess - 2
    if spare <= 0:
        low = excess // 2
        upper, rest = divide(a >> low, b)
        lower, rest = divide(rest << low | a & (1 << low) - 1, b)
        return upper << low | lower, rest
    # The divisor's low bits can only lower the quotient, and only a little.
    quotient = divide(a >> spare, b >> spare)[0]
    rest = a - quotient * b
    while rest < 0:
        quotient, rest = quotient - 1, rest + b
    return quotient, rest


def _quotient(a: int, b: int) -> int:
    quotient = divide(abs(a), abs(b))[0]
    return quotient if (a < 0) == (b < 0) else -quotient


def _remainder(a: int, b: int) -> int:
    remainder = divide(abs(a), abs(b))[1]
    return -remainder if a < 0 else remainder


@BIG_INT.method("div(other: BigInt) -> Result<BigInt, string>")
def div(a: BigInt, other: BigInt) -> Value:
    """The quotient, truncated toward zero. `Err` for a zero divisor. `/` does not work on a BigInt."""
    return (OK, BigInt(_quotient(a.key, other.key))) if other.key else (ERR, BIG_INT.shared["// by zero"])


@BIG_INT.method("mod(other: BigInt) -> Result<BigInt, string>")
def mod(a: BigInt, other: BigInt) -> Value:
    """The remainder of `div`, which has the sign of this number. `Err` for a zero divisor."""
    return (OK, BigInt(_remainder(a.key, other.key))) if other.key else (ERR, BIG_INT.shared["% by zero"])


BIG_INT.shared = {
    "new": BigInt,
    "+": lambda a, b: BigInt(a.key + b.key),
    "-": lambda a, b: BigInt(a.key - b.key),
    "*": lambda a, b: BigInt(a.key * b.key),
    "-x": lambda a: BigInt(-a.key),
    "+x": lambda a: a,
    "//": _quotient,
    "%": _remainder,
    "// by zero": "BigInt.div: division by zero",
    "% by zero": "BigInt.mod: division by zero",
    "short": 1 << _SHORT_DIVISION_BITS,
}
