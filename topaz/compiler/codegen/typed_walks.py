"""`==`, `in` and keys for arrays and records whose types are known, without the runtime's walk over each part.

Such a walk faults past a budget of parts, so Python's own operation is used only where a count shows that the value is
well within it. For two `Array<int>`s, `a == b` becomes

    a == b if len(a) < BUDGET else equal(a, b)
"""

from collections.abc import Callable

from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.types import Type, primitive_of
from topaz.compiler.codegen import py
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.codegen.kinds import MOST_PARTS, has_native_equality, is_own_key
from topaz.compiler.syntax import tree
from topaz.runtime import compare, keys

_BUDGET = min(compare.MAX_PAIRS, keys.MAX_NODES) - 1
_MOST_FIELDS = 16
_SCALARS = ("int", "string", "bool", "float")


def _field_types(type_: Type) -> list[Type]:
    """Of a record or a newtype, in the order of its tuple. Any other type has none."""
    nominal = nominal_of(type_)
    if nominal and nominal.kind != "enum":
        (variant,) = nominal.variants
        fields = [*nominal.parts(type_, variant)]
    else:
        fields = [*type_.arguments] if type_.kind == "structural" else []
    return fields if len(fields) <= _MOST_FIELDS else []


def _element_of(type_: Type) -> Type | None:
    return type_.arguments[0] if type_.kind == "Array" else None


def _most_parts(type_: Type) -> int:
    """For a type that `kinds` finds to be built of few parts."""
    return 1 if primitive_of(type_).kind in _SCALARS else MOST_PARTS


def _within_budget(arrays: list[tuple[py.Expr, Type]]) -> list[py.Expr]:
    """The tests for the arrays of one value, each of which is a row or a grid of elements that have few parts."""
    tests, share = [], (_BUDGET - _MOST_FIELDS * MOST_PARTS) // max(len(arrays), 1)
    for array, type_ in arrays:
        count, element = py.call("len", array), type_.arguments[0]
        if inner := _element_of(element):
            count, element = py.call("sum", py.call("map", py.name("len"), array), count), inner
        tests.append(py.compare(count, "<", share // _most_parts(element)))
    return tests


def _is_row_or_grid(type_: Type, suits: Callable[[Type], bool]) -> bool:
    element = _element_of(type_)
    return element is not None and suits(_element_of(element) or element)


def _is_a_float(type_: Type) -> bool:
    return primitive_of(type_).kind == "float"


def _equals_itself(type_: Type) -> bool:
    """Within a list or a tuple Python takes a NaN for equal to itself."""
    return has_native_equality(type_) and not _is_a_float(type_)


def _parts_of(value: py.Expr, type_: Type) -> list[tuple[py.Expr, Type]]:
    """Each field of a record, or else the value itself."""
    return [(py.item(value, at), field) for at, field in enumerate(_field_types(type_), 1)] or [(value, type_)]


def _arrays_in(value: py.Expr, type_: Type) -> list[tuple[py.Expr, Type]]:
    return [(part, its_type) for part, its_type in _parts_of(value, type_) if its_type.kind == "Array"]


def _all_parts(type_: Type, suits_a_field: Callable[[Type], bool], suits_an_element: Callable[[Type], bool]) -> bool:
    parts = _field_types(type_) or [type_]
    return all(suits_a_field(part) or _is_row_or_grid(part, suits_an_element) for part in parts)


def _unless_too_large(value: py.Expr, type_: Type, quick: py.Expr, walk: py.Expr) -> py.Expr:
    tests = _within_budget(_arrays_in(value, type_))
    return py.choice(py.all_of(*tests), quick, walk) if tests else quick


def typed_equality(g: Emitter, node: tree.Binary, type_: Type, left: py.Expr, right: py.Expr) -> py.Expr | None:
    """`left == right`, for two values of the type. None if only the runtime can tell."""
    if not _all_parts(type_, has_native_equality, _equals_itself):
        return None
    left, right = g.pin(left, right)
    pairs = zip(_parts_of(left, type_), _parts_of(right, type_), strict=True)
    quick = py.all_of(*(py.compare(a, "==", b) for (a, _), (b, _) in pairs))
    return _unless_too_large(left, type_, quick, g.helper("equal", node, left, right))


def can_search_natively(sought: Type, element: Type) -> bool:
    if is_own_key(sought) and is_own_key(element):
        return True
    is_exact = _is_a_float(element) or _all_parts(element, _equals_itself, _equals_itself)
    return is_exact and primitive_of(sought) is primitive_of(element)


def typed_search(g: Emitter, node: tree.Node, type_: Type, sought: py.Expr, items: py.Expr) -> py.Expr:
    """`sought in items`, where `can_search_natively`. Both must be simple. No comparison walks more than `sought`."""
    quick = py.compare(sought, "in", items)
    if _is_a_float(type_):
        return py.all_of(py.compare(sought, "==", sought), quick)
    return _unless_too_large(sought, type_, quick, g.helper("contains", node, items, sought))


def _is_flat_key(type_: Type) -> bool:
    return is_own_key(type_) or primitive_of(type_).kind == "bool"


def _frozen(value: py.Expr, type_: Type) -> py.Expr:
    element = _element_of(type_)
    if element is None:
        return value if is_own_key(type_) else py.tuple_of(py.name(primitive_of(type_).kind), value)
    if not is_own_key(element):
        inner = _element_of(element)
        freezer = "bool_key" if inner is None else "array_key" if is_own_key(inner) else "bool_array_key"
        value = py.call("map", py.name(freezer), value)
    return py.tuple_of(py.name("ARRAY_KEY"), py.starred(value))


def as_key(g: Emitter, node: tree.Node, key: tree.Expr, value: py.Expr) -> py.Expr:
    """The value as a dict holds it (`runtime.keys`)."""
    found = g.type_of(key)
    if is_own_key(found):
        return value
    if not _all_parts(found, lambda part: _is_flat_key(part) or _is_a_float(part), _is_flat_key):
        return g.helper("freeze", node, value)
    saving = []
    if not g.is_simple(value):
        saving = [py.compare(py.walrus(variable := g.temporary(), value), "is not", py.name("OMITTED"))]
        value = py.name(variable)
    parts = [_frozen(*part) for part in _parts_of(value, found)]
    quick = py.tuple_of(py.item(value, 0), *parts) if _field_types(found) else parts[0]
    not_nan = [py.compare(part, "==", part) for part, its_type in _parts_of(value, found) if _is_a_float(its_type)]
    tests = saving + not_nan + _within_budget(_arrays_in(value, found))
    return py.choice(py.all_of(*tests), quick, g.helper("freeze", node, value)) if tests else quick
