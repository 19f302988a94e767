"""The forms that check or run here, and not in the original toolchain. `docs/compatibility.md` lists them.

`rejected` has those that its checker refuses: ours notes each as it takes the latitude. `faulting` has those that
pass its checker and then misbehave, which are found in the checked tree.
"""

from topaz.compiler.checker import Facts
from topaz.compiler.lints.portability.faulting import faulting_forms
from topaz.compiler.lints.portability.rejected import rejected_forms
from topaz.compiler.lints.walk import Walk
from topaz.compiler.resolve.unit import Unit
from topaz.diagnostics import Code, Diagnostic


def portability_findings(unit: Unit, facts: Facts) -> tuple[Diagnostic, ...]:
    """An error for each such form, with the portable spelling. The unit must have passed the checker."""
    findings = []
    for module in sorted(unit.modules, key=lambda module: module.source.name):
        if module.is_std:
            continue
        walk = Walk(module, facts, module is unit.entry, has_errors=False)
        forms = [*rejected_forms(walk), *faulting_forms(walk)]
        distinct = {(form.node.lo, form.node.hi, form.rule): form for form in forms}
        findings += [
            Diagnostic(
                Code.PROFILE_DISALLOWED_FORM,
                f"this is not portable: {form.reason}",
                module.source,
                form.node.lo,
                form.node.hi,
                help=form.spelling,
                fixes=(form.fix,) if form.fix else (),
                section="Portable code",
                rule=f"portable/{form.rule}",
            )
            for _, form in sorted(distinct.items())
        ]
    return tuple(findings)
