"""The near-miss rule behind every "did you mean"."""

from collections.abc import Iterable

_SHORTEST, _LONGEST = 4, 64


def edit_distance(left: str, right: str) -> int:
    """Insertions, deletions, substitutions and swaps of two neighbours."""
    before: list[int] = []
    previous = list(range(len(right) + 1))
    for i, a in enumerate(left, 1):
        row = [i]
        for j, b in enumerate(right, 1):
            cost = min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a != b))
            if i > 1 and j > 1 and a == right[j - 2] and left[i - 2] == b:
                cost = min(cost, before[j - 2] + 1)
            row.append(cost)
        before, previous = previous, row
    return previous[-1]


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The closest candidate, if it is close enough to be a slip. Ties go to the first in code-point order."""
    close = []
    for candidate in candidates:
        allowed = max(1, max(len(name), len(candidate)) // 3)
        if _SHORTEST <= len(candidate) <= _LONGEST and abs(len(name) - len(candidate)) <= allowed:
            distance = edit_distance(name, candidate)
            if 0 < distance <= allowed:
                close.append((distance, candidate))
    return min(close)[1] if close else None
