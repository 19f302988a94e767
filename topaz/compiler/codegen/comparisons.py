"""`==`, `<`, `in` and their kin, specialised by the types of their operands."""

import ast

from topaz.compiler.checker.facts import Construction
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.types import Type, primitive_of
from topaz.compiler.codegen import py
from topaz.compiler.codegen.bare_values import payload_of
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.codegen.kinds import has_native_equality, has_native_order, is_own_key
from topaz.compiler.codegen.optionals import open_value
from topaz.compiler.codegen.protocols import compared_with_zero
from topaz.compiler.codegen.stand_ins import listed_collection, member_named_by
from topaz.compiler.codegen.typed_walks import as_key, can_search_natively, typed_equality, typed_search
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens


def comparison(g: Emitter, node: tree.Binary) -> py.Expr:
    operator = node.operator
    if operator == "in" and (keyed := _keys_searched(g, node)):
        key, collection = g.values((node.left, keyed))
        return py.compare(key, "in", collection)
    test = (_between(g, node) or _among_those_listed(g, node)) if operator == "in" else compared_with_zero(g, node)
    if test:
        return test
    left, right = g.values((node.left, node.right))
    rule = _membership if operator == "in" else _equality if operator in ("==", "!=") else _order
    return rule(g, node, left, right) or g.helper(g.linkage.link("binary", operator), node, left, right)


def _order(g: Emitter, node: tree.Binary, left: py.Expr, right: py.Expr) -> py.Expr | None:
    ordered, other = primitive_of(g.type_of(node.left)), primitive_of(g.type_of(node.right))
    if ordered is not other or not (ordered.kind == "float" or has_native_order(ordered)):
        return None
    if ordered.kind == "BigInt":
        left, right = g.wrappers.unwrap("BigInt", left), g.wrappers.unwrap("BigInt", right)
    return py.compare(left, node.operator, right)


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


def _is_a_bare_variant(g: Emitter, node: tree.Expr) -> bool:
    bare = without_parens(node)
    return isinstance(bare, tree.Member) and isinstance(g.facts.members.get(bare), Construction)


def _has_only_bare_variants(type_: Type) -> bool:
    enum = nominal_of(type_)
    return enum is not None and enum.kind == "enum" and not any(enum.variants.values())


def _is_inert(g: Emitter, value: py.Expr) -> bool:
    """Whether it makes no difference if it is evaluated or not."""
    if isinstance(value, ast.Tuple):
        return all(_is_inert(g, part) for part in value.elts)
    return g.is_simple(value) or g.linkage.is_a_link(value)


def _equality(g: Emitter, node: tree.Binary, left: py.Expr, right: py.Expr) -> py.Expr | None:
    found, other = g.type_of(node.left), g.type_of(node.right)
    is_bare = _is_a_bare_variant(g, node.left) or _is_a_bare_variant(g, node.right) or _has_only_bare_variants(found)
    if (is_bare and not (found.loose or other.loose)) or _is_one_of_a_kind(left) or _is_one_of_a_kind(right):
        return py.compare(left, "is" if node.operator == "==" else "is not", right)
    if found.kind == other.kind == "BigInt":
        return py.compare(g.wrappers.unwrap("BigInt", left), node.operator, g.wrappers.unwrap("BigInt", right))
    if found.kind == "Array" and isinstance(right, ast.List) and not right.elts:
        return py.compare(py.call("len", left), node.operator, 0)
    if _compares_natively(g, node.right, found) or _compares_natively(g, node.left, other):
        are_equal = _equal_options(g, found, left, right) if found.kind == "Option" and found is other else None
        if are_equal is None:
            return py.compare(left, node.operator, right)
    else:
        are_equal = typed_equality(g, node, found, left, right) if found is other else None
    return py.negation(are_equal) if are_equal and node.operator == "!=" else are_equal


def _equal_options(g: Emitter, type_: Type, left: py.Expr, right: py.Expr) -> py.Expr | None:
    """By their payloads, where that is quicker than Python's comparison of two tuples."""
    operator = "is" if _has_only_bare_variants(type_.arguments[0]) else "=="
    if (wanted := payload_of(right, "SOME")) and _is_inert(g, wanted):
        is_present, payload, _ = open_value(g, left)
        return py.choice(is_present, py.compare(payload, operator, wanted), py.constant(False))
    if operator == "==":
        return None
    a, b, none = g.temporary(), g.temporary(), py.name("NONE")
    are_present = [py.compare(py.name(option), "is not", none) for option in (a, b)]
    hold_the_same = py.compare(py.item(py.name(a), 1), "is", py.item(py.name(b), 1))
    return py.any_of(py.compare(py.walrus(a, left), "is", py.walrus(b, right)), py.all_of(*are_present, hold_the_same))


def _keys_searched(g: Emitter, node: tree.Binary) -> tree.Expr | None:
    """The `m` of `k in m.keys`, which needs no array."""
    if member_named_by(g.facts, node.right) not in ("Map.keys", "Set.toArray"):
        return None
    are_own_keys = is_own_key(g.type_of(node.left)) and is_own_key(g.type_of(node.right).arguments[0])
    return listed_collection(g.facts, node.right) if are_own_keys else None


def _between(g: Emitter, node: tree.Binary) -> py.Expr | None:
    """`n in low..high`, which needs no range."""
    span = without_parens(node.right)
    if not isinstance(span, tree.Range) or span.step or g.kind_of(node.left) != "int":
        return None
    n, low, high = g.pin(*g.values((node.left, span.low, span.high)))
    return py.all_of(py.compare(n, ">=", low), py.compare(n, "<=" if span.inclusive else "<", high))


def _among_those_listed(g: Emitter, node: tree.Binary) -> py.Expr | None:
    """`x in set { a, b }`, which needs no ordered set."""
    listed = node.right
    if not isinstance(listed, tree.SetLiteral) or not listed.elements or listed in g.facts.guards:
        return None
    if not all(is_own_key(g.type_of(part)) for part in (node.left, *listed.elements)):
        return None
    sought, *elements = g.values((node.left, *listed.elements))
    return py.compare(sought, "in", py.node(ast.Set, elements))


def _membership(g: Emitter, node: tree.Binary, left: py.Expr, right: py.Expr) -> py.Expr | None:
    item, collection = g.type_of(node.left), g.type_of(node.right)
    if collection.kind == "Set" and is_own_key(item):
        return py.compare(left, "in", right)
    if collection.kind == "Set" and g.is_simple(right):  # otherwise a key's fault could come before `right` has run
        return py.compare(as_key(g, node, node.left, left), "in", right)
    if collection.kind == "Array" and (
        _is_one_of_a_kind(left) or (is_own_key(item) and is_own_key(collection.arguments[0]))
    ):
        return py.compare(left, "in", right)
    if collection.kind == "Array" and can_search_natively(item, collection.arguments[0]):
        return typed_search(g, node, item, *g.pin(left, right))
    if collection.kind == "range" and primitive_of(item).kind == "int":
        return py.compare(left, "in", py.method(right, "items"))
    return None
