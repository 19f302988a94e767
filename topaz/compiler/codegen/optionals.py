"""`??`, `?.` and `?`."""

from topaz.compiler.checker.facts import Construction, Expansion, Field, LibraryCall
from topaz.compiler.codegen import py
from topaz.compiler.codegen.bare_values import Opened, as_unbuilt
from topaz.compiler.codegen.bodies import RETURN
from topaz.compiler.codegen.emitter import Emitter, gives
from topaz.compiler.codegen.kinds import may_be
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.runtime.faults import cannot_leave


def open_value(g: Emitter, option: py.Expr) -> Opened:
    if unbuilt := as_unbuilt(option):
        return unbuilt
    first, again = _read_twice(g, option)
    return Opened(py.compare(first, "is not", py.name("NONE")), py.item(again, 1))


def open_option(g: Emitter, node: tree.Expr) -> Opened:
    """The node's type is an Option."""
    return open_value(g, g.value(node))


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
    variable, payload = g.identifier(expansion.binding), g.wrappers.to_hold(expansion.binding, opened.payload)
    with g.nested() as setup:
        result, found = g.value(expansion.body), g.type_of(expansion.body)
        if subject.kind == "Option" and found.kind != "Option":
            result = py.call("as_option", result) if may_be(found, "Option") else py.tuple_of(py.name("SOME"), result)
        elif subject.kind != "Option" and may_be(subject, "Option"):
            result = g.keep(result)
            result = py.choice(py.call("is_some", whole), py.call("as_option", result), result)
    if setup or subject.kind != "Option":
        return _choose(g, opened.is_present, ([py.assign(variable, payload), *setup], result), ([], whole))
    # No value is `OMITTED`. This only binds the variable, in a way that leaves the whole an Option that is unbuilt.
    tests = [opened.is_present, py.compare(py.walrus(variable, payload), "is not", py.name("OMITTED"))]
    if inner := as_unbuilt(result):
        return Opened(py.all_of(*tests, inner.is_present), inner.payload).built()
    return py.choice(py.all_of(*tests), result, whole)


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
        return g.keep_inside(node, opened.payload)
    result = g.value(node.value)
    g.effects += 1
    if g.type_of(node.value).kind == "Result" and node not in g.facts.escapes and (unbuilt := as_unbuilt(result)):
        with g.nested() as returning:
            g.deliver(unbuilt.empty, RETURN)
        g.emit(py.when(py.negation(unbuilt.is_present), returning))
        return g.keep_inside(node, unbuilt.payload)
    result = g.keep(result)
    if g.type_of(node.value).kind == "Result":
        is_error = py.compare(py.item(result, 0), "is", py.name("ERR"))
    else:
        is_error = g.helper("is_error", node, result)
    with g.nested() as leaving:
        if node in g.facts.escapes:
            g.emit(py.evaluate(g.fail(node, *cannot_leave("?").args)))
        elif g.body.bare_kind and g.type_of(node.value).kind == "Result":
            g.deliver(py.tuple_of(py.name("ERR"), py.item(result, 1)), RETURN)
        else:
            g.deliver(result, RETURN)
    g.emit(py.when(is_error, leaving))
    return py.item(result, 1)
