"""`Codec`. The language fixes every output byte, so Python's compressors cannot stand in."""

from __future__ import annotations

from zlib import adler32

from topaz.runtime.library import fixed_deflate, framing, reed_solomon
from topaz.runtime.library.declare import Table
from topaz.runtime.library.framing import CodecError, require
from topaz.runtime.values import ERR, OK, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

CODEC = Table("Codec")

_MAX_FIXED_INPUT = 256 * 2**20
_MAX_SHARDS = 65535


def _result(member: str, convert: Callable[..., bytes], *arguments: Value) -> Value:
    try:
        return (OK, convert(*arguments))
    except CodecError as error:
        return (ERR, f"Codec.{member}: {error}")


def _fixed_block(data: bytes) -> bytes:
    require(len(data) <= _MAX_FIXED_INPUT, "input exceeds 256 MiB")
    return fixed_deflate.compress(data)


def _zlib_stream(data: bytes) -> bytes:
    return b"\x78\x01" + _fixed_block(data) + adler32(data).to_bytes(4, "big")


def _protected(data: bytes) -> bytes:
    require(data, "input must not be empty")
    require(len(data) <= reed_solomon.SHARD * _MAX_SHARDS, f"input requires more than {_MAX_SHARDS} shards")
    return reed_solomon.protect(data)


@CODEC.function("deflateCompress(bytes: Bytes) -> Result<Bytes, string>")
def deflate_compress(data: bytes) -> Value:
    """A deflate stream of stored blocks. It wraps the data and does not shrink it."""
    return (OK, framing.write_deflate(data))


@CODEC.function("deflateDecompress(bytes: Bytes) -> Result<Bytes, string>")
def deflate_decompress(stream: bytes) -> Value:
    """Undoes `deflateCompress`. Any other stream, a really compressed one too, is an `Err`."""
    return _result("deflateDecompress", framing.read_deflate, stream)


@CODEC.function("gzipCompress(bytes: Bytes) -> Result<Bytes, string>")
def gzip_compress(data: bytes) -> Value:
    """A gzip file of stored blocks, with no name or time. It wraps the data and does not shrink it."""
    return _result("gzipCompress", framing.write_gzip, data)


@CODEC.function("gzipDecompress(bytes: Bytes) -> Result<Bytes, string>")
def gzip_decompress(stream: bytes) -> Value:
    """Undoes `gzipCompress`, checking size and CRC. A file from the `gzip` tool is an `Err`."""
    return _result("gzipDecompress", framing.read_gzip, stream)


@CODEC.function("zstdCompress(bytes: Bytes, level: int = 3) -> Result<Bytes, string>")
def zstd_compress(data: bytes, level: int = 3) -> Value:
    """A Zstandard frame of raw blocks, which does not shrink the data. `level` must be in 1..22 and changes nothing."""
    return _result("zstdCompress", framing.write_zstd, data, level)


@CODEC.function("zstdDecompress(bytes: Bytes) -> Result<Bytes, string>")
def zstd_decompress(stream: bytes) -> Value:
    """Undoes `zstdCompress`. Any other frame, a really compressed one too, is an `Err`."""
    return _result("zstdDecompress", framing.read_zstd, stream)


@CODEC.function("deflateFixedCompress(bytes: Bytes) -> Result<Bytes, string>")
def deflate_fixed_compress(data: bytes) -> Value:
    """Really compresses up to 256 MiB, as one fixed-Huffman deflate block. No Topaz function reads it back."""
    return _result("deflateFixedCompress", _fixed_block, data)


@CODEC.function("zlibFixedCompress(bytes: Bytes) -> Result<Bytes, string>")
def zlib_fixed_compress(data: bytes) -> Value:
    """As `deflateFixedCompress`, with the zlib header and checksum that PNG needs."""
    return _result("zlibFixedCompress", _zlib_stream, data)


@CODEC.function("reedSolomon255223Protect(bytes: Bytes) -> Result<Bytes, string>")
def reed_solomon_protect(data: bytes) -> Value:
    """Adds 32 parity bytes after each 223 bytes, padding the last shard with zeros. Empty input is an `Err`."""
    return _result("reedSolomon255223Protect", _protected, data)
