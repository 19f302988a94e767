"""One fixed-Huffman deflate block (RFC 1951). The language fixes the choice of matches, so `zlib` cannot write it.

Codes are strings of `0` and `1` in the order of the stream, which makes a code's cost its length.
"""

from __future__ import annotations

_WINDOW = 32768
_MAX_CANDIDATES = 128
_MIN_MATCH = 3
_MAX_MATCH = 258
_FINAL_FIXED_BLOCK = "110"

_SYMBOLS = [
    *(f"{0x30 + n:08b}" for n in range(144)),
    *(f"{0x190 + n:09b}" for n in range(112)),
    *(f"{n:07b}" for n in range(24)),
    *(f"{0xC0 + n:08b}" for n in range(8)),
]
_END_OF_BLOCK = _SYMBOLS[256]


def _low_bits(number: int, count: int) -> str:
    return f"{number:015b}"[::-1][:count]


def _length_code(length: int) -> str:
    if length == _MAX_MATCH:
        return _SYMBOLS[285]
    excess = length - _MIN_MATCH
    extra = max(excess.bit_length() - 3, 0)
    return _SYMBOLS[257 + 4 * extra + (excess >> extra)] + _low_bits(excess, extra)


def _distance_code(distance: int) -> str:
    excess = distance - 1
    extra = max(excess.bit_length() - 2, 0)
    return f"{2 * extra + (excess >> extra):05b}{_low_bits(excess, extra)}"


def _bucket_of(data: bytes) -> list[int]:
    triples = zip(data, data[1:], data[2:], strict=False)
    return [(a << 16 | b << 8 | c) * 0x1E35A7BD >> 16 & 0xFFFF for a, b, c in triples]


def _earlier_in_bucket(data: bytes) -> list[int]:
    """For each position with three bytes, the nearest earlier one in its bucket, or one outside every window."""
    latest = [-_WINDOW - 1] * 0x10000 if len(data) >= _MIN_MATCH else []
    earlier = _bucket_of(data)
    for position, bucket in enumerate(earlier):
        earlier[position] = latest[bucket]
        latest[bucket] = position
    return earlier


def _longest_match(data: bytes, position: int, earlier: list[int]) -> tuple[int, int]:
    """Its length and its start. A length under three means that there is none."""
    limit = min(_MAX_MATCH, len(data) - position)
    best, best_start = _MIN_MATCH - 1, 0
    to_beat = data[position : position + _MIN_MATCH]
    oldest = position - _WINDOW
    candidate = position
    for _ in range(_MAX_CANDIDATES):
        candidate = earlier[candidate]
        if candidate < oldest:
            break
        if data[candidate + best] == to_beat[best] and data.startswith(to_beat, candidate):
            ahead = int.from_bytes(data[position : position + limit])
            differences = ahead ^ int.from_bytes(data[candidate : candidate + limit])
            best, best_start = limit - (differences.bit_length() + 7) // 8, candidate
            if best == limit:
                break
            to_beat = data[position : position + best + 1]
    return best, best_start


def compress(data: bytes) -> bytes:
    earlier = _earlier_in_bucket(data)
    codes = [_FINAL_FIXED_BLOCK]
    position = 0
    while position < len(earlier):
        length, start = _longest_match(data, position, earlier)
        if length >= _MIN_MATCH:
            match = _length_code(length) + _distance_code(position - start)
            # No match takes over 31 bits, so four literals always cost more.
            if length > _MIN_MATCH or len(match) < sum(len(_SYMBOLS[byte]) for byte in data[start : start + length]):
                codes.append(match)
                position += length
                continue
        codes.append(_SYMBOLS[data[position]])
        position += 1
    bits = "".join([*codes, *(_SYMBOLS[byte] for byte in data[position:]), _END_OF_BLOCK])
    return int(bits[::-1], 2).to_bytes((len(bits) + 7) // 8, "little")
