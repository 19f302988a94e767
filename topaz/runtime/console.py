"""The host of a program that is run from a shell, and the exit status that its outcome means."""

from __future__ import annotations

import errno
import os
import sys
import time

from topaz.runtime.files import Files
from topaz.runtime.host import Host, Outcome
from topaz.runtime.render import render
from topaz.runtime.values import ERR, OK

_HIGHEST_STATUS = 255


class UnreadableInput(Exception):
    """Ends the run: no text could stand in for the input without giving a wrong answer. Its cause says why."""


class ConsoleHost(Host):
    """Standard streams and the real clock. `words` are the arguments as Python has them in `sys.argv`.

    `reads_input` is false for a program that cannot look at its input, although its `main` is handed some.
    """

    def __init__(self, words: list[str], files: Files, reads_input: bool = True) -> None:
        super().__init__([os.fsencode(word).decode(errors="replace") for word in words], files)
        self._write = sys.stdout.write
        self._reads_input = reads_input

    def print(self, text: str) -> None:
        self._write(text + "\n")

    def print_lines(self, lines: list[str]) -> None:
        self._write("\n".join([*lines, ""]))

    def input(self) -> str:
        return standard_input() if self._reads_input else ""

    def deferred_error(self, text: str) -> None:
        _write_error(f"deferred action error: {text}")

    def clock_millis(self) -> float:
        return time.monotonic() * 1000


_input_text: str | None = None


def standard_input() -> str:
    """Read whole, once. It is empty on a terminal."""
    global _input_text
    if _input_text is None:
        sys.stdout.flush()
        try:
            _input_text = "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode()
        except (OSError, UnicodeDecodeError) as error:
            # `nohup` says that there is no input by opening it for writing.
            if not isinstance(error, OSError) or error.errno != errno.EBADF:
                raise UnreadableInput from error
            _input_text = ""
    return _input_text


def exit_status(outcome: Outcome) -> int:
    """The status of a run that ended without a fault. Says on standard error why `main` failed, if it did."""
    if not outcome.called_main:
        return 0
    shape, payload = outcome.value
    if shape is not OK:
        _write_error(payload)
        return 1
    if not 0 <= payload <= _HIGHEST_STATUS:
        _write_error(f"topaz: `main` returned Ok({payload}), but an exit status must be in 0..{_HIGHEST_STATUS}")
        return 1
    status: int = payload
    return status


def final_error(outcome: Outcome) -> str | None:
    """The `Err` that a program without `main` ended with, as text. The language lets such a run succeed."""
    value = outcome.value
    return render(value) if not outcome.called_main and type(value) is tuple and value[0] is ERR else None


def _write_error(line: str) -> None:
    sys.stdout.flush()
    sys.stderr.write(line + "\n")
