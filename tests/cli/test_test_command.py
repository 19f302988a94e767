import json
import re
from xml.etree import ElementTree

import pytest
from support import ENGINES, REPOSITORY

MANIFEST = (REPOSITORY / "examples/money/topaz.toml").read_text()
PASSING = "function testSum() { Test.assertEq(1 + 1, 2) }\n"
FAILING = "function testSum() { Test.assertEq(1 + 1, 3) }\n"


def report(shell, *words, **options):
    done = shell.topaz("test", "--format", "json", *words, **options)
    found = json.loads(done.stdout)
    assert (done.status == 0) == (found["status"] == "passed")
    return found


def statuses(found):
    return {test["name"] or test["file"]: test["status"] for test in found["tests"]}


def test_files_live_in_memory_and_timeouts_fire(shell):
    source = """
Test.assertEq(FS.readText("real.txt"), Err("cannot open `real.txt`: not found"))
Test.assertOk(FS.writeText("new.txt", "kept"))
print(Test.assertOk(FS.readText("new.txt")))
function spin() -> int {
    while true {}
    0
}
let result = concurrent(timeout: 20ms) { slow: spin() } else { { slow: -1 } }
print("{result.slow}")
let sum = concurrent(timeout: 50ms) { all: reduce(1..1000, 0, (a, b) => a + b) } else { { all: 0 } }
Test.assertEq(sum.all, 500500)
"""
    shell.write({"t.tpz": source, "real.txt": "on disk"})
    done = shell.topaz("test", "t.tpz", "--quiet")
    assert (done.status, done.stdout, done.stderr) == (0, "kept\n-1\nt.tpz: test-ok\n", "")
    assert not (shell.folder / "new.txt").exists()


def test_one_test_exits_as_its_main_does(shell):
    shell.write({"t.tpz": "export function main(a: Array<string>, s: string) -> Result<int, string> { Ok(a.length) }"})
    done = shell.topaz("test", "t.tpz", "--", "one", "two", "three")
    assert (done.status, done.stdout, done.stderr) == (3, "", "t.tpz: test failed\n")


def test_with_no_file_every_test_runs(shell):
    shell.write(
        {
            "topaz.toml": MANIFEST,
            "lib.tpz": "export let answer = 42\n",
            "tests/a.tpz": 'import lib\nprint("before")\nTest.assertEq(lib.answer, 41)\n',
            "tests/b/deep.tpz": "import lib\nassert(lib.answer == 42)\n",
            "tests/c.tpz": 'function fail() -> Result<int, string> { Err("late") }\ndefer fail()\n',
            "tests/d.tpz": "unknownName\n",
        }
    )
    done = shell.topaz("test")
    assert (done.status, done.stdout.splitlines()) == (
        1,
        [
            "before",
            "tests/b/deep.tpz: test-ok",
            "failed: tests/a.tpz",
            "failed: tests/c.tpz",
            "failed: tests/d.tpz",
            "1 passed, 3 failed",
        ],
    )
    assertion, _, rest = done.stderr.partition("tests/a.tpz: test failed\n")
    assert assertion.startswith("error[TPZ4007]: assertion failed: expected 41, found 42")
    assert rest.startswith("topaz test defer error: late\ntests/c.tpz: test failed (defer errors)\nerror[TPZ5002]")


@pytest.mark.parametrize("engine", ENGINES)
def test_named_tests_run_one_by_one_from_fresh_state(shell, engine):
    source = """import counter
print("top")
function testFirst() { Test.assertEq(counter.next(), 1) }
function testBroken() { print("inside"); Test.assertEq(counter.next(), 2) }
function test_again() { Test.assertEq(counter.next(), 1) }
function test3() -> Result<int, string> {
    let n = toInt("x").okOr("no number")?
    Ok(n)
}
function testLoops() { while true {} }
function testLast() { assert(true) }
"""
    shell.write({"t.tpz": source, "counter.tpz": "let mut n = 0\nexport function next() -> int { n += 1; n }\n"})
    done = shell.topaz("test", "t.tpz", "--timeout", "1", "--compiler", engine)
    assert (done.status, done.stdout.splitlines()) == (
        1,
        [
            *("top", "t.tpz::testFirst: test-ok", "inside", "t.tpz::test_again: test-ok", "t.tpz::testLast: test-ok"),
            *("failed: t.tpz::testBroken", "failed: t.tpz::test3", "failed: t.tpz::testLoops", "3 passed, 3 failed"),
        ],
    )
    assert "expected 2, found 1\n --> t.tpz:4:42" in done.stderr
    assert 'error: `test3` returned Err("no number")\n --> t.tpz:7:13' in done.stderr
    assert re.search(r"had not finished after 1 s.*\n --> t.tpz:10:", done.stderr)


