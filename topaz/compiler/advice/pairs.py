"""Records that stand for tuples: `{ first, second }`, and a Map's `{ key, value }`."""

from topaz.compiler.advice.site import Advice, Site, replacement
from topaz.compiler.checker import types
from topaz.compiler.checker.types import Type
from topaz.compiler.syntax import tree
from topaz.diagnostics import Edit, Fix

POSITIONS = ("first", "second", "third", "fourth")
_ENUMERATED = {"index": "first", "offset": "first", "value": "second", "item": "second", "element": "second"}


def fields_in_order(record: Type) -> tuple[str, ...]:
    """Empty for a record that is no tuple."""
    names = record.field_names if record.kind == "structural" else ()
    if names == ("key", "value"):
        return names
    return POSITIONS[: len(names)] if set(names) == set(POSITIONS[: len(names)]) else ()


def meant_field(record: Type, name: str) -> str | None:
    """What a tuple calls the part that a draft knows by this name."""
    fields = fields_in_order(record)
    if fields == ("key", "value"):
        return dict(zip(POSITIONS, fields, strict=False)).get(name)
    is_enumerated = fields == ("first", "second") and record.fields["first"] is types.INT
    return _ENUMERATED.get(name) if is_enumerated else None


def renaming_field(site: Site, record: Type, name: tree.Ident) -> Advice | None:
    meant, holder = meant_field(record, name.text), site.parent(name)
    if meant is None or isinstance(holder, tree.FieldValue):
        return None
    is_shorthand = isinstance(holder, tree.FieldPattern) and holder.shorthand
    fix = replacement(name, f"{meant}: {name.text}" if is_shorthand else meant)
    return Advice(f"write `{meant}`: its parts are `{'` and `'.join(fields_in_order(record))}`", "tuples", fix)


def by_positions(site: Site, let: tree.Let, parts: list[tree.Pattern], rest: tree.Pattern | None = None) -> Fix | None:
    """`let [a, b] = xs` as one `let` for each part. An array that is too short stops the run."""
    names = [site.text(part) for part in parts]
    is_plain = all(
        isinstance(part, tree.NamePattern | tree.WildcardPattern) for part in (*parts, *filter(None, [rest]))
    )
    if not is_plain or let.exported or let.annotation or site.kind(let.value) != "Array":
        return None
    whole, words, separator = site.survey.fresh_name("parts"), "let mut" if let.mutable else "let", site.separator(let)
    lets = [f"{words} {name} = {whole}[{position}]" for position, name in enumerate(names) if name != "_"]
    if isinstance(rest, tree.NamePattern):
        lets.append(f"{words} {rest.name.text} = {whole}.slice({len(names)}, {whole}.length)")
    edits = (
        Edit(let.lo, let.pattern.hi, f"let {whole}"),
        Edit(let.hi, let.hi, "".join(separator + line for line in lets)),
    )
    return Fix("take the elements by position", edits)
