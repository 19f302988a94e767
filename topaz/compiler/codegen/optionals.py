"""`??`, `?.` and `?`, and Options that are taken apart as soon as they are made and so need never be built."""

from collections.abc import Callable
from typing import NamedTuple

from topaz.compiler.checker.facts import Construction, Expansion, Field, LibraryCall
from topaz.compiler.codegen import py
from topaz.compiler.codegen.emitter import RETURN, Emitter, gives
from topaz.compiler.codegen.kinds import is_own_key, may_be
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants, without_parens
from topaz.runtime.faults import cannot_leave
from topaz.runtime.keys import MAX_NODES


class Opened(NamedTuple):
    """Evaluate `is_present` once, and if it is true `payload` once, straight after."""

    is_present: py.Expr
    payload: py.Expr


def as_key(g: Emitter, node: tree.Node, key: tree.Expr, value: py.Expr) -> py.Expr:
    """The value as a dict holds it (`runtime.keys`)."""
    found = g.type_of(key)
    if is_own_key(found):
        return value
    if found.kind == "Array" and found.arguments[0].kind in ("int", "string") and g.is_simple(value):
        is_within_budget = py.compare(py.call("len", value), "<", MAX_NODES)
        return py.choice(
            is_within_budget, py.tuple_of(py.name("ARRAY_KEY"), py.starred(value)), g.helper("freeze", node, value)
        )
    return g.helper("freeze", node, value)


def _in_bounds(g: Emitter, sequence: py.Expr, index: py.Expr, written: tree.Expr) -> py.Expr:
    below = py.compare(index, "<", py.call("len", sequence))
    return below if g.ranges.of(written)[0] >= 0 else py.all_of(below, py.compare(index, ">=", 0))


