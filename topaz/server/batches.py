"""JSON-RPC batches. Revision 2025-03-26 of the protocol requires them, no other allows them, and the SDK has none.

The members of a batch go to the SDK one by one, and their replies are held back until the last has come. For
`[ping 1, a notification, ping 2]` the SDK sees three lines, and the client gets one: `[reply 1, reply 2]`.
"""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

BATCHING_REVISION = "2025-03-26"

RequestId = int | str


@dataclass(slots=True)
class _Batch:
    awaited: set[RequestId]
    replies: list[str] = field(default_factory=list)


class Batches:
    """Any thread may call it."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send
        self._lock = threading.Lock()
        self._by_request: dict[RequestId, _Batch] = {}

    def expect(self, requests: set[RequestId], refusals: list[str]) -> None:
        """Opens a batch, with the replies to those of its members that never reach the SDK."""
        batch = _Batch(requests, refusals)
        if not requests:
            self._send_whole(batch)
        with self._lock:
            self._by_request |= dict.fromkeys(requests, batch)

    def is_awaited(self, request: RequestId) -> bool:
        return request in self._by_request

    def send(self, line: str) -> None:
        """Passes a message of the SDK's on, unless it belongs to a batch that is not complete."""
        message = json.loads(line) if self._by_request else {}
        if "method" in message or not self.settle(message.get("id"), line):
            self._send(line)

    def settle(self, request: object, reply: str | None) -> bool:
        """A cancelled request is settled without a reply. False if the request is in no batch."""
        with self._lock:
            if not isinstance(request, RequestId) or (batch := self._by_request.pop(request, None)) is None:
                return False
            batch.awaited.remove(request)
            batch.replies += [reply] if reply else []
            is_complete = not batch.awaited
        if is_complete:
            self._send_whole(batch)
        return True

    def _send_whole(self, batch: _Batch) -> None:
        if batch.replies:
            self._send(f"[{','.join(reply.rstrip() for reply in batch.replies)}]\n")
