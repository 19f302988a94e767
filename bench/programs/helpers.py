def sum_by(items, amount):
    return sum(amount(item) for item in items)


def any_of(items, test):
    return any(test(item) for item in items)


def count_by(items, key):
    counts = {}
    for item in items:
        found = key(item)
        counts[found] = counts.get(found, 0) + 1
    return counts


def pad_start(text, width):
    padding = ""
    for _ in range(len(text), width):
        padding += " "
    return padding + text


def sorted_with(items, order):
    if len(items) < 2:
        return items
    left = sorted_with(items[: len(items) // 2], order)
    right = sorted_with(items[len(items) // 2 :], order)
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if order(left[i], right[j]) <= 0:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


def main():
    runners = [(f"club {n % 97}", n * 7919 % 10007) for n in range(40000)]
    ranked = sorted_with(runners, lambda a, b: a[1] - b[1])
    total = 0
    for limit in range(300):
        if any_of(ranked, lambda runner, limit=limit: runner[1] > limit):
            total += 1
    for _ in range(10):
        total += sum_by(ranked, lambda runner: runner[1]) + len(count_by(ranked, lambda runner: runner[0]))
    print(total, sum_by(ranked, lambda runner: len(pad_start(str(runner[1]), 8))), ranked[777][0])


main()
