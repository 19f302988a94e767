from collections import deque
from dataclasses import dataclass

LAYERS = 12
WIDTH = 30
NETWORKS = 72


@dataclass
class Pipe:
    to: int
    spare: int
    back: int


def max_flow(network):
    count = LAYERS * WIDTH + 2
    source, sink = count - 2, count - 1
    pipes = [[] for _ in range(count)]

    def connect(a, b, capacity):
        pipes[a].append(Pipe(b, capacity, len(pipes[b])))
        pipes[b].append(Pipe(a, 0, len(pipes[a]) - 1))

    for i in range(WIDTH):
        connect(source, i, 200)
        connect((LAYERS - 1) * WIDTH + i, sink, 200)
    for node in range((LAYERS - 1) * WIDTH):
        for k in range(1, 5):
            mix = (node * node * 31 + k * 977 + network * 7919) * k % 10007
            connect(node, (node // WIDTH + 1) * WIDTH + mix % WIDTH, 1 + mix % 47)

    level = []

    def layer():
        nonlocal level
        level = [-1] * count
        level[source] = 0
        queue = deque([source])
        while queue:
            node = queue.popleft()
            for pipe in pipes[node]:
                if pipe.spare > 0 and level[pipe.to] < 0:
                    level[pipe.to] = level[node] + 1
                    queue.append(pipe.to)
        return level[sink] >= 0

    def send(node, limit):
        if node == sink:
            return limit
        while cursor[node] < len(pipes[node]):
            pipe = pipes[node][cursor[node]]
            if pipe.spare > 0 and level[pipe.to] == level[node] + 1:
                sent = send(pipe.to, min(limit, pipe.spare))
                if sent > 0:
                    pipe.spare -= sent
                    pipes[pipe.to][pipe.back].spare += sent
                    return sent
            cursor[node] += 1
        return 0

    flow = phases = 0
    while layer():
        phases += 1
        cursor = [0] * count
        while sent := send(source, 1000000):
            flow += sent
    return flow, phases


for network in range(1, NETWORKS + 1):
    flow, phases = max_flow(network)
    print(f"network {network}: {flow} litres a second, in {phases} phases")
