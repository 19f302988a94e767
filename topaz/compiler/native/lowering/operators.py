"""Unary and binary operators, and joining strings."""

from collections.abc import Sequence

from topaz.compiler.checker import types
from topaz.compiler.checker.types import Type
from topaz.compiler.native import form, layout
from topaz.compiler.native.eligibility import UNKNOWN_TYPE, is_opaque
from topaz.compiler.native.form import BOOL, FLOAT, INT, OBJECT, WORD, Constant, Operand
from topaz.compiler.native.lowering.builder import NONE, Builder, lowers, negated, op, part, raw, rep_of
from topaz.compiler.native.lowering.closures import composition
from topaz.compiler.native.lowering.floats import from_c_library
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.runtime.values import INT_MAX, INT_MIN

_INT_ARITHMETIC = {
    "+": ("i64.add", "$sum_overflows"),
    "-": ("i64.sub", "$difference_overflows"),
    "*": ("i64.mul", "$product_overflows"),
    "/": ("i64.div_s", "$division_fails"),
    "%": ("i64.rem_s", "$division_fails"),
}
_FLOAT_ARITHMETIC = {"+": "f64.add", "-": "f64.sub", "*": "f64.mul", "/": "f64.div"}
_DECIMAL_ARITHMETIC = {"+": "$try.add_decimals", "-": "$try.subtract_decimals", "*": "$try.multiply_decimals"}
_ORDERINGS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_EQUALS = {INT: "i64.eq", FLOAT: "f64.eq", BOOL: "i32.eq"}
_ZERO = Constant(INT, 0)


@lowers(tree.Unary)
def _unary(b: Builder, node: tree.Unary) -> Operand:
    value = b.value(node.operand)
    if node.operator == "!" and value.rep is BOOL:
        return negated(value)
    if node.operator == "!":
        word = b.keep(b.convert(value, WORD))
        return b.or_ask(b.run(WORD, "$try.not", word), node, ("unary", "!"), [word])
    if value.rep not in (INT, FLOAT):
        return b.ask(node, ("unary", node.operator), [value])
    if node.operator == "+":
        return value
    if isinstance(value, Constant) and value.value != INT_MIN:
        return Constant(value.rep, -value.value)
    if value.rep is FLOAT:
        return op(FLOAT, "f64.neg", value)
    value = b.keep(value)
    site = b.site(node, "arithmetic", "unary", "-")
    b.emit(form.Check(op(BOOL, "i64.eq", value, Constant(INT, INT_MIN)), site, value, _ZERO))
    return op(INT, "i64.sub", _ZERO, value)


@lowers(tree.Binary)
def _binary(b: Builder, node: tree.Binary) -> Operand:
    operator = node.operator
    if operator in ("&&", "||"):
        result = b.copy(b.value(node.left, BOOL))
        with b.when(result if operator == "&&" else negated(result)):
            b.deliver(node.right, result)
        return result
    if operator == "??":
        return _fallback(b, node)
    if operator == "in":
        return _membership(b, node)
    if operator == "+" and _joins_strings(b, node):
        return concatenation(b, [b.value(piece) for piece in _joined(b, node)])
    left, right = b.value(node.left), b.value(node.right)
    if operator == ">>":
        if b.type(node.left).loose or b.type(node.right).loose:
            raise b.refusal(node, UNKNOWN_TYPE)
        return composition(b, left, right)
    if operator in ("==", "!="):
        equal = equality(b, left, right, are_strings=b.type(node.left) is b.type(node.right) is types.STRING)
        return equal if operator == "==" else negated(equal)
    return operation(b, node, operator, (left, b.type(node.left)), (right, b.type(node.right)))


def _joins_strings(b: Builder, node: tree.Binary) -> bool:
    return b.type(node.left) is b.type(node.right) is types.STRING


def _joined(b: Builder, node: tree.Expr) -> list[tree.Expr]:
    """The strings of `x + y + z`, so that one result is built."""
    pieces = []
    while isinstance(node, tree.Binary) and node.operator == "+" and _joins_strings(b, node):
        b.admit(node)
        pieces.append(node.right)
        node = node.left
    return [node, *reversed(pieces)]


def concatenation(b: Builder, strings: Sequence[Operand]) -> Operand:
    while len(strings) > 1:
        first, rest = strings[: layout.MOST_PIECES], strings[layout.MOST_PIECES :]
        for position, string in enumerate(first):
            b.do("i32.store", raw(layout.PIECES + 4 * position), string)
        strings = [b.run(OBJECT, "$concatenate", raw(layout.PIECES), raw(layout.PIECES + 4 * len(first))), *rest]
    return strings[0] if strings else b.string("")


def equality(b: Builder, left: Operand, right: Operand, *, are_strings: bool = False) -> Operand:
    if left.rep is right.rep and left.rep in _EQUALS:
        return op(BOOL, _EQUALS[left.rep], left, right)
    if are_strings:
        return op(BOOL, "$equal_strings", left, right)
    is_the_only_one = any(
        isinstance(side, Constant) and side.rep is OBJECT and side.value < layout.EMPTY_STRING for side in (left, right)
    )
    words = b.convert(left, WORD), b.convert(right, WORD)
    return op(BOOL, "i64.eq", *words) if is_the_only_one else b.run(BOOL, "$equal", *words, raw(0))


