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

from topaz.installation import PROFILES, VERSION
from topaz.lsp import ACTION_KINDS, TOKEN_MODIFIERS, TOKEN_TYPES
from topaz.lsp.analysts import Analyst, Outdated, Unanswered
from topaz.lsp.transport import serve_stdio
from topaz.lsp.uris import path_of
from topaz.sandbox.limits import Limits
from topaz.text import Json

# Each request, with the options that the server announces for it.
_ASKED_BY_THE_USER = {
    types.TEXT_DOCUMENT_HOVER: None,
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=[".", " ", ":"]),
    types.TEXT_DOCUMENT_SIGNATURE_HELP: types.SignatureHelpOptions(trigger_characters=["(", ","]),
    types.TEXT_DOCUMENT_DEFINITION: None,
    types.TEXT_DOCUMENT_REFERENCES: None,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: None,
    types.TEXT_DOCUMENT_PREPARE_RENAME: None,
    types.TEXT_DOCUMENT_RENAME: None,
    types.TEXT_DOCUMENT_FORMATTING: None,
    types.WORKSPACE_SYMBOL: None,
}
_ASKED_BY_THE_EDITOR = {
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: None,
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(code_action_kinds=list(ACTION_KINDS)),
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: types.SemanticTokensLegend(list(TOKEN_TYPES), list(TOKEN_MODIFIERS)),
    types.TEXT_DOCUMENT_INLAY_HINT: None,
}
# The user types on while these are worked out, and the editor still shows their answers.
_OUTLIVE_A_CHANGE = (types.TEXT_DOCUMENT_COMPLETION, types.TEXT_DOCUMENT_SIGNATURE_HELP)
_CHANGES = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS,
)
_WATCHERS = [
    *({"globPattern": f"**/{name}"} for name in ("*.tpz", "topaz.toml", "topaz.lock")),
    # A folder that is moved or deleted is reported alone, without its files.
    {"globPattern": "**/*", "kind": types.WatchKind.Create | types.WatchKind.Delete},
]
_NOWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 0}}


def serve(root: str | None, limits: Limits) -> int:
    """The exit status."""
    # pygls logs a traceback for each refused request, with the user's text in it.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    return asyncio.run(_serve(root, limits))


async def _serve(root: str | None, limits: Limits) -> int:
    foreground, background = Analyst(limits), Analyst(limits)
    try:
        session = _Session(foreground, background, root)
        return await serve_stdio(session.server.protocol, session.finish_work)
    finally:
        foreground.close()
        background.close()


class _Utf16Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, types.InitializeResult]:
        """Every client must take UTF-16 positions, but pygls would agree to whichever the client likes best."""
        if params.capabilities.general:
            params.capabilities.general.position_encodings = None
        result: types.InitializeResult = yield from super().lsp_initialize(params)
        return result


class _Session:
    def __init__(self, foreground: Analyst, background: Analyst, root: str | None) -> None:
        self.server = LanguageServer("topaz", VERSION, types.TextDocumentSyncKind.Full, protocol_cls=_Utf16Protocol)
        self._background = background
        self._root = root
        self._converter = get_converter()
        self._settings: Json | None = None
        self._editor = types.WorkspaceClientCapabilities()
        self._unchecked: list[str] = []
        self._checking: asyncio.Task[None] | None = None
        self._answering: set[asyncio.Task[Any] | None] = set()
        # pygls sets attributes on a handler, which a bound method does not allow.
        self.server.feature(types.INITIALIZE)(lambda params: self._initialize(params))
        self.server.feature(types.INITIALIZED)(lambda params: self._watch_files())
        for method in _CHANGES:
            self.server.feature(method)(lambda params: self._changed(params))
        for requests, analyst in ((_ASKED_BY_THE_USER, foreground), (_ASKED_BY_THE_EDITOR, background)):
            for method, options in requests.items():
                self._serve(analyst, method, options)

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
        self._editor = params.capabilities.workspace or self._editor

    def _watch_files(self) -> None:
        watching = self._editor.did_change_watched_files
        if watching and watching.dynamic_registration:
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            registration = types.Registration("topaz-files", method, {"watchers": _WATCHERS})
            self.server.client_register_capability(types.RegistrationParams([registration]))

    def _serve(self, analyst: Analyst, method: str, options: object) -> None:
        async def answer(params: Any) -> Any:
            if self._settings is None:
                raise JsonRpcServerNotInitialized("`initialize` must come first")
            uri = params.text_document.uri if hasattr(params, "text_document") else ""
            self._answering.add(asyncio.current_task())
            try:
                return await self._ask(analyst, method, uri, self._converter.unstructure(params))
            except Unanswered as reason:
                raise JsonRpcException(str(reason), types.LSPErrorCodes.RequestFailed.value) from None
            except Outdated:
                raise JsonRpcException("the document has changed", types.LSPErrorCodes.ContentModified.value) from None
            finally:
                self._answering.discard(asyncio.current_task())

        self.server.feature(method, options)(answer)

    async def _ask(self, analyst: Analyst, method: str, uri: str, params: Json) -> Any:
        workspace, texts = self.server.workspace, self._open_texts()
        folders = [*(folder.uri for folder in workspace.folders.values()), workspace.root_uri]
        job = {
            "method": method,
            "uri": uri,
            "params": params,
            "documents": texts,
            "folders": [self._root] if self._root else [path_of(folder) for folder in folders if folder],
            **(self._settings or {}),
        }

        def is_still_wanted() -> bool:
            # A document that was closed meanwhile has no newer text, so its requests are still answered.
            return method in _OUTLIVE_A_CHANGE or self._open_texts().get(uri) in (None, texts.get(uri))

        return await analyst.ask(job, is_still_wanted)

    def _open_texts(self) -> dict[str, str]:
        return {document.uri: document.source for document in self.server.workspace.text_documents.values()}

    def _open_versions(self) -> dict[str, int | None]:
        return {document.uri: document.version for document in self.server.workspace.text_documents.values()}

    def _changed(self, params: Any) -> None:
        """Any open document may import the one that changed, so all are checked again, that one first."""
        changed = [params.text_document.uri] if hasattr(params, "text_document") else []
        if isinstance(params, types.DidCloseTextDocumentParams):
            self._publish(params.text_document.uri, None, [])
        if isinstance(params, types.DidChangeWatchedFilesParams):
            self._refresh_colours_and_hints()
        self._unchecked = list(dict.fromkeys([*changed, *self._unchecked, *self._open_versions()]))
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._check_documents())

    def _refresh_colours_and_hints(self) -> None:
        if self._editor.semantic_tokens and self._editor.semantic_tokens.refresh_support:
            self.server.workspace_semantic_tokens_refresh(None)
        if self._editor.inlay_hint and self._editor.inlay_hint.refresh_support:
            self.server.workspace_inlay_hint_refresh(None)

    async def _check_documents(self) -> None:
        """One at a time, so that the changes typed during a check share the next one."""
        while self._unchecked:
            uri, versions = self._unchecked.pop(0), self._open_versions()
            if uri not in versions:
                continue
            try:
                found = await self._ask(self._background, "diagnostics", uri, {})
            except Outdated:
                continue  # the change has put it back on the list
            except Unanswered as reason:
                message = f"this file was not checked: {reason}"
                found = [{"range": _NOWHERE, "severity": 2, "source": "topaz", "message": message}]
            if (uri, versions[uri]) in self._open_versions().items():
                self._publish(uri, versions[uri], found)

    def _publish(self, uri: str, version: int | None, found: list[Any]) -> None:
        diagnostics = [self._converter.structure(one, types.Diagnostic) for one in found]
        self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))
