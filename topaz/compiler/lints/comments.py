"""Comments that swallow code."""

import re

from topaz.compiler.checker.types import INT, primitive_of
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Edit, Fix

_FLOOR_DIVISION = re.compile(r" ?// ?(\w+)((?: [-+*%] \w+)*)[ \t\r]*(?:\n|\Z)")
_USUAL_DIVISORS = ("2", "10", "60", "100", "1000", "3600")
_LONE_RETURN = re.compile(r"\r(?=[ \t]*\S)")
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)


@reads(tree.Let, tree.Assign, tree.Return, tree.Block)
def _floor_division(walk: Walk, node: tree.Let | tree.Assign | tree.Return | tree.Block) -> None:
    value = node.tail if isinstance(node, tree.Block) else node.value
    comment = _FLOOR_DIVISION.match(walk.text, value.hi) if value else None
    if value is None or comment is None or walk.kind(value) != "int":
        return
    divisor = comment[1]
    if _is_divisor(walk, node, value, divisor):
        slashes = walk.text.index("//", value.hi)
        message = "`//` begins a comment, so nothing is divided"
        advice = f"write `/ {divisor}`, which on ints gives an int; it rounds toward zero, not down"
        guess = edit("divide with `/`", slashes, slashes + 2, "/")
        walk.warn(
            Code.DIVISION_AS_COMMENT,
            tree.Node(slashes, comment.end(2)),
            message,
            advice,
            "Arithmetic",
            suggestion=guess,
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


@reads(tree.Program)
def _lone_carriage_return(walk: Walk, _: tree.Program) -> None:
    """Editors show a new line after a carriage return, but only a line feed ends a comment."""
    if not _LONE_RETURN.search(walk.text):
        return
    for comment in _line_comments(walk):
        if breaks := [found.start() for found in _LONE_RETURN.finditer(walk.text, *comment.span())]:
            message = "a carriage return with no line feed does not end a `//` comment, so this is part of the comment"
            guess = Fix("end the line here", tuple(Edit(at + 1, at + 1, "\n") for at in breaks))
            advice = "save the file with LF or CRLF line ends"
            swallowed = tree.Node(breaks[0] + 1, comment.start() + len(comment[0].rstrip()))
            walk.warn(Code.LONE_CARRIAGE_RETURN, swallowed, message, advice, "Comments", suggestion=guess)


def _line_comments(walk: Walk) -> list[re.Match[str]]:
    """Those outside strings, where `//` is text."""
    strings = sorted(
        (node.lo, node.hi) for node in walk.all_nodes() if isinstance(node, tree.StringLiteral | tree.Interpolation)
    )
    found, start = [], 0
    for lo, hi in [*strings, (len(walk.text), len(walk.text))]:
        found += [comment for comment in _COMMENT.finditer(walk.text, start, lo) if comment[0].startswith("//")]
        start = max(start, hi)
    return found
