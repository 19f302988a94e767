"""Integers of any size to and from digits. Python's conversions take quadratic time and refuse over 4,300 digits.

Long numbers are split in halves. Writing them goes through `decimal`, whose long division is fast where `int`'s is not.
"""

from __future__ import annotations

from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal, Overflow, Underflow

from topaz.runtime.library.common import DIGITS

EXACT = Context(prec=MAX_PREC, rounding=ROUND_HALF_EVEN, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[Overflow, Underflow])
"""Sums, products and integer quotients are never rounded in this context."""

_SHORT_DIGITS = 600
_SHORT_BITS = 2000
"""Both are within the lowest limit, 640 digits, that `int` can be configured with."""
_FORMATS = {2: "b", 8: "o", 16: "x"}


def from_digits(digits: str, radix: int) -> int:
    if len(digits) <= _SHORT_DIGITS or radix in _FORMATS:
        return int(digits, radix)
    low = len(digits) // 2
    weight: int = radix**low
    return from_digits(digits[:-low], radix) * weight + from_digits(digits[-low:], radix)


def to_digits(n: int, radix: int) -> str:
    if n < 0:
        return "-" + to_digits(-n, radix)
    if radix in _FORMATS:
        return format(n, _FORMATS[radix])
    if radix == 10:
        return str(n if n.bit_length() <= _SHORT_BITS else _as_decimal(n))
    enough = n.bit_length() // (radix.bit_length() - 1) + 1
    return _padded_digits(_as_decimal(n), radix, enough).lstrip("0") or "0"


def _as_decimal(n: int) -> Decimal:
    if n.bit_length() <= _SHORT_BITS:
        return Decimal(n)
    low = n.bit_length() // 2
    return EXACT.fma(_as_decimal(n >> low), EXACT.power(2, low), _as_decimal(n & (1 << low) - 1))


def _padded_digits(number: Decimal, radix: int, width: int) -> str:
    if width > _SHORT_DIGITS:
        low = width // 2
        upper, lower = EXACT.divmod(number, EXACT.power(radix, low))
        return _padded_digits(upper, radix, width - low) + _padded_digits(lower, radix, low)
    n = int(number)
    digits = []
    while n:
        n, digit = divmod(n, radix)
        digits.append(DIGITS[digit])
    return "".join(reversed(digits)).zfill(width)
