"""Starts children ahead of need, lends each to one job at a time, and ends them.

The idea: a job talks to its child with plain blocking reads and keeps no clock. When the child's time or memory is
used up, or the job is cancelled, another thread kills the child. On every system that ends the read, and the job then
learns the cause from `Child.killed_for`. There are three kinds of thread, which share one lock:

- A *keeper* for each child starts it, waits for its end and reaps it. Linux kills a child when the thread that started
  it ends, so that thread must live exactly as long as the child.
- One *watchdog* sleeps until the nearest deadline of any child, and kills those that are past theirs.
- The *job's* own thread borrows a child with `lend`.

An example: a job with 5 s left runs an endless loop, under `keep=1`.

    time   keeper                       job                              watchdog
    -1.0   starts A; A says READY                                        sleeps: A is idle
     0.0                                borrows A, sends the job, reads  wakes: A is due at 5.0
     0.05                                                                reads A's memory, and so on every 0.05 s
     5.0                                                                 kills A for `Cause.TIME`
           reaps A; a new keeper        the read ends, and `Stopped`
           starts B for the next job    leaves the `with` block
"""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from math import inf
from time import monotonic, sleep
from typing import Literal

from topaz.sandbox import frames
from topaz.sandbox.child import Cause, Child, Stopped
from topaz.sandbox.limits import MIB, Limits
from topaz.sandbox.upheaval import with_remedy

_START_SECONDS = 30.0
_START_ATTEMPTS = 3
# Most jobs take less than this, so waiting for a busy child beats starting another.
_PATIENCE_SECONDS = 0.1
# A cancelled job is often about to finish, and that is cheaper than replacing a reusable child.
_GRACE_SECONDS = 0.25
# The job that has just used a child is about to reply, and starting the next would take the processor from it.
_REPLY_SECONDS = 0.002
_SURPLUS_IDLE_SECONDS = 3.0
_MEMORY_POLL_SECONDS = 0.05
# Python seldom hands memory back. Only a long job can have grown a child this much.
_BLOATED_BYTES = 64 * MIB
_LONG_JOB_SECONDS = 0.2


