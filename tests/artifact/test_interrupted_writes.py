"""A command that is killed, or runs out of room, leaves nothing torn, and the next one works."""

import itertools
import os
import subprocess
import sys

import pytest
from support import ENVIRONMENT, write_files

from topaz.packages.drafts import clear_drafts
from topaz.runtime.atomic import write_atomically
from topaz.tools.artifact.folder import Refused, write_outputs

_KILLED_AT_A_RENAME = """
import itertools, os, sys
renames = itertools.count()
sys.addaudithook(lambda event, _: event == "os.rename" and next(renames) == int(sys.argv[1]) and os._exit(9))
exec(sys.argv[2])
"""
_WITH_LITTLE_ROOM = """
import resource, sys
sys.dont_write_bytecode = True  # Python would keep a file that was cut short, and fail on it ever after
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
from topaz.cli import main
sys.exit(main())
"""


def killed_at(rename, code, folder):
    # Python would rename each `.pyc` file that it wrote.
    command = [sys.executable, "-B", "-c", _KILLED_AT_A_RENAME, str(rename), code]
    return subprocess.run(command, cwd=folder, env=ENVIRONMENT).returncode == 9


def site(version):
    return {"a.md": version, "docs/b.md": version, f"only/{version}.md": version}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_after_a_kill_at_any_step_a_build_of_other_sources_works(tmp_path):
    code = f"from topaz.tools.artifact.folder import write_outputs; write_outputs('.', {site('two')}, 'docs')"
    for rename in itertools.count():
        write_outputs(tmp_path, site("one"), "docs")
        if not killed_at(rename, code, tmp_path):
            break
        write_outputs(tmp_path, site("three"), "docs")
        found = contents(tmp_path)
        del found[".topaz-docs.json"]
        assert found == site("three")
    assert rename == 5


def test_a_file_of_the_users_is_never_replaced_nor_reached_through_a_link(tmp_path):
    write_files(tmp_path, {"site/a.md": "mine", "elsewhere/kept": ""})
    with pytest.raises(Refused, match=r"a\.md` exists"):
        write_outputs(tmp_path / "site", site("one"), "docs")
    (tmp_path / "site/a.md").unlink()
    (tmp_path / "site/docs").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(Refused, match="symbolic link"):
        write_outputs(tmp_path / "site", site("one"), "docs")
    assert os.listdir(tmp_path / "elsewhere") == ["kept"]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("build big.tpz --target python --out-dir out", "topaz: out/program.py: "),
        ("fmt big.tpz", "topaz: cannot rewrite `big.tpz`: "),
        ("emit big.tpz --target python", "topaz: cannot write the output: "),
    ],
)
def test_a_full_disk_names_the_file_and_changes_nothing(shell, line, named):
    pytest.importorskip("resource")
    shell.write({"small.tpz": "1\n", "big.tpz": "let x=1\n" + "// padding\n" * 1000})
    shell.topaz("build", "small.tpz", "--target", "python", "--out-dir", "out")
    with open(shell.folder / "printed", "wb") as printed:
        before = contents(shell.folder)
        done = subprocess.run(
            [sys.executable, "-c", _WITH_LITTLE_ROOM, *line.split()],
            cwd=shell.folder,
            env=ENVIRONMENT,
            stdout=printed,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith(named)
    assert contents(shell.folder) | {"printed": ""} == before


def test_a_killed_fmt_tears_no_hard_link_and_its_draft_is_cleared(shell):
    shell.write({"a.tpz": "let x=1\n"})
    os.link(shell.folder / "a.tpz", shell.folder / "backup")
    assert killed_at(0, "from topaz.cli import main; main(['fmt', 'a.tpz'])", shell.folder)
    assert (shell.read("a.tpz"), len(os.listdir(shell.folder))) == ("let x=1\n", 3)
    assert "its other names keep the old text" in shell.topaz("fmt", "a.tpz").stderr
    assert contents(shell.folder) == {"a.tpz": "let x = 1\n", "backup": "let x=1\n"}


def test_a_writer_whose_draft_is_cleared_makes_another(tmp_path, monkeypatch):
    replace = os.replace

    def clear_first(draft, target):
        monkeypatch.undo()
        clear_drafts(str(tmp_path))
        replace(draft, target)

    monkeypatch.setattr(os, "replace", clear_first)
    write_atomically(tmp_path / "a", b"new")
    assert contents(tmp_path) == {"a": "new"}
