"""`topaz_check` and `topaz_run` on the files and folders of a plain folder that the server may only read."""

import os
import sys

import pytest
from served import ANSWER, Served
from support import Shell, write_files

FILES = {
    "app/main.tpz": "import app.lib.shared { one }\none()\n",
    "app/other.tpz": "import app.lib.shared { one }\nnowhere\n",
    "app/lib/shared.tpz": "export function one() -> int { missing }\n",
    "app/lib/unused.tpz": "export let n: int = true\n",
    "app/vendor/theirs.tpz": "not ours\n",
    "app/node_modules/theirs.tpz": "not ours\n",
    "drafts 값/main.tpz": "\ufeffimport helper { three }\r\nvar n = three()\r\nn * 14\r\n",
    "drafts 값/second.tpz": "import helper { three }\nthree()\n",
    "drafts 값/helper.tpz": "export function three() -> int {\n    var n = 3\n    n\n}\n",
    "good/a.tpz": ANSWER,
    "odd/latin.tpz": b"// caf\xe9\n",
    "odd/ring_a.tpz": "import odd.ring_b\nexport const N = 1\n",
    "odd/ring_b.tpz": "import odd.ring_a\nexport const N = 1\n",
    "notes/a.md": "",
}


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    write_files(root, FILES)
    return root


@pytest.fixture(scope="module")
def project(root, tmp_path_factory):
    before = snapshot(root)
    flags = ["--workspace", root, "--data-dir", tmp_path_factory.mktemp("data"), "--wall-seconds", "60"]
    with Served(*flags, "--tools", "language,project", "--access", "read") as server:
        yield server
    assert snapshot(root) == before


def places(result):
    return sorted((found["file"], found["code"]) for found in result["diagnostics"])


def test_every_file_of_a_folder_is_checked_and_each_mistake_comes_once(project):
    result = project.call("topaz_check", path="app/")
    assert (result["status"], result["files_checked"]) == ("diagnostics", 4)
    assert places(result) == [
        ("app/lib/shared.tpz", "TPZ5002"),
        ("app/lib/unused.tpz", "TPZ5001"),
        ("app/other.tpz", "TPZ5002"),
    ]
    assert project.call("topaz_check", path="./good", source="")["status"] == "clean"
    assert project.call("topaz_check", path=".")["files_checked"] == 11
    assert [code for _, code in places(project.call("topaz_check", path="odd"))] == ["TPZ3003", "TPZ3006"]


def test_a_folder_is_fixed_in_memory_and_a_shared_module_once(project):
    result = project.call("topaz_check", path="drafts 값", fix=True)
    assert (result["status"], result["fixes_applied"]) == ("clean", 2) and "fixed_source" not in result
    changed = ("drafts 값/main.tpz", "drafts 값/helper.tpz")
    assert result["fixed_files"] == {name: FILES[name].replace("var", "let mut") for name in changed}


def test_a_file_is_fixed_with_its_modules_and_run(project):
    result = project.call("topaz_run", path="./drafts 값/main.tpz", fix=True)
    assert (result["value"], result["fixes_applied"]) == ("42", 2)
    assert result["fixed_source"] == FILES["drafts 값/main.tpz"].replace("var", "let mut")
    assert list(result["fixed_files"]) == ["drafts 값/helper.tpz"]


@pytest.mark.parametrize(
    ("tool", "arguments", "code"),
    [
        ("topaz_check", {"path": "notes"}, "not_found"),
        ("topaz_check", {"path": "nowhere"}, "not_found"),
        ("topaz_check", {"path": "notes/a.md"}, "unsupported_format"),
        ("topaz_check", {"path": ".."}, "invalid_path"),
        ("topaz_check", {"path": "/"}, "invalid_path"),
        ("topaz_check", {"path": "app", "files": {"a.tpz": ""}}, "invalid_argument"),
        ("topaz_run", {"path": "app"}, "unsupported_format"),
    ],
)
def test_a_path_with_nothing_to_check_is_an_error(project, tool, arguments, code):
    result = project.reply(project.start(tool, **arguments))["result"]
    assert result["isError"] and result["content"][0]["text"].startswith(f"{code}: ")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_source_that_is_out_of_reach_is_never_passed_over(project, root):
    for name, is_refused in ((b"caf\xe9.jpg", False), (b"caf\xe9.tpz", True)):
        (odd := root / "good" / os.fsdecode(name)).touch()
        result = project.reply(project.start("topaz_check", path="good"))["result"]
        odd.unlink()
        assert result["isError"] == ("out of reach" in result["content"][0]["text"]) == is_refused


def test_a_broken_store_stops_only_its_tools_and_a_folder_check_obeys_the_scope(tmp_path):
    root, data = tmp_path / "project", tmp_path / "data"
    write_files(root, {"in/a.tpz": ANSWER, "out/b.tpz": "missing\n"})
    for words in (["init"], ["log"]):
        assert Shell(root).topaz("workspace", *words, "--data-dir", data).status == 0
    (store,) = data.glob("stores/*.sqlite")
    store.write_bytes(b"garbage " * 1000)
    flags = ["--workspace", root, "--data-dir", data, "--directory", "in"]
    with Served(*flags, "--wall-seconds", "60") as server:
        result = server.call("topaz_check", path=".")
        told = server.reply(server.start("tano_list_activity"))["result"]["content"][0]["text"]
        assert told.startswith("store_error: ") and "move it away" in told and "store_error" in server.stderr()
    assert (result["status"], result["files_checked"]) == ("clean", 1)
