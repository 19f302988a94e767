import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from library_calls import call, err, ok
from support import ENVIRONMENT, write_files

from topaz.runtime.atomic import write_atomically
from topaz.runtime.disk import DiskFiles, PackageFiles
from topaz.runtime.memory_files import MemoryFiles
from topaz.runtime.render import render

DISK = SimpleNamespace(files=DiskFiles())
NOT_PERMITTED = "not permitted by package fs capabilities"
OUTSIDE = "resolves outside package fs capabilities"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def package(folder):
    write_files(folder, {"pkg/in/a": "A", "pkg/inner/b": "B", "pkg/out/c": "C", "pkg/both/d": "D", "private/e": "E"})
    links = {"in/leak": "private/e", "out/away": "private", "out/dangling": "private/new", "linked": "private"}
    for link, target in (links | {"both/to-read-only": "pkg/in/a", "in/alias": "pkg/in/a"}).items():
        (folder / "pkg" / link).symlink_to(folder / target)
    return SimpleNamespace(files=PackageFiles("pkg", ["in", "both", "linked"], ["out/", "./both"]))


def test_real_files_keep_their_bytes(folder):
    text = "\ufeffa\r\n한글"
    ok(call("FS.writeText", DISK, "메모 1.txt", text))
    assert (folder / "메모 1.txt").read_bytes() == text.encode()
    assert ok(call("FS.readText", DISK, ok(call("Path.from", "./메모 1.txt")))) == text


@pytest.mark.parametrize(
    "member, arguments, payload",
    [
        ("FS.readText", ["missing"], "cannot open `missing`: not found"),
        ("FS.readText", ["a\0b"], "cannot open `a\0b`: not found"),
        ("FS.readText", ["latin"], "stream did not contain valid UTF-8"),
        ("FS.readText", ["."], "Is a directory (os error 21)"),
        ("FS.writeText", ["missing/a", ""], "cannot open `missing/a`: not found"),
        ("FS.writeText", ["", ""], "cannot open ``: not found"),
        ("FS.writeText", [".", ""], "Is a directory (os error 21)"),
        ("FS.writeBytes", ["missing/", b""], "No such file or directory (os error 2)"),
        ("FS.writeBytes", ["missing/../a", b""], "No such file or directory (os error 2)"),
        ("FS.writeBytes", ["a\0b", b""], "Invalid argument (os error 22)"),
        ("FS.readBytes", ["missing"], "No such file or directory (os error 2)"),
        ("FS.list", ["latin"], "Not a directory (os error 20)"),
    ],
)
def test_a_disk_failure_is_an_err(folder, member, arguments, payload):
    (folder / "latin").write_bytes(b"\xe9")
    assert err(call(member, DISK, *arguments)) == payload
    assert os.listdir() == ["latin"]


