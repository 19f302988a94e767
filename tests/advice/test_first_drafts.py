"""A whole draft, with many mistakes that hide one another, is right after one `fix`."""

import tomllib
from pathlib import Path

import pytest
from support import analyze, fixed, rendered, run

from topaz.compiler import pipeline
from topaz.compiler.resolve import MemoryLoader

DRAFTS = tomllib.loads(Path(__file__).with_name("first_drafts.toml").read_text(encoding="utf-8"))["draft"]


@pytest.mark.parametrize("profile", [None, "agent-pack"])
@pytest.mark.parametrize("draft", DRAFTS, ids=lambda draft: draft["name"])
def test_a_draft_is_mended_to_portable_code(draft, profile):
    assert analyze(draft["source"]).diagnostics
    program = fixed(draft["source"], profile)
    analysis = pipeline.analyze(MemoryLoader({"main.tpz": program}), profile, portable=True)
    assert rendered([*analysis.diagnostics, *analysis.warnings]) == ""
    assert run(program).stdout == draft["stdout"].splitlines()
