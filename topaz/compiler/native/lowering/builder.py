"""The state of lowering, and the steps that its rules share.

A rule takes the builder and a node. It emits the statements that the node needs, and gives an operand for its value.
That operand keeps its value whatever is emitted later, so rules get the order of evaluation right by just going from
left to right.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from topaz.compiler.checker import types
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import Type
from topaz.compiler.native import form, layout
from topaz.compiler.native.constants import Constants
from topaz.compiler.native.eligibility import Ineligible, objection_to_node
from topaz.compiler.native.form import BOOL, FLOAT, INT, OBJECT, RAW, WORD, Constant, Local, Operand, Operation, Rep
from topaz.compiler.native.lowering.tables import Frames, Tables
from topaz.compiler.registry import RuleTable
from topaz.compiler.resolve.unit import Module, Unit
from topaz.compiler.syntax import tree
from topaz.runtime.values import Value

_RULES: RuleTable[type, Callable[[Builder, Any], Operand | None]] = RuleTable()
lowers = _RULES.register

UNIT, NONE = Constant(OBJECT, layout.UNIT), Constant(OBJECT, layout.NONE)
TRUE, FALSE = Constant(BOOL, 1), Constant(BOOL, 0)

# Compiling more than this would take over a second.
_MOST_STATEMENTS = 25_000
_UNBOXED = {"int": INT, "float": FLOAT, "bool": BOOL}
_TO_WORD = {INT: "$int_to_word", FLOAT: "$float_to_word", BOOL: "$bool_to_word", OBJECT: "i64.extend_i32_u"}
_FROM_WORD = {INT: "$word_to_int", FLOAT: "$word_to_float", BOOL: "$word_to_bool", OBJECT: "i32.wrap_i64"}


def rep_of(type_: Type) -> Rep:
    def of_member(member: Type) -> Rep:
        return WORD if member.is_unknown or member.is_rigid else _UNBOXED.get(types.widen(member).kind, OBJECT)

    reps = set(map(of_member, type_.members))
    return reps.pop() if len(reps) == 1 else WORD


def op(rep: Rep, name: str, *operands: Operand) -> Operation:
    return Operation(rep, name, operands)


def raw(number: int) -> Constant:
    return Constant(RAW, number)


def negated(condition: Operand) -> Operand:
    return op(BOOL, "i32.eqz", condition)


def part(tuple_: Operand, position: int) -> Operand:
    """Positions start at 1, as in `Facts`."""
    return op(WORD, f"i64.load offset={8 * position}", tuple_)


class Place(NamedTuple):
    """Whose code is being lowered.

    `label` is its name in a call stack, and `callers` are the frames of code that it is written into. The top-level
    items before `item` of its module have surely run. A fault where `reports_faults` is false gives the run up.
    """

    module: Module
    label: str
    item: int = -1
    callers: Frames = ()
    context: str = ""
    reports_faults: bool = True


class Loop(NamedTuple):
    """Where its `break` and `continue` go, and how many cleanups were pending outside its body."""

    end: str
    next_round: str
    cleanups: int
    result: Local | None


class Body:
    """A function that is being built. A closure has an `outer` one, from which it copies its `captures`."""

    def __init__(self, result: Rep, outer: Body | None = None) -> None:
        self.result = result
        self.outer = outer
        self.statements: list[form.Statement] = []
        self.variables: dict[Binding, Local] = {}
        self.captures: dict[Binding, Local] = {}
        self.loops: dict[tree.Node, Loop] = {}
        self.cleanups: list[Callable[[], None]] = []
        """What must be emitted on each way out of the open scopes, outermost first."""
        self.makes_calls = False
        self.repeats = True
        """Whether the code that is being emitted may run more than once."""


class Builder:
    def __init__(
        self,
        unit: Unit,
        facts: Facts,
        distrusted: dict[tree.Node, str],
        shared: set[Binding],
        guard: Callable[[Builder, tree.Node, Operand], None],
    ) -> None:
        self.unit = unit
        self.facts = facts
        self.shared = shared
        self.guard = guard
        self.tables = Tables(facts)
        self.constants = Constants()
        self.place = Place(unit.entry, "")
        self.body = Body(WORD)
        self.body.repeats = False
        self.functions: list[form.Function] = []
        self.closures: dict[str, str] = {}
        """For each function that a closure can hold, the name that it renders with."""
        self.code_of: dict[Operand, str] = {}
        """For a closure where it is made, the function that it holds."""
        self.globals: dict[Binding, Local] = {}
        self.function_names: dict[object, str] = {}
        self.waiting: list[Callable[[], None]] = []
        """Lowers each function that has been mentioned."""
        self.unused: set[tree.Node] = set()
        """Expressions whose value is dropped."""
        self.receives_maps = False
        self._distrusted = distrusted
        self._names = 0
        self._statements = 0

    def refusal(self, node: tree.Node, reason: str) -> Ineligible:
        return Ineligible(self.place.module, node, reason)

    def admit(self, node: tree.Node) -> None:
        if reason := objection_to_node(self.facts, self._distrusted, node):
            raise self.refusal(node, reason)
        if self._statements > _MOST_STATEMENTS or self.tables.has_too_many_shapes:
            raise self.refusal(node, "the program is too large to compile in time")

    def lower(self, node: tree.Node) -> Operand:
        self.admit(node)
        if type(node) not in _RULES:
            raise self.refusal(node, "this form has no native code")
        return _RULES[type(node)](self, node) or UNIT

    def value(self, node: tree.Expr, rep: Rep | None = None) -> Operand:
        """As `rep`, or else as its type is held."""
        found = self.lower(node)
        if node in self.facts.guards:
            found = self.keep(found)
            self.guard(self, node, found)
        return self.convert(found, rep or self.rep(node))

    def kept(self, node: tree.Expr, rep: Rep | None = None) -> Local | Constant:
        return self.keep(self.value(node, rep))

    def effect(self, node: tree.Expr) -> None:
        if node in self.facts.guards:
            self.value(node)
        else:
            self.unused.add(node)
            self.lower(node)

    def deliver(self, node: tree.Expr | None, target: Local | None) -> None:
        """No node stands for `()`, and no target for a value that is dropped."""
        if target:
            self.assign(target, self.value(node, target.rep) if node else UNIT)
        elif node:
            self.effect(node)

    def result_for(self, node: tree.Expr) -> Local | None:
        return None if node in self.unused else self.local_for(node)

    def local_for(self, node: tree.Expr) -> Local:
        """For the node's own result, which has not met its guard yet."""
        return self.local(rep_of(self.facts.types.get(node, types.UNKNOWN)))

    def type(self, node: tree.Node) -> Type:
        """With literal types widened. A guarded node has passed its test by the time that this matters."""
        found = self.facts.types.get(node, types.UNKNOWN)
        return types.primitive_of(self.facts.guards.get(node, found) if found.is_unknown else found)

    def rep(self, node: tree.Node) -> Rep:
        return rep_of(self.type(node))

    def convert(self, value: Operand, rep: Rep) -> Operand:
        if value.rep is rep:
            return value
        if value.rep is WORD:
            is_boxing = isinstance(value, Operation) and value.name == _TO_WORD[rep]
            return value.operands[0] if isinstance(value, Operation) and is_boxing else op(rep, _FROM_WORD[rep], value)
        word = self._constant_word(value) if isinstance(value, Constant) else op(WORD, _TO_WORD[value.rep], value)
        return self.convert(word, rep)

    def _constant_word(self, constant: Constant) -> Constant:
        if constant.rep is FLOAT:
            return Constant(WORD, self.constants.boxed_float(constant.value))
        if constant.rep is BOOL:
            return Constant(WORD, layout.TRUE if constant.value else layout.FALSE)
        return Constant(WORD, self.constants.int_word(int(constant.value)) if constant.rep is INT else constant.value)

    def string(self, text: str) -> Constant:
        return Constant(OBJECT, self.constants.string(text))

    def name(self, hint: str) -> str:
        """Of a program's own text, only small ASCII letters get into one, and only to help a reader."""
        self._names += 1
        return f"{''.join(letter for letter in hint[:24].lower() if 'a' <= letter <= 'z')}_{self._names}"

    def local(self, rep: Rep, hint: str = "t") -> Local:
        return Local(rep, self.name(hint))

    def emit(self, statement: form.Statement) -> None:
        self._statements += 1
        self.body.statements.append(statement)

    def assign(self, target: Local, value: Operand) -> None:
        self.emit(form.Assign(target, self.convert(value, target.rep)))

    def copy(self, value: Operand) -> Local:
        """Evaluates it now."""
        local = self.local(value.rep)
        self.emit(form.Assign(local, value))
        return local

    def keep(self, value: Operand) -> Local | Constant:
        """For an operand that is used twice."""
        return self.copy(value) if isinstance(value, Operation) else value

    def run(self, rep: Rep, name: str, *operands: Operand) -> Local:
        """An operation that has an effect, or reads what can change."""
        return self.copy(Operation(rep, name, operands))

    def do(self, name: str, *operands: Operand) -> None:
        self.emit(form.Do(name, operands))

    def jump(self, label: str, condition: Operand | None = None) -> None:
        self.emit(form.Jump(label, condition))

    @contextmanager
    def into(self, statements: list[form.Statement]) -> Iterator[None]:
        outer, self.body.statements = self.body.statements, statements
        yield
        self.body.statements = outer

    @contextmanager
    def block(self, hint: str, *, is_loop: bool = False) -> Iterator[str]:
        block = form.Block(self.name(hint), is_loop, [])
        self.emit(block)
        repeats = self.body.repeats
        self.body.repeats |= is_loop
        with self.into(block.body):
            yield block.label
        self.body.repeats = repeats

    @contextmanager
    def when(self, condition: Operand) -> Iterator[None]:
        choice = form.If(condition, [], [])
        self.emit(choice)
        with self.into(choice.then):
            yield

    @contextmanager
    def otherwise(self) -> Iterator[None]:
        """Comes right after `when`."""
        choice = self.body.statements[-1]
        assert isinstance(choice, form.If)
        with self.into(choice.otherwise):
            yield

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        outer, self.place = self.place, place
        yield
        self.place = outer

    def frames(self, node: tree.Node | None) -> Frames:
        place = self.place
        if node is None or place.module.is_std:
            return place.callers
        return ((place.label, place.module.source.name, node.lo, node.hi), *place.callers)

    def site(self, node: tree.Node | None, *request: Value) -> int:
        return self.tables.site(request, self.frames(node), self.place.context, self.place.reports_faults)

    def pause(self, node: tree.Node) -> None:
        self.emit(form.Pause(self.site(node, "pause")))

    def ask(self, node: tree.Node, request: tuple[Value, ...], operands: Sequence[Operand]) -> Local:
        """Has the host work something out, or fault."""
        assert len(operands) <= layout.MOST_OPERANDS
        for position, operand in enumerate(operands):
            self.do("i64.store", raw(layout.OPERANDS + 8 * position), self.convert(operand, WORD))
        return self.run(WORD, "$ask", raw(self.site(node, *request)), form.DEPTH)

    def or_ask(self, tried: Local, node: tree.Node, request: tuple[Value, ...], operands: Sequence[Operand]) -> Local:
        """For the result of one of the runtime's `try.` functions."""
        with self.when(op(BOOL, "i64.eqz" if tried.rep is WORD else "i32.eqz", tried)):
            self.assign(tried, self.ask(node, request, operands))
        return tried

    def fault(self, node: tree.Node, request: tuple[Value, ...], *operands: Operand) -> None:
        self.ask(node, request, operands)
        self.do("unreachable")

    def call(self, node: tree.Node | None, callee: str | Operand, arguments: Sequence[Operand], rep: Rep) -> Local:
        """Without a node, the call is made by a built-in, and a call stack shows only who called that."""
        target = self.local(rep)
        self.body.makes_calls = True
        site = self.site(node, "call") if node else None
        self.emit(form.Call(target, callee if isinstance(callee, str) else self.keep(callee), tuple(arguments), site))
        return target

    def call_closure(self, node: tree.Node | None, closure: Operand, *arguments: Operand) -> Local:
        words = [self.convert(argument, WORD) for argument in arguments]
        if closure in self.code_of:
            return self.call(node, self.code_of[closure], [closure, *words], WORD)
        return self.call(node, closure, words, WORD)

    def new_tuple(self, tag: int, parts: Sequence[Operand]) -> Local | Constant:
        """Also for a closure. One of constants is itself a constant."""
        words = [self.convert(value, WORD) for value in parts]
        constants = [int(word.value) for word in words if isinstance(word, Constant)]
        if len(constants) == len(words):
            return Constant(OBJECT, self.constants.of_words(tag, constants))
        new = self.run(OBJECT, "$allocate", raw(layout.PARTS + 8 * len(words)), raw(tag))
        for position, word in enumerate(words, 1):
            self.set_part(new, position, word)
        return new

    def set_part(self, new: Operand, position: int, value: Operand) -> None:
        self.do(f"i64.store offset={8 * position}", new, self.convert(value, WORD))

    def clean_up(self, down_to: int) -> None:
        """Emits the pending cleanups, innermost first, but for the outermost `down_to`. They stay pending."""
        pending = self.body.cleanups
        for position in reversed(range(down_to, len(pending))):
            self.body.cleanups = pending[:position]
            pending[position]()
        self.body.cleanups = pending

    @contextmanager
    def scope(self) -> Iterator[None]:
        """The cleanups that are added within it are emitted at its end."""
        outside = len(self.body.cleanups)
        yield
        self.clean_up(outside)
        del self.body.cleanups[outside:]
