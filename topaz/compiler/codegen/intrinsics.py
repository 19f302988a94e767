"""Library members that are one Python operation once their types are known. All others are called."""

import ast
from collections.abc import Callable
from functools import partial

from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.codegen import py
from topaz.compiler.codegen.emitter import SCRATCH, Emitter
from topaz.compiler.codegen.exact_numbers import divided, rounded
from topaz.compiler.codegen.kinds import has_native_order, is_own_key
from topaz.compiler.codegen.openers import OPENERS
from topaz.compiler.codegen.typed_walks import as_key
from topaz.compiler.syntax import tree
from topaz.runtime.library.common import TRIMMED
from topaz.runtime.library.declare import Member

_FORMS: dict[str, Callable[..., py.Expr]] = {
    "Some": lambda value: py.tuple_of(py.name("SOME"), value),
    "Ok": lambda value: py.tuple_of(py.name("OK"), value),
    "Err": lambda error: py.tuple_of(py.name("ERR"), error),
    "toFloat": lambda n: py.call("float", n),
    "Math.abs": lambda x: py.call("abs", x),
    "Array.of": lambda items: items,
    "Array.push": lambda items, x: py.method(items, "append", x),
    "Array.clear": lambda items: py.method(items, "clear"),
    "Array.reverse": lambda items: py.method(items, "reverse"),
    "Bytes.encodeUtf8": lambda text: py.method(text, "encode", py.constant("utf-8"), py.constant("surrogatepass")),
    "Bytes.concat": lambda a, b: py.arithmetic(a, "+", b),
    "Bytes.isEmpty": py.negation,
    "Bytes.toArray": py.copy_of,
    "Bytes.toHex": lambda data: py.method(data, "hex"),
    "Date.year": lambda day: py.attribute(day, "year"),
    "Date.month": lambda day: py.attribute(day, "month"),
    "Date.day": lambda day: py.attribute(day, "day"),
    "Date.toIso": lambda day: py.method(day, "isoformat"),
    "Match.start": lambda match: py.method(py.attribute(match, "found"), "start"),
    "Match.end": lambda match: py.method(py.attribute(match, "found"), "end"),
    "Match.text": lambda match: py.item(py.attribute(match, "found"), 0),
    "Regex.isMatch": lambda regex, text: py.compare(py.method(regex, "search", text), "is not", py.constant(None)),
    "Bytes.length": lambda data: py.call("len", data),
    "ByteBuffer.length": lambda buffer: py.call("len", buffer),
    "Map.new": py.empty_dict,
    "Map.isEmpty": py.negation,
    "Set.isEmpty": py.negation,
    "string.scalars": py.copy_of,
    "string.trim": lambda text: py.method(text, "strip", py.constant(TRIMMED)),
    "string.trimStart": lambda text: py.method(text, "lstrip", py.constant(TRIMMED)),
    "string.trimEnd": lambda text: py.method(text, "rstrip", py.constant(TRIMMED)),
    "string.replace": lambda text, old, new: py.method(text, "replace", old, new),
}
"""Each evaluates its arguments once and in order."""

_OF_LIBRARY_VALUES: dict[str, Callable[..., py.Expr | None]] = {
    "BigInt.fromInt": lambda g, n: g.wrappers.wrap("BigInt", n),
    "BigInt.div": partial(divided, "//"),
    "BigInt.mod": partial(divided, "%"),
    "Decimal.fromInt": lambda g, n: py.call(g.linkage.shared("Decimal", "new"), n),
    "Decimal.round": rounded,
    "JSONValue.isNull": lambda g, json: py.compare(g.wrappers.unwrap("JSONValue", json), "is", py.constant(None)),
    "JSONValue.kind": lambda g, json: py.item(
        g.linkage.shared("JSONValue", "kinds"), py.call("type", g.wrappers.unwrap("JSONValue", json))
    ),
}
"""Likewise, for those that need something of their table."""


def _is_finite(x: py.Expr) -> py.Expr:
    return py.compare(py.arithmetic(x, "-", x), "==", py.constant(0.0))


def _floor(x: py.Expr) -> py.Expr:
    return py.arithmetic(x, "//", py.constant(1.0))


