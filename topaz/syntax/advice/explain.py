"""Turns the places where parsing failed into diagnostics."""

from topaz.diagnostics import Code, Diagnostic, SourceFile
from topaz.syntax.recovery import Recovery
from topaz.syntax.tokens import Token

_CODES = {"FOREIGN_IMPORT": Code.FOREIGN_IMPORT, "FOREIGN_EXPORT": Code.UNSUPPORTED_MODULE_FORM}


def explain(
    source: SourceFile,
    tokens: list[Token],
    recovery: Recovery | None,
    misplaced: list[Token],
    lexical: list[Diagnostic],
) -> list[Diagnostic]:
    found = [
        Diagnostic(Code.MISPLACED_SEMICOLON, "`;` cannot stand here; use `,`", source, t.lo, t.hi) for t in misplaced
    ]
    for misfit in recovery.misfits if recovery else ():
        token = tokens[misfit.at]
        code = _CODES.get(token.kind, Code.UNEXPECTED_TOKEN)
        found.append(Diagnostic(code, f"unexpected {token.text!r}", source, token.lo, token.hi))
    return found
