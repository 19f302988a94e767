"""A call of a small function, written out in place, with new names for the function's variables.

It still counts towards the limit on depth, and its sites still give the same call stack. Python has no `goto`, so a
function that can leave early is the body of a loop that runs once. `sign(a - b)` becomes

    n = a - b
    while True:
        if n < 0:
            result = -1
            break
        result = 1
        break
"""

import ast

from topaz.compiler.checker.facts import FunctionCall, MethodCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import Function
from topaz.compiler.codegen import py
from topaz.compiler.codegen.bare_values import from_bare
from topaz.compiler.codegen.bodies import DISCARD, RETURN, Loop
from topaz.compiler.codegen.call_graph import AnyFunction, lambda_named, parameters_of
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.codegen.inlinable import Outline
from topaz.compiler.syntax import tree


def label_of(function: Function) -> str:
    """What a call stack calls it."""
    return f"{function.receiver}.{function.name}" if function.receiver else function.name or "<lambda>"


def _function_named(g: Emitter, binding: Binding | None) -> AnyFunction | None:
    if binding and binding.kind == "function" and isinstance(binding.declaration, tree.FunctionDecl):
        return binding.declaration
    return lambda_named(g.facts, binding) if binding else None


def to_inline(g: Emitter, node: tree.Call, plan: FunctionCall | MethodCall) -> tuple[AnyFunction, Outline] | None:
    binding = g.facts.names.get(node.callee)
    function = plan.function.declaration if isinstance(plan, MethodCall) else _function_named(g, binding)
    if function is None or node.callee in g.facts.guards or function in g.body.inlined:
        return None
    frame = g.usage.frames[function]
    if (
        g.body.takes_turns
        or function in g.in_turns
        or ((frame.captures or frame.copied) and frame.outer is not g.body.frame)
    ):
        return None
    if isinstance(function, tree.Lambda) and len(function.parameters) != len(plan.arguments):
        return None
    outline = g.inlining.take(node, g.body.callee, function)
    return (function, outline) if outline else None


def is_surely_declared(g: Emitter, callee: tree.Expr) -> bool:
    """Whether the statement that declares the function has run by the time that the code in hand does."""
    binding = g.facts.names[callee]
    if binding.declaration is g.body.callee:
        return True
    if binding.item is None:
        return binding.kind != "function"
    return binding.module is not g.module or binding.item < g.item


def inline(g: Emitter, node: tree.Call, function: AnyFunction, outline: Outline, arguments: list[py.Expr]) -> py.Expr:
    """`arguments` has one for each parameter, in their order."""
    known: dict[Binding, str] = {}
    omitted = []
    for parameter, argument in zip(parameters_of(function), arguments, strict=True):
        if py.is_same_name(argument, "OMITTED"):
            omitted.append(parameter)
            continue
        if not (isinstance(argument, ast.Name) and g.is_simple(argument)):
            g.emit(py.assign(variable := g.temporary(), argument))
            argument = py.name(variable)
        assert isinstance(argument, ast.Name)
        known[g.facts.definitions[parameter.name]] = argument.id
    body, frame = g.body, g.usage.frames[function]
    counting, depth = g.count_call(node, function)
    g.out += counting
    outer = body.depth, body.label, body.inlined_at, body.callee, g.module, g.item
    body.depth, body.label, body.inlined_at = depth, label_of(g.facts.functions[function]), g.site(node)
    body.callee, g.module, g.item = function, frame.module, frame.item
    body.inlined.append(function)
    with g.renaming(outline.bindings, known):
        for parameter in omitted:
            assert parameter.default
            g.into(parameter.default, g.identifier(g.facts.definitions[parameter.name]))
        result = _result_of(g, function, outline)
    body.inlined.pop()
    body.depth, body.label, body.inlined_at, body.callee, g.module, g.item = outer
    return result


def _result_of(g: Emitter, function: AnyFunction, outline: Outline) -> py.Expr:
    bare_kind = g.bare_kinds.get(function)
    if not (outline.leaves_early or bare_kind):
        return g.value(function.body)
    body, result = g.body, g.temporary()
    if bare_kind:
        g.bare_sinks[result] = bare_kind
    if outline.leaves_early:
        outer, body.exit = body.exit, result
        body.loops.append(Loop(function, DISCARD, len(body.cleanups)))
        body.deepest_loop = max(body.deepest_loop, len(body.loops))
        with g.nested() as block:
            g.into(function.body, RETURN)
        body.loops.pop()
        body.exit = outer
        g.emit(py.endless_loop(block))
    else:
        g.into(function.body, result)
    g.bare_sinks.pop(result, None)
    return from_bare(bare_kind, py.name(result), py.name(result)).built() if bare_kind else py.name(result)
