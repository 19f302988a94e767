"""Calls and pipelines: what the callee is, and how the call is to be made."""

from topaz.compiler.checker import library_types, types
from topaz.compiler.checker.annotations import resolve_listed
from topaz.compiler.checker.arguments import (
    apply,
    argument_value,
    bind_arguments,
    fits_without_names,
    settle,
    skip_arguments,
)
from topaz.compiler.checker.context import FORGET, Context, HolePolicy, infers
from topaz.compiler.checker.facts import (
    VARIADIC,
    Arguments,
    Construction,
    DynamicCall,
    Expansion,
    FunctionCall,
    LibraryCall,
    MethodCall,
    ProtocolCall,
    Unwrap,
)
from topaz.compiler.checker.library_gates import check_gates
from topaz.compiler.checker.literals import fill_instance, instance_from_hint
from topaz.compiler.checker.members import (
    dynamic_member,
    enum_head,
    has_variant,
    known_member_type,
    library_static,
    may_mutate,
    read_member,
    through_option,
)
from topaz.compiler.checker.names import (
    conforms,
    head_nominal,
    is_unshadowed,
    look_up,
    namespace_of,
    note_use,
    report_nonconformance,
)
from topaz.compiler.checker.symbols import SELF, Binding, nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import ERROR, UNKNOWN, Function, Nominal, Protocol, Type
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children, without_parens
from topaz.diagnostics import Code
from topaz.runtime import library
from topaz.runtime.library.declare import Member
from topaz.text import counted


@infers(tree.Call)
def _call(cx: Context, node: tree.Call, hint: Type | None, policy: HolePolicy) -> Type:
    callee = node.callee
    if isinstance(callee, tree.Member) and not namespace_of(cx, callee):
        return _call_member(cx, node, callee, hint, policy)
    if isinstance(callee, tree.Name):
        found = look_up(cx, callee)
        if found is None and (newtype := head_nominal(cx, callee, "newtype")):
            return _construct(cx, node, newtype, newtype.name, hint)
        if found is None and (member := library.static("", callee.text)):
            cx.facts.built_ins[callee] = member
            return _call_library(cx, node, member, None, hint, policy)
        if isinstance(found, Binding) and not found.reached and found.kind != "function":
            if note_use(cx, callee, found):
                message = f"`{callee.text}` cannot be called here: it is a `let` that is declared further down"
                advice = "declare it as a `function`, which can be called from other functions and can be recursive"
                cx.report(Code.UNBOUND_NAME, callee, message, Topic.EARLY_CALL, help=advice, binding=found)
            return skip_arguments(cx, node)
        if found is None and callee.text == "None":
            cx.report(Code.UNBOUND_NAME, callee, "`None` is a value, not a function", Topic.NONE_CALLED)
            return skip_arguments(cx, node)
    return _call_value(cx, node, cx.infer(callee), callee, hint, policy)


def _named_function(cx: Context, callee: tree.Expr) -> Binding | None:
    binding = cx.facts.names.get(without_parens(callee))
    return binding if binding and binding.function else None


def _call_value(
    cx: Context, node: tree.Call, callee: Type, blamed: tree.Node, hint: Type | None, policy: HolePolicy
) -> Type:
    binding = _named_function(cx, node.callee)
    if binding and binding.function:
        function = binding.function
    elif callee.kind == "function" and not any(isinstance(argument, tree.FieldValue) for argument in node.arguments):
        function = Function.of_type(callee)
    elif callee.kind == "function" and not fits_without_names(cx, node, Function.of_type(callee)):
        return skip_arguments(cx, node)
    elif callee.kind == "function" or callee.is_unknown or (callee.kind == "union" and callee.loose):
        return _call_dynamically(cx, node, callee)
    else:
        message = f"`{types.widen(callee)}` is not a function, so it cannot be called"
        cx.report(Code.NOT_CALLABLE, blamed, message, Topic.NOT_A_FUNCTION, found=callee)
        return skip_arguments(cx, node)
    arguments, result, _ = _call_known(cx, node, function, {}, hint, policy)
    # A `let mut` may come to hold another function, and a built-in that is a value takes its arguments its own way.
    is_fixed = function.member is None and not (binding and binding.kind == "mut")
    cx.facts.calls[node] = FunctionCall(function, arguments) if is_fixed else DynamicCall()
    return result