_OF_USUAL_FLOATS: dict[str, Callable[[Emitter, py.Expr], tuple[py.Expr, py.Expr]]] = {
    "Math.floor": lambda g, x: (_is_finite(x), _floor(x)),
    "Math.ceil": lambda g, x: (_is_finite(x), py.negative(_floor(py.negative(x)))),
    "Math.round": lambda g, x: (
        py.all_of(py.compare(x, ">=", py.constant(0.5)), py.compare(x, "<", py.constant(2.0**51))),
        _floor(py.arithmetic(x, "+", py.constant(0.5))),
    ),
    "Math.sqrt": lambda g, x: (py.compare(x, ">", py.constant(0.0)), py.tuple_of(py.name("OK"), py.call("sqrt", x))),
    "Math.sin": lambda g, x: (_is_finite(x), py.call(g.linkage.shared("Math", "sin"), x)),
    "Math.cos": lambda g, x: (_is_finite(x), py.call(g.linkage.shared("Math", "cos"), x)),
    "Math.tan": lambda g, x: (_is_finite(x), py.call(g.linkage.shared("Math", "tan"), x)),
}
"""A test of the argument, and the result where that holds. For other arguments the member is called."""

_EXTREMES = {"int.atLeast": ">", "int.atMost": "<", "Math.max": ">", "Math.min": "<"}


def property_value(g: Emitter, node: tree.Member, member: Member, receiver: py.Expr) -> py.Expr:
    name = member.qualified_name
    if name in ("Array.length", "Map.length", "Set.length"):
        return py.call("len", receiver)
    if node in g.stand_ins.views:
        return py.call("Listing", receiver, py.constant(member.name))
    if name in _FORMS:
        return _FORMS[name](receiver)
    if name == "Map.keys" and is_own_key(g.type_of(node.receiver).arguments[0]):
        return py.copy_of(receiver)
    if name == "Map.entries" and is_own_key(g.type_of(node.receiver).arguments[0]):
        return py.call("entries_as_stored", receiver)
    if name == "Map.values":
        return py.copy_of(py.method(receiver, "values"))
    return py.call(g.linkage.member(member), receiver)


def _at_least_zero(g: Emitter, written: tree.Expr, bound: py.Expr) -> py.Expr:
    if g.ranges.of(written)[0] >= 0:
        return bound
    return py.choice(py.compare(py.walrus(SCRATCH, bound), ">", 0), py.name(SCRATCH), py.constant(0))


def _keyed(g: Emitter, node: tree.Call, name: str, key: tree.Expr, values: list[py.Expr]) -> py.Expr:
    if name == "Map.getOr" and is_own_key(g.type_of(key)):
        return py.method(values[0], "get", *values[1:])
    collection, written, *rest = g.pin(*values)
    stored = as_key(g, node, key, written)
    if name == "Map.getOr":
        return py.method(collection, "get", stored, *rest)
    if name in ("Map.containsKey", "Set.contains"):
        return py.compare(stored, "in", collection)
    g.emit(py.assign_item(collection, stored, rest[0] if rest else py.constant(None)))
    return py.constant(None)


def _byte_of_buffer(
    g: Emitter, node: tree.Call, member: Member, written: list[tree.Expr], values: list[py.Expr]
) -> py.Expr:
    """`get` or `set`. The member itself is called only to fault."""
    buffer, index, *stored = values = g.pin(*values)
    bounds = [g.ranges.of(argument) for argument in written]
    tests = [py.compare(index, "<", py.call("len", buffer)), *[py.compare(index, ">=", 0)] * (bounds[0][0] < 0)]
    refusal = g.helper(g.linkage.member(member), node, *values)
    if not stored:
        return py.choice(py.all_of(*tests), py.item(buffer, index), refusal)
    tests += [py.compare(stored[0], ">=", 0)] * (bounds[1][0] < 0)
    tests += [py.compare(stored[0], "<", 256)] * (bounds[1][1] > 255)
    g.emit(py.when(py.all_of(*tests), [py.assign_item(buffer, index, stored[0])], [py.evaluate(refusal)]))
    return py.constant(None)


