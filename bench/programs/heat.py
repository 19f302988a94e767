import math
from typing import NamedTuple

SIZE = 60
STEPS = 900


class Source(NamedTuple):
    row: int
    column: int
    degrees: float


def step(plate, sources, rate):
    following = [row[:] for row in plate]
    for r in range(1, SIZE - 1):
        for c in range(1, SIZE - 1):
            around = plate[r - 1][c] + plate[r + 1][c] + plate[r][c - 1] + plate[r][c + 1]
            following[r][c] = plate[r][c] + rate * (around - 4.0 * plate[r][c])
    for source in sources:
        following[source.row][source.column] = source.degrees
    return following


def mean(plate):
    return sum(sum(row) for row in plate) / (SIZE * SIZE)


def shade(degrees):
    if degrees > 120.0:
        return "#"
    if degrees > 70.0:
        return "+"
    return "-" if degrees > 35.0 else "."


sources = [Source(12, 15, 300.0), Source(40, 44, 220.0), Source(45, 10, 5.0)]
plate = [[20.0] * SIZE for _ in range(SIZE)]
for n in range(1, STEPS + 1):
    plate = step(plate, sources, 0.2)
    if n % 50 == 0:
        print(f"step {n}: mean {math.floor(mean(plate) * 1000.0) / 1000.0}")
for row in plate:
    print("".join(map(shade, row)))
