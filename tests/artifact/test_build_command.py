"""A build is run by a Python that sees no installed package, and compared with `topaz run`."""

import hashlib
import json
import subprocess
import sys

import pytest
from support import Finished

MANIFEST = """\
[package]
name = "till"
version = "1.0.0"
language = "5.20"
entry = "src/main.tpz"

[build]
target = "python"

[capabilities.fs]
read = ["data"]
"""
PACKAGE = {
    "topaz.toml": MANIFEST,
    "data/price.txt": "12",
    "secret.txt": "no",
    "src/셈.tpz": "\ufeffexport function share(total: int, n: int) -> int {\r\n    /* 😀 */ total / n\r\n}\r\n",
    "src/main.tpz": """\
import src.셈 { share }
import std.fs

export function main(args: Array<string>, stdin: string) -> Result<int, string> {
    print("{args} {stdin} {fs.readText("data/price.txt")} {fs.readText("secret.txt")}")
    defer { Err("late") }
    let n = toInt(args[0]).okOr("`{args[0]}` is no number")?
    Ok(share(12, n))
}
""",
}


def run_built(shell, *args, input="", cwd="."):
    command = [sys.executable, "-I", "-S", "-B", shell.folder / "out dir/program.py", *args]
    data = input if isinstance(input, bytes) else input.encode()
    done = subprocess.run(command, cwd=shell.folder / cwd, input=data, env={}, capture_output=True)
    return Finished(done.returncode, done.stdout.decode(), done.stderr.decode())


def built_files(shell):
    return {path.name: path.read_bytes() for path in (shell.folder / "out dir").iterdir()}


def test_a_built_package_behaves_like_run(shell):
    shell.write(PACKAGE)
    done = shell.topaz("build", "--out-dir", "out dir")
    assert (done.status, done.stdout) == (0, "")
    calls = [("4", "é --x"), ("0",), ("many",)]
    wanted = [shell.topaz("run", "--", *args, input="입력") for args in calls]
    assert [result.status for result in wanted] == [3, 1, 1]
    assert "Ok(12)" in wanted[0].stdout
    assert "not permitted" in wanted[0].stdout
    assert "total / n" in wanted[1].stderr
    for source in shell.folder.glob("src/*.tpz"):
        source.unlink()
    assert [run_built(shell, *args, input="입력") for args in calls] == wanted
    assert "Ok(12)" not in run_built(shell, "1", cwd="src").stdout


def test_a_built_file_may_use_any_file_and_takes_no_arguments_without_main(shell):
    shell.write({"a.tpz": 'print("{FS.readText("note")}")\n', "note": "hi"})
    assert shell.topaz("build", "a.tpz", "--target=python", "--out-dir", "out dir").status == 0
    assert run_built(shell) == Finished(0, "Ok(hi)\n", "")
    assert run_built(shell, "x") == shell.topaz("run", "a.tpz", "--", "x")


def test_the_manifest_lists_every_file_and_builds_are_reproducible(shell):
    shell.write(PACKAGE)
    shell.topaz("build", "--out-dir", "out dir", env={"PYTHONHASHSEED": "1"})
    files = built_files(shell)
    shell.topaz("build", "--root", shell.folder, "--out-dir", "../out dir", cwd="src", env={"PYTHONHASHSEED": "2"})
    assert built_files(shell) == files
    assert shell.topaz("emit").stdout.encode() == files["program.py"]
    manifest = json.loads(files.pop("topaz-artifact.json"))
    assert manifest.pop("managedFiles") == [
        {
            "path": name,
            "sha256": hashlib.sha256(data).hexdigest(),
            "bytes": len(data),
            "executable": name == "program.py",
        }
        for name, data in sorted(files.items())
    ]
    assert manifest.items() >= {"schema": "topaz.artifact.v1", "target": "python", "entry": "src/main.tpz"}.items()
    assert str(shell.folder).encode() not in b"".join(files.values())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("build bad.tpz --target python --out-dir out", "TPZ5001"),
        ("build good.tpz --out-dir out", "add `--target python`"),
        ("build good.tpz --target web --out-dir out", "`web` is not part of this toolchain"),
        ("build good.tpz --target python", "`--out-dir DIR` is missing"),
        ("build good.tpz --target python --out-dir out --release", "no flag `--release`"),
        ("build good.tpz --target python --out-dir bad.tpz", "`bad.tpz` is not a folder"),
    ],
)
def test_an_error_stops_before_anything_is_written(shell, line, cause):
    shell.write({"good.tpz": "1\n", "bad.tpz": 'let n: int = ""\n'})
    done = shell.topaz(*line.split())
    assert (done.status, (shell.folder / "out").exists()) == (1, False)
    assert cause in done.stderr


def test_a_build_shows_warnings_and_its_program_refuses_input_that_is_not_utf8(shell):
    shell.write({"a.tpz": "let text = input()\nlet xs = [text]\nfor i in 0..xs.length { print(xs[i]) }\n"})
    building = ("build", "a.tpz", "--target=python", "--out-dir", "out dir")
    assert shell.topaz(*building).stderr.startswith("warning[TPZ9")
    assert shell.topaz(*building, "--quiet").stderr.startswith("topaz: built")
    done = run_built(shell, input="é".encode("utf-16"))
    assert (done.status, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "offset 0, on line 1, is in the byte-order mark of UTF-16" in done.stderr
