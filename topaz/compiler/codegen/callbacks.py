"""`map`, `filter` and their kin as loops in the caller. A lambda that is written at the call is the loop's body."""

import ast

from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.codegen import py
from topaz.compiler.codegen.bare_values import Opened, as_unbuilt, from_bare, to_bare
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.codegen.kinds import has_native_order, is_own_key
from topaz.compiler.codegen.loops import Items, append, each, items_of, new_list
from topaz.compiler.codegen.typed_walks import as_key
from topaz.compiler.syntax import tree
from topaz.runtime.library.declare import Member


def call_value(g: Emitter, node: tree.Node, function: py.Expr, arguments: list[py.Expr]) -> py.Expr:
    """Calls a function that may not be a compiled one."""
    if g.values_take_turns:
        return g.waited(g.helper("call_in_turns", node, g.depth(), function, *arguments), may_take_turns=True)
    return g.call(None, function, node, *arguments)


class _Callback:
    """Set the `variables` to the arguments, then emit a `call`."""

    def __init__(self, g: Emitter, node: tree.Call, written: tree.Expr, value: py.Expr | None, count: int) -> None:
        self.g = g
        self.node = node
        self.written = written
        self.value = value
        self.depth = g.body.depth
        if isinstance(written, tree.Lambda) and value is None:
            self.variables = [g.identifier(g.facts.definitions[parameter.name]) for parameter in written.parameters]
        else:
            self.variables = [g.temporary() for _ in range(count)]

    def enter(self) -> py.Block:
        """Counts the call of a lambda that is not really called. Once is enough for any number in a row."""
        if self.value:
            return []
        counting, self.depth = self.g.count_call(self.node, self.written)
        return counting

    def is_captured(self) -> bool:
        parameters = self.written.parameters if isinstance(self.written, tree.Lambda) else []
        return any(self.g.facts.definitions[parameter.name] in self.g.usage.captured for parameter in parameters)

    def call(self) -> py.Expr:
        g = self.g
        if self.value:
            return call_value(g, self.node, self.value, [py.name(variable) for variable in self.variables])
        assert isinstance(self.written, tree.Lambda)
        body = g.body
        outer = body.depth, body.label, body.inlined_at
        body.depth, body.label, body.inlined_at = self.depth, "<lambda>", g.site(self.node)
        result = g.value(self.written.body)
        body.depth, body.label, body.inlined_at = outer
        return result


def inline_caller(g: Emitter, node: tree.Call, plan: LibraryCall) -> py.Expr:
    operands = [(plan.receiver, -1), *plan.arguments] if plan.receiver else plan.arguments
    evaluated = [value for value, _ in operands if value not in g.usage.inlined]
    values = dict(zip(evaluated, g.values(evaluated), strict=True))
    if plan.member.table.name in ("Option", "Result") and len(evaluated) == 1:
        (subject,), ((function, _),) = values.values(), plan.arguments
        return _on_payload(g, plan.member, _Callback(g, node, function, None, 0), subject)
    values = {operand: g.keep(value) for operand, value in values.items()}
    *data, function = [value for value, _ in sorted(operands, key=lambda operand: operand[1])]
    name = plan.member.name
    count = len(plan.member.signature.types[-1].arguments) - 1
    callback = _Callback(g, node, function, values.get(function), count)
    if plan.member.table.name in ("Option", "Result"):
        return _on_payload(g, plan.member, callback, values[data[0]])
    if name in ("mapValues", "filter") and plan.member.table.name == "Map":
        return _on_entries(g, name, callback, data[0], values[data[0]])
    if plan.member.table.name == "Map":
        _update(g, node, data[1], callback, *(values[operand] for operand in data))
        return _changed(g, node, plan, [values[operand] for operand in data])
    items, shared = items_of(g, data[0], values[data[0]])
    items = g.keep(py.copy_of(items) if name in ("sortBy", "sortedBy") else items)
    if entering := callback.enter():
        g.emit(py.when(items, entering))
    if name == "reduce":
        return _reduce(g, callback, (items, shared), values[data[1]])
    results, (element,) = new_list(g), callback.variables

    def inside() -> None:
        if name in ("filter", "retain"):
            g.emit(py.when(callback.call(), [py.evaluate(py.method(py.name(results), "append", py.name(element)))]))
        else:
            append(g, results, callback.call())

    each(g, callback.node, element, (items, None if "sort" in name else shared), inside)
    result = py.name(results)
    if "sort" in name:
        is_plain = _gives_plain_keys(g, function)
        result = g.helper("sort_by_plain_keys" if is_plain else "sort_by_keys", node, items, result)
    if not plan.member.mutates:
        return result
    g.emit(py.assign_item(values[data[0]], py.node(ast.Slice), result))
    return _changed(g, node, plan, [values[data[0]]])


