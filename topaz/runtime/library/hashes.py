"""`Hash`."""

import hashlib
import hmac
import zlib

from topaz.runtime.library.declare import Table

HASH = Table("Hash")


@HASH.function("sha256(data: Bytes) -> Bytes")
def sha256(data: bytes) -> bytes:
    """The 32-byte SHA-256 digest. For the usual text form, add `.toHex()`."""
    return hashlib.sha256(data).digest()


@HASH.function("sha512(data: Bytes) -> Bytes")
def sha512(data: bytes) -> bytes:
    """The 64-byte SHA-512 digest."""
    return hashlib.sha512(data).digest()


@HASH.function("hmacSha256(key: Bytes, message: Bytes) -> Bytes")
def hmac_sha256(key: bytes, message: bytes) -> bytes:
    """The 32-byte HMAC-SHA-256 of a message, with a key of any length."""
    return hmac.digest(key, message, "sha256")


@HASH.function("crc32(data: Bytes) -> int")
def crc32(data: bytes) -> int:
    """The CRC-32 that zip and PNG use, as an unsigned number."""
    return zlib.crc32(data)
