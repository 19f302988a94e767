"""A folder of Markdown notes as a graph with search by meaning: the tools of NOUZ, on the workspace's base.

`note` summarises a file, `index` keeps the summaries current and `graph` links them. `vault` adds the vectors.
`catalog` declares the tools, each of which is a plain function of the vault in `tools/`. `revising` decides what a
write changes.
"""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING

from topaz.workspace.errors import WorkspaceError

if TYPE_CHECKING:
    from topaz.server.tool import ToolSet
    from topaz.workspace.place import Workspace


def require_extra() -> None:
    if not find_spec("numpy"):
        message = "notes need the `notes` extra: run `pip install '.[notes]'` in the toolchain's source folder"
        raise WorkspaceError("invalid_argument", message)


def tool_set(workspace: Workspace) -> ToolSet:
    require_extra()
    from topaz.workspace.notes.service import NotesService

    return NotesService(workspace).tool_set()
