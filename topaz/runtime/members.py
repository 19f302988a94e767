"""Members, updates, absence and constructor tests on values whose types the checker did not know."""

from __future__ import annotations

from topaz.runtime import library
from topaz.runtime.calling import BuiltFunction, LibraryFunction, Unwrapper
from topaz.runtime.faults import IMMUTABLE_ASSIGNMENT, TYPE_MISMATCH, UNKNOWN_MEMBER, Fault
from topaz.runtime.values import ERR, NONE, NULL, OK, SOME, Signature, Value, describe_kind, kind_of, signature_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from topaz.runtime.host import Host
    from topaz.runtime.library.declare import Steps

CORE_TABLES = ("", "int", "string", "Array", "Map", "Set", "Option", "Math")
"""A program that names no other table, and opens no file, can meet no value whose members are elsewhere."""


def member_of(host: Host, receiver: Value, name: str, immutable_root: str | None) -> Value:
    if type(receiver) is tuple:
        shape = receiver[0]
        if name in shape.positions:
            return receiver[shape.positions[name]]
        if name == "value" and shape.kind == "newtype":
            return Unwrapper(receiver[1])
    member = library.member(kind_of(receiver), name)
    if member is None:
        raise Fault(UNKNOWN_MEMBER, f"`{describe_kind(receiver)}` has no member `{name}`")
    if member.mutates and immutable_root:
        message = f"cannot call `{name}` through `{immutable_root}`: it is not declared with `let mut`"
        raise Fault(IMMUTABLE_ASSIGNMENT, message)
    return member.call(receiver) if member.role == "property" else LibraryFunction(member, host, receiver)


class _BoundMethod(BuiltFunction):
    __slots__ = ("method", "receiver")

    def __init__(self, method: Value, receiver: Value) -> None:
        whole = signature_of(method)
        assert whole
        self.method = method
        self.receiver = receiver
        self.signature = Signature(whole.name, whole.names[1:], whole.types[1:], whole.defaulted[1:], whole.variadic)

    def steps(self, arguments: Sequence[Value]) -> Steps:
        return (yield self.method, (self.receiver, *arguments))


def callee_of(host: Host, receiver: Value, name: str, immutable_root: str | None) -> Value:
    """As `member_of`, for a direct call, which reaches `impl` methods too."""
    declaration = receiver[0].declaration if type(receiver) is tuple else None
    if declaration and name in declaration.methods:
        return _BoundMethod(declaration.methods[name], receiver)
    return member_of(host, receiver, name, immutable_root)


def _structural(record: Value) -> Value:
    kind = kind_of(record)
    if kind == "record":
        name = describe_kind(record)
        raise Fault(TYPE_MISMATCH, f"the fields of a `{name}` cannot be changed: write `{name} {{ ...old, field: v }}`")
    if kind != "structural":
        raise Fault(TYPE_MISMATCH, f"only a structural record has fields to change, found `{describe_kind(record)}`")
    return record


def updated(record: Value, fields: Sequence[tuple[str, Value]]) -> Value:
    parts, positions = list(_structural(record)), record[0].positions
    for name, value in fields:
        if name not in positions:
            raise Fault(UNKNOWN_MEMBER, f"this record has no field `{name}`")
        parts[positions[name]] = value
    return tuple(parts)


def with_field(record: Value, path: Sequence[str], value: Value) -> Value:
    """The record after `record.a.b = value`."""
    if len(path) > 1:
        position = _structural(record)[0].positions.get(path[0])
        value = position and with_field(record[position], path[1:], value)
    return updated(record, [(path[0], value)])


def is_absent(value: Value) -> bool:
    return value is NONE or value is NULL


def is_some(value: Value) -> bool:
    return type(value) is tuple and value[0] is SOME


def payload(present: Value) -> Value:
    """What `??` and `?.` see of a value that is not absent."""
    return present[1] if type(present) is tuple and present[0] is SOME else present


def as_option(result: Value) -> Value:
    return result if result is NONE or is_some(result) else (SOME, result)


def is_error(result: Value) -> bool:
    if type(result) is not tuple or result[0] not in (OK, ERR):
        raise Fault(TYPE_MISMATCH, f"`?` needs a Result, found `{describe_kind(result)}`")
    return result[0] is ERR


def is_constructed(value: Value, name: str, count: int) -> bool:
    """Whether it is a variant or newtype of that name, with that many payloads."""
    if type(value) is not tuple:
        return False
    return value[0].name == name and value[0].kind in ("enum", "newtype") and len(value) == count + 1


def fits_name(value: Value, name: str) -> bool:
    """A name pattern matches anything, except another variant of an enum that has a variant of that name."""
    if type(value) is tuple and value[0].kind == "enum" and name in value[0].declaration.shapes:
        return bool(value[0].name == name)
    return True


def has_fields(value: Value, names: Sequence[str]) -> bool:
    return kind_of(value) == "structural" and all(name in value[0].positions for name in names)
