"""Starts children ahead of need, lends each to one job at a time, and ends them.

Every child has a keeper thread that starts it, waits for its end and reaps it. Linux kills a child when the *thread*
that started it ends, so that thread must live exactly as long as the child. One watchdog thread kills the children
that are out of time or memory. A job talks to its child with plain blocking reads, which a kill interrupts on every
system.
"""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from time import monotonic

from topaz.sandbox import frames
from topaz.sandbox.child import Cause, Child, Stopped
from topaz.sandbox.limits import MIB, Limits

_START_SECONDS = 30.0
_START_ATTEMPTS = 3
# Most jobs take less than this, so waiting for a busy child beats starting another.
_PATIENCE_SECONDS = 0.1
# A cancelled job is often about to finish, and that is cheaper than replacing a reusable child.
_GRACE_SECONDS = 0.25
_SURPLUS_IDLE_SECONDS = 3.0
_MEMORY_POLL_SECONDS = 0.05
# Python seldom hands memory back. Only a long job can have grown a child this much.
_BLOATED_BYTES = 64 * MIB
_LONG_JOB_SECONDS = 0.2


class Call:
    """A request's limits, the time that it has left, and the means to cancel it from another thread.

    Only time spent with a child is charged: waiting for one to start is not the program's fault.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.seconds_left = limits.seconds
        self.cancelled_at = inf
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
class _Duty:
    """What a child is doing since when: starting, idle (ready with no call), or lent to a call."""

    since: float
    ready: bool = False
    call: Call | None = None
    memory_bytes: int = 0
    memory_due: float = inf


class Supervisor:
    """Keeps `keep` children alive, and up to `most` while jobs wait. Unless `reusable`, a child serves one job."""

    def __init__(self, command: list[str], *, keep: int, most: int, reusable: bool) -> None:
        self._command = command
        self._keep = keep
        self._most = most
        self._reusable = reusable
        self._changed = threading.Condition()
        self._duties: dict[Child, _Duty] = {}
        self._keepers = 0
        self._impatient_jobs = 0
        self._failed_starts = 0
        self._start_failure = ""
        self._closed = False
        threading.Thread(target=self._watch, name="topaz-watchdog", daemon=True).start()
        with self._changed:
            self._replenish()

    @contextmanager
    def lend(self, job: Mapping[str, object], call: Call, memory_bytes: int) -> Iterator[Child]:
        """A child that has accepted `job`. On leaving, it is either idle again or killed and reaped."""
        for _ in range(self._most + _START_ATTEMPTS):
            child, duty = self._take(call, memory_bytes)
            finished = False
            try:
                if child.offer(job):
                    yield child
                    finished = True
                    return
            finally:
                self._give_back(child, duty, finished)
        raise Stopped(Cause.CRASH, "no process would take the job")

    def close(self) -> None:
        with self._changed:
            self._closed = True
            children = list(self._duties)
            for child in children:
                child.kill(Cause.CANCELLED)
            self._changed.notify_all()
        for child in children:
            child.reaped.wait(1)

    def _take(self, call: Call, memory_bytes: int) -> tuple[Child, _Duty]:
        call.watched_by = self._changed
        with self._changed:
            self._failed_starts = 0
            self._replenish()
            if not self._changed.wait_for(lambda: self._can_answer(call), _PATIENCE_SECONDS):
                self._impatient_jobs += 1
                try:
                    self._replenish()
                    self._changed.wait_for(lambda: self._can_answer(call))
                finally:
                    self._impatient_jobs -= 1
            if call.cancelled or self._closed:
                raise Stopped(Cause.CANCELLED)
            # The oldest child goes first, which leaves the surplus idle long enough to be retired.
            child = next(self._idle(), None)
            if child is None:
                raise Stopped(Cause.CRASH, f"the process did not start: {self._start_failure}")
            now = monotonic()
            duty = _Duty(now, ready=True, call=call, memory_bytes=memory_bytes, memory_due=now + _MEMORY_POLL_SECONDS)
            self._duties[child] = duty
            self._changed.notify_all()
            return child, duty

    def _can_answer(self, call: Call) -> bool:
        return call.cancelled or self._closed or self._failed_starts >= _START_ATTEMPTS or any(self._idle())

    def _idle(self) -> Iterator[Child]:
        return (child for child, duty in self._duties.items() if duty.ready and not (duty.call or child.killed_for))

    def _give_back(self, child: Child, duty: _Duty, finished: bool) -> None:
        assert duty.call is not None
        spent = monotonic() - duty.since
        duty.call.seconds_left -= spent
        if self._reusable and finished and (spent < _LONG_JOB_SECONDS or child.resident_bytes() < _BLOATED_BYTES):
            with self._changed:
                if child in self._duties and not child.killed_for:
                    self._duties[child] = _Duty(monotonic(), ready=True)
                    self._changed.notify_all()
                    return
        child.kill(Cause.CANCELLED)
        child.reaped.wait()
        child.close_pipes()

    def _replenish(self) -> None:
        if self._closed or self._failed_starts >= _START_ATTEMPTS:
            return
        lent = sum(duty.call is not None for duty in self._duties.values())
        while self._keepers < min(self._most, max(self._keep, lent + self._impatient_jobs)):
            threading.Thread(target=self._keep_child, name="topaz-keeper", daemon=True).start()
            self._keepers += 1

    def _keep_child(self) -> None:
        child, failure = None, ""
        try:
            child = Child(self._command)
            self._assign(child, _Duty(monotonic()))
            child.receive_measures(frames.READY)
            self._assign(child, _Duty(monotonic(), ready=True))
        except OSError as error:
            failure = error.strerror or type(error).__name__
        except Stopped as stop:
            failure = stop.detail or ("too little memory" if stop.cause is Cause.MEMORY else "it ended at once")
        if child:
            if failure:
                child.kill(Cause.CRASH)
            child.process.wait()
            child.reaped.set()
        with self._changed:
            # A job may still be reading the last frames; it then closes the pipes itself.
            if child and self._duties.pop(child).call is None:
                child.close_pipes()
            if failure:
                self._failed_starts += 1
                self._start_failure = failure
            self._keepers -= 1
            self._replenish()
            self._changed.notify_all()

    def _assign(self, child: Child, duty: _Duty) -> None:
        with self._changed:
            self._duties[child] = duty
            if duty.ready:
                self._failed_starts = 0
            if self._closed:
                child.kill(Cause.CANCELLED)
            self._changed.notify_all()

    def _watch(self) -> None:
        with self._changed:
            while not self._closed:
                now = monotonic()
                due = min((self._inspect(child, duty, now) for child, duty in self._duties.items()), default=inf)
                self._changed.wait(None if due == inf else due - now)

    def _inspect(self, child: Child, duty: _Duty, now: float) -> float:
        """Kills the child if its time has come; returns when to look at it again."""
        if child.killed_for:
            return inf
        due, cause = self._end_of(duty)
        if due <= now:
            child.kill(cause)
        elif duty.memory_due <= now:
            if child.has_exhausted(duty.memory_bytes):
                child.kill(Cause.MEMORY)
            duty.memory_due = now + _MEMORY_POLL_SECONDS
        return min(due, duty.memory_due)

    def _end_of(self, duty: _Duty) -> tuple[float, Cause]:
        if call := duty.call:
            deadline = duty.since + call.seconds_left
            abandoned = call.cancelled_at + (_GRACE_SECONDS if self._reusable else 0)
            return (deadline, Cause.TIME) if deadline <= abandoned else (abandoned, Cause.CANCELLED)
        if not duty.ready:
            return duty.since + _START_SECONDS, Cause.TIME
        surplus = sum(not child.killed_for for child in self._duties) > self._keep
        return duty.since + _SURPLUS_IDLE_SECONDS if surplus else inf, Cause.CANCELLED
