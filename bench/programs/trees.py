def with_item(tree, item, less):
    if tree is None:
        return (None, item, None)
    left, here, right = tree
    if less(item, here):
        return (with_item(left, item, less), here, right)
    return (left, here, with_item(right, item, less))


def fold(tree, start, step):
    if tree is None:
        return start
    left, here, right = tree
    return fold(right, step(fold(left, start, step), here), step)


def main():
    numbers = words = None
    seed = 1
    for _ in range(25000):
        seed = seed * 48271 % 2147483647
        numbers = with_item(numbers, seed, lambda a, b: a < b)
        words = with_item(words, f"w{seed}", lambda a, b: a < b)
    print(fold(numbers, 0, lambda mixed, n: (mixed * 31 + n) % 1000003), fold(words, 0, lambda n, word: n + len(word)))


main()
