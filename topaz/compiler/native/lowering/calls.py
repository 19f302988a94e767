"""Each way of calling that the checker can plan."""

from collections.abc import Sequence

from topaz.compiler.checker import facts, types
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.types import Function, Nominal, Type
from topaz.compiler.checker.value_flow import operands_of
from topaz.compiler.native.eligibility import UNKNOWN_TYPE
from topaz.compiler.native.form import INT, OBJECT, WORD, Operand
from topaz.compiler.native.lowering import library, variables
from topaz.compiler.native.lowering.builder import Builder, Place, lowers, negated, part, raw
from topaz.compiler.native.lowering.callbacks import OVER_ELEMENTS, OVER_VALUES
from topaz.compiler.native.lowering.closures import call_by_name
from topaz.compiler.native.lowering.conformance import has_tag
from topaz.compiler.native.lowering.control import through_option
from topaz.compiler.native.lowering.data import constructed, rendered, spread
from topaz.compiler.native.lowering.iteration import Source, array_for, new_array, push, source, walk_array
from topaz.compiler.native.lowering.operators import equality
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens

_REST = facts.VARIADIC


@lowers(tree.Call)
def _call(b: Builder, node: tree.Call) -> Operand:
    if node in b.facts.expansions:
        return through_option(b, node)
    match b.facts.calls[node]:
        case facts.FunctionCall(function, written):
            return _call_function(b, node, function, written)
        case facts.MethodCall(method, receiver, written):
            return call_by_name(b, node, method, [b.value(receiver), *_arguments(b, node, method, written)])
        case facts.LibraryCall() as plan:
            return _call_library(b, node, plan)
        case facts.ProtocolCall() as plan:
            return _call_protocol(b, node, plan)
        case facts.Construction(nominal, variant, positional):
            return constructed(b, nominal, variant, [b.value(argument) for argument in positional])
        case facts.Unwrap(receiver):
            return part(b.value(receiver, OBJECT), 1)
    raise b.refusal(node, "what this calls is not known before the run")


def _call_function(b: Builder, node: tree.Call, function: Function, written: facts.Arguments) -> Operand:
    binding = b.facts.names.get(without_parens(node.callee))
    if binding and binding.kind == "function" and binding.item is not None and binding.function:
        variables.require_declared(b, binding)
        return call_by_name(b, node, binding.function, _arguments(b, node, binding.function, written))
    closure = b.value(node.callee, OBJECT)
    return b.call_closure(node, closure, *_arguments(b, node, function, written))


def _by_slot(b: Builder, written: facts.Arguments, is_variadic: bool) -> dict[int, Operand]:
    """The variadic arguments are one array, under `_REST`."""
    given = {_REST: new_array(b)} if is_variadic else {}
    for argument, slot in written:
        if slot == facts.SPREAD:
            spread(b, given[_REST], argument)
        elif slot == facts.VARIADIC:
            push(b, given[_REST], b.value(argument))
        else:
            given[slot] = b.value(argument)
    return given


def _arguments(b: Builder, node: tree.Call, function: Function, written: facts.Arguments) -> list[Operand]:
    given = _by_slot(b, written, function.variadic is not None)
    for slot in range(len(function.parameters)):
        if slot not in given:
            given[slot] = _default(b, node, function, slot)
    return [given[slot] for slot in (*range(len(function.parameters)), _REST) if slot in given]


def _default(b: Builder, node: tree.Call, function: Function, slot: int) -> Operand:
    """It is evaluated in the caller, though a fault in it belongs to the callee."""
    parameters = function.declaration.signature.parameters if function.declaration else []
    default = parameters[slot + bool(function.receiver)].default if parameters else None
    if not (default and function.module):
        raise b.refusal(node, "what this calls is not known before the run")
    with b.at(Place(function.module, function.name, reports_faults=False)):
        return b.value(default)


def _call_library(b: Builder, node: tree.Call, plan: facts.LibraryCall) -> Operand:
    member, receiver, written, type_argument = plan
    name = member.qualified_name
    if name.startswith("Array.sort") and any(b.type(operand).loose for operand in operands_of(b.facts, node)):
        raise b.refusal(node, UNKNOWN_TYPE)  # the runtime orders only values of one type
    if name in OVER_ELEMENTS:
        if not receiver and written[0][1] != 0:
            raise b.refusal(node, f"the collection is not the first argument of `{name}`")
        rest = written if receiver else written[1:]
        is_still = all(isinstance(value, tree.Lambda | tree.Name | tree.Literal) for value, _ in rest)
        items = source(b, receiver or written[0][0], may_change=not is_still)
        others = _by_slot(b, rest, False)
        return OVER_ELEMENTS[name](b, node, items, *(b.keep(others[slot]) for slot in sorted(others)))
    operands = [b.value(receiver)] if receiver else []
    given = _by_slot(b, written, member.signature.variadic is not None)
    operands += [given[slot] for slot in (*range(len(member.signature.names)), _REST) if slot in given]
    if name in OVER_VALUES:
        return OVER_VALUES[name](b, node, *map(b.keep, operands))
    if name == "Array.join" and receiver:
        operands[0] = _as_strings(b, node, b.keep(b.convert(operands[0], OBJECT)), b.type(receiver))
    return library.apply(b, node, member, operands, type_argument)


def _as_strings(b: Builder, node: tree.Call, array: Operand, known: Type) -> Operand:
    """The runtime's `join` would ask the host for the text of each element but a string or an int."""
    element = types.primitive_of(known.arguments[0]) if known.kind == "Array" else types.UNKNOWN
    if element in (types.STRING, types.INT):
        return array
    strings = array_for(b, Source("Array", array))
    with walk_array(b, node, array) as round_:
        push(b, strings, rendered(b, node, round_.element, element))
    return strings


def _call_protocol(b: Builder, node: tree.Call, plan: facts.ProtocolCall) -> Operand:
    """In generic code, the first argument's tag picks the implementation."""
    if any(b.type(argument).loose for argument in plan.arguments):
        raise b.refusal(node, UNKNOWN_TYPE)
    arguments = [b.kept(argument) for argument in plan.arguments]
    subject_type = b.type(plan.arguments[0])
    if known := nominal_of(subject_type):
        return _call_implementation(b, node, plan, known, arguments)
    # A caller may have given values of unknown type for a type parameter, so that they do not conform, or not alike.
    alike = [value for value, written in zip(arguments, plan.arguments, strict=True) if b.type(written) is subject_type]
    result = b.local_for(node)
    with b.block("called") as called:
        for nominal, tags in b.tables.variant_tags.items():
            conforms = plan.protocol in nominal.implemented or plan.protocol in nominal.derived
            if conforms and not (nominal.variables and alike[1:]):
                with b.when(has_tag(b, alike[0], tags.values())):
                    for other in alike[1:]:
                        b.do("$give_up_if", negated(has_tag(b, other, tags.values())))
                    b.assign(result, _call_implementation(b, node, plan, nominal, arguments))
                    b.jump(called)
        b.do("unreachable")
    return result


def _call_implementation(
    b: Builder, node: tree.Call, plan: facts.ProtocolCall, nominal: Nominal, arguments: Sequence[Operand]
) -> Operand:
    if plan.protocol in nominal.implemented:
        return call_by_name(b, node, nominal.implemented[plan.protocol][plan.method], arguments)
    words = [b.convert(argument, WORD) for argument in arguments]
    if plan.method == "show":
        return rendered(b, node, words[0], types.UNKNOWN)
    return equality(b, *words) if plan.method == "equals" else b.run(INT, "$order", *words, raw(0))
