"""Where each binding has to live, from how it is used.

A binding is a Python local unless:
- it is at the top level and something else than the statements below it uses it: then it is a global;
- each round of a loop makes it anew and a closure may outlive the round. Python's closures would all share one
  variable, so the closure takes a copy, and what can change after that (a `let mut`, a function) is kept in a list.

A closure that has only copies need not be nested in the function that makes it. Python compiles nested functions in
time that grows with their square, so where one function has very many, all closures take copies.
"""

from __future__ import annotations

from collections import Counter

from topaz.compiler.checker.facts import Facts, LibraryCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.value_flow import parts_within
from topaz.compiler.resolve.unit import Module, Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import LOOPS, children

INLINED_CALLERS = {
    "map",
    "filter",
    "reduce",
    "Array.map",
    "Array.filter",
    "Array.reduce",
    "Array.sortedBy",
    "Array.sortBy",
    "Array.retain",
    "Map.update",
    "Map.mapValues",
    "Map.filter",
    "Option.map",
    "Option.flatMap",
    "Option.okOrElse",
    "Result.map",
    "Result.flatMap",
}
"""The members with a callback that are written out in place."""

_MOST_NESTED_CLOSURES = 100


class Frame:
    """A Python function: a module, function, lambda, deferred action, `concurrent` arm or field default."""

    def __init__(self, outer: Frame | None, may_outlive: bool, module: Module, item: int) -> None:
        self.outer = outer
        self.module = module
        self.item = item
        """The position of the top-level statement that it is in; -1 if it may run before any."""
        self.may_outlive = may_outlive
        self.loops = 0
        self.captures = False
        """Whether it uses a variable of an outer frame that it has no copy of."""
        self.copied: dict[Binding, None] = {}


def usage_of(unit: Unit, facts: Facts) -> Usage:
    usage = Usage(unit, facts, always_copies=False)
    nested = Counter(frame.outer for frame in usage.frames.values() if frame.captures)
    is_crowded = any(count > _MOST_NESTED_CLOSURES for count in nested.values())
    return Usage(unit, facts, always_copies=True) if is_crowded else usage


