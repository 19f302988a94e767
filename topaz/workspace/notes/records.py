"""The notes' tables in the workspace's store. All can be rebuilt from the vault.

Each has its own owner and version, so that a change to what is kept of a note does not throw away hours of vectors.
"""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from sqlite3 import Row
from typing import TYPE_CHECKING, NamedTuple

from topaz.workspace.disk.files import Stamp
from topaz.workspace.notes.metadata import Link
from topaz.workspace.notes.note import Note
from topaz.workspace.store.database import Store

if TYPE_CHECKING:
    from topaz.workspace.notes.arithmetic import Vector

_TABLES = {
    # Raise the version whenever `summarise` would give another answer for the same file.
    "notes": (5, "CREATE TABLE notes_entries (path TEXT PRIMARY KEY, entry TEXT NOT NULL)"),
    "signs": (
        1,
        """CREATE TABLE signs_computed (
            path TEXT PRIMARY KEY, sign TEXT NOT NULL, source TEXT NOT NULL, core_mix TEXT NOT NULL)""",
    ),
    "vectors": (
        1,
        """CREATE TABLE vectors_by_text (
            id INTEGER PRIMARY KEY AUTOINCREMENT, model TEXT NOT NULL, text_key TEXT NOT NULL,
            is_chunk INTEGER NOT NULL, vector BLOB NOT NULL, UNIQUE (text_key, model))""",
    ),
    "witnesses": (
        1,
        """CREATE TABLE witnesses_of_models (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, model TEXT NOT NULL UNIQUE,
            vector BLOB NOT NULL)""",
    ),
}
_VECTOR_FORMAT = "<f8"


class IndexedNote(NamedTuple):
    stamp: Stamp | None
    """None if the file was too new for its stamp to be trusted."""
    note: Note


class Computed(NamedTuple):
    sign: str = ""
    source: str = "none"
    core_mix: Mapping[str, float] = {}


class StoredVector(NamedTuple):
    text_key: str
    is_chunk: bool
    """Whether indexing has made it searchable, as opposed to a tool having needed a note's vector."""
    vector: Vector


class Records:
    def __init__(self, store: Store, *, may_write: bool) -> None:
        """Without `may_write`, what is there is read, and writes do nothing."""
        self._store = store
        self._may_write = may_write
        if may_write:
            for owner, (version, statement) in _TABLES.items():
                store.claim_index(owner, version, [statement])

    def entries(self) -> dict[str, IndexedNote]:
        entries = {}
        for path, text in self._read("notes", "SELECT path, entry FROM notes_entries"):
            stamp, (*fields, links, lead_key, chunk_keys, keys_as_written) = json.loads(text)
            note = Note._make([*fields, [Link(*link) for link in links], lead_key, chunk_keys, keys_as_written])
            entries[path] = IndexedNote(stamp and Stamp(*stamp), note)
        return entries

    def put_entries(self, entries: Iterable[IndexedNote]) -> None:
        rows = [(entry.note.path, json.dumps(entry)) for entry in entries]
        self._write("INSERT OR REPLACE INTO notes_entries VALUES (?, ?)", rows)

    def forget_notes(self, paths: Collection[str]) -> None:
        for table in ("notes_entries", "signs_computed"):
            self._write(f"DELETE FROM {table} WHERE path = ?", [(path,) for path in paths])

    def computed(self) -> dict[str, Computed]:
        rows = self._read("signs", "SELECT path, sign, source, core_mix FROM signs_computed")
        return {path: Computed(sign, source, json.loads(mix)) for path, sign, source, mix in rows}

    def put_computed(self, computed: Mapping[str, Computed]) -> None:
        rows = [(path, sign, source, json.dumps(mix)) for path, (sign, source, mix) in computed.items()]
        self._write("INSERT OR REPLACE INTO signs_computed VALUES (?, ?, ?, ?)", rows)

    def vectors_after(self, model: str, last_id: int) -> list[tuple[int, StoredVector]]:
        statement = "SELECT id, text_key, is_chunk, vector FROM vectors_by_text WHERE id > ? AND model = ? ORDER BY id"
        return [
            (number, StoredVector(key, bool(is_chunk), _vector_of(data)))
            for number, key, is_chunk, data in self._read("vectors", statement, last_id, model)
        ]

    def has_chunks(self) -> bool:
        """Whether any model has made a chunk searchable."""
        return bool(self._read("vectors", "SELECT 1 FROM vectors_by_text WHERE is_chunk LIMIT 1"))

    def put_vectors(self, model: str, vectors: Iterable[StoredVector]) -> None:
        rows = [(model, key, is_chunk, vector.astype(_VECTOR_FORMAT).tobytes()) for key, is_chunk, vector in vectors]
        self._write("INSERT OR REPLACE INTO vectors_by_text (model, text_key, is_chunk, vector) VALUES (?,?,?,?)", rows)

    def witnesses(self, name: str) -> dict[str, Vector]:
        """For each model that has been served under this name, its vector of one fixed text. The latest is last."""
        rows = self._read("witnesses", "SELECT model, vector FROM witnesses_of_models WHERE name = ? ORDER BY id", name)
        return {model: _vector_of(data) for model, data in rows}

    def put_witness(self, name: str, model: str, vector: Vector) -> None:
        row = (name, model, vector.astype(_VECTOR_FORMAT).tobytes())
        self._write("INSERT OR REPLACE INTO witnesses_of_models (name, model, vector) VALUES (?, ?, ?)", [row])

    def forget_vectors(self, text_keys: Iterable[str]) -> None:
        """Under every model."""
        self._write("DELETE FROM vectors_by_text WHERE text_key = ?", [(key,) for key in text_keys])

    def _read(self, owner: str, statement: str, *values: object) -> list[Row]:
        if not self._may_write:
            claimed = "SELECT 1 FROM indexes WHERE owner = ? AND version = ?"
            if not (os.path.exists(self._store.path) and self._store.query(claimed, owner, _TABLES[owner][0])):
                return []
        return self._store.query(statement, *values)

    def _write(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        if self._may_write and rows:
            with self._store.transaction(durable=False) as db:
                db.executemany(statement, rows)


def _vector_of(data: bytes) -> Vector:
    import numpy as np  # reviewing reads the graph too, and needs no extra for it

    return np.frombuffer(data, _VECTOR_FORMAT)
