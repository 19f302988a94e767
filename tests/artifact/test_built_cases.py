"""The cases that run, as builds. `TOPAZ_TEST_PYTHONS` names more interpreters to try, separated like `PATH`."""

import ast
import json
import os
import subprocess
import sys

import pytest
from support import analyze, load_cases, write_files

from topaz.tools.artifact.files import PROGRAM, RUNTIME, bundled_modules, python_files

PYTHONS = [sys.executable, *filter(None, os.environ.get("TOPAZ_TEST_PYTHONS", "").split(os.pathsep))]
CASES = {
    name: case
    for name, case in load_cases().items()
    if "source" in case and case.keys() & {"stdout", "fault"} and not case.keys() & {"error", "errors", "mistyped"}
    # A case has a logical clock and no files; a build has the real ones.
    if not any(word in case["source"] for word in ("timeout", "FS.", "open(", "std.fs"))
}

# One process runs them all: a start for each would take minutes.
DRIVER = """
import io, json, runpy, sys
sys.path.append(".")
results = {}
for file, (args, text) in json.load(sys.stdin).items():
    sys.argv[1:], sys.stdin = args, io.TextIOWrapper(io.BytesIO(text.encode()))
    sys.stdout, sys.stderr = io.StringIO(), io.StringIO()
    sys.modules.pop("topaz.runtime.console", None), sys.modules.pop("topaz.cli.standalone", None)
    try:
        runpy.run_path(file, run_name="__main__")
    except SystemExit:
        results[file] = sys.stdout.getvalue(), sys.stderr.getvalue()
json.dump(results, sys.__stdout__)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("builds")
    for number, case in enumerate(CASES.values()):
        analysis = analyze(case["source"])
        files = python_files(analysis.unit, analysis.facts, None)
        write_files(folder, {f"{number}.py": files[PROGRAM]})
    write_files(folder, {RUNTIME: files[RUNTIME]})
    return folder


@pytest.mark.parametrize("python", PYTHONS)
def test_each_case_prints_and_faults_as_it_should(folder, python):
    jobs = {f"{n}.py": (case.get("args", []), case.get("input", "")) for n, case in enumerate(CASES.values())}
    command = [python, "-I", "-S", "-c", DRIVER]
    done = subprocess.run(command, cwd=folder, input=json.dumps(jobs), capture_output=True, text=True, check=True)
    for (name, case), (stdout, stderr) in zip(CASES.items(), json.loads(done.stdout).values(), strict=True):
        assert "internal error" not in stderr, name
        if "stdout" in case:
            assert stdout == "".join(line + "\n" for line in case["stdout"]), name
        if "fault" in case:
            assert f"error[{case['fault']}]" in stderr, name
        if "line" in case and "fault" in case:
            assert f"--> main.tpz:{case['line']}:" in stderr, name


def test_the_bundled_runtime_imports_nothing_that_was_left_out():
    modules = dict(bundled_modules())
    nodes = [node for text in modules.values() for node in ast.walk(ast.parse(text))]
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    missing = {name for name in imported - modules.keys() if name.split(".")[0] not in sys.stdlib_module_names}
    # Only the dispatcher of the `topaz` command reaches these.
    assert missing <= {"topaz.cli.commands", "topaz.packages"}
