"""The checker: scopes, types and patterns, for a unit that has parsed and resolved.

Checking is local, bidirectional and in source order. A wrong expression is reported and becomes Unknown, and nothing
is checked against Unknown, so one mistake gives one report. The language is gradual, so the checker also records where
an Unknown value enters typed code; the engines guard those places and trust the types everywhere else.
"""

from typing import NamedTuple

from topaz.compiler.checker.context import Context, Session
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.modules import check_module
from topaz.compiler.checker.problems import Problem
from topaz.compiler.checker.symbols import Namespace
from topaz.compiler.checker.types import MAX_DEPTH, MAX_SUBSTITUTED_NODES, TypeTooLarge
from topaz.compiler.resolve.unit import Unit
from topaz.diagnostics import Code

__all__ = ["Checked", "Facts", "check"]


class Checked(NamedTuple):
    facts: Facts
    problems: list[Problem]


def check(unit: Unit) -> Checked:
    """Types a unit. Its mistakes come back as problems; an exception here is our bug."""
    session = _attempt(unit, lenient=False)
    if session.problems and session.leniency_could_help:
        lenient = _attempt(unit, lenient=True)
        if len(lenient.problems) < len(session.problems):
            session = lenient
    return Checked(session.facts, _of_first_phase(session.problems))


def _attempt(unit: Unit, lenient: bool) -> Session:
    session = Session(lenient)
    checked: dict[str, Namespace] = {}
    for module in unit.modules:
        cx = Context(session, module, module is unit.entry)
        try:
            check_module(cx, checked)
        except (TypeTooLarge, RecursionError):
            limits = f"{MAX_DEPTH} levels of nesting and {MAX_SUBSTITUTED_NODES} parts"
            item = module.program.items[cx.item]
            cx.report(Code.MALFORMED_TYPE, item, f"a type in this module is too large: the limits are {limits}")
            break
        checked[module.identity] = cx.namespace
    return session


def _of_first_phase(problems: list[Problem]) -> list[Problem]:
    """Misused imports hide the order of initialisers, and that hides types, as if each were a pass of its own."""

    def phase(problem: Problem) -> int:
        return 2 if problem.code.phase == "check" else int(problem.code is Code.INITIALISER_ORDER)

    first = min(map(phase, problems), default=0)
    distinct = {(found.module, found.node.lo, found.node.hi, found.message): found for found in problems}
    return [problem for problem in distinct.values() if phase(problem) == first]
