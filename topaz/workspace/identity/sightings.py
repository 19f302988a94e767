"""What a scan learnt of each file, kept as an index in the store so that only changed files are read again."""

from collections.abc import Iterable
from typing import Any, NamedTuple, cast

from topaz.workspace.disk.files import MAX_DOCUMENT_BYTES, Files, Stamp, too_large
from topaz.workspace.disk.paths import is_markdown
from topaz.workspace.errors import Code, WorkspaceError
from topaz.workspace.formats.frontmatter_rules import enclosed
from topaz.workspace.store.database import Store

_INDEX_VERSION = 1
_TABLES = (
    """CREATE TABLE scan_files (id TEXT PRIMARY KEY, path TEXT, stamp TEXT, birth TEXT, settled INTEGER, sha256 TEXT,
        problem TEXT, frontmatter TEXT)""",
    "CREATE INDEX scan_files_by_path ON scan_files (path)",
    "CREATE TABLE scan_manifest (sha256 TEXT)",
)


class Sighting(NamedTuple):
    """One file as a scan saw it."""

    id: str
    path: str
    stamp: Stamp
    birth: str
    settled: bool
    sha256: str
    """Empty for a file that could not be read."""
    problem: str = ""
    frontmatter: str = ""

    @property
    def native_key(self) -> tuple[int, int, str]:
        return self.stamp.device, self.stamp.inode, self.birth

    @property
    def error(self) -> WorkspaceError:
        code, _, message = self.problem.partition(": ")
        return WorkspaceError(cast(Code, code), message)


def sight(files: Files, path: str, stamp: Stamp) -> Sighting:
    """Reads the file. The result has no id yet."""
    problem = frontmatter = ""
    try:
        content = files.read(path) if is_markdown(path) and stamp.size <= MAX_DOCUMENT_BYTES else files.hash(path)
    except WorkspaceError as error:
        return Sighting("", path, stamp, "", False, "", str(error))
    if is_markdown(path):
        try:
            frontmatter = enclosed(content.text)[1]
        except WorkspaceError as error:
            problem = str(error)
        if stamp.size > MAX_DOCUMENT_BYTES:
            problem = str(too_large(path, MAX_DOCUMENT_BYTES))
    return Sighting("", path, content.stamp, content.birth, content.settled, content.sha256, problem, frontmatter)


class SightingIndex:
    def __init__(self, store: Store) -> None:
        self._store = store

    def load(self, path: str | None = None) -> dict[str, Sighting]:
        """By file id: all of them, or those last seen at one path."""
        self._claim()
        where, values = ("", ()) if path is None else (" WHERE path = ?", (path,))
        make: Any = tuple.__new__
        return {
            file_id: make(Sighting, (file_id, seen_at, make(Stamp, map(int, stamp.split())), *rest))
            for file_id, seen_at, stamp, *rest in self._store.query("SELECT * FROM scan_files" + where, *values)
        }

    def is_valid_manifest(self, sha256: str) -> bool:
        self._claim()
        return bool(self._store.query("SELECT 1 FROM scan_manifest WHERE sha256 = ?", sha256))

    def save(self, changed: Iterable[Sighting], gone: Iterable[str] = (), valid_manifest: str | None = None) -> None:
        self._claim()
        # A stamp is stored as text because inodes can pass SQLite's 63 bits.
        rows = [(seen.id, seen.path, " ".join(map(str, seen.stamp)), *seen[3:]) for seen in changed]
        with self._store.transaction(durable=False) as db:
            db.executemany("INSERT OR REPLACE INTO scan_files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
            db.executemany("DELETE FROM scan_files WHERE id = ?", [(file_id,) for file_id in gone])
            if valid_manifest:
                db.execute("DELETE FROM scan_manifest")
                db.execute("INSERT INTO scan_manifest VALUES (?)", (valid_manifest,))

    def _claim(self) -> None:
        self._store.claim_index("scan", _INDEX_VERSION, _TABLES)
