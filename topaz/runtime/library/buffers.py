"""`ByteBuffer`. Every bound is tested first: Python would count from the end, or resize the buffer."""

from __future__ import annotations

from topaz.runtime.faults import INDEX_OUT_OF_BOUNDS, TYPE_MISMATCH, Fault
from topaz.runtime.library.declare import Table

BYTE_BUFFER = Table("ByteBuffer")

MAX_LENGTH = 2**32
"""A system may grant a larger request, and then kill the process as the buffer is filled."""
_SURELY_GRANTED = 2**16


def _require_byte(value: int) -> None:
    if not 0 <= value <= 255:
        raise Fault(TYPE_MISMATCH, f"a byte must be in 0..255, found {value}")


def _require_range(buffer: bytearray, start: int, count: int) -> None:
    if start < 0 or count < 0 or start + count > len(buffer):
        message = f"a range of {count} byte(s) from index {start} does not fit a ByteBuffer of length {len(buffer)}"
        raise Fault(INDEX_OUT_OF_BOUNDS, message)


def _bad_index(buffer: bytearray, index: int) -> Fault:
    return Fault(INDEX_OUT_OF_BOUNDS, f"index {index} is out of bounds for a ByteBuffer of length {len(buffer)}")


@BYTE_BUFFER.function("allocate(length: int, value: int = 0) -> ByteBuffer")
def allocate(length: int, value: int = 0) -> bytearray:
    """A buffer of `length` bytes, each set to `value`. Its length never changes, and is at most 4 GiB."""
    if value == 0 and 0 <= length < _SURELY_GRANTED:
        return bytearray(length)
    if length < 0:
        raise Fault(INDEX_OUT_OF_BOUNDS, f"a ByteBuffer cannot have the negative length {length}")
    _require_byte(value)
    refusal = f"cannot allocate a ByteBuffer of length {length}"
    if length > MAX_LENGTH:
        raise Fault(TYPE_MISMATCH, f"{refusal}: the limit is {MAX_LENGTH}")
    try:
        return bytearray((value,)) * length
    except MemoryError:
        raise Fault(TYPE_MISMATCH, f"{refusal}: not enough memory") from None


@BYTE_BUFFER.function("fromBytes(value: Bytes) -> ByteBuffer")
def from_bytes(value: bytes) -> bytearray:
    """A buffer that holds a copy of the bytes."""
    return bytearray(value)


@BYTE_BUFFER.method("length() -> int")
def buffer_length(buffer: bytearray) -> int:
    """The number of bytes."""
    return len(buffer)


@BYTE_BUFFER.method("get(index: int) -> int")
def get(buffer: bytearray, index: int) -> int:
    """The byte at `index`, as a plain int. An index out of bounds is fault TPZ4001."""
    if 0 <= index < len(buffer):
        return buffer[index]
    raise _bad_index(buffer, index)


@BYTE_BUFFER.method("set(index: int, value: int) -> ()", mutates=True)
def set_byte(buffer: bytearray, index: int, value: int) -> None:
    """Writes one byte. An index out of bounds is fault TPZ4001; a value outside 0..255 is fault TPZ5001."""
    if 0 <= index < len(buffer) and 0 <= value <= 255:
        buffer[index] = value
        return
    if index >= 0:
        _require_byte(value)
    raise _bad_index(buffer, index)


@BYTE_BUFFER.method("fill(start: int, length: int, value: int) -> ()", mutates=True)
def fill(buffer: bytearray, start: int, length: int, value: int) -> None:
    """Sets `length` bytes from `start` on. The second argument is a count, not an end."""
    _require_range(buffer, start, length)
    _require_byte(value)
    buffer[start : start + length] = bytes((value,)) * length


@BYTE_BUFFER.method("copy(source: ByteBuffer, sourceStart: int, targetStart: int, length: int) -> ()", mutates=True)
def copy(buffer: bytearray, source: bytearray, source_start: int, target_start: int, length: int) -> None:
    """Copies `length` bytes of `source` into this buffer. The two ranges may overlap."""
    _require_range(source, source_start, length)
    _require_range(buffer, target_start, length)
    buffer[target_start : target_start + length] = source[source_start : source_start + length]


@BYTE_BUFFER.method("toBytes() -> Bytes")
def to_bytes(buffer: bytearray) -> bytes:
    """A snapshot of the content, which later writes do not change."""
    return bytes(buffer)
