import errno
import json
import os
import shutil
import time

import pytest
from gateway_support import Site

from topaz.workspace.disk import files
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.identity import identities
from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy


@pytest.fixture
def own(tmp_path, monkeypatch):
    site = Site(tmp_path, {"a.md": "a", "b.md": "b", "dist/x.md": "", ".hidden.md": "", ".tano/views/v.json": "{}"})
    monkeypatch.chdir(site.root)
    return site


def ids(site):
    return {path: seen.id for path, seen in site.open().identities.refresh().files.items() if path[0] != "."}


def test_a_new_manifest_has_the_documented_form_and_rests_while_nothing_changes(own):
    first = own.manifest()
    assert (first["format"], first["revision"], first["workspaceId"]) == (1, 1, own.open().id)
    assert [(it["path"], it["version"]) for it in first["files"]] == [
        (".tano/views/v.json", 1),
        ("a.md", 1),
        ("b.md", 1),
    ]
    assert first["reservedIds"] == sorted(entry["id"] for entry in first["files"])
    os.utime("a.md")
    assert own.command("init").stdout.endswith("2 files: nothing changed\n")
    assert own.manifest() == first
    first["files"][1]["mine"] = 1
    own.write({".tano/identities.json": json.dumps(first | {"extra": True}), "a.md": "A"})
    os.remove("b.md")
    assert own.command("scan").stdout == "1 file: 0 new, 0 moved, 1 changed, 1 deleted\n"
    _, changed, deleted = (second := own.manifest())["files"]
    assert (second["revision"], second["extra"], changed["version"], changed["mine"], deleted["deleted"]) == (
        2,
        True,
        2,
        1,
        True,
    )


def test_ids_follow_a_swap_and_a_save_by_replacement(own):
    before = ids(own)
    for old, new in (("a.md", "t"), ("b.md", "a.md"), ("t", "b.md")):
        os.rename(old, new)
    assert ids(own) == (swapped := {"a.md": before["b.md"], "b.md": before["a.md"]})
    for name in ("a.md", "b.md"):  # the second draft is likely to get the inode that the first save freed
        own.write({"draft": f"saved {name}"})
        os.replace("draft", name)
    assert ids(own) == swapped


def test_a_file_moved_by_copying_keeps_its_id_unless_that_is_ambiguous(own):
    before = ids(own)
    for old, new in (("a.md", "a2.md"), ("b.md", "b2.md"), ("b.md", "b3.md")):
        shutil.copy(old, new)
    os.remove("a.md")
    os.remove("b.md")
    after = ids(own)
    assert after.pop("a2.md") == before["a.md"]
    assert len({*after.values(), *before.values()}) == 4


def test_a_new_file_does_not_inherit_a_deleted_one_s_id_with_its_inode(own):
    before = ids(own)
    os.remove("a.md")
    own.write({"c.md": "other"})
    assert ids(own)["c.md"] not in before.values()
    own.write({"a.md": "a"})
    assert ids(own)["a.md"] not in before.values()


@pytest.mark.skipif(os.name == "nt", reason="its `stat` has no time of change that cannot be set back")
def test_only_what_changed_is_read_even_by_a_new_process(own, monkeypatch):
    time.sleep(0.05)  # a file written this very moment is always read again
    ids(own)
    read, sight = [], identities.sight
    monkeypatch.setattr(identities, "sight", lambda *found: read.append(found[1]) or sight(*found))
    times = os.stat("b.md")
    own.write({"b.md": "B"})
    os.utime("b.md", ns=(times.st_atime_ns, times.st_mtime_ns))
    ids(own)
    assert set(read) == {"b.md"}


def test_a_manifest_entry_exposes_nothing_and_a_lost_manifest_is_not_rebuilt(own):
    manifest = own.manifest()
    for number, path in enumerate((".hidden.md", "../data/x", "dist/x.md")):
        manifest["files"].append({"path": path, "id": f"00000{number}", "hash": "", "version": 1, "deleted": False})
    own.write({".tano/identities.json": json.dumps(manifest)})
    assert [own.open().identities.locate(f"00000{number}")[1] for number in range(3)] == [None] * 3
    os.remove(".tano/identities.json")
    assert "identity_invalid" in own.command("init").stderr
    assert not os.path.exists(".tano/identities.json")


def test_a_folder_that_cannot_be_listed_is_reported_and_keeps_its_ids(own, monkeypatch):
    own.write({"locked/c.md": "c"})
    before, entries = ids(own), files.Folder.entries

    def refusing(folder):
        if folder.location.endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return entries(folder)

    with monkeypatch.context() as patch:  # permissions would not stop a test that runs as root
        patch.setattr(files.Folder, "entries", refusing)
        assert list(own.open().identities.refresh().problems) == ["locked/"]
    assert ids(own) == before


def test_the_log_follows_a_moved_workspace_but_not_a_copy(own, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Windows cannot rename the working folder
    workspace = own.open()
    saved = workspace.save("c.md", "c", None, client="", reason="")
    workspace.store.close()
    shutil.copytree(own.root, tmp_path / "copy")
    os.rename(own.root, tmp_path / "moved")
    copy, moved = (Workspace(str(tmp_path / name), str(own.data), Policy()) for name in ("copy", "moved"))
    assert (copy.activity.all(), [write.id for write in moved.activity.all()]) == ([], [saved.activity_id])
    assert copy.identities.id_at("a.md") == moved.identities.id_at("a.md")
    with pytest.raises(WorkspaceError, match="workspace_changed"):
        workspace.verify()
