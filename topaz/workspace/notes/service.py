"""Offers the notes tools to a client. Only the catalogue is loaded before `initialize` is answered."""

from __future__ import annotations

import inspect
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from topaz.diagnostics.display import visible
from topaz.sandbox.frames import describe_failure
from topaz.server.calls import Call, in_thread
from topaz.server.shapes import Shape
from topaz.server.tool import Reply, Tool, ToolSet
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.notes import config
from topaz.workspace.notes.catalog import ENTRIES, Entry, Trait
from topaz.workspace.notes.embedding.model import EmbeddingError
from topaz.workspace.notes.paging import Page
from topaz.workspace.place import Workspace

if TYPE_CHECKING:
    from topaz.workspace.notes.vault import Vault

_THREADS = 8
# A scan competes with the handshake for the interpreter. A tool that is called sooner scans for itself.
_FIRST_SCAN_AFTER_SECONDS = 0.5
# NOUZ answers these in plain text, and every other failure in JSON.
_PATH_FAULTS = ("invalid_path", "symlink", "out_of_scope", "not_found")


class NotesService:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._config = config.load(os.environ, _warn)
        self._lock = threading.Lock()
        self._opened: Vault | None = None

    def tool_set(self) -> ToolSet:
        threads = ThreadPoolExecutor(_THREADS, "topaz-notes")
        warming = threading.Timer(_FIRST_SCAN_AFTER_SECONDS, self._warm_up)
        warming.daemon = True
        warming.start()
        return [(self._tool(entry), in_thread(partial(self._answer, entry), threads)) for entry in ENTRIES]

    def _tool(self, entry: Entry) -> Tool:
        def refusal(complaints: list[str]) -> Reply:
            bad_arguments = Reply({"error": "invalid_tool_arguments", "message": " ".join(complaints)}, is_error=True)
            return self._why_not_offered(entry) or bad_arguments

        shapes = Shape(entry.arguments), Shape(entry.results) if entry.results else None
        is_listed = self._why_not_offered(entry) is None
        return Tool(entry.name, entry.title, entry.description, *shapes, entry.annotations, refusal, is_listed)

    def _why_not_offered(self, entry: Entry) -> Reply | None:
        if Trait.SEMANTIC in entry.traits and not self._config.is_semantic:
            message = f"{entry.name} needs `mode: prizma` or `mode: sloi` in the configuration; the mode is luca"
            # NOUZ tells these two cases apart, and its clients may.
            is_known = entry.name in ("embed", "chunk_text", "chunk_file", "search_chunks")
            return Reply({"error": message} if is_known else {"error": "unknown_tool", "message": message}, True)
        if Trait.WRITES in entry.traits and not self._workspace.policy.allows("review"):
            return Reply(
                {"error": f"{entry.name} is not offered: the server is read-only", "code": "access_denied"}, True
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
        with suppress(WorkspaceError, EmbeddingError):
            vault = self._vault()
            vault.index.recent()
            # Without an address this could start a download that nobody has asked for yet.
            if vault.may_cache and self._config.is_semantic and os.environ.get("EMBED_API_URL"):
                vault.etalons()

    def _answer(self, entry: Entry, call: Call) -> Reply:
        def progress(done: int, total: int) -> None:
            call.stop_if_cancelled()
            call.progress(done, total)

        if refusal := self._why_not_offered(entry):
            return refusal
        try:
            self._workspace.verify()
            vault = self._vault()
            module = import_module(f"topaz.workspace.notes.tools.{entry.function.partition('.')[0]}")
            function: Callable[..., Any] = getattr(module, entry.name)
            given = {**call.arguments, "vault": vault, "client": call.client, "progress": progress}
            call.stop_if_cancelled()
            result = function(**{name: given[name] for name in inspect.signature(function).parameters if name in given})
        except WorkspaceError as error:
            if error.code in _PATH_FAULTS:
                return Reply(str(error), is_error=True)
            result = {"error": error.message, "code": error.code}
        except EmbeddingError as error:
            result = {"error": str(error)}
        except Exception as error:
            result = {"error": f"internal error in {entry.name}: {describe_failure(error)}"}
            _warn(result["error"])
        if isinstance(result, Page):
            return Reply(result.items, remark=result.cut)
        # Elsewhere `status` may be a note's own.
        is_failed_write = Trait.WRITES in entry.traits and result.get("status") == "error"
        return Reply(result, is_error="error" in result or is_failed_write)


def _warn(message: str) -> None:
    print(f"topaz: {visible(message)}", file=sys.stderr, flush=True)