def test_nothing_passes_without_having_run(shell):
    shell.write(
        {
            "tests/a.tpz": "function main() { assert(false) }\n",
            "tests/b.tpz": 'function check() -> Result<int, string> { Err("no") }\ncheck()\n',
            "tests/c.tpz": "function testSays() -> bool { 1 == 2 }\n",
            "tests/d.tpz": f"let zero = 0\nlet broken = 1 / zero\n{PASSING}",
        }
    )
    found = report(shell)
    kinds = [(test["file"], test["name"], test.get("failure", {}).get("kind")) for test in found["tests"]]
    assert kinds == [
        ("tests/a.tpz", None, "uncalled"),
        ("tests/b.tpz", None, "error"),
        ("tests/c.tpz", "testSays", "false"),
        ("tests/d.tpz", None, "fault"),
        ("tests/d.tpz", "testSum", None),
    ]
    assert (found["passed"], found["failed"], found["not_run"]) == (0, 4, 1)


def test_a_pass_that_proves_little_is_a_warning(shell):
    shell.write(
        {
            "tests/empty.tpz": 'print("hi")\n',
            "tests/hollow.tpz": PASSING + "function testEach() { for n in [1].slice(0, 0) { assert(n > 1) } }\n",
            "tests/helpers.tpz": "export function same(a: int, b: int) { Test.assertEq(a, b) }\n",
            "tests/idle.tpz": "import tests.helpers\nfunction checkSum() { assert(false) }\n"
            "function testNever() { assert(false) }\nlet later = [testNever]\n"
            "function testOne() { helpers.same(1, 1) }\n",
        }
    )
    found = report(shell)
    assert statuses(found) == dict.fromkeys(["tests/empty.tpz", "testSum", "testEach", "testOne"], "passed")
    assert [notice.partition(";")[0] for notice in found["notices"]] == [
        "tests/empty.tpz: no assertion ran",
        "tests/hollow.tpz::testEach: none of its assertions ran",
        "tests/idle.tpz:2: `checkSum` never ran, and neither did its assertions",
        "tests/idle.tpz:3: `testNever` never ran",
    ]
    denied = shell.topaz("test", "--deny-warnings")
    assert denied.status == 1
    assert "warning: tests/empty.tpz: no assertion ran" in denied.stderr


def test_warnings_are_shown_once_unless_quiet(shell):
    lib = 'export function greet(name: string) -> string { "hello ${name}" }\n'
    test = 'import lib\nTest.assertContains(lib.greet("a"), "hello")\n'
    shell.write({"lib.tpz": lib, "tests/a.tpz": test, "tests/b.tpz": test})
    loud, quiet = shell.topaz("test"), shell.topaz("test", "--quiet")
    assert (loud.status, loud.stderr.count("warning[TPZ9004]"), quiet.status, quiet.stderr) == (0, 1, 0, "")
    assert report(shell, "--deny-warnings")["status"] == "failed"


def test_the_filter_chooses_tests_and_one_that_chooses_none_fails(shell):
    shell.write({"tests/cart.tpz": PASSING + "function testTax() { assert(false) }\n", "tests/old.tpz": "assert(true)"})
    assert statuses(report(shell, "--filter", "sum")) == {"testSum": "passed"}
    assert statuses(report(shell, "--filter", "old")) == {"tests/old.tpz": "passed"}
    done = shell.topaz("test", "--filter", "Sun")
    assert (done.status, done.stdout) == (1, "")
    assert "no test matches `Sun`; there are `testSum`, `testTax`, `tests/old.tpz`" in done.stderr


def test_tests_that_lie_elsewhere_are_named_and_the_application_does_not_run(shell):
    files = {"test/a.tpz": FAILING, "tests/vendor/b.tpz": FAILING, "src/c.tpz": FAILING}
    shell.write({"topaz.toml": MANIFEST, "lib.tpz": 'print("the application")\n', **files})
    done = shell.topaz("test")
    assert (done.status, done.stdout) == (1, "")
    assert all(text in done.stderr for text in ("no test was found", "`src/c.tpz`, `test/`", "`tests/vendor/`"))
    assert [test["file"] for test in report(shell, "test")["tests"]] == ["test/a.tpz"]


def test_a_named_package_does_not_run_its_application(shell):
    files = {"lib.tpz": 'print("the application")\n', "src/c.tpz": "assert(true)\n", "tests/a.tpz": PASSING}
    shell.write({"topaz.toml": MANIFEST, **files})
    assert statuses(report(shell, ".")) == {"src/c.tpz": "passed", "testSum": "passed"}


