"""Which types can be compared, ordered, used as keys, and turned into JSON or back."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from topaz.compiler.checker.cycles import leading_to_a_cycle
from topaz.compiler.checker.types import ORDERED_LIBRARY_TYPES, STRING, Nominal, Type, parts_of, widen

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
            inner = [piece for variant in part.nominal.variants for piece in part.nominal.parts(part, variant)]
        for piece in inner:
            if piece not in seen:
                seen.add(piece)
                found.append(piece)


def obstacle(type_: Type, capability: Capability) -> Type | None:
    """The first part of the type that lacks the capability."""
    recursive = _recursive_nominals(type_) if capability is DECODABLE else ()
    for part in _within(type_, capability.containers):
        if part.kind == "nominal":
            if part.nominal in recursive:
                return part
        elif part.kind in capability.containers:
            if part.kind == "Map" and widen(part.arguments[0]) is not STRING:
                return part
        elif widen(part).kind not in capability.leaves:
            return part
    return None


def _recursive_nominals(type_: Type) -> set[Nominal]:
    """Those that hold themselves, among all that the type leads to."""
    holds: dict[Nominal, set[Nominal]] = {}
    pending = _nominals_in([type_])
    while pending:
        holder = pending.pop()
        holds[holder] = _nominals_in(written for parts in holder.variants.values() for written in parts)
        pending |= {held for held in holds[holder] if held not in holds}
    # Most lead to no cycle, and a search from each of a long chain would take quadratic time.
    return {nominal for nominal in leading_to_a_cycle(holds) if _leads_back(nominal, holds)}


def _nominals_in(written: Iterable[Type]) -> set[Nominal]:
    return {part.nominal for whole in written for part in parts_of(whole) if part.kind == "nominal"}


def _leads_back(nominal: Nominal, holds: dict[Nominal, set[Nominal]]) -> bool:
    reached, seen = [nominal], set[Nominal]()
    for holder in reached:
        new = holds[holder] - seen
        reached += new
        seen |= new
    return nominal in seen


def parts_within(type_: Type) -> Iterator[Type]:
    """The type and all that its values may hold, the insides of nominal types included."""
    return _within(type_, _DATA | {"Map", "Set"})


def holds_byte_buffer(type_: Type) -> bool:
    if not type_.arguments and type_.kind != "nominal":
        return type_.kind == "ByteBuffer"
    return any(part.kind == "ByteBuffer" for part in parts_within(type_))


def is_guarded_by_the_language(type_: Type) -> bool:
    """Whether the language itself tests a function's result against this type."""
    tested = ("int", "float", "string", "bool", "Option", "Result", "Array", "Set", "structural", "union")
    return all(part.kind in tested for part in parts_of(type_))
