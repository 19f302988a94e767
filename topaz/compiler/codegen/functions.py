"""Everything that becomes a Python function: functions, lambdas, deferred actions and `concurrent` arms."""

import ast
from collections.abc import Callable, Sequence

from topaz.compiler.codegen import py, variables
from topaz.compiler.codegen.bodies import DISCARD, RETURN, Body
from topaz.compiler.codegen.branches import with_cleanup
from topaz.compiler.codegen.call_graph import parameters_of
from topaz.compiler.codegen.data import structural
from topaz.compiler.codegen.emitter import Emitter, gives, runs
from topaz.compiler.codegen.inlining import label_of
from topaz.compiler.codegen.outlining import DEEPEST_LOOP, Outliner, declarations
from topaz.compiler.syntax import tree


def define(
    g: Emitter,
    node: tree.Node,
    identifier: str,
    label: str,
    inside: Callable[[], None],
    parameters: Sequence[tree.Parameter] = (),
) -> None:
    """Emits a Python function for the node's frame. `inside` emits its body."""
    is_a_part = isinstance(node, tree.Defer) or node in g.usage.callbacks
    is_arm = isinstance(node, tree.FieldValue)
    takes_turns = is_arm or (g.body.takes_turns if is_a_part else node in g.in_turns)
    callee = g.body.callee if is_a_part or is_arm else node
    outer, g.body = g.body, Body(g.usage.frames[node], label, takes_turns, callee)
    g.body.bare_kind = g.bare_kinds.get(node, "")
    effects, array_changes = g.effects, g.array_changes
    with g.nested() as block:
        g.tick()
        inside()
    body, g.body = g.body, outer
    g.effects, g.array_changes = effects, array_changes
    if body.deepest_loop > DEEPEST_LOOP:
        outliner = Outliner(g.fresh, body.globals, takes_turns)
        block = outliner.outline(block)
        block[:0] = outliner.functions
        owned = sorted(outliner.shared - body.nonlocals)
        block.append(py.when(py.constant(False), [py.assign(name, py.constant(None)) for name in owned]))
    names = [g.identifier(g.facts.definitions[parameter.name]) for parameter in parameters]
    variadic = names.pop() if parameters and parameters[-1].variadic else None
    required = next((at for at, parameter in enumerate(parameters) if parameter.default), len(names))
    defaults = [py.name("OMITTED")] * (len(names) - required)
    copied = [g.identifier(binding) for binding in body.frame.copied]
    block[:0] = declarations(body.globals, body.nonlocals)
    home = g.out if body.frame.captures else g.hoisted
    definition = py.function(identifier, ["d", *names], block, defaults, variadic)
    if not copied:
        home.append(definition)
        return
    # The parameters of a function that makes the closure hold its copies.
    maker = g.fresh()
    home.append(py.function(maker, copied, [definition, py.give(py.name(identifier))]))
    g.emit(py.assign(identifier, py.call(maker, *map(py.name, copied))))


def define_function(g: Emitter, node: tree.FunctionDecl | tree.Lambda, identifier: str) -> None:
    function = g.facts.functions[node]
    parameters = parameters_of(node)
    g.linkage.signatures[identifier] = g.linkage.reflection.signature(function)

    def inside() -> None:
        if g.is_counted(node):
            g.emit(py.unpack(["d"], py.name("d"), g.site(node, "entry")))
        for parameter in parameters:
            variable = g.identifier(g.facts.definitions[parameter.name])
            if parameter.variadic:
                g.emit(py.assign(variable, py.call("list", py.name(variable))))
            elif parameter.default:
                with g.nested() as filling:
                    g.into(parameter.default, variable)
                g.emit(py.when(py.compare(py.name(variable), "is", py.name("OMITTED")), filling))
        g.into(node.body, RETURN)

    define(g, node, identifier, label_of(function), inside, parameters)


@gives(tree.Lambda)
def _lambda(g: Emitter, node: tree.Lambda) -> py.Expr:
    identifier = g.unique_constant()
    define_function(g, node, identifier)
    return py.name(identifier)


@runs(tree.FunctionDecl)
def _function(g: Emitter, node: tree.FunctionDecl) -> None:
    binding = g.facts.definitions[node.signature.name]
    if g.module.is_std and binding not in g.usage.used:
        return
    identifier = g.unique_constant()
    define_function(g, node, identifier)
    if binding in g.usage.boxed:
        g.emit(py.evaluate(py.method(py.name(g.identifier(binding)), "append", py.name(identifier))))
    else:
        variables.write(g, binding, py.name(identifier))


def _thunk(g: Emitter, node: tree.Node, value: tree.Expr) -> py.Expr:
    identifier, inlined_at = g.unique_constant(), g.body.inlined_at

    def inside() -> None:
        g.body.inlined_at = inlined_at
        g.into(value, RETURN)

    define(g, node, identifier, g.body.label, inside)
    return py.name(identifier)


@runs(tree.Defer)
def _defer(g: Emitter, node: tree.Defer) -> None:
    g.emit(py.evaluate(py.method(py.name(g.body.pending), "append", _thunk(g, node, node.action))))


@runs(tree.Using)
def _using(g: Emitter, node: tree.Using) -> None:
    binding = g.facts.definitions[node.name]
    variables.initialise(g, binding, node.value)
    g.effects += 1

    def close() -> None:
        g.emit(py.evaluate(py.method(py.name(g.identifier(binding)), "close")))

    with_cleanup(g, close, lambda sink: g.into(node.body, sink), DISCARD)


@gives(tree.Concurrent)
def _concurrent(g: Emitter, node: tree.Concurrent) -> py.Expr:
    arms = py.list_of([py.call(_thunk(g, arm, arm.value), g.depth()) for arm in node.arms])
    timeout = py.constant(node.timeout.millis if node.timeout else None)
    values = g.keep(g.waited(py.call("run_arms", arms, timeout), may_take_turns=True))
    record = structural(g, {arm.name.text: py.item(values, at) for at, arm in enumerate(node.arms)})
    if node.otherwise is None:
        return record
    result = g.temporary()
    with g.nested() as timed_out:
        g.into(node.otherwise, result)
    g.emit(py.when(values, [py.assign(result, record)], timed_out or [py.node(ast.Pass)]))
    return py.name(result)