def _open_get(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    sequence, index = g.pin_for_now(*values)
    element = py.item(sequence, index)
    payload = py.call("ord", element) if plan.member.name == "codePointAt" else element
    return Opened(_in_bounds(g, sequence, index, plan.arguments[0][0]), payload)


def _open_pop(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    g.effects += 1
    g.array_changes += 1
    (items,) = g.pin(*values)
    return Opened(items, py.method(items, "pop"))


def _open_lookup(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> Opened:
    assert plan.receiver
    key = as_key(g, node, plan.arguments[0][0], values[1])
    absent = [py.name("OMITTED")] if may_be(g.type_of(plan.receiver).arguments[1], "()") else []
    found = g.temporary()
    lookup = py.walrus(found, py.method(values[0], "get", key, *absent))
    return Opened(py.compare(lookup, "is not", absent[0] if absent else py.constant(None)), py.name(found))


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
    if is_own_key(g.type_of(plan.receiver).arguments[0]) and is_own_key(g.type_of(plan.arguments[0][0])):
        items, sought = g.pin(*values)
        return Opened(py.compare(sought, "in", items), py.method(items, "index", sought))
    found = g.temporary()
    return Opened(py.compare(py.walrus(found, g.helper("index_of", node, *values)), ">=", 0), py.name(found))


OPENERS: dict[str, Callable[[Emitter, tree.Call, LibraryCall, list[py.Expr]], Opened]] = {
    "Array.get": _open_get,
    "Bytes.get": _open_get,
    "string.codePointAt": _open_get,
    "string.indexOf": _open_search,
    "string.lastIndexOf": _open_search,
    "fromCodePoint": _open_scalar,
    "Array.indexOf": _open_position,
    "Array.pop": _open_pop,
    "Map.get": _open_lookup,
}


def open_option(g: Emitter, node: tree.Expr) -> Opened:
    """The node's type is an Option."""
    call = without_parens(node)
    plan = g.facts.calls.get(call) if isinstance(call, tree.Call) and node not in g.facts.guards else None
    if isinstance(call, tree.Call) and isinstance(plan, LibraryCall) and plan.member.qualified_name in OPENERS:
        values = g.values([*([plan.receiver] if plan.receiver else []), *(value for value, _ in plan.arguments)])
        return OPENERS[plan.member.qualified_name](g, call, plan, values)
    first, option = _read_twice(g, g.value(node))
    return Opened(py.compare(first, "is not", py.name("NONE")), py.item(option, 1))


def _read_twice(g: Emitter, value: py.Expr) -> tuple[py.Expr, py.Expr]:
    if g.is_simple(value):
        return value, value
    identifier = g.temporary()
    return py.walrus(identifier, value), py.name(identifier)


def _open_any(g: Emitter, node: tree.Expr) -> tuple[Opened, py.Expr]:
    """For a value that is no Option, or may not be. Gives the value itself too."""
    value = g.keep(g.value(node))
    if may_be(g.type_of(node), "Option"):
        return Opened(py.negation(py.call("is_absent", value)), py.call("payload", value)), value
    return Opened(py.compare(value, "is not", py.name("NULL")), value), value


def _choose(g: Emitter, test: py.Expr, then: tuple[py.Block, py.Expr], otherwise: tuple[py.Block, py.Expr]) -> py.Expr:
    if not then[0] and not otherwise[0]:
        return py.choice(test, then[1], otherwise[1])
    result = g.temporary()
    g.emit(py.when(test, [*then[0], py.assign(result, then[1])], [*otherwise[0], py.assign(result, otherwise[1])]))
    return py.name(result)


def fallback(g: Emitter, node: tree.Binary) -> py.Expr:
    opened = open_option(g, node.left) if g.type_of(node.left).kind == "Option" else _open_any(g, node.left)[0]
    return _choose(g, opened.is_present, ([], opened.payload), g.apart(node.right))


def through_option(g: Emitter, expansion: Expansion) -> py.Expr:
    subject = g.type_of(expansion.subject)
    if subject.kind == "Option":
        opened, whole = open_option(g, expansion.subject), py.name("NONE")
    else:
        opened, whole = _open_any(g, expansion.subject)
    with g.nested() as setup:
        g.emit(py.assign(g.identifier(expansion.binding), opened.payload))
        result, found = g.value(expansion.body), g.type_of(expansion.body)
        if subject.kind == "Option" and found.kind != "Option":
            result = py.call("as_option", result) if may_be(found, "Option") else py.tuple_of(py.name("SOME"), result)
        elif subject.kind != "Option" and may_be(subject, "Option"):
            result = g.keep(result)
            result = py.choice(py.call("is_some", whole), py.call("as_option", result), result)
    return _choose(g, opened.is_present, (setup, result), ([], whole))


def _is_ok_or(g: Emitter, node: tree.Expr) -> LibraryCall | None:
    """The plan, if the node is `option.okOr(error)` and it makes no difference whether the error is evaluated."""
    plan = g.facts.calls.get(node) if isinstance(node, tree.Call) and node not in g.facts.guards else None
    if not (isinstance(plan, LibraryCall) and plan.member.qualified_name == "Option.okOr"):
        return None
    return plan if all(_is_inert(g, part) for part in descendants(plan.arguments[0][0])) else None


def _is_inert(g: Emitter, node: tree.Node) -> bool:
    """Whether evaluating the node itself can neither fault nor be noticed."""
    if node in g.facts.guards or node in g.facts.faults:
        return False
    if isinstance(node, tree.Name):
        binding = g.facts.names.get(node)
        return binding is None or (binding not in g.usage.globals and binding.kind != "function")
    if isinstance(node, tree.Call):
        return isinstance(g.facts.calls.get(node), Construction)
    if isinstance(node, tree.Member):
        return (
            not node.optional
            and node not in g.facts.names
            and isinstance(g.facts.members.get(node), Field | Construction | None)
        )
    return isinstance(node, tree.Literal | tree.Interpolation | tree.Ident)


def _error_of(g: Emitter, plan: LibraryCall) -> tuple[py.Block, py.Expr]:
    setup, error = g.apart(plan.arguments[0][0])
    return setup, py.tuple_of(py.name("ERR"), error)


def ok_or(g: Emitter, node: tree.Call) -> py.Expr | None:
    """An `okOr` that builds its error only when it is needed. None for any other call."""
    plan = _is_ok_or(g, node)
    if not (plan and plan.receiver):
        return None
    opened = open_option(g, plan.receiver)
    return _choose(g, opened.is_present, ([], py.tuple_of(py.name("OK"), opened.payload)), _error_of(g, plan))


@gives(tree.Propagate)
def _propagate(g: Emitter, node: tree.Propagate) -> py.Expr:
    if (plan := _is_ok_or(g, node.value)) and plan.receiver and node not in g.facts.escapes:
        opened = open_option(g, plan.receiver)
        with g.nested() as returning:
            setup, error = _error_of(g, plan)
            g.out += setup
            g.deliver(error, RETURN)
        g.effects += 1
        g.emit(py.when(py.negation(opened.is_present), returning))
        return g.keep(opened.payload)
    result = g.keep(g.value(node.value))
    g.effects += 1
    if g.type_of(node.value).kind == "Result":
        is_error = py.compare(py.item(result, 0), "is", py.name("ERR"))
    else:
        is_error = g.helper("is_error", node, result)
    with g.nested() as leaving:
        if node in g.facts.escapes:
            g.emit(py.evaluate(g.fail(node, *cannot_leave("?").args)))
        else:
            g.deliver(result, RETURN)
    g.emit(py.when(is_error, leaving))
    return py.item(result, 1)
