"""What each mode and each level of access offers. Each test starts a server of its own."""

import asyncio
import json
import os
import shutil
import sqlite3
import threading
from contextlib import closing

from mcp import Client, StdioServerParameters
from notes_client import ETALONS, NotesServer, environment, note
from support import TOPAZ, write_files

from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy

GRAPH_READERS = {"read_file", "list_files", "get_parents", "get_children", "suggest_metadata"}
SEMANTIC_READERS = {"embed", "chunk_text", "chunk_file", "search_chunks", "suggest_parents"}


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_hints(notes):
    def having(hint):
        return {name for name, tool in notes.tools.items() if tool["annotations"][hint]}

    destructive = {"write_file", "update_metadata", "process_orphans"}
    assert len(notes.tools) == 18
    assert having("readOnlyHint") == SEMANTIC_READERS | GRAPH_READERS
    assert having("destructiveHint") == destructive
    assert having("idempotentHint") == notes.tools.keys() - destructive - {"add_entity"}
    open_world = "embed suggest_metadata suggest_parents index_all add_entity process_orphans"
    open_world += " search_chunks calibrate_cores recalc_signs"
    assert having("openWorldHint") == set(open_world.split())


def test_luca_through_the_official_client_and_a_linked_root(tmp_path, endpoint):
    write_files(tmp_path / "real", {"top.md": "", "a.md": note(parents=["top"], level=4)})
    (tmp_path / "obsidian").symlink_to("real")
    words = [*TOPAZ[1:], "mcp", "serve", "--tools", "notes", "--access", "write", "--data-dir", "data"]
    server = StdioServerParameters(command=TOPAZ[0], args=words, env=environment(endpoint.url), cwd=tmp_path)

    async def talk():
        async with Client(server) as client:

            async def call(tool, **arguments):
                reply = await client.call_tool(tool, arguments)
                return reply.is_error, json.loads(reply.content[0].text)

            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names == GRAPH_READERS | {"write_file", "update_metadata", "index_all"}
            assert await call("get_children", path="top.md") == (False, ["a.md"])
            _, suggested = await call("suggest_metadata", path="a.md")
            assert [suggested[key] for key in ("sign", "sign_source", "semantic_bridges")] == ["", "none", []]
            assert "metrics" not in suggested
            assert (await call("recalc_signs"))[1]["error"] == "unknown_tool"
            for is_error, result in (await call("embed", text="x"), await call("index_all", with_embeddings=True)):
                assert is_error and "prizma" in result["error"]

    asyncio.run(talk())
    assert endpoint.requests == []


def test_read_only_writes_nothing_and_finds_what_others_index(tmp_path, endpoint, shell):
    with NotesServer(tmp_path, endpoint.url, NOUZ_READ_ONLY="Yes") as server:
        server.put({"a.md": note("v(1, 0.3, 0, 1)", level=3)})
        before = files_in(tmp_path)
        assert server.tools.keys() == GRAPH_READERS | SEMANTIC_READERS
        assert "read-only" in server.refusal("write_file", path="b.md", content="x")["error"]
        assert server.call("suggest_metadata", path="a.md")["sign"] == "S"
        assert server.call("search_chunks", query="x")["matches"] == []
        assert files_in(tmp_path) == before

        place = ["--workspace", "my vault", "--data-dir", "data"]
        read_only = environment(endpoint.url, NOUZ_READ_ONLY="1")
        assert shell.topaz("notes", "index", *place, env=read_only).status == 1
        assert shell.topaz("notes", "index", *place, env=read_only | {"NOUZ_CACHE_WRITE": "on"}).status == 0
        assert [match["path"] for match in server.call("search_chunks", query="x")["matches"]] == ["a.md"]


def test_start_up_waits_for_neither_the_index_nor_the_endpoint(tmp_path, endpoint):
    write_files(tmp_path / "my vault", {"a.md": "x"})
    calibrating, released = threading.Event(), threading.Event()
    endpoint.interfere = lambda seen: (calibrating.set() or (released.wait(60) and None)) if endpoint.texts else None
    store = Workspace(str(tmp_path / "my vault"), str(tmp_path / "data"), Policy("write")).store
    with store.transaction():  # no scan can finish
        server = NotesServer(tmp_path, endpoint.url)
    with server:
        assert calibrating.wait(60) and endpoint.texts == list(ETALONS.values())
        assert server.signs() == {"a.md": ""}
    released.set()


