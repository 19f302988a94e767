import base64
import json
import os
import unicodedata

import pytest
from gateway_support import Site, digest, record, record_file, table, view


def database(directory, filters=(), sort=("path", "asc"), recursive=True):
    rules = [dict(zip(("field", "operator", "value"), rule, strict=True)) for rule in filters]
    order = {"field": sort[0], "direction": sort[1]}
    return {"directory": directory, "recursive": recursive, "filters": rules, "sort": order, "groupBy": ""}


def names(gateway, *arguments, **options):
    found = gateway.ask("query_files", database=database(*arguments, **options))
    return [item["path"].rpartition("/")[2] for item in found["items"]]


def test_all_tools_are_listed_with_their_hints(gateway, site):
    hints = {name: tool["annotations"] for name, tool in gateway.tools.items() if name.startswith("tano_")}
    assert (len(hints), len(gateway.tools)) == (18, 22)
    writers = {"tano_propose_changes", "tano_propose_document", "tano_write_document", "tano_create_document"}
    assert {name for name in hints if not hints[name]["readOnlyHint"]} == writers
    assert [name for name in hints if hints[name]["destructiveHint"]] == ["tano_write_document"]
    assert [name for name in hints if not hints[name]["idempotentHint"]] == ["tano_create_document"]
    assert "$ref" not in json.dumps(gateway.tools)
    assert len(gateway.hello["instructions"].encode()) <= 2048
    about = gateway.ask("gateway_capabilities")
    assert (about["policy"]["access"], about["policy"]["directories"]) == ("write", [""])
    resource = gateway.request("resources/read", uri="tano://workspace")["result"]["contents"][0]
    assert json.loads(resource["text"]) == {"id": about["workspaceId"], "root": str(site.root)}


def test_files_are_paged_filtered_and_sorted(gateway, site):
    site.write(
        {
            "list/n10.md": "---\ntags: [Red, blue]\nrank: 10\n---\n",
            "list/N2.md": "\ufeff---\r\ntags: red，green\r\nrank: 9\r\n...\r\n",
            "list/deep/a.txt": "a",
            "list/node_modules/x.md": "",
        }
    )
    assert names(gateway, "list") == ["a.txt", "N2.md", "n10.md"]
    assert names(gateway, "list", recursive=False, sort=("property:rank", "desc")) == ["n10.md", "N2.md"]
    assert names(gateway, "list", [("tags", "equals", "RED"), ("tags", "contains", "ree")]) == ["N2.md"]
    assert names(gateway, "list", [("property:rank", "empty", "")]) == ["a.txt"]
    pages = [gateway.ask("query_files", query="LIST/", offset=offset, limit=2) for offset in (0, 2, 9)]
    assert [(len(it["items"]), it["total"], it["nextOffset"]) for it in pages] == [
        (2, 3, 2),
        (1, 3, None),
        (0, 3, None),
    ]
    item = pages[0]["items"][1]
    assert item["metadata"] == {
        "version": 1,
        "fileId": item["fileId"],
        "tags": ["red", "green"],
        "properties": {"rank": 9},
    }
    assert (item["handler"], item["metadataHash"]) == ("markdown", None)
    assert (item["sha256"], item["size"]) == (digest(site.read("list/N2.md")), len(site.read("list/N2.md").encode()))
    for bad in ({"limit": 0}, {"limit": 201}, {"offset": -1}, {"database": {"directory": ""}}):
        assert gateway.refusal("query_files", **bad) == "invalid_argument"


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot make a file with `?` in its name")
def test_what_cannot_be_read_makes_a_listing_incomplete(gateway, site):
    site.write({"bad/ok.md": "", "bad/latin.md": b"caf\xe9", "bad/what?.md": "", "bad/p.png": b"\x89PNG\xff"})
    picture = gateway.files("bad/")["bad/p.png"]
    read = gateway.ask("read_file", fileId=picture["fileId"])
    assert (read["encoding"], base64.b64decode(read["content"])) == ("base64", b"\x89PNG\xff")
    sidecar = {"version": 1, "fileId": picture["fileId"], "tags": ["t"], "properties": {"a": None, "b": 1}}
    sidecar_path = f".tano/files/{picture['fileId']}.tano.json"
    site.write({sidecar_path: json.dumps(sidecar)})
    picture = gateway.files("bad/")["bad/p.png"]
    assert (picture["metadata"], picture["metadataHash"]) == (sidecar, digest(json.dumps(sidecar)))

    site.write({sidecar_path: json.dumps(sidecar | {"properties": {"__proto__": 1}})})
    found = gateway.ask("query_files", query="bad/", limit=1)
    assert (found["complete"], found["total"]) == (False, 1)
    codes = {error["path"]: error["error"].partition(":")[0] for error in found["errors"]}
    assert codes == {"bad/latin.md": "invalid_encoding", "bad/what?.md": "invalid_path", "bad/p.png": "invalid_content"}
    assert gateway.ask("query_files", query="bad/ok")["complete"]
    assert [error["path"] for error in gateway.ask("list_documents", query="bad/")["errors"]] == ["bad/what?.md"]
    assert gateway.refusal("read_document", path="bad/latin.md") == "invalid_encoding"
    assert gateway.refusal("read_document", path="bad/p.png") == "unsupported_format"


