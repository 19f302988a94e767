"""Text to diagnostics, and a clean unit to a runnable image. Every shell calls this, so all give the same answers."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import Literal

from topaz.compiler.checker import Facts, check
from topaz.compiler.checker.profiles import profile_findings
from topaz.compiler.lints import find_warnings
from topaz.compiler.resolve import Loader, Unit, resolve
from topaz.diagnostics import Diagnostic
from topaz.diagnostics.faults import fault_diagnostic as fault_diagnostic

Engine = Literal["self", "reference"]

# The parser bounds a tree's height; the passes over it spend a few Python frames, and no C stack, on each level.
_RECURSION_LIMIT = 200_000


@dataclass(frozen=True, slots=True)
class Analysis:
    unit: Unit
    facts: Facts | None
    """None if the checker did not run. They are complete only when there are no diagnostics."""
    diagnostics: tuple[Diagnostic, ...]
    warnings: tuple[Diagnostic, ...]

    @property
    def has_type_errors(self) -> bool:
        return any(found.code.phase == "check" for found in self.diagnostics)

    @property
    def exports_main(self) -> bool:
        return self.facts is not None and self.facts.main is not None


def analyze(loader: Loader, profile: str | None = None, *, profile_despite_errors: bool = False) -> Analysis:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    unit = resolve(loader)
    if unit.diagnostics:
        return Analysis(unit, None, unit.diagnostics, ())
    checked = check(unit)
    diagnostics: tuple[Diagnostic, ...] = ()
    if checked.problems:
        from topaz.compiler.advice import advise

        diagnostics = advise(checked.problems, checked.facts)
    warnings = find_warnings(unit, checked.facts, diagnostics)
    if profile and (profile_despite_errors or not diagnostics):
        diagnostics += profile_findings(unit, checked.facts, profile)
    return Analysis(unit, checked.facts, diagnostics, warnings)


def build(analysis: Analysis, engine: Engine = "self") -> bytes:
    """The image that `launch.prepare` runs. The analysis must have no diagnostics."""
    if engine == "reference":
        from topaz.compiler.evaluator import image_of

        return image_of(analysis.unit)

    from topaz.compiler.codegen import compile_unit

    assert analysis.facts is not None
    return compile_unit(analysis.unit, analysis.facts)
