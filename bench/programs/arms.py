def steps(n):
    count = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        count += 1
    return count


def setting(name):
    return len(name) * 5000


print(max(steps(start) for start in range(setting("a"), setting("upper") + 1)))
