"""`topaz lsp` as a process, through pygls's client and through bare pipes."""

import asyncio
import json
import re
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import PurePosixPath

import psutil
import pytest
from editor_support import covered, edited, position
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient
from pygls.protocol import default_converter
from support import ENVIRONMENT, TOPAZ, analyze, write_files

CONVERTER = default_converter()
PATIENCE_SECONDS = 90


class Editor:
    def __init__(self, folder):
        self.folder = folder
        self.client = LanguageClient("test", "1")
        self.texts, self.published, self.version = {}, asyncio.Queue(), 0
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: self.published.put_nowait(params))
        self.registered = asyncio.Queue()
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: self.registered.put_nowait(params))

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
        "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}},
        "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}},
    }
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            started = await editor.request(
                "initialize", capabilities=capabilities, rootUri=folder.as_uri(), initializationOptions=options
            )
            editor.capabilities = started["capabilities"]
            editor.notify("initialized")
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


def test_files_are_watched_and_no_answer_outlives_its_texts(tmp_path):
    write_files(tmp_path, {"util.tpz": "export let one = 1\n"})

    async def session():
        async with connected(tmp_path) as editor:
            (registration,) = (await editor.registered.get()).registrations
            assert registration.method == "workspace/didChangeWatchedFiles"
            patterns = [one["globPattern"] for one in registration.register_options["watchers"] if "kind" not in one]
            for name in ("util.tpz", "topaz.toml", "topaz.lock"):
                assert any(PurePosixPath("project", name).match(pattern) for pattern in patterns)

            editor.type("main.tpz", "import util { one, two }\nlet sum = one + two\n")
            assert (await editor.diagnostics("main.tpz"))[0]["code"] == "TPZ3009"
            assert "one: int" in (await editor.ask("hover", "main.tpz", "= o"))["contents"]["value"]
            write_files(tmp_path, {"util.tpz": "export let one = 1.0\nexport let two = 2.0\n"})
            assert "one: float" in (await editor.ask("hover", "main.tpz", "= o"))["contents"]["value"]
            editor.notify("workspace/didChangeWatchedFiles", changes=[{"uri": editor.uri("util.tpz"), "type": 2}])
            assert await editor.diagnostics("main.tpz") == []

    asyncio.run(session())


def test_positions_are_the_editors_own(tmp_path):
    main = 'import util { two }\n// one\rtwo\nlet  a=two\nprint("{b}")\n'
    other = "import util { two }\r\nexport let four = two * 2\r\n"
    write_files(tmp_path, {"util.tpz": "export let two = 2\n", "other.tpz": "\ufeff" + other})

    async def session():
        async with connected(tmp_path) as editor:
            editor.type("main.tpz", main)
            assert covered(main, (await editor.diagnostics("main.tpz"))[0]["range"]) == "b"
            assert covered(main, (await editor.ask("hover", "main.tpz", "a=t"))["range"]) == "two"
            edits = await editor.ask("formatting", "main.tpz", options={"tabSize": 4, "insertSpaces": True})
            assert edited(main, edits) == main.replace("let  a=two", "let a = two")
            # The editor opens a file to edit it, and drops its byte-order mark as it does.
            changes = (await editor.ask("rename", "main.tpz", "a=t", newName="pair"))["changes"]
            assert edited(other, changes[editor.uri("other.tpz")]) == other.replace("two", "pair")

    asyncio.run(session())


def test_requests_for_an_older_text_are_dropped(tmp_path):
    async def session():
        async with connected(tmp_path) as editor:
            editor.type("a.tpz", "let old = 1\n")
            await editor.ask("hover", "a.tpz", "let o")
            children = psutil.Process(editor.process.pid).children()
            for child in children:
                child.suspend()
            features = ("hover", "hover", "completion")
            asked = [asyncio.create_task(editor.ask(feature, "a.tpz", "let o")) for feature in features]
            await asyncio.sleep(0)
            editor.type("a.tpz", "let other = 2\n")
            with pytest.raises(JsonRpcException):  # once this is answered, the server has read the change
                await editor.client.protocol.send_request_async("unheardOf", {})
            for child in children:
                child.resume()
            begun, waiting, completion = await asyncio.gather(*asked, return_exceptions=True)
            assert "old: int" in begun["contents"]["value"]
            assert (waiting.code, completion["items"]) == (-32801, [])

    asyncio.run(session())


def test_colours_hints_symbols_and_actions(tmp_path):
    write_files(tmp_path, {"util.tpz": "export function twice(n: int) -> int { n * 2 }\n"})
    main = 'let n = twice(0xFF)\nprint("{n}" + "{[n].len()}")\n'
    everything = {"start": position(main, 0), "end": position(main, len(main))}

    async def session():
        async with connected(tmp_path) as editor:
            editor.type("main.tpz", main)
            found = await editor.diagnostics("main.tpz")
            analysis = analyze(main)
            assert [one["code"] for one in found] == [one.code for one in (*analysis.diagnostics, *analysis.warnings)]
            assert len(found) >= 3

            for kind, title in (("source.fixAll", "apply every fix"), ("quickfix", "import `twice` from `util`")):
                context = {"diagnostics": [], "only": [kind]}
                actions = await editor.ask("codeAction", "main.tpz", range=everything, context=context)
                (action,) = (action for action in actions if action["title"].startswith(title))
                editor.type("main.tpz", edited(editor.texts["main.tpz"], *action["edit"]["changes"].values()))
            assert editor.texts["main.tpz"].startswith("import util { twice }\n\nlet n = twice(255)\n")
            await editor.diagnostics("main.tpz", until=lambda found: not found)

            lines = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}
            assert [hint["label"] for hint in await editor.ask("inlayHint", "main.tpz", range=lines)] == [": int"]
            assert len(await editor.ask("documentHighlight", "main.tpz", "let n")) == 3
            (symbol,) = await editor.request("workspace/symbol", query="twc")
            assert (symbol["name"], symbol["location"]["uri"]) == ("twice", editor.uri("util.tpz"))
            legend = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
            data = (await editor.ask("semanticTokens/full", "main.tpz"))["data"]
            assert [legend[number] for number in data[3:15:5]] == ["keyword", "namespace", "function"]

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


def test_after_shutdown_only_exit_is_taken():
    status, replies, stderr = piped(
        {"id": 1, "method": "initialize", "params": {}},
        {"id": 2, "method": "shutdown"},
        {"id": 3, "method": "workspace/symbol", "params": {"query": ""}},
        {"method": "exit"},
    )
    assert (status, stderr) == (0, "")
    assert replies[1]["result"]["capabilities"]["hoverProvider"]
    assert (replies[2]["result"], replies[3]["error"]["code"]) == (None, -32600)


def test_exit_without_shutdown_fails():
    status, replies, stderr = piped({"id": 1, "method": "initialize"}, {"method": "initialized"}, {"method": "exit"})
    assert (status, list(replies), stderr) == (1, [1], "")
    assert "capabilities" in replies[1]["result"]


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