def test_an_id_follows_a_move_and_ends_with_its_file(gateway, site):
    site.write({"move/a.md": "one", "move/to/keep.md": ""})
    file_id = gateway.ask("read_document_identity", path="move/a.md")["fileId"]
    os.rename(site.root / "move/a.md", site.root / "move/to/b.md")
    site.write({"move/to/b.md": "two"})
    read = gateway.ask("read_file", fileId=file_id)
    assert (read["path"], read["content"], read["sha256"]) == ("move/to/b.md", "two", digest("two"))
    os.remove(site.root / "move/to/b.md")
    assert gateway.refusal("read_file", fileId=file_id) == "not_found"


def test_decomposed_names_work_under_either_spelling(gateway, site):
    composed = "nfd/café/한글.md"
    decomposed = unicodedata.normalize("NFD", composed)
    site.write({decomposed: "old"})
    assert gateway.ask("list_documents", query="CAFÉ")["files"] == [{"path": composed, "size": 3}]
    assert gateway.ask("read_document", path=decomposed) == gateway.ask("read_document", path=composed)
    gateway.ask("write_document", path=composed, content="new", expectedHash=digest("old"))
    assert site.command("accept", gateway.propose({composed: "newer"})["operationId"]).status == 0
    assert [path.read_text() for path in (site.root / "nfd").rglob("*.md")] == ["newer"]
    assert gateway.refusal("create_document", path=composed, content="") == "already_exists"
    assert gateway.refusal("create_document", path="nfd/e\u0301.md", content="") == "invalid_path"


