"""The quicker ways are taken where they should be. `bench/speed.py` times them, and the fuzzer tests their results."""

import ast
import tomllib
from random import Random

import pytest
from support import ENGINES, REPOSITORY, analyze, run

from topaz.compiler.codegen import generate
from topaz.compiler.codegen.ranges import FIELDS_OF_THE_LIBRARY
from topaz.runtime import conformance, library
from topaz.runtime.library import maps as library_maps
from topaz.runtime.listings import Listing

GROWTH = tomllib.loads((REPOSITORY / "bench" / "growth.toml").read_text(encoding="utf-8"))["program"]


def nodes_of(source):
    analysis = analyze(source)
    assert not analysis.diagnostics
    return list(ast.walk(generate(analysis.unit, analysis.facts)[0]))


def names_in(source):
    return {node.id for node in nodes_of(source) if isinstance(node, ast.Name)}


@pytest.mark.parametrize("program", GROWTH, ids=lambda program: program["name"])
def test_the_engines_agree_on_each_growth_benchmark(program):
    compiled, reference = (run(program["source"].replace("$N", "40"), engine) for engine in ENGINES)
    assert (compiled.stdout, compiled.fault) == (reference.stdout, None)


@pytest.mark.parametrize(
    ("use", "is_deque"),
    [
        ("q.push(q[0] + q[q.length - 1])", True),
        ('print("{q}")', True),
        ("let all = [q]", False),
        ("for i in 0..<q.length { q[i] += 1 }", False),
        ("q.sort()", False),
    ],
)
def test_a_queue_is_a_deque_unless_it_escapes_or_is_indexed_within(use, is_deque):
    names = names_in(f"let mut q = [1, 2]\nfor _ in 0..1 {{ q.removeAt(0); }}\n{use}\n0")
    assert names & {"deque", "Queue"} == {"deque" if is_deque else "Queue"}


@pytest.mark.parametrize(
    ("body", "is_copied"),
    [("fill(ys)", False), ("if x > 0 { xs.clear(); break }", False), ("fill(xs)", True), ("add(1)", True)],
)
def test_a_for_that_leaves_early_copies_only_an_array_that_it_may_change(body, is_copied):
    source = f"""
        function fill(items: Array<int>) {{ let mut own = items; own.push(1) }}
        let mut xs = [1]
        let ys = [2]
        let add = xs.push
        for x in xs {{ {body}; if x > 1 {{ break }} }}
        0
    """
    assert any(isinstance(node, ast.Starred) for node in nodes_of(source)) == is_copied


def test_only_what_an_arm_can_reach_is_a_generator():
    source = """
        function inner() -> int { 1 }
        function outer() -> int { inner() }
        function apart() -> int { outer() }
        (concurrent { a: outer() }).a + apart()
    """
    functions = [node for node in nodes_of(source) if isinstance(node, ast.FunctionDef)]
    generators = [found for found in functions if any(isinstance(node, ast.Yield) for node in ast.walk(found))]
    assert (len(functions), len(generators)) == (5, 3)
    assert run(source).value == "2"


def test_a_crowd_of_closures_is_not_nested_in_one_function():
    lines = "".join(f"let mut n{i} = {i}\nlet f{i} = () => {{ n{i} += 1; n{i} }}\n" for i in range(150))
    source = f"{{ {lines} f7() + f7() + n7 }}"
    functions = [node for node in nodes_of(source) if isinstance(node, ast.FunctionDef)]
    assert max(sum(isinstance(node, ast.FunctionDef) for node in found.body) for found in functions) == 1
    assert run(source).value == "26"


def test_a_collection_is_walked_once_however_often_it_is_tested(monkeypatch):
    walks = []
    walk = conformance._elements_conform
    monkeypatch.setattr(conformance, "_elements_conform", lambda *arguments: walks.append(1) or walk(*arguments))
    source = """
        function last(xs: Array<int>) -> int { xs[xs.length - 1] }
        let same = x => x
        same("text")
        let mut xs = [0]
        for i in 1..50 { xs.push(last(same(xs)) + 1) }
        xs[50]
    """
    assert (run(source).value, len(walks)) == ("50", 1)


def test_each_mutator_of_a_map_or_set_is_known_to_the_listings():
    """A new one that can remove or reorder keys must call `listings.note_removal`. Then add it here."""
    tables = map(library.table, ("Map", "Set"))
    mutators = {member.qualified_name for table in tables for member in table.members.values() if member.mutates}
    assert mutators == {"Map.insert", "Map.update", "Set.add", "Map.remove", "Map.clear", "Set.remove", "Set.clear"}


def test_a_listing_follows_any_order_of_changes():
    random = Random(1)
    maps = [{} for _ in range(10)]
    for _ in range(20_000):
        entries, key = random.choice(maps[: random.choice((1, 10))]), random.randrange(12)
        change = random.choices((library_maps.insert, library_maps.remove, library_maps.clear), (30, 20, 1))[0]
        change(*(entries, key, 0)[: change.__code__.co_argcount])
        if entries:
            position = random.choice((0, 0, random.randrange(len(entries))))
            assert Listing(entries, "keys")[position] == list(entries)[position]


def test_a_comparison_with_none_needs_no_guard():
    assert "guard" not in names_in("let cells = [Some(1)]\nif cells[0] != None && !(None in cells) { 1 } else { 2 }")


def test_each_field_that_the_library_may_fill_with_an_int_is_known_to_the_bounds():
    tables = list(map(library.table, library.TABLE_NAMES))
    parts = [member.result for table in tables for member in (*table.statics.values(), *table.members.values())]
    for part in parts:
        parts += part.arguments
    fields = [
        pair for part in parts if part.kind == "structural" for pair in zip(part.detail, part.arguments, strict=True)
    ]
    assert {name for name, type_ in fields if type_.kind != "string"} == set(FIELDS_OF_THE_LIBRARY)


@pytest.mark.parametrize(
    ("value", "largest"),
    [("row", 99_999), ("[row]", 99_998), ("{ n: 1, row: row }", 99_997), ("row.map(n => { a: n, b: n })", 33_333)],
)
@pytest.mark.parametrize("use", ["a == a", "a in [a]", "{ let s: Set<T> = set {}; s.contains(a) }"])
def test_a_typed_comparison_or_key_has_the_budget_of_any_other(value, largest, use):
    def fault_at(length):
        made = f"let row = [for _ in 0..<{length} => 0]\n"
        return run(f"{made}function check<T>(a: T) -> bool {{ {use} }}\ncheck({value})").fault

    assert fault_at(largest) is None
    assert fault_at(largest + 1) is not None
