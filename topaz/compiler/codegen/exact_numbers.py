"""Arithmetic on `Decimal` and `BigInt`, as Python's own.

A Decimal is Python's. A BigInt is an object around an int, and within an expression only the last result is put into
one: `a * b + BigInt.fromInt(n)` becomes `BigInt(a.key * b.key + n)`.
"""

import ast

from topaz.compiler.codegen import py
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.syntax import tree

_MOST_PLACES = 64
"""As far as `library.decimals` keeps the last places ready."""


def big_int(g: Emitter, n: py.Expr) -> py.Expr:
    return py.call(g.linkage.shared("BigInt", "new"), n)


def int_within(g: Emitter, value: py.Expr) -> py.Expr:
    """Python's int for a BigInt."""
    return py.only_argument(value, g.linkage.shared("BigInt", "new")) or py.attribute(value, "key")


def exact_operation(g: Emitter, node: tree.Node, kind: str, operator: str, left: py.Expr, right: py.Expr) -> py.Expr:
    """`+`, `-` or `*`."""
    if kind == "BigInt":
        return big_int(g, py.arithmetic(int_within(g, left), operator, int_within(g, right)))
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
