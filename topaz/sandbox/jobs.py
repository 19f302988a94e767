"""A check or a run from start to end, as a plain outcome. The methods block; any thread may call them.

A check is one job for a checker. A run is up to four: a checker compiles the sources to an image, and a worker runs
the image. If the run becomes long, a checker lowers the program for the native tier. If it ends in a fault, a checker
turns the worker's bare offsets into a diagnostic.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from topaz.diagnostics import SourceFile
from topaz.installation import DEFAULT_ENGINE, Engine, Tier, wasmtime_library
from topaz.runtime.faults import MAX_STACK_FRAMES
from topaz.sandbox import frames
from topaz.sandbox.child import Cause, Stopped, library_path, python_command
from topaz.sandbox.fault_frames import unpack_stack
from topaz.sandbox.limits import CHECKER_MEMORY_BYTES, CONCURRENT_CHECKS, MIB, Limits
from topaz.sandbox.output import Transcript, json_bytes, shrink, stdout_head
from topaz.sandbox.sources import ENTRY, Sources, entry_of, pack
from topaz.sandbox.supervisor import Allowance, Supervisor

if TYPE_CHECKING:
    from topaz.sandbox import messages
    from topaz.sandbox.messages import CheckOutcome, RunOutcome
    from topaz.text import Json

_LARGEST_IMAGE = 256 * MIB
_FAULT_SECONDS = 5.0
_LEAST_NATIVE_MEMORY = 32 * MIB
_ARGS_WITHOUT_MAIN: messages.RunDiagnostic = {
    "code": "TOPAZ-MCP-PROTOCOL",
    "message": "`args` was given, but the program has no "
    "`export function main(args: Array<string>, stdin: string) -> Result<int, string>` to receive them; nothing ran",
    "range": {"encoding": "source-byte-offset", "lo": 0, "hi": 0},
}
_CHECK_LIMITS: dict[Cause, messages.CheckLimit] = {
    Cause.TIME: "wall-clock",
    Cause.MEMORY: "memory",
    Cause.OUTPUT: "subprocess-output",
}
_RUN_STATUSES: dict[Cause, messages.RunStatus] = {
    Cause.CANCELLED: "cancelled",
    Cause.TIME: "wall-limit",
    Cause.MEMORY: "host-limit",
    Cause.OUTPUT: "output-limit",
    Cause.CRASH: "worker-fault",
    Cause.GARBLED: "protocol-failure",
}


class _Answer(NamedTuple):
    """The three frames with which a checker answers any job. The last two are empty unless it compiled a program."""

    report: Any
    texts: bytes
    image: bytes


@dataclass(slots=True)
class _Progress:
    """What is known of a run so far, and still worth reporting if it is stopped."""

    transcript: Transcript
    remarks: messages.Remarks
    texts: bytes = b"{}"
    """The checker's `SOURCES` frame."""

    def outcome(self, status: messages.RunStatus, errors: list[messages.RunDiagnostic] | None = None) -> RunOutcome:
        """It starts with the status and the errors, because clients cut a long result short."""
        outcome: RunOutcome = {"status": status, "diagnostics": errors or [], "warnings": []}
        if not errors:
            del outcome["diagnostics"]
        _add_remarks(outcome, self.remarks)
        return outcome


