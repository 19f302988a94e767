"""Functions, lambdas, and the ways out of them."""

from topaz.compiler.checker import types
from topaz.compiler.checker.annotations import declare_variables, resolve_type
from topaz.compiler.checker.constants import check_folding, has_constant_shape
from topaz.compiler.checker.context import FORGET, KEEP, Context, Exits, HolePolicy, checks, infers
from topaz.compiler.checker.joins import gives_value, join
from topaz.compiler.checker.latitude import Latitude
from topaz.compiler.checker.relations import is_subtype, surely_conforms
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import ERROR, HAS_PROJECTION, UNIT, UNKNOWN, Function, Type
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code
from topaz.text import counted


def read_signature(cx: Context, signature: tree.Signature, receiver: Type | None = None) -> Function:
    """Its type parameters go into the scope in hand. With a `receiver`, the first parameter is `self`."""
    variables = declare_variables(cx, [parameter.name for parameter in signature.type_parameters])
    parameters = signature.parameters[1:] if receiver else signature.parameters
    fixed, variadic = [], None
    for parameter in parameters:
        found = resolve_type(cx, parameter.annotation) if parameter.annotation else UNKNOWN
        cx.facts.types[parameter] = types.generic("Array", found) if parameter.variadic else found
        if parameter.variadic and parameter is parameters[-1]:
            variadic = found
            continue
        if parameter.variadic:
            cx.report(Code.VARIADIC_POSITION, parameter, "a variadic parameter must be the last one")
        fixed.append(parameter)
    function = Function(
        signature.name.text,
        tuple(UNKNOWN if parameter.variadic else cx.facts.types[parameter] for parameter in fixed),
        resolve_type(cx, signature.result) if signature.result else None,
        variadic=variadic,
        names=tuple(parameter.name.text for parameter in fixed),
        defaulted=tuple(parameter.default is not None for parameter in fixed),
        variables=variables,
    )
    function.module, function.receiver = cx.module, receiver
    return function


def declare_function(cx: Context, node: tree.FunctionDecl, receiver: Type | None = None) -> Function:
    outer = cx.open_scope(node)
    function = cx.facts.functions[node] = read_signature(cx, node.signature, receiver)
    function.declaration = node
    cx.scope = outer
    for parameter, variable in zip(node.signature.type_parameters, function.variables, strict=True):
        _read_bounds(cx, node, parameter, variable)
    return function


def _read_bounds(cx: Context, node: tree.FunctionDecl, parameter: tree.TypeParameter, variable: Type) -> None:
    for bound in parameter.bounds:
        protocol = cx.protocols.get(bound.text)
        if protocol is None:
            cx.report(
                Code.MALFORMED_TYPE,
                bound,
                f"`{bound.text}` is no protocol",
                Topic.UNKNOWN_PROTOCOL,
                names=(*cx.protocols,),
            )
        elif protocol in variable.variable.bounds:
            cx.report(Code.DUPLICATE_PROTOCOL_BOUND, bound, f"`{variable}` is already bounded by `{bound.text}`")
        else:
            variable.variable.bounds.append(protocol)
            if protocol.declaration:
                cx.mention(bound, protocol.module, protocol.declaration.name)
            if protocol.declaration and node.exported:
                message = f"an exported function cannot be bounded by `{bound.text}`, which stays inside its module"
                advice = "only `Eq`, `Order`, `Show` and `JSON` cross modules; take a function parameter instead"
                cx.report(Code.NON_EXPORTABLE_PROTOCOL_BOUND, bound, message, help=advice)


def declare_functions(cx: Context, statements: list[tree.Statement]) -> None:
    for position, statement in enumerate(statements):
        if isinstance(statement, tree.FunctionDecl):
            if cx.scope is cx.top:
                cx.item = position
            function = declare_function(cx, statement)
            binding = cx.declare(statement.signature.name, "function", function.type, statement)
            binding.function, binding.reached = function, False
            if cx.scope is not cx.top:
                cx.unreached_here.add(binding)


