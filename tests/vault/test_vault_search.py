"""`search_notes`, through a real server."""

import os
import shutil

import pytest
from vault_client import VaultServer

TEXTS = {
    "cpp.md": "Templates in C++ are hard.",
    "c.md": "Pointers in C are fast. Raise the flag, then the flag again.",
    "flag.md": "Pass `--flag` to the tool, and many other words besides, so that it is long.",
    "json.md": '```json\n{"retry": [1, 2]}\n```\n',
    "ru.md": "Я читал интересные книги про ёлки.",
    "zh.md": "我们明天去北京旅行。",
    "ja.md": "東京でラーメンを食べた。",
    "ko.md": "서울에서 만났다.",
    "hi.md": "मुझे किताब पसंद है।",
    "fr.md": "Un cafe\u0301 très fort, running late. 🌲",
    "web.md": "See [this](https://example.org/zebra).\n```compressed-json\nshapes\n```\n",
}
QUERIES = {
    "C++": "cpp.md",
    "--flag": "flag.md",
    '{"retry": [1, 2]}': "json.md",
    "интересная книга": "ru.md",
    "елка": "ru.md",
    "北京": "zh.md",
    "ラーメン": "ja.md",
    "食": "ja.md",
    "서울": "ko.md",
    "किताब": "hi.md",
    "CAFE": "fr.md",
    "runs": "fr.md",
    "🌲": "fr.md",
    "example.org/zebra": "web.md",
    "point": "c.md",
    'hard" OR NEAR(x) NOT name:* ^\0': "cpp.md",
}


def test_any_text_is_a_query(vault):
    vault.put(TEXTS)
    assert {query: vault.found(query)[0] for query in QUERIES} == QUERIES
    assert vault.found("C++") == ["cpp.md"] and vault.found("北京") == ["zh.md"]
    assert vault.found("shapes") == [], "a drawing's data is not text"
    assert "punctuation" in vault.call("search_notes", query='"*(')["hint"]


def test_a_name_comes_first_even_with_no_body(vault):
    names = ["Book", "Books", "The Who", "???", "C#", "2023-09-12", "Sci-fi"]
    vault.put({f"x/{name}.md": "" for name in names} | {"Zelda.md": "---\naliases: [BOTW]\n---\n"})
    vault.put({"Books on books.md": f"# Books\n{' '.join(names)} BOTW\n" * 30})
    assert [vault.found(name)[0] for name in names] == [f"x/{name}.md" for name in names]
    assert vault.found("botw")[0] == "Zelda.md" and vault.found("[[Book|it]]")[0] == "x/Book.md"


def test_a_match_shows_its_line_and_heading(vault):
    long = "word " * 200
    vault.put({"a.md": f"---\nby: Ann\n---\nBread.\r\n\r\n## **Oven**\r\n- {long}bake the [[Rye|bread]] {long}\r\n"})
    [match] = vault.call("search_notes", query="how do I bake bread")["matches"]
    assert (match["title"], match["heading"]) == ("a", "Oven")
    assert " bake the bread " in match["snippet"] and len(match["snippet"]) <= 202
    assert vault.call("search_notes", query="ann")["matches"][0]["snippet"] == "by: Ann"


