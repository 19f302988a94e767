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

from topaz.text import Json

_LONGEST_HEADER = 1024
_LARGEST_MESSAGE = 64 * 1024 * 1024


class BrokenFraming(Exception):
    pass


async def serve_stdio(protocol: JsonRPCProtocol, finish_work: Callable[[], Awaitable[None]]) -> int:
    """Serves until `exit` or the end of input. The status is 1 for an `exit` that no `shutdown` came before."""
    writer = StdoutWriter(sys.stdout.buffer)
    protocol.set_writer(writer)
    inbox: asyncio.Queue[bytes | Exception | None] = asyncio.Queue()
    loop = asyncio.get_running_loop()
    threading.Thread(target=_read_all, args=(loop, inbox), name="topaz-lsp-input", daemon=True).start()
    is_shut_down = False
    while (body := await inbox.get()) is not None:
        if isinstance(body, Exception):
            raise body
        try:
            message = _parsed(body)
        except JsonRpcException as error:
            _refuse(writer, None, error)
            continue
        method = message.get("method")
        if method in ("shutdown", "exit"):
            await finish_work()
        if method == "exit":
            return 0 if is_shut_down else 1
        if is_shut_down:
            refusal: JsonRpcException | None = JsonRpcInvalidRequest("the server is shut down: only `exit` may follow")
        else:
            refusal = _hand_over(protocol, message)
        if refusal and method and "id" in message:
            _refuse(writer, message["id"], refusal)
        is_shut_down |= method == "shutdown"
        # Lets the handler take its copy of the texts before the next change is applied.
        await asyncio.sleep(0)
    await finish_work()
    return 0


def _parsed(body: bytes) -> Json:
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        raise JsonRpcParseError("the message is not JSON") from None
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        raise JsonRpcInvalidRequest("a message must be a JSON-RPC 2.0 object")
    return message


def _hand_over(protocol: JsonRPCProtocol, message: Json) -> JsonRpcException | None:
    method, params = message.get("method"), message.get("params")
    # Some clients leave out what the protocol demands but has nothing to say.
    if method == "initialize" and isinstance(params, dict | None):
        params = params or {}
        params["capabilities"] = params.get("capabilities") or {}
    elif method == "initialized":
        params = {}
    try:
        protocol.handle_message(protocol.structure_message(message | {"params": params}))
    except JsonRpcException:
        return JsonRpcInvalidParams(f"these parameters do not fit `{method}`")
    return None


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
