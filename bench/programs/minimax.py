LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]]
visited = 0


def winner(board):
    for a, b, c in LINES:
        if board[a] is not None and board[a] == board[b] and board[b] == board[c]:
            return board[a]
    return None


def score(board, turn, depth=0):
    global visited
    visited += 1
    won = winner(board)
    if won == "X":
        return 10 - depth
    if won == "O":
        return depth - 10
    if None not in board:
        return 0
    best = -100 if turn == "X" else 100
    for cell in range(9):
        if board[cell] is not None:
            continue
        board[cell] = turn
        found = score(board, turn="O" if turn == "X" else "X", depth=depth + 1)
        board[cell] = None
        best = max(best, found) if turn == "X" else min(best, found)
    return best


opening = ["X", *[None] * 8]
print(" ".join([str(score(opening, "O")) for _ in range(4)]), visited)