def test_filters_sorting_and_tags(vault):
    vault.put(
        {
            "r/a.md": '---\nkind: ["[[Books]]", x]\nrating: 10\ntags: [Sci/fi]\nisbn: 0123\n---\n',
            "r/b.md": "---\nKind: [[Books]]\nrating: 9\ndone: true\n---\n#sci #old",
            "rr/c.md": '---\nkind: "[[k/Books|Reading]]"\n---\n#science',
            "d.md": "---\nkind: [Books\n---\n",
        }
    )
    for age, path in enumerate(["r/b.md", "rr/c.md", "r/a.md", "d.md"]):
        os.utime(vault.vault / path, (0, 1000 - age))
    assert vault.found() == ["r/b.md", "rr/c.md", "r/a.md", "d.md"]
    assert vault.found(folder="r/") == vault.found(tags=["#SCI"]) == ["r/b.md", "r/a.md"]
    assert vault.found(tags=["sci", "old"]) == vault.found(properties={"done": True, "rating": 9}) == ["r/b.md"]
    assert vault.found(properties={"isbn": "0123"}) == ["r/a.md"]
    assert vault.found(properties={"rating": None}) == ["rr/c.md", "d.md"]
    books = vault.call("search_notes", properties={"kind": "Books"}, sort="-rating", show=["rating"])
    assert [match["properties"] for match in books["matches"]] == [{"rating": 10}, {"rating": 9}, {}]
    assert books["tags"] == {"old": 1, "sci": 1, "sci/fi": 1, "science": 1} and "'d.md'" in books["problems"][0]
    assert vault.found(sort="rating")[:2] == ["r/b.md", "r/a.md"]
    assert "no operators" in vault.refusal("search_notes", properties={"rating": {"gt": 3}})
    assert "no folder 'q'" in vault.refusal("search_notes", folder="q")
    assert "no note has a property 'ratin'" in vault.refusal("search_notes", sort="ratin")


def test_pages_reach_every_match_once(vault):
    vault.put({f"n{number}.md": f"---\nbig: {'x' * 9000}\n---\n" + "common " * 60 for number in range(40)})
    pages = list(vault.pages("search_notes", query="common", limit=100, show=["big"]))
    assert [it["path"] for page in pages for it in page["matches"]] == sorted(f"n{n}.md" for n in range(40))
    assert len(pages) > 1 and {page["total"] for page in pages} == {40}


def test_only_what_the_settings_name_is_left_out_and_the_answer_says_so(vault):
    vault.put(dict.fromkeys(["T/a.md", "old/b.md", "memory/c.md", "templates/d.md"], "word") | {"e.md": b"word \xff"})
    assert len(vault.found("word")) == 4
    vault.put({".obsidian/templates.json": '{"folder": "T"}', ".obsidian/app.json": '{"userIgnoreFilters": ["old/"]}'})
    result = vault.call("search_notes", query="word", sort="path")
    assert [match["path"] for match in result["matches"]] == ["memory/c.md", "templates/d.md"]
    assert result["left_out"] == 2 and "'e.md' is not UTF-8" in result["problems"][0]


def test_answers_follow_the_files_whatever_becomes_of_the_store(vault):
    for word in ("one", "two", "six"):
        vault.put({"a.md": word})
        assert [vault.found(it) for it in ("one", "two", "six")].count(["a.md"]) == 1 and vault.found(word)
    vault.put({"in/b.md": "six"})
    with VaultServer(vault.vault.parent, "--directory", "in") as other:
        assert other.found("six") == ["in/b.md"]
        assert sorted(vault.found("six")) == ["a.md", "in/b.md"]
        assert other.found("six") == ["in/b.md"] and "a.md" not in other.refusal("read_note", note="a")
    shutil.rmtree(vault.vault.parent / "data")
    (vault.vault / "a.md").unlink()
    assert vault.found("six") == ["in/b.md"]


@pytest.mark.parametrize("variables", [{}, {"NOUZ_READ_ONLY": "1"}], ids=["default", "read-only"])
def test_it_needs_no_setting_and_puts_nothing_into_the_vault(tmp_path, variables):
    with VaultServer(tmp_path, **variables) as server:
        server.put({"a.md": "word"})
        assert server.found("word") == ["a.md"] and os.listdir(server.vault) == ["a.md"]
        assert "move_note" not in server.tools and ("edit_note" in server.tools) != bool(variables)
        refusal = server.refusal("edit_note", note="a", operation="append", text="x")
        assert ("access_denied" if variables else "topaz workspace init") in refusal
        assert (tmp_path / "data").exists() != bool(variables)
