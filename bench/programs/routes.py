def flood(size):
    steps = {(0, 0): 0}
    queue = [(0, 0)]
    head = 0
    moves = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    while head < len(queue):
        cell = queue[head]
        head += 1
        taken = steps.get(cell, 0)
        for down, right in moves:
            row = cell[0] + down
            column = cell[1] + right
            if 0 <= row < size and 0 <= column < size and (row * 7 + column * 13) % 10 != 3:
                following = (row, column)
                if following not in steps:
                    steps[following] = taken + 1
                    queue.append(following)
    return len(steps)


def insert(heap, visit):
    heap.append(visit)
    at = len(heap) - 1
    while at > 0 and heap[(at - 1) // 2][0] > visit[0]:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = visit


def take_least(heap):
    last = heap.pop()
    if not heap:
        return last
    least = heap[0]
    at = 0
    while 2 * at + 1 < len(heap):
        child = 2 * at + 1
        if child + 1 < len(heap) and heap[child + 1][0] < heap[child][0]:
            child += 1
        if heap[child][0] >= last[0]:
            break
        heap[at] = heap[child]
        at = child
    heap[at] = last
    return least


def farthest(count):
    edges = [[((n * k * 31 + k) % count, (n + k) % 17 + 1) for k in range(1, 5)] for n in range(count)]
    costs = [-1] * count
    heap = [(0, 0)]
    while heap:
        cost, node = take_least(heap)
        if costs[node] < 0:
            costs[node] = cost
            for to, step in edges[node]:
                if costs[to] < 0:
                    insert(heap, (cost + step, to))
    return max(costs)


print(flood(400), farthest(50021))
