"""Reading notes and their links, through a real server."""

import hashlib
import json
import unicodedata

import pytest
from notes_client import note


def test_read_file_is_flat_and_keeps_colliding_keys_apart(notes):
    text = "---\r\ntitle: T\r\ndays: [2024-01-05]\r\npath: /x\r\nerror: e\r\nstatus: error\r\n"
    text += "parents: Gone\r\n---\r\nb\r\n"
    notes.put({"a b/ü.md": text})
    assert notes.call("read_file", path="./a b/ü.md") == {
        "path": "a b/ü.md",
        "sha256": hashlib.sha256(text.encode()).hexdigest(),
        "warnings": ["parent_missing: Gone"],
        "frontmatter_collisions": {"path": "/x", "error": "e"},
        "title": "T",
        "days": ["2024-01-05"],
        "status": "error",
        "parents": "Gone",
        "content": "b\r\n",
    }


def test_broken_and_unreadable_notes_are_reported(notes):
    notes.put({"broken.md": "---\na: [\n---\nb", "wide.md": "é".encode("utf-16")})
    broken = notes.call("read_file", path="broken.md")
    assert broken["content"] == "---\na: [\n---\nb" and "line 3" in broken["frontmatter_error"]
    wide = notes.refusal("read_file", path="wide.md")
    assert wide["content"] == "" and "UTF-16" in wide["error"]
    result = notes.call("index_all")
    assert (result["indexed"], result["errors"]) == (1, 1)
    assert [problem["path"] for problem in result["problems"]] == ["wide.md", "broken.md"]


def test_list_files_filters(notes):
    skipped = [".trash/x.md", "a/templates/x.md", "Шаблоны/x.md", "plugins/x.md", "memory/x.md", "x.txt"]
    notes.put(dict.fromkeys(skipped, "x"))
    notes.put({"a/q.md": note(type="quant", level=4, sign="nS"), "ab/c.md": note(level="1", sign="D"), "raw.md": "x"})

    def listed(**filters):
        return [row["path"] for row in notes.call("list_files", **filters)]

    assert listed() == ["a/q.md", "ab/c.md", "raw.md"]
    assert notes.call("list_files", no_metadata=True) == [{"path": "raw.md", "type": "", "level": None, "sign": ""}]
    assert listed(sign="S") == listed(subfolder="a") == listed(subfolder="a/", level=4) == ["a/q.md"]
    assert listed(level=5) == ["raw.md"]
    assert (listed(level=1), listed(sign="s"), listed(level=1, sign="S")) == (["ab/c.md"], [], [])


def test_what_is_left_out_is_counted_and_named(notes):
    settings = {"templates": '\ufeff{"folder": "My Forms"}', "app": '{"userIgnoreFilters": ["Old/", "/draft\\\\d/"]}'}
    notes.put({f".obsidian/{name}.json": text for name, text in settings.items()})
    left_out = ["My Forms/a.md", "Old/a.md", "a/draft7.md", "b/TEMPLATES/a.md", "memory/a.md"]
    notes.put(dict.fromkeys([*left_out, "Older/a.md"], note(parents=["gone"])))
    result = notes.call("index_all")
    assert (result["indexed"], result["left_out_total"]) == (1, 5)
    assert [(group["count"], *group["paths"]) for group in result["left_out"]] == [(1, path) for path in left_out]
    assert [row["path"] for row in notes.call("process_orphans")["orphans"]] == ["Older/a.md"]
    assert "`memory`" in notes.outcome("list_files", subfolder="memory")[1][1]["left_out"]
    assert notes.call("get_parents", path="memory/a.md") == [{"entity": "gone", "link_type": "hierarchy"}]

    notes.put({".obsidian/app.json": "{"})
    result = notes.call("index_all")
    assert (result["indexed"], result["problems"][0]["path"]) == (3, ".obsidian/app.json")
    assert "app.json" in notes.refusal("process_orphans")["error"]


def test_without_a_limit_a_list_pages_at_30_000_characters(notes):
    paths = [f"{'long ' * 30}{n:03}.md" for n in range(300)]
    notes.put(dict.fromkeys(paths, ""))
    _, [first, cut] = notes.outcome("list_files")
    assert 28_000 < len(json.dumps([first, cut], separators=(",", ":"))) <= 30_000
    rest = notes.call("list_files", offset=cut["next_offset"], limit=300)
    assert [row["path"] for row in first + rest] == paths


