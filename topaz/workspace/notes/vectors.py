"""The vectors of one model, by the hash of their text. A text that is known is never sent again."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from topaz.workspace.notes.arithmetic import Vector
from topaz.workspace.notes.embedding.model import EmbeddingError, Model, embed_in_batches
from topaz.workspace.notes.index import Progress, ignore_progress
from topaz.workspace.notes.note import text_key
from topaz.workspace.notes.records import Records, StoredVector

_REMEMBERED_TEXTS = 500


class Embedded(NamedTuple):
    vectors: dict[str, Vector]
    """By text. Those that failed are missing."""
    failure: str | None


class Vectors:
    def __init__(self, records: Records, model: Model) -> None:
        self.model = model
        self._records = records
        self._lock = threading.Lock()
        self._stored: dict[str, StoredVector] = {}
        self._snapshot: Mapping[str, StoredVector] | None = None
        self._last_id = 0
        self._remembered: OrderedDict[str, Vector] = OrderedDict()

    def stored(self) -> Mapping[str, StoredVector]:
        """By text key, with what other processes have added. It is the same object until something changes."""
        with self._lock:
            for number, found in self._records.vectors_after(self.model.identity, self._last_id):
                self._stored[found.text_key], self._last_id, self._snapshot = found, number, None
            if self._snapshot is None:
                self._snapshot = dict(self._stored)
            return self._snapshot

    def of_text(self, text: str, *, keep: bool = False) -> Vector:
        """With `keep`, it is stored."""
        key = text_key(text)
        if found := self.stored().get(key):
            return found.vector
        vector = self.from_model(text)
        if keep:
            self._keep([StoredVector(key, False, vector)])
        return vector

    def from_model(self, text: str) -> Vector:
        """Never a stored vector, but perhaps one that this process was given lately."""
        key = text_key(text)
        vector = self._remembered.get(key)
        if vector is None:
            vector = self.model.embed([text])[0]
            self._remember({key: vector})
        return vector

    def of_texts(
        self,
        texts: Collection[str],
        progress: Progress = ignore_progress,
        *,
        keep: bool = True,
        is_chunk: Callable[[str], bool] = lambda text: False,
        afresh: bool = False,
    ) -> Embedded:
        """Each batch is stored as it comes, so a run that is stopped loses nothing."""
        keys = {text: text_key(text) for text in texts}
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
        else:
            take({text: known for text, key in keys.items() if (known := self._known(key, stored)) is not None})
        failure, done = None, len(vectors)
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
            self._records.put_vectors(self.model.identity, vectors)
            for vector in vectors:
                self._stored[vector.text_key], self._snapshot = vector, None

    def _remember(self, vectors: Mapping[str, Vector]) -> None:
        with self._lock:
            self._remembered.update(vectors)
            while len(self._remembered) > _REMEMBERED_TEXTS:
                self._remembered.popitem(last=False)
