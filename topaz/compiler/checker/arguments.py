"""Binding a call's arguments to parameters, and solving the callee's type parameters from them."""

from typing import NamedTuple

from topaz.compiler.checker import types
from topaz.compiler.checker.context import FORGET, KEEP, REPORT, Context, HolePolicy
from topaz.compiler.checker.control import iterated_element
from topaz.compiler.checker.facts import SPREAD, VARIADIC, Arguments
from topaz.compiler.checker.joins import unsolved
from topaz.compiler.checker.latitude import Latitude
from topaz.compiler.checker.names import check_bounds, solve_from_hint
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.relations import solve
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import ERROR, HAS_HOLE, HAS_UNKNOWN, UNKNOWN, Function, Type, fill_holes
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code
from topaz.text import counted


def argument_value(argument: tree.Expr | tree.Spread | tree.FieldValue) -> tree.Expr:
    return argument if isinstance(argument, tree.Expr) else argument.value


def skip_arguments(cx: Context, node: tree.Call) -> Type:
    """Checks the arguments of a call that is wrong for some other reason."""
    for argument in node.arguments:
        cx.infer(argument_value(argument), ERROR)
    return ERROR


class _WrongArguments(Exception):
    def __init__(self, node: tree.Node, message: str, topic: Topic) -> None:
        self.node = node
        self.message = message
        self.topic = topic


def bind_arguments(cx: Context, node: tree.Call, function: Function) -> Arguments | None:
    """None if they do not fit, which is then reported."""
    try:
        return _bind(node, function)
    except _WrongArguments as wrong:
        cx.report(Code.ARITY, wrong.node, wrong.message, wrong.topic, function=function, names=function.names)
        skip_arguments(cx, node)
        return None


def fits_without_names(cx: Context, node: tree.Call, function: Function) -> bool:
    """A function value's parameter names are not known, so with a named argument only the order can be checked."""
    positional, named = 0, False
    try:
        for argument in node.arguments:
            if isinstance(argument, tree.FieldValue):
                named = True
            elif named:
                raise _out_of_order(argument_value(argument))
            elif isinstance(argument, tree.Spread):
                _allow_spread(node, argument, function, positional)
            else:
                positional += 1
    except _WrongArguments as wrong:
        cx.report(Code.ARITY, wrong.node, wrong.message, wrong.topic, function=function, names=function.names)
        return False
    return True


def _out_of_order(value: tree.Expr) -> _WrongArguments:
    return _WrongArguments(value, "a positional or spread argument cannot follow a named one", Topic.ARGUMENT_ORDER)


def _allow_spread(node: tree.Call, spread: tree.Spread, function: Function, filled: int) -> None:
    if not function.variadic:
        message = f"{_described(function)} has no variadic parameter to take `...`"
        raise _WrongArguments(node, message, Topic.SPREAD_ARGUMENT)
    if not all(function.defaulted[filled:]):
        message = "`...` cannot fill a required parameter: give those first"
        raise _WrongArguments(spread.value, message, Topic.SPREAD_ARGUMENT)


def _described(function: Function) -> str:
    return f"`{function.name}`" if function.name else "this function"


def _bind(node: tree.Call, function: Function) -> Arguments:
    count = len(function.parameters)
    if len(node.arguments) == count and all(isinstance(argument, tree.Expr) for argument in node.arguments):
        return [(argument_value(argument), position) for position, argument in enumerate(node.arguments)]
    callee = _described(function)
    bound: Arguments = []
    filled: set[int] = set()
    named = spread = False
    for argument in node.arguments:
        value = argument_value(argument)
        if isinstance(argument, tree.FieldValue):
            named, slot = True, _named_slot(argument.name, function, callee, filled)
        elif named:
            raise _out_of_order(value)
        elif isinstance(argument, tree.Spread):
            _allow_spread(node, argument, function, len(filled))
            spread, slot = True, SPREAD
        elif len(filled) < count and not spread:
            slot = len(filled)
        elif function.variadic:
            slot = VARIADIC
        else:
            raise _miscount(node, function, callee, [])
        bound.append((value, slot))
        if slot >= 0:
            filled.add(slot)
    if missing := [slot for slot in range(count) if slot not in filled and not function.defaulted[slot]]:
        raise _miscount(node, function, callee, [function.names[slot] for slot in missing if function.names])
    return bound


def _named_slot(name: tree.Ident, function: Function, callee: str, filled: set[int]) -> int:
    if name.text not in function.names:
        raise _WrongArguments(name, f"{callee} has no parameter named `{name.text}`", Topic.UNKNOWN_PARAMETER)
    slot = function.names.index(name.text)
    if slot in filled:
        raise _WrongArguments(
            name, f"the parameter `{name.text}` of {callee} already has a value", Topic.PARAMETER_FILLED
        )
    return slot


def _miscount(node: tree.Call, function: Function, callee: str, missing: list[str]) -> _WrongArguments:
    most, least, given = len(function.parameters), function.defaulted.count(False), len(node.arguments)
    if function.variadic:
        takes = f"at least {counted(least, 'argument')}"
    else:
        takes = counted(most, "argument") if least == most else f"{least} to {most} arguments"
    lacking = f"; missing: {quoted(missing)}" if missing else ""
    message = f"{callee} takes {takes}, but {given} {'was' if given == 1 else 'were'} given{lacking}"
    return _WrongArguments(node, message, Topic.ARGUMENT_COUNT)


