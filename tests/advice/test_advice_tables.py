"""Every row of the tables is tried on a program that is made from it."""

import ast
import re

import pytest
from support import REPOSITORY, analyze, rendered

from topaz import manual
from topaz.compiler.advice.calls import MISCALLED
from topaz.compiler.advice.tables import FUNCTIONS, MEMBERS, VALUES
from topaz.diagnostics.edits import apply_edits
from topaz.runtime import library

PRELUDE = "record Rec { field: int }\nenum Kind { One }\n"
TYPES = {
    "Array": "Array<int>",
    "Array[int]": "Array<int>",
    "Array[float]": "Array<float>",
    "Array[bool]": "Array<bool>",
    "Map": "Map<int, int>",
    "Set": "Set<int>",
    "Option": "Option<int>",
    "Result": "Result<int, string>",
    "record": "Rec",
    "structural": "{ field: int }",
    "enum": "Kind",
    "fn1": "(int) -> bool",
    "fn2": "(int, int) -> int",
    **dict.fromkeys(("T", "V", "any", "natural"), "int"),
}
# Rows that need more of their operands than a kind can say.
RETYPED = {
    "flat": {"r": "Array<Array<int>>"},
    "flatMap": {"f": "(int) -> Array<int>"},
    "sort_by_key": {"f": "(int) -> int"},
    "orderBy": {"f": "(int) -> int"},
    "sortedBy": {"f": "(int) -> int"},
    "sort": {"f": "(int) -> int"},
    "sorted": {"f": "(int) -> int"},
    "and_then": {"f": "(int) -> $r"},
    "map_or": {"fallback": "bool"},
    **{name: {"other": "$r"} for name in ("add", "sub", "mul")},
}


def rows(table):
    return {repr(form): form for forms in table.values() for form in forms}.values()


def program(form, callee, receiver=None):
    """The foreign call, in a function whose parameters have the kinds that the row is for."""
    kinds = ({"r": receiver} if receiver else {}) | form.parameters
    written = {"range": "(1..3)", "unknown": "(x => x)(1)"}
    written = {name: written.get(kind, kind[1:] if kind[0] == "=" else f"{name}_") for name, kind in kinds.items()}
    types = {name: TYPES.get(kind, kind) for name, kind in kinds.items() if written[name] == f"{name}_"}
    retyped = {name: text.replace("$r", types.get("r", "")) for name, text in RETYPED.get(form.names[0], {}).items()}
    types = {
        name: retyped.get(name, text) if kinds[name] != "Array" or name == "r" else text for name, text in types.items()
    }
    parameters = ", ".join(f"{name}0: {text}" for name, text in types.items())
    lets = "".join(f"    let mut {name}_ = {name}0\n" for name in types)
    call = callee.replace("$r", written.get("r", "")).replace("$", ", ".join(written[name] for name in form.parameters))
    use = f"{call};" if form.as_statement else f"let _ = [{call}]"
    return f"{PRELUDE}function f({parameters}) -> () {{\n{lets}    {use}\n}}\n"


def foreign(form, kind):
    return next(name for name in form.names if not library.member(kind.partition("[")[0], name))


CALLS = [
    *((form, f"$r.{foreign(form, kind)}($)", kind) for kind, table in MEMBERS.items() for form in rows(table)),
    *((form, f"{form.names[0]}($)", None) for form in rows(FUNCTIONS)),
    *((form, form.names[0], None) for form in rows(VALUES)),
    *(
        (
            form,
            f"$r.{form.names[0]}($)" if kind not in ("", "JSON", "Math") else f"{kind}.{form.names[0]}($)".lstrip("."),
            kind if kind not in ("", "JSON", "Math") else None,
        )
        for kind, table in MISCALLED.items()
        for form in rows(table)
    ),
]


@pytest.mark.parametrize(("form", "callee", "receiver"), CALLS, ids=[f"{kind}:{callee}" for _, callee, kind in CALLS])
def test_a_row_is_reached_and_its_fix_is_correct(form, callee, receiver):
    source = program(form, callee, receiver)
    analysis = analyze(source)
    first = (analysis.diagnostics or analysis.warnings)[0]
    assert first.help and first.section, rendered([first])
    if form.is_certain:
        assert first.fixes, rendered([first])
        fixed = apply_edits(source, first.fixes[0].edits)
        assert not analyze(fixed).diagnostics, fixed + rendered(analyze(fixed).diagnostics)


def snippets_in_the_tables():
    texts = {form.help for form, _, _ in CALLS}
    return sorted(
        {
            snippet
            for text in texts
            for snippet in text.split("`")[1::2]
            if re.search("[(.]| .* ", snippet) and snippet not in ("..", "..<")
        }
    )


@pytest.mark.parametrize("snippet", snippets_in_the_tables())
def test_a_snippet_parses(snippet):
    source = re.sub(r"(?<=[{>] )\.\.\.(?=[ ;])", "()", snippet).replace("$", "")
    errors = analyze(f"x {source}" if source.startswith("??") else source).diagnostics
    assert [error.message for error in errors if error.code.phase != "check"] == []


def sections_named_in_the_rules():
    """A section is passed after the help, so it is a short text that begins a manual entry's name."""
    found = {form.section for form, _, _ in CALLS}
    positions = {"Advice": 1, "tip": 1, "rewrite": 2, "warn": 4}
    for path in [*REPOSITORY.glob("topaz/compiler/advice/*.py"), *REPOSITORY.glob("topaz/compiler/lints/*.py")]:
        module = ast.parse(path.read_text(encoding="utf-8"))
        assigned = [
            node for node in module.body if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
        ]
        constants = {node.targets[0].id: node.value.value for node in assigned}
        for call in (node for node in ast.walk(module) if isinstance(node, ast.Call)):
            position = positions.get(getattr(call.func, "id", None) or getattr(call.func, "attr", None))
            if position and isinstance(call.func, ast.Name) and call.func.id == "tip":
                continue
            for argument in call.args[position : position + 1] if position else []:
                found.add(
                    getattr(argument, "value", None)
                    if isinstance(argument, ast.Constant)
                    else constants.get(getattr(argument, "id", ""))
                )
    return sorted(found - {None, ""})


@pytest.mark.parametrize("section", sections_named_in_the_rules())
def test_a_section_is_in_the_manual(section):
    assert manual.spec(section)["status"] == "found"
