"""What the compiler assumes of the library stays true when a member is added, and a member's bug is seen as one."""

import ast

import pytest
from support import ENGINES, REPOSITORY, run

from topaz.compiler import codegen, evaluator
from topaz.runtime import library
from topaz.runtime.faults import UnexplainedError


@pytest.fixture
def arrays(monkeypatch):
    """The table of `Array`, to which a test may add members."""
    table = library.table("Array")
    monkeypatch.setattr(table, "members", dict(table.members))
    return table


@pytest.mark.parametrize("engine", ENGINES)
def test_a_new_mutator_keeps_the_checks_on_what_it_stores(arrays, engine):
    arrays.method("pushFront(x: T) -> ()", mutates=True)(lambda items, x: items.insert(0, x))
    source = """
        let mut xs = [1]
        xs.pushFront(-7)
        print("{xs[0] / 2}")
        xs.pushFront(9223372036854775807)
        print("{xs[0] + 1}")
    """
    result = run(source, engine)
    assert (result.stdout, result.fault.code) == (["-3"], "TPZ4004")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("use", ["[1].broken()", "defer { [1].broken() }", "concurrent { a: [1].broken() }"])
@pytest.mark.parametrize("bug", [lambda items: items.lenght, lambda items: 1 // 0, lambda items: items[1]])
def test_a_bug_in_a_member_is_raised_under_topaz_traceback(arrays, monkeypatch, bug, use, engine):
    arrays.method("broken() -> int")(bug)
    monkeypatch.setenv("TOPAZ_TRACEBACK", "1")
    with pytest.raises(UnexplainedError):
        run(use, engine)


@pytest.mark.parametrize("engine", ENGINES)
def test_without_it_the_fault_says_that_the_bug_may_be_ours(arrays, monkeypatch, engine):
    arrays.method("broken() -> int")(lambda items: items.lenght)
    monkeypatch.delenv("TOPAZ_TRACEBACK", raising=False)
    assert "TOPAZ_TRACEBACK=1" in run("[1].broken()", engine).fault.message


def test_every_member_that_the_compiler_names_exists():
    named = set()
    for phase in ("checker", "lints", "codegen"):
        for path in (REPOSITORY / "topaz" / "compiler" / phase).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
            named |= {tuple(text.split(".")) for text in texts if text.count(".") == 1}
    members = {(table, name) for table, name in named if table and library.table(table) and name.isidentifier()}
    assert len(members) > 40
    assert {member for member in members if not (library.static(*member) or library.member(*member))} == set()


@pytest.mark.parametrize(
    ("engine", "marks"), [(codegen, ("@gives(", "@delivers(", "@runs(")), (evaluator, ("@evaluates(",))]
)
def test_every_module_with_rules_is_listed(engine, marks):
    folder = REPOSITORY.joinpath(*engine.__name__.split("."))
    texts = {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("*.py")}
    with_rules = {name for name, text in texts.items() if any(f"\n{mark}" in text for mark in marks)}
    assert with_rules == {module.__name__.rpartition(".")[2] for module in engine.RULE_MODULES}
