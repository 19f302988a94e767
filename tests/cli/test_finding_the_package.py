"""Which package, and which module root, a command means."""

import os
import string

import pytest

MANIFEST = """\
[package]
name = "shop"
version = "1"
language = "5.20"
entry = "src/main.tpz"
[capabilities.fs]
read = ["data"]
"""
READS = 'print("{FS.readText("data/a.txt")} {FS.readText("secret.txt")}")\n'
CONFINED = "Ok(a) Err(cannot open `secret.txt`: not permitted by package fs capabilities)\n"
PACKAGE = {
    "topaz.toml": MANIFEST,
    "data/a.txt": "a",
    "secret.txt": "s",
    "src/main.tpz": READS,
    "src/cart.tpz": "export let total = 1\n",
    "src/report.tpz": "import src.cart\n" + READS,
    "src/script.tpz": "import cart\n" + READS,
}


@pytest.mark.parametrize(
    ("words", "cwd", "stdout"),
    [
        ([], "src", CONFINED),
        (["src/main.tpz"], ".", CONFINED),
        (["main.tpz"], "src", CONFINED),
        (["src/main.tpz", "--root", "."], ".", CONFINED),
        (["src/report.tpz"], ".", CONFINED),
        (["src/script.tpz"], ".", "Ok(a) Ok(s)\n"),
    ],
)
def test_a_file_runs_as_the_package_if_it_is_its_entry_or_needs_it(shell, words, cwd, stdout):
    shell.write(PACKAGE)
    assert shell.topaz("run", *words, cwd=cwd).stdout == stdout


def test_a_mistake_in_the_manifest_does_not_free_the_entry(shell):
    shell.write(PACKAGE | {"topaz.toml": MANIFEST + "oops\n"})
    done = shell.topaz("run", "src/main.tpz")
    assert (done.status, done.stdout) == (1, "")
    assert "is not valid TOML" in done.stderr


def test_a_named_module_is_checked_in_its_package_and_named_from_here(shell):
    shell.write(PACKAGE | {"src/report.tpz": "import src.cart\nlet s: string = cart.total\n"})
    done = shell.topaz("check", "report.tpz", cwd="src")
    assert "error[TPZ5001]" in done.stderr
    assert done.stderr.endswith("report.tpz: 1 type diagnostic\n")
    assert " --> report.tpz:2:17\n" in done.stderr


def test_a_bare_check_covers_every_file_but_those_of_other_packages(shell):
    wrong = 'export let n: int = ""\n'
    files = {"tests/t.tpz": wrong, "src/script.tpz": wrong, "demo/topaz.toml": "", "demo/x.tpz": wrong}
    shell.write(PACKAGE | files)
    done = shell.topaz("check", cwd="data")
    assert (done.status, done.stdout) == (1, "")
    assert [line for line in done.stderr.splitlines() if "-->" in line] == [
        " --> src/script.tpz:1:21",
        " --> tests/t.tpz:1:21",
    ]


def test_a_new_package_works_at_once(shell):
    shell.write({"AGENTS.md": "mine"})
    for line in ("init", "init new", "check --profile agent-pack --deny-warnings", "fmt --check", "test"):
        assert shell.topaz(*line.split()).status == 0, line
    assert shell.topaz("build", "--out-dir", "out", cwd="src").status == 0
    assert shell.read("AGENTS.md") == "mine"
    assert "`topaz check`" in shell.read("new/AGENTS.md")


def test_wildcards_are_expanded_for_shells_that_do_not(shell):
    shell.write({"my [src]/a.tpz": "1\n", "my [src]/b.tpz": "2\n"})
    assert shell.topaz("check", "my [src]\\*.tpz").stdout.count("types-ok") == 2
    assert "there is no such file" in shell.topaz("check", "my [src]\\*.txt").stderr


@pytest.mark.parametrize("command", ["check", "run", "test", "fmt"])
def test_a_package_may_be_on_another_drive(shell, command):
    """Where there are no drives, the package is only far from the working directory."""
    library = MANIFEST.replace("shop", "rates")
    shell.write({"shop/topaz.toml": MANIFEST, "rates/topaz.toml": library, "rates/src/main.tpz": "export let n = 1\n"})
    shell.write({"shop/src/main.tpz": "import rates\n", "shop/tests/t.tpz": "import rates\nassert(rates.n == 1)\n"})
    drives = (f"{letter}:\\" for letter in string.ascii_uppercase if f"{letter}:" != shell.folder.drive.upper())
    elsewhere = next(filter(os.path.isdir, drives), shell.folder.anchor)
    package = shell.folder / "shop"
    assert shell.topaz("add", "rates", "--path", "../rates", "--root", package, cwd=elsewhere).status == 0
    for naming in (["--root", package], [package / "src" / "main.tpz" if command == "run" else package]):
        done = shell.topaz(command, *naming, cwd=elsewhere)
        assert done.status == 0, done.stderr
