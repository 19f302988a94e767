"""How a fault finds out its operands afterwards, at no cost to a run that has none. See `runtime.sites`."""

import ast

from topaz.compiler.codegen import py
from topaz.compiler.codegen.emitter import SCRATCH, Emitter
from topaz.runtime.values import Value

_DEEPEST = 4
_UNDOING = {"+": "-", "-": "+", "*": "//"}


class Checked(ast.IfExp):
    """A conditional expression whose value, unless it faults, is that of `plain`."""

    plain: py.Expr


def checked(condition: py.Expr, then: py.Expr, otherwise: py.Expr, plain: py.Expr) -> py.Expr:
    expression = py.node(Checked, condition, then, otherwise)
    expression.plain = plain
    return expression


def _probe_of(value: py.Expr, overwritten: str, levels: int = _DEEPEST) -> Value:
    """None if the value cannot be worked out again from the frame, once that variable is `overwritten`."""
    if isinstance(value, ast.Name):
        return None if value.id == overwritten else value.id
    if isinstance(value, ast.Constant):
        return [value.value]
    if isinstance(value, Checked):
        return _probe_of(value.plain, overwritten, levels)
    if isinstance(value, ast.NamedExpr):
        # Further in, what it saves may be a call that changed the other parts.
        return _probe_of(value.target, overwritten) if levels == _DEEPEST else None
    if levels and isinstance(value, ast.Subscript):
        operator, operands = "[]", (value.value, value.slice)
    elif levels and isinstance(value, ast.BinOp):
        operator, operands = py.SPELLINGS[type(value.op)], (value.left, value.right)
    else:
        return None
    parts = [_probe_of(operand, overwritten, levels - 1) for operand in operands]
    return None if None in parts else (operator, *parts)


def probed(g: Emitter, value: py.Expr, overwritten: str = SCRATCH) -> py.Expr:
    """The value, noted in a variable on the way if there is no other way to find it again."""
    return value if _probe_of(value, overwritten) is not None else py.walrus(g.fresh(), value)


def both_probed(g: Emitter, left: py.Expr, right: py.Expr) -> tuple[py.Expr, py.Expr]:
    right = probed(g, right)
    may_be_changed = isinstance(right, ast.NamedExpr) and not g.is_simple(left)
    return py.walrus(g.fresh(), left) if may_be_changed else probed(g, left), right


def operands_site(g: Emitter, node: Value, kind: str, *operands: py.Expr) -> int:
    """Each operand is simple, or has been `probed`."""
    return g.site(node, kind, *(_probe_of(operand, "") for operand in operands))


def overflow_site(g: Emitter, node: Value, operator: str, result: str, right: py.Expr | None) -> int:
    """The variable `result` holds the exact result, so the left operand, or the only one, follows from that."""
    if right is None:
        return g.site(node, operator, ("-", [0], result))
    probe = _probe_of(right, result)
    return g.site(node, operator, (_UNDOING[operator], result, probe), probe)
