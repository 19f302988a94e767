from collections import deque


def farthest(size):
    distance = [-1] * size
    queue = deque([1])
    last = 0
    distance[1] = 0
    while queue:
        node = queue.popleft()
        last = distance[node]
        for following in [node * 2 % size, (node * 3 + 1) % size, (node + 7) % size]:
            if distance[following] < 0:
                distance[following] = last + 1
                queue.append(following)
    return last


def main():
    cache = {}
    misses = 0
    for n in range(100000):
        key = n * n % 9973
        if key not in cache:
            misses += 1
            cache[key] = n
            if len(cache) > 2000:
                del cache[next(iter(cache))]
    print(farthest(200003), misses)


main()
