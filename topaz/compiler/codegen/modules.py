"""A module becomes one function that initialises it. The entry's gives the program's final value."""

from functools import partial

from topaz.compiler.checker.types import Function, Nominal
from topaz.compiler.codegen import py, variables
from topaz.compiler.codegen.bodies import RETURN, Sink
from topaz.compiler.codegen.branches import scope
from topaz.compiler.codegen.data import is_written_in_place
from topaz.compiler.codegen.emitter import Emitter, runs
from topaz.compiler.codegen.functions import define, define_function
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree


@runs(tree.Import, tree.AliasDecl, tree.RecordDecl, tree.EnumDecl, tree.NewtypeDecl, tree.ImplDecl, tree.ProtocolDecl)
def _declaration(g: Emitter, node: tree.Statement) -> None:
    """These have taken effect before the module's first statement."""


def define_module(g: Emitter, module: Module) -> str:
    g.module, identifier, items = module, g.fresh(), module.program.items

    def statements(sink: Sink) -> None:
        for position, item in enumerate(items):
            g.item = position
            if item is items[-1] and isinstance(item, tree.ExprStatement):
                g.into(item.expr, sink)
                return
            g.statement(item)
        g.deliver(py.constant(None), sink)

    def inside() -> None:
        g.item = -1
        for item in items:
            if nominal := g.facts.nominals.get(item):
                _define_members(g, nominal)
        for item in items:
            if isinstance(item, tree.Const):
                first_site = len(g.linkage.sites)
                if item.value in g.facts.faults:
                    g.emit(py.evaluate(g.fail(item.value, *g.facts.faults[item.value])))
                variables.initialise(g, g.facts.definitions[item.name], item.value)
                g.linkage.constant_sites += range(first_site, len(g.linkage.sites))
        scope(g, items, statements, RETURN)

    define(g, module.program, identifier, "<top level>", inside)
    return identifier


def _define_members(g: Emitter, nominal: Nominal) -> None:
    for name, field in nominal.fields.items():
        if field.default and not is_written_in_place(g, field.default):
            label = f"<default of {nominal.name}.{name}>"
            define(g, field, g.identifier(field), label, partial(_give_default, g, field, field.default))
    for name, method in nominal.methods.items():
        _define_method(g, nominal, name, method)
    for protocol, methods in nominal.implemented.items():
        for name, method in methods.items():
            _define_method(g, nominal, f"{protocol.name}.{name}", method)


def _give_default(g: Emitter, field: tree.FieldDecl, default: tree.Expr) -> None:
    if field in g.recursive_defaults:
        g.emit(py.unpack(["d"], py.name("d"), g.site(field, "entry")))
    g.into(default, RETURN)


def _define_method(g: Emitter, nominal: Nominal, key: str, method: Function) -> None:
    assert method.declaration
    identifier = g.identifier(method)
    define_function(g, method.declaration, identifier)
    table = g.linkage.link("methods", g.linkage.reflection.declaration(nominal))
    g.emit(py.assign_item(table, py.constant(key), py.name(identifier)))
