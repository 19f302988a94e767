"""Generic ways through the syntax tree."""

from collections.abc import Iterator

from topaz.compiler.syntax import tree

LOOPS = (tree.While, tree.For, tree.Loop, tree.Comprehension)


def children(node: tree.Node) -> list[tree.Node]:
    """The direct children, in source order."""
    found: list[tree.Node] = []
    for field in node.child_fields:
        value = getattr(node, field)
        if type(value) is list:
            found += value
        elif value is not None:
            found.append(value)
    return found


def descendants(node: tree.Node) -> Iterator[tree.Node]:
    """The node and all below it, parents first."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if current.child_fields:
            pending += children(current)[::-1]


def without_parens(expr: tree.Expr) -> tree.Expr:
    while isinstance(expr, tree.Paren):
        expr = expr.inner
    return expr


def pattern_names(pattern: tree.Pattern) -> list[tree.Ident]:
    """The names that a pattern may bind; an or-pattern gives each once for every alternative."""
    return [node.name for node in descendants(pattern) if isinstance(node, tree.NamePattern | tree.TypedPattern)]


def branch_values(node: tree.Node) -> list[tree.Expr | None]:
    """The parts of which one gives the node's value, with None for a missing tail or `else`. Empty for other nodes."""
    if isinstance(node, tree.Paren):
        return [node.inner]
    if isinstance(node, tree.Block):
        return [node.tail]
    if isinstance(node, tree.If):
        return [node.then, node.otherwise]
    return [arm.body for arm in node.arms] if isinstance(node, tree.Match) else []
