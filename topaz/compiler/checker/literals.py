"""Literals, collections, and the building and updating of records."""

from topaz.compiler.checker import types
from topaz.compiler.checker.annotations import literal_type
from topaz.compiler.checker.capabilities import holds_byte_buffer
from topaz.compiler.checker.context import FORGET, KEEP, Context, HolePolicy, infers
from topaz.compiler.checker.latitude import Latitude
from topaz.compiler.checker.names import empty_value, head_nominal
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.relations import overlap, solve
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import ERROR, HAS_HOLE, UNKNOWN, Nominal, Type
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code


@infers(tree.IntLiteral, tree.FloatLiteral, tree.BoolLiteral, tree.StringLiteral, tree.NullLiteral, tree.UnitLiteral)
def _literal(cx: Context, node: tree.Literal, hint: Type | None, policy: HolePolicy) -> Type:
    return literal_type(cx, node)


@infers(tree.Interpolation)
def _interpolation(cx: Context, node: tree.Interpolation, hint: Type | None, policy: HolePolicy) -> Type:
    for value in node.values:
        found = cx.infer(value)
        if holds_byte_buffer(found):
            advice = "convert each buffer in it with `.toBytes()` first"
            cx.report(Code.TYPE_MISMATCH, value, f"`{found}` cannot be interpolated", help=advice, found=found)
    return types.TEMPLATE if node.tag else types.STRING


def part_type(cx: Context, node: tree.Expr, wanted: Type | None, policy: HolePolicy = FORGET) -> Type:
    """The type that an element or field gives its container: the wanted one, unless that is missing or has holes."""
    if wanted is None:
        # A part keeps its holes in a branch, so that `{ p: None }` and `{ p: Some(1) }` join.
        return types.widen(cx.infer(node, None, KEEP if policy is KEEP else FORGET))
    if wanted.flags & HAS_HOLE:
        return types.widen(cx.fit(node, wanted))
    cx.check(node, wanted)
    return wanted


def latitude_hints(cx: Context, node: tree.Expr, hint: Type | None, kind: str) -> tuple[Type | None, ...]:
    """The hint's arguments, for the collections that the language passes no hint into."""
    if hint and hint.kind == kind and not hint.loose and cx.ask_latitude(Latitude.COLLECTION_HINT, node):
        return hint.arguments
    return (None,) * types.GENERICS[kind]


def _spread_element(cx: Context, spread: tree.Spread, wanted: Type | None) -> Type:
    found = cx.infer(spread.value)
    elements = []
    for member in found.members:
        if member.kind == "Array":
            elements.append(member.arguments[0])
        elif member.is_rigid:
            elements.append(types.new_projection(f"an element of {member}"))
        elif found.loose:
            elements.append(UNKNOWN)
        else:
            message = f"only an Array can be spread, found `{types.widen(found)}`"
            return cx.report(Code.TYPE_MISMATCH, spread.value, message, Topic.NOT_SPREADABLE, found=found)
    element = types.union(elements)
    if wanted is None or wanted.flags & HAS_HOLE:
        cx.guard(spread.value, found, types.generic("Array", UNKNOWN))
        return element
    cx.compare(spread.value, element, wanted)
    cx.guard(spread.value, found, types.generic("Array", wanted))
    return wanted


@infers(tree.ArrayLiteral)
def _array(cx: Context, node: tree.ArrayLiteral, hint: Type | None, policy: HolePolicy) -> Type:
    if not node.elements:
        return empty_value(cx, node, "Array", hint, policy)
    wanted = hint.arguments[0] if hint and hint.kind == "Array" else None
    elements = [
        _spread_element(cx, part, wanted) if isinstance(part, tree.Spread) else part_type(cx, part, wanted, policy)
        for part in node.elements
    ]
    return types.generic("Array", types.union(elements))


@infers(tree.SetLiteral)
def _set(cx: Context, node: tree.SetLiteral, hint: Type | None, policy: HolePolicy) -> Type:
    if not node.elements:
        return empty_value(cx, node, "Set", hint, policy)
    (wanted,) = latitude_hints(cx, node, hint, "Set")
    element = types.union([part_type(cx, element, wanted) for element in node.elements])
    cx.gate_key(node, element)
    return types.generic("Set", element)


@infers(tree.MapLiteral)
def _map(cx: Context, node: tree.MapLiteral, hint: Type | None, policy: HolePolicy) -> Type:
    if not node.entries:
        return empty_value(cx, node, "Map", hint, policy)
    wanted_key, wanted_value = latitude_hints(cx, node, hint, "Map")
    keys, values, written = [], [], set()
    for entry in node.entries:
        keys.append(part_type(cx, entry.key, wanted_key))
        values.append(part_type(cx, entry.value, wanted_value))
        key = without_parens(entry.key)
        if isinstance(key, tree.IntLiteral | tree.BoolLiteral | tree.StringLiteral):
            if cx.facts.types[key] in written and not cx.facts.types[key].is_unknown:
                cx.report(Code.DUPLICATE_MAP_KEY, entry.key, f"this map already has the key {cx.facts.types[key]}")
            written.add(cx.facts.types[key])
    cx.gate_key(node, types.union(keys))
    return types.generic("Map", types.union(keys), types.union(values))


def _record_wanted(cx: Context, node: tree.RecordLiteral, hint: Type | None) -> dict[str, Type]:
    if hint is None or hint.kind != "union":
        return hint.fields if hint and hint.kind == "structural" else {}
    names = tuple(sorted({field.name.text for field in node.fields}))
    candidates = [
        member.fields for member in hint.arguments if member.kind == "structural" and member.field_names == names
    ]
    for field in node.fields:
        if isinstance(field.value, tree.Literal) and not _is_too_large(field.value):
            written = literal_type(cx, field.value)
            candidates = [fields for fields in candidates if overlap(fields[field.name.text], written)]
    return candidates[0] if len(candidates) == 1 else {}


