"""Patterns that the checker lets pass, although they match nothing, or bind a name where they seem to test one."""

from topaz.compiler.checker import types
from topaz.compiler.checker.patterns import BUILT_IN_CONSTRUCTORS
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.relations import is_subtype, overlap
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.types import Nominal, Type
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Fix

_SECTION = "Pattern matching"
_FOREIGN_BOOLS = {"True": "true", "False": "false"}
_FOREIGN_NOTHINGS = ("nil", "undefined", "Nothing", "Null", "Nil")


def takes_all(walk: Walk, pattern: tree.Pattern) -> bool:
    subject = walk.type(pattern)
    if isinstance(pattern, tree.TypedPattern):
        return not subject.loose and is_subtype(subject, walk.type(pattern.type))
    if isinstance(pattern, tree.NamePattern):
        # On anything but a known type, a name may turn out to be a variant at run time.
        may_be_variant = _is_open(subject) or any(_has_variant(member, pattern.name.text) for member in subject.members)
        return pattern not in walk.facts.nominals and not may_be_variant
    return isinstance(pattern, tree.WildcardPattern)


def _is_open(subject: Type) -> bool:
    return any(member.is_unknown or member.is_rigid for member in subject.members)


def _has_variant(type_: Type, name: str) -> bool:
    nominal = nominal_of(type_)
    return nominal is not None and nominal.kind != "record" and name in nominal.variants


def binds_by_mistake(walk: Walk, pattern: tree.Pattern) -> bool:
    """Whether it is written like a constant or a variant, and is neither: `case LIMIT` does not compare."""
    if not isinstance(pattern, tree.NamePattern):
        return False
    name = pattern.name.text
    own = walk.facts.definitions.get(pattern.name) if name[0].isupper() or name in _FOREIGN_NOTHINGS else None
    if own is None or own.kind != "pattern" or not takes_all(walk, pattern):
        return False
    field = walk.parents.get(pattern)
    return not (isinstance(field, tree.FieldPattern) and field.shorthand) and (
        own not in walk.uses or name in walk.facts.scopes[walk.module.program].values
    )


@reads(tree.NamePattern)
def _name(walk: Walk, pattern: tree.NamePattern) -> None:
    if not binds_by_mistake(walk, pattern):
        return
    name, subject = pattern.name.text, walk.type(pattern)
    message, fix = f"`{name}` here is a new name that matches every value", None
    if meant := _spelled_here(name, subject):
        advice, fix = f"write `{meant}`", edit(f"write `{meant}`", pattern.lo, pattern.hi, meant)
    elif name in walk.facts.scopes[walk.module.program].values or walk.variables_named(name, pattern):
        message += f"; it is not compared with the `{name}` above"
        advice = f"to compare with the constant, use a guard: `case x if x == {name} => ...`"
    else:
        advice = f"{_how_to_match(walk, pattern, subject)}; to match anything write `_`"
    walk.warn(Code.PATTERN_BINDS_A_NAME, pattern, message, advice, _SECTION, fix=fix)


def _spelled_here(name: str, subject: Type) -> str | None:
    if types.primitive_of(subject) is types.BOOL:
        return _FOREIGN_BOOLS.get(name)
    if name in _FOREIGN_NOTHINGS and subject.kind == "Option":
        return "None"
    return "null" if name in _FOREIGN_NOTHINGS and types.NULL in subject.members else None


def _how_to_match(walk: Walk, pattern: tree.Pattern, subject: Type) -> str:
    arm = walk.parents.get(pattern)
    match = walk.parents.get(arm) if isinstance(arm, tree.Arm) else None
    value = walk.quote(match.scrutinee, "value") if isinstance(match, tree.Match) else "value"
    nominal = nominal_of(subject)
    if subject.kind == "JSONValue":
        return (
            f'a `JSONValue` has no patterns: match on `{value}.kind()`, which is "object", "array", "string", '
            f'"number", "bool" or "null", or on `{value}.asString()`, `asInt()`, `asBool()` or `asArray()`'
        )
    if subject.kind in ("Option", "Result"):
        cases = "`Some(...)` and `None`" if subject.kind == "Option" else "`Ok(...)` and `Err(...)`"
        return f"the patterns of `{subject}` are {cases}"
    if nominal and nominal.kind == "enum":
        return f"the variants of `{nominal.name}` are {quoted(list(nominal.variants))}"
    if nominal and nominal.kind == "record":
        return f"write `{nominal.name} {{ {', '.join(list(nominal.fields)[:4])} }}`"
    if nominal:
        return f"write `{nominal.name}(...)` around the pattern"
    if subject.kind == "union":
        return f"test for a member of `{subject}` by its type, as in `case x: {min(map(str, subject.members))}`"
    return f"`{types.widen(subject)}` has no variants: compare it in a guard, `case x if ...`"


