"""The functions of floats that the C library defines. Its result is asked for unless it is evident (`evident.wat`)."""

import math
from collections.abc import Sequence
from functools import cache

from topaz.compiler.native import form, layout
from topaz.compiler.native.form import BOOL, FLOAT, INT, Constant, Operand
from topaz.compiler.native.lowering.builder import Builder, op, raw
from topaz.compiler.syntax import tree
from topaz.runtime.values import Value

_QUARTER_TURNS = {"Math.sin": 0, "Math.cos": 1}


@cache
def _has_gnu_c_library() -> bool:
    import platform

    return platform.libc_ver()[0] == "glibc"


def from_c_library(
    b: Builder, node: tree.Node, name: str, request: tuple[Value, ...], given: Sequence[Operand]
) -> Operand:
    """`name` is `**` or a member's. None of them can fault, so floats go to the host as they are, not as words."""
    operands = [b.keep(b.convert(operand, FLOAT)) for operand in given]
    if name == "**" and _has_gnu_c_library():
        result = b.run(FLOAT, "$evident_power", *operands)
    elif name in _QUARTER_TURNS and _has_gnu_c_library():
        result = b.run(FLOAT, "$evident_sine", *operands, Constant(INT, _QUARTER_TURNS[name]))
    else:
        result = b.copy(Constant(FLOAT, math.nan))
    with b.when(op(BOOL, "$Math.isNaN", result)):
        for position, operand in enumerate(operands):
            b.do("f64.store", raw(layout.OPERANDS + 8 * position), operand)
        bits = b.run(INT, "$ask", raw(b.site(node, "floats", *request)), form.DEPTH)
        b.assign(result, op(FLOAT, "f64.reinterpret_i64", bits))
    return result
