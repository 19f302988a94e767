"""Which calls are written out in place (`inlining`): those of small functions, where they may run very often."""

from functools import cached_property
from typing import NamedTuple

from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.codegen.call_graph import AnyFunction, CallGraph, parameters_of
from topaz.compiler.codegen.usage import Usage
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import LOOPS

# In nodes of the syntax tree. Beside a larger function the call costs little, and each copy has to be compiled.
_LARGEST_FUNCTION = 100
_MOST_IN_A_PROGRAM = 1200


class Outline(NamedTuple):
    size: int
    bindings: list[Binding]
    leaves_early: bool


class Inlining:
    def __init__(self, facts: Facts, usage: Usage, calls: CallGraph) -> None:
        self._facts = facts
        self._usage = usage
        self._calls = calls
        self._room = _MOST_IN_A_PROGRAM
        self._outlines: dict[tree.Node, Outline | None] = {}

    def take(self, call: tree.Call, caller: tree.Node | None, function: AnyFunction) -> Outline | None:
        """The function's outline if this call of it is to be inlined, which it then must be."""
        if call not in self._usage.repeated_calls and caller not in self._often_called:
            return None
        if function not in self._outlines:
            self._outlines[function] = self._outline_of(function)
        outline = self._outlines[function]
        if outline is None or outline.size > self._room:
            return None
        self._room -= outline.size
        return outline

    @cached_property
    def _often_called(self) -> set[tree.Node]:
        return self._calls.reached_from(self._usage.repeated_calls) | self._calls.after_a_cycle

    def _outline_of(self, function: AnyFunction) -> Outline | None:
        facts, nodes = self._facts, []
        for node in self._calls.own_nodes(function):
            nodes.append(node)
            has_a_frame = node in self._usage.frames and node is not function
            if has_a_frame or isinstance(node, tree.Using) or len(nodes) > _LARGEST_FUNCTION:
                return None
        leaves_early = any(isinstance(node, tree.Return | tree.Propagate) for node in nodes)
        has_loops = any(isinstance(node, LOOPS) for node in nodes)
        if (leaves_early and has_loops) or any(parameter.variadic for parameter in parameters_of(function)):
            return None
        name = function.signature.name if isinstance(function, tree.FunctionDecl) else None
        names = [node for node in nodes if isinstance(node, tree.Ident) and node is not name]
        bindings = [facts.definitions[name] for name in names if name in facts.definitions]
        bindings += [facts.expansions[n].binding for n in nodes if isinstance(n, tree.Expr) and n in facts.expansions]
        return Outline(len(nodes), bindings, leaves_early)
