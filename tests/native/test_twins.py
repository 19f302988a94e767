"""The native runtime's twins of library members give what the library gives."""

import sys

import pytest
from support import run

from fuzz import twins
from fuzz.trial import try_natively
from topaz.compiler.native import linking
from topaz.runtime import library

TEXTS = '["", "a", "ab", "a,b,,c", " \\t x\\n", "é😀é", "aaa", "-12", "+7", "007", "-", "1234567890123456789", "1_0"]'
INTS = "[0, 1, -1, 2, 3, 63, 64, 55296, 1114112, 4611686018427387904, -4611686018427387905, 9223372036854775807]"
FLOATS = "[0.0, -0.0, 0.5, -0.5, 0.49999999999999994, 2.5, -2.5, 4503599627370497.0, 1.0 / 0.0, 0.0 / 0.0]"
ARRAYS = "[[1].slice(0, 0), [1], [3, 1, 2], [2, 2, 9223372036854775807, -5]]"
SETS = "[Set.of(1), Set.of(3, 1, 2), Set.of(2, 9)]"
# The values of `a`, `b` and `c`, and expressions over them.
TWINS = [
    (
        [TEXTS],
        "a.trim(); a.trimStart(); a.trimEnd(); a.byteLength(); a.scalars(); toInt(a); a.scalars().map(x => x + x)",
    ),
    ([TEXTS, TEXTS], "a.startsWith(b); a.endsWith(b); a.contains(b); a.indexOf(b); a.lastIndexOf(b); a < b; a == b"),
    ([TEXTS, '[",", "a", "aa", "é"]', TEXTS], "a.split(b); a.replace(b, c); a.split(b).join(c)"),
    ([TEXTS, INTS, INTS], "a.slice(b, c); a.codePointAt(b)"),
    ([INTS, INTS], "fromCodePoint(a); toFloat(a); a.atLeast(b); a.atMost(b); [a] == [b]; [a, b].sorted()"),
    ([FLOATS, FLOATS], "Math.round(a); Math.floor(a); Math.ceil(a); Math.abs(a); Math.sqrt(a); Math.isNaN(a)"),
    ([FLOATS, FLOATS], "Math.min(a, b); Math.max(a, b); Math.isFinite(a); a == b; a <= b; -a"),
    ([ARRAYS, INTS, INTS], "a.get(b); a.slice(b, c); a.indexOf(b); b in a; a.sorted(); a.sortedBy(n => n % 2)"),
    ([ARRAYS, INTS], "{ let mut x = [...a]; let y = x.removeAt(b); x.reverse(); { x: x, y: y, z: x.pop() } }"),
    ([SETS, SETS], "a.union(b); a.intersection(b); a.difference(b); a.toArray()"),
]


@pytest.mark.parametrize(("values", "expressions"), TWINS)
def test_a_native_twin_agrees_with_the_library_on_edge_values(values, expressions):
    shown = [expressions] if expressions.startswith("{") else expressions.split("; ")
    body = "".join(f'let v{n} = {expression}\nprint("{{v{n}}}")\n' for n, expression in enumerate(shown))
    for name, listed in zip("abc", values, strict=False):
        body = f"for {name} in {listed} {{\n{body}}};\n"
    native = run(body, "native")
    assert (native.tier, native.fault) == ("native", None), native.why_in_python
    assert native.stdout == run(body, "reference").stdout


def test_each_function_that_is_named_like_a_member_is_one():
    names = [name.removeprefix("$").removeprefix("try.") for name in linking.definitions()]
    dotted = [name.split(".") for name in names if "." in name]
    assert [parts for parts in dotted if not (library.member(*parts) or library.static(*parts))] == []


def test_listings_of_one_long_string_do_not_share_their_changes():
    source = """
    let text = "0123456789012345678901234567890123456789"
    let mut first = text.scalars()
    let mut second = text.scalars()
    for c in first { first[0] = c }
    second.removeAt(0)
    second.push("x")
    print("{first[0]} {second[0]} {second[39]} {text.scalars().join("") == text}")
    """
    native = run(source, "native")
    assert (native.tier, native.stdout) == ("native", ["9 1 x true"])


@pytest.mark.skipif(sys.platform != "linux", reason="the fuzzers need Linux's timers")
def test_they_agree_on_generated_arguments():
    verdicts = [try_natively(twins.generate(seed), is_stressed=seed % 2 == 1) for seed in range(40)]
    assert [verdict for verdict in verdicts if verdict.kind not in ("completed", "faulted", "unfinished")] == []
    assert sum(verdict.kind == "completed" for verdict in verdicts) > 25


def expect_same_on_both_tiers(source):
    native = run(source, "native")
    assert (native.tier, native.fault) == ("native", None), native.why_in_python
    assert native.stdout == run(source).stdout


def test_floats_of_every_size_are_shown_and_computed_with_alike():
    expect_same_on_both_tiers("""
    let mut x = 0.00001
    while x < 10000000000000000.0 {
        print("{x} {Math.round(x * 8.0) / 8.0} {Math.round(x * 1000.0) / 1000.0} {x ** 2.0} {x ** 0.5}")
        print("{Math.sin(x)} {Math.sin(-x)} {Math.cos(x)} {Math.cos(Math.round(x) * 1.5707963267948966)}")
        x *= 1.002
    }
    """)


def test_each_day_follows_the_one_before_alike():
    expect_same_on_both_tiers("""
    if let Ok(first) = Date.fromYmd(0, 1, 1) {
        for start in [0, 35900, 729900, 3651600] {
            for days in start..<start + 825 { print("{first.addDays(days).toIso()}") };
        };
    }
    """)


def test_a_value_past_the_limits_of_rendering_is_cut_alike():
    expect_same_on_both_tiers("""
    enum Nest { Leaf, In(Nest) }
    let mut nest = Nest.Leaf
    for depth in 0..<132 {
        nest = Nest.In(nest)
        print("{nest} {JSON.stringify(nest)}")
    }
    for length in [99980, 99999, 100000] { print("{[for n in 0..<length => n % 10]}") };
    """)


@pytest.mark.parametrize(
    "call",
    [
        "buffer.get(2)",
        "buffer.set(0, 256)",
        "buffer.fill(1, 2, 0)",
        "buffer.copy(buffer, 0, -1, 1)",
        "ByteBuffer.allocate(-1)",
        "Decimal.fromInt(1).round(-1)",
        "Date.fromYmd(9999, 12, 31).map(day => day.addDays(1))",
    ],
)
def test_a_twin_leaves_its_fault_to_the_library(call):
    source = f"let mut buffer = ByteBuffer.allocate(2)\n{call}\n"
    native, python = run(source, "native"), run(source)
    assert native.tier == "native"
    assert (native.fault.code, native.fault.message) == (python.fault.code, python.fault.message)


def test_lines_of_any_length_and_content_are_printed_in_order_before_a_fault():
    source = """
    let mut line = ""
    for n in 0..<3000 {
        line += if n == 2000 { fromCodePoint(0) ?? "" } else { "é\\n😀" }
        print(line.slice(0, n * n % 9001))
    }
    print("last")
    [1][line.byteLength()]
    """
    native = run(source, "native")
    assert (native.tier, native.stdout) == ("native", run(source).stdout)
