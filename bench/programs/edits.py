def distance(a, b):
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a) + 1):
        table[i][0] = i
    for j in range(len(b) + 1):
        table[0][j] = j
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            cost = 0 if a[i - 1] == b[j - 1] else 1
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + cost)
    return table[len(a)][len(b)]


def knapsack(weights, values, capacity):
    best = [0] * (capacity + 1)
    for item in range(len(weights)):
        weight = weights[item]
        for room in range(capacity, weight - 1, -1):
            taken = best[room - weight] + values[item]
            if taken > best[room]:
                best[room] = taken
    return best[capacity]


letters = "acgt"
print(distance([letters[n * n % 7 % 4] for n in range(1000)], [letters[n * 5 % 11 % 4] for n in range(1000)]))
print(knapsack([n * 7 % 90 + 1 for n in range(1, 201)], [n * 13 % 500 for n in range(1, 201)], 10000))
