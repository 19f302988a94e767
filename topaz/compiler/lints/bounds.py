"""Positions that are surely outside an array, and ranges that are surely empty."""

import re

from topaz.compiler.checker.symbols import Binding
from topaz.compiler.lints.walk import Walk, edit, negative_literal, reads
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code

_SUBSCRIPT = re.compile(r"\[[^\[\]]*\]")
_LONGEST_PATH = 200


def _is_length_of(walk: Walk, bound: tree.Expr, array: tree.Expr) -> bool:
    if max(array.hi - array.lo, bound.hi - bound.lo) > _LONGEST_PATH:
        return False
    length = without_parens(walk.initial_value(without_parens(bound)))
    if isinstance(length, tree.Member) and length.name.text == "length" and length.hi - length.lo <= _LONGEST_PATH:
        # The rows of a grid are taken to be equally long.
        measured, indexed = (_SUBSCRIPT.sub("[]", walk.source_of(node)) for node in (length.receiver, array))
        if measured == indexed or measured == f"{indexed}.scalars()":
            return True
    binding = walk.facts.names.get(array)
    made = binding.declaration.value if binding and isinstance(binding.declaration, tree.Let) else None
    if (
        isinstance(made, tree.ArrayLiteral)
        and isinstance(length, tree.IntLiteral)
        and binding
        and binding.kind == "let"
    ):
        return 0 < length.value == len(made.elements) and all(isinstance(part, tree.Expr) for part in made.elements)
    if isinstance(made, tree.Comprehension) and len(made.clauses) == 1 and isinstance(made.clauses[0], tree.ForClause):
        filled = made.clauses[0].iterable
        if isinstance(filled, tree.Range) and not filled.inclusive and walk.source_of(filled.low) == "0":
            return (
                walk.initial_value(bound) is not bound and walk.facts.names.get(filled.high) is walk.facts.names[bound]
            )
    return False


@reads(tree.For, tree.ForClause)
def _counting(walk: Walk, node: tree.For | tree.ForClause) -> None:
    span = without_parens(node.iterable)
    if isinstance(span, tree.Range) and isinstance(node.pattern, tree.NamePattern):
        counter = walk.facts.definitions.get(node.pattern.name)
        if counter and (span.inclusive or (span.step and negative_literal(span.step))):
            walk.counters[counter] = span


@reads(tree.While)
def _counting_by_hand(walk: Walk, node: tree.While) -> None:
    test = node.condition
    if isinstance(test, tree.Binary) and test.operator == "<=" and (counter := walk.facts.names.get(test.left)):
        walk.counters[counter] = test


@reads(tree.Binary)
def _testing(walk: Walk, node: tree.Binary) -> None:
    """A body that compares its counter may well be keeping it in bounds."""
    if walk.counters and node.operator in ("<", "<=", ">", ">=", "==", "!="):
        for side, other in ((node.left, node.right), (node.right, node.left)):
            counter = walk.facts.names.get(side)
            is_other_counter = node.operator in ("==", "!=") and walk.facts.names.get(other) in walk.counters
            is_no_limit = is_other_counter or walk.quote(other, "") == "0"
            if counter in walk.counters and walk.counters[counter] is not node and not is_no_limit:
                walk.tested.add(counter)


def _note_position(walk: Walk, array: tree.Expr, position: tree.Expr) -> None:
    counter: Binding | None = walk.facts.names.get(position)
    limit = walk.counters.get(counter) if counter else None
    if counter is None or limit is None:
        return
    if isinstance(limit, tree.Binary):
        top = limit.right
    else:
        top = limit.low if limit.step and negative_literal(limit.step) else limit.high
    if _is_length_of(walk, top, array):
        walk.overruns.setdefault(counter, position)