class Sandbox:
    """`size_of` says how many bytes an outcome takes as the caller will send it, for one that adds fields of its own.

    Afterwards, `allowance.isolation` names the safeguards that held the checker of a check, or the worker of a run,
    and `allowance.tier` names the tier that a run ended on.
    """

    def __init__(
        self,
        *,
        run_slots: int,
        spares: int,
        engine: Engine = DEFAULT_ENGINE,
        tier: Tier = "auto",
        worker_command: list[str] | None = None,
    ) -> None:
        """Starts `spares` checkers and as many workers, and returns without waiting for them."""
        wasmtime_path = (engine == "self" and tier != "python" and wasmtime_library()) or ""
        self.engine: Engine = engine
        self.run_slots = run_slots
        self._tier: Tier = tier if wasmtime_path else "python"
        checker_command = python_command("topaz.sandbox.checker", library_path())
        worker_command = worker_command or python_command("topaz.sandbox.worker", (), wasmtime_path)
        self._checkers = Supervisor(checker_command, keep=spares, most=run_slots + CONCURRENT_CHECKS, reusable=True)
        self._workers = Supervisor(worker_command, keep=spares, most=max(run_slots, spares), reusable=False)

    def close(self) -> None:
        self._workers.close()
        self._checkers.close()

    def check(
        self,
        sources: Sources,
        allowance: Allowance,
        *,
        profile: str | None = None,
        portable: bool = False,
        fix: bool = False,
        size_of: Callable[[CheckOutcome], int] = json_bytes,
    ) -> CheckOutcome:
        job: messages.CheckJob = {
            "task": "check",
            "seconds": allowance.seconds_left,
            "sources": pack(sources),
            "profile": profile,
            "portable": portable,
            "fix": fix,
        }
        try:
            report: messages.CheckReport = self._ask_checker(job, allowance).report
            errors = report["diagnostics"]
            outcome: CheckOutcome = {
                "status": "diagnostics" if errors else "clean",
                "diagnostics": errors,
                "warnings": [],
                "exit_status": 1 if errors else 0,
            }
            _add_remarks(outcome, report["remarks"])
            if size_of(outcome) > allowance.limits.output_bytes:
                raise Stopped(Cause.OUTPUT)
            return outcome
        except Stopped as stop:
            return _stopped_check(stop, allowance.limits)

    def run(
        self,
        sources: Sources,
        allowance: Allowance,
        *,
        input_text: str = "",
        args: Sequence[str] = (),
        fix: bool = False,
        size_of: Callable[[RunOutcome], int] = json_bytes,
    ) -> RunOutcome:
        limits = allowance.limits
        progress = _Progress(Transcript(limits.output_bytes), {"warnings": []})
        try:
            outcome = self._compile_and_run(sources, input_text, args, fix, allowance, progress)
            if size_of(outcome) > limits.output_bytes:
                raise Stopped(Cause.OUTPUT)
            return outcome
        except Stopped as stop:
            stopped = _stopped_run(stop, allowance, progress, entry_of(sources))
            return shrink(stopped, lambda outcome: size_of(outcome) <= limits.output_bytes)

    def consult(self, module: str, sources: Sources, question: Json, allowance: Allowance) -> tuple[Json, bytes]:
        """Has a checker call `answer(loader, question)` of one of our modules, for its result. Raises `Stopped`."""
        job: messages.ConsultJob = {
            "task": "consult",
            "seconds": allowance.seconds_left,
            "sources": pack(sources),
            "module": module,
            "question": question,
        }
        answer = self._ask_checker(job, allowance)
        return json.loads(answer.texts), answer.image

    def drive(self, module: str, image: bytes, details: Json, allowance: Allowance, transcript: Transcript) -> bytes:
        """Has a worker run the image in the way of one of our modules. Raises `Stopped`.

        Before it is confined, the worker calls `ready(program, host, details)` of the module. Afterwards it calls the
        function which that gave, and sends back its text.
        """
        return self._execute(_run_job(image, allowance, driver=(module, details)), allowance, transcript)[1]

    def isolation_problem(self) -> str | None:
        """Why programs cannot run under the kernel's filter here, found by running an empty one."""
        return self.run({ENTRY: ""}, Allowance(Limits(require_isolation=True))).get("reason")

    def _compile_and_run(
        self,
        sources: Sources,
        input_text: str,
        args: Sequence[str],
        fix: bool,
        allowance: Allowance,
        progress: _Progress,
    ) -> RunOutcome:
        job: messages.CompileJob = {
            "task": "compile",
            "seconds": allowance.seconds_left,
            "sources": pack(sources),
            "fix": fix,
            "engine": self.engine,
            "tier": self._tier if _native_memory(allowance.limits) >= _LEAST_NATIVE_MEMORY else "python",
            "has_args": bool(args),
        }
        compiled = self._ask_checker(job, allowance)
        report: messages.CompileReport = compiled.report
        progress.remarks = report["remarks"]
        if report["diagnostics"]:
            return progress.outcome("static-rejected", report["diagnostics"])
        if not compiled.image:
            return progress.outcome("protocol-failure", [_ARGS_WITHOUT_MAIN])
        transcript, progress.texts = progress.transcript, compiled.texts
        run_job = _run_job(compiled.image, allowance, input_text, args, report.get("seconds_in_python"))
        lower = partial(self._lower, sources, compiled.texts, allowance)
        kind, payload = self._execute(run_job, allowance, transcript, lower)
        if kind == frames.VALUE:
            outcome = progress.outcome("completed")
            outcome["value"] = payload.decode(errors="replace")
        else:
            fault = self._describe(payload, compiled.texts, entry_of(sources), allowance)
            outcome = progress.outcome("runtime-rejected", [fault])
        outcome["stdout"], outcome["deferred_errors"] = transcript.stdout, transcript.deferred_errors
        return outcome

    def _lower(self, sources: Sources, texts: bytes, allowance: Allowance) -> bytes:
        """The native image, or nothing. The worker's clock runs on meanwhile, so this job has a clock of its own."""
        aside = Allowance(allowance.limits)
        job: messages.LowerJob = {
            "task": "lower",
            "seconds": aside.seconds_left,
            "sources": pack(sources),
            "texts": texts,
            "memory_bytes": _native_memory(allowance.limits),
        }
        try:
            return self._ask_checker(job, aside).image
        except Stopped:
            return b""

    def _describe(self, fault: bytes, texts: bytes, entry: str, allowance: Allowance) -> messages.RunDiagnostic:
        # The program has ended, so a fault in its last moment is not to be charged for being described.
        allowance.seconds_left = _FAULT_SECONDS
        job: messages.FaultJob = {
            "task": "describe-fault",
            "seconds": _FAULT_SECONDS,
            "texts": texts,
            "entry": entry,
            "fault": fault,
        }
        report: messages.CompileReport = self._ask_checker(job, allowance).report
        if not report["diagnostics"]:
            raise Stopped(Cause.GARBLED)
        return report["diagnostics"][0]

    def _ask_checker(self, job: messages.CheckerJob, allowance: Allowance) -> _Answer:
        with self._checkers.lend(job, allowance, CHECKER_MEMORY_BYTES) as checker:
            if job["task"] == "check":
                allowance.isolation = checker.isolation
            try:
                report = json.loads(checker.expect(frames.REPORT, allowance.limits.output_bytes))
            except (ValueError, RecursionError):
                raise Stopped(Cause.GARBLED) from None
            match report:
                case {"diagnostics": list(), "remarks": {"warnings": list()}}:
                    texts = checker.expect(frames.SOURCES, _LARGEST_IMAGE)
                    return _Answer(report, texts, checker.expect(frames.IMAGE, _LARGEST_IMAGE))
            raise Stopped(Cause.GARBLED)

    def _execute(
        self,
        job: messages.RunJob,
        allowance: Allowance,
        transcript: Transcript,
        lower: Callable[[], bytes] | None = None,
    ) -> tuple[bytes, bytes]:
        """The worker's last frame: its value or its fault."""
        limits = allowance.limits
        # A worker clips each text to one character over the budget, and a character has up to four bytes.
        largest_frame = 4 * (limits.output_bytes + 1)
        with self._workers.lend(job, allowance, limits.memory_bytes) as worker:
            worker.uncounted_bytes = frames.WASMTIME_BYTES if worker.expect(frames.HAS_WASMTIME, 1) else 0
            worker.receive_safeguards(frames.CONFINED)
            allowance.isolation = worker.isolation
            while True:
                kind, payload = worker.receive(largest_frame)
                if kind == frames.PRINTED:
                    transcript.record(transcript.stdout, payload)
                elif kind == frames.DEFERRED_ERROR:
                    transcript.record(transcript.deferred_errors, payload)
                elif kind == frames.WHEREABOUTS:
                    transcript.whereabouts = payload
                elif kind == frames.WANTS_NATIVE and lower:
                    with suppress(OSError):  # the next read tells why the worker has ended
                        worker.send(frames.NATIVE_IMAGE, lower())
                    lower = None
                elif kind == frames.TIER:
                    allowance.tier = "native" if payload == b"native" else "python"
                elif kind in (frames.VALUE, frames.FAULT):
                    return kind, payload
                else:
                    raise Stopped(Cause.GARBLED)


