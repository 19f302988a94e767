"""Links, headings and readable text, as Obsidian finds them."""

import pytest

from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.formats.markdown.links import links_in
from topaz.workspace.formats.markdown.resolving import Resolver

LINKS = {
    "[[a]] ![[b.png|200]] [[c#Head|label]] [[ d ]] [[#own]] [[e#^id]]": ["a", "b.png", "c", "d", "e"],
    "| x | y |\n|---|---|\n| [[a\\|label]] | `[[b]]` |": ["a"],
    '[x](a%20b.md#h "title") ![](<c d.png>) [y](e(1).md) [z](#own)': ["a b.md", "c d.png", "e(1).md"],
    "[![alt](i.png)](a.md) [x](https://a.b/c.md) [m](mailto:a@b.c) [[1]](https://a.b)": ["i.png", "a.md"],
    "[x][r] and[^1]\n\n[r]: a.md 'title'\n\n[^1]: [[b]]\n\n[^2]: word": ["a.md", "b"],
    "`[[a]]` ``x ` [[b]]`` \\[[c]] ` [[d]]\n\n[[e]] `": ["d", "e"],
    "```\n[[a]]\n```\n\n    [[b]]\n\n- x\n\n    [[c]]\n  ~~~\n  [[d]]\n  ~~~\n> ```\n> [[e]]\n\n[[f]]": ["c", "f"],
    "%%[[a]]%% [[b]]\n%%\n[[c]]\n\n# [[d]]\n%% [[e]] <!-- [[f]] --> `%%` [[g]] 100%%": ["b", "e", "g"],
    "<div>[[a]]</div> <code>[[b]]</code> [[1, 2], [3, 4]] [[c [2020] d]]": ["a", "c [2020] d"],
    "".join("\t" * depth + "- x\n" for depth in range(70)) + "\t" * 70 + "- [[deep]]": ["deep"],
    "---\nup: '[[It''s]]'\nsee:\n  - \"[[a|b]]\"\n  - [[c]]\n# [[no]]\nx: \"[l](d.md)\"\n---\n": [
        "It's",
        "a",
        "c",
        "d.md",
    ],
    '---\nup: "[[a long\n  name]]"\nin: ["[[caf\\u00e9]]", [[b]]]\n---\n': ["a long name", "café", "b"],
    "---\nsee: [[a]], [[b]]\n---\n[[c]]": ["a", "b", "c"],
}


@pytest.mark.parametrize(("text", "targets"), LINKS.items(), ids=range(len(LINKS)))
@pytest.mark.parametrize(
    "as_saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_links_are_found_at_their_places(text, targets, as_saved):
    text = as_saved(text)
    links = links_in(frontmatter.read(text))
    assert [link.target for link in links] == targets
    for link in reversed(links):
        text = text[: link.start] + "new" + text[link.end :]
    assert [link.target for link in links_in(frontmatter.read(text))] == ["new"] * len(targets)


READABLE = {
    "## Title ##\n\n- [x] **Bold** and _soft_ ==text== ^id1": "Title\n\nBold and soft text",
    "> [!note]- Heed\n> it [site](https://a.b) https://a.b/c_(d) end": "Heed\nit site end",
    "**[[dir/Note#Part]]**, [[a|label]] ![[p.png|20]]": "Note Part, label",
    "a %%hidden\n\nstill%% b <!-- no --> <span class='x'>c</span><style>p{}</style> &amp; \\*": "a b c & *",
    "C++ snake_case 2*3 a * b x == y `**kept** <b>` #tag": "C++ snake_case 2*3 a * b x == y **kept** <b> #tag",
    "```py\r\n# kept\r\n```\r\n\r\n---\r\n| a | b |\r\n|--|--|\r\n| c | d |": "# kept\n\na b\n\nc d",
    'Box\n```compressed-json\nN4KAk\n```\n```json\n{\n"type": "excalidraw"}\n```\n<svg><text>x</text></svg>': "Box",
}


@pytest.mark.parametrize(("text", "seen"), READABLE.items(), ids=range(len(READABLE)))
def test_a_reader_sees_no_markup(text, seen):
    assert Body(text).readable() == seen


def test_a_stretch_inside_a_comment_is_not_readable():
    text = "one %% two three %% four"
    assert Body(text).readable(text.index("three")) == "four"


def test_headings_and_tags_are_not_in_code_or_comments():
    body = Body("# A\r\n#one a#b #12 `#c` #два/три, [x](#d)\r\n\r\nB\r\n--\r\n```\r\n# C\r\n```\r\n%%\r\n# D #e\r\n%%")
    assert [(it.level, it.text, body.text[it.start : it.end]) for it in body.headings] == [
        (1, "A", "# A\r\n"),
        (2, "B", "B\r\n--\r\n"),
    ]
    assert body.tags == ["one", "два/три"]
    assert Body("#one\x00 #two\x1b[0m").tags == ["one", "two"]


@pytest.mark.parametrize(
    ("target", "source", "is_wikilink", "found"),
    [
        ("PLAN", "x/a.md", True, "plan.md"),
        ("plan.md", "x/a.md", False, "x/plan.md"),
        ("./plan", "x/a.md", True, "x/plan.md"),
        ("../plan", "x/a.md", True, "plan.md"),
        ("../../plan", "x/a.md", True, None),
        ("/plan.md", "x/a.md", False, "plan.md"),
        ("idea", "long/a.md", True, "long/y/idea.md"),
        ("idea", "a.md", True, "x/idea.md"),
        ("y/idea", "a.md", True, "long/y/idea.md"),
        ("ng/y/idea", "a.md", True, None),
        ("cafe\u0301", "a.md", True, "café.md"),
        ("p.png", "a.md", True, "x/p.png"),
        ("p", "a.md", True, None),
    ],
)
def test_a_target_is_resolved_as_in_obsidian(target, source, is_wikilink, found):
    resolver = Resolver(["plan.md", "x/plan.md", "x/idea.md", "long/y/idea.md", "café.md", "x/p.png"])
    assert resolver.resolve(target, source, is_wikilink) == found
