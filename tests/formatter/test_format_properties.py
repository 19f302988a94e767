"""What must hold for every program: checked on each case, example and manual sample, as written and roughed up."""

import random
import re

import pytest
from support import REPOSITORY, load_cases

from topaz.compiler.syntax import parse, tree
from topaz.compiler.syntax.lexing.lexer import lex
from topaz.diagnostics import SourceFile
from topaz.tools.formatter import format_source

SHARES = 4


def programs():
    for name, case in load_cases().items():
        for path, text in (case.get("files") or {"main.tpz": case["source"]}).items():
            if path.endswith(".tpz"):
                yield f"{name}/{path}", text
    for path in sorted([*REPOSITORY.glob("examples/**/*.tpz"), *REPOSITORY.glob("bench/**/*.tpz")]):
        yield path.name, path.read_text(encoding="utf-8")
    for path in sorted(REPOSITORY.glob("spec/**/*.md")):
        for number, text in enumerate(re.findall(r"^```topaz.*\n((?s:.*?))^```", path.read_text("utf-8"), re.M)):
            yield f"{path.name}#{number}", text


PROGRAMS = list(programs())


def shape(value):
    """A tree as nested lists, string values included, without its positions."""
    if isinstance(value, list):
        return [shape(item) for item in value]
    if not isinstance(value, tree.Node):
        return value
    names = [name for name in value.__match_args__ if name not in ("lo", "hi", "operator_lo", "raw")]
    return [type(value).__name__, *(shape(getattr(value, name)) for name in names)]


def meaning(text):
    """None if it does not parse."""
    program, diagnostics, *_ = parse(SourceFile("main.tpz", text))
    items = shape(program.items)
    imports = sorted(repr(item) for item in items if item[0] == "Import")
    return None if diagnostics else (imports, items[len(imports) :])


def comments(text):
    found = lex(SourceFile("main.tpz", text)).comments
    return sorted([line.strip() for line in comment.text.split("\n")] for comment in found)


def formatted(text):
    return format_source(SourceFile("main.tpz", text)).text


def roughed_up(text, seed, fillers, line_ends):
    """Other white space wherever there is some between tokens, outside strings."""
    choose = random.Random(seed).choice
    pieces, end, depth = [], 0, 0
    for token in lex(SourceFile("main.tpz", text)).tokens:
        gap = text[end : token.lo]
        if not depth and gap.isspace():
            gap = choose(line_ends) * min(gap.count("\n"), 2) + choose(fillers)
        depth += (token.kind == "STR_OPEN") - (token.kind == "STR_CLOSE")
        pieces += [gap, token.text]
        end = token.hi
    return "".join(pieces)


def assert_sound(name, text):
    before = meaning(text)
    result = formatted(text)
    if before is None:
        assert result == text, name
    elif result != text:
        assert meaning(result) == before, name
        assert comments(result) == comments(text), name
        assert formatted(result) == result, name


@pytest.mark.parametrize("share", range(SHARES))
def test_the_tree_and_comments_stay_and_twice_is_once(share):
    assert len(PROGRAMS) > 1000
    for name, text in PROGRAMS[share::SHARES]:
        assert_sound(name, text)


def test_the_same_holds_with_comments_and_line_ends_everywhere():
    for seed, (name, text) in enumerate(PROGRAMS[::7]):
        fillers = [" ", " ", "\t", " /* 가 */ ", "/* a\n b */"]
        assert_sound(name, roughed_up(text, seed, fillers, ["\n", " \r\n", "  // é\n", "\n\n// own line\n"]))


def test_the_layout_does_not_depend_on_the_old_one():
    for seed, (name, text) in enumerate(PROGRAMS[3::7]):
        if meaning(text) and not any(mark in text for mark in ('"""', "//", "/*", "\r")):
            assert formatted(roughed_up(text, seed, [" ", "   ", "\t"], ["\n", " \t\n"])) == formatted(text), name
