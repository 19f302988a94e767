import math


def distance(a, b):
    return sum([(a[i] - b[i]) ** 2.0 for i in range(len(a))])


def mean(points):
    return [sum([p[i] for p in points]) / len(points) for i in range(3)]


def nearest(point, centres):
    return sorted(range(len(centres)), key=lambda i: distance(point, centres[i]))[0]


def main():
    points = [[math.cos(n * k) * 10.0 + n % 5 for k in range(1, 4)] for n in range(5000)]
    centres = points[:6]
    for _ in range(12):
        groups = [[] for _ in centres]
        for point in points:
            groups[nearest(point, centres)].append(point)
        centres = [mean(group) for group in groups]
    shown = [str(round(distance(p, centres[0]) * 100.0) / 100.0) for p in points for _ in range(10)]
    print(shown[17], len(set(shown)))


main()
