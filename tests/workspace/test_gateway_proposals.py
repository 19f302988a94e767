import json
import os
import stat

from gateway_support import digest, new_id, record, record_file, short_id, table

LIBRARY = "export function twice(n: int) -> int { n * 2 }\n"


def test_a_batch_is_queued_once_and_changes_no_file(gateway, site):
    site.write({"queue/a.md": "old\n"})
    edits = [gateway.edit("queue/a.md", "new\n"), gateway.edit("queue/b.md", "made\n")]
    before, version_7 = site.tree(), "01890a5d-ac96-774b-bcce-b302099a8057"
    queued = gateway.ask("propose_changes", operationId=version_7, edits=edits)
    assert site.tree() == before
    assert (queued["written"], queued["atomic"]) == (False, False)
    assert [
        (it["status"], it["proposal"]["status"], it["proposal"]["kind"], it["proposal"]["base"])
        for it in queued["items"]
    ] == [
        ("awaiting_review", "ready", "edit", "old\n"),
        ("awaiting_review", "ready", "create", ""),
    ]
    assert gateway.refusal("propose_changes", operationId=version_7, edits=edits[::-1]) == "operation_mismatch"
    assert gateway.refusal("get_proposal", operationId=version_7) == "not_found"

    first, second = (item["proposalId"] for item in queued["items"])
    assert site.command("accept", first[:8]).status == site.command("reject", second).status == 0
    assert site.command("accept", second).status == site.command("reject", first).status == 1
    again = gateway.ask("propose_changes", operationId=version_7, edits=[dict(reversed(it.items())) for it in edits])
    assert [(it["status"], it["written"]) for it in again["items"]] == [("applied", True), ("rejected", False)]
    receipt = {"before": "old\n", "after": "new\n", "hash": digest("new\n"), "fileId": edits[0]["fileId"]}
    assert (again["written"], again["items"][0]["proposal"]["applied"]) == (False, receipt)

    with site.open().store.transaction() as db:
        db.execute("UPDATE proposals SET applied = ? WHERE id = ?", (json.dumps(receipt | {"after": "x"}), first))
    assert gateway.ask("get_proposal", operationId=first) == {
        "proposalId": first,
        "status": "unknown",
        "written": False,
    }


def test_one_bad_edit_refuses_the_batch_and_leaves_its_id_unused(gateway, narrow, site):
    task, parts = record(short_id()), table({"q": "number"}, {}, table_id=short_id())
    site.write({"refuse/a.md": "a", "refuse/b.txt": "", "refuse/t.table.json": json.dumps(parts), **record_file(task)})
    (task_path,) = record_file(task)
    good, existing, operation = gateway.edit("refuse/new.md", ""), gateway.edit("refuse/a.md", "b"), new_id()
    for code, edit in (
        ("stale_revision", existing | {"expectedHash": digest("other")}),
        ("stale_revision", existing | {"path": "refuse/elsewhere.md"}),
        ("not_found", existing | {"fileId": "ffffff"}),
        ("not_found", good | {"path": "refuse/nowhere/a.md"}),
        ("already_exists", good | {"path": "refuse/A.md"}),
        ("invalid_argument", good | {"path": "refuse/NEW.md"}),
        ("invalid_argument", good | {"path": "refuse/a.md", "expectedHash": digest("a")}),
        ("invalid_argument", existing | {"reason": " "}),
        ("invalid_argument", existing | {"approved": True}),
        ("too_large", existing | {"content": "x" * 512_001}),
        ("too_large", existing | {"content": "\n" * 500_000}),
        ("unsupported_format", gateway.edit("refuse/b.txt", "")),
        ("invalid_content", gateway.edit("refuse/t.table.json", parts | {"id": "000000"})),
        ("invalid_content", gateway.edit(task_path, task | {"type": "person"})),
        ("invalid_content", gateway.edit(task_path, task | {"properties": {"due": "2025-02-30"}})),
        ("invalid_content", gateway.edit(".tano/objects/other.tano.json", record("c00001"))),
        ("out_of_scope", gateway.edit(".tano/objects/c00001.tano.json", record("c00001", "acme.widget"))),
    ):
        assert gateway.refusal("propose_changes", operationId=operation, edits=[good, edit]) == code
    plugin = narrow.edit(".tano/objects/c00001.tano.json", record("c00001", "acme.widget"))
    assert narrow.refusal("propose_changes", operationId=operation, edits=[plugin]) == "unsupported_format"
    assert len(gateway.ask("propose_changes", operationId=operation, edits=[existing])["items"]) == 1


