"""Assignment to a variable, to an array's cell, or to a field of the record in either."""

import ast

from topaz.compiler.codegen import py, variables
from topaz.compiler.codegen.arithmetic import add_in_place, operation
from topaz.compiler.codegen.array_reuse import reuse_array
from topaz.compiler.codegen.bodies import DISCARD
from topaz.compiler.codegen.data import WIDEST_REBUILT_RECORD, is_typed_index, member_value, never_negative, structural
from topaz.compiler.codegen.emitter import Emitter, runs
from topaz.compiler.codegen.probes import operands_site
from topaz.compiler.codegen.texts import Appender, are_strings
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens


class _Holder:
    """What a path has before its trailing fields. This one is rooted in no name, so the change is lost."""

    def __init__(self, g: Emitter, node: tree.Expr) -> None:
        self.g = g
        self.held = g.keep(g.value(node))

    def read(self) -> py.Expr:
        return self.held

    def locate(self) -> py.Block:
        """What must succeed before the right side of `=` is evaluated."""
        return []

    def write(self, value: py.Expr) -> None:
        self.g.deliver(value, DISCARD)


class _Variable(_Holder):
    def __init__(self, g: Emitter, node: tree.Expr) -> None:
        self.g = g
        self.node = node
        self.binding = g.facts.names[node]

    def read(self) -> py.Expr:
        return variables.read(self.g, self.binding, self.node)

    def write(self, value: py.Expr) -> None:
        g, item = self.g, self.binding.item
        if item is not None and item >= g.item:
            value = g.keep(value)
            g.emit(py.evaluate(self.read()))
        variables.write(g, self.binding, value)


class _Cell(_Holder):
    def __init__(self, g: Emitter, node: tree.Index, statement: tree.Assign) -> None:
        self.g = g
        self.node = node
        self.statement = statement
        self.array, self.index = g.pin(*g.values((node.array, node.index)))
        self.is_typed = is_typed_index(g, node)
        self.site = operands_site(g, statement, "index", self.array, self.index)
        self.is_located = False

    def position(self) -> py.Expr:
        if not self.is_typed:
            return py.call("checked_index", self.array, self.index, site=self.site)
        return self.index if self.is_located else never_negative(self.g, self.node.index, self.index)

    def read(self) -> py.Expr:
        position, self.is_located = self.position(), True
        return py.item(self.array, position, self.site)

    def locate(self) -> py.Block:
        return [py.evaluate(self.read())]

    def hold(self) -> py.Block:
        """Goes before code that may assign to the variables that the array and the index were read from."""
        with self.g.nested() as saves:
            self.array, self.index = self.g.keep(self.array), self.g.keep(self.index)
        self.site = operands_site(self.g, self.statement, "index", self.array, self.index)
        return saves

    def write(self, value: py.Expr) -> None:
        self.g.array_changes += 1
        is_watched = self.g.is_watched(self.statement)
        value = self.g.keep(value) if is_watched else value
        self.g.emit(py.assign_item(self.array, self.position(), value, self.site))
        if is_watched:
            self.g.emit(py.evaluate(py.call("note_store", self.array, value)))


def holder_of(g: Emitter, root: tree.Expr, statement: tree.Assign) -> _Holder:
    if isinstance(root, tree.Index):
        return _Cell(g, root, statement)
    return _Variable(g, root) if root in g.facts.names else _Holder(g, root)


def _read_fields(g: Emitter, record: py.Expr, fields: list[tree.Member]) -> py.Expr:
    for field in fields:
        record = member_value(g, field, record)
    return record


def _rebuilt(g: Emitter, node: tree.Assign, record: py.Expr, fields: list[tree.Member], value: py.Expr) -> py.Expr:
    if not fields:
        return value
    found = g.type_of(fields[0].receiver)
    if found.kind != "structural" or len(found.field_names) > WIDEST_REBUILT_RECORD or len(fields) > 4:
        return g.helper("with_field", node, record, py.constant(tuple(field.name.text for field in fields)), value)
    parts = {name: py.item(record, position) for position, name in enumerate(found.field_names, 1)}
    name = fields[0].name.text
    return structural(g, parts | {name: _rebuilt(g, node, parts[name], fields[1:], value)})


