"""The state of a run, and the loop that drives the rules.

A rule is a function of the machine, a node and a scope. One that needs other nodes is a generator:
`value = yield child, scope`. The loop keeps the waiting rules on a list of its own, so no depth of nesting or calls
uses Python's stack, and a `concurrent` arm can be set aside at any point. A rule may also yield another generator, to
have it run in the same way, or None, to end its arm's turn.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from types import FrameType, GeneratorType
from typing import Any, NamedTuple

from topaz.compiler.checker.cycles import recursive_defaults
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.reflection import Reflection
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import Function, Nominal, Type
from topaz.compiler.registry import RuleTable
from topaz.compiler.resolve.unit import Module, Unit
from topaz.compiler.syntax import tree
from topaz.runtime import faults
from topaz.runtime.calling import guard
from topaz.runtime.descriptions import Descriptions
from topaz.runtime.faults import Fault, FaultReport
from topaz.runtime.host import Host
from topaz.runtime.values import Declaration, RuntimeType, Signature, Value

Work = Generator[Any, Value, Value]
Watcher = Callable[[tree.Node, Value], None]
"""Is told each value that an expression gives, so that a test can compare it with what an analysis predicted."""

_RULES: RuleTable[type, Callable[[Machine, Any, Scope], Any]] = RuleTable()
evaluates = _RULES.register


class Activation(NamedTuple):
    """An active call. `depth` counts those that the language limits; `caller` made it, at `site`."""

    function: str
    module: Module
    depth: int = 0
    caller: Activation | None = None
    site: tree.Node | None = None


class Scope:
    __slots__ = ("call", "deferred", "parent", "values")

    def __init__(self, parent: Scope | None, call: Activation) -> None:
        self.parent = parent
        self.call = call
        self.values: dict[Binding, Value] = {}
        self.deferred: list[tree.Expr] = []

    def inner(self) -> Scope:
        return Scope(self, self.call)


class Jump(Exception):
    """A `break` or `continue` on its way to `target`, or with no target a `return`."""

    def __init__(self, target: tree.Node | None, value: Value = None, *, continues: bool = False) -> None:
        self.target = target
        self.value = value
        self.continues = continues


class Stop(Fault):
    """A fault that has been given its place."""

    def __init__(self, fault: Fault, node: tree.Node, call: Activation) -> None:
        super().__init__(fault.code, fault.message)
        self.node = node
        self.call = call

    def report(self, entry: Module) -> FaultReport:
        calls = _calls_to(self.node, self.call)
        _, file, lo, hi = calls[0] if calls else ("", entry.source.name, 0, 0)
        stack = tuple(call[:3] for call in calls[: faults.MAX_STACK_FRAMES])
        return FaultReport(self.code, self.message, file, lo, hi, (), stack)


def _calls_to(node: tree.Node | None, call: Activation | None) -> list[tuple[str, str, int, int]]:
    """The function, file and span of each active call outside `std`, innermost first."""
    found = []
    while node and call:
        if not call.module.is_std:
            found.append((call.function, call.module.source.name, node.lo, node.hi))
        node, call = call.site, call.caller
    return found


def stack_of_frame(frame: FrameType, most: int) -> faults.Stack | None:
    """For `runtime.sites.stack_at`, which looks for this name. Only the driving loop knows the node in hand."""
    if frame.f_code is not Machine.run.__code__:
        return None
    return tuple(call[:3] for call in _calls_to(frame.f_locals["node"], frame.f_locals["scope"].call)[:most])


class Machine:
    def __init__(self, unit: Unit, facts: Facts, host: Host, watcher: Watcher | None) -> None:
        self._watcher = watcher
        self.unit = unit
        self.facts = facts
        self.host = host
        self.recursive_defaults = recursive_defaults(facts)
        self.top_level: dict[Binding, Value] = {}
        self.ticks_left = float("inf")
        self._reflection = Reflection()
        self._descriptions = Descriptions(self._reflection.types, self._reflection.declarations)
        self._signatures: dict[Function, Signature] = {}

    def type(self, static: Type) -> RuntimeType:
        return self._descriptions.type(self._reflection.type(static))

    def declaration(self, nominal: Nominal) -> Declaration:
        return self._descriptions.declaration(self._reflection.declaration(nominal))

    def signature(self, function: Function) -> Signature:
        if function not in self._signatures:
            self._signatures[function] = self._descriptions.signature(self._reflection.signature(function))
        return self._signatures[function]

    def define(self, binding: Binding, scope: Scope, value: Value) -> None:
        (scope.values if binding.item is None else self.top_level)[binding] = value

    def home_of(self, binding: Binding, scope: Scope) -> dict[Binding, Value]:
        """The table that holds the variable's value."""
        if binding in self.top_level:
            return self.top_level
        outer: Scope | None = scope
        while outer:
            if binding in outer.values:
                return outer.values
            outer = outer.parent
        raise faults.used_too_early(binding.name.text)

    def grant(self, ticks: float) -> None:
        self.ticks_left = ticks

    def tick(self) -> Work:
        self.ticks_left -= 1
        if self.ticks_left < 0:
            yield None

    def guarded(self, node: tree.Node, scope: Scope, value: Value) -> Value:
        if wanted := self.facts.guards.get(node):
            # A block with no tail is blamed at its closing brace, where it ran off its end.
            blamed = tree.Node(node.hi - 1, node.hi) if isinstance(node, tree.Block) and not node.tail else node
            value = blaming(blamed, scope, guard, value, self.type(wanted))
        if self._watcher:
            self._watcher(node, value)
        return value

    def refuse(self, node: tree.Node) -> None:
        """Faults if the checker found that the node can do nothing else."""
        if node in self.facts.faults:
            code, message = self.facts.faults[node]
            raise Fault(str(code), message)

    def run(self, work: Work, node: tree.Node, scope: Scope) -> Generator[None, None, Value]:
        """Does the work, in turns. A fault in the work itself is blamed on `node`."""
        waiting = [(work, node, scope, False)]
        value: Value = None
        error: Exception | None = None
        while waiting:
            work, node, scope, is_value = waiting[-1]
            request = None
            try:
                try:
                    request = work.throw(error) if error else work.send(value)
                except StopIteration as finished:
                    value, error = self.guarded(node, scope, finished.value) if is_value else finished.value, None
                    waiting.pop()
                    continue
                value = error = None
                if type(request) is tuple:
                    node, scope = request
                    is_value = isinstance(node, tree.Expr)
                    found = _RULES[type(node)](self, node, scope)
                    if type(found) is GeneratorType:
                        waiting.append((found, node, scope, is_value))
                    else:
                        value = self.guarded(node, scope, found) if is_value else found
                elif request is None:
                    yield
                else:
                    waiting.append((request, node, scope, False))
            except (Jump, *faults.FAULT_CAUSES) as raised:
                if request is None:
                    waiting.pop()
                error = _placed(raised, node, scope).with_traceback(None)
        if error:
            raise error
        return value


def _placed(error: Exception, node: tree.Node, scope: Scope) -> Exception:
    if isinstance(error, Jump | Stop):
        return error
    return Stop(error if isinstance(error, Fault) else faults.unforeseen(error), node, scope.call)


def blaming(node: tree.Node, scope: Scope, operation: Callable[..., Value], *operands: Value) -> Value:
    """For an operation whose fault belongs to another node than the rule's own."""
    try:
        return operation(*operands)
    except Fault as fault:
        raise Stop(fault, node, scope.call) from None
