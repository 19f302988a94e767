"""Functions. A top-level one or a method is called by its name, with each value held as its type says.

Any other is a closure: an object with the number of its code, and then the variables that it captured. Its code takes
and gives only words, so a function fits every type that the checker lets it have, with nothing to convert.
"""

from collections.abc import Callable, Sequence

from topaz.compiler.checker import types
from topaz.compiler.checker.types import Function
from topaz.compiler.native import form, layout
from topaz.compiler.native.form import INT, OBJECT, WORD, Constant, Local, Operand, Rep
from topaz.compiler.native.lowering import variables
from topaz.compiler.native.lowering.builder import Body, Builder, Place, lowers, part, rep_of
from topaz.compiler.syntax import tree

_SELF = Local(OBJECT, "closure")


def _parameters(node: tree.FunctionDecl | tree.Lambda) -> list[tree.Parameter]:
    return node.parameters if isinstance(node, tree.Lambda) else node.signature.parameters


def _label(function: Function) -> str:
    return (f"{function.receiver}." if function.receiver else "") + function.name or "<lambda>"


def _lower_body(b: Builder, node: tree.FunctionDecl | tree.Lambda, parameters: list[Local]) -> None:
    for parameter, given in zip(_parameters(node), parameters, strict=True):
        variables.define(b, b.facts.definitions[parameter.name], given)
    start = len(b.body.statements)
    b.emit(form.Return(b.value(node.body, b.body.result)))
    if b.body.makes_calls:  # it may recurse, and so run long with no loop
        b.body.statements.insert(start, form.Pause(b.site(node.body, "pause")))


def _signature(b: Builder, function: Function) -> tuple[list[Rep], Rep]:
    assert function.declaration
    bindings = [b.facts.definitions[parameter.name] for parameter in _parameters(function.declaration)]
    return [rep_of(binding.type) for binding in bindings], rep_of(function.result or types.UNKNOWN)


def call_by_name(b: Builder, node: tree.Node | None, function: Function, arguments: Sequence[Operand]) -> Operand:
    reps, result = _signature(b, function)
    if function not in b.function_names:
        b.function_names[function] = b.name(function.name)
        b.waiting.append(lambda: _lower_named(b, function))
    given = [b.convert(argument, rep) for argument, rep in zip(arguments, reps, strict=True)]
    return b.call(node, b.function_names[function], given, result)


def _lower_named(b: Builder, function: Function) -> None:
    declaration = function.declaration
    assert declaration and function.module
    reps, result = _signature(b, function)
    parameters = [b.local(rep, "given") for rep in reps]
    # A method exists from the module's start; a function only once its own declaration has run.
    binding = b.facts.definitions.get(declaration.signature.name)
    item = binding.item + 1 if binding and binding.item is not None else -1
    b.body, b.place = Body(result), Place(function.module, _label(function), item)
    _lower_body(b, declaration, parameters)
    b.functions.append(form.Function(b.function_names[function], parameters, result, b.body.statements, counted=True))


def _new_closure(b: Builder, name: str, captured: Sequence[Operand]) -> Operand:
    closure = b.new_tuple(layout.CLOSURE_TAG, [Constant(INT, len(b.closures) - 1), *captured])
    b.code_of[closure] = name
    return closure


def closure_of(b: Builder, node: tree.FunctionDecl | tree.Lambda) -> Operand:
    function = b.facts.functions[node]
    outer, inner = b.body, Body(WORD, b.body)
    parameters = [b.local(WORD, "given") for _ in _parameters(node)]
    b.body = inner
    with b.at(Place(b.place.module, _label(function), b.place.item)):
        _lower_body(b, node, parameters)
    b.body = outer
    loads: list[form.Statement] = [
        form.Assign(local, b.convert(part(_SELF, position), local.rep))
        for position, local in enumerate(inner.captures.values(), 2)
    ]
    name = b.name(function.name or "lambda")
    b.closures[name] = function.name
    b.functions.append(form.Function(name, [_SELF, *parameters], WORD, loads + inner.statements, counted=True))
    return _new_closure(b, name, [variables.local_of(b, binding) for binding in inner.captures])


def built_in(
    b: Builder,
    arity: int,
    captured: Sequence[Operand],
    gives: Callable[[list[Operand], list[Operand]], Operand],
    shown_name: str = "",
) -> Operand:
    """A closure whose own call is not counted. `gives` emits its code, given what it captured and its arguments."""
    outer, b.body = b.body, Body(WORD)
    parameters = [b.local(WORD, "given") for _ in range(arity)]
    # A fault in it would belong to its caller's site.
    with b.at(b.place._replace(reports_faults=False)):
        held = [b.convert(part(_SELF, position), value.rep) for position, value in enumerate(captured, 2)]
        b.emit(form.Return(b.convert(gives(held, [*parameters]), WORD)))
    name = b.name(shown_name or "builtin")
    b.closures[name] = shown_name
    b.functions.append(form.Function(name, [_SELF, *parameters], WORD, b.body.statements, counted=False))
    b.body = outer
    return _new_closure(b, name, captured)


def named_function_as_value(b: Builder, function: Function) -> Operand:
    arity = len(_signature(b, function)[0])
    return built_in(b, arity, [], lambda _, given: call_by_name(b, None, function, given), function.name)


def composition(b: Builder, first: Operand, second: Operand) -> Operand:
    def gives(both: list[Operand], given: list[Operand]) -> Operand:
        return b.call_closure(None, both[1], b.call_closure(None, both[0], *given))

    return built_in(b, 1, [first, second], gives)


@lowers(tree.Lambda)
def _lambda(b: Builder, node: tree.Lambda) -> Operand:
    return closure_of(b, node)


@lowers(tree.FunctionDecl)
def _function(b: Builder, node: tree.FunctionDecl) -> None:
    binding = b.facts.definitions[node.signature.name]
    if binding.item is None:
        variables.initialise(b, binding, closure_of(b, node))
