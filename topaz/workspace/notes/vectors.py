"""The vectors of one model, by the hash of their text. A text that is known is never sent again.

An endpoint can begin to serve another model under the same name, and vectors of two models cannot be compared. So
before new vectors meet stored ones, a fixed text is embedded. Its vector, the witness, tells which model is answering.
Each model's vectors are kept apart, so going back to an earlier one embeds nothing.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from topaz.workspace.notes.arithmetic import Vector
from topaz.workspace.notes.embedding.model import EmbeddingError, Model, embed_in_batches, embed_one
from topaz.workspace.notes.index import Progress, ignore_progress
from topaz.workspace.notes.note import text_key
from topaz.workspace.notes.records import Records, StoredVector

_REMEMBERED_TEXTS = 500
# Stored witnesses are of this text, so it cannot change.
_WITNESS_TEXT = "Which model is this? A short note about bread, stars and money."
# One model's answers differ a little from run to run, by a share of their length far below this.
_SAME_MODEL_WITHIN = 0.05


class Embedded(NamedTuple):
    vectors: dict[str, Vector]
    """By text. Those that failed are missing."""
    failure: str | None


class Vectors:
    def __init__(self, records: Records, model: Model) -> None:
        self.model = model
        self._records = records
        self._lock = threading.Lock()
        self._witnesses = records.witnesses(model.identity)
        self._stored_as = next(reversed(self._witnesses), model.identity)
        self._stored: dict[str, StoredVector] = {}
        self._snapshot: Mapping[str, StoredVector] | None = None
        self._last_id = 0
        self._remembered: OrderedDict[str, Vector] = OrderedDict()
        self.from_model = lru_cache(_REMEMBERED_TEXTS)(lambda text: embed_one(model, text))
        """A text's vector for its own sake, which is never stored or compared."""

    @property
    def has_changed_model(self) -> bool:
        """Whether another model has been served under this one's name."""
        return len(self._witnesses) > 1

    def confirm_model(self) -> None:
        """Asks which model is answering, and turns to its vectors. Else `EmbeddingError`."""
        if not self.model.may_change:
            return
        name, [witness] = self.model.identity, self.model.embed([_WITNESS_TEXT])
        with self._lock:
            known = self._witnesses = self._witnesses | self._records.witnesses(name)
            matching = (model for model in known if _is_same(known[model], witness))
            # Vectors that were stored with no witness are taken to be of the first model that answers.
            stored_as = next(matching, f"{name}#{text_key(witness.tobytes().hex())[:8]}" if known else name)
            if stored_as != self._stored_as or stored_as not in known:
                self._records.put_witness(name, stored_as, known.setdefault(stored_as, witness))
            if stored_as != self._stored_as:
                self._stored_as, self._stored, self._snapshot, self._last_id = stored_as, {}, None, 0
                self._remembered.clear()

    def stored(self) -> Mapping[str, StoredVector]:
        """By text key, with what other processes have added. It is the same object until something changes."""
        with self._lock:
            for number, found in self._records.vectors_after(self._stored_as, self._last_id):
                self._stored[found.text_key], self._last_id, self._snapshot = found, number, None
            if self._snapshot is None:
                self._snapshot = dict(self._stored)
            return self._snapshot

    def of_text(self, text: str, *, keep: bool = False) -> Vector:
        """With `keep`, it is stored."""
        vectors, failure = self.of_texts([text], keep=keep)
        if failure:
            raise EmbeddingError(failure)
        return vectors[text]

    def of_texts(
        self,
        texts: Collection[str],
        progress: Progress = ignore_progress,
        *,
        keep: bool = True,
        is_chunk: Callable[[str], bool] = lambda text: False,
        afresh: bool = False,
        is_confirmed: bool = False,
    ) -> Embedded:
        """Each batch is stored as it comes, so a run that is stopped loses nothing."""
        keys = {text: text_key(text) for text in texts}
        stored, failure = self.stored(), None
        if not is_confirmed and any(afresh or self._known(key, stored) is None for key in keys.values()):
            try:
                self.confirm_model()
            except EmbeddingError as error:
                failure = str(error)
            stored = self.stored()
        vectors: dict[str, Vector] = {}

        def take(batch: Mapping[str, Vector]) -> None:
            vectors.update(batch)
            news = []
            for text, vector in batch.items():
                old = stored.get(keys[text])
                new = StoredVector(keys[text], is_chunk(text) or bool(old and old.is_chunk), vector)
                news += [] if old and old.vector is vector and old.is_chunk == new.is_chunk else [new]
            if keep:
                self._keep(news)
            else:
                self._remember({new.text_key: new.vector for new in news})

        if afresh:
            with self._lock:
                self._remembered.clear()
            self.from_model.cache_clear()
        else:
            take({text: known for text, key in keys.items() if (known := self._known(key, stored)) is not None})
        if failure:
            return Embedded(vectors, failure)
        done = len(vectors)
        try:
            for batch in embed_in_batches(self.model, [text for text in keys if text not in vectors]):
                take({text: vector for text, vector in batch.items() if not isinstance(vector, Exception)})
                failure = next((str(error) for error in batch.values() if isinstance(error, Exception)), failure)
                done += len(batch)
                progress(done, len(keys))
        except EmbeddingError as error:
            failure = str(error)
        return Embedded(vectors, failure)

    def forget(self, keys: Collection[str]) -> None:
        with self._lock:
            self._records.forget_vectors(keys)
            for key in keys:
                self._stored.pop(key, None)
                self._remembered.pop(key, None)
                self._snapshot = None

    def _known(self, key: str, stored: Mapping[str, StoredVector]) -> Vector | None:
        return stored[key].vector if key in stored else self._remembered.get(key)

    def _keep(self, vectors: list[StoredVector]) -> None:
        with self._lock:
            self._records.put_vectors(self._stored_as, vectors)
            for vector in vectors:
                self._stored[vector.text_key], self._snapshot = vector, None

    def _remember(self, vectors: Mapping[str, Vector]) -> None:
        with self._lock:
            self._remembered.update(vectors)
            while len(self._remembered) > _REMEMBERED_TEXTS:
                self._remembered.popitem(last=False)


def _is_same(one: Vector, other: Vector) -> bool:
    return one.shape == other.shape and bool(np.linalg.norm(one - other) <= _SAME_MODEL_WITHIN * np.linalg.norm(one))
