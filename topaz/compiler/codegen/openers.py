"""The library's members that give an Option, each as a test and a payload. See `bare_values` for what that saves."""

from collections.abc import Callable
from functools import partial

from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.codegen import py
from topaz.compiler.codegen.bare_values import Opened
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.codegen.kinds import may_be
from topaz.compiler.codegen.typed_walks import as_key, can_search_natively, typed_search
from topaz.compiler.syntax import tree
from topaz.runtime.values import INT_MAX, INT_MIN

_SURELY_FITTING_DIGITS = 18


def unless_it_is(g: Emitter, value: py.Expr, absent: py.Expr) -> Opened:
    found = g.temporary()
    return Opened(py.compare(py.walrus(found, value), "is not", absent), py.name(found))


def _in_bounds(g: Emitter, sequence: py.Expr, index: py.Expr, written: tree.Expr) -> py.Expr:
    below = py.compare(index, "<", py.call("len", sequence))
    return below if g.ranges.of(written)[0] >= 0 else py.all_of(below, py.compare(index, ">=", 0))


def _open_get(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    sequence, index = g.pin_for_now(*values)
    element = py.item(sequence, index)
    payload = py.call("ord", element) if plan.member.name == "codePointAt" else element
    return Opened(_in_bounds(g, sequence, index, plan.arguments[0][0]), payload)


def _open_pop(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    (items,) = g.pin(*values)
    return Opened(items, py.method(items, "pop"))


def _open_lookup(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    assert plan.receiver
    key = as_key(g, node, plan.arguments[0][0], values[1])
    absent = [py.name("OMITTED")] if may_be(g.type_of(plan.receiver).arguments[1], "()") else []
    return unless_it_is(g, py.method(values[0], "get", key, *absent), absent[0] if absent else py.constant(None))


def _open_removal(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened | None:
    if g.stand_ins.reads_keys_by_position:  # see `runtime.listings`
        return None
    key = as_key(g, node, plan.arguments[0][0], values[1])
    return unless_it_is(g, py.method(values[0], "pop", key, py.name("OMITTED")), py.name("OMITTED"))


def _open_remove_at(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    """Not by `pop`, which a deque takes no position for."""
    (items, index), removed = g.pin(*values), g.temporary()
    taking = [py.assign(removed, py.item(items, index)), py.delete_item(items, index)]
    g.emit(py.when(_in_bounds(g, items, index, plan.arguments[0][0]), taking, [py.assign(removed, py.name("OMITTED"))]))
    return Opened(py.compare(py.name(removed), "is not", py.name("OMITTED")), py.name(removed))


def _open_int(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    (text,) = g.pin(*values)
    is_short = py.compare(py.call("len", text), "<=", _SURELY_FITTING_DIGITS)
    is_plain = py.all_of(py.method(text, "isdigit"), py.method(text, "isascii"), is_short)
    read = py.choice(is_plain, py.call("int", text), py.call(g.linkage.shared("", "int or None"), text))
    return unless_it_is(g, read, py.constant(None))


def _open_match(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    regex, text = g.pin(*values)
    is_present, found, _ = unless_it_is(g, py.method(regex, "search", text), py.constant(None))
    return Opened(is_present, py.call(g.linkage.shared("Match", "new"), regex, found))


def _open_json(python_type: str, g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    """A member that gives `None` unless the tree is of this type."""
    within, *keys = g.pin(g.wrappers.unwrap("JSONValue", values[0]), *values[1:])
    is_of_the_type, name = py.has_type(within, python_type), plan.member.name
    if name == "asInt":
        exact = py.call(g.linkage.shared("JSONValue", "exact int"), within)
        return unless_it_is(g, py.choice(is_of_the_type, within, exact), py.constant(None))
    if name == "asArray":
        return Opened(
            is_of_the_type,
            py.call(g.linkage.shared("JSONValue", "view" if node in g.stand_ins.views else "array"), within),
        )
    if not keys:
        return Opened(is_of_the_type, py.call("sorted", within) if name == "keys" else within)
    has_it = (
        py.compare(keys[0], "in", within) if name == "get" else _in_bounds(g, within, keys[0], plan.arguments[0][0])
    )
    part = g.wrappers.wrap("JSONValue", py.item(within, keys[0]))
    return Opened(py.all_of(is_of_the_type, has_it), part)


def _open_scalar(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    (n,) = g.pin(*values)
    below = py.all_of(py.compare(n, "<", 0xD800), py.compare(n, ">=", 0))
    return Opened(
        py.any_of(below, py.all_of(py.compare(n, ">", 0xDFFF), py.compare(n, "<=", 0x10FFFF))), py.call("chr", n)
    )


def _open_search(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    found = g.temporary()
    search = py.method(values[0], "find" if plan.member.name == "indexOf" else "rfind", values[1])
    return Opened(py.compare(py.walrus(found, search), ">=", 0), py.name(found))


def _open_position(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    assert plan.receiver
    element = g.type_of(plan.receiver).arguments[0]
    if can_search_natively(g.type_of(plan.arguments[0][0]), element):
        items, sought = g.pin(*values)
        return Opened(typed_search(g, node, element, sought, items), py.method(items, "index", sought))
    found = g.temporary()
    return Opened(py.compare(py.walrus(found, g.helper("index_of", node, *values)), ">=", 0), py.name(found))


def _open_json_length(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    (within,) = g.pin(g.wrappers.unwrap("JSONValue", values[0]))
    return Opened(py.any_of(py.has_type(within, "list"), py.has_type(within, "dict")), py.call("len", within))


def _open_small_int(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    (n,) = g.pin(g.wrappers.unwrap("BigInt", values[0]))
    return Opened(py.all_of(py.compare(n, ">=", INT_MIN), py.compare(n, "<=", INT_MAX)), n)


OPENERS: dict[str, Callable[[Emitter, tree.Call, LibraryCall, list[py.Expr]], Opened | None]] = {
    "Array.get": _open_get,
    "Bytes.get": _open_get,
    "string.codePointAt": _open_get,
    "string.indexOf": _open_search,
    "string.lastIndexOf": _open_search,
    "fromCodePoint": _open_scalar,
    "Array.indexOf": _open_position,
    "Array.pop": _open_pop,
    "Array.removeAt": _open_remove_at,
    "Map.get": _open_lookup,
    "Map.remove": _open_removal,
    "toInt": _open_int,
    "Regex.find": _open_match,
    "JSONValue.asArray": partial(_open_json, "list"),
    "JSONValue.length": _open_json_length,
    "BigInt.toInt": _open_small_int,
    "JSONValue.asBool": partial(_open_json, "bool"),
    "JSONValue.asInt": partial(_open_json, "int"),
    "JSONValue.asString": partial(_open_json, "str"),
    "JSONValue.at": partial(_open_json, "list"),
    "JSONValue.get": partial(_open_json, "dict"),
    "JSONValue.keys": partial(_open_json, "dict"),
}
