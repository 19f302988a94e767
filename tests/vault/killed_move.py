"""Kills `move_note` at each of its steps in turn, and prints what each kill left, as lines of JSON.

Usage: python killed_move.py FOLDER
"""

import itertools
import json
import sys
from pathlib import Path

from interrupting import UNINTERRUPTED, arm, in_turn
from support import write_files
from vault_client import files_in

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy
from topaz.workspace.review.decisions import Review
from topaz.workspace.vault.index import Index
from topaz.workspace.vault.moving import move_note

BEFORE = {"a.md": b"[b](b.md)", "b.md": b"[[a]]", "c.md": b"---\r\nup: '[[a]]'\r\n---\r\n"}
AFTER = {"a.md": b"[b](../b.md)", "b.md": b"[[z]]", "c.md": b"---\r\nup: '[[z]]'\r\n---\r\n"}


def trial(folder, step):
    vault = folder / "vault"

    def opened():
        return Workspace(str(vault), str(folder / "data"), Policy("write"))

    def prepare():
        write_files(vault, BEFORE)
        Index(opened()).ask(lambda snapshot: None)

    def killed():
        reached = arm("kill", step)
        move_note(Index(opened()), "", "a", "new/z.md")
        return 0 if reached() else UNINTERRUPTED

    def report():
        left = [(path.replace("new/z", "a"), data) for path, data in files_in(vault).items() if path.endswith(".md")]
        is_whole = len(left) == len(BEFORE) and all(data in (BEFORE[path], AFTER[path]) for path, data in left)
        workspace, refusal = opened(), ""
        if (vault / "a.md").exists() and any(data != BEFORE[path] for path, data in left):
            try:
                move_note(Index(workspace), "", "a", "new/z.md")
            except WorkspaceError as error:
                refusal = error.message
        Review(workspace).settle()
        writes = workspace.activity.all()
        if applied := sum(write.status == "applied" for write in writes):
            Review(workspace).undo(writes)
        is_restored = files_in(vault) == BEFORE and not (vault / "new").exists()
        outcome = {"is_whole": is_whole, "applied": applied, "is_restored": is_restored}
        move_note(Index(workspace), "", "a", "new/z.md")
        is_moved = {path.replace("new/z", "a"): data for path, data in files_in(vault).items()} == AFTER
        print(json.dumps(outcome | {"refusal": refusal, "is_moved_at_last": is_moved}))

    return in_turn(prepare, killed, report)


if __name__ == "__main__":
    Body("")  # loads the parser once, and not in every fork
    for step in itertools.count(1):
        if not trial(Path(sys.argv[1], str(step)), step):
            break
