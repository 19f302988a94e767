"""What `topaz test` needs to know of a run: which assertions and functions ran, and with which values."""

from typing import TypeGuard

from topaz.compiler.checker import types
from topaz.compiler.checker.facts import CallPlan, FunctionCall, LibraryCall
from topaz.compiler.instruments.nodes import Nodes
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants, without_parens
from topaz.runtime.library.declare import Member
from topaz.runtime.library.instruments import INSTRUMENTS

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")


def is_assertion(member: Member) -> bool:
    return member.table.name == "Test" or member.qualified_name == "assert"


def watch(nodes: Nodes, unit: Unit, functions: list[str]) -> None:
    """Counts assertions and keeps their values. In the entry, notes each failing `?`, and which `functions` run."""
    facts = nodes.facts
    # The call that a pipeline stands for is not in the tree, so its arguments cannot be replaced there.
    unwritten = {expansion.body for expansion in facts.expansions.values()}
    for call, plan in list(facts.calls.items()):
        if _is_plain_assert(plan) and call not in unwritten:
            _keep_operands_of_condition(nodes, call, plan)
        if isinstance(plan, LibraryCall) and is_assertion(plan.member):
            facts.calls[call] = plan._replace(member=INSTRUMENTS.statics[plan.member.name])
    for name, member in facts.built_ins.items():
        if is_assertion(member):
            facts.built_ins[name] = INSTRUMENTS.statics[member.name]
    for node in list(descendants(unit.entry.program)):
        if isinstance(node, tree.Propagate):
            node.value = nodes.call(node, "noteError", nodes.type_of(node.value), node.value, node.lo, node.hi)
    for function in functions:
        declaration = facts.namespaces[unit.entry].values[function].declaration
        assert isinstance(declaration, tree.FunctionDecl)
        declaration.body.statements.insert(0, nodes.statement(declaration.signature.name, "enter", function))


def call_tests(nodes: Nodes, unit: Unit, tests: list[str]) -> None:
    """Ends the entry with `if begins("testA") { finish(testA()) }` for each test, and leaves `main` uncalled."""
    nodes.facts.main = None
    for test in tests:
        function = nodes.facts.namespaces[unit.entry].values[test]
        begins = nodes.call(function.name, "begins", types.BOOL, test)
        finish = nodes.statement(function.name, "finish", nodes.call_of(function))
        unit.entry.program.items.append(nodes.when(begins, finish))


def _is_plain_assert(plan: CallPlan) -> TypeGuard[LibraryCall | FunctionCall]:
    """`assert`, `Test.assert`, or the `assert` of `std.test`."""
    if isinstance(plan, FunctionCall):
        return plan.function.name == "assert" and plan.function.module is not None and plan.function.module.is_std
    return isinstance(plan, LibraryCall) and plan.member.name == "assert"


def _keep_operands_of_condition(nodes: Nodes, call: tree.Call, plan: LibraryCall | FunctionCall) -> None:
    """The call and its plan both hold the argument."""
    for position, (value, slot) in enumerate(plan.arguments):
        if slot == 0:
            watched = _keeping_operands(nodes, value)
            plan.arguments[position] = (watched, slot)
            written = call.arguments[position]
            if isinstance(written, tree.FieldValue):
                written.value = watched
            else:
                call.arguments[position] = watched


def _keeping_operands(nodes: Nodes, condition: tree.Expr) -> tree.Expr:
    """Only where a false comparison is bound to fail the assertion: at the top of its condition, or under `&&`."""
    inner, facts = without_parens(condition), nodes.facts
    is_ordinary = not any(node in facts.guards or node in facts.faults for node in (condition, inner))
    if is_ordinary and isinstance(inner, tree.Binary):
        if inner.operator in _COMPARISONS:
            is_literal = isinstance(inner.left, tree.Literal) and not isinstance(inner.right, tree.Literal)
            return nodes.call(inner, "compare", types.BOOL, inner.left, inner.operator, inner.right, is_literal)
        if inner.operator == "&&":
            inner.left, inner.right = _keeping_operands(nodes, inner.left), _keeping_operands(nodes, inner.right)
    return condition