def test_sloi_under_review_and_in_one_folder(tmp_path, endpoint, shell):
    files = {
        "in/core.md": note(type="core", level=1),
        "in/group.md": note(type="module", level=3, parents=["core"]),
        "in/idea.md": note("v(0, 1, 0, 1)", type="quant", level=4, parents=["group"]),
        "in/untyped.md": note(level=4),
        "out/secret.md": "secret",
    }
    write_files(tmp_path / "my vault", files)
    place = ["--workspace", "my vault", "--data-dir", "data"]
    assert shell.topaz("workspace", "init", *place).status == 0
    with NotesServer(tmp_path, endpoint.url, "sloi", ("--directory", "in")) as server:

        def errors(path, **context):
            return [error["type"] for error in server.call("suggest_metadata", path=path, context=context)["errors"]]

        assert (errors("in/idea.md"), errors("in/group.md")) == ([], ["skip_error"])
        assert errors("in/idea.md", parents=["untyped"]) == ["skip_error"]
        assert errors("in/untyped.md", parents=["group"]) == ["level_error"]
        assert errors("in/untyped.md", parents=["group"], type="quant") == []
        server.call("recalc_signs")
        assert server.call("recalc_core_mix") == {"updated": 1}

        assert server.embed_all()["indexed"] == 4 and "secret" not in endpoint.texts
        assert server.path_fault("read_file", path="out/secret.md") == "out_of_scope"

        queued = server.call("update_metadata", path="in/core.md", metadata={"sign": "S"})
        added = server.call("add_entity", path="in/new/a.md", content="x")
        assert queued["status"] == added["status"] == "awaiting_review"
        assert server.text("in/core.md") == files["in/core.md"] and not (server.vault / "in/new").exists()
        assert shell.topaz("workspace", "accept", queued["proposal_id"], *place).status == 0
        assert server.signs()["in/core.md"] == "S"


def test_under_review_a_batch_is_queued_once_and_a_cycle_is_not_accepted(tmp_path, endpoint, shell):
    write_files(tmp_path / "my vault", {"a.md": "A.\n", "b.md": "B.\n"})
    place = ["--workspace", "my vault", "--data-dir", "data"]
    assert shell.topaz("workspace", "init", *place).status == 0
    with NotesServer(tmp_path, endpoint.url, flags=()) as server:
        first = server.call("process_orphans")
        server.put({"a.md": "A, edited.\n"})
        again = server.call("process_orphans")
        assert [row["proposal_id"] for row in first["orphans"]] == [row["proposal_id"] for row in again["orphans"]]
        one, twice, other = (
            server.call("update_metadata", path=f"{child}.md", metadata={"parents": [parent]})["proposal_id"]
            for child, parent in ("ab", "ab", "ba")
        )
        assert one == twice
        assert [shell.topaz("workspace", "accept", it, *place).status for it in (first["operation_id"], one)] == [0, 0]
        refused = shell.topaz("workspace", "accept", other, *place)
        assert (refused.status, "cycle" in refused.stderr) == (1, True)
        assert server.text("a.md") == "---\nlevel: 5\nsign: n\nparents:\n- b\n---\nA, edited.\n"
        assert "parents" not in server.text("b.md")

        # The store is whole between calls, and a new one is begun if it is deleted.
        [store] = (it for it in (tmp_path / "data/stores").glob("*.sqlite*") if it.suffix != ".lock")
        with closing(sqlite3.connect(shutil.copy(store, tmp_path / "copy"))) as copy:
            assert copy.execute("SELECT count(*) FROM proposals").fetchone() == (4,)
        if os.name != "nt":  # where an open file cannot be deleted
            shutil.rmtree(tmp_path / "data")
            late = server.call("update_metadata", path="b.md", metadata={"status": "late"})["proposal_id"]
            assert shell.topaz("workspace", "accept", late, *place).status == 0
            assert server.embed_all()["indexed"] == 2
