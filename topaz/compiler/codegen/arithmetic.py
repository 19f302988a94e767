"""Operators, specialised by the types and bounds of their operands."""

import ast
from typing import NamedTuple

from topaz.compiler.codegen import intervals, py
from topaz.compiler.codegen.comparisons import comparison
from topaz.compiler.codegen.emitter import SCRATCH, Emitter, gives
from topaz.compiler.codegen.exact_numbers import exact_operation, negated
from topaz.compiler.codegen.intervals import Interval
from topaz.compiler.codegen.optionals import fallback
from topaz.compiler.codegen.probes import both_probed, checked, operands_site, overflow_site, probed
from topaz.compiler.codegen.texts import joined_strings, possible_append
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.runtime.values import INT_MAX, INT_MIN

# CPython compares ints of one 30-bit digit several times faster than any others, so that test comes first.
_SMALL = 2**30 - 1

_MODEST_MAGNITUDES = {"int": (-1, 2**21), "float": (1e-100, 1e100)}

_ARITHMETIC = ("+", "-", "*", "/", "%", "**")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")


def _test_that_it_fits(first_read: py.Expr, variable: str, exact: Interval) -> py.Expr | None:
    """The test that an exact result fits 64 bits; None if it must. After `first_read`, it is in `variable`."""
    least, most = exact
    limits = []
    if most > INT_MAX:
        limits.append(("<=", _SMALL, INT_MAX))
    if least < INT_MIN:
        limits.append((">=", -_SMALL, INT_MIN))
    tests: list[py.Expr] = []
    for operator, small, limit in limits:
        value = py.name(variable) if tests else first_read
        tests.append(py.any_of(py.compare(value, operator, small), py.compare(py.name(variable), operator, limit)))
    return py.all_of(*tests) if tests else None


def _may_overflow(exact: Interval) -> bool:
    return exact[0] < INT_MIN or exact[1] > INT_MAX


def _fitted(
    g: Emitter, node: tree.Node, operator: str, plain: py.Expr, exact: Interval, right: py.Expr | None = None
) -> py.Expr:
    """The `plain` Python operation, with a test for overflow unless its `exact` bounds rule that out."""
    test = _test_that_it_fits(py.walrus(SCRATCH, plain), SCRATCH, exact)
    if test is None:
        return plain
    site = overflow_site(g, node, operator, SCRATCH, right)
    refusal = py.call("overflow", py.constant(operator), py.name(SCRATCH), site=site)
    return checked(test, py.name(SCRATCH), refusal, plain)


def add_in_place(g: Emitter, node: tree.Assign, variable: str, amount: py.Expr) -> None:
    """`x += e` and the like on an int that no other frame can see, which may thus hold the result before its test."""
    operator = node.operator[0]
    exact = intervals.apply(operator, g.ranges.of(node.target), g.ranges.of(node.value))
    amount = probed(g, amount, variable) if _may_overflow(exact) else amount
    g.emit(py.assign(variable, py.arithmetic(py.name(variable), operator, amount)))
    if test := _test_that_it_fits(py.name(variable), variable, exact):
        site = overflow_site(g, node, operator, variable, amount)
        refusal = py.call("overflow", py.constant(operator), py.name(variable), site=site)
        g.emit(py.when(py.negation(test), [py.evaluate(refusal)]))


def _division_site(
    g: Emitter, node: tree.Node, operator: str, dividend: py.Expr, divisor: py.Expr
) -> tuple[py.Expr, py.Expr, int]:
    """The operands as they are to be used, and the site."""
    if isinstance(divisor, ast.Constant) and isinstance(divisor.value, int) and divisor.value > 0:
        return dividend, divisor, g.site(node, operator)
    operands = both_probed(g, dividend, divisor)
    return *operands, operands_site(g, node, operator, *operands)


class _IntOperand(NamedTuple):
    value: py.Expr
    may_be_negative: bool


