"""Direct writes, each logged with both full texts before it happens, so that it can be proven and undone."""

import uuid
from contextlib import suppress
from typing import Literal, NamedTuple

from topaz.workspace.disk.files import Files, encode_file, sha256, stale
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.store.database import Store, now_ms

_LONGEST_ERROR = 500


class Write(NamedTuple):
    id: str
    path: str
    file_id: str | None
    client: str
    undoes: str | None
    """The proposal or write that this one takes back."""
    created_at: int
    status: Literal["prepared", "applied", "failed"]
    error: str
    before_hash: str | None
    after_hash: str


class Activity:
    def __init__(self, files: Files, store: Store, workspace_id: str | None) -> None:
        self._files = files
        self._store = store
        self._workspace_id = workspace_id

    def write(
        self,
        path: str,
        text: str,
        expected_hash: str | None,
        client: str,
        *,
        make_folders: bool = False,
        file_id: str | None = None,
        undoes: str | None = None,
    ) -> Write | None:
        """As `Files.commit`. None means that the file already has this text, and that nothing was logged."""
        data = encode_file(text)
        with self._store.writing():
            before = self._current_text(path, expected_hash, make_folders)
            if before == text:
                return None
            ticket, after_hash = str(uuid.uuid4()), sha256(data)
            write = Write(ticket, path, file_id, client, undoes, now_ms(), "prepared", "", expected_hash, after_hash)
            with self._store.transaction() as db:
                row = (*write, self._workspace_id, before, text)
                columns = ", ".join([*Write._fields, "workspace_id", "before_content", "after_content"])
                db.execute(f"INSERT INTO activity ({columns}) VALUES ({', '.join('?' * len(row))})", row)
            try:
                self._files.commit(path, data, expected_hash, make_folders=make_folders, ticket=ticket)
            except WorkspaceError as error:
                with suppress(WorkspaceError):  # `settle` does it later
                    self._mark(ticket, "failed", str(error))
                raise
            try:
                self._mark(ticket, "applied")
            except WorkspaceError as error:
                message = f"{path!r} may have been written, but there is no receipt ({error.message}); read it again"
                raise WorkspaceError("write_uncertain", message) from None
        return write._replace(status="applied")

    def settle(self) -> None:
        """Finds out from the files what became of the writes whose process was killed."""
        if not self._select("status = 'prepared'"):
            return
        with self._store.writing():  # whoever holds the lock knows that no write is under way
            for write in self._select("status = 'prepared'"):
                self._files.discard_draft(write.path, write.id)
                with suppress(WorkspaceError):
                    current = self._files.read_if_present(write.path)
                    if (current and current.sha256) == write.after_hash:
                        self._mark(write.id, "applied")
                    elif (current and current.sha256) == write.before_hash:
                        self._mark(write.id, "failed", "the process ended before the file was written")

    def identify(self, write_id: str, file_id: str) -> None:
        """For a write to a file that had no id at the time."""
        with self._store.transaction() as db:
            db.execute("UPDATE activity SET file_id = ? WHERE id = ?", (file_id, write_id))

    def all(self) -> list[Write]:
        """Oldest first."""
        return self._select("1")

    def find(self, write_id: str) -> Write | None:
        return next(iter(self._select("id = ?", write_id)), None)

    def is_undone(self, change_id: str) -> bool:
        undoings = self._select("undoes = ? AND status = 'applied'", change_id)
        return any(not self.is_undone(undoing.id) for undoing in undoings)

    def texts(self, write: Write) -> tuple[str | None, str]:
        """Before, which is None for a creation, and after."""
        before, after = self._store.query("SELECT before_content, after_content FROM activity WHERE id = ?", write.id)[
            0
        ]
        return before, after

    def _current_text(self, path: str, expected_hash: str | None, make_folders: bool) -> str | None:
        if expected_hash is None:
            self._files.require_free(path, make_folders=make_folders)
            return None
        current = self._files.read(path)
        if current.sha256 != expected_hash:
            raise stale(path)
        return current.text

    def _select(self, condition: str, *values: object) -> list[Write]:
        # A folder of notes has no id until it is made a workspace, and keeps its log when that happens.
        ours = "(workspace_id IS NULL OR workspace_id = ?)"
        statement = f"SELECT {', '.join(Write._fields)} FROM activity WHERE {ours} AND {condition} ORDER BY rowid"
        return [Write(*row) for row in self._store.query(statement, self._workspace_id, *values)]

    def _mark(self, write_id: str, status: str, error: str = "") -> None:
        with self._store.transaction() as db:
            db.execute(
                "UPDATE activity SET status = ?, error = ? WHERE id = ?", (status, error[:_LONGEST_ERROR], write_id)
            )
