"""Reed-Solomon (255, 223) over GF(256) modulo 0x11d, with the generator's roots at 2^0 to 2^31."""

from __future__ import annotations

SHARD = 223
_PARITY = 32
_TOP_BYTE = 8 * (_PARITY - 1)
_LOWER_BYTES = (1 << _TOP_BYTE) - 1
_ONES = int.from_bytes(b"\x01" * (_PARITY + 1))


def _doubled(polynomial: int) -> int:
    """A polynomial is a number with one coefficient in each byte, the highest degree first."""
    return (polynomial & _ONES * 0x7F) << 1 ^ (polynomial >> 7 & _ONES) * 0x1D


def _generator_multiples() -> list[int]:
    """Each byte value times the generator, without the generator's leading term."""
    generator = 1
    for exponent in range(_PARITY):
        times_root = generator
        for _ in range(exponent):
            times_root = _doubled(times_root)
        generator = generator << 8 ^ times_root
    multiples = [0]
    term = generator ^ 1 << 8 * _PARITY
    for _ in range(8):
        multiples += [multiple ^ term for multiple in multiples]
        term = _doubled(term)
    return multiples


_MULTIPLES = _generator_multiples()


def protect(data: bytes) -> bytes:
    pieces = []
    for start in range(0, len(data), SHARD):
        shard = data[start : start + SHARD].ljust(SHARD, b"\0")
        remainder = 0
        for byte in shard:
            remainder = (remainder & _LOWER_BYTES) << 8 ^ _MULTIPLES[byte ^ remainder >> _TOP_BYTE]
        pieces += [shard, remainder.to_bytes(_PARITY)]
    return b"".join(pieces)
