"""The one output budget: a result, as compact UTF-8 JSON, has at most so many bytes."""

from json.encoder import encode_basestring

from topaz.sandbox.child import Cause, Stopped
from topaz.sandbox.limits import KEPT_STDOUT_BYTES
from topaz.text import Json, compact_json


def json_bytes(result: object) -> int:
    return len(compact_json(result).encode(errors="replace"))


class Transcript:
    """What a worker has said so far. It stops the run the moment that this alone cannot fit."""

    def __init__(self, budget_bytes: int) -> None:
        self.stdout: list[str] = []
        self.deferred_errors: list[str] = []
        self._bytes_left = budget_bytes

    def record(self, entries: list[str], payload: bytes) -> None:
        text = payload.decode(errors="replace")
        entries.append(text)
        self._bytes_left -= len(encode_basestring(text).encode()) + 1
        if self._bytes_left < 0:
            raise Stopped(Cause.OUTPUT)


def stdout_head(lines: list[str], budget_bytes: int = KEPT_STDOUT_BYTES) -> Json:
    """The first lines of a run that was cut short. A line counts with its newline; only a very long one is split."""
    kept: list[str] = []
    bytes_left = budget_bytes
    for line in lines:
        encoded = line.encode()
        if len(encoded) >= bytes_left:
            if len(encoded) >= budget_bytes and bytes_left > 1:
                kept.append(encoded[: bytes_left - 1].decode(errors="ignore"))
            return {"stdout": kept, "stdout_truncated": True}
        kept.append(line)
        bytes_left -= len(encoded) + 1
    return {"stdout": kept, "stdout_truncated": False}


def shrink(result: Json, budget_bytes: int) -> Json:
    """Makes the report of a stopped run fit a small budget: its warnings go first, then the end of its output."""
    if json_bytes(result) > budget_bytes:
        result = result | {"warnings": []}
    kept_bytes = KEPT_STDOUT_BYTES
    while result.get("stdout") and json_bytes(result) > budget_bytes:
        kept_bytes //= 2
        result = result | stdout_head(result["stdout"], kept_bytes) | {"stdout_truncated": True}
    return result
