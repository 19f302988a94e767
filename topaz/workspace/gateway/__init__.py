"""The eighteen `tano_*` tools. They query a workspace and queue proposals; none of them can decide one."""

import json
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.server.calls import Call, in_thread
from topaz.server.tool import Reply, ToolSet
from topaz.text import Json
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.gateway import catalog
from topaz.workspace.gateway.documents import Documents
from topaz.workspace.gateway.file_queries import FileQueries
from topaz.workspace.gateway.history import History
from topaz.workspace.gateway.proposing import Proposing
from topaz.workspace.gateway.record_queries import RecordQueries
from topaz.workspace.place import Workspace

_THREADS = 8
# The first scan competes for the interpreter, so it lets `initialize` and `tools/list` go first.
_FIRST_SCAN_SECONDS = 0.5


def tool_set(workspace: Workspace, sandbox: Sandbox, limits: Limits) -> ToolSet:
    documents, files, records = Documents(workspace), FileQueries(workspace), RecordQueries(workspace)
    history = History(workspace)
    proposing = Proposing(workspace, history, sandbox, limits)
    work: dict[str, Callable[[Call], Json]] = {
        "tano_gateway_capabilities": documents.capabilities,
        "tano_query_files": files.query_files,
        "tano_read_file": files.read_file,
        "tano_query_objects": records.query_objects,
        "tano_query_table": records.query_table,
        "tano_query_relations": records.query_relations,
        "tano_read_workspace_rules": documents.read_rules,
        "tano_list_documents": documents.list_documents,
        "tano_read_document": documents.read_document,
        "tano_read_document_identity": documents.read_document_identity,
        "tano_propose_changes": proposing.propose_changes,
        "tano_get_operation": history.get_operation,
        "tano_propose_document": proposing.propose_document,
        "tano_get_proposal": history.get_proposal,
        "tano_write_document": documents.write_document,
        "tano_create_document": documents.create_document,
        "tano_list_activity": history.list_activity,
        "tano_read_activity": history.read_activity,
    }
    first_scan = threading.Timer(_FIRST_SCAN_SECONDS, _scan_ahead, [workspace])
    first_scan.daemon = True
    first_scan.start()
    threads = ThreadPoolExecutor(_THREADS, "topaz-gateway")
    return [(tool, in_thread(_answering(workspace, work[tool.name]), threads)) for tool in catalog.TOOLS]


def resources(workspace: Workspace) -> dict[str, str]:
    return {"tano://workspace": json.dumps({"id": workspace.id, "root": workspace.root})}


def _answering(workspace: Workspace, work: Callable[[Call], Json]) -> Callable[[Call], Reply]:
    def answer(call: Call) -> Reply:
        try:
            workspace.verify()
            return Reply(work(call))
        except WorkspaceError as error:
            return Reply(f"{error}.", is_error=True)

    return answer


def _scan_ahead(workspace: Workspace) -> None:
    with suppress(WorkspaceError):  # the first query will meet it again, and report it
        workspace.verify()
        workspace.identities.refresh()
