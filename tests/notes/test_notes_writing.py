"""The tools that write notes, through a real server."""

import pytest
from notes_client import environment, note

from topaz.workspace.notes.revising import RESULT_FIELDS

KEPT = "\ufeff---\r\n# mine\r\ntitle: 'T'\r\ncreated: 2024-01-05\r\ntags: [Not_Canonical]\r\n%s---\r\nbody\r\n"


def test_update_metadata_changes_only_what_is_passed(notes):
    notes.put({"a.md": KEPT % "sign: S  # why\r\nstatus: x\r\n"})
    result = notes.call("update_metadata", path="a.md", metadata={"sign": "D", "status": None, "aliases": ["no"]})
    assert (result["status"], result["body_preserved"]) == ("ok", True)
    assert notes.text("a.md") == KEPT % "sign: D  # why\r\naliases:\r\n- 'no'\r\n"


def test_write_file_writes_keys_in_order_and_quoted(notes):
    metadata = {
        "title": "T",
        "parents_meta": [{"entity": "@home"}, {"entity": "[[2024-01-05]]", "link_type": "analogy", "why": "x"}],
        "tags": ["A B", "#fff"],
        "artifact_sign": "n",
        "sign": "none",
        "level": 3,
    }
    notes.call("write_file", path="new/a.md", content="x\n", metadata=metadata)
    assert notes.text("new/a.md") == (
        "---\nlevel: 3\ntags:\n- a-b\nparents:\n- '@home'\n- '2024-01-05'\nparents_meta:\n- entity: '@home'\n"
        '- entity: "[[2024-01-05]]"\n  link_type: analogy\n  why: x\ntitle: T\n---\nx\n'
    )
    notes.call("write_file", path="new/a.md", content="ignored", metadata={"level": 2}, content_lock=True)
    assert notes.text("new/a.md") == "---\nlevel: 2\n---\nx\n"
    notes.call("write_file", path="new/a.md", content="bare\r\n", metadata={"sign": None, "level": None})
    assert notes.text("new/a.md") == "bare\r\n"


def test_new_parents_are_not_undone_by_old_parents_meta(notes):
    notes.put({"a.md": note(parents=["B", "C"], parents_meta=[{"entity": "B", "link_type": "tag"}, {"entity": "C"}])})
    notes.call("update_metadata", path="a.md", metadata={"parents": ["[[B]]", "D"]})
    assert notes.call("get_parents", path="a.md") == [
        {"entity": "B", "link_type": "tag"},
        {"entity": "D", "link_type": "hierarchy"},
    ]
    notes.call("update_metadata", path="a.md", metadata={"parents": []})
    assert notes.text("a.md") == "---\n---\ntext"


@pytest.mark.parametrize(
    ("tool", "arguments", "reason"),
    [
        ("update_metadata", {"path": "A.md", "metadata": {"parents": ["A"]}}, "cycle_detected"),
        ("update_metadata", {"path": "A.md", "metadata": {"parents_meta": [{"entity": "C"}]}}, "cycle_detected"),
        ("update_metadata", {"path": "C.md", "metadata": {"aliases": ["New"]}}, "cycle_detected"),
        ("write_file", {"path": "New.md", "content": "", "metadata": {"parents": ["[[C]]"]}}, "cycle_detected"),
        ("write_file", {"path": "A.md", "content": note(parents=["B"])}, "cycle_detected"),
        ("add_entity", {"path": "New.md", "content": "", "parents": [{"entity": "C"}]}, "cycle_detected"),
        ("add_entity", {"path": "A.md", "content": "x"}, "already_exists"),
        ("update_metadata", {"path": "broken.md", "metadata": {"sign": "S"}}, "frontmatter_error"),
        (
            "write_file",
            {"path": "broken.md", "content": "", "content_lock": True, "metadata": {"b": 1}},
            "frontmatter_error",
        ),
        ("write_file", {"path": "A.md", "content": "---\na: [\n---\n"}, "frontmatter_error"),
        ("update_metadata", {"path": "code.py", "metadata": {"sign": "S"}}, "unsupported_format"),
        ("write_file", {"path": "code.py", "content": ""}, "unsupported_format"),
        ("update_metadata", {"path": "latin.md", "metadata": {"sign": "S"}}, "invalid_encoding"),
        ("write_file", {"path": "A.md/below.md", "content": ""}, "not_found"),
        ("update_metadata", {"path": "A.md", "metadata": {"sign": "S"}, "expected_hash": "0" * 64}, "stale_revision"),
        ("write_file", {"path": "none.md", "content": "", "expected_hash": "0" * 64}, "stale_revision"),
        ("process_orphans", {"expected_hash": "0" * 64}, "stale_revision"),
    ],
)
def test_a_refused_write_is_flagged_and_changes_nothing(notes, tool, arguments, reason):
    notes.put({"A.md": note(parents=["New"]), "B.md": note(parents=["A"]), "C.md": note(parents=["B"])})
    notes.put({"broken.md": "---\na: [\n---\n", "code.py": "x = 1\n", "latin.md": b"caf\xe9"})
    before = {path: path.read_bytes() for path in notes.vault.iterdir()}
    refusal = notes.refusal(tool, **arguments)
    assert (refusal["status"], refusal["reason"]) == ("error", reason)
    assert {path: path.read_bytes() for path in notes.vault.iterdir()} == before


