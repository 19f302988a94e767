"""Topaz for Pygments. `pyproject.toml` registers it, so Sphinx, MkDocs and `pygmentize` find it by name."""

from collections.abc import Iterator

from pygments import token
from pygments.lexer import Lexer

from topaz.compiler.syntax.colours import Colour, colours
from topaz.compiler.syntax.tokens import words
from topaz.diagnostics import SourceFile

_TOKEN_TYPES: dict[Colour, token._TokenType] = {
    "keyword": token.Keyword,
    "constant": token.Keyword.Constant,
    "label": token.Name.Label,
    "number": token.Number,
    "string": token.String,
    "escape": token.String.Escape,
    "interpolation": token.String.Interpol,
    "comment": token.Comment,
}
_PRIMITIVE_TYPES = words("int float string bool")
_PUNCTUATION = words("( ) [ ] { } , ; : .")


class TopazLexer(Lexer):
    name = "Topaz"
    aliases = ["topaz", "tpz"]  # noqa: RUF012
    filenames = ["*.tpz"]  # noqa: RUF012
    mimetypes = ["text/x-topaz"]  # noqa: RUF012

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, token._TokenType, str]]:
        position = 0
        for lo, hi, colour in colours(SourceFile("", text)):
            if position < lo:
                yield position, token.Text, text[position:lo]
            yield lo, _token_type(colour, text[lo:hi], text[hi : hi + 1]), text[lo:hi]
            position = hi
        if position < len(text):
            yield position, token.Text, text[position:]


def _token_type(colour: Colour, spelling: str, next_character: str) -> token._TokenType:
    if colour == "symbol":
        return token.Punctuation if spelling in _PUNCTUATION else token.Operator
    if colour != "name":
        return _TOKEN_TYPES[colour]
    # A sample need not pass the checker, so its names are told apart by custom.
    if spelling in _PRIMITIVE_TYPES:
        return token.Keyword.Type
    if spelling.isupper() and len(spelling) > 1:
        return token.Name.Constant
    if spelling[0].isupper():
        return token.Name.Class
    return token.Name.Function if next_character == "(" else token.Name