def _run_job(
    image: bytes,
    allowance: Allowance,
    input_text: str = "",
    args: Sequence[str] = (),
    seconds_in_python: float | None = None,
    driver: tuple[str, Json] | None = None,
) -> messages.RunJob:
    return {
        "image": image,
        "input": input_text,
        "args": list(args),
        "seconds": allowance.seconds_left,
        "memory_bytes": allowance.limits.memory_bytes,
        "output_bytes": allowance.limits.output_bytes,
        "require_isolation": allowance.limits.require_isolation,
        "seconds_in_python": seconds_in_python,
        "driver": driver,
    }


def _native_memory(limits: Limits) -> int:
    """The rest is for the interpreter, the Python run that is held, wasmtime's compiler and the library's values."""
    return (limits.memory_bytes - 80 * MIB) * 3 // 4


def _add_remarks(outcome: messages.Remarks, remarks: messages.Remarks) -> None:
    """Every outcome is a `Remarks` with more keys, but mypy allows this update only where it is seen as one."""
    outcome.update(remarks)


def _stopped_check(stop: Stopped, limits: Limits) -> CheckOutcome:
    outcome: CheckOutcome = {
        "status": "infrastructure-error",
        "diagnostics": [],
        "warnings": [],
        "reason": why_stopped(stop, limits, "checking"),
        "exit_status": 2,
    }
    if limit := _CHECK_LIMITS.get(stop.cause):
        outcome["status"], outcome["limit"] = "limit-exceeded", limit
    return outcome


