"""Appending in place across a call. See `appending` for why a string must have only one holder.

In

    function extended(text: string, piece: string) -> string { text + piece }
    page = extended(page, "more")

the caller's `page` would be a second holder. But the result replaces it, so the caller *hands it over*: the variable
is empty for the length of the call. The function in turn appends to its parameter, or hands that over to the
`let mut` that takes its place. `reduce` hands its running total over in the same way.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from topaz.compiler.checker.facts import FunctionCall, LibraryCall, MethodCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.codegen import py
from topaz.compiler.codegen.appending import appends_in, expect_appends, may_hold_text
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants


class _Handover(NamedTuple):
    """`argument` is None where `reduce` makes the call."""

    argument: tree.Expr | None
    function: tree.FunctionDecl
    position: int


def handed_over(identifier: str) -> py.Expr:
    """The value of a variable, which then no longer holds it: `(text, text := None)[0]`."""
    return py.item(py.tuple_of(py.name(identifier), py.walrus(identifier, py.constant(None))), 0)


def expect_appends_through_calls(g: Emitter) -> None:
    prepared: dict[Binding, bool] = {}
    assigned = filter(None, (_by_assignment(g, assignment) for assignment in g.facts.assignments))
    for argument, function, position in (*assigned, *_by_reduce(g)):
        parameter = g.facts.definitions[function.signature.parameters[position].name]
        if parameter not in prepared:
            prepared[parameter] = _prepare(g, function, parameter)
        if argument and prepared[parameter]:
            g.substitutes[argument] = partial(handed_over, g.identifier(g.facts.names[argument]))


def _reads_of(g: Emitter, variable: Binding, code: tree.Node) -> list[tree.Name]:
    return [part for part in descendants(code) if isinstance(part, tree.Name) and g.facts.names.get(part) is variable]


def _by_assignment(g: Emitter, node: tree.Assign) -> _Handover | None:
    """If a variable is passed to a call whose result replaces it."""
    variable, call = g.facts.names.get(node.target), node.value
    plan = g.facts.calls.get(call) if isinstance(call, tree.Call) and node.operator == "=" else None
    if not (isinstance(plan, FunctionCall | MethodCall) and plan.function.declaration and variable):
        return None
    if variable in g.usage.globals or variable in g.usage.captured or not may_hold_text(variable.type):
        return None
    # The variable is empty until the call returns, so nothing may read it, and nothing may jump past the store.
    reads = _reads_of(g, variable, call)
    if len(reads) != 1 or any(isinstance(part, tree.Break | tree.Continue) for part in descendants(call)):
        return None
    is_method = isinstance(plan, MethodCall)
    positions = {value: slot + is_method for value, slot in plan.arguments if slot >= 0}
    if isinstance(plan, MethodCall):
        positions[plan.receiver] = 0
    return _Handover(reads[0], plan.function.declaration, positions[reads[0]]) if reads[0] in positions else None


def _by_reduce(g: Emitter) -> Iterator[_Handover]:
    for call, plan in g.facts.calls.items():
        if isinstance(plan, LibraryCall) and plan.member.name == "reduce" and may_hold_text(g.type_of(call)):
            callback = g.facts.names.get(max(plan.arguments, key=lambda argument: argument[1])[0])
            function = callback.declaration if callback and callback.kind == "function" else None
            if isinstance(function, tree.FunctionDecl) and function.signature.parameters:
                yield _Handover(None, function, 0)


def _prepare(g: Emitter, function: tree.FunctionDecl, parameter: Binding) -> bool:
    """Whether the function will now make use of being the only holder of this argument."""
    if parameter in g.usage.captured:
        return False
    local = g.identifier(parameter)
    last_read = max(_reads_of(g, parameter, function.body), key=lambda read: read.lo, default=None)
    for statement in function.body.statements:
        if isinstance(statement, tree.Let) and statement.mutable and statement.value is last_read:
            g.substitutes[statement.value] = partial(handed_over, local)
            return True
    results = [function.body, *(leaving.value for leaving in g.usage.returns.get(function, ()) if leaving.value)]
    appends = [node for result in results for node in appends_in(g, result, parameter) if node not in g.substitutes]
    expect_appends(g, appends, parameter, lambda stand_in: g.emit(py.assign(local, stand_in)), local)
    return bool(appends)
