"""What must hold for the advice on every case, and on programs that are broken at random."""

import random
import re

import pytest
from support import REPOSITORY, analyze, fixed, load_cases, rendered, run

from topaz import manual
from topaz.compiler import advice
from topaz.compiler.advice import site
from topaz.compiler.checker.topics import Topic
from topaz.compiler.syntax import parse
from topaz.diagnostics import Code, SourceFile
from topaz.diagnostics.edits import apply_edits
from topaz.manual.samples import runnable_samples

CASES = {name: case for name, case in load_cases().items() if "source" in case}
FAULTY = [
    name
    for name, case in CASES.items()
    if case.get("warning") or case.get("errors", [case.get("error", "")])[0].startswith("TPZ5")
]


def findings(source):
    analysis = analyze(source)
    return [found for found in (*analysis.diagnostics, *analysis.warnings) if found.code.phase in ("check", "warning")]


def parses(source):
    return not parse(SourceFile("main.tpz", source)).diagnostics


def expect_sound_advice(source):
    for found in findings(source):
        assert len(found.message) + len(found.help) < 600
        for fix in found.fixes:
            fixed = apply_edits(source, fix.edits)
            assert fixed != source
            assert parses(fixed) or not parses(source), f"the fix of\n{rendered([found])}breaks the program:\n{fixed}"


@pytest.mark.parametrize("name", FAULTY)
def test_every_offered_fix_cures_its_mistake(name):
    source = CASES[name]["source"]
    expect_sound_advice(source)
    before = findings(source)
    for found in before:
        assert not found.section or manual.spec(found.section)["status"] == "found"
        for fix in found.fixes:
            after = findings(apply_edits(source, fix.edits))
            same = [sum(other.message == found.message for other in group) for group in (after, before)]
            assert same[0] < same[1], rendered([found, *after])


OPERANDS = re.findall(r"\S+", "length len size get push keys sort reduce map int float String Vec None null Some Ok")
OPERANDS += ["0", "1.5", "-1", '"a"', "[]", "{}", "()", "x", "self", "print", "max", "Math", "true", "toInt"]
OPERATORS = ["..", "..<", "+", "*", "/", "==", "<", "??", "&&", "in", "?", "?.", ".", ";", "|>", "+=", "!"]


@pytest.mark.parametrize("seed", range(4))
def test_broken_programs_get_sound_advice(seed):
    chance = random.Random(seed)
    sources = [case["source"] for case in CASES.values() if len(case["source"]) < 700]
    for _ in range(250):
        tokens = re.findall(r'"[^"\n{]*"|\w+|\s+|\S', chance.choice(sources))
        places = [at for at, token in enumerate(tokens) if not token.isspace() and token not in "(){}[],:=>"]
        for at in chance.sample(places, min(len(places), chance.choice((1, 1, 2)))):
            is_word = tokens[at][0].isalnum() or tokens[at][0] == '"'
            tokens[at] = chance.choice(
                [tokens[chance.choice(places)], chance.choice(OPERANDS if is_word else OPERATORS)]
            )
        expect_sound_advice("".join(tokens))


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("let xs = [1, 2]\nprint(!xs.contains(1 + 1) == xs.isEmpty())", "true"),
        ("print(2 * Math.pow(1 + 1, 3 - 1))", "8"),
        ("print(-pow(-2, 2))", "-4"),
        ('print(toInt("x").unwrapOr(2) * 3)', "6"),
        ('print(1 + 2 + " of " + (3 + 4) + "!")', "3 of 7!"),
        ("let n = 2\nprint([for i in range(n + 1) => max(i - 1, 0)])", "[0, 0, 1]"),
        ("let a = 7\nlet b = 2\nlet mean: float = a / b\nprint(mean)", "3.5"),
        ("let a = 3\nlet b = Math.max(a, 5)\nprint(b + 1)", "6"),
        ('counts = {}\ncounts["a"] = 1\ncounts["a"] += 2\nprint(counts)', "Map{a: 3}"),
        ("function add(xs: List<Int>) -> void { xs.append(2) }\nlet ys = [1]\nadd(ys)\nprint(ys)", "[1, 2]"),
        ('\ufeffprint(twice(len("é😀")))\r\nfunction twice(n: int) -> int { n * 2 }\r\n', "4"),
    ],
)
def test_fixes_keep_the_meaning(source, printed):
    assert run(fixed(source)).stdout == [printed]


@pytest.mark.parametrize(
    "source",
    [
        'let minValue = 1\nprint("{maxValue}")',
        'let item1 = 1\nprint("{item2}")',
        "let mut xs = [2, 1]\nlet ys = xs.sort()\nlet n = ys.length + xs[0]",
        "let mut xs = [1]\nxs.remove(0);",
        "let n: int = 2.5",
        "let mut cents = 0\ncents += 0.5\nlet xs = [1]\nlet n = xs[cents]",
        "function half(n: int) -> int { n / 2 }\nlet text = half(7).toFixed(1)",
        'console.error("careful")',
        "let a = 1\nlet x = 1.5 * (a / 2 + 1)",
        'function f() -> Result<string, string> { "which?" }',
    ],
)
def test_what_is_uncertain_gets_help_but_no_fix(source):
    (error,) = analyze(source).diagnostics
    assert error.help and not error.fixes


def test_correct_programs_get_no_warning():
    programs = [{"main.tpz": sample.source, **sample.files} for sample in runnable_samples()]
    paths = [*REPOSITORY.glob("bench/programs/*.tpz"), *REPOSITORY.glob("examples/*.tpz")]
    # That benchmark measures what a `?` in a `map` lambda costs, which is rightly warned of.
    programs += [path.read_text(encoding="utf-8") for path in paths if path.name != "readings.tpz"]
    assert len(programs) > 100
    assert rendered(warning for program in programs for warning in analyze(program).warnings) == ""


def test_every_warning_has_a_case():
    seen = {
        warning.code for case in CASES.values() if case.get("warning") for warning in analyze(case["source"]).warnings
    }
    assert seen == {code for code in Code if code.is_warning}


def test_a_bug_in_a_rule_costs_only_its_advice(monkeypatch):
    monkeypatch.setattr(advice, "TOLERATED", (Exception,))
    monkeypatch.setitem(site._RULES, Topic.UNBOUND, [lambda _: 1 / 0])
    first, second = analyze("missing\nprint(1)").diagnostics
    assert (first.message, first.help) == ("`missing` is not defined", "")
    assert second.fixes


def test_guessing_stops_when_a_module_has_too_many_slips():
    source = "".join(f"let value{n}x = valeu{n}x\n" for n in range(500))
    errors = analyze(source).diagnostics
    assert "did you mean" in errors[1].help and "did you mean" not in errors[-1].help
