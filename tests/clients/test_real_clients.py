"""Real MCP clients check and run a program, set up with the entry that `topaz mcp config` prints for them.

`make test-clients` installs them from npm. Each has an empty home folder, talks only to `MockModel`, and has its
telemetry and update checks switched off.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest
from mock_model import MockModel
from support import write_files

from topaz.cli.mcp import TOOL_SETS

pytestmark = pytest.mark.clients

CALLS = [
    ("topaz_check", {"source": "missing\n"}),
    ("topaz_run", {"source": "var n = 6\nn * 7\n", "fix": True}),
]


@pytest.fixture
def model():
    with MockModel(CALLS) as model:
        yield model
        model.shutdown()


@pytest.fixture(params=["language", ",".join(TOOL_SETS)])
def entry_for(request, shell, tmp_path_factory):
    """A client may reject a whole server over one schema, so each is also tried with every tool set."""
    flags = ["--wall-seconds", "60"]
    if request.param != "language":
        place = ["--workspace", tmp_path_factory.mktemp("workspace"), "--data-dir", tmp_path_factory.mktemp("data")]
        assert shell.topaz("workspace", "init", *place).status == 0
        flags += [*place, "--tools", request.param]
    return lambda client: shell.topaz("mcp", "config", "--client", client, *flags).stdout


def start(program, words, home, model, **variables):
    command = Path(os.environ["TOPAZ_CLIENTS"], "node_modules", program)
    proxy = {"HTTP_PROXY": model.url, "HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1"}
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "DO_NOT_TRACK": "1", **proxy, **variables}
    pipes = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
    done = subprocess.run([command, *words], cwd=home, env=environment, timeout=240, **pipes)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_answered(results):
    checked, ran = (json.JSONDecoder().raw_decode(text, text.index("{"))[0] for text in results)
    assert (checked["status"], checked["diagnostics"][0]["code"]) == ("diagnostics", "TPZ5002")
    assert (ran["status"], ran["value"], ran["fixes_applied"]) == ("completed", "42", 1)


def test_codex(entry_for, model, tmp_path):
    settings = f"""\
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features = {{ apps = false, plugins = false, daemon_auto_start = false, daemon_updates = false }}
model_providers.mock = {{ name = "mock", base_url = "{model.url}/v1", wire_api = "responses" }}
"""
    write_files(tmp_path, {".codex/config.toml": settings + entry_for("codex")})
    start(".bin/codex", ["exec", "--skip-git-repo-check", "--ephemeral", "Go."], tmp_path, model)
    assert_answered(model.results)


def test_gemini(entry_for, model, tmp_path):
    settings = json.loads(entry_for("gemini")) | {
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
    }
    settings["mcpServers"]["topaz"]["trust"] = True  # nobody is there to confirm a call
    write_files(tmp_path, {".gemini/settings.json": json.dumps(settings)})
    variables = {"GEMINI_API_KEY": "mock", "GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    start(".bin/gemini", ["--model", "gemini-2.5-pro", "--prompt", "Go."], tmp_path, model, **variables)
    assert_answered(model.results)


def test_opencode(entry_for, model, tmp_path):
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{model.url}/v1"}, "models": {"mock": {}}}
    settings = json.loads(entry_for("opencode")) | {
        "autoupdate": False,
        "share": "disabled",
        "enabled_providers": ["mock"],
        "provider": {"mock": provider},
        "model": "mock/mock",
    }
    write_files(tmp_path, {"opencode.json": json.dumps(settings)})
    switches = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    variables = {f"OPENCODE_DISABLE_{name}": "1" for name in switches} | {"npm_config_offline": "true"}
    start("opencode-linux-x64/bin/opencode", ["run", "Go."], tmp_path, model, **variables)
    assert_answered(model.results)


def test_inspector(entry_for, model, tmp_path):
    """It has no model: each call is a command."""
    write_files(tmp_path, {"servers.json": entry_for("claude-desktop")})
    results = []
    for tool, arguments in CALLS:
        words = ["--cli", "--config", "servers.json", "--server", "topaz", "--method", "tools/call"]
        words += ["--tool-name", tool, "--tool-args-json", json.dumps(arguments)]
        results.append(json.loads(start(".bin/mcp-inspector", words, tmp_path, model))["content"][0]["text"])
    assert_answered(results)
