"""Binding a call's arguments to parameters, and solving the callee's type parameters from them."""

from typing import NamedTuple

from topaz.compiler.checker import types
from topaz.compiler.checker.context import BARE, JOINED, ORDINARY, Context, Site
from topaz.compiler.checker.control import iterated_element
from topaz.compiler.checker.facts import SPREAD, VARIADIC, Arguments
from topaz.compiler.checker.joins import unsolved
from topaz.compiler.checker.names import check_bounds, solve_from_hint
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.relations import solve
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import HAS_HOLE, HAS_UNKNOWN, UNKNOWN, Function, Type, fill_holes
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code
from topaz.text import counted


def argument_value(argument: tree.Expr | tree.Spread | tree.FieldValue) -> tree.Expr:
    return argument if isinstance(argument, tree.Expr) else argument.value


def skip_arguments(cx: Context, node: tree.Call) -> Type:
    """Checks the arguments of a call that is wrong for some other reason."""
    for argument in node.arguments:
        cx.infer(argument_value(argument), UNKNOWN)
    return UNKNOWN


class _Misfit(Exception):
    def __init__(self, node: tree.Node, message: str, topic: Topic) -> None:
        self.node = node
        self.message = message
        self.topic = topic


def bind_arguments(cx: Context, node: tree.Call, function: Function) -> Arguments | None:
    """None if they do not fit, which is then reported."""
    try:
        return _bind(node, function)
    except _Misfit as misfit:
        cx.report(Code.ARITY, misfit.node, misfit.message, misfit.topic, function=function, names=function.names)
        skip_arguments(cx, node)
        return None


def _bind(node: tree.Call, function: Function) -> Arguments:
    count = len(function.parameters)
    if len(node.arguments) == count and all(isinstance(argument, tree.Expr) for argument in node.arguments):
        return [(argument_value(argument), position) for position, argument in enumerate(node.arguments)]
    callee = f"`{function.name}`" if function.name else "this function"
    bound: Arguments = []
    filled: set[int] = set()
    named = spread = False
    for argument in node.arguments:
        value = argument_value(argument)
        if isinstance(argument, tree.FieldValue):
            named, slot = True, _named_slot(argument.name, function, callee, filled)
        elif named:
            raise _Misfit(value, "a positional or spread argument cannot follow a named one", Topic.ARGUMENT_ORDER)
        elif isinstance(argument, tree.Spread):
            if not function.variadic:
                raise _Misfit(node, f"{callee} has no variadic parameter to take `...`", Topic.SPREAD_ARGUMENT)
            if not all(function.defaulted[len(filled) :]):
                raise _Misfit(value, "`...` cannot fill a required parameter: give those first", Topic.SPREAD_ARGUMENT)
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
        raise _Misfit(name, f"{callee} has no parameter named `{name.text}`", Topic.UNKNOWN_PARAMETER)
    slot = function.names.index(name.text)
    if slot in filled:
        raise _Misfit(name, f"the parameter `{name.text}` of {callee} already has a value", Topic.PARAMETER_FILLED)
    return slot


def _miscount(node: tree.Call, function: Function, callee: str, missing: list[str]) -> _Misfit:
    most, least, given = len(function.parameters), function.defaulted.count(False), len(node.arguments)
    if function.variadic:
        takes = f"at least {counted(least, 'argument')}"
    else:
        takes = counted(most, "argument") if least == most else f"{least} to {most} arguments"
    lacking = f"; missing: {quoted(missing)}" if missing else ""
    message = f"{callee} takes {takes}, but {given} {'was' if given == 1 else 'were'} given{lacking}"
    return _Misfit(node, message, Topic.ARGUMENT_COUNT)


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
    site: Site,
) -> Applied:
    """Checks the arguments. `known` has the type parameters that the receiver or the call's own `<...>` fix."""
    variables = {variable: types.new_hole() for variable in function.variables if variable not in known} | known
    result = types.substitute(function.result or UNKNOWN, variables)
    solver = _Solver(cx, JOINED if site is JOINED else ORDINARY)
    if hint and result.flags & HAS_HOLE:
        solve_from_hint(result, hint, solver.solution)
    for value, slot in sorted(arguments, key=_solving_order) if function.variables else arguments:
        declared = function.parameters[slot] if slot >= 0 else function.variadic or UNKNOWN
        wanted = types.substitute(declared, variables)
        solver.take(value, types.generic("Array", wanted) if slot == SPREAD else wanted)
    if not solver.saw_unknown and _holes_are_an_error(hint, site):
        solver.use_literals_if_needed(result)
    solver.guard_all()
    type_arguments = [fill_holes(variables[variable], solver.solution) for variable in function.variables]
    check_bounds(cx, node, function, type_arguments)
    return Applied(fill_holes(result, solver.solution), type_arguments, solver.saw_unknown)


def _solving_order(argument: tuple[tree.Expr, int]) -> tuple[bool, int]:
    return argument[1] < 0, argument[1]


def _holes_are_an_error(hint: Type | None, site: Site) -> bool:
    return site is BARE or (hint is not None and not hint.loose)


def settle(cx: Context, node: tree.Call, function: Function, applied: Applied, hint: Type | None, site: Site) -> Type:
    """The call's type, given what may remain unsolved at this site."""
    result = applied.result
    if not result.flags & HAS_HOLE:
        return result
    if not function.variables:
        return UNKNOWN if function.member is None else types.forget_holes(result)
    if applied.saw_unknown:
        return UNKNOWN
    if _holes_are_an_error(hint, site):
        return unsolved(cx, node, result, hint)
    return result if site is JOINED or (hint and hint.flags & HAS_HOLE) else UNKNOWN


class _Solver:
    def __init__(self, cx: Context, site: Site) -> None:
        self.cx = cx
        self.site = site
        self.solution: dict[Type, Type] = {}
        self.taken: list[tuple[tree.Expr, Type, Type]] = []
        self.literals: list[tuple[Type, Type]] = []
        self.saw_unknown = False

    def take(self, value: tree.Expr, declared: Type) -> None:
        cx, wanted = self.cx, fill_holes(declared, self.solution)
        if wanted.kind == "Iterable":
            element = iterated_element(cx, value)
            found = cx.facts.types[value] if element is not UNKNOWN else UNKNOWN
            solve(wanted.arguments[0], element, self.solution)
            cx.compare(value, element, fill_holes(wanted.arguments[0], self.solution), Topic.ITERABLE_ELEMENT)
        elif not wanted.flags & HAS_HOLE:
            found = cx.fit(value, wanted)
        else:
            found = cx.fit(value, wanted, self.site)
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

    def use_literals_if_needed(self, result: Type) -> None:
        for wanted, found in self.literals:
            if fill_holes(result, self.solution).flags & HAS_HOLE:
                solve(fill_holes(wanted, self.solution), found, self.solution, widening=True)

    def guard_all(self) -> None:
        for value, found, declared in self.taken:
            wanted = fill_holes(declared, self.solution)
            # These two were never compared with their final types, so they count as doubtful.
            doubtful = declared.flags & HAS_HOLE and (self.literals or wanted.loose)
            self.cx.guard(value, found, wanted, compared=not doubtful)
