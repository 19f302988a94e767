"""An open workspace: its files, its store, and the policy that one connection has over them.

    workspace = Workspace(folder, data_folder, Policy("write"))
    for path, stamp in workspace.scan().files.items(): ...
    note = workspace.read("ideas/a.md")
    saved = workspace.save(note.path, note.text + "More.\\n", note.sha256, client=call.client, reason="Add a line")

All methods block, any thread may call them, and every failure is a `WorkspaceError`.
"""

import os
import uuid
from collections.abc import Callable
from contextlib import nullcontext
from typing import Literal, NamedTuple

from topaz.workspace import marker
from topaz.workspace.disk.files import MAX_FILE_BYTES, Content, Files, Scan, encode_file, sha256, stale
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.identity.identities import Identities
from topaz.workspace.policy import Policy
from topaz.workspace.store.activity import Activity, Write
from topaz.workspace.store.data_folder import follow_move, store_path
from topaz.workspace.store.database import Store
from topaz.workspace.store.proposals import Proposal, Proposals


class Saved(NamedTuple):
    status: Literal["applied", "unchanged", "awaiting_review"]
    path: str
    sha256: str
    """Of the new text, whether or not it is on disk yet."""
    activity_id: str | None = None
    proposal_id: str | None = None
    operation_id: str | None = None


class Workspace:
    def __init__(self, root: str, data_folder: str | None, policy: Policy) -> None:
        """It creates nothing in the folder, which need not have `.tano`. `data_folder` defaults to the user's."""
        if not os.path.isdir(root):
            problem = "is not a folder" if os.path.lexists(root) else "does not exist"
            raise WorkspaceError("not_found", f"the workspace {root!r} {problem}")
        self.root = os.path.realpath(root)
        self.policy = policy
        self.files = Files(self.root)
        self.id = marker.read_id(self.files)
        """None for a plain folder, which can be read and written but can have no proposals."""
        self.store = Store(store_path(root, data_folder), self.root)
        self.activity = Activity(self.files, self.store, self.id)
        self.proposals = Proposals(self.store, self.id)
        self._identities = Identities(self.files, self.store, self.id) if self.id else None
        if self.id:
            follow_move(self.store, self.root, self.id)

    @property
    def identities(self) -> Identities:
        if self._identities is None:
            raise marker.missing(self.root)
        return self._identities

    def require_id(self) -> str:
        if self.id is None:
            raise marker.missing(self.root)
        return self.id

    def verify(self) -> None:
        """Call it at the start of a request: it fails if the folder or its id has been replaced since launch."""
        found = marker.read_id(self.files)
        if self.id is not None and found is None:
            raise marker.missing(self.root)
        if self.id not in (None, found):
            raise WorkspaceError("workspace_changed", "the workspace now has another id; start the server again")

    def scan(self, skip: Callable[[str], bool] = lambda name: False) -> Scan:
        """The files in scope, without reading any. Folders whose name `skip` accepts are not entered."""
        policy = self.policy
        scan = self.files.scan(lambda folder: policy.leads_into_scope(folder) and not skip(folder.rpartition("/")[2]))
        if "" in policy.directories:
            return scan
        return Scan(
            {path: stamp for path, stamp in scan.files.items() if policy.covers(path)},
            {path: error for path, error in scan.problems.items() if not path or policy.leads_into_scope(path)},
        )

    def read(self, path: str, most_bytes: int = MAX_FILE_BYTES) -> Content:
        return self.files.read(self.policy.admit(path), most_bytes)

    def save(
        self, path: str, text: str, expected_hash: str | None, *, client: str, reason: str, make_folders: bool = False
    ) -> Saved:
        """Under `write`, commits the text and logs it, so that `topaz workspace undo` can take it back. Under
        `review`, queues the same edit as a proposal, with `reason` for the person who decides it.

        `expected_hash` is that of the text which was edited (else `stale_revision`), or None to create a file (else
        `already_exists`). To change a file whatever it holds, read it and save it inside `store.writing()`.
        """
        self.policy.require("review")
        path = self.policy.admit(path)
        self.verify()
        if self.policy.allows("write"):
            return self.write(path, text, expected_hash, client=client, make_folders=make_folders)
        return self._queue(path, text, expected_hash, client, reason, make_folders)

    def write(
        self, path: str, text: str, expected_hash: str | None, *, client: str, make_folders: bool = False
    ) -> Saved:
        """As `save`, for a caller that needs `write` access."""
        self.policy.require("write")
        path = self.policy.admit(path)
        write = self.log_and_write(path, text, expected_hash, client, make_folders=make_folders)
        return (
            Saved("applied", path, write.after_hash, write.id)
            if write
            else Saved("unchanged", path, expected_hash or "")
        )

    def log_and_write(
        self,
        path: str,
        text: str,
        expected_hash: str | None,
        client: str,
        *,
        make_folders: bool = False,
        undoes: str | None = None,
    ) -> Write | None:
        """As `Activity.write`, and like it under no policy, but the file keeps its id."""
        with self.store.writing(), self.identities.replacing(path) if self.id else nullcontext() as file_id:
            return self.activity.write(
                path, text, expected_hash, client, make_folders=make_folders, file_id=file_id, undoes=undoes
            )

    def _queue(
        self, path: str, text: str, expected_hash: str | None, client: str, reason: str, make_folders: bool
    ) -> Saved:
        self.require_id()
        data = encode_file(text)
        if expected_hash is None:
            self.files.require_free(path, make_folders=make_folders)
            proposal = Proposal(path, text, reason, kind="create", make_folders=make_folders)
        else:
            current = self.files.read(path)
            if current.sha256 != expected_hash:
                raise stale(path)
            if current.data == data:
                return Saved("unchanged", path, expected_hash)
            proposal = Proposal(path, text, reason, current.text, expected_hash, self.identities.id_at(path))
        self.proposals.submit(str(uuid.uuid4()), "batch", "", client, [proposal])
        return Saved("awaiting_review", path, sha256(data), None, proposal.id, proposal.operation_id)
