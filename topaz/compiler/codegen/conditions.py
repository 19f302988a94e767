"""What the conditions around a use of an int variable say about it: within `if i < n { ... }`, that it is below `n`.

Code runs in the order of its text, so a condition holds for a later use unless the text between the two, or a loop
that holds only the use, assigns to the variable.
"""

from bisect import bisect_left

from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.flow import Flow
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import INT, primitive_of
from topaz.compiler.codegen.usage import Usage
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children, without_parens

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_REPEATED = (tree.While, tree.For, tree.Loop, tree.Comprehension, tree.Lambda)
_MOST_PER_USE = 4
_MOST_PER_CONDITION = 16

Limit = tuple[str, tree.Expr]
"""An operator, and what the variable was compared with."""


class Conditions:
    def __init__(self, facts: Facts, usage: Usage, programs: list[tree.Program]) -> None:
        self.limits: dict[tree.Node, list[Limit]] = {}
        self._facts = facts
        self._usage = usage
        self._flow = Flow()
        self._in_force: dict[Binding, list[tuple[int, Limit]]] = {}
        self._added: list[Binding] = []
        self._loops: list[tree.Node] = []
        self._assignments: dict[Binding | None, list[int]] = {}
        for node in usage.nodes:
            if isinstance(node, tree.Assign):
                self._assignments.setdefault(facts.names.get(node.target), []).append(node.hi)
        for ends in self._assignments.values():
            ends.sort()
        for program in programs:
            self._visit(program)

    def _visit(self, node: tree.Node) -> None:
        if isinstance(node, tree.Name):
            self._note_use(node)
        if not node.child_fields:
            return
        outside = len(self._added)
        if isinstance(node, tree.If):
            self._visit(node.condition)
            self._visit_if(node.condition, True, node.then)
            if node.otherwise:
                self._visit_if(node.condition, False, node.otherwise)
        elif isinstance(node, tree.Binary) and node.operator in ("&&", "||"):
            self._visit(node.left)
            self._visit_if(node.left, node.operator == "&&", node.right)
        elif isinstance(node, _REPEATED):
            self._loops.append(node)
            self._visit_in_order(node)
            self._loops.pop()
        else:
            self._visit_in_order(node)
        self._forget(outside)

    def _visit_in_order(self, node: tree.Node) -> None:
        for child in children(node):
            self._visit(child)
            if isinstance(node, tree.While) and child is node.condition:
                self._assume(node.condition, True)
            elif isinstance(child, tree.ExprStatement) and isinstance(child.expr, tree.If):
                self._assume_unless_left(child.expr)

    def _assume_unless_left(self, test: tree.If) -> None:
        if not test.otherwise and not self._flow.completes(test.then):
            self._assume(test.condition, False)

    def _visit_if(self, condition: tree.Expr, outcome: bool, node: tree.Node) -> None:
        outside = len(self._added)
        self._assume(condition, outcome)
        self._visit(node)
        self._forget(outside)

    def _forget(self, kept: int) -> None:
        while len(self._added) > kept:
            self._in_force[self._added.pop()].pop()

    def _assume(self, condition: tree.Expr, outcome: bool) -> None:
        parts = [(condition, outcome)]
        for part, holds in parts:
            part = without_parens(part)
            if len(parts) > _MOST_PER_CONDITION:
                break
            if isinstance(part, tree.Unary) and part.operator == "!":
                parts.append((part.operand, not holds))
            elif isinstance(part, tree.Binary) and part.operator == ("&&" if holds else "||"):
                parts += [(part.left, holds), (part.right, holds)]
            elif isinstance(part, tree.Binary) and part.operator in _OPPOSITE:
                operator = part.operator if holds else _OPPOSITE[part.operator]
                self._add(part.left, operator, part.right)
                self._add(part.right, _MIRRORED[operator], part.left)

    def _add(self, variable: tree.Expr, operator: str, other: tree.Expr) -> None:
        binding, usage = self._facts.names.get(variable), self._usage
        if binding is None or not all(primitive_of(self._facts.types[side]) is INT for side in (variable, other)):
            return
        if binding.kind != "mut" or not (binding in usage.captured or binding in usage.globals):
            self._in_force.setdefault(binding, []).append((variable.lo, (operator, other)))
            self._added.append(binding)

    def _note_use(self, node: tree.Name) -> None:
        binding = self._facts.names.get(node)
        # A global may be read by a method or a field's default, which can run before the text above them has.
        if binding is None or binding in self._usage.globals:
            return
        ends = self._assignments.get(binding, [])
        for compared_at, limit in self._in_force.get(binding, [])[-_MOST_PER_USE:]:
            until = next((loop.hi for loop in self._loops if loop.lo > compared_at), node.lo)
            if bisect_left(ends, compared_at) == bisect_left(ends, until + 1):
                self.limits.setdefault(node, []).append(limit)
