"""What holds for every text."""

import re
import sys
import tomllib
import unicodedata
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from topaz.compiler.syntax import parse
from topaz.compiler.syntax.lexing.lexer import lex
from topaz.compiler.syntax.names import name_end
from topaz.compiler.syntax.walk import children, descendants
from topaz.diagnostics import SourceFile

CASES = Path(__file__).parents[1] / "cases"
SOURCES = [
    case["source"]
    for topic in ("syntax", "habits", "programs", "types")
    for path in sorted(CASES.glob(f"{topic}*.toml"))
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
    if "source" in case
]
VALID = [text for text in SOURCES if not parse(SourceFile("main.tpz", text)).diagnostics]
PIECES = sorted({piece for text in SOURCES[:200] for piece in re.findall(r'\w+|\s|"""|=>|->|\.\.\.?|.', text)})
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


@st.composite
def damaged_programs(draw):
    text = draw(st.sampled_from(SOURCES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(st.sampled_from(PIECES)) + text[start + draw(st.integers(0, 6)) :]
    return text


@seeded
@given(st.one_of(damaged_programs(), st.lists(st.sampled_from(PIECES)).map(" ".join), st.text(st.characters())))
def test_any_text_gives_spans_and_edits_that_fit_it(text):
    for found in parse(SourceFile("main.tpz", text)).diagnostics:
        assert 0 <= found.lo <= found.hi <= len(text)
        assert found.source.text == text
        for fix in found.fixes:
            bounds = [0, *(end for edit in sorted(fix.edits) for end in edit[:2]), len(text)]
            assert bounds == sorted(bounds)


def test_tokens_and_comments_cover_all_but_white_space():
    for text in VALID:
        tokens, comments, _ = lex(SourceFile("main.tpz", text))
        ordered = sorted(tokens + comments, key=lambda token: token.lo)
        assert all(text[token.lo : token.hi] == token.text for token in ordered)
        assert text[: ordered[0].lo].strip("\ufeff \t\r\n") == ""
        assert all(text[left.hi : right.lo].strip(" \t\r\n") == "" for left, right in pairwise(ordered))


def test_every_node_lies_within_its_parent_and_appears_once():
    for text in VALID:
        nodes = list(descendants(parse(SourceFile("main.tpz", text)).program))
        assert len(nodes) == len(set(nodes))
        assert all(node.lo <= child.lo <= child.hi <= node.hi for node in nodes for child in children(node))


def test_crlf_and_a_byte_order_mark_change_no_tree():
    def shape(text):
        nodes = descendants(parse(SourceFile("main.tpz", text)).program)
        return [
            (type(node), getattr(node, "parts", None), isinstance(getattr(node, "value", 0), str) and node.value)
            for node in nodes
        ]

    for text in VALID:
        assert shape("\ufeff" + re.sub("\r?\n", "\r\n", text.removeprefix("\ufeff"))) == shape(text)


def test_names_agree_with_the_letters_and_numbers_that_python_knows():
    is_newer = int(unicodedata.unidata_version.split(".")[0]) > 16
    for point in range(0x80, 0x20000 if is_newer else sys.maxunicode + 1, 7):
        character = chr(point)
        category = unicodedata.category(character)
        if category[0] in "LN" and not is_newer:
            assert name_end("a" + character, 0) == 2
            assert name_end(character, 0) == (category[0] == "L")
        elif category[0] in "MZ":
            assert name_end("a" + character, 0) == 1


def test_names_follow_unicode_16():
    garay_letter, garay_digit, harp, unassigned = "\U00010d50", "\U00010d40", "\U0001fa89", "\U0001fa8a"
    assert name_end(garay_letter + garay_digit + harp + unassigned, 0) == 3
    assert name_end(garay_digit, 0) == 0
