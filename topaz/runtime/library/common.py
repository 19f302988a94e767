"""Rules that several tables share."""

from __future__ import annotations

from topaz.runtime.values import INT_MAX, INT_MIN, NONE, SOME, Value

WHITE_SPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
"""Unicode's White_Space. `str.strip` would also remove U+001C to U+001F."""

TRIMMED = " \t\n\r"
"""What `trim` and its kin remove."""

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
RADIXES = range(2, len(DIGITS) + 1)
_DIGITS_THAT_FIT_IN_ANY_RADIX = 12


def utf8(text: str) -> bytes:
    """A command-line argument that was not valid text holds surrogates, which must not raise here."""
    return text.encode("utf-8", "surrogatepass")


def item_at(sequence: Value, index: int) -> Value:
    return (SOME, sequence[index]) if 0 <= index < len(sequence) else NONE


def found_at(position: int) -> Value:
    return (SOME, position) if position >= 0 else NONE


def optional(value: Value) -> Value:
    """Python's `None` as Topaz's."""
    return NONE if value is None else (SOME, value)


def int_if_it_fits(n: int) -> Value:
    return (SOME, n) if INT_MIN <= n <= INT_MAX else NONE


def split_sign(text: str, radix: int) -> tuple[int, str] | None:
    """The sign (1 or -1) and significant digits of an integer: one optional sign, then ASCII digits of the radix."""
    digits = text[1:] if text.startswith(("+", "-")) else text
    if radix not in RADIXES or not digits or not digits.isascii() or digits.lower().strip(DIGITS[:radix]):
        return None
    return -1 if text[0] == "-" else 1, digits.lstrip("0") or "0"


def parse_int(text: str, radix: int = 10) -> int | None:
    """None unless the whole text is an integer that fits 64 bits."""
    # Python would also take `0x` and the like before the digits.
    if (
        len(text) <= _DIGITS_THAT_FIT_IN_ANY_RADIX
        and text.isalnum()
        and text.isascii()
        and text[0] != "0"
        and radix in RADIXES
    ):
        try:
            return int(text, radix)
        except ValueError:
            return None
    parts = split_sign(text, radix)
    if parts is None or len(parts[1]) > 64:
        return None
    n = parts[0] * int(parts[1], radix)
    return n if INT_MIN <= n <= INT_MAX else None


def parse_float(text: str) -> float | None:
    """None unless the whole text is ASCII digits with an optional sign, point and exponent. May be infinite."""
    if text.strip("0123456789+-.eE"):
        return None
    try:
        return float(text)
    except ValueError:
        return None