def _call_dynamically(cx: Context, node: tree.Call, called: Type) -> Type:
    if not called.has_error:
        _refuse_type_arguments(cx, node, "a callee whose type is not known")
    callee = node.callee
    cx.facts.calls[node] = DynamicCall(
        not (isinstance(callee, tree.Member) and callee.receiver in cx.optional_receivers)
    )
    for argument in node.arguments:
        cx.infer(argument_value(argument), ERROR if called.has_error else None)
    return UNKNOWN


def _refuse_type_arguments(cx: Context, node: tree.Call, callee: str) -> None:
    if node.type_arguments:
        cx.report(Code.TYPE_ARGUMENTS_NOT_ALLOWED, node, f"{callee} takes no type arguments", Topic.TYPE_ARGUMENTS)


def _call_known(
    cx: Context, node: tree.Call, function: Function, known: dict[Type, Type], hint: Type | None, policy: HolePolicy
) -> tuple[Arguments, Type, Type | None]:
    """The bound arguments, the call's type, and its first type argument as JSON is to see it."""
    written = [resolve_listed(cx, argument) for argument in node.type_arguments]
    if written and len(written) != len(function.variables):
        if function.variables:
            takes = counted(len(function.variables), "type argument")
            message = f"`{function.name}` takes {takes}, found {len(written)}"
            cx.report(Code.TYPE_ARGUMENT_ARITY, node, message, function=function)
        else:
            _refuse_type_arguments(cx, node, f"`{function.name}`" if function.name else "this function")
        return [], skip_arguments(cx, node), None
    arguments = bind_arguments(cx, node, function)
    if arguments is None:
        return [], UNKNOWN, None
    if function.result is None and function.receiver is None and cx.exits:
        cx.exits.called_pending = True
    known = known | dict(zip(function.variables, map(types.unlisted, written), strict=False))
    applied = apply(cx, node, function, arguments, known, hint, policy)
    if function.member and not check_gates(cx, node, function.member, applied, list(known.values())):
        return arguments, UNKNOWN, None
    type_argument = next(iter(written or applied.type_arguments), None)
    return arguments, settle(cx, node, function, applied, hint, policy), type_argument


def _call_library(
    cx: Context, node: tree.Call, member: Member, receiver: tree.Expr | None, hint: Type | None, policy: HolePolicy
) -> Type:
    function = library_types.function_of(member)
    if member.qualified_name == "print" and len(node.arguments) == 1 and not node.type_arguments:
        (argument,) = node.arguments
        if isinstance(argument, tree.Expr):
            cx.require(argument, types.STRING, Topic.PRINT_ARGUMENT)
            cx.facts.calls[node] = LibraryCall(member, None, [(argument, 0)])
            return types.UNIT
    known = library_types.receiver_variables(function, cx.facts.types[receiver]) if receiver else {}
    arguments, result, type_argument = _call_known(cx, node, function, known, hint, policy)
    cx.facts.calls[node] = LibraryCall(member, receiver, arguments, type_argument if member.typed else None)
    if member.qualified_name == "Err" and any(isinstance(argument, tree.FieldValue) for argument in node.arguments):
        cx.facts.faults[node] = (Code.TYPE_MISMATCH, "the argument of `Err` cannot be named: write `Err(error)`")
    return result


def _call_member(cx: Context, node: tree.Call, callee: tree.Member, hint: Type | None, policy: HolePolicy) -> Type:
    if callee.optional:
        _refuse_type_arguments(cx, node, "a call through `?.`")

        def call_payload(access: tree.Member) -> tuple[tree.Expr, Type]:
            call = tree.Call(node.lo, node.hi, access, [], node.arguments)
            return call, cx.infer(call)

        return through_option(cx, node, callee, call_payload)
    head = callee.receiver
    if isinstance(head, tree.Name) and is_unshadowed(cx, head):
        if enum := enum_head(cx, callee):
            if not has_variant(cx, node, enum, callee.name):
                return skip_arguments(cx, node)
            return _construct(cx, node, enum, callee.name.text, hint)
        if (member := library_static(cx, callee)) and member.role == "function":
            return _call_library(cx, node, member, None, hint, policy)
        if head.text in cx.protocols:
            return _call_protocol(cx, node, cx.protocols[head.text], callee)
        if member:
            return _call_value(cx, node, cx.infer(callee), callee.name, hint, policy)
    return _call_method(cx, node, callee, cx.infer(head), hint, policy)


