"""Turns the places where parsing failed into diagnostics: the first rule that recognises a place speaks for it."""

from bisect import bisect_right

from topaz.compiler.syntax.limits import MAX_MISTAKES
from topaz.compiler.syntax.mistakes import fallback
from topaz.compiler.syntax.mistakes.draft import Draft
from topaz.compiler.syntax.mistakes.repeats import with_repeats
from topaz.compiler.syntax.mistakes.scene import Remedy, Rule, Scene
from topaz.compiler.syntax.mistakes.topics import (
    annotations,
    arms,
    bindings,
    bits,
    blocks,
    casts,
    collections,
    conditionals,
    control,
    declarations,
    early_exits,
    formats,
    functions,
    keywords,
    lambdas,
    loops,
    macros,
    modules,
    numbers,
    operators,
    paths,
    patterns,
    ranges,
    slices,
    switches,
    three_part_loops,
    tuples,
    variants,
)
from topaz.compiler.syntax.outline import Outline
from topaz.compiler.syntax.recovery import MAX_EXPLAINED, Misfit, Recovery
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code, Diagnostic, Edit, Fix, Label, SourceFile

# From the most telling evidence to the least.
_RULES: tuple[Rule, ...] = (
    formats.literal_braces,
    formats.format_specifier,
    bits.bit_operator,
    modules.imports,
    *modules.MODULES,
    declarations.classes,
    *functions.DECLARATIONS,
    *declarations.TYPE_DECLARATIONS,
    three_part_loops.three_part_loop,
    macros.macro,
    lambdas.print_option,
    numbers.number,
    keywords.keyword_as_name,
    paths.generic_constructor,
    tuples.parallel_assignment,
    *bindings.BINDINGS,
    bindings.type_first,
    early_exits.guard,
    early_exits.let_else,
    early_exits.jump_as_default,
    switches.switch,
    loops.labelled_loop,
    control.do_while,
    control.parenthesised_let,
    *control.CONTROL,
    *control.FAILURE,
    loops.for_header,
    arms.statements_without_braces,
    arms.arm_shape,
    patterns.qualified_pattern,
    conditionals.ternary,
    collections.trailing_comprehension,
    lambdas.lambdas,
    blocks.colon_block,
    variants.named_payloads,
    annotations.function_type,
    tuples.bracketed_tuple,
    tuples.numbered_field,
    *annotations.TYPES,
    annotations.bracketed_type_arguments,
    declarations.default_in_record_type,
    declarations.late_derives,
    declarations.methods_inside,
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
    slices.sliced,
    patterns.comparison,
    *patterns.PATTERNS,
    operators.word_not,
    operators.word_connective,
    operators.step,
    operators.compound_assignment,
    operators.elvis,
    casts.cast,
    ranges.inclusive_range,
    *ranges.RANGES,
    *casts.CASTS,
    *paths.PATHS,
    *operators.OPERATORS,
    early_exits.jump_as_value,
    arms.statement_after_arrow,
    lambdas.parameters,
    *lambdas.LAMBDAS,
    bindings.typed_binding,
    blocks.construction_in_header,
    collections.braces_as_record,
    collections.braces_as_collection,
    ranges.open_range,
    tuples.stray_comma,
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
    draft = Draft(source, outline)
    misfits = recovery.misfits if recovery else []
    # The lexer had to guess at these lines, so what the parser makes of them means little.
    guessed = {source.line_number(found.lo) for found in lexical if found.code.phase == "lex"}
    lost_balance = any(found.code in (Code.UNTERMINATED_COMMENT, Code.UNTERMINATED_STRING) for found in lexical)
    diagnostics = _semicolons(draft, semicolons, misfits)
    covered = 0
    offered: set[tuple[Edit, ...]] = set()
    after_try = False
    for number, misfit in enumerate(misfits):
        token = tokens[misfit.at]
        if token.lo < covered or source.line_number(token.lo) in guessed:
            continue
        scene = Scene(draft, misfit)
        # One missing bracket or quote leaves the braces around it unbalanced too.
        is_unbalanced = token.kind == "EOF" or (token.kind == "}" and not token.closes)
        if (is_unbalanced and lost_balance) or _is_echo(scene, after_try, bool(diagnostics)):
            continue
        lost_balance |= scene.opener in outline.unclosed
        after_try |= scene.text(scene.start) == "try"
        remedy = (
            _remedy(scene)
            if number < MAX_EXPLAINED
            else Remedy("this does not fit here", "mend the mistakes above first")
        )
        covered = max(covered, remedy.covers)
        if remedy.edits:
            # One fix may mend a habit all over the file, and is then offered once.
            if remedy.edits[:2] in offered:
                continue
            offered.add(remedy.edits[:2])
        diagnostics.append(_diagnostic(scene, remedy))
    return diagnostics


def _is_echo(scene: Scene, after_try: bool, after_mistake: bool) -> bool:
    if scene.token.text == ";" and scene.token.kind == ",":
        return after_mistake and three_part_loops.three_part_loop(scene) is None
    if scene.token.kind == "else":
        # Its `if` has most likely been reported for lacking braces.
        return after_mistake and scene.starts_line(scene.at) and scene.kind(scene.at + 1) in ("{", "if")
    return after_try and scene.text(scene.start) in _HANDLERS


def _remedy(scene: Scene) -> Remedy:
    for rule in _RULES:
        if remedy := rule(scene):
            return with_repeats(scene, rule, remedy) if remedy.is_fix(scene.draft) else remedy
    return fallback.plain(scene)


def _diagnostic(scene: Scene, remedy: Remedy) -> Diagnostic:
    lo, hi = remedy.span or (scene.token.lo, scene.token.hi)
    offered = _offered(remedy)
    is_fix = remedy.is_fix(scene.draft)
    return Diagnostic(
        remedy.code,
        remedy.message,
        scene.source,
        lo,
        hi,
        secondary=(Label(scene.source, *remedy.opener, "opened here"),) if remedy.opener else (),
        help=remedy.help,
        fixes=offered if is_fix else (),
        suggestions=() if is_fix else offered,
        section=remedy.section,
    )


def _offered(remedy: Remedy) -> tuple[Fix, ...]:
    """Nothing if the edits collide, as they may where a rule met a broken form of its habit."""
    edits: list[Edit] = []
    for edit in sorted(remedy.edits, key=lambda edit: (edit.lo, edit.hi)):
        if edit.hi < edit.lo or (edits and edit.lo < edits[-1].hi):
            return ()
        if edits and edit.lo == edits[-1].hi:
            earlier = edits.pop()
            edit = Edit(earlier.lo, edit.hi, earlier.text + edit.text)
        edits.append(edit)
    return (Fix(remedy.title, tuple(edits)),) if edits else ()


def _semicolons(draft: Draft, semicolons: list[Token], misfits: list[Misfit]) -> list[Diagnostic]:
    """One report for each pair of brackets with a `;` in it."""
    if not semicolons:
        return []
    outline = draft.outline
    tokens, misplaced = outline.tokens, set(semicolons)
    by_opener: dict[int, list[int]] = {}
    for index, token in enumerate(tokens):
        if token in misplaced:
            by_opener.setdefault(outline.parent[index], []).append(index)
    starts = [misfit.at for misfit in misfits]
    diagnostics: list[Diagnostic] = []
    for opener, places in list(by_opener.items())[:MAX_MISTAKES]:
        earlier = bisect_right(starts, places[0] - 1) - 1
        # After a mistake, braces that were meant as a block can look like a list.
        if tokens[opener].text == "{" and earlier >= 0 and misfits[earlier].end > places[0]:
            continue
        scene = Scene(draft, Misfit(places[0], max(opener - 1, 0), outline.last[opener], frozenset()))
        remedy = three_part_loops.three_part_loop(scene) if len(diagnostics) < MAX_EXPLAINED else None
        if remedy is None and scene.kind(opener) == "[" and len(places) == 1:
            remedy = collections.repeated_element(scene)
        if remedy is None:
            edits = tuple(Edit(tokens[place].lo, tokens[place].hi, ",") for place in places)
            remedy = Remedy(
                "`;` separates statements, and cannot stand in a list",
                "separate the entries with `,`",
                "",
                "use `,`",
                edits,
                # In `[1, 2; 3, 4]` it may divide rows.
                is_guess=tokens[opener].text != "{",
            )
        diagnostics.append(_diagnostic(scene, remedy._replace(code=Code.MISPLACED_SEMICOLON)))
    return diagnostics
