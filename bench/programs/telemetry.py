import base64
import zlib
from dataclasses import dataclass

FRAMES = 30000


@dataclass
class Frame:
    vehicle: str
    time: int
    samples: list


def varint(n):
    out = []
    while n >= 128:
        out.append(n % 128 + 128)
        n //= 128
    out.append(n)
    return out


def zigzag(n):
    return n * 2 if n >= 0 else -n * 2 - 1


def unzigzag(n):
    return n // 2 if n % 2 == 0 else -((n + 1) // 2)


def encode(frame):
    name = frame.vehicle.encode()
    raw = [*varint(len(name)), *name, *varint(frame.time), *varint(len(frame.samples))]
    previous = 0
    for sample in frame.samples:
        raw.extend(varint(zigzag(sample - previous)))
        previous = sample
    body = bytes(raw)
    return base64.b64encode(bytes(varint(zlib.crc32(body))) + body).decode()


def read_varint(data, at):
    value = 0
    scale = 1
    while True:
        if at >= len(data):
            raise ValueError("truncated")
        byte = data[at]
        at += 1
        value += byte % 128 * scale
        if byte < 128:
            return value, at
        scale *= 128


def decode(text):
    data = base64.b64decode(text)
    checksum, at = read_varint(data, 0)
    if zlib.crc32(data[at:]) != checksum:
        raise ValueError("bad checksum")
    size, at = read_varint(data, at)
    vehicle = data[at : at + size].decode()
    time, at = read_varint(data, at + size)
    count, at = read_varint(data, at)
    samples = []
    previous = 0
    for _ in range(count):
        delta, at = read_varint(data, at)
        previous += unzigzag(delta)
        samples.append(previous)
    return Frame(vehicle, time, samples)


intact = 0
sent = 0
for n in range(1, FRAMES + 1):
    samples = [(n * 131 + k * k * 57) % 3000 - 500 for k in range(12 + n % 9)]
    frame = Frame(f"van-{n % 40}", 1700000000 + n * 15, samples)
    text = encode(frame)
    if n % 487 == 0:
        text = text[:24]
    sent += len(text)
    try:
        if decode(text) == frame:
            intact += 1
    except ValueError as problem:
        print(f"frame {n}: {problem}")
print(f"{intact} of {FRAMES} frames intact, {sent} characters sent")
