"""The tools that go by path: Markdown documents and the rules, and the description of the connection itself."""

from topaz.server.calls import Call
from topaz.text import Json
from topaz.workspace.disk import paths
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.ordering import collation_key
from topaz.workspace.gateway.common import admit_markdown, completeness, page, revision
from topaz.workspace.identity.identities import UNSCANNED_NAMES
from topaz.workspace.place import Workspace

RULE_FILES = ("AGENTS.md", ".tano/rules/assistant.md")
RULE_BYTES = 32_000

_REVIEW = "A person decides each proposed edit with `topaz workspace review`. Submitting is not saving."
_WRITES = {
    "read": "None: this connection can neither propose nor write.",
    "review": "By proposal only: Markdown, Topaz sources, tables and objects.",
    "write": "Markdown can be written directly. Proposals still wait for review.",
}


class Documents:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def capabilities(self, call: Call) -> Json:
        policy = self._workspace.policy
        return {
            "version": 1,
            "workspaceId": self._workspace.id,
            "policy": {
                "access": policy.access,
                "directories": list(policy.directories),
                "objectTypes": list(policy.object_types),
            },
            "review": _REVIEW,
            "batchAtomic": False,
            "resources": ["files", "objects", "tables", "relations"],
            "writes": _WRITES[policy.access],
        }

    def read_rules(self, call: Call) -> Json:
        found = (self._workspace.files.read_if_present(path, RULE_BYTES) for path in RULE_FILES)
        rules = [{"path": content.path, "content": content.text} for content in found if content]
        return {"workspaceId": self._workspace.id, "rules": rules}

    def list_documents(self, call: Call) -> Json:
        scan = self._workspace.scan(UNSCANNED_NAMES.__contains__)
        query = paths.nfc(call.arguments.get("query", "")).lower()

        def wanted(path: str) -> bool:
            return paths.is_markdown(path) and query in path.lower()

        errors = {path: error for path, error in scan.problems.items() if error.code == "io_error" or wanted(path)}
        found = []
        for path in filter(wanted, scan.files):
            if problem := paths.portability_problem(path):
                errors[path] = paths.invalid(path, problem)
            else:
                found.append(path)
        found.sort(key=lambda path: (collation_key(path), path))
        about = completeness(errors, scan.skipped)
        return page(found, call.arguments, lambda path: {"path": path, "size": scan.files[path].size}, about, "files")

    def read_document(self, call: Call) -> Json:
        content = self._workspace.files.read(admit_markdown(self._workspace, call.arguments["path"]))
        return {"path": content.path, "sha256": content.sha256, "content": content.text}

    def read_document_identity(self, call: Call) -> Json:
        document = self.read_document(call)
        file_id = require_id(self._workspace, document["path"])
        return revision(self._workspace, file_id, document["path"], document["sha256"]) | document

    def write_document(self, call: Call) -> Json:
        workspace, arguments = self._workspace, call.arguments
        workspace.policy.require("write")
        path = admit_markdown(workspace, arguments["path"])
        workspace.identities.recorded()  # a damaged manifest stops writes
        content, expected_hash = arguments["content"], arguments["expectedHash"]
        reason = "tano_write_document: replace the text" if expected_hash else "tano_create_document: create the file"
        saved = workspace.save(path, content, expected_hash, client=call.client, reason=reason)
        receipt = {"activityId": saved.activity_id} if saved.activity_id else {}
        return {"path": path, "sha256": saved.sha256, "changed": saved.status == "applied", **receipt}

    def create_document(self, call: Call) -> Json:
        call.arguments = call.arguments | {"expectedHash": None}
        return self.write_document(call)


def require_id(workspace: Workspace, path: str) -> str:
    if file_id := workspace.identities.id_at(path):
        return file_id
    unscanned = ", ".join(sorted(UNSCANNED_NAMES))
    raise WorkspaceError("identity_missing", f"{path!r} has no id; files in folders named {unscanned} get none")
