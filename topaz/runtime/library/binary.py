"""`Bytes`, and `Encoding`, which is a second set of names for some of its operations."""

from __future__ import annotations

from binascii import a2b_base64, b2a_base64

from topaz.runtime.library.common import item_at, utf8
from topaz.runtime.library.declare import Table
from topaz.runtime.values import ERR, OK, Value

BYTES = Table("Bytes")
ENCODING = Table("Encoding")

_HEX_DIGITS = b"0123456789abcdefABCDEF"
_BASE64_DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


@BYTES.function("empty() -> Bytes")
def empty() -> bytes:
    """No bytes at all."""
    return b""


@BYTES.function("encodeUtf8(s: string) -> Bytes")
@ENCODING.function("utf8Encode(text: string) -> Bytes")
def encode_utf8(text: str) -> bytes:
    """The UTF-8 bytes of a string."""
    return utf8(text)


@BYTES.function("fromArray(values: Array<int>) -> Result<Bytes, string>")
def from_array(values: list[int]) -> Value:
    """One byte for each number. `Err` names the first that is outside 0..255."""
    try:
        return (OK, bytes(values))
    except ValueError:
        index = next(index for index, value in enumerate(values) if not 0 <= value <= 255)
        return (ERR, f"Bytes.fromArray: value at index {index} is outside 0..255")


@BYTES.function("fromHex(s: string) -> Result<Bytes, string>")
@ENCODING.function("hexDecode(text: string) -> Result<Bytes, string>")
def from_hex(text: str) -> Value:
    """Reads pairs of hex digits in either case. A `0x` prefix or a space is an `Err`."""
    digits = utf8(text)
    if len(digits) % 2:
        return (ERR, "Bytes.fromHex: odd-length hex string")
    if digits.translate(None, _HEX_DIGITS):
        return (ERR, "Bytes.fromHex: invalid hex digit")
    return (OK, bytes.fromhex(text))


@BYTES.function("fromBase64(s: string) -> Result<Bytes, string>")
@ENCODING.function("base64Decode(text: string) -> Result<Bytes, string>")
def from_base64(text: str) -> Value:
    """Reads standard Base64, with `+` and `/`. Padding is required and white space is an `Err`."""
    padded = utf8(text)
    digits = padded.rstrip(b"=")
    if len(padded) % 4:
        return (ERR, "Bytes.fromBase64: length is not a multiple of 4")
    if len(padded) - len(digits) > 2 or b"=" in digits:
        return (ERR, "Bytes.fromBase64: misplaced padding")
    if digits.translate(None, _BASE64_DIGITS):
        return (ERR, "Bytes.fromBase64: invalid base64 character")
    if b2a_base64(a2b_base64(padded[-4:]), newline=False) != padded[-4:]:
        return (ERR, "Bytes.fromBase64: non-canonical padding bits")
    return (OK, a2b_base64(padded))


@BYTES.function("concat(a: Bytes, b: Bytes) -> Bytes")
def concat(a: bytes, b: bytes) -> bytes:
    """The bytes of `a`, then those of `b`. `+` does not join Bytes."""
    return a + b


@BYTES.method("length() -> int")
def length(data: bytes) -> int:
    """The number of bytes. Unlike an array's `length`, this is a method."""
    return len(data)


@BYTES.method("isEmpty() -> bool")
def is_empty(data: bytes) -> bool:
    """Whether there are no bytes."""
    return not data


@BYTES.method("get(index: int) -> Option<int>")
def get(data: bytes, index: int) -> Value:
    """The byte at `index`. `None` if it is negative or past the end."""
    return item_at(data, index)


@BYTES.method("slice(start: int, end: int) -> Bytes")
def slice_bytes(data: bytes, start: int, end: int) -> Value:
    """The bytes from `start` up to but not including `end`. Both are clamped, so a negative one means 0."""
    return data[start if start > 0 else 0 : end if end > 0 else 0]


@BYTES.method("toArray() -> Array<int>")
def to_array(data: bytes) -> list[int]:
    """A new array with a number from 0 to 255 for each byte."""
    return list(data)


@BYTES.method("toHex() -> string")
@ENCODING.function("hexEncode(bytes: Bytes) -> string")
def to_hex(data: bytes) -> str:
    """Two lower-case hex digits for each byte."""
    return data.hex()


@BYTES.method("toBase64() -> string")
@ENCODING.function("base64Encode(bytes: Bytes) -> string")
def to_base64(data: bytes) -> str:
    """Standard Base64, padded, on one line."""
    return b2a_base64(data, newline=False).decode()


@BYTES.method("decodeUtf8() -> Result<string, string>")
@ENCODING.function("utf8Decode(bytes: Bytes) -> Result<string, string>")
def decode_utf8(data: bytes) -> Value:
    """The text of valid UTF-8, or an `Err`. A byte-order mark is kept."""
    try:
        return (OK, data.decode())
    except UnicodeDecodeError:
        return (ERR, "Bytes.decodeUtf8: invalid UTF-8")
