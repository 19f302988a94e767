"""Several changes as one operation, and undoing by a file's identity, with and without `.tano`."""

import os

import pytest
from gateway_support import Site, digest, new_id, record, record_file

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.review.decisions import Review
from topaz.workspace.store.changes import Change
from topaz.workspace.store.proposals import Proposal

FILES = {"a.md": "A\n", "b.md": "[[a]]\n\nB\n", "c.md": "C\n"}
MOVE = [
    Change.edit("b.md", "[[z]]\n\nB\n", digest(FILES["b.md"])),
    Change.edit("a.md", "Z\n", digest("A\n")),
    Change.move("a.md", "new/deep/z.md", digest("Z\n")),
    Change.delete("c.md", digest("C\n")),
    Change.create("d.md", "D\n"),
]


@pytest.fixture(params=["workspace", "plain folder"])
def site(request, tmp_path):
    return Site(tmp_path, FILES, is_plain=request.param == "plain folder")


def save(site, *changes):
    return site.open().save_all(changes, client="me", reason="Tidy up")[0].operation_id


def undo(site, operation_id):
    workspace = site.open()
    return Review(workspace).undo(workspace.activity.of_operation(operation_id))


def test_one_id_shows_and_undoes_all_of_it_and_that_can_be_undone(site):
    operation_id = save(site, *MOVE)
    after = {"b.md": "[[z]]\n\nB\n", "d.md": "D\n", "new/deep/z.md": "Z\n"}
    assert site.notes() == after
    shown = site.command("show", operation_id[:8]).stdout
    for part in ("[3/5] move a.md to new/deep/z.md", "reason     Tidy up", "-[[a]]\n+[[z]]\n", "delete c.md", "-C\n"):
        assert part in shown
    undone = undo(site, operation_id)
    assert site.notes() == FILES and not (site.root / "new").exists()
    with pytest.raises(WorkspaceError, match="already been undone"):
        undo(site, operation_id)
    undo(site, undone.writes[0].operation_id)
    assert site.notes() == after


def test_an_undo_keeps_later_edits_or_does_nothing(site):
    operation_id = save(site, *MOVE)
    site.write({"b.md": "[[other]]\n\nB\n"})
    before = site.notes()
    with pytest.raises(WorkspaceError, match="conflict"):
        undo(site, operation_id)
    assert site.notes() == before
    site.write({"b.md": "[[z]]\n\nB, later\n"})
    (site.root / "d.md").unlink()
    assert undo(site, operation_id).gone == ["d.md"]
    assert site.notes() == FILES | {"b.md": "[[a]]\n\nB, later\n"}


@pytest.mark.parametrize(
    ("last", "code"),
    [
        (Change.move("c.md", "B.md", digest("C\n")), "already_exists"),
        (Change.edit("c.md", "x", digest("other")), "stale_revision"),
        (Change.create("c.md/below.md", "x"), "not_found"),
        (Change.create("new/" + "n" * 300 + ".md", "x"), "invalid_path"),  # it fails only when its turn comes
    ],
)
def test_if_one_step_cannot_be_made_none_is(site, last, code):
    with pytest.raises(WorkspaceError, match=code if os.name != "nt" else None):
        save(site, *MOVE[:3], last)
    assert site.notes() == FILES
    assert "applied" not in {write.status for write in site.open().activity.all()}


def test_a_name_can_change_in_case_alone(site):
    try:
        operation_id = save(site, Change.move("a.md", "A.md", digest("A\n")))
    except WorkspaceError as error:  # under Wine, such a rename succeeds and does nothing
        assert os.name == "nt" and "case of a name" in error.message
    else:
        assert "A.md" in site.notes()
        undo(site, operation_id)
    assert site.notes() == FILES


@pytest.mark.parametrize("made_by_us", [True, False])
def test_undoing_a_creation_follows_the_file(site, made_by_us):
    creation = save(site, Change.create("n.md", "Same.\n"))
    undo(site, save(site, Change.edit("n.md", "Other.\n", digest("Same.\n"))))
    os.rename(site.root / "n.md", site.root / "renamed.md")
    save(site, Change.create("n.md", "Same.\n")) if made_by_us else site.write({"n.md": "Same.\n"})
    undo(site, creation)
    assert site.notes() == FILES | {"n.md": "Same.\n"}


def test_changes_are_undone_and_redone_through_a_deletion(site):
    creation = save(site, Change.create("n.md", "One.\n"))
    edit = save(site, Change.edit("n.md", "Two.\n", digest("One.\n")))
    undoings = [undo(site, operation_id).writes[0].id for operation_id in (edit, creation)]
    for operation_id in reversed(undoings):
        undo(site, operation_id)
    assert site.notes() == FILES | {"n.md": "Two.\n"}


def test_a_created_file_stays_if_it_has_changed_or_is_another(site):
    creation = save(site, Change.create("n.md", "One.\n"))
    site.write({"n.md": "One.\nMine.\n"})
    with pytest.raises(WorkspaceError, match="has changed since it was created"):
        undo(site, creation)
    (site.root / "n.md").unlink()
    if site.open().id:
        site.open().identities.refresh()
    save(site, Change.create("n.md", "One.\n"))
    with pytest.raises(WorkspaceError, match="not_found"):
        undo(site, creation)
    assert site.read("n.md") == "One.\n"


def test_show_gives_the_reason_and_diff_of_a_proposal_in_any_state(tmp_path):
    site = Site(tmp_path, FILES)
    changes = [Change.edit("a.md", "A\nmore\n", digest("A\n")), Change.edit("c.md", "X\n", digest("C\n"))]
    saved = site.open("review").save_all([*changes, Change.create("new/n.md", "N\n")], client="me", reason="Why\x1b")
    assert site.command("accept", saved[2].proposal_id).status == 0
    site.write({"a.md": "Alpha\n", "c.md": "Y\n"})
    waiting, conflicted, applied = site.command("show", saved[0].operation_id).stdout.split("\n\n")[:3]
    assert "awaiting_review" in waiting and " Alpha\n+more" in waiting and "Why" in waiting and "\x1b" not in waiting
    assert "cannot be accepted now: conflict" in conflicted and "-C\n+X" in conflicted
    assert "status     applied" in applied and "+N" in applied
    assert site.command("undo", saved[0].operation_id).status == 0
    assert not (site.root / "new").exists()


def test_an_accepted_object_is_removed_by_undo(tmp_path):
    site = Site(tmp_path)
    workspace, [(path, text)] = site.open(), record_file(record("abcdef")).items()
    workspace.proposals.submit(proposal_id := new_id(), "single", "", "", [Proposal(path, text, "r", kind="object")])
    Review(workspace).undo([Review(workspace).accept(proposal_id)])
    assert not (site.root / path).exists()
