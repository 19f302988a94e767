"""Code that is never reached, and values that no pattern takes."""

from itertools import pairwise

from topaz.compiler.checker import types
from topaz.compiler.checker.constants import range_bound
from topaz.compiler.checker.relations import is_subtype
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.lints.patterns import binds_by_mistake, takes_all
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code


@reads(tree.Block)
def _after_a_jump(walk: Walk, node: tree.Block) -> None:
    for position, statement in enumerate(node.statements):
        if isinstance(statement, tree.Return | tree.Break | tree.Continue):
            following = node.statements[position + 1] if position + 1 < len(node.statements) else node.tail
            if following:
                word = type(statement).__name__.lower()
                advice = "remove it, or move it above"
                if isinstance(statement, tree.Return) and not statement.value:
                    advice = f"a value must begin on the same line as its `return`; otherwise {advice}"
                walk.warn(
                    Code.UNREACHABLE_CODE,
                    following,
                    f"this is unreachable: it follows a `{word}`, so it never runs",
                    advice,
                    label=(statement, "leaves here"),
                )
            return


def _alternatives(pattern: tree.Pattern) -> list[tree.Pattern]:
    return pattern.alternatives if isinstance(pattern, tree.OrPattern) else [pattern]


def _whole_case(walk: Walk, pattern: tree.Pattern) -> str | None:
    """The literal or variant of which the pattern takes every value."""
    if isinstance(pattern, tree.ConstructorPattern):
        return pattern.name.text if all(takes_all(walk, part) for part in pattern.arguments) else None
    is_variant = isinstance(pattern, tree.NamePattern) and pattern in walk.facts.nominals
    return walk.source_of(pattern) if is_variant or isinstance(pattern, tree.LiteralPattern) else None


@reads(tree.Match)
def _arms(walk: Walk, node: tree.Match) -> None:
    subject = walk.type(node.scrutinee)
    # With an error in one arm, such as a misspelt variant, the others would seem unreachable.
    if node.form != "match" or (walk.has_errors and nominal_of(subject)):
        return
    taken: dict[str, tree.Pattern] = {}
    catch_all = None
    for arm in node.arms:
        patterns = _alternatives(arm.pattern)
        if earlier := catch_all or _taken_before(walk, patterns, taken):
            _unreachable_arm(walk, arm, earlier, earlier is catch_all)
            if catch_all:
                return
        elif any(binds_by_mistake(walk, part) for part in patterns):
            return  # that has a warning of its own, which explains the arms below
        elif not arm.guard:
            taken |= {case: part for part in patterns if (case := _whole_case(walk, part))}
            catch_all = next((part for part in patterns if takes_all(walk, part)), None)
    if not catch_all and (missed := _missed(walk, node)):
        message = f"this `match` has no arm for {missed}, and faults if it meets one"
        head = tree.Node(node.lo, node.scrutinee.hi)
        walk.warn(Code.UNCOVERED_VALUE, head, message, "end it with `case _ => ...`", "Exhaustiveness")


def _taken_before(walk: Walk, patterns: list[tree.Pattern], taken: dict[str, tree.Pattern]) -> tree.Pattern | None:
    heads = [
        part.name.text if isinstance(part, tree.ConstructorPattern) else _whole_case(walk, part) or ""
        for part in patterns
    ]
    return taken[heads[0]] if all(head in taken for head in heads) else None


def _unreachable_arm(walk: Walk, arm: tree.Arm, earlier: tree.Pattern, is_catch_all: bool) -> None:
    message = "this arm is unreachable: an earlier one takes its values, so it never runs"
    advice = "arms are tried in order: move this one up, or remove it"
    if isinstance(earlier, tree.NamePattern) and is_catch_all:
        guard = f"case x if x == {earlier.name.text} => ..."
        advice += f"; a name in a pattern binds anything, so compare with a guard: `{guard}`"
    label = (earlier, "this matches first")
    walk.warn(Code.UNREACHABLE_CODE, arm.pattern, message, advice, "Pattern matching", label=label)


