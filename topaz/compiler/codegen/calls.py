"""Calls, by the plan that the checker made for each."""

import ast

from topaz.compiler.checker.facts import (
    SPREAD,
    Arguments,
    Construction,
    DynamicCall,
    DynamicMember,
    FunctionCall,
    LibraryCall,
    MethodCall,
    ProtocolCall,
)
from topaz.compiler.checker.relations import is_subtype
from topaz.compiler.checker.types import Function
from topaz.compiler.checker.value_flow import operands_of
from topaz.compiler.codegen import py
from topaz.compiler.codegen.bodies import DISCARD
from topaz.compiler.codegen.callbacks import call_value, inline_caller
from topaz.compiler.codegen.data import construction, dynamic_member, spread
from topaz.compiler.codegen.emitter import Emitter, gives
from topaz.compiler.codegen.inlining import inline, is_surely_declared, to_inline
from topaz.compiler.codegen.intrinsics import intrinsic
from topaz.compiler.codegen.optionals import ok_or, through_option
from topaz.compiler.codegen.protocols import call_protocol
from topaz.compiler.codegen.usage import INLINED_CALLERS
from topaz.compiler.syntax import tree
from topaz.runtime.faults import ARITY


@gives(tree.Pipe)
def _pipe(g: Emitter, node: tree.Pipe) -> py.Expr:
    subject, binding, body = g.facts.expansions[node]
    g.into(subject, g.identifier(binding))
    return g.value(body)


@gives(tree.Call)
def _call(g: Emitter, node: tree.Call) -> py.Expr:
    if node in g.facts.expansions:
        return through_option(g, g.facts.expansions[node])
    plan = g.facts.calls[node]
    if isinstance(plan, FunctionCall | MethodCall) and (chosen := to_inline(g, node, plan)):
        return inline(g, node, *chosen, _arguments_to_inline(g, node, plan))
    if isinstance(plan, FunctionCall):
        (callee,), fixed, rest = _arranged(g, [node.callee], plan.arguments, len(plan.function.parameters))
        if plan.function.declaration:
            return g.call(plan.function.declaration, callee, node, *_as_held(g, plan.function, fixed), *rest)
        return call_value(g, node, callee, fixed + rest)
    if isinstance(plan, LibraryCall):
        return ok_or(g, node) or _call_library(g, node, plan)
    if isinstance(plan, Construction):
        return construction(g, plan)
    if isinstance(plan, MethodCall):
        receiver, fixed, rest = _arranged(g, [plan.receiver], plan.arguments, len(plan.function.parameters))
        return g.call(
            plan.function.declaration,
            g.identifier(plan.function),
            node,
            *_as_held(g, plan.function, receiver + fixed),
            *rest,
        )
    if isinstance(plan, ProtocolCall):
        return call_protocol(g, node, plan)
    if isinstance(plan, DynamicCall):
        return _call_dynamically(g, node, plan)
    return py.item(g.value(plan.receiver), 1)


def _arguments_to_inline(g: Emitter, node: tree.Call, plan: FunctionCall | MethodCall) -> list[py.Expr]:
    if isinstance(plan, FunctionCall) and not is_surely_declared(g, node.callee):
        g.emit(py.evaluate(g.value(node.callee)))
    leading = [plan.receiver] if isinstance(plan, MethodCall) else []
    receiver, fixed, _ = _arranged(g, leading, plan.arguments, len(plan.function.parameters))
    return _as_held(g, plan.function, receiver + fixed)


def _as_held(g: Emitter, function: Function, arguments: list[py.Expr]) -> list[py.Expr]:
    """As its parameters hold them."""
    if function.declaration is None:
        return arguments
    parameters = [g.facts.definitions[parameter.name] for parameter in function.declaration.signature.parameters]
    return list(map(g.wrappers.to_hold, parameters, arguments))


def _arranged(
    g: Emitter, leading: list[tree.Expr], arguments: Arguments, count: int
) -> tuple[list[py.Expr], list[py.Expr], list[py.Expr]]:
    """Evaluates all as written. Gives the leading values, one for each fixed parameter, and the variadic ones."""
    makers = [g.later(spread, value) if slot == SPREAD else g.later(Emitter.value, value) for value, slot in arguments]
    values = g.in_order([*(g.later(Emitter.value, value) for value in leading), *makers])
    ranks = [slot if slot >= 0 else count for _, slot in arguments]
    if ranks != sorted(ranks):
        values = [
            py.starred(g.keep(py.list_of([value]))) if isinstance(value, ast.Starred) else g.pin(value)[0]
            for value in values
        ]
    fixed, rest = [py.name("OMITTED")] * count, []
    for value, (_, slot) in zip(values[len(leading) :], arguments, strict=True):
        if slot >= 0:
            fixed[slot] = value
        else:
            rest.append(value)
    return values[: len(leading)], fixed, rest


