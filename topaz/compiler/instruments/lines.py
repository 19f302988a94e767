"""Coverage. A *point* is a statement, the last expression of a block, or the body of an arm or a lambda."""

from collections.abc import Iterator
from itertools import count

from topaz.compiler.instruments.nodes import Nodes
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants

_DECLARATIONS = (tree.FunctionDecl, tree.TypeDecl, tree.ImplDecl, tree.ProtocolDecl, tree.Import, tree.Const)


def points(program: tree.Program) -> list[tree.Node]:
    """They need only the syntax, so a file that no test loads has them too."""
    return [point for node in descendants(program) for point in _own_points(node)]


def _own_points(node: tree.Node) -> Iterator[tree.Node]:
    if isinstance(node, tree.Program | tree.Block):
        statements = node.items if isinstance(node, tree.Program) else node.statements
        yield from (statement for statement in statements if not isinstance(statement, _DECLARATIONS))
        if isinstance(node, tree.Block) and node.tail:
            yield node.tail
    elif isinstance(node, tree.Lambda) and not isinstance(node.body, tree.Block):
        yield node.body
    elif isinstance(node, tree.Match) and node.form == "match":
        yield from (arm.body for arm in node.arms if not isinstance(arm.body, tree.Block))


def mark_lines(nodes: Nodes, unit: Unit, files: list[str]) -> None:
    """Writes `reach(n)` before each point, numbered through the `files` in turn as `points` lists them."""
    numbers = count()
    modules = {module.source.name: module for module in unit.modules}
    for module in (modules[file] for file in files):
        marks = {point: nodes.statement(point, "reach", next(numbers)) for point in points(module.program)}
        for node in list(descendants(module.program)):
            if isinstance(node, tree.Block):
                node.statements = _marked(node.statements, marks) + ([marks[node.tail]] if node.tail else [])
            elif isinstance(node, tree.Lambda | tree.Arm) and node.body in marks:
                node.body = nodes.block(node.body, [marks[node.body]], node.body)
        nodes.replace_items(module, _marked(module.program.items, marks))


def _marked(statements: list[tree.Statement], marks: dict[tree.Node, tree.ExprStatement]) -> list[tree.Statement]:
    return [part for statement in statements for part in (marks.get(statement), statement) if part]
