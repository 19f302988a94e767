"""The eighteen `tano_*` tools. They query a workspace and queue proposals; none of them can decide one."""

import json

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.server.tool import Resource, ToolSet
from topaz.workspace import tool_sets
from topaz.workspace.gateway import catalog
from topaz.workspace.gateway.documents import Documents
from topaz.workspace.gateway.file_queries import FileQueries
from topaz.workspace.gateway.history import History
from topaz.workspace.gateway.proposing import Proposing
from topaz.workspace.gateway.record_queries import RecordQueries
from topaz.workspace.place import Workspace


def tool_set(workspace: Workspace, sandbox: Sandbox, limits: Limits) -> ToolSet:
    documents, files, records = Documents(workspace), FileQueries(workspace), RecordQueries(workspace)
    history = History(workspace)
    proposing = Proposing(workspace, history, sandbox, limits)
    work: dict[str, tool_sets.Work] = {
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
    about = json.dumps({"id": workspace.id, "root": workspace.root})
    return tool_sets.tool_set(
        workspace,
        [(tool, work[tool.name]) for tool in catalog.TOOLS],
        instructions=catalog.INSTRUCTIONS,
        first_scan=lambda: workspace.identities.refresh(),
        resources=[Resource("tano://workspace", "tano://workspace", "application/json", about)],
    )
