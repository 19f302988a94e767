"""Number syntax, BigInt, Decimal and Date."""

import datetime
import math
import re
import sys
from fractions import Fraction

import pytest
from library_calls import call, ok, or_none, rounds, text_of

from topaz.runtime.faults import Fault
from topaz.runtime.library.bigints import divide
from topaz.runtime.operators import BINARY, UNARY

PIECES = [*"0019+-._eE x٣\x1c\xa0", "9223372036854775807", "inf"]


@pytest.fixture
def python_int():
    """`int` with no limit on digits, while the library runs under the lowest limit there is."""

    def convert(text, radix):
        sys.set_int_max_str_digits(0)
        try:
            return int(text, radix)
        finally:
            sys.set_int_max_str_digits(640)

    before = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)
    yield convert
    sys.set_int_max_str_digits(before)


def test_each_number_parser_accepts_exactly_its_syntax():
    for rng in rounds(6000):
        text = text_of(rng, PIECES, 4)
        bare = text.strip(" \xa0")
        whole = re.fullmatch("[+-]?[0-9]+", bare) and int(bare)
        assert or_none(call("toInt", text)) == (whole if whole is None or -(2**63) <= whole < 2**63 else None), text
        assert getattr(or_none(call("BigInt.parse", text, 10)), "key", None) == whole, text
        real = re.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?", bare) and float(bare)
        assert or_none(call("Math.parseFloat", text)) == (None if real in (math.inf, -math.inf) else real), text
        exact = re.fullmatch(r"[+-]?([0-9]+|[0-9]*\.[0-9]+)", text) and Fraction(text)
        assert or_none(call("Decimal.parse", text)) == exact, text


def test_bigint_digits_match_python_in_every_radix(python_int):
    for radix, rng in enumerate(rounds(35), 2):
        for length in (1, 40, 600, 601, 5000):
            digits = rng.choices("0000123456789abcdefghijklmnopqrstuvwxyz"[: radix + 3], k=length - 1)
            text = rng.choice(["1", "-1"]) + "".join(digits)
            number = ok(call("BigInt.parse", text.upper(), radix))
            assert number.key == python_int(text, radix)
            assert call("BigInt.toString", number, radix) == text
        assert call("BigInt.toString", call("BigInt.fromInt", 0), radix) == "0"


def test_bigint_division_truncates():
    for rng in rounds(500):
        m, n = rng.randint(-50, 50), rng.choice([-1, 1]) * rng.randint(1, 9)
        a, b = call("BigInt.fromInt", m), call("BigInt.fromInt", n)
        quotient, remainder = ok(call("BigInt.div", a, b)), ok(call("BigInt.mod", a, b))
        assert quotient.key == math.trunc(Fraction(m, n))
        assert BINARY["+"](BINARY["*"](quotient, b), remainder) == a


ROUNDINGS = {
    "Down": math.floor,
    "Up": math.ceil,
    "TowardZero": math.trunc,
    "AwayFromZero": lambda x: math.ceil(x) if x > 0 else math.floor(x),
    "HalfUp": lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2)),
    "HalfEven": round,
}


def decimal(text):
    return ok(call("Decimal.parse", text))


def shown(number):
    text = call("Decimal.toString", number)
    assert re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?", text) and text != "-0"
    assert call("Decimal.scale", number) == len(text.partition(".")[2])
    assert {number} == {decimal(text)}
    return Fraction(text)


def test_decimal_arithmetic_matches_fractions():
    for rng in rounds(1500):
        longest = rng.choice([1, 2, 40])
        texts = [
            f"{rng.choice('+-')}{text_of(rng, '00012459', longest)}.{text_of(rng, '0059', longest)}0" for _ in "ab"
        ]
        (a, b), (x, y) = map(decimal, texts), map(Fraction, texts)
        results = [*(BINARY[operator](a, b) for operator in "+-*"), UNARY["-"](a)]
        assert [shown(result) for result in results] == [x + y, x - y, x * y, -x]
        assert (a < b, a <= b, a == b, a >= b, a > b) == (x < y, x <= y, x == y, x >= y, x > y)
        assert or_none(call("Decimal.toInt", a)) == (x if x.denominator == 1 and abs(x) < 2**63 else None)
        name, scale = rng.choice(list(ROUNDINGS)), rng.choice([0, 1, 2, 5, 70])
        mode, unit = call(f"RoundingMode.{name}"), 10**scale
        assert shown(call("Decimal.round", a, scale, mode)) == Fraction(ROUNDINGS[name](x * unit), unit)
        if y:
            assert shown(ok(call("Decimal.div", a, b, scale, mode))) == Fraction(ROUNDINGS[name](x / y * unit), unit)


def test_the_largest_scale_costs_only_what_the_result_needs():
    one = decimal("1")
    assert shown(call("Decimal.round", decimal("1.5"), 2**32 - 1)) == Fraction(3, 2)
    assert shown(ok(call("Decimal.div", one, decimal("8"), 2**32 - 1))) == Fraction(1, 8)
    with pytest.raises(Fault, match="more than 10000000 digits"):
        call("Decimal.div", one, decimal("3"), 2**32 - 1)


def test_a_product_too_small_to_hold_is_a_fault():
    number = decimal("0.1")
    with pytest.raises(Fault, match="cannot have more than"):
        for _ in range(70):
            number = BINARY["*"](number, number)


def test_dates_match_pythons_calendar():
    last = datetime.date.max.toordinal()
    for rng in rounds(1000):
        start, end = (datetime.date.fromordinal(rng.randint(1, last)) for _ in "ab")
        date = ok(call("Date.fromYmd", start.year, start.month, start.day))
        moved = call("Date.addDays", date, (end - start).days)
        assert call("Date.toIso", moved) == end.isoformat()
        assert ok(call("Date.parseIso", end.isoformat())) == moved
        assert (date < moved) == (start < end)


@pytest.mark.parametrize("days", [-1, 3_652_425, 2**63 - 1, -(2**63)])
def test_a_date_stays_within_its_years(days):
    first = ok(call("Date.fromYmd", 0, 1, 1))
    assert call("Date.toIso", call("Date.addDays", first, 3_652_424)) == "9999-12-31"
    with pytest.raises(Fault, match="TPZ4004"):
        call("Date.addDays", first, days)


def test_long_division_agrees_with_python():
    for rng in rounds(60):
        b = rng.getrandbits(rng.randint(1, 40_000)) + 1
        a = b * rng.getrandbits(rng.randint(0, 60_000)) + rng.choice([0, b - 1, rng.randrange(b)])
        is_right = divide(a, b) == divmod(a, b)
        assert is_right, (a.bit_length(), b.bit_length())


def test_the_year_zero_is_like_the_year_400():
    for rng in rounds(300):
        early = [call("Date.addDays", ok(call("Date.fromYmd", 1, 1, 1)), rng.randint(-366, 40)) for _ in "ab"]
        late = [call("Date.addDays", day, 146_097) for day in early]
        assert [call("Date.toIso", day)[2:] for day in early] == [day.isoformat()[2:] for day in late]
        assert [ok(call("Date.parseIso", call("Date.toIso", day))) for day in early] == early
        assert [call("Date.addDays", day, -146_097) for day in late] == early
        for operator in ("<", "<=", "==", ">", ">="):
            assert BINARY[operator](*early) == BINARY[operator](*late)
        assert (early[0] < early[1], early[0] >= early[1]) == (late[0] < late[1], late[0] >= late[1])
