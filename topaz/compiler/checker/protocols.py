"""Protocols, `impl` blocks and `derives`."""

from topaz.compiler.checker import types
from topaz.compiler.checker.annotations import is_built_in_type
from topaz.compiler.checker.capabilities import DECODABLE, DERIVES_EQ, DERIVES_ORDER, obstacle
from topaz.compiler.checker.context import Context, checks
from topaz.compiler.checker.declarations import is_misplaced
from topaz.compiler.checker.functions import check_body, declare_function, read_signature
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.symbols import BUILT_IN_PROTOCOLS, RESERVED_METHOD_NAMES, SELF
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import ERROR, Function, Nominal, Protocol
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

_DERIVABLE = {"Show": None, "Eq": DERIVES_EQ, "Order": DERIVES_ORDER, "JSON": DECODABLE}


def _unfit_for_protocol(signature: tree.Signature) -> tuple[tree.Node, str] | None:
    if signature.type_parameters:
        return signature.name, "cannot be generic"
    for parameter in signature.parameters:
        if parameter.variadic or parameter.default:
            return parameter, "cannot be variadic" if parameter.variadic else "cannot have defaults"
    return None if signature.result else (signature.name, "must declare its result type")


def declare_protocol(cx: Context, node: tree.ProtocolDecl) -> None:
    name = node.name.text
    if name in cx.protocols:
        cx.report(Code.REDECLARATION, node.name, f"the protocol `{name}` already exists")
        return
    if name in cx.nominals or name in cx.top.aliases or is_built_in_type(name):
        cx.report(Code.MALFORMED_TYPE, node.name, f"a protocol cannot be named like the type `{name}`")
    if len(node.type_parameters) > 1:
        cx.report(Code.MALFORMED_TYPE, node.name, "a protocol has at most one type parameter, which stands for `Self`")
    protocol = cx.protocols[name] = Protocol(name, node, cx.module)
    for signature in node.methods:
        outer = cx.open_scope(signature)
        cx.scope.variables = dict.fromkeys(["Self", *(parameter.text for parameter in node.type_parameters)], SELF)
        method = read_signature(cx, signature)
        cx.scope = outer
        if method.name in protocol.methods:
            cx.report(Code.REDECLARATION, signature.name, f"`{name}` already has a method `{method.name}`")
            continue
        protocol.methods[method.name] = method
        if unfit := _unfit_for_protocol(signature):
            cx.report(Code.MALFORMED_TYPE, unfit[0], f"a protocol method {unfit[1]}")
        elif method.parameters[:1] != (SELF,):
            blamed = signature.parameters[0] if signature.parameters else signature.name
            advice = f"write `function {method.name}(value: Self, ...)`"
            cx.report(Code.MALFORMED_TYPE, blamed, "a protocol method's first parameter must be `Self`", help=advice)


def _own_nominal(cx: Context, name: tree.Ident) -> Nominal | None:
    nominal = cx.nominals.get(name.text)
    if nominal:
        cx.mention(name, nominal.module, nominal.declaration.name)
    return nominal if nominal and nominal.module is cx.module else None


def _takes_self(method: tree.FunctionDecl) -> bool:
    first = next(iter(method.signature.parameters), None)
    return first is not None and first.name.text == "self" and not (first.annotation or first.default)


def declare_impl(cx: Context, node: tree.ImplDecl) -> None:
    nominal = _own_nominal(cx, node.target)
    if node.protocol:
        functions = [declare_function(cx, method) for method in node.methods]
        _implement(cx, node, node.protocol, nominal, functions)
        return
    if nominal is None or nominal.variables:
        message = f"`{node.target.text}` is not a non-generic record, enum or newtype of this module"
        cx.report(Code.MALFORMED_TYPE, node.target, message, Topic.IMPL_TARGET, help="write plain functions instead")
        nominal = None
    for method in node.methods:
        function = declare_function(cx, method, (nominal.type if nominal else ERROR) if _takes_self(method) else None)
        if nominal:
            _add_method(cx, nominal, method, function)


def _add_method(cx: Context, nominal: Nominal, method: tree.FunctionDecl, function: Function) -> None:
    name, parameters = method.signature.name, method.signature.parameters
    if name.text in nominal.methods:
        cx.report(Code.REDECLARATION, name, f"`{nominal.name}` already has a method `{name.text}`")
        return
    nominal.methods[name.text] = function
    if not _takes_self(method):
        message = "a method's first parameter must be a bare `self`"
        advice = "there are no static methods: declare a constructor or helper as a plain function"
        cx.report(
            Code.MALFORMED_TYPE, parameters[0] if parameters else name, message, Topic.SELF_PARAMETER, help=advice
        )
    elif function.variables:
        cx.report(Code.MALFORMED_TYPE, name, "a method cannot be generic", help="declare a plain function instead")
    elif name.text in nominal.fields:
        cx.report(
            Code.MALFORMED_TYPE, name, f"`{nominal.name}` has a field `{name.text}`, so no method can be named so"
        )
    elif name.text in RESERVED_METHOD_NAMES:
        message = f"a method cannot be named `{name.text}`, which is a built-in member of some type"
        advice = "choose a longer name; fields and plain functions may use this one"
        cx.report(Code.MALFORMED_TYPE, name, message, Topic.RESERVED_METHOD_NAME, help=advice)


