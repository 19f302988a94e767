"""Calls of the library. A member runs natively if the runtime has a function of its name, and else in Python."""

from topaz.compiler.checker.types import Type
from topaz.compiler.native import linking, objects
from topaz.compiler.native.eligibility import objection_to_host_call
from topaz.compiler.native.form import BOOL, FLOAT, INT, OBJECT, WORD, Constant, Operand, Rep
from topaz.compiler.native.lowering.builder import UNIT, Builder, negated
from topaz.compiler.native.lowering.closures import built_in
from topaz.compiler.native.lowering.conformance import constant_of
from topaz.compiler.native.lowering.decoding import try_decoding
from topaz.compiler.native.lowering.floats import from_c_library
from topaz.compiler.syntax import tree
from topaz.runtime.library.declare import Member
from topaz.runtime.values import RuntimeType, Value, kind_of

_REPS = {"int": INT, "float": FLOAT, "bool": BOOL, "parameter": WORD, "any": WORD, "union": WORD}


def _rep(kind: str) -> Rep:
    return _REPS.get(kind, OBJECT)


def _mentions(type_: RuntimeType, *kinds: str) -> bool:
    return type_.kind in kinds or any(_mentions(argument, *kinds) for argument in type_.arguments)


def _constant(b: Builder, value: Value) -> Operand:
    """The library's constants and default values are scalars and rounding modes."""
    if kind_of(value) == "RoundingMode":
        return Constant(OBJECT, b.constants.of_content(objects.of_rounding_mode(value)))
    return constant_of(b, value)


def apply(
    b: Builder, node: tree.Node, member: Member, operands: list[Operand], type_argument: Type | None = None
) -> Operand:
    """The operands are the receiver, the arguments that were given, and an array of the variadic ones."""
    name, is_static = member.qualified_name, member.role == "function"
    if member.role == "constant":
        return _constant(b, member.call())
    described = b.tables.reflection.type(type_argument) if type_argument else None
    request = ("member", is_static, member.table.name, member.name, described, len(operands))
    b.receives_maps |= member.typed or _mentions(member.result, "Map", "JSONValue")
    if name in ("assert", "Test.assert"):
        with b.when(negated(b.convert(operands[0], BOOL))):
            b.fault(node, request, *operands)
        return UNIT
    if type_argument:
        given = b.keep(b.convert(operands[0], OBJECT))
        json = b.run(OBJECT, "$try.parse_json", given) if name == "JSON.parseAs" else given
        return b.or_ask(try_decoding(b, node, json, type_argument), node, request, [given])
    native = next((found for found in (f"${name}", f"$try.{name}") if found in linking.definitions()), None)
    if native:
        return _call_twin(b, node, member, native, operands, request)
    if reason := objection_to_host_call(member):
        raise b.refusal(node, reason)
    is_of_floats = is_static and all(type_.kind == "float" for type_ in (*member.signature.types, member.result))
    return from_c_library(b, node, name, request, operands) if is_of_floats else b.ask(node, request, operands)


def _call_twin(
    b: Builder, node: tree.Node, member: Member, native: str, given: list[Operand], request: tuple[Value, ...]
) -> Operand:
    kinds = [] if member.role == "function" else [member.table.name]
    kinds += [parameter.kind for parameter in member.signature.types] + ["Array"] * bool(member.signature.variadic)
    omitted = len(kinds) - len(given)
    defaults = [_constant(b, value) for value in (member.call.__defaults__ or ())[-omitted:]] if omitted else []
    operands = [b.keep(b.convert(operand, _rep(kind))) for operand, kind in zip(given + defaults, kinds, strict=True)]
    rep = _rep(member.result.kind)
    if not native.startswith("$try."):
        return b.run(rep, native, *operands)
    # 0 is no word, though it is an int.
    return b.or_ask(b.run(OBJECT if rep is OBJECT else WORD, native, *operands), node, request, operands[: len(given)])


def as_value(b: Builder, node: tree.Expr, member: Member, receiver: Operand | None) -> Operand:
    if b.type(node).loose or member.calls_back or member.type_parameters or any(member.signature.defaulted):
        raise b.refusal(node, f"`{member.qualified_name}` is used as a value")
    bound = [receiver] if receiver else []
    return built_in(b, len(member.signature.names), bound, lambda held, given: apply(b, node, member, held + given))