def _is_too_large(node: tree.Literal) -> bool:
    return isinstance(node, tree.IntLiteral) and node.value >= 2**63


@infers(tree.RecordLiteral)
def _record(cx: Context, node: tree.RecordLiteral, hint: Type | None, policy: HolePolicy) -> Type:
    wanted = _record_wanted(cx, node, hint)
    fields: dict[str, Type] = {}
    for field in node.fields:
        if field.name.text in fields:
            cx.report(Code.MALFORMED_TYPE, field.name, f"this record already has a field `{field.name.text}`")
        fields[field.name.text] = part_type(cx, field.value, wanted.get(field.name.text), policy)
    return types.structural(fields)


def instance_from_hint(cx: Context, node: tree.Expr, nominal: Nominal, hint: Type | None) -> Type:
    """The type that a construction builds. It has Unknown arguments if the hint gave none, which is reported."""
    if hint and nominal_of(hint) is nominal:
        return hint
    if nominal.variables and not (hint and hint.kind == "unknown"):
        example = f"{nominal.name}<{', '.join('...' for _ in nominal.variables)}>"
        message = f"`{nominal.name}` is generic, and its type arguments come only from the expected type"
        advice = f"annotate the binding, parameter or result, as in `let x: {example} = ...`"
        cx.report(Code.MALFORMED_TYPE, node, message, Topic.GENERIC_CONSTRUCTION, help=advice, wanted=hint)
    return types.make("nominal", (UNKNOWN,) * len(nominal.variables), nominal)


def fill_instance(cx: Context, instance: Type, parts: list[tuple[tree.Expr, Type]]) -> Type:
    """Checks the written parts of a construction. They say what the holes of the instance would be."""
    solution: dict[Type, Type] = {}
    found = [cx.fit(value, wanted) for value, wanted in parts]
    for part, (_, wanted) in zip(found, parts, strict=True):
        solve(wanted, part, solution, widening=True)
    for part, (value, wanted) in zip(found, parts, strict=True):
        cx.guard(value, part, types.fill_holes(wanted, solution))
    return types.fill_holes(instance, solution)


def report_no_field(cx: Context, node: tree.Node, owner: Type, name: str, names: tuple[str, ...]) -> None:
    cx.report(
        Code.UNKNOWN_MEMBER, node, f"`{owner}` has no field `{name}`", Topic.UNKNOWN_FIELD, found=owner, names=names
    )


def _construct(cx: Context, node: tree.Update, nominal: Nominal, hint: Type | None) -> Type:
    cx.facts.nominals[node] = nominal
    instance = instance_from_hint(cx, node, nominal, hint)
    if node.spread:
        cx.require(node.spread, instance, Topic.RECORD_SPREAD)
    parts, given, misspelt = [], set(), False
    for field in node.fields:
        name = field.name.text
        if name in given:
            cx.report(Code.REDECLARATION, field.name, f"the field `{name}` of `{nominal.name}` is given twice")
        given.add(name)
        if name in nominal.fields:
            cx.mention(field.name, nominal.module, nominal.fields[name].name)
            parts.append((field.value, nominal.field_type(instance, name)))
        else:
            misspelt = True
            report_no_field(cx, field, instance, name, tuple(nominal.fields))
            parts.append((field.value, ERROR))
    instance = fill_instance(cx, instance, parts)
    missing = tuple(name for name, field in nominal.fields.items() if name not in given and not field.default)
    if missing and not node.spread and not (misspelt and len(missing) == 1):
        message = f"`{nominal.name}` needs a value for {quoted(missing)}"
        cx.report(Code.ARITY, node, message, Topic.MISSING_FIELDS, found=instance, names=missing)
    return instance


@infers(tree.Update)
def _update(cx: Context, node: tree.Update, hint: Type | None, policy: HolePolicy) -> Type:
    if nominal := head_nominal(cx, node.base, "record"):
        return _construct(cx, node, nominal, hint)
    base = cx.infer(node.base)
    if node.spread:
        cx.infer(node.spread, ERROR)
        if not base.has_error:
            message = "`...` belongs in the construction of a declared record, as in `Name { ...old, field: value }`"
            base = cx.report(Code.TYPE_MISMATCH, node, message, Topic.SPREAD_IN_UPDATE, found=base)
    if base.kind != "structural":
        for field in node.fields:
            cx.infer(field.value, types.unknown_from(base))
        return _update_of_other(cx, node, base)
    fields, last = base.fields, {field.name.text: field for field in node.fields}
    for field in node.fields:
        name = field.name.text
        if name not in fields:
            report_no_field(cx, field, base, name, base.field_names)
        cx.check(field.value, fields[name] if name in fields and last[name] is field else UNKNOWN)
    return base


def _update_of_other(cx: Context, node: tree.Update, base: Type) -> Type:
    if any(member.is_rigid for member in base.members):
        return types.new_projection(f"an update of {base}")
    if base.is_unknown or (base.kind == "union" and all(member.kind == "structural" for member in base.arguments)):
        return UNKNOWN
    if base.kind == "union" and base.loose:
        return UNKNOWN
    message = f"only a structural record can be updated with `{{ ... }}`, found `{types.widen(base)}`"
    return cx.report(Code.TYPE_MISMATCH, node.base, message, Topic.UPDATE_OF_NON_RECORD, found=base)
