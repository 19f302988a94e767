"""The vault tools' tables in the workspace's store. All can be rebuilt from the vault."""

import json
import sqlite3
import uuid
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from topaz.workspace.disk.files import Stamp
from topaz.workspace.formats.markdown.resolving import name_key
from topaz.workspace.store.database import Store
from topaz.workspace.vault.summary import Facts, Mention, Summary, Words
from topaz.workspace.vault.terms import TOKENISER

# Raise it whenever `summarise` would give another answer for the same file.
_VERSION = 2
_TABLES = (
    f"""CREATE VIRTUAL TABLE vault_words USING fts5({", ".join(Words._fields)}, tokenize = "{TOKENISER}")""",
    "CREATE TABLE vault_notes (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT, facts TEXT NOT NULL)",
    # The links to one name lie side by side, so that a note's backlinks are read in one go.
    """CREATE TABLE vault_links (
        name TEXT NOT NULL, note INTEGER NOT NULL, place INTEGER NOT NULL, target TEXT NOT NULL,
        is_wikilink INTEGER NOT NULL, line INTEGER NOT NULL, text TEXT NOT NULL,
        PRIMARY KEY (name, note, place)) WITHOUT ROWID""",
    "CREATE INDEX vault_links_by_note ON vault_links (note)",
    "CREATE TABLE vault_revision (token TEXT NOT NULL)",
    "INSERT INTO vault_revision VALUES (hex(randomblob(16)))",
)
# What an occurrence counts for, in the order of `Words`.
_WEIGHTS = "10.0, 8.0, 3.0, 2.0, 1.0"


class Entry(NamedTuple):
    id: int
    stamp: Stamp | None
    """None if the file was too new for its stamp to be trusted."""
    facts: Facts


class Memory:
    """Stands in for the store where nothing may be written. One thread at a time may use it."""

    def __init__(self) -> None:
        self._db = sqlite3.connect(":memory:", check_same_thread=False)

    def claim_index(self, owner: str, version: int, statements: Sequence[str]) -> None:
        self._db.executescript(";".join(statements))

    def query(self, statement: str, *values: object) -> list[sqlite3.Row]:
        return self._db.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self, *, durable: bool) -> Iterator[sqlite3.Connection]:
        with self._db:
            yield self._db


class Records:
    def __init__(self, store: Store | Memory) -> None:
        self._store = store
        self._revision: str | None = None
        store.claim_index("vault", _VERSION, _TABLES)

    def is_as_left(self) -> bool:
        """False once another process has written the tables, or the store has been begun anew."""
        return self._stored_revision() == self._revision

    def entries(self) -> dict[str, Entry]:
        self._revision = self._stored_revision()
        return {
            path: Entry(number, stamp and Stamp(*json.loads(stamp)), Facts(*json.loads(facts)))
            for number, path, stamp, facts in self._store.query("SELECT id, path, stamp, facts FROM vault_notes")
        }

    def put(self, notes: Mapping[str, tuple[Stamp | None, Summary]], gone: Collection[str] = ()) -> dict[str, Entry]:
        entries = {}
        with self._store.transaction(durable=False) as db:
            # Apart from the insertions, since each deletion makes FTS5 write out what it has gathered.
            for path in [*gone, *notes]:
                for (old,) in db.execute("SELECT id FROM vault_notes WHERE path = ?", (path,)).fetchall():
                    for table, column in (("notes", "id"), ("words", "rowid"), ("links", "note")):
                        db.execute(f"DELETE FROM vault_{table} WHERE {column} = ?", (old,))
            for path, (stamp, (facts, mentions, words)) in notes.items():
                row = (path, stamp and json.dumps(stamp), json.dumps(facts))
                number = db.execute("INSERT INTO vault_notes VALUES (NULL, ?, ?, ?)", row).lastrowid or 0
                columns = ", ".join(Words._fields)
                db.execute(f"INSERT INTO vault_words (rowid, {columns}) VALUES (?, ?, ?, ?, ?, ?)", (number, *words))
                links = [(name_key(it.target), number, place, *it) for place, it in enumerate(mentions)]
                db.executemany("INSERT INTO vault_links VALUES (?, ?, ?, ?, ?, ?, ?)", links)
                entries[path] = Entry(number, stamp, facts)
            token = uuid.uuid4().hex
            self._revision = token if self.is_as_left() else None
            db.execute("UPDATE vault_revision SET token = ?", (token,))
        return entries

    def scores(self, query: str) -> dict[int, float]:
        """BM25 by id, for a query in FTS5's syntax. Higher is better."""
        statement = f"SELECT rowid, -bm25(vault_words, {_WEIGHTS}) FROM vault_words WHERE vault_words MATCH ?"
        return {number: score for number, score in self._store.query(statement, query)}  # noqa: C416

    def matching(self, query: str) -> set[int]:
        return {row[0] for row in self._store.query("SELECT rowid FROM vault_words WHERE vault_words MATCH ?", query)}

    def mentions(self, named_like: str | None = None) -> list[sqlite3.Row]:
        """All links, or those whose target has this path's name: the id of a note, and then a `Mention`'s fields."""
        condition, values = ("1", []) if named_like is None else ("name = ?", [name_key(named_like)])
        statement = f"SELECT note, {', '.join(Mention._fields)} FROM vault_links WHERE {condition} ORDER BY note, place"
        return self._store.query(statement, *values)

    def _stored_revision(self) -> str:
        return str(self._store.query("SELECT token FROM vault_revision")[0][0])
