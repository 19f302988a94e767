"""What `topaz notes map` puts into its page."""

import numpy as np
import pytest
from mapping import HOSTILE, map_of
from notes_client import note
from support import REPOSITORY, Shell

ESSAY = """---
aliases: [Loaf]
tags: [baking]
author: "[[Home|Our home]]"
source: https://example.org/bread
---
Some **bold** words %%a secret%% and <span class="x">a [link](https://example.org)</span>.<!-- hidden -->

## Rising

See [[Oven#Heat]], [the shop](../Shop%20list.md), [[Bread]], [[Nowhere]], ![[gone.png]] and `[[Code]]`. #yeast
"""
VAULT = {
    "Food/Bread.md": ESSAY,
    "Food/Saved on Windows.md": "\ufeff" + ESSAY.replace("\n", "\r\n"),
    "Food/Oven.md": "word " * 1000 + "\n\n# Heat\n\nunseen",
    "Home.md": "[[Daily]]",
    "Shop list.md": "",
    "Latin-1.md": b"caf\xe9",
    "Templates/Daily.md": "{{date}}",
    "Code.md": f"```\n{HOSTILE}\n```",
    "child.md": note("", parents=["Home"]),
}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    return map_of(Shell(tmp_path_factory.mktemp("map")), VAULT)


def test_the_page_needs_no_other_file_and_notes_are_only_its_data(page):
    assert page.addresses == ["#"]
    assert page.tags.count("script") == 3 and "img" not in page.tags
    assert page.notes["Code.md"]["sections"] == [["", HOSTILE]]


def test_the_page_holds_every_script_and_the_licence_of_its_library(page):
    _, library, script = page.scripts
    folder = REPOSITORY / "topaz/workspace/notes/map"
    assert (folder / "vendor/LICENSE").read_text("utf-8") in library
    assert [path.name for path in folder.glob("page/*.js") if path.read_text("utf-8") not in script] == []
    assert "innerHTML" not in script


@pytest.mark.parametrize("path", ["Food/Bread.md", "Food/Saved on Windows.md"])
def test_a_preview_is_what_a_reader_sees(page, path):
    bread = page.notes[path]
    assert [heading for heading, _ in bread["sections"]] == ["", "Rising"]
    assert bread["sections"][0][1].startswith("Some bold words and a link")
    assert bread["properties"] == [["aliases", "Loaf"], ["author", "Our home"]]
    assert (bread["tags"], bread["goesOn"]) == (["baking", "yeast"], False)
    assert not any(word in page.scripts[0] for word in ("secret", "hidden", "example.org"))


def test_a_long_note_is_cut_between_words_and_keeps_its_headings(page):
    oven = page.notes["Food/Oven.md"]
    assert oven["sections"] == [["", " ".join(["word"] * 400) + "…"]]
    assert (oven["laterHeadings"], oven["goesOn"]) == (["Heat"], True)


def test_links_come_from_text_and_properties(page):
    bread = page.notes["Food/Bread.md"]
    assert page.paths(bread["links"]) == ["Home.md", "Food/Oven.md", "Shop list.md"]
    assert bread["broken"] == ["Nowhere"]
    assert page.paths(page.notes["child.md"]["parents"]) == ["Home.md"]


def test_what_is_left_out_is_counted_and_a_link_to_it_is_not_broken(page):
    assert list(page.data["leftOut"].values()) == [1, 1], "the template, and the note that is not UTF-8"
    assert (page.notes["Home.md"]["links"], page.notes["Home.md"]["broken"]) == ([], [])


def test_the_way_to_the_notes_is_relative(page):
    assert page.data["vaultAddress"] == "../my%20vault/"
    assert page.path.parents[1].name not in page.scripts[0]


def test_vectors_give_neighbours_and_a_spectrum(shell, endpoint):
    matrix = np.array([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0.5, 2, 1]])
    files = {f"{name}.md": f"v{tuple(row.tolist())}" for name, row in zip("abc", matrix, strict=True)}
    page = map_of(shell, files | {"empty.md": ""}, endpoint)
    first = page.notes["a.md"]
    assert first["raw"] == [[1, 0.5], [2, 0.309]] and first["centred"][0][1] < 0.5
    assert [path for path, found in page.notes.items() if "byMeaning" not in found] == ["empty.md"]
    for view, vectors in (("raw", matrix), ("centred", matrix - matrix.mean(axis=0))):
        assert np.allclose(page.data["meaning"]["spectrum"][view], np.linalg.svd(vectors, compute_uv=False), atol=1e-3)


def test_the_map_never_replaces_a_note(shell):
    shell.write({"Top.md": "mine"})
    assert shell.topaz("notes", "map", "--data-dir", shell.folder.with_suffix(".data"), "--out", "Top.md").status == 1
    assert shell.read("Top.md") == "mine"
