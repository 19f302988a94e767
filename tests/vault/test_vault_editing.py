"""`edit_note`, through a real server."""

import pytest
from support import Shell
from vault_client import VaultServer

from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy
from topaz.workspace.review.decisions import Review

HEAD = "---\n# why\nStatus: 'new'\ntags: [C++, 2024]\n---\n"
BODY = "# A\n\none\n\n## B\ntwo\n\n# C\nthree"

# The note, the operation, its arguments, and the note afterwards.
EDITS = [
    (HEAD + BODY, "append", {"text": "x\ny"}, HEAD + BODY + "\nx\ny"),
    ("a\n\n", "append", {"text": "x"}, "a\n\nx\n"),
    ("---\na: 1\n---", "append", {"text": "x"}, "---\na: 1\n---\nx"),
    (HEAD + BODY, "append", {"text": "x", "section": "B"}, HEAD + BODY.replace("two\n", "two\nx\n")),
    ("# A\nB\n=\n", "append", {"text": "x", "section": "A"}, "# A\nx\n\nB\n=\n"),
    (HEAD + BODY, "replace", {"old_text": "B\ntwo", "text": "B\n\\1"}, HEAD + BODY.replace("two", "\\1")),
    (HEAD + BODY, "replace_section", {"section": "A", "text": "x"}, HEAD + "# A\n\nx\n\n# C\nthree"),
    (BODY, "replace_section", {"section": "A", "text": BODY[: BODY.index("# C")]}, BODY),
    (BODY, "replace_section", {"section": "## B", "text": ""}, BODY.replace("two\n", "")),
    ("x\n# A", "replace_section", {"section": "A", "text": "y"}, "x\n# A\ny"),
    (HEAD, "set_property", {"key": "status", "value": "done"}, HEAD.replace("new", "done")),
    ("a\n", "set_property", {"key": "up", "value": "[[B]]"}, '---\nup: "[[B]]"\n---\na\n'),
    (HEAD, "set_property", {"key": "tags", "value": '["C++"]'}, HEAD.replace(", 2024", "")),
    (HEAD + BODY, "remove_property", {"key": "tags"}, HEAD.replace("tags: [C++, 2024]\n", "") + BODY),
    (HEAD, "add_tag", {"text": "#To_read"}, HEAD.replace("2024", "2024, To_read")),
    ("---\ntags: a, b\n---\n", "add_tag", {"text": "c"}, "---\ntags: a, b, c\n---\n"),
    ("---\ntags: a\n---\n", "add_tag", {"text": "A"}, "---\ntags: a\n---\n"),
    (HEAD, "remove_tag", {"text": "c++"}, HEAD.replace("C++, ", "")),
    ("---\ntags: a b c\n---\n", "remove_tag", {"text": "b"}, "---\ntags: a c\n---\n"),
    ("#t #u\nMy #t is `#t` #tt #t\n", "remove_tag", {"text": "t"}, "#u\nMy t is `#t` #tt\n"),
]


@pytest.mark.parametrize("as_saved", [str, lambda it: "\ufeff" + it.replace("\n", "\r\n")], ids=["plain", "windows"])
@pytest.mark.parametrize(("before", "operation", "arguments", "after"), EDITS, ids=[it[1] for it in EDITS])
def test_an_edit_changes_no_other_byte(vault, before, operation, arguments, after, as_saved):
    vault.put({"a.md": as_saved(before)})
    result = vault.call("edit_note", note="a", operation=operation, **arguments)
    assert vault.text("a.md") == as_saved(after)
    assert (result["status"], "activity_id" in result) == (
        ("applied", True) if before != after else ("unchanged", False)
    )
    assert result["sha256"] == vault.call("read_note", note="a")["sha256"]


@pytest.mark.parametrize(
    ("operation", "arguments", "cause"),
    [
        ("create", {"text": "x"}, "already_exists"),
        ("replace", {"old_text": "oo", "text": "x"}, "more than once"),
        ("replace", {"old_text": "none", "text": "x"}, "not in the note"),
        ("replace", {"old_text": "ooo"}, "needs `text`"),
        ("replace", {"old_text": "2024]", "text": ""}, "no longer be valid YAML"),
        ("replace", {"old_text": "ooo", "text": "x", "section": "A"}, "and not `section`"),
        ("replace_section", {"section": "A", "text": "x"}, "names 2 headings"),
        ("append", {"text": "x", "expected_hash": "0" * 64}, "stale_revision"),
        ("add_tag", {"text": "two words"}, "is not a tag"),
        ("set_property", {"key": "tags", "value": None}, "needs `value`"),
    ],
)
def test_a_doubtful_edit_is_refused(vault, operation, arguments, cause):
    vault.put({"a.md": HEAD + "# A\nooo\n# A\n"})
    assert cause in vault.refusal("edit_note", note="a", operation=operation, **arguments)


def test_a_new_note_is_found_at_once_and_edits_at_once_all_apply(vault):
    assert vault.call("edit_note", note="new/Idea 1.5", operation="create", text="zebra")["path"] == "new/Idea 1.5.md"
    assert vault.found("zebra") == ["new/Idea 1.5.md"]
    for number in [vault.start("edit_note", note="Idea 1.5", operation="append", text=it) for it in "abcd"]:
        assert not vault.reply(number)["result"]["isError"]
    assert sorted(vault.text("new/Idea 1.5.md").split()) == [*"abcd", "zebra"]


def test_under_review_several_edits_of_one_note_wait_and_are_all_accepted(tmp_path):
    Shell(tmp_path).write({"my vault/a.md": HEAD + BODY})
    assert Shell(tmp_path).topaz("workspace", "init", "--workspace", "my vault", "--data-dir", "data").status == 0
    edits = [
        {"operation": "append", "text": "four"},
        {"operation": "append", "text": "five"},
        {"operation": "append", "text": "more", "section": "B"},
        {"operation": "replace", "old_text": "one", "text": "1"},
        {"operation": "add_tag", "text": "x"},
        {"operation": "add_tag", "text": "y"},
        {"operation": "set_property", "key": "due", "value": 3},
    ]
    with VaultServer(tmp_path) as server:
        sha256, ids = server.call("read_note", note="a")["sha256"], []
        for edit in edits:
            result = server.call("edit_note", note="a", expected_hash=sha256, **edit)
            sha256, ids = result["sha256"], [*ids, result["proposal_id"]]
        assert (result["status"], server.text("a.md")) == ("awaiting_review", HEAD + BODY)
        review = Review(Workspace(str(server.vault), str(tmp_path / "data"), Policy()))
        for proposal_id in ids:
            review.accept(proposal_id)
        body = BODY.replace("one", "1").replace("two\n", "two\nmore\n") + "\nfour\nfive"
        assert server.text("a.md") == HEAD.replace("2024]", "2024, x, y]\ndue: 3") + body
