rows = ["".join(["#" if (x * x + y * 7 + x * y) % 11 < 6 else "." for x in range(500)]) for y in range(500)]
grid = [list(row) for row in rows]
seen = [[False for _ in row] for row in grid]
steps = [(1, 0), (-1, 0), (0, 1), (0, -1)]


def is_land(x, y):
    return 0 <= y < len(grid) and 0 <= x < len(grid[y]) and grid[y][x] == "#"


def fill(x, y):
    stack = [(x, y)]
    size = 0
    seen[y][x] = True
    while stack:
        x, y = stack.pop()
        size += 1
        for dx, dy in steps:
            nx, ny = x + dx, y + dy
            if is_land(nx, ny) and not seen[ny][nx]:
                seen[ny][nx] = True
                stack.append((nx, ny))
    return size


sizes = [fill(x, y) for y in range(500) for x in range(500) if is_land(x, y) and not seen[y][x]]
print(len(sizes), max(sizes))
