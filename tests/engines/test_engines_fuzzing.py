"""Short, seeded runs of the fuzzers, and proof that they would notice a wrong engine."""

import re
import subprocess
import sys

import pytest
from support import ENVIRONMENT, REPOSITORY

from fuzz.generator import generate
from fuzz.shrink import shrink
from fuzz.trial import try_program
from topaz.compiler.codegen import arithmetic, intervals

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the fuzzers need Linux's timers and memory limit")


def tally_of(*words):
    done = subprocess.run(
        [sys.executable, "-m", "fuzz", *words], cwd=REPOSITORY, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return {kind: int(number) for number, kind in re.findall(r"(\d+) (\w+)", done.stdout.rpartition(":")[2])}


def test_the_engines_agree_on_generated_programs():
    tally = tally_of("engines", "--count", "600")
    assert tally["completed"] > 350
    assert tally["faulted"] > 60


def test_the_engines_agree_where_the_compiled_one_takes_a_shortcut():
    features = ("appends", "stand-ins", "retests", "field-runs", "protocols", "untyped")
    assert tally_of("engines", "--count", "60", "--features", *features)["completed"] > 15


def test_damaged_programs_get_a_diagnostic_or_run_alike_on_both_engines():
    tally = tally_of("source", "--count", "1000")
    assert tally["rejected"] > 300
    assert tally["completed"] > 70


def test_a_seed_gives_the_same_program_in_every_process():
    command = [sys.executable, "-c", "from fuzz.generator import generate; print([*map(generate, range(40))])"]
    environment = ENVIRONMENT | {"PYTHONHASHSEED": "1", "PYTHONUTF8": "1"}
    printed = subprocess.run(command, cwd=REPOSITORY, env=environment, capture_output=True, check=True).stdout
    assert printed.decode().strip() == str([*map(generate, range(40))])


def first_difference():
    programs = map(generate, range(500))
    return next(files for files in programs if try_program(files).kind == "differed")


def test_a_wrong_division_is_found_and_shrunk(monkeypatch):
    operand = arithmetic._IntOperand
    monkeypatch.setattr(arithmetic, "_IntOperand", lambda value, may_be_negative: operand(value, False))
    found = first_difference()
    smaller = shrink(found, lambda files: try_program(files).kind == "differed")
    assert {"%", "/"} & {*"".join(smaller.values())}
    assert len(str(smaller)) < len(str(found))


def test_a_wrong_bound_is_found_although_no_output_shows_it(monkeypatch):
    monkeypatch.setattr(intervals, "multiply", lambda a, b: (0, 1))
    assert try_program({"main.tpz": "let n = 3\nn * n"})[:2] == ("differed", "bounds")
