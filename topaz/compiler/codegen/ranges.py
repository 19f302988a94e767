"""Bounds for a program's ints, so that overflow and sign checks can be left out where they could never fail.

Each int variable, parameter, function result, field and payload is a *cell*. So are all the elements of all
`Array<int>`s together, and all structural fields of one name. A cell's bounds cover everything that is ever put into
it, wherever and in whatever order. Each place that puts something in is a *source*. All cells start empty; a source is
worked out from the cells that it reads, and again whenever one of those has grown, until none grows. Take

    let mut seed = 1
    let mut count = 0
    while count < n {
        seed = seed * 48271 % 2147483647
        count += 1
    }

`seed` has two sources. The first gives 1..1. From that the second gives 0..48271, and from that 0..2147483646, which
it then gives again. So `seed * 48271` is below 2^47 and never negative: it needs no test for overflow, and `%` can be
Python's own. `count` grows 0..1, 0..2 and so on. After a few rounds its bound jumps to that of a counter, which is too
slow ever to overflow (`intervals`). At a single use, the conditions around it may narrow a cell (`conditions`).

A wrong bound is a wrong result. So whatever this module does not understand gives any int at all, and the fuzzer holds
every int that a program computes to the bounds found here.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import zip_longest
from typing import NamedTuple

from topaz.compiler.checker import types
from topaz.compiler.checker.facts import (
    SPREAD,
    Construction,
    DynamicCall,
    DynamicMember,
    Facts,
    Field,
    FunctionCall,
    LibraryCall,
    LibraryMember,
    MethodCall,
    ProtocolCall,
)
from topaz.compiler.checker.library_types import function_of
from topaz.compiler.checker.symbols import BUILT_IN_PROTOCOLS, Binding, nominal_of
from topaz.compiler.checker.types import INT, Function, Nominal, primitive_of
from topaz.compiler.codegen import intervals
from topaz.compiler.codegen.call_graph import AnyFunction, CallGraph, declared_callee, lambda_named, parameters_of
from topaz.compiler.codegen.conditions import Limit
from topaz.compiler.codegen.intervals import ANY, LENGTH, Interval
from topaz.compiler.codegen.kinds import may_be
from topaz.compiler.codegen.usage import Usage
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.runtime.library.declare import Member

_ELEMENTS = "the elements of every Array<int>"
_INT_ARRAY = types.generic("Array", INT)
_EXACT_ROUNDS = 4
_FILL_NO_CELL = {tree.Name, tree.Ident, tree.IntLiteral, tree.StringLiteral, tree.Binary, tree.Block, tree.Index}
"""The commonest kinds of node, to be passed over quickly."""
_LENGTHS = ("Array.length", "Map.length", "Set.length", "string.byteLength", "Bytes.length", "ByteBuffer.length")
_BYTE = (0, 255)
_RESULTS = {
    "ByteBuffer.get": _BYTE,
    "Date.year": (0, 9999),
    "Date.month": (1, 12),
    "Date.day": (1, 31),
    "Hash.crc32": (0, 2**32 - 1),
    **dict.fromkeys(("Match.start", "Match.end"), LENGTH),
}
_PAYLOADS = {
    "Bytes.get": _BYTE,
    "string.codePointAt": (0, 0x10FFFF),
    **dict.fromkeys(("string.indexOf", "string.lastIndexOf", "Array.indexOf"), LENGTH),
}
_KEEP_ELEMENTS = ("Array.slice", "Array.sorted", "Array.sortedBy", "Array.filter")
_TAKE_AN_ELEMENT = ("Array.get", "Array.pop", "Array.removeAt")

FIELDS_OF_THE_LIBRARY = ("key", "value", "line", "column", "sizeBytes")
"""The fields of the records that the library makes which may hold an int."""


class _Field(NamedTuple):
    """The cell of all the fields of this name in structural records."""

    name: str


_Source = Callable[[], Interval | None]
"""None means that no value gets here, as far as is known yet."""


def _either(a: Interval | None, b: Interval | None) -> Interval | None:
    return intervals.either(a, b) if a and b else a or b


def _anything() -> Interval:
    return ANY


def _nothing() -> None:
    return None


class Ranges:
    def __init__(self, facts: Facts, usage: Usage, calls: CallGraph, limits: dict[tree.Node, list[Limit]]) -> None:
        self._limits = limits
        self._facts = facts
        self._usage = usage
        self._calls = calls
        self._callees: dict[tree.Expr, tree.Lambda] = {}
        self._sources: list[tuple[object, _Source]] = []
        self._cells: dict[object, Interval | None] = {_ELEMENTS: None}
        self._readers: dict[object, set[int]] = {}
        self._reader = -1
        self._settled: dict[tree.Expr, Interval | None] | None = None
        self._decodes_json = any(isinstance(plan, LibraryCall) and plan.member.typed for plan in facts.calls.values())
        self._collect()
        self._solve()
        self._settled = {}

    def of(self, node: tree.Expr) -> Interval:
        return self._bounds(node) or ANY

    def _is_int(self, node: tree.Node) -> bool:
        found = self._facts.types.get(node)
        return found is INT or (found is not None and primitive_of(found) is INT)

    def _flow(self, cell: object, source: _Source | tree.Expr) -> None:
        self._cells[cell] = None
        self._sources.append((cell, partial(self._bounds, source) if isinstance(source, tree.Expr) else source))

    def _collect(self) -> None:
        facts, assigned = self._facts, []
        matched: dict[tree.Node, _Source | tree.Expr] = {}
        for node in self._usage.nodes:
            if type(node) in _FILL_NO_CELL:
                continue
            if isinstance(node, tree.Const):
                self._bind(node.name, node.value)
            elif isinstance(node, tree.Let):
                matched[node.pattern] = node.value
            elif isinstance(node, tree.For | tree.ForClause):
                matched[node.pattern] = partial(self._element, node.iterable)
            elif isinstance(node, tree.NamePattern | tree.TypedPattern):
                self._bind(node.name, matched.get(node, _anything))
            elif isinstance(node, tree.ListPattern) and facts.types[node] is _INT_ARRAY:
                matched.update(dict.fromkeys([*node.before, *node.after], partial(self._read, _ELEMENTS)))
            elif isinstance(node, tree.Match):
                for pattern in (arm.pattern for arm in node.arms):
                    if isinstance(pattern, tree.ConstructorPattern) and pattern.name.text == "Some":
                        matched.update(dict.fromkeys(pattern.arguments, partial(self._payload, node.scrutinee)))
            elif isinstance(node, tree.Assign):
                assigned.append(node)
            elif node in facts.nominals:
                matched |= self._collect_parts(node, facts.nominals[node])
            elif isinstance(node, tree.RecordLiteral | tree.Update):
                for field in node.fields:
                    self._fill_field(field.name.text, field.value, field.value)
            elif isinstance(node, tree.Concurrent):
                for arm in node.arms:
                    self._flow(_Field(arm.name.text), _anything)
            elif isinstance(node, tree.RecordPattern) and facts.types[node].kind == "structural":
                matched |= {field.pattern: partial(self._read, _Field(field.name.text)) for field in node.fields}
        for name in FIELDS_OF_THE_LIBRARY:
            self._flow(_Field(name), _anything)
        self._collect_calls()
        for node in assigned:
            stored = partial(self._stored_by, node)
            if isinstance(node.target, tree.Member) and node.target not in facts.names:
                is_typed = self._is_int(node.target) and self._is_int(node.value)
                self._fill_field(node.target.name.text, node.target, stored if is_typed else _anything)
            elif facts.names.get(node.target) in self._cells:
                self._flow(facts.names[node.target], stored)
            elif isinstance(node.target, tree.Index) and facts.types[node.target.array] is _INT_ARRAY:
                self._flow(_ELEMENTS, stored)
        self._collect_elements()

    def _bind(self, name: tree.Ident, source: _Source | tree.Expr) -> None:
        binding = self._facts.definitions.get(name)
        if binding and primitive_of(binding.type) is INT:
            self._flow(binding, source)

    def _fill(self, nominal: Nominal, variant: str, position: int, source: _Source | tree.Expr) -> None:
        if nominal.variants[variant][position - 1] is INT:
            self._flow((nominal, variant, position), _anything if self._decodes_json else source)

    def _fill_field(self, name: str, written: tree.Expr, source: _Source | tree.Expr) -> None:
        """`written` has the type of what is stored."""
        found = self._facts.types[written]
        if may_be(found) or INT in map(primitive_of, found.members):
            is_known = self._is_int(written) and not self._decodes_json
            self._flow(_Field(name), source if is_known else _anything)

    def _collect_parts(self, node: tree.Node, nominal: Nominal) -> dict[tree.Node, _Source]:
        """For a record's declaration or construction. For a pattern, gives what its sub-patterns see."""
        name, positions = nominal.name, nominal.positions
        if isinstance(node, tree.RecordDecl):
            for field in node.fields:
                self._fill(nominal, name, positions[field.name.text], field.default or _nothing)
        elif isinstance(node, tree.Update):
            for given in node.fields:
                self._fill(nominal, name, positions[given.name.text], given.value)
        elif isinstance(node, tree.RecordPattern):
            return {f.pattern: partial(self._read, (nominal, name, positions[f.name.text])) for f in node.fields}
        elif isinstance(node, tree.ConstructorPattern) and nominal.kind == "enum":
            parts = enumerate(node.arguments, 1)
            return {part: partial(self._read, (nominal, node.name.text, position)) for position, part in parts}
        return {}

    def _collect_callback(self, plan: LibraryCall) -> None:
        """An inlined lambda's last parameter sees nothing but the elements, and a running total its own results."""
        callback = plan.arguments[-1][0] if plan.arguments else None
        if isinstance(callback, tree.Lambda) and callback in self._usage.inlined and _walks_elements(plan.member):
            items = plan.receiver or next(value for value, slot in plan.arguments if slot == 0)
            self._bind(callback.parameters[-1].name, partial(self._element, items))
            if plan.member.name == "reduce":
                initial = sorted(plan.arguments, key=lambda argument: argument[1])[-2][0]
                self._bind(callback.parameters[0].name, initial)
                self._bind(callback.parameters[0].name, callback.body)

    def _collect_calls(self) -> None:
        facts = self._facts
        callees = {without_parens(call.callee) for call, plan in facts.calls.items() if declared_callee(plan)}
        passed_around = {binding.function for node, binding in facts.names.items() if node not in callees}
        looked_up = {node.name.text for node, plan in facts.members.items() if isinstance(plan, DynamicMember)}
        parameters: dict[Function, list[Binding]] = {}
        for node, function in facts.functions.items():
            if not isinstance(node, tree.FunctionDecl):
                continue
            if function.result and primitive_of(function.result) is INT:
                self._flow(function, node.body)
                for leaving in self._usage.returns.get(node, ()):
                    self._flow(function, leaving.value or _anything)
            is_plain = node.signature.name in facts.definitions and function not in passed_around
            if is_plain or (function.receiver and function.name not in looked_up):
                written = node.signature.parameters[1 if function.receiver else 0 :]
                parameters[function] = [facts.definitions[parameter.name] for parameter in written]
                for parameter, binding in zip(written, parameters[function], strict=True):
                    if primitive_of(binding.type) is INT:
                        self._flow(binding, parameter.default or _nothing)
        self._collect_named_lambdas()
        for plan in facts.calls.values():
            if isinstance(plan, ProtocolCall):
                for method in self._calls.implementations(plan):
                    self._pass(plan.arguments, method)
            elif isinstance(plan, Construction):
                for position, value in enumerate(plan.arguments, 1):
                    self._fill(plan.nominal, plan.variant, position, value)
            elif isinstance(plan, LibraryCall):
                self._collect_callback(plan)
            elif isinstance(plan, FunctionCall | MethodCall) and plan.function in parameters:
                for value, slot in plan.arguments:
                    if slot >= 0 and parameters[plan.function][slot] in self._cells:
                        self._flow(parameters[plan.function][slot], value)

    def _pass(self, arguments: Sequence[tree.Expr], function: AnyFunction) -> None:
        """For a function that no call reaches in any other way, with an argument for each parameter."""
        for parameter, value in zip_longest(parameters_of(function), arguments):
            if parameter:
                self._bind(parameter.name, value or _anything)

    def _collect_named_lambdas(self) -> None:
        """Those that a `let` names, and that are only ever called by that name."""
        facts = self._facts
        calls = {call.callee: plan for call, plan in facts.calls.items() if isinstance(plan, FunctionCall)}
        uses = [(use, found) for use, binding in facts.names.items() if (found := lambda_named(facts, binding))]
        passed_around = {function for use, function in uses if use not in calls}
        for use, function in uses:
            if function not in passed_around:
                self._pass([value for value, _ in sorted(calls[use].arguments, key=lambda pair: pair[1])], function)
                self._callees[use] = function
        for function in set(self._callees.values()):
            for result in (function.body, *(leaving.value for leaving in self._usage.returns.get(function, ()))):
                self._flow(function, result or _anything)

    def _collect_elements(self) -> None:
        facts = self._facts
        if _arrays_may_change_unseen(facts):
            self._flow(_ELEMENTS, _anything)
            return
        for node, found in facts.types.items():
            if found is not _INT_ARRAY:
                continue
            if isinstance(node, tree.ArrayLiteral):
                for element in node.elements:
                    spread = isinstance(element, tree.Spread)
                    self._flow(_ELEMENTS, partial(self._element, element.value) if spread else element)  # type: ignore[union-attr,arg-type]
            elif isinstance(node, tree.Comprehension):
                self._flow(_ELEMENTS, node.value)
            elif isinstance(node, tree.For):
                self._flow(_ELEMENTS, node.body)
            elif isinstance(node, tree.Parameter) and node.variadic:
                self._flow(_ELEMENTS, _anything)
        for node, plan in [*facts.calls.items(), *facts.members.items()]:
            if isinstance(plan, LibraryCall | LibraryMember):
                self._collect_library_elements(node, plan)

    def _collect_library_elements(self, node: tree.Expr, plan: LibraryCall | LibraryMember) -> None:
        name, facts = plan.member.qualified_name, self._facts
        if isinstance(plan, LibraryCall) and name in ("Array.push", "Array.insert"):
            if plan.receiver and facts.types[plan.receiver] is _INT_ARRAY:
                value, slot = max(plan.arguments, key=lambda argument: argument[1])
                self._flow(_ELEMENTS, _anything if slot == SPREAD else value)
        elif isinstance(plan, LibraryCall) and name == "Bytes.toArray":
            self._flow(_ELEMENTS, lambda: _BYTE)
        elif isinstance(plan, LibraryCall) and name in ("map", "Array.map") and facts.types[node] is _INT_ARRAY:
            callback = plan.arguments[-1][0]
            is_inlined = isinstance(callback, tree.Lambda) and callback in self._usage.inlined
            self._flow(_ELEMENTS, callback.body if isinstance(callback, tree.Lambda) and is_inlined else _anything)
        elif (
            (plan.member.table.name == "Array" and plan.member.may_add_elements)
            or plan.member.typed
            or (_makes_arrays(plan.member) and _INT_ARRAY in types.parts_of(facts.types[node]))
        ):
            self._flow(_ELEMENTS, _anything)

    def _solve(self) -> None:
        pending, queued = deque(range(len(self._sources))), set(range(len(self._sources)))
        rounds: dict[int, int] = {}
        while pending:
            self._reader = pending.popleft()
            queued.remove(self._reader)
            cell, source = self._sources[self._reader]
            old, new = self._cells[cell], _either(self._cells[cell], source())
            if new is None or (old and intervals.same(old, new)):
                continue
            # Counted for each source: a function that is called with many different constants is in no cycle.
            rounds[self._reader] = rounds.get(self._reader, 0) + 1
            self._cells[cell] = intervals.widen(old, new) if old and rounds[self._reader] > _EXACT_ROUNDS else new
            readers = self._readers.pop(cell, set()) - queued
            pending += sorted(readers)
            queued |= readers

    def _read(self, cell: object) -> Interval | None:
        if cell not in self._cells:
            return ANY
        if self._settled is None:
            self._readers.setdefault(cell, set()).add(self._reader)
        return self._cells[cell]

    def _stored_by(self, node: tree.Assign) -> Interval | None:
        if node.operator in ("=", "??="):
            return self._bounds(node.value)
        return self._operation(node.operator[:-1], node.target, node.value)

    def _operation(self, operator: str, left: tree.Expr, right: tree.Expr) -> Interval | None:
        a, b = self._bounds(left), self._bounds(right)
        return intervals.clamp(intervals.apply(operator, a, b)) if a and b else None

    def _element(self, iterable: tree.Expr) -> Interval | None:
        iterable = without_parens(iterable)
        if not isinstance(iterable, tree.Range):
            return self._read(_ELEMENTS) if self._facts.types[iterable] is _INT_ARRAY else ANY
        low, high = self._bounds(iterable.low), self._bounds(iterable.high)
        step = self._bounds(iterable.step) if iterable.step else (1, 1)
        if not (low and high and step):
            return None
        if step[0] > 0:
            return low[0], max(low[0], high[1])
        return (min(high[0], low[1]), low[1]) if step[1] < 0 else intervals.either(low, high)

    def _bounds(self, node: tree.Expr) -> Interval | None:
        if self._settled is None:
            return self._find_bounds(node)
        if node not in self._settled:
            self._settled[node] = self._find_bounds(node)
        return self._settled[node]

    def _find_bounds(self, node: tree.Expr) -> Interval | None:
        facts = self._facts
        if isinstance(node, tree.Block):
            # With no tail it gives no int: it jumps away, or a guard stops its `()`.
            return self._bounds(node.tail) if node.tail else None
        if isinstance(node, tree.Paren):
            return self._bounds(node.inner)
        if isinstance(node, tree.If | tree.Match):
            found = None
            for body in (
                [arm.body for arm in node.arms] if isinstance(node, tree.Match) else (node.then, node.otherwise)
            ):
                found = _either(found, self._bounds(body) if body else None)
            return found
        if not self._is_int(node):
            return ANY
        if isinstance(node, tree.IntLiteral):
            return node.value, node.value
        if node in facts.names:
            return self._narrowed(node, self._read(facts.names[node]))
        if isinstance(node, tree.Binary):
            if node.operator == "??":
                return _either(self._payload(node.left), self._bounds(node.right))
            return self._operation(node.operator, node.left, node.right)
        if isinstance(node, tree.Unary):
            operand = self._bounds(node.operand)
            return intervals.clamp(intervals.negate(operand)) if operand and node.operator == "-" else operand
        if isinstance(node, tree.Index):
            return self._element(node.array)
        if isinstance(node, tree.Propagate):
            return self._payload(node.value)
        plan = facts.calls.get(node) if isinstance(node, tree.Call) else facts.members.get(node)  # type: ignore[call-overload]
        if isinstance(plan, LibraryCall | LibraryMember):
            return self._library_result(plan)
        if isinstance(plan, Field) and isinstance(node, tree.Member):
            record = nominal_of(facts.types[node.receiver])
            if record:
                return self._read((record, record.name, plan.position))
            return self._read(_Field(node.name.text)) if facts.types[node.receiver].kind == "structural" else ANY
        if isinstance(plan, ProtocolCall) and plan.protocol not in BUILT_IN_PROTOCOLS.values():
            results = [self._read(facts.functions[method]) for method in self._calls.implementations(plan)]
            return reduce(_either, results, None)
        named = self._callees.get(node.callee) if isinstance(node, tree.Call) else None
        return self._read(named or declared_callee(plan))

    def _narrowed(self, node: tree.Expr, found: Interval | None) -> Interval | None:
        for operator, other in self._limits.get(node, ()):
            # What it was compared with is taken without its own conditions, or they would multiply.
            limits, settled, self._limits = self._limits, self._settled, {}
            self._settled = None if settled is None else {}
            bounds = self._bounds(other)
            self._limits, self._settled = limits, settled
            found = intervals.narrow(found, operator, bounds) if found and bounds else None
        return found

    def _library_result(self, plan: LibraryCall | LibraryMember) -> Interval | None:
        name = plan.member.qualified_name
        if name in ("int.atLeast", "int.atMost") and isinstance(plan, LibraryCall) and plan.receiver:
            a, b = self._bounds(plan.receiver), self._bounds(plan.arguments[0][0])
            if not (a and b):
                return None
            low, high = intervals.either(a, b)
            return (max(a[0], b[0]), high) if name == "int.atLeast" else (low, min(a[1], b[1]))
        return LENGTH if name in _LENGTHS else _RESULTS.get(name, ANY)

    def _payload(self, option: tree.Expr) -> Interval | None:
        option = without_parens(option)
        plan = self._facts.calls.get(option) if isinstance(option, tree.Call) else None
        if not isinstance(plan, LibraryCall):
            return ANY
        if plan.member.qualified_name == "Option.okOr" and plan.receiver:
            return self._payload(plan.receiver)
        if plan.member.qualified_name in _TAKE_AN_ELEMENT and plan.receiver:
            return self._element(plan.receiver)
        return _PAYLOADS.get(plan.member.qualified_name, ANY)


def _walks_elements(member: Member) -> bool:
    return member.table.name in ("", "Array")


def _makes_arrays(member: Member) -> bool:
    """Whether its result may hold an array with elements that no array had before."""
    declared = types.parts_of(function_of(member).result or types.UNKNOWN)
    return member.qualified_name not in _KEEP_ELEMENTS and any(part.kind == "Array" for part in declared)


def _arrays_may_change_unseen(facts: Facts) -> bool:
    """Whether some code may fill an `Array<int>` while taking it for another type."""
    if facts.guards or any(isinstance(plan, DynamicCall) for plan in facts.calls.values()):
        return True
    for node, found in facts.types.items():
        if isinstance(node, tree.Index) and facts.types[node.array].kind != "Array":
            return True
        if isinstance(node, tree.TypedPattern) and facts.types[node.type].arguments:
            return True
        if found.kind == "Array" and (found.arguments[0].is_rigid or found.arguments[0].is_unknown):
            return True
    return False
