"""Interrupts a write at each of its steps in turn, and prints what each interruption left, as lines of JSON.

Usage: python interrupting.py FOLDER ACTION kill|full-disk

A step is a call that changes the disk: a file operation, or a commit in the store. The write runs in a forked process.
"""

import errno
import itertools
import json
import os
import signal
import sqlite3
import sys
from contextlib import suppress
from pathlib import Path

from gateway_support import Site, digest, new_id, record

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.review.decisions import Review
from topaz.workspace.store.changes import Change
from topaz.workspace.store.proposals import Proposal

OBJECT = ".tano/objects/abcdef.tano.json"
TARGETS = {"write": "a.md", "create": "b.md", "accept": "a.md", "accept-object": OBJECT}
NEW = json.dumps(record("abcdef"))
UNINTERRUPTED = 7


def arm(fault, step):
    """Returns what tells whether the step was reached. A disk that has filled up stays full."""
    steps = [0]

    def take_step(needs_space, error):
        steps[0] += 1
        if steps[0] >= step and fault == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if steps[0] >= step and needs_space:
            raise error

    def watched(name, call):
        def watching(*arguments, **options):
            take_step(name not in ("unlink", "fchown"), OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)))
            return call(*arguments, **options)

        return watching

    class Connection(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement == "COMMIT":
                take_step(True, sqlite3.OperationalError("database or disk is full"))
            return super().execute(statement, *values)

    for name in ("write", "fchmod", "fsync", "replace", "link", "unlink", "rename"):
        setattr(os, name, watched(name, getattr(os, name)))
    connect = sqlite3.connect
    sqlite3.connect = lambda *arguments, **options: connect(*arguments, factory=Connection, **options)
    return lambda: steps[0] >= step


def in_child(work):
    """An SQLite connection must not cross a fork, so the parent opens none."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = work()
    sys.stdout.flush()
    os._exit(status or 0)


def trial(folder, action, fault, step):
    site, path, proposal_id = Site.__new__(Site), TARGETS[action], new_id()
    site.root, site.data = folder / "my project", folder / "data"
    old_hash = digest("old") if path == "a.md" else None

    def prepare():
        workspace = Site(folder, {"a.md": "old"}).open()
        kind = "object" if path == OBJECT else "edit"
        proposal = Proposal(path, NEW, "r", "old" if old_hash else "", old_hash, workspace.identities.id_at(path), kind)
        workspace.proposals.submit(proposal_id, "single", "", "", [proposal])

    def act(workspace):
        if action.startswith("accept"):
            Review(workspace).accept(proposal_id)
        else:
            workspace.save(path, NEW, old_hash, client="", reason="")

    def interrupted():
        reached = arm(fault, step)
        with suppress(WorkspaceError):
            act(site.open())
        return 0 if reached() else UNINTERRUPTED

    def report():
        left = site.read(path) if (site.root / path).exists() else None
        workspace = site.open()
        Review(workspace).settle()
        if action.startswith("accept"):
            state = workspace.proposals.find(proposal_id).state
        else:
            state = "".join(write.status for write in workspace.activity.all())
        if left != NEW:
            act(workspace)
        workspace.identities.refresh()
        litter = [found.name for found in site.root.rglob("*.tmp")]
        print(
            json.dumps(
                {
                    "file": "new" if left == NEW else left,
                    "state": state,
                    "mended": site.read(path) == NEW,
                    "litter": litter,
                }
            )
        )

    return in_turn(prepare, interrupted, report)


def trial_of_move(folder, action, fault, step):
    """A note is edited and moved, and a link to it is changed. Whatever was done by the interruption is undone."""
    site, files = Site.__new__(Site), {"a.md": "A", "b.md": "[[a]]"}
    site.root, site.data = folder / "my project", folder / "data"
    changes = [Change.edit("b.md", "[[z]]", digest("[[a]]")), Change.edit("a.md", "Z", digest("A"))]
    changes.append(Change.move("a.md", "new/z.md", digest("Z")))

    def prepare():
        Site(folder, files, is_plain=action == "plain-move")

    def interrupted():
        reached = arm(fault, step)
        with suppress(WorkspaceError):
            site.open().save_all(changes, client="", reason="")
        return 0 if reached() else UNINTERRUPTED

    def report():
        left, workspace = site.notes(), site.open()
        Review(workspace).settle()
        writes = workspace.activity.all()
        if applied := sum(write.status == "applied" for write in writes):
            Review(workspace).undo(writes)
        litter = [found.name for found in site.root.rglob(".topaz-*-*.tmp")]
        print(json.dumps({"left": left, "applied": applied, "restored": site.notes() == files, "litter": litter}))

    return in_turn(prepare, interrupted, report)


def in_turn(prepare, interrupted, report):
    """Whether there was an interruption."""
    assert in_child(prepare) == 0
    status = in_child(interrupted)
    assert status in (0, UNINTERRUPTED, -signal.SIGKILL)
    assert in_child(report) == 0
    return status != UNINTERRUPTED


if __name__ == "__main__":
    for step in itertools.count(1):
        if not (trial if sys.argv[2] in TARGETS else trial_of_move)(
            Path(sys.argv[1], str(step)), sys.argv[2], sys.argv[3], step
        ):
            break
