"""Runs one test, and says what happened. A worker imports this, so it keeps to the runtime."""

from __future__ import annotations

import time

from topaz.runtime.faults import ASSERTION_FAILED, FaultReport, Stack
from topaz.runtime.host import Host
from topaz.runtime.library.differences import first_difference, quoted
from topaz.runtime.library.instruments import InstrumentedHost
from topaz.runtime.memory_files import MemoryFiles
from topaz.runtime.sites import stack_at
from topaz.runtime.values import ERR, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

    from topaz.runtime.files import Files
    from topaz.runtime.host import Outcome

# Near enough to a real clock's pace that work which beats a timeout under `topaz run` by a margin does so in a test.
_READINGS_PER_MILLISECOND = 100
_NEVER = float("inf")


class TestHost(InstrumentedHost):
    """Text comes from and goes to the `outer` host. What the test writes stays in memory, over the `readable` files."""

    def __init__(self, outer: Host, readable: Files, test: str | None, hits: list[int]) -> None:
        self.memory = MemoryFiles(readable)
        super().__init__(outer.args, self.memory, test, hits)
        self._outer = outer
        self.repeats_top_level = False
        """If so, what the top level prints has been seen already."""

    def print(self, text: str) -> None:
        if self.has_begun or not self.repeats_top_level:
            self._outer.print(text)

    def input(self) -> str:
        return self._outer.input()

    def deferred_error(self, text: str) -> None:
        self._outer.deferred_error(text)

    def clock_millis(self) -> float:
        return Host.clock_millis(self) / _READINGS_PER_MILLISECOND


class Observation:
    """`ending` is what the run gave, and `detail` its text.

    | `ending` | `detail` |
    |---|---|
    | `value`, `false` | |
    | `error` | the `Err`, quoted |
    | `main-error` | the payload of `main`'s `Err` |
    | `main-status` | the payload of `main`'s `Ok` |
    | `fault` | |
    | `limit` | which limit stopped it |
    """

    def __init__(self, ending: str, detail: str = "") -> None:
        self.ending = ending
        self.detail = detail
        self.fault: FaultReport | None = None
        self.stack: Stack = ()
        """Where a limit found the program."""
        self.error_span: tuple[int, int] | None = None
        """The `?` that the error last passed."""
        self.values: dict[str, str] = {}
        self.has_begun = False
        self.assertions = 0
        self.entered: list[str] = []
        self.missing_file = ""
        self.stdout = ""
        self.deferred_errors: list[str] = []


class _OutOfTime(BaseException):
    """Not an `Exception`, so that neither engine takes it for a fault, and no deferred action contains it."""

    def __init__(self, stack: Stack) -> None:
        self.stack = stack


class Observer:
    """Gives each run `seconds`, or with 0 any time. A `Ticker` must be calling `look_at_the_clock`."""

    TICK_SECONDS = 0.05

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._deadline = _NEVER

    def look_at_the_clock(self, frame: FrameType | None) -> None:
        if time.monotonic() > self._deadline:
            self._deadline = _NEVER
            raise _OutOfTime(stack_at(frame))

    def observe(self, program: Callable[[Host], Outcome], host: TestHost) -> Observation:
        try:
            self._deadline = time.monotonic() + (self._seconds or _NEVER)
            try:
                outcome = program(host)
            finally:
                self._deadline = _NEVER
            seen = _ending(outcome, host)
        except _OutOfTime as stop:
            seen = Observation("limit", f"the test had not finished after {self._seconds:g} s, its time limit")
            seen.stack = stop.stack
        seen.has_begun, seen.assertions, seen.entered = host.has_begun, host.assertions, sorted(host.entered)
        seen.missing_file = host.memory.last_missing
        return seen


def cut_short(reason: str) -> Observation:
    """For a run that cannot say how far it had come. That is charged to the test, and not to the file's top level."""
    seen = Observation("limit", reason)
    seen.has_begun = True
    return seen


def _ending(outcome: Outcome, host: TestHost) -> Observation:
    value = host.returned if host.test else outcome.value
    if outcome.fault:
        seen = Observation("fault")
        seen.fault = outcome.fault
        seen.values = _values(host) if outcome.fault.code == ASSERTION_FAILED else {}
    elif outcome.called_main:
        seen = Observation("main-error" if value[0] is ERR else "main-status", str(value[1]))
    elif type(value) is tuple and value[0] is ERR:
        seen = Observation("error", quoted(value))
        if host.passed_on and host.passed_on[0] is value[1]:
            seen.error_span = host.passed_on[1:]
    else:
        seen = Observation("false" if value is False else "value")
    return seen


def _values(host: TestHost) -> dict[str, str]:
    if host.mismatch:
        return host.mismatch.fields
    return _operands(*host.false_comparison) if host.false_comparison else {}


def _operands(left: Value, operator: str, right: Value, left_is_literal: bool) -> dict[str, str]:
    values = {"left": quoted(left), "operator": operator, "right": quoted(right)}
    if operator == "==":
        expected, actual = (left, right) if left_is_literal else (right, left)
        values |= {"expected": quoted(expected), "actual": quoted(actual)}
        values["difference"] = first_difference(expected, actual)
    return values
