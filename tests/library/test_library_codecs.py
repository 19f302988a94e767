import base64
import gzip
import re
import zlib

import pytest
from library_calls import call, err, ok, or_none, rounds, text_of

from topaz.runtime.library import fixed_deflate

SIZES = [0, 1, 255, 256, 65535, 65536, 65791, 65792, 131072, 131073, 270_000]


def test_hex_and_base64_match_python_and_come_back():
    for rng in rounds(300):
        data = rng.randbytes(rng.randint(0, 12))
        assert call("Bytes.toBase64", data) == base64.b64encode(data).decode()
        assert ok(call("Bytes.fromBase64", call("Bytes.toBase64", data))) == data
        assert ok(call("Bytes.fromHex", call("Bytes.toHex", data).upper())) == data


def test_only_canonical_text_decodes():
    for rng in rounds(5000):
        text = text_of(rng, "AAQQRf0/== é", 8)
        well_formed = re.fullmatch(r"([A-Za-z0-9/]{4})*([A-Za-z0-9/][AQ]==|[A-Za-z0-9/]{2}[AQ0]=)?", text)
        assert or_none(call("Bytes.fromBase64", text)) == (well_formed and base64.b64decode(text)), text
        assert or_none(call("Bytes.fromHex", text)) == (re.fullmatch("([Af0]{2})*", text) and bytes.fromhex(text))


@pytest.mark.parametrize("size", SIZES)
def test_frames_come_back_and_python_reads_them(size):
    data = rounds(1)[0].randbytes(size)
    streams = {name: ok(call(f"Codec.{name}Compress", data)) for name in ("deflate", "gzip", "zstd")}
    assert zlib.decompress(streams["deflate"], -15) == gzip.decompress(streams["gzip"]) == data
    for name, stream in streams.items():
        assert ok(call(f"Codec.{name}Decompress", stream)) == data


@pytest.mark.parametrize("name", ["deflate", "gzip", "zstd"])
def test_a_damaged_frame_is_an_err_or_is_another_canonical_frame(name):
    for rng in rounds(2000):
        stream = bytearray(ok(call(f"Codec.{name}Compress", rng.randbytes(rng.choice([0, 3, 300])))))
        start = rng.choice([rng.randint(0, 15), len(stream) - rng.randint(0, 9)])
        stream[start : start + rng.randint(0, 2)] = bytes(
            rng.choices([0, 1, 6, 0x20, 0x60, 0xA0, 0xE0, 255], k=rng.randint(0, 2))
        )
        result = call(f"Codec.{name}Decompress", bytes(stream))
        if (data := or_none(result)) is None:
            assert err(result).startswith(f"Codec.{name}Decompress: ")
        else:
            assert ok(call(f"Codec.{name}Compress", data)) == stream


def plainly_deflated(data):
    """The language's algorithm, step by step, with nothing done for speed."""
    buckets = {}

    def bucket(at):
        return buckets.setdefault(int.from_bytes(data[at : at + 3]) * 0x1E35A7BD % 2**32 >> 16, [])

    def run(start, at):
        limit = min(258, len(data) - at)
        return next((n for n in range(limit) if data[start + n] != data[at + n]), limit)

    bits, at = ["110"], 0
    while at < len(data):
        candidates = [start for start in bucket(at)[:-129:-1] if at - start <= 32768]
        length, start = max(((run(start, at), start) for start in candidates), default=(0, 0))
        literals = "".join(fixed_deflate._SYMBOLS[byte] for byte in data[at : at + length])
        code = length >= 3 and fixed_deflate._length_code(length) + fixed_deflate._distance_code(at - start)
        if not code or len(code) >= len(literals):
            length, code = 1, fixed_deflate._SYMBOLS[data[at]]
        bits.append(code)
        for passed in range(at, at + length):
            bucket(passed).append(passed)
        at += length
    stream = "".join(bits) + "0" * 7
    return bytes(int(stream[n : n + 8][::-1], 2) for n in range(0, len(stream), 8))


def test_fixed_deflate_makes_the_defined_choices_and_zlib_reads_it():
    rng = rounds(1)[0]
    far = rng.randbytes(32768)
    samples = [far + far[:300], far + b"!" + far[:300], far + b"".join(far[n : n + 3] for n in range(0, 32768, 301))]
    samples += [
        bytes(rng.choices(b"a\xff\x00"[: rng.randint(1, 3)], k=size)) for size in [*range(12), 258, 259, 600, 2500]
    ]
    samples.append(b"".join(b"abc" + rng.randbytes(1) for _ in range(400)))
    for data in samples:
        assert ok(call("Codec.deflateFixedCompress", data)) == plainly_deflated(data)
        assert zlib.decompress(ok(call("Codec.zlibFixedCompress", data))) == data


def field_product(a, b):
    product = 0
    while b:
        product ^= a * (b & 1)
        a, b = a << 1 ^ 0x11D * (a >> 7), b >> 1
    return product


def test_a_reed_solomon_codeword_holds_its_shard_and_has_the_generators_roots():
    data = rounds(1)[0].randbytes(500)
    protected = ok(call("Codec.reedSolomon255223Protect", data))
    codewords = [protected[start : start + 255] for start in range(0, len(protected), 255)]
    assert b"".join(codeword[:223] for codeword in codewords) == data.ljust(3 * 223, b"\0")
    root = 1
    for _ in range(32):
        for codeword in codewords:
            total = 0
            for coefficient in codeword:
                total = field_product(total, root) ^ coefficient
            assert total == 0
        root = field_product(root, 2)


def test_inputs_past_a_codecs_limit_are_refused():
    too_many = err(call("Codec.reedSolomon255223Protect", bytes(223 * 65535 + 1)))
    assert too_many == "Codec.reedSolomon255223Protect: input requires more than 65535 shards"
    assert err(call("Codec.zlibFixedCompress", bytes(2**28 + 1))) == "Codec.zlibFixedCompress: input exceeds 256 MiB"
