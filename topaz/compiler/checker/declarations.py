"""Records, enums and newtypes."""

from topaz.compiler.checker.annotations import declare_variables, is_built_in_type, resolve_listed
from topaz.compiler.checker.context import Context, checks
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import Nominal, NominalKind, Type
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

_KINDS: dict[type, NominalKind] = {tree.RecordDecl: "record", tree.EnumDecl: "enum", tree.NewtypeDecl: "newtype"}


def declare_nominals(cx: Context) -> list[Nominal]:
    """Only their names, so that their parts may mention any of them."""
    declared = []
    for item in cx.module.program.items:
        if isinstance(item, tree.RecordDecl | tree.EnumDecl | tree.NewtypeDecl):
            nominal = cx.facts.nominals[item] = Nominal(_KINDS[type(item)], item, cx.module)
            if is_built_in_type(nominal.name):
                message = f"`{nominal.name}` is the name of a built-in type"
                cx.report(Code.MALFORMED_TYPE, item.name, message, Topic.BUILT_IN_NAME, help="choose another name")
            cx.nominals[nominal.name] = cx.namespace.types[nominal.name] = nominal
            outer = cx.open_scope(item)
            nominal.variables = declare_variables(cx, item.type_parameters)
            cx.scope = outer
            declared.append(nominal)
    return declared


def define_nominal(cx: Context, nominal: Nominal) -> None:
    declaration = nominal.declaration
    cx.scope = cx.facts.scopes[declaration]
    if isinstance(declaration, tree.EnumDecl):
        for variant in declaration.variants:
            _define_variant(cx, nominal, variant)
    else:
        nominal.variant_names[nominal.name] = declaration.name
        if isinstance(declaration, tree.RecordDecl):
            nominal.variants[nominal.name] = _define_fields(cx, nominal, declaration)
        elif isinstance(declaration, tree.NewtypeDecl):
            nominal.variants[nominal.name] = (resolve_listed(cx, declaration.base),)
    cx.scope = cx.top


def _define_fields(cx: Context, record: Nominal, declaration: tree.RecordDecl) -> tuple[Type, ...]:
    parts = []
    for field in declaration.fields:
        name, found = field.name.text, resolve_listed(cx, field.type)
        if name in record.fields:
            cx.report(Code.REDECLARATION, field.name, f"`{record.name}` already has a field `{name}`")
        else:
            parts.append(found)
            record.fields[name], record.positions[name] = field, len(parts)
    return tuple(parts)


def _define_variant(cx: Context, enum: Nominal, variant: tree.Variant) -> None:
    name = variant.name
    payloads = tuple(resolve_listed(cx, payload) for payload in variant.payloads)
    if name.text in enum.variants:
        cx.report(Code.REDECLARATION, name, f"`{enum.name}` already has a variant `{name.text}`")
        return
    if name.text in ("Some", "None", "Ok", "Err"):
        message = f"a variant cannot be named `{name.text}`, which belongs to Option or Result"
        cx.report(Code.MALFORMED_TYPE, name, message, Topic.VARIANT_NAME, help="choose another name")
    if any(payload.kind == "union" and any(nominal_of(m, "enum") for m in payload.members) for payload in payloads):
        message = f"a payload of `{name.text}` is a union with an enum as a member"
        cx.report(Code.MALFORMED_TYPE, name, message, help="use an Option, or give each case its own variant")
    enum.variants[name.text], enum.variant_names[name.text] = payloads, name


def is_misplaced(cx: Context, name: tree.Ident, what: str) -> bool:
    if cx.scope is not cx.top:
        cx.misplaced.add(name.text)
        message = f"{what} may only be declared at the top level"
        cx.report(Code.MALFORMED_TYPE, name, message, Topic.NESTED_DECLARATION, help="move it out of the block")
    return cx.scope is not cx.top


@checks(tree.RecordDecl)
def _record(cx: Context, node: tree.RecordDecl) -> None:
    if is_misplaced(cx, node.name, "a record"):
        return
    record = cx.facts.nominals[node]
    cx.scope, cx.immediate, cx.in_field_default = cx.facts.scopes[node], False, True
    for name, field in record.fields.items():
        if field.default:
            cx.check(field.default, record.field_type(record.type, name))
    cx.scope, cx.in_field_default = cx.top, False


@checks(tree.EnumDecl, tree.NewtypeDecl)
def _other_nominal(cx: Context, node: tree.TypeDecl) -> None:
    is_misplaced(cx, node.name, "an enum" if isinstance(node, tree.EnumDecl) else "a newtype")


@checks(tree.AliasDecl, tree.Import)
def _already_declared(cx: Context, node: tree.Statement) -> None:
    """These take effect before the first statement of their block."""
