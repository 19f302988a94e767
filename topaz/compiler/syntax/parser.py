"""The way from text to tree: lex, lay out, retag, parse. Advice is loaded only for a text that needs it."""

from typing import NamedTuple

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.driver import drive
from topaz.compiler.syntax.layout import lay_out
from topaz.compiler.syntax.lexing.lexer import lex
from topaz.compiler.syntax.limits import MAX_DIAGNOSTICS, Refusal, check_height
from topaz.compiler.syntax.reductions import Reductions
from topaz.compiler.syntax.retag import retag
from topaz.diagnostics import Diagnostic, SourceFile


class Parsed(NamedTuple):
    """Where there are diagnostics, the program holds the statements that did parse."""

    program: tree.Program
    diagnostics: tuple[Diagnostic, ...]


def parse(source: SourceFile) -> Parsed:
    """Mistakes come back as diagnostics: the lexer's, then layout's, then the parser's, each in source order."""
    program, diagnostics = _parse_once(source)
    if not diagnostics:
        return Parsed(program, ())
    from topaz.compiler.syntax.mistakes.mending import hidden_mistakes

    early = [found for found in diagnostics if found.code.phase != "parse"]
    late = [found for found in diagnostics if found.code.phase == "parse"]
    late += hidden_mistakes(source, diagnostics, lambda mended: _parse_once(mended)[1])
    early.sort(key=lambda found: (found.code.phase == "layout", found.lo))
    late.sort(key=lambda found: found.lo)
    return Parsed(program, (*early, *late)[:MAX_DIAGNOSTICS])


def _parse_once(source: SourceFile) -> tuple[tree.Program, list[Diagnostic]]:
    raw, _, diagnostics = lex(source)
    reductions = Reductions(source)
    try:
        tokens, misplaced = lay_out(source, raw)
        tokens = retag(source.text, tokens)
        program, recovery = drive(tokens, reductions)
        check_height(source, program)
    except Refusal as refusal:
        return tree.Program(0, len(source.text), []), [*diagnostics, *refusal.diagnostics]
    if recovery or misplaced:
        from topaz.compiler.syntax.mistakes.explain import explain

        diagnostics += explain(source, tokens, recovery, misplaced, diagnostics)
    return program, diagnostics + reductions.diagnostics
