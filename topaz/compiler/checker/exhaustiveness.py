"""Whether patterns cover a type. The language's rule is deliberately shallow, and takes time linear in the patterns."""

from topaz.compiler.checker.context import Context
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.latitude import Latitude
from topaz.compiler.checker.relations import is_subtype
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.types import BOOL, FALSE, NULL, TRUE, Type
from topaz.compiler.syntax import tree


def is_irrefutable(facts: Facts, pattern: tree.Pattern) -> bool:
    subject = facts.types[pattern]
    if isinstance(pattern, tree.WildcardPattern | tree.NamePattern):
        return pattern not in facts.nominals
    if isinstance(pattern, tree.TypedPattern):
        return is_subtype(subject, facts.types[pattern.type])
    if isinstance(pattern, tree.OrPattern):
        return any(is_irrefutable(facts, alternative) for alternative in pattern.alternatives)
    if isinstance(pattern, tree.ListPattern):
        is_only_rest = not pattern.before and not pattern.after and subject.kind == "Array"
        return is_only_rest and pattern.rest is not None and is_irrefutable(facts, pattern.rest)
    if isinstance(pattern, tree.RecordPattern):
        fits = facts.nominals.get(pattern) is nominal_of(subject) if pattern.head else subject.kind == "structural"
        return fits and subject.kind in ("nominal", "structural") and _takes_any_fields(facts, pattern)
    if isinstance(pattern, tree.ConstructorPattern) and nominal_of(subject, "newtype"):
        return all(is_irrefutable(facts, argument) for argument in pattern.arguments)
    return False


def _takes_any_fields(facts: Facts, pattern: tree.RecordPattern) -> bool:
    return all(is_irrefutable(facts, field.pattern) for field in pattern.fields)


def missing_cases(cx: Context, patterns: list[tree.Pattern], subject: Type) -> list[str] | None:
    """Patterns for what is not covered. None if the type is one whose coverage the language does not work out."""
    facts = cx.facts
    patterns = [
        alternative
        for pattern in patterns
        for alternative in (pattern.alternatives if isinstance(pattern, tree.OrPattern) else [pattern])
    ]
    if any(is_irrefutable(facts, pattern) for pattern in patterns):
        return []
    nominal = nominal_of(subject)
    if subject.kind == "Option":
        return _missing_variants(cx, patterns, {"Some": [subject.arguments[0]], "None": []})
    if subject.kind == "Result":
        return _missing_variants(cx, patterns, {"Ok": [subject.arguments[0]], "Err": [subject.arguments[1]]})
    if nominal and nominal.kind == "enum":
        return _missing_variants(cx, patterns, {name: nominal.parts(subject, name) for name in nominal.variants})
    if nominal:
        return [f"{nominal.name}(_)" if nominal.kind == "newtype" else f"_: {subject}"]
    values = (TRUE, FALSE) if subject is BOOL else subject.members
    if len(values) == 1 or not all(v.kind == "literal" or v is NULL or nominal_of(v, "record") for v in values):
        return None
    return _missing_values(cx, patterns, values)


def _missing_values(cx: Context, patterns: list[tree.Pattern], values: tuple[Type, ...]) -> list[str]:
    facts = cx.facts
    literals = {facts.types.get(pattern.literal) for pattern in patterns if isinstance(pattern, tree.LiteralPattern)}
    records = {
        facts.nominals[pattern]
        for pattern in patterns
        if isinstance(pattern, tree.RecordPattern) and pattern.head and _takes_any_fields(facts, pattern)
    }
    missing = [value for value in values if value not in literals and nominal_of(value) not in records]
    for pattern in patterns:
        if missing and isinstance(pattern, tree.TypedPattern):
            missing = [value for value in missing if not is_subtype(value, facts.types[pattern.type])]
            if not missing:
                cx.take_latitude(Latitude.TYPED_ARMS, pattern)
    return sorted(f"x: {value}" if value.kind == "nominal" else str(value) for value in missing)


def _missing_variants(cx: Context, patterns: list[tree.Pattern], variants: dict[str, list[Type]]) -> list[str]:
    arms: dict[str, list[list[tree.Pattern]]] = {}
    for pattern in patterns:
        if isinstance(pattern, tree.ConstructorPattern):
            arms.setdefault(pattern.name.text, []).append(pattern.arguments)
        elif isinstance(pattern, tree.NamePattern):
            arms.setdefault(pattern.name.text, []).append([])
    missing = []
    for name, payloads in variants.items():
        rows = arms.get(name, [])
        if rows and len(payloads) == 1:
            inner = missing_cases(cx, [row[0] for row in rows], payloads[0])
            missing += [f"{name}({case})" for case in (["_"] if inner is None else inner)]
        elif not any(all(is_irrefutable(cx.facts, part) for part in row) for row in rows):
            missing.append(f"{name}({', '.join('_' * len(payloads))})" if payloads else name)
    return missing
