"""The process that checks and compiles programs, one job after another. It never runs one."""

from __future__ import annotations

import gc
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from topaz.diagnostics import Diagnostic, SourceFile
from topaz.diagnostics.wire import lsp_diagnostic, run_diagnostic
from topaz.sandbox import frames, system
from topaz.sandbox.limits import CHECKER_MEMORY_BYTES, MAX_DIAGNOSTICS
from topaz.sandbox.program import ENTRY
from topaz.sandbox.worker import unpack_fault

if TYPE_CHECKING:
    from topaz.pipeline import Analysis

Json = dict[str, Any]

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
    frames.send(frames.REPORT, json.dumps(report, ensure_ascii=False, separators=(",", ":")).encode(errors="replace"))
    frames.send(frames.IMAGE, image)
    system.limit_cpu(job["seconds"], final=False)  # leaves room for the collection that follows


def _check(job: Json) -> tuple[Json, bytes]:
    files, profile = job["files"], job["profile"]
    fixed: Json = {}
    if job["fix"]:
        from topaz.fixing import fix_source

        def diagnose(text: str) -> list[Diagnostic]:
            gc.collect()  # the last round's tree
            found = _analyze({**files, ENTRY: text}, profile).diagnostics
            return [diagnostic for diagnostic in found if diagnostic.source.name == ENTRY]

        text, count = fix_source(files[ENTRY], diagnose)
        files = {**files, ENTRY: text}
        fixed = {"fixed_source": text, "fixes_applied": count}
    return _findings(_analyze(files, profile), lsp_diagnostic) | fixed, b""


def _compile(job: Json) -> tuple[Json, bytes]:
    from topaz.pipeline import build

    analysis = _analyze(job["files"], None)
    runnable = not analysis.diagnostics and (analysis.exports_main or not job["has_args"])
    return _findings(analysis, run_diagnostic), build(analysis, job["engine"]) if runnable else b""


def _describe_fault(job: Json) -> tuple[Json, bytes]:
    """No diagnostic comes back if the worker's report names a code, file or place that does not exist."""
    from topaz.pipeline import fault_diagnostic

    sources = [SourceFile(name, text) for name, text in job["files"].items()]
    try:
        fault = fault_diagnostic(unpack_fault(job["fault"]), sources)
    except (KeyError, ValueError):
        return {"diagnostics": []}, b""
    in_place = 0 <= fault.lo <= fault.hi <= len(fault.source.text)
    return {"diagnostics": [run_diagnostic(fault, ENTRY)] if in_place else []}, b""


def _analyze(files: Mapping[str, str], profile: str | None) -> Analysis:
    from topaz.pipeline import analyze
    from topaz.resolve import MemoryLoader

    return analyze(MemoryLoader(files, ENTRY), profile)


def _findings(analysis: Analysis, shape: Callable[[Diagnostic, str], Json]) -> Json:
    lists: dict[str, Sequence[Diagnostic]] = {"diagnostics": analysis.diagnostics, "warnings": analysis.warnings}
    return {
        "diagnostics": [shape(found, ENTRY) for found in analysis.diagnostics[:MAX_DIAGNOSTICS]],
        "warnings": [lsp_diagnostic(found, ENTRY) for found in analysis.warnings[:MAX_DIAGNOSTICS]],
        **{f"{name}_total": len(found) for name, found in lists.items() if len(found) > MAX_DIAGNOSTICS},
    }


_TASKS = {"check": _check, "compile": _compile, "describe-fault": _describe_fault}
