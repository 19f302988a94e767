"""Typing a pattern against the value that it is tried on."""

from topaz.compiler.checker import types
from topaz.compiler.checker.annotations import literal_type, resolve_type
from topaz.compiler.checker.constants import range_bound
from topaz.compiler.checker.context import Context
from topaz.compiler.checker.literals import report_no_field
from topaz.compiler.checker.relations import is_plain, is_subtype, overlap
from topaz.compiler.checker.symbols import BindingKind, nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import UNKNOWN, Nominal, Type
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code
from topaz.text import counted

BUILT_IN_CONSTRUCTORS = {"Some": ("Option", 0), "None": ("Option", None), "Ok": ("Result", 0), "Err": ("Result", 1)}
"""The type of each, and which of that type's arguments is its payload."""

_Bound = dict[str, tuple[list[tree.Ident], Type]]
"""Each name that a pattern binds: where the alternatives write it, and its type."""


def bind_pattern(
    cx: Context,
    pattern: tree.Pattern,
    subject: Type,
    kind: BindingKind,
    declaration: tree.Node | None = None,
    *,
    is_arm: bool = False,
) -> bool:
    """Declares the pattern's names in the scope in hand. False if the pattern is wrong."""
    before = len(cx.session.problems)
    bound: _Bound = {}
    _Typer(cx).visit(pattern, subject, bound, is_arm)
    is_right = len(cx.session.problems) == before
    for names, found in bound.values():
        type_ = found if is_right and not subject.has_error else types.blamed_on_an_error(found)
        binding = cx.declare(names[0], kind, type_, declaration or pattern)
        cx.facts.definitions.update(dict.fromkeys(names, binding))
    return is_right


def note_undeclared_test(cx: Context, node: tree.Node, tested: list[Type]) -> None:
    """A test against a type that is declared nowhere passes the checker, and faults when it is tried."""
    if undeclared := next((part for part in tested if part.kind == "undeclared"), None):
        message = f"no type is named `{undeclared.undeclared_name}`, so a value cannot be tested against it"
        cx.facts.faults[node] = (Code.UNSUPPORTED_AT_RUN_TIME, message)


def _narrowed(subject: Type, tested: Type) -> Type:
    if subject.loose or tested.loose:
        return tested
    if is_subtype(subject, tested):
        return subject
    if subject.kind != "union" or is_subtype(tested, subject):
        return tested
    members = [_narrowed(member, tested) for member in subject.arguments if overlap(member, tested)]
    return types.union(members) if members else tested


