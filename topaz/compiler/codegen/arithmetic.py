"""Operators, specialised by the types and bounds of their operands."""

import ast

from topaz.compiler.checker.facts import Construction
from topaz.compiler.checker.types import Type, primitive_of
from topaz.compiler.codegen import intervals, py
from topaz.compiler.codegen.emitter import SCRATCH, Emitter, gives
from topaz.compiler.codegen.intervals import Interval
from topaz.compiler.codegen.kinds import has_native_equality, has_native_order, is_own_key
from topaz.compiler.codegen.optionals import fallback
from topaz.compiler.codegen.probes import checked, operands_site
from topaz.compiler.codegen.stand_ins import listed_collection, member_named_by
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.runtime.values import INT_MAX, INT_MIN

# CPython compares ints of one 30-bit digit several times faster than any others, so that test comes first.
_SMALL = 2**30 - 1

_ARITHMETIC = ("+", "-", "*", "/", "%", "**")


def _within(first_read: py.Expr, variable: str, exact: Interval) -> py.Expr | None:
    """The test that an exact result fits 64 bits; None if it must."""
    tests: list[py.Expr] = []
    for needed, operator, small, limit in (
        (exact[1] > INT_MAX, "<=", _SMALL, INT_MAX),
        (exact[0] < INT_MIN, ">=", -_SMALL, INT_MIN),
    ):
        if needed:
            value = py.name(variable) if tests else first_read
            tests.append(py.any_of(py.compare(value, operator, small), py.compare(py.name(variable), operator, limit)))
    return py.all_of(*tests) if tests else None


def _fitted(g: Emitter, node: tree.Node, operator: str, plain: py.Expr, exact: Interval, *operands: py.Expr) -> py.Expr:
    test = _within(py.walrus(SCRATCH, plain), SCRATCH, exact)
    if test is None:
        return plain
    site = operands_site(g, node, operator, *operands)
    return checked(
        test, py.name(SCRATCH), py.call("overflow", py.constant(operator), py.name(SCRATCH), site=site), plain
    )


def add_in_place(g: Emitter, node: tree.Assign, variable: str, amount: py.Expr) -> None:
    """`x += e` and the like on an int that no other frame can see, which may thus hold the result before its test."""
    operator = node.operator[0]
    plain = py.arithmetic(py.name(variable), operator, amount)
    exact = intervals.apply(operator, g.ranges.of(node.target), g.ranges.of(node.value))
    g.emit(py.assign(variable, plain))
    if test := _within(py.name(variable), variable, exact):
        refusal = g.helper("overflow", node, py.constant(operator), py.name(variable))
        g.emit(py.when(py.negation(test), [py.evaluate(refusal)]))


def _divide_ints(
    g: Emitter, node: tree.Node, operator: str, a: py.Expr, b: py.Expr, x: Interval, y: Interval
) -> py.Expr:
    """Python's operators agree with Topaz's where neither operand is negative."""
    native = "//" if operator == "/" else "%"
    site = operands_site(g, node, operator, a, b)
    if x[0] >= 0 and y[0] >= 0:
        return py.arithmetic(a, native, b, site)
    first = a
    if not g.is_simple(b):
        first, b = g.pin(a, b)
        a = first
    elif not g.is_simple(a):
        if x[0] >= 0:
            (first,) = g.pin(a)
            a = first
        else:
            first, a = py.walrus(SCRATCH, a), py.name(SCRATCH)
    signs = [py.compare(value, ">=", 0) for value, bounds in ((first, x), (b, y)) if bounds[0] < 0]
    exact = py.call("divide_ints" if operator == "/" else "remainder_of_ints", a, b, site=site)
    return py.choice(py.all_of(*signs), py.arithmetic(a, native, b, site), exact)


def operation(
    g: Emitter, node: tree.Node, operator: str, left: tree.Expr, right: tree.Expr, a: py.Expr, b: py.Expr
) -> py.Expr:
    """`a` and `b` are the values of `left` and `right`."""
    kind = g.kind_of(left)
    if kind != g.kind_of(right) or kind not in ("int", "float", "string") or not _is_defined(operator, kind):
        return g.helper(g.linkage.link("binary", operator), node, a, b)
    if operator == "**":
        return py.call(f"power_of_{kind}s", a, b, site=operands_site(g, node, operator, a, b))
    if kind == "int":
        x, y = g.ranges.of(left), g.ranges.of(right)
        if operator in "/%":
            return _divide_ints(g, node, operator, a, b, x, y)
        return _fitted(g, node, operator, py.arithmetic(a, operator, b), intervals.apply(operator, x, y), a, b)
    if operator == "/" and not (isinstance(b, ast.Constant) and b.value):
        first, b = (b, b) if g.is_simple(b) else (py.walrus(SCRATCH, b), py.name(SCRATCH))
        b = py.any_of(first, py.call("ZeroDivisor", b))
    return py.arithmetic(a, operator, b)