class Applied(NamedTuple):
    """`result` may still have holes."""

    result: Type
    type_arguments: list[Type]
    saw_unknown: bool


def apply(
    cx: Context,
    node: tree.Call,
    function: Function,
    arguments: Arguments,
    known: dict[Type, Type],
    hint: Type | None,
    policy: HolePolicy,
) -> Applied:
    """Checks the arguments. `known` has the type parameters that the receiver or the call's own `<...>` fix."""
    variables = {variable: types.new_hole() for variable in function.variables if variable not in known} | known
    result = types.substitute(function.result or UNKNOWN, variables)
    solver = _Solver(cx, KEEP if policy is KEEP else FORGET)
    if hint and result.flags & HAS_HOLE:
        solve_from_hint(result, hint, solver.solution)
    for value, slot in sorted(arguments, key=_solving_order) if function.variables else arguments:
        declared = function.parameters[slot] if slot >= 0 else function.variadic or UNKNOWN
        wanted = types.substitute(declared, variables)
        solver.take(value, types.generic("Array", wanted) if slot == SPREAD else wanted)
    needs_literals = not solver.saw_unknown and _holes_are_an_error(hint, policy) and solver.solve_from_literals(result)
    solver.guard_all()
    type_arguments = [fill_holes(variables[variable], solver.solution) for variable in function.variables]
    if needs_literals:
        cx.take_latitude(Latitude.LITERAL_ARGUMENT, node, tuple(type_arguments))
    check_bounds(cx, node, function, type_arguments)
    return Applied(fill_holes(result, solver.solution), type_arguments, solver.saw_unknown)


def _solving_order(argument: tuple[tree.Expr, int]) -> tuple[bool, int]:
    return argument[1] < 0, argument[1]


def _holes_are_an_error(hint: Type | None, policy: HolePolicy) -> bool:
    return policy is REPORT or (hint is not None and not hint.loose)


def settle(
    cx: Context, node: tree.Call, function: Function, applied: Applied, hint: Type | None, policy: HolePolicy
) -> Type:
    """The call's type, given what the policy lets remain unsolved."""
    result = applied.result
    if not result.flags & HAS_HOLE:
        return result
    if function.member and not function.variables:
        return types.forget_holes(result)
    if not function.variables:
        if policy is REPORT or (hint and not hint.flags & HAS_HOLE):
            cx.take_latitude(Latitude.OPEN_LAMBDA_CALL, node)
        return UNKNOWN
    if applied.saw_unknown:
        return UNKNOWN
    if _holes_are_an_error(hint, policy):
        return unsolved(cx, node, result, hint)
    if hint and not hint.flags & HAS_HOLE:
        cx.take_latitude(Latitude.UNKNOWN_HINT, node)
    return result if policy is KEEP or (hint and hint.flags & HAS_HOLE) else UNKNOWN


class _Solver:
    def __init__(self, cx: Context, policy: HolePolicy) -> None:
        self.cx = cx
        self.policy = policy
        self.solution: dict[Type, Type] = {}
        self.taken: list[tuple[tree.Expr, Type, Type]] = []
        self.literals: list[tuple[Type, Type]] = []
        self.saw_unknown = False

    def take(self, value: tree.Expr, declared: Type) -> None:
        cx, wanted = self.cx, fill_holes(declared, self.solution)
        if wanted.kind == "Iterable":
            element = iterated_element(cx, value)
            found = cx.facts.types[value] if element.kind != "unknown" else element
            solve(wanted.arguments[0], element, self.solution)
            cx.compare(value, element, fill_holes(wanted.arguments[0], self.solution), Topic.ITERABLE_ELEMENT)
        elif not wanted.flags & HAS_HOLE:
            found = cx.fit(value, wanted)
        else:
            found = cx.fit(value, wanted, self.policy)
            if self._adopts(without_parens(value), wanted):
                self.literals.append((wanted, found))
            else:
                solve(wanted, found, self.solution, widening=True)
                found = cx.compare(value, fill_holes(found, self.solution), fill_holes(wanted, self.solution))
        self.saw_unknown |= bool(found.flags & HAS_UNKNOWN)
        self.taken.append((value, found, declared))

    def _adopts(self, value: tree.Expr, wanted: Type) -> bool:
        """The language lets a literal take on a type with holes as it stands, so that it solves none of them."""
        if isinstance(value, tree.ArrayLiteral | tree.RecordLiteral):
            return wanted.kind == ("Array" if isinstance(value, tree.ArrayLiteral) else "structural")
        return wanted.kind == "nominal" and self.cx.is_construction(value)

    def solve_from_literals(self, result: Type) -> bool:
        """Only while the result still has a hole. True if that solved any."""
        solved = len(self.solution)
        for wanted, found in self.literals:
            if fill_holes(result, self.solution).flags & HAS_HOLE:
                solve(fill_holes(wanted, self.solution), found, self.solution, widening=True)
        return len(self.solution) > solved

    def guard_all(self) -> None:
        for value, found, declared in self.taken:
            wanted = fill_holes(declared, self.solution)
            # These two were never compared with their final types, so they count as doubtful.
            doubtful = declared.flags & HAS_HOLE and (self.literals or wanted.loose)
            self.cx.guard(value, found, wanted, compared=not doubtful)
