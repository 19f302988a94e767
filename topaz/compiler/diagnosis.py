"""One pass of the compiler's front end over a unit. `mending` repeats it to find what one pass cannot see."""

from typing import NamedTuple

from topaz.compiler.checker import Facts, check
from topaz.compiler.checker.profiles import profile_findings
from topaz.compiler.lints import find_warnings
from topaz.compiler.resolve import Unit
from topaz.diagnostics import Diagnostic


class Restrictions(NamedTuple):
    """Which valid programs a check rejects too."""

    profile: str | None
    portable: bool


class Analysis(NamedTuple):
    unit: Unit
    facts: Facts | None
    """None if the checker did not run. They are complete only when there are no diagnostics."""
    diagnostics: tuple[Diagnostic, ...]
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def has_type_errors(self) -> bool:
        return any(found.code.phase == "check" for found in self.diagnostics)

    @property
    def exports_main(self) -> bool:
        return self.facts is not None and self.facts.main is not None


def find_errors(unit: Unit) -> Analysis:
    """The checker waits while some statement is missing from a tree, or a fix would change what the tree says."""
    is_whole = unit.modules and all(module.is_whole for module in unit.modules)
    if not is_whole or any(found.fixes for found in unit.diagnostics):
        return Analysis(unit, None, unit.diagnostics)
    checked = check(unit)
    if not checked.problems:
        return Analysis(unit, checked.facts, unit.diagnostics)
    from topaz.compiler.advice import advise

    # The lexer had to guess at these lines, so the types in them mean little.
    guessed = {_line_of(found) for found in unit.diagnostics if found.code.phase == "lex"}
    typed = [found for found in advise(checked.problems, checked.facts) if _line_of(found) not in guessed]
    # Both resolution and the checker see a top-level name that is declared twice, and only the checker has a fix.
    twins = {_place_of(found): found for found in typed}
    resolved = {_place_of(found) for found in unit.diagnostics}
    errors = [found._replace(fixes=twins.get(_place_of(found), found).fixes) for found in unit.diagnostics]
    return Analysis(unit, checked.facts, (*errors, *(found for found in typed if _place_of(found) not in resolved)))


def _line_of(found: Diagnostic) -> tuple[str, int]:
    return found.source.name, found.source.line_number(found.lo)


def _place_of(found: Diagnostic) -> tuple[str, int, int]:
    return found.source.name, found.lo, found.hi


def with_remarks(analysis: Analysis, restrictions: Restrictions) -> Analysis:
    """Adds what a valid program can still be told: warnings, and what the restrictions forbid."""
    unit, facts, errors = analysis.unit, analysis.facts, analysis.diagnostics
    if facts is None:
        return analysis
    forbidden = profile_findings(unit, facts, restrictions.profile) if restrictions.profile else ()
    if restrictions.portable and not errors:
        from topaz.compiler.lints.portability import portability_findings

        forbidden += portability_findings(unit, facts)
    return Analysis(unit, facts, errors + forbidden, find_warnings(unit, facts, errors))
