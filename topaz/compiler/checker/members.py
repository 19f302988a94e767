"""`a.m` and `a?.m`."""

from collections.abc import Callable

from topaz.compiler.checker import library_types, types
from topaz.compiler.checker.context import Context, HolePolicy, infers
from topaz.compiler.checker.facts import Construction, DynamicMember, Expansion, Field, LibraryMember
from topaz.compiler.checker.literals import instance_from_hint
from topaz.compiler.checker.names import (
    head_nominal,
    immutable_root,
    is_unshadowed,
    namespace_of,
    namespace_value,
    report_immutable,
    value_type,
)
from topaz.compiler.checker.operators import present_type
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import LIBRARY_TYPES, UNKNOWN, Nominal, Type
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code
from topaz.runtime import library
from topaz.runtime.library.declare import Member
from topaz.text import counted

_OPEN_LIBRARY_TYPES = LIBRARY_TYPES - {"File", "template"}


def library_static(cx: Context, node: tree.Member) -> Member | None:
    """The member, if the node is `Namespace.member` of the library."""
    if node.optional or node.piped or not isinstance(node.receiver, tree.Name) or not is_unshadowed(cx, node.receiver):
        return None
    return None if node.receiver.text in cx.later_lets else library.static(node.receiver.text, node.name.text)


def enum_head(cx: Context, node: tree.Member) -> Nominal | None:
    return None if node.optional or node.piped else head_nominal(cx, node.receiver, "enum")


def has_variant(cx: Context, whole: tree.Expr, enum: Nominal, name: tree.Ident) -> bool:
    if name.text not in enum.variants:
        message = f"`{enum.name}` has no variant `{name.text}`"
        cx.report(
            Code.UNKNOWN_MEMBER, whole, message, Topic.UNKNOWN_VARIANT, found=enum.type, names=tuple(enum.variants)
        )
        return False
    mention_variant(cx, enum, name)
    return True


def mention_variant(cx: Context, enum: Nominal, name: tree.Ident) -> None:
    cx.mention(name, enum.module, enum.variant_names[name.text])


@infers(tree.Member)
def _member(cx: Context, node: tree.Member, hint: Type | None, policy: HolePolicy) -> Type:
    if isinstance(node.receiver, tree.Name):
        if namespace := namespace_of(cx, node):
            binding = namespace_value(cx, node, namespace)
            return value_type(cx, node, binding, hint) if binding else UNKNOWN
        if enum := enum_head(cx, node):
            return _bare_variant(cx, node, enum, hint)
        if (constant := library_static(cx, node)) and constant.role == "constant":
            cx.facts.members[node] = LibraryMember(constant)
            return library_types.member_type(constant, UNKNOWN)
    if node.optional:
        return through_option(cx, node, node, lambda access: (access, cx.infer(access)))
    return read_member(cx, node, cx.infer(node.receiver), node)


def _bare_variant(cx: Context, node: tree.Member, enum: Nominal, hint: Type | None) -> Type:
    name = node.name.text
    if not has_variant(cx, node, enum, node.name):
        return UNKNOWN
    if payloads := enum.variants[name]:
        message = f"`{enum.name}.{name}` takes {counted(len(payloads), 'value')}, and is not a function value"
        advice = f"call it, as in `{enum.name}.{name}({', '.join(map(str, payloads))})`, or wrap it in a lambda"
        return cx.report(Code.ARITY, node, message, Topic.UNCALLED_VARIANT, help=advice)
    cx.facts.members[node] = Construction(enum, name, [])
    return instance_from_hint(cx, node, enum, hint)


def through_option(
    cx: Context, whole: tree.Expr, node: tree.Member, use: Callable[[tree.Member], tuple[tree.Expr, Type]]
) -> Type:
    """Checks `a?.m` or its call. `use` gets the plain access `_.m`; it gives what it built on that, and the type."""
    subject = cx.infer(node.receiver)
    binding = cx.temporary(node.receiver, present_type(cx, whole, "?.", subject))
    payload = tree.Placeholder(node.receiver.lo, node.receiver.hi)
    cx.facts.names[payload] = binding
    cx.optional_receivers[payload] = node.receiver
    immediate, cx.immediate = cx.immediate, False
    body, found = use(tree.Member(node.lo, node.hi, payload, node.name, False, False))
    cx.immediate = immediate
    cx.facts.types[body] = found
    cx.facts.expansions[whole] = Expansion(node.receiver, binding, body)
    if subject.kind == "Option":
        if found.kind == "union" and any(member.kind == "Option" for member in found.members):
            cx.distrust(whole, f"`?.` does not wrap the Option in `{found}`, though the type says that it does")
        return found if found.kind == "Option" else types.generic("Option", found)
    return binding.type if binding.type.kind == "unknown" else types.union([found, types.NULL])


