"""`move_note`: no link breaks, one undo restores every byte, and a kill loses nothing."""

import json
import os
import posixpath
import random
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
from vault_client import CLEAN, VaultServer, files_in

from topaz.workspace.formats.markdown.resolving import Resolver
from topaz.workspace.vault.references import references_in
from topaz.workspace.vault.relinking import Relinking

# Each file before and after `a/plan.md` becomes `b/c/Bob's (new) plan.md`.
NEW, ENCODED = "Bob's (new) plan", "Bob%27s%20%28new%29%20plan"
FILES = {
    "wiki.md": (
        "\ufeff[[plan]] ![[Plan#Goal|it]]\r\n| [[a/plan.md\\|x]] |\r\n`[[plan]]` %%[[plan]]%% [[plans]]",
        f"\ufeff[[{NEW}]] ![[{NEW}#Goal|it]]\r\n| [[b/c/{NEW}.md\\|x]] |\r\n`[[plan]]` %%[[plan]]%% [[plans]]",
    ),
    "x/markdown.md": (
        '[a](../a/plan.md#g "t") [b](</a/plan.md>)\n\n[c]: plan.md',
        f'[a](../b/c/{ENCODED}.md#g "t") [b](</b/c/{NEW}.md>)\n\n[c]: {ENCODED}.md',
    ),
    "properties.md": (
        "---\nup: '[[plan]]' # c\nsee:\n  - \"[[plan|p]]\"\nparents: [plan]\n---\n",
        f"---\nup: '[[Bob''s (new) plan]]' # c\nsee:\n  - \"[[{NEW}|p]]\"\nparents: [{NEW}]\n---\n",
    ),
    "T/template.md": ("---\nx: <% a: b %>\n---\n[[plan]]", f"---\nx: <% a: b %>\n---\n[[{NEW}]]"),
    "board.canvas": (
        '{"nodes":[{"file":"a/plan.md"},{"text":"a\\n[[plan]]"}]}',
        f'{{"nodes":[{{"file":"b/c/{NEW}.md"}},{{"text":"a\\n[[{NEW}]]"}}]}}',
    ),
}
OWN = (
    "![](p.png) [w](../wiki.md) [[wiki]] [[./p.png]] [s](#top) [g](../gone.md) [e](https://a.b/c.md)",
    "![](../../a/p.png) [w](../../wiki.md) [[wiki]] [[../../a/p.png]] [s](#top) [g](../../gone.md) [e](https://a.b/c.md)",
)


def test_links_keep_their_style_and_one_undo_restores_every_byte(vault):
    vault.put({path: texts[0] for path, texts in FILES.items()})
    vault.put({"a/plan.md": OWN[0], "a/p.png": b"\x89", ".obsidian/templates.json": '{"folder": "T"}'})
    before = files_in(vault.vault)
    result = vault.call("move_note", note="plan", to=f"b/c/{NEW}")
    assert {path: vault.text(path) for path in FILES} == {path: texts[1] for path, texts in FILES.items()}
    assert vault.text(result["path"]) == OWN[1] and sorted(result["updated"]) == sorted([*FILES, result["path"]])
    assert vault.command("workspace", "undo", result["activity_id"]).status == 0
    assert files_in(vault.vault) == before and not (vault.vault / "b").exists()


def test_a_link_that_the_new_name_would_take_over_keeps_its_note(vault):
    vault.put({"deep/er/idea.md": "", "x/draft.md": "", "a.md": "[[idea]] [[draft]]"})
    vault.call("move_note", note="draft", to="x/idea.md")
    assert vault.text("a.md") == "[[deep/er/idea]] [[x/idea]]"
    assert vault.call("move_note", note="a", to="deep")["path"] == "deep/a.md"


@pytest.mark.parametrize(
    ("more", "to", "cause"),
    [
        ({}, "B.md", "already_exists"),
        ({}, "../out.md", "invalid_path"),
        ({}, "C# tips.md", "cannot hold the path"),
        ({"old.md": b"caf\xe9 [[a]]"}, "c.md", "'old.md' is not UTF-8"),
    ],
)
def test_a_move_that_would_do_harm_is_refused(vault, more, to, cause):
    vault.put({"a.md": "A", "b.md": "[[a]]"} | more)
    assert cause in vault.refusal("move_note", note="a", to=to)


def test_a_move_never_breaks_or_names_a_link_outside_the_scope(tmp_path):
    with VaultServer(tmp_path, "--access", "write", "--directory", "in") as server:
        server.put({"in/a.md": "", "secret.md": "[[a]]"})
        refusal = server.refusal("move_note", note="a", to="in/b.md")
        assert refusal.startswith("out_of_scope") and "secret" not in refusal
        assert server.call("move_note", note="a", to="in/x/")["updated"] == []


def test_in_generated_vaults_every_link_leads_where_it_did():
    dice = random.Random(1)
    every = [f"{at}{name}.md" for at in ("", "a/", "a/b/", "b/") for name in ("x", "X y", "é%20", "z.png", "v1.2")]

    def link(source, target):
        relative = posixpath.relpath(target, posixpath.dirname(source) or ".")
        written = dice.choice([target, "/" + target, posixpath.basename(target), relative, "./" + relative])
        written = dice.choice([written, written.removesuffix(".md"), written.lower()])
        return dice.choice([f"[[{written}#h|l]]", f"[l]({quote(written)})", f"[l](<{written.replace('%', '%25')}>)"])

    def leads(path, text, resolver):
        return [resolver.resolve(it.target, path, it.is_wikilink) for it in references_in(path, text)]

    for _ in range(100):
        new, old, *others = dice.sample(every, 9)
        paths = [old, *others, "a/z.png"]
        relinking, before, after = Relinking(paths, old, new), Resolver(paths), Resolver([new, *paths[1:]])
        for path in paths[:5]:
            text = " ".join(link(path, dice.choice([old, *paths])) for _ in range(8))
            now = leads(new if path == old else path, relinking.text_of(path, text), after)
            for was, found in zip(leads(path, text, before), now, strict=True):
                assert was is None or found == (new if was == old else was), (old, new, path, text)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_kill_at_any_step_loses_nothing(tmp_path):
    tests = Path(__file__).parents[1]
    env = CLEAN | {
        "PYTHONPATH": os.pathsep.join(map(str, [tests.parent, tests, tests / "server", tests / "workspace"]))
    }
    command = [sys.executable, tests / "vault" / "killed_move.py", tmp_path]
    trials = [json.loads(line) for line in subprocess.check_output(command, env=env, timeout=300).splitlines()]
    assert all(trial["is_whole"] and trial["is_restored"] and trial["is_moved_at_last"] for trial in trials), trials
    assert {trial["applied"] for trial in trials if "topaz workspace undo" in trial["refusal"]} == {1, 2, 3}
    assert {trial["applied"] for trial in trials} == {0, 1, 2, 3, 4}
