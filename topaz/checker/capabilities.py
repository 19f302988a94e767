"""Which types can be compared, ordered, used as keys, and turned into JSON or back."""

from collections.abc import Iterator
from typing import NamedTuple

from topaz.checker.symbols import Nominal
from topaz.checker.types import ORDERED_LIBRARY_TYPES, STRING, Type, parts_of, widen

# A generic type may hold an ever larger instance of itself. What these bounds cut off is caught at run time.
_MOST_PARTS = 5_000
_DEEPEST_INSTANCE = 64


class Capability(NamedTuple):
    """`leaves` have it outright; `containers`, and nominal types, have it if all their parts do."""

    leaves: frozenset[str]
    containers: frozenset[str]


_SCALARS = frozenset(("int", "string", "bool", "()", "null"))
_UNSEEN = frozenset(("variable", "undeclared", "projection", "unknown", "hole"))
_DATA = frozenset(("Array", "Option", "structural", "Result", "union"))
_KEYS = _SCALARS | ORDERED_LIBRARY_TYPES | {"float"}
_ORDERED = ORDERED_LIBRARY_TYPES | {"int", "string"}
_JSON_DATA = frozenset(("Array", "Option", "structural", "Map"))

DERIVES_EQ = Capability(_KEYS | {"Match", "range", "RoundingMode"}, _DATA)
COMPARABLE = Capability(DERIVES_EQ.leaves | _UNSEEN, _DATA)
KEYABLE = Capability(_KEYS | _UNSEEN, _DATA)
DERIVES_ORDER = Capability(_ORDERED, frozenset())
ORDERABLE = Capability(_ORDERED | {"float", "unknown", "hole"}, frozenset())
DECODABLE = Capability(_SCALARS | {"JSONValue"}, _JSON_DATA)
ENCODABLE = Capability(DECODABLE.leaves | {"Match"}, _JSON_DATA)


def _within(type_: Type, containers: frozenset[str]) -> Iterator[Type]:
    found, seen = [type_], {type_}
    for part in found:
        yield part
        inner: list[Type] = []
        if part.kind in containers:
            inner = list(part.arguments)
        elif part.kind == "nominal" and part.depth < _DEEPEST_INSTANCE and len(found) < _MOST_PARTS:
            inner = [piece for variant in part.detail.variants for piece in part.detail.parts(part, variant)]
        for piece in inner:
            if piece not in seen:
                seen.add(piece)
                found.append(piece)


def obstacle(type_: Type, capability: Capability) -> Type | None:
    """The first part of the type that lacks the capability."""
    for part in _within(type_, capability.containers):
        if part.kind == "nominal":
            if capability is DECODABLE and _is_recursive(part.detail):
                return part
        elif part.kind in capability.containers:
            if part.kind == "Map" and widen(part.arguments[0]) is not STRING:
                return part
        elif widen(part).kind not in capability.leaves:
            return part
    return None


def _is_recursive(nominal: Nominal) -> bool:
    reached, seen = [nominal], set()
    for holder in reached:
        for part in (part for parts in holder.variants.values() for written in parts for part in parts_of(written)):
            if part.kind == "nominal" and part.detail not in seen:
                seen.add(part.detail)
                reached.append(part.detail)
    return nominal in seen


def holds_byte_buffer(type_: Type) -> bool:
    if not type_.arguments and type_.kind != "nominal":
        return type_.kind == "ByteBuffer"
    return any(part.kind == "ByteBuffer" for part in _within(type_, _DATA | {"Map", "Set"}))


def is_guarded_by_the_language(type_: Type) -> bool:
    """Whether the language itself tests a function's result against this type."""
    tested = ("int", "float", "string", "bool", "Option", "Result", "Array", "Set", "structural", "union")
    return all(part.kind in tested for part in parts_of(type_))
