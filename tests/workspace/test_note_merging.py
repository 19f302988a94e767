"""Notes merge by key and by word, and what really conflicts is refused."""

import random

import pytest

from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.review.merging import merge


def merged(base, proposed, current, **options):
    """None for a conflict."""
    try:
        return merge("a.md", base, proposed, current, **options)
    except WorkspaceError as error:
        assert error.code == "conflict"
        return None


BLOCKS = "aliases:\n  - A\ntags:\n  - aa\n"


@pytest.mark.parametrize(
    ("base", "proposed", "current", "expected"),
    [
        (BLOCKS, BLOCKS + "  - bb\n", "aliases:\n  - A\n", None),
        (BLOCKS, BLOCKS + "  - bb\n", BLOCKS + "due: 1\n", BLOCKS + "  - bb\ndue: 1\n"),
        (BLOCKS, BLOCKS + "  - bb\n", BLOCKS + "  - 'cc' # c\n", BLOCKS + "  - 'cc' # c\n  - bb\n"),
        (BLOCKS, BLOCKS + "  - bb\n", "tags: [aa]\naliases: A\n", "tags: [aa, bb]\naliases: A\n"),
        ("a: 1\n", "a: 1\nb: 1.10 # b\n", "a: 1\nc: 3\n", "a: 1\nc: 3\nb: 1.10 # b\n"),
        ("a: 1\n", "b: 2\na: 1\n", "a: 1\nb: 2\n", "b: 2\na: 1\n"),
        ("a: 1\n", "b: 2\na: 1\n", "a: 1\nb: 3\n", None),
        ("a: 1\nb: 1\n", "# why\na: 1 # one\n", "a: 2\nb: 1\n", "# why\na: 2 # one\n"),
        ("a: 1\n", "a: 1 # mine\n", "a: 2 # yours\n", None),
        ("a: 1\nb: 1\n", "b: 1\n", "a: 1 # keep\nb: 1\n", None),
        ("a: [x]\n", "a: [y]\n", "a: [z]\n", None),
        ("a:\n", "a: [y]\n", "a: [z]\n", "a: [z, y]\n"),
        ("m:\n  x: 1\n  y: 1\n", "m:\n  x: 2\n  y: 1\n", "m:\n  x: 1\n  y: 2\n", "m:\n  x: 2\n  y: 2\n"),
        ("{a: 1, b: 1}\n", "{a: 2, b: 1}\n", "{a: 1, b: 2}\n", "{a: 2, b: 2}\n"),
        ("a: 1\n", "a: 1\nb: 2\n", "  a: 3\n", "  a: 3\n  b: 2\n"),
        ("a: &x 1\n", "a: &x 1\nb: *x\n", "a: 2\n", "a: 2\nb: 1\n"),
        ("a: 1\n", "a: 1\nb: 2\n", "a: [\n", None),
        ("a: [\nb: 1\nc: 1\n", "a: [\nb: 2\nc: 1\n", "a: [\nb: 1\nc: 2\n", "a: [\nb: 2\nc: 2\n"),
    ],
)
def test_frontmatter_merges_by_key(base, proposed, current, expected):
    for newline in ("\n", "\r\n"):
        texts = [
            text and f"---\n{text}---\nBody".replace("\n", newline) for text in (base, proposed, current, expected)
        ]
        assert merged(*texts[:3]) == texts[3]


@pytest.mark.parametrize(
    ("base", "proposed", "current", "expected"),
    [
        (
            "Tea is hot. Milk is cold.",
            "Tea is warm. Milk is cold.",
            "Tea is hot. Milk is fresh.",
            "Tea is warm. Milk is fresh.",
        ),
        ("茶很热。奶很冷。", "茶很温。奶很冷。", "茶很热。奶很鲜。", "茶很温。奶很鲜。"),
        ("One. Two.\n", "One. Two. Three.\n", "One. 2.\n", "One. 2. Three.\n"),
        ("One.\n", "One. Two.\n", "One. Three.\n", "One. Three. Two.\n"),
        ("One.\n", "One. Two.\n", "One. Two. Three.\n", "One. Two. Three.\n"),
        ("It is\n", "It is done\n", "It is off\n", None),
        ("Tea is hot.\n", "Tea is warm.\n", "Tea is cold.\n", None),
        ("It costs 3.5 now.\n", "It costs 4.5 now.\n", "It costs 3.6 now.\n", None),
        ("See [[Old Town]].\n", "See [[New Town]].\n", "See [[Old City]].\n", None),
        ("a b c d\n", "w x y z\n", "a b new c d\n", None),
        ("One.\n\nTwo three.\n", "One.\n", "One.\n\nTwo four.\n", None),
        ("```\nf(a, b)\n```\n", "```\nf(x, b)\n```\n", "```\nf(a, y)\n```\n", None),
        ("Log\n", "Log\nA\n", "Log\nB\n", "Log\nB\nA\n"),
        ("Log", "Log\n\nA", "Log\n\nB", "Log\n\nB\n\nA"),
        ("Log\n", "Log\nA\n", "Log\nA\nB\n", "Log\nA\nB\n"),
        ("", "A\n", "B\n", "B\nA\n"),
        ("- x\n\n# Next\n", "- x\n- a\n\n# Next\n", "- x\n- b\n\n# Next\n", "- x\n- b\n- a\n\n# Next\n"),
        ("a\nb\n", "A\nb\n", "\ufeffa\r\nB\r\n", "\ufeffA\r\nB\r\n"),
        ("x\n", "---\na: 1\n---\nx\n", "---\nb: 2\n---\ny\n", "---\nb: 2\na: 1\n---\ny\n"),
        ("a: 1\n\nx\n", "---\na: 1\n\nx\n", "a: 1\n---\n\nx\n", None),
    ],
)
def test_prose_merges_by_word(base, proposed, current, expected):
    assert merged(base, proposed, current) == expected


def test_an_undo_takes_out_only_its_own_items_and_puts_old_lines_first():
    assert merged("---\nt: [a]\n---\nx", "x", "---\nt: [a, b]\n---\nx", undoing=True) == "---\nt: [b]\n---\nx"
    assert merged("x\n", "x\nold\n", "x\nnew\n", undoing=True) == "x\nold\nnew\n"


@pytest.mark.parametrize("seed", range(3))
def test_edits_of_different_keys_and_sentences_all_apply_in_any_order(seed):
    rng = random.Random(seed)
    for _ in range(30):
        sentences = [f"Sentence {n} is {rng.choice(['long', 'short', 'here'])}." for n in range(6)]
        body = "".join(sentence + rng.choice([" ", "\n", "\n\n"]) for sentence in sentences)
        base = f"---\n# top\n{BLOCKS}due: 1 # soon\n---\n{body}"
        keys = {"aliases": ["A", "B"], "tags": frontmatter.REMOVE, "due": {"day": 2}, "new": ["x"]}
        proposals = [frontmatter.edit(frontmatter.read(base), {key: value}).text for key, value in keys.items()]
        for n in rng.sample(range(6), 3):
            proposals.append(base.replace(sentences[n], f"Sentence {n} has changed."))
            body = body.replace(sentences[n], f"Sentence {n} has changed.")
        text = base
        for proposal in rng.sample(proposals, len(proposals)):
            text = merge("a.md", base, proposal, text)
        assert text == f"---\n# top\naliases:\n  - A\n  - B\ndue: # soon\n  day: 2\nnew:\n- x\n---\n{body}"
