"""Whether a native run is gaining on the Python run that it replaced.

What has no native twin runs in Python on both tiers, and native code must copy values to it and back. So a run is
credited for its time and charged for each request and each copy. One that has lost more than is bearable gives up.
"""

from time import perf_counter, process_time

from topaz.compiler.tiers import NotGaining

# It may lose this much, or this share of the time that the process has already used.
_BEARABLE_LOSS_SECONDS, _BEARABLE_SHARE = 0.01, 0.1
# Timing each step would cost about as much as the step.
_SECONDS_TO_ASK, _SECONDS_TO_COPY_AN_OBJECT = 0.000_002_5, 0.000_001
# Python would have taken at least four times as long as native code.
_SAVED_BY_NATIVE_CODE = 3
# Giving up would repeat the library's work, so copying may take this share of the time in Python.
_TOLERATED_IN_PYTHON = 0.2


class Ledger:
    def __init__(self, must_gain: bool) -> None:
        self._balance = max(_BEARABLE_LOSS_SECONDS, _BEARABLE_SHARE * process_time()) if must_gain else float("inf")
        self._since = 0.0

    def open(self) -> None:
        self._since = perf_counter()

    def close(self) -> None:
        """Once the result is there, copying it is the quickest way to it."""
        self._balance = float("inf")

    def enter_python(self) -> None:
        before, self._since = self._since, perf_counter()
        self._balance += _SAVED_BY_NATIVE_CODE * (self._since - before) - _SECONDS_TO_ASK
        if self._balance < 0:
            self.charge_for_copying(0)

    def leave_python(self) -> None:
        before, self._since = self._since, perf_counter()
        self._balance += _TOLERATED_IN_PYTHON * (self._since - before)

    def charge_for_copying(self, objects: float) -> None:
        """Comes before the copying, so that one which cannot be afforded is not begun."""
        self._balance -= objects * _SECONDS_TO_COPY_AN_OBJECT
        if self._balance < 0:
            raise NotGaining("most of its time goes to the library, which is no faster from native code")
