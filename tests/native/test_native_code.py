"""The native tier's own parts: its collector, its guards, its faults and its listing."""

import sys

import pytest
from support import analyze, load_cases, run

from fuzz.generator import generate
from fuzz.trial import try_natively
from topaz.compiler.native import form
from topaz.compiler.native.lowering import lower

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="the fuzzers need Linux's timers")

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
