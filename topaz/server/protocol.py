"""Serves tools and documents through the SDK's low-level server, which speaks both eras of the protocol."""

import json
import logging
import sys
from collections.abc import Sequence
from typing import Any, cast

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from topaz.installation import VERSION
from topaz.sandbox.frames import describe_failure
from topaz.sandbox.upheaval import with_remedy
from topaz.server.calls import Call
from topaz.server.shapes import Shape, quote
from topaz.server.stdio import Wire
from topaz.server.tool import Reply, Resource, ToolSet
from topaz.text import compact_json, well_formed

Context = ServerRequestContext[Any]

_RESOURCE_NOT_FOUND = -32002
_LONGEST_CLIENT_NAME = 120


class Service:
    def __init__(self, sets: Sequence[ToolSet]) -> None:
        self._sets = sets
        self._tools = {tool.name: (tool, handler, each.explain) for each in sets for tool, handler in each.tools}
        self._listed = [tool for tool, _, _ in self._tools.values() if not tool.withheld]
        self._server = Server(
            "topaz-mcp",
            title="Topaz",
            version=VERSION,
            instructions="\n\n".join(each.instructions for each in sets if each.instructions) or None,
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
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool.listing()) for tool in self._listed])

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in self._tools:
            known = [tool.name for tool in self._listed]
            raise MCPError(types.INVALID_PARAMS, f"unknown tool {quote(params.name)}", {"known_tools": known})
        tool, handler, explain = self._tools[params.name]
        if tool.withheld:
            return _tool_result(tool.withheld)
        try:
            arguments = Shape.of_arguments(tool.arguments).accept(tool.name, params.arguments or {})
            call = Call(arguments, context.protocol_version, _client_name(context), context.session.report_progress)
            return _tool_result(await handler(call))
        except Exception as error:
            if reply := explain(error):
                return _tool_result(reply)
            raise _internal_error(tool.name, error) from None

    async def _resources(self) -> list[Resource]:
        try:
            return [resource for each in self._sets if each.resources for resource in await each.resources()]
        except Exception as error:
            raise _internal_error("the resources", error) from None

    async def _list_resources(self, context: Context, params: object) -> types.ListResourcesResult:
        resources = [
            types.Resource(uri=uri, name=name, mime_type=media_type, size=len(text.encode()))
            for uri, name, media_type, text in await self._resources()
        ]
        return types.ListResourcesResult(resources=resources)

    async def _list_resource_templates(self, context: Context, params: object) -> types.ListResourceTemplatesResult:
        """There are none, but clients ask any server that has resources."""
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def _read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        for uri, _, media_type, text in await self._resources():
            if uri == str(params.uri):
                content = types.TextResourceContents(uri=uri, text=text, mime_type=media_type)
                return types.ReadResourceResult(contents=[content])
        # The 2026 revision retires the protocol's own code for this.
        code = _RESOURCE_NOT_FOUND if context.protocol_version < "2026" else types.INVALID_PARAMS
        raise MCPError(code, f"there is no resource {quote(str(params.uri))}")


def _internal_error(where: str, error: Exception) -> MCPError:
    message = with_remedy(f"internal error in {where}: {describe_failure(error)}")
    print(f"topaz: {message}", file=sys.stderr, flush=True)
    return MCPError(types.INTERNAL_ERROR, message)


def _tool_result(reply: Reply) -> types.CallToolResult:
    """Clients show a model only one of the two halves, so each is the whole result."""
    raw = reply.result if isinstance(reply.result, str) else compact_json(reply.result)
    # A lone surrogate cannot be written as UTF-8, and the SDK would end the server over it.
    text = well_formed(raw)
    content: list[types.ContentBlock] = [types.TextContent(text=text)]
    content += [types.TextContent(text=well_formed(compact_json(reply.remark)))] if reply.remark else []
    if not isinstance(reply.result, dict):
        return types.CallToolResult(content=content, is_error=reply.is_error)
    result = reply.result if text == raw else json.loads(text)
    return types.CallToolResult(content=content, structured_content=result, is_error=reply.is_error)


def _client_name(context: Context) -> str:
    hello = context.session.client_params
    return f"{hello.client_info.name} ({hello.client_info.version})"[:_LONGEST_CLIENT_NAME] if hello else ""
