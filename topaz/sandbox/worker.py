"""The process that runs one program: import what it needs, give up everything else, run, end.

One starts for every run, so this module and those it imports stay clear of `typing`, `json`, `re` and `enum`.
"""

from __future__ import annotations

import gc
import time

from topaz.compiler.tiers import TieredRun
from topaz.runtime.host import Host
from topaz.runtime.sites import stack_at
from topaz.sandbox import frames, system
from topaz.sandbox.fault_frames import pack_fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

    from topaz.compiler.native.running.wasmtime import Engine
    from topaz.compiler.tiers import Program
    from topaz.runtime.host import Outcome
    from topaz.sandbox.messages import RunJob

# The supervisor's clock started a little before ours, and a busy machine may keep us waiting.
_SHARE_OF_TIME_BEFORE_REPORTING, _SECONDS_BETWEEN_LOOKS = 0.7, 0.05
# While calls follow each other, the next job comes sooner than this, and there is no processor time to spare.
_IDLE_SECONDS = 0.05


class PipeHost(Host):
    def __init__(self, args: list[str], input_text: str, output_bytes: int) -> None:
        super().__init__(args)
        self._input_text = input_text
        # One character more than could fit is enough for the parent to see that the budget is passed.
        self._longest = output_bytes + 1
        self._whereabouts = b""

    def print(self, text: str) -> None:
        self.send_text(frames.PRINTED, text)

    def input(self) -> str:
        return self._input_text

    def deferred_error(self, text: str) -> None:
        self.send_text(frames.DEFERRED_ERROR, text)

    def send_text(self, kind: bytes, text: str) -> None:
        frames.send(kind, text[: self._longest].encode())
        if self._whereabouts:
            self._send_whereabouts()

    def report_whereabouts(self, frame: FrameType | None) -> None:
        """Says where the program is, in case it is about to be killed. The program then goes on."""
        self._whereabouts = frames.pack_texts([str(part) for call in stack_at(frame) for part in call])
        # A frame that is half sent must be finished first.
        if self._whereabouts and not _is_in_a_frame(frame):
            self._send_whereabouts()

    def _send_whereabouts(self) -> None:
        payload, self._whereabouts = self._whereabouts, b""
        frames.send(frames.WHEREABOUTS, payload)


def _is_in_a_frame(interrupted: FrameType | None) -> bool:
    return interrupted is None or interrupted.f_globals is vars(frames)


def main(parent: int, wasmtime_path: str = "") -> None:
    with frames.FailureReporter():
        safeguards = system.settle_child(parent)
        from topaz.compiler.launch import prepare, warm_up

        warm_up()
        serve(safeguards, prepare, wasmtime_path)


def _load_engine(wasmtime_path: str) -> Engine | None:
    try:
        from topaz.sandbox.native import load_engine
    except ImportError:  # some builds of Python have no `ctypes`
        return None
    return load_engine(wasmtime_path)


def _timed_run(program: Program, host: PipeHost, job: RunJob, engine: Engine | None) -> Callable[[], Outcome]:
    """Starts the timer that moves a long run to native code, and later reports where the program is."""
    patience = job["seconds_in_python"] if engine else None
    seconds_unreported = job["seconds"] * _SHARE_OF_TIME_BEFORE_REPORTING
    reports_due = time.monotonic() + seconds_unreported
    # On a busy machine, the timer may also find a short run that has been kept waiting.
    long_from = time.thread_time() + (patience or 0) / 2

    def make_native() -> Program:
        from topaz.sandbox.native import fetch_program

        assert engine
        return fetch_program(engine, must_gain=patience != 0)

    def look(number: int, frame: FrameType | None) -> None:
        if time.monotonic() >= reports_due:
            host.report_whereabouts(frame)
        elif patience and time.thread_time() >= long_from and not _is_in_a_frame(frame):
            run.move_to_native()

    run = TieredRun(host, program, make_native, lambda tier, _: frames.send(frames.TIER, tier.encode()))
    system.interrupt_after(min(patience or seconds_unreported, seconds_unreported), _SECONDS_BETWEEN_LOOKS, look)
    return lambda: program(host) if patience is None else run.outcome(starts_native=patience == 0)


def serve(safeguards: list[str], prepare: Callable[[bytes], Program], wasmtime_path: str = "") -> None:
    from topaz.runtime.render import render

    frames.send(frames.READY, " ".join(safeguards).encode())
    # Loading wasmtime takes a few milliseconds, which an idle worker can spare.
    is_idle = wasmtime_path and not system.input_arrives_within(_IDLE_SECONDS)
    engine = _load_engine(wasmtime_path) if is_idle else None
    if engine:
        system.give_back_code(wasmtime_path)
    job: RunJob = frames.accept_job()
    if wasmtime_path and not is_idle and job["seconds_in_python"] is not None:
        engine = _load_engine(wasmtime_path)
    frames.send(frames.HAS_WASMTIME, b"y" if engine else b"")
    host = PipeHost(job["args"], job["input"], job["output_bytes"])
    program = prepare(job["image"])
    if driver := job["driver"]:
        run = __import__(driver[0], fromlist=["ready"]).ready(program, host, driver[1])
    else:
        run = _timed_run(program, host, job, engine)
    # The collector is for the program's values; it need never look at what was loaded.
    gc.freeze()
    gc.enable()
    confinement = system.confine(job["seconds"], job["memory_bytes"] + (frames.WASMTIME_BYTES if engine else 0))
    frames.send(frames.CONFINED, " ".join(confinement).encode())
    if job["require_isolation"] and system.SECCOMP not in confinement:
        frames.send(frames.FAILED, b"the kernel refused the system-call filter, so nothing ran")
        return
    if driver:
        frames.send(frames.VALUE, run().encode())
        return
    outcome = run()
    if outcome.fault:
        frames.send(frames.FAULT, pack_fault(outcome.fault))
    else:
        host.send_text(frames.VALUE, render(outcome.value))
