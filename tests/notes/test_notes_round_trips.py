"""Three promises, over generated notes: passing back changes nothing, an edit only its key, and undo restores all."""

import json
import random
from pathlib import Path

import pytest
from test_notes_frontmatter import WRITTEN_VALUES

from topaz.workspace.notes.config import Config
from topaz.workspace.notes.tools.reading import read_file
from topaz.workspace.notes.tools.writing import update_metadata, write_file
from topaz.workspace.notes.vault import Vault
from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy
from topaz.workspace.review.decisions import Review

KEYS = ["type", "level", "status", "tags", "aliases", "parents", "content", "название", "标题", "two words", "1.10"]
VALUES = [
    *WRITTEN_VALUES,
    *(
        f" {value}\n"
        for value in ("[]", "none", "1.10", "0201483408", "[[Home]]", '"[[Home]]"', "{{date}}", "~", "12:30")
    ),
    " [C++, 0🌲, 2024, to_read]\n",
    " 2024-01-05 10:00:00\n",
    "\n  - 日本語 # 注\n  - 'Ünï'\n",
]
NEW_VALUES = ["new", "Ещё: один", "no", 7, 2.5, True, ["aa", "bb"], {"inner": 2}]
BODIES = ["", "One.\n", "no end", "---\nnot: frontmatter\n---\n", "\n# 見出し\n\n---\n\nText.\n"]


def generated(seed):
    """A note as pieces of text, each with the key that it belongs to, if any."""
    rng = random.Random(seed)
    pieces = [(None, rng.choice(["", "\ufeff"]) + "---\n")]
    for key in rng.sample(KEYS, rng.randint(2, 6)):
        pieces += [(key, f"{key}:{rng.choice(VALUES)}"), (None, rng.choice(["", "", "\n", "# a comment: here\n"]))]
    pieces.append((None, rng.choice(["---\n", "...\n"]) + rng.choice(BODIES)))
    newline = rng.choice(["\n", "\r\n"])
    return rng, [(key, text.replace("\n", newline)) for key, text in pieces]


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    root, data = tmp_path_factory.mktemp("vault"), tmp_path_factory.mktemp("data")
    return Vault(Workspace(str(root), str(data), Policy("write")), Config(), {})


@pytest.mark.parametrize("seeds", [range(start, start + 40) for start in (0, 40, 80)], ids=str)
def test_the_three_promises(vault, seeds):
    file, workspace = Path(vault.workspace.root, "note.md"), vault.workspace
    for seed in seeds:
        rng, pieces = generated(seed)
        original = "".join(text for _, text in pieces)
        file.write_bytes(original.encode())
        read = json.loads(json.dumps(read_file(vault, "note.md")))

        assert update_metadata(vault, "", "note.md", read)["sha256"] == read["sha256"], seed
        assert write_file(vault, "", "note.md", read["content"], read)["sha256"] == read["sha256"], seed

        key = rng.choice(["status", "aliases", "название", "标题", "two words", "1.10", "tags"])
        value = ["aa", "bb"] if key == "tags" else rng.choice(NEW_VALUES)
        if seed % 2:
            edited = update_metadata(vault, "", "note.md", read | {key: value})
        else:
            edited = write_file(vault, "", "note.md", read["content"], read | {key: value})
        assert read_file(vault, "note.md") == read | {key: value, "sha256": edited["sha256"]}, seed
        owners = [owner for owner, _ in pieces]
        place = owners.index(key) if key in owners else len(pieces) - 1
        above, below = (
            "".join(text for _, text in part) for part in (pieces[:place], pieces[place + (key in owners) :])
        )
        text = file.read_bytes().decode()
        assert text.startswith(above) and text.endswith(below), seed

        # Every other undo has to merge, since the note has changed again.
        later = "" if seed % 4 < 2 else ("\r\nLater.\r\n" if "\r" in original else "\nLater.\n")
        file.write_bytes((text + later).encode())
        Review(workspace).undo([workspace.activity.find(edited["activity_id"])])
        assert file.read_bytes().decode() == original + later, seed
