"""Which of a checked file's functions are tests."""

from collections.abc import Iterable
from typing import NamedTuple

from topaz.compiler.checker.facts import Facts, FunctionCall, LibraryCall
from topaz.compiler.instruments.tests import is_assertion
from topaz.compiler.resolve.unit import Module
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.tools.testing.model import Declared
from topaz.tools.testing.selection import is_test_name


class Found(NamedTuple):
    tests: list[Declared]
    bystanders: list[Declared]
    idle_main: Declared | None


def discover(module: Module, facts: Facts) -> Found:
    """A function with a test's name and no parameters is a test, unless the file calls it.

    Only code that can run counts as calling: the top level, `main` if it is exported, and the tests. So a function
    that nothing but an uncalled `runAll` names is still a test, and so is one that calls itself.
    """
    items = module.program.items
    functions = [item for item in items if isinstance(item, tree.FunctionDecl)]
    calls = _Calls(facts, functions)
    roots = [item for item in items if not isinstance(item, tree.FunctionDecl)]
    roots += [function for function in functions if facts.main and facts.main.declaration is function]
    by_the_file = calls.reached_from(roots)
    candidates = [function for function in filter(_has_the_form_of_a_test, functions) if function not in by_the_file]
    reached: dict[tree.Node, set[tree.Node]] = {candidate: calls.reached_from([candidate]) for candidate in candidates}
    # Of tests that call each other in a ring, none is the others' helper.
    helpers = {
        callee for caller, callees in reached.items() for callee in callees if caller not in reached.get(callee, ())
    }
    tests = [candidate for candidate in candidates if candidate not in helpers]
    in_use = by_the_file.union(roots, tests, *reached.values())
    others = [function for function in functions if function not in reached or function in helpers]
    idle_mains = [other for other in others if other.signature.name.text == "main" and other not in in_use]
    bystanders = [
        other
        for other in others
        if other not in idle_mains
        and (is_test_name(other.signature.name.text) or (other not in in_use and _asserts(other, facts)))
    ]
    return Found(
        [_declared(test, facts) for test in tests],
        [_declared(other, facts) for other in bystanders],
        _declared(idle_mains[0], facts) if idle_mains else None,
    )


class _Calls:
    """Naming a function counts as calling it, since it can then be passed around."""

    def __init__(self, facts: Facts, functions: list[tree.FunctionDecl]) -> None:
        self._facts = facts
        self._functions: set[tree.Node] = set(functions)
        self._named = {function: self._named_in(function) for function in self._functions}

    def _named_in(self, item: tree.Node) -> set[tree.Node]:
        bindings = (self._facts.names.get(node) for node in descendants(item) if isinstance(node, tree.Name))
        return {binding.declaration for binding in bindings if binding} & self._functions

    def reached_from(self, items: Iterable[tree.Node]) -> set[tree.Node]:
        reached: set[tree.Node] = set()
        pending = list(items)
        while pending:
            item = pending.pop()
            new = (self._named[item] if item in self._named else self._named_in(item)) - reached
            reached |= new
            pending += new
        return reached


def _has_the_form_of_a_test(function: tree.FunctionDecl) -> bool:
    return is_test_name(function.signature.name.text) and not function.signature.parameters


def _asserts(function: tree.FunctionDecl, facts: Facts) -> bool:
    for plan in (facts.calls.get(node) for node in descendants(function) if isinstance(node, tree.Call)):
        if isinstance(plan, LibraryCall) and is_assertion(plan.member):
            return True
        if isinstance(plan, FunctionCall) and plan.function.module and plan.function.module.identity == "std.test":
            return True
    return False


def _declared(function: tree.FunctionDecl, facts: Facts) -> Declared:
    name, result = function.signature.name, function.signature.result
    gives_bool = result is not None and facts.types[result].kind == "bool"
    return Declared(name.text, name.lo, name.hi, gives_bool, _asserts(function, facts))
