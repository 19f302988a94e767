"""One call of a tool, and the way to answer it with a blocking function while the server goes on serving.

def index_all(call: Call) -> Reply:
    for done, note in enumerate(notes):
        call.stop_if_cancelled()
        call.progress(done, len(notes), note)
    return Reply({"indexed": len(notes)})

handler = in_thread(index_all, ThreadPoolExecutor(4, "topaz-notes"))
"""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

from topaz.sandbox.limits import Limits
from topaz.sandbox.supervisor import Allowance
from topaz.sandbox.waiting import wait_for_thread

T = TypeVar("T")

ProgressReporter = Callable[[float, float | None, str | None], Coroutine[Any, Any, None]]
"""Takes the amount done, the total and a message. It does nothing unless the client asked for progress."""

_PROGRESS_SECONDS = 0.1


class Cancelled(BaseException):
    """Unwinds a call that nobody waits for any more. It passes `except Exception`."""


class Call:
    """It is made on the event loop, and any thread may then use it."""

    def __init__(self, arguments: Any, protocol_version: str, client: str, report: ProgressReporter) -> None:
        self.arguments = arguments
        """They fit the tool's declaration. See `Shape.accept`."""
        self.protocol_version = protocol_version
        self.client = client
        """`name (version)`, as the client calls itself. It proves nothing."""
        self.cancelled = threading.Event()
        self.last_report: Future[None] | None = None
        self._report = report
        self._loop = asyncio.get_running_loop()
        self._allowances: list[Allowance] = []
        self._reported_at = 0.0
        self._reported = -1.0

    def allowance(self, limits: Limits) -> Allowance:
        """For one job in the sandbox, whose process is ended if this call is cancelled."""
        allowance = Allowance(limits)
        self._allowances.append(allowance)
        if self.cancelled.is_set():
            allowance.cancel()
        return allowance

    def cancel(self) -> None:
        self.cancelled.set()
        for allowance in self._allowances:
            allowance.cancel()

    def stop_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled

    def progress(self, done: float, total: float | None = None, message: str | None = None) -> None:
        """Cheap enough to call for every item: at most ten reports a second leave, and the one that completes."""
        now = time.monotonic()
        due = done == total or now - self._reported_at >= _PROGRESS_SECONDS
        # The protocol wants each report to be higher than the last, and none after a cancellation.
        if due and done > self._reported and not self.cancelled.is_set():
            self._reported, self._reported_at = done, now
            self.last_report = asyncio.run_coroutine_threadsafe(self._report(done, total, message), self._loop)


def in_thread(work: Callable[[Call], T], threads: Executor) -> Callable[[Call], Awaitable[T]]:
    """Long work must call `stop_if_cancelled` as it goes, or wait in the sandbox under `call.allowance`."""

    async def handle(call: Call) -> T:
        answer = await wait_for_thread(lambda: work(call), call.cancel, threads)
        if call.last_report:
            await asyncio.wrap_future(call.last_report)
        return answer

    return handle
