"""A warning's fix is applied unasked, so each kind is run, and each guess must stay a suggestion."""

import tomllib
from pathlib import Path

import pytest
from support import analyze, load_cases, rendered, run

from topaz.compiler.lints.portability import portability_findings
from topaz.diagnostics.edits import apply_edits

DRAFTS = tomllib.loads(Path(__file__).with_name("warning_fixes.toml").read_text(encoding="utf-8"))["draft"]
WARNED = {
    name: case["source"] for name, case in load_cases().items() if name.startswith("warnings") and case["warning"]
}


def drafts(fixed):
    chosen = [draft for draft in DRAFTS if ("prints" in draft) == fixed]
    return pytest.mark.parametrize("draft", chosen, ids=lambda draft: draft["name"])


def warnings_of(source):
    analysis = analyze(source)
    assert not analysis.diagnostics, rendered(analysis.diagnostics)
    return analysis.warnings


@drafts(fixed=True)
def test_a_fixed_draft_prints_what_was_meant(draft):
    source = draft["source"]
    assert warnings_of(source)
    for _ in range(source.count("\n") + 9):
        if warnings := warnings_of(source):
            assert warnings[0].fixes, rendered(warnings)
            source = apply_edits(source, warnings[0].fixes[0].edits)
    assert not warnings
    analysis = analyze(source)
    assert rendered(portability_findings(analysis.unit, analysis.facts)) == ""
    assert run(source).stdout == draft["prints"], source
    assert [source.count(mark) for mark in ("//", "/*")] == [draft["source"].count(mark) for mark in ("//", "/*")]


@drafts(fixed=False)
def test_a_guess_is_no_fix(draft):
    warnings = warnings_of(draft["source"])
    assert warnings and not any(warning.fixes for warning in warnings), rendered(warnings)
    for warning in warnings:
        for suggestion in warning.suggestions:
            warnings_of(apply_edits(draft["source"], suggestion.edits))


@pytest.mark.parametrize("source", WARNED.values(), ids=WARNED)
def test_an_edit_cures_its_warning_and_brings_no_error(source):
    before = warnings_of(source)
    assert before
    for warning in before:
        for offered in (*warning.fixes, *warning.suggestions):
            assert len(warnings_of(apply_edits(source, offered.edits))) < len(before)
