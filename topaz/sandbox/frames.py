"""What a supervisor and its children say to each other: a kind byte, a four-byte length, a payload.

A job travels down in `marshal` format. Nothing that travels up does, because a child is not trusted.
"""

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEADER_BYTES = 5
WASMTIME_BYTES = 24 << 20
"""The address space that the native tier's library takes. It does not count against a program's memory."""

JOB = b"J"
NATIVE_IMAGE = b"N"
# From any child.
READY = b"R"
ACCEPTED = b"A"
OUT_OF_MEMORY = b"M"
FAILED = b"X"
# From a checker.
REPORT = b"C"
SOURCES = b"T"
IMAGE = b"I"
# From a worker.
HAS_WASMTIME = b"H"
CONFINED = b"S"
WANTS_NATIVE = b"Q"
TIER = b"E"
PRINTED = b"P"
DEFERRED_ERROR = b"D"
VALUE = b"V"
FAULT = b"F"
WHEREABOUTS = b"W"


def encode(kind: bytes, payload: bytes = b"") -> bytes:
    return kind + len(payload).to_bytes(4) + payload


def send(kind: bytes, payload: bytes = b"") -> None:
    """Unbuffered, so that what a program printed has left the child before any kill."""
    send_encoded(encode(kind, payload))


def send_encoded(frames: bytes) -> None:
    """Several frames that are sent as one wake the supervisor only once."""
    written = os.write(1, frames)
    while written < len(frames):
        written += os.write(1, memoryview(frames)[written:])


def receive() -> bytes:
    """Waits for the next frame's payload, and ends the child once its supervisor has no more to say."""
    header = sys.stdin.buffer.read(HEADER_BYTES)
    if len(header) < HEADER_BYTES:
        os._exit(0)
    return sys.stdin.buffer.read(int.from_bytes(header[1:]))


def accept_job() -> "Any":
    """The next job, of a type in `messages`."""
    job = marshal.loads(receive())
    send(ACCEPTED)
    return job


class FailureReporter:
    """Wraps all that a child does: says why it gave up, if it did, and ends it without the interpreter's clean-up."""

    # Built ahead: when memory has run out, even five bytes may not be had.
    _OUT_OF_MEMORY_FRAME = encode(OUT_OF_MEMORY)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            if isinstance(error, MemoryError):
                os.write(1, self._OUT_OF_MEMORY_FRAME)
            elif error is not None:
                send(FAILED, f"internal error: {describe_failure(error)}".encode())
        finally:
            os._exit(0 if error is None else 1)


def describe_failure(error: BaseException) -> str:
    """The kind of exception and where we raised it. Its message could quote the program, so it is left out."""
    place = ""
    trace = error.__traceback__
    while trace is not None:
        module = trace.tb_frame.f_globals.get("__name__", "")
        if module.startswith("topaz."):
            place = f" in {module}, line {trace.tb_lineno}"
        trace = trace.tb_next
    return type(error).__name__ + place


def pack_texts(texts: list[str]) -> bytes:
    encoded = [text.encode() for text in texts]
    return b"".join(len(item).to_bytes(4) + item for item in encoded)


def unpack_texts(payload: bytes) -> list[str]:
    texts = []
    position = 0
    while position < len(payload):
        start = position + 4
        position = start + int.from_bytes(payload[position:start])
        texts.append(payload[start:position].decode(errors="replace"))
    if position != len(payload):
        raise ValueError("a text runs past the end of its frame")
    return texts
