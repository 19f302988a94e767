"""The real members that come nearest to a missing one."""

from collections.abc import Iterable
from itertools import islice

from topaz.compiler.advice.survey import plain
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.types import Type, primitive_of
from topaz.runtime import library

_MOST_SIGNATURES = 4
_MOST_NAMES = 24
_MOST_FIELDS = 200


def signatures_of(receiver: Type) -> dict[str, str]:
    """By member name."""
    if receiver.kind == "structural":
        return {name: f"{name}: {field}" for name, field in islice(receiver.fields.items(), _MOST_FIELDS)}
    if nominal := nominal_of(receiver):
        fields = {
            name: f"{name}: {nominal.field_type(receiver, name)}" for name in islice(nominal.fields, _MOST_FIELDS)
        }
        own = {"value": f"value() -> {nominal.parts(receiver)[0]}"} if nominal.kind == "newtype" else {}
        return fields | own | {name: str(method) for name, method in nominal.methods.items()}
    table = library.table(primitive_of(receiver).kind)
    return {name: member.text for name, member in table.members.items()} if table else {}


def statics_of(namespace: str) -> dict[str, str]:
    table = library.table(namespace)
    return {name: member.text for name, member in table.statics.items()} if table else {}


def _pairs(name: str) -> set[str]:
    marked = f"^{plain(name)}$"
    return {marked[at : at + 2] for at in range(len(marked) - 1)}


def by_likeness(name: str, candidates: Iterable[str]) -> list[str]:
    wanted = _pairs(name)
    return sorted(candidates, key=lambda other: -len(wanted & _pairs(other)) / len(wanted | _pairs(other)))


def nearest_members(name: str, signatures: dict[str, str]) -> str:
    if not signatures:
        return ""
    ranked = by_likeness(name, signatures)
    shown, others = ranked[:_MOST_SIGNATURES], sorted(ranked[_MOST_SIGNATURES:][:_MOST_NAMES])
    listed = ", ".join(f"`{signatures[member]}`" for member in shown)
    return f"the nearest are {listed}; also {', '.join(others)}" if others else f"it has {listed}"