def test_a_cut_list_says_so(notes):
    notes.put({"top.md": ""} | {f"n{n}.md": note(parents=["top", "gone"]) for n in range(5)})
    cut = {"truncated": True, "total": 5, "next_offset": 3}
    assert notes.outcome("get_children", path="top.md", offset=1, limit=2) == (False, [["n1.md", "n2.md"], cut])
    assert notes.call("get_children", path="top.md", offset=3, limit=2) == ["n3.md", "n4.md"]
    assert notes.outcome("list_files", limit=1)[1][1]["total"] == 6
    result = notes.call("index_all", limit=3)
    assert result["orphans"][2:] == [{"child": "n2.md", "missing_parent": "gone", "link_type": "hierarchy"}]
    assert cut.items() <= result.items()


def test_an_enormous_list_is_cut_unasked(notes):
    result = notes.call("chunk_text", text="x" * 12_000, max_chars=1)
    assert (result["chunk_count"], result["truncated"], result["next_offset"]) == (12_000, True, len(result["chunks"]))


def test_descendants_come_breadth_first_through_every_parent(notes):
    notes.put(
        {
            "A.md": note(parents=["z"]),  # a cycle, made outside
            "B.md": "",
            "m.md": note(parents=["A", "B"]),
            "z.md": note(parents=["A", "m"]),
            "deep.md": note(parents=["m"]),
            "loose.md": note(parents=["A"], parents_meta=[{"entity": "B", "link_type": "temporary"}]),
        }
    )
    assert notes.call("get_children", path="A.md") == ["m.md", "z.md", "deep.md"]
    assert notes.call("get_children", path="B.md") == ["m.md", "deep.md", "z.md", "A.md"]
    assert notes.call("get_parents", path="loose.md") == [{"entity": "B", "link_type": "temporary"}]


@pytest.mark.parametrize(
    ("written", "parent"),
    [
        ("parents: [[Top]]", "x/Top.md"),
        ("parents:\n  - [[Top]]", "x/Top.md"),
        ("parents: top", "x/Top.md"),
        ('parents: ["[[Top|the top]]"]', "x/Top.md"),
        ('parents: "[[x/Top.md#Part]]"', "x/Top.md"),
        ('parents: "[[../x/Top]]"', "x/Top.md"),
        ('parents_meta: [{entity: "[[Top]]"}]', "x/Top.md"),
        ("parents: [Summit]", "x/Top.md"),
        ("parents: [CAFÉ]", "Café.md"),
        ("parents: [[Smith, John]]", "Smith, John.md"),
        ("parents: [1.10]", "1.10.md"),
        ("parents: [a_b]", None),
        ("parents: [op]", None),
    ],
)
def test_names_resolve_as_in_obsidian(notes, written, parent):
    targets = {"x/Top.md": note(aliases=["Summit"]), "Café.md": "", "Smith, John.md": "", "1.10.md": "", "aXb.md": ""}
    notes.put({unicodedata.normalize("NFD", path): text for path, text in targets.items()})
    notes.put({"y/child.md": f"---\n{written}\n---\n"})
    assert [path for path in targets if notes.call("get_children", path=path)] == ([parent] if parent else [])
    assert ("warnings" in notes.call("read_file", path="y/child.md")) == (parent is None)


def test_an_ambiguous_name_is_reported(notes):
    notes.put({"a/Dup.md": "", "b/Dup.md": "", "a/near.md": note(parents=["Dup"]), "far.md": note(parents=["Dup"])})
    notes.put({"exact.md": note(parents=["b/Dup"])})
    assert notes.call("get_children", path="a/Dup.md") == ["a/near.md"]
    assert notes.call("get_children", path="b/Dup.md") == ["exact.md"]
    assert notes.call("read_file", path="far.md")["warnings"] == [
        "parent_ambiguous: Dup fits a/Dup.md, b/Dup.md; using none"
    ]
    assert notes.call("get_parents", path="far.md")[0]["candidates"] == ["a/Dup.md", "b/Dup.md"]
    assert [(row["child"], row["path"]) for row in notes.call("index_all")["ambiguous"]] == [
        ("a/near.md", "a/Dup.md"),
        ("far.md", None),
    ]


