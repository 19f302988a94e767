"""`topaz notes`, as real processes."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from notes_client import config_text, environment, note

HOSTILE = "</script><img src=x onerror=alert(1)><!-- {{js}} \x1b[2J"
MARKUP = "&lt;b.md" if sys.platform == "win32" else "<b>.md"  # Windows has no `<` in a name
VAULT = {
    "vault/Top.md": note("v(1, 0, 0, 1)", level=1, sign="S"),
    f"vault/{MARKUP}": note(f"# Part\n{HOSTILE} v(0, 1, 0, 1)", parents=["Top"]),
    "vault/c.md": note("v(0, 0.5, 2, 1)", parents=["gone"]),
}


@pytest.fixture
def notes_command(shell, endpoint):
    shell.write(VAULT | {"config.yaml": config_text("prizma")})

    def run(*words, **variables):
        env = environment(endpoint.url, OBSIDIAN_ROOT="vault", **variables)
        return shell.topaz("notes", *words, "--data-dir", "data", env=env)

    return run


def test_index_keeps_vectors_by_model(notes_command, endpoint):
    first = notes_command("index")
    assert (first.status, first.stdout) == (0, "indexed 3 notes; 3 embedded, 3 new chunks; 0 errors\n")
    assert "100% 3/3" in first.stderr and "c.md: no note is called `gone`" in first.stderr
    assert json.loads(notes_command("index", "--json", EMBED_MODEL="another").stdout)["chunk_embedded"] == 3

    endpoint.refuse_everything()
    again = notes_command("index")
    assert (again.status, "reading" in again.stderr) == (0, False), "D20: no note is read twice"
    failed = notes_command("index", EMBED_MODEL="a third")
    assert failed.status == 1 and "3 notes could not be embedded" in failed.stderr


def test_an_index_of_another_version_is_rebuilt_and_keeps_its_vectors(notes_command, shell, endpoint):
    notes_command("index")
    [store] = shell.folder.glob("data/**/*.sqlite")
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("UPDATE indexes SET version = 99 WHERE owner = 'notes'")
        db.execute("UPDATE notes_entries SET entry = 'unknown'")
    assert notes_command("index").stdout == "indexed 3 notes; 3 embedded, 0 new chunks; 0 errors\n"


def test_search_indexes_first_and_shows_control_characters(notes_command):
    found = notes_command("search", "v(0, 1, 0, 1)", "--chunks", "--top-k", "2")
    assert re.findall(r"(?m)^ \d.*", found.stdout) == [f" 1.0000  {MARKUP}  # Part", " 0.5000  Top.md"]
    assert "[2J" in found.stdout and "\x1b" not in found.stdout
    missing = notes_command("search", "x", "--note", "none.md")
    assert (missing.status, missing.stderr) == (1, "topaz: the vault has no note `none.md`\n")


@pytest.mark.parametrize("words", [["notes", "index"], ["mcp", "serve", "--tools", "notes", "--access", "read"]])
def test_without_the_extra_it_says_what_to_install(tmp_path, endpoint, words):
    (tmp_path / "obsidian").mkdir()
    program = "import sys; sys.modules['numpy'] = None; from topaz.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", program, *words, "--data-dir", "data"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment(endpoint.url), input=b"", capture_output=True, timeout=60
    )
    assert done.returncode == 1 and b"pip install '.[notes]'" in done.stderr


def _found(notes_command, *words, **variables):
    result = json.loads(notes_command("search", *words, "--json", **variables).stdout)
    return [match["path"] for match in result["matches"]], result.get("hint", "")


def test_search_needs_no_model_and_no_extra(shell, endpoint):
    shell.write({"obsidian/food/Bread.md": f"# Dough\nKnead it. {HOSTILE} #bake", "obsidian/b.md": "kneading --fast"})
    program = "import sys; sys.modules['numpy'] = None; from topaz.cli import main; sys.exit(main())"

    def search(*words):
        command = [sys.executable, "-c", program, "notes", "search", "--data-dir", "data", *words]
        env = environment(endpoint.url)
        return subprocess.run(command, cwd=shell.folder, env=env, capture_output=True, text=True, timeout=60)

    found = search("knead", "--tag", "bake", "--folder", "food")
    assert found.stdout.startswith("food/Bread.md  # Dough\n    Knead it.") and "b.md" not in found.stdout
    assert "[2J" in found.stdout and "\x1b" not in found.stdout
    assert search("--", "--fast").stdout == "b.md\n    kneading --fast\n"
    assert "no note in" in search("zebra").stderr and not endpoint.requests


def test_search_fuses_words_with_the_vectors_that_are_stored(notes_command, shell, endpoint):
    def meant(seen):
        vectors = [[1, 0] if re.search("loaf|bread", text) else [0, 1] for text in seen.texts]
        return 200, {"data": [{"index": index, "embedding": it} for index, it in enumerate(vectors)]}

    endpoint.interfere = meant
    shell.write({"vault/words.md": "oven", "vault/meaning.md": "a loaf", "vault/both.md": "the oven holds a loaf"})
    assert _found(notes_command, "bread oven") == (["words.md", "both.md"], "")
    notes_command("index")
    paths, hint = _found(notes_command, "bread oven")
    assert (paths[0], set(paths), hint) == ("both.md", {"both.md", "meaning.md", "words.md"}, "")
    assert "another model" in _found(notes_command, "bread oven", EMBED_MODEL="other")[1]
    endpoint.refuse_everything()
    paths, hint = _found(notes_command, "bread oven")
    assert paths == ["words.md", "both.md"] and "only words were searched" in hint


def test_only_what_a_reader_sees_is_embedded(notes_command, shell, endpoint):
    hidden = "%%\n" + "private\n\n" * 400 + "%%\n\n"
    drawing = "```compressed-json\n" + "N4Ig private\n" * 200 + "```\n"
    seen = '# Title\n<b class="private">Seen</b> [here](https://private.example) <!-- private -->\n\n'
    shell.write({"vault/a.md": seen + hidden + drawing + "\n# End\nv(0, 0, 1, 0)", "vault/url.md": "https://a.example"})
    assert notes_command("index").status == 0
    assert not re.search("private|example|N4Ig", " ".join(endpoint.texts)) and all(endpoint.texts)
    assert "Title\nSeen here\n\nEnd\nv(0, 0, 1, 0)" in endpoint.texts
    result = json.loads(notes_command("search", "v(0, 0, 1, 0)", "--chunks", "--json").stdout)
    assert result["matches"][0]["heading"] == "End" and "unembedded_notes" not in result
