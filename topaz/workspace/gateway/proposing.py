"""The two tools that queue edits. They read the workspace, and write only to the store."""

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.server.calls import Call
from topaz.text import Json, compact_json, utf16_length
from topaz.workspace.disk import paths
from topaz.workspace.disk.files import Content, encode, sha256, stale
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import objects
from topaz.workspace.formats.tables import read_table
from topaz.workspace.formats.values import invalid
from topaz.workspace.gateway.common import admit, admit_markdown, read_allowed_object, read_by_id
from topaz.workspace.gateway.documents import require_id
from topaz.workspace.gateway.history import History
from topaz.workspace.place import Workspace
from topaz.workspace.review import checking
from topaz.workspace.store.proposals import Proposal

CONTENT_BYTES = 512 * 1024
TEXT_UNITS = 512_000
BATCH_BYTES = 1_000_000


class Proposing:
    def __init__(self, workspace: Workspace, history: History, sandbox: Sandbox, limits: Limits) -> None:
        self._workspace = workspace
        self._history = history
        self._sandbox = sandbox
        self._limits = limits

    def propose_changes(self, call: Call) -> Json:
        workspace, operation_id, edits = self._workspace, call.arguments["operationId"], call.arguments["edits"]
        workspace.policy.require("review")
        fingerprint = _fingerprint(edits, BATCH_BYTES)
        if not workspace.proposals.is_repeat(operation_id, "batch", fingerprint):
            workspace.identities.recorded()  # a damaged manifest stops writes
            targets = [self._admit(edit["path"]) for edit in edits]
            keys = list(map(paths.collision_key, targets))
            if repeated := [path for path, key in zip(targets, keys, strict=True) if keys.count(key) > 1]:
                raise WorkspaceError("invalid_argument", f"the batch has more than one edit for {repeated[0]!r}")
            items = [self._proposal(path, edit) for path, edit in zip(targets, edits, strict=True)]
            found = checking.findings(workspace, self._sandbox, self._limits, {it.path: it.content for it in items})
            for item in items:
                item.findings = found.get(item.path)
            call.stop_if_cancelled()
            workspace.proposals.submit(operation_id, "batch", fingerprint, call.client, items)
        return self._history.get_operation(call)

    def propose_document(self, call: Call) -> Json:
        workspace, operation_id = self._workspace, call.arguments["operationId"]
        workspace.policy.require("review")
        edit = {key: call.arguments[key] for key in ("path", "content", "expectedHash", "reason")}
        fingerprint = _fingerprint([edit], None)
        if not workspace.proposals.is_repeat(operation_id, "single", fingerprint):
            workspace.identities.recorded()
            path = admit_markdown(workspace, edit["path"])
            if edit["expectedHash"] is not None:
                edit["fileId"] = require_id(workspace, workspace.files.read(path).path)
            workspace.proposals.submit(operation_id, "single", fingerprint, call.client, [self._proposal(path, edit)])
        return self._history.get_proposal(call)

    def _admit(self, given: str) -> str:
        if objects.is_record(given):
            if problem := paths.portability_problem(given):
                raise paths.invalid(given, problem)
            return objects.FOLDER + paths.ordinary(given.removeprefix(objects.FOLDER))
        path = admit(self._workspace, given)
        if not (paths.is_markdown(path) or paths.is_topaz(path) or paths.is_table(path)):
            message = f"{path!r} cannot be proposed: only Markdown, .tpz and .table.json files and objects can"
            raise WorkspaceError("unsupported_format", message)
        return path

    def _proposal(self, path: str, edit: Json) -> Proposal:
        is_record = objects.is_record(path)
        proposal = Proposal(path, edit["content"], edit["reason"], kind="create")
        if (current := self._current(path, edit)) is not None:
            proposal.kind, proposal.file_id = "edit", edit["fileId"]
            proposal.base, proposal.base_hash = current.text, current.sha256
            if utf16_length(proposal.base) > TEXT_UNITS:
                message = f"{path!r} is longer than the {TEXT_UNITS:,} UTF-16 units that a proposal can hold"
                raise WorkspaceError("too_large", message)
        if is_record:
            proposal.kind, proposal.object_type = "object", self._check_object(proposal, current)
        elif paths.is_table(path):
            table = read_table(proposal.content, path)
            if current and read_table(proposal.base, path)["id"] != table["id"]:
                raise invalid(path, "a table's `id` cannot change")
        return proposal

    def _current(self, path: str, edit: Json) -> Content | None:
        if edit["expectedHash"] is None:
            if "fileId" in edit:
                message = f"the edit for {path!r} has a `fileId`, so it needs that file's `expectedHash`, not null"
                raise WorkspaceError("invalid_argument", message)
            self._workspace.files.require_free(path, make_folders=objects.is_record(path))
            return None
        if "fileId" not in edit:
            raise WorkspaceError("invalid_argument", f"the edit for the existing file {path!r} needs its `fileId`")
        current = read_by_id(self._workspace, edit["fileId"])
        if current.path != path:
            raise WorkspaceError("stale_revision", f"the file {edit['fileId']} is at {current.path!r}, not {path!r}")
        if current.sha256 != edit["expectedHash"]:
            raise stale(path)
        return current

    def _check_object(self, proposal: Proposal, current: Content | None) -> str:
        path = proposal.path
        record = objects.read_object(proposal.content, path)
        if current:
            old = read_allowed_object(self._workspace, current)
            if (old["id"], old["type"]) != (record["id"], record["type"]):
                raise invalid(path, "an object's `id` and `type` cannot change")
        self._workspace.policy.admit_type(record["type"])
        if not current and path != (proper := objects.FOLDER + record["id"] + objects.SUFFIX):
            raise invalid(path, f"a new object with this id belongs at {proper}")
        objects.check_type(record, path)
        return str(record["type"])


def _fingerprint(edits: list[Json], most_bytes: int | None) -> str:
    """Also checks the sizes. The order of the edits counts, and that of their keys does not."""
    for edit in edits:
        if len(encode(edit["content"])) > CONTENT_BYTES or utf16_length(edit["content"]) > TEXT_UNITS:
            limits = f"{CONTENT_BYTES:,} bytes and {TEXT_UNITS:,} UTF-16 units"
            raise WorkspaceError("too_large", f"the content for {edit['path'][:220]!r} is over the limits of {limits}")
    data = encode(compact_json(edits, sort_keys=True))
    if most_bytes and len(data) > most_bytes:
        message = f"the batch has {len(data):,} bytes as JSON, and the limit is {most_bytes:,}; split it"
        raise WorkspaceError("too_large", message)
    return sha256(data)
