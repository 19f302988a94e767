"""Direct writes, each logged with both full texts before it happens, so that it can be proven and undone.

An operation is a list of changes. All are checked and logged as `prepared` before the first is made, and each is marked
`applied` as soon as it is. If one fails, those before it are taken back. If the process is killed, only one change can
be in doubt, and `settle` learns from the file whether it was made; undoing the operation takes back those that were.
"""

import uuid
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Literal, NamedTuple

from topaz.workspace.disk.files import Files, decode, encode_file, sha256, stale
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.store.changes import Change
from topaz.workspace.store.database import Store, now_ms

Kind = Literal["create", "edit", "delete", "move"]
KeepingId = Callable[[str, str], AbstractContextManager[str | None]]
"""Stands around a change to a file, given its path before and after, and gives its id if it has one."""

_LONGEST_ERROR = 500


class Write(NamedTuple):
    id: str
    operation_id: str
    """The same as `id`, if it is the only write of its operation."""
    path: str
    moved_from: str | None
    before_hash: str | None
    """None for a creation."""
    after_hash: str
    """Empty for a deletion."""
    client: str
    reason: str
    undoes: str | None
    """The proposal or write that this one takes back."""
    created_at: int
    status: Literal["prepared", "applied", "failed"] = "prepared"
    error: str = ""
    file_id: str | None = None
    native_key: str | None = None
    """The file's `Files.native_key`, kept up to date through later writes. It stands in where there is no id."""
    made_folder: str = ""
    """The outermost folder that was made for the file."""

    @property
    def kind(self) -> Kind:
        if self.moved_from:
            return "move"
        if self.before_hash is None:
            return "create"
        return "edit" if self.after_hash else "delete"


class _Step(NamedTuple):
    change: Change
    write: Write
    before: str | None
    """The text that it replaces or deletes."""


