"""`++n` and `n--`, which here are only signs."""

from topaz.compiler.checker.topics import Topic
from topaz.compiler.lints.walk import Walk, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Edit, Fix


def is_step(node: tree.Expr) -> bool:
    """`++n` or `--n`."""
    if not isinstance(node, tree.Unary) or not isinstance(inner := node.operand, tree.Unary):
        return False
    is_doubled = node.operator in "+-" and inner.operator == node.operator and inner.lo == node.lo + 1
    return is_doubled and not isinstance(inner.operand, tree.Literal)


@reads(tree.Unary)
def _prefix_step(walk: Walk, node: tree.Unary) -> None:
    if is_step(node):
        warn_of_step(walk, node, is_statement=False)


def warn_of_step(walk: Walk, node: tree.Unary, is_statement: bool) -> None:
    assert isinstance(node.operand, tree.Unary)
    sign, target = node.operator, node.operand.operand
    step = f" {sign}= {'1.0' if walk.kind(target) == 'float' else '1'}"
    written = walk.quote(target, "...") + step
    fix = Fix(f"write `{written}`", (Edit(node.lo, target.lo, ""), Edit(node.hi, node.hi, step)))
    is_assignable = isinstance(target, tree.Name | tree.Member | tree.Index) and walk.kind(target) in ("int", "float")
    message = f"`{sign * 2}` is two signs, and changes nothing"
    advice = f"write `{written}`, as a statement"
    walk.warn(Code.NO_EFFECT, node, message, advice, "Assignment", fix=fix if is_statement and is_assignable else None)


@reads(tree.Binary)
def _postfix_step(walk: Walk, node: tree.Binary) -> None:
    after = node.operator_lo + 2
    if walk.text.startswith(("++", "--"), node.operator_lo) and walk.text[after : after + 1].isspace():
        walk.refer(Code.NO_EFFECT, node, "", Topic.POSTFIX_STEP)