def _has_at_an_end(g: Emitter, member: Member, text: py.Expr, part: py.Expr) -> py.Expr:
    """Python takes twice as long to call `startswith` as to look at one character."""
    if not (isinstance(part, ast.Constant) and isinstance(part.value, str) and len(part.value) == 1):
        return py.method(text, member.name.lower(), part)
    first, again = (text, text) if g.is_simple(text) else (py.walrus(SCRATCH, text), py.name(SCRATCH))
    end = py.item(again, 0 if member.name == "startsWith" else -1)
    return py.all_of(py.compare(first, "!=", py.constant("")), py.compare(end, "==", part))


def _view(member: Member, receiver: py.Expr) -> py.Expr:
    return py.call("Listing", receiver, py.constant("keys")) if member.table.name == "Set" else receiver


def intrinsic(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> py.Expr | None:
    """`values` are the receiver and the arguments, in the order of the parameters. None if the member is not one."""
    name = plan.member.qualified_name
    written = [value for value, _ in sorted(plan.arguments, key=lambda argument: argument[1])]
    if node in g.stand_ins.views and name not in OPENERS:
        return _view(plan.member, values[0])
    if name in _FORMS:
        return _FORMS[name](*values)
    if name == "print":
        return g.helper("print", node, *values)
    if name in OPENERS:
        opened = OPENERS[name](g, node, plan, values)
        return opened.built() if opened else None
    if name in _OF_LIBRARY_VALUES:
        return _OF_LIBRARY_VALUES[name](g, *values)
    if name in _OF_USUAL_FLOATS:
        (x,) = g.pin(*values)
        return py.choice(*_OF_USUAL_FLOATS[name](g, x), py.call(g.linkage.member(plan.member), x))
    if name in ("string.startsWith", "string.endsWith"):
        return _has_at_an_end(g, plan.member, *values)
    if name == "Set.remove" and not g.stand_ins.reads_keys_by_position:
        removed = py.method(values[0], "pop", as_key(g, node, written[0], values[1]), py.constant(False))
        return py.compare(removed, "is", py.constant(None))
    if name in ("Map.getOr", "Map.containsKey", "Map.insert", "Set.contains", "Set.add"):
        return _keyed(g, node, name, written[0], values)
    if name in ("ByteBuffer.get", "ByteBuffer.set"):
        return _byte_of_buffer(g, node, plan.member, written, values)
    if name == "Set.toArray" and plan.receiver and is_own_key(g.type_of(plan.receiver).arguments[0]):
        return py.copy_of(values[0])
    if name == "string.byteLength":
        first, text = (
            (values[0],) * 2 if isinstance(values[0], ast.Name) else (py.walrus(SCRATCH, values[0]), py.name(SCRATCH))
        )
        return py.choice(
            py.method(first, "isascii"), py.call("len", text), py.call(g.linkage.member(plan.member), text)
        )
    if name == "Map.ofEntries" and (copied := py.only_argument(values[0], py.name("entries_as_stored"))):
        return py.method(copied, "copy")
    if name == "Math.isNaN":
        (x,) = g.pin(*values)
        return py.compare(x, "!=", x)
    if name == "assert":
        values = g.pin(*values)
        return py.choice(values[0], py.constant(None), g.helper(g.linkage.member(plan.member), node, *values))
    if name == "Set.of" and all(is_own_key(g.type_of(element)) for element in written):
        return py.call("set_of_keys", values[0])
    if name in _EXTREMES:
        a, b = g.pin(*values)
        return py.choice(py.compare(a, _EXTREMES[name], b), a, b)
    if name in ("string.slice", "Array.slice", "Bytes.slice"):
        return py.sliced(values[0], _at_least_zero(g, written[0], values[1]), _at_least_zero(g, written[1], values[2]))
    if name == "Array.join" and plan.receiver and g.type_of(plan.receiver).arguments[0].kind == "string":
        items, separator = values if isinstance(values[1], ast.Constant) else g.pin(*values)
        return py.method(separator, "join", items)
    if name == "string.contains":
        text, part = values if isinstance(values[1], ast.Constant) else g.pin_for_now(*values)
        return py.compare(part, "in", text)
    if name == "string.split" and isinstance(values[1], ast.Constant) and values[1].value:
        return py.method(values[0], "split", values[1])
    sorts = name in ("Array.sorted", "Array.sort")
    if sorts and plan.receiver and has_native_order(g.type_of(plan.receiver).arguments[0]):
        return py.call("sorted", values[0]) if name == "Array.sorted" else py.method(values[0], "sort")
    return None