def _implement(
    cx: Context, node: tree.ImplDecl, name: tree.Ident, nominal: Nominal | None, functions: list[Function]
) -> None:
    protocol = cx.protocols.get(name.text)
    if protocol is None:
        cx.report(
            Code.MALFORMED_TYPE,
            name,
            f"`{name.text}` is no protocol",
            Topic.UNKNOWN_PROTOCOL,
            names=tuple(cx.protocols),
        )
    elif protocol is BUILT_IN_PROTOCOLS["JSON"]:
        cx.report(Code.MALFORMED_TYPE, name, "`JSON` cannot be implemented by hand", help="write `derives JSON`")
    elif nominal is None:
        message = f"`{node.target.text}` is not a record, enum or newtype of this module, so it cannot conform here"
        cx.report(Code.ORPHAN_IMPL, node.target, message, help="wrap it in a `newtype` and implement that")
    elif nominal.variables:
        cx.report(Code.MALFORMED_TYPE, node.target, f"`{nominal.name}` is generic, so it cannot conform to a protocol")
    elif protocol in nominal.implemented:
        message = f"`{nominal.name}` already conforms to `{protocol.name}` through another `impl`"
        cx.report(Code.DUPLICATE_PROTOCOL_IMPL, node.target, message)
    else:
        if protocol.declaration:
            cx.mention(name, protocol.module, protocol.declaration.name)
        before = len(cx.session.problems)
        methods: dict[str, Function] = {}
        for method, function in zip(node.methods, functions, strict=True):
            if methods.setdefault(function.name, function) is not function:
                cx.report(Code.REDECLARATION, method.signature.name, f"this `impl` already has `{function.name}`")
            elif mismatch := _signature_mismatch(protocol, nominal, method, function):
                cx.report(Code.MALFORMED_TYPE, *mismatch, Topic.PROTOCOL_SIGNATURE)
        if missing := [method for method in protocol.methods if method not in methods]:
            cx.report(Code.MALFORMED_TYPE, name, f"this `impl` lacks {quoted(missing)} of `{protocol.name}`")
        if len(cx.session.problems) == before:
            nominal.implemented[protocol] = methods


def _signature_mismatch(
    protocol: Protocol, nominal: Nominal, method: tree.FunctionDecl, function: Function
) -> tuple[tree.Node, str] | None:
    name, declared = method.signature.name, protocol.methods.get(function.name)
    if declared is None:
        return name, f"`{protocol.name}` has no method `{function.name}`"
    if method.exported:
        return name, "a protocol method cannot be exported"
    if unfit := _unfit_for_protocol(method.signature):
        return unfit[0], f"a protocol method {unfit[1]}"
    wanted = types.substitute(declared.type, {SELF: nominal.type})
    if _takes_self(method):
        return method.signature.parameters[0], f"a protocol method has no bare `self`: write `self: {nominal.name}`"
    if function.type is wanted or function.type.loose or wanted.loose:
        return None
    return name, f"`{protocol.name}.{function.name}` must be `{wanted}` for `{nominal.name}`, found `{function.type}`"


def derive(cx: Context, nominal: Nominal) -> None:
    declaration = nominal.declaration
    for name in declaration.derives if isinstance(declaration, tree.RecordDecl | tree.EnumDecl) else ():
        protocol = BUILT_IN_PROTOCOLS.get(name.text)
        if nominal.variables:
            cx.report(Code.MALFORMED_TYPE, name, "a generic type cannot use `derives`")
        elif protocol is None:
            message = f"`{name.text}` cannot be derived: only {quoted(list(_DERIVABLE))} can"
            cx.report(Code.NOT_DERIVABLE, name, message, Topic.UNKNOWN_DERIVE, names=tuple(_DERIVABLE))
        elif protocol in nominal.derived or protocol in nominal.implemented:
            route = "`derives`" if protocol in nominal.derived else "an `impl`"
            message = f"`{nominal.name}` already conforms to `{name.text}` through {route}"
            cx.report(Code.DUPLICATE_PROTOCOL_IMPL, name, message)
        elif reason := _obstacle_to_deriving(nominal, name.text):
            cx.report(
                Code.NOT_DERIVABLE, name, f"`{nominal.name}` cannot derive `{name.text}`: {reason}", Topic.UNDERIVABLE
            )
        if protocol:
            nominal.derived.add(protocol)


def _obstacle_to_deriving(nominal: Nominal, protocol: str) -> str | None:
    capability = _DERIVABLE[protocol]
    for variant in nominal.variants if capability else ():
        for position, part in enumerate(nominal.parts(nominal.type, variant)):
            if capability and (offender := obstacle(part, capability)) and not offender.has_error:
                holder = f"field `{list(nominal.fields)[position]}`" if nominal.fields else f"variant `{variant}`"
                return f"its {holder} holds {'the recursive ' if offender.kind == 'nominal' else ''}`{offender}`"
    return None


@checks(tree.ImplDecl)
def _impl(cx: Context, node: tree.ImplDecl) -> None:
    if not is_misplaced(cx, node.protocol or node.target, "an `impl`"):
        for method in node.methods:
            check_body(cx, method, is_method=True)


@checks(tree.ProtocolDecl)
def _protocol(cx: Context, node: tree.ProtocolDecl) -> None:
    is_misplaced(cx, node.name, "a protocol")
