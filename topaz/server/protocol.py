"""Serves tools and documents through the SDK's low-level server, which speaks both eras of the protocol."""

import json
import logging
import re
import sys
from typing import Any, cast

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from topaz.installation import VERSION
from topaz.sandbox.frames import describe_failure
from topaz.server.shapes import quote
from topaz.server.stdio import Wire
from topaz.server.tool import Offer, Reply, Request
from topaz.text import compact_json

RESOURCE_BASE = "topaz://manual/"

Context = ServerRequestContext[Any]

_RESOURCE_NOT_FOUND = -32002
_LONGEST_CLIENT_NAME = 120
_MEDIA_TYPES = {"md": "text/markdown", "json": "application/json"}
_SURROGATE = re.compile("[\ud800-\udfff]")


class Service:
    def __init__(self, offer: Offer) -> None:
        self._tools = {tool.name: (tool, handler) for tool, handler in offer.tools}
        self._documents = offer.documents
        self._json_resources = offer.json_resources
        self._server = Server(
            "topaz-mcp",
            title="Topaz",
            version=VERSION,
            instructions=offer.instructions or None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_resource_templates,
            on_read_resource=self._read_resource,
        )

    async def serve(self, wire: Wire) -> None:
        # The SDK's traces and logs can quote a request, and we promise that source goes nowhere.
        self._server.middleware.clear()
        logging.getLogger("mcp").setLevel(logging.CRITICAL + 1)
        async with stdio_server(cast(Any, wire), cast(Any, wire)) as (incoming, outgoing):
            await self._server.run(incoming, outgoing, self._server.create_initialization_options())

    async def _list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        listings = [types.Tool.model_validate(tool.listing()) for tool, _ in self._tools.values() if tool.listed]
        return types.ListToolsResult(tools=listings)

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in self._tools:
            known = [name for name, (tool, _) in self._tools.items() if tool.listed]
            raise MCPError(types.INVALID_PARAMS, f"unknown tool {quote(params.name)}", {"known_tools": known})
        tool, handler = self._tools[params.name]
        arguments = params.arguments or {}
        if complaints := tool.arguments.complaints(arguments):
            text = "\n".join([f"Bad arguments for {tool.name}.", *complaints])
            return _tool_result(tool.refusal(complaints) if tool.refusal else Reply(text, is_error=True))
        request = Request(arguments, context.protocol_version, _client_name(context), context.session.report_progress)
        try:
            return _tool_result(await handler(request))
        except Exception as error:
            message = f"internal error in {tool.name}: {describe_failure(error)}"
            print(f"topaz: {message}", file=sys.stderr, flush=True)
            raise MCPError(types.INTERNAL_ERROR, message) from None

    async def _list_resources(self, context: Context, params: object) -> types.ListResourcesResult:
        resources = [
            types.Resource(uri=RESOURCE_BASE + path, name=path, mime_type=_media_type(path), size=len(text.encode()))
            for path, text in (await self._documents()).items()
        ]
        others = [types.Resource(uri=uri, name=uri, mime_type=_MEDIA_TYPES["json"]) for uri in self._json_resources]
        return types.ListResourcesResult(resources=others + resources)

    async def _list_resource_templates(self, context: Context, params: object) -> types.ListResourceTemplatesResult:
        """There are none, but clients ask any server that has resources."""
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def _read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        uri = str(params.uri)
        if uri in self._json_resources:
            content = types.TextResourceContents(
                uri=uri, text=self._json_resources[uri], mime_type=_MEDIA_TYPES["json"]
            )
            return types.ReadResourceResult(contents=[content])
        text = (await self._documents()).get(uri[len(RESOURCE_BASE) :]) if uri.startswith(RESOURCE_BASE) else None
        if text is None:
            # The 2026 revision retires the protocol's own code for this.
            code = _RESOURCE_NOT_FOUND if context.protocol_version < "2026" else types.INVALID_PARAMS
            raise MCPError(code, f"there is no resource {quote(uri)}")
        content = types.TextResourceContents(uri=uri, text=text, mime_type=_media_type(uri))
        return types.ReadResourceResult(contents=[content])


def _tool_result(reply: Reply) -> types.CallToolResult:
    """Clients show a model only one of the two halves, so each is the whole result."""
    # A lone surrogate cannot be written as UTF-8, and the SDK would end the server over it.
    text, scrubbed = _SURROGATE.subn(
        "\ufffd", reply.result if isinstance(reply.result, str) else compact_json(reply.result)
    )
    content: list[types.ContentBlock] = [types.TextContent(text=text)]
    content += [types.TextContent(text=compact_json(reply.remark))] if reply.remark else []
    if not isinstance(reply.result, dict):
        return types.CallToolResult(content=content, is_error=reply.is_error)
    result = json.loads(text) if scrubbed else reply.result
    return types.CallToolResult(content=content, structured_content=result, is_error=reply.is_error)


def _client_name(context: Context) -> str:
    hello = context.session.client_params
    return f"{hello.client_info.name} ({hello.client_info.version})"[:_LONGEST_CLIENT_NAME] if hello else ""


def _media_type(path: str) -> str:
    return _MEDIA_TYPES.get(path.rpartition(".")[2], "text/plain")
