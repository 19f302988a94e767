"""Every program that the manual shows is checked and run, and does what the manual says."""

import subprocess

import pytest
from support import ENGINES, ENVIRONMENT, TOPAZ, analyze, fixed, rendered, run

from topaz.diagnostics import Code
from topaz.manual.explanations import by_code
from topaz.manual.samples import runnable_samples, samples, split_files
from topaz.runtime.memory_files import MemoryFiles

VALID = [sample for sample in samples() if not sample.failure and sample.tag != "tests"]
TEST_FILES = [sample for sample in samples() if sample.tag == "tests"]
INVALID = [sample for sample in samples() if sample.failure]
WITH_SOURCE = [entry for entry in by_code().values() if entry.bad and not entry.shell]
WITH_COMMANDS = [entry for entry in by_code().values() if entry.shell]

# Nothing that a user can write makes this toolchain give these.
NEVER_ISSUED = {Code.EXTERN_DECLARATION, Code.EXTERN_ABI_TYPE, Code.EXTERN_REPLAY}


def heading(sample):
    return sample.section.heading


def program(sample):
    return {"main.tpz": sample.source, **sample.files}


def failures(files, profile=None):
    """The codes that stop a program: those of the first stage that has any, or else of its fault."""
    if diagnostics := analyze(files, profile).diagnostics:
        return {found.code for found in diagnostics if found.code.phase == diagnostics[0].code.phase}
    fault = run(files).fault
    return {fault.code} if fault else set()


def assert_spotless(files, profile=None):
    analysis = analyze(files, profile)
    assert not analysis.diagnostics + analysis.warnings, rendered(analysis.diagnostics + analysis.warnings)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("sample", VALID, ids=heading)
def test_a_sample_prints_what_the_manual_says(sample, engine):
    assert_spotless(program(sample), sample.tag if sample.tag == "test-profile" else None)
    files = MemoryFiles() if sample.tag == "disk" else None
    result = run(program(sample), engine, input=sample.input, args=sample.args, files=files)
    assert result.fault is None, rendered([result.fault])
    assert (result.stdout, result.deferred_errors) == (sample.stdout, [])
    assert not result.outcome.called_main or result.value == "Ok(0)"


@pytest.mark.parametrize("sample", INVALID, ids=heading)
def test_an_invalid_sample_fails_with_its_stated_code(sample):
    assert failures(program(sample)) == {sample.failure}


@pytest.mark.parametrize("sample", TEST_FILES, ids=heading)
def test_a_test_file_reports_what_the_manual_says(sample, shell):
    shell.write({"tests/main_test.tpz": sample.source})
    done = shell.topaz("test", "tests")
    assert (done.status, done.stdout.splitlines(), done.stderr) == (0, sample.stdout, "")


def test_the_manuals_draft_is_fixed_as_shown():
    draft, mended = (sample.source for sample in samples() if heading(sample) == "Automatic fixes")
    assert len(analyze(draft).diagnostics) == 3 and fixed(draft) == mended


def test_there_are_enough_examples_and_each_prints_something():
    assert len({sample.source for sample in runnable_samples()}) == len(runnable_samples()) >= 80
    assert [heading(sample) for sample in VALID if not sample.stdout] == []


def test_every_code_is_explained_with_examples():
    assert sorted(set(Code) - set(by_code())) == [], "add an entry to spec/diagnostics/*.toml"
    assert {code for code, entry in by_code().items() if not (entry.bad and entry.good)} == NEVER_ISSUED


@pytest.mark.parametrize("entry", WITH_SOURCE, ids=lambda entry: entry.code.value)
def test_a_codes_failing_example_gives_that_code(entry):
    files = split_files(entry.bad)
    if entry.code.is_warning:
        analysis = analyze(files)
        assert (analysis.diagnostics, {found.code for found in analysis.warnings}) == ((), {entry.code})
    else:
        assert failures(files, entry.profile) == {entry.reported_as or entry.code}


@pytest.mark.parametrize("entry", WITH_SOURCE, ids=lambda entry: entry.code.value)
def test_a_codes_corrected_example_runs(entry):
    assert_spotless(split_files(entry.good), entry.profile)
    assert failures(split_files(entry.good)) == set()


@pytest.mark.parametrize("entry", WITH_COMMANDS, ids=lambda entry: entry.code.value)
def test_a_codes_commands_fail_and_their_correction_passes(entry, tmp_path):
    def shell(name, script):
        (tmp_path / name).mkdir()
        command = ["sh", "-ec", f'topaz() {{ "$0" {" ".join(TOPAZ[1:])} "$@"; }}\n{script}', TOPAZ[0]]
        return subprocess.run(command, cwd=tmp_path / name, env=ENVIRONMENT, capture_output=True, text=True, timeout=60)

    bad, good = shell("bad", entry.bad), shell("good", entry.good)
    assert bad.returncode == 1 and f"error[{entry.code}]" in bad.stderr
    assert (good.returncode, good.stderr) == (0, "")
