"""Options and Results that are taken apart as soon as they are made, and so need never be built.

The *bare* form of `Some(x)` or `Ok(x)` is `x`, and that of `None` or an `Err` is `OMITTED`, which is no value. The
`Err` itself waits in `failure[0]`, to be read before any other code of the program runs. A function whose callers
mostly open its result gives it bare, and each call is written as the code that would build it again:

    (OK, r) if (r := parse(d, text)) is not OMITTED else failure[0]

Whatever opens a value knows that form, and uses only its test and its payload. So does whatever makes it bare again.
"""

import ast
from collections import Counter
from typing import NamedTuple

from topaz.compiler.checker.facts import Facts, LibraryCall
from topaz.compiler.codegen import py
from topaz.compiler.codegen.call_graph import CallGraph, declared_callee
from topaz.compiler.codegen.usage import Usage
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import branch_values

_FULL = {"Option": "SOME", "Result": "OK"}
_READ_AGAIN = "whole"
"""The variable that holds a built value while `to_bare` takes it apart."""


class Opened(NamedTuple):
    """Evaluate `is_present` once, and then straight after either `payload` or the `empty` value, once."""

    is_present: py.Expr
    payload: py.Expr
    empty: py.Expr = py.name("NONE")

    def built(self) -> py.Expr:
        full = "SOME" if py.is_same_name(self.empty, "NONE") else "OK"
        return py.choice(self.is_present, py.tuple_of(py.name(full), self.payload), self.empty)


def payload_of(value: py.Expr, shape: str) -> py.Expr | None:
    return value.elts[1] if isinstance(value, ast.Tuple) and py.is_same_name(value.elts[0], shape) else None


def _is_the_failure(value: py.Expr) -> bool:
    return isinstance(value, ast.Subscript) and py.is_same_name(value.value, "failure")


def as_unbuilt(value: py.Expr) -> Opened | None:
    """The parts of what `Opened.built` gave. None for any other code."""
    if not isinstance(value, ast.IfExp):
        return None
    empty, payload = value.orelse, None
    if py.is_same_name(empty, "NONE"):
        payload = payload_of(value.body, "SOME")
    elif _is_the_failure(empty) or payload_of(empty, "ERR"):
        payload = payload_of(value.body, "OK")
    return Opened(value.test, payload, empty) if payload else None


def from_bare(kind: str, first_read: py.Expr, variable: py.Expr) -> Opened:
    empty = py.name("NONE") if kind == "Option" else py.item(py.name("failure"), 0)
    return Opened(py.compare(first_read, "is not", py.name("OMITTED")), variable, empty)


def to_bare(kind: str, value: py.Expr) -> py.Expr:
    if payload := payload_of(value, _FULL[kind]):
        return payload
    if py.is_same_name(value, "NONE") or _is_the_failure(value):
        return py.name("OMITTED")
    if payload_of(value, "ERR"):
        return py.call("failed", value)
    if type(value) is ast.IfExp:
        then, otherwise = to_bare(kind, value.body), to_bare(kind, value.orelse)
        return _tested_for_nothing(value.test, then, otherwise) or py.choice(value.test, then, otherwise)
    is_full = py.compare(py.item(py.walrus(_READ_AGAIN, value), 0), "is", py.name(_FULL[kind]))
    empty = py.name("OMITTED") if kind == "Option" else py.call("failed", py.name(_READ_AGAIN))
    return py.choice(is_full, py.item(py.name(_READ_AGAIN), 1), empty)


def _tested_for_nothing(test: py.Expr, then: py.Expr, otherwise: py.Expr) -> py.Expr | None:
    """The `x` of `r if (r := x) is not OMITTED else OMITTED`, or the `r` if that is all there is to it."""
    if not (isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.IsNot)):
        return None
    if not (py.is_same_name(test.comparators[0], "OMITTED") and py.is_same_name(otherwise, "OMITTED")):
        return None
    variable, value = (test.left.target, test.left.value) if isinstance(test.left, ast.NamedExpr) else (test.left,) * 2
    return value if py.is_same_name(variable, then) else None


def bare_functions(facts: Facts, usage: Usage, calls: CallGraph) -> dict[tree.Node, str]:
    """Those that had better give their results bare, each with `Option` or `Result`. Every type must be trusted."""
    kinds: dict[tree.Node, str] = {}
    for node, function in facts.functions.items():
        if not (isinstance(node, tree.FunctionDecl) and function.result and function.result.kind in _FULL):
            continue
        if calls.is_only_called_by_name(node) and all(leaving.value for leaving in usage.returns.get(node, ())):
            kinds[node] = function.result.kind
    opened = _opened_values(facts, usage, kinds) if kinds else set()
    votes: Counter[tree.Node | None] = Counter()
    for call, plan in facts.calls.items():
        if callee := declared_callee(plan):
            votes[callee.declaration] += 1 if call in opened else -1
    return {node: kind for node, kind in kinds.items() if votes[node] >= 0}


def _opened_values(facts: Facts, usage: Usage, functions: dict[tree.Node, str]) -> set[tree.Node]:
    opened: list[tree.Expr | None] = [expansion.subject for expansion in facts.expansions.values()]
    for node in usage.nodes:
        if isinstance(node, tree.Propagate):
            opened.append(node.value)
        elif isinstance(node, tree.Match):
            opened.append(node.scrutinee)
        elif isinstance(node, tree.Binary) and node.operator == "??":
            opened.append(node.left)
        elif isinstance(node, tree.Call) and isinstance(plan := facts.calls.get(node), LibraryCall):
            opened.append(plan.receiver)
        elif isinstance(node, tree.FunctionDecl) and node in functions:
            opened += [node.body, *(leaving.value for leaving in usage.returns.get(node, ()))]
    for value in opened:
        opened += branch_values(value) if value else []
    return set(filter(None, opened))