class Allowance:
    """A request's limits, the time that it has left, and the means to cancel it from another thread.

    Only time spent with a child is charged: waiting for one to start is not the program's fault.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.seconds_left = limits.seconds
        self.cancelled_at = inf
        self.isolation: list[str] = []
        """The safeguards that held the child which did the work."""
        self.tier: Literal["python", "native"] = "python"
        self.watched_by: threading.Condition | None = None

    @property
    def cancelled(self) -> bool:
        return self.cancelled_at != inf

    def cancel(self) -> None:
        self.cancelled_at = min(self.cancelled_at, monotonic())
        if condition := self.watched_by:
            with condition:
                condition.notify_all()


@dataclass(slots=True)
class _State:
    """What a child is doing since when: starting, idle (ready, with no allowance), or lent to a job."""

    since: float
    ready: bool = False
    allowance: Allowance | None = None
    memory_bytes: int = 0
    memory_due: float = inf


class Supervisor:
    """Keeps `keep` children alive, and up to `most` while jobs wait. Unless `reusable`, a child serves one job.

    Until the first job there is at most one child: more would compete with the parent's own start for the processor.
    """

    def __init__(
        self, command: list[str], *, keep: int, most: int, reusable: bool, bloated_bytes: int = _BLOATED_BYTES
    ) -> None:
        self._command = command
        self._keep = min(keep, 1)
        self._keep_once_used = keep
        self._most = most
        self._reusable = reusable
        self._bloated_bytes = bloated_bytes
        self._changed = threading.Condition()
        self._states: dict[Child, _State] = {}
        self._keepers = 0
        self._impatient_jobs = 0
        self._failed_starts = 0
        self._start_failure = ""
        self._closed = False
        threading.Thread(target=self._watch, name="topaz-watchdog", daemon=True).start()
        with self._changed:
            self._replenish()

    @contextmanager
    def lend(self, job: Mapping[str, object], allowance: Allowance, memory_bytes: int) -> Iterator[Child]:
        """A child that has accepted `job`. On leaving, it is either idle again or killed and reaped."""
        for _ in range(self._most + _START_ATTEMPTS):
            child, state = self._take(allowance, memory_bytes)
            finished = False
            try:
                if child.offer(job):
                    yield child
                    finished = True
                    return
            except Stopped as stop:
                if stop.cause is Cause.CRASH:
                    stop.detail = with_remedy(stop.detail)
                raise
            finally:
                self._give_back(child, state, finished)
        raise Stopped(Cause.CRASH, with_remedy("no process would take the job"))

    def close(self) -> None:
        with self._changed:
            self._closed = True
            children = list(self._states)
            for child in children:
                child.kill(Cause.CANCELLED)
            self._changed.notify_all()
        for child in children:
            child.reaped.wait(1)

    def _take(self, allowance: Allowance, memory_bytes: int) -> tuple[Child, _State]:
        allowance.watched_by = self._changed
        with self._changed:
            self._keep = self._keep_once_used
            self._failed_starts = 0
            self._replenish()
            if not self._changed.wait_for(lambda: self._can_answer(allowance), _PATIENCE_SECONDS):
                self._impatient_jobs += 1
                try:
                    self._replenish()
                    self._changed.wait_for(lambda: self._can_answer(allowance))
                finally:
                    self._impatient_jobs -= 1
            if allowance.cancelled or self._closed:
                raise Stopped(Cause.CANCELLED)
            # The oldest child goes first, which leaves the surplus idle long enough to be retired.
            child = next(self._idle(), None)
            if child is None:
                raise Stopped(Cause.CRASH, with_remedy(f"the process did not start: {self._start_failure}"))
            now = monotonic()
            state = _State(
                now, ready=True, allowance=allowance, memory_bytes=memory_bytes, memory_due=now + _MEMORY_POLL_SECONDS
            )
            self._states[child] = state
            self._changed.notify_all()
            return child, state

    def _can_answer(self, allowance: Allowance) -> bool:
        return allowance.cancelled or self._closed or self._failed_starts >= _START_ATTEMPTS or any(self._idle())

    def _idle(self) -> Iterator[Child]:
        return (
            child for child, state in self._states.items() if state.ready and not (state.allowance or child.killed_for)
        )

    def _give_back(self, child: Child, state: _State, finished: bool) -> None:
        assert state.allowance is not None
        spent = monotonic() - state.since
        state.allowance.seconds_left -= spent
        if self._reusable and finished and (spent < _LONG_JOB_SECONDS or child.resident_bytes() < self._bloated_bytes):
            with self._changed:
                if child in self._states and not child.killed_for:
                    self._states[child] = _State(monotonic(), ready=True)
                    self._changed.notify_all()
                    return
        child.kill(Cause.CANCELLED)
        child.reaped.wait()
        child.close_pipes()

    def _replenish(self) -> None:
        if self._closed or self._failed_starts >= _START_ATTEMPTS:
            return
        lent = sum(state.allowance is not None for state in self._states.values())
        while self._keepers < min(self._most, max(self._keep, lent + self._impatient_jobs)):
            threading.Thread(target=self._keep_child, name="topaz-keeper", daemon=True).start()
            self._keepers += 1

    def _keep_child(self) -> None:
        child, failure = None, ""
        try:
            child = Child(self._command)
            self._assign(child, _State(monotonic()))
            child.receive_safeguards(frames.READY)
            self._assign(child, _State(monotonic(), ready=True))
        except OSError as error:
            failure = error.strerror or type(error).__name__
        except Stopped as stop:
            failure = "too little memory" if stop.cause is Cause.MEMORY else stop.detail or "it ended at once"
        if child:
            if failure:
                child.kill(Cause.CRASH)
            child.process.wait()
            child.reaped.set()
        with self._changed:
            has_spare = any(other is not child for other in self._idle())
        if has_spare:
            sleep(_REPLY_SECONDS)
        with self._changed:
            # A job may still be reading the last frames; it then closes the pipes itself.
            if child and self._states.pop(child).allowance is None:
                child.close_pipes()
            if failure:
                self._failed_starts += 1
                self._start_failure = failure
            self._keepers -= 1
            self._replenish()
            self._changed.notify_all()

    def _assign(self, child: Child, state: _State) -> None:
        with self._changed:
            self._states[child] = state
            if state.ready:
                self._failed_starts = 0
            if self._closed:
                child.kill(Cause.CANCELLED)
            self._changed.notify_all()

    def _watch(self) -> None:
        with self._changed:
            while not self._closed:
                now = monotonic()
                due = min((self._guard(child, state, now) for child, state in self._states.items()), default=inf)
                self._changed.wait(None if due == inf else due - now)

    def _guard(self, child: Child, state: _State, now: float) -> float:
        """No child may go on unwatched, and no failure may end the watchdog."""
        try:
            return self._inspect(child, state, now)
        except Exception as error:
            why = f"the process was ended, because its limits could not be watched: {frames.describe_failure(error)}"
            with suppress(Exception):  # the same may fail here too, though only after the kill itself
                child.kill(Cause.CRASH, why)
            return inf

    def _inspect(self, child: Child, state: _State, now: float) -> float:
        """Kills the child if its time has come; returns when to look at it again."""
        if child.killed_for:
            return inf
        due, cause = self._end_of(state)
        if due <= now:
            child.kill(cause)
        elif state.memory_due <= now:
            if child.has_exhausted(state.memory_bytes):
                child.kill(Cause.MEMORY)
            state.memory_due = now + _MEMORY_POLL_SECONDS
        return min(due, state.memory_due)

    def _end_of(self, state: _State) -> tuple[float, Cause]:
        if allowance := state.allowance:
            deadline = state.since + allowance.seconds_left
            abandoned = allowance.cancelled_at + (_GRACE_SECONDS if self._reusable else 0)
            return (deadline, Cause.TIME) if deadline <= abandoned else (abandoned, Cause.CANCELLED)
        if not state.ready:
            return state.since + _START_SECONDS, Cause.TIME
        surplus = sum(not child.killed_for for child in self._states) > self._keep
        return state.since + _SURPLUS_IDLE_SECONDS if surplus else inf, Cause.CANCELLED