class Activity:
    def __init__(self, files: Files, store: Store, workspace_id: str | None) -> None:
        self._files = files
        self._store = store
        self._workspace_id = workspace_id

    def apply(self, changes: Sequence[Change], client: str, reason: str, keeping_id: KeepingId) -> list[Write | None]:
        """Makes all the changes, in order, or none. An edit that changes nothing is not logged, and gives None."""
        with self._store.writing():
            planned = self._plan(changes, client, reason)
            steps = [step for step in planned if step]
            self._log(steps)
            for done, step in enumerate(steps):
                try:
                    known_as = self._make(step.change, step.write.id, keeping_id)
                except WorkspaceError as error:
                    self._abandon(steps, done, error, keeping_id)
                    raise
                try:
                    self._mark_applied(step.write, *known_as)
                except WorkspaceError as error:
                    raise _uncertain(steps, step.write, f"there is no receipt ({error.message})") from None
        return [step and step.write._replace(status="applied") for step in planned]

    def settle(self) -> None:
        """Finds out from the files what became of the writes whose process was killed."""
        if not self._select("status = 'prepared'"):
            return
        with self._store.writing():  # whoever holds the lock knows that no write is under way
            in_doubt: dict[str, Write] = {}
            for write in self._select("status = 'prepared'"):
                if in_doubt.setdefault(write.operation_id, write) is not write:
                    self._mark_failed(write, "the process ended before the file was written")
            for write in in_doubt.values():
                self._files.discard_draft(write.path, write.id)
                with suppress(WorkspaceError):
                    self._settle(write)

    def identify(self, file_ids: Callable[[str], str | None], operation_id: str) -> None:
        """For writes to files that had no id at the time. `file_ids` gives the id of the file now at a path."""
        for write in self._select("operation_id = ? AND file_id IS NULL AND native_key IS NOT NULL", operation_id):
            if self._files.native_key(write.path) == write.native_key and (file_id := file_ids(write.path)):
                with self._store.transaction() as db:
                    statement = "UPDATE activity SET file_id = ? WHERE native_key = ? AND operation_id = ?"
                    db.execute(statement, (file_id, write.native_key, operation_id))

    def all(self) -> list[Write]:
        """Oldest first, as all lists here are."""
        return self._select("1")

    def find(self, write_id: str) -> Write | None:
        return next(iter(self._select("id = ?", write_id)), None)

    def of_operation(self, operation_id: str) -> list[Write]:
        return self._select("operation_id = ?", operation_id)

    def arrivals_after(self, write: Write) -> list[Write]:
        """The later creations and moves."""
        later = "rowid > (SELECT rowid FROM activity WHERE id = ?)"
        return self._select(
            f"status = 'applied' AND (before_hash IS NULL OR moved_from IS NOT NULL) AND {later}", write.id
        )

    def unfinished_moves(self, path: str) -> list[Write]:
        """Of the file at this path: those that were planned, and are not known to have been made."""
        return self._select("moved_from = ? AND status != 'applied'", path)

    def is_undone(self, change_id: str) -> bool:
        undoings = self._select("undoes = ?", change_id)
        return any(undoing.status == "applied" and not self.is_undone(undoing.id) for undoing in undoings)

    def texts(self, write: Write) -> tuple[str | None, str]:
        """Before, which is None for a creation, and after. A move keeps no text."""
        [(before, after)] = self._store.query(
            "SELECT before_content, after_content FROM activity WHERE id = ?", write.id
        )
        return before, after

    def _plan(self, changes: Sequence[Change], client: str, reason: str) -> list[_Step | None]:
        operation_id, now = str(uuid.uuid4()), now_ms()
        left: dict[str, bytes | None] = {}  # what the steps so far leave at each path that they touch
        steps: list[_Step | None] = []
        for change in changes:
            old = self._check(change, left)
            data = None if change.text is None else encode_file(change.text)
            if data is not None and data == old:
                steps.append(None)
                continue
            new = old if change.moved_from else data
            left |= {change.source: None, change.path: new}
            write = Write(
                id=operation_id if len(changes) == 1 else str(uuid.uuid4()),
                operation_id=operation_id,
                path=change.path,
                moved_from=change.moved_from,
                before_hash=change.expected_hash,
                after_hash="" if new is None else sha256(new),
                client=client,
                reason=reason,
                undoes=change.undoes,
                created_at=now,
                made_folder=self._files.first_missing_folder(change.path) if change.make_folders else "",
            )
            steps.append(_Step(change, write, None if old is None or change.moved_from else decode(old, change.path)))
        return steps

    def _check(self, change: Change, left: dict[str, bytes | None]) -> bytes | None:
        """Fails unless the change could be made. Gives the bytes that it starts from."""
        if change.expected_hash is None or change.moved_from:
            if left.get(change.path) is not None:
                raise WorkspaceError("already_exists", f"{change.path!r} already exists")
            if change.path not in left:
                self._files.require_free(change.path, make_folders=change.make_folders, moving=change.moved_from or "")
        if change.expected_hash is None:
            return None
        old = left[change.source] if change.source in left else self._files.read(change.source).data
        if old is None or sha256(old) != change.expected_hash:
            raise stale(change.source)
        return old

    def _log(self, steps: Sequence[_Step]) -> None:
        columns = [*Write._fields, "workspace_id", "before_content", "after_content"]
        rows = [(*write, self._workspace_id, before, change.text or "") for change, write, before in steps]
        if rows:
            with self._store.transaction() as db:
                db.executemany(
                    f"INSERT INTO activity ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", rows
                )

    def _make(self, change: Change, ticket: str, keeping_id: KeepingId) -> tuple[str | None, str | None]:
        """Gives the file's id, and the native key that it had before."""
        files, old_key = self._files, self._files.native_key(change.source)
        with keeping_id(change.source, change.path) as file_id:
            if change.text is not None:
                data = encode_file(change.text)
                files.commit(change.path, data, change.expected_hash, make_folders=change.make_folders, ticket=ticket)
            elif change.moved_from:
                files.move(change.moved_from, change.path, change.expected_hash or "", make_folders=change.make_folders)
            else:
                files.delete(change.path, change.expected_hash or "")
        files.remove_empty_folders(change.source, change.leaves_folder)
        return file_id, old_key

    def _abandon(self, steps: Sequence[_Step], done: int, error: WorkspaceError, keeping_id: KeepingId) -> None:
        """Takes back the steps that were made before one failed."""
        with suppress(WorkspaceError):  # `settle` does it later
            for step in reversed(steps[done:]):
                self._mark_failed(step.write, str(error))
        for step in reversed(steps[:done]):
            try:
                self._make(_reverse_of(step.write, step.before), step.write.id, keeping_id)
                self._mark_failed(step.write, f"taken back, as a later step failed: {error}")
            except WorkspaceError:
                raise _uncertain(steps, step.write, f"a later step failed ({error.message})") from None

    def _settle(self, write: Write) -> None:
        current = self._files.read_if_present(write.path)
        found = current.sha256 if current else ""
        if write.moved_from:
            # Where case does not count, both names open the file, so the question is what it is listed as.
            is_unmoved = (
                self._files.stamp(write.moved_from) and self._files.real_path(write.moved_from) == write.moved_from
            )
            was_made, was_not = bool(current and not is_unmoved), bool(is_unmoved)
        else:
            was_made, was_not = found == write.after_hash, found == (write.before_hash or "")
        if was_made:
            self._mark_applied(write, None, None)
        elif was_not:
            self._files.remove_empty_folders(write.path, write.made_folder)
            self._mark_failed(write, "the process ended before the file was written")

    def _select(self, condition: str, *values: object) -> list[Write]:
        # A folder of notes has no id until it is made a workspace, and keeps its log when that happens.
        ours = "(workspace_id IS NULL OR workspace_id = ?)"
        statement = f"SELECT {', '.join(Write._fields)} FROM activity WHERE {ours} AND {condition} ORDER BY rowid"
        return [Write(*row) for row in self._store.query(statement, self._workspace_id, *values)]

    def _mark_applied(self, write: Write, file_id: str | None, old_key: str | None) -> None:
        key = self._files.native_key(write.path)
        with self._store.transaction() as db:
            statement = (
                "UPDATE activity SET status = 'applied', file_id = coalesce(?, file_id), native_key = ? WHERE id = ?"
            )
            if not db.execute(statement, (file_id, key, write.id)).rowcount:
                raise WorkspaceError("store_error", "the store was deleted meanwhile")
            db.execute("UPDATE activity SET native_key = ? WHERE native_key = ?", (key, old_key))

    def _mark_failed(self, write: Write, error: str) -> None:
        with self._store.transaction() as db:
            db.execute(
                "UPDATE activity SET status = 'failed', error = ? WHERE id = ?", (error[:_LONGEST_ERROR], write.id)
            )


def _reverse_of(write: Write, before: str | None) -> Change:
    """The change that takes back a write, if nothing has happened to the file since."""
    if write.moved_from:
        change = Change.move(write.path, write.moved_from, write.after_hash)
    else:
        change = Change(write.path, before, write.after_hash or None, make_folders=write.kind == "delete")
    return change._replace(leaves_folder=write.made_folder)


def _uncertain(steps: Sequence[_Step], write: Write, problem: str) -> WorkspaceError:
    advice = "read it again" if len(steps) == 1 else f"`topaz workspace undo {write.operation_id}` takes it all back"
    return WorkspaceError("write_uncertain", f"{write.path!r} may have been written, but {problem}; {advice}")
