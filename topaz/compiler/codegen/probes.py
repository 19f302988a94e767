"""How a fault finds out its operands afterwards, at no cost to a run that has none. See `runtime.sites`."""

import ast

from topaz.compiler.codegen import py
from topaz.compiler.codegen.emitter import Emitter
from topaz.runtime.values import Value

_DEEPEST = 4


class Checked(ast.IfExp):
    """A conditional expression whose value, unless it faults, is that of `plain`."""

    plain: py.Expr


def checked(condition: py.Expr, then: py.Expr, otherwise: py.Expr, plain: py.Expr) -> py.Expr:
    expression = py.node(Checked, condition, then, otherwise)
    expression.plain = plain
    return expression


def probe_of(value: py.Expr, levels: int = _DEEPEST) -> Value:
    """None if the value cannot be worked out again from the frame."""
    if isinstance(value, ast.Name):
        return value.id
    if isinstance(value, ast.Constant):
        return [value.value]
    if isinstance(value, Checked):
        return probe_of(value.plain, levels)
    if isinstance(value, ast.NamedExpr):
        return value.target.id
    if levels and isinstance(value, ast.Subscript):
        parts = ("[]", probe_of(value.value, levels - 1), probe_of(value.slice, levels - 1))
    elif levels and isinstance(value, ast.BinOp):
        parts = (py.SPELLINGS[type(value.op)], probe_of(value.left, levels - 1), probe_of(value.right, levels - 1))
    else:
        return None
    return None if None in parts else parts


def probed(g: Emitter, value: py.Expr) -> py.Expr:
    """The value, noted in a variable on the way if there is no other way to find it again."""
    return value if probe_of(value) is not None else py.walrus(g.fresh(), value)


def operands_site(g: Emitter, node: Value, kind: str, *operands: py.Expr) -> int:
    probes = list(map(probe_of, operands))
    return g.site(node, kind) if None in probes else g.site(node, kind, *probes)
