"""Folds a flat chain of operands and operators into a tree."""

from collections.abc import Callable
from typing import Any

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.tokens import Token

Chain = list[Any]
"""Operands at the even places, operator tokens at the odd ones."""

_LOOSEST_FIRST = ("|>", ">>", "??", "||", "&&", "< <= > >= == != in", ".. ..< by", "+ -", "* / %")
_LEVEL = {operator: level for level, row in enumerate(_LOOSEST_FIRST) for operator in row.split()}


def fold_chain(chain: Chain, report_stray_by: Callable[[Token], None]) -> tree.Expr:
    waiting: list[tuple[tree.Expr, Token]] = []
    right: tree.Expr = chain[0]
    for place in range(1, len(chain), 2):
        operator = chain[place]
        # `>>` groups to the right, so it leaves its like waiting.
        level = _LEVEL[operator.kind] + (operator.kind == ">>")
        while waiting and _LEVEL[waiting[-1][1].kind] >= level:
            right = _combine(*waiting.pop(), right, report_stray_by)
        waiting.append((right, operator))
        right = chain[place + 1]
    while waiting:
        right = _combine(*waiting.pop(), right, report_stray_by)
    return right


def _combine(left: tree.Expr, operator: Token, right: tree.Expr, report_stray_by: Callable[[Token], None]) -> tree.Expr:
    kind = operator.kind
    if kind == "|>":
        return tree.Pipe(left.lo, right.hi, left, right)
    if kind in ("..", "..<"):
        return tree.Range(left.lo, right.hi, left, right, kind == "..", None)
    if kind != "by":
        return tree.Binary(left.lo, right.hi, kind, left, right, operator.lo)
    if isinstance(left, tree.Range) and left.step is None:
        left.step, left.hi = right, right.hi
    else:
        report_stray_by(operator)
    return left
