"""Says where a program was when Ctrl-C stopped it."""

import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from types import FrameType

from topaz.cli.output import complain, tell
from topaz.diagnostics import SourceFile
from topaz.runtime.faults import Stack
from topaz.runtime.sites import stack_at


@contextmanager
def locating_interrupts(sources: Mapping[str, SourceFile]) -> Iterator[None]:
    stacks: list[Stack] = []

    def interrupt(number: int, frame: FrameType | None) -> None:
        stacks.append(stack_at(frame))
        raise KeyboardInterrupt

    # A shell starts a background job with the signal ignored, and it must stay so.
    is_heeded = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_heeded:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        if stacks and stacks[0]:
            complain("")  # ends the line with the terminal's ^C
            tell("interrupted")
            for (function, file, offset), repeats in groupby(stacks[0]):
                line, column = sources[file].line_and_column(offset)
                complain(f"  in {function} at {file}:{line}:{column}" + (" (repeated)" if list(repeats)[1:] else ""))
        raise
    finally:
        if is_heeded:
            signal.signal(signal.SIGINT, signal.default_int_handler)
