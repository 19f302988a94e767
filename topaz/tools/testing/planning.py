"""From a checked test file to the images that run its tests."""

from collections.abc import Sequence

from topaz.compiler import pipeline
from topaz.compiler.syntax import tree
from topaz.tools.instrumenting import Instrumented
from topaz.tools.testing.discovery import discover
from topaz.tools.testing.model import Plan, is_chosen

_ONLY_DECLARE = (tree.Exportable, tree.Import, tree.ImplDecl, tree.ProtocolDecl)


def make_plan(
    analysis: pipeline.Analysis, label: str, engine: pipeline.Engine, filter_text: str, covered: Sequence[str] = ()
) -> Plan:
    """The analysis must have no diagnostics, and is used up. `covered` names the sources whose lines are counted."""
    assert analysis.facts
    unit, facts = analysis.unit, analysis.facts
    found, items = discover(unit.entry, facts), unit.entry.program.items
    plan = Plan(
        label=label,
        entry=unit.entry.source.name,
        sources={module.source.name: module.source.text for module in unit.modules if not module.is_std},
        test_names=[test.name for test in found.tests],
        tests=[test for test in found.tests if is_chosen(filter_text, label, test.name)],
        is_chosen=is_chosen(filter_text, label, None),
        exports_main=analysis.exports_main,
        idle_main=found.idle_main,
        bystanders=found.bystanders,
        last_item=(items[-1].lo, items[-1].hi) if items else (0, 0),
    )
    is_program = not found.tests or plan.exports_main or not all(isinstance(item, _ONLY_DECLARE) for item in items)
    program = Instrumented(analysis, engine)
    program.take("cover", list(covered))
    program.take("watch", [function.name for function in found.bystanders])
    if is_program and plan.is_chosen:
        plan.file_image = program.image()
    if plan.tests:
        program.take("call", [test.name for test in plan.tests])
        plan.tests_image = program.image()
    return plan
