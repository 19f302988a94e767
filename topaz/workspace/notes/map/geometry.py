"""The shape of a set of vectors, as they are and with their mean taken away."""

from typing import NamedTuple

import numpy as np

from topaz.workspace.notes.arithmetic import Matrix, rounded, unit_rows

_NEIGHBOURS = 6
_ROWS_AT_ONCE = 512


class View(NamedTuple):
    spectrum: list[float]
    """Singular values, largest first."""
    neighbours: list[list[tuple[int, float]]]
    """For each row, the nearest other rows with their cosines."""
    mean_cosine: float
    """Over all pairs."""


class Geometry(NamedTuple):
    positions: list[tuple[float, float]]
    """Along the two directions in which the vectors differ most, scaled to lie within 1 of the origin."""
    raw: View
    centred: View


def geometry(matrix: Matrix) -> Geometry:
    centred = matrix - matrix.mean(axis=0)
    _, singular_values, directions = np.linalg.svd(_square(centred), full_matrices=False)
    plane = np.zeros((len(matrix), 2))
    plane[:, : len(directions)] = centred @ directions[:2].T
    plane /= np.abs(plane).max() or 1.0
    raw_values = np.linalg.svd(_square(matrix), compute_uv=False)
    positions = [(rounded(x, 4), rounded(y, 4)) for x, y in plane]
    return Geometry(positions, _view(matrix, raw_values.tolist()), _view(centred, singular_values.tolist()))


def _square(matrix: Matrix) -> Matrix:
    """No more rows than columns, with the same singular values and directions."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _view(matrix: Matrix, singular_values: list[float]) -> View:
    units = unit_rows(matrix).astype(np.float32)
    count, wanted = len(units), min(_NEIGHBOURS, len(units) - 1)
    neighbours = []
    for start in range(0, count, _ROWS_AT_ONCE):
        for row, cosines in enumerate(units[start : start + _ROWS_AT_ONCE] @ units.T, start):
            cosines[row] = -np.inf
            nearest = np.argpartition(-cosines, wanted)[:wanted].tolist()
            nearest.sort(key=lambda other: (-cosines[other], other))
            neighbours.append([(other, rounded(cosines[other], 3)) for other in nearest])
    pair_sum = np.square(units.sum(axis=0)).sum() - np.square(units).sum()
    mean_cosine = rounded(pair_sum / (count * (count - 1) or 1), 3)
    return View([float(f"{value:.5g}") for value in singular_values], neighbours, mean_cosine)
