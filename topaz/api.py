"""`topaz.check` and `topaz.run`: the MCP tools of the same names, for Python programs. See docs/python-api.md.

A mistake in the Topaz program is a result. Only a mistake in the call raises, as `TypeError` or `ValueError`.
"""

import atexit
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.sandbox.program import ENTRY, path_problem, program_files
from topaz.sandbox.supervisor import Call

_PROFILES = ("agent-pack", "test-profile")
_DEFAULTS = Limits()


@dataclass(frozen=True, slots=True)
class Finding:
    """An error, a warning or a fault. `line` and `column` count from 1."""

    code: str
    message: str
    file: str
    line: int
    column: int
    help: str
    data: Mapping[str, Any] = field(repr=False, compare=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}: {self.code}: {self.message}"


@dataclass(frozen=True, slots=True)
class CheckResult:
    status: str
    diagnostics: list[Finding]
    warnings: list[Finding]
    fixed_source: str | None
    reason: str | None

    @property
    def ok(self) -> bool:
        return self.status == "clean"


@dataclass(frozen=True, slots=True)
class RunResult:
    status: str
    diagnostics: list[Finding]
    warnings: list[Finding]
    value: str | None
    stdout: list[str]
    stdout_truncated: bool
    deferred_errors: list[str]
    isolation: list[str]
    reason: str | None

    @property
    def ok(self) -> bool:
        return self.status == "completed"


def check(
    source: str,
    *,
    files: Mapping[str, str] | None = None,
    profile: str | None = None,
    fix: bool = False,
    seconds: float = _DEFAULTS.seconds,
) -> CheckResult:
    """Checks `source`, as `main.tpz`, with the modules in `files`. Nothing runs."""
    if profile is not None and profile not in _PROFILES:
        raise ValueError(f"`profile` must be one of {', '.join(_PROFILES)}, not {profile!r}")
    program, call = _program(source, files), Call(Limits(float(seconds)))
    result = _sandbox().check(program, call, profile=profile and _text("`profile`", profile), fix=bool(fix))
    return CheckResult(
        result["status"],
        _findings(result["diagnostics"]),
        _findings(result["warnings"]),
        result.get("fixed_source"),
        result.get("reason"),
    )


def run(
    source: str,
    *,
    files: Mapping[str, str] | None = None,
    input: str = "",
    args: Sequence[str] = (),
    seconds: float = _DEFAULTS.seconds,
    memory_mib: int = _DEFAULTS.memory_mib,
    output_bytes: int = _DEFAULTS.output_bytes,
    require_isolation: bool = False,
) -> RunResult:
    """Checks the program, then runs it in a fresh, confined process."""
    if isinstance(args, str):
        raise TypeError("`args` must be a list of strings, not one string")
    words = [_text("each of `args`", word) for word in args]
    program, input_text = _program(source, files), _text("`input`", input)
    call = Call(Limits(float(seconds), int(output_bytes), int(memory_mib), bool(require_isolation)))
    result = _sandbox().run(program, call, input_text=input_text, args=words)
    return RunResult(
        result["status"],
        _findings(result.get("diagnostics", [])),
        _findings(result["warnings"]),
        result.get("value"),
        result.get("stdout", []),
        result.get("stdout_truncated", False),
        result.get("deferred_errors", []),
        result["isolation"],
        result.get("reason"),
    )


def _program(source: str, files: Mapping[str, str] | None) -> dict[str, str]:
    if not isinstance(files, Mapping | None):
        raise TypeError(f"`files` must map paths to texts, not be a {type(files).__name__}")
    others = {_text("a path", path): _text(f"`files[{path!r}]`", text) for path, text in (files or {}).items()}
    for path in others:
        if problem := path_problem(path):
            raise ValueError(f"`files`: {problem}")
    return program_files(_text("`source`", source), others)


def _text(name: str, value: object) -> str:
    """A plain `str` of Unicode scalars, which is all that a job can carry and that Topaz knows."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    try:
        return value.encode().decode()
    except UnicodeEncodeError as error:
        raise ValueError(f"{name} has a lone surrogate at index {error.start}") from None


def _findings(diagnostics: list[dict[str, Any]]) -> list[Finding]:
    findings = []
    for found in diagnostics:
        data = found.get("data", {})
        place = found.get("file", ENTRY), data.get("line", 1), data.get("column", 1)
        findings.append(Finding(found["code"], found["message"], *place, data.get("help", ""), data))
    return findings


_starting = threading.Lock()
# By process id: after a fork, the children and the threads that keep them are still the parent's.
_sandboxes: dict[int, Sandbox] = {}


def _sandbox() -> Sandbox:
    process = os.getpid()
    if process not in _sandboxes:
        with _starting:
            if process not in _sandboxes:
                _sandboxes[process] = Sandbox(run_slots=os.cpu_count() or 1, spares=1)
    return _sandboxes[process]


@atexit.register
def _close_sandbox() -> None:
    if sandbox := _sandboxes.pop(os.getpid(), None):
        sandbox.close()
