"""A whole run: each module in its order, then `main`."""

import sys

from topaz.compiler.checker.distrust import facts_to_run_by
from topaz.compiler.checker.facts import Facts
from topaz.compiler.evaluator.calls import Closure, invoke
from topaz.compiler.evaluator.control import run_deferred
from topaz.compiler.evaluator.machine import Activation, Machine, Scope, Stop, Watcher, Work
from topaz.compiler.resolve.unit import Module, Unit, initialisation_contexts
from topaz.compiler.syntax import tree
from topaz.runtime import faults, library
from topaz.runtime.host import Host, Outcome
from topaz.runtime.values import Value

# The evaluator keeps its own stack, but a test of a long generic list takes a few Python frames for each link.
RECURSION_LIMIT = 400_000


class ReferenceProgram:
    """Making one imports all that it will need."""

    def __init__(self, unit: Unit, facts: Facts) -> None:
        self._unit = unit
        self._facts = facts_to_run_by(unit, facts, doubt_everything=True)
        for name in library.TABLE_NAMES:
            library.table(name)

    def __call__(self, host: Host, watcher: Watcher | None = None) -> Outcome:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        m = Machine(self._unit, self._facts, host, watcher)
        contexts = initialisation_contexts(m.unit)
        main, value = m.facts.main, None
        try:
            for module in m.unit.modules:
                scope = Scope(None, Activation("<top level>", module))
                value = _finish(m, _initialise(m, module, scope), scope)
            if main:
                arguments = (list(host.args), host.input())
                value = _finish(m, invoke(m, m.top_level[main], arguments, scope.call, None), scope)
        except Stop as stop:
            report = stop.report(m.unit.entry)
            report.message += contexts[module.identity]
            return Outcome(None, False, report)
        return Outcome(value, main is not None, None)


def _finish(m: Machine, work: Work, scope: Scope) -> Value:
    turns = m.run(work, scope.call.module.program, scope)
    while True:
        m.grant(float("inf"))
        try:
            next(turns)
        except StopIteration as finished:
            return finished.value


def _initialise(m: Machine, module: Module, scope: Scope) -> Work:
    items = module.program.items
    for item in items:
        if isinstance(item, tree.ImplDecl):
            _add_methods(m, item, scope)
    try:
        for item in items:
            if isinstance(item, tree.Const):
                yield item, scope
    except Stop as stop:
        raise Stop(faults.in_constant(stop), stop.node, stop.call) from None
    value = None
    for item in items:
        if item is items[-1] and isinstance(item, tree.ExprStatement):
            value = yield item.expr, scope
        elif not isinstance(item, tree.Const):
            yield item, scope
    yield run_deferred(m, scope)
    return value


def _add_methods(m: Machine, node: tree.ImplDecl, scope: Scope) -> None:
    declared = m.facts.namespaces[scope.call.module].types[node.target.text].declaration
    methods = m.declaration(m.facts.nominals[declared]).methods
    protocol = f"{node.protocol.text}." if node.protocol else ""
    for method in node.methods:
        methods[protocol + method.signature.name.text] = Closure(m, method, scope)
