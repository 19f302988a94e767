from support import REPOSITORY

MANIFEST = (REPOSITORY / "examples/money/topaz.toml").read_text()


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
"""
    shell.write({"t.tpz": source, "real.txt": "on disk"})
    done = shell.topaz("test", "t.tpz")
    assert (done.status, done.stdout, done.stderr) == (0, "kept\n-1\nt.tpz: test-ok\n", "")
    assert not (shell.folder / "new.txt").exists()


def test_work_that_takes_no_time_beats_a_timeout(shell):
    source = """
let sum = concurrent(timeout: 50ms) { all: reduce(1..1000, 0, (a, b) => a + b) } else { { all: 0 } }
Test.assertEq(sum.all, 500500)
"""
    shell.write({"t.tpz": source})
    assert shell.topaz("test", "t.tpz").stdout == "t.tpz: test-ok\n"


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
    assert assertion.startswith("error[TPZ4007]")
    assert "42" in assertion
    assert rest.startswith("topaz test defer error: late\ntests/c.tpz: test failed (defer errors)\nerror[TPZ5002]")


def test_without_tests_the_packages_entry_runs(shell):
    shell.write({"topaz.toml": MANIFEST, "lib.tpz": "assert(true)\n"})
    assert shell.topaz("test").stdout == "lib.tpz: test-ok\n"


def test_a_named_test_finds_its_package(shell):
    shell.write({"p/topaz.toml": MANIFEST, "p/lib.tpz": "export let n = 1\n", "p/tests/t.tpz": "import lib\n"})
    assert shell.topaz("test", "tests/t.tpz", "--root", "p").stdout == "tests/t.tpz: test-ok\n"
    assert shell.topaz("test", "tests/t.tpz", cwd="p").stdout == "tests/t.tpz: test-ok\n"


def test_tests_need_no_manifest(shell):
    shell.write({"lib.tpz": "export let n = 1\n", "tests/t.tpz": "import lib\n"})
    assert shell.topaz("test").stdout == "tests/t.tpz: test-ok\n1 passed, 0 failed\n"