OPENERS = ("read_file", "chunk_file", "suggest_metadata", "update_metadata", "get_parents", "get_children")
NEEDED = {"update_metadata": {"metadata": {}}, "write_file": {"content": "x"}, "add_entity": {"content": "x"}}


def test_a_missing_note_is_refused_in_plain_text(notes):
    assert [notes.path_fault(tool, path="none.md", **NEEDED.get(tool, {})) for tool in OPENERS] == ["not_found"] * 6
    assert notes.refusal("suggest_parents", path="none.md")["candidates"] == []


def test_a_path_may_wander_while_it_stays_in_the_vault(notes):
    notes.put({"a/b.md": note(code=404)})
    for path in ("./a/b.md", "a//b.md", "a/./b.md", "c/../a/b.md"):
        assert {"path": "a/b.md", "code": 404}.items() <= notes.call("read_file", path=path).items()
    assert [row["path"] for row in notes.call("list_files", subfolder="c/../a/")] == ["a/b.md"]
    assert notes.path_fault("read_file", path="a/../../my vault/a/b.md") == "invalid_path"


def test_a_context_is_as_free_as_frontmatter(notes):
    notes.put({"a.md": "x"})
    result = notes.call("suggest_metadata", path="a.md", context={"type": "Essay", "level": "3", "tags": [None, "Ab"]})
    assert (result["type"], result["level"], result["tags"]) == ("essay", 3, ["ab"])
    assert result["tag_quality"]["dropped"] == [{"value": "NoneType", "reason": "invalid_type"}]


def test_nothing_outside_the_vault_is_reached(notes, tmp_path):
    (tmp_path / "secret.md").write_text("secret")
    (notes.vault / "link.md").symlink_to(tmp_path / "secret.md")
    (notes.vault / "folder").symlink_to(tmp_path)
    assert notes.embed_all()["indexed"] == 0 and notes.endpoint.texts == []
    for path in ("link.md", "folder/secret.md", "../secret.md", str(tmp_path / "secret.md")):
        for tool in (*OPENERS, "suggest_parents", "write_file", "add_entity"):
            assert notes.path_fault(tool, path=path, **NEEDED.get(tool, {})) in ("symlink", "invalid_path")
        assert notes.path_fault("list_files", subfolder=path) in ("symlink", "invalid_path")
        assert notes.refusal("search_chunks", query="secret", path=path)["matches"] == []
    assert (tmp_path / "secret.md").read_text() == "secret"


def test_tags_are_suggested_with_evidence(notes):
    body = "# About #heading\nSolar, POWER and #New_Idea, not a#b or #fff.\n```\n#code\n```\n"
    notes.put({"a.md": note(body, tags=["Own", "C++", "both"]), "b.md": note(tags=["solar-power", "both"])})
    result = notes.call("suggest_metadata", path="a.md")
    assert result["tag_quality"] == {"tags": ["own", "both"], "dropped": [{"value": "C++", "reason": "too_short"}]}
    inline, known = result["tag_candidates"]
    assert (inline["tag"], inline["source"], inline["confidence"]) == ("new-idea", "inline", 0.9)
    assert [known[key] for key in ("tag", "confidence", "usage_count", "example_entity")] == [
        "solar-power",
        0.66,
        1,
        "b",
    ]
    [evidence] = known["evidence"]
    assert body[evidence["start_char"] : evidence["end_char"]] == "Solar, POWER"
    assert evidence["chunk_id"] == notes.call("chunk_file", path="a.md")["chunks"][0]["id"]
    assert [(it["entity"], it["strength"], it["tags"]) for it in result["tag_bridges"]] == [("b", 0.333, ["both"])]
    [bridge] = result["candidate_tag_bridges"]
    assert (bridge["tags"], bridge["requires_tag_acceptance"]) == (["solar-power"], True)


def test_bad_arguments_are_named(notes):
    refusal = notes.refusal("write_file", path="a.md", content="x", metadata={"level": 9})
    assert refusal["error"] == "invalid_tool_arguments" and "level" in refusal["message"]
    assert "`path` is required" in notes.refusal("read_file")["message"]
    for level in (True, 4.0):
        assert "whole number" in notes.refusal("add_entity", path="a.md", content="x", level=level)["message"]
