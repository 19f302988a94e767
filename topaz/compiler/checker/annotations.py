"""Written types, and the aliases among them."""

from topaz.compiler.checker import types
from topaz.compiler.checker.context import Context
from topaz.compiler.checker.symbols import Alias, Namespace, Scope, new_variable
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import ERROR, GENERICS, LIBRARY_TYPES, PRIMITIVES, Nominal, Type
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.tokens import KEYWORDS
from topaz.diagnostics import Code
from topaz.runtime.values import INT_MAX
from topaz.text import counted


def is_built_in_type(name: str) -> bool:
    return name in PRIMITIVES or name in GENERICS or name in LIBRARY_TYPES


def literal_type(cx: Context, node: tree.Literal) -> Type:
    if isinstance(node, tree.IntLiteral):
        if node.value > INT_MAX:
            advice = f'for the least int write `-{INT_MAX} - 1`; for larger numbers use `BigInt.parse("...", 10)`'
            return cx.report(Code.MALFORMED_TYPE, node, f"an integer literal may be at most {INT_MAX}", help=advice)
        return types.literal(types.INT, str(node.value), node.value)
    if isinstance(node, tree.StringLiteral):
        return types.literal(types.STRING, f'"{node.raw}"', node.value)
    if isinstance(node, tree.FloatLiteral):
        return types.literal(types.FLOAT, node.text, node.value)
    if isinstance(node, tree.BoolLiteral):
        return types.TRUE if node.value else types.FALSE
    return types.NULL if isinstance(node, tree.NullLiteral) else types.UNIT


def resolve_type(cx: Context, node: tree.TypeExpr) -> Type:
    found = cx.facts.types[node] = types.unlisted(resolve_listed(cx, node))
    return found


def resolve_listed(cx: Context, node: tree.TypeExpr) -> Type:
    """Keeps the written order of each structural record's fields."""
    if isinstance(node, tree.NamedType):
        found = cx.facts.types[node] = _named(cx, node)
        return found
    if isinstance(node, tree.UnionType):
        return types.union([resolve_listed(cx, member) for member in node.members])
    if isinstance(node, tree.RecordType):
        return _record(cx, node)
    if isinstance(node, tree.FunctionType):
        parameters = [resolve_listed(cx, parameter.type) for parameter in node.parameters]
        result = resolve_listed(cx, node.result)
        if any(parameter.variadic for parameter in node.parameters[:-1]):
            return cx.report(Code.VARIADIC_POSITION, node, "a variadic parameter must be the last one")
        return types.function(parameters, result, bool(parameters) and node.parameters[-1].variadic)
    assert isinstance(node, tree.LiteralType)
    return literal_type(cx, node.literal)


def _record(cx: Context, node: tree.RecordType) -> Type:
    fields: dict[str, Type] = {}
    for field in node.fields:
        if field.name.text in fields:
            cx.report(Code.MALFORMED_TYPE, field.name, f"this record type already has a field `{field.name.text}`")
        fields.setdefault(field.name.text, resolve_listed(cx, field.type))
    return types.listed_structural(fields)


def _named(cx: Context, node: tree.NamedType) -> Type:
    name = node.name.text
    arguments = tuple([resolve_listed(cx, argument) for argument in node.arguments])
    if node.namespace:
        declared = _qualified(cx, node.namespace, node.name)
        return _declared(cx, node, declared, arguments) if declared else ERROR
    scopes = cx.scope.outward()
    for scope in scopes:
        if name in scope.variables:
            return scope.variables[name] if _takes(cx, node, 0) else ERROR
    if is_built_in_type(name):
        if not _takes(cx, node, GENERICS.get(name, 0)):
            return ERROR
        if name in ("Map", "Set"):
            cx.gate_key(node.name, types.unlisted(arguments[0]))
        return PRIMITIVES.get(name) or types.make(types.KINDS[name], arguments)
    declared = cx.nominals.get(name) or next((scope.aliases[name] for scope in scopes if name in scope.aliases), None)
    if declared:
        return _declared(cx, node, declared, arguments)
    return ERROR if name in cx.misplaced else types.make("undeclared", arguments, name)


