import json
import os
import shutil
import subprocess
import sys
import threading

import pytest
from gateway_support import Site, digest, new_id
from support import ENVIRONMENT, Shell

from topaz.workspace.disk.files import Files
from topaz.workspace.errors import WorkspaceError

INVALID = [
    "../a.md",
    "/a.md",
    "a//b.md",
    ".git/a.md",
    "a/./b.md",
    "a\\b.md",
    " a.md",
    "a./b.md",
    "CON.md",
    "a/lpt1/b.md",
]


@pytest.mark.parametrize("path", [*INVALID, "a\0.md", "a\n.md", "a:b.md", "", "😀" * 109 + ".md", ".tano/rules/a.md"])
def test_an_invalid_path_is_refused_by_every_tool(gateway, path):
    assert gateway.refusal("read_document", path=path) == "invalid_path"
    assert gateway.refusal("create_document", path=path, content="") == "invalid_path"
    edit = {"path": path, "content": "", "reason": "r", "expectedHash": None}
    assert gateway.refusal("propose_changes", operationId=new_id(), edits=[edit]) == "invalid_path"


def test_a_scope_holds_for_lists_reads_proposals_and_history(gateway, narrow, site):
    site.write({"papers/in.md": "in", "papers2/out.md": "out", "papers.md": "out"})
    assert all(path.startswith("papers/") for path in narrow.files())
    assert all(file["path"].startswith("papers/") for file in narrow.ask("list_documents")["files"])
    other_case = [] if (site.root / "Papers").exists() else ["Papers/in.md"]  # some systems take it for `papers`
    for path in ("papers2/out.md", "papers.md", *other_case):
        assert narrow.refusal("read_document", path=path) == "out_of_scope"
    wide = gateway.propose({"papers/in.md": "1", "papers2/out.md": "2"})
    write = gateway.ask("create_document", path="papers2/new.md", content="")["activityId"]
    own = narrow.propose({"papers/in.md": "3"})
    assert narrow.refusal("get_operation", operationId=wide["operationId"]) == "out_of_scope"
    assert narrow.refusal("get_proposal", operationId=wide["items"][1]["proposalId"]) == "out_of_scope"
    assert narrow.refusal("read_activity", id=write) == "out_of_scope"
    listed = {item["id"] for item in narrow.ask("list_activity")["items"]}
    assert listed & {wide["operationId"], write, own["operationId"]} == {own["operationId"]}

    os.rename(site.root / "papers/in.md", site.root / "papers2/in.md")
    assert narrow.refusal("read_file", fileId=own["items"][0]["proposal"]["fileId"]) == "out_of_scope"
    assert narrow.refusal("get_operation", operationId=own["operationId"]) == "out_of_scope"


def test_links_and_special_files_are_out_of_reach(gateway, site, tmp_path):
    (tmp_path / "secret.md").write_text("secret")
    site.write({"links/real.md": "real", "links/swapped.md": "mine"})
    swapped = gateway.files("links/")["links/swapped.md"]["fileId"]
    os.remove(site.root / "links/swapped.md")
    for name, target in {"swapped.md": tmp_path / "secret.md", "folder": tmp_path, "inner.md": "real.md"}.items():
        os.symlink(target, site.root / "links" / name)
    os.mkfifo(site.root / "links/pipe.md")
    assert list(gateway.files("links/")) == ["links/real.md"]
    assert gateway.refusal("read_file", fileId=swapped) == "symlink"
    assert gateway.refusal("read_document", path="links/pipe.md") == "unsupported_format"
    for path in ("links/swapped.md", "links/folder/secret.md", "links/inner.md"):
        assert gateway.refusal("read_document", path=path) == "symlink"
        assert gateway.refusal("write_document", path=path, content="", expectedHash=digest("secret")) == "symlink"
        assert gateway.refusal("create_document", path=path, content="") == "symlink"


def test_a_link_swapped_in_during_a_call_is_never_followed(tmp_path):
    root, outside = tmp_path / "root", tmp_path / "outside"
    for folder, text in ((root / "real", "inside"), (outside, "secret")):
        folder.mkdir(parents=True)
        (folder / "a.md").write_text(text)
    os.symlink(outside, root / "link")
    stop = threading.Event()

    def swap():
        while not stop.is_set():
            for name in ("real", "link"):
                os.rename(root / name, root / "d")
                os.rename(root / "d", root / name)

    files, outcomes = Files(str(root)), set()
    swapper = threading.Thread(target=swap)
    swapper.start()
    try:
        attempts = 0
        while (attempts := attempts + 1) < 1000 or not {"inside", "symlink"} <= outcomes:
            assert attempts < 200_000
            try:
                outcomes.add(files.read("d/a.md").text)
                files.commit("d/a.md", b"overwritten", digest("secret"))
            except WorkspaceError as error:
                outcomes.add(error.code)
    finally:
        stop.set()
        swapper.join()
    assert "secret" not in outcomes
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"a.md": "secret"}