class _Inside:
    """A body hides the loops and the unreached functions around it, and is not run by the statement that holds it."""

    def __init__(self, cx: Context, declared: Type | None) -> None:
        self.cx = cx
        self.saved = (cx.scope, cx.exits, cx.enclosures, cx.immediate, cx.unreached_here)
        self.exits = Exits(declared)

    def __enter__(self) -> Exits:
        cx = self.cx
        cx.exits, cx.enclosures, cx.immediate, cx.unreached_here = self.exits, [], False, set()
        return self.exits

    def __exit__(self, *error: object) -> None:
        cx = self.cx
        cx.scope, cx.exits, cx.enclosures, cx.immediate, cx.unreached_here = self.saved


def _check_default(cx: Context, parameter: tree.Parameter, default: tree.Expr) -> None:
    if has_constant_shape(default):
        cx.check(default, cx.facts.types[parameter])
        check_folding(cx, default)
    else:
        cx.infer(default, ERROR)
        message = "a parameter's default must be a literal, a name, or arithmetic on those"
        advice = "name the value with a top-level `let` above, and use that name"
        cx.report(Code.TYPE_MISMATCH, default, message, Topic.PARAMETER_DEFAULT, help=advice)


def check_body(cx: Context, node: tree.FunctionDecl, is_method: bool = False) -> None:
    function, parameters = cx.facts.functions[node], node.signature.parameters
    with _Inside(cx, function.result) as exits:
        cx.scope = cx.facts.scopes[node]
        for parameter in parameters:
            if parameter.default and parameter in cx.facts.types:
                _check_default(cx, parameter, parameter.default)
        for parameter in parameters:
            found = cx.facts.types.get(parameter) or function.receiver or UNKNOWN
            cx.declare(parameter.name, "parameter", found, parameter)
        if function.result:
            cx.check(node.body, function.result)
            return
        function.result = _inferred_result(cx, node.body, exits)
    name = node.signature.name
    if function.result is UNKNOWN and exits.called_pending and not is_method:
        message = f"the result type of `{name.text}` cannot be inferred: it depends on a function not yet checked"
        advice = "declare the result after the parameters, as in `-> int`; recursion always needs it"
        cx.report(Code.MALFORMED_TYPE, name, message, Topic.UNINFERRED_RESULT_TYPE, help=advice, function=function)
    elif function.result.flags & HAS_PROJECTION:
        message = f"the result type of `{name.text}` cannot be inferred: it looks inside a type parameter"
        function.result = cx.report(
            Code.MALFORMED_TYPE, name, message, Topic.ESCAPING_PROJECTION, help="declare the result type"
        )


def _inferred_result(cx: Context, body: tree.Expr, exits: Exits, keep_lone_body: bool = False) -> Type:
    found = cx.infer(body, None, KEEP)
    if exits.returned or not keep_lone_body:
        found = join(cx, body, [*exits.returned, found] if gives_value(cx, body) else exits.returned, None, FORGET)
    elif found.kind == "structural" or (found.kind == "Array" and found.arguments[0].kind != "hole"):
        found = types.forget_holes(found)  # there was no other branch for the parts of a literal to wait for
    for error in exits.propagated:
        if not (found.is_unknown or (found.kind == "Result" and surely_conforms(error, found.arguments[1]))):
            cx.distrust(body, f"`?` can return an `Err` from this body, whose type is `{found}`")
    return found


@checks(tree.FunctionDecl)
def _function(cx: Context, node: tree.FunctionDecl) -> None:
    binding = cx.facts.definitions[node.signature.name]
    check_body(cx, node)
    binding.type, binding.reached = cx.facts.functions[node].type, True
    cx.unreached_here.discard(binding)


