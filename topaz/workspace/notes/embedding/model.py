"""What every embedding model offers, and how many texts get through one that sometimes fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from topaz.workspace.notes.arithmetic import Vector

_REFUSALS_BEFORE_DOUBT = 2
_REFUSALS_BETWEEN_DOUBTS = 6
_HARMLESS_TEXT = "Hello."
_SHORTEST_CUT_CHARS = 32


class EmbeddingError(Exception):
    """The model cannot be used just now, whatever the text."""


class TextRefused(EmbeddingError):
    """These texts got no vectors, but others, or fewer at a time, might."""


class TextTooLong(TextRefused):
    """The endpoint says that a text does not fit its model."""


class Model(Protocol):
    identity: str
    """Vectors are comparable only under one identity."""
    batch_size: int
    may_change: bool
    """Whether another model can come to answer under the same identity."""

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """A vector for each text, or `EmbeddingError`."""


def embed_one(model: Model, text: str) -> Vector:
    """A text that is too long for the model is stood for by as much of its start as fits."""
    while True:
        try:
            return model.embed([text])[0]
        except TextTooLong:
            if len(text) <= _SHORTEST_CUT_CHARS:
                raise
            text = text[: len(text) * 2 // 3]


def embed_in_batches(model: Model, texts: Sequence[str]) -> Iterator[dict[str, Vector | TextRefused]]:
    """Takes distinct texts, and yields after each request.

    Batches shrink while they are refused, so one bad text costs only itself, and a server that wants fewer at a time
    gets fewer. It ends with `EmbeddingError` once the model itself is at fault.
    """
    start, refusals, size = 0, 0, model.batch_size
    while start < len(texts):
        batch = texts[start : start + min(size, model.batch_size)]
        outcomes: dict[str, Vector | TextRefused] = {}
        try:
            outcomes.update(zip(batch, model.embed(batch) if batch[1:] else [embed_one(model, batch[0])], strict=True))
            refusals = 0
        except TextRefused as refusal:
            refusals += 1
            if refusals % _REFUSALS_BETWEEN_DOUBTS == _REFUSALS_BEFORE_DOUBT:
                model.embed([_HARMLESS_TEXT])
            size = len(batch) // 2 or model.batch_size
            if len(batch) == 1:
                outcomes[batch[0]] = refusal
        start += len(outcomes)
        yield outcomes
