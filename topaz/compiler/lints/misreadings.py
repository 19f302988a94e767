"""Names and operators that mean something else here than where the author learnt them."""

from topaz.compiler.checker.symbols import Binding
from topaz.compiler.lints.rendering import is_hand_written
from topaz.compiler.lints.shapes import is_int
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code, Edit, Fix

_ORDERINGS = ("<", "<=", ">", ">=")


def _undeclared_names(walk: Walk) -> set[str]:
    """Those that have had their one warning."""
    return set()


@reads(tree.NamedType)
def _undeclared_type(walk: Walk, node: tree.NamedType) -> None:
    name, found = node.name.text, walk.type(node)
    if found.kind == "undeclared" and found.undeclared_name == name and name not in walk.state(_undeclared_names):
        walk.state(_undeclared_names).add(name)
        walk.refer(Code.UNDECLARED_TYPE_NAME, node, f"no type is named `{name}`, so no value will fit it")


def _leftmost(node: tree.Binary) -> tree.Binary:
    while isinstance(node.left, tree.Binary):
        node = node.left
    return node


@reads(tree.Let)
def _shadowed_update(walk: Walk, node: tree.Let) -> None:
    """`let total = total + x` in a loop makes a new name that ends with the round."""
    block = walk.parents.get(node)
    if block is None or not isinstance(node.pattern, tree.NamePattern):
        return
    name, scope = node.pattern.name, walk.facts.scopes.get(block)
    own = walk.facts.definitions.get(name)
    outer = scope.parent.value(name.text) if own and own not in walk.uses and scope and scope.parent else None
    if own is None or not isinstance(outer, Binding) or outer.name.lo > node.lo:
        return
    builds_on_it = isinstance(node.value, tree.Binary) and walk.facts.names.get(_leftmost(node.value).left) is outer
    if builds_on_it or (outer.kind == "mut" and own.type is outer.type and not own.type.loose):
        message = f"this declares a new `{name.text}` that nothing reads; the outer one does not change"
        can_assign = outer.kind in ("let", "mut") and not node.annotation
        guess = edit("assign instead", node.lo, name.lo, "") if can_assign else None
        advice = "drop the `let` to assign"
        if outer.kind != "mut":
            advice += f", and declare the outer one as `let mut {name.text}`"
        walk.warn(Code.NO_EFFECT, name, message, advice, "Scope and declaration order", suggestion=guess)


@reads(tree.Binary)
def _operator(walk: Walk, node: tree.Binary) -> None:
    if node.operator == "??":
        _loose_fallback(walk, node)
    elif node.operator == "*":
        _scaled_quotient(walk, node)
    elif node.operator == "/":
        _fraction(walk, node)
    elif node.operator in ("==", "!=", *_ORDERINGS) and walk.kind(node.left) == "nominal":
        _ignored_impl(walk, node)


def _loose_fallback(walk: Walk, node: tree.Binary) -> None:
    """`count ?? 0 + 1` is `count ?? (0 + 1)`, and no one writes `0 + 1` as a fallback."""
    if not isinstance(node.right, tree.Binary):
        return
    first = _leftmost(node.right)
    nothing = walk.quote(first.left, "")
    if nothing in ("0", "0.0", '""') and first.operator in ("+", "-", "*", "/"):
        message = f"`??` binds more loosely than `{first.operator}`, so all of this is the fallback"
        meant = f"({walk.quote(node.left, 'option')} ?? {nothing}) {first.operator} {walk.quote(first.right, '...')}"
        grouping = Fix("add parentheses", (Edit(node.lo, node.lo, "("), Edit(first.left.hi, first.left.hi, ")")))
        fix = grouping if first.operator != "-" else None  # `0 - 1` may be a way to write -1
        walk.warn(
            Code.MISREAD_OPERATOR, node.right, message, f"write `{meant}`", "Precedence", fix=fix, suggestion=grouping
        )


def _scaled_quotient(walk: Walk, node: tree.Binary) -> None:
    """`part / whole * 100` on ints is 0 or 100."""
    quotient = without_parens(node.left)
    if not (is_int(node.right, 100) and isinstance(quotient, tree.Binary) and quotient.operator == "/"):
        return
    # With a written divisor, as in `year / 100 * 100`, the rounding is the purpose.
    if walk.kind(quotient) == "int" and not isinstance(quotient.right, tree.Literal):
        part, whole = walk.quote(quotient.left, "part"), walk.quote(quotient.right, "whole")
        message = "`/` on ints drops the fraction before it is multiplied, so this is a multiple of 100"
        walk.warn(Code.MISREAD_OPERATOR, node, message, f"multiply first: `{part} * 100 / {whole}`", "Arithmetic")


def _fraction(walk: Walk, node: tree.Binary) -> None:
    """`1 / 2 * x` and `x ** (1 / 2)`."""
    top, bottom = node.left, node.right
    if not (isinstance(top, tree.IntLiteral) and isinstance(bottom, tree.IntLiteral) and 0 < top.value < bottom.value):
        return
    user = walk.parents.get(node)
    user = walk.parents.get(user) if isinstance(user, tree.Paren) else user
    if isinstance(user, tree.Binary) and user.operator in ("*", "**"):
        message = f"`/` on ints drops the fraction, so `{top.value} / {bottom.value}` is 0"
        advice = f"divide last, or compute with floats: `{top.value}.0 / {bottom.value}.0`"
        walk.warn(Code.MISREAD_OPERATOR, node, message, advice, "Arithmetic")


def _ignored_impl(walk: Walk, node: tree.Binary) -> None:
    found, is_ordering = walk.type(node.left), node.operator in _ORDERINGS
    protocol = "Order" if is_ordering else "Eq"
    if is_hand_written(walk, node, found, protocol):
        operands = f"{walk.quote(node.left, 'a')}, {walk.quote(node.right, 'b')}"
        negation = "!" if node.operator == "!=" else ""
        call = f"Order.compare({operands}) {node.operator} 0" if is_ordering else f"{negation}Eq.equals({operands})"
        message = f"`{node.operator}` does not use the `impl {protocol}<{found}>`: it compares every part"
        walk.warn(Code.IGNORED_IMPL, node, message, f"write `{call}`", "Protocols")
