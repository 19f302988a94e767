"""Other names that open the same file, and files that are held open. Most of this happens only on Windows or macOS."""

import ctypes
import os
import threading

import pytest
from gateway_support import Site, digest

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy

FILES = {".private/s.md": "secret", "pub/a.md": "a", "pub/A long name.md": "long", "not for you/s.md": "secret"}

on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows does this")


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path, FILES)


def short_name(path):
    buffer = ctypes.create_unicode_buffer(1_000)
    assert ctypes.windll.kernel32.GetShortPathNameW(str(path), buffer, len(buffer))
    if (name := os.path.basename(buffer.value)) == path.name:
        pytest.skip("this volume has no short names")
    return name


def scoped(site, folder):
    return Workspace(str(site.root), str(site.data), Policy("write", (folder,)))


@on_windows
@pytest.mark.parametrize("folder", [".private", ".tano"])
def test_a_short_name_does_not_reach_what_is_hidden(site, folder):
    workspace, short = site.open(), short_name(site.root / folder)
    for reach in (workspace.admit, workspace.read, lambda path: workspace.save(path, "x", None, client="", reason="")):
        with pytest.raises(WorkspaceError, match="invalid_path"):
            reach(f"{short}/s.md")
    with pytest.raises(WorkspaceError, match="invalid_path"):
        scoped(site, short)
    assert site.notes() == FILES


@on_windows
def test_a_short_name_is_judged_as_the_real_one(site):
    workspace = scoped(site, "pub")
    assert workspace.admit("pub/" + short_name(site.root / "pub/A long name.md")) == "pub/A long name.md"
    with pytest.raises(WorkspaceError, match="out_of_scope"):
        workspace.admit(short_name(site.root / "not for you") + "/s.md")


@pytest.mark.parametrize("path", ["pub/a.md.", "pub./a.md", "pub /a.md", "new./a.md"])
def test_a_name_that_ends_with_a_dot_or_a_space_is_refused(site, path):
    with pytest.raises(WorkspaceError, match="invalid_path"):
        site.open().admit(path)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot make such a folder")
def test_a_folder_that_really_ends_with_a_dot_is_reached(site):
    site.write({"Tolkien, J. R. R./a.md": "x"})
    assert site.open().admit("Tolkien, J. R. R./b.md") == "Tolkien, J. R. R./b.md"


def test_a_directory_in_another_case_is_the_folder_that_it_opens(site):
    workspace = scoped(site, "PUB")
    if (site.root / "PUB").exists():
        assert sorted(workspace.scan().files) == ["pub/A long name.md", "pub/a.md"]
        assert workspace.admit("Pub/A.MD") == "pub/a.md"
    else:
        assert workspace.scan().files == {}


@on_windows
def test_a_file_that_is_held_open_is_tried_again_and_then_named(site):
    workspace = site.open()
    with open(site.root / "pub/a.md", "rb") as held:
        with pytest.raises(WorkspaceError, match="another program has it open"):
            workspace.save("pub/a.md", "b", digest("a"), client="", reason="")
        letting_go = threading.Timer(0.2, held.close)
        letting_go.start()
        workspace.save("pub/a.md", "b", digest("a"), client="", reason="")
        letting_go.join()
    assert site.read("pub/a.md") == "b" and not list(site.root.rglob("*.tmp"))
