"""Warnings: what the language accepts, but what will fault or almost surely does not mean what it says.

They run on every check, so all rules share one walk of the tree, and each registers for the kinds of node it reads.
A rule stays silent when in doubt. It must also bear with the gaps that errors leave in the facts.
"""

from bisect import bisect_left
from collections.abc import Sequence

from topaz.compiler.checker.facts import Facts
from topaz.compiler.lints import bounds, coverage, discards, faults, library_calls, misreadings, order, strings  # noqa: F401  (importing a module registers its rules)
from topaz.compiler.lints.walk import Walk
from topaz.compiler.resolve.unit import Unit
from topaz.diagnostics import Diagnostic


def find_warnings(unit: Unit, facts: Facts, errors: Sequence[Diagnostic] = ()) -> tuple[Diagnostic, ...]:
    found: list[Diagnostic] = []
    for module in unit.modules:
        if not module.is_std:
            own = [error for error in errors if error.source is module.source]
            # An error that points at the place, or explains itself by it, has said enough.
            starts = sorted([*(error.lo for error in own), *(label.lo for error in own for label in error.secondary)])
            for warning in Walk(module, facts, module is unit.entry, has_errors=bool(errors)).run():
                if bisect_left(starts, warning.lo) == bisect_left(starts, warning.hi):
                    found.append(warning)
    return tuple(found)
