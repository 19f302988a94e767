from dataclasses import dataclass

NODES = 50000
seed = 7


@dataclass(slots=True)
class Edge:
    start: int
    to: int
    weight: int


class Groups:
    def __init__(self, count):
        self.parent = list(range(count))
        self.size = [1] * count

    def root(self, at):
        parent = self.parent
        while parent[at] != at:
            parent[at] = parent[parent[at]]
            at = parent[at]
        return at

    def unite(self, a, b):
        x = self.root(a)
        y = self.root(b)
        if x == y:
            return False
        small, large = (x, y) if self.size[x] < self.size[y] else (y, x)
        self.parent[small] = large
        self.size[large] += self.size[small]
        return True


def random(limit):
    global seed
    seed = (seed * 1103515245 + 12345) % 2147483648
    return seed // 256 % limit


edges = [Edge(random(NODES), random(NODES), random(10000)) for _ in range(200000)]
groups = Groups(NODES)
chosen = [edge for edge in sorted(edges, key=lambda edge: edge.weight) if groups.unite(edge.start, edge.to)]
print(len(chosen), sum(edge.weight for edge in chosen))
