"""Messages on the standard streams.

pygls has a loop of its own, but it skips over broken framing, leaves a request with bad parameters unanswered, drops
the answers still due when input ends, and cannot be interrupted while it waits for a line.
"""

import asyncio
import json
import sys
import threading
from collections.abc import Awaitable, Callable
from typing import Any, BinaryIO

from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest, JsonRpcParseError
from pygls.io_ import StdoutWriter
from pygls.protocol import JsonRPCProtocol

_LONGEST_HEADER = 1024
_LARGEST_MESSAGE = 64 * 1024 * 1024


class BrokenFraming(Exception):
    pass


async def serve_stdio(protocol: JsonRPCProtocol, finish_work: Callable[[], Awaitable[None]]) -> None:
    """Returns at `exit` or the end of input."""
    writer = StdoutWriter(sys.stdout.buffer)
    protocol.set_writer(writer)
    inbox: asyncio.Queue[bytes | Exception | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()
    threading.Thread(target=_read_all, args=(loop, inbox), name="topaz-lsp-input", daemon=True).start()
    while (body := await inbox.get()) is not None:
        if isinstance(body, Exception):
            raise body
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            _refuse(writer, None, JsonRpcParseError("the message is not JSON"))
            continue
        if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
            _refuse(writer, None, JsonRpcInvalidRequest("a message must be a JSON-RPC 2.0 object"))
            continue
        method = message.get("method")
        if method in ("shutdown", "exit"):
            await finish_work()
        if method == "exit":
            return
        try:
            protocol.handle_message(protocol.structure_message({"params": None} | message))
        except JsonRpcException:
            if method and "id" in message:
                _refuse(writer, message["id"], JsonRpcInvalidParams(f"these parameters do not fit `{method}`"))
        # Lets the handler take its copy of the texts before the next change is applied.
        await asyncio.sleep(0)
    await finish_work()


def _refuse(writer: StdoutWriter, request: Any, error: JsonRpcException) -> None:
    body = json.dumps({"jsonrpc": "2.0", "id": request, "error": {"code": error.code, "message": error.message}})
    writer.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())


def _read_all(loop: asyncio.AbstractEventLoop, inbox: asyncio.Queue[bytes | Exception | None]) -> None:
    # Not `sys.stdin`: Python aborts at exit if a thread holds that one's lock.
    with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
        body: bytes | Exception | None = b""
        while isinstance(body, bytes):
            try:
                body = _read_message(stream)
            except (BrokenFraming, OSError) as error:
                body = error
            try:
                loop.call_soon_threadsafe(inbox.put_nowait, body)
            except RuntimeError:
                return  # the server has ended


def _read_message(stream: BinaryIO) -> bytes | None:
    headers: dict[bytes, bytes] = {}
    while (line := stream.readline(_LONGEST_HEADER)).strip() or (line and not headers):
        name, colon, value = line.partition(b":")
        if line.strip():
            if not colon or not name.replace(b"-", b"").isalnum():
                raise BrokenFraming("a message must begin with a `Content-Length` header")
            headers[name.lower()] = value.strip()
    if not headers:
        return None
    length = headers.get(b"content-length", b"")
    if not length.isdigit() or int(length) > _LARGEST_MESSAGE:
        raise BrokenFraming(f"a message needs a `Content-Length` of at most {_LARGEST_MESSAGE} bytes")
    body = stream.read(int(length))
    if len(body) < int(length):
        raise BrokenFraming("the input ended in the middle of a message")
    return body
