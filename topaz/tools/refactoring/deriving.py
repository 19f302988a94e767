"""Adds `JSON` to what a record or an enum derives."""

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.lexing.lexer import lex
from topaz.diagnostics import Edit, SourceFile


def derive_json(source: SourceFile, declaration: tree.RecordDecl | tree.EnumDecl) -> Edit | None:
    """None if it is there already."""
    if any(protocol.text == "JSON" for protocol in declaration.derives):
        return None
    if declaration.derives:
        end = declaration.derives[-1].hi
        return Edit(end, end, ", JSON")
    # Found by the lexer, because a comment in between may hold a brace.
    start = declaration.name.hi
    tokens = lex(SourceFile(source.name, source.text[start : declaration.hi])).tokens
    brace = start + next(token.lo for token in tokens if token.kind == "{")
    return Edit(brace, brace, "derives JSON " if source.text[brace - 1].isspace() else " derives JSON ")
