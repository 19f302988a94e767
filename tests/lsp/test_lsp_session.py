"""`topaz lsp` as a process, through pygls's client and through bare pipes."""

import asyncio
import json
import re
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import psutil
import pytest
from editor_support import covered, edited, position
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient
from pygls.protocol import default_converter
from support import ENVIRONMENT, TOPAZ, write_files

CONVERTER = default_converter()
PATIENCE_SECONDS = 90


class Editor:
    def __init__(self, folder):
        self.folder = folder
        self.client = LanguageClient("test", "1")
        self.texts, self.published, self.version = {}, asyncio.Queue(), 0
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def notify(self, method, **params):
        self.client.protocol.notify(method, CONVERTER.structure(params, types.METHOD_TO_TYPES[method][2]))

    async def request(self, method, **params):
        typed = CONVERTER.structure(params, types.METHOD_TO_TYPES[method][2])
        return CONVERTER.unstructure(await self.client.protocol.send_request_async(method, typed))

    async def ask(self, feature, name, after="", **params):
        text = self.texts[name]
        params |= {"textDocument": {"uri": self.uri(name)}, "position": position(text, text.index(after) + len(after))}
        return await self.request(f"textDocument/{feature}", **params)

    def type(self, name, text):
        self.version += 1
        document = {"uri": self.uri(name), "version": self.version}
        if name in self.texts:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        else:
            self.notify("textDocument/didOpen", textDocument=document | {"languageId": "topaz", "text": text})
        self.texts[name] = text

    async def diagnostics(self, name, until=lambda found: True):
        while True:
            params = await self.published.get()
            found = CONVERTER.unstructure(list(params.diagnostics))
            if params.uri == self.uri(name) and until(found):
                return found


@asynccontextmanager
async def connected(folder, *flags, options=None):
    editor = Editor(folder)
    await editor.client.start_io(*TOPAZ, "lsp", "--stdio", *flags, env=ENVIRONMENT)
    editor.process = editor.client._server
    capabilities = {
        "general": {"positionEncodings": ["utf-8", "utf-16"]},
        "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}},
    }
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            started = await editor.request(
                "initialize", capabilities=capabilities, rootUri=folder.as_uri(), initializationOptions=options
            )
            editor.capabilities = started["capabilities"]
            yield editor
            await editor.client.shutdown_async(None)
            editor.client.exit(None)
            assert await editor.process.wait() == 0
    finally:
        if editor.process.returncode is None:
            editor.process.kill()
        await editor.client.stop()


def test_an_editing_session(tmp_path):
    folder = tmp_path / "내 폴더 #1"
    library = "/// 인사말.\nexport function 인사(이름: string) -> string { 이름 }\n"
    main = 'import 말\nlet 😀="😀"; print(말.인사(😀).trimm())\n'
    write_files(folder, {"말.tpz": library})

    async def session():
        async with connected(folder) as editor:
            assert editor.capabilities["positionEncoding"] == "utf-16"
            editor.type("main.tpz", main)
            (found,) = await editor.diagnostics("main.tpz")
            assert (found["code"], covered(main, found["range"])) == ("TPZ5006", "trimm")

            fixes = await editor.ask("codeAction", "main.tpz", range=found["range"], context={"diagnostics": [found]})
            fixed = edited(main, fixes[0]["edit"]["changes"][editor.uri("main.tpz")])
            assert fixed == main.replace("trimm", "trim")
            editor.type("main.tpz", fixed)
            assert await editor.diagnostics("main.tpz") == []

            shown = await editor.ask("hover", "main.tpz", "말.인")
            assert covered(fixed, shown["range"]) == "인사"
            assert shown["contents"]["value"].startswith("```topaz\n인사: (string) -> string\n```")
            assert shown["contents"]["value"].endswith("인사말.")
            helped = await editor.ask("signatureHelp", "main.tpz", "인사(")
            assert helped["signatures"][0]["label"] == "인사(이름: string) -> string"
            place = await editor.ask("definition", "main.tpz", "말.인")
            assert (place["uri"], covered(library, place["range"])) == (editor.uri("말.tpz"), "인사")
            uses = await editor.ask("references", "main.tpz", "말.인", context={"includeDeclaration": True})
            assert [use["uri"] for use in uses] == [editor.uri("main.tpz"), editor.uri("말.tpz")]
            changes = (await editor.ask("rename", "main.tpz", "말.인", newName="hi"))["changes"]
            assert edited(fixed, changes[editor.uri("main.tpz")]) == fixed.replace("인사", "hi")
            assert edited(library, changes[editor.uri("말.tpz")]) == library.replace("인사(", "hi(")
            with pytest.raises(JsonRpcException, match="a keyword"):
                await editor.ask("rename", "main.tpz", "말.인", newName="if")
            edits = await editor.ask("formatting", "main.tpz", options={"tabSize": 2, "insertSpaces": True})
            assert edited(fixed, edits) == fixed.replace("=", " = ")

            # An unsaved import counts, until its buffer is closed.
            editor.type("말.tpz", "export record 글 { 줄: int }\nexport let 새 = 글 { 줄: 1 }\n")
            assert (await editor.diagnostics("main.tpz"))[0]["code"] == "TPZ3009"
            symbols = await editor.ask("documentSymbol", "말.tpz")
            assert [(one["name"], len(one["children"])) for one in symbols] == [("글", 1), ("새", 0)]
            editor.type("new.tpz", 'import 말\nprint("😀 {말.새.')
            offered = await editor.ask("completion", "new.tpz", "새.")
            assert [(item["label"], item["detail"]) for item in offered["items"]] == [("줄", "int")]
            editor.notify("textDocument/didClose", textDocument={"uri": editor.uri("말.tpz")})
            assert await editor.diagnostics("말.tpz") == []
            await editor.diagnostics("main.tpz", until=lambda found: not found)

            editor.type("untitled:Untitled-1", 'let n = 1\nprint("${n}")\n')
            assert [one["severity"] for one in await editor.diagnostics("untitled:Untitled-1")] == [2]

    asyncio.run(session())


