"""CPython refuses more than 20 nested loops in one function, so deeper ones move into functions of their own.

Jumps between loops already go through a variable, which leaves only `return` to be passed on.
"""

import ast
from collections.abc import Callable

from topaz.compiler.codegen import py

DEEPEST_LOOP = 18


class Outliner:
    def __init__(self, fresh: Callable[[], str], global_names: set[str], takes_turns: bool) -> None:
        self._fresh = fresh
        self._global_names = global_names
        self._takes_turns = takes_turns
        self.shared: set[str] = set()
        """The variables that moved loops assign to. The original function has to own them."""
        self.functions: py.Block = []
        """They go side by side into the original function: Python compiles what is nested by recursion in C."""

    def outline(self, block: py.Block, depth: int = 0) -> py.Block:
        result: py.Block = []
        for statement in block:
            if isinstance(statement, ast.For | ast.While) and depth == DEEPEST_LOOP:
                result += self._moved(statement)
                continue
            if isinstance(statement, ast.For | ast.While):
                statement.body = self.outline(statement.body, depth + 1)
            elif isinstance(statement, ast.If):
                statement.body, statement.orelse = (
                    self.outline(statement.body, depth),
                    self.outline(statement.orelse, depth),
                )
            result.append(statement)
        return result

    def _moved(self, loop: ast.stmt) -> py.Block:
        # The loops further in are moved first, so that each node is looked at once.
        (loop,) = self.outline([loop])
        assigned = set()
        for node in py.own_nodes(loop):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                assigned.add(node.id)
            elif isinstance(node, ast.FunctionDef):
                assigned.add(node.name)
            elif isinstance(node, ast.Return):
                node.value = py.tuple_of(node.value or py.constant(None))
        shared = assigned - self._global_names
        self.shared |= shared
        name, returned = self._fresh(), self._fresh()
        call = py.node(ast.YieldFrom, py.call(name)) if self._takes_turns else py.call(name)
        self.functions.append(py.function(name, [], [*declarations(assigned - shared, shared), loop]))
        return [
            py.assign(returned, call),
            py.when(py.name(returned), [py.give(py.item(py.name(returned), 0))]),
        ]


def declarations(global_names: set[str], nonlocal_names: set[str]) -> py.Block:
    kinds = ((ast.Global, global_names), (ast.Nonlocal, nonlocal_names))
    return [py.node(kind, sorted(names)) for kind, names in kinds if names]
