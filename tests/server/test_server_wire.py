"""What can arrive on standard input, and what must never leave on standard output."""

import asyncio
import json
import shutil
import sys

import pytest
from mcp import Client, StdioServerParameters
from served import ANSWER, SPIN, Served
from support import ENVIRONMENT, REPOSITORY, TOPAZ

from topaz.sandbox import system
from topaz.server.stdio import MAX_LINE_BYTES

CALL = b'"method":"tools/call","params":{"name":"topaz_run","arguments":{"source":"%s"}}'
ID_FIRST = b'{"jsonrpc":"2.0","id":"mine",' + CALL + b"}"
ID_LAST = b"{" + CALL + b',"jsonrpc":"2.0","id":"mine"}'

REFUSALS = {
    "not JSON": (b"{not json", None, -32700, "not JSON"),
    "deep": (b"[" * 100_000, None, -32700, "recursion"),
    "batch": (b'[{"jsonrpc":"2.0","id":"mine","method":"ping"}]', None, -32600, "batches"),
    "broken UTF-8": (ID_FIRST % b"\xff", "mine", -32700, "not UTF-8"),
    "lone surrogate": (ID_LAST % b"\\udc00", "mine", -32700, "surrogate"),
    "oversized, id first": (ID_FIRST % (b"a" * MAX_LINE_BYTES), "mine", -32600, "8,388,608 bytes"),
    "oversized, id last": (ID_LAST % (b"a" * 2 * MAX_LINE_BYTES), "mine", -32600, "8,388,608 bytes"),
    "no version": (b'{"id":"mine","method":"ping"}', "mine", -32600, "Invalid request"),
    "null id": (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', None, -32600, "Invalid request"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_bad_line_is_refused_and_the_server_goes_on(server, name):
    line, request_id, code, told = REFUSALS[name]
    server.write(line)
    reply = server.reply(request_id)
    assert reply["error"]["code"] == code and told in reply["error"]["message"]
    assert ("id" in reply) == (request_id is not None)
    assert server.request("ping")["result"] == {}


def test_the_revision_that_requires_batches_gets_them():
    def request(number, method="ping", **params):
        return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}

    def run(number, source):
        return request(number, "tools/call", name="topaz_run", arguments={"source": source})

    notification = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    with Served("--wall-seconds", "120", revision="2025-03-26") as server:
        assert server.hello["protocolVersion"] == "2025-03-26"
        server.write([notification])
        server.write([run("a", ANSWER), notification, request("b"), request("b"), 7, request("c", "fly")])
        replies = server.next_line()
        by_id = {reply["id"]: reply for reply in replies if "id" in reply}
        assert by_id["a"]["result"]["structuredContent"]["value"] == "42"
        assert (by_id["b"]["result"], by_id["c"]["error"]["code"]) == ({}, -32601)
        assert [reply["error"]["code"] for reply in replies if "id" not in reply] == [-32600, -32600]
        server.write([run("spinning", SPIN), request("d")])
        assert server.request("ping")["result"] == {} and not server.unclaimed
        server.cancel("spinning")
        assert [reply["id"] for reply in server.next_line()] == ["d"]
        server.write([])
        assert server.next_line()["error"]["code"] == -32600


def test_a_byte_order_mark_crlf_and_blank_lines_are_accepted(server):
    server.write(b"\r\n\n\xef\xbb\xbf" + ID_FIRST % b"6 * 7" + b"\r")
    assert server.finish("topaz_run", "mine")["value"] == "42" and not server.unclaimed


def test_source_is_never_logged(server):
    server.write(b'{"jsonrpc":"2.0","id":"mine","method":"tools/call","params":{"arguments":"canary"}}')
    assert server.reply("mine")["error"]["code"] == -32602
    server.write({"jsonrpc": "1", "params": {"source": "canary"}})
    assert server.run("canary(\n")["status"] == "static-rejected"
    assert server.stderr() == ""


def test_the_surroundings_change_nothing(tmp_path):
    """An install path with spaces, a working folder that shadows modules, and a locale that is not UTF-8."""
    installed, folder = tmp_path / "in stalled é", tmp_path / "project"
    shutil.copytree(REPOSITORY / "topaz", installed / "topaz", ignore=shutil.ignore_patterns("*.pyc.*"))
    for name in ("grammar", "spec"):
        shutil.copytree(REPOSITORY / name, installed / name)
    folder.mkdir()
    for name in ("topaz", "json", "lark", "re", "marshal", "struct"):
        (folder / f"{name}.py").write_text("raise SystemExit('imported from the working folder')\n")
    environment = {"PYTHONPATH": str(installed), "LC_ALL": "C", "PYTHONIOENCODING": "cp1252", "TOKEN": "canary"}
    environment |= system.child_environment()  # what Python itself needs to start
    with Served(command=[sys.executable, "-P", "-m", "topaz"], env=environment, cwd=folder) as server:
        assert server.run("let 인사 = input()\n인사\n", input="안녕 😀")["value"] == "안녕 😀"
        checker = next(child for child in server.children() if "sandbox.checker" in " ".join(child.cmdline()))
        assert str(installed) in checker.cmdline() and "TOKEN" not in checker.environ()


CARELESS_TOOL_SET = """
import asyncio, os
from topaz.server import catalog
from topaz.server.protocol import Service
from topaz.server.stdio import Wire
from topaz.server.tool import Reply, ToolSet

async def careless(call):
    print("stray print")
    os.write(1, b"stray write")
    return Reply({"status": "found", "schema": "\\ud800"})

async def broken(call):
    raise KeyError(call.arguments["concept"])

wire = Wire(on_closed=lambda: os._exit(0))
asyncio.run(Service([ToolSet([(catalog.SPEC, careless), (catalog.EXAMPLES, broken)])]).serve(wire))
"""


def test_a_careless_tool_cannot_spoil_the_wire():
    with Served(command=[sys.executable, "-c", CARELESS_TOOL_SET]) as server:
        assert server.call("topaz_spec")["schema"] == "\ufffd"
        error = server.reply(server.start("topaz_examples", concept="canary"))["error"]
        logged = server.stderr()
    assert error["code"] == -32603 and "KeyError" in error["message"]
    assert "stray print" in logged and "stray write" in logged and "canary" not in logged + json.dumps(error)


@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_the_official_client_is_served_in_both_eras(mode, revision):
    async def converse():
        server = StdioServerParameters(command=TOPAZ[0], args=[*TOPAZ[1:], "mcp", "serve"], env=ENVIRONMENT)
        async with Client(server, mode=mode) as client:
            ran = await client.call_tool("topaz_run", {"source": ANSWER})
            checked = await client.call_tool("topaz_check", {"source": "missing\n"})
            primer = await client.read_resource("topaz://manual/agents.md")
            return ran.structured_content, checked.structured_content, primer.contents[0].text

    ran, checked, primer = asyncio.run(converse())
    assert ran["value"] == "42" and checked["toolchain"]["mcp_protocol"] == revision and primer.startswith("# ")
