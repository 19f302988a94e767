"""The profiler's checkpoints.

Python serves a signal only at calls and at the ends of loops. A sample that fell in `function f(x) { x * x + 1 }` would
wait, and be charged to whatever called next. So each statement and each result is followed by a call that does nothing,
and that has its span.
"""

from topaz.compiler.instruments.nodes import Nodes
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants

_PASSES_CONTROL_INWARD = (tree.Block, tree.If, tree.Match, tree.For, tree.Loop)
_TAKES_NO_TIME = (tree.Name, tree.Literal)


def add_checkpoints(nodes: Nodes, unit: Unit, files: list[str]) -> None:
    for module in (module for module in unit.modules if module.source.name in files):
        written = list(descendants(module.program))
        for node in written:
            if isinstance(node, tree.Block):
                node.statements = _followed(nodes, node.statements)
                node.tail = node.tail and _through(nodes, node.tail)
            elif isinstance(node, tree.Return):
                node.value = node.value and _through(nodes, node.value)
            elif isinstance(node, tree.Lambda | tree.Arm):
                node.body = _through(nodes, node.body)
        for node in written:
            if isinstance(node, tree.If | tree.While):
                taken = node.then if isinstance(node, tree.If) else node.body
                taken.statements.insert(0, _checkpoint(nodes, node.condition))
        items = module.program.items
        # Nothing may follow the last one, which gives the program's final value.
        nodes.replace_items(module, _followed(nodes, items[:-1]) + items[-1:])


def _checkpoint(nodes: Nodes, at: tree.Node) -> tree.Statement:
    return nodes.statement(at, "checkpoint", 0, 0)


def _followed(nodes: Nodes, statements: list[tree.Statement]) -> list[tree.Statement]:
    found = []
    for statement in statements:
        found.append(statement)
        if isinstance(statement, tree.Let | tree.Assign | tree.ExprStatement):
            found.append(_checkpoint(nodes, statement))
    return found


def _through(nodes: Nodes, result: tree.Expr) -> tree.Expr:
    if isinstance(result, _PASSES_CONTROL_INWARD + _TAKES_NO_TIME):
        return result
    return nodes.call(result, "checkpoint", nodes.type_of(result), 0, result)
