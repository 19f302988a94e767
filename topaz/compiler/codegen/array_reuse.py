"""`xs = [...xs, x]` and `xs = xs.slice(1, xs.length)`, without copying an array that only `xs` holds.

Nothing can tell a new array from the old one changed, unless something else holds the old one. CPython counts the
holders, so the first becomes

    own = xs if getrefcount(xs) == ALONE else [*xs]
    own.append(x)
    xs = own
"""

import ast
from collections.abc import Callable

from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.codegen import py
from topaz.compiler.codegen.data import elements
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.codegen.stand_ins import member_named_by
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.runtime import queues

_ONE_HOLDER = 2
"""What `getrefcount` gives for the value of a variable that is no local, if nothing else holds it."""


def reuse_array(g: Emitter, variable: Binding, value: tree.Expr, write: Callable[[py.Expr], None]) -> bool:
    """Emits the assignment of the value to the variable. False, with nothing emitted, unless it is of those forms."""
    old = _extended(value) or _without_its_first(g, value, variable)
    if old is None or g.facts.names.get(old) is not variable or g.type_of(old).kind != "Array":
        return False
    if old in g.stand_ins.holders or not all(_is_plain(g, node) for node in (old, value)) or not g.is_repeated():
        return False
    if isinstance(value, tree.ArrayLiteral) and not _leave_it_alone(g, variable, value.elements[1:]):
        return False
    array, own = g.value(old), g.fresh()
    holders = py.name("ALONE") if g.is_simple(array) else py.constant(_ONE_HOLDER)
    is_alone = py.compare(py.call("getrefcount", array), "==", holders)
    if isinstance(value, tree.ArrayLiteral):
        g.emit(py.assign(own, py.choice(is_alone, array, py.copy_of(array))))
        added = elements(g, value.elements[1:])
        is_one = len(added) == 1 and not isinstance(added[0], ast.Starred)
        adding = ("append", added[0]) if is_one else ("extend", py.list_of(added))
        g.emit(py.evaluate(py.method(py.name(own), *adding)))
    else:
        is_ready = py.all_of(is_alone, py.call("isinstance", array, py.name("Queue")))
        removing = [
            py.assign(own, py.choice(is_ready, array, py.call("Queue", array))),
            py.delete_item(py.name(own), py.constant(0)),
        ]
        is_short = py.compare(py.call("len", array), "<", queues.LONG)
        g.emit(py.when(is_short, [py.assign(own, py.sliced(array, py.constant(1)))], removing))
    write(py.name(own))
    g.emit(py.assign(own, py.constant(None)))
    return True


def _is_plain(g: Emitter, node: tree.Expr) -> bool:
    return node not in g.facts.guards and node not in g.facts.faults and node not in g.stand_ins.conversions


def _extended(value: tree.Expr) -> tree.Expr | None:
    first = value.elements[0] if isinstance(value, tree.ArrayLiteral) and len(value.elements) > 1 else None
    return first.value if isinstance(first, tree.Spread) else None


def _without_its_first(g: Emitter, value: tree.Expr, variable: Binding) -> tree.Expr | None:
    plan = g.facts.calls.get(value) if isinstance(value, tree.Call) else None
    if not (isinstance(plan, LibraryCall) and plan.member.qualified_name == "Array.slice"):
        return None
    start, end = (bound for bound, _ in sorted(plan.arguments, key=lambda argument: argument[1]))
    is_its_length = isinstance(end, tree.Member) and member_named_by(g.facts, end) == "Array.length"
    is_to_the_end = is_its_length and isinstance(end, tree.Member) and g.facts.names.get(end.receiver) is variable
    return plan.receiver if is_to_the_end and isinstance(start, tree.IntLiteral) and start.value == 1 else None


def _leave_it_alone(g: Emitter, variable: Binding, added: list[tree.Expr | tree.Spread]) -> bool:
    """Whether the new elements can do no more with the variable than read its length and its elements."""
    is_shared = not g.is_simple(py.name(g.identifier(variable)))
    nodes = [node for element in added for node in descendants(element)]
    if any(isinstance(node, tree.Assign) for node in nodes):
        return False
    if is_shared and (g.body.takes_turns or g.calls.reached_from(nodes)):
        return False
    reads = {node.array for node in nodes if isinstance(node, tree.Index)}
    reads.update(
        n.receiver for n in nodes if isinstance(n, tree.Member) and member_named_by(g.facts, n) == "Array.length"
    )
    return all(node in reads for node in nodes if isinstance(node, tree.Expr) and g.facts.names.get(node) is variable)
