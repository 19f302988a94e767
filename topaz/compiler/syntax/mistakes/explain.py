"""Turns the places where parsing failed into diagnostics: the first rule that recognises a place speaks for it."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise

from topaz.compiler.syntax.limits import MAX_DIAGNOSTICS
from topaz.compiler.syntax.mistakes import (
    arms,
    blocks,
    declarations,
    expressions,
    fallback,
    habits_expressions,
    habits_statements,
    habits_types,
    literals,
)
from topaz.compiler.syntax.mistakes.site import Advice, Site
from topaz.compiler.syntax.outline import Outline
from topaz.compiler.syntax.recovery import MAX_EXPLAINED, Misfit, Recovery
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code, Diagnostic, Edit, Fix, Label, SourceFile

# From the most telling evidence to the least.
_RULES: tuple[Callable[[Site], Advice | None], ...] = (
    declarations.imports,
    *habits_statements.MODULES,
    declarations.classes,
    *habits_statements.DECLARATIONS,
    *habits_statements.TYPE_DECLARATIONS,
    blocks.counting_loop,
    expressions.macro,
    expressions.print_option,
    literals.number,
    declarations.keyword_as_name,
    *habits_statements.BINDINGS,
    declarations.type_first,
    *habits_statements.CONTROL,
    *habits_statements.FAILURE,
    blocks.for_header,
    arms.arm_shape,
    arms.qualified_pattern,
    expressions.ternary,
    literals.trailing_comprehension,
    expressions.lambdas,
    blocks.colon_block,
    declarations.function_type,
    *habits_types.TYPES,
    declarations.bracketed_type_arguments,
    declarations.default_in_record_type,
    declarations.broken_union,
    declarations.empty_list,
    blocks.brace_on_next_line,
    blocks.missing_opening_brace,
    blocks.arrow_on_next_line,
    fallback.unbalanced,
    declarations.missing_commas,
    *habits_types.DATA_BODIES,
    *habits_types.SIGNATURES,
    literals.interpolation,
    literals.brackets_as_collection,
    *habits_expressions.PATTERNS,
    expressions.word_not,
    *habits_expressions.RANGES,
    *habits_expressions.OPERATORS,
    arms.statement_after_arrow,
    *habits_expressions.LAMBDAS,
    declarations.typed_binding,
    blocks.construction_in_header,
    literals.braces_as_collection,
    literals.open_range,
    literals.tuples,
    arms.not_a_pattern,
    expressions.trailing_if,
    declarations.missing_initialiser,
    expressions.misplaced_statement,
    blocks.body_without_braces,
)
_HANDLERS = ("catch", "except", "finally")


def explain(
    source: SourceFile,
    tokens: list[Token],
    recovery: Recovery | None,
    semicolons: list[Token],
    lexical: list[Diagnostic],
) -> list[Diagnostic]:
    outline = recovery.outline if recovery else Outline(tokens)
    misfits = recovery.misfits if recovery else []
    # The lexer had to guess at these lines, so what the parser makes of them means little.
    guessed = {source.line_number(found.lo) for found in lexical if found.code.phase == "lex"}
    lost_balance = any(found.code in (Code.UNTERMINATED_COMMENT, Code.UNTERMINATED_STRING) for found in lexical)
    diagnostics = _semicolons(source, outline, semicolons, misfits)
    covered = 0
    after_try = False
    for number, misfit in enumerate(misfits):
        token = tokens[misfit.at]
        if token.lo < covered or source.line_number(token.lo) in guessed:
            continue
        site = Site(source, outline, misfit)
        # One missing bracket or quote leaves the braces around it unbalanced too.
        is_unbalanced = token.kind == "EOF" or (token.kind == "}" and not token.closes)
        if (is_unbalanced and lost_balance) or _is_echo(site, after_try, bool(diagnostics)):
            continue
        lost_balance |= site.opener in outline.unclosed
        after_try |= site.text(site.start) == "try"
        advice = (
            _advise(site)
            if number < MAX_EXPLAINED
            else Advice("this does not fit here", "mend the mistakes above first")
        )
        covered = max(covered, advice.covers)
        diagnostics.append(_diagnostic(site, advice))
    return diagnostics


def _is_echo(site: Site, after_try: bool, after_mistake: bool) -> bool:
    if site.token.text == ";" and site.token.kind == ",":
        return after_mistake and blocks.counting_loop(site) is None
    if site.token.kind == "else":
        # Its `if` has most likely been reported for lacking braces.
        return after_mistake and site.starts_line(site.at) and site.kind(site.at + 1) in ("{", "if")
    return after_try and site.text(site.start) in _HANDLERS


def _advise(site: Site) -> Advice:
    return next(filter(None, (rule(site) for rule in _RULES)), None) or fallback.plain(site)


def _diagnostic(site: Site, advice: Advice) -> Diagnostic:
    lo, hi = advice.span or (site.token.lo, site.token.hi)
    return Diagnostic(
        advice.code,
        advice.message,
        site.source,
        lo,
        hi,
        secondary=(Label(site.source, *advice.opener, "opened here"),) if advice.opener else (),
        help=advice.help,
        fixes=_fixes(advice),
        section=advice.section,
    )


def _fixes(advice: Advice) -> tuple[Fix, ...]:
    """A rule that met a broken form of its habit can give edits that collide; those are no fix."""
    edits = sorted(advice.edits)
    is_sound = all(edit.lo <= edit.hi for edit in edits) and all(
        a.hi <= b.lo and a.lo < b.lo for a, b in pairwise(edits)
    )
    return (Fix(advice.title, tuple(edits)),) if edits and is_sound else ()


def _semicolons(
    source: SourceFile, outline: Outline, semicolons: list[Token], misfits: list[Misfit]
) -> list[Diagnostic]:
    """One report for each pair of brackets with a `;` in it."""
    if not semicolons:
        return []
    tokens, misplaced = outline.tokens, set(semicolons)
    by_opener: dict[int, list[int]] = {}
    for index, token in enumerate(tokens):
        if token in misplaced:
            by_opener.setdefault(outline.parent[index], []).append(index)
    starts = [misfit.at for misfit in misfits]
    diagnostics: list[Diagnostic] = []
    for opener, places in list(by_opener.items())[:MAX_DIAGNOSTICS]:
        earlier = bisect_right(starts, places[0] - 1) - 1
        # After a mistake, braces that were meant as a block can look like a list.
        if tokens[opener].text == "{" and earlier >= 0 and misfits[earlier].end > places[0]:
            continue
        site = Site(source, outline, Misfit(places[0], max(opener - 1, 0), outline.last[opener], frozenset()))
        advice = blocks.counting_loop(site) if len(diagnostics) < MAX_EXPLAINED else None
        if advice is None and site.kind(opener) == "[" and len(places) == 1:
            advice = literals.repeated_element(site)
        if advice is None:
            edits = tuple(Edit(tokens[place].lo, tokens[place].hi, ",") for place in places)
            advice = Advice(
                "`;` separates statements, and cannot stand in a list",
                "separate the entries with `,`",
                "",
                "use `,`",
                edits,
            )
        diagnostics.append(_diagnostic(site, advice._replace(code=Code.MISPLACED_SEMICOLON)))
    return diagnostics
