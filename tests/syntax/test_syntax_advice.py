"""Drafts in the manner of other languages get the right advice, and their fixes lead to Topaz."""

import tomllib
from pathlib import Path

import pytest

from topaz.compiler.syntax import parse
from topaz.compiler.syntax.lexing.lexer import lex
from topaz.compiler.syntax.mistakes import explain
from topaz.compiler.syntax.mistakes.shapes import Habit
from topaz.diagnostics import SourceFile
from topaz.diagnostics.edits import EditSet, apply_edits

GROUPS = tomllib.loads(Path(__file__).with_name("drafts.toml").read_text(encoding="utf-8"))
ROWS = [row for rows in GROUPS.values() for row in rows]
MENDABLE = [(row[0], row[2]) for row in ROWS if len(row) == 3]


def diagnose(text):
    return parse(SourceFile("draft.tpz", text)).diagnostics


def with_all_fixes(text):
    for _ in range(12):
        chosen = EditSet()
        for found in diagnose(text):
            chosen.add(found.fixes[0].edits if found.fixes else ())
        text = apply_edits(text, chosen.edits)
    return text


def with_first_fixes(text):
    for _ in range(12):
        found = diagnose(text)
        if not found or not found[0].fixes:
            break
        text = apply_edits(text, found[0].fixes[0].edits)
    return text


@pytest.mark.parametrize(("draft", "hint"), [row[:2] for row in ROWS])
def test_the_first_diagnostic_shows_the_topaz_form(draft, hint):
    first = diagnose(draft)[0]
    told = f"{first.message}\n{first.help}"
    assert hint in told
    assert len(told) < 400


@pytest.mark.parametrize(("draft", "mended"), MENDABLE)
def test_fixes_lead_to_topaz_one_at_a_time_and_all_at_once(draft, mended):
    assert with_first_fixes(draft) == mended
    assert with_all_fixes(draft) == mended
    assert diagnose(mended) == ()


def test_fixes_keep_a_byte_order_mark_and_crlf():
    def as_saved_on_windows(text):
        return "\ufeff" + f"// draft\n{text}\n".replace("\n", "\r\n")

    for draft, mended in MENDABLE:
        assert with_first_fixes(as_saved_on_windows(draft)) == as_saved_on_windows(mended)


def test_no_fix_drops_a_comment():
    for draft, _ in MENDABLE:
        starts = [
            token.lo for token in lex(SourceFile("draft.tpz", draft)).tokens if draft[token.lo - 1 : token.lo] == " "
        ]
        for start in starts:
            commented = f"{draft[:start]}/* why */ {draft[start:]}"
            for found in diagnose(commented):
                assert all("/* why */" in apply_edits(commented, fix.edits) for fix in found.fixes), commented


@pytest.mark.parametrize(
    "element",
    [
        "c ? 1 : 0",
        "1 if c else 0",
        '(1, "a")',
        "P { x, y }",
        "0xFF",
        '"{x:>3} {y:.1f}"',
        "a === b && a !== c",
        "f(|x| x)",
    ],
)
def test_one_fix_mends_a_habit_throughout_a_statement(element):
    draft = "let a = [\n" + f"    {element},\n" * 400 + "]"
    for _ in range(2 if "!==" in element else 1):
        draft = apply_edits(draft, diagnose(draft)[0].fixes[0].edits)
    assert diagnose(draft) == ()


def test_what_may_change_the_meaning_is_only_suggested():
    for draft in (
        "a mod b",
        'eprintln!("no")',
        "for (const i in xs) {}",
        "let v = c // why\n  ? a\n  : b",
        "f(g(a, b)",
    ):
        first = diagnose(draft)[0]
        assert not first.fixes
        assert diagnose(apply_edits(draft, first.suggestions[0].edits)) == ()


def test_every_offered_fix_cures_its_own_diagnostic():
    for draft, *_ in ROWS:
        before = diagnose(draft)
        for found in before:
            for fix in found.fixes:
                after = diagnose(apply_edits(draft, fix.edits))
                assert [(other.message, other.lo) for other in after].count((found.message, found.lo)) == 0, draft


def test_every_habit_is_reached_by_a_draft(monkeypatch):
    reached = set()
    advise = Habit.__call__

    def recording(habit, site):
        advice = advise(habit, site)
        if advice:
            reached.add(id(habit))
        return advice

    monkeypatch.setattr(Habit, "__call__", recording)
    for draft, *_ in ROWS:
        with_all_fixes(draft)
    assert [rule.shape for rule in explain._RULES if isinstance(rule, Habit) and id(rule) not in reached] == []
