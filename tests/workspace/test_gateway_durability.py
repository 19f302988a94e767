import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from gateway_support import Site, digest, new_id
from support import ENVIRONMENT, REPOSITORY, TOPAZ

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.review.decisions import Review
from topaz.workspace.store import database


def interrupted(tmp_path, action, fault):
    if not hasattr(os, "fork"):
        pytest.skip("each trial is a forked process")
    command = [sys.executable, Path(__file__).with_name("interrupting.py"), tmp_path, action, fault]
    environment = ENVIRONMENT | {
        "PYTHONPATH": os.pathsep.join(str(REPOSITORY / it) for it in (".", "tests", "tests/server"))
    }
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(("action", "fault"), [("move", "kill"), ("plain-move", "kill"), ("plain-move", "full-disk")])
def test_an_operation_that_is_interrupted_at_any_step_can_be_undone(tmp_path, action, fault):
    trials = interrupted(tmp_path, action, fault)
    stages = [{"a.md": "A", "b.md": "[[a]]"}, {"a.md": "A", "b.md": "[[z]]"}, {"a.md": "Z", "b.md": "[[z]]"}]
    stages.append({"new/z.md": "Z", "b.md": "[[z]]"})
    assert {it["applied"] for it in trials} == {0, 1, 2, 3}
    assert [it for it in trials if it["left"] != stages[it["applied"]] or it["litter"] or not it["restored"]] == []


@pytest.mark.parametrize("fault", ["kill", "full-disk"])
@pytest.mark.parametrize("action", ["write", "create", "accept", "accept-object"])
def test_an_interruption_at_any_step_leaves_a_whole_file_and_a_true_record(tmp_path, action, fault):
    trials = interrupted(tmp_path, action, fault)
    old = "old" if action in ("write", "accept") else None
    unwritten = {"awaiting_review"} if action.startswith("accept") else {"", "failed"}
    assert {(it["file"], it["state"]) for it in trials} == {("new", "applied"), *((old, state) for state in unwritten)}
    assert len(trials) > 6
    assert [it for it in trials if it["litter"] or not it["mended"]] == []


def queued(site, text):
    return site.open("review").save("a.md", text, digest(site.read("a.md")), client="", reason="r").proposal_id


def test_a_disk_that_takes_no_more_bytes_refuses_an_acceptance_cleanly(tmp_path):
    resource = pytest.importorskip("resource")
    site = Site(tmp_path, {"a.md": "old"})
    proposal_id = queued(site, "x" * 200_000)
    done = subprocess.run(
        [*TOPAZ, "workspace", "accept", proposal_id, "--workspace", site.root, "--data-dir", site.data],
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert (done.returncode, "Traceback" in done.stderr, site.read("a.md")) == (1, False, "old")
    assert site.command("accept", proposal_id).status == 0


def test_an_unproven_outcome_waits_for_a_person(tmp_path):
    site = Site(tmp_path, {"a.md": "a\nb\n"})
    workspace = site.open()
    proposal = workspace.proposals.find(queued(site, "A\nb\n"))
    proposal.preview = Review(workspace).preview(proposal.id)._asdict()
    workspace.proposals.record(proposal, "applying")
    site.write({"a.md": "a\nB\n"})
    assert "--reopen" in site.command("accept", proposal.id).stderr
    assert (workspace.proposals.find(proposal.id).state, site.read("a.md")) == ("unknown", "a\nB\n")
    assert site.command("accept", proposal.id, "--reopen").status == 0
    assert site.read("a.md") == "A\nB\n"


def test_only_the_preview_that_was_shown_is_written(tmp_path):
    site = Site(tmp_path, {"a.md": "a\nb\n"})
    review, proposal_id = Review(site.open()), queued(site, "A\nb\n")
    shown = review.preview(proposal_id)
    site.write({"a.md": "a\nB\n"})
    with pytest.raises(WorkspaceError, match="stale_revision"):
        review.accept(proposal_id, shown)
    assert review.accept(proposal_id, review.preview(proposal_id)).applied["after"] == "A\nB\n"


def test_two_servers_and_reviewers_at_once_lose_nothing(gateway, narrow, site):
    path, lines = "papers/busy.md", [f"{n}\n" for n in range(5)]
    site.write({path: "".join(lines)})
    edits = [narrow.edit(path, "".join([*lines[:n], f"edit {n}\n", *lines[n + 1 :]])) for n in range(4)]
    operations = [new_id() for _ in edits]
    for operation, edit in zip(operations, edits, strict=True):
        sent = [(it, it.start("tano_propose_changes", operationId=operation, edits=[edit])) for it in (gateway, narrow)]
        first, second = (client.reply(number)["result"]["structuredContent"] for client, number in sent)
        assert first == second

    def append():
        written = 0
        while written < 10 or not all(accepting.done() for accepting in acceptances):
            read = gateway.ask("read_document", path=path)
            asked = {"path": path, "content": read["content"] + "more\n", "expectedHash": read["sha256"]}
            result = gateway.reply(gateway.start("tano_write_document", **asked))["result"]
            assert not result["isError"] or result["content"][0]["text"].startswith("stale_revision")
            written += not result["isError"]
        return written

    with ThreadPoolExecutor(6) as threads:
        acceptances = [threads.submit(site.command, "accept", operation) for operation in [*operations, operations[0]]]
        appending = threads.submit(append)
        while not appending.done():
            assert narrow.files(path)[path]["fileId"] == edits[0]["fileId"]
    assert site.read(path) == "edit 0\nedit 1\nedit 2\nedit 3\n4\n" + "more\n" * appending.result()
    assert [narrow.states({"operationId": operation}) for operation in operations] == [["applied"]] * 4


def test_a_store_is_migrated_whole_and_a_newer_one_is_refused_untouched(tmp_path, monkeypatch):
    site = Site(tmp_path, {"a.md": "old"})
    proposal_id = queued(site, "new")
    path = site.open().store.path
    with monkeypatch.context() as patch:
        patch.setattr(
            database, "MIGRATIONS", [*database.MIGRATIONS, ["ALTER TABLE proposals ADD later TEXT", "not SQL"]]
        )
        with pytest.raises(WorkspaceError, match="store_error"):
            site.open().proposals.find(proposal_id)
        database.MIGRATIONS[-1].pop()  # the failed run must have left no half of it behind
        assert site.open().proposals.find(proposal_id).content == "new"
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(database.MIGRATIONS) + 1,)
    before = Path(path).read_bytes()
    done = site.command("accept", proposal_id)
    assert (done.status, "newer" in done.stderr) == (1, True)
    assert site.open().read("a.md").text == "old"
    assert (Path(path).read_bytes(), site.read("a.md")) == (before, "old")


def test_an_index_of_another_version_is_rebuilt_and_nothing_else_is_touched(tmp_path):
    site = Site(tmp_path, {"a.md": "old"})
    proposal_id, workspace = queued(site, "new"), site.open()
    for version, rows in ((1, 1), (1, 2), (2, 1)):
        workspace.store.claim_index("words", version, ["CREATE TABLE words_seen (word)"])
        with workspace.store.transaction(durable=False) as db:
            db.execute("INSERT INTO words_seen VALUES ('a')")
        assert len(workspace.store.query("SELECT * FROM words_seen")) == rows
    assert workspace.proposals.find(proposal_id).state == "awaiting_review"
