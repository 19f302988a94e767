"""What every embedding model offers, and how many texts get through one that sometimes fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from topaz.workspace.notes.arithmetic import Vector

_REFUSALS_BEFORE_DOUBT = 2
_HARMLESS_TEXT = "Hello."


class EmbeddingError(Exception):
    """The model cannot be used just now, whatever the text."""


class TextRefused(EmbeddingError):
    """These texts got no vectors, but others, or fewer at a time, might."""


class Model(Protocol):
    identity: str
    """Vectors are comparable only under one identity."""
    batch_size: int

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """A vector for each text, or `EmbeddingError`."""


def embed_in_batches(model: Model, texts: Sequence[str]) -> Iterator[dict[str, Vector | TextRefused]]:
    """Yields after each request. A refused batch is halved, so one bad text costs only itself.

    It ends with `EmbeddingError` as soon as the model itself is found to be at fault.
    """
    size = model.batch_size
    waiting = [texts[start : start + size] for start in reversed(range(0, len(texts), size))]
    refusals = 0
    while waiting:
        batch = waiting.pop()
        try:
            vectors = model.embed(batch)
        except TextRefused as refusal:
            refusals += 1
            if refusals == _REFUSALS_BEFORE_DOUBT:
                model.embed([_HARMLESS_TEXT])
            half = len(batch) // 2
            waiting += [batch[half:], batch[:half]] if half else []
            yield {} if half else {batch[0]: refusal}
        else:
            refusals = 0
            yield dict(zip(batch, vectors, strict=True))