def test_a_cycle_from_outside_blocks_only_writes_that_repeat_it(notes):
    notes.put({"A.md": note(parents=["B"]), "B.md": note(parents=["A"])})
    assert [error["type"] for error in notes.call("suggest_metadata", path="A.md")["errors"]] == ["cycle_error"]
    notes.call("update_metadata", path="A.md", metadata={"sign": "S"})
    for tool, body in (("update_metadata", {}), ("write_file", {"content": "x"})):
        assert notes.refusal(tool, path="A.md", **body, metadata={"parents": ["B"]})["reason"] == "cycle_detected"
    notes.call("update_metadata", path="A.md", metadata={"parents": [{"entity": "B", "link_type": "semantic"}]})
    assert notes.call("suggest_metadata", path="A.md")["errors"] == []


def test_a_write_takes_the_hash_that_was_read_and_can_be_undone(notes, shell):
    notes.put({"a.md": KEPT % ""})
    seen = notes.call("read_file", path="a.md")["sha256"]
    written = notes.call("update_metadata", path="a.md", metadata={"level": 2}, expected_hash=seen)
    assert written["sha256"] == notes.call("read_file", path="a.md")["sha256"] != seen

    place = ["--workspace", notes.vault, "--data-dir", notes.vault.parent / "data"]
    undone = shell.topaz("workspace", "undo", written["activity_id"], *place, env=environment(notes.endpoint.url))
    assert undone.status == 0, undone.stderr
    assert notes.text("a.md") == KEPT % ""
    assert [path.name for path in notes.vault.iterdir()] == ["a.md"]


def test_writes_at_the_same_time_all_land(notes):
    notes.put({"a.md": "body"})
    for number in [notes.start("update_metadata", path="a.md", metadata={f"k{n}": n}) for n in range(8)]:
        notes.reply(number)
    assert {f"k{n}": n for n in range(8)}.items() <= notes.call("read_file", path="a.md").items()


DOMAINS = {
    "Systems.md": note("v(1, 0, 0, 1)", level=1, sign="S"),
    "x/Loops.md": note("v(1, 0.3, 0, 1)", level=3, sign="S"),
    "y/Loops.md": note("v(0, 0, 1, 0)", level=3, sign="E"),
}


def test_add_entity_finds_a_sign_and_parents(notes):
    notes.put(DOMAINS)
    notes.embed_all()
    result = notes.call("add_entity", path="a.md", content="v(1, 0.31, 0, 1)", level=4, tags=["A B"])
    expected = {"status": "created", "sign": "S", "sign_source": "auto", "tags": ["a-b"]}
    expected |= {"hierarchy_parents": ["x/Loops"], "temporary_parents": ["Systems"]}
    assert expected.items() <= result.items()
    assert notes.text("a.md") == (
        "---\ntype: quant\nlevel: 4\nsign: S\ntags:\n- a-b\nparents:\n- x/Loops\n- Systems\nparents_meta:\n"
        "- entity: x/Loops\n  link_type: hierarchy\n- entity: Systems\n  link_type: temporary\n---\nv(1, 0.31, 0, 1)"
    )
    raw = notes.call("add_entity", path="b.md", content="A timeline", sign="x", auto_parents=False)
    assert [raw[key] for key in ("level", "sign", "artifact_sign", "sign_source")] == [5, "x", "l", "manual"]