def test_a_single_document_is_merged_where_it_has_moved_to_and_undone(gateway, site):
    site.write({"single/a.md": "\ufeffa\r\nb\r\nc\r\n"})
    os.chmod(site.root / "single/a.md", 0o640)
    asked = {"operationId": new_id(), "path": "single/a.md", "content": "\ufeffa\r\nB\r\nc\r\n", "reason": "r"}
    asked["expectedHash"] = digest(site.read("single/a.md"))
    waiting = {"proposalId": asked["operationId"], "status": "awaiting_review", "written": False}
    assert gateway.ask("propose_document", **asked) == gateway.ask("propose_document", **asked) == waiting
    assert gateway.ask("list_activity", limit=1)["items"][0]["id"] == asked["operationId"]
    assert gateway.refusal("get_operation", operationId=asked["operationId"]) == "not_found"

    os.rename(site.root / "single/a.md", site.root / "single/b.md")
    site.write({"single/b.md": "\ufeffa\r\nb\r\nC\r\n"})
    assert site.command("accept", asked["operationId"]).status == 0
    assert site.read("single/b.md") == "\ufeffa\r\nB\r\nC\r\n"
    assert gateway.ask("get_proposal", operationId=asked["operationId"])["written"]

    os.rename(site.root / "single/b.md", site.root / "single/c.md")
    site.write({"single/c.md": "\ufeffA\r\nB\r\nC\r\n"})
    assert [site.command("undo", asked["operationId"]).status for _ in range(2)] == [0, 1]
    assert site.read("single/c.md") == "\ufeffA\r\nb\r\nC\r\n"
    assert stat.S_IMODE(os.stat(site.root / "single/c.md").st_mode) == (0o666 if os.name == "nt" else 0o640)
    assert f"{asked['operationId']}  applied, undone" in site.command("log").stdout


def test_a_conflict_keeps_both_and_does_not_stop_the_rest(gateway, site):
    site.write({"clash/a.md": "one\n", "clash/gone.md": "x\n"})
    operation = gateway.propose(
        {"clash/a.md": "mine\n", "clash/gone.md": "y\n", "clash/new.md": "n", "clash/b.md": "b"}
    )
    os.remove(site.root / "clash/gone.md")
    site.write({"clash/new.md": "yours", "clash/a.md": "yours\n"})
    done = site.command("accept", operation["operationId"])
    assert (done.status, "both changed line 1" in done.stderr) == (1, True)
    assert gateway.states(operation) == ["conflicted", "conflicted", "conflicted", "applied"]
    assert [site.read(f"clash/{name}.md") for name in ("a", "new", "b")] == ["yours\n", "yours", "b"]
    site.write({"clash/a.md": "one\n"})
    site.command("accept", operation["items"][0]["proposalId"])
    site.command("reject", operation["operationId"])
    assert gateway.states(operation) == ["applied", "rejected", "rejected", "applied"]


def test_new_objects_and_tables_take_ids_that_were_never_used(gateway, site):
    site.write({"ids/a.md": ""})
    used, fresh = gateway.files("ids/")["ids/a.md"]["fileId"], record(short_id(), due="", unknown=None)
    operation = gateway.propose({**record_file(fresh), "ids/t.table.json": table({"q": "text"}, {}, table_id=used)})
    assert "has been used before" in site.command("accept", operation["operationId"]).stderr
    first, second = gateway.ask("get_operation", operationId=operation["operationId"])["items"]
    assert (first["proposal"]["kind"], first["status"], second["status"]) == ("object", "applied", "conflicted")
    assert json.loads(gateway.ask("read_file", fileId=first["proposal"]["applied"]["fileId"])["content"]) == fresh
    assert fresh["id"] in site.manifest()["reservedIds"]


