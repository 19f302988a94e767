"""Proves an installation: starts the server through the official client and makes the calls that `mcp.json` lists."""

import asyncio
import json
import os
from collections.abc import Callable

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from mcp import Client, StdioServerParameters

from topaz.installation import bundled
from topaz.server.shapes import quote
from topaz.text import Json

_PATIENCE_SECONDS = 60

_OBJECT, _STRING = {"type": "object"}, {"type": "string"}


def _record(**properties: object) -> Json:
    return {"type": "object", "required": list(properties), "properties": properties}


def _some(item: object) -> Json:
    return {"type": "array", "minItems": 1, "items": item}


MANIFEST_SCHEMA = _record(
    schema={"const": "topaz.mcp-manifest/v1"},
    command=_STRING,
    args=_some(_STRING),
    tools=_some(_record(name=_STRING, inputSchema=_OBJECT)),
    limits={"type": "object", "additionalProperties": {"type": "integer"}},
    verification=_some(_record(tool=_STRING, arguments=_OBJECT, expect=_OBJECT | {"minProperties": 1})),
)


class Unverified(Exception):
    """Says what is wrong with the installation."""


def load_manifest() -> Json:
    try:
        manifest: Json = json.loads(bundled("mcp.json").read_bytes())
    except (OSError, ValueError) as error:
        raise Unverified(f"cannot read mcp.json: {error}") from None
    _require_fit(manifest, MANIFEST_SCHEMA, "mcp.json")
    return manifest


def verify(command: list[str], manifest: Json, report: Callable[[str], None]) -> None:
    """Reports each step that passes, and raises `Unverified` at the first that does not."""
    try:
        asyncio.run(_converse(command, manifest, report))
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        if isinstance(cause, Unverified | BrokenPipeError):
            raise cause from None
        raise Unverified(f"no conversation with `{' '.join(command)}`: {cause or type(cause).__name__}") from None


async def _converse(command: list[str], manifest: Json, report: Callable[[str], None]) -> None:
    # The client's few default variables would hide an installation that is found through PYTHONPATH.
    server = StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ))
    async with Client(server, read_timeout_seconds=_PATIENCE_SECONDS) as client:
        served = {tool.name: tool for tool in (await client.list_tools()).tools}
        for tool in manifest["tools"]:
            if tool["name"] not in served or not _takes(served[tool["name"]].input_schema, tool["inputSchema"]):
                raise Unverified(f"the server does not offer {tool['name']} as mcp.json describes it")
        report(f"ok  {len(served)} tools over MCP {client.protocol_version}")
        for step in manifest["verification"]:
            name = step["tool"]
            result = (await client.call_tool(name, step["arguments"])).structured_content or {}
            for field, wanted in step["expect"].items():
                if result.get(field) != wanted:
                    reason = f" ({result['reason']})" if "reason" in result else ""
                    raise Unverified(f"{name} gave {field} {quote(result.get(field))}, not {quote(wanted)}{reason}")
            _require_fit(result, served[name].output_schema or {}, f"the result of {name}")
            report(f"ok  {name}: {', '.join(f'{field} {json.dumps(result[field])}' for field in step['expect'])}")
            if identity := result.get("execution_identity"):
                report(f"    isolation: {', '.join(identity['isolation'])}")


def _takes(served: Json, described: Json) -> bool:
    """With a workspace, a tool may take `path` in place of `source`."""
    properties = dict(served.get("properties", {}))
    if properties.pop("path", None):
        served = served | {"properties": properties, "required": ["source", *served.get("required", ())]}
    return served == described


def _require_fit(instance: object, schema: Json, name: str) -> None:
    if error := best_match(Draft202012Validator(schema).iter_errors(instance)):
        raise Unverified(f"{name} does not fit its schema at {error.json_path}: {error.message[:200]}")