def _store(g: Emitter, node: tree.Assign, holder: _Holder, fields: list[tree.Member], value: py.Expr) -> None:
    if fields:
        (value,) = g.pin(value)
        value = _rebuilt(g, node, g.pin(holder.read())[0], fields, value)
    holder.write(value)


def _right_side(g: Emitter, node: tree.Assign, holder: _Holder, is_located: bool) -> py.Expr:
    """Emits the right side, after whatever the holder needs first."""
    effects, first_site = g.effects, len(g.linkage.sites)
    setup, value = g.apart(node.value)
    if isinstance(holder, _Cell):
        if g.effects == effects and holder.is_typed and not is_located:
            # Nothing can tell that the bounds are checked late, except by which of two faults is reported.
            for site in g.linkage.sites[first_site:]:
                site.prior = holder.site
        else:
            g.out += holder.hold() if setup else []
            g.out += [] if is_located else holder.locate()
    g.out += setup
    return value


@runs(tree.Assign)
def _assign(g: Emitter, node: tree.Assign) -> None:
    if node in g.facts.faults:
        g.into(node.value, DISCARD)
        g.emit(py.evaluate(g.fail(node, *g.facts.faults[node])))
        return
    root, fields = node.target, []
    while isinstance(root, tree.Member):
        fields.append(root)
        root = without_parens(root.receiver)
    fields.reverse()
    holder = holder_of(g, root, node)
    if not isinstance(holder, _Variable) or fields:
        _assign_to(g, node, holder, fields)
    elif _may_append(g, node):
        _append(g, node, holder)
    elif not (node.operator == "=" and reuse_array(g, holder.binding, node.value, holder.write)):
        _assign_to(g, node, holder, fields)
    g.effects += 1


def _assign_to(g: Emitter, node: tree.Assign, holder: _Holder, fields: list[tree.Member]) -> None:
    if node.operator == "=":
        _store(g, node, holder, fields, _right_side(g, node, holder, is_located=False))
    elif node.operator == "??=":
        is_absent = py.call("is_absent", _read_fields(g, holder.read(), fields))
        with g.nested() as filling:
            _store(g, node, holder, fields, _right_side(g, node, holder, is_located=True))
        g.emit(py.when(is_absent, filling))
    else:
        _compound(g, node, holder, fields)


def _may_append(g: Emitter, node: tree.Assign) -> bool:
    return node.operator in ("=", "+=") and node not in g.facts.guards and are_strings(g, node.target, node.value)


def _append(g: Emitter, node: tree.Assign, holder: _Variable) -> None:
    appender = Appender(g, holder.binding, holder.write)
    if node.operator == "=":
        appender.assign(node.value)
    else:
        appender.store(appender.append(holder.read(), lambda: g.value(node.value)))


def _compound(g: Emitter, node: tree.Assign, holder: _Holder, fields: list[tree.Member]) -> None:
    operator = node.operator[:-1]
    old, amount = g.in_order(
        [lambda: _read_fields(g, holder.read(), fields), lambda: _right_side(g, node, holder, True)]
    )
    is_own_int = (
        isinstance(holder, _Variable) and not fields and g.kind_of(node.target) == g.kind_of(node.value) == "int"
    )
    if is_own_int and operator in "+-*" and isinstance(old, ast.Name) and not g.is_constant(old) and g.is_simple(old):
        add_in_place(g, node, old.id, amount)
        return
    result = operation(g, node, operator, (node.target, node.value), old, amount)
    _store(g, node, holder, fields, g.guarded(node, result) if node in g.facts.guards else result)