class _Typer:
    def __init__(self, cx: Context) -> None:
        self.cx = cx

    def visit(self, node: tree.Pattern, subject: Type, bound: _Bound, is_arm: bool = False) -> None:
        cx = self.cx
        cx.facts.types[node] = subject
        if isinstance(node, tree.NamePattern):
            self.name(node, subject, bound, is_arm)
        elif isinstance(node, tree.ConstructorPattern):
            for argument, found in zip(node.arguments, self.payloads(node, subject), strict=True):
                self.visit(argument, found, bound)
        elif isinstance(node, tree.LiteralPattern):
            self.literal(node, subject)
        elif isinstance(node, tree.TypedPattern):
            tested = resolve_type(cx, node.type)
            if is_plain(subject) and is_plain(tested) and not overlap(subject, tested):
                self.impossible(node, subject)
            note_undeclared_test(cx, node, types.parts_of(tested))
            self.bind([node.name], _narrowed(subject, tested), bound)
        elif isinstance(node, tree.RecordPattern):
            fields = self.record(node, node.head, subject) if node.head else self.structural(node, subject)
            for field, found in zip(node.fields, fields, strict=True):
                self.visit(field.pattern, found, bound)
        elif isinstance(node, tree.ListPattern):
            self.array(node, subject, bound)
        elif isinstance(node, tree.OrPattern):
            self.alternatives(node, subject, bound, is_arm)
        elif isinstance(node, tree.RangePattern):
            self.range(node)

    def bind(self, names: list[tree.Ident], found: Type, bound: _Bound) -> None:
        if names[0].text in bound:
            self.cx.report(Code.REDECLARATION, names[0], f"this pattern binds `{names[0].text}` twice")
        else:
            bound[names[0].text] = (names, found)

    def impossible(self, node: tree.Pattern, subject: Type) -> Type:
        message = f"this pattern can never match a value of type `{subject}`"
        return self.cx.report(Code.TYPE_MISMATCH, node, message, Topic.IMPOSSIBLE_PATTERN, found=subject)

    def name(self, node: tree.NamePattern, subject: Type, bound: _Bound, is_arm: bool) -> None:
        enum = nominal_of(subject, "enum")
        if enum and node.name.text in enum.variants:
            self.variant(node, node.name, 0, enum, subject)
            return
        if enum and is_arm:
            self.no_variant(node, node.name, enum, f"to match anything write `_`, or `{node.name.text}: {subject}`")
        self.bind([node.name], subject, bound)

    def no_variant(self, node: tree.Pattern, name: tree.Ident, enum: Nominal, advice: str = "") -> None:
        message = f"`{enum.name}` has no variant `{name.text}`"
        names = tuple(enum.variants)
        self.cx.report(
            Code.TYPE_MISMATCH, node, message, Topic.PATTERN_VARIANT, help=advice, found=enum.type, names=names
        )

    def variant(self, node: tree.Pattern, name: tree.Ident, given: int, nominal: Nominal, subject: Type) -> list[Type]:
        variant = name.text if nominal.kind == "enum" else nominal.name
        self.cx.facts.nominals[node] = nominal
        self.cx.mention(name, nominal.module, nominal.variant_names[variant])
        payloads = nominal.parts(subject, variant)
        return payloads if self.has_count(node, name, len(payloads), given) else [UNKNOWN] * given

    def has_count(self, node: tree.Pattern, name: tree.Ident, count: int, given: int) -> bool:
        if count != given:
            shape = f"{name.text}({', '.join('_' * count)})" if count else name.text
            message = f"`{name.text}` holds {counted(count, 'value')}, but this pattern has {given}"
            self.cx.report(
                Code.ARITY, node, message, Topic.PATTERN_COUNT, help=f"write `{shape}`, naming what you need"
            )
        return count == given

    def payloads(self, node: tree.ConstructorPattern, subject: Type) -> list[Type]:
        name, given = node.name, len(node.arguments)
        unknown = [UNKNOWN] * given
        nominal, named = nominal_of(subject), self.cx.nominals.get(name.text)
        if name.text in BUILT_IN_CONSTRUCTORS:
            kind, position = BUILT_IN_CONSTRUCTORS[name.text]
            if not self.has_count(node, name, int(position is not None), given):
                return unknown
            found = self.inside(node, subject, kind, position or 0)
            return [found] * given
        if nominal and nominal.kind == "enum":
            if name.text in nominal.variants:
                return self.variant(node, name, given, nominal, subject)
            self.no_variant(node, name, nominal)
        elif nominal and nominal.kind == "newtype":
            if named is nominal:
                return self.variant(node, name, given, nominal, subject)
            self.impossible(node, subject)
        elif named and named.kind == "newtype" and not self.could_be_variant(name.text, subject):
            self.cx.facts.nominals[node] = named
        return unknown

    @staticmethod
    def could_be_variant(name: str, subject: Type) -> bool:
        enums = [nominal_of(member, "enum") for member in subject.members]
        return any(enum and name in enum.variants for enum in enums)

    def inside(self, node: tree.Pattern, subject: Type, kind: str, position: int) -> Type:
        """The type argument at `position`, over the members of the subject that may be of this kind."""
        found = []
        for member in subject.members:
            if member.kind == kind:
                found.append(member.arguments[position])
            elif member.is_rigid:
                found.append(types.new_projection(f"a part of {member}"))
            elif member.is_unknown:
                found.append(UNKNOWN)
        if found:
            return types.forget_holes(types.union(found))
        is_undecided = subject.loose or (kind == "Array" and not is_plain(subject))
        return UNKNOWN if is_undecided else self.impossible(node, subject)

    def literal(self, node: tree.LiteralPattern, subject: Type) -> None:
        if isinstance(node.literal, tree.Interpolation):
            self.cx.facts.faults[node] = (Code.TYPE_MISMATCH, "a string pattern cannot be tagged or interpolated")
            return
        found = self.cx.facts.types[node.literal] = literal_type(self.cx, node.literal)
        if not found.is_unknown and is_plain(subject) and not overlap(found, subject):
            self.impossible(node, subject)

    def range(self, node: tree.RangePattern) -> None:
        for bound in (node.low, node.high):
            if range_bound(bound) is None:
                message = "the bounds of a range pattern must be integer literals; for others use a guard"
                self.cx.facts.faults[node] = (Code.TYPE_MISMATCH, message)
            else:
                self.cx.infer(bound)

    def array(self, node: tree.ListPattern, subject: Type, bound: _Bound) -> None:
        element = self.inside(node, subject, "Array", 0)
        arrays = [member for member in subject.members if member.kind == "Array"]
        is_certain = arrays and not any(member.is_rigid or member.is_unknown for member in subject.members)
        for part in node.before:
            self.visit(part, element, bound)
        if node.rest:
            self.visit(node.rest, types.union(arrays) if is_certain else types.generic("Array", element), bound)
        for part in node.after:
            self.visit(part, element, bound)

    def structural(self, node: tree.RecordPattern, subject: Type) -> list[Type]:
        names = [field.name.text for field in node.fields]
        if subject.kind == "structural":
            fields = subject.fields
            for field in node.fields:
                if field.name.text not in fields:
                    report_no_field(self.cx, field, subject, field.name.text, subject.field_names)
            return [fields.get(name, UNKNOWN) for name in names]
        candidates = []
        for member in subject.members:
            if member.is_rigid:
                candidates.append([types.new_projection(f"{member}.{name}") for name in names])
            elif member.is_unknown:
                candidates.append([UNKNOWN] * len(names))
            elif member.kind == "structural" and self.agrees(node, member.fields):
                candidates.append([member.fields[name] for name in names])
        if not candidates and is_plain(subject):
            self.impossible(node, subject)
        return [types.union(column) for column in zip(*candidates, strict=True)] or [UNKNOWN] * len(names)

    def agrees(self, node: tree.RecordPattern, fields: dict[str, Type]) -> bool:
        for field in node.fields:
            found, pattern = fields.get(field.name.text), field.pattern
            if found is None:
                return False
            if isinstance(pattern, tree.LiteralPattern) and isinstance(pattern.literal, tree.Literal):
                written = literal_type(self.cx, pattern.literal)
                if is_plain(found) and not overlap(written, found):
                    return False
        return True

    def record(self, node: tree.RecordPattern, head: tree.Ident, subject: Type) -> list[Type]:
        cx, unknown = self.cx, [UNKNOWN] * len(node.fields)
        record = cx.nominals.get(head.text)
        if record is None and head.text in cx.misplaced:
            return unknown
        if record is None or record.kind != "record":
            names = tuple(name for name, found in cx.nominals.items() if found.kind == "record")
            cx.report(
                Code.UNBOUND_NAME, head, f"`{head.text}` is not a declared record", Topic.PATTERN_HEAD, names=names
            )
            return unknown
        cx.facts.nominals[node] = record
        cx.mention(head, record.module, record.declaration.name)
        instances = [member for member in subject.members if nominal_of(member) is record]
        if any(member.is_unknown for member in subject.members):
            instances.append(types.make("nominal", (UNKNOWN,) * len(record.variables), record))
        if any(member.is_rigid for member in subject.members):
            message = f"a record pattern cannot be tried on `{subject}`, of which nothing is known here"
            cx.report(Code.TYPE_MISMATCH, node, message, Topic.RIGID_PATTERN, found=subject)
            return unknown
        if not instances:
            self.impossible(node, subject)
            return unknown
        found, seen = [], set()
        for field in node.fields:
            name = field.name.text
            if name in seen:
                cx.report(Code.REDECLARATION, field.name, f"this pattern names the field `{name}` twice")
            seen.add(name)
            if name in record.fields:
                cx.mention(field.name, record.module, record.fields[name].name)
                found.append(types.union(record.field_type(instance, name) for instance in instances))
            else:
                report_no_field(cx, field, instances[0], name, tuple(record.fields))
                found.append(UNKNOWN)
        return found

    def alternatives(self, node: tree.OrPattern, subject: Type, bound: _Bound, is_arm: bool) -> None:
        cx, before = self.cx, len(self.cx.session.problems)
        each: list[_Bound] = [{} for _ in node.alternatives]
        for alternative, its_own in zip(node.alternatives, each, strict=True):
            self.visit(alternative, subject, its_own, is_arm)
        is_sound = len(cx.session.problems) == before
        binders: dict[str, list[tuple[tree.Pattern, list[tree.Ident], Type]]] = {}
        for alternative, its_own in zip(node.alternatives, each, strict=True):
            for name, (written, found) in its_own.items():
                binders.setdefault(name, []).append((alternative, written, found))
        for name, entries in binders.items():
            found_types = list(dict.fromkeys(found for _, _, found in entries))
            found = types.union(found_types)
            if is_sound and len(entries) < len(each):
                message = f"`{name}` is bound by this alternative but not by all of them"
                found = cx.report(Code.OR_PATTERN_BINDING_NAMES, entries[0][0], message)
            elif found.loose:
                found = UNKNOWN
            elif stranger := _unconnected(found_types):
                message = f"`{name}` is `{found_types[0]}` in one alternative and `{stranger}` in another"
                found = cx.report(Code.OR_PATTERN_BINDING_TYPES, node.alternatives[0], message)
            self.bind([ident for _, written, _ in entries for ident in written], found, bound)


def _unconnected(found: list[Type]) -> Type | None:
    """One of the types that no chain of overlaps joins to the first."""
    reached, rest = found[:1], found[1:]
    for known in reached:
        near = [other for other in rest if overlap(known, other)]
        reached += near
        rest = [other for other in rest if other not in near]
    return rest[0] if rest else None