def operation(
    b: Builder, node: tree.Node, operator: str, first: tuple[Operand, Type], second: tuple[Operand, Type]
) -> Operand:
    """Arithmetic or an ordering, on two values with their types."""
    (left, type_), (right, other_type) = first, second
    if type_ is not other_type or is_opaque(type_):
        raise b.refusal(node, UNKNOWN_TYPE)
    if operator in _ORDERINGS:
        return _ordering(b, node, operator, type_, left, right)
    if type_ is types.INT:
        return _int_arithmetic(b, node, operator, b.keep(b.convert(left, INT)), b.keep(b.convert(right, INT)))
    if type_ is types.FLOAT and operator in _FLOAT_ARITHMETIC:
        return op(FLOAT, _FLOAT_ARITHMETIC[operator], b.convert(left, FLOAT), b.convert(right, FLOAT))
    if type_ is types.FLOAT and operator == "**":
        return from_c_library(b, node, operator, ("power",), [left, right])
    if type_ is types.STRING and operator == "+":
        return concatenation(b, [b.convert(left, OBJECT), b.convert(right, OBJECT)])
    if type_.kind == "Decimal" and operator in _DECIMAL_ARITHMETIC:
        both = [b.keep(b.convert(value, OBJECT)) for value in (left, right)]
        return b.or_ask(b.run(OBJECT, _DECIMAL_ARITHMETIC[operator], *both), node, ("binary", operator), both)
    return b.ask(node, ("binary", operator), [left, right])


def _ordering(b: Builder, node: tree.Node, operator: str, type_: Type, left: Operand, right: Operand) -> Operand:
    left, right = (b.convert(value, rep_of(type_)) for value in (left, right))
    if type_ is types.FLOAT:
        return op(BOOL, f"f64.{_ORDERINGS[operator]}", left, right)
    if type_ is types.STRING:
        left, right = op(INT, "$order_strings", left, right), _ZERO
    elif type_.kind == "Date":
        left, right = part(left, 1), part(right, 1)
    elif type_.kind == "Decimal":
        left, right = b.run(INT, "$order_decimals", left, right), _ZERO
    elif type_.kind == "nominal":
        left, right = b.run(INT, "$order", b.convert(left, WORD), b.convert(right, WORD), raw(0)), _ZERO
    elif type_ is not types.INT:
        return b.ask(node, ("binary", operator), [left, right])
    return op(BOOL, f"i64.{_ORDERINGS[operator]}_s", left, right)


def _int_arithmetic(b: Builder, node: tree.Node, operator: str, left: Operand, right: Operand) -> Operand:
    request = ("arithmetic", "binary", operator)
    if operator == "**":
        return b.or_ask(b.run(WORD, "$try.power", left, right), node, request, [left, right])
    instruction, test = _INT_ARITHMETIC[operator]
    fails: Operand | None = op(BOOL, test, left, right)
    if isinstance(right, Constant) and right.value > 0 and operator != "*":
        limits = {"+": ("i64.gt_s", INT_MAX - right.value), "-": ("i64.lt_s", INT_MIN + right.value)}
        beyond, limit = limits.get(operator, ("", 0))
        fails = op(BOOL, beyond, left, Constant(INT, limit)) if beyond else None
    if fails:
        b.emit(form.Check(fails, b.site(node, *request), left, right))
    return op(INT, instruction, left, right)


def _fallback(b: Builder, node: tree.Binary) -> Operand:
    subject, result = b.kept(node.left), b.local_for(node)
    is_option = b.type(node.left).kind == "Option"
    word = b.convert(subject, WORD)
    with b.when(op(BOOL, "i32.eq", subject, NONE) if is_option else op(BOOL, "$is_absent", word)):
        b.deliver(node.right, result)
    with b.otherwise():
        b.assign(result, part(subject, 1) if is_option else op(WORD, "$payload", word))
    return result


def _membership(b: Builder, node: tree.Binary) -> Operand:
    item, written, kind = b.kept(node.left), without_parens(node.right), b.type(node.right).kind
    if isinstance(written, tree.Range) and not written.step and item.rep is INT:
        low, high = b.value(written.low, INT), b.value(written.high, INT)
        below = op(BOOL, "i64.le_s" if written.inclusive else "i64.lt_s", item, high)
        return op(BOOL, "i32.and", op(BOOL, "i64.ge_s", item, low), below)
    collection = b.value(node.right)
    if kind == "Array":
        return op(BOOL, "i32.ge_s", b.run(form.RAW, "$position_of", collection, b.convert(item, WORD)), raw(0))
    if kind == "Set":
        return b.run(BOOL, "$Set.contains", collection, b.convert(item, WORD))
    return b.ask(node, ("binary", "in"), [item, collection])
