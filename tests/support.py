"""What tests share: checking and running a program in this process, and the real command in a folder."""

import os
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
CASES = REPOSITORY / "tests" / "cases"

ENGINES = ["self", "reference"]

TOPAZ = [sys.executable, "-m", "topaz"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(REPOSITORY), "TOPAZ_TRACEBACK": "1"}
# Whatever the machine sets, commands start from cached bytecode and buffer their output, as they do for users.
ENVIRONMENT |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUNBUFFERED": ""}


def load_cases():
    """Every case, by `file/name`."""
    cases = {}
    for path in sorted(CASES.glob("*.toml")):
        for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]:
            name = f"{path.stem}/{case['name']}"
            assert name not in cases, f"two cases are named {name}"
            cases[name] = case
    return cases


def analyze(program, profile=None):
    """`program` is the entry's text, or texts by path with the entry as `main.tpz`."""
    from topaz.compiler import pipeline
    from topaz.compiler.resolve import MemoryLoader

    return pipeline.analyze(MemoryLoader({"main.tpz": program} if isinstance(program, str) else program), profile)


def fixed(source, profile=None):
    """The entry's text after `fix`."""
    from topaz.compiler import pipeline
    from topaz.compiler.resolve import MemoryLoader

    return pipeline.fix(MemoryLoader({"main.tpz": source}), profile).texts.get("main.tpz", source)


def rendered(diagnostics):
    from topaz.diagnostics.terminal import render

    return "".join(map(render, diagnostics))


@dataclass
class Run:
    stdout: list
    deferred_errors: list
    outcome: object
    fault: object
    """The fault as a diagnostic, or None."""
    tier: str
    why_in_python: str

    @property
    def value(self):
        from topaz.runtime.render import render

        return render(self.outcome.value)


def run(program, engine="self", *, input="", args=(), files=None):
    """Runs a program that must pass the checker. It has no file access unless `files` gives it some.

    The engine `native` is `self` under `--tier native`.
    """
    from fuzz.native import native_program
    from topaz.compiler import pipeline
    from topaz.compiler.launch import prepare
    from topaz.compiler.tiers import TieredRun
    from topaz.runtime.host import Host

    analysis = analyze(program)
    assert not analysis.diagnostics, rendered(analysis.diagnostics)
    stdout, deferred_errors = [], []

    class RecordingHost(Host):
        print = staticmethod(stdout.append)
        deferred_error = staticmethod(deferred_errors.append)

        def input(self):
            return input

    host, program = RecordingHost(list(args), files), prepare(pipeline.build(analysis, engine))
    tiers = [("python", "")]
    if engine == "native":
        tiered = TieredRun(host, program, lambda: native_program(analysis), lambda *change: tiers.append(change))
        outcome = tiered.outcome(starts_native=True)
    else:
        outcome = program(host)
    sources = [module.source for module in analysis.unit.modules]
    fault = outcome.fault and pipeline.fault_diagnostic(outcome.fault, sources)
    return Run(stdout, deferred_errors, outcome, fault, *tiers[-1])


def write_files(folder, files):
    """Texts are written as they are, with no change to their line ends."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str


class Shell:
    def __init__(self, folder):
        self.folder = folder

    def write(self, files):
        write_files(self.folder, files)

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def topaz(self, *words, input="", cwd=".", env=None):
        done = subprocess.run(
            [*TOPAZ, *map(str, words)],
            cwd=self.folder / cwd,
            input=input if isinstance(input, bytes) else input.encode(),
            env=ENVIRONMENT | (env or {}),
            capture_output=True,
            timeout=120,
        )
        stderr = done.stderr.decode()
        assert "Traceback" not in stderr, stderr
        return Finished(done.returncode, done.stdout.decode(), stderr)
