"""Builds `mcp.json` from the server's own schemas and limits: `python -m topaz.server.manifest > mcp.json`."""

import json
import sys

from topaz.installation import LANGUAGE_MODE, VERSION
from topaz.sandbox import limits
from topaz.server import arguments, catalog
from topaz.text import Json

_VERIFICATION = [
    {
        "tool": "topaz_spec",
        "arguments": {"section": "The everyday working set"},
        "expect": {"status": "found", "heading": "The everyday working set"},
    },
    {"tool": "topaz_examples", "arguments": {"concept": "function"}, "expect": {"status": "found"}},
    {
        "tool": "topaz_check",
        "arguments": {"source": "function main() -> int { 42 }\n"},
        "expect": {"status": "clean", "diagnostics": []},
    },
    {
        "tool": "topaz_run",
        "arguments": {"source": "let answer = 40 + 2\nanswer\n"},
        "expect": {"status": "completed", "value": "42"},
    },
]


def manifest() -> Json:
    defaults = limits.Limits()
    tools = [catalog.SPEC, catalog.EXAMPLES, catalog.CHECK, catalog.run_tool(defaults)]
    return {
        "schema": "topaz.mcp-manifest/v1",
        "name": "topaz-mcp",
        "version": VERSION,
        "language": LANGUAGE_MODE,
        "transport": "stdio",
        "command": "topaz",
        "args": ["mcp", "serve"],
        "tools": [
            {"name": tool.name, "description": tool.description, "inputSchema": tool.listing()["inputSchema"]}
            for tool in tools
        ],
        "limits": {
            "wall_clock_millis": round(defaults.seconds * 1000),
            "output_byte_limit": defaults.output_bytes,
            "memory_byte_limit": defaults.memory_bytes,
            "concurrent_run_limit": limits.DEFAULT_RUN_SLOTS,
            "source_byte_limit": arguments.SOURCE_BYTES,
            "input_byte_limit": arguments.INPUT_BYTES,
            "file_count_limit": arguments.MOST_FILES,
            "files_byte_limit": arguments.FILES_BYTES,
            "diagnostic_limit": limits.MOST_FINDINGS_SENT,
        },
        "verification": _VERIFICATION,
    }


def manifest_text() -> str:
    return json.dumps(manifest(), indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(manifest_text().encode())
