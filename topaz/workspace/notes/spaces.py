"""The stored vectors that belong to the notes as they are now, as matrices."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topaz.workspace.notes.arithmetic import Cloud, Vector
from topaz.workspace.notes.note import Note
from topaz.workspace.notes.records import StoredVector


class ChunkAt(NamedTuple):
    path: str
    chunk: int


class Space:
    """Vectors of one length. Row `n` of the cloud belongs to `places[n]`, and places are in order."""

    def __init__(self, rows: list[tuple[ChunkAt, Vector]]) -> None:
        self.places = [place for place, _ in rows]
        self.cloud = Cloud(np.array([vector for _, vector in rows]))

    @cached_property
    def rows_of(self) -> dict[str, range]:
        rows: dict[str, range] = {}
        for row, (path, _) in enumerate(self.places):
            rows[path] = range(rows[path].start if path in rows else row, row + 1)
        return rows

    def only(self, path: str) -> "Space | None":
        rows = [(self.places[row], self.cloud.matrix[row]) for row in self.rows_of.get(path, ())]
        return Space(rows) if rows else None


class Spaces:
    """A vector of a text with its markup stands in until indexing has embedded the text without."""

    def __init__(self, notes: list[Note], stored: Mapping[str, StoredVector]) -> None:
        self._notes = notes
        self._stored = stored

    @cached_property
    def of_chunks(self) -> dict[int, Space]:
        """By the length of the vectors."""
        return _by_length(
            (ChunkAt(note.path, number), found.vector)
            for note in self._notes
            for number, key in enumerate(note.chunk_keys)
            if key and (found := self._chunk(key) or self._chunk(note.keys_as_written[number + 1]))
        )

    @cached_property
    def of_notes(self) -> dict[int, Space]:
        get = self._stored.get
        found = ((note.path, get(note.lead_key) or get(note.keys_as_written[0])) for note in self._notes)
        return _by_length((ChunkAt(path, 0), stored.vector) for path, stored in found if stored)

    @cached_property
    def unfinished(self) -> list[Note]:
        """The notes that lack a vector for themselves or for a chunk."""
        return [note for note in self._notes if note.lead_key not in self._stored or self.missing_chunks(note)]

    def missing_chunks(self, note: Note) -> list[str]:
        return [key for key in note.chunk_keys if key and not self._chunk(key)]

    def _chunk(self, key: str) -> StoredVector | None:
        return found if (found := self._stored.get(key)) and found.is_chunk else None

    def cosines(self, vector: Vector) -> dict[str, float]:
        """With each note's vector, by path."""
        if not (space := self.of_notes.get(len(vector))):
            return {}
        return dict(zip((path for path, _ in space.places), space.cloud.raw(vector).tolist(), strict=True))


def _by_length(rows: Iterable[tuple[ChunkAt, Vector]]) -> dict[int, Space]:
    groups = defaultdict(list)
    for row in rows:
        groups[len(row[1])].append(row)
    return {length: Space(group) for length, group in groups.items()}
