"""What a person does with proposals: preview, accept, reject and undo. No tool can reach the last three.

An acceptance holds the write lock from start to end, and stores `applying` with its preview before it writes. So
whoever holds the lock and finds `applying` knows that the process died, and the file itself tells how far it came.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from topaz.workspace.disk.files import MAX_DOCUMENT_BYTES, encode, sha256, too_large
from topaz.workspace.disk.paths import is_table
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import objects
from topaz.workspace.formats.values import parse
from topaz.workspace.place import Workspace
from topaz.workspace.review import locating, undoing
from topaz.workspace.review.merging import merge
from topaz.workspace.store.activity import Write
from topaz.workspace.store.proposals import Proposal, Status

OPEN_STATES: tuple[Status, ...] = ("ready", "conflicted")

_UNDOING_CLIENT = "topaz workspace undo"
# These say nothing against the proposal, so it stays as it is.
_OUTSIDE_FAULTS = ("identity_invalid", "io_error", "store_error", "workspace_changed", "workspace_format")

Guard = Callable[[Mapping[str, str]], None]
"""Given texts that are about to be written, by path, it raises `conflict` if they break a rule that spans files."""


class Undone(NamedTuple):
    writes: list[Write]
    gone: list[str]
    """The paths of files that no longer exist."""


class Preview(NamedTuple):
    before: str
    after: str
    diskHash: str | None
    path: str


class Review:
    def __init__(self, workspace: Workspace, guard: Guard = lambda texts: None) -> None:
        self._workspace = workspace
        self._guard = guard
        self._files = workspace.files
        self._proposals = workspace.proposals

    def settle(self) -> None:
        """Finds out what became of interrupted writes and acceptances. It never writes a user's file."""
        self._workspace.activity.settle()
        if self._proposals.with_status("applying", "unknown"):
            with self._workspace.store.writing():
                for proposal in self._proposals.with_status("applying", "unknown"):
                    self._settle(proposal)

    def preview(self, proposal_id: str) -> Preview:
        """What accepting would write now. If it cannot be merged, the proposal is marked `conflicted`."""
        with self._workspace.store.writing():
            proposal = self._open(proposal_id)
            preview = self._preview(proposal)
            if proposal.status == "conflicted":
                self._proposals.record(proposal, "ready")
            return preview

    def accept(self, proposal_id: str, shown: Preview | None = None) -> Proposal:
        """With `shown`, writes just that, or else raises `stale_revision`."""
        with self._workspace.store.writing():
            proposal = self._open(proposal_id)
            preview = self._preview(proposal)
            if shown not in (None, preview):
                raise WorkspaceError("stale_revision", f"{preview.path!r} has changed since it was shown")
            proposal.preview = preview._asdict()
            self._proposals.record(proposal, "applying")
            try:
                made_folder = self._files.first_missing_folder(preview.path)
                self._write(proposal, preview)
            except WorkspaceError as error:
                with suppress(WorkspaceError):  # `settle` does it later
                    self._proposals.record(proposal, "ready", str(error))
                raise
            try:
                self._record_receipt(proposal, preview, made_folder)
            except WorkspaceError as error:
                message = f"{preview.path!r} was written, but its receipt is not stored yet ({error.message})"
                raise WorkspaceError("write_uncertain", message) from None
            return proposal

    def reject(self, proposal_id: str) -> None:
        with self._workspace.store.writing():
            self._proposals.record(self._open(proposal_id), "rejected")

    def reopen(self, proposal_id: str) -> None:
        """Puts an `unknown` proposal back in the queue, on the word of a person who has looked at the file."""
        with self._workspace.store.writing():
            if (proposal := self._proposals.find(proposal_id)) and proposal.state == "unknown":
                proposal.applied = None
                self._proposals.record(proposal, "ready")

    def undo(self, made: Sequence[Proposal | Write]) -> Undone:
        """Takes back all that are applied and not yet undone, or none, as an operation that can be undone in turn."""
        workspace = self._workspace
        with workspace.store.writing():
            applied = [it for it in made if (it.state if isinstance(it, Proposal) else it.status) == "applied"]
            if not applied:
                state = made[0].state if isinstance(made[0], Proposal) else made[0].status
                raise WorkspaceError("invalid_argument", f"it is {state}, and only what is applied can be undone")
            if not (standing := [it for it in applied if not workspace.activity.is_undone(it.id)]):
                raise WorkspaceError("invalid_argument", "it has already been undone")
            changes, gone = undoing.plan(workspace, standing)
            self._guard({change.path: change.text for change in changes if change.text is not None})
            reason = f"undo of {made[0].id if len(made) == 1 else made[0].operation_id}"
            return Undone(list(filter(None, workspace.apply(changes, _UNDOING_CLIENT, reason))), gone)

    def outcome(self, proposal: Proposal) -> Preview:
        """What accepting would write now, or why it cannot. Unlike `preview`, it records nothing."""
        if proposal.base_hash is None:
            self._require_creatable(proposal)
            preview = Preview("", proposal.content, None, proposal.path)
        else:
            current = locating.by_id(self._workspace, proposal.file_id, proposal.path)
            current = locating.of_same_kind(current, proposal.path)
            after = merge(current.path, proposal.base, proposal.content, current.text)
            if len(encode(after)) > MAX_DOCUMENT_BYTES:
                raise too_large(current.path, MAX_DOCUMENT_BYTES)
            preview = Preview(current.text, after, current.sha256, current.path)
        self._guard({preview.path: preview.after})
        return preview

    def _open(self, proposal_id: str) -> Proposal:
        proposal = self._proposals.find(proposal_id)
        if proposal is None:
            raise WorkspaceError("not_found", f"no proposal has the id {proposal_id}")
        if proposal.status == "applying":
            self._settle(proposal)
        if proposal.status not in OPEN_STATES:
            advice = (
                "; look at the file, then repeat the command with `--reopen`" if proposal.state == "unknown" else ""
            )
            raise WorkspaceError("invalid_argument", f"the proposal is already {proposal.state}{advice}")
        return proposal

    def _preview(self, proposal: Proposal) -> Preview:
        try:
            return self.outcome(proposal)
        except WorkspaceError as error:
            if error.code not in _OUTSIDE_FAULTS:
                proposal.preview = None
                self._proposals.record(proposal, "conflicted", str(error))
            raise

    def _require_creatable(self, proposal: Proposal) -> None:
        reserved = self._workspace.identities.refresh().manifest.document["reservedIds"]
        self._files.require_free(proposal.path, make_folders=_makes_folders(proposal))
        if (new_id := _new_id(proposal)) in reserved and not self._workspace.store.query(
            "SELECT 1 FROM facts WHERE name = ? AND value = ?", f"reserved {new_id}", proposal.id
        ):
            raise WorkspaceError("already_exists", f"the id {new_id} has been used before; propose it with another")

    def _write(self, proposal: Proposal, preview: Preview) -> None:
        if preview.diskHash is None and (new_id := _new_id(proposal)):
            # A reservation outlives a failed write, and then only this proposal may try again with the id.
            with self._workspace.store.transaction() as db:
                db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (f"reserved {new_id}", proposal.id))
            self._workspace.identities.reserve(new_id)
        if preview.diskHash is None or preview.after != preview.before:
            with self._workspace.identities.keeping_id(preview.path, preview.path):
                data, make_folders = encode(preview.after), _makes_folders(proposal)
                self._files.commit(
                    preview.path, data, preview.diskHash, make_folders=make_folders, ticket=proposal.id, private=False
                )

    def _record_receipt(self, proposal: Proposal, preview: Preview, made_folder: str = "") -> None:
        file_id = proposal.file_id
        with suppress(WorkspaceError):
            found = self._workspace.identities.id_at(preview.path)
            file_id = file_id or found
        after_hash = sha256(encode(preview.after))
        proposal.applied = {"before": preview.before, "after": preview.after, "hash": after_hash, "fileId": file_id}
        proposal.applied |= {"madeFolder": made_folder} if made_folder else {}
        self._proposals.record(proposal, "applied")

    def _settle(self, proposal: Proposal) -> None:
        preview = Preview(**proposal.preview) if proposal.preview else None
        on_disk: str | None = ""
        if preview:
            self._files.discard_draft(preview.path, proposal.id)
            with suppress(WorkspaceError):
                if preview.diskHash is None and self._files.stamp(preview.path) is None:
                    on_disk = None
                else:
                    on_disk = locating.by_id(self._workspace, proposal.file_id, preview.path).sha256
        if preview and on_disk == sha256(encode(preview.after)):
            self._record_receipt(proposal, preview)
        elif preview and on_disk == preview.diskHash:
            self._proposals.record(proposal, "ready")
        elif proposal.status != "unknown":
            self._proposals.record(
                proposal, "unknown", "its acceptance was interrupted, and the file has changed since"
            )


def _has_own_id(path: str) -> bool:
    return objects.is_record(path) or is_table(path)


def _makes_folders(proposal: Proposal) -> bool:
    return bool(proposal.make_folders) or proposal.kind == "object"


def _new_id(proposal: Proposal) -> str | None:
    return parse(proposal.content, proposal.path)["id"] if _has_own_id(proposal.path) else None