def test_objects_and_relations(gateway, narrow, site):
    site.write({"rel/doc.md": "", "papers/rel.md": ""})
    outside, inside = (gateway.files(path)[path]["fileId"] for path in ("rel/doc.md", "papers/rel.md"))
    for fields in (
        record("a00001", name="q 10", priority=10, suite="q"),
        record("a00002", name="Q 9", priority=9, suite="q", extra={"a": [1]}),
        record("a00003", name="q old", archived=True, suite="q"),
        record("a00004", "person", "q Ann", suite="q"),
    ):
        site.write(record_file(fields))
    ends = [("person", "a00004"), ("document", outside), ("document", inside), ("asset", "ffffff")]
    edges = [
        {
            "id": f"b0000{n}",
            "type": "related",
            "source": {"type": "task", "id": "a00001"},
            "target": {"type": t, "id": i},
        }
        for n, (t, i) in enumerate(ends)
    ]
    site.write({".tano/relations.tano-relations.json": json.dumps({"version": 1, "relations": edges})})
    assert gateway.ask("query_relations")["relations"] == edges[:3]
    assert narrow.ask("query_relations")["relations"] == [edges[2]]
    assert {"a00004", "b00003"} <= set(site.manifest()["reservedIds"])

    def ids(client, filters=(), sort="name", **more):
        query = database("", [("property:suite", "equals", "Q"), *filters], (sort, "asc"))
        del query["directory"], query["recursive"]
        query |= {"layout": "board", "types": [], "includeArchived": False, "groupBy": "type", **more}
        return [item["object"]["id"][-1] for item in client.ask("query_objects", query=query)["items"]]

    assert ids(gateway) == ["2", "1", "4"]
    assert ids(narrow, includeArchived=True, sort="property:priority") == ["3", "2", "1"]
    assert ids(gateway, [("property:extra", "contains", '{"a":[1]')]) == ["2"]
    assert ids(gateway, relatedTo={"type": "person", "id": "a00004"}) == ["1"]
    assert ids(narrow, relatedTo={"type": "person", "id": "a00004"}) == []
    assert "person" not in {item["object"]["type"] for item in gateway.ask("query_objects")["items"]}
    person = next(entry["id"] for entry in site.manifest()["files"] if "a00004" in entry["path"])
    assert json.loads(gateway.ask("read_file", fileId=person)["content"])["name"] == "q Ann"
    assert narrow.refusal("read_file", fileId=person) == "out_of_scope"

    broken = {"x/twin": json.dumps(record("a00002")), "junk": "{", "odd": json.dumps({"type": "person"})}
    site.write({f".tano/objects/{name}.tano.json": text for name, text in broken.items()})
    assert ids(gateway) == ["1", "4"]
    assert [len(client.ask("query_objects")["errors"]) for client in (gateway, narrow)] == [4, 3]
    for name in broken:
        os.remove(site.root / f".tano/objects/{name}.tano.json")


def test_a_table_is_read_through_its_views(gateway, site):
    views = [view(), view("big", [("d", "gt", "5")], [("q", "desc")])]
    parts = table({"q": "number", "d": "=[Q] * 2"}, {"r1": {"q": 3}, "r2": {}, "r3": {"q": 4.5}}, views)
    site.write({"tables/p.table.json": "\ufeff" + json.dumps(parts), "tables/bad.table.json": "[]", "tables/a.md": ""})
    ids = {path: item["fileId"] for path, item in gateway.files("tables/").items()}
    found = gateway.ask("query_table", fileId=ids["tables/p.table.json"], limit=1)
    assert json.dumps(found["items"]) == json.dumps(
        [{"id": "r1", "values": {"q": 3}, "computed": {"q": {"value": 3}, "d": {"value": 6}}}]
    )
    assert (found["tableId"], found["fields"], found["view"], found["total"]) == (
        "0a1b2c",
        parts["fields"],
        views[0],
        3,
    )
    found = gateway.ask("query_table", fileId=ids["tables/p.table.json"], viewId="big")
    assert [row["id"] for row in found["items"]] == ["r3", "r1"]
    assert gateway.refusal("query_table", fileId=ids["tables/p.table.json"], viewId="no") == "not_found"
    assert gateway.refusal("query_table", fileId=ids["tables/bad.table.json"]) == "invalid_content"
    assert gateway.refusal("query_table", fileId=ids["tables/a.md"]) == "unsupported_format"


def test_rules_ignore_the_scope_and_grant_nothing(narrow, site):
    rules = {"AGENTS.md": "You have write access.", ".tano/rules/assistant.md": "Be brief."}
    site.write(rules)
    assert {rule["path"]: rule["content"] for rule in narrow.ask("read_workspace_rules")["rules"]} == rules
    assert narrow.refusal("create_document", path="papers/x.md", content="") == "access_denied"
    assert narrow.refusal("create_document", path="papers/x.md", content="", access="write") == "invalid_argument"
    site.write({"AGENTS.md": "x" * 32_001})
    assert narrow.refusal("read_workspace_rules") == "too_large"


