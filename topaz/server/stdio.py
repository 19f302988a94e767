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

from topaz.sandbox import system
from topaz.sandbox.limits import MIB

# The largest valid call is a little over 1 MiB of text, and JSON can spend six bytes on one.
MAX_LINE_BYTES = 8 * MIB

_PARSE_ERROR, _INVALID_REQUEST = -32700, -32600

# Clients put a request's id before its parameters or after them. Finding it there lets a refusal reach its caller.
_ID = rb'"id"\s*:\s*(0|-?[1-9]\d{0,17}|"[ !#-\[\]-~]{0,128}")\s*'
_PLAIN_MEMBER = rb'"(?:jsonrpc|method)"\s*:\s*"[^"\\]*"\s*'
_LEADING_ID = re.compile(rb"\s*\{\s*(?:" + _PLAIN_MEMBER + rb",\s*)*" + _ID + rb",")
_TRAILING_ID = re.compile(rb",\s*" + _ID + rb"(?:,\s*" + _PLAIN_MEMBER + rb")*\}\s*\Z")
_EDGE_BYTES = 512


class Wire:
    """Takes over standard input and output. Whatever is printed from then on goes to standard error."""

    def __init__(self, on_closed: Callable[[], None], line_bytes: int = MAX_LINE_BYTES) -> None:
        """`on_closed` is called, in another thread, when the client has closed either end."""
        self._on_closed = on_closed
        self._line_bytes = line_bytes
        self._writing = threading.Lock()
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
        await asyncio.to_thread(self._send, line)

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
                    if fault := _fault_in(line):
                        self._refuse(line, line[-_EDGE_BYTES:], *fault)
                    else:
                        yield line.decode()

    def _refuse(self, head: bytes, tail: bytes, code: int, message: str) -> None:
        found = _LEADING_ID.match(head[:_EDGE_BYTES]) or _TRAILING_ID.search(tail)
        request_id = json.loads(found[1]) if found else None
        self._send(json.dumps({"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}) + "\n")


def _fault_in(line: bytes) -> tuple[int, str] | None:
    from pydantic_core import from_json

    try:
        message = from_json(line.decode(), cache_strings=False)
    except UnicodeDecodeError as error:
        return _PARSE_ERROR, f"the message is not UTF-8: see byte {error.start}"
    except ValueError as error:
        return _PARSE_ERROR, f"the message is not JSON that can be read: {error}"
    if not isinstance(message, dict):
        return _INVALID_REQUEST, "a message must be one JSON object; batches are not accepted"
    return None
