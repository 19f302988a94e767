"""The native tier's own parts: its collector, its runtime's twins of the library, and its listing."""

import sys

import pytest
from support import analyze, load_cases, run

from fuzz.generator import generate
from fuzz.trial import try_natively
from topaz.compiler.native import form, linking
from topaz.compiler.native.lowering import lower
from topaz.runtime import library

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="the fuzzers need Linux's timers")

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


UNCHECKED = [
    "let flag: bool = hide ?? true",
    'let n: int = if true { hide("a") } else { hide(1) }',
    "function same<T: Eq>(a: T, b: T) -> bool { Eq.equals(a, b) }\nsame(hide, hide(0))",
    "record A derives Order { n: int }\nenum B derives Order { X }\n"
    "function rank<T: Order>(a: T, b: T) -> int { Order.compare(a, b) }\nrank(hide(A { n: 1 }), hide(B.X))",
    '[hide(1), hide("a")].sorted()',
    "for x in hide(7) {}",
    "[...hide(set { 1 })]",
    "!hide(3)",
    'let rows: Array<Array<int>> = [for n in 0..2 => if n == 0 { [] } else { [hide("a")] }]',
]


@needs_linux
@pytest.mark.parametrize("line", UNCHECKED)
def test_a_value_of_the_wrong_kind_is_never_trusted(line):
    verdict = try_natively({"main.tpz": f"let hide = x => x\n{line}\n"}, is_stressed=False)
    assert verdict.kind in ("faulted", "left to Python"), verdict


def test_a_guard_on_empty_literals_needs_no_test():
    source = """
    let rows: Map<string, Array<int>> = map { "a": [1], "b": [] }
    let grid: Array<Array<int>> = [for _ in 0..1 => []]
    """
    assert run(source, "native").tier == "native"


CHANGES = [
    "m.remove(3);",
    "m.insert(3, 0)",
    "m.insert(m.length + 10, 0)",
    "m.clear()",
    "m.update(3, 0, n => n + 1)",
    "m.update(3, 0, n => { m.remove(3); n + 1 })",
    "m.update(3, 0, n => { for k in 20..40 { m.insert(k, k) }; n + 1 })",
    "for inner in m.keys { m.remove(inner); break };",
]


@needs_linux
@pytest.mark.parametrize("change", CHANGES)
def test_a_loop_over_a_map_walks_a_snapshot(change):
    start = "let mut m = map { 1: 1, 2: 4, 3: 9, 4: 16 }\nm.remove(2)"
    walks = "".join(
        f'{{ {start}\nfor x in m.{part} {{ print("{{x}}")\n{change}\n}};\nprint("{{m}}") }}\n'
        for part in ("keys", "values", "entries")
    )
    assert try_natively({"main.tpz": walks}, is_stressed=True) == ("completed", "", "")


@needs_linux
def test_a_remembered_listing_survives_collections_and_changes():
    source = """
    if let Ok(json) = JSON.parse("[1, 2, 3]") {
        for n in 0..<20 {
            let mut items = json.asArray() ?? []
            let mut letters = "{n}: a text that is long enough to be remembered".scalars()
            items.pop()
            letters.reverse()
            print("{items} {json.asArray()} {json.at(0)?.asArray()} {letters}")
        };
    }
    """
    assert try_natively({"main.tpz": source}, is_stressed=True) == ("completed", "", "")


@needs_linux
@pytest.mark.parametrize("is_stressed", [False, True])
def test_it_agrees_with_the_reference_engine_on_generated_programs(is_stressed):
    verdicts = [try_natively(generate(seed), is_stressed=is_stressed) for seed in range(is_stressed, 300, 2)]
    assert [verdict for verdict in verdicts if verdict.kind in ("crashed", "hung", "differed")] == []
    assert sum(verdict.kind in ("completed", "faulted") for verdict in verdicts) > 75


@needs_linux
def test_whole_programs_survive_a_collection_at_every_chance():
    cases = [case for name, case in load_cases().items() if name.startswith("programs/") and "source" in case]
    kinds = {try_natively({"main.tpz": case["source"]}, is_stressed=True).kind for case in cases}
    assert "completed" in kinds
    assert kinds <= {"completed", "faulted", "unfinished"}


@needs_linux
def test_a_lost_root_is_found_under_stress(monkeypatch):
    monkeypatch.setattr("topaz.compiler.native.assembly.roots_of", lambda function: [])
    source = 'let kept = [input()]\nfor n in 0..<3 { print("{[n]}") };\nprint("{kept}")\n'
    assert try_natively({"main.tpz": source}, is_stressed=True).kind in ("crashed", "differed")


def test_the_intermediate_form_can_be_read():
    analysis = analyze("function twice(n: int) -> int { n * 2 }\ntwice(4)\n")
    listing = form.listing(lower(analysis.unit, analysis.facts))
    assert "function twice_" in listing
    assert "check $product_overflows(" in listing


OPERATIONS = {
    "big() + big()": f"{2**63 - 1} and {2**63 - 1}",
    "xs[0] * grown()": f"{2**62} and 2",
    "{ let mut n = big(); n += n }": f"{2**63 - 1} and {2**63 - 1}",
    "{ let mut n = -2; n -= big() }": f"-2 and {2**63 - 1}",
    "xs[0] / (grown() - 2)": f"{2**62} and 0",
    "big() % xs.slice(0, 0).length == 0": f"{2**63 - 1} and 0",
    "xs[0] ** grown()": f"{2**62} and 2",
    "-(-1 - big())": f"{-(2**63)}",
}


@pytest.mark.parametrize("engine", ["self", "native"])
@pytest.mark.parametrize(("operation", "operands"), OPERATIONS.items())
def test_a_fault_names_the_operands_that_the_operation_had(engine, operation, operands):
    source = f"""
    let mut xs = [4611686018427387904]
    function big() -> int {{ 9223372036854775807 }}
    function grown() -> int {{ xs[0] = 1; 2 }}
    {operation}
    """
    assert run(source, engine).fault.notes == (f"the operands are {operands}",)
