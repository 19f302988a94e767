"""Whether a native run is gaining on the Python run that it replaced.

What has no native twin runs in Python on both tiers, and native code must copy values to it and back. So each stretch
of a run's time is credited or charged, and a run that has lost more than is bearable gives up.
"""

from time import perf_counter, process_time

from topaz.compiler.tiers import NotGaining

# It may lose this much, or this share of the time that the process has already used.
_BEARABLE_LOSS_SECONDS, _BEARABLE_SHARE = 0.015, 0.1
# A longer stretch may mean that the machine was busy, which should decide nothing. So large copies are charged by size.
_LONGEST_STRETCH_SECONDS, _SECONDS_TO_COPY_AN_OBJECT = 0.004, 0.000_001
# The way into Python and back, which the clock counts as native code.
_SECONDS_TO_ASK = 0.000_000_8
# Python would have taken at least five times as long as native code.
_SAVED_BY_NATIVE_CODE = 4
# Giving up would repeat the library's work, so copying may take this share of the library's own time.
_TOLERATED_BESIDE_THE_LIBRARY = 0.25


class Ledger:
    def __init__(self, must_gain: bool) -> None:
        self._balance = max(_BEARABLE_LOSS_SECONDS, _BEARABLE_SHARE * process_time()) if must_gain else float("inf")
        self._since = 0.0
        self.seconds_in_library = 0.0
        """Of the request in hand."""

    def open(self) -> None:
        self._since = perf_counter()

    def close(self) -> None:
        """Once the result is there, copying it is the quickest way to it."""
        self._balance = float("inf")

    def enter_python(self) -> None:
        before, self._since = self._since, perf_counter()
        self._balance += _SAVED_BY_NATIVE_CODE * (self._since - before - _SECONDS_TO_ASK) - _SECONDS_TO_ASK
        self.seconds_in_library = 0.0
        if self._balance < 0:
            self.foresee_copying(0)

    def leave_python(self) -> None:
        before, self._since = self._since, perf_counter()
        copying = self._since - before - self.seconds_in_library
        self._balance += _TOLERATED_BESIDE_THE_LIBRARY * self.seconds_in_library
        self._balance -= copying if copying < _LONGEST_STRETCH_SECONDS else _LONGEST_STRETCH_SECONDS

    def foresee_copying(self, objects: int) -> None:
        """A copy that cannot be afforded is best not begun."""
        self._balance -= objects * _SECONDS_TO_COPY_AN_OBJECT
        if self._balance < 0:
            raise NotGaining("most of its time goes to the library, which is no faster from native code")
