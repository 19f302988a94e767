"""The two ends of the wire. The SDK's own take lines of any length, guess at broken UTF-8, and answer no garbage."""

import asyncio
import json
import os
import re
import sys
import threading
from codecs import BOM_UTF8
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from typing import Any

from topaz.sandbox import system
from topaz.sandbox.limits import MIB
from topaz.server.batches import BATCHING_REVISION, Batches, RequestId

# The largest valid call is a little over 1 MiB of text, and JSON can spend six bytes on one.
MAX_LINE_BYTES = 8 * MIB

_PARSE_ERROR, _INVALID_REQUEST = -32700, -32600

# Clients put a request's id before its parameters or after them. Finding it there lets a refusal reach its caller.
_ID = rb'"id"\s*:\s*(0|-?[1-9]\d{0,17}|"[ !#-\[\]-~]{0,128}")\s*'
_PLAIN_MEMBER = rb'"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"\s*'
_LEADING_ID = re.compile(rb"\s*\{\s*(?:" + _PLAIN_MEMBER + rb",\s*)*" + _ID + rb",")
_TRAILING_ID = re.compile(rb",\s*" + _ID + rb"(?:,\s*" + _PLAIN_MEMBER + rb")*\}\s*\Z")
_EDGE_BYTES = 512
_NULL_ID = '{"jsonrpc":"2.0","id":null,'


class Wire:
    """Takes over standard input and output. Whatever is printed from then on goes to standard error."""

    def __init__(self, on_closed: Callable[[], None], line_bytes: int = MAX_LINE_BYTES) -> None:
        """`on_closed` is called, in another thread, when the client has closed either end."""
        self._on_closed = on_closed
        self._line_bytes = line_bytes
        self._writing = threading.Lock()
        self._batches = Batches(self._send)
        self._takes_batches = False
        self._input, self._output = os.dup(0), os.dup(1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        for descriptor in (self._input, self._output):
            system.use_blocking_binary_mode(descriptor)

    async def __aiter__(self) -> AsyncIterator[str]:
        """The lines that hold one JSON object each."""
        loop = asyncio.get_running_loop()
        arrived: asyncio.Queue[str | None] = asyncio.Queue()
        room = threading.Semaphore(2)

        def read() -> None:
            try:
                for message in self._messages():
                    room.acquire()
                    loop.call_soon_threadsafe(arrived.put_nowait, message)
            finally:
                loop.call_soon_threadsafe(arrived.put_nowait, None)
                self._on_closed()

        threading.Thread(target=read, name="topaz-stdin", daemon=True).start()
        while (message := await arrived.get()) is not None:
            room.release()
            yield message

    async def write(self, line: str) -> None:
        await asyncio.to_thread(self._batches.send, _without_null_id(line))

    async def flush(self) -> None:
        """Part of what the SDK asks of a file; `write` keeps nothing back."""

    def _send(self, line: str) -> None:
        rest = memoryview(line.encode())
        try:
            with self._writing:
                while rest:
                    rest = rest[os.write(self._output, rest) :]
        except OSError:
            self._on_closed()

    def _messages(self) -> Iterator[str]:
        with suppress(OSError), open(self._input, "rb") as stream:
            while line := stream.readline(self._line_bytes + 1):
                if len(line) > self._line_bytes and not line.endswith(b"\n"):
                    tail = line[-_EDGE_BYTES:]
                    while not tail.endswith(b"\n") and (more := stream.readline(MIB)):
                        tail = (tail + more)[-_EDGE_BYTES:]
                    self._refuse(line, tail, _INVALID_REQUEST, f"the message is over {self._line_bytes:,} bytes")
                elif line := line.removeprefix(BOM_UTF8).strip():
                    yield from self._messages_in(line)

    def _messages_in(self, line: bytes) -> list[str]:
        from pydantic_core import from_json

        try:
            text = line.decode()
            message = from_json(text, cache_strings=False)
        except UnicodeDecodeError as error:
            fault = _PARSE_ERROR, f"the message is not UTF-8: see byte {error.start}"
        except ValueError as error:
            fault = _PARSE_ERROR, f"the message is not JSON that can be read: {error}"
        else:
            if isinstance(message, dict):
                self._observe(message)
                return [text]
            if self._takes_batches and message and isinstance(message, list):
                return self._members_of(message)
            fault = (
                _INVALID_REQUEST,
                f"a message must be one JSON object; only revision {BATCHING_REVISION} has batches",
            )
        self._refuse(line, line[-_EDGE_BYTES:], *fault)
        return []

    def _observe(self, message: dict[str, Any]) -> None:
        match message:
            case {"method": "initialize", "params": {"protocolVersion": revision}}:
                self._takes_batches = revision == BATCHING_REVISION  # the SDK agrees to it when asked
            case {"method": "notifications/cancelled", "params": {"requestId": request}}:
                self._batches.settle(request, None)

    def _members_of(self, batch: list[Any]) -> list[str]:
        requests: set[RequestId] = set()
        members, refusals = [], []
        for member in batch:
            request = member.get("id") if isinstance(member, dict) else None
            if not (isinstance(member, dict) and isinstance(member.get("method"), str)):
                refusals.append(_error(None, _INVALID_REQUEST, "a batch's member must be a request or a notification"))
            elif "id" not in member:
                members.append(member)
            elif type(request) not in (int, str) or request in requests or self._batches.is_awaited(member["id"]):
                refusals.append(
                    _error(None, _INVALID_REQUEST, "a request needs a string or an integer of its own as id")
                )
            else:
                requests.add(member["id"])
                members.append(member)
        self._batches.expect(requests, refusals)
        for member in members:
            self._observe(member)
        return [json.dumps(member) for member in members]

    def _refuse(self, head: bytes, tail: bytes, code: int, message: str) -> None:
        found = _LEADING_ID.match(head[:_EDGE_BYTES]) or _TRAILING_ID.search(tail)
        self._send(_error(json.loads(found[1]) if found else None, code, message))


def _error(request: RequestId | None, code: int, message: str) -> str:
    known = {} if request is None else {"id": request}
    return json.dumps({"jsonrpc": "2.0", **known, "error": {"code": code, "message": message}}) + "\n"


def _without_null_id(line: str) -> str:
    """JSON-RPC says `null` for an id that is not known, as the SDK does. MCP's schema wants the key left out."""
    return '{"jsonrpc":"2.0",' + line.removeprefix(_NULL_ID) if line.startswith(_NULL_ID) else line
