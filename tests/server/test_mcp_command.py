import json
import os
import sys
import tomllib

import pytest
from support import REPOSITORY, TOPAZ

from topaz.server.manifest import manifest, manifest_text
from topaz.server.verify import Unverified, verify


def test_the_manifest_is_not_stale():
    written = (REPOSITORY / "mcp.json").read_text(encoding="utf-8")
    assert written == manifest_text(), "run: python -m topaz.server.manifest > mcp.json"


def test_verify_makes_the_four_calls(shell):
    done = shell.topaz("mcp", "verify")
    assert (done.status, done.stderr) == (0, "")
    assert done.stdout.count("ok  topaz_") == 4 and 'value "42"' in done.stdout


def test_verify_fails_on_a_wrong_answer():
    step = {"tool": "topaz_run", "arguments": {"source": "41\n"}, "expect": {"value": "42"}}
    with pytest.raises(Unverified, match="topaz_run gave value '41', not '42'"):
        verify([*TOPAZ, "mcp", "serve"], manifest() | {"verification": [step]}, print)


def test_verify_fails_on_a_server_that_does_not_start():
    with pytest.raises(Unverified, match="no conversation"):
        verify([sys.executable, "-S", "-c", ""], manifest(), print)


def test_config_has_an_absolute_command_and_the_flags_given(shell):
    done = shell.topaz("mcp", "config", "--memory-mib=64", "--require-isolation", "--run-slots", "2")
    entry = json.loads(done.stdout)["mcpServers"]["topaz"]
    assert os.path.isabs(entry["command"]) and os.access(entry["command"], os.X_OK)
    assert entry["args"][entry["args"].index("mcp") :] == ["mcp", "serve", "--memory-mib", "64", "--require-isolation"]


@pytest.mark.parametrize(
    ("client", "parse", "key", "more"),
    [
        ("claude-code", json.loads, "mcpServers", {}),
        ("claude-desktop", json.loads, "mcpServers", {}),
        ("cursor", json.loads, "mcpServers", {}),
        ("gemini", json.loads, "mcpServers", {}),
        ("vscode", json.loads, "servers", {"type": "stdio"}),
        ("codex", tomllib.loads, "mcp_servers", {"required": True}),
        ("opencode", json.loads, "mcp", {"type": "local", "enabled": True}),
    ],
)
def test_config_has_each_clients_format(shell, client, parse, key, more):
    awkward = 'a "b" \\ 값😀'
    done = shell.topaz("mcp", "config", "--client", client, "--tools", "notes", "--directory", awkward)
    entry = parse(done.stdout)[key]["topaz"]
    words = entry.pop("command") if client == "opencode" else [entry.pop("command"), *entry.pop("args")]
    assert words[-6:] == ["mcp", "serve", "--tools", "notes", "--directory", awkward] and os.path.isabs(words[0])
    assert entry == more and "add this to" in done.stderr


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ([], "serve|verify|config"),
        (["serve", "--port", "1"], "no flag `--port`"),
        (["serve", "--compiler", "gcc"], "'gcc'"),
        (["serve", "--wall-seconds", "nan"], "time limit"),
        (["serve", "--run-slots", "0"], "run slots"),
        (["config", "--client", "emacs"], "'claude-code'"),
        (["serve", "--client", "codex"], "`topaz mcp config`"),
    ],
)
def test_a_usage_error_is_named(shell, words, told):
    done = shell.topaz("mcp", *words)
    assert (done.status, done.stdout) == (1, "") and done.stderr.startswith("topaz: ") and told in done.stderr
