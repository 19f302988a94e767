import re
import subprocess
import sys
import time
from importlib.util import find_spec

import psutil
import pytest
from support import ENVIRONMENT, REPOSITORY

import topaz

MAIN = "export function main(args: Array<string>, stdin: string) -> Result<int, string> {\n%s\n}\n"


def python(code):
    return subprocess.run([sys.executable, "-c", code], env=ENVIRONMENT, capture_output=True, text=True, timeout=120)


def test_run_gives_the_value_and_the_output():
    source = "import lib.names { greet }\n" + MAIN % "print(greet(args[0] + stdin))\nOk(3)"
    files = {"lib/names.tpz": 'export function greet(who: string) -> string { "hi {who}" }\n'}
    result = topaz.run(source, files=files, args=["값"], input="😀")
    assert result.ok and (result.value, result.stdout) == ("Ok(3)", ["hi 값😀"])


def test_a_fault_is_a_result():
    result = topaz.run('print("before")\nlet none = 0\n  1 / none\n')
    (fault,) = result.diagnostics
    assert not result.ok and (result.status, result.value, result.stdout) == ("runtime-rejected", None, ["before"])
    assert str(fault).startswith("main.tpz:3:3: TPZ4002: ")


def test_check_places_a_mistake_in_its_file():
    result = topaz.check("import other\n", files={"other.tpz": "\nexport let a = missing\n"})
    assert [(found.file, found.line, found.column) for found in result.diagnostics] == [("other.tpz", 2, 16)]
    assert topaz.check("assert(true)\n").ok and not topaz.check("assert(true)\n", profile="agent-pack").ok
    assert topaz.check("let input = input()\n").ok and not topaz.check("let input = input()\n", portable=True).ok


def test_limits_hold_for_one_call():
    assert topaz.run("while true { }\n", seconds=0.2).status == "wall-limit"
    assert topaz.run('while true { print("x") }\n', output_bytes=4096).stdout_truncated
    assert topaz.run("1\n").value == "1"


@pytest.mark.parametrize(
    ("arguments", "error", "word"),
    [
        ({"source": b"1"}, TypeError, "source"),
        ({"source": '"\ud800"'}, ValueError, "surrogate"),
        ({"source": "1", "args": "one"}, TypeError, "args"),
        ({"source": "1", "files": ["a.tpz"]}, TypeError, "files"),
        ({"source": "1", "files": {"../a.tpz": ""}}, ValueError, "../a.tpz"),
        ({"source": "1", "seconds": float("nan")}, ValueError, "time limit"),
    ],
)
def test_a_mistake_in_the_call_raises(arguments, error, word):
    with pytest.raises(error, match=word):
        topaz.run(**arguments)


def test_no_module_can_hide_a_public_name():
    assert not [name for name in topaz.__all__ if find_spec(f"topaz.{name}")]


def test_importing_the_package_loads_nothing_else():
    done = python("import sys; before = set(sys.modules); import topaz; print(set(sys.modules) - before)")
    assert done.stdout == "{'topaz'}\n"


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
def test_a_forked_process_has_children_of_its_own_and_none_outlives_its_parent():
    done = python(
        "import os, psutil, topaz\n"
        "topaz.run('1')\n"
        "if os.fork():\n"
        "    os.wait()\n"
        "print(topaz.run('2').value, *(child.pid for child in psutil.Process().children()), flush=True)\n"
    )
    rows = [line.split() for line in done.stdout.splitlines()]
    assert [row[0] for row in rows] == ["2", "2"] and all(row[1:] for row in rows), done.stderr
    deadline = time.monotonic() + 5
    children = {int(pid) for row in rows for pid in row[1:]}
    while any(p.pid in children and p.info["status"] != "zombie" for p in psutil.process_iter(["status"])):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_manuals_sample_prints_what_it_says():
    page = (REPOSITORY / "docs" / "python-api.md").read_text(encoding="utf-8")
    code, printed = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", page, re.S).groups()
    assert python(code).stdout == printed
    assert all(f"`topaz.{name}" in page for name in topaz.__all__)
