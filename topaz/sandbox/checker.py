"""The process that checks and compiles programs, one job after another. It never runs one."""

from __future__ import annotations

import gc
import json
import sys
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, cast

from topaz.diagnostics import Diagnostic, SourceFile
from topaz.diagnostics.wire import lsp_diagnostic, run_diagnostic
from topaz.sandbox import frames, system
from topaz.sandbox.fault_frames import unpack_fault
from topaz.sandbox.limits import CHECKER_MEMORY_BYTES, MOST_FINDINGS_SENT
from topaz.sandbox.sources import ENTRY, Project, Sources, entry_of, unpack
from topaz.text import compact_json, well_formed

if TYPE_CHECKING:
    from collections.abc import Sequence

    from topaz.compiler.pipeline import Analysis
    from topaz.compiler.resolve import Loader
    from topaz.sandbox import messages

# Takes the lazy imports and the tables of every pass off the first real job.
_REHEARSAL: messages.CompileJob = {
    "task": "compile",
    "seconds": 0,
    "sources": {ENTRY: 'function twice(n: int) -> int { n * 2 }\nprint("{[twice(1)].map(n => n + 1)}")\n'},
    "fix": False,
    "engine": "self",
    "tier": "auto",
    "has_args": False,
}


class _Answer(NamedTuple):
    report: messages.CheckReport | messages.CompileReport
    texts: bytes = b""
    """What was compiled. A fault is described from these, because by then the files may have changed."""
    image: bytes = b""


def main(parent: int) -> None:
    with frames.FailureReporter():
        safeguards = system.settle_child(parent) + system.limit_memory(CHECKER_MEMORY_BYTES)
        sys.stdout = sys.stderr
        _compile(_REHEARSAL)
        gc.collect()
        gc.freeze()
        # The limit set here bounds only the wait for the first job; each job renews it.
        frames.send(frames.READY, " ".join(safeguards + system.limit_cpu(0, final=False)).encode())
        while True:
            _serve(frames.accept_job())
            # Trees are built and then dropped whole, so collecting in the middle of a job would only cost time.
            gc.collect()


def _serve(job: messages.CheckerJob) -> None:
    system.limit_cpu(job["seconds"], final=False)
    if job["task"] == "check":
        answer = _check(job)
    elif job["task"] == "compile":
        answer = _compile(job)
    elif job["task"] == "lower":
        answer = _lower(job)
    elif job["task"] == "consult":
        answer = _consult(job)
    else:
        answer = _describe_fault(job)
    report = well_formed(compact_json(answer.report)).encode()
    parts = ((frames.REPORT, report), (frames.SOURCES, answer.texts), (frames.IMAGE, answer.image))
    frames.send_encoded(b"".join(frames.encode(*part) for part in parts))
    system.limit_cpu(job["seconds"], final=False)  # leaves room for the collection that follows


def _check(job: messages.CheckJob) -> _Answer:
    sources = unpack(job["sources"])
    if isinstance(sources, Project) and sources.every_file:
        return _check_folder(sources, job)
    analysis, remarks = _analyze(sources, job["fix"], job["profile"], job["portable"])
    report: messages.CheckReport = {
        "diagnostics": _in_lsp_shape(analysis.diagnostics, entry_of(sources)),
        "remarks": remarks,
    }
    return _Answer(report)


def _check_folder(project: Project, job: messages.CheckJob) -> _Answer:
    from topaz.compiler import pipeline
    from topaz.compiler.many_files import CheckedProgram, check_files, distinct

    fixed_files: dict[str, str] = {}

    def loader_of(file: str) -> Loader:
        return _loader(project._replace(entry=file, overlay=project.overlay | fixed_files))

    def check_all() -> list[CheckedProgram]:
        return check_files(map(loader_of, project.every_file), job["profile"], job["portable"])

    programs = check_all()
    fixes_applied = 0
    if job["fix"]:
        tried: set[str] = set()
        for program in programs:
            # Each program sees the texts that earlier ones mended, so no fix is applied or counted twice.
            if {found.source.name for found in (*program.diagnostics, *program.warnings)} - tried:
                fixed = pipeline.fix(loader_of(program.loader.entry_name), job["profile"], job["portable"])
                fixed_files |= fixed.texts
                fixes_applied += sum(fixed.counts.values())
                tried |= program.files
                gc.collect()
        programs = check_all() if fixed_files else programs
    errors = distinct(found for program in programs for found in program.diagnostics)
    warnings = distinct(found for program in programs for found in program.warnings)
    remarks = _remarks(errors, warnings, project.entry)
    remarks["files_checked"] = len(project.every_file)
    if job["fix"]:
        remarks["fixes_applied"], remarks["fixed_files"] = fixes_applied, fixed_files
    report: messages.CheckReport = {"diagnostics": _in_lsp_shape(errors, project.entry), "remarks": remarks}
    return _Answer(report)


