"""What the gateway tells a model about its tools."""

from collections.abc import Mapping

from topaz.server.tool import READ_ONLY, Tool
from topaz.workspace.gateway import arguments, results

INSTRUCTIONS = (
    "A workspace is open. Call tano_gateway_capabilities and tano_read_workspace_rules first. Edits go through "
    "tano_propose_changes and wait for a person: say a file is saved only when `written` is true."
)

_PROPOSES = READ_ONLY | {"readOnlyHint": False}


def _tool(name: str, takes: type, gives: type, description: str, hints: Mapping[str, bool] = READ_ONLY) -> Tool:
    title = name.replace("_", " ").capitalize()
    return Tool(f"tano_{name}", title, description, takes, gives, hints)


TOOLS = [
    _tool(
        "gateway_capabilities",
        arguments.Nothing,
        results.Capabilities,
        "Call this first. Returns the workspace's id and what this connection may do: its access level, folders and "
        "object types. They are fixed at launch.",
    ),
    _tool(
        "query_files",
        arguments.QueryFiles,
        results.FilePage,
        "Lists files, a page at a time, each with its stable `fileId`, `sha256`, size, handler, tags and properties. "
        "Ids follow moves. If `complete` is false, `errors` names what could not be read, and an empty result proves "
        "nothing.",
    ),
    _tool(
        "read_file",
        arguments.ReadFile,
        results.FileContent,
        "Reads a file or an object's record by `fileId`, up to 8 MiB: text as utf8, anything else as base64. Its "
        "`path`, `fileId` and `sha256` are what an edit to it needs.",
    ),
    _tool(
        "query_objects",
        arguments.QueryObjects,
        results.ObjectPage,
        "Lists typed objects with their records. Without `query`: the tasks, projects and experiments that are not "
        "archived, by name. People and events must be asked for. Broken records are named in `errors`.",
    ),
    _tool(
        "query_table",
        arguments.QueryTable,
        results.TablePage,
        "Reads a .table.json file through one of its views: the rows, filtered and sorted, with formulas computed. To "
        "edit a table, read it with tano_read_file.",
    ),
    _tool(
        "query_relations",
        arguments.Paged,
        results.Relations,
        "Lists the relations between objects and files whose two ends are both in scope, a page at a time.",
    ),
    _tool(
        "read_workspace_rules",
        arguments.Nothing,
        results.Rules,
        "Returns AGENTS.md and .tano/rules/assistant.md, if they exist: how the owner wants work done here. They grant "
        "no access.",
    ),
    _tool(
        "list_documents",
        arguments.ListDocuments,
        results.DocumentList,
        "Lists the Markdown files in scope by path, a page at a time.",
    ),
    _tool(
        "read_document",
        arguments.ReadDocument,
        results.DocumentByPath,
        "Reads a Markdown file by path, with its `sha256`.",
    ),
    _tool(
        "read_document_identity",
        arguments.ReadDocument,
        results.IdentifiedDocument,
        "Reads a Markdown file by path, with the `fileId` and `sha256` that tano_propose_changes needs.",
    ),
    _tool(
        "propose_changes",
        arguments.ProposeChanges,
        results.Operation,
        "Queues edits for a person to review. It changes no file. Each edit is the whole new text, at most 512 KiB, of "
        "a Markdown file, a .tpz source, a .table.json table or an object's record. An existing file needs `fileId` "
        "and `expectedHash`; a new one has `expectedHash: null`, and its folder must exist. A new object goes to "
        ".tano/objects/<id>.tano.json, with 6 random hex digits as its id. One bad edit refuses the batch; afterwards "
        "each is decided alone. For .tpz edits, `diagnostics` lists the errors that the batch would leave.",
        _PROPOSES,
    ),
    _tool(
        "get_operation",
        arguments.GetOperation,
        results.Operation,
        "Returns the state of each edit of a tano_propose_changes batch. Only `written: true` means saved; "
        "`proposal.applied` then has what was really written, which a merge can make differ from what was proposed. "
        "A long result has a `diff` for each edit in place of its texts.",
    ),
    _tool(
        "propose_document",
        arguments.ProposeDocument,
        results.ProposalState,
        "Queues the whole new text of one Markdown file for a person to review. It changes no file. "
        "`expectedHash: null` proposes a new file.",
        _PROPOSES,
    ),
    _tool(
        "get_proposal",
        arguments.GetProposal,
        results.ProposalState,
        "Returns the state of a tano_propose_document proposal, or of one edit of a batch by its `proposalId`.",
    ),
    _tool(
        "write_document",
        arguments.WriteDocument,
        results.Written,
        "With `write` access, replaces a Markdown file at once, if its hash is still `expectedHash`. After "
        "`stale_revision`, read the file again and redo the edit on the new text; do not just swap the hash.",
        _PROPOSES | {"destructiveHint": True},
    ),
    _tool(
        "create_document",
        arguments.CreateDocument,
        results.Written,
        "With `write` access, creates a Markdown file at once. It never overwrites, and the folder must exist.",
        _PROPOSES | {"idempotentHint": False},
    ),
    _tool(
        "list_activity",
        arguments.Paged,
        results.Page,
        "Lists proposals and direct writes, newest first. `kind` is proposal_batch (see tano_get_operation), proposal "
        "(tano_get_proposal) or direct_write (tano_read_activity).",
    ),
    _tool(
        "read_activity",
        arguments.ReadActivity,
        results.Write,
        "Returns one direct write, with the file's whole text before and after it.",
    ),
]
