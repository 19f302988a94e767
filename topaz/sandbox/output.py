"""The one output budget: a result, as compact UTF-8 JSON, has at most so many bytes."""

from __future__ import annotations

from collections.abc import Callable
from json.encoder import encode_basestring
from typing import TYPE_CHECKING

from topaz.sandbox.child import Cause, Stopped
from topaz.sandbox.limits import KEPT_STDOUT_BYTES
from topaz.text import compact_json, well_formed

if TYPE_CHECKING:
    from topaz.sandbox.messages import RunOutcome


def json_bytes(result: object) -> int:
    return len(well_formed(compact_json(result)).encode())


class Transcript:
    """What a worker has said so far. It stops the run the moment that this alone cannot fit."""

    def __init__(self, budget_bytes: int) -> None:
        self.stdout: list[str] = []
        self.deferred_errors: list[str] = []
        self.whereabouts = b""
        """The last call stack that it sent, as its time was running out."""
        self._bytes_left = budget_bytes

    def record(self, entries: list[str], payload: bytes) -> None:
        text = payload.decode(errors="replace")
        entries.append(text)
        self._bytes_left -= len(encode_basestring(text).encode()) + 1
        if self._bytes_left < 0:
            raise Stopped(Cause.OUTPUT)


def stdout_head(lines: list[str], budget_bytes: int = KEPT_STDOUT_BYTES) -> tuple[list[str], bool]:
    """The first lines of a run that was cut short, and whether there were more.

    A line counts with its newline; only a very long one is split.
    """
    kept: list[str] = []
    bytes_left = budget_bytes
    for line in lines:
        encoded = line.encode()
        if len(encoded) >= bytes_left:
            if len(encoded) >= budget_bytes and bytes_left > 1:
                kept.append(encoded[: bytes_left - 1].decode(errors="ignore"))
            return kept, True
        kept.append(line)
        bytes_left -= len(encoded) + 1
    return kept, False


def shrink(outcome: RunOutcome, fits: Callable[[RunOutcome], bool]) -> RunOutcome:
    """Makes the report of a stopped run fit a small budget.

    Its warnings go first, then the fixed texts, which `topaz_check` can give again, and last the end of its output.
    """
    outcome = outcome.copy()
    if not fits(outcome) and outcome["warnings"]:
        outcome.setdefault("warnings_total", len(outcome["warnings"]))
        outcome["warnings"] = []
    if not fits(outcome):
        outcome.pop("fixed_source", None)
        outcome.pop("fixed_files", None)
    kept_bytes = KEPT_STDOUT_BYTES
    while outcome.get("stdout") and not fits(outcome):
        kept_bytes //= 2
        outcome["stdout"], _ = stdout_head(outcome["stdout"], kept_bytes)
        outcome["stdout_truncated"] = True
    if not fits(outcome):
        outcome.pop("stack", None)
    return outcome
