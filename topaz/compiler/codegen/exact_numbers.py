"""Arithmetic on `Decimal` and `BigInt`, as Python's own.

A Decimal is Python's. A BigInt is an object around an int, which `wrappers` mostly does without.
"""

import ast

from topaz.compiler.codegen import py
from topaz.compiler.codegen.bare_values import Opened
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.syntax import tree

_MOST_PLACES = 64
"""As far as `library.decimals` keeps the last places ready."""


def negated(g: Emitter, kind: str, number: py.Expr) -> py.Expr:
    if kind == "Decimal":
        return py.method(number, "copy_negate")
    return g.wrappers.wrap(kind, py.negative(g.wrappers.unwrap(kind, number)))


def divided(operator: str, g: Emitter, dividend: py.Expr, divisor: py.Expr) -> py.Expr:
    """`BigInt.div` or `BigInt.mod`. Python's `//` and `%` are right for naturals, and quick for a short divisor."""
    a, b = g.pin(g.wrappers.unwrap("BigInt", dividend), g.wrappers.unwrap("BigInt", divisor))
    is_plain = py.all_of(
        py.compare(a, ">=", 0), py.compare(b, ">", 0), py.compare(b, "<", g.linkage.shared("BigInt", "short"))
    )
    result = py.choice(is_plain, py.arithmetic(a, operator, b), py.call(g.linkage.shared("BigInt", operator), a, b))
    refusal = g.linkage.shared("BigInt", f"{operator} by zero")
    return Opened(
        py.compare(b, "!=", 0), g.wrappers.wrap("BigInt", result), py.tuple_of(py.name("ERR"), refusal)
    ).built()


def exact_operation(g: Emitter, node: tree.Node, kind: str, operator: str, left: py.Expr, right: py.Expr) -> py.Expr:
    """`+`, `-` or `*`."""
    if kind == "BigInt":
        return g.wrappers.wrap(
            kind, py.arithmetic(g.wrappers.unwrap(kind, left), operator, g.wrappers.unwrap(kind, right))
        )
    result = py.arithmetic(left, operator, right, g.site(node, "Decimal"))
    # Trailing zeros would pile up from one product to the next.
    return py.method(result, "normalize") if operator == "*" else result


def rounded(g: Emitter, number: py.Expr, scale: py.Expr, *mode: py.Expr) -> py.Expr | None:
    """`Decimal.round`, if its scale is a small constant."""
    if not (isinstance(scale, ast.Constant) and scale.value in range(_MOST_PLACES + 1)):
        return None
    if isinstance(number, ast.Call) and isinstance(number.func, ast.Attribute) and number.func.attr == "normalize":
        number = number.func.value
    last_place = g.linkage.shared("Decimal", f"last place {scale.value!r}")
    return py.method(number, "quantize", last_place, *(py.attribute(given, "rounding") for given in mode))
