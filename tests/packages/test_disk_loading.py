"""Finding and reading modules on a real file system."""

import os

import pytest
from support import write_files

from topaz.compiler.resolve import resolve
from topaz.packages.disk_loader import DiskLoader
from topaz.packages.text_files import MAX_SOURCE_BYTES

EXPORTS = "export let n = 1\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(entry, root=None, overlay=None):
    unit = resolve(DiskLoader(entry, root, overlay))
    assert unit.diagnostics == ()
    return [(module.identity, module.source.name) for module in unit.modules]


def problem(entry="main.tpz", root=None):
    (found,) = resolve(DiskLoader(entry, root)).diagnostics
    return f"{found.code} {found.message}; {found.help}"


def test_names_are_relative_to_the_working_directory_or_for_an_absolute_entry_to_the_root():
    write_files(".", {"app/src/main.tpz": "import src.util\n", "app/src/util.tpz": EXPORTS})
    assert names("./app/src/main.tpz", "app") == [("src.util", "app/src/util.tpz"), ("src.main", "app/src/main.tpz")]
    assert names(os.path.abspath("app/src/main.tpz"), "app") == [
        ("src.util", "src/util.tpz"),
        ("src.main", "src/main.tpz"),
    ]


def test_a_forgotten_extension_is_suggested():
    write_files(".", {"main.tpz": "1\n"})
    assert problem("main").endswith("did you mean `main.tpz`?")


def test_a_missing_root_flag_is_suggested():
    write_files(".", {"app/src/main.tpz": "import src.util\n", "app/src/util.tpz": EXPORTS})
    assert problem("app/src/main.tpz").endswith("add `--root app`")


@pytest.mark.parametrize("root", ["other", "main.tpz", "missing"])
def test_the_root_must_contain_the_entry(root):
    write_files(".", {"main.tpz": "1\n", "other/x.tpz": ""})
    assert problem(root=root).startswith(f"TPZ3002 the root `{root}`")


def test_an_entry_may_have_a_name_that_no_import_could():
    write_files(".", {"std.tpz": "import std.math\n", "a.b.tpz": "import a.b\n", "a/b.tpz": EXPORTS, "script": "1\n"})
    assert [len(names(entry)) for entry in ("std.tpz", "a.b.tpz", "script")] == [2, 2, 1]


@pytest.mark.parametrize(
    ("encoding", "named"),
    [
        ("utf-16", "UTF-16LE"),
        ("utf-32", "UTF-32LE"),
        ("cp1252", "byte 0xE9 at offset 10, on line 1"),
    ],
)
def test_another_encoding_is_named_by_its_mark_or_else_by_its_first_bad_byte(encoding, named):
    write_files(".", {"main.tpz": 'print("café au lait")\n'.encode(encoding)})
    assert problem().startswith("TPZ3003")
    assert named in problem()


def test_a_comment_does_not_swallow_a_file_with_classic_mac_line_ends():
    write_files(".", {"main.tpz": '// Greets.\rprint("hi")\r'})
    assert problem().startswith("TPZ3003 `main.tpz` ends its lines with CR alone")


def test_the_size_limit_is_named():
    write_files(".", {"main.tpz": "import big\n", "big.tpz": b" " * (MAX_SOURCE_BYTES + 1)})
    assert problem().startswith("TPZ3003 `big.tpz` is too large: a file may hold at most 4 MiB")


def test_what_is_not_a_file_is_refused_without_waiting():
    os.mkfifo("pipe.tpz")
    os.mkdir("folder.tpz")
    os.symlink("loop.tpz", "loop.tpz")
    os.symlink("gone", "broken.tpz")
    assert problem("pipe.tpz").startswith("TPZ3003 cannot read `pipe.tpz`: it is a pipe")
    assert problem("folder.tpz").startswith("TPZ3003 cannot read `folder.tpz`: it is a folder")
    assert problem("loop.tpz").startswith("TPZ3003 cannot read `loop.tpz`")
    assert problem("broken.tpz").startswith("TPZ3001 cannot read `broken.tpz`: it is a broken symbolic link")
    assert problem("absent.tpz").startswith("TPZ3001 cannot read `absent.tpz`: there is no such file")


@pytest.mark.parametrize(
    ("link", "target", "module"), [("util.tpz", "../out/util.tpz", "util"), ("lib", "../out", "lib.util")]
)
def test_a_link_may_not_leave_the_root(link, target, module):
    write_files(".", {"app/main.tpz": f"import {module}\n", "out/util.tpz": EXPORTS})
    os.symlink(target, f"app/{link}")
    assert problem("app/main.tpz").startswith("TPZ3005")
    assert module in problem("app/main.tpz")


def test_a_link_inside_the_root_is_followed_but_a_file_has_one_identity():
    write_files(".", {"main.tpz": "import alias\n", "both.tpz": "import alias\nimport real\n", "real.tpz": EXPORTS})
    os.symlink("real.tpz", "alias.tpz")
    assert names("main.tpz")[0] == ("alias", "alias.tpz")
    assert problem("both.tpz").startswith("TPZ3004 modules `alias` and `real` are the same file")


def test_case_twins_collide():
    write_files(".", {"main.tpz": "import units\n", "units.tpz": EXPORTS, "Units.tpz": EXPORTS})
    if len(os.listdir()) < 3:
        pytest.skip("this file system ignores case")
    assert problem().startswith("TPZ3004")


def test_an_overlay_stands_in_for_saved_and_unsaved_files():
    write_files(".", {"main.tpz": "("})
    overlay = {os.path.realpath("main.tpz"): "import new.util\n", os.path.realpath("new/util.tpz"): EXPORTS}
    assert names("main.tpz", overlay=overlay) == [("new.util", "new/util.tpz"), ("main", "main.tpz")]


def test_a_long_chain_of_imports_needs_no_recursion():
    write_files(".", {f"m{n}.tpz": f"import m{(n + 1) % 1200}\n{EXPORTS}" for n in range(1200)})
    assert problem("m0.tpz").startswith("TPZ3006")
