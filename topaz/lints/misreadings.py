"""Names and comments that mean something else here than where the author learnt them."""

import re

from topaz.diagnostics import Code
from topaz.lints.walk import Walk, edit, reads
from topaz.syntax import tree

_FLOOR_DIVISION = re.compile(r" ?// ?(\w+)((?: [-+*%] \w+)*)[ \t\r]*(?:\n|\Z)")
_USUAL_DIVISORS = ("2", "10", "60", "100", "1000", "3600")


@reads(tree.NamedType)
def _undeclared_type(walk: Walk, node: tree.NamedType) -> None:
    name = node.name.text
    if walk.type(node).kind == "undeclared" and walk.type(node).detail == name and name not in walk.undeclared:
        walk.undeclared.add(name)
        walk.refer(Code.UNDECLARED_TYPE_NAME, node, f"no type is named `{name}`, so no value will fit it")


@reads(tree.Let, tree.Assign, tree.Return, tree.Block)
def _floor_division(walk: Walk, node: tree.Let | tree.Assign | tree.Return | tree.Block) -> None:
    value = node.tail if isinstance(node, tree.Block) else node.value
    comment = _FLOOR_DIVISION.match(walk.text, value.hi) if value else None
    if value is None or comment is None or walk.kind(value) != "int":
        return
    divisor, last = comment[1], value
    while isinstance(last, tree.Binary):
        last = last.right
    # A comment often notes what a line gives, so a number counts only where that is the less likely reading.
    if divisor.isdigit():
        is_copy = last is value and isinstance(value, tree.Name) and not isinstance(node, tree.Block)
        is_division = is_copy or (divisor in _USUAL_DIVISORS and isinstance(last, tree.Paren | tree.Name | tree.Member))
        is_division &= (
            isinstance(last, tree.Paren) or last is value or (isinstance(value, tree.Binary) and value.operator == "*")
        )
    else:
        known = walk.bindings.get(divisor, [])[:8]
        is_division = not isinstance(last, tree.Literal) and any(
            found.type.kind == "int" and found.name.lo < value.lo for found in known
        )
        is_division &= not (isinstance(node, tree.Let) and walk.source_of(node.pattern) == divisor)
    if is_division:
        slashes = walk.text.index("//", value.hi)
        fix = edit("divide with `/`", slashes, slashes + 2, "/")
        advice = f"`/` on ints already gives an int: write `/ {divisor}`"
        walk.warn(
            Code.DIVISION_AS_COMMENT,
            tree.Node(slashes, comment.end(2)),
            "`//` begins a comment, so nothing is divided",
            advice,
            "Arithmetic",
            fix,
        )


@reads(tree.Block)
def _shadowed_update(walk: Walk, node: tree.Block) -> None:
    """`let total = total + x` in a loop makes a new name that ends with the round."""
    for statement in node.statements:
        if (
            isinstance(statement, tree.Let)
            and isinstance(statement.pattern, tree.NamePattern)
            and isinstance(statement.value, tree.Binary)
        ):
            name = statement.pattern.name
            first = statement.value
            while isinstance(first.left, tree.Binary):
                first = first.left
            outer = walk.facts.names.get(first.left)
            if outer and outer.name.text == name.text and walk.facts.definitions.get(name) not in walk.used:
                message = f"this declares a new `{name.text}` that nothing reads; the outer one does not change"
                fix = (
                    edit("assign instead", statement.lo, name.lo, "")
                    if outer.kind in ("let", "mut") and not statement.annotation
                    else None
                )
                advice = f"drop the `let` to assign, and declare the outer one as `let mut {name.text}`"
                walk.warn(Code.NO_EFFECT, name, message, advice, "Scope and declaration order", fix)
