"""Turns the places where parsing failed into diagnostics: the first rule that recognises a place speaks for it."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise

from topaz.compiler.syntax.limits import MAX_DIAGNOSTICS
from topaz.compiler.syntax.mistakes import fallback
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.topics import (
    annotations,
    arms,
    bindings,
    blocks,
    collections,
    conditionals,
    control,
    declarations,
    formats,
    functions,
    keywords,
    lambdas,
    loops,
    macros,
    modules,
    numbers,
    operators,
    patterns,
    ranges,
    tuples,
)
from topaz.compiler.syntax.outline import Outline
from topaz.compiler.syntax.recovery import MAX_EXPLAINED, Misfit, Recovery
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code, Diagnostic, Edit, Fix, Label, SourceFile

# From the most telling evidence to the least.
_RULES: tuple[Callable[[Scene], Remedy | None], ...] = (
    modules.imports,
    *modules.MODULES,
    declarations.classes,
    *functions.DECLARATIONS,
    *declarations.TYPE_DECLARATIONS,
    loops.counting_loop,
    macros.macro,
    lambdas.print_option,
    numbers.number,
    keywords.keyword_as_name,
    *bindings.BINDINGS,
    bindings.type_first,
    *control.CONTROL,
    *control.FAILURE,
    loops.for_header,
    arms.arm_shape,
    patterns.qualified_pattern,
    conditionals.ternary,
    collections.trailing_comprehension,
    lambdas.lambdas,
    blocks.colon_block,
    annotations.function_type,
    *annotations.TYPES,
    annotations.bracketed_type_arguments,
    declarations.default_in_record_type,
    annotations.broken_union,
    declarations.empty_list,
    blocks.brace_on_next_line,
    blocks.missing_opening_brace,
    blocks.arrow_on_next_line,
    fallback.unbalanced,
    collections.missing_commas,
    *declarations.DATA_BODIES,
    *functions.SIGNATURES,
    formats.interpolation,
    collections.brackets_as_collection,
    *patterns.PATTERNS,
    operators.word_not,
    *ranges.RANGES,
    *operators.OPERATORS,
    arms.statement_after_arrow,
    *lambdas.LAMBDAS,
    bindings.typed_binding,
    blocks.construction_in_header,
    collections.braces_as_collection,
    ranges.open_range,
    tuples.tuples,
    patterns.not_a_pattern,
    conditionals.trailing_if,
    bindings.missing_initialiser,
    control.misplaced_statement,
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
        scene = Scene(source, outline, misfit)
        # One missing bracket or quote leaves the braces around it unbalanced too.
        is_unbalanced = token.kind == "EOF" or (token.kind == "}" and not token.closes)
        if (is_unbalanced and lost_balance) or _is_echo(scene, after_try, bool(diagnostics)):
            continue
        lost_balance |= scene.opener in outline.unclosed
        after_try |= scene.text(scene.start) == "try"
        advice = (
            _advise(scene)
            if number < MAX_EXPLAINED
            else Remedy("this does not fit here", "mend the mistakes above first")
        )
        covered = max(covered, advice.covers)
        diagnostics.append(_diagnostic(scene, advice))
    return diagnostics


def _is_echo(scene: Scene, after_try: bool, after_mistake: bool) -> bool:
    if scene.token.text == ";" and scene.token.kind == ",":
        return after_mistake and loops.counting_loop(scene) is None
    if scene.token.kind == "else":
        # Its `if` has most likely been reported for lacking braces.
        return after_mistake and scene.starts_line(scene.at) and scene.kind(scene.at + 1) in ("{", "if")
    return after_try and scene.text(scene.start) in _HANDLERS


def _advise(scene: Scene) -> Remedy:
    return next(filter(None, (rule(scene) for rule in _RULES)), None) or fallback.plain(scene)


def _diagnostic(scene: Scene, advice: Remedy) -> Diagnostic:
    lo, hi = advice.span or (scene.token.lo, scene.token.hi)
    return Diagnostic(
        advice.code,
        advice.message,
        scene.source,
        lo,
        hi,
        secondary=(Label(scene.source, *advice.opener, "opened here"),) if advice.opener else (),
        help=advice.help,
        fixes=_fixes(advice),
        section=advice.section,
    )


def _fixes(advice: Remedy) -> tuple[Fix, ...]:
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
        scene = Scene(source, outline, Misfit(places[0], max(opener - 1, 0), outline.last[opener], frozenset()))
        advice = loops.counting_loop(scene) if len(diagnostics) < MAX_EXPLAINED else None
        if advice is None and scene.kind(opener) == "[" and len(places) == 1:
            advice = collections.repeated_element(scene)
        if advice is None:
            edits = tuple(Edit(tokens[place].lo, tokens[place].hi, ",") for place in places)
            advice = Remedy(
                "`;` separates statements, and cannot stand in a list",
                "separate the entries with `,`",
                "",
                "use `,`",
                edits,
            )
        diagnostics.append(_diagnostic(scene, advice._replace(code=Code.MISPLACED_SEMICOLON)))
    return diagnostics
