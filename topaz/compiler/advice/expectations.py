"""What the code around an expression takes it to be.

A draft shows what its author believes. `parseInt(text) ?? 0` expects an Option, and `parseInt(text) + 1` a number; each
gets the fix that makes the belief true.
"""

from collections.abc import Iterator

from topaz.compiler.advice.site import Site, called_member, kind_of
from topaz.compiler.advice.survey import plain
from topaz.compiler.checker.facts import FunctionCall, LibraryCall, MethodCall
from topaz.compiler.checker.library_types import function_of
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.types import UNKNOWN, Type
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants

_WRAPPER_MEMBERS = frozenset(
    """okor okorelse unwrap expect unwrapor unwraporelse unwrapordefault getor getorelse getordefault orelse valueor
    issome isnone isok iserr ispresent isnull isnil hasvalue andthen mapor maperr maperror ok issomeand copied cloned
    toresult getorthrow orelsethrow getornull""".split()  # noqa: SIM905
)
_TAKE_OPTIONAL_RESULTS = ("flatmap", "andthen", "filtermap", "mapnotnull", "compactmap")
_MOST_USES = 60


def is_wrapped(type_: Type) -> bool:
    return kind_of(type_) in ("Option", "Result", "nullable")


def destinations(site: Site, node: tree.Node, depth: int = 3) -> Iterator[tree.Node]:
    """The expressions whose parents use the node's value, past parentheses, branches and plain variables."""
    parent = site.parent(node)
    is_branch = isinstance(parent, tree.If) and node is not parent.condition
    is_arm = isinstance(node, tree.Arm) or (isinstance(parent, tree.Arm) and parent.body is node)
    is_plain_let = isinstance(parent, tree.Let) and not parent.annotation
    if parent and (isinstance(parent, tree.Paren | tree.Block) or is_branch or is_arm):
        yield from destinations(site, parent, depth)
    elif isinstance(parent, tree.Let) and is_plain_let and isinstance(parent.pattern, tree.NamePattern) and depth:
        binding = site.facts.definitions.get(parent.pattern.name)
        for use in site.survey.uses_of.get(binding, [])[:_MOST_USES] if binding else ():
            yield from destinations(site, use, depth - 1)
    else:
        yield node


def expected_type(site: Site, node: tree.Node) -> Type:
    """The declared type of the place that the node's parent puts it in."""
    parent = site.parent(node)
    if isinstance(parent, tree.Let | tree.Const) and parent.annotation:
        return site.type(parent.annotation)
    if isinstance(parent, tree.Assign):
        return site.type(parent.target if node is parent.value else parent.value)
    if isinstance(parent, tree.Return | tree.FunctionDecl):
        return site.returned_type(node)
    holder = site.parent(parent) if isinstance(parent, tree.FieldValue) else parent
    if isinstance(parent, tree.FieldValue) and isinstance(holder, tree.Update):
        record = nominal_of(site.type(holder), "record")
        has_field = record and parent.name.text in record.fields
        return record.field_type(site.type(holder), parent.name.text) if record and has_field else UNKNOWN
    plan = site.facts.calls.get(holder) if isinstance(holder, tree.Call) else None
    if isinstance(plan, FunctionCall | MethodCall | LibraryCall):
        function = function_of(plan.member) if isinstance(plan, LibraryCall) else plan.function
        slots = [slot for value, slot in plan.arguments if value is node and 0 <= slot < len(function.parameters)]
        return function.parameters[slots[0]] if slots else UNKNOWN
    return UNKNOWN


def is_taken_as_wrapped(site: Site, node: tree.Node, payload: Type = UNKNOWN) -> bool:
    """Whether some use treats the value as one that may be absent, or nothing uses it at all."""
    return site.is_statement(node) or any(_handles_absence(site, use, payload) for use in destinations(site, node))


def _handles_absence(site: Site, node: tree.Node, payload: Type) -> bool:
    parent = site.parent(node)
    if isinstance(parent, tree.Member):
        is_shared_name = parent.name.text in ("map", "flatMap") and payload.kind not in ("Array", "Set")
        return parent.optional or is_shared_name or plain(parent.name.text) in _WRAPPER_MEMBERS
    if isinstance(parent, tree.Binary) and parent.operator in ("==", "!="):
        other = parent.right if node is parent.left else parent.left
        return site.text(other) in ("null", "nil", "undefined", "None") or is_wrapped(site.type(other))
    if isinstance(parent, tree.Binary):
        return (parent.operator == "??" and node is parent.left) or parent.operator in ("&&", "||")
    if isinstance(parent, tree.Match | tree.Let):
        patterns = [arm.pattern for arm in parent.arms] if isinstance(parent, tree.Match) else [parent.pattern]
        if any(_is_about_absence(part) for pattern in patterns for part in descendants(pattern)):
            return True
    if isinstance(parent, tree.Lambda):
        call = site.parent(parent)
        return call is not None and plain(called_member(call)) in _TAKE_OPTIONAL_RESULTS
    is_tested = isinstance(parent, tree.If | tree.While) or (isinstance(parent, tree.Unary) and parent.operator == "!")
    return is_tested or isinstance(parent, tree.Propagate) or is_wrapped(expected_type(site, node))


def _is_about_absence(pattern: tree.Node) -> bool:
    is_wrapper = isinstance(pattern, tree.ConstructorPattern) and pattern.name.text in ("Some", "None", "Ok", "Err")
    return is_wrapper or isinstance(pattern, tree.NullLiteral)


def is_shown(site: Site, node: tree.Node) -> bool:
    """Whether the value is printed or put into text as it is."""
    for use in destinations(site, node):
        user = site.parent(use)
        is_joined = isinstance(user, tree.Binary) and "string" in (site.kind(user.left), site.kind(user.right))
        is_printed = isinstance(user, tree.Call) and site.text(user.callee) in ("print", "str", "console.log")
        if is_joined or is_printed or isinstance(user, tree.Interpolation):
            return True
    return False


def operations_on(site: Site, node: tree.Node) -> Iterator[tuple[str, Type]]:
    """Each operator that the value meets, with the type on its other side. Being stored counts as `=`."""
    for use in destinations(site, node):
        parent = site.parent(use)
        if isinstance(parent, tree.Binary):
            yield parent.operator, site.type(parent.right if use is parent.left else parent.left)
        elif isinstance(parent, tree.Index) and parent.index is use:
            yield "[]", site.type(use)
        elif not (wanted := expected_type(site, use)).is_unknown:
            yield "=", wanted