def _call_library(g: Emitter, node: tree.Call, plan: LibraryCall) -> py.Expr:
    member = plan.member
    if node in g.facts.faults:
        for value, _ in plan.arguments:
            g.into(value, DISCARD)
        return g.fail(node, *g.facts.faults[node])
    if member.qualified_name in INLINED_CALLERS:
        result = inline_caller(g, node, plan)
    else:
        leading = [plan.receiver] if plan.receiver else []
        receiver, fixed, rest = _arranged(g, leading, plan.arguments, len(member.signature.names))
        values = receiver + fixed[: sum(slot >= 0 for _, slot in plan.arguments)]
        values += [py.list_of(rest)] if member.signature.variadic else []
        values = list(map(g.keep, values)) if g.is_watched(node) else values
        result = intrinsic(g, node, plan, values) or _call_implementation(g, node, plan, values)
        if g.is_watched(node):
            result = g.keep(result)
            g.report_change(member, values)
    # A File is changed by members that need no mutable root.
    g.effects += member.mutates or member.uses_host or member.table.name == "File"
    g.array_changes += member.mutates and member.table.name == "Array"
    return result


def _call_implementation(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> py.Expr:
    member = plan.member
    leading = [py.name("host")] if member.uses_host else []
    leading += [g.linkage.type(plan.type_argument)] if plan.type_argument else []
    result = g.helper(g.linkage.member(member), node, *leading, *values)
    return g.driven(node, result, g.values_take_turns) if member.calls_back else result


def _dynamic_callee(g: Emitter, callee: tree.Expr, plan: DynamicCall) -> py.Expr:
    if isinstance(callee, tree.Member) and isinstance(g.facts.members.get(callee), DynamicMember):
        return dynamic_member(g, callee, g.value(callee.receiver), "callee_of" if plan.reaches_methods else "member_of")
    return g.value(callee)


def _fits_whatever_it_holds(g: Emitter, node: tree.Call) -> bool:
    """For a variable such as `let mut step = double`: whether any function of its type takes these arguments."""
    if not isinstance(node.callee, tree.Name):
        return False
    callee = g.type_of(node.callee)
    if callee.kind != "function" or callee.loose or callee.is_variadic:
        return False
    given = [g.type_of(argument) for argument in node.arguments if isinstance(argument, tree.Expr)]
    is_complete = len(given) == len(node.arguments) == len(callee.fixed_parameters)
    return is_complete and all(map(is_subtype, given, callee.fixed_parameters))


def _call_dynamically(g: Emitter, node: tree.Call, plan: DynamicCall) -> py.Expr:
    if _fits_whatever_it_holds(g, node):
        function, *arguments = g.values(operands_of(g.facts, node))
        return call_value(g, node, function, arguments)
    makers = [lambda: _dynamic_callee(g, node.callee, plan)]
    for argument in node.arguments:
        if isinstance(argument, tree.Spread):
            makers.append(g.later(spread, argument.value))
        else:
            makers.append(g.later(Emitter.value, argument if isinstance(argument, tree.Expr) else argument.value))
    callee, *values = g.in_order(makers)
    positional: list[py.Expr] = []
    spreads: list[py.Expr] = []
    named: list[py.Expr] = []
    for argument, value in zip(node.arguments, values, strict=True):
        if isinstance(argument, tree.FieldValue):
            named.append(py.tuple_of(py.constant(argument.name.text), value))
        elif named:
            message = "a positional or spread argument cannot follow a named one"
            g.deliver(py.tuple_of(callee, *values), DISCARD)
            return g.fail(node, ARITY, message)
        else:
            (spreads if spreads or isinstance(argument, tree.Spread) else positional).append(value)
    given = [callee, py.list_of(positional)]
    if spreads or named:
        given += [py.list_of(spreads) if spreads else py.constant(None), py.list_of(named)]
    if g.values_take_turns:
        return g.driven(node, py.call("call", *given), may_take_turns=True)
    return g.call(None, "call_unchecked", node, *given)
