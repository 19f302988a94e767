"""Rendering, equality, keys and sorting, against plain statements of their rules."""

import decimal
import math
import struct

import pytest
from library_calls import call, ok, rounds

from topaz.runtime.compare import equal, index_of, sort_values
from topaz.runtime.faults import Fault
from topaz.runtime.keys import freeze, thaw
from topaz.runtime.render import render
from topaz.runtime.values import NONE, NULL, OK, SOME

LEAVES = [0, 1, 0.0, -0.0, 1.0, math.nan, False, True, "1", b"1", None, NULL, NONE]
LEAVES += [call("BigInt.fromInt", 1), call("Decimal.fromInt", 1), ok(call("Path.from", "1"))]


def value(rng, depth=0):
    kind = rng.randrange(4 if depth < 2 else 2)
    if kind == 2:
        return [value(rng, depth + 1) for _ in range(rng.randint(0, 2))]
    return (rng.choice([SOME, OK]), value(rng, depth + 1)) if kind == 3 else rng.choice(LEAVES)


def plainly_equal(a, b):
    if type(a) is not type(b):
        return False
    return len(a) == len(b) and all(map(plainly_equal, a, b)) if type(a) in (list, tuple) else a == b


def test_equality_search_and_keys_follow_one_rule():
    for rng in rounds(150):
        values = [value(rng) for _ in range(12)]
        for a in values:
            expected = [plainly_equal(a, b) for b in values]
            assert [equal(a, b) for b in values] == [freeze(a) in {freeze(b)} for b in values] == expected
            assert index_of(values, a) == (expected.index(True) if any(expected) else -1)
            assert render(thaw(freeze(a))) == render(a)


def test_a_float_renders_as_its_shortest_positional_digits():
    for rng in rounds(3000):
        x = rng.choice([struct.unpack("d", rng.randbytes(8))[0], rng.randint(-99, 99) * 10.0 ** rng.randint(-8, 24)])
        if math.isfinite(x):
            small_whole = x.is_integer() and abs(x) < 1e15
            assert render(x) == (f"{x:.1f}" if small_whole else f"{decimal.Decimal(repr(x)):f}".removesuffix(".0"))


def test_a_cycle_meets_each_budget():
    cycle = []
    cycle.append(cycle)
    assert render(cycle) == "[" * 129 + "..."
    for walk in (lambda: equal(cycle, cycle), lambda: freeze(cycle)):
        with pytest.raises(Fault, match="TPZ5007"):
            walk()


def test_a_nan_stays_where_an_insertion_sort_leaves_it():
    assert render(sort_values([2.0, 1.0, math.nan, 0.5])) == "[1.0, 2.0, NaN, 0.5]"
