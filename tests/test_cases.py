"""Runs every case in `cases/`, whose README gives the format."""

import pytest
from support import ENGINES, analyze, fixed, load_cases, rendered, run, write_files

from topaz.diagnostics.edits import apply_edits
from topaz.runtime.console import exit_status
from topaz.runtime.disk import DiskFiles

CHECK_KEYS = {"error", "errors", "clean", "warning", "lines"}
FIX_KEYS = {"mends_to", "means", "keeps"}
RUN_KEYS = {"stdout", "value", "exit", "fault", "mistyped", "deferred_errors"}
OTHER_KEYS = {"name", "source", "files", "input", "args", "profile", "line", "rule", "hint", "fixable"}

ADVICE_LIMIT = 600  # characters; advice that lists everything teaches nothing
FIX_ROUNDS = 6

CASES = load_cases()
CHECKED = [name for name, case in CASES.items() if case.keys() & CHECK_KEYS]
FIXED = [name for name, case in CASES.items() if case.keys() & FIX_KEYS]
RUN = [name for name, case in CASES.items() if case.keys() & RUN_KEYS and not case.keys() & {"error", "errors"}]


def program_of(case):
    return case.get("files") or {"main.tpz": case["source"]}


def test_every_case_is_well_formed():
    known = CHECK_KEYS | FIX_KEYS | RUN_KEYS | OTHER_KEYS
    assert {name for name, case in CASES.items() if case.keys() - known} == set()
    assert {name for name, case in CASES.items() if ("source" in case) == ("files" in case)} == set()
    assert CASES.keys() - {*CHECKED, *FIXED, *RUN} == set()


@pytest.mark.parametrize("name", CHECKED)
def test_check(name):
    case = CASES[name]
    analysis = analyze(program_of(case), case.get("profile"))
    errors, shown = analysis.diagnostics, rendered([*analysis.diagnostics, *analysis.warnings])
    if "errors" in case:
        assert [error.code.value for error in errors] == case["errors"], shown
    if "error" in case:
        assert any(is_expected(case, error) for error in errors), shown
    if "lines" in case:
        lines = {found.source.line_number(found.lo) for found in (*errors, *analysis.warnings)}
        assert sorted(lines) == case["lines"], shown
    if not case.keys() & {"error", "errors", "lines"}:
        assert not errors, shown
    if "warning" in case:
        assert bool(analysis.warnings) == case["warning"], shown
    if "hint" in case:
        expect_hint(case["hint"], (errors or analysis.warnings)[0])
    if case.get("fixable"):
        expect_fixable(program_of(case))


@pytest.mark.parametrize("name", FIXED)
def test_fix(name):
    case = CASES[name]
    program = fixed(case["source"])
    assert case.get("keeps", "") in program
    errors = analyze(program).diagnostics
    result = None if errors else run(program, input=case.get("input", ""))
    if "mends_to" in case:
        assert result and not result.fault, program + rendered(errors or [result.fault])
        assert result.stdout == case["mends_to"], program
    if "means" in case and result and not result.fault:
        assert result.stdout == case["means"], program


@pytest.mark.parametrize("engine", [*ENGINES, "native"])
@pytest.mark.parametrize("name", RUN)
def test_run(name, engine, request):
    case = CASES[name]
    files = None
    if case.get("mistyped"):
        request.getfixturevalue("monkeypatch").delenv("TOPAZ_TRACEBACK")
    if "files" in case:
        folder = request.getfixturevalue("tmp_path")
        write_files(folder, case["files"])
        request.getfixturevalue("monkeypatch").chdir(folder)
        files = DiskFiles()
    result = run(program_of(case), engine, input=case.get("input", ""), args=case.get("args", ()), files=files)
    fault = result.fault
    assert (fault and fault.code.value) == case.get("fault"), rendered([fault] if fault else [])
    if fault and "line" in case:
        assert fault.source.line_number(fault.lo) == case["line"]
    if fault and result.tier == "native":
        expect_same_fault(result.outcome.fault, run(program_of(case), input=case.get("input", "")).outcome.fault)
    if engine == "native" and name.startswith("programs/"):
        assert result.tier == "native", result.why_in_python
    for key in ("stdout", "value", "deferred_errors"):
        if key in case:
            assert getattr(result, key) == case[key]
    if "files" in case or "exit" in case:
        assert (1 if fault else exit_status(result.outcome)) == case.get("exit", 1 if fault else 0)


def expect_same_fault(native, python):
    for part in ("code", "message", "file", "lo", "hi", "stack", "notes"):
        assert getattr(native, part) == getattr(python, part)


def is_expected(case, error):
    details = {"line": error.source.line_number(error.lo), "rule": error.rule}
    return case["error"] in (error.code, "any") and all(case.get(key, got) == got for key, got in details.items())


def expect_hint(hints, diagnostic):
    told = f"{diagnostic.message}\n{diagnostic.help}"
    assert len(told) <= ADVICE_LIMIT, told
    for fix in (*diagnostic.fixes, *diagnostic.suggestions):
        told += "\n".join(["", fix.title, *(edit.text for edit in fix.edits)])
    assert any(hint in told for hint in hints), f"none of {hints} in {told!r}"


def expect_fixable(files):
    for _ in range(FIX_ROUNDS):
        analysis = analyze(files)
        found = analysis.diagnostics or analysis.warnings
        if not found:
            return
        first = found[0]
        offered = first.fixes or first.suggestions
        assert offered, f"no fix for\n{rendered([first])}"
        files = files | {first.source.name: apply_edits(first.source.text, offered[0].edits)}
    pytest.fail(f"the fixes do not converge: {files}")
