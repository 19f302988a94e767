"""Numbers, strings and durations."""

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.reductions.base import BaseReductions
from topaz.compiler.syntax.strings import remove_margin, unescape
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code

_MILLIS = {"ms": 1, "s": 1000, "m": 60_000}


def _capped(digits: str, cap: int) -> int:
    # `int` refuses thousands of digits, and is quadratic before that.
    digits = digits.lstrip("0") or "0"
    return cap if len(digits) > 20 else min(int(digits), cap)


def duration(token: Token) -> tree.Duration:
    digits = token.text.rstrip("ms")
    return tree.Duration(token.lo, token.hi, min(_capped(digits, 2**64) * _MILLIS[token.text[len(digits) :]], 2**64))


class LiteralReductions(BaseReductions):
    def int_literal(self, token: Token) -> tree.Expr:
        return tree.IntLiteral(token.lo, token.hi, _capped(token.text, 2**63))

    def float_literal(self, token: Token) -> tree.Expr:
        return tree.FloatLiteral(token.lo, token.hi, float(token.text), token.text)

    def bool_literal(self, token: Token) -> tree.Expr:
        return tree.BoolLiteral(token.lo, token.hi, token.kind == "true")

    def null_literal(self, token: Token) -> tree.Expr:
        return tree.NullLiteral(token.lo, token.hi)

    def string(self, opener: Token, parts: list[Token | tree.Expr] | None, closer: Token) -> tree.Expr:
        empty = Token("STR_TEXT", "", opener.hi, opener.hi)
        pieces, values = [empty], []
        for part in parts or ():
            if isinstance(part, Token):
                pieces[-1] = part
            else:
                values.append(part)
                pieces.append(empty)
        texts = self._without_margin(pieces) if closer.text == '"""' else [piece.text for piece in pieces]
        tag = opener.text.rstrip('"')
        if tag or values:
            return tree.Interpolation(opener.lo, closer.hi, tag or None, [unescape(text) for text in texts], values)
        return tree.StringLiteral(opener.lo, closer.hi, unescape(texts[0]), pieces[0].text)

    def _without_margin(self, pieces: list[Token]) -> list[str]:
        texts, short_lines = remove_margin(pieces)
        for start in short_lines:
            number = self.source.line_number(start)
            end = self.source.line_start(number) + len(self.source.line_text(number))
            message = 'this line is indented less than the closing `"""`'
            advice = (
                "the closer's indentation is removed from every line: indent this line as far, or move the closer left"
            )
            if start == pieces[0].lo:
                advice = 'start the text on the line after the opening `"""`, indented as far as the closer'
            self.report(Code.STRING_MARGIN, tree.Node(start, end), message, advice)
        return texts