def _compile(job: messages.CompileJob) -> _Answer:
    from topaz.compiler.native.timing import seconds_in_python
    from topaz.compiler.pipeline import build

    sources = unpack(job["sources"])
    analysis, remarks = _analyze(sources, job["fix"])
    report: messages.CompileReport = {
        "diagnostics": _in_run_shape(analysis.diagnostics, entry_of(sources)),
        "remarks": remarks,
    }
    if analysis.diagnostics or (job["has_args"] and not analysis.exports_main):
        return _Answer(report)
    assert analysis.facts
    report["seconds_in_python"] = seconds_in_python(analysis.unit, analysis.facts, job["tier"])
    return _Answer(report, json.dumps(_texts(analysis)).encode(), build(analysis, job["engine"]))


def _texts(analysis: Analysis) -> dict[str, str]:
    return {module.source.name: module.source.text for module in analysis.unit.modules if not module.is_std}


def _lower(job: messages.LowerJob) -> _Answer:
    """The image is empty if the program stays in Python."""
    from topaz.compiler import pipeline
    from topaz.compiler.tiers import StaysInPython

    sources, texts = unpack(job["sources"]), json.loads(job["texts"])
    # Fixes may have changed the texts before they were compiled, and someone may have changed the files since.
    compiled = sources._replace(overlay=sources.overlay | texts) if isinstance(sources, Project) else texts
    analysis = pipeline.analyze(_loader(compiled))
    image = b""
    if not analysis.diagnostics and _texts(analysis) == texts:
        with suppress(StaysInPython):
            image = pipeline.build_native(analysis, job["memory_bytes"])
    report: messages.CompileReport = {"diagnostics": [], "remarks": {"warnings": []}}
    return _Answer(report, b"", image)


def _consult(job: messages.ConsultJob) -> _Answer:
    found, image = import_module(job["module"]).answer(_loader(unpack(job["sources"])), job["question"])
    report: messages.CompileReport = {"diagnostics": [], "remarks": {"warnings": []}}
    return _Answer(report, well_formed(compact_json(found)).encode(), image)


def _describe_fault(job: messages.FaultJob) -> _Answer:
    """No diagnostic comes back if the worker's report names a code, file or place that does not exist."""
    from topaz.compiler.pipeline import fault_diagnostic

    report: messages.CompileReport = {"diagnostics": [], "remarks": {"warnings": []}}
    files = [SourceFile(name, text) for name, text in json.loads(job["texts"]).items()]
    try:
        fault = fault_diagnostic(unpack_fault(job["fault"]), files)
    except (KeyError, ValueError):
        return _Answer(report)
    if 0 <= fault.lo <= fault.hi <= len(fault.source.text):
        report["diagnostics"] = _in_run_shape([fault], job["entry"])
    return _Answer(report)


def _analyze(
    sources: Sources, fix: bool, profile: str | None = None, portable: bool = False
) -> tuple[Analysis, messages.Remarks]:
    """With `fix`, the analysis is that of the fixed program."""
    from topaz.compiler import pipeline

    fixed = pipeline.fix(_loader(sources), profile, portable) if fix else None
    analysis = fixed.analysis if fixed else pipeline.analyze(_loader(sources), profile, portable)
    remarks = _remarks(analysis.diagnostics, analysis.warnings, entry_of(sources))
    if fixed and analysis.unit.modules:
        remarks["fixed_source"] = analysis.unit.entry.source.text
        remarks["fixes_applied"] = sum(fixed.counts.values())
        if others := {name: text for name, text in fixed.texts.items() if name != analysis.unit.entry.source.name}:
            remarks["fixed_files"] = others
    return analysis, remarks


def _remarks(errors: Sequence[Diagnostic], warnings: Sequence[Diagnostic], entry: str) -> messages.Remarks:
    remarks: messages.Remarks = {"warnings": _in_lsp_shape(warnings, entry)}
    if len(errors) > MOST_FINDINGS_SENT:
        remarks["diagnostics_total"] = len(errors)
    if len(warnings) > MOST_FINDINGS_SENT:
        remarks["warnings_total"] = len(warnings)
    return remarks


def _loader(sources: Sources) -> Loader:
    from topaz.compiler.resolve import MemoryLoader

    if isinstance(sources, Project):
        loader: Loader = import_module(sources.reader).loader(sources)
        return loader
    return MemoryLoader(sources, ENTRY)


def _in_lsp_shape(findings: Sequence[Diagnostic], entry: str) -> list[messages.LspDiagnostic]:
    return [cast("messages.LspDiagnostic", lsp_diagnostic(found, entry)) for found in findings[:MOST_FINDINGS_SENT]]


def _in_run_shape(findings: Sequence[Diagnostic], entry: str) -> list[messages.RunDiagnostic]:
    return [cast("messages.RunDiagnostic", run_diagnostic(found, entry)) for found in findings[:MOST_FINDINGS_SENT]]
