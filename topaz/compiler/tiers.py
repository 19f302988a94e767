"""One run on two tiers. A worker imports this, so it needs nothing of the compiler.

The idea: a program that the native tier takes touches no file, so it does the same on every run. When its Python run
has gone on for long enough, a timer's signal holds that run, and native code runs the program again from its start.
Both runs count their lines, and a line is written only by the run that comes to it first:

    Python   line 1, line 2, (held) ........................................  dropped
    native                           line 1, line 2, line 3, line 4, result   only lines 3 and 4 are written

If native code gives up after line 3, the Python run goes on from where it was held, and its own line 3 is not written.
A native run that gave up only because it was not gaining is tried again much later, when a slow start matters less.
"""

from __future__ import annotations

from time import monotonic

from topaz.runtime.host import Host, Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Program = Callable[[Host], Outcome]

# So attempts that fail take a small share of a run.
_WAIT_OVER_FAILED_ATTEMPT = 25


class StaysInPython(Exception):
    """The native tier cannot give this run's result. The text says why."""


class NotGaining(StaysInPython):
    """So far, that is."""


class _Overtaken(BaseException):
    """Ends the Python run. It is not an `Exception`, so that no deferred action contains it."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class TieredRun:
    """`make_native` and the program that it gives raise `StaysInPython`.

    `announce` is told each change of tier, with the reason if it is back to Python.
    """

    def __init__(
        self, host: Host, in_python: Program, make_native: Callable[[], Program], announce: Callable[[str, str], None]
    ) -> None:
        self.host = host
        self.lines_written = 0
        self.is_in_host = False
        self._in_python = in_python
        self._make_native = make_native
        self._announce = announce
        self._can_move = False
        self._native: Program | None = None
        self._next_attempt = 0.0

    def outcome(self, *, starts_native: bool) -> Outcome:
        try:
            self._can_move = True
            if starts_native:
                self.move_to_native()
            outcome = self._in_python(_CountingHost(self))
            self._can_move = False
            return outcome
        except _Overtaken as overtaken:
            return overtaken.outcome
        finally:
            self._can_move = False

    def move_to_native(self) -> None:
        """For a signal's handler, which may call it again and again. It returns if the Python run is to go on."""
        began = monotonic()
        if not self._can_move or began < self._next_attempt or self.is_in_host:  # a line may be half written
            return
        self._can_move = False
        try:
            self._native = self._native or self._make_native()
            self._announce("native", "")
            outcome = self._native(_CountingHost(self))
        except StaysInPython as reason:
            self._announce("python", str(reason))
            self._next_attempt = monotonic() + _WAIT_OVER_FAILED_ATTEMPT * (monotonic() - began)
            self._can_move = isinstance(reason, NotGaining)
        else:
            raise _Overtaken(outcome)


class _CountingHost(Host):
    def __init__(self, run: TieredRun) -> None:
        super().__init__(run.host.args, run.host.files)
        self._run = run
        self._lines = 0

    def print(self, text: str) -> None:
        self._write(self._run.host.print, text)

    def deferred_error(self, text: str) -> None:
        self._write(self._run.host.deferred_error, text)

    def _write(self, write: Callable[[str], None], text: str) -> None:
        run = self._run
        run.is_in_host = True
        self._lines += 1
        if self._lines > run.lines_written:
            write(text)
            run.lines_written = self._lines
        run.is_in_host = False

    def print_lines(self, lines: list[str]) -> None:
        """Only native code calls this, and no signal moves that."""
        run, self._lines = self._run, self._lines + len(lines)
        if self._lines > run.lines_written:
            run.host.print_lines(lines[run.lines_written - self._lines :])
            run.lines_written = self._lines

    def input(self) -> str:
        self._run.is_in_host = True
        text = self._run.host.input()
        self._run.is_in_host = False
        return text

    def clock_millis(self) -> float:
        return self._run.host.clock_millis()
