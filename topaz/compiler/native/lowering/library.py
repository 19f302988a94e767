"""Calls of the library. A member runs natively if the runtime has a function of its name, and else in Python."""

from topaz.compiler.checker.types import Type
from topaz.compiler.native import linking
from topaz.compiler.native.eligibility import objection_to_host_call
from topaz.compiler.native.form import BOOL, FLOAT, INT, OBJECT, WORD, Operand, Rep
from topaz.compiler.native.lowering.builder import UNIT, Builder, negated
from topaz.compiler.native.lowering.closures import built_in
from topaz.compiler.syntax import tree
from topaz.runtime.library.declare import Member
from topaz.runtime.values import RuntimeType

_REPS = {"int": INT, "float": FLOAT, "bool": BOOL, "parameter": WORD, "any": WORD, "union": WORD}


def _rep(kind: str) -> Rep:
    return _REPS.get(kind, OBJECT)


def _mentions(type_: RuntimeType, kind: str) -> bool:
    return type_.kind == kind or any(_mentions(argument, kind) for argument in type_.arguments)


def apply(
    b: Builder, node: tree.Node, member: Member, operands: list[Operand], type_argument: Type | None = None
) -> Operand:
    """The operands are the receiver, the arguments that were given, and an array of the variadic ones."""
    name, is_static = member.qualified_name, member.role in ("function", "constant")
    described = b.tables.reflection.type(type_argument) if type_argument else None
    is_parser = member.name.startswith("parse") and (member.typed or _mentions(member.result, "Array"))
    request = ("parser" if is_parser else "member", is_static, member.table.name, member.name, described, len(operands))
    if name in ("assert", "Test.assert"):
        with b.when(negated(b.convert(operands[0], BOOL))):
            b.fault(node, request, *operands)
        return UNIT
    native = next((found for found in (f"${name}", f"$try.{name}") if found in linking.definitions()), None)
    if not native:
        if reason := objection_to_host_call(member):
            raise b.refusal(node, reason)
        b.receives_maps |= member.typed or _mentions(member.result, "Map")
        return b.ask(node, request, operands)
    kinds = ([] if is_static else [member.table.name]) + [parameter.kind for parameter in member.signature.types]
    kinds += ["Array"] if member.signature.variadic else []
    operands = [b.keep(b.convert(operand, _rep(kind))) for operand, kind in zip(operands, kinds, strict=True)]
    result = b.run(_rep(member.result.kind), native, *operands)
    return b.or_ask(result, node, request, operands) if native.startswith("$try.") else result


def as_value(b: Builder, node: tree.Expr, member: Member, receiver: Operand | None) -> Operand:
    if b.type(node).loose or member.calls_back or member.type_parameters or any(member.signature.defaulted):
        raise b.refusal(node, f"`{member.qualified_name}` is used as a value")
    bound = [receiver] if receiver else []
    return built_in(b, len(member.signature.names), bound, lambda held, given: apply(b, node, member, held + given))
