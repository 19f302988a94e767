"""The checker: scopes, types and patterns, for a unit that has parsed and resolved.

It goes through each module once, in source order. Types flow two ways: up from an expression's parts, and down from
its surroundings as a *hint*. What a call leaves open is a *hole*, which the hint or an argument then fills. Take

    let lengths: Array<int> = words.map(w => w.byteLength())

1. The `let` resolves its annotation, and checks the call with the hint `Array<int>`.
2. `words` is an `Array<string>`, so `map` is `((string) -> U) -> Array<U>`. `U` becomes a new hole.
3. The result `Array<U>` is matched with the hint, which fills the hole with `int`.
4. The lambda is checked with the hint `(string) -> int`, so `w` is a `string`. Its body gives an `int`, which fits.
5. The type of each node and the plan of each call go into `Facts`. The tree itself never changes.

Two kinds of expression have no known type, and nothing is checked against either. A mistake, such as `w.size()`
above, is reported once and has the type `ERROR`, as has whatever is unknown because of it; so no *echo* of it is
reported. The parameter of `x => x` is `UNKNOWN` with no mistake, since the language is gradual. Where such a value
enters typed code the checker records a *guard*, which the engines test; everywhere else they trust the types.

Each kind of node has one rule, in one of `RULE_MODULES`. `context` has the steps that the rules share.
"""

from collections.abc import Mapping
from typing import NamedTuple

from topaz.compiler.checker import (
    calls,
    control,
    declarations,
    functions,
    literals,
    members,
    names,
    operators,
    protocols,
    statements,
)
from topaz.compiler.checker.context import Context, Session
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.latitude import Item, Latitude, Pardon
from topaz.compiler.checker.modules import check_module
from topaz.compiler.checker.problems import Problem
from topaz.compiler.checker.symbols import Namespace
from topaz.compiler.checker.types import MAX_DEPTH, MAX_SUBSTITUTED_NODES, Type, TypeTooLarge
from topaz.compiler.resolve.unit import Unit
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

__all__ = ["Checked", "Facts", "check"]

RULE_MODULES = (calls, control, declarations, functions, literals, members, names, operators, protocols, statements)
"""Importing a module registers its rules."""

# Each round checks the whole unit again, so a long chain of items that each uncover the next would be quadratic.
_LOCAL_ROUNDS = 3


class Checked(NamedTuple):
    facts: Facts
    problems: list[Problem]


def check(unit: Unit, assumed: Mapping[tree.Ident, Type] | None = None) -> Checked:
    """Types a unit. Its mistakes come back as problems; an exception here is our bug.

    Only `sharpening` has types `assumed` for some names.
    """
    session = _attempt(unit, frozenset(), assumed or {})
    if session.failures:
        session = _with_latitude(unit, session)
    return Checked(session.facts, _by_phase(session.problems))


def _with_latitude(unit: Unit, session: Session) -> Session:
    """Checks again with latitude in the items that failed and asked for some, and keeps it where it helps."""
    tried: set[Item] = set()
    for _ in range(_LOCAL_ROUNDS):
        failing = (session.failures.keys() & session.requests.keys()) - tried
        if not failing:
            break
        tried |= failing
        retry = _attempt(unit, session.lenient | failing, session.assumed)
        helped = {item for item in failing if len(retry.failures.get(item, ())) < len(session.failures[item])}
        if helped:
            session = _succeeding(
                session, retry if helped == failing else _attempt(unit, session.lenient | helped, session.assumed)
            )
    # A jumping branch can pass in its own item, and put a `()` into an inferred type that a later item trips over.
    untried = session.requests.keys() - tried
    jumping = {item for item in untried if any(use.form is Latitude.JUMPING_BRANCH for use in session.requests[item])}
    remaining = jumping if untried.isdisjoint(session.failures) else untried
    if session.failures and remaining:
        retry = _attempt(unit, session.lenient | remaining, session.assumed)
        if len(retry.problems) < len(session.problems):
            return _succeeding(session, retry)
    return session


def _succeeding(earlier: Session, later: Session) -> Session:
    granted = [item for item in earlier.requests if item in later.lenient and item not in earlier.lenient]
    pardons = [Pardon(earlier.failures.get(item, []), earlier.requests[item]) for item in granted]
    later.facts.pardons = earlier.facts.pardons + pardons
    return later


def _attempt(unit: Unit, lenient: frozenset[Item], assumed: Mapping[tree.Ident, Type]) -> Session:
    session = Session(lenient, assumed)
    checked: dict[str, Namespace] = {}
    for module in unit.modules:
        cx = Context(session, module, unit.is_entry(module))
        try:
            check_module(cx, checked)
        except (TypeTooLarge, RecursionError):
            limits = f"{MAX_DEPTH} levels of nesting and {MAX_SUBSTITUTED_NODES} parts"
            item = module.program.items[cx.item]
            cx.report(Code.MALFORMED_TYPE, item, f"a type in this module is too large: the limits are {limits}")
            break
        checked[module.identity] = cx.namespace
    return session


def _by_phase(problems: list[Problem]) -> list[Problem]:
    """Each once: misused imports, then the order of initialisers, then types, as if each were a pass of its own."""

    def phase(problem: Problem) -> int:
        return 2 if problem.code.phase == "check" else int(problem.code is Code.INITIALISER_ORDER)

    distinct = {(found.module, found.node.lo, found.node.hi, found.message): found for found in problems}
    return sorted(distinct.values(), key=phase)
