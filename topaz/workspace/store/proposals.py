"""The queue of edits that wait for a person. Nothing here touches the user's files; `review` does."""

import json
import sqlite3
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal, NamedTuple

from topaz.text import Json
from topaz.workspace.disk.files import encode, sha256
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.store.database import Store, now_ms

Status = Literal["ready", "applying", "applied", "rejected", "conflicted", "unknown"]
Form = Literal["batch", "single"]

_JSON_COLUMNS = ("findings", "preview", "applied")


@dataclass(slots=True)
class Proposal:
    path: str
    content: str
    reason: str
    base: str = ""
    base_hash: str | None = None
    """None for a new file."""
    file_id: str | None = None
    kind: Literal["edit", "create", "object"] = "edit"
    object_type: str | None = None
    make_folders: bool = False
    findings: Json | None = None
    """For Topaz source: the diagnostics and warnings that its operation would leave."""
    id: str = ""
    operation_id: str = ""
    status: Status = "ready"
    error: str = ""
    decided_at: int | None = None
    preview: Json | None = None
    applied: Json | None = None

    @property
    def state(self) -> str:
        """The status as a client is told it. `applied` is believed only with a receipt that adds up."""
        if self.status == "applied":
            receipt = self.applied or {}
            proven = isinstance(receipt.get("after"), str) and sha256(encode(receipt["after"])) == receipt.get("hash")
            return "applied" if proven else "unknown"
        return "awaiting_review" if self.status == "ready" else self.status

    @property
    def outline(self) -> "Outline":
        path = (self.preview or {}).get("path", self.path)
        file_id = self.file_id or (self.applied or {}).get("fileId")
        return Outline(self.id, self.operation_id, path, file_id, self.object_type, self.status, self.decided_at)


class Operation(NamedTuple):
    """Proposals that were submitted together."""

    id: str
    form: Form
    """A `single` one has one proposal, with the operation's own id."""
    fingerprint: str
    client: str
    created_at: int


class Outline(NamedTuple):
    """A proposal without its texts, for lists. Once it is accepted, `path` and `file_id` say what was written."""

    id: str
    operation_id: str
    path: str
    file_id: str | None
    object_type: str | None
    status: Status
    decided_at: int | None


_COLUMNS = [field.name for field in fields(Proposal)]
_AS_WRITTEN = {
    "path": "coalesce(json_extract(preview, '$.path'), path)",
    "file_id": "coalesce(file_id, json_extract(applied, '$.fileId'))",
}


class Proposals:
    def __init__(self, store: Store, workspace_id: str | None) -> None:
        self._store = store
        self._workspace_id = workspace_id

    def is_repeat(self, operation_id: str, form: Form, fingerprint: str) -> bool:
        """Whether this very operation has been submitted before. Other input under its id is an error."""
        known = self.operation(operation_id)
        if known and (known.form, known.fingerprint) == (form, fingerprint):
            return True
        if known or self._rows("proposals", ["id"], "id = ?", operation_id):
            message = f"the operationId {operation_id} was already used with other input; make a new UUID for new edits"
            raise WorkspaceError("operation_mismatch", message)
        return False

    def submit(self, operation_id: str, form: Form, fingerprint: str, client: str, items: Sequence[Proposal]) -> None:
        """Queues all of them or, if the operation is a repeat, none."""
        with self._store.transaction() as db:
            if self.is_repeat(operation_id, form, fingerprint):
                return
            self._insert(db, "operations", Operation(operation_id, form, fingerprint, client, now_ms())._asdict())
            for item in items:
                item.operation_id = operation_id
                item.id = operation_id if form == "single" else str(uuid.uuid4())
                self._insert(db, "proposals", {name: _stored(item, name) for name in _COLUMNS})

    def record(self, proposal: Proposal, status: Status, error: str = "") -> None:
        """Stores a new status, along with the proposal's present preview and receipt."""
        proposal.status, proposal.error = status, error
        proposal.decided_at = now_ms() if status in ("applied", "rejected") else None
        changing = ("status", "error", "decided_at", "preview", "applied")
        with self._store.transaction() as db:
            db.execute(
                f"UPDATE proposals SET {', '.join(f'{name} = ?' for name in changing)} "
                "WHERE workspace_id = ? AND id = ?",
                (*(_stored(proposal, name) for name in changing), self._workspace_id, proposal.id),
            )

    def operation(self, operation_id: str) -> Operation | None:
        return next(
            (Operation(*row) for row in self._rows("operations", Operation._fields, "id = ?", operation_id)), None
        )

    def operations(self) -> list[Operation]:
        """Oldest first, as all lists here are."""
        return [Operation(*row) for row in self._rows("operations", Operation._fields, "1")]

    def outlines(self) -> list[Outline]:
        columns = [_AS_WRITTEN.get(name, name) for name in Outline._fields]
        return [Outline(*row) for row in self._rows("proposals", columns, "1")]

    def find(self, proposal_id: str) -> Proposal | None:
        return next(iter(self._proposals("id = ?", proposal_id)), None)

    def waiting_for(self, path: str) -> list[Proposal]:
        return self._proposals("status = 'ready' AND path = ?", path)

    def of_operation(self, operation_id: str) -> list[Proposal]:
        return self._proposals("operation_id = ?", operation_id)

    def with_status(self, *statuses: Status) -> list[Proposal]:
        return self._proposals(f"status IN ({', '.join('?' * len(statuses))})", *statuses)

    def _proposals(self, condition: str, *values: object) -> list[Proposal]:
        found = []
        for row in map(dict, self._rows("proposals", _COLUMNS, condition, *values)):
            found.append(Proposal(**row | {name: json.loads(row[name] or "null") for name in _JSON_COLUMNS}))
        return found

    def _rows(self, table: str, columns: Sequence[str], condition: str, *values: object) -> list[sqlite3.Row]:
        statement = f"SELECT {', '.join(columns)} FROM {table} WHERE workspace_id = ? AND {condition} ORDER BY rowid"
        return self._store.query(statement, self._workspace_id, *values)

    def _insert(self, db: sqlite3.Connection, table: str, row: Json) -> None:
        statement = f"INSERT INTO {table} (workspace_id, {', '.join(row)}) VALUES (?{', ?' * len(row)})"
        db.execute(statement, (self._workspace_id, *row.values()))


def _stored(proposal: Proposal, column: str) -> object:
    value = getattr(proposal, column)
    return json.dumps(value, ensure_ascii=False) if column in _JSON_COLUMNS and value is not None else value