def _call_method(
    cx: Context, node: tree.Call, callee: tree.Member, receiver: Type, hint: Type | None, policy: HolePolicy
) -> Type:
    name, nominal = callee.name.text, nominal_of(receiver)
    if nominal and name in nominal.methods and callee.receiver not in cx.optional_receivers:
        method = nominal.methods[name]
        assert method.declaration
        cx.mention(callee.name, nominal.module, method.declaration.signature.name)
        if nominal.module is not cx.module and not (method.declaration.exported and nominal.declaration.exported):
            message = f"the method `{name}` of `{nominal.name}` is private to module `{nominal.module.identity}`"
            advice = "write `export` before the method, and before the type"
            cx.report(Code.UNKNOWN_MEMBER, callee.name, message, Topic.PRIVATE_METHOD, help=advice)
        arguments, result, _ = _call_known(cx, node, method, {}, hint, policy)
        cx.facts.calls[node] = MethodCall(method, callee.receiver, arguments)
        return result
    if nominal and nominal.kind == "newtype" and name == "value":
        cx.facts.calls[node] = Unwrap(callee.receiver)
        return _call_known(cx, node, Function("value", (), nominal.parts(receiver)[0]), {}, hint, policy)[1]
    member = library_types.member_of(receiver, name)
    if member and member.role == "method":
        allowed = not member.mutates or may_mutate(cx, callee)
        result = _call_library(cx, node, member, callee.receiver, hint, policy)
        if not allowed:
            dynamic_member(cx, callee)
            cx.facts.calls[node] = DynamicCall(False)
        return result
    found = cx.facts.types[callee] = read_member(cx, callee, receiver, callee.name)
    if not any(alternative.is_rigid for alternative in receiver.members):
        return _call_value(cx, node, found, callee.name, hint, policy)
    if not found.has_error and not _fits_each_known_member(cx, node, callee, receiver):
        return skip_arguments(cx, node)
    _call_dynamically(cx, node, found)
    return types.union(part.arguments[-1] if part.kind == "function" else part for part in found.members)


def _fits_each_known_member(cx: Context, node: tree.Call, callee: tree.Member, receiver: Type) -> bool:
    """Checks a call on `string | T` as if it were on the `string`.

    That is only a rehearsal: the value may be a `T`, so the engines must not rely on what it finds.
    """
    before = len(cx.session.problems)
    # A call within the arguments gets its own turn afterwards. Rehearsing it here too would double at each level.
    for alternative in () if cx.is_rehearsing else receiver.members:
        nominal = nominal_of(alternative)
        if known_member_type(alternative, callee.name.text) or (nominal and callee.name.text in nominal.methods):
            with cx.rehearsal():
                cx.facts.types[callee.receiver] = alternative
                _call_method(cx, node, callee, alternative, None, FORGET)
    return len(cx.session.problems) == before


def _positional(cx: Context, node: tree.Call, callee: str, count: int) -> list[tree.Expr] | None:
    """The arguments of a constructor or protocol call; None if they do not fit, which is then reported."""
    _refuse_type_arguments(cx, node, callee)
    written = [argument for argument in node.arguments if argument not in cx.piped_values]
    arguments = [argument for argument in written if isinstance(argument, tree.Expr)]
    if len(arguments) == len(written) == count:
        return arguments
    takes = f"{callee} takes {counted(count, 'positional argument')}"
    message = f"{takes}, found {len(written)}" if len(arguments) == len(written) else f"{takes}, not named or spread"
    advice = "a piped value is not inserted here: write `_` where it goes" if written != node.arguments else ""
    cx.report(Code.ARITY, node, message, Topic.CONSTRUCTOR_ARGUMENTS, help=advice)
    skip_arguments(cx, node)
    return None


def _construct(cx: Context, node: tree.Call, nominal: Nominal, variant: str, hint: Type | None) -> Type:
    callee = f"`{nominal.name}.{variant}`" if nominal.kind == "enum" else f"`{variant}`"
    arguments = _positional(cx, node, callee, len(nominal.variants[variant]))
    if arguments is None:
        return UNKNOWN
    instance = instance_from_hint(cx, node, nominal, ERROR if node.type_arguments else hint)
    cx.facts.calls[node] = Construction(nominal, variant, arguments)
    return fill_instance(cx, instance, list(zip(arguments, nominal.parts(instance, variant), strict=True)))


