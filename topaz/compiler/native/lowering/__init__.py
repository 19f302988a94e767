"""The checked tree as the intermediate form. `builder` has what the rules share; each other file has one topic.

Generic code is lowered once, not once for each type: a value of a type parameter is a word, which tells its own kind.
"""

from topaz.compiler.checker.distrust import reasons_for_distrust
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.sharpening import sharpened
from topaz.compiler.checker.types import Function
from topaz.compiler.native import form
from topaz.compiler.native.form import WORD, Operand
from topaz.compiler.native.lowering import calls, closures, conformance, control, data, operators, places, variables
from topaz.compiler.native.lowering.builder import UNIT, Builder, Place, lowers, raw
from topaz.compiler.resolve.unit import Module, Unit, initialisation_contexts
from topaz.compiler.syntax import tree

RULE_MODULES = (calls, closures, control, data, operators, places)
"""Importing a module registers its rules."""


def lower(unit: Unit, checked: Facts) -> form.Program:
    """Raises `Ineligible` for a program that this tier leaves to Python."""
    facts = sharpened(unit, checked)
    b = Builder(unit, facts, reasons_for_distrust(facts), variables.shared_bindings(unit, facts), conformance.guard)
    contexts = initialisation_contexts(unit)
    value: Operand = UNIT
    for module in unit.modules:
        b.place = Place(module, "<top level>", context=contexts[module.identity])
        value = _initialise(b, module)
    if facts.main and facts.main.function:
        value = _call_main(b, facts.main.declaration, facts.main.function)
    b.emit(form.Return(b.convert(value, WORD)))
    top_level = form.Function("program", [], WORD, b.body.statements, counted=False)
    while b.waiting:
        b.waiting.pop()()
    tables = b.tables.plain_data() | {"closures": list(b.closures.values()), "calls_main": facts.main is not None}
    globals_ = [variables.PROGRESS, *b.globals.values()]
    return form.Program([top_level, *b.functions], list(b.closures), globals_, b.constants, tables, b.receives_maps)


def _initialise(b: Builder, module: Module) -> Operand:
    items, place = module.program.items, b.place
    with b.at(place._replace(reports_faults=False)):  # a fault in a constant is worded in a way of its own
        for item in items:
            if isinstance(item, tree.Const):
                b.lower(item)
    value: Operand = UNIT
    items_before = variables.items_before(b, module.identity)
    with b.scope():
        for position, item in enumerate(items):
            b.place = place._replace(item=position)
            if item is items[-1] and isinstance(item, tree.ExprStatement) and module is b.unit.entry:
                value = b.value(item.expr)
            elif not isinstance(item, tree.Const):
                b.lower(item)
            if isinstance(item, tree.Let | tree.FunctionDecl):
                b.do(f"global.set ${variables.PROGRESS.name}", raw(items_before + position + 1))
    return value


def _call_main(b: Builder, node: tree.Node, main: Function) -> Operand:
    arguments = [b.ask(node, ("arguments",), []), b.ask(node, ("member", True, "", "input", None, 0), [])]
    # The call of `main` has no place in a call stack.
    b.do("$note_call", form.DEPTH, raw(b.site(None, "call")))
    return closures.call_by_name(b, None, main, arguments)


@lowers(tree.Import, tree.ImplDecl, tree.ProtocolDecl)
@lowers(tree.AliasDecl, tree.NewtypeDecl, tree.EnumDecl, tree.RecordDecl)
def _declaration(b: Builder, node: tree.Statement) -> None:
    """These hold from the module's first statement on."""
