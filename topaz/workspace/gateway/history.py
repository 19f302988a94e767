"""The tools that say what became of proposals and direct writes. Each obeys the scope of this connection."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from topaz.server.calls import Call
from topaz.text import Json
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.fitting import first_that_fit, size_of
from topaz.workspace.gateway.common import is_visible, page, room_beside
from topaz.workspace.identity.identities import Snapshot
from topaz.workspace.place import Workspace
from topaz.workspace.review.checking import distinct
from topaz.workspace.review.decisions import Review
from topaz.workspace.review.diffing import unified
from topaz.workspace.store.activity import Write
from topaz.workspace.store.proposals import Outline, Proposal

_WRITE_FIELDS = ("id", "path", "status", "before_hash", "after_hash", "created_at", "error")
_FINDINGS = ("diagnostics", "warnings")
# About what an item takes without its texts.
_ITEM_CHARS = 1_000
_SHORTEST_DIFF_CHARS = 500


class History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def get_operation(self, call: Call) -> Json:
        operation_id, proposals = call.arguments["operationId"], self._workspace.proposals
        self._settle()
        operation = proposals.operation(operation_id)
        if operation is None or operation.form != "batch":
            advice = "; tano_get_proposal knows it" if operation else ""
            raise WorkspaceError("not_found", f"no batch has the operationId {operation_id}{advice}")
        found = proposals.of_operation(operation_id)
        self._require_in_scope(found)
        items: list[Json] = [_state(it) | self._findings(it) | {"proposal": self._describe(it)} for it in found]
        result: Json = {"operationId": operation_id, "atomic": False, "written": all(item["written"] for item in items)}
        if any(proposal.findings for proposal in found):
            result |= {name: _gathered(items, name) for name in _FINDINGS}
        if call.arguments.get("fullTexts") or size_of(items) <= room_beside(result):
            return result | {"items": items[call.arguments.get("offset", 0) :]}
        share = max(_SHORTEST_DIFF_CHARS, room_beside(result) // len(items) - _ITEM_CHARS)
        return page(items, call.arguments, lambda item: _with_diff(item, share), result, default_limit=len(items))

    def get_proposal(self, call: Call) -> Json:
        proposal_id = call.arguments["operationId"]
        self._settle()
        if (proposal := self._workspace.proposals.find(proposal_id)) is None:
            advice = (
                "; it is a batch, for tano_get_operation" if self._workspace.proposals.operation(proposal_id) else ""
            )
            raise WorkspaceError("not_found", f"no proposal has the id {proposal_id}{advice}")
        self._require_in_scope([proposal])
        return _state(proposal)

    def list_activity(self, call: Call) -> Json:
        self._settle()
        in_scope, members = self._scope_test(), defaultdict(list)
        for outline in self._workspace.proposals.outlines():
            members[outline.operation_id].append(outline)
        found: list[Json] = [
            {"kind": "proposal_batch" if it.form == "batch" else "proposal", "id": it.id, "created_at": it.created_at}
            | ({"path": members[it.id][0].path} if it.form == "single" else {})
            for it in self._workspace.proposals.operations()
            if members[it.id] and all(map(in_scope, members[it.id]))
        ]
        found += [
            {"kind": "direct_write"} | self._summary(it) for it in filter(in_scope, self._workspace.activity.all())
        ]
        return page(sorted(found, key=lambda item: item["created_at"])[::-1], call.arguments, dict, {})

    def read_activity(self, call: Call) -> Json:
        write_id, activity = call.arguments["id"], self._workspace.activity
        self._settle()
        if (write := activity.find(write_id)) is None:
            advice = "; it is an operation, whose writes tano_list_activity lists" * bool(
                activity.of_operation(write_id)
            )
            raise WorkspaceError("not_found", f"no direct write has the id {write_id}{advice}")
        if not self._scope_test()(write):
            raise WorkspaceError("out_of_scope", "that write was to a file outside the allowed folders")
        before, after = self._workspace.activity.texts(write)
        return self._summary(write) | {"before_content": before, "after_content": after}

    def _summary(self, write: Write) -> Json:
        summary = {name: getattr(write, name) for name in _WRITE_FIELDS}
        if write.moved_from and is_visible(self._workspace, write.moved_from):
            summary["moved_from"] = write.moved_from
        return summary | ({"operation_id": write.operation_id} if write.operation_id != write.id else {})

    def _settle(self) -> None:
        with suppress(WorkspaceError):  # with a full disk, the state can still be told as it is stored
            Review(self._workspace).settle()

    def _require_in_scope(self, proposals: list[Proposal]) -> None:
        if not all(map(self._scope_test(), (proposal.outline for proposal in proposals))):
            raise WorkspaceError("out_of_scope", "it concerns a folder or an object type that is not allowed")

    def _scope_test(self) -> Callable[[Outline | Write], bool]:
        """A file is judged by where it is now. Of one that is gone, every known place must be in scope."""
        workspace = self._workspace

        @cache
        def snapshot() -> Snapshot | None:
            with suppress(WorkspaceError):
                return workspace.identities.refresh()
            return None

        def in_scope(change: Outline | Write) -> bool:
            if not isinstance(change, Write) and change.object_type:
                return change.object_type in workspace.policy.object_types
            scanned = snapshot() if change.file_id and "" not in workspace.policy.directories else None
            if not (scanned and change.file_id):
                return is_visible(workspace, change.path)
            if seen := scanned.by_id.get(change.file_id):
                return is_visible(workspace, seen.path)
            last_path = scanned.last_path(change.file_id) or change.path
            return is_visible(workspace, last_path) and is_visible(workspace, change.path)

        return in_scope

    def _findings(self, proposal: Proposal) -> Json:
        """They were found under the scope of the connection that proposed, which may have been wider."""
        if not proposal.findings:
            return {}
        covers = self._workspace.policy.covers
        return proposal.findings | {
            name: [it for it in proposal.findings[name] if covers(it["file"])] for name in _FINDINGS
        }

    def _describe(self, proposal: Proposal) -> Json:
        optional = {
            "fileId": proposal.file_id,
            "preview": proposal.preview,
            "applied": proposal.applied,
            "error": proposal.error,
        }
        return {
            "id": proposal.id,
            "runId": proposal.operation_id,
            "workspaceId": self._workspace.id,
            "kind": proposal.kind,
            "path": proposal.path,
            "status": proposal.status,
            "reason": proposal.reason,
            "base": proposal.base,
            "content": proposal.content,
        } | {name: value for name, value in optional.items() if value}


def _with_diff(item: Json, most_chars: int) -> Json:
    """The item with a diff in place of its texts: of what was written, or else of what was proposed."""
    proposal = {name: value for name, value in item["proposal"].items() if name not in ("base", "content")}
    texts = item["proposal"].get("applied") or {
        "before": item["proposal"]["base"],
        "after": item["proposal"]["content"],
    }
    for name in proposal.keys() & {"preview", "applied"}:
        proposal[name] = {key: value for key, value in proposal[name].items() if key not in ("before", "after")}
    lines = [line if line.endswith("\n") else line + "\n" for line in unified(texts["before"], texts["after"])]
    shown = first_that_fit(lines, most_chars)
    proposal |= {"diff": "".join(shown)} | ({"diffTruncated": True} if len(shown) < len(lines) else {})
    return item | {"proposal": proposal}


def _gathered(items: list[Json], name: str) -> list[Json]:
    return distinct([finding for item in items for finding in item.get(name, ())])


def _state(proposal: Proposal) -> Json:
    state = proposal.state
    return {"proposalId": proposal.id, "status": state, "written": state == "applied"}
