"""The shape of a set of vectors, as they are and with their mean taken away."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topaz.workspace.notes.arithmetic import Matrix, Vector, cosine, rounded, unit, unit_rows

_NEIGHBOURS = 6
_ROWS_AT_ONCE = 512
_NOISE = 1e-9
# At this correlation, length accounts for half of an axis's variance.
_MOSTLY_LENGTH = 0.7
# Fewer notes would often reach it by chance.
_FEWEST_TO_CORRELATE = 12


class View(NamedTuple):
    spectrum: list[float]
    """Singular values, largest first."""
    neighbours: list[list[tuple[int, float]]]
    """For each row, the nearest other rows with their cosines."""
    mean_cosine: float
    """Over all pairs."""


class Axes(NamedTuple):
    positions: Matrix
    """Across, down and in depth."""
    share: float
    """Of the vectors' variance, that the three axes hold."""
    length_correlation: float
    """Between the logarithm of a text's length and the direction in which the vectors differ most, without its sign."""
    is_length_depth: bool


class Geometry(NamedTuple):
    axes: Axes
    raw: View
    centred: View


def geometry(matrix: Matrix, text_lengths: Sequence[int]) -> Geometry:
    centred = matrix - matrix.mean(axis=0)
    return Geometry(_axes(centred, np.log1p(text_lengths)), _view(matrix), _view(centred))


def _axes(centred: Matrix, sizes: Vector) -> Axes:
    """The three directions in which the vectors differ most, unless the first mostly tells short texts from long ones.

    It does where notes share a footer or a template, since a short note is little else. The direction in which vectors
    move as texts grow is then made the depth. The other two are at right angles to it, and so do not follow length.
    """
    sizes = sizes - sizes.mean()
    directions = _main_directions(centred)
    correlation = abs(cosine(centred @ directions[0], sizes))
    is_length_depth = len(centred) >= _FEWEST_TO_CORRELATE and correlation >= _MOSTLY_LENGTH
    if is_length_depth:
        growth = unit(sizes @ centred)
        directions = np.vstack([_main_directions(centred - np.outer(centred @ growth, growth))[:2], growth])
    positions = centred @ directions.T
    share = np.square(positions).sum() / (np.square(centred).sum() or 1)
    return Axes(positions, rounded(share, 3), rounded(correlation, 2), is_length_depth)


def _main_directions(centred: Matrix) -> Matrix:
    """Three rows. Where the vectors differ in fewer directions, the last are zero."""
    _, values, directions = np.linalg.svd(_square(centred), full_matrices=False)
    real = directions[values > _NOISE * values[0]][:3]
    return np.vstack([real, np.zeros((3 - len(real), centred.shape[1]))])


def _square(matrix: Matrix) -> Matrix:
    """No more rows than columns, with the same singular values and directions."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _view(matrix: Matrix) -> View:
    singular_values = np.linalg.svd(_square(matrix), compute_uv=False)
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