def _divide_ints(g: Emitter, node: tree.Node, operator: str, left: _IntOperand, right: _IntOperand) -> py.Expr:
    """Python's `//` and `%` agree with Topaz's where neither operand is negative, so `a / b` becomes

    a // b if a >= 0 and b >= 0 else divide_ints(a, b)
    """
    native = "//" if operator == "/" else "%"
    dividend, divisor, site = _division_site(g, node, operator, left.value, right.value)
    if not left.may_be_negative and not right.may_be_negative:
        return py.arithmetic(dividend, native, divisor, site)
    # Each operand is now read twice. If the dividend's test comes first, that test can save it on the way.
    if left.may_be_negative and g.is_simple(divisor) and not g.is_simple(dividend):
        tested, dividend = py.walrus(SCRATCH, dividend), py.name(SCRATCH)
    else:
        dividend, divisor = g.pin(dividend, divisor)
        tested = dividend
    doubts = ((tested, left), (divisor, right))
    signs = [py.compare(value, ">=", 0) for value, operand in doubts if operand.may_be_negative]
    if right.may_be_negative:
        exact = py.call("divide_ints" if operator == "/" else "remainder_of_ints", dividend, divisor, site=site)
    else:
        exact = py.negative(py.arithmetic(py.negative(dividend), native, divisor, site))
    return py.choice(py.all_of(*signs), py.arithmetic(dividend, native, divisor, site), exact)


def _nonzero(g: Emitter, divisor: py.Expr) -> py.Expr:
    """A float to divide by. Python would raise for a zero, where Topaz gives an infinity or a NaN."""
    if isinstance(divisor, ast.Constant) and divisor.value:
        return divisor
    if g.is_simple(divisor):
        return py.any_of(divisor, py.call("ZeroDivisor", divisor))
    return py.any_of(py.walrus(SCRATCH, divisor), py.call("ZeroDivisor", py.name(SCRATCH)))


def _is_a_small_power(base: Interval, exponent: Interval) -> bool:
    return exponent[0] >= 0 and not _may_overflow(intervals.apply("**", base, exponent))


def _power(g: Emitter, node: tree.Node, kind: str, base: py.Expr, exponent: py.Expr) -> py.Expr:
    """A square or cube of a modest number is Python's own, since that can neither overflow nor underflow."""
    is_low = isinstance(exponent, ast.Constant) and exponent.value in (2, 3)
    if kind == "int" and isinstance(base, ast.Constant) and isinstance(base.value, int) and base.value > 1:
        (exponent,) = g.pin(exponent)
        highest = max(n for n in range(intervals.BITS) if base.value**n <= INT_MAX)
        fits = py.all_of(py.compare(exponent, ">=", 0), py.compare(exponent, "<=", highest))
        refusal = py.call("power_of_ints", base, exponent, site=operands_site(g, node, "**", base, exponent))
        return py.choice(fits, py.arithmetic(base, "**", exponent), refusal)
    if is_low:
        (base,) = g.pin(base)
    site = g.site(node)
    if kind == "int":
        base, exponent = both_probed(g, base, exponent)
        site = operands_site(g, node, "**", base, exponent)
    exact = py.call(f"power_of_{kind}s", base, exponent, site=site)
    if not is_low:
        return exact
    if kind == "int" and isinstance(exponent, ast.Constant) and exponent.value == 2:
        square = py.walrus(SCRATCH, py.arithmetic(base, "*", base))
        return py.choice(_test_that_it_fits(square, SCRATCH, (0, INT_MAX + 1)) or square, py.name(SCRATCH), exact)
    above, below = map(py.constant, _MODEST_MAGNITUDES[kind])
    magnitude = py.walrus(SCRATCH, py.call("abs", base))
    is_modest = py.all_of(py.compare(magnitude, ">", above), py.compare(py.name(SCRATCH), "<", below))
    return py.choice(is_modest, py.arithmetic(base, "**", exponent), exact)


