"""Constant expressions: their shape, and the little that is worked out before a run."""

from topaz.compiler.checker.context import Context
from topaz.compiler.checker.topics import Topic
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code
from topaz.runtime import operators
from topaz.runtime.faults import Fault
from topaz.runtime.values import INT_MAX, NULL, Value

_SHORT_CIRCUITS = ("&&", "||", "??")
_ARITHMETIC = ("+", "-", "*", "/", "%", "**")


def _operands(node: tree.Expr) -> list[tree.Expr] | None:
    """None unless a constant expression may be built with this node."""
    if isinstance(node, tree.Paren):
        return [node.inner]
    if isinstance(node, tree.Unary):
        return [node.operand]
    if isinstance(node, tree.Binary) and node.operator not in _SHORT_CIRCUITS:
        return [node.left, node.right]
    return [] if isinstance(node, tree.Literal | tree.Name) else None


def has_constant_shape(node: tree.Expr) -> bool:
    parts = [node]
    for part in parts:
        operands = _operands(part)
        if operands is None:
            return False
        parts += operands
    return True


def check_folding(cx: Context, node: tree.Expr) -> int | None:
    """Reports integer arithmetic on literals that would fault. Returns the value, if the node is all such."""
    if isinstance(node, tree.IntLiteral):
        return node.value if node.value <= INT_MAX else None
    values = [check_folding(cx, operand) for operand in _operands(node) or ()]
    if not values or None in values:
        return None
    if not isinstance(node, tree.Unary | tree.Binary):
        return values[0]
    if node.operator not in _ARITHMETIC:
        return None
    try:
        folded: int = _apply(node, values)
    except Fault as fault:
        cx.report(Code.TYPE_MISMATCH, node, f"this constant cannot be computed: {fault.message}", Topic.NOT_CONSTANT)
        return None
    return folded


def _apply(node: tree.Unary | tree.Binary, values: list[Value]) -> Value:
    if isinstance(node, tree.Unary):
        return operators.UNARY[node.operator](values[0])
    return operators.BINARY[node.operator](values[0], values[1])


def literal_value(node: tree.Literal) -> Value:
    if isinstance(node, tree.IntLiteral | tree.FloatLiteral | tree.BoolLiteral | tree.StringLiteral):
        return node.value
    return NULL if isinstance(node, tree.NullLiteral) else None


def value_without_names(node: tree.Expr) -> list[Value]:
    """The value of a constant expression made only of literals, in a list that is empty if there is none."""
    if isinstance(node, tree.Literal):
        return [] if isinstance(node, tree.FloatLiteral) else [literal_value(node)]
    operands = _operands(node) or ()
    values = [value for operand in operands for value in value_without_names(operand)]
    if not values or len(values) < len(operands):
        return []
    if not isinstance(node, tree.Unary | tree.Binary):
        return values
    try:
        return [_apply(node, values)] if node.operator != ">>" else []
    except Fault:
        return []


def range_bound(node: tree.Expr) -> int | None:
    """A range pattern's bound works only if it is an integer literal, perhaps negated."""
    if isinstance(node, tree.Unary) and node.operator == "-" and isinstance(node.operand, tree.IntLiteral):
        return -node.operand.value
    return node.value if isinstance(node, tree.IntLiteral) else None
