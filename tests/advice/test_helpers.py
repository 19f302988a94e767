"""The helper functions: their own tests in `tests/helpers`, and what must hold for a fix to add them."""

import shutil
import sys

import pytest
from support import REPOSITORY, analyze, fixed, rendered, run

from topaz.compiler import helpers, pipeline
from topaz.compiler.resolve import MemoryLoader

FILES = sorted({source.file for source in helpers.sources().values()})


def test_their_own_tests_pass(shell):
    shutil.copytree(REPOSITORY / "spec" / "helpers", shell.folder, dirs_exist_ok=True)
    shutil.copy(REPOSITORY / "tests" / "helpers" / "helpers_test.tpz", shell.folder)
    done = shell.topaz("test", "helpers_test.tpz", "--deny-warnings")
    assert done.status == 0, done.stdout + done.stderr


@pytest.mark.parametrize("file", FILES)
def test_a_file_is_read_whole_and_is_portable_with_no_warning(file):
    module = (REPOSITORY / "spec" / "helpers" / f"{file}.tpz").read_text(encoding="utf-8")
    assert module.count("function ") == sum(source.file == file for source in helpers.sources().values())
    analysis = pipeline.analyze(MemoryLoader({"main.tpz": helpers.as_one_text(file)}), portable=True)
    assert rendered([*analysis.diagnostics, *analysis.warnings]) == ""


@pytest.mark.parametrize("file", FILES)
def test_a_file_without_assert_passes_the_strictest_profile(file):
    analysis = analyze(helpers.without_assert(helpers.as_one_text(file)), "agent-pack")
    assert rendered([*analysis.diagnostics, *analysis.warnings]) == ""


def test_under_that_profile_a_helper_still_stops_and_says_why():
    once = fixed('print(parseInt("7") + 1)\n', "agent-pack")
    twice = fixed(once + 'print(parseInt("x") + 1)\n', "agent-pack")
    assert twice.count("function unwrap") == 1 and not analyze(twice, "agent-pack").diagnostics
    result = run(twice)
    assert result.stdout == ["8"] and "parseInt('x') gave no value" in result.fault.message


def test_that_profile_fixes_the_assert_of_a_helper_but_not_the_authors():
    source = 'print(parseInt("7") + 1)\nfunction own(why: string) {\n    assert(false, why)\n}\n'
    assert fixed(fixed(source), "agent-pack") == fixed(source, "agent-pack")
    assert fixed(source, "agent-pack").count("assert(") == 1


def test_case_mapping_is_that_of_unicode_or_stops():
    letters = [chr(code) for code in range(sys.maxunicode) if chr(code).upper() != chr(code).lower()]
    is_promised = [letter for letter in letters if letter < "ƀ" or "Ά" <= letter <= "ώ" or "Ѐ" <= letter <= "ԯ"]
    program = helpers.as_one_text("letter_case").replace("assert(!(code in block),", "if code in block { return")
    program = program.replace('"no case mapping is known for {letter}")', '"stops" }')
    program += '\nfor c in input().scalars() { print("{inCase(c, true)} {inCase(c, false)}") }'
    mapped = dict(zip(letters, run(program, input="".join(letters)).stdout, strict=True))
    assert {
        letter for letter, got in mapped.items() if got not in (f"{letter.upper()} {letter.lower()}", "stops stops")
    } == set()
    assert {letter for letter in is_promised if mapped[letter] == "stops stops"} == set("ŉΐΰ")


def test_a_helper_is_added_once_after_the_imports_and_a_second_fix_finds_it():
    once = fixed('// Totals.\n\nimport std.math\nprint("a".padEnd(3) + "b".padEnd(2) + "|")\n')
    assert (
        once.startswith("// Totals.\n\nimport std.math\n\nfunction repeated(") and once.count("function padRight") == 1
    )
    twice = fixed(once + 'print("c".padEnd(2) + "|")\n')
    assert twice.count("function padRight") == 1
    assert run(twice).stdout == ["a  b |", "c |"]


@pytest.mark.parametrize(
    "source",
    [
        'function padLeft(text: string, width: int) -> string { "mine" }\nprint("7".padStart(3))',
        'function f(padLeft: int, repeated: int) -> string { "7".padStart(padLeft + repeated) }\nprint(f(1, 2))',
        'let repeated = 3\nprint("7".padStart(repeated))',
        '\ufeffprint(\r\n    "7".padStart(3))\r\n',
    ],
)
def test_a_helper_captures_nothing(source):
    program = fixed(source)
    assert run(program).stdout == ["  7"]
    assert ("\r" in source) == (program.count("\n") == program.count("\r\n"))


@pytest.mark.parametrize(
    "source",
    [
        'function toInt(x: float) -> int { 0 }\nprint("{2.5.toFixed(1)}")',
        'function f(toInt: int) -> int { parseInt("1") + toInt }',
    ],
)
def test_no_fix_calls_a_built_in_that_the_author_has_hidden(source):
    assert analyze(source).diagnostics and fixed(source) == source