def test_without_tests_the_packages_entry_runs_and_that_is_said(shell):
    shell.write({"topaz.toml": MANIFEST, "lib.tpz": "assert(true)\n"})
    done = shell.topaz("test")
    assert (done.status, done.stdout) == (0, "lib.tpz: test-ok\n")
    assert "there are no tests in `tests/`" in done.stderr


def test_tests_read_what_the_package_may_read_and_write_to_memory(shell):
    source = """function testReads() {
    Test.assertEq(FS.readText("data/tx.csv"), Ok("a,b"))
    Test.assertOk(FS.writeText("data/tx.csv", "changed"))
    Test.assertOk(FS.writeText("data/new.csv", ""))
    Test.assertEq(FS.readText("data/tx.csv"), Ok("changed"))
    Test.assertEq(Test.assertOk(FS.list("data")).map(entry => entry.name), ["new.csv", "tx.csv"])
}
function testStartsAfresh() { Test.assertGolden("data/tx.csv", "a,b") }
function testSecret() { Test.assertOk(FS.readText("secret.txt")) }
"""
    manifest = MANIFEST.partition("[capabilities")[0] + '[capabilities.fs]\nread = ["data"]\nwrite = ["data"]\n'
    shell.write({"topaz.toml": manifest, "lib.tpz": "", "data/tx.csv": "a,b", "secret.txt": "s", "tests/t.tpz": source})
    for words in ([], ["tests/t.tpz"]):
        found = report(shell, *words)
        assert statuses(found) == {"testReads": "passed", "testStartsAfresh": "passed", "testSecret": "failed"}
        assert "`secret.txt` was not found" in found["tests"][2]["failure"]["notes"][0]
    assert (shell.read("data/tx.csv"), (shell.folder / "data/new.csv").exists()) == ("a,b", False)


def test_junit_keeps_text_as_text(shell):
    source = 'function testOdd() { print("<b>{fromCodePoint(27) ?? ""}]]>"); Test.assertEq("<&>", "\\"") }\n'
    shell.write({"tests/a & b.tpz": PASSING + source, "tests/bad.tpz": "unknownName\n"})
    assert shell.topaz("test", "--junit", "out/junit.xml").status == 1
    root = ElementTree.parse(shell.folder / "out/junit.xml").getroot()
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("3", "1", "1")
    odd = root.find("testsuite[@name='tests/a & b.tpz']/testcase[@name='testOdd']")
    assert 'expected "\\"", found "<&>"' in odd.find("failure").get("message")
    assert (odd.get("line"), odd.findtext("system-out")) == ("2", "<b>\u241b]]>\n")


@pytest.mark.parametrize("engine", ENGINES)
def test_coverage_counts_the_code_under_test_and_the_modules_that_no_test_loads(shell, engine):
    lib = """export function sign(n: int) -> string {
    if n < 0 {
        let word = "minus"
        return word
    }
    match n {
        case 0 => "zero"
        case _ => "plus"
    }
}
"""
    test = (
        'import lib\nfunction testA() { assert(lib.sign(1) == "plus") }\nfunction testB() { assert(lib.sign(2) != "") }'
    )
    shell.write({"topaz.toml": MANIFEST, "lib.tpz": lib, "src/lone.tpz": "export let n = 1\n", "tests/t.tpz": test})
    done = shell.topaz("test", "--coverage", "--lcov", "lcov.info", "--compiler", engine)
    rows = [line.split(maxsplit=3) for line in done.stdout.splitlines() if "%" in line]
    assert rows == [
        ["lib.tpz", "3/6", "50.0%", "3-4, 7"],
        ["src/lone.tpz", "0/1", "0.0%", "1"],
        ["total", "3/7", "42.8%"],
    ]
    first = "TN:\nSF:lib.tpz\nDA:2,2\nDA:3,0\nDA:4,0\nDA:6,2\nDA:7,0\nDA:8,2\nLF:6\nLH:3\nend_of_record\n"
    assert shell.read("lcov.info").startswith(first)


def test_a_named_test_finds_its_package(shell):
    shell.write({"p/topaz.toml": MANIFEST, "p/lib.tpz": "export let n = 1\n", "p/tests/t.tpz": "import lib\n"})
    assert shell.topaz("test", "tests/t.tpz", "--root", "p").stdout == "tests/t.tpz: test-ok\n"
    assert shell.topaz("test", "tests/t.tpz", cwd="p").stdout == "tests/t.tpz: test-ok\n"


def test_tests_need_no_manifest(shell):
    shell.write({"lib.tpz": "export let n = 1\n", "tests/t.tpz": "import lib\n"})
    assert shell.topaz("test").stdout == "tests/t.tpz: test-ok\n1 passed, 0 failed\n"
