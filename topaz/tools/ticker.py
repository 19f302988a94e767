"""Interrupts the main thread at a steady rate, to look at the clock or at where a program is."""

import _thread
import signal
import sys
import time
from collections.abc import Callable
from types import FrameType


class Ticker:
    """It ticks from when it is made. `on_tick` gets the frame that was running, and may raise to end it.

    A worker makes one before it is confined, and never stops it. Others use it in a `with`.
    """

    def __init__(self, seconds: float, on_tick: Callable[[FrameType | None], None]) -> None:
        self._is_ticking = True

        # It stays in place, since a last tick may be on its way, and the default action is to end the process.
        def handle(number: int, frame: FrameType | None) -> None:
            if self._is_ticking:
                on_tick(frame)

        if sys.platform == "win32":
            signal.signal(signal.SIGABRT, handle)
            _thread.start_new_thread(self._tick_without_a_timer, (seconds,))
        else:
            signal.signal(signal.SIGALRM, handle)
            signal.setitimer(signal.ITIMER_REAL, seconds, seconds)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        self._is_ticking = False
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _tick_without_a_timer(self, seconds: float) -> None:
        while self._is_ticking:
            time.sleep(seconds)
            _thread.interrupt_main(signal.SIGABRT)  # only calls the handler; no real signal is sent
