"""An open workspace: its files, its store, and the policy that one connection has over them.

    workspace = Workspace(folder, data_folder, Policy("write"))
    for path, stamp in workspace.scan().files.items(): ...
    note = workspace.read("ideas/a.md")
    saved = workspace.save(note.path, note.text + "More.\\n", note.sha256, client=call.client, reason="Add a line")

Several changes can be one operation, which is made whole or not at all, and which one id undoes:

    changes = [Change.edit("index.md", relinked, index.sha256), Change.move("a.md", "ideas/a.md", note.sha256)]
    saved = workspace.save_all(changes, client=call.client, reason="Move a.md")

All methods block, any thread may call them, and every failure is a `WorkspaceError`.
"""

import os
import posixpath
import uuid
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from topaz.workspace import marker
from topaz.workspace.disk import paths
from topaz.workspace.disk.files import MAX_DOCUMENT_BYTES, Content, Files, Scan, encode_file, sha256, stale
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.identity.identities import Identities
from topaz.workspace.policy import Policy
from topaz.workspace.store.activity import Activity, Write
from topaz.workspace.store.changes import Change
from topaz.workspace.store.data_folder import follow_move, store_path
from topaz.workspace.store.database import Store
from topaz.workspace.store.proposals import Proposal, Proposals


class Saved(NamedTuple):
    status: Literal["applied", "unchanged", "awaiting_review"]
    path: str
    sha256: str
    """Of the new text, whether or not it is on disk yet. Empty for a deletion."""
    activity_id: str | None = None
    proposal_id: str | None = None
    operation_id: str | None = None
    """Names all that was written or queued together."""


class Workspace:
    def __init__(self, root: str, data_folder: str | None, policy: Policy) -> None:
        """It creates nothing in the folder, which need not have `.tano`. `data_folder` defaults to the user's."""
        if not os.path.isdir(root):
            problem = "is not a folder" if os.path.lexists(root) else "does not exist"
            raise WorkspaceError("not_found", f"the workspace {root!r} {problem}")
        self.root = os.path.realpath(root)
        self.files = Files(self.root)
        directories = (prefix and paths.ordinary(self.files.real_path(prefix)) for prefix in policy.directories)
        self.policy = replace(policy, directories=tuple(directories))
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

    def scan(
        self, skip: Callable[[str], bool] = lambda name: False, entering: Callable[[str], None] = lambda folder: None
    ) -> Scan:
        """The files in scope, without reading any. Folders whose name `skip` accepts are not entered.

        `entering` is given the path of each of the others, before it is listed.
        """
        policy = self.policy

        def enter(folder: str) -> bool:
            if is_wanted := policy.leads_into_scope(folder) and not skip(folder.rpartition("/")[2]):
                entering(folder)
            return is_wanted

        scan = self.files.scan(enter)
        if "" in policy.directories:
            return scan
        return Scan(
            {path: stamp for path, stamp in scan.files.items() if policy.covers(path)},
            {path: error for path, error in scan.problems.items() if not path or policy.leads_into_scope(path)},
            skipped=list(filter(policy.leads_into_scope, scan.skipped)),
            has_hard_links=scan.has_hard_links,
        )

    def admit(self, path: str, *, is_new: bool = False) -> str:
        """A client's path as the disk spells it, or else `invalid_path` or `out_of_scope`. The file need not exist.

        With `is_new`, the last name stays as it was given, even if it opens a file whose name differs in case.
        """
        path = paths.ordinary(path)
        real = self.files.real_path(path)
        return self.policy.admit(posixpath.join(posixpath.dirname(real), posixpath.basename(path)) if is_new else real)

    def read(self, path: str, most_bytes: int = MAX_DOCUMENT_BYTES) -> Content:
        """For a path that a scan or `admit` gave."""
        return self.files.read(self.policy.admit(path), most_bytes)

    def save(
        self, path: str, text: str, expected_hash: str | None, *, client: str, reason: str, make_folders: bool = False
    ) -> Saved:
        """Under `write`, commits the text and logs it, so that `topaz workspace undo` can take it back. Under
        `review`, queues the same edit as a proposal, with `reason` for the person who decides it.

        `expected_hash` is that of the text which was edited (else `stale_revision`), or None to create a file (else
        `already_exists`). To change a file whatever it holds, read it and save it inside `store.writing()`.
        """
        change = Change(path, text, expected_hash, make_folders=make_folders)
        return self.save_all([change], client=client, reason=reason)[0]

    def save_all(self, changes: Sequence[Change], *, client: str, reason: str) -> list[Saved]:
        """As `save`, for several changes as one operation. A deletion or a move needs `write`.

        An edit that is already waiting for review is not queued again: its proposal is given instead.
        """
        self.policy.require("write" if any(change.text is None for change in changes) else "review")
        admitted = [
            change._replace(
                path=self.admit(change.path, is_new=change.expected_hash is None or bool(change.moved_from)),
                moved_from=change.moved_from and self.admit(change.moved_from),
            )
            for change in changes
        ]
        self.verify()
        if not self.policy.allows("write"):
            return self._queue(admitted, client, reason)
        return [
            Saved("applied", change.path, write.after_hash, write.id, None, write.operation_id)
            if write
            else Saved("unchanged", change.path, change.expected_hash or "")
            for change, write in zip(admitted, self.apply(admitted, client, reason), strict=True)
        ]

    def apply(self, changes: Sequence[Change], client: str, reason: str) -> list[Write | None]:
        """As `Activity.apply`, and like it under no policy, but each file keeps its id, or gets one."""
        if self.id is None:
            return self.activity.apply(changes, client, reason, lambda path, new_path: nullcontext())
        writes = self.activity.apply(changes, client, reason, self.identities.keeping_id)
        # With an id, undo and the scope follow the file when it moves. The write stands without one.
        with suppress(WorkspaceError):
            if write := next(filter(None, writes), None):
                self.activity.identify(self.identities.id_at, write.operation_id)
        return writes

    def _queue(self, changes: Sequence[Change], client: str, reason: str) -> list[Saved]:
        self.require_id()
        with self.store.writing():  # so that two calls at once do not both find that nothing is waiting
            proposals = [self._proposal(change, reason) for change in changes]
            if new := [proposal for proposal in proposals if proposal and not proposal.id]:
                self.proposals.submit(str(uuid.uuid4()), "batch", "", client, new)
        return [
            Saved("awaiting_review", it.path, sha256(it.content.encode()), None, it.id, it.operation_id)
            if it
            else Saved("unchanged", change.path, change.expected_hash or "")
            for change, it in zip(changes, proposals, strict=True)
        ]

    def _proposal(self, change: Change, reason: str) -> Proposal | None:
        """None if it would change nothing. A new one has no id yet."""
        path, text, expected_hash = change.path, change.text or "", change.expected_hash
        data = encode_file(text)
        if expected_hash is None:
            self.files.require_free(path, make_folders=change.make_folders)
            proposal = Proposal(path, text, reason, kind="create", make_folders=change.make_folders)
        else:
            current = self.files.read(path)
            if current.sha256 != expected_hash:
                raise stale(path)
            if current.data == data:
                return None
            proposal = Proposal(path, text, reason, current.text, expected_hash, self.identities.id_at(path))
        edit = (proposal.file_id, expected_hash, text)
        waiting = self.proposals.waiting_for(path)
        return next((it for it in waiting if (it.file_id, it.base_hash, it.content) == edit), proposal)
