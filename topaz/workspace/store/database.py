"""The one SQLite file that a workspace has in the data folder.

The queue of proposals and the activity log are durable: `PRAGMA user_version` counts the `MIGRATIONS` that a file has
had, and a file that has had more than we know is refused before anything is written to it. Everything else is an
index, which its owner can rebuild from the user's files:

    store.claim_index("notes", 1, ["CREATE TABLE notes_links (...)", "CREATE INDEX notes_by_child ON ..."])
    with store.transaction(durable=False) as db:
        db.executemany("INSERT INTO notes_links VALUES (?, ?)", links)
    rows = store.query("SELECT * FROM notes_links WHERE child = ?", path)

Any thread may call it, and several processes may have it open. A transaction keeps every other writer waiting, so
compute first and keep it short. Every failure is a `WorkspaceError`.

It uses SQLite's rollback journal and not its write-ahead log, so that between transactions the one file is the whole
store, however the last process ended, and can be copied as a backup.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from topaz.workspace.disk.locking import PATIENCE_SECONDS, WriteLock
from topaz.workspace.errors import WorkspaceError

# Released entries never change: a new release appends one.
MIGRATIONS: list[Sequence[str]] = [
    (
        "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE indexes (owner TEXT PRIMARY KEY, version INTEGER NOT NULL)",
        """CREATE TABLE operations (
            workspace_id TEXT NOT NULL, id TEXT NOT NULL, form TEXT NOT NULL, fingerprint TEXT NOT NULL,
            client TEXT NOT NULL, created_at INTEGER NOT NULL, PRIMARY KEY (workspace_id, id))""",
        """CREATE TABLE proposals (
            workspace_id TEXT NOT NULL, id TEXT NOT NULL, operation_id TEXT NOT NULL, kind TEXT NOT NULL,
            path TEXT NOT NULL, file_id TEXT, base_hash TEXT, object_type TEXT, make_folders INTEGER NOT NULL,
            status TEXT NOT NULL, error TEXT NOT NULL, decided_at INTEGER, reason TEXT NOT NULL, findings TEXT,
            base TEXT NOT NULL, content TEXT NOT NULL, preview TEXT, applied TEXT, PRIMARY KEY (workspace_id, id))""",
        "CREATE INDEX proposals_by_operation ON proposals (workspace_id, operation_id)",
        "CREATE INDEX proposals_by_status ON proposals (workspace_id, status)",
        """CREATE TABLE activity (
            id TEXT PRIMARY KEY, workspace_id TEXT, path TEXT NOT NULL, file_id TEXT, client TEXT NOT NULL,
            undoes TEXT, created_at INTEGER NOT NULL, status TEXT NOT NULL, error TEXT NOT NULL, before_hash TEXT,
            after_hash TEXT NOT NULL, before_content TEXT, after_content TEXT NOT NULL)""",
        "CREATE INDEX activity_by_status ON activity (status)",
    ),
    (
        "ALTER TABLE activity ADD operation_id TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE activity ADD reason TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE activity ADD moved_from TEXT",
        "ALTER TABLE activity ADD made_folder TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE activity ADD native_key TEXT",
        "UPDATE activity SET operation_id = id",
        "CREATE INDEX activity_by_operation ON activity (operation_id)",
        "CREATE INDEX activity_by_native_key ON activity (native_key)",
        "CREATE INDEX activity_by_undoes ON activity (undoes)",
    ),
]

_DAMAGE_REMEDY = "; restore it from a backup, or move it away to begin a new one without its proposals and its log"


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Store:
    def __init__(self, path: str, root: str) -> None:
        """Nothing is created or refused until the first use, so tools that need no store serve whatever it holds."""
        self.path = path
        self._threads = threading.local()
        self._lock = WriteLock(root, path + ".lock")
        self._claims: dict[str, tuple[int, Sequence[str]]] = {}
        self._refusal: WorkspaceError | None = None
        if os.path.exists(path):
            # Left to itself, SQLite would put two files beside a store with a write-ahead log, even to read it.
            mode = "mode=ro" if os.path.exists(path + "-wal") else "immutable=1"
            address = f"{Path(path).as_uri()}?{mode}"
            with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as db:
                try:
                    self._version(db)
                except WorkspaceError as too_new:
                    self._refusal = too_new

    def writing(self) -> WriteLock:
        """`with store.writing():` keeps every other writer of the user's files waiting. It can be nested.

        Take it before a transaction, never inside one.
        """
        return self._lock

    def query(self, statement: str, *values: object) -> list[sqlite3.Row]:
        with self._explained():
            return self._connection().execute(statement, values).fetchall()

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing; an inner one joins the outer. Without `durable`, it waits for the disk less often."""
        with self._explained():
            db = self._connection()
            if db.in_transaction:
                yield db
                return
            db.execute(f"PRAGMA synchronous = {'EXTRA' if durable else 'NORMAL'}")
            with _exclusively(db):
                self._version(db)  # a newer release may have migrated it since we opened it
                yield db

    def claim_index(self, owner: str, version: int, statements: Sequence[str]) -> None:
        """Makes sure that the tables named `<owner>_...` are those that `statements` create.

        If they were made under another `version`, older or newer, they are dropped and created empty.
        """
        self._claims = self._claims | {owner: (version, statements)}
        current = "SELECT 1 FROM indexes WHERE owner = ? AND version = ?"
        if self.query(current, owner, version):
            return
        with self.transaction(durable=False) as db:
            if self.query(current, owner, version):
                return
            for (name,) in self.query(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB ?", owner + "_*"
            ):
                db.execute(f'DROP TABLE IF EXISTS "{name}"')
            for statement in statements:
                db.execute(statement)
            db.execute("INSERT OR REPLACE INTO indexes VALUES (?, ?)", (owner, version))

    def copy_to(self, path: str) -> None:
        draft = Path(path + ".copy")
        with self._explained():
            draft.unlink(missing_ok=True)
            draft.touch(0o600)
            with closing(sqlite3.connect(draft)) as copy:
                self._connection().backup(copy)
            self.close()
            draft.replace(path)

    def close(self) -> None:
        """Closes this thread's connection; the next use opens another."""
        if db := self._threads.__dict__.pop("connection", None):
            db.close()

    def _connection(self) -> sqlite3.Connection:
        db: sqlite3.Connection | None = getattr(self._threads, "connection", None)
        # A file that is deleted stays open, and whatever went into it would be lost. So a new store is begun.
        if db and (db.in_transaction or self._threads.file == _file_key(self.path)):
            return db
        self.close()
        self._threads.connection = db = self._connect()
        for owner, claim in self._claims.items():
            self.claim_index(owner, *claim)
        return db

    def _connect(self) -> sqlite3.Connection:
        if self._refusal:
            raise WorkspaceError(self._refusal.code, self._refusal.message)
        if not os.path.exists(self.path):
            # It holds copies of the user's files. An existing one is not opened here, since closing any
            # descriptor of a file drops the locks that SQLite has on it in other threads.
            os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            with suppress(FileExistsError):
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        self._threads.file = _file_key(self.path)
        db = sqlite3.connect(self.path, timeout=PATIENCE_SECONDS, isolation_level=None)
        try:
            is_old = self._version(db) < len(MIGRATIONS)
            # Version 1 had a write-ahead log. While another process has it open, this is left for the next time.
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA journal_mode = DELETE")
            if is_old:
                self._migrate(db)
        except BaseException:
            db.close()
            raise
        db.row_factory = sqlite3.Row
        return db

    def _migrate(self, db: sqlite3.Connection) -> None:
        with _exclusively(db):
            for migration in MIGRATIONS[self._version(db) :]:
                for statement in migration:
                    db.execute(statement)
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self, db: sqlite3.Connection) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            message = (
                f"the store {self.path} has schema version {version}, which is newer than this release reads "
                f"({len(MIGRATIONS)}); it was left untouched, so upgrade Topaz or choose another `--data-dir`"
            )
            raise WorkspaceError("workspace_format", message)
        return version

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            is_damaged = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT"))
            remedy = _DAMAGE_REMEDY if is_damaged else ""
            raise WorkspaceError("store_error", f"cannot use the store {self.path}: {cause}{remedy}") from None


def _file_key(path: str) -> tuple[int, int] | None:
    with suppress(FileNotFoundError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return None


@contextmanager
def _exclusively(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")
