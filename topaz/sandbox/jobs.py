"""A check or a run from start to end, as a plain result. The methods block; any thread may call them."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from topaz.diagnostics.wire import byte_range
from topaz.sandbox import frames, system
from topaz.sandbox.child import Cause, Stopped, library_path, python_command
from topaz.sandbox.limits import CHECKER_MEMORY_BYTES, CONCURRENT_CHECKS, MIB, Limits
from topaz.sandbox.output import Transcript, json_bytes, shrink, stdout_head
from topaz.sandbox.program import ENTRY, Program, Project, entry_of
from topaz.sandbox.supervisor import Call, Supervisor
from topaz.text import Json

Envelope = Callable[[list[str]], Json]
"""Given the measures that held the process, the fields that a shell adds to a result. They count as output."""

_LARGEST_IMAGE = 256 * MIB
_FAULT_SECONDS = 5.0
_ARGS_WITHOUT_MAIN = (
    "`args` was given, but the program has no "
    "`export function main(args: Array<string>, stdin: string) -> Result<int, string>` to receive them; nothing ran"
)
_CHECK_LIMITS = {Cause.TIME: "wall-clock", Cause.MEMORY: "memory", Cause.OUTPUT: "subprocess-output"}
_RUN_STATUSES = {
    Cause.CANCELLED: "cancelled",
    Cause.TIME: "wall-limit",
    Cause.MEMORY: "host-limit",
    Cause.OUTPUT: "output-limit",
    Cause.CRASH: "worker-fault",
    Cause.GARBLED: "protocol-failure",
}


def _isolation_alone(measures: list[str]) -> Json:
    return {"isolation": measures}


@dataclass(slots=True)
class _Progress:
    """What is known of a run so far, and still worth reporting if it is stopped."""

    transcript: Transcript
    warnings: Json = field(default_factory=lambda: {"warnings": []})
    measures: set[str] = field(default_factory=set)


class Sandbox:
    def __init__(
        self, *, run_slots: int, spares: int, engine: str = "self", worker_command: list[str] | None = None
    ) -> None:
        """Starts `spares` checkers and as many workers, and returns without waiting for them."""
        self.engine = engine
        self.run_slots = run_slots
        checker_command = python_command("topaz.sandbox.checker", library_path())
        worker_command = worker_command or python_command("topaz.sandbox.worker")
        self._checkers = Supervisor(checker_command, keep=spares, most=run_slots + CONCURRENT_CHECKS, reusable=True)
        self._workers = Supervisor(worker_command, keep=spares, most=max(run_slots, spares), reusable=False)

    def close(self) -> None:
        self._workers.close()
        self._checkers.close()

    def check(
        self,
        files: Program,
        call: Call,
        *,
        profile: str | None = None,
        fix: bool = False,
        envelope: Envelope = _isolation_alone,
    ) -> Json:
        measures: set[str] = set()
        try:
            report, _ = self._ask_checker("check", files, call, measures, profile=profile, fix=fix)
            status, exit_status = ("diagnostics", 1) if report["diagnostics"] else ("clean", 0)
            result = {"status": status, **report, "exit_status": exit_status, **envelope(_in_order(measures))}
            return _within_budget(result, call.limits)
        except Stopped as stop:
            limit = _CHECK_LIMITS.get(stop.cause)
            return {
                "status": "limit-exceeded" if limit else "infrastructure-error",
                "diagnostics": [],
                "warnings": [],
                **({"limit": limit} if limit else {}),
                "reason": _reason(stop, call.limits, "checking", CHECKER_MEMORY_BYTES),
                "exit_status": 2,
                **envelope(_in_order(measures)),
            }

    def run(
        self,
        files: Program,
        call: Call,
        *,
        input_text: str = "",
        args: Sequence[str] = (),
        envelope: Envelope = _isolation_alone,
    ) -> Json:
        limits = call.limits
        progress = _Progress(Transcript(limits.output_bytes))
        try:
            result = self._compile_and_run(files, input_text, args, call, progress)
            return _within_budget(result | envelope(_in_order(progress.measures)), limits)
        except Stopped as stop:
            stage = ("the program", limits.memory_bytes) if progress.measures else ("checking", CHECKER_MEMORY_BYTES)
            result = {
                "status": _RUN_STATUSES[stop.cause],
                **progress.warnings,
                **({"limit": "memory"} if stop.cause is Cause.MEMORY else {}),
                "reason": _reason(stop, limits, *stage),
                **stdout_head(progress.transcript.stdout),
                **envelope(_in_order(progress.measures)),
            }
            return shrink(result, limits.output_bytes)

    def isolation_problem(self) -> str | None:
        """Why programs cannot run under the kernel's filter here, found by running an empty one."""
        reason: str | None = self.run({ENTRY: ""}, Call(Limits(require_isolation=True))).get("reason")
        return reason

    def _compile_and_run(
        self, files: Program, input_text: str, args: Sequence[str], call: Call, progress: _Progress
    ) -> Json:
        report, image = self._ask_checker("compile", files, call, set(), engine=self.engine, has_args=bool(args))
        if report["diagnostics"]:
            return {"status": "static-rejected", **report}
        progress.warnings = {name: value for name, value in report.items() if name != "diagnostics"}
        if not image:
            refusal = {"code": "TOPAZ-MCP-PROTOCOL", "message": _ARGS_WITHOUT_MAIN, "range": byte_range(0, 0)}
            return {"status": "protocol-failure", "diagnostics": [refusal], **progress.warnings}
        entry = entry_of(files)
        if isinstance(files, Project):
            sources, _, image = image.partition(b"\0")
            files = json.loads(sources)
        kind, payload = self._execute({"image": image, "input": input_text, "args": list(args)}, call, progress)
        printed = {"stdout": progress.transcript.stdout, "deferred_errors": progress.transcript.deferred_errors}
        if kind == frames.VALUE:
            return {"status": "completed", **progress.warnings, "value": payload.decode(errors="replace"), **printed}
        # The program has ended, so a fault in its last moment is not to be charged for being described.
        call.seconds_left = _FAULT_SECONDS
        fault, _ = self._ask_checker("describe-fault", files, call, set(), fault=payload, entry=entry)
        if not fault["diagnostics"]:
            raise Stopped(Cause.GARBLED)
        return {"status": "runtime-rejected", **fault, **progress.warnings, **printed}

    def _ask_checker(
        self, task: str, files: Program, call: Call, measures: set[str], **details: object
    ) -> tuple[Json, bytes]:
        program = {"project": tuple(files)} if isinstance(files, Project) else {"files": dict(files)}
        job = {"task": task, **program, "seconds": call.seconds_left, **details}
        with self._checkers.lend(job, call, CHECKER_MEMORY_BYTES) as checker:
            measures |= checker.measures
            try:
                report = json.loads(checker.expect(frames.REPORT, call.limits.output_bytes))
            except (ValueError, RecursionError):
                raise Stopped(Cause.GARBLED) from None
            if not (isinstance(report, dict) and isinstance(report.get("diagnostics"), list)):
                raise Stopped(Cause.GARBLED)
            return report, checker.expect(frames.IMAGE, _LARGEST_IMAGE)

    def _execute(self, job: Json, call: Call, progress: _Progress) -> tuple[bytes, bytes]:
        """The worker's last frame: its value or its fault."""
        limits = call.limits
        job |= {
            "seconds": call.seconds_left,
            "memory_bytes": limits.memory_bytes,
            "output_bytes": limits.output_bytes,
            "require_isolation": limits.require_isolation,
        }
        # A worker clips each text to one character over the budget, and a character has up to four bytes.
        largest_frame = 4 * (limits.output_bytes + 1)
        transcript = progress.transcript
        with self._workers.lend(job, call, limits.memory_bytes) as worker:
            worker.receive_measures(frames.CONFINED)
            progress.measures = worker.measures
            while True:
                kind, payload = worker.receive(largest_frame)
                if kind == frames.PRINTED:
                    transcript.record(transcript.stdout, payload)
                elif kind == frames.DEFERRED_ERROR:
                    transcript.record(transcript.deferred_errors, payload)
                elif kind in (frames.VALUE, frames.FAULT):
                    return kind, payload
                else:
                    raise Stopped(Cause.GARBLED)


def _within_budget(result: Json, limits: Limits) -> Json:
    if json_bytes(result) > limits.output_bytes:
        raise Stopped(Cause.OUTPUT)
    return result


def _reason(stop: Stopped, limits: Limits, stage: str, memory_bytes: int) -> str:
    return {
        Cause.CANCELLED: "the call was cancelled",
        Cause.TIME: f"{stage} had not finished after {limits.seconds:g} s",
        Cause.MEMORY: f"{stage} needed more than {memory_bytes // MIB} MiB of memory",
        Cause.OUTPUT: f"the result would be over {limits.output_bytes:,} bytes",
        Cause.CRASH: stop.detail or "the process died",
        Cause.GARBLED: "the process sent an answer that could not be read",
    }[stop.cause]


def _in_order(measures: set[str]) -> list[str]:
    return [name for name in system.MEASURES if name in measures]