def test_a_listing_is_sorted_and_follows_no_link(folder):
    write_files(folder, {"b": "12", "C/x": ""})
    os.symlink("b", ".a")
    os.mkfifo("é")
    entries = [render(entry[1]) + render(list(entry[2:])) for entry in ok(call("FS.list", DISK, "."))]
    assert entries == ["symlink[.a, None]", "directory[C, None]", "file[b, Some(2)]", "other[é, None]"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_listed_name_must_be_unicode():
    os.mkdir(b"\xff")
    assert err(call("FS.list", DISK, ".")) == "cannot list `.`: directory entry name is not valid Unicode"


def test_a_write_keeps_links_and_permissions(folder):
    write_files(folder, {"real": "old", "first": "a long old text"})
    os.chmod("real", 0o670)
    os.symlink("real", "soft")
    os.link("first", "second")
    write_atomically("soft", b"new")
    write_atomically("first", b"new")
    assert (folder / "real").read_text() == (folder / "second").read_text() == "new"
    assert os.stat("real").st_mode & 0o777 == 0o670
    assert sorted(os.listdir()) == ["first", "real", "second", "soft"]


_WRITE_PAST_A_SIZE_LIMIT = """
import resource
from topaz.runtime.disk import DiskFiles
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
DiskFiles().write_bytes("kept", b"x" * 1000)
"""


@pytest.mark.parametrize("names", [["kept"], ["kept", "link"]])
def test_a_failed_write_leaves_the_old_file_whole(folder, names):
    (folder / "kept").write_text("old")
    for name in names[1:]:
        os.link("kept", name)
    done = subprocess.run([sys.executable, "-Bc", _WRITE_PAST_A_SIZE_LIMIT], env=ENVIRONMENT, capture_output=True)
    assert b"File too large (os error 27)" in done.stderr
    assert (folder / "kept").read_text() == "old"
    assert sorted(os.listdir()) == names


def test_a_package_reaches_what_it_is_granted(folder, package):
    for path in ("in/a", "out/../in/./a", "in/alias", str(folder / "pkg/in/a")):
        assert ok(call("FS.readText", package, path)) == "A"
    ok(call("FS.writeText", package, "out/new", "N"))
    assert (folder / "pkg/out/new").read_text() == "N"
    assert [entry[2] for entry in ok(call("FS.list", package, "in"))] == ["a", "alias", "leak"]


@pytest.mark.parametrize(
    "member, arguments, payload",
    [
        ("FS.readText", ["inner/b"], f"cannot open `inner/b`: {NOT_PERMITTED}"),
        ("FS.readBytes", ["missing"], f"cannot open `missing`: {NOT_PERMITTED}"),
        ("open", ["in/../../private/e"], f"cannot open `in/../../private/e`: {NOT_PERMITTED}"),
        ("FS.readText", ["in/a\0"], f"cannot open `in/a\0`: {NOT_PERMITTED}"),
        ("FS.readText", ["in/missing"], "cannot open `in/missing`: not found"),
        ("FS.readText", ["in/leak"], f"cannot open `in/leak`: {OUTSIDE}"),
        ("FS.readText", ["linked/e"], f"cannot open `linked/e`: {OUTSIDE}"),
        ("FS.writeText", ["out/away/new", ""], f"cannot open `out/away/new`: {OUTSIDE}"),
        ("FS.writeBytes", ["out/dangling", b""], f"cannot open `out/dangling`: {OUTSIDE}"),
        ("FS.readText", ["out/c"], "file is not readable by package fs capabilities"),
        ("FS.writeText", ["in/new", ""], "file is not writable by package fs capabilities"),
        ("FS.writeText", ["both/to-read-only", ""], "file is not writable by package fs capabilities"),
        ("FS.readBytes", ["out/c"], f"cannot read `out/c`: {NOT_PERMITTED}"),
        ("FS.list", ["out"], f"cannot list `out`: {NOT_PERMITTED}"),
        ("FS.writeBytes", ["in/a", b""], f"cannot write `in/a`: {NOT_PERMITTED}"),
    ],
)
def test_a_package_reaches_nothing_else(folder, package, member, arguments, payload):
    assert err(call(member, package, *arguments)) == payload
    assert os.listdir("private") == ["e"]
    assert (folder / "pkg/in/a").read_text() == "A"


def test_memory_files_start_empty_and_stay_off_the_disk(folder):
    (folder / "a").write_text("on disk")
    host = SimpleNamespace(files=MemoryFiles())
    failures = [err(call(member, host, "a")) for member in ("open", "FS.readBytes", "FS.list")]
    assert failures == ["cannot open `a`: not found", "cannot read `a`", "cannot list `a`"]
    ok(call("FS.writeText", host, "d/e/f", "1"))
    ok(call("FS.writeBytes", host, "./d/g", b"22"))
    assert ok(call("File.read", ok(call("open", host, "d/g")))) == "22"
    assert render(ok(call("FS.list", host, "d"))) == (
        "[{ kind: directory, name: e, sizeBytes: None }, { kind: file, name: g, sizeBytes: Some(2) }]"
    )
    assert os.listdir() == ["a"]