def test_review_shows_each_change_harmlessly_and_asks(gateway, site):
    site.write({"walk/a.md": "old\n"})
    contents = {"walk/a.md": "\x1b[2Jnew\rover\u202e\n", "walk/b.tpz": 'let n: int = "s"\n', "walk/c.md": "c"}
    operation = gateway.propose(contents, "Tidy\x07\n+fake")
    shown = site.command("review", operation["operationId"]).stdout
    assert gateway.states(operation) == ["awaiting_review"] * 3
    for part in (
        "-old\n+␛[2Jnew␍over<U+202E>\n",
        "reason     Tidy␇\n  reason     +fake",
        "error[TPZ5001] walk/b.tpz:1:",
    ):
        assert part in shown
    shown = site.command("review", operation["operationId"], input="what\na\nr\nq\n", env={"FORCE_COLOR": "1"}).stdout
    assert "\x1b[31m-old\x1b[0m" in shown
    assert gateway.states(operation) == ["applied", "rejected", "awaiting_review"]


def test_direct_writes_are_conditional_logged_and_can_be_undone(gateway, site):
    site.write({"direct/keep.md": ""})
    made = gateway.ask("create_document", path="direct/a.md", content="\ufeffone\r\n")
    assert stat.S_IMODE(os.stat(site.root / "direct/a.md").st_mode) == (0o666 if os.name == "nt" else 0o600)
    same = gateway.ask("write_document", path="direct/a.md", content="\ufeffone\r\n", expectedHash=made["sha256"])
    assert same == {"path": "direct/a.md", "sha256": digest("\ufeffone\r\n"), "changed": False}
    file_id = gateway.files("direct/")["direct/a.md"]["fileId"]
    changed = gateway.ask("write_document", path="direct/a.md", content="two", expectedHash=made["sha256"])
    assert (
        gateway.refusal("write_document", path="direct/a.md", content="", expectedHash=made["sha256"])
        == "stale_revision"
    )
    assert gateway.refusal("create_document", path="direct/no/a.md", content="") == "not_found"
    assert gateway.refusal("create_document", path="direct/big.md", content="x" * (8 * 2**20 + 1)) == "too_large"
    newest = gateway.ask("list_activity", limit=2)["items"]
    assert [(it["id"], it["before_hash"]) for it in newest] == [
        (changed["activityId"], made["sha256"]),
        (made["activityId"], None),
    ]
    whole = gateway.ask("read_activity", id=changed["activityId"])
    assert whole | {"kind": "direct_write"} == newest[0] | {"before_content": "\ufeffone\r\n", "after_content": "two"}

    os.rename(site.root / "direct/a.md", site.root / "direct/b.md")
    assert site.command("undo", changed["activityId"]).status == 0
    assert gateway.ask("read_file", fileId=file_id)["content"] == site.read("direct/b.md") == "\ufeffone\r\n"
    assert sorted(os.listdir(site.root / "direct")) == ["b.md", "keep.md"]


def test_topaz_edits_come_back_with_what_the_batch_would_leave(gateway, site):
    site.write({"src/lib.tpz": LIBRARY, "src/main.tpz": "import src.lib { twice }\ntwice(2)\n"})
    site.write({"src/unrelated.tpz": "import missing.lib\n"})
    renamed = LIBRARY.replace("twice", "double")
    alone = gateway.propose({"src/lib.tpz": renamed})
    assert [found["file"] for found in alone["items"][0]["diagnostics"]] == ["src/main.tpz"]
    assert alone["diagnostics"] == alone["items"][0]["diagnostics"]
    both = gateway.propose({"src/new.tpz": renamed, "src/main.tpz": "import src.new { double }\ndouble(2)\n"})
    assert both["diagnostics"] == []


