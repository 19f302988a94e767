import subprocess

import pytest
from support import ENVIRONMENT, TOPAZ

UNTIDY, TIDY = "let x=1\n", "let x = 1\n"
MANIFEST = '[package]\nname = "p"\nversion = "1"\nlanguage = "5.20"\nentry = "src/main.tpz"\n'


def test_a_package_is_checked_then_formatted_and_foreign_folders_are_skipped(shell):
    shell.write({"p/topaz.toml": MANIFEST, "p/src/main.tpz": UNTIDY, "p/ok.tpz": TIDY, "p/vendor/v.tpz": UNTIDY})
    done = shell.topaz("fmt", "--check", "--root", "p")
    assert (done.status, done.stdout, shell.read("p/src/main.tpz")) == (1, "", UNTIDY)
    assert done.stderr == "topaz: formatting differs: src/main.tpz\ntopaz: checked 2 file(s), 1 differs\n"
    untouched = (shell.folder / "p/ok.tpz").stat().st_ino
    done = shell.topaz("fmt", cwd="p")
    assert (done.status, done.stdout, done.stderr) == (0, "", "topaz: formatted 2 file(s), 1 changed\n")
    assert (shell.read("p/src/main.tpz"), shell.read("p/vendor/v.tpz")) == (TIDY, UNTIDY)
    assert (shell.folder / "p/ok.tpz").stat().st_ino == untouched


@pytest.mark.parametrize(("content", "cause"), [("let = 1\n", "TPZ2001"), (UNTIDY.encode("utf-16"), "UTF-16")])
def test_one_bad_file_leaves_every_file_alone(shell, content, cause):
    shell.write({"a.tpz": UNTIDY, "b.tpz": content})
    done = shell.topaz("fmt", ".")
    assert (done.status, shell.read("a.tpz")) == (1, UNTIDY)
    assert cause in done.stderr


def test_a_file_keeps_its_mark_line_ends_mode_and_link(shell):
    shell.write({"my 파일.tpz": "\ufefflet x=1\r\n"})
    (shell.folder / "my 파일.tpz").chmod(0o640)
    (shell.folder / "link.tpz").symlink_to("my 파일.tpz")
    assert shell.topaz("fmt", "my 파일.tpz", "link.tpz").stderr == "topaz: formatted 1 file(s), 1 changed\n"
    assert shell.read("my 파일.tpz") == "\ufefflet x = 1\r\n"
    assert (shell.folder / "link.tpz").is_symlink()
    assert (shell.folder / "my 파일.tpz").stat().st_mode & 0o777 == 0o640


def test_standard_input_goes_to_standard_output(shell):
    done = shell.topaz("fmt", "-", input="let é=1\r\n")
    assert (done.status, done.stdout, done.stderr) == (0, "let é = 1\r\n", "")
    broken = shell.topaz("fmt", "-", input="let = 1")
    assert (broken.status, broken.stdout) == (1, "")


def test_diff(shell):
    shell.write({"a.tpz": "let x=1"})
    done = shell.topaz("fmt", "--diff", "a.tpz")
    assert (done.status, shell.read("a.tpz")) == (1, "let x=1")
    assert done.stdout.splitlines()[2:] == ["@@ -1 +1 @@", "-let x=1", "\\ No newline at end of file", "+let x = 1"]


def test_a_diff_is_exact_in_a_pipe_and_harmless_on_a_terminal(shell):
    pty = pytest.importorskip("pty")
    shell.write({"a.tpz": "let x=1 // \x1b[2J\n"})
    assert "// \x1b[2J\n" in shell.topaz("fmt", "--diff", "a.tpz").stdout
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        subprocess.run([*TOPAZ, "fmt", "--diff", "a.tpz"], cwd=shell.folder, stdout=terminal, env=ENVIRONMENT)
        shown = screen.read(4096).decode()
    assert "\x1b" not in shown
    assert "// \u241b[2J" in shown
