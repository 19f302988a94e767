"""Cosines, classification against the etalons, and mixes. Vectors are used as the model gave them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import SupportsFloat

import numpy as np
from numpy.typing import NDArray

from topaz.workspace.notes.config import Thresholds

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
"""A vector in each row."""

CENTRING_FROM_CHUNKS = 50
# A vector minus a mean that equals it is rounding noise, with a direction of its own.
_ZERO_LENGTH = 1e-12


def lengths(matrix: Matrix) -> Vector:
    """Those of zero vectors are infinite, so that dividing by them gives a cosine of 0."""
    found: Vector = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    found[found < _ZERO_LENGTH] = np.inf
    return found


def unit_rows(matrix: Matrix) -> Matrix:
    return matrix / lengths(matrix)[:, None]


def unit(vector: Vector) -> Vector:
    return vector / lengths(vector[None]).item()


def cosine(left: Vector, right: Vector) -> float:
    return float(unit(left) @ unit(right)) if len(left) == len(right) else 0.0


def rounded(number: SupportsFloat, places: int) -> float:
    """Python's `round`, which NumPy's is not, and never -0.0."""
    return round(float(number), places) + 0.0


@dataclass(frozen=True, slots=True)
class Classification:
    """Empty where there was no vector or no etalon."""

    scores: dict[str, float] = field(default_factory=dict)
    percentages: dict[str, float] = field(default_factory=dict)
    spread: float = 0.0
    sign: str = ""
    is_confident: bool = False

    @property
    def dominant(self) -> str | None:
        return self.sign[:1] or None

    @property
    def source(self) -> str:
        return "auto" if self.is_confident else "weak_auto"


def classify(vector: Vector | None, etalons: Mapping[str, Vector], thresholds: Thresholds) -> Classification:
    fitting = {sign: etalon for sign, etalon in etalons.items() if vector is not None and len(etalon) == len(vector)}
    if vector is None or not fitting:
        return Classification()
    mean = np.mean(list(fitting.values()), axis=0)
    scores = {sign: cosine(vector - mean, etalon - mean) for sign, etalon in fitting.items()}
    shown = {sign: rounded(score, 4) for sign, score in scores.items()}
    lowest = min(scores.values())
    spread = max(scores.values()) - lowest
    if spread < max(thresholds.sign_spread, _ZERO_LENGTH):
        return Classification(shown, dict.fromkeys(scores, rounded(100 / len(scores), 1)), rounded(spread, 4))
    total = sum(score - lowest for score in scores.values())
    shares = {sign: rounded(100 * (score - lowest) / total, 1) for sign, score in scores.items()}
    ranked = sorted(shares, key=lambda sign: -shares[sign])
    cores = [sign for sign in ranked if shares[sign] >= thresholds.pattern_second_sign_threshold]
    is_confident = bool(cores) and shares[cores[0]] >= thresholds.confident_spread
    return Classification(shown, shares, rounded(spread, 4), "".join(cores), is_confident)


def pairwise_cosines(vectors: Mapping[str, Vector], *, centred: bool) -> dict[str, float]:
    if centred and len({len(vector) for vector in vectors.values()}) == 1:
        mean = np.mean(list(vectors.values()), axis=0)
        vectors = {sign: vector - mean for sign, vector in vectors.items()}
    return {f"{a}-{b}": rounded(cosine(vectors[a], vectors[b]), 4) for a, b in combinations(sorted(vectors), 2)}


def mean_mix(mixes: Sequence[Mapping[str, float]]) -> dict[str, float]:
    cores = dict.fromkeys(core for mix in mixes for core in mix)
    return {core: rounded(sum(mix.get(core, 0.0) for mix in mixes) / len(mixes), 1) for core in cores}


class Cloud:
    """Vectors of one length, made ready to be compared with many queries, raw or about their mean."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.mean: Vector = matrix.mean(axis=0)
        self._lengths = lengths(matrix)
        self._centred_lengths = lengths(matrix - self.mean)

    def raw(self, query: Vector) -> Vector:
        return self._dots(unit(query)) / self._lengths

    def centred(self, query: Vector) -> Vector:
        direction = unit(query - self.mean)
        return (self._dots(direction) - float(self.mean @ direction)) / self._centred_lengths

    def _dots(self, direction: Vector) -> Vector:
        # BLAS would wake a pool of threads, which on a busy machine takes ten times as long as the sums.
        dots: Vector = np.einsum("ij,j->i", self.matrix, direction)
        return dots
