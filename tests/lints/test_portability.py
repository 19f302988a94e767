"""Each unportable form is found, with a fix that keeps the meaning; and what we publish has none."""

import tomllib
from pathlib import Path

import pytest
from support import REPOSITORY, analyze, rendered, run

from topaz.compiler.checker.latitude import Latitude
from topaz.compiler.lints.portability import portability_findings, rejected
from topaz.diagnostics.edits import apply_edits
from topaz.manual.samples import runnable_samples

FORMS = tomllib.loads(Path(__file__).with_name("unportable_forms.toml").read_text(encoding="utf-8"))["form"]


def findings(program):
    analysis = analyze(program)
    assert not analysis.diagnostics, rendered(analysis.diagnostics)
    return portability_findings(analysis.unit, analysis.facts)


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form["name"])
def test_a_form_is_found_and_fixed(form):
    files = {"main.tpz": form["source"], "lib.tpz": form.get("lib", "")}
    found = findings(files)
    assert [error.rule for error in found] == ([f"portable/{form['rule']}"] if "rule" in form else []), rendered(found)
    for error in found:
        assert form.get("help", "") in error.help
        assert bool(error.fixes) == form.get("fixed", False)
        for fix in error.fixes:
            fixed = files | {"main.tpz": apply_edits(form["source"], fix.edits)}
            assert rendered(findings(fixed)) == ""
            assert run(fixed).stdout == run(files).stdout


def test_every_latitude_has_its_portable_spelling():
    assert rejected._FORMS.keys() == set(Latitude)


def test_the_page_on_compatibility_names_every_rule():
    page = (REPOSITORY / "docs" / "compatibility.md").read_text(encoding="utf-8")
    assert {form["rule"] for form in FORMS if "rule" in form and f"`{form['rule']}`" not in page} == set()


def test_the_manuals_samples_and_the_examples_are_portable():
    programs = [{"main.tpz": sample.source, **sample.files} for sample in runnable_samples()]
    programs += [path.read_text(encoding="utf-8") for path in REPOSITORY.glob("examples/*.tpz")]
    assert len(programs) > 100
    assert rendered(error for program in programs for error in findings(program)) == ""


def test_the_command_finds_and_fixes_a_form_in_an_imported_module(shell):
    lib = "export function one() -> int { loop { return 1 } }\r\n"
    shell.write({"main.tpz": 'import lib\nprint("{lib.one()}")\n', "lib.tpz": lib})
    done = shell.topaz("check", "--portable", "main.tpz")
    assert done.status == 1 and "TPZ5801" in done.stderr and "while true" in done.stderr
    assert shell.topaz("check", "--portable", "--fix", "main.tpz").status == 0
    assert shell.read("lib.tpz") == lib.replace("loop", "while true")
