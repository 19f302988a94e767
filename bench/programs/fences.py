import math
from typing import NamedTuple

ORCHARDS = 60


class Point(NamedTuple):
    x: float
    y: float


state = 31337


def uniform():
    global state
    state = state * 48271 % 2147483647
    return state / 2147483647.0


def scatter(count, spread):
    return [Point((uniform() + uniform()) * spread, (uniform() + uniform()) * spread) for _ in range(count)]


def cross(o, a, b):
    return (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x)


def chain(points):
    kept = []
    for p in points:
        while len(kept) >= 2 and cross(kept[-2], kept[-1], p) <= 0.0:
            kept.pop()
        kept.append(p)
    return kept[:-1]


def hull(points):
    ordered = sorted(points)
    return chain(ordered) + chain(reversed(ordered))


def sides(polygon):
    return [(corner, polygon[(i + 1) % len(polygon)]) for i, corner in enumerate(polygon)]


def distance(a, b):
    return math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y))


def inside(polygon, p):
    odd = False
    previous = polygon[-1]
    for corner in polygon:
        if (corner.y > p.y) != (previous.y > p.y):
            crossing = (previous.x - corner.x) * (p.y - corner.y) / (previous.y - corner.y) + corner.x
            if p.x < crossing:
                odd = not odd
        previous = corner
    return odd


def tenths(x):
    return math.floor(x * 10.0) / 10.0


for orchard in range(1, ORCHARDS + 1):
    fence = hull(scatter(1500, 100.0))
    area = sum(a.x * b.y - b.x * a.y for a, b in sides(fence)) / 2.0
    length = sum(distance(a, b) for a, b in sides(fence))
    wells = [well for well in scatter(1500, 130.0) if inside(fence, well)]
    print(f"orchard {orchard}: {len(fence)} posts, {tenths(length)} m of fence, {tenths(area)} m2, {len(wells)} wells")