def operation(
    g: Emitter, node: tree.Node, operator: str, written: tuple[tree.Expr, tree.Expr], left: py.Expr, right: py.Expr
) -> py.Expr:
    """`left` and `right` are the values of the `written` operands."""
    kind, right_kind = map(g.kind_of, written)
    if kind == right_kind and kind in ("BigInt", "Decimal") and operator in ("+", "-", "*"):
        return exact_operation(g, node, kind, operator, left, right)
    if kind != right_kind or kind not in ("int", "float", "string") or not _is_defined(operator, kind):
        return g.helper(g.linkage.link("binary", operator), node, left, right)
    if operator == "**" and kind == "int" and _is_a_small_power(*map(g.ranges.of, written)):
        return py.arithmetic(left, operator, right)
    if operator == "**":
        return _power(g, node, kind, left, right)
    if kind == "string":
        return joined_strings(g, left, right)
    if kind != "int":
        return py.arithmetic(left, operator, _nonzero(g, right) if operator == "/" else right)
    left_bounds, right_bounds = map(g.ranges.of, written)
    if operator in "/%":
        operands = _IntOperand(left, left_bounds[0] < 0), _IntOperand(right, right_bounds[0] < 0)
        return _divide_ints(g, node, operator, *operands)
    exact = intervals.apply(operator, left_bounds, right_bounds)
    right = probed(g, right) if _may_overflow(exact) else right
    return _fitted(g, node, operator, py.arithmetic(left, operator, right), exact, right)


def _is_defined(operator: str, kind: str) -> bool:
    """The checker lets any operator through if a type is loose, and a guard may have made it known since."""
    return kind == "int" or operator == "+" or (kind == "float" and operator != "%")


@gives(tree.Unary)
def _unary(g: Emitter, node: tree.Unary) -> py.Expr:
    operand, kind = g.value(node.operand), g.kind_of(node.operand)
    if kind == "bool" and node.operator == "!":
        return py.negation(operand)
    if kind in ("BigInt", "Decimal") and node.operator == "-":
        return negated(g, kind, operand)
    if kind not in ("int", "float") or node.operator == "!":
        return g.helper(g.linkage.link("unary", node.operator), node, operand)
    if node.operator == "+":
        return operand
    if isinstance(operand, ast.Constant) and isinstance(node.operand, tree.IntLiteral | tree.FloatLiteral):
        return py.constant(-node.operand.value)
    if kind == "float":
        return py.negative(operand)
    return _fitted(g, node, "-", py.negative(operand), intervals.negate(g.ranges.of(node.operand)))


@gives(tree.Binary)
def _binary(g: Emitter, node: tree.Binary) -> py.Expr:
    operator = node.operator
    if operator in ("&&", "||"):
        return _short_circuit(g, node)
    if operator == "??":
        return fallback(g, node)
    if operator in ("==", "!=") and (test := _divisibility(g, node)):
        return test
    if operator in _COMPARISONS:
        return comparison(g, node)
    if operator == "+" and (text := possible_append(g, node)):
        return text
    left, right = g.values((node.left, node.right))
    if operator in _ARITHMETIC:
        return operation(g, node, operator, (node.left, node.right), left, right)
    is_typed = not (g.type_of(node.left).loose or g.type_of(node.right).loose)
    return g.helper("compose" if is_typed and not g.values_take_turns else "Composition", node, left, right)


def _divisibility(g: Emitter, node: tree.Binary) -> py.Expr | None:
    """In `n % d == 0` the remainder's sign does not matter."""
    remainder, zero = without_parens(node.left), node.right
    if not (isinstance(remainder, tree.Binary) and remainder.operator == "%" and isinstance(zero, tree.IntLiteral)):
        return None
    if zero.value or g.facts.types[remainder].kind != "int" or g.ranges.of(remainder.right)[0] < 0:
        return None
    left, right, site = _division_site(g, remainder, "%", *g.values((remainder.left, remainder.right)))
    return py.compare(py.arithmetic(left, "%", right, site), node.operator, 0)


def _short_circuit(g: Emitter, node: tree.Binary) -> py.Expr:
    left = g.value(node.left)
    setup, right = g.apart(node.right)
    if not setup:
        return py.all_of(left, right) if node.operator == "&&" else py.any_of(left, right)
    result = g.temporary()
    g.emit(py.assign(result, left))
    undecided = py.name(result) if node.operator == "&&" else py.negation(py.name(result))
    g.emit(py.when(undecided, [*setup, py.assign(result, right)]))
    return py.name(result)
