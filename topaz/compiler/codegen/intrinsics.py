"""Library members that are one Python operation once their types are known. All others are called."""

import ast
from collections.abc import Callable

from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.codegen import py
from topaz.compiler.codegen.emitter import SCRATCH, Emitter
from topaz.compiler.codegen.kinds import has_native_order, is_own_key
from topaz.compiler.codegen.optionals import OPENERS, as_key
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
    "Bytes.length": lambda data: py.call("len", data),
    "ByteBuffer.length": lambda buffer: py.call("len", buffer),
    "Map.new": py.empty_dict,
    "Map.isEmpty": py.negation,
    "Set.isEmpty": py.negation,
    "string.scalars": lambda text: py.call("list", text),
    "string.startsWith": lambda text, prefix: py.method(text, "startswith", prefix),
    "string.endsWith": lambda text, suffix: py.method(text, "endswith", suffix),
    "string.trim": lambda text: py.method(text, "strip", py.constant(TRIMMED)),
    "string.trimStart": lambda text: py.method(text, "lstrip", py.constant(TRIMMED)),
    "string.trimEnd": lambda text: py.method(text, "rstrip", py.constant(TRIMMED)),
    "string.replace": lambda text, old, new: py.method(text, "replace", old, new),
}
"""Each evaluates its arguments once and in order."""

_EXTREMES = {"int.atLeast": ">", "int.atMost": "<", "Math.max": ">", "Math.min": "<"}


def property_value(g: Emitter, node: tree.Member, member: Member, receiver: py.Expr) -> py.Expr:
    name = member.qualified_name
    if name in ("Array.length", "Map.length", "Set.length"):
        return py.call("len", receiver)
    if node in g.stand_ins.views:
        return py.call("Listing", receiver, py.constant(member.name))
    if name == "Map.keys" and is_own_key(g.type_of(node.receiver).arguments[0]):
        return py.call("list", receiver)
    if name == "Map.entries" and is_own_key(g.type_of(node.receiver).arguments[0]):
        return py.call("entries_as_stored", receiver)
    if name == "Map.values":
        return py.call("list", py.method(receiver, "values"))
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


def _byte_of_buffer(g: Emitter, node: tree.Call, member: Member, values: list[py.Expr]) -> py.Expr:
    """`get` or `set`. The member itself is called only to fault."""
    buffer, index, *stored = values = g.pin(*values)
    tests = [py.compare(index, ">=", 0), py.compare(index, "<", py.call("len", buffer))]
    refusal = g.helper(g.linkage.member(member), node, *values)
    if not stored:
        return py.choice(py.all_of(*tests), py.item(buffer, index), refusal)
    tests += [py.compare(stored[0], ">=", 0), py.compare(stored[0], "<", 256)]
    g.emit(py.when(py.all_of(*tests), [py.assign_item(buffer, index, stored[0])], [py.evaluate(refusal)]))
    return py.constant(None)


def _view(member: Member, receiver: py.Expr) -> py.Expr:
    if member.qualified_name == "JSONValue.asArray":
        return py.method(receiver, "as_array_view")
    return receiver if member.name == "scalars" else py.call("Listing", receiver, py.constant("keys"))


def intrinsic(g: Emitter, node: tree.Call, plan: LibraryCall, values: list[py.Expr]) -> py.Expr | None:
    """`values` are the receiver and the arguments, in the order of the parameters. None if the member is not one."""
    name = plan.member.qualified_name
    written = [value for value, _ in sorted(plan.arguments, key=lambda argument: argument[1])]
    if node in g.stand_ins.views:
        return _view(plan.member, values[0])
    if name in _FORMS:
        return _FORMS[name](*values)
    if name == "print":
        return g.helper("print", node, *values)
    if name in OPENERS:
        is_present, payload = OPENERS[name](g, node, plan, values)
        return py.choice(is_present, py.tuple_of(py.name("SOME"), payload), py.name("NONE"))
    if name in ("Map.getOr", "Map.containsKey", "Map.insert", "Set.contains", "Set.add"):
        return _keyed(g, node, name, written[0], values)
    if name in ("ByteBuffer.get", "ByteBuffer.set"):
        return _byte_of_buffer(g, node, plan.member, values)
    if name == "Set.toArray" and plan.receiver and is_own_key(g.type_of(plan.receiver).arguments[0]):
        return py.call("list", values[0])
    if name == "string.byteLength" and isinstance(text := values[0], ast.Name):
        return py.choice(py.method(text, "isascii"), py.call("len", text), py.call(g.linkage.member(plan.member), text))
    if name == "Math.sqrt":
        (x,) = g.pin(*values)
        root = py.tuple_of(py.name("OK"), py.call("sqrt", x))
        return py.choice(py.compare(x, ">", py.constant(0.0)), root, py.call(g.linkage.member(plan.member), x))
    if name in _EXTREMES:
        a, b = g.pin(*values)
        return py.choice(py.compare(a, _EXTREMES[name], b), a, b)
    if name in ("string.slice", "Array.slice"):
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
