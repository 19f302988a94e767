"""Offers the notes tools to a client. Only the catalogue is loaded before `initialize` is answered."""

from __future__ import annotations

import os
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from topaz.diagnostics.display import visible
from topaz.server.calls import Call
from topaz.server.shapes import BadArguments
from topaz.server.tool import Reply, Tool, ToolSet
from topaz.workspace import tool_sets
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.notes import config
from topaz.workspace.notes.catalog import TOOLS, NotesTool, Trait
from topaz.workspace.notes.embedding.model import EmbeddingError
from topaz.workspace.notes.paging import Page
from topaz.workspace.place import Workspace

if TYPE_CHECKING:
    from topaz.workspace.notes.vault import Vault

# NOUZ answers these in plain text, and every other failure in JSON.
_PATH_FAULTS = ("invalid_path", "symlink", "out_of_scope", "not_found")


class NotesService:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._config = config.load(os.environ, _warn)
        self._lock = threading.Lock()
        self._opened: Vault | None = None

    def tool_set(self) -> ToolSet:
        tools = [(self._tool(tool), partial(self._answer, tool)) for tool in TOOLS]
        return tool_sets.tool_set(self._workspace, tools, explain=_explain, first_scan=self._warm_up)

    def _tool(self, tool: NotesTool) -> Tool:
        declared = tool.name, tool.title, tool.description, tool.arguments, tool.results, tool.annotations
        return Tool(*declared, withheld=self._why_not_offered(tool))

    def _why_not_offered(self, tool: NotesTool) -> Reply | None:
        if Trait.SEMANTIC in tool.traits and not self._config.is_semantic:
            message = f"{tool.name} needs `mode: prizma` or `mode: sloi` in the configuration; the mode is luca"
            # NOUZ tells these two cases apart, and its clients may.
            is_known = tool.name in ("embed", "chunk_text", "chunk_file", "search_chunks")
            return Reply({"error": message} if is_known else {"error": "unknown_tool", "message": message}, True)
        if Trait.WRITES in tool.traits and not self._workspace.policy.allows("review"):
            return Reply(
                {"error": f"{tool.name} is not offered: the server is read-only", "code": "access_denied"}, True
            )
        return None

    def _vault(self) -> Vault:
        with self._lock:
            if self._opened is None:
                from topaz.workspace.notes.vault import Vault

                self._opened = Vault(self._workspace, self._config, os.environ)
            return self._opened

    def _warm_up(self) -> None:
        """Whatever fails here fails again in the first call that needs it, where a client is told."""
        from topaz.workspace.notes.embedding.choice import names_endpoint

        with suppress(EmbeddingError):
            vault = self._vault()
            vault.index.recent()
            # With the local model, this could start a download that nobody has asked for yet.
            if vault.may_cache and self._config.is_semantic and names_endpoint(os.environ):
                vault.etalons()

    def _answer(self, tool: NotesTool, call: Call) -> Reply:
        from topaz.workspace.notes.tools.table import FUNCTIONS

        vault = self._vault()
        call.stop_if_cancelled()
        result = FUNCTIONS[tool.name](vault, call)
        if isinstance(result, Page):
            return Reply(result.items, remark=result.cut)
        # Elsewhere `status` may be a note's own.
        is_failed_write = Trait.WRITES in tool.traits and result.get("status") == "error"
        return Reply(result, is_error="error" in result or is_failed_write)


def _explain(error: Exception) -> Reply | None:
    if isinstance(error, BadArguments):
        return Reply({"error": "invalid_tool_arguments", "message": str(error)}, is_error=True)
    if isinstance(error, WorkspaceError):
        result = str(error) if error.code in _PATH_FAULTS else {"error": error.message, "code": error.code}
        return Reply(result, is_error=True)
    return Reply({"error": str(error)}, is_error=True) if isinstance(error, EmbeddingError) else None


def _warn(message: str) -> None:
    print(f"topaz: {visible(message)}", file=sys.stderr, flush=True)
