"""`Math`. Nothing here faults, though Python raises for several of the same arguments."""

from __future__ import annotations

import math

from topaz.runtime.library.common import WHITE_SPACE, parse_float
from topaz.runtime.library.declare import Table
from topaz.runtime.render import render_float
from topaz.runtime.values import ERR, OK, Value

MATH = Table("Math")
MATH.shared = {"sin": math.sin, "cos": math.cos, "tan": math.tan}


@MATH.function("sqrt(x: float) -> Result<float, string>")
def sqrt(x: float) -> Value:
    """The square root, as a Result: `Err` for a negative number or NaN."""
    if x >= 0:
        return (OK, math.sqrt(x))
    return (ERR, f"Math.sqrt: domain error (argument {render_float(x).removesuffix('.0')} is negative)")


@MATH.function("abs(x: float) -> float")
def absolute(x: float) -> float:
    """The magnitude of a float. For an int, write `n.atLeast(-n)`."""
    return abs(x)


@MATH.function("floor(x: float) -> float")
def floor(x: float) -> float:
    """The greatest whole number not above `x`, still as a float."""
    return math.copysign(math.floor(x), x) if math.isfinite(x) else x


@MATH.function("ceil(x: float) -> float")
def ceil(x: float) -> float:
    """The least whole number not below `x`, still as a float."""
    return math.copysign(math.ceil(x), x) if math.isfinite(x) else x


@MATH.function("round(x: float) -> float")
def round_half_away(x: float) -> float:
    """The nearest whole number, still as a float. A tie goes away from zero: `2.5` gives `3.0`."""
    fraction, whole = math.modf(x)
    return whole + math.copysign(1.0, x) if abs(fraction) >= 0.5 else whole


@MATH.function("sin(x: float) -> float")
def sin(x: float) -> float:
    """The sine of an angle in radians. NaN for an infinity."""
    return math.sin(x) if math.isfinite(x) else math.nan


@MATH.function("cos(x: float) -> float")
def cos(x: float) -> float:
    """The cosine of an angle in radians. NaN for an infinity."""
    return math.cos(x) if math.isfinite(x) else math.nan


@MATH.function("tan(x: float) -> float")
def tan(x: float) -> float:
    """The tangent of an angle in radians. NaN for an infinity."""
    return math.tan(x) if math.isfinite(x) else math.nan


@MATH.function("isNaN(x: float) -> bool")
def is_nan(x: float) -> bool:
    """Whether `x` is NaN, which `==` cannot tell."""
    return x != x


@MATH.function("isFinite(x: float) -> bool")
def is_finite(x: float) -> bool:
    """False for NaN and the infinities."""
    return math.isfinite(x)


@MATH.function("parseFloat(s: string) -> Result<float, string>")
def read_float(s: str) -> Value:
    """Reads a number such as `7`, `-.5` or `1e3`, ignoring white space around it.
    `Err` for anything else, including `inf`, `nan` and a number too large for a float."""
    x = parse_float(s.strip(WHITE_SPACE))
    if x is None or math.isinf(x):
        return (ERR, f"Math.parseFloat: could not parse `{s}` as a float")
    return (OK, x)


@MATH.function("min(a: float, b: float) -> float")
def least(a: float, b: float) -> float:
    """The smaller of two floats; `b` if they tie or either is NaN. For ints, use `a.atMost(b)`."""
    return a if a < b else b


@MATH.function("max(a: float, b: float) -> float")
def greatest(a: float, b: float) -> float:
    """The larger of two floats; `b` if they tie or either is NaN. For ints, use `a.atLeast(b)`."""
    return a if a > b else b
