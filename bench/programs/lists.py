def quicksort(xs):
    if not xs:
        return []
    pivot, *rest = xs
    return [*quicksort([x for x in rest if x < pivot]), pivot, *quicksort([x for x in rest if x >= pivot])]


def permutations(xs):
    if len(xs) <= 1:
        return [xs]
    return [[xs[i], *tail] for i in range(len(xs)) for tail in permutations(xs[:i] + xs[i + 1 :])]


def zigzags(xs):
    if len(xs) < 3:
        return True
    a, b, c, *rest = xs
    return (a < b) != (b < c) and zigzags([b, c, *rest])


ordered = quicksort([n * n % 100003 for n in range(60000)])
every = permutations(list(range(1, 9)))
print(ordered[30000], len([xs for xs in every if zigzags(xs)]), every.index([8, 7, 6, 5, 4, 3, 1, 2]))
