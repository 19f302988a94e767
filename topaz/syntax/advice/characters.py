"""Characters that start no token."""

from topaz.diagnostics import Code, Diagnostic
from topaz.syntax.lexer import Lexer
from topaz.syntax.names import name_end


def pass_stray(lexer: Lexer, lo: int) -> int:
    text = lexer.text
    if text.startswith("/*", lo):
        lexer.report(Diagnostic(Code.UNTERMINATED_COMMENT, "this comment is never closed", lexer.source, lo, len(text)))
        return len(text)
    if text[lo] == "'" and name_end(text, lo + 1) > lo + 1:
        return lexer.add("LABEL", lo, name_end(text, lo + 1))
    lexer.report(Diagnostic(Code.UNEXPECTED_CHARACTER, f"unexpected {text[lo]!r}", lexer.source, lo, lo + 1))
    return lo + 1
