import json

import pytest
from support import write_files

from topaz.tools.artifact import GENERATED_MARK
from topaz.tools.artifact.folder import MANIFEST, Refused, write_artifact, write_sources

OLD, NEW = {"program.py": "old", "stale.txt": "old"}, {"program.py": "new", "extra.txt": "new"}


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def manifest(**changes):
    return json.dumps({"schema": "topaz.artifact.v1", "target": "python", "managedFiles": []} | changes)


def test_a_rebuild_replaces_its_own_files_and_keeps_others(tmp_path):
    write_artifact(tmp_path, OLD, "main.tpz")
    write_files(tmp_path, {"mine.txt": "kept"})
    write_artifact(tmp_path, NEW, "main.tpz")
    found = contents(tmp_path)
    del found[MANIFEST]
    assert found == NEW | {"mine.txt": "kept"}


def test_a_build_that_was_stopped_half_way_can_be_repeated(tmp_path):
    write_artifact(tmp_path, OLD, "main.tpz")
    write_files(tmp_path, {"program.py": "new"})
    write_artifact(tmp_path, NEW, "main.tpz")
    assert contents(tmp_path).keys() == {*NEW, MANIFEST}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("program.py", "edited", "was changed"),
        ("stale.txt", "edited", "was changed"),
        ("extra.txt", "mine", "not from an earlier build"),
        (MANIFEST, "{", "malformed"),
        (MANIFEST, "[]", "malformed"),
        (MANIFEST, manifest(target="web"), "target `web`"),
        (MANIFEST, manifest(schema="topaz.artifact.v2"), "schema `topaz.artifact.v2`"),
        (MANIFEST, manifest(managedFiles=[{"path": "../x", "sha256": ""}]), "not the name of a file in its folder"),
    ],
)
def test_a_refused_rebuild_changes_nothing(tmp_path, name, content, cause):
    write_artifact(tmp_path, OLD, "main.tpz")
    write_files(tmp_path, {name: content})
    before = contents(tmp_path)
    with pytest.raises(Refused, match=cause):
        write_artifact(tmp_path, NEW, "main.tpz")
    assert contents(tmp_path) == before


def test_a_symbolic_link_is_not_written_through(tmp_path):
    (tmp_path / "program.py").symlink_to("elsewhere")
    with pytest.raises(Refused, match="symbolic link"):
        write_artifact(tmp_path, NEW, "main.tpz")
    assert not (tmp_path / "elsewhere").exists()


def test_emitted_sources_replace_only_generated_ones(tmp_path):
    write_sources(tmp_path, {"program.py": GENERATED_MARK})
    write_sources(tmp_path, {"program.py": "mine"})
    with pytest.raises(Refused, match="not generated"):
        write_sources(tmp_path, {"program.py": GENERATED_MARK})
