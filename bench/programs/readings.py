def parse(text):
    return [int(field) for field in text.split(",")]


def longest_rise(values):
    best = [1 for _ in values]
    longest = 0
    for i in range(len(values)):
        for j in range(i):
            if values[j] < values[i] and best[j] >= best[i]:
                best[i] = best[j] + 1
        longest = max(longest, best[i])
    return longest


print(longest_rise(parse(",".join(str(n * 7919 % 10007) for n in range(2500)))))
