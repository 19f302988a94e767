"""The way from text to tree: lex, lay out, retag, parse. Advice is loaded only for a text that needs it."""

from typing import NamedTuple

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.driver import drive
from topaz.compiler.syntax.layout import lay_out
from topaz.compiler.syntax.lexing.lexer import lex
from topaz.compiler.syntax.limits import MAX_MISTAKES, Refusal, check_height
from topaz.compiler.syntax.reductions import Reductions
from topaz.compiler.syntax.retag import retag
from topaz.diagnostics import Code, Diagnostic, Edit, SourceFile


class Parsed(NamedTuple):
    """Where there are diagnostics, the program holds the statements that did parse."""

    program: tree.Program
    diagnostics: tuple[Diagnostic, ...]
    is_whole: bool = True
    """Whether the tree has every statement, so that it can be checked."""
    stand_ins: tuple[Edit, ...] = ()
    """Edits that make the text parse; see `stand_ins`, also for `lost_names`."""
    lost_names: frozenset[str] = frozenset()


def parse(source: SourceFile) -> Parsed:
    """Mistakes come back as diagnostics: the lexer's, then layout's, then the parser's, each in source order."""
    raw, _, lexical = lex(source)
    reductions = Reductions(source)
    try:
        tokens, misplaced = lay_out(source, raw)
        tokens = retag(source.text, tokens)
        program, recovery = drive(tokens, reductions)
        check_height(source, program)
    except Refusal as refusal:
        return Parsed(tree.Program(0, len(source.text), []), _in_order([*lexical, *refusal.diagnostics]), False)
    found = [*lexical, *reductions.diagnostics]
    if recovery or misplaced:
        from topaz.compiler.syntax.mistakes.explain import explain

        found += explain(source, tokens, recovery, misplaced, lexical)
    # A quote or comment that is never closed turns code into text, and text into code.
    has_run_on = any(mistake.code in (Code.UNTERMINATED_COMMENT, Code.UNTERMINATED_STRING) for mistake in lexical)
    if recovery is None or has_run_on:
        return Parsed(program, _in_order(found), not has_run_on)
    from topaz.compiler.syntax.stand_ins import stand_ins

    return Parsed(program, _in_order(found), False, *stand_ins(recovery))


def _in_order(diagnostics: list[Diagnostic]) -> tuple[Diagnostic, ...]:
    phases = {"layout": 1, "parse": 2}
    return tuple(sorted(diagnostics, key=lambda found: (phases.get(found.code.phase, 0), found.lo))[:MAX_MISTAKES])
