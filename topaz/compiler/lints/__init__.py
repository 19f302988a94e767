"""Warnings: what the language accepts, but what will fault or almost surely does not mean what it says.

They run on every check, so all rules share one walk of the tree. A rule registers for the kinds of node it reads
(`@reads`), or for the calls of some library members (`@reads_call`). It stays silent when in doubt, and must bear with
the gaps that errors leave in the facts.

Fixing applies a warning's `fix` unasked. So a rule gives one only where the code is sure to fault or to give a wrong
result, and the fix is sure to be what was meant. Any other edit is a `suggestion`.
"""

from bisect import bisect_left
from collections.abc import Sequence

from topaz.compiler.checker.facts import Facts
from topaz.compiler.lints import (
    bounds,
    comments,
    coverage,
    discards,
    dollars,
    faults,
    library_calls,
    loops,
    lost_updates,
    misreadings,
    order,
    patterns,
    record_fields,
    rendering,
    results,
    steps,
    temporaries,
)
from topaz.compiler.lints.walk import Walk
from topaz.compiler.resolve.unit import Unit
from topaz.diagnostics import Diagnostic

RULE_MODULES = (
    bounds,
    comments,
    coverage,
    discards,
    dollars,
    faults,
    library_calls,
    loops,
    lost_updates,
    misreadings,
    order,
    patterns,
    record_fields,
    rendering,
    results,
    steps,
    temporaries,
)
"""Importing a module registers its rules."""


def find_warnings(unit: Unit, facts: Facts, errors: Sequence[Diagnostic] = ()) -> tuple[Diagnostic, ...]:
    found: list[Diagnostic] = []
    for module in unit.modules:
        if not module.is_std and module in facts.namespaces:
            own = [error for error in errors if error.source is module.source]
            # An error that points at the place, or explains itself by it, has said enough.
            starts = sorted([*(error.lo for error in own), *(label.lo for error in own for label in error.secondary)])
            for warning in Walk(module, facts, unit.is_entry(module), has_errors=bool(errors)).run():
                if bisect_left(starts, warning.lo) == bisect_left(starts, warning.hi):
                    found.append(warning)
    return tuple(found)
