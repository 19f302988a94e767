"""Neighbouring assignments to fields of one record, with a single rebuilding of it.

A record is a tuple, so each change makes a new one. For

    all[i].x += dt * all[i].vx
    all[i].y += dt * all[i].vy

the record is taken apart once, the two parts are changed, and it is put together once. That puts off the first store,
so nothing between the two may be able to see it: the values are plain arithmetic that reads no field changed before.
"""

from topaz.compiler.checker.facts import Field
from topaz.compiler.checker.types import Type
from topaz.compiler.codegen import py
from topaz.compiler.codegen.arithmetic import operation
from topaz.compiler.codegen.assignments import holder_of
from topaz.compiler.codegen.data import WIDEST_REBUILT_RECORD, is_typed_index, structural
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants

_ARITHMETIC = (tree.Name, tree.Ident, tree.IntLiteral, tree.FloatLiteral, tree.Paren, tree.Unary, tree.Index)

_Run = list[tuple[tree.Assign, tree.Member]]


def emit_statements(g: Emitter, statements: list[tree.Statement]) -> None:
    run: _Run = []
    for statement in statements:
        target = _field_assigned(g, statement)
        if run and not (target and isinstance(statement, tree.Assign) and _continues(g, run, statement, target)):
            _emit_run(g, run)
            run = []
        if target and isinstance(statement, tree.Assign):
            run.append((statement, target))
        else:
            g.statement(statement)
    if run:
        _emit_run(g, run)


def _field_assigned(g: Emitter, node: tree.Statement) -> tree.Member | None:
    """The target, if the statement is `r.field += arithmetic` or `xs[i].field += arithmetic`, or their like."""
    if not (isinstance(node, tree.Assign) and isinstance(node.target, tree.Member)) or node.operator in ("=", "??="):
        return None
    # A deferred action or an arm can go on after a fault, and would see a store that was put off.
    if g.usage.survives_faults or node in g.facts.faults or node in g.facts.guards or g.is_watched(node):
        return None
    record = node.target.receiver
    if _identity(g, record) is None or not _is_small(g.type_of(record)):
        return None
    return node.target if all(_is_arithmetic(g, part) for part in descendants(node.value)) else None


def _is_small(record: Type) -> bool:
    return record.kind == "structural" and len(record.arguments) <= WIDEST_REBUILT_RECORD


def _identity(g: Emitter, record: tree.Expr) -> object:
    """Equal for two expressions that name the same variable, or the same cell by the same variables. Else None."""
    names = g.facts.names
    if isinstance(record, tree.Index) and is_typed_index(g, record) and record.array in names:
        index = record.index.value if isinstance(record.index, tree.IntLiteral) else names.get(record.index)
        return None if index is None else (names[record.array], index)
    return names.get(record)


def _is_arithmetic(g: Emitter, node: tree.Node) -> bool:
    if isinstance(node, tree.Member):
        return isinstance(g.facts.members.get(node), Field)
    return isinstance(node, _ARITHMETIC) or (
        isinstance(node, tree.Binary) and node.operator in ("+", "-", "*", "/", "%")
    )


def _continues(g: Emitter, run: _Run, statement: tree.Assign, target: tree.Member) -> bool:
    changed = {earlier.name.text for _, earlier in run}
    reads_a_change = any(isinstance(part, tree.Member) and part.name.text in changed for part in descendants(statement))
    return not reads_a_change and _identity(g, target.receiver) == _identity(g, run[0][1].receiver)


def _emit_run(g: Emitter, run: _Run) -> None:
    first, target = run[0]
    holder = holder_of(g, target.receiver, first)
    names = g.type_of(target.receiver).field_names
    variables = [g.temporary() for _ in range(len(names) + 1)]
    g.emit(py.unpack(variables, holder.read()))
    parts = dict(zip(names, map(py.name, variables[1:]), strict=True))
    for statement, target in run:
        name, amount = target.name.text, g.value(statement.value)
        written = (target, statement.value)
        parts[name] = g.keep(operation(g, statement, statement.operator[:-1], written, parts[name], amount))
    holder.write(structural(g, parts))
    g.effects += 1