def test_without_a_dominant_core_or_an_endpoint_there_is_no_sign(notes):
    assert notes.call("add_entity", path="even.md", content="v(1, 1, 1, 1)", level=3)["sign"] == ""
    notes.endpoint.refuse_everything()
    result = notes.call("add_entity", path="down.md", content="down v(1, 0, 0, 1)", level=3)
    assert result["sign"] == "" and "401" in result["embedding_error"]
    assert notes.text("down.md") == "---\ntype: module\nlevel: 3\n---\ndown v(1, 0, 0, 1)"


def test_process_orphans_adds_only_what_is_missing(notes):
    waiting = {"blank.md": KEPT % "sign:\r\n", "raw.md": "A timeline v(1, 0.3, 0, 1)"}
    notes.put(DOMAINS | waiting | {"broken.md": "---\na: [\n---\nx", "The Root.md": "x"})
    notes.embed_all()
    preview = notes.call("process_orphans", dry_run=True)
    assert [(row["path"], row["sign"], row["sign_source"], row["status"]) for row in preview["orphans"]] == [
        ("blank.md", "n", "auto", "preview"),
        ("raw.md", "l", "auto", "preview"),
        ("x/Loops.md", "S", "existing", "preview"),
        ("y/Loops.md", "E", "existing", "preview"),
    ]
    assert notes.text("raw.md") == waiting["raw.md"]

    first = notes.call("process_orphans", limit=1, auto_parents=False)
    assert (first["processed"], first["truncated"], first["orphans"][0]["status"]) == (1, True, "ok")
    assert notes.text("blank.md") == KEPT % "sign: n\r\nlevel: 5\r\n"

    notes.call("process_orphans", expected_hash=notes.call("process_orphans", dry_run=True)["sha256"])
    assert notes.call("get_children", path="Systems.md") == ["x/Loops.md", "blank.md", "raw.md"]
    assert "type" not in notes.call("read_file", path="raw.md")
    notes.empty()
    assert notes.call("process_orphans") == {"processed": 0, "orphans": []}


@pytest.mark.parametrize("keys", [{"sign": ["S", "D"]}, {"parents": [{"name": "Systems"}]}], ids=str)
def test_process_orphans_keeps_values_that_it_cannot_read(notes, keys):
    text = note("v(1, 0, 0, 1)", **keys)
    notes.put({"Systems.md": DOMAINS["Systems.md"], "a.md": text})
    notes.embed_all()
    assert [row["status"] for row in notes.call("process_orphans")["orphans"]] == ["error: unsafe_edit"]
    assert notes.text("a.md") == text


ODD = """\
---
# mine
type: book
level: beginner
author: []
rating:
status: none
version: 1.10
created: 2024-01-05 10:00:00
tweet: 1234567890123456789
up: [[Home]]
path: /x
tags: [C++, 0🌲, 2024, to_read]
parents: ["[[Gone|away]]"]
parents_meta:
  - {entity: Gone, link_type: cousin}
---
Body.
"""


@pytest.mark.parametrize(
    "text",
    [ODD, "\ufeff" + ODD.replace("\n", "\r\n"), "---\na: [\n---\nx", "---\na: 1\n---\n---\nb: 2\n---\n"],
    ids=range(4),
)
def test_passing_back_what_read_file_gave_changes_no_byte(notes, text):
    notes.put({"a.md": text})
    read = notes.call("read_file", path="a.md")
    keys = {key: value for key, value in read.items() if key not in RESULT_FIELDS}
    for metadata in (read, keys):
        for tool, more in (("update_metadata", {}), ("write_file", {"content": read["content"]})):
            result = notes.call(tool, path="a.md", metadata=metadata, **more)
            assert (notes.text("a.md"), "activity_id" in result) == (text, False)


def test_new_tags_are_respelt_and_old_ones_stay(notes):
    notes.put({"a.md": ODD})
    old = notes.call("read_file", path="a.md")["tags"]
    result = notes.call("update_metadata", path="a.md", metadata={"tags": [*old, "New Idea", "To Read", "F#", 1999]})
    assert notes.text("a.md") == ODD.replace("to_read]", "to_read, new-idea]")
    assert result["dropped_tags"] == [{"value": "F#", "reason": "too_short"}, {"value": "1999", "reason": "no_letters"}]
    result = notes.call("update_metadata", path="a.md", metadata={"tags": '["2024", "aa", "bb"]'})
    assert "tags: [2024, aa, bb]\n" in notes.text("a.md")
    assert result["removed_tags"] == ["C++", "0🌲", "to_read", "new-idea"]
    assert notes.call("add_entity", path="b.md", content="x", tags='["aa", "bb"]')["tags"] == ["aa", "bb"]


