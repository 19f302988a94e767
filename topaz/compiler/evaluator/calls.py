"""Functions as values, and every way of calling one."""

from collections.abc import Sequence

from topaz.compiler.checker import facts
from topaz.compiler.checker.types import Function
from topaz.compiler.evaluator.expressions import constructed, each, through_option
from topaz.compiler.evaluator.machine import Activation, Jump, Machine, Scope, Work, blaming, evaluates
from topaz.compiler.syntax import tree
from topaz.runtime import calling, faults, members, operators, values
from topaz.runtime.calling import OMITTED, BuiltFunction
from topaz.runtime.library.declare import Member
from topaz.runtime.values import Value


class Closure(values.Function):
    __slots__ = ("body", "module", "name", "parameters", "scope")

    def __init__(self, m: Machine, node: tree.FunctionDecl | tree.Lambda, scope: Scope) -> None:
        function = m.facts.functions[node]
        owner = f"{function.receiver}." if function.receiver else ""
        self.signature = m.signature(function)
        self.name = owner + function.name or "<lambda>"
        self.parameters = node.parameters if isinstance(node, tree.Lambda) else node.signature.parameters
        self.body = node.body
        self.module = scope.call.module
        self.scope = scope


@evaluates(tree.Lambda)
def _lambda(m: Machine, node: tree.Lambda, scope: Scope) -> Value:
    return Closure(m, node, scope)


@evaluates(tree.FunctionDecl)
def _function(m: Machine, node: tree.FunctionDecl, scope: Scope) -> None:
    m.define(m.facts.definitions[node.signature.name], scope, Closure(m, node, scope))


def invoke(m: Machine, function: Value, arguments: Sequence[Value], caller: Activation, site: tree.Node | None) -> Work:
    """The arguments are positional, with `OMITTED` for a default and the variadic ones at the end."""
    if isinstance(function, BuiltFunction):
        return (yield _make_calls(m, function.steps(arguments), caller, site))
    if caller.depth >= faults.MAX_CALL_DEPTH:
        raise faults.too_deep()
    yield from m.tick()
    scope = Scope(function.scope, Activation(function.name, function.module, caller.depth + 1, caller, site))
    for position, parameter in enumerate(function.parameters):
        if parameter.variadic:
            value = list(arguments[position:])
        elif position < len(arguments) and arguments[position] is not OMITTED:
            value = arguments[position]
        else:
            value = yield parameter.default, scope
        m.define(m.facts.definitions[parameter.name], scope, value)
    try:
        return (yield function.body, scope)
    except Jump as returned:
        return returned.value


def _make_calls(m: Machine, steps: Work, caller: Activation, site: tree.Node | None) -> Work:
    """Serves a part of the runtime that asks for functions to be called."""
    result = None
    while True:
        try:
            function, arguments = steps.send(result)
        except StopIteration as finished:
            return finished.value
        result = yield invoke(m, function, arguments, caller, site)


def _arguments(count: int, written: facts.Arguments, scope: Scope) -> Work:
    arguments = [OMITTED] * count
    for node, slot in written:
        value = yield node, scope
        if slot == facts.SPREAD:
            arguments += blaming(node, scope, operators.spread_items, value)
        elif slot == facts.VARIADIC:
            arguments.append(value)
        else:
            arguments[slot] = value
    return arguments


@evaluates(tree.Call)
def _call(m: Machine, node: tree.Call, scope: Scope) -> Work:
    if node in m.facts.expansions:
        return (yield through_option(m, node, scope))
    match m.facts.calls[node]:
        case facts.FunctionCall(function, written):
            callee = yield node.callee, scope
            arguments = yield _arguments(len(function.parameters), written, scope)
            return (yield invoke(m, callee, arguments, scope.call, node))
        case facts.MethodCall(method, receiver, written):
            subject = yield receiver, scope
            arguments = yield _arguments(len(method.parameters), written, scope)
            return (yield invoke(m, _method_of(subject, method), [subject, *arguments], scope.call, node))
        case facts.LibraryCall(member, receiver, written, type_argument):
            leading: list[Value] = [m.host] if member.uses_host else []
            leading += [m.type(type_argument)] if type_argument else []
            leading += [(yield receiver, scope)] if receiver else []
            arguments = yield _arguments(len(member.signature.names), written, scope)
            m.refuse(node)
            result = member.call(*leading, *_as_the_library_takes(member, arguments))
            return (yield _make_calls(m, result, scope.call, node)) if member.calls_back else result
        case facts.ProtocolCall(protocol, name, positional):
            steps = calling.call_protocol(f"{protocol.name}.{name}", (yield each(positional, scope)))
            return (yield _make_calls(m, steps, scope.call, node))
        case facts.Construction(nominal, variant, positional):
            return constructed(m, nominal, variant, (yield each(positional, scope)))
        case facts.Unwrap(receiver):
            return (yield receiver, scope)[1]
        case facts.DynamicCall(reaches_methods):
            return (yield _dynamic_call(m, node, reaches_methods, scope))


def _method_of(subject: Value, method: Function) -> Value:
    return subject[0].declaration.methods[method.name]


def _as_the_library_takes(member: Member, arguments: list[Value]) -> list[Value]:
    count = len(member.signature.names)
    given = [argument for argument in arguments[:count] if argument is not OMITTED]
    return [*given, arguments[count:]] if member.signature.variadic else given


def _dynamic_call(m: Machine, node: tree.Call, reaches_methods: bool, scope: Scope) -> Work:
    access = node.callee
    plan = m.facts.members.get(access) if isinstance(access, tree.Member) else None
    if isinstance(access, tree.Member) and isinstance(plan, facts.DynamicMember):
        find = members.callee_of if reaches_methods else members.member_of
        receiver = yield access.receiver, scope
        callee = blaming(access, scope, find, m.host, receiver, access.name.text, plan.immutable_root)
    else:
        callee = yield access, scope
    positional: list[Value] = []
    spread: list[Value] | None = None
    named = []
    for argument in node.arguments:
        if isinstance(argument, tree.FieldValue):
            named.append((argument.name.text, (yield argument.value, scope)))
        elif isinstance(argument, tree.Spread):
            spread = (spread or []) + (yield argument, scope)
        else:
            (positional if spread is None else spread).append((yield argument, scope))
    if not all(
        isinstance(argument, tree.FieldValue) for argument in node.arguments[len(node.arguments) - len(named) :]
    ):
        raise faults.Fault(faults.ARITY, "a positional or spread argument cannot follow a named one")
    return (yield invoke(m, callee, calling.bind(callee, positional, spread, named), scope.call, node))