@reads(tree.Call)
def _checked_position(walk: Walk, node: tree.Call) -> None:
    plan = walk.library_call(node) if walk.counters else None
    if plan and plan.receiver and plan.arguments and plan.member.qualified_name in ("Array.get", "string.codePointAt"):
        position = plan.arguments[0][0]
        limit = walk.counters.get(walk.facts.names[position]) if position in walk.facts.names else None
        # With a written end, `get` may well be there because the end is too far.
        if not (isinstance(limit, tree.Range) and isinstance(limit.high, tree.IntLiteral)):
            _note_position(walk, plan.receiver, position)


@reads(tree.Index)
def _index(walk: Walk, node: tree.Index) -> None:
    _note_position(walk, node.array, node.index)
    if walk.kind(node.array) != "Array":
        return
    if back := negative_literal(node.index):
        array = walk.quote(node.array, "xs")
        fix = edit("count from the length", node.index.lo, node.index.hi, f"{array}.length - {back}")
        is_path = array == walk.source_of(node.array) and "(" not in array and not array.startswith("[")
        message = "a negative index always faults: positions never count from the end"
        advice = f"write `{array}[{array}.length - {back}]`"
        walk.warn(
            Code.POSITION_OUT_OF_RANGE,
            node.index,
            message,
            advice,
            "Array literals and indexing",
            fix if is_path else None,
        )
    elif isinstance(node.index, tree.Member) and node.index.name.text == "length":
        array = walk.quote(node.array, "")
        if array and array == walk.quote(node.index.receiver, ""):
            advice = f"the last element is `{array}[{array}.length - 1]`; to add one, use `push`"
            walk.warn(
                Code.POSITION_OUT_OF_RANGE, node.index, "this index is one past the end, so it always faults", advice
            )


@reads(tree.Range)
def _empty_range(walk: Walk, node: tree.Range) -> None:
    low, high = node.low, node.high
    if node.step or not isinstance(high, tree.IntLiteral):
        return
    is_length = isinstance(low, tree.Binary) and low.operator == "-" and walk.quote(low.left, "").endswith(".length")
    descends = (
        low.value > high.value
        if isinstance(low, tree.IntLiteral)
        else high.value == 0 and (is_length or _is_count(walk, low))
    )
    if descends:
        advice = f"to count down, give the step: `{walk.quote(node, 'n..0')} by -1`"
        fix = edit("count down", node.hi, node.hi, " by -1")
        walk.warn(
            Code.EMPTY_RANGE,
            node,
            "a range counts up unless it has a negative step, so this one is empty",
            advice,
            "Ranges",
            fix,
        )


def _is_count(walk: Walk, node: tree.Expr) -> bool:
    node = without_parens(node)
    if isinstance(node, tree.Binary) and node.operator == "-" and walk.quote(node.right, "") == "1":
        return True
    value = walk.initial_value(node)
    return (isinstance(value, tree.IntLiteral) and value.value > 0) or (
        isinstance(value, tree.Member) and value.name.text == "length"
    )


@reads(tree.Program)
def _overruns(walk: Walk, _: tree.Program) -> None:
    for counter, position in walk.overruns.items():
        limit, label = walk.counters[counter], (position, "used as a position here")
        if counter in walk.tested:
            continue
        if isinstance(limit, tree.Binary):
            fix = edit("write `<`", limit.operator_lo, limit.operator_lo + 2, "<")
            message, advice = "this lets the index reach the length, one past the last element", "write `<`"
        elif limit.step and negative_literal(limit.step):
            fix = edit("start at the last position", limit.low.hi, limit.low.hi, " - 1")
            message, advice = "this range starts one past the last element", "start it at `length - 1`"
        else:
            dots = walk.text.index("..", limit.low.hi) + 2
            fix = edit("write `..<`", dots, dots, "<")
            message = "`..` includes its end, so this range goes one past the last element"
            advice = f"leave the end out with `..<`: `{walk.quote(limit.low, '0')}..<{walk.quote(limit.high, 'n')}`"
        walk.warn(Code.POSITION_OUT_OF_RANGE, limit, message, advice, "Ranges", fix, label)