def _is_defined(operator: str, kind: str) -> bool:
    """The checker lets any operator through if a type is loose, and a guard may have made it known since."""
    return kind == "int" or operator == "+" or (kind == "float" and operator != "%")


@gives(tree.Unary)
def _unary(g: Emitter, node: tree.Unary) -> py.Expr:
    operand, kind = g.value(node.operand), g.kind_of(node.operand)
    if kind == "bool" and node.operator == "!":
        return py.negation(operand)
    if kind not in ("int", "float") or node.operator == "!":
        return g.helper(g.linkage.link("unary", node.operator), node, operand)
    if node.operator == "+":
        return operand
    if isinstance(operand, ast.Constant) and isinstance(node.operand, tree.IntLiteral | tree.FloatLiteral):
        return py.constant(-node.operand.value)
    if kind == "float":
        return py.negative(operand)
    return _fitted(g, node, "-", py.negative(operand), intervals.negate(g.ranges.of(node.operand)), operand)


@gives(tree.Binary)
def _binary(g: Emitter, node: tree.Binary) -> py.Expr:
    operator = node.operator
    if operator in ("&&", "||"):
        return _short_circuit(g, node)
    if operator == "??":
        return fallback(g, node)
    if operator in ("==", "!=") and (test := _divisibility(g, node)):
        return test
    if operator == "in" and (keyed := _keys_searched(g, node)):
        key, collection = g.values((node.left, keyed))
        return py.compare(key, "in", collection)
    a, b = g.values((node.left, node.right))
    if operator in _ARITHMETIC:
        return operation(g, node, operator, node.left, node.right, a, b)
    if operator == ">>":
        is_typed = not (g.type_of(node.left).loose or g.type_of(node.right).loose)
        return g.helper("compose" if is_typed and not g.values_take_turns else "Composition", node, a, b)
    if operator == "in":
        native = _membership(g, node, a, b)
    elif operator in ("==", "!="):
        native = _equality(g, node, a, b)
    else:
        left, right = primitive_of(g.type_of(node.left)), primitive_of(g.type_of(node.right))
        is_native = left is right and (left.kind == "float" or has_native_order(left))
        native = py.compare(a, operator, b) if is_native else None
    return native or g.helper(g.linkage.link("binary", operator), node, a, b)


def _divisibility(g: Emitter, node: tree.Binary) -> py.Expr | None:
    """In `n % d == 0` the remainder's sign does not matter."""
    remainder, zero = without_parens(node.left), node.right
    if not (isinstance(remainder, tree.Binary) and remainder.operator == "%" and isinstance(zero, tree.IntLiteral)):
        return None
    if zero.value or g.facts.types[remainder].kind != "int" or g.ranges.of(remainder.right)[0] < 0:
        return None
    a, b = g.values((remainder.left, remainder.right))
    return py.compare(py.arithmetic(a, "%", b, operands_site(g, remainder, "%", a, b)), node.operator, 0)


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


def _is_one_of_a_kind(value: py.Expr) -> bool:
    return isinstance(value, ast.Name) and value.id in ("NONE", "NULL")


def _compares_natively(g: Emitter, node: tree.Expr, other: Type) -> bool:
    """Whether Python's `==` is right for this operand and any value of the other type."""
    found = g.type_of(node)
    plan = g.facts.members.get(bare) if isinstance(bare := without_parens(node), tree.Member) else None
    if primitive_of(found).kind == "string" or isinstance(plan, Construction):
        return True
    if primitive_of(found) is primitive_of(other):
        return has_native_equality(found)
    return is_own_key(found) and is_own_key(other)


def _equality(g: Emitter, node: tree.Binary, a: py.Expr, b: py.Expr) -> py.Expr | None:
    if _is_one_of_a_kind(a) or _is_one_of_a_kind(b):
        return py.compare(a, "is" if node.operator == "==" else "is not", b)
    left, right = g.type_of(node.left), g.type_of(node.right)
    if _compares_natively(g, node.right, left) or _compares_natively(g, node.left, right):
        return py.compare(a, node.operator, b)
    return None


def _keys_searched(g: Emitter, node: tree.Binary) -> tree.Expr | None:
    """The `m` of `k in m.keys`, which needs no array."""
    if member_named_by(g.facts, node.right) not in ("Map.keys", "Set.toArray"):
        return None
    are_own_keys = is_own_key(g.type_of(node.left)) and is_own_key(g.type_of(node.right).arguments[0])
    return listed_collection(g.facts, node.right) if are_own_keys else None


def _membership(g: Emitter, node: tree.Binary, a: py.Expr, b: py.Expr) -> py.Expr | None:
    item, collection = g.type_of(node.left), g.type_of(node.right)
    if collection.kind == "Set" and is_own_key(item):
        return py.compare(a, "in", b)
    if collection.kind == "Array" and is_own_key(item) and is_own_key(collection.arguments[0]):
        return py.compare(a, "in", b)
    if collection.kind == "range" and primitive_of(item).kind == "int":
        return py.compare(a, "in", py.method(b, "items"))
    return None
