points = {"a": 1, "e": 1, "q": 10, "z": 10, "t": 2}
bonus = [1, 1, 2, 3]
calls = 0


def weight(word):
    global calls
    total = 0
    for letter in word:
        total += points.get(letter, 0)
    calls += 1
    return total * bonus[total % len(bonus)]


def square(x):
    return x * x


def distance(a, b):
    return square(a[0] - b[0]) + square(a[1] - b[1])


def is_near(d):
    return d < 4000


def main():
    towns = [(n * 37 % 211, n * 91 % 199) for n in range(600)]
    near = 0
    for town in towns:
        near += len([d for d in [distance(town, other) for other in towns] if is_near(d)])
    score = 0
    for n in range(100000):
        score += weight(f"quetzal{n}")
    print(near, score, calls)


main()
