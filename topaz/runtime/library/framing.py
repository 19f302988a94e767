"""Deflate, gzip and Zstandard frames around uncompressed data. A reader accepts only what its writer would write."""

from __future__ import annotations

from zlib import crc32

_STORED_BLOCK = 65535
_GZIP_HEADER = bytes.fromhex("1f8b08000000000000ff")
_ZSTD_MAGIC = bytes.fromhex("28b52ffd")
_ZSTD_BLOCK = 131072
_ZSTD_SIZE_FIELDS = {0x20: (1, 0), 0x60: (2, 256), 0xA0: (4, 0), 0xE0: (8, 0)}
"""For each descriptor byte, shortest first: the width of the size field, and what is added to its number."""


class CodecError(Exception):
    """Its text is the reason in the program's `Err`."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise CodecError(reason)


def _number(data: bytes, start: int, width: int) -> int:
    return int.from_bytes(data[start : start + width], "little")


def _chunks(data: bytes, size: int) -> list[tuple[bytes, bool]]:
    """Each with whether it is the last. Empty data has one."""
    return [(data[start : start + size], start + size >= len(data)) for start in range(0, len(data) or 1, size)]


def write_deflate(data: bytes) -> bytes:
    return b"".join(
        (last | len(chunk) << 8 | (len(chunk) ^ 0xFFFF) << 24).to_bytes(5, "little") + chunk
        for chunk, last in _chunks(data, _STORED_BLOCK)
    )


def read_deflate(stream: bytes, if_leftovers: str = "trailing data after final block") -> bytes:
    chunks = []
    offset = last = 0
    while not last:
        require(offset + 5 <= len(stream), "truncated deflate block")
        last, length = stream[offset], _number(stream, offset + 1, 2)
        require(not last & 0x06, "unsupported deflate block type")
        require(not last & 0xF8, "non-canonical stored block header")
        require(_number(stream, offset + 3, 2) == length ^ 0xFFFF, "invalid stored block length")
        require(last or length == _STORED_BLOCK, "non-canonical stored block length")
        offset += 5 + length
        require(offset <= len(stream), "truncated stored block")
        chunks.append(stream[offset - length : offset])
    require(offset == len(stream), if_leftovers)
    return b"".join(chunks)


def write_gzip(data: bytes) -> bytes:
    require(len(data) < 2**32, "input exceeds gzip ISIZE limit")
    return _GZIP_HEADER + write_deflate(data) + crc32(data).to_bytes(4, "little") + len(data).to_bytes(4, "little")


def read_gzip(stream: bytes) -> bytes:
    require(len(stream) >= 18, "truncated gzip stream")
    require(stream[:3] == _GZIP_HEADER[:3], "invalid gzip header")
    require(stream[3] == 0, "unsupported gzip header flags")
    require(stream[4:8] == _GZIP_HEADER[4:8], "non-canonical gzip mtime")
    require(stream[8:10] == _GZIP_HEADER[8:], "non-canonical gzip header")
    data = read_deflate(stream[10:-8], "trailing deflate data before gzip trailer")
    require(_number(stream, len(stream) - 4, 4) == len(data), "ISIZE mismatch")
    require(_number(stream, len(stream) - 8, 4) == crc32(data), "CRC32 mismatch")
    return data


def _zstd_descriptor(size: int) -> int:
    return next(byte for byte, (width, bias) in _ZSTD_SIZE_FIELDS.items() if size - bias < 256**width)


def write_zstd(data: bytes, level: int) -> bytes:
    require(1 <= level <= 22, "level must be between 1 and 22")
    descriptor = _zstd_descriptor(len(data))
    width, bias = _ZSTD_SIZE_FIELDS[descriptor]
    blocks = [(len(chunk) << 3 | last).to_bytes(3, "little") + chunk for chunk, last in _chunks(data, _ZSTD_BLOCK)]
    return b"".join([_ZSTD_MAGIC, bytes((descriptor,)), (len(data) - bias).to_bytes(width, "little"), *blocks])


def read_zstd(stream: bytes) -> bytes:
    require(len(stream) >= 9, "truncated zstd frame")
    require(stream.startswith(_ZSTD_MAGIC), "invalid zstd magic")
    require(stream[4] in _ZSTD_SIZE_FIELDS, "unsupported zstd frame header")
    width, bias = _ZSTD_SIZE_FIELDS[stream[4]]
    offset = 5 + width
    require(offset <= len(stream), "truncated frame header")
    size = _number(stream, 5, width) + bias
    require(stream[4] == _zstd_descriptor(size), "non-canonical frame content size")
    chunks = []
    total = last = 0
    while not last:
        require(offset + 3 <= len(stream), "truncated block header")
        header = _number(stream, offset, 3)
        last, block_type, length = header & 1, header >> 1 & 3, header >> 3
        require(block_type != 3, "reserved zstd block type")
        require(block_type == 0, "unsupported zstd block type")
        require(length <= min(size, _ZSTD_BLOCK), "raw block exceeds maximum size")
        require(last or length == _ZSTD_BLOCK, "non-canonical raw block length")
        total += length
        require(total <= size, "content size mismatch")
        offset += 3 + length
        require(offset <= len(stream), "truncated raw block")
        chunks.append(stream[offset - length : offset])
    require(offset == len(stream), "trailing data after zstd frame")
    require(total == size, "content size mismatch")
    return b"".join(chunks)
