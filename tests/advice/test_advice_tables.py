"""Every row of the tables is tried on a program that is made from it, and proven against its own language."""

import ast
import json
import re

import pytest
from row_trials import RECORDINGS, ROWS
from support import REPOSITORY, analyze, fixed, rendered

from topaz import manual
from topaz.compiler import helpers, pipeline
from topaz.compiler.advice.tables import MEMBERS
from topaz.compiler.launch import prepare
from topaz.compiler.resolve import MemoryLoader
from topaz.runtime import library
from topaz.runtime.host import Host

RECORDED = json.loads(RECORDINGS.read_text(encoding="utf-8"))
FIXES = [row for row in ROWS if row.form.strength == "fix"]


def runner(program):
    analysis = pipeline.analyze(MemoryLoader({"main.tpz": program}), portable=True)
    assert not analysis.diagnostics, program + rendered(analysis.diagnostics)
    start = prepare(pipeline.build(analysis, "reference"))

    def printed(trial_number):
        lines = []

        class Listening(Host):
            print = staticmethod(lines.append)

            def input(self):
                return str(trial_number)

        return None if start(Listening([], None)).fault else lines

    return printed


def alike(line):
    """JavaScript has one kind of number; Topaz shows big ones in their type's name, and a range by its ends."""
    if ends := re.fullmatch(r"(-?\d+)\.\.<(-?\d+)(?: by (-?\d+))?", line):
        return str(list(range(*(int(end) for end in ends.groups("1")))))
    line = re.sub(r"^(?:BigInt|Decimal|Date)\((.*)\)$", r"\1", line)
    return {"-0.0": "0", "inf": "Infinity"}.get(line, line.removesuffix(".0"))


@pytest.mark.parametrize("row", [row for row in FIXES if row.form.meanings], ids=lambda row: row.title)
def test_a_fix_gives_what_the_foreign_form_gives_or_faults(row):
    trials = row.trials()
    printed = runner(fixed(row.draft(trials)))
    results = [printed(number) for number in range(len(trials))]
    is_text = "toFixed" in row.template
    for language, code in row.form.meanings:
        recorded = RECORDED.get(row.key(language, code))
        assert recorded and len(recorded) == len(trials), "run `make record-proofs`"
        answered = [
            (trial, got, wanted) for trial, got, wanted in zip(trials, results, recorded, strict=True) if wanted
        ]
        for trial, got, wanted in answered:
            assert got is None or got == wanted or (not is_text and [*map(alike, got)] == [*map(alike, wanted)]), trial
        assert 2 * sum(got is not None for _, got, _ in answered) > len(answered), "it faults more often than not"
        if row.form.gives in ("Option", "removed", "Result") or row.template.startswith("unwrap"):
            assert [got for got, wanted in zip(results, recorded, strict=True) if got and not wanted] == []


@pytest.mark.parametrize("row", [row for row in FIXES if not row.form.meanings], ids=lambda row: row.title)
def test_a_fix_with_no_twin_in_another_language_is_valid(row):
    """These only respell a name of the library, or give a value that no other language has."""
    assert not set(helpers.free_names(row.template)) & (helpers.sources().keys() - {"okValue"})
    draft = row.draft(row.trials()[:1])
    assert fixed(draft) != draft
    runner(fixed(draft))


@pytest.mark.parametrize("row", [row for row in ROWS if row.form.strength != "fix"], ids=lambda row: row.title)
def test_a_guess_or_a_tip_is_reached_and_not_applied(row):
    analysis = analyze(row.draft(row.trials()[:1]))
    found = [found for found in (*analysis.diagnostics, *analysis.warnings) if "`missing` is not" not in found.message]
    assert found[0].help and found[0].section, rendered(found)
    if row.form.strength == "guess" and not found[0].fixes:
        assert found[0].suggestions, rendered(found)


def test_no_recording_is_left_over():
    assert RECORDED.keys() == {row.key(*meaning) for row in ROWS for meaning in row.form.meanings}


def test_no_row_is_only_for_members_that_exist():
    for kind, table in MEMBERS.items():
        assert [
            name for forms in table.values() for form in forms for name in form.names if library.member(kind, name)
        ] == []


def snippets_in_the_tables():
    snippets = {snippet for row in ROWS for snippet in row.form.help.split("`")[1::2]}
    return sorted(snippet for snippet in snippets if re.search("[(.]| .* ", snippet) and snippet not in ("..", "..<"))


def test_every_snippet_parses():
    for snippet in snippets_in_the_tables():
        source = re.sub(r"(?<=[{>] )\.\.\.(?=[ ;])", "()", snippet).replace("$", "")
        errors = analyze(f"x {source}" if source.startswith("??") else source).diagnostics
        assert [error.message for error in errors if error.code.phase != "check"] == [], snippet


def sections_named_in_the_rules():
    """A section is passed after the help, so it is a short text that begins a manual entry's name."""
    found = {row.form.section for row in ROWS} | {source.recipe for source in helpers.sources().values()}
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
