"""The library's declarations as the checker's functions and types."""

from functools import cache

from topaz.compiler.checker import types
from topaz.compiler.checker.symbols import new_variable
from topaz.compiler.checker.types import Function, Type
from topaz.runtime import library
from topaz.runtime.library.declare import Member
from topaz.runtime.values import RuntimeType


def _convert(declared: RuntimeType, variables: dict[str, Type]) -> Type:
    if declared.kind == "parameter":
        return variables[declared.detail]
    arguments = [_convert(argument, variables) for argument in declared.arguments]
    if declared.kind == "structural":
        return types.structural(dict(zip(declared.detail, arguments, strict=True)))
    if declared.kind == "union":
        return types.union(arguments)
    return types.make(types.KINDS[declared.kind], tuple(arguments), declared.detail)


@cache
def function_of(member: Member) -> Function:
    """For a member of a generic type, `receiver` holds the type's own parameters."""
    outer = {name: new_variable(name) for name in member.table.type_parameters}
    own = {name: new_variable(name) for name in member.type_parameters}
    variables, signature = outer | own, member.signature
    function = Function(
        member.qualified_name if member.role == "function" else member.name,
        tuple(_convert(parameter, variables) for parameter in signature.types),
        _convert(member.result, variables),
        variadic=_convert(signature.variadic, variables) if signature.variadic else None,
        names=signature.names,
        defaulted=signature.defaulted,
        variables=tuple(own.values()),
    )
    function.member = member
    if member.role in ("method", "property"):
        function.receiver = types.make(types.KINDS[member.table.name], tuple(outer.values()))
    return function


def receiver_variables(function: Function, receiver: Type) -> dict[Type, Type]:
    """What the type parameters of a built-in type are for one receiver."""
    own = function.receiver.arguments if function.receiver else ()
    return dict(zip(own, receiver.arguments, strict=False))


def member_of(receiver: Type, name: str) -> Member | None:
    return library.member(types.widen(receiver).kind, name)


def member_type(member: Member, receiver: Type) -> Type:
    """Of a property or constant, or of a method that is taken as a value."""
    function = function_of(member)
    declared = function.type if member.role in ("method", "function") else function.result
    assert declared
    unsolved = dict.fromkeys(function.variables, types.UNKNOWN)
    return types.substitute(declared, receiver_variables(function, receiver) | unsolved)
