"""What each stretch of a text is, for those who colour it. It comes from the real lexer, and works on any text.

So `record` is a keyword in `record Point {}` and a name in `let record = 1`, and `type` is a name in `event.type`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from topaz.compiler.syntax.layout import lay_out
from topaz.compiler.syntax.lexing.lexer import lex
from topaz.compiler.syntax.limits import Refusal
from topaz.compiler.syntax.names import name_end
from topaz.compiler.syntax.retag import retag
from topaz.compiler.syntax.tokens import KEYWORDS, SELECTORS, Token, words
from topaz.diagnostics import SourceFile

Colour = Literal[
    "keyword", "constant", "name", "label", "number", "string", "escape", "interpolation", "comment", "symbol"
]

_BY_KIND: dict[str, Colour] = {
    "NAME": "name",
    "_": "name",
    "LABEL": "label",
    "INT": "number",
    "FLOAT": "number",
    "DURATION": "number",
    "STR_OPEN": "string",
    "STR_TEXT": "string",
    "STR_CLOSE": "string",
    "INTERP_OPEN": "interpolation",
    "INTERP_CLOSE": "interpolation",
    "COMMENT": "comment",
}
_CONSTANTS = words("true false null")
_ESCAPE_OR_TEXT = re.compile(r"(?P<escape>\\.?)|[^\\]+", re.DOTALL)


class Stretch(NamedTuple):
    lo: int
    hi: int
    colour: Colour


def colours(source: SourceFile) -> list[Stretch]:
    """In order, and without overlap. Between them lies white space, or what the lexer could not read."""
    tokens, comments, _ = lex(source)
    with suppress(Refusal):
        retag(source.text, lay_out(source, tokens).tokens)  # for the kinds that it gives to contextual words
    found = [Stretch(comment.lo, comment.hi, "comment") for comment in comments]
    for index, token in enumerate(tokens[:-1]):
        if token.kind == "STR_TEXT":
            found += _string_text(source.text, token)
        else:
            found.append(Stretch(token.lo, token.hi, _colour(tokens[index - 1], token, tokens[index + 1])))
    # After a mistake the lexer makes up tokens, which may be empty or lie over others.
    ordered: list[Stretch] = []
    for stretch in sorted(found):
        if stretch.lo < stretch.hi and (not ordered or ordered[-1].hi <= stretch.lo):
            ordered.append(stretch)
    return ordered


def _colour(previous: Token, token: Token, following: Token) -> Colour:
    if token.kind in _BY_KIND:
        return _BY_KIND[token.kind]
    if name_end(token.text, 0) == 0:
        return "symbol"
    if token.kind in KEYWORDS and previous.kind in SELECTORS:
        return "name"
    if token.kind in _CONSTANTS:
        return "constant"
    return "name" if following.kind == ":" else "keyword"


def _string_text(text: str, token: Token) -> Iterator[Stretch]:
    for part in _ESCAPE_OR_TEXT.finditer(text, token.lo, token.hi):
        yield Stretch(*part.span(), "escape" if part["escape"] else "string")