def _call_protocol(cx: Context, node: tree.Call, protocol: Protocol, callee: tree.Member) -> Type:
    name = callee.name
    method = protocol.methods.get(name.text)
    if method is None:
        message = f"`{protocol.name}` has no {'function' if protocol.name == 'JSON' else 'method'} `{name.text}`"
        cx.report(
            Code.MISSING_PROTOCOL_CONFORMANCE,
            name,
            message,
            Topic.UNKNOWN_PROTOCOL_METHOD,
            names=tuple(protocol.methods),
        )
        return skip_arguments(cx, node)
    if protocol.declaration:
        cx.mention(callee.receiver, protocol.module, protocol.declaration.name)
        declared = next(found.name for found in protocol.declaration.methods if found.name.text == name.text)
        cx.mention(name, protocol.module, declared)
    arguments = _positional(cx, node, f"`{protocol.name}.{name.text}`", len(method.parameters))
    if not arguments:
        return UNKNOWN
    subject = cx.infer(arguments[0])
    if not conforms(cx, subject, protocol):
        subject = report_nonconformance(cx, arguments[0], subject, protocol)
    conforming = {SELF: UNKNOWN if subject.loose and subject.kind != "nominal" else subject}
    for argument, parameter in zip(arguments[1:], method.parameters[1:], strict=True):
        cx.check(argument, types.substitute(parameter, conforming))
    cx.facts.calls[node] = ProtocolCall(protocol, name.text, arguments)
    return types.substitute(method.result or UNKNOWN, conforming)


def _placeholders(stage: tree.Call) -> list[tree.Placeholder]:
    found = []
    pending: list[tree.Node] = list(stage.arguments)
    while pending:
        node = pending.pop()
        if isinstance(node, tree.Placeholder):
            found.append(node)
        pending += [node.value] if isinstance(node, tree.Pipe) else children(node)
    return found


@infers(tree.Pipe)
def _pipe(cx: Context, node: tree.Pipe, hint: Type | None, policy: HolePolicy) -> Type:
    binding = cx.temporary(node.value, cx.infer(node.value))
    piped, stage = tree.Placeholder(node.lo, node.hi), node.stage
    written = _placeholders(stage) if isinstance(stage, tree.Call) else []
    cx.facts.names.update(dict.fromkeys(written or [piped], binding))
    call: tree.Expr
    if written:
        call, found = stage, cx.infer(stage, hint)
    elif isinstance(stage, tree.Call):
        cx.piped_values.add(piped)
        call = tree.Call(node.lo, node.hi, stage.callee, stage.type_arguments, [piped, *stage.arguments])
        found = cx.facts.types[stage] = cx.infer(call, hint)
    else:
        call = tree.Call(node.lo, node.hi, stage, [], [piped])
        found = cx.facts.types[call] = _bare_stage(cx, call, piped)
    cx.facts.expansions[node] = Expansion(node.value, binding, call)
    return found


def _bare_stage(cx: Context, call: tree.Call, piped: tree.Placeholder) -> Type:
    stage, value = cx.infer(call.callee), cx.infer(piped)
    cx.facts.calls[call] = DynamicCall(False)
    if stage.loose:
        return UNKNOWN
    if stage.kind != "function":
        message = f"the right side of `|>` must be a function or a call, found `{types.widen(stage)}`"
        return cx.report(Code.NOT_CALLABLE, call.callee, message, Topic.PIPELINE_STAGE, found=stage)
    function = Function.of_type(stage)
    if len(function.parameters) > 1 or not (function.parameters or function.variadic):
        message = f"a bare pipeline stage must take one parameter, but this is `{stage}`"
        advice = f"write it as a call with the other arguments: `|> {cx.quote(call.callee, 'f')}(...)`"
        return cx.report(Code.ARITY, call.callee, message, Topic.PIPELINE_STAGE, help=advice, found=stage)
    cx.guard(piped, cx.compare(call.callee, value, stage.arguments[0], Topic.PIPED_VALUE), stage.arguments[0])
    arguments: Arguments = [(piped, 0 if function.parameters else VARIADIC)]
    member = cx.facts.built_ins.get(call.callee) if isinstance(call.callee, tree.Name) else None
    cx.facts.calls[call] = LibraryCall(member, None, arguments) if member else FunctionCall(function, arguments)
    return stage.arguments[-1]
