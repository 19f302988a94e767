"""Positions that are surely outside an array, and ranges that are surely empty."""

from topaz.compiler.lints.shapes import as_receiver, is_int, is_repeatable, negative_literal
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code


@reads(tree.Index)
def _index(walk: Walk, node: tree.Index) -> None:
    if walk.kind(node.array) != "Array":
        return
    index = node.index
    if back := negative_literal(index):
        array = as_receiver(walk, node.array, "items")
        can_repeat = is_repeatable(node.array) and walk.quote(node.array, "")
        fix = edit("count from the length", index.lo, index.lo + 1, f"{array}.length - ") if can_repeat else None
        message = "a negative index always faults: positions never count from the end"
        advice = f"write `{array}[{array}.length - {back}]`"
        walk.warn(Code.POSITION_OUT_OF_RANGE, index, message, advice, "Array literals and indexing", fix=fix)
    elif isinstance(index, tree.Member) and index.name.text == "length":
        array = walk.quote(node.array, "")
        if array and array == walk.quote(index.receiver, ""):
            advice = f"the last element is `{array}[{array}.length - 1]`; to add one, use `{array}.push`"
            walk.warn(Code.POSITION_OUT_OF_RANGE, index, "this index is one past the end, so it always faults", advice)


@reads(tree.Range)
def _empty_range(walk: Walk, node: tree.Range) -> None:
    if node.step or not isinstance(node.high, tree.IntLiteral):
        return
    low = without_parens(node.low)
    is_one_less = isinstance(low, tree.Binary) and low.operator == "-" and is_int(low.right, 1)
    start = walk.initial_value(low.left if is_one_less and isinstance(low, tree.Binary) else low)
    if isinstance(start, tree.IntLiteral):
        descends = start.value - is_one_less > node.high.value and (low is start or node.high.value == 0)
    else:
        is_length = isinstance(start, tree.Member) and start.name.text == "length"
        descends = node.high.value == 0 and (is_length or is_one_less)
    if descends:
        message = "a range counts up unless it has a negative step, so this one is empty"
        advice = f"to count down, give the step: `{walk.quote(node, '...')} by -1`"
        step = edit("count down", node.hi, node.hi, " by -1")
        walk.warn(Code.EMPTY_RANGE, node, message, advice, "Ranges", suggestion=step)
