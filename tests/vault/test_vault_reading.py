"""`read_note` and `get_links`, through a real server."""

import hashlib

NOTE = "\ufeff---\r\naliases: [Nick]\r\n---\r\n# Mon\r\n## Log\r\na\r\n### Sub\r\nb\r\n# Tue\r\n## Log\r\nc\r\n"


def test_a_note_is_named_in_four_ways(vault):
    vault.put({"x/Café plan.md": NOTE, "twin.md": "top", "x/twin.md": "inner", "C# notes.md": "sharp"})
    for name in ("x/Café plan.md", "cafe\u0301 PLAN", "nick", "[[Café plan#Mon|it]]"):
        result = vault.call("read_note", note=name)
        assert (result["path"], result["sha256"]) == ("x/Café plan.md", hashlib.sha256(NOTE.encode()).hexdigest())
    assert (result["properties"], result["content"]) == ({"aliases": ["Nick"]}, NOTE[NOTE.index("# Mon") :])
    assert [vault.call("read_note", note=it)["content"] for it in ("twin.md", "C# notes")] == ["top", "sharp"]
    assert "'twin.md', 'x/twin.md'" in vault.refusal("read_note", note="twin")
    assert "the nearest are 'x/Café plan.md'" in vault.refusal("read_note", note="Cafe plna")
    assert vault.refusal("read_note", note="../x.md").startswith("invalid_path")


def test_each_entry_of_the_outline_names_one_section(vault):
    vault.put({"a.md": NOTE})
    assert vault.call("read_note", note="a")["outline"] == ["# Mon", "## Log [1]", "### Sub", "# Tue", "## Log [2]"]
    assert vault.call("read_note", note="a", section="Log [1]")["content"] == "## Log\r\na\r\n### Sub\r\nb\r\n"
    assert vault.call("read_note", note="a", section="tue")["content"] == "# Tue\r\n## Log\r\nc\r\n"
    assert "'## Log [2]' (under 'Tue')" in vault.refusal("read_note", note="a", section="Log")
    assert "it has '# Mon'" in vault.refusal("read_note", note="a", section="Wed")


def test_a_long_note_is_read_whole_in_pages(vault):
    text = f"---\nbig: {'x' * 13000}\n---\n" + "".join(f'# "{n}" of many\n\t\x01\n' for n in range(900))
    vault.put({"a.md": text})
    assert "".join(page["content"] for page in vault.pages("read_note", note="a")) == text


def test_links_in_both_directions_and_broken_ones(vault):
    vault.put(
        {
            "a b.md": "![[gone.png]] ![[p.png]]\n[[c]] and [[c|again]]\n[[Missing]] `[[code]]`",
            "x/c.md": '---\nup: "[[A b]]"\n---\n%%[[a b]]%%\nSee [it](../a%20b.md#top).',
            "y/a b.md": "",
            "y/d.md": "[near](a%20b.md) [[Lost]]",
            "x/p.png": b"\x89",
        }
    )
    links = vault.call("get_links", note="a b.md")
    assert [(it["path"], it["line"]) for it in links["outgoing"]] == [("x/p.png", 1), ("x/c.md", 2)]
    assert links["backlinks"] == [
        {"path": "x/c.md", "line": 2, "text": 'up: "[[A b]]"'},
        {"path": "x/c.md", "line": 5, "text": "See [it](../a%20b.md#top)."},
    ]
    assert [it["target"] for it in links["broken"]] == ["Missing", "gone.png"]
    assert [it["target"] for it in vault.call("get_links")["broken"]] == ["Missing", "Lost", "gone.png"]


def test_pages_reach_every_link(vault):
    vault.put({"hub.md": "[[a]] [[b]]", "a.md": f"[[hub]] {'words ' * 50}\n" * 200})
    pages = list(vault.pages("get_links", note="hub"))
    assert pages[0]["counts"] == {"outgoing": 1, "backlinks": 200, "broken": 1}
    assert [it["line"] for page in pages for it in page["backlinks"]] == list(range(1, 201))
    assert [it["target"] for page in pages for it in page["broken"]] == ["b"]
