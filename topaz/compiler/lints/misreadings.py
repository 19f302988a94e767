"""Names and comments that mean something else here than where the author learnt them."""

import re

from topaz.compiler.checker.types import INT, primitive_of
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

_FLOOR_DIVISION = re.compile(r" ?// ?(\w+)((?: [-+*%] \w+)*)[ \t\r]*(?:\n|\Z)")
_USUAL_DIVISORS = ("2", "10", "60", "100", "1000", "3600")


@reads(tree.NamedType)
def _undeclared_type(walk: Walk, node: tree.NamedType) -> None:
    name = node.name.text
    if walk.type(node).kind == "undeclared" and walk.type(node).undeclared_name == name and name not in walk.undeclared:
        walk.undeclared.add(name)
        walk.refer(Code.UNDECLARED_TYPE_NAME, node, f"no type is named `{name}`, so no value will fit it")


@reads(tree.Let, tree.Assign, tree.Return, tree.Block)
def _floor_division(walk: Walk, node: tree.Let | tree.Assign | tree.Return | tree.Block) -> None:
    value = node.tail if isinstance(node, tree.Block) else node.value
    comment = _FLOOR_DIVISION.match(walk.text, value.hi) if value else None
    if value is None or comment is None or walk.kind(value) != "int":
        return
    divisor = comment[1]
    if _is_divisor(walk, node, value, divisor):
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


def _is_divisor(walk: Walk, statement: tree.Node, value: tree.Expr, word: str) -> bool:
    """A comment often notes what its line gives, so it counts only where that is the less likely reading."""
    last = value
    while isinstance(last, tree.Binary):
        last = last.right
    if not word.isdigit():
        is_own_name = isinstance(statement, tree.Let) and walk.source_of(statement.pattern) == word
        is_known = any(primitive_of(found.type) is INT for found in walk.variables_named(word, value))
        return is_known and not is_own_name and not isinstance(last, tree.Literal)
    if isinstance(value, tree.Name) and not isinstance(statement, tree.Block):
        return word not in ("0", "1")
    is_alone = last is value and isinstance(last, tree.Name | tree.Member) and not walk.text.startswith("[", last.lo)
    return word in _USUAL_DIVISORS and (is_alone or isinstance(last, tree.Paren))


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
