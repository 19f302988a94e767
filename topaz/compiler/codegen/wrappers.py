"""A variable of the type `BigInt` or `JSONValue` holds just the int or the tree that is inside such an object.

Making the object costs more than most operations on it do. Reading the variable is written as `BigInt(variable)`, and
whatever needs only the inside takes that call off again. So `a = a * b + BigInt.fromInt(n)` becomes `a = a * b + n`,
and an object is made only where the value goes elsewhere.
"""

import ast
from functools import cached_property

from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.codegen import py
from topaz.compiler.codegen.call_graph import CallGraph
from topaz.compiler.codegen.linkage import Linkage
from topaz.compiler.codegen.usage import Usage
from topaz.compiler.syntax import tree

WRAPPED_KINDS = {"BigInt": "key", "JSONValue": "node"}
"""The attribute that holds what is inside."""


class Wrappers:
    def __init__(self, facts: Facts, usage: Usage, calls: CallGraph, linkage: Linkage, trusts_every_type: bool) -> None:
        self._facts = facts
        self._usage = usage
        self._calls = calls
        self._linkage = linkage
        self._trusts_every_type = trusts_every_type

    def wrap(self, kind: str, inside: py.Expr) -> py.Expr:
        return py.call(self._linkage.shared(kind, "new"), inside)

    def unwrap(self, kind: str, value: py.Expr) -> py.Expr:
        if type(value) is ast.IfExp:
            return py.choice(value.test, self.unwrap(kind, value.body), self.unwrap(kind, value.orelse))
        return py.only_argument(value, self._linkage.shared(kind, "new")) or py.attribute(value, WRAPPED_KINDS[kind])

    def holds_the_inside(self, variable: Binding) -> bool:
        return variable.type.kind in WRAPPED_KINDS and variable in self._bare_variables

    def to_hold(self, variable: Binding, value: py.Expr) -> py.Expr:
        """What to store in the variable for that value."""
        return self.unwrap(variable.type.kind, value) if self.holds_the_inside(variable) else value

    def from_held(self, variable: Binding, held: py.Expr) -> py.Expr:
        return self.wrap(variable.type.kind, held) if self.holds_the_inside(variable) else held

    def unwrap_each(self, items: py.Expr) -> py.Expr | None:
        """The trees in an array of `JSONValue`s, if they are to be had without making the array. They never change."""
        if type(items) is ast.IfExp:
            then, otherwise = self.unwrap_each(items.body), self.unwrap_each(items.orelse)
            return py.choice(items.test, then, otherwise) if then and otherwise else None
        if isinstance(items, ast.List) and not items.elts:
            return items
        return py.only_argument(items, self._linkage.shared("JSONValue", "view"))

    @cached_property
    def _bare_variables(self) -> set[Binding | None]:
        """Those that a pattern or `?.` binds, and the parameters of functions that are only called by name."""
        facts = self._facts
        if not self._trusts_every_type:
            return set()
        found: set[Binding | None] = {
            e.binding for node, e in facts.expansions.items() if not isinstance(node, tree.Pipe)
        }
        for node in self._usage.nodes:
            if isinstance(node, tree.NamePattern | tree.TypedPattern):
                found.add(facts.definitions.get(node.name))
            elif isinstance(node, tree.FunctionDecl) and self._calls.is_only_called_by_name(node):
                found.update(facts.definitions[each.name] for each in node.signature.parameters if not each.default)
        return found
