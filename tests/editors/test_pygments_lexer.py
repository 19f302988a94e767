"""The Pygments lexer, and through it the colours that the editor server shares."""

import random
import tomllib
from importlib.metadata import EntryPoint

import pytest
from pygments.token import Comment, Keyword, Name, Number, Operator, String
from support import REPOSITORY, load_cases

from topaz.compiler.checker.types import PRIMITIVES
from topaz.compiler.syntax.pygments_lexer import TopazLexer


def tokens(text):
    return [(spelling, kind) for _, kind, spelling in TopazLexer().get_tokens_unprocessed(text)]


def test_it_is_registered_as_a_plug_in():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    ((name, value),) = project["entry-points"]["pygments.lexers"].items()
    assert EntryPoint(name, value, "pygments.lexers").load() is TopazLexer


@pytest.mark.parametrize(
    ("text", "spelling", "kind"),
    [
        ("export record Point derives Eq { x: int }", "derives", Keyword),
        ("let record = 1", "record", Name),
        ("xs.map(f)", "map", Name.Function),
        ("map { 1: 2 }", "map", Keyword),
        ("event.type", "type", Name),
        ("let e = { type: 1 }", "type", Name),
        ("[for x in xs => x]", "for", Keyword),
        ("map { true: 1 }", "true", Keyword.Constant),
        ("loop 'outer { break }", "'outer", Name.Label),
        ("concurrent(timeout: 50ms) {}", "50ms", Number),
        ("a >> b", ">>", Operator),
        (r'"a\n{f("b{이름}")}"', r"\n", String.Escape),
        (r'"a\n{f("b{이름}")}"', "이름", Name),
        ('sql"// {1}"', "// ", String),
        ('/* "\n */ 1', '/* "\n */', Comment),
        ("Some(1)", "Some", Name.Class),
        *((f"let a: {name} = b", name, Keyword.Type) for name in PRIMITIVES),
    ],
)
def test_a_token_has_its_kind(text, spelling, kind):
    assert (spelling, kind) in tokens(text)


def test_no_character_is_lost_or_repeated_whatever_the_mistakes():
    texts = [case["source"] for case in load_cases().values() if len(case.get("source", "")) in range(1, 400)]
    choose = random.Random(1)
    for text in [*choose.sample(texts, 300), "(" * 5000, "\ufeffa\r\n", "'a' `b` “c” # d"]:
        for part in (text, text[: choose.randrange(len(text))]):
            assert "".join(spelling for spelling, _ in tokens(part)) == part
