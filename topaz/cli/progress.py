"""A progress bar on standard error. Where that is not a terminal, it is a line now and then."""

import os
import sys
import time

from topaz.cli.output import write_error

_WIDTH = 24
_REDRAW_SECONDS = 0.1
_LINE_SECONDS = 5.0


class ProgressBar:
    def __init__(self, label: str) -> None:
        self._label = label
        self._redraws = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._first: tuple[float, int] | None = None
        self._drawn_at = 0.0 if self._redraws else time.monotonic()
        self._length = 0

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *_: object) -> None:
        if self._redraws and self._length:
            write_error("\n")

    def show(self, done: int, total: int) -> None:
        now = time.monotonic()
        # The pace is measured from the first report, since work that resumes does not begin at zero.
        began, done_then = self._first = self._first or (now, done)
        if done < total and now - self._drawn_at < (_REDRAW_SECONDS if self._redraws else _LINE_SECONDS):
            return
        line = f"{self._label:9} [{'#' * (_WIDTH * done // total):{_WIDTH}}] {100 * done // total:3}% {done}/{total}"
        if done_then < done < total:
            minutes, seconds = divmod(round((now - began) * (total - done) / (done - done_then)), 60)
            line += f", {minutes}:{seconds:02} left"
        write_error(f"\r{line:{self._length}}" if self._redraws else line + "\n")
        self._drawn_at, self._length = now, len(line)