def dynamic_member(cx: Context, node: tree.Member) -> None:
    root = immutable_root(cx, cx.optional_receivers.get(node.receiver, node.receiver))
    cx.facts.members[node] = DynamicMember(root.text if root else None)


def may_mutate(cx: Context, node: tree.Member) -> bool:
    """Judges a mutator's receiver. False if it is refused at run time, as it is when reached through `?.`."""
    if node.receiver in cx.optional_receivers:
        return immutable_root(cx, cx.optional_receivers[node.receiver]) is None
    if root := immutable_root(cx, node.receiver):
        report_immutable(cx, root, f"call `{node.name.text}` through", Topic.IMMUTABLE_MUTATED)
    return True


def field_of(receiver: Type, name: str) -> tuple[int, Type] | None:
    """The position and type of a record's field."""
    if receiver.kind == "structural" and name in receiver.field_names:
        position = receiver.field_names.index(name)
        return position + 1, receiver.arguments[position]
    record = nominal_of(receiver, "record")
    return (record.positions[name], record.field_type(receiver, name)) if record and name in record.fields else None


def known_member_type(receiver: Type, name: str) -> Type | None:
    if member := library_types.member_of(receiver, name):
        return library_types.member_type(member, receiver)
    if name == "value" and (newtype := nominal_of(receiver, "newtype")):
        return types.function([], newtype.parts(receiver)[0])
    field = field_of(receiver, name)
    return field[1] if field else None


def _hides_its_members(receiver: Type) -> bool:
    return receiver.is_unknown or receiver.kind in _OPEN_LIBRARY_TYPES or nominal_of(receiver, "enum") is not None


def read_member(cx: Context, node: tree.Member, receiver: Type, blamed: tree.Node) -> Type:
    """`blamed` is the whole access if it is only read, and its name if it is called."""
    name = node.name.text
    if field := field_of(receiver, name):
        if record := nominal_of(receiver):
            cx.mention(node.name, record.module, record.fields[name].name)
        cx.facts.members[node] = Field(field[0])
        return field[1]
    dynamic_member(cx, node)
    member = library_types.member_of(receiver, name)
    if member and (not member.mutates or may_mutate(cx, node)):
        cx.facts.members[node] = LibraryMember(member)
    if found := known_member_type(receiver, name):
        return found
    if receiver.kind == "union" or receiver.is_rigid:
        return _member_of_each(cx, node, receiver, blamed)
    return (
        types.unknown_from(receiver) if _hides_its_members(receiver) else report_no_member(cx, node, receiver, blamed)
    )


def report_no_member(
    cx: Context, node: tree.Member, receiver: Type, blamed: tree.Node, lacking: Type | None = None
) -> Type:
    name, shown = node.name.text, types.widen(receiver)
    message = f"`{shown}` has no member `{name}`"
    nominal = nominal_of(receiver)
    if lacking:
        message += f", because `{types.widen(lacking)}` has none"
    elif nominal and name in nominal.methods:
        message = f"the method `{name}` of `{shown}` can only be called directly, as in `.{name}(...)`"
    return cx.report(
        Code.UNKNOWN_MEMBER, blamed, message, Topic.UNKNOWN_MEMBER, found=shown, wanted=lacking, names=(name,)
    )


def _member_of_each(cx: Context, node: tree.Member, receiver: Type, blamed: tree.Node) -> Type:
    name, found, mutates = node.name.text, [], False
    for alternative in receiver.members:
        nominal = nominal_of(alternative)
        if alternative.is_rigid:
            found.append(types.new_projection(f"{alternative}.{name}"))
        elif known := known_member_type(alternative, name):
            found.append(known)
            member = library_types.member_of(alternative, name)
            mutates |= member is not None and member.mutates
        elif _hides_its_members(alternative) or (nominal and (nominal.kind == "record" or name in nominal.methods)):
            found.append(UNKNOWN)
        elif not receiver.loose:
            return report_no_member(cx, node, receiver, blamed, alternative)
    if mutates:
        may_mutate(cx, node)
    return types.union(found) if any(alternative.is_rigid for alternative in receiver.members) else UNKNOWN
