"""Whether control can come out of the end of an expression."""

from collections.abc import Callable
from typing import TypeVar

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children, descendants, without_parens

_Node = TypeVar("_Node", bound=tree.Node)
_JUMPS = (tree.Return, tree.Break, tree.Continue)


class Flow:
    """Remembers its answers: each link of an `else if` chain asks about all the rest."""

    def __init__(self) -> None:
        self._diverges: dict[tree.Node, bool] = {}
        self._jumps_away: dict[tree.Node, bool] = {}
        self._completes: dict[tree.Node, bool] = {}

    def diverges(self, node: tree.Expr) -> bool:
        """The language's own rule, in which only `return` counts."""
        if node not in self._diverges:
            if isinstance(node, tree.Block) and not node.tail:
                answer = bool(node.statements) and isinstance(node.statements[-1], tree.Return)
            else:
                branches = _branches(node)
                answer = bool(branches) and _all(self.diverges, branches)
            self._diverges[node] = answer
        return self._diverges[node]

    def jumps_away(self, node: tree.Expr) -> bool:
        """Divergence with latitude: any jump counts, and so does a `loop` that only a jump leaves."""
        if node not in self._jumps_away:
            if isinstance(node, tree.Block) and not node.tail:
                answer = bool(node.statements) and isinstance(node.statements[-1], _JUMPS)
            elif isinstance(node, tree.Loop):
                exits = (tree.Propagate, *_JUMPS)
                answer = not self.completes(node) and any(isinstance(part, exits) for part in descendants(node))
            else:
                branches = _branches(node)
                answer = bool(branches) and _all(self.jumps_away, branches)
            self._jumps_away[node] = answer
        return self._jumps_away[node]

    def completes(self, node: tree.Node) -> bool:
        """False only where it surely cannot, which jumps and endless loops cause too."""
        if node not in self._completes:
            self._completes[node] = self._find_completion(node)
        return self._completes[node]

    def _find_completion(self, node: tree.Node) -> bool:
        if isinstance(node, _JUMPS):
            return False
        if isinstance(node, tree.ExprStatement):
            return self.completes(node.expr)
        if isinstance(node, tree.Using):
            return self.completes(node.body)
        if isinstance(node, tree.Block):
            return _all(self.completes, children(node))
        if isinstance(node, tree.Loop):
            return _is_left(node.body, node.label.text if node.label else None)
        if isinstance(node, tree.While):
            condition = without_parens(node.condition)
            return not (isinstance(condition, tree.BoolLiteral) and condition.value) or _is_left(node.body, None)
        branches = _branches(node)
        return not branches or not _all(lambda branch: not self.completes(branch), branches)


def _all(test: Callable[[_Node], bool], nodes: list[_Node]) -> bool:
    """The built-in `all` would recurse through C, whose stack is too small for a long `else if` chain."""
    for node in nodes:  # noqa: SIM110
        if not test(node):
            return False
    return True


def _branches(node: tree.Node) -> list[tree.Expr]:
    """The expressions one of which gives the node's value; none if it may get it some other way."""
    if isinstance(node, tree.Paren):
        return [node.inner]
    if isinstance(node, tree.Block) and node.tail:
        return [node.tail]
    if isinstance(node, tree.If) and node.otherwise:
        return [node.then, node.otherwise]
    return [arm.body for arm in node.arms] if isinstance(node, tree.Match) else []


def _is_left(body: tree.Block, label: str | None) -> bool:
    """Whether the body holds a `break` that may be aimed at its loop."""
    pending: list[tuple[tree.Node, bool]] = [(body, True)]
    while pending:
        node, nearest = pending.pop()
        if isinstance(node, tree.Break) and (node.label.text == label if node.label else nearest):
            return True
        inner = node.body if isinstance(node, tree.While | tree.For | tree.Loop) else None
        pending += [(child, nearest and child is not inner) for child in children(node) if label or child is not inner]
    return False
