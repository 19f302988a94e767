"""How near each note is to a query, by the vectors that the notes tools have stored. It embeds no note."""

import os
from typing import NamedTuple

import numpy as np

from topaz.workspace.notes.arithmetic import CENTRING_FROM_CHUNKS
from topaz.workspace.notes.config import Config
from topaz.workspace.notes.embedding.model import EmbeddingError
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.note import EMBEDDED_CHARS
from topaz.workspace.notes.vault import Vault
from topaz.workspace.place import Workspace
from topaz.workspace.vault.index import Snapshot


class Nearness(NamedTuple):
    score: float
    """1 for the nearest note, and 0 for one that is no nearer than the average chunk."""
    chunk: int


class Meaning:
    def __init__(self, workspace: Workspace) -> None:
        self._vault = Vault(workspace, Config(), os.environ, may_download=False)
        self._known: tuple[Snapshot, Graph] | None = None

    def nearness(self, snapshot: Snapshot, query: str) -> dict[str, Nearness]:
        """By path, of each note's nearest chunk. Else `EmbeddingError`."""
        if not self._known or self._known[0] is not snapshot:
            self._known = snapshot, self._vault.index.scan()
        graph, vectors = self._known[1], self._vault.vectors()
        if not vectors.stored():
            raise EmbeddingError("the stored vectors are of another model; `topaz notes index --embeddings` adds more")
        if not self._vault.spaces(graph).of_chunks:
            return {}
        vector = vectors.of_text(query[:EMBEDDED_CHARS])
        if not (space := self._vault.spaces(graph).of_chunks.get(len(vector))):
            raise EmbeddingError("the endpoint now serves another model; `topaz notes index --embeddings` adds its own")
        cloud = space.cloud
        cosines = cloud.centred(vector) if len(space.places) >= CENTRING_FROM_CHUNKS else cloud.raw(vector)
        above = np.maximum(cosines - cosines.mean(), 0)
        scores = (above / (above.max() or 1)).tolist()
        nearest: dict[str, Nearness] = {}
        for (path, chunk), score in zip(space.places, scores, strict=True):
            if path not in nearest or score > nearest[path].score:
                nearest[path] = Nearness(score, chunk)
        return nearest
