"""What some library members demand of their types, beyond their signatures."""

from topaz.compiler.checker.arguments import Applied, argument_value
from topaz.compiler.checker.capabilities import COMPARABLE, DECODABLE, ENCODABLE, ORDERABLE, obstacle
from topaz.compiler.checker.context import Context
from topaz.compiler.checker.latitude import Latitude
from topaz.compiler.checker.symbols import BUILT_IN_PROTOCOLS, nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import Type, parts_of
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Code
from topaz.runtime.library.declare import Member


def check_gates(cx: Context, node: tree.Call, member: Member, applied: Applied, receiver: list[Type]) -> bool:
    """`receiver` has the receiver's type arguments. False if something was reported."""
    name, before = member.qualified_name, len(cx.session.problems)
    if name in ("Array.sort", "Array.sorted"):
        _orderable(cx, node, receiver[0], "elements")
        if receiver[0].loose:
            cx.take_latitude(Latitude.UNKNOWN_SORT, node)
    elif name in ("Array.sortBy", "Array.sortedBy"):
        _orderable(cx, node, applied.type_arguments[0], "keys")
    elif name in ("Set.of", "Map.new", "Map.ofEntries"):
        cx.gate_key(node, applied.type_arguments[0])
    elif name in ("Test.assertEq", "Test.assertNe"):
        if offender := obstacle(applied.type_arguments[0], COMPARABLE):
            message = f"`{name}` compares with `==`, and `{offender}` has no equality"
            cx.report(Code.NOT_COMPARABLE, node, message, Topic.NO_EQUALITY, found=offender)
    elif name == "JSON.stringify":
        _encodable(cx, node, applied)
    elif name in ("JSON.parseAs", "JSON.decode"):
        _decodable(cx, node, name, applied.type_arguments[0])
    return len(cx.session.problems) == before


def _because(whole: Type, offender: Type) -> str:
    return "" if offender is whole else f", because of the `{offender}` in it"


def _orderable(cx: Context, node: tree.Call, key: Type, role: str) -> None:
    if offender := obstacle(key, ORDERABLE):
        message = f"cannot sort by {role} of type `{key}`: it has no order{_because(key, offender)}"
        cx.report(Code.NOT_COMPARABLE, node, message, Topic.NOT_SORTABLE, found=key, wanted=offender)


def _encodable(cx: Context, node: tree.Call, applied: Applied) -> None:
    found = applied.type_arguments[0]
    if found.kind == "variable" and BUILT_IN_PROTOCOLS["JSON"] in found.variable.bounds:
        return
    offender = obstacle(found, ENCODABLE)
    is_echo = any(cx.facts.types[argument_value(argument)].has_error for argument in node.arguments)
    if offender and not is_echo:
        message = f"`{found}` has no JSON form{_because(found, offender)}"
        if offender.is_unknown:
            message = "the type of this value is not fully known, so it has no JSON form"
        cx.report(Code.NOT_JSON_ENCODABLE, node, message, Topic.NOT_JSON, found=found, wanted=offender)


def _decodable(cx: Context, node: tree.Call, name: str, wanted: Type) -> None:
    if not node.type_arguments:
        message = f"`{name}` needs its type written at the call, as in `{name}<Row>(...)`"
        cx.report(Code.NOT_JSON_DECODABLE, node, message, Topic.JSON_TYPE_ARGUMENT)
        return
    written = [part for part in descendants(node.type_arguments[0]) if isinstance(part, tree.NamedType)]
    aliases = [cx.facts.aliases[part] for part in written if part in cx.facts.aliases]
    # A type parameter counts even as the argument of a type that makes no use of it.
    offender = obstacle(wanted, DECODABLE) or next((part for part in parts_of(wanted) if part.kind == "variable"), None)
    if local := next((alias for alias in aliases if alias.scope.parent), None):
        message = f"`{name}` cannot use the alias `{local.name}`, which is declared in a block"
        cx.report(Code.NOT_JSON_DECODABLE, node, message, help="declare the alias at the top level")
    elif offender and not wanted.has_error:
        reason = f": `{offender}` is recursive" if nominal_of(offender) else _because(wanted, offender)
        message = f"`{wanted}` cannot be decoded from JSON{reason}"
        cx.report(Code.NOT_JSON_DECODABLE, node, message, Topic.NOT_JSON, found=wanted, wanted=offender)
