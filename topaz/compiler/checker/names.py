"""Names as values, and the rules about where a path begins."""

from topaz.compiler.checker import library_types, types
from topaz.compiler.checker.annotations import is_built_in_type, report_not_exported
from topaz.compiler.checker.context import KEEP, REPORT, Context, HolePolicy, infers
from topaz.compiler.checker.joins import unsolved
from topaz.compiler.checker.latitude import Latitude
from topaz.compiler.checker.relations import solve
from topaz.compiler.checker.symbols import Binding, Namespace, nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import (
    ERROR,
    HAS_HOLE,
    HAS_UNKNOWN,
    UNKNOWN,
    Function,
    Nominal,
    NominalKind,
    Protocol,
    Type,
)
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code
from topaz.runtime import library

CONSTRUCTORS = ("Some", "Ok", "Err")


def is_unshadowed(cx: Context, node: tree.Expr) -> bool:
    """Whether the node is a name that may head a construction or a static call."""
    return isinstance(node, tree.Name) and cx.scope.value(node.text) is None


def head_nominal(cx: Context, node: tree.Expr, kind: NominalKind) -> Nominal | None:
    nominal = cx.nominals.get(node.text) if isinstance(node, tree.Name) and is_unshadowed(cx, node) else None
    if nominal is None or nominal.kind != kind:
        return None
    cx.mention(node, nominal.module, nominal.declaration.name)
    return nominal


def note_use(cx: Context, node: tree.Name, binding: Binding) -> bool:
    """False if the name is used too early, which is then reported."""
    cx.facts.names[node] = binding
    if binding in cx.unreached_here:
        cx.facts.faults[node] = (Code.UNBOUND_NAME, f"`{node.text}` is used before its declaration has run")
    if not cx.immediate or binding.item is None or binding.module is not cx.module or binding.kind == "const":
        return True
    if binding.item < cx.item:
        return True
    if not cx.reported_early_use:
        cx.reported_early_use = True
        _report_early_use(cx, node, binding)
    return False


def _report_early_use(cx: Context, node: tree.Name, binding: Binding) -> None:
    statement = cx.module.program.items[cx.item]
    line = cx.module.source.line_number(binding.name.lo)
    if binding.item == cx.item:
        message = f"`{node.text}` is used in its own initialiser"
        advice = "the name has no value until its statement has run; for recursion, declare a `function`"
    else:
        message = f"`{node.text}` is used before its declaration on line {line}"
        advice = "the top level runs in order, and functions are not hoisted: move the declaration above this use"
    code = Code.UNBOUND_NAME
    if not cx.is_entry and isinstance(statement, tree.Let):
        code = Code.INITIALISER_ORDER
        declared = cx.module.source.text[statement.pattern.lo : statement.pattern.hi]
        message = f"the initialiser of `{declared}` uses `{node.text}`, which is not initialised until line {line}"
    cx.report(code, node, message, Topic.EARLY_USE, help=advice, binding=binding)


def look_up(cx: Context, node: tree.Name) -> Binding | Namespace | None:
    """A top-level `let` further down counts, but hides no built-in: `let input = input()` reads the input."""
    found = cx.scope.value(node.text)
    if found is None and node.text in cx.later_lets:
        if not library.static("", node.text):
            return cx.later_lets[node.text]
        if cx.immediate:
            cx.take_latitude(Latitude.HIDDEN_BUILT_IN, node)
    return found


def report_unbound(cx: Context, node: tree.Name) -> Type:
    name = node.text
    if name in cx.misplaced:
        return ERROR
    is_alias = any(name in scope.aliases for scope in cx.scope.outward())
    table = library.table(name)
    if name in cx.nominals or is_alias:
        message = f"`{name}` is a type, not a value"
    elif table and table.statics:
        message = f"`{name}` is a library namespace, not a value: it can only begin a call of one of its functions"
    elif name in cx.protocols:
        message = f"`{name}` is a protocol, not a value"
    else:
        message = f"`{name}` is a type, not a value" if is_built_in_type(name) else f"`{name}` is not defined"
    return cx.report(Code.UNBOUND_NAME, node, message, Topic.UNBOUND)


def report_namespace_as_value(cx: Context, node: tree.Name) -> Type:
    message = f"`{node.text}` is an imported namespace, not a value"
    return cx.report(Code.NAMESPACE_AS_VALUE, node, message, help=f"only `{node.text}.member` is allowed")


@infers(tree.Name)
def _name(cx: Context, node: tree.Name, hint: Type | None, policy: HolePolicy) -> Type:
    found = look_up(cx, node)
    if isinstance(found, Binding):
        return value_type(cx, node, found, hint) if note_use(cx, node, found) else ERROR
    if found:
        return report_namespace_as_value(cx, node)
    if node.text == "None":
        return empty_value(cx, node, "Option", hint, policy)
    member = library.static("", node.text)
    if member is None:
        return report_unbound(cx, node)
    cx.facts.built_ins[node] = member
    if node.text in CONSTRUCTORS:
        message = f"`{node.text}` is not a value: call it, as in `x => {node.text}(x)`"
        cx.facts.faults[node] = (Code.UNBOUND_NAME, message)
    return UNKNOWN if member.type_parameters else library_types.function_of(member).type


@infers(tree.Placeholder)
def _placeholder(cx: Context, node: tree.Placeholder, hint: Type | None, policy: HolePolicy) -> Type:
    if node in cx.facts.names:
        return cx.facts.names[node].type
    message = "`_` stands for a value only in the arguments of a pipeline stage, as in `v |> f(1, _)`"
    return cx.report(Code.TYPE_MISMATCH, node, message, Topic.STRAY_PLACEHOLDER)