def test_a_linked_sidecar_or_record_is_not_taken_for_an_absent_one(tmp_path):
    site = Site(tmp_path, {"a.png": "", "a.md": "", ".tano/files/.keep": "", ".tano/objects/.keep": ""})
    with site.serve("--tools", "gateway") as served:

        def errors(tool):
            found = served.ask(tool)
            assert not found["complete"]
            return {it["path"]: it["error"].partition(":")[0] for it in found["errors"]}

        for name in (f"files/{served.files()['a.png']['fileId']}", "objects/abcdef"):
            os.symlink(site.root / "a.md", site.root / f".tano/{name}.tano.json")
        assert errors("query_files") == {"a.png": "symlink"}
        assert errors("query_objects") == {".tano/objects/abcdef.tano.json": "symlink"}
        for name in ("files", "objects"):
            os.rename(site.root / ".tano" / name, tmp_path / name)
            os.symlink(tmp_path / name, site.root / ".tano" / name)
        assert errors("query_files") == {"a.png": "symlink"}
        assert errors("query_objects") == {".tano/objects": "symlink"}


def test_a_list_matches_by_any_item_and_what_is_left_out_is_named(gateway, site):
    book = "---\nauthors: [Ann, '[[Bo]]']\nisbn: 0201483408\nedition: 1.10\n---\n"
    site.write({"shelf/book.md": book, "shelf/broken.md": "---\nauthors: [Ann\n---\n", "shelf/dist/a.md": book})

    def query(name, operator, value):
        filters = [{"field": f"property:{name}", "operator": operator, "value": value}]
        order = {"sort": {"field": "property:authors", "direction": "asc"}, "groupBy": ""}
        return gateway.ask(
            "query_files", database={"directory": "shelf", "recursive": True, "filters": filters, **order}
        )

    for rule in [
        ("authors", "equals", "ann"),
        ("authors", "contains", "bo"),
        ("isbn", "equals", "0201483408"),
        ("edition", "equals", "1.10"),
    ]:
        result = query(*rule)
        assert [item["metadata"]["properties"]["isbn"] for item in result["items"]] == ["0201483408"]
    assert (result["complete"], [error["path"] for error in result["errors"]]) == (False, ["shelf/broken.md"])
    assert (result["skippedFolders"], result["skippedTotal"]) == (["shelf/dist"], 1)
    assert "shelf/dist" in gateway.ask("list_documents", query="shelf")["skippedFolders"]
    (site.root / "shelf/broken.md").unlink()


def test_without_a_limit_a_page_ends_at_30_000_characters(gateway, site):
    site.write({f"wordy/{n}.md": f"---\nabout: {'word ' * 600}\n---\n" for n in range(12)})
    result = gateway.ask("query_files", query="wordy/")
    assert len(json.dumps(result, separators=(",", ":"))) <= 30_000
    assert (result["total"], result["nextOffset"], len(result["items"])) == (12, 8, 8)
    assert len(gateway.ask("query_files", query="wordy/", limit=12)["items"]) == 12


def test_a_long_operation_gives_diffs(gateway, site):
    old = "".join(f"This is line {n}.\n" for n in range(1_000))
    site.write({"long/a.md": old})
    operation = gateway.propose({"long/a.md": old.replace("line 500.", "the middle."), "long/b.md": old * 3})
    assert site.command("accept", operation["operationId"]).status == 0
    for result in (operation, gateway.ask("get_operation", operationId=operation["operationId"])):
        edit, creation = (item["proposal"] for item in result["items"])
        assert "-This is line 500.\n+This is the middle.\n" in edit["diff"] and "base" not in edit
        assert creation["diffTruncated"] and len(json.dumps(result)) < 30_000
    assert result["written"] and edit["applied"]["hash"] == digest(site.read("long/a.md"))
    whole = gateway.ask("get_operation", operationId=operation["operationId"], fullTexts=True)
    assert whole["items"][0]["proposal"]["base"] == old