@infers(tree.Lambda)
def _lambda(cx: Context, node: tree.Lambda, hint: Type | None, policy: HolePolicy) -> Type:
    count = len(node.parameters)
    expected = hint if hint and hint.kind == "function" else None
    miscounted = expected is not None and len(expected.fixed_parameters) != count
    is_wrong = expected is not None and miscounted and not expected.is_variadic
    if expected and is_wrong:
        takes = counted(len(expected.fixed_parameters), "parameter")
        message = f"expected a function of {takes}, `{expected}`, but this lambda has {count}"
        cx.report(Code.ARITY, node, message, Topic.LAMBDA_PARAMETERS, wanted=expected)
    untyped = ERROR if is_wrong or (hint and hint.has_error) else UNKNOWN
    given = expected.fixed_parameters if expected and not miscounted else (untyped,) * count
    parameters = tuple(
        resolve_type(cx, parameter.annotation)
        if parameter.annotation
        else cx.assumed_type(parameter.name) or types.forget_holes(offered)
        for parameter, offered in zip(node.parameters, given, strict=True)
    )
    result = expected.arguments[-1] if expected and not miscounted else UNKNOWN
    declared = result if not result.loose and cx.ask_latitude(Latitude.LAMBDA_HINT, node) else None
    with _Inside(cx, declared) as exits:
        cx.open_scope(node)
        for parameter, found in zip(node.parameters, parameters, strict=True):
            cx.declare(parameter.name, "parameter", found, parameter)
        if declared:
            body = cx.fit(node.body, declared)
            if gives_value(cx, node.body):
                cx.guard(node.body, cx.compare(node.body, body, declared), declared)
        else:
            result = _inferred_result(cx, node.body, exits, keep_lone_body=True)
    if cx.exits:
        cx.exits.called_pending |= exits.called_pending
    names = tuple(parameter.name.text for parameter in node.parameters)
    function = cx.facts.functions[node] = Function("", parameters, result, names=names)
    return ERROR if is_wrong else function.type


def _leaving(cx: Context, node: tree.Node) -> Exits | None:
    if any(enclosure.kind == "sealed" for enclosure in cx.enclosures):
        cx.facts.escapes.add(node)
    return cx.exits


@checks(tree.Return)
def _return(cx: Context, node: tree.Return) -> None:
    exits = _leaving(cx, node)
    if exits is None:
        if node.value:
            cx.infer(node.value, ERROR)
        cx.report(
            Code.TYPE_MISMATCH, node, "`return` is only allowed inside a function", Topic.RETURN_OUTSIDE_A_FUNCTION
        )
    elif exits.declared is None:
        exits.returned.append(cx.infer(node.value, None, KEEP) if node.value else UNIT)
    elif node.value:
        cx.check(node.value, exits.declared)
    elif not exits.declared.loose and not is_subtype(UNIT, exits.declared):
        message = f"this `return` has no value, but the function returns `{exits.declared}`"
        advice = "the value must begin on the same line as `return`"
        cx.report(Code.TYPE_MISMATCH, node, message, Topic.BARE_RETURN, help=advice, wanted=exits.declared)


@infers(tree.Propagate)
def _propagate(cx: Context, node: tree.Propagate, hint: Type | None, policy: HolePolicy) -> Type:
    found = cx.infer(node.value)
    exits = _leaving(cx, node)
    if found.kind != "Result" and not (found.is_unknown or (found.kind == "union" and found.loose)):
        message = f"`?` needs a Result, found `{types.widen(found)}`"
        return cx.report(Code.TYPE_MISMATCH, node, message, Topic.TRY_ON_ANOTHER_TYPE, found=found)
    value, error = found.arguments if found.kind == "Result" else (UNKNOWN, UNKNOWN)
    declared = exits.declared if exits else None
    if exits is None:
        message = "`?` is only allowed inside a function"
        cx.report(Code.TYPE_MISMATCH, node, message, Topic.TRY_OUTSIDE_A_FUNCTION, found=found)
    elif declared is None:
        exits.propagated.append(error)
    elif declared.kind == "Result":
        wanted = declared.arguments[1]
        if error.loose or wanted.loose or is_subtype(error, wanted):
            cx.guard(node.value, found, types.generic("Result", UNKNOWN, wanted))
        else:
            message = f"`?` would return the error `{error}`, but this function's error type is `{wanted}`"
            cx.report(Code.TYPE_MISMATCH, node, message, Topic.TRY_ERROR_TYPE, found=error, wanted=wanted)
    elif not declared.loose:
        message = f"`?` needs its function to return a Result, but this one returns `{declared}`"
        cx.report(Code.TYPE_MISMATCH, node, message, Topic.TRY_IN_ANOTHER_FUNCTION, found=found, wanted=declared)
    return value
