"""The command line, the editor and the workspace find the same root for a file, and the same dependencies."""

import os

import pytest
from support import write_files

from topaz.compiler.resolve import resolve
from topaz.packages.roots import loose_root
from topaz.packages.vendoring import vendor
from topaz.sandbox.sources import Project
from topaz.tools.symbols.project import Project as EditorProject
from topaz.workspace.review.modules import WorkspaceLoader

EXPORTS = "export let n = 1\n"
MANIFEST = '[package]\nname = "{}"\nversion = "1"\nlanguage = "5.18"\nentry = "lib.tpz"\n'
FILES = {
    "app/outer.tpz": "import lib.x\n",
    "app/inner.tpz": "import near\n",
    "app/near.tpz": EXPORTS,
    "lib/x.tpz": EXPORTS,
    "shop/topaz.toml": MANIFEST.format("shop") + '[dependencies]\nrates = "1"\n',
    "shop/lib.tpz": EXPORTS,
    "shop/src/b.tpz": "import lib\nimport rates\n",
    "registry/rates/1/topaz.toml": MANIFEST.format("rates"),
    "registry/rates/1/lib.tpz": EXPORTS,
}


@pytest.fixture
def top(tmp_path):
    write_files(tmp_path, FILES)
    vendor(str(tmp_path / "shop"), str(tmp_path / "registry"))
    return tmp_path


def test_outside_a_package_the_imports_tell_the_root(top):
    roots = [loose_root(str(top / "app" / name), str(top)) for name in ("outer.tpz", "inner.tpz")]
    assert roots == [str(top), str(top / "app")]


@pytest.mark.parametrize(("file", "modules"), [("app/outer.tpz", 2), ("app/inner.tpz", 2), ("shop/src/b.tpz", 3)])
def test_the_editor_and_the_workspace_find_every_import(top, file, modules):
    in_editor, _ = EditorProject({}, [str(top)]).loader(os.path.normpath(top / file))
    in_workspace = WorkspaceLoader(Project("", {"root": str(top), "directories": [""]}, file, {}))
    for unit in map(resolve, (in_editor, in_workspace)):
        assert (unit.diagnostics, len(unit.modules)) == ((), modules)


def test_the_command_finds_them_too(top, shell):
    shell.topaz("lock", "--root", "registry/rates/1")
    done = shell.topaz("check", ".", "--locked")
    assert (done.status, done.stderr) == (0, "")
