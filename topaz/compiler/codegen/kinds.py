"""For which types Python's own equality, hashing and order are exactly Topaz's."""

from topaz.compiler.checker.types import ORDERED_LIBRARY_TYPES, Type, primitive_of, widen

# Far below the budgets of the library's own walks, so that those could not have faulted.
MOST_PARTS = 100

_OWN_KEYS = frozenset(("int", "string", "()", "null")) | ORDERED_LIBRARY_TYPES - {"Decimal"}
_ORDERED = frozenset(("int", "string")) | ORDERED_LIBRARY_TYPES
_TUPLES = frozenset(("Option", "Result", "structural", "union"))


def _is_built_of(type_: Type, leaves: frozenset[str], containers: frozenset[str]) -> bool:
    parts = [type_]
    for part in parts:
        if len(parts) > MOST_PARTS:
            return False
        if part.kind == "nominal":
            parts += [piece for variant in part.nominal.variants for piece in part.nominal.parts(part, variant)]
        elif part.kind in containers:
            parts += dict.fromkeys(map(widen, part.arguments)) if part.kind == "union" else part.arguments
        elif widen(part).kind not in leaves:
            return False
    return True


def is_own_key(type_: Type) -> bool:
    """Whether `keys.freeze` leaves every value of the type as it is."""
    return _is_built_of(type_, _OWN_KEYS, _TUPLES)


def has_native_equality(type_: Type) -> bool:
    """A bool or a Decimal is fine where no int can stand in its place, so outside unions."""
    if primitive_of(type_).kind in ("float", "bool"):
        return True
    return is_own_key(type_) or _is_built_of(type_, _OWN_KEYS | {"bool", "Decimal"}, _TUPLES - {"union"})


def has_native_order(type_: Type) -> bool:
    return _is_built_of(primitive_of(type_), _ORDERED, frozenset())


def may_be(type_: Type, *kinds: str) -> bool:
    return any(member.kind in kinds or member.is_rigid or member.is_unknown for member in type_.members)


def field_names(type_: Type) -> list[str]:
    """Of a record, in the order of its tuple. Any other type has none."""
    if type_.kind == "nominal":
        return list(type_.nominal.fields)
    return list(type_.field_names) if type_.kind == "structural" else []
