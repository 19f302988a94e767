"""A store that the first release wrote opens whole.

`first_release/store.sqlite` is that release's own file, never to be made again by later code. `workspace.json` has the
workspace's files at that moment, and the ids of what had been written, proposed, accepted and undone.
"""

import json
import shutil
from pathlib import Path

import pytest
from gateway_support import Site
from notes.loopback_endpoint import Endpoint

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.notes.config import Config
from topaz.workspace.notes.tools.searching import search_chunks
from topaz.workspace.notes.vault import Vault
from topaz.workspace.review.decisions import Review

FIXTURE = Path(__file__).with_name("first_release")
KEPT = json.loads((FIXTURE / "workspace.json").read_bytes())
IDS, FILES = KEPT["ids"], KEPT["files"]


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path, FILES, is_plain=True)
    shutil.copy(FIXTURE / "store.sqlite", site.open().store.path)
    return site


def test_its_pending_proposals_can_be_accepted(site):
    assert "reason     Finish the task" in site.command("show", IDS["pending batch"]).stdout
    review, proposals = Review(site.open()), site.open().proposals
    for proposal in [*proposals.of_operation(IDS["pending batch"]), proposals.find(IDS["pending tag"])]:
        review.accept(proposal.id)
    assert (site.read("new.md"), "  - aa\n  - bb\n" in site.read("Données.md")) == ("Fresh.\n", True)
    assert json.loads(site.read(".tano/objects/abcdef.tano.json"))["properties"] == {"status": "done"}
    assert json.loads(site.read("parts.table.json"))["rows"][0]["values"] == {"q": 4}
    assert [proposal.state for proposal in proposals.of_operation(IDS["rejected"])] == ["rejected"]


def test_its_writes_can_be_undone(site):
    workspace = site.open()
    review = Review(workspace)
    (site.root / "plain.md").rename(site.root / "moved.md")
    for name in ("write before init", "creation before init", "write"):
        review.undo(workspace.activity.of_operation(IDS[name]))
    review.undo(workspace.proposals.of_operation(IDS["accepted"]))
    assert site.read("ideas/Loops.md") == FILES["ideas/Loops.md"].replace("status: done\r\n", "")
    assert (site.read("moved.md"), site.read("accepted.md")) == ("One.\n\nTwo.\n", "Old.\n")
    assert not (site.root / "made.md").exists()
    with pytest.raises(WorkspaceError, match="already been undone"):
        review.undo(workspace.activity.of_operation(IDS["undone write"]))


def test_its_ids_vectors_and_signs_are_kept(site):
    workspace, endpoint = site.open(), Endpoint()
    recorded = {entry["path"]: entry["id"] for entry in json.loads(FILES[".tano/identities.json"])["files"]}
    assert {path: seen.id for path, seen in workspace.identities.refresh().files.items()} == recorded
    vault = Vault(workspace, Config(mode="prizma"), {"EMBED_API_URL": endpoint.url, "EMBED_MODEL": "stated"})
    try:
        result = search_chunks(vault, "v(1, 0.3, 0, 1)")
    finally:
        endpoint.close()
    assert (result["matches"][0]["chunk_id"], result["candidate_count"]) == (IDS["chunk"], 7)
    assert endpoint.texts == ["v(1, 0.3, 0, 1)"]
    assert vault.signs(vault.index.scan())["Données.md"].sign == "D"
    assert [path.name for path in Path(workspace.store.path).parent.glob("*.sqlite-*")] == []