def _never(walk: Walk, pattern: tree.Pattern, reason: str, advice: str = "", fix: Fix | None = None) -> None:
    subject = walk.type(pattern)
    message = f"this pattern never matches a value of type `{types.widen(subject)}`: {reason}"
    walk.warn(
        Code.PATTERN_NEVER_MATCHES, pattern, message, advice or _how_to_match(walk, pattern, subject), _SECTION, fix=fix
    )


def _variant_names(walk: Walk) -> set[str]:
    return {name for nominal in walk.facts.nominals.values() for name in nominal.variants}


@reads(tree.ConstructorPattern)
def _constructor(walk: Walk, node: tree.ConstructorPattern) -> None:
    name, subject = node.name.text, walk.type(node)
    if name in BUILT_IN_CONSTRUCTORS or subject.has_error:
        return
    if _is_open(subject):
        if name not in walk.state(_variant_names):
            message = f"this pattern never matches: no enum has a variant `{name}`"
            walk.warn(Code.PATTERN_NEVER_MATCHES, node, message, f"declare `{name}` in an `enum`", _SECTION)
    elif node not in walk.facts.nominals and not any(_has_variant(member, name) for member in subject.members):
        _never(walk, node, f"it has no variant `{name}`")


@reads(tree.RecordPattern)
def _fields(walk: Walk, node: tree.RecordPattern) -> None:
    subject = walk.type(node)
    if node.head or _is_open(subject) or any(member.kind == "structural" for member in subject.members):
        return
    record = nominal_of(subject, "record")
    if record is None:
        _never(walk, node, "`{ ... }` takes only anonymous records")
        return
    fix = edit(f"name `{record.name}`", node.lo, node.lo, f"{record.name} ") if _fits(walk, node, record) else None
    advice = f"put the record's name first: `{record.name} {walk.quote(node, '{ ... }')}`"
    _never(walk, node, "without a name, `{ ... }` takes only anonymous records", advice, fix)


def _fits(walk: Walk, node: tree.RecordPattern, record: Nominal) -> bool:
    return record.module is walk.module and all(field.name.text in record.fields for field in node.fields)


@reads(tree.RangePattern)
def _range(walk: Walk, node: tree.RangePattern) -> None:
    subject = walk.type(node)
    if node in walk.facts.faults or _is_open(subject) or overlap(subject, types.INT):
        return
    advice = ""
    if types.primitive_of(subject) is types.FLOAT:
        low, high = walk.source_of(node.low), walk.source_of(node.high)
        advice = f"use a guard: `case x if x >= {low}.0 && x {'<=' if node.inclusive else '<'} {high}.0 => ...`"
    _never(walk, node, "a range takes only ints", advice)


@reads(tree.LiteralPattern, tree.TypedPattern, tree.ListPattern)
def _of_another_type(walk: Walk, node: tree.LiteralPattern | tree.TypedPattern | tree.ListPattern) -> None:
    """The checker refuses these only where no declared or library type is involved."""
    subject = walk.type(node)
    if isinstance(node, tree.ListPattern):
        tested = types.generic("Array", types.UNKNOWN)
    else:
        tested = walk.type(node.literal if isinstance(node, tree.LiteralPattern) else node.type)
    if node in walk.facts.faults or _is_open(subject) or _is_open(tested):
        return
    kinds = [{_outside(member) for member in type_.members} for type_ in (subject, tested)]
    if kinds[0].isdisjoint(kinds[1]):
        _never(
            walk, node, "it takes only arrays" if isinstance(node, tree.ListPattern) else f"it takes only `{tested}`"
        )


def _outside(type_: Type) -> object:
    """Two types with different outsides have no value in common."""
    return nominal_of(type_) or types.widen(type_).kind
