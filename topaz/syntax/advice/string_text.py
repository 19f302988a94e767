"""Mistakes inside string literals."""

from topaz.diagnostics import Code, Diagnostic, SourceFile
from topaz.syntax.lexer import Lexer, OpenString


def unknown_tag(source: SourceFile, lo: int, hi: int) -> Diagnostic:
    return Diagnostic(Code.UNKNOWN_STRING_TAG, "unknown string tag: the tags are p, r, sh and sql", source, lo, hi)


def pass_bad_text(lexer: Lexer, lo: int) -> int:
    code = Code.BARE_CLOSING_BRACE if lexer.text[lo] == "}" else Code.INVALID_ESCAPE
    lexer.report(Diagnostic(code, "this needs a backslash before it", lexer.source, lo, lo + 1))
    return lo + 1


def report_unterminated(lexer: Lexer, string: OpenString, end: int) -> None:
    hi = lexer.tokens[string.index].hi
    lo = hi - len(string.quote)
    lexer.report(Diagnostic(Code.UNTERMINATED_STRING, "this string is never closed", lexer.source, lo, hi))
