"""The process that checks and compiles programs, one job after another. It never runs one."""

from __future__ import annotations

import gc
import json
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from topaz.diagnostics import Diagnostic, SourceFile
from topaz.diagnostics.wire import lsp_diagnostic, run_diagnostic
from topaz.sandbox import frames, system
from topaz.sandbox.limits import CHECKER_MEMORY_BYTES, MAX_DIAGNOSTICS
from topaz.sandbox.program import ENTRY, Program, Project, entry_of
from topaz.sandbox.worker import unpack_fault
from topaz.text import Json, compact_json

if TYPE_CHECKING:
    from topaz.compiler.pipeline import Analysis
    from topaz.compiler.resolve import Loader


# Takes the lazy imports and the tables of every pass off the first real job.
_REHEARSAL = 'function twice(n: int) -> int { n * 2 }\nprint("{[twice(1)].map(n => n + 1)}")\n'


def main(parent: int) -> None:
    with frames.FailureReporter():
        measures = system.settle_child(parent) + system.limit_memory(CHECKER_MEMORY_BYTES)
        sys.stdout = sys.stderr
        # Trees are built and then dropped whole, so collecting in the middle of a job only costs time.
        gc.disable()
        _compile({"files": {ENTRY: _REHEARSAL}, "engine": "self", "has_args": False})
        gc.collect()
        gc.freeze()
        # The limit set here bounds only the wait for the first job; each job renews it.
        frames.send(frames.READY, " ".join(measures + system.limit_cpu(0, final=False)).encode())
        while True:
            _answer(frames.accept_job())
            gc.collect()


def _answer(job: Json) -> None:
    system.limit_cpu(job["seconds"], final=False)
    report, image = _TASKS[job["task"]](job)
    frames.send(frames.REPORT, compact_json(report).encode(errors="replace"))
    frames.send(frames.IMAGE, image)
    system.limit_cpu(job["seconds"], final=False)  # leaves room for the collection that follows


def _check(job: Json) -> tuple[Json, bytes]:
    program, profile = _program(job), job["profile"]
    entry = entry_of(program)
    fixed: Json = {}
    if job["fix"] and (original := _entry_text(program)) is not None:
        from topaz.diagnostics.edits import fix_source

        def diagnose(text: str) -> list[Diagnostic]:
            gc.collect()  # the last round's tree
            found = _analyze(_with_entry(program, text), profile).diagnostics
            return [diagnostic for diagnostic in found if diagnostic.source.name == entry]

        text, count = fix_source(original, diagnose)
        program = _with_entry(program, text)
        fixed = {"fixed_source": text, "fixes_applied": count}
    return _findings(_analyze(program, profile), lsp_diagnostic, entry) | fixed, b""


def _compile(job: Json) -> tuple[Json, bytes]:
    from topaz.compiler.pipeline import build

    program = _program(job)
    analysis = _analyze(program, None)
    runnable = not analysis.diagnostics and (analysis.exports_main or not job["has_args"])
    image = build(analysis, job["engine"]) if runnable else b""
    if image and isinstance(program, Project):
        # A fault is described from these texts, because by then the files may have changed.
        sources = {module.source.name: module.source.text for module in analysis.unit.modules if not module.is_std}
        image = json.dumps(sources).encode() + b"\0" + image
    return _findings(analysis, run_diagnostic, entry_of(program)), image


def _describe_fault(job: Json) -> tuple[Json, bytes]:
    """No diagnostic comes back if the worker's report names a code, file or place that does not exist."""
    from topaz.compiler.pipeline import fault_diagnostic

    sources = [SourceFile(name, text) for name, text in job["files"].items()]
    try:
        fault = fault_diagnostic(unpack_fault(job["fault"]), sources)
    except (KeyError, ValueError):
        return {"diagnostics": []}, b""
    in_place = 0 <= fault.lo <= fault.hi <= len(fault.source.text)
    return {"diagnostics": [run_diagnostic(fault, job["entry"])] if in_place else []}, b""


def _program(job: Json) -> Program:
    return Project(*job["project"]) if "project" in job else dict(job["files"])


def _loader(program: Program) -> Loader:
    from topaz.compiler.resolve import MemoryLoader

    return (
        import_module(program.reader).loader(program) if isinstance(program, Project) else MemoryLoader(program, ENTRY)
    )


def _entry_text(program: Program) -> str | None:
    from topaz.compiler.resolve import LoadError

    try:
        return _loader(program).read_entry().text if isinstance(program, Project) else program[ENTRY]
    except LoadError:
        return None


def _with_entry(program: Program, text: str) -> Program:
    if isinstance(program, Project):
        return program._replace(overlay=program.overlay | {program.entry: text})
    return {**program, ENTRY: text}


def _analyze(program: Program, profile: str | None) -> Analysis:
    from topaz.compiler.pipeline import analyze

    return analyze(_loader(program), profile)


def _findings(analysis: Analysis, shape: Callable[[Diagnostic, str], Json], entry: str) -> Json:
    lists: dict[str, Sequence[Diagnostic]] = {"diagnostics": analysis.diagnostics, "warnings": analysis.warnings}
    return {
        "diagnostics": [shape(found, entry) for found in analysis.diagnostics[:MAX_DIAGNOSTICS]],
        "warnings": [lsp_diagnostic(found, entry) for found in analysis.warnings[:MAX_DIAGNOSTICS]],
        **{f"{name}_total": len(found) for name, found in lists.items() if len(found) > MAX_DIAGNOSTICS},
    }


_TASKS = {"check": _check, "compile": _compile, "describe-fault": _describe_fault}
