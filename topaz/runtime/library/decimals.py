"""`Decimal` and `RoundingMode`, on Python's `decimal` with its precision lifted.

A value may have trailing zeros or be a negative zero. Neither affects comparing, so they go only when it is read.
"""

from __future__ import annotations

import decimal
from decimal import Decimal

from topaz.runtime.faults import TYPE_MISMATCH, Fault
from topaz.runtime.library.declare import Table
from topaz.runtime.library.long_digits import EXACT
from topaz.runtime.operators import decimal_too_long
from topaz.runtime.values import ERR, INT_MAX, INT_MIN, NONE, OK, SOME, Opaque, Value, adopt

DECIMAL = Table("Decimal")
ROUNDING_MODE = Table("RoundingMode")

MAX_SCALE = 2**32 - 1
MAX_QUOTIENT_DIGITS = 10_000_000
"""A scale alone can ask for gigabytes of `1 / 3`."""

_LAST_PLACES = {scale: EXACT.scaleb(1, -scale) for scale in range(65)}
"""For the scales at which padding with zeros costs less than finding out that there is nothing to round."""


def _multiply(a: Decimal, b: Decimal) -> Decimal:
    try:
        # Trailing zeros would pile up from one product to the next.
        return EXACT.normalize(EXACT.multiply(a, b))
    except decimal.DecimalException:
        raise decimal_too_long() from None


DECIMAL.shared = {
    "new": Decimal,
    "+": EXACT.add,
    "-": EXACT.subtract,
    "*": _multiply,
    "-x": Decimal.copy_negate,
    "+x": lambda x: x,
    # Python's own operators round as the thread's context says, so compiled code runs within this one.
    "exact operators": lambda: decimal.localcontext(EXACT),
    **{f"last place {scale}": last_place for scale, last_place in _LAST_PLACES.items()},
}


class RoundingMode(Opaque):
    """There is one instance of each."""

    __slots__ = ("name", "rounding")
    type_name = "RoundingMode"
    comparable = True

    def __init__(self, name: str, rounding: str) -> None:
        self.name = name
        self.rounding = rounding

    def render(self) -> str:
        return f"RoundingMode.{self.name}"


def _declare_mode(name: str, rounding: str, doc: str) -> RoundingMode:
    mode = RoundingMode(name, rounding)

    def constant() -> RoundingMode:
        return mode

    constant.__doc__ = doc
    ROUNDING_MODE.constant(f"{name}: RoundingMode")(constant)
    return mode


_declare_mode("Down", decimal.ROUND_FLOOR, "Toward minus infinity, not toward zero: -2.1 gives -3.")
_declare_mode("Up", decimal.ROUND_CEILING, "Toward plus infinity: 2.1 gives 3, and -2.5 gives -2.")
_declare_mode("TowardZero", decimal.ROUND_DOWN, "Drops the extra digits: -2.5 gives -2.")
_declare_mode("AwayFromZero", decimal.ROUND_UP, "Away from zero: -2.1 gives -3.")
_declare_mode("HalfUp", decimal.ROUND_HALF_UP, "To the nearest; a tie goes away from zero: 2.5 gives 3.")
HALF_EVEN = _declare_mode("HalfEven", decimal.ROUND_HALF_EVEN, "To the nearest; a tie goes to even: 2.5 gives 2.")


def _require_scale(scale: int) -> None:
    if not 0 <= scale <= MAX_SCALE:
        raise Fault(TYPE_MISMATCH, f"the scale of a Decimal must be in 0..{MAX_SCALE}, found {scale}")


@DECIMAL.function("fromInt(n: int) -> Decimal")
def from_int(n: int) -> Decimal:
    """An int as a Decimal. `+`, `-`, `*` and the comparisons need a Decimal on both sides, and are exact."""
    return Decimal(n)


@DECIMAL.function("parse(text: string) -> Option<Decimal>")
def parse(text: str) -> Value:
    """Reads a number such as `12`, `-4.50` or `.5`. `None` for `5.`, an exponent or white space around it."""
    unsigned = text[1:] if text and text[0] in "+-" else text
    if not text.isascii() or not unsigned.replace(".", "", 1).isdigit() or text[-1] == ".":
        return NONE
    return (SOME, Decimal(text))


@DECIMAL.method("toString() -> string")
def to_string(x: Decimal) -> str:
    """The digits, never with an exponent or trailing fractional zeros: `4.50` is `4.5`."""
    text = str(x)
    if "E" in text or "e" in text:
        text = format(EXACT.normalize(x), "f")
    elif "." in text:
        text = text.rstrip("0").removesuffix(".")
    return text if x else "0"


adopt(Decimal, "Decimal", to_string, is_own_key=False)


@DECIMAL.method("scale() -> int")
def scale_of(x: Decimal) -> int:
    """The number of fractional digits, without trailing zeros."""
    return max(-int(EXACT.normalize(x).as_tuple().exponent), 0)


@DECIMAL.method("toInt() -> Option<int>")
def to_int(x: Decimal) -> Value:
    """The same number as an int. `None` if it has a fraction or needs more than 64 bits: it never truncates."""
    return (SOME, int(x)) if INT_MIN <= x <= INT_MAX and x == int(x) else NONE


@DECIMAL.method("round(scale: int, mode: RoundingMode = RoundingMode.HalfEven) -> Decimal")
def round_to(x: Decimal, scale: int, mode: RoundingMode = HALF_EVEN) -> Decimal:
    """Rounded to at most `scale` fractional digits. It never pads with zeros. A negative scale is fault TPZ5001."""
    last_place = _LAST_PLACES.get(scale)
    if last_place is None:
        _require_scale(scale)
        if scale >= scale_of(x):
            return x
        last_place = EXACT.scaleb(1, -scale)
    return x.quantize(last_place, mode.rounding, EXACT)


def _division_context(digits: int) -> decimal.Context:
    """With a digit to spare, ROUND_05UP leaves a second rounding the result that the exact quotient would have had."""
    context = EXACT.copy()
    context.clear_flags()
    context.prec, context.rounding = digits + 1, decimal.ROUND_05UP
    return context


_USUAL_QUOTIENT_DIGITS = 27
_USUAL_DIVISION = _division_context(_USUAL_QUOTIENT_DIGITS)


@DECIMAL.method(
    "div(other: Decimal, scale: int, mode: RoundingMode = RoundingMode.HalfEven) -> Result<Decimal, string>"
)
def div(x: Decimal, other: Decimal, scale: int, mode: RoundingMode = HALF_EVEN) -> Value:
    """The exact quotient, rounded once to `scale` fractional digits. `Err` for a zero divisor.
    A result of more than ten million digits is fault TPZ5001."""
    last_place = _LAST_PLACES.get(scale)
    if last_place is None:
        _require_scale(scale)
    if not other:
        return (ERR, "Decimal.div: division by zero")
    digits = x.adjusted() - other.adjusted() + 1 + scale
    if last_place is not None and digits <= _USUAL_QUOTIENT_DIGITS:
        return (OK, _USUAL_DIVISION.divide(x, other).quantize(last_place, mode.rounding, EXACT))
    context = _division_context(min(max(digits, 0), MAX_QUOTIENT_DIGITS))
    quotient = context.divide(x, other)
    if digits > MAX_QUOTIENT_DIGITS and context.flags[decimal.Inexact]:
        raise Fault(TYPE_MISMATCH, f"the quotient would have more than {MAX_QUOTIENT_DIGITS} digits; use a lower scale")
    return (OK, round_to(quotient, scale, mode))
