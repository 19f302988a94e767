"""The runner in this process: which functions are tests, what failures show, and that instruments change nothing."""

import pytest
from support import ENGINES, analyze, load_cases, rendered, run

from topaz.compiler.instruments.lines import points
from topaz.compiler.launch import prepare
from topaz.runtime.files import Files
from topaz.runtime.host import Host
from topaz.runtime.library.instruments import InstrumentedHost
from topaz.runtime.render import render
from topaz.tools.instrumenting import Instrumented
from topaz.tools.testing.local import LocalExecutor
from topaz.tools.testing.planning import make_plan
from topaz.tools.testing.suite import FileRun


def plan_of(source, engine="self"):
    analysis = analyze(source)
    assert not analysis.diagnostics, rendered(analysis.diagnostics)
    return make_plan(analysis, "main.tpz", engine, "")


def results(source, engine="self"):
    return list(FileRun(plan_of(source, engine), LocalExecutor(Host([]), Files(), 0, [], echo=False)).results())


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (
            "function testA() {}\nfunction test_b() {}\nfunction test1() {}\nfunction testÉté() {}",
            "testA test_b test1 testÉté",
        ),
        ("function test() {}\nfunction testimony() {}\nfunction testA(n: int = 1) {}\nfunction myTest() {}", ""),
        ("export function testA() {}\nfunction outer() { function testInner() {} }", "testA"),
        ("function testA() {}\nfunction testB() {}\ntestA()", "testB"),
        ("function testA() {}\nfunction all() { testA() }\nall()", ""),
        ("function testA() {}\nfunction all() { testA() }", "testA"),
        ("function testA() {}\nfunction testB() { testA() }", "testB"),
        ("function testA() -> () { if false { testB() } }\nfunction testB() -> () { testA() }", "testA testB"),
        ("function testA() {}\nfunction f(testA: int) -> int { testA }\nf(1)", "testA"),
    ],
)
def test_which_functions_are_tests(source, names):
    assert plan_of(source).test_names == names.split()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("body", "values"),
    [
        (
            'Test.assertEq(["a, b"], ["a", "b"])',
            {
                "expected": '["a", "b"]',
                "actual": '["a, b"]',
                "difference": 'at [0], character 2: expected "a", found "a, b"',
            },
        ),
        (
            "Test.assertEq(map(0..999, n => if n == 900 { 0 } else { n }), map(0..999, n => n))",
            {"difference": "at [900]: expected 900, found 0"},
        ),
        ("Test.assertEq([1], [1, 2])", {"difference": "at [1]: expected 2, found the end (the length is 1, not 2)"}),
        (
            'Test.assertEq(Some({ id: 1, tags: [None] }), Some({ id: 1, tags: [Some("x")] }))',
            {"difference": 'at .tags[0]: expected Some("x"), found None'},
        ),
        (
            'Test.assertEq("a\\nb \\nc", "a\\nb\\nc")',
            {"difference": 'at line 2, character 2: expected ..."b\\n"..., found ..."b \\n"...'},
        ),
        (
            'Test.assertEq("\u0430\u00a0", "a")',
            {"difference": 'at character 1: expected "a", found "\u0430<U+00A0>" (U+0430 is not U+0061)'},
        ),
        ('Test.assertNone(Some(map { "k": set { "v" } }))', {"actual": 'Some(Map{"k": Set{"v"}})'}),
        ("let a = 2; assert(a == 3)", {"left": "2", "operator": "==", "right": "3", "expected": "3", "actual": "2"}),
        ('let a = "x"; Test.assert(message: "m", condition: ("y" == a))', {"expected": '"y"', "actual": '"x"'}),
        ("let a = 2; t.assert(a > 0 && a in [1])", {"left": "2", "operator": "in", "right": "[1]"}),
        ("t.assertEq(1, 2)", {"expected": "2", "actual": "1"}),
    ],
)
def test_what_a_failure_shows(body, values, engine):
    (result,) = results(f"import std.test as t\nfunction testIt() {{\n{body}\n}}", engine)
    failure = result.failure
    assert (failure.code, failure.source.line_number(failure.lo), len(failure.stack)) == ("TPZ4007", 3, 1)
    assert {name: failure.values.get(name) for name in values} == values


def test_operands_are_those_of_the_assertion_that_failed():
    source = """function depth(n: int) -> int {
    if n > 0 { assert(n == depth(n - 1) + n / 2 * 5 + 1) }
    n
}
function testNested() { depth(2) }
function testNoComparison() { let a = 1; assert(a == 2 || a == 1); (a == 5) |> assert() }
"""
    nested, other = results(source)
    assert (nested.failure.values["left"], nested.failure.values["right"], other.failure.values) == ("2", "7", {})


def test_an_assertion_counts_however_it_is_reached():
    source = "import std.test { assertEq }\nlet check = assert\nfunction testIt() { check(true); assertEq(1, 1) }"
    assert [result.assertions for result in results(source)] == [2]


def test_a_top_level_defer_runs_after_each_test():
    source = 'defer print("down")\nfunction testA() { print("a") }\nfunction testB() { print("b") }'
    assert [result.stdout for result in results(source)] == ["a\ndown\n", "b\ndown\n"]


def test_an_exported_main_is_a_test_beside_the_named_ones():
    source = (
        'export function main(a: Array<string>, s: string) -> Result<int, string> { Err("no") }\nfunction testA() {}'
    )

    class Console(Host):
        def input(self):
            return ""

    found = FileRun(plan_of(source), LocalExecutor(Console([]), Files(), 0, [], echo=False)).results()
    assert [(result.name, result.status) for result in found] == [(None, "failed"), ("testA", "passed")]


RUNNABLE = [case for case in load_cases().values() if "source" in case and {"stdout", "fault"} & case.keys()]


class Recording(InstrumentedHost):
    def __init__(self, text, hits):
        super().__init__([], Files(), None, hits)
        self.stdout, self.deferred_errors = [], []
        self.print, self.deferred_error, self.input = self.stdout.append, self.deferred_errors.append, lambda: text


@pytest.mark.parametrize("step", ["cover", "profile"])
def test_instruments_change_no_result(step):
    for position, case in enumerate(RUNNABLE[::7]):
        engine, text, analysis = ENGINES[position % 2], case.get("input", ""), analyze(case["source"])
        plain = run(case["source"], engine, input=text)
        host = Recording(text, [0] * len(points(analysis.unit.entry.program)))
        program = Instrumented(analysis, engine)
        program.take(step, ["main.tpz"])
        program.take("watch", [])
        outcome = prepare(program.image())(host)
        faults = [it.fault and (it.fault.code, it.fault.lo, it.fault.hi) for it in (outcome, plain.outcome)]
        got = (host.stdout, host.deferred_errors, render(outcome.value), faults[0])
        assert got == (plain.stdout, plain.deferred_errors, plain.value, faults[1]), case["name"]
