"""How each client wants to be told of a server: `topaz mcp config --client NAME`."""

import json
from collections.abc import Callable
from typing import NamedTuple

from topaz.text import Json


class Client(NamedTuple):
    file: str
    """Where the entry goes."""
    entry: Callable[[list[str]], str]
    """Its text, given the server's command line."""


def _as_json(document: Json) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False)


def common_entry(words: list[str]) -> str:
    return _as_json({"mcpServers": {"topaz": {"command": words[0], "args": words[1:]}}})


def _vscode_entry(words: list[str]) -> str:
    return _as_json({"servers": {"topaz": {"type": "stdio", "command": words[0], "args": words[1:]}}})


def _opencode_entry(words: list[str]) -> str:
    return _as_json({"mcp": {"topaz": {"type": "local", "command": words, "enabled": True}}})


def _codex_entry(words: list[str]) -> str:
    """Without `required`, Codex waits one second for a server, and then goes on without its tools."""
    # JSON's strings and arrays are TOML's too.
    command, args = (json.dumps(value, ensure_ascii=False) for value in (words[0], words[1:]))
    return f"[mcp_servers.topaz]\ncommand = {command}\nargs = {args}\nrequired = true"


CLIENTS = {
    "claude-code": Client("`.mcp.json` in your project", common_entry),
    "claude-desktop": Client("`claude_desktop_config.json` (Settings, Developer, Edit Config)", common_entry),
    "cursor": Client("`.cursor/mcp.json` in your project, or `~/.cursor/mcp.json`", common_entry),
    "vscode": Client("`.vscode/mcp.json` in your project", _vscode_entry),
    "codex": Client("`~/.codex/config.toml`", _codex_entry),
    "gemini": Client("`~/.gemini/settings.json`", common_entry),
    "opencode": Client("`opencode.json` in your project, or `~/.config/opencode/opencode.json`", _opencode_entry),
}
