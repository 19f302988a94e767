"""Places notes in space by their links and folders, and makes any such places fit for drawing."""

import math
import posixpath
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topaz.workspace.notes.arithmetic import Matrix, rounded

Place = tuple[float, float, float]


class Fitted(NamedTuple):
    places: list[Place]
    gap: float
    """The least distance between two of them, seen from the front. The page sizes its dots by it."""


class _Forces(NamedTuple):
    """Beside a push of 1."""

    tie: float
    gravity: tuple[float, ...]
    """Along each axis. The cloud comes out wide and shallow."""


_GATHERING = _Forces(1.0, (0.004, 0.006, 0.016))
_LOOSENING = _Forces(0.3, (0.1, 0.12))
_ROUNDS = 150
_STRANGERS = 8
# Two points at one place would otherwise push without bound.
_SOFTENING = 0.02

_WIDEST_GAP = 0.06
# The page's deepest zoom still parts two dots that are this close.
_NARROWEST_GAP = 0.001
_NEAR_DOTS = 8
_SAMPLED_DOTS = 200
_CELLS_PER_GAP = 4
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def by_links(paths: Sequence[str], links: Sequence[tuple[int, int]]) -> Matrix:
    """A place for each path, the same at every run. A link is two indexes into `paths`.

    Every folder is a point too, tied to its notes and to the folder above, so `a/x.md` and `a/y.md` end up near each
    other with no link between them. The points first gather into tight groups, in three dimensions, where groups can
    pass each other. Then they keep their depth, and loosen across and down until they fill the view from the front.
    """
    count, ends = _ties(paths, links)
    dice = np.random.default_rng(0)
    points = _settled(dice.normal(size=(count, 3)), ends, _GATHERING, dice)
    points /= np.sqrt(_squares(points).max(initial=1))
    points[:, :2] = _settled(3 * points[:, :2], ends, _LOOSENING, dice) / 3
    return points[: len(paths)]


def _settled(points: Matrix, ends: NDArray[np.intp], forces: _Forces, dice: np.random.Generator) -> Matrix:
    """In each round, every point moves towards those it is tied to, towards the middle, and away from a few others.

    Those are drawn by lot, which costs far less than a push between all pairs, and comes to the same over many rounds.
    """
    count = len(points)
    # A point with a thousand ties must not move a thousand times as far.
    weights = forces.tie / np.bincount(ends[0])[ends[0]]
    for heat in np.linspace(1, 0, _ROUNDS, endpoint=False):
        towards = points[ends[1]] - points[ends[0]]
        # A long tie pulls hardly more than a short one, so that one stray link does not tear a note from its group.
        towards *= (weights / np.sqrt(1 + _squares(towards)))[:, None]
        pull = np.stack([np.bincount(ends[0], along, count) for along in towards.T], axis=1)
        away = points[:, None] - points[dice.integers(count, size=(count, _STRANGERS))]
        push = np.einsum("psa,ps->pa", away, 1 / (_SOFTENING + _squares(away))) / _STRANGERS
        points = points + heat * (pull + push - np.multiply(forces.gravity, points))
    return points


def _ties(paths: Sequence[str], links: Sequence[tuple[int, int]]) -> tuple[int, NDArray[np.intp]]:
    """The number of points, and the two ends of each tie, in both directions."""
    points = list(paths)
    folders: dict[str, int] = {}
    ties = {(min(link), max(link)) for link in links if link[0] != link[1]}
    for number, path in enumerate(points):  # it goes on to the folders that are added
        if path:
            if (folder := posixpath.dirname(path)) not in folders:
                folders[folder] = len(points)
                points.append(folder)
            ties.add((number, folders[folder]))
    ends = np.array(sorted(ties), dtype=np.intp).reshape(-1, 2).T
    return len(points), np.hstack([ends, ends[::-1]])


def _squares(vectors: Matrix) -> Matrix:
    squares: Matrix = np.einsum("...a,...a->...", vectors, vectors)
    return squares


def fitted(points: Matrix) -> Fitted:
    """Scaled to lie about the origin and reach 1, and moved so that, seen from the front, no dot covers another.

    Each dot closes the cells of a fine grid around it. One that finds its cell closed takes the first open cell on a
    spiral around it. Ten notes with the same text thus become a small disc of ten dots.
    """
    if not len(points):
        return Fitted([], _WIDEST_GAP)
    points = points - points.mean(axis=0)
    points /= np.abs(points).max() or 1
    gap = _gap_for(points[:, :2])
    cell = gap / _CELLS_PER_GAP
    reach = range(-_CELLS_PER_GAP, _CELLS_PER_GAP + 1)
    around = [(x, y) for x in reach for y in reach if math.hypot(x, y) < _CELLS_PER_GAP]
    closed: set[tuple[int, int]] = set()
    turns_made: dict[tuple[int, int], int] = {}
    # By lot, or it would always be the last folder's notes that have to give way.
    for row in np.random.default_rng(0).permutation(len(points)):
        across, down = (points[row, :2] / cell).tolist()
        x, y = round(across), round(down)
        # Dots from one patch share a spiral, so that a crowd does not walk it again and again.
        patch = x // _CELLS_PER_GAP, y // _CELLS_PER_GAP
        while (x, y) in closed:
            turn = turns_made[patch] = turns_made.get(patch, 0) + 1
            radius, angle = math.sqrt(turn), turn * _GOLDEN_ANGLE
            x, y = round(across + radius * math.cos(angle)), round(down + radius * math.sin(angle))
        closed.update((x + right, y + up) for right, up in around)
        points[row, :2] = x * cell, y * cell
    return Fitted([(rounded(x, 5), rounded(y, 5), rounded(depth, 3)) for x, y, depth in points.tolist()], gap)


def _gap_for(front: Matrix) -> float:
    """One for which most dots have room nearly where they are. A wider one would push a crowd out of its true place."""
    distinct = np.unique(front.round(4), axis=0)
    if len(distinct) <= _NEAR_DOTS:
        return min(_WIDEST_GAP, 1 / math.sqrt(len(front)))
    sample = distinct[:: 1 + len(distinct) // _SAMPLED_DOTS]
    reaches = [np.partition(_squares(distinct - point), _NEAR_DOTS)[_NEAR_DOTS] for point in sample]
    area_per_dot = math.pi * float(np.median(reaches)) / _NEAR_DOTS
    return max(_NARROWEST_GAP, min(_WIDEST_GAP, 1 / math.sqrt(len(front)), 0.55 * math.sqrt(area_per_dot)))
