"""Whether a native run is gaining on the Python run that it replaced.

The library runs in Python on both tiers, and native code must copy values to it and back. So each stretch of a run's
time is credited or charged, and a run that has lost more than is bearable gives up.
"""

from time import perf_counter, process_time

from topaz.compiler.tiers import NotGaining

# It may lose this much, or this share of the time that the process has already used.
_BEARABLE_LOSS_SECONDS, _BEARABLE_SHARE = 0.015, 0.1
# Copying is charged in short stretches. A longer one means that the machine was busy, which should decide nothing.
_LONGEST_STRETCH_SECONDS = 0.004
_SECONDS_TO_COPY_A_PARSED_CHARACTER = 0.000_000_3
_SECONDS_TO_ASK = 0.000_001_5
# Python would have taken at least three times as long as native code.
_SAVED_BY_NATIVE_CODE = 2
# Giving up would repeat the library's work, so copying may take this share of the library's own time.
_TOLERATED_BESIDE_THE_LIBRARY = 0.25


class Ledger:
    def __init__(self, must_gain: bool) -> None:
        self._balance = max(_BEARABLE_LOSS_SECONDS, _BEARABLE_SHARE * process_time()) if must_gain else float("inf")
        self._since = 0.0

    def open(self) -> None:
        self._since = perf_counter()

    def close(self) -> None:
        """Once the result is there, copying it is the quickest way to it."""
        self._balance = float("inf")

    def credit_native_code(self) -> None:
        self._balance += _SAVED_BY_NATIVE_CODE * (self._elapsed() - _SECONDS_TO_ASK) - _SECONDS_TO_ASK

    def credit_library(self) -> None:
        self._balance += _TOLERATED_BESIDE_THE_LIBRARY * self._elapsed()

    def charge_for_copying(self) -> None:
        self._balance -= min(self._elapsed(), _LONGEST_STRETCH_SECONDS)
        self._require(0)

    def foresee_parsing(self, characters: int) -> None:
        """If the collections that a text will become cannot be afforded, it is best not to parse it twice."""
        self._require(characters * _SECONDS_TO_COPY_A_PARSED_CHARACTER)

    def _require(self, seconds: float) -> None:
        if self._balance < seconds:
            raise NotGaining("most of its time goes to the library, which is no faster from native code")

    def _elapsed(self) -> float:
        before, self._since = self._since, perf_counter()
        return self._since - before
