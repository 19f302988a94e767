"""New nodes, each with the facts that the checker would have found for it."""

from topaz.compiler.checker import types
from topaz.compiler.checker.facts import Facts, FunctionCall, LibraryCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import Type
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.runtime.library.instruments import INSTRUMENTS


class Nodes:
    """A new node takes the span of `at`, the written node that it is about."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def call(self, at: tree.Node, name: str, result: Type, *arguments: tree.Expr | int | str) -> tree.Call:
        values = [given if isinstance(given, tree.Expr) else self._literal(at, given) for given in arguments]
        call = tree.Call(at.lo, at.hi, tree.Name(at.lo, at.hi, name), [], [*values])
        plan = LibraryCall(INSTRUMENTS.statics[name], None, [(value, slot) for slot, value in enumerate(values)])
        self.facts.calls[call], self.facts.types[call] = plan, result
        return call

    def statement(self, at: tree.Node, name: str, *arguments: tree.Expr | int | str) -> tree.ExprStatement:
        return tree.ExprStatement(at.lo, at.hi, self.call(at, name, types.UNIT, *arguments))

    def call_of(self, function: Binding) -> tree.Call:
        """Of one of the program's own functions, with no arguments."""
        assert function.function
        at = function.name
        callee = tree.Name(at.lo, at.hi, at.text)
        call = tree.Call(at.lo, at.hi, callee, [], [])
        self.facts.names[callee], self.facts.types[callee] = function, function.type
        self.facts.calls[call], self.facts.types[call] = FunctionCall(function.function, []), types.UNKNOWN
        return call

    def block(self, at: tree.Node, statements: list[tree.Statement], tail: tree.Expr | None = None) -> tree.Block:
        block = tree.Block(at.lo, at.hi, statements, tail)
        self.facts.types[block] = self.type_of(tail) if tail else types.UNIT
        return block

    def when(self, condition: tree.Expr, then: tree.Statement) -> tree.Statement:
        branch = tree.If(then.lo, then.hi, condition, self.block(then, [then]), None)
        self.facts.types[branch] = types.UNIT
        return tree.ExprStatement(then.lo, then.hi, branch)

    def type_of(self, node: tree.Expr) -> Type:
        return self.facts.guards.get(node) or self.facts.types.get(node, types.UNKNOWN)

    def replace_items(self, module: Module, items: list[tree.Statement]) -> None:
        """`items` has all the old ones, in order. A top-level binding knows its statement by its position."""
        positions = {item: position for position, item in enumerate(items)}
        for binding in {found for found in self.facts.definitions.values() if found.module is module}:
            if binding.item is not None:
                binding.item = positions[module.program.items[binding.item]]
        module.program.items = items

    def _literal(self, at: tree.Node, value: int | str) -> tree.Expr:
        literal: tree.Expr
        if isinstance(value, bool):
            literal, kind = tree.BoolLiteral(at.lo, at.hi, value), types.BOOL
        elif isinstance(value, int):
            literal, kind = tree.IntLiteral(at.lo, at.hi, value), types.INT
        else:
            literal, kind = tree.StringLiteral(at.lo, at.hi, value, value), types.STRING
        self.facts.types[literal] = kind
        return literal
