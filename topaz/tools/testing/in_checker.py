"""The part of the `topaz_test` tool that runs in a checker process: see `Sandbox.consult`."""

from dataclasses import asdict

from topaz.compiler.pipeline import analyze
from topaz.compiler.resolve import Loader
from topaz.diagnostics.wire import lsp_diagnostic
from topaz.sandbox.limits import MOST_FINDINGS_SENT
from topaz.text import Json
from topaz.tools.testing.planning import make_plan


def answer(loader: Loader, question: Json) -> tuple[Json, bytes]:
    """The findings; and either the first error's place, or the plan with its two images end to end."""
    analysis = analyze(loader)
    found: Json = {
        "diagnostics": [lsp_diagnostic(it, "") for it in analysis.diagnostics[:MOST_FINDINGS_SENT]],
        "warnings": [lsp_diagnostic(it, "") for it in analysis.warnings[:MOST_FINDINGS_SENT]],
    }
    if analysis.diagnostics:
        first = analysis.diagnostics[0]
        place = {"text": first.source.text, "lo": first.lo, "hi": first.hi, "count": len(analysis.diagnostics)}
        return found | {"first_error": place}, b""
    plan = asdict(make_plan(analysis, question["label"], question["engine"], question["filter"]))
    file_image, tests_image = plan.pop("file_image"), plan.pop("tests_image")
    return found | {"plan": plan, "file_image_bytes": len(file_image)}, file_image + tests_image
