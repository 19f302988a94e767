"""What may be written at a place in the tree. Completion lists it; hover and signature help pick one by name."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from topaz.compiler.checker import library_types, types
from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.checker.symbols import BUILT_IN_PROTOCOLS, Alias, Binding, Namespace, Scope, nominal_of
from topaz.compiler.checker.types import UNKNOWN, Function, Nominal, Type
from topaz.compiler.syntax import tree
from topaz.runtime import library
from topaz.runtime.library.declare import Member
from topaz.tools.exports.comments import documentation
from topaz.tools.symbols.reading import Reading


class Kind(IntEnum):
    """LSP's `CompletionItemKind`."""

    METHOD = 2
    FUNCTION = 3
    FIELD = 5
    VARIABLE = 6
    CLASS = 7
    INTERFACE = 8
    MODULE = 9
    ENUM = 13
    KEYWORD = 14
    FOLDER = 19
    ENUM_MEMBER = 20
    CONSTANT = 21
    STRUCT = 22
    TYPE_PARAMETER = 25


@dataclass(frozen=True, slots=True)
class Offer:
    name: str
    kind: Kind
    type: Type | None = None
    doc: str = ""
    function: Function | None = None
    """Its `type` has the receiver's type arguments filled in; this has the parameters' names."""

    def parameters(self) -> list[str]:
        assert self.type and self.type.kind == "function"
        function = self.function or Function.of_type(self.type)
        labels = [f"{name}: " for name in function.names] or [""] * len(function.parameters)
        fixed = zip(labels, self.type.fixed_parameters, function.defaulted, strict=True)
        rest = [f"...{self.type.arguments[-2]}"] if self.type.is_variadic else []
        return [f"{label}{type_}{' = ...' if defaulted else ''}" for label, type_, defaulted in fixed] + rest

    def head(self) -> str:
        variables = ", ".join(map(str, self.function.variables)) if self.function else ""
        return f"{self.name}<{variables}>(" if variables else f"{self.name}("

    def signature(self) -> str:
        """Empty unless it can be called."""
        if self.type is None or self.type.kind != "function":
            return ""
        return f"{self.head()}{', '.join(self.parameters())}) -> {self.type.arguments[-1]}"


def offer_named(reading: Reading, path: list[tree.Node]) -> Offer | None:
    """For the value, or the member, that the path ends in."""
    name, parent = path[-1], path[-2]
    offers: Iterable[Offer] = ()
    if isinstance(name, tree.Name):
        if binding := reading.facts.names.get(name):
            return binding_offer(reading, name.text, binding)
        offers = values_in_scope(reading, path)
    elif isinstance(parent, tree.Member):
        offers = members(reading, parent)
    assert isinstance(name, tree.Name | tree.Ident)
    return next((offer for offer in offers if offer.name == name.text), None)


def binding_offer(reading: Reading, name: str, binding: Binding) -> Offer:
    function, declaration = binding.function, binding.declaration
    doc = documentation(binding.module.source, declaration.lo) if isinstance(declaration, tree.Exportable) else ""
    if binding.module.is_std and isinstance(declaration, tree.FunctionDecl) and not doc:
        # Most of `std` only forwards to the library, which has the text.
        tail = declaration.body.tail
        plan = reading.facts.calls.get(tail) if isinstance(tail, tree.Call) else None
        doc = plan.member.doc if isinstance(plan, LibraryCall) and plan.member.name == binding.name.text else ""
    kind = {"function": Kind.FUNCTION, "const": Kind.CONSTANT}.get(binding.kind, Kind.VARIABLE)
    return Offer(name, kind, function.type if function else binding.type, doc, function)


def type_offer(name: str, declared: Nominal | Alias) -> Offer:
    doc = documentation(declared.module.source, declared.declaration.lo)
    if isinstance(declared, Alias):
        return Offer(name, Kind.CLASS, doc=doc)
    if declared.kind == "newtype":
        return Offer(name, Kind.CLASS, types.function(declared.variants[declared.name], declared.type), doc)
    return Offer(name, Kind.ENUM if declared.kind == "enum" else Kind.STRUCT, doc=doc)


def _library_offer(member: Member, receiver: Type = UNKNOWN) -> Offer:
    function = library_types.function_of(member)
    known = library_types.receiver_variables(function, receiver)
    if member.role in ("property", "constant"):
        kind = Kind.FIELD if member.role == "property" else Kind.CONSTANT
        return Offer(member.name, kind, types.substitute(function.result or UNKNOWN, known), member.doc)
    kind = Kind.METHOD if member.role == "method" else Kind.FUNCTION
    return Offer(member.name, kind, types.substitute(function.type, known), member.doc, function)


def _statics(namespace: str) -> Iterator[Offer]:
    table = library.table(namespace)
    return map(_library_offer, table.statics.values() if table else ())


def exports(reading: Reading, namespace: Namespace, *, values: bool, type_names: bool) -> Iterator[Offer]:
    for name in sorted(namespace.exported):
        if values and name in namespace.values:
            yield binding_offer(reading, name, namespace.values[name])
        elif type_names and name in namespace.types:
            yield type_offer(name, namespace.types[name])


def scope_at(reading: Reading, path: list[tree.Node]) -> Scope:
    scopes, offset = reading.facts.scopes, path[-1].lo
    scope = scopes[path[0]]
    for node, inner in pairwise(path):
        if isinstance(node, tree.Comprehension):
            for clause in node.clauses:
                scope = scopes.get(clause, scope) if clause.hi <= offset else scope
        elif isinstance(node, tree.For | tree.Using):
            scope = scopes.get(node, scope) if inner is node.body else scope
        elif not isinstance(node, tree.ForClause):
            scope = scopes.get(node, scope)
    return scope


