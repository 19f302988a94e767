"""Opens the workspace that the flags of `topaz mcp serve` name, and gathers the tool sets that stand on it.

Each set is imported only when it is asked for, and built once, before `initialize` is answered. Building one may raise
`WorkspaceError`, which ends the server with status 1 and that message. `tool_sets` says how to declare a set.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from topaz.diagnostics.display import visible
from topaz.workspace.disk.files import MAX_DOCUMENT_BYTES
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy

if TYPE_CHECKING:
    from topaz.sandbox.jobs import Sandbox
    from topaz.sandbox.limits import Limits
    from topaz.server.tool import ToolSet

# A document may have 8 MiB, and JSON can spend six bytes on one.
LINE_BYTES = 7 * MAX_DOCUMENT_BYTES


def open_workspace(root: str | None, data_folder: str | None, policy: Policy, sets: Sequence[str]) -> Workspace:
    if root is None:
        if not {"notes", "vault"} & set(sets):
            needy = next(name for name in sets if name != "language")
            raise WorkspaceError("invalid_argument", f"the {needy} tools need `--workspace DIR`")
        root = os.environ.get("OBSIDIAN_ROOT") or "./obsidian"
        if not os.path.isdir(os.path.expanduser(root)):
            message = f"the notes folder {root!r} does not exist; name one with `--workspace` or OBSIDIAN_ROOT"
            raise WorkspaceError("not_found", message)
    root = os.path.expanduser(root)
    if "gateway" in sets and os.path.islink(os.path.abspath(root)):
        raise WorkspaceError("symlink", f"the workspace {root!r} is a symbolic link; name the real folder")
    workspace = Workspace(root, data_folder, policy)
    if "gateway" in sets:
        workspace.require_id()
        if policy.allows("review"):
            _try_store(workspace, is_fatal="language" not in sets)
    elif "notes" in sets and policy.access == "review" and workspace.id is None:
        message = (
            f"under `--access review`, the default, edits wait as proposals, and {workspace.root} is not a workspace; "
            "run `topaz workspace init` there, or serve with `--access write` or `--access read`"
        )
        raise WorkspaceError("workspace_uninitialized", message)
    return workspace


def _try_store(workspace: Workspace, *, is_fatal: bool) -> None:
    """Says at launch that the store cannot be used. If other tools need none, they serve, and the rest say it again."""
    try:
        workspace.store.query("SELECT 1")
    except WorkspaceError as error:
        if is_fatal:
            raise
        print(f"topaz: {visible(str(error))}", file=sys.stderr, flush=True)


def gather(workspace: Workspace, sets: Sequence[str], sandbox: Sandbox, limits: Limits) -> list[ToolSet]:
    """The language set comes first, because some clients show only the start of the instructions."""
    from topaz.workspace.language import WorkspaceLanguageTools

    language = WorkspaceLanguageTools(workspace, sandbox, limits).tool_set()
    # The manual's pages are resources of every server.
    gathered = [language if "language" in sets else language._replace(tools=[], instructions="")]
    if "project" in sets:
        from topaz.workspace import project

        gathered.append(project.tool_set(workspace, sandbox, limits))
    if "notes" in sets:
        from topaz.workspace import notes

        gathered.append(notes.tool_set(workspace))
    if "vault" in sets:
        from topaz.workspace.vault import service

        gathered.append(service.tool_set(workspace))
    if "gateway" in sets:
        from topaz.workspace import gateway

        gathered.append(gateway.tool_set(workspace, sandbox, limits))
    return gathered