@reads(tree.Match)
def _touching_ranges(walk: Walk, node: tree.Match) -> None:
    """Whoever writes `0..10` and then `10..20` takes a range to leave out its end."""
    ranges = [arm.pattern for arm in node.arms if isinstance(arm.pattern, tree.RangePattern) and not arm.guard]
    for first, second in pairwise(ranges):
        end = range_bound(first.high)
        if first.inclusive and end is not None and end == range_bound(second.low):
            dots = walk.text.index("..", first.low.hi) + 2
            message = f"`..` includes its end, so {end} goes to this arm and not to the next"
            advice = f"leave the end out with `..<`: `{walk.source_of(first.low)}..<{end}`"
            walk.warn(
                Code.MISREAD_OPERATOR, first, message, advice, "Ranges", suggestion=edit("write `..<`", dots, dots, "<")
            )


def _missed(walk: Walk, node: tree.Match) -> str | None:
    """What the arms leave out, for the types whose coverage the language does not check."""
    subject, scrutinee = walk.type(node.scrutinee), without_parens(node.scrutinee)
    patterns = [part for arm in node.arms if not arm.guard for part in _alternatives(arm.pattern)]
    # Guards can cover a type between them, and a remainder or a comparison has only a few values.
    if any(arm.guard and takes_all(walk, arm.pattern) for arm in node.arms) or subject.loose:
        return None
    source = without_parens(walk.initial_value(scrutinee))
    if (isinstance(source, tree.Binary) and source.operator == "%") or walk.quote(source, "").startswith("Order."):
        return None
    if subject.kind == "Array":
        return None if isinstance(scrutinee, tree.ArrayLiteral) else _missed_length(patterns)
    tested = [walk.type(part.type) for part in patterns if isinstance(part, tree.TypedPattern)]
    for member in subject.members:
        if member in (types.INT, types.FLOAT, types.STRING) and not any(is_subtype(member, type_) for type_ in tested):
            return f"most values of type `{member}`"
        if member is types.NULL and not _covers_null(walk, patterns, tested) and len(subject.members) > 1:
            return "`null`"
    return None


def _covers_null(walk: Walk, patterns: list[tree.Pattern], tested: list[types.Type]) -> bool:
    is_written = any(isinstance(part, tree.LiteralPattern) and walk.source_of(part) == "null" for part in patterns)
    return is_written or any(types.NULL in type_.members for type_ in tested)


def _missed_length(patterns: list[tree.Pattern]) -> str | None:
    lists = [part for part in patterns if isinstance(part, tree.ListPattern)]
    exact = {len(part.before) for part in lists if not part.rest}
    shortest_open = min((len(part.before) + len(part.after) for part in lists if part.rest), default=len(exact) + 1)
    missed = next((length for length in range(shortest_open) if length not in exact), None)
    return None if missed is None or len(lists) < len(patterns) else f"an Array of length {missed}"


@reads(tree.For, tree.ForClause)
def _refutable_loop(walk: Walk, node: tree.For | tree.ForClause) -> None:
    pattern, subject = node.pattern, walk.type(node.pattern)
    enum = nominal_of(subject, "enum")
    is_one_case = isinstance(pattern, tree.ConstructorPattern) and (
        subject.kind in ("Option", "Result") or (enum and len(enum.variants) > 1)
    )
    is_one_type = isinstance(pattern, tree.TypedPattern) and subject.kind == "union" and not takes_all(walk, pattern)
    rows = walk.initial_value(node.iterable)
    is_misfit = (
        isinstance(pattern, tree.ListPattern)
        and not pattern.rest
        and isinstance(rows, tree.ArrayLiteral)
        and any(
            isinstance(row, tree.ArrayLiteral) and len(row.elements) != len(pattern.before) for row in rows.elements
        )
    )
    if is_one_case or is_one_type or is_misfit or isinstance(pattern, tree.LiteralPattern | tree.RangePattern):
        message = "a loop's pattern does not filter: an element that it does not match is a fault"
        advice = f"bind each element, and test it inside with `if let {walk.quote(pattern, '...')} = element {{ ... }}`"
        walk.warn(Code.UNCOVERED_VALUE, pattern, message, advice, "if let and while let")
