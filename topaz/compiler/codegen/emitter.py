"""The state of generating one program, and the steps that every kind of node shares.

An expression becomes statements, which are added to the block in hand, and then one Python expression, which its user
must evaluate once and before adding any other statement. Each node's rule registers itself with `@gives`, `@delivers`
or `@runs`.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from topaz.compiler.checker import types
from topaz.compiler.checker.cycles import recursive_defaults
from topaz.compiler.checker.distrust import reasons_for_distrust
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.instances import known_instances
from topaz.compiler.checker.retesting import watched_stores
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import Type, primitive_of
from topaz.compiler.codegen import py
from topaz.compiler.codegen.aliases import Aliases
from topaz.compiler.codegen.bare_values import bare_functions, from_bare, to_bare
from topaz.compiler.codegen.bodies import DISCARD, RETURN, Body, Branch, Sink
from topaz.compiler.codegen.call_graph import ANY_VALUE, CallGraph
from topaz.compiler.codegen.conditions import Conditions
from topaz.compiler.codegen.fresh_collections import with_fresh_collections_typed
from topaz.compiler.codegen.inlinable import Inlining
from topaz.compiler.codegen.linkage import Linkage
from topaz.compiler.codegen.ranges import Ranges
from topaz.compiler.codegen.snapshots import Snapshots
from topaz.compiler.codegen.stand_ins import StandIns
from topaz.compiler.codegen.string_uses import StringUses
from topaz.compiler.codegen.truth_values import with_truth_values_known
from topaz.compiler.codegen.usage import Frame, usage_of
from topaz.compiler.codegen.wrappers import WRAPPED_KINDS, Wrappers
from topaz.compiler.registry import RuleTable
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.runtime.library.declare import Member
from topaz.runtime.sites import FaultSite
from topaz.runtime.values import Value

SCRATCH = "t"
"""For a value that is read again at once. Nothing may be evaluated between the two."""

# Python compiles an expression by recursion in C, so a long chain of operators is cut into pieces this deep.
_DEEPEST_EXPRESSION = 20

_VALUE_RULES: RuleTable[type, Callable[[Emitter, Any], py.Expr]] = RuleTable()
_SINK_RULES: RuleTable[type, Callable[[Emitter, Any, Sink], None]] = RuleTable()
_STATEMENT_RULES: RuleTable[type, Callable[[Emitter, Any], None]] = RuleTable()

gives = _VALUE_RULES.register
delivers = _SINK_RULES.register
runs = _STATEMENT_RULES.register


class Emitter:
    def __init__(self, unit: Unit, facts: Facts) -> None:
        self.facts = facts = with_fresh_collections_typed(with_truth_values_known(facts))
        self.usage = usage_of(unit, facts)
        conditions = Conditions(facts, self.usage, [module.program for module in unit.modules])
        self.calls = CallGraph(facts, self.usage.callbacks)
        self.ranges = Ranges(facts, self.usage, self.calls, conditions.limits)
        self.recursive_defaults = recursive_defaults(facts)
        self.linkage = Linkage()
        self.trusts_every_type = not reasons_for_distrust(facts)
        self.instances = known_instances(facts, self.calls.values) if self.trusts_every_type else {}
        self._sole_instances = {
            variable: types.union(found) for variable, found in self.instances.items() if len(found) == 1
        }
        aliases = Aliases(unit, facts)
        self.stand_ins = StandIns(unit, facts, self.calls, aliases, self.ranges)
        self.snapshots = Snapshots(facts, self.calls, aliases)
        self.strings = StringUses(facts, self.usage)
        self.watched_stores = watched_stores(unit, facts)
        self.in_turns = self.calls.reached_from(node for arm in self.usage.arms for node in self.calls.own_nodes(arm))
        """The callees that a `concurrent` arm can reach. They are generators, so that the arm can be set aside."""
        self.values_take_turns = bool(self.in_turns) and not self.in_turns.isdisjoint({ANY_VALUE, *self.calls.values})
        bare = bare_functions(facts, self.usage, self.calls) if self.trusts_every_type else {}
        self.bare_kinds = {function: kind for function, kind in bare.items() if function not in self.in_turns}
        self.bare_sinks: dict[Sink, str] = {}
        self.wrappers = Wrappers(facts, self.usage, self.calls, self.linkage, self.trusts_every_type)
        self.inlining = Inlining(facts, self.usage, self.calls)
        enums = {nominal for nominal in facts.nominals.values() if nominal.kind == "enum"}
        self.variant_names = {name for enum in enums for name in enum.variants}
        """A name pattern can be a variant's test only if it is one of these."""
        self.module = unit.entry
        self.item = 0
        """The position of the top-level statement in hand; -1 in code that may run before any."""
        self.body = Body(Frame(None, False, unit.entry, -1), "", takes_turns=False)
        self.out: py.Block = []
        self.hoisted: py.Block = []
        """The functions that capture nothing. Python compiles nested ones in time that grows with their square."""
        self.effects = 0
        """Counts what has been emitted that may print, jump or change something."""
        self.array_changes = 0
        """Counts what has been emitted that may change an array."""
        self.substitutes: dict[tree.Expr, Callable[[], py.Expr]] = {}
        """What to emit for a node in place of its rule, where the code around it knows a better way."""
        self._identifiers: dict[object, str] = {}
        self._constant: set[str] = set()
        self._unshared: set[str] = set()
        self._count = 0
        self._nesting = 0

    def fresh(self) -> str:
        """Names are numbered, so no text of a program is ever a Python name."""
        self._count += 1
        return f"v{self._count}"

    def temporary(self) -> str:
        """A variable that does not change once it has been given its value."""
        identifier = self.body.branch.variable(self.fresh) if self.body.branch else self.fresh()
        self._constant.add(identifier)
        return identifier

    def unique_constant(self) -> str:
        """As a `temporary`, but no other branch has it. Inner functions and their names need that."""
        identifier = self.fresh()
        self._constant.add(identifier)
        return identifier

    @contextmanager
    def within(self, branch: Branch) -> Iterator[None]:
        outer, self.body.branch = self.body.branch, branch
        yield
        self.body.branch = outer

    def identifier(self, owner: object) -> str:
        """The one Python name of a binding, a method or a field's default."""
        identifier = self._identifiers.get(owner)
        if identifier is None:
            identifier = self._identifiers[owner] = self._new_identifier(owner)
        return identifier

    def _new_identifier(self, owner: object) -> str:
        if not isinstance(owner, Binding) or owner in self.usage.globals or owner.kind == "function":
            return self.fresh()
        if owner.kind != "mut":
            return self.unique_constant() if owner in self.usage.captured else self.temporary()
        identifier = self.fresh()
        if owner not in self.usage.captured:
            self._unshared.add(identifier)
        return identifier

    @contextmanager
    def renaming(self, bindings: list[Binding], known: dict[Binding, str]) -> Iterator[None]:
        """Within it the bindings have new Python names, unless they are `known`."""
        before = {binding: self._identifiers.pop(binding) for binding in bindings if binding in self._identifiers}
        self._identifiers.update(known.items())
        yield
        for binding in bindings:
            self._identifiers.pop(binding, None)
        self._identifiers.update(before.items())

    def type_of(self, node: tree.Node) -> Type:
        """That of the node's value once it is past its guard. A type parameter that is always one type is that type."""
        return types.substitute(self.facts.guards.get(node) or self.facts.types[node], self._sole_instances)

    def kind_of(self, node: tree.Node) -> str:
        return primitive_of(self.type_of(node)).kind

    def site(self, node: tree.Node, kind: str = "", *probes: Value) -> int:
        """The number of a new fault site at the node."""
        body, sites = self.body, self.linkage.sites
        file = self.module.source.name
        sites.append(FaultSite(kind, body.label, file, node.lo, node.hi, probes, inlined_at=body.inlined_at))
        return len(sites) - 1

    def helper(self, function: py.Expr | str, node: tree.Node, *arguments: py.Expr) -> py.Expr:
        """A call into the runtime whose fault, if it has one, is reported at the node."""
        return py.call(function, *arguments, site=self.site(node))

    def waited(self, call: py.Expr, may_take_turns: bool) -> py.Expr:
        """The result of a call that runs the program's own code. If it `may_take_turns`, it may give a generator."""
        self.effects += 1
        self.array_changes += 1
        if self.body.takes_turns:
            return py.node(ast.YieldFrom, call, site=call.col_offset)
        return py.call("finish", call, site=call.col_offset) if may_take_turns else call

    def call(self, callee: tree.Node | None, function: py.Expr | str, node: tree.Node, *arguments: py.Expr) -> py.Expr:
        """Calls the compiled `function` of a callee that is known."""
        result = self.waited(self.helper(function, node, self.depth(), *arguments), callee in self.in_turns)
        if callee not in self.bare_kinds:
            return result
        variable = self.temporary()
        return from_bare(self.bare_kinds[callee], py.walrus(variable, result), py.name(variable)).built()

    def is_counted(self, function: tree.Node) -> bool:
        """Whether a call of the function, from the code in hand, has to count towards the limit on depth."""
        if function not in self.usage.callbacks:
            return self.calls.is_counted(function)
        return self.calls.is_counted(self.body.callee) or self.calls.may_recurse(function)

    def count_call(self, node: tree.Node, function: tree.Node) -> tuple[py.Block, str]:
        """What counts a call of a function that is written out in place, and the variable of the depth within it."""
        if not self.is_counted(function):
            return [], self.body.depth
        depth = self.temporary()
        return [py.unpack([depth], self.depth(), self.site(node, "callback"))], depth

    def driven(self, node: tree.Node, steps: py.Expr, may_take_turns: bool) -> py.Expr:
        """Makes the calls that a part of the runtime asks for (`runtime.calling`)."""
        driver = "drive_in_turns" if may_take_turns or self.body.takes_turns else "drive"
        return self.waited(self.helper(driver, node, self.depth(), steps), may_take_turns)

    def is_repeated(self) -> bool:
        """Whether the code in hand may run more than once."""
        return bool(self.body.loops or self.body.frame.outer)

    def is_watched(self, store: tree.Node) -> bool:
        return self.watched_stores is not None and store in self.watched_stores

    def report_change(self, mutator: Member, operands: list[py.Expr]) -> None:
        self.emit(py.evaluate(py.call("note_change", self.linkage.member(mutator, "member"), *operands)))

    def depth(self) -> py.Expr:
        return py.name(self.body.depth)

    def tick(self) -> None:
        if self.body.takes_turns:
            self.effects += 1
            self.array_changes += 1
            self.body.globals.add("fuel")
            spent = py.walrus("fuel", py.arithmetic(py.name("fuel"), "-", py.constant(1)))
            self.emit(py.when(py.compare(spent, "<", 0), [py.evaluate(py.node(ast.Yield))]))

    def emit(self, statement: ast.stmt) -> None:
        self.out.append(statement)

    def fail(self, node: tree.Node, code: str, message: str) -> py.Expr:
        return self.helper("fail", node, py.constant(str(code)), py.constant(message))

    def nested(self) -> _Nested:
        """`with g.nested() as block:` collects what is emitted inside it."""
        return _Nested(self)

    def apart(self, node: tree.Expr) -> tuple[py.Block, py.Expr]:
        """For an expression that is not always evaluated."""
        with self.nested() as setup:
            return setup, self.value(node)

    def is_constant(self, value: py.Expr) -> bool:
        return isinstance(value, ast.Constant) or (isinstance(value, ast.Name) and value.id in self._constant)

    def is_simple(self, value: py.Expr) -> bool:
        """Whether it can be read at any point of an expression, and more than once. Only a statement can change it."""
        return self.is_constant(value) or (isinstance(value, ast.Name) and value.id in self._unshared)

    def keep(self, value: py.Expr) -> py.Expr:
        """The value as it is now, to be read at any later time."""
        if self.is_constant(value):
            return value
        identifier = self.temporary()
        self.emit(py.assign(identifier, value))
        return py.name(identifier)

    def keep_inside(self, node: tree.Expr, value: py.Expr) -> py.Expr:
        """As `keep`, but the node's value is not put into one of the `wrappers` for that."""
        kind = self.facts.types[node].kind
        if kind not in WRAPPED_KINDS:
            return self.keep(value)
        return self.wrappers.wrap(kind, self.keep(self.wrappers.unwrap(kind, value)))

    def pin(self, *values: py.Expr) -> list[py.Expr]:
        """Evaluates them in order, to be read in any order within the next statement."""
        return [value if self.is_simple(value) else self.keep(value) for value in values]

    def pin_for_now(self, first: py.Expr, *others: py.Expr) -> list[py.Expr]:
        """As `pin`, where the first is surely read, with no code of the program before its last reading.

        Any variable will then do for it. A copy would be a second reference to a string that may be growing.
        """
        is_plain = isinstance(first, ast.Name) and all(map(self.is_simple, others))
        return [first, *others] if is_plain else self.pin(first, *others)

    def in_order(self, makers: Iterable[Callable[[], py.Expr]]) -> list[py.Expr]:
        """Operands, to be evaluated from left to right.

        The statements of one run ahead of the whole expression. Unless the operands before it are saved first,
        `f(a(), match b() { ... })` would call `b` before `a`.
        """
        out, values, ends, effects = self.out, [], [], []
        for make in makers:
            values.append(make())
            ends.append(len(out))
            effects.append(self.effects)
        if not ends or ends[0] == ends[-1]:
            return values
        for position in reversed(range(len(values))):
            value = values[position]
            stays = self.is_simple(value) if effects[position] == effects[-1] else self.is_constant(value)
            if ends[position] < ends[-1] and not stays:
                identifier = self.temporary()
                is_spread = isinstance(value, ast.Starred)
                out.insert(ends[position], py.assign(identifier, py.list_of([value]) if is_spread else value))
                values[position] = py.starred(py.name(identifier)) if is_spread else py.name(identifier)
        return values

    def later(self, rule: Callable[[Emitter, tree.Expr], py.Expr], node: tree.Expr) -> Callable[[], py.Expr]:
        """Not `partial`, which is written in C: Python 3.12 allows too few nested C calls for a long chain."""
        return lambda: rule(self, node)

    def values(self, nodes: Iterable[tree.Expr]) -> list[py.Expr]:
        return self.in_order([self.later(Emitter.value, node) for node in nodes])

    def value(self, node: tree.Expr) -> py.Expr:
        self._nesting += 1
        if node in self.facts.faults and not isinstance(node, tree.Call):
            value = self.fail(node, *self.facts.faults[node])
        elif node in self.substitutes:
            value = self.substitutes.pop(node)()
        elif rule := _VALUE_RULES.get(type(node)):
            value = rule(self, node)
        else:
            value = self.through_variable(node)
        self._nesting -= 1
        if node in self.stand_ins.conversions:
            value = py.call(self.stand_ins.conversions[node], value)
        if node in self.facts.guards:
            value = self.guarded(node, value)
        return self.keep(value) if self._nesting % _DEEPEST_EXPRESSION == _DEEPEST_EXPRESSION - 1 else value

    def through_variable(self, node: tree.Expr) -> py.Expr:
        identifier = self.temporary()
        _SINK_RULES[type(node)](self, node, identifier)
        return py.name(identifier)

    def guarded(self, node: tree.Node, value: py.Expr) -> py.Expr:
        wanted = self.facts.guards[node]
        # A block with no tail is blamed at its closing brace, where it ran off its end.
        blamed = tree.Node(node.hi - 1, node.hi) if isinstance(node, tree.Block) and not node.tail else node
        python_type = {"int": "int", "float": "float", "bool": "bool", "string": "str"}.get(wanted.kind)
        if wanted.kind == "Array" and (wanted.arguments[0].is_unknown or wanted.arguments[0].is_rigid):
            python_type = "list"
        if python_type is None:
            return self.helper("guard", blamed, value, self.linkage.type(wanted))
        refusal = self.helper("guard", blamed, py.name(SCRATCH), self.linkage.type(wanted))
        return py.choice(py.has_type(py.walrus(SCRATCH, value), python_type), py.name(SCRATCH), refusal)

    def into(self, node: tree.Expr, sink: Sink) -> None:
        rule = _SINK_RULES.get(type(node))
        is_converted = isinstance(node, tree.For) and node in self.stand_ins.conversions
        if rule and node not in self.facts.guards and node not in self.facts.faults and not is_converted:
            rule(self, node, sink)
        else:
            self.deliver(self.value(node), sink)

    def deliver(self, value: py.Expr, sink: Sink) -> None:
        if sink is RETURN and self.body.exit:
            self.deliver(value, self.body.exit)
            self.emit(py.node(ast.Break))
        elif sink is RETURN:
            if self.body.cleanups:
                value = self.keep(value)
                self.clean_up(0)
            self.emit(py.give(to_bare(self.body.bare_kind, value) if self.body.bare_kind else value))
        elif sink in self.bare_sinks:
            self.emit(py.assign(sink, to_bare(self.bare_sinks[sink], value)))
        elif sink is not DISCARD:
            self.out += [] if py.is_same_name(value, sink) else [py.assign(sink, value)]
        elif not self.is_simple(value):
            self.emit(py.evaluate(value))

    def clean_up(self, kept: int) -> None:
        """Runs the deferred actions of all but the outermost `kept` scopes."""
        for cleanup in reversed(self.body.cleanups[kept:]):
            cleanup()

    def statement(self, node: tree.Statement) -> None:
        _STATEMENT_RULES[type(node)](self, node)


class _Nested:
    def __init__(self, emitter: Emitter) -> None:
        self._emitter = emitter
        self._outer = emitter.out

    def __enter__(self) -> py.Block:
        self._emitter.out = []
        return self._emitter.out

    def __exit__(self, *error: object) -> None:
        self._emitter.out = self._outer