def test_a_path_is_checked_and_run_within_the_scope(gateway, narrow, site):
    site.write(
        {
            "common/lib.tpz": "export function part(n: int) -> int { 10 / n }\n",
            "papers/main.tpz": '\ufeffimport common.lib { part }\r\nprint("{part(2)}")\r\npart(0)\r\n',
            "papers/fix.tpz": "let n = 1\nn = 2\n",
        }
    )
    ran = gateway.call("topaz_run", path="papers/main.tpz")
    assert (ran["status"], ran["stdout"], ran["diagnostics"][0]["file"]) == (
        "runtime-rejected",
        ["5"],
        "common/lib.tpz",
    )
    (hidden,) = narrow.call("topaz_check", path="papers/main.tpz")["diagnostics"]
    assert "cannot find module" in hidden["message"] and "file" not in hidden
    assert narrow.call("topaz_check", path="papers/fix.tpz", fix=True)["fixed_source"] == "let mut n = 1\nn = 2\n"
    assert site.read("papers/fix.tpz") == "let n = 1\nn = 2\n"
    assert narrow.refusal("topaz_run", path="common/lib.tpz") == "out_of_scope"
    assert narrow.refusal("topaz_run", path="papers/none.tpz") == "not_found"
    assert (
        narrow.refusal("topaz_check") == narrow.refusal("topaz_check", path="a.tpz", source="1") == "invalid_argument"
    )
    assert narrow.run("40 + 2", path="")["value"] == "42"
    assert narrow.check("", path="papers/fix.tpz")["status"] == "diagnostics"
    os.symlink("../common/lib.tpz", site.root / "papers/linked.tpz")
    site.write({"papers/sly.tpz": "import papers.linked\n"})
    assert "symbolic link" in narrow.call("topaz_check", path="papers/sly.tpz")["diagnostics"][0]["message"]


def test_a_package_is_the_module_root_and_brings_its_dependencies(gateway, narrow, site, shell):
    for folder in ("papers/app", "kit"):
        assert shell.topaz("init", site.root / folder).status == 0
    site.write(
        {"kit/topaz.toml": site.read("kit/topaz.toml") + '\n[exports]\nmodule = "lib.tpz"\n', "kit/lib.tpz": LIBRARY}
    )
    assert shell.topaz("add", "kit", "--path", "../../kit", "--root", site.root / "papers/app").status == 0
    main = "import kit\nimport src.own\nkit.twice(own.twice(3))\n"
    site.write({"papers/app/src/main.tpz": main, "papers/app/src/own.tpz": LIBRARY})
    assert gateway.call("topaz_run", path="papers/app/src/main.tpz")["value"] == "12"
    assert "out_of_scope" in narrow.call("topaz_run", path="papers/app/src/main.tpz")["diagnostics"][0]["message"]
    assert narrow.call("topaz_check", path="papers/app/src/own.tpz")["status"] == "clean"


def test_a_file_that_has_become_another_kind_is_not_written(gateway, site):
    site.write({"kinds/a.md": "1\n", "kinds/b.tpz": "1\n", "kinds/c.md": "1\n", "kinds/d.md": "1\n"})
    site.write({".tano/templates/keep.md": ""})
    operation = gateway.propose({f"kinds/{name}": "2\n" for name in ("a.md", "b.tpz", "c.md")})
    written = gateway.ask("write_document", path="kinds/d.md", content="2\n", expectedHash=digest("1\n"))
    moves = {"a.md": "kinds/a.md~", "b.tpz": "kinds/b.sh", "c.md": ".tano/templates/c.md", "d.md": "kinds/d.py"}
    for name, path in moves.items():
        os.rename(site.root / "kinds" / name, site.root / path)
    for done in (site.command("accept", operation["operationId"]), site.command("undo", written["activityId"])):
        assert (done.status, "another kind of file" in done.stderr) == (1, True)
    assert gateway.states(operation) == ["conflicted"] * 3
    assert list(map(site.read, moves.values())) == ["1\n", "1\n", "1\n", "2\n"]


def test_undo_gives_an_untouched_object_its_old_bytes(gateway, site):
    task = record(short_id())
    site.write(files := record_file(task))
    ((path, before),) = files.items()
    operation = gateway.propose({path: task | {"name": "New", "added": 1}})["operationId"]
    assert site.command("accept", operation).status == site.command("undo", operation).status == 0
    assert site.read(path) == before