def _gives_plain_keys(g: Emitter, function: tree.Expr) -> bool:
    if isinstance(function, tree.Lambda) and function in g.usage.inlined:
        return has_native_order(g.type_of(function.body))
    found = g.type_of(function)
    return g.trusts_every_type and found.kind == "function" and has_native_order(found.arguments[-1])


def _changed(g: Emitter, node: tree.Call, plan: LibraryCall, operands: list[py.Expr]) -> py.Expr:
    if g.is_watched(node):
        g.report_change(plan.member, operands)
    return py.constant(None)


def _reduce(g: Emitter, callback: _Callback, items: Items, initial: py.Expr) -> py.Expr:
    total, element = callback.variables
    # The lambda's own parameter can hold the total, unless a closure may keep what one round saw of it.
    result = g.temporary() if callback.is_captured() else total
    g.emit(py.assign(result, initial))

    def inside() -> None:
        if result is not total:
            g.emit(py.assign(total, py.name(result)))
        g.emit(py.assign(result, callback.call()))

    each(g, callback.node, element, items, inside)
    return py.name(result)


def _update(
    g: Emitter, node: tree.Call, key: tree.Expr, callback: _Callback, entries: py.Expr, k: py.Expr, initial: py.Expr
) -> None:
    k = g.keep(as_key(g, node, key, k))
    old, absent = callback.variables[0], py.name("OMITTED")
    g.emit(py.assign(old, py.method(entries, "get", k, absent)))
    with g.nested() as present:
        g.out += callback.enter()
        g.emit(py.assign_item(entries, k, callback.call()))
    g.emit(py.when(py.compare(py.name(old), "is not", absent), present, [py.assign_item(entries, k, initial)]))


def _on_entries(g: Emitter, name: str, callback: _Callback, written: tree.Expr, entries: py.Expr) -> py.Expr:
    """`mapValues` and `filter` of a map."""
    result, pair = g.temporary(), g.temporary()
    key, value = py.item(py.name(pair), 0), py.item(py.name(pair), 1)
    pairs = g.keep(py.copy_of(py.method(entries, "items")))
    g.emit(py.assign(result, py.empty_dict()))
    if entering := callback.enter():
        g.emit(py.when(pairs, entering))

    def inside() -> None:
        g.emit(py.assign(callback.variables[-1], value))
        if name == "mapValues":
            g.emit(py.assign_item(py.name(result), key, callback.call()))
            return
        g.emit(
            py.assign(
                callback.variables[0], key if is_own_key(g.type_of(written).arguments[0]) else py.call("thaw", key)
            )
        )
        g.emit(py.when(callback.call(), [py.assign_item(py.name(result), key, value)]))

    each(g, callback.node, pair, (pairs, None), inside)
    return py.name(result)


def _on_payload(g: Emitter, member: Member, callback: _Callback, subject: py.Expr) -> py.Expr:
    """`map`, `flatMap` and `okOrElse` of an Option or a Result."""
    kind, result = member.table.name, g.temporary()
    full = py.name("SOME" if kind == "Option" else "OK")
    opened = as_unbuilt(subject)
    if opened is None:
        subject = g.keep(subject)
        empty = py.name("NONE") if kind == "Option" else subject
        opened = Opened(py.compare(py.item(subject, 0), "is", full), py.item(subject, 1), empty)
    gives = "Result" if member.name == "okOrElse" else kind
    with g.nested() as calling:
        g.out += [py.assign(variable, opened.payload) for variable in callback.variables]
        g.out += callback.enter()
        given = callback.call()
        if member.name != "flatMap":
            given = py.tuple_of(full if member.name == "map" else py.name("ERR"), given)
        elif g.facts.types[callback.written].loose:
            given = g.helper("flattened", callback.node, given, py.constant(kind))
        g.emit(py.assign(result, to_bare(gives, given)))
    if member.name == "okOrElse":
        g.emit(py.when(opened.is_present, [py.assign(result, opened.payload)], calling))
    else:
        g.emit(py.when(opened.is_present, calling, [py.assign(result, to_bare(kind, opened.empty))]))
    return from_bare(gives, py.name(result), py.name(result)).built()