class Usage:
    def __init__(self, unit: Unit, facts: Facts, *, always_copies: bool) -> None:
        self._always_copies = always_copies
        self.facts = facts
        self.frames: dict[tree.Node, Frame] = {}
        self.owners: dict[Binding, Frame] = {}
        self.used: set[Binding] = set()
        self.globals: set[Binding] = set()
        self.captured: set[Binding] = set()
        self.boxed: set[Binding] = set()
        self.inlined: set[tree.Node] = set()
        """Lambdas that are written out in place, and so are no frames."""
        self.nodes: list[tree.Node] = []
        self.returns: dict[tree.Node, list[tree.Return]] = {}
        self.survives_faults = False
        """Whether the program has a deferred action or a `concurrent`, after whose fault it may go on."""
        self.arms: list[tree.Expr] = []
        """Those of every `concurrent`."""
        self.repeated_uses: list[tree.Expr] = []
        """The uses of variables within a loop or a lambda that the variable outlasts."""
        self.repeated_calls: set[tree.Node] = set()
        """Those within a loop or a lambda."""
        self._rounds = 0
        self._rounds_around: dict[Binding, int] = {}
        self._in_loops: set[Binding] = set()
        self.callbacks: set[tree.Node] = set()
        """Lambdas that are written at a call of the library, which keeps none."""
        self._function: tree.Node | None = None
        self._item = 0
        self._is_early = False
        for plan in facts.calls.values():
            if isinstance(plan, LibraryCall) and plan.member.calls_back:
                self._note_callbacks(plan)
        for module in unit.modules:
            self._frame = self.frames[module.program] = Frame(None, False, module, -1)
            for position, item in enumerate(module.program.items):
                self._item = position
                self._is_early = isinstance(item, tree.ImplDecl | tree.RecordDecl)
                self._visit(item)

    def may_have_cyclic_closures(self) -> bool:
        """Whether a closure that is made again and again may reach itself, as a local function that recurses does."""
        for binding in self.captured:
            is_made_anew = binding in self._in_loops or bool(binding in self.owners and self.owners[binding].outer)
            if is_made_anew and (binding.kind == "function" or _may_come_to_hold_a_function(binding)):
                return True
        return False

    def _note_callbacks(self, plan: LibraryCall) -> None:
        callback, slot = plan.arguments[-1]
        if isinstance(callback, tree.Lambda) and plan.member.signature.types[slot].kind == "function":
            self.callbacks.add(callback)
            is_plain = callback not in self.facts.guards and not _can_leave_early(callback.body)
            if is_plain and plan.member.qualified_name in INLINED_CALLERS:
                self.inlined.add(callback)

    def _visit(self, node: tree.Node) -> None:
        self.nodes.append(node)
        kind = type(node)
        if kind is tree.Ident:
            if binding := self.facts.definitions.get(node):  # type: ignore[call-overload]
                self._declare(binding)
        elif node in self.facts.names:
            binding = self.facts.names[node]
            self._use(binding)
            if self._rounds > self._rounds_around.get(binding, 0):
                self.repeated_uses.append(node)
        elif kind in _SPECIAL:
            repeats = kind in LOOPS or kind is tree.Lambda
            self._rounds += repeats
            self._visit_special(node)
            self._rounds -= repeats
        else:
            if self._rounds and kind is tree.Call:
                self.repeated_calls.add(node)
            if node in self.facts.expansions:
                self._declare(self.facts.expansions[node].binding)
            for child in children(node):
                self._visit(child)

    def _visit_special(self, node: tree.Node) -> None:
        self.survives_faults |= isinstance(node, tree.Defer | tree.Concurrent)
        if isinstance(node, tree.FunctionDecl):
            self._visit(node.signature.name)
            self._enter(node, [*node.signature.parameters, node.body], may_outlive=True, is_function=True)
        elif isinstance(node, tree.Lambda) and node not in self.inlined:
            self._enter(node, children(node), may_outlive=node not in self.callbacks, is_function=True)
        elif isinstance(node, tree.Defer):
            self._enter(node, [node.action], may_outlive=False)
        elif isinstance(node, tree.FieldDecl):
            self._enter(node, [node.default] if node.default else [], may_outlive=True)
        elif isinstance(node, tree.Concurrent):
            self.arms += [arm.value for arm in node.arms]
            for arm in node.arms:
                self._enter(arm, [arm.value], may_outlive=False)
            self._visit_all([node.otherwise] if node.otherwise else [])
        elif isinstance(node, tree.Block):
            # A local function can be named above its declaration.
            self._visit_all([s.signature.name for s in node.statements if isinstance(s, tree.FunctionDecl)])
            self._visit_all(children(node))
        elif isinstance(node, tree.Return):
            self.returns.setdefault(self._function or node, []).append(node)
            self._visit_all(children(node))
        else:
            self._frame.loops += 1
            self._visit_all(children(node))
            self._frame.loops -= 1

    def _visit_all(self, nodes: list[tree.Node]) -> None:
        for node in nodes:
            self._visit(node)

    def _enter(self, node: tree.Node, parts: list[tree.Node], may_outlive: bool, is_function: bool = False) -> None:
        outer, function = self._frame, self._function
        self._frame = self.frames[node] = Frame(outer, may_outlive, outer.module, -1 if self._is_early else self._item)
        self._function = node if is_function else function
        self._visit_all(parts)
        self._frame, self._function = outer, function

    def _declare(self, binding: Binding) -> None:
        self.owners[binding] = self._frame
        self._rounds_around[binding] = self._rounds
        if binding.item is None:
            if self._frame.loops:
                self._in_loops.add(binding)
        elif binding.kind in ("function", "const"):
            self.globals.add(binding)

    def _use(self, binding: Binding) -> None:
        self.used.add(binding)
        owner, frame = self.owners.get(binding), self._frame
        if binding.item is not None:
            if owner is not frame or binding.item >= self._item:
                self.globals.add(binding)
            return
        inner: Frame | None = frame
        while inner and inner is not owner:
            self.captured.add(binding)
            if self._always_copies or (inner.may_outlive and binding in self._in_loops):
                inner.copied[binding] = None
                if binding.kind in ("mut", "function"):
                    self.boxed.add(binding)
            else:
                inner.captures = True
            inner = inner.outer


_OPEN_FRAMES = {tree.FunctionDecl, tree.Lambda, tree.Defer, tree.FieldDecl, tree.Concurrent}
_SPECIAL = _OPEN_FRAMES | {*LOOPS, tree.Block, tree.Return}


def _may_come_to_hold_a_function(binding: Binding) -> bool:
    kinds = {"function" if part.is_unknown else part.kind for part in parts_within(binding.type)}
    return "function" in kinds and (binding.kind == "mut" or not kinds.isdisjoint(("Array", "Map")))


def _can_leave_early(body: tree.Node) -> bool:
    pending = [body]
    for node in pending:
        if isinstance(node, tree.Return | tree.Propagate):
            return True
        if not isinstance(node, tree.Lambda | tree.FunctionDecl):
            pending += children(node)
    return False