def test_a_read_only_server_notices_what_happens_to_its_workspace(tmp_path, monkeypatch):
    site = Site(tmp_path, {"a.md": "a"})
    monkeypatch.setitem(ENVIRONMENT, "NOUZ_READ_ONLY", "Yes")
    with site.serve("--access", "write", "--tools", "gateway") as served:
        assert len(served.tools) == 18
        edit = served.edit("a.md", "b")
        assert served.refusal("propose_changes", operationId=new_id(), edits=[edit]) == "access_denied"
        assert served.refusal("create_document", path="b.md", content="") == "access_denied"

        manifest, config = site.manifest(), site.read(".tano/config.json")
        twice = manifest | {"files": manifest["files"] * 2}
        for damaged in ("{", json.dumps(twice), json.dumps(manifest | {"workspaceId": new_id()})):
            site.write({".tano/identities.json": damaged})
            assert (
                served.refusal("query_files")
                == served.refusal("read_file", fileId=edit["fileId"])
                == "identity_invalid"
            )
            assert site.read(".tano/identities.json") == damaged
        assert served.ask("read_document", path="a.md")["content"] == "a"

        for text, code in (
            (json.dumps({"id": new_id()}), "workspace_changed"),
            (config.replace('"format": 1', '"format": 2'), "workspace_format"),
            ("", "workspace_uninitialized"),
        ):
            site.write({".tano/config.json": text})
            assert served.refusal("read_document", path="a.md") == code
        site.write({".tano/config.json": config})
        os.rename(site.root, tmp_path / "old")
        shutil.copytree(tmp_path / "old", site.root)
        assert served.refusal("read_document", path="a.md") == "workspace_changed"


def test_bad_flags_end_the_server_with_their_cause(tmp_path):
    site = Site(tmp_path)
    os.symlink(site.root, tmp_path / "link")
    (tmp_path / "plain").mkdir()
    for flags, cause in (
        (["--workspace", "plain"], "topaz workspace init"),
        (["--workspace", "link"], "symbolic link"),
        (["--workspace", site.root, "--data-dir", "link/store"], "inside the workspace"),
        (["--workspace", site.root, "--data-dir", "MY PROJECT/store"], "inside the workspace"),
        (["--workspace", site.root, "--directory", "papers/"], "--directory"),
        (["--workspace", site.root, "--object-type", "Task"], "--object-type"),
        (["--tools", "language,files"], "no tool set `files`"),
        (["--tools", "gateway"], "--workspace"),
    ):
        done = Shell(tmp_path).topaz("mcp", "serve", "--data-dir", site.data, *flags)
        assert (done.status, done.stdout, cause in done.stderr) == (1, "", True), done.stderr


def test_a_client_entry_has_absolute_folders(shell):
    done = shell.topaz("mcp", "config", "--workspace", ".", "--directory", "a", "--directory", "b")
    words = json.loads(done.stdout)["mcpServers"]["topaz"]["args"]
    assert words[-6:] == ["--workspace", str(shell.folder), "--directory", "a", "--directory", "b"]


def test_a_plain_server_loads_no_workspace_code():
    command = [sys.executable, "-X", "importtime", "-m", "topaz", "mcp", "serve"]
    imports = subprocess.run(command, env=ENVIRONMENT, input="", capture_output=True, text=True, timeout=120).stderr
    assert "topaz.server.protocol" in imports
    assert "workspace" not in imports


def test_history_stays_out_of_scope_when_its_file_has_left(gateway, narrow, site):
    site.write({"papers/left.md": "1\n2\n", "private/keep.md": ""})
    edited, created = narrow.propose({"papers/left.md": "one\n2\n"}), narrow.propose({"papers/made.md": "made"})
    written = gateway.ask("create_document", path="papers/direct.md", content="direct")["activityId"]
    assert site.command("accept", created["operationId"]).status == 0
    for name in ("left.md", "made.md", "direct.md"):
        os.rename(site.root / "papers" / name, site.root / "private" / name)
    site.write({"private/left.md": "1\nsecret\n"})
    assert site.command("accept", edited["operationId"]).status == 0
    assert (site.command("undo", written).status, (site.root / "private/direct.md").exists()) == (0, False)

    def assert_hidden():
        ids = {edited["operationId"], created["operationId"]}
        assert {narrow.refusal("get_operation", operationId=it) for it in ids} == {"out_of_scope"}
        assert narrow.refusal("read_activity", id=written) == "out_of_scope"
        assert not {item["id"] for item in narrow.ask("list_activity")["items"]} & {*ids, written}

    assert_hidden()
    for name in ("left.md", "made.md"):
        os.remove(site.root / "private" / name)
    assert_hidden()
    site.write({"private/left.md": "a new file, which takes the tombstone's place"})
    assert narrow.refusal("get_operation", operationId=edited["operationId"]) == "out_of_scope"
