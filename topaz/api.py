"""`topaz.check` and `topaz.run`: the MCP tools of the same names, for Python programs. See docs/python-api.md.

A mistake in the Topaz program is a result. Only a mistake in the call raises, as `TypeError` or `ValueError`.
"""

import atexit
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from topaz.installation import PROFILES
from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.sandbox.sources import ENTRY, path_problem
from topaz.sandbox.supervisor import Allowance
from topaz.text import Json, lone_surrogate_at

if TYPE_CHECKING:
    from topaz.sandbox import messages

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
    fixes_applied: int = 0
    fixed_files: dict[str, str] = field(default_factory=dict)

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
    fixed_source: str | None = None
    fixes_applied: int = 0
    fixed_files: dict[str, str] = field(default_factory=dict)
    stack: list[Json] = field(default_factory=list)
    tier: str = "python"

    @property
    def ok(self) -> bool:
        return self.status == "completed"


def check(
    source: str,
    *,
    files: Mapping[str, str] | None = None,
    profile: str | None = None,
    portable: bool = False,
    fix: bool = False,
    seconds: float = _DEFAULTS.seconds,
) -> CheckResult:
    """Checks `source`, as `main.tpz`, with the modules in `files`. Nothing runs."""
    if profile is not None and profile not in PROFILES:
        raise ValueError(f"`profile` must be one of {', '.join(PROFILES)}, not {profile!r}")
    program, allowance = _program(source, files), Allowance(Limits(float(seconds)))
    result = _sandbox().check(
        program, allowance, profile=profile and _text("`profile`", profile), portable=bool(portable), fix=bool(fix)
    )
    return CheckResult(
        result["status"],
        _findings(result["diagnostics"]),
        _findings(result["warnings"]),
        result.get("fixed_source"),
        result.get("reason"),
        result.get("fixes_applied", 0),
        result.get("fixed_files", {}),
    )


def run(
    source: str,
    *,
    files: Mapping[str, str] | None = None,
    input: str = "",
    args: Sequence[str] = (),
    fix: bool = False,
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
    allowance = Allowance(Limits(float(seconds), int(output_bytes), int(memory_mib), bool(require_isolation)))
    result = _sandbox().run(program, allowance, input_text=input_text, args=words, fix=bool(fix))
    return RunResult(
        result["status"],
        _findings(result.get("diagnostics", [])),
        _findings(result["warnings"]),
        result.get("value"),
        result.get("stdout", []),
        result.get("stdout_truncated", False),
        result.get("deferred_errors", []),
        allowance.isolation,
        result.get("reason"),
        result.get("fixed_source"),
        result.get("fixes_applied", 0),
        result.get("fixed_files", {}),
        [dict(call) for call in result.get("stack", [])],
        allowance.tier,
    )


def _program(source: str, files: Mapping[str, str] | None) -> dict[str, str]:
    if not isinstance(files, Mapping | None):
        raise TypeError(f"`files` must map paths to texts, not be a {type(files).__name__}")
    others = {_text("a path", path): _text(f"`files[{path!r}]`", text) for path, text in (files or {}).items()}
    for path in others:
        if problem := path_problem(path):
            raise ValueError(f"`files`: {problem}")
    return {**others, ENTRY: _text("`source`", source)}


def _text(name: str, value: object) -> str:
    """A plain `str` of Unicode scalars, which is all that a job can carry and that Topaz knows."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    if (index := lone_surrogate_at(value)) is not None:
        raise ValueError(f"{name} has a lone surrogate at index {index}")
    return str.__str__(value)  # `str()` would ask a subclass, such as an enum, how it likes to be shown


def _findings(diagnostics: "Sequence[messages.Finding]") -> list[Finding]:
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
