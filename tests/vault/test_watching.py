"""A watched folder is walked again after every kind of change, and otherwise not."""

import os
import shutil

import pytest
from support import write_files

from topaz.workspace.disk import watching
from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy


@pytest.fixture
def watched(tmp_path):
    write_files(tmp_path, {"vault/a/b/note.md": "one", "outside/c/far.md": "far"})
    workspace = Workspace(str(tmp_path / "vault"), str(tmp_path / "data"), Policy("read"))
    watch = watching.Watch(workspace.root, workspace.scan)
    if watch.scan() is not watch.scan():
        pytest.skip("this system or disk does not report changes")
    return workspace, watch


def test_each_change_shows_in_the_very_next_scan(watched, tmp_path):
    workspace, watch = watched
    vault = tmp_path / "vault"
    with open(vault / "a/b/note.md", "a") as kept_open:
        changes = [
            lambda: (kept_open.write("more"), kept_open.flush()),
            lambda: os.utime(vault / "a/b/note.md", (1, 1)),
            lambda: write_files(vault, {"new/deep/note.md": ""}),
            lambda: write_files(vault, {"new/deep/note.md": "in a folder that is new"}),
            lambda: (tmp_path / "outside").rename(vault / "moved in"),
            lambda: write_files(vault, {"moved in/c/far.md": "in a folder that was moved"}),
            lambda: (vault / "a/b").rename(tmp_path / "moved out"),
            lambda: shutil.rmtree(vault / "new"),
        ]
        for change in changes:
            before = watch.scan()
            change()
            assert watch.scan().files == workspace.scan().files != before.files
            assert watch.scan() is watch.scan()


def test_a_note_that_can_change_unseen_is_looked_at_every_time(watched, tmp_path):
    _, watch = watched
    os.link(tmp_path / "outside/c/far.md", tmp_path / "vault/far.md")
    assert watch.scan().files["far.md"].size == 3
    (tmp_path / "outside/c/far.md").write_text("longer")
    assert watch.scan().files["far.md"].size == 6


@pytest.mark.parametrize(("name", "value"), [("_LOCAL_FILE_SYSTEMS", ()), ("_TRUSTED_SECONDS", -1)])
def test_it_walks_on_a_disk_that_may_be_remote_and_when_its_scan_is_old(watched, monkeypatch, name, value):
    _, watch = watched
    monkeypatch.setattr(watching, name, value)
    assert watch.scan(afresh=True) is not watch.scan()