def _stopped_run(stop: Stopped, allowance: Allowance, progress: _Progress, entry: str) -> RunOutcome:
    limits = allowance.limits
    if allowance.isolation:  # a worker had confined itself, so the program had started
        reason = why_stopped(stop, limits, "the program", limits.memory_bytes)
    else:
        reason = why_stopped(stop, limits, "checking")
    outcome = progress.outcome(_RUN_STATUSES[stop.cause])
    outcome["reason"] = reason
    if stop.cause is Cause.MEMORY:
        outcome["limit"] = "memory"
    if stop.cause is Cause.TIME and (stack := _last_stack(progress, entry)):
        outcome["stack"] = stack
    outcome["stdout"], outcome["stdout_truncated"] = stdout_head(progress.transcript.stdout)
    return outcome


def _last_stack(progress: _Progress, entry: str) -> list[messages.StackFrame]:
    """Empty if the worker sent none, or one that names a file which does not exist."""
    texts, stack = json.loads(progress.texts), []
    try:
        for function, file, offset in unpack_stack(frames.unpack_texts(progress.transcript.whereabouts))[
            :MAX_STACK_FRAMES
        ]:
            call: messages.StackFrame = {
                "function": function,
                "line": SourceFile(file, texts[file]).line_number(offset),
            }
            if file != entry:
                call["file"] = file
            stack.append(call)
    except (KeyError, ValueError):
        return []
    return stack


def why_stopped(stop: Stopped, limits: Limits, stage: str, memory_bytes: int = CHECKER_MEMORY_BYTES) -> str:
    return {
        Cause.CANCELLED: "the call was cancelled",
        Cause.TIME: f"{stage} had not finished after {limits.seconds:g} s",
        Cause.MEMORY: f"{stage} needed more than {memory_bytes // MIB} MiB of memory",
        Cause.OUTPUT: f"the result would be over {limits.output_bytes:,} bytes",
        Cause.CRASH: stop.detail,
        Cause.GARBLED: "the process sent an answer that could not be read",
    }[stop.cause]