def nominals_in_scope(reading: Reading) -> dict[str, Nominal]:
    namespaces, entry = reading.facts.namespaces, reading.entry
    named = dict(namespaces[entry].types)
    for item in entry.imports:
        module = reading.module(item)
        for selected in item.names or ():
            if module and selected.name.text in namespaces[module].types:
                named[(selected.alias or selected.name).text] = namespaces[module].types[selected.name.text]
    return {name: found for name, found in named.items() if isinstance(found, Nominal)}


def protocols_in_scope(reading: Reading) -> Iterator[Offer]:
    yield from (Offer(name, Kind.INTERFACE) for name in BUILT_IN_PROTOCOLS)
    for item in reading.entry.program.items:
        if isinstance(item, tree.ProtocolDecl):
            yield Offer(item.name.text, Kind.INTERFACE, doc=documentation(reading.entry.source, item.lo))


def values_in_scope(reading: Reading, path: list[tree.Node]) -> Iterator[Offer]:
    """Innermost first, so that the first of a name is the one that counts."""
    offset = path[-1].lo
    runs_later = any(isinstance(node, tree.FunctionDecl | tree.Lambda) for node in path)
    for scope in scope_at(reading, path).outward():
        for name, found in scope.values.items():
            if isinstance(found, Namespace):
                yield Offer(name, Kind.MODULE)
                continue
            is_ahead = found.module is reading.entry and found.kind in ("let", "mut") and found.declaration.hi > offset
            if not is_ahead or (runs_later and scope.parent is None):
                yield binding_offer(reading, name, found)
    yield from (type_offer(name, nominal) for name, nominal in nominals_in_scope(reading).items())
    yield from _statics("")
    yield Offer("None", Kind.ENUM_MEMBER)
    yield from (Offer(name, Kind.MODULE) for name in library.TABLE_NAMES if name and any(_statics(name)))
    yield from protocols_in_scope(reading)


def types_in_scope(reading: Reading, path: list[tree.Node]) -> Iterator[Offer]:
    for scope in scope_at(reading, path).outward():
        yield from (Offer(name, Kind.TYPE_PARAMETER) for name in scope.variables)
        yield from (type_offer(name, alias) for name, alias in scope.aliases.items())
        yield from (Offer(name, Kind.MODULE) for name, found in scope.values.items() if isinstance(found, Namespace))
    yield from (type_offer(name, nominal) for name, nominal in nominals_in_scope(reading).items())
    yield from (Offer(name, Kind.CLASS) for name in (*types.PRIMITIVES, *types.GENERICS, *sorted(types.LIBRARY_TYPES)))


def members(reading: Reading, access: tree.Member) -> Iterator[Offer]:
    head = access.receiver
    if isinstance(head, tree.Name) and head not in reading.facts.names:
        return _members_of_head(reading, head.text)
    receiver = reading.facts.types.get(head, UNKNOWN)
    if access.optional:
        receiver = receiver.arguments[0] if receiver.kind == "Option" else types.without_null(receiver) or UNKNOWN
    first, *others = (list(members_of_value(reading, alternative)) for alternative in receiver.members)
    return (offer for offer in first if all(offer.name in (one.name for one in other) for other in others))


def _members_of_head(reading: Reading, name: str) -> Iterator[Offer]:
    """The name is no value: it is a module, an enum, a library namespace or a protocol."""
    facts, program = reading.facts, reading.entry.program
    imported, nominal = facts.scopes[program].values.get(name), nominals_in_scope(reading).get(name)
    if isinstance(imported, Namespace):
        yield from exports(reading, imported, values=True, type_names=False)
    elif nominal:
        yield from variants(nominal, nominal.type)
    else:
        yield from _statics(name)
        for method in BUILT_IN_PROTOCOLS[name].methods.values() if name in BUILT_IN_PROTOCOLS else ():
            yield Offer(method.name, Kind.METHOD, method.type)
        for item in program.items:
            for signature in item.methods if isinstance(item, tree.ProtocolDecl) and item.name.text == name else ():
                parameters = tuple(facts.types.get(parameter, UNKNOWN) for parameter in signature.parameters)
                result = facts.types.get(signature.result or signature, UNKNOWN)
                doc = documentation(reading.entry.source, signature.lo)
                yield Offer(signature.name.text, Kind.METHOD, types.function(parameters, result), doc)


def variants(enum: Nominal, instance: Type) -> Iterator[Offer]:
    for name in enum.variants if enum.kind == "enum" else ():
        payloads = enum.parts(instance, name)
        doc = documentation(enum.module.source, enum.variant_names[name].lo)
        yield Offer(name, Kind.ENUM_MEMBER, types.function(payloads, instance) if payloads else instance, doc)


def members_of_value(reading: Reading, receiver: Type) -> Iterator[Offer]:
    if receiver.kind == "structural":
        yield from (Offer(name, Kind.FIELD, type_) for name, type_ in receiver.fields.items())
    elif nominal := nominal_of(receiver):
        source = nominal.module.source
        for name, field in nominal.fields.items():
            yield Offer(name, Kind.FIELD, nominal.field_type(receiver, name), documentation(source, field.lo))
        for name, method in nominal.methods.items():
            if method.declaration and (method.declaration.exported or nominal.module is reading.entry):
                yield Offer(name, Kind.METHOD, method.type, documentation(source, method.declaration.lo), method)
        if nominal.kind == "newtype":
            yield Offer("value", Kind.METHOD, types.function([], nominal.parts(receiver)[0]), "The wrapped value.")
    elif table := library.table(types.widen(receiver).kind):
        yield from (_library_offer(member, receiver) for member in table.members.values())