def _takes(cx: Context, node: tree.NamedType, count: int) -> bool:
    given = len(node.arguments)
    if given != count:
        takes = counted(count, "type argument") if count else "no type arguments"
        message = f"`{node.name.text}` takes {takes}, but {given} {'was' if given == 1 else 'were'} given"
        cx.report(Code.MALFORMED_TYPE, node.name, message, Topic.TYPE_ARGUMENT_COUNT)
    return given == count


def _qualified(cx: Context, head: tree.Ident, name: tree.Ident) -> Nominal | Alias | None:
    namespace = cx.scope.value(head.text)
    if not isinstance(namespace, Namespace):
        cx.report(Code.WRONG_MEMBER_KIND, head, f"`{head.text}` is not an imported namespace")
    elif name.text not in namespace.exported:
        report_not_exported(cx, namespace, name)
    elif name.text not in namespace.types:
        cx.report(Code.WRONG_MEMBER_KIND, name, f"`{head.text}.{name.text}` is a value, not a type")
    else:
        return namespace.types[name.text]
    return None


def report_not_exported(cx: Context, namespace: Namespace, name: tree.Ident) -> Type:
    if name.text in KEYWORDS:
        return cx.report(Code.WRONG_MEMBER_KIND, name, f"`{name.text}` is a keyword, so no module can export it")
    message = f"module `{namespace.module.identity}` does not export `{name.text}`"
    is_private = not namespace.module.is_std and (name.text in namespace.values or name.text in namespace.types)
    advice = "write `export` before its declaration" if is_private else ""
    return cx.report(Code.NOT_EXPORTED, name, message, help=advice, names=tuple(sorted(namespace.exported)))


def _declared(cx: Context, node: tree.NamedType, declared: Nominal | Alias, arguments: tuple[Type, ...]) -> Type:
    cx.mention(node.name, declared.module, declared.declaration.name)
    if not _takes(cx, node, len(declared.declaration.type_parameters)):
        return ERROR
    if isinstance(declared, Nominal):
        return types.make("nominal", arguments, declared)
    cx.facts.aliases[node] = declared
    if declared.resolving:
        advice = "only a `record`, `enum` or `newtype` can be recursive; declare one of those instead"
        return cx.report(Code.ALIAS_CYCLE, node, f"the type alias `{declared.name}` refers to itself", help=advice)
    body = alias_body(cx, declared)
    return types.substitute(body, dict(zip(declared.variables, arguments, strict=True)))


def declare_variables(cx: Context, names: list[tree.Ident]) -> tuple[Type, ...]:
    """Puts type parameters into the scope in hand."""
    variables = tuple(new_variable(name.text) for name in names)
    for name, variable in zip(names, variables, strict=True):
        if cx.scope.variables.setdefault(name.text, variable) is not variable:
            cx.report(Code.MALFORMED_TYPE, name, f"the type parameter `{name.text}` is declared twice")
    return variables


def declare_aliases(cx: Context, statements: list[tree.Statement]) -> list[Alias]:
    declared = []
    for statement in statements:
        if isinstance(statement, tree.AliasDecl):
            alias = Alias(statement, cx.scope, cx.module)
            if cx.scope.aliases.setdefault(alias.name, alias) is not alias:
                cx.report(Code.REDECLARATION, statement.name, f"the type `{alias.name}` is already declared here")
            declared.append(alias)
    return declared


def alias_body(cx: Context, alias: Alias) -> Type:
    if alias.body is None:
        user, cx.scope = cx.scope, Scope(alias.scope)
        alias.resolving = True
        alias.variables = declare_variables(cx, alias.declaration.type_parameters)
        alias.body = resolve_listed(cx, alias.declaration.type)
        alias.resolving = False
        cx.scope = user
    return alias.body
