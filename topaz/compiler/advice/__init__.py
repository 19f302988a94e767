"""Advice on the checker's problems: what to write instead, where the manual says so, and a fix or a suggestion.

Rules register for a problem's topic or code, and the first that has something to say wins. What other languages call
things is data, in `tables`. `rewriting` turns a template into edits, and decides whether they keep the meaning. A fix
need not finish the job: it may write a form that the next round of `mending` advises on in turn.

Nothing here can change whether a program is accepted.
"""

from collections.abc import Iterable

from topaz.compiler.advice import (
    calls,
    collections,
    declarations,
    foreign_calls,
    members,
    mismatches,
    mutation,
    names,
    operators,
    patterns,
    results,
)
from topaz.compiler.advice.echoes import blame_math
from topaz.compiler.advice.site import Advice, Site, rules_for
from topaz.compiler.advice.survey import Survey
from topaz.compiler.advice.type_names import blame_type_name
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.problems import Problem
from topaz.compiler.resolve.unit import Module
from topaz.diagnostics import Diagnostic, Fix

MOST_CHARACTERS = 599
"""For message and help together: advice that lists everything teaches nothing."""
_LONGEST_MESSAGE = 360
# A rule may look through the whole module, so advice for every one of very many problems would be quadratic.
_MOST_ADVISED = 3000

RULE_MODULES = (
    calls,
    collections,
    declarations,
    foreign_calls,
    members,
    mismatches,
    mutation,
    names,
    operators,
    patterns,
    results,
)
"""Importing a module registers its rules."""

TOLERATED: tuple[type[Exception], ...] = (Exception,)
"""A bug in a rule must not cost anyone the diagnostic itself. The tests empty this, so that they see such bugs."""


def advise(problems: Iterable[Problem], facts: Facts) -> tuple[Diagnostic, ...]:
    surveys: dict[Module, Survey] = {}
    diagnostics = []
    for position, problem in enumerate(problems):
        if problem.module not in surveys:
            surveys[problem.module] = Survey(problem.module, facts)
        try:
            advice = _advice(Site(problem, surveys[problem.module])) if position < _MOST_ADVISED else None
        except TOLERATED:
            advice = None
        diagnostics.append(_diagnostic(problem, advice or Advice(problem.help)))
    return tuple(diagnostics)


def _advice(site: Site) -> Advice | None:
    rules = (blame_type_name, blame_math, *rules_for(site.problem))
    advice = next(filter(None, (rule(site) for rule in rules)), None)
    return advice.doubted(_drops_a_comment(site.survey, advice.fix)) if advice and advice.fix else advice


def _drops_a_comment(survey: Survey, fix: Fix) -> bool:
    text = survey.module.source.text
    for lo, hi, _ in fix.edits:
        if "//" in text[lo:hi] or "/*" in text[lo:hi]:
            removed = [text[start:end] for start, end in survey.comments if lo <= start < hi]
            if not all(any(comment in edit.text for edit in fix.edits) for comment in removed):
                return True
    return False


def _diagnostic(problem: Problem, advice: Advice) -> Diagnostic:
    message = _clipped(advice.message or problem.message, _LONGEST_MESSAGE if advice.help else MOST_CHARACTERS)
    return problem.diagnostic()._replace(
        message=message,
        help=_clipped(advice.help, MOST_CHARACTERS - len(message)),
        section=advice.section,
        secondary=advice.labels,
        fixes=(advice.fix,) if advice.fix else (),
        suggestions=(advice.suggestion,) if advice.suggestion else (),
        stand_in=advice.suggestion if advice.is_likely else None,
    )


def _clipped(text: str, room: int) -> str:
    """Whole clauses go first, so that no snippet is left half shown."""
    if len(text) <= room:
        return text
    end = max(text.rfind(separator, 0, room) + kept for separator, kept in (("; ", 0), (". ", 0), ("`, ", 1)))
    return text[:end] if end > 0 else text[: room - 3] + "..."