def test_null_removes_only_a_key_that_has_another_value(notes):
    notes.put({"a.md": ODD})
    result = notes.call("update_metadata", path="a.md", metadata={"rating": None, "author": None, "version": []})
    assert result["removed_keys"] == ["author", "version"]
    assert notes.text("a.md") == ODD.replace("author: []\n", "").replace("version: 1.10\n", "")


def test_write_file_keeps_the_frontmatter_or_says_what_it_removed(notes):
    notes.put({"a.md": ODD, "broken.md": "---\na: [\n---\nx"})
    assert notes.call("write_file", path="a.md", content="New.\n")["removed_keys"] == []
    assert notes.text("a.md") == ODD.replace("Body.", "New.")
    result = notes.call("write_file", path="a.md", content="x", metadata={"version": 1.1, "type": "film"})
    assert notes.text("a.md") == "---\n# mine\ntype: film\nversion: 1.10\npath: /x\n---\nx"
    assert {"rating", "tags", "parents"} < set(result["removed_keys"])
    notes.call("write_file", path="broken.md", content="y")
    assert notes.text("broken.md") == "---\na: [\n---\ny"
    assert notes.call("write_file", path="broken.md", content="y", metadata={"b": 1})["removed_keys"] == ["a"]


def test_frontmatter_in_the_content_and_metadata_make_one_block(notes):
    notes.put({"a.md": ODD})
    content = "---\ntitle: 'T' # why\nlevel: 3\n---\nx"
    notes.call("write_file", path="a.md", content=content, metadata={"version": 1.1, "level": 4})
    assert notes.text("a.md") == "---\ntitle: 'T' # why\nlevel: 4\nversion: 1.10\n---\nx"
    notes.call("add_entity", path="b.md", content=content, sign="S", auto_parents=False)
    assert notes.text("b.md") == "---\ntitle: 'T' # why\nlevel: 3\ntype: module\nsign: S\n---\nx"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("process_orphans", {"dryRun": True}),
        ("process_orphans", {"expected_hash": ""}),
        ("write_file", {"path": "a.md", "content": "", "contentLock": True}),
        ("write_file", {"path": "a.md", "content": "", "expectedHash": "0" * 64}),
        ("write_file", {"path": "a.md", "content": "", "expected_hash": ""}),
    ],
)
def test_a_guard_that_is_misspelt_or_empty_is_refused(notes, tool, arguments):
    notes.put({"a.md": "x"})
    reply = notes.request("tools/call", name=tool, arguments=arguments)["result"]
    assert reply["isError"] and list(arguments)[-1] in reply["structuredContent"]["message"]
    assert notes.text("a.md") == "x"


@pytest.mark.parametrize("path", ["a.md.", "dot./n.md", "space /n.md"])
def test_a_name_that_windows_would_shorten_is_refused(notes, path):
    notes.put({"a.md": "x", "dot/n.md": "x"})
    assert (
        notes.path_fault("read_file", path=path)
        == notes.path_fault("write_file", path=path, content="")
        == "invalid_path"
    )


def test_paging_through_process_orphans_reaches_every_note(notes):
    notes.put({f"{n}.md": note(level=3, sign="S") if n % 3 == 0 else "x" for n in range(7)})
    seen, result = [], {"next_offset": 0}
    while "next_offset" in result:
        result = notes.call("process_orphans", limit=2, offset=result["next_offset"], auto_parents=False)
        seen += [row["path"] for row in result["orphans"]]
    assert list(dict.fromkeys(seen)) == [f"{n}.md" for n in range(7)]


def test_process_orphans_is_one_operation(notes, shell):
    files = {"a.md": KEPT % "", "b.md": "x"}
    notes.put(files)
    result = notes.call("process_orphans")
    assert [row["status"] for row in result["orphans"]] == ["ok", "ok"]
    place = ["--workspace", notes.vault, "--data-dir", notes.vault.parent / "data"]
    shown = shell.topaz("workspace", "show", result["operation_id"], *place).stdout
    assert shown.count("reason     process_orphans") == shown.count("+level: 5") == 2
    assert shell.topaz("workspace", "undo", result["operation_id"], *place).status == 0
    assert {path: notes.text(path) for path in files} == files
