def counter(step):
    count = 0

    def advance():
        nonlocal count
        count += step
        return count

    return advance


def twice(f):
    return lambda x: f(f(x))


def fold(items, start, f):
    total = start
    for item in items:
        total = f(total, item)
    return total


def one_round(numbers, number):
    advance = counter(number)
    scramble = twice(lambda x: (x * 31 + number) % 1009)
    evens = [n for n in map(scramble, numbers) if n % 2 == 0]
    return fold(evens, 0, lambda total, n: total + n * advance()) + sum(n % 7 for n in [n * number for n in numbers])


numbers = list(range(1000))
print(sum(one_round(numbers, number) for number in range(1, 501)))
