def target(hole, move):
    if move == "up":
        return hole - 3 if hole >= 3 else None
    if move == "down":
        return hole + 3 if hole < 6 else None
    if move == "left":
        return hole - 1 if hole % 3 > 0 else None
    return hole + 1 if hole % 3 < 2 else None


def main():
    frontier = [[0, 1, 2, 3, 4, 5, 6, 7, 8]]
    seen = {tuple(frontier[0])}
    for _ in range(21):
        following = []
        for board in frontier:
            hole = board.index(0)
            for move in ["up", "down", "left", "right"]:
                to = target(hole, move)
                if to is not None:
                    moved = [*board]
                    moved[hole] = board[to]
                    moved[to] = 0
                    if tuple(moved) not in seen:
                        seen.add(tuple(moved))
                        following.append(moved)
        frontier = following
    print(len(seen), len(frontier))


main()
