"""The protocol's side of the language server."""

import asyncio
import logging
from collections.abc import Generator
from typing import Any

from lsprotocol import types
from lsprotocol.converters import get_converter
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcServerNotInitialized
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from topaz.installation import VERSION
from topaz.lsp.analysts import Analysts, Unanswered
from topaz.lsp.transport import serve_stdio
from topaz.lsp.uris import path_of
from topaz.sandbox.limits import Limits

PROFILES = ("agent-pack", "test-profile")

_REQUESTS = {
    types.TEXT_DOCUMENT_HOVER: None,
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=[".", " ", ":"]),
    types.TEXT_DOCUMENT_SIGNATURE_HELP: types.SignatureHelpOptions(trigger_characters=["(", ","]),
    types.TEXT_DOCUMENT_DEFINITION: None,
    types.TEXT_DOCUMENT_REFERENCES: None,
    types.TEXT_DOCUMENT_PREPARE_RENAME: None,
    types.TEXT_DOCUMENT_RENAME: None,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: None,
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix]),
    types.TEXT_DOCUMENT_FORMATTING: None,
}
_CHANGES = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
)
_NOWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 0}}


def serve(root: str | None, limits: Limits) -> None:
    # pygls logs a traceback for each refused request, with the user's text in it.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    analysts = Analysts(limits)
    try:
        session = _Session(analysts, root)
        asyncio.run(serve_stdio(session.server.protocol, session.finish_work))
    finally:
        analysts.close()


class _Utf16Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        """Every client must take UTF-16 positions, but pygls would agree to whichever the client likes best."""
        if params.capabilities.general:
            params.capabilities.general.position_encodings = None
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        return result


class _Session:
    def __init__(self, analysts: Analysts, root: str | None) -> None:
        self.server = LanguageServer("topaz", VERSION, types.TextDocumentSyncKind.Full, protocol_cls=_Utf16Protocol)
        self._analysts = analysts
        self._root = root
        self._converter = get_converter()
        self._settings: dict[str, object] | None = None
        self._unchecked: list[str] = []
        self._checking: asyncio.Task[None] | None = None
        self._answering: set[asyncio.Task[Any] | None] = set()
        self.server.feature(types.INITIALIZE)(lambda params: self._initialize(params))
        for method in _CHANGES:
            self.server.feature(method)(lambda params: self._changed(params))
        for method, options in _REQUESTS.items():
            self._serve(method, options)

    async def finish_work(self) -> None:
        if pending := [task for task in (*self._answering, self._checking) if task]:
            await asyncio.wait(pending)

    def _initialize(self, params: types.InitializeParams) -> None:
        options = params.initialization_options
        own = options.get("topaz") if isinstance(options, dict) else None
        profile = own.get("checkProfile") if isinstance(own, dict) else None
        if profile not in (None, *PROFILES):
            raise JsonRpcInvalidParams(f"`topaz.checkProfile` must be `{'` or `'.join(PROFILES)}`, not {profile!r}")
        symbols = params.capabilities.text_document and params.capabilities.text_document.document_symbol
        nests_symbols = bool(symbols and symbols.hierarchical_document_symbol_support)
        self._settings = {"profile": profile, "nests_symbols": nests_symbols}

    def _serve(self, method: str, options: object) -> None:
        async def answer(params: Any) -> Any:
            if self._settings is None:
                raise JsonRpcServerNotInitialized("`initialize` must come first")
            self._answering.add(asyncio.current_task())
            try:
                return await self._ask(method, params.text_document.uri, self._converter.unstructure(params))
            except Unanswered as reason:
                raise JsonRpcException(str(reason), types.LSPErrorCodes.RequestFailed.value) from None
            finally:
                self._answering.discard(asyncio.current_task())

        self.server.feature(method, options)(answer)

    async def _ask(self, method: str, uri: str, params: object = None) -> Any:
        workspace = self.server.workspace
        uris = [*(folder.uri for folder in workspace.folders.values()), workspace.root_uri]
        job = {
            "method": method,
            "uri": uri,
            "params": params,
            "documents": {document.uri: document.source for document in workspace.text_documents.values()},
            "folders": [self._root] if self._root else [path_of(uri) for uri in uris if uri],
            **(self._settings or {}),
        }
        return await self._analysts.ask(job)

    def _open_documents(self) -> dict[str, int | None]:
        return {document.uri: document.version for document in self.server.workspace.text_documents.values()}

    def _changed(self, params: Any) -> None:
        """Any open document may import the one that changed, so all are checked again, that one first."""
        changed = [params.text_document.uri] if hasattr(params, "text_document") else []
        if isinstance(params, types.DidCloseTextDocumentParams):
            self._publish(params.text_document.uri, None, [])
        self._unchecked = list(dict.fromkeys([*changed, *self._unchecked, *self._open_documents()]))
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._check_documents())

    async def _check_documents(self) -> None:
        """One at a time, so that the changes typed during a check share the next one."""
        while self._unchecked:
            uri, versions = self._unchecked.pop(0), self._open_documents()
            if uri not in versions:
                continue
            try:
                found = await self._ask("diagnostics", uri)
            except Unanswered as reason:
                message = f"this file was not checked: {reason}"
                found = [{"range": _NOWHERE, "severity": 2, "source": "topaz", "message": message}]
            if (uri, versions[uri]) in self._open_documents().items():
                self._publish(uri, versions[uri], found)

    def _publish(self, uri: str, version: int | None, found: list[Any]) -> None:
        diagnostics = [self._converter.structure(one, types.Diagnostic) for one in found]
        self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))