def test_the_profile_and_analyses_that_hang_or_die(tmp_path):
    async def session():
        async with connected(tmp_path, "--timeout", "3", options={"topaz": {"checkProfile": "agent-pack"}}) as editor:
            editor.type("a.tpz", "assert(true)\n")
            assert (await editor.diagnostics("a.tpz"))[0]["data"]["profileRule"] == "agent-pack/no-assert"
            children = psutil.Process(editor.process.pid).children()
            for child in children:
                child.suspend()
            editor.type("a.tpz", "let a = 1\n")
            assert "stopped after 3 seconds" in (await editor.diagnostics("a.tpz"))[0]["message"]
            for child in psutil.Process(editor.process.pid).children():
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            editor.type("a.tpz", "let a = 2\n")
            assert await editor.diagnostics("a.tpz") == []

    asyncio.run(session())


def piped(*messages, tail=b""):
    bodies = [
        message if type(message) is bytes else json.dumps({"jsonrpc": "2.0"} | message).encode() for message in messages
    ]
    data = b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies) + tail
    done = subprocess.run([*TOPAZ, "lsp"], input=data, env=ENVIRONMENT, capture_output=True, timeout=PATIENCE_SECONDS)
    replies = map(json.loads, re.split(rb"Content-Length: .*?\r\n\r\n", done.stdout, flags=re.DOTALL)[1:])
    return done.returncode, {reply.get("id", "notice"): reply for reply in replies}, done.stderr.decode()


def test_every_request_is_answered_even_if_input_ends_at_once():
    start = {"method": "initialize", "params": {"capabilities": {}}}
    document = {"uri": "untitled:a", "languageId": "topaz", "version": 1, "text": "record R { a: int }"}
    status, replies, stderr = piped(
        {**start, "id": 1, "params": {"capabilities": {}, "initializationOptions": {"topaz": {"checkProfile": "x"}}}},
        {**start, "id": 2},
        b"{",
        {"id": 3, "method": "textDocument/unheardOf"},
        {"id": 4, "method": "textDocument/hover", "params": {}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
        {"id": 5, "method": "textDocument/documentSymbol", "params": {"textDocument": {"uri": "untitled:a"}}},
    )
    assert (status, stderr) == (0, "")
    assert [replies[number]["error"]["code"] for number in (1, None, 3, 4)] == [-32602, -32700, -32601, -32602]
    assert [(one["name"], one.get("containerName")) for one in replies[5]["result"]] == [("R", None), ("a", "R")]
    assert replies["notice"]["params"]["diagnostics"] == []


@pytest.mark.parametrize("data", [b'{"jsonrpc": "2.0"}\n', b"Content-Length: 9\r\n\r\n{}"])
def test_broken_framing_ends_with_one_line(data):
    status, _, stderr = piped(tail=data)
    assert status == 1
    assert re.fullmatch(r"topaz: this is not the Language Server Protocol: .*\n", stderr)


def test_without_the_extra_the_message_says_how_to_get_it():
    command = [sys.executable, "-S", "-m", "topaz", "lsp"]
    done = subprocess.run(command, input="", env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 1
    assert "needs the `lsp` extra" in done.stderr