def empty_value(cx: Context, node: tree.Expr, kind: types.Kind, hint: Type | None, policy: HolePolicy) -> Type:
    """The type of `None`, `[]`, `set {}` or `map {}`."""
    if kind == "Option" and hint and hint.flags & HAS_UNKNOWN and not hint.flags & HAS_HOLE:
        cx.take_latitude(Latitude.UNKNOWN_HINT, node)
    if hint and hint.kind == kind:
        return hint
    found = types.make(kind, tuple(types.new_hole() for _ in range(types.GENERICS[kind])))
    if policy is REPORT or (kind == "Option" and hint and not hint.loose):
        return unsolved(cx, node, found, hint)
    return found if policy is KEEP and kind in ("Option", "Array") else types.forget_holes(found)


def value_type(cx: Context, node: tree.Expr, binding: Binding, hint: Type | None) -> Type:
    function = binding.function
    if function is None or not (function.variables or binding.kind == "function"):
        return binding.type
    holes = {variable: types.new_hole() for variable in function.variables}
    found = types.substitute(function.type, holes)
    if holes and hint:
        solution: dict[Type, Type] = {}
        solve_from_hint(found, hint, solution)
        check_bounds(cx, node, function, [types.fill_holes(hole, solution) for hole in holes.values()])
        found = types.fill_holes(found, solution)
    return types.forget_holes(found)


def solve_from_hint(found: Type, hint: Type, solution: dict[Type, Type]) -> None:
    """The holes of an enclosing call say nothing, so they must not be taken for solutions."""
    solve(found, types.forget_holes(hint) if hint.flags & HAS_HOLE else hint, solution)


def conforms(cx: Context, type_: Type, protocol: Protocol) -> bool:
    if nominal := nominal_of(type_):
        return protocol in nominal.derived or (protocol in nominal.implemented and nominal.module is cx.module)
    return type_.loose or (type_.kind == "variable" and protocol in type_.variable.bounds)


def report_nonconformance(cx: Context, node: tree.Node, type_: Type, protocol: Protocol) -> Type:
    nominal = nominal_of(type_)
    if type_.kind == "variable":
        advice = f"give the type parameter a bound: `<{type_}: {protocol.name}>`"
    elif nominal is None:
        advice = "only a record, enum or newtype can conform; `==`, `<` and interpolation need no protocol"
    elif protocol.declaration or nominal.kind == "newtype":
        advice = f"write `impl {protocol.name}<{nominal.name}> {{ ... }}` in the module that declares the type"
    else:
        advice = f"add `derives {protocol.name}` to the declaration of `{nominal.name}`"
    message = f"`{types.widen(type_)}` does not conform to `{protocol.name}`"
    return cx.report(
        Code.MISSING_PROTOCOL_CONFORMANCE, node, message, Topic.MISSING_CONFORMANCE, help=advice, found=type_
    )


def check_bounds(cx: Context, node: tree.Node, function: Function, arguments: list[Type]) -> None:
    for variable, argument in zip(function.variables, arguments, strict=True):
        cx.facts.type_arguments.setdefault(variable, []).append(argument)
        for protocol in variable.variable.bounds:
            if not argument.loose and not conforms(cx, argument, protocol):
                report_nonconformance(cx, node, argument, protocol)
            elif (
                function.module is not cx.module
                and (nominal := nominal_of(argument))
                and protocol in nominal.implemented
            ):
                cx.take_latitude(Latitude.IMPL_ACROSS_MODULES, node, (argument,))


def namespace_of(cx: Context, node: tree.Member) -> Namespace | None:
    """The module, if the node is `namespace.member`."""
    if node.optional or node.piped or not isinstance(node.receiver, tree.Name):
        return None
    found = cx.scope.value(node.receiver.text)
    return found if isinstance(found, Namespace) else None


def namespace_value(cx: Context, node: tree.Member, namespace: Namespace) -> Binding | None:
    name = node.name.text
    binding = namespace.values.get(name)
    let = binding.declaration if binding else None
    is_plain_let = isinstance(let, tree.Let) and not let.mutable and isinstance(let.pattern, tree.NamePattern)
    if name not in namespace.exported and not (cx.in_field_default and is_plain_let):
        report_not_exported(cx, namespace, node.name)
        return None
    if binding is None:
        advice = f"import it by name to build or match one: `import {namespace.module.identity} {{ {name} }}`"
        cx.report(Code.WRONG_MEMBER_KIND, node.name, f"`{name}` is a type, not a value", help=advice)
        return None
    cx.facts.names[node] = binding
    return binding


def immutable_root(cx: Context, path: tree.Expr) -> tree.Name | None:
    """The name that the path begins at, unless that is a `let mut` or is undefined."""
    while True:
        if isinstance(path, tree.Member):
            path = path.receiver
        elif isinstance(path, tree.Index):
            path = path.array
        elif isinstance(path, tree.Paren):
            path = path.inner
        else:
            break
    found = look_up(cx, path) if isinstance(path, tree.Name) else None
    if found is None or (isinstance(found, Binding) and found.kind == "mut"):
        return None
    assert isinstance(path, tree.Name)
    return path


_DESCRIPTIONS = {
    "const": "it is a constant",
    "function": "it is a function",
    "parameter": "parameters are immutable",
    "pattern": "names that a pattern binds are immutable",
    "loop": "loop variables are immutable",
    "using": "a `using` binding is immutable",
    "let": "it is not declared with `let mut`",
}


def report_immutable(cx: Context, root: tree.Name, action: str, topic: Topic) -> None:
    found = look_up(cx, root)
    binding = found if isinstance(found, Binding) else None
    reason = _DESCRIPTIONS[binding.kind] if binding and binding.module is cx.module else "it is imported"
    cx.report(Code.IMMUTABLE_ASSIGNMENT, root, f"cannot {action} `{root.text}`: {reason}", topic, binding=binding)
