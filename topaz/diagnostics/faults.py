"""A fault that the runtime reported, as a diagnostic. A built program has this, and not the pipeline."""

from collections.abc import Iterable

from topaz.diagnostics import Code, Diagnostic, SourceFile, StackFrame
from topaz.runtime.faults import FaultReport


def fault_diagnostic(report: FaultReport, sources: Iterable[SourceFile]) -> Diagnostic:
    by_name = {source.name: source for source in sources}
    stack = tuple(StackFrame(function, by_name[file], offset) for function, file, offset in report.stack)
    source = by_name[report.file]
    return Diagnostic(Code(report.code), report.message, source, report.lo, report.hi, notes=report.notes, stack=stack)
