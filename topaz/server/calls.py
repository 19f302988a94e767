"""Turns a blocking function into a tool's handler, which leaves the server free to answer other requests.

threads = ThreadPoolExecutor(4, "topaz-notes")

def index_all(call: Call) -> Reply:
    for done, note in enumerate(notes):
        call.stop_if_cancelled()
        call.progress(done, len(notes), note)
    return Reply({"indexed": len(notes)})

tools = [(INDEX_ALL, in_thread(index_all, threads))]
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

from topaz.server.tool import Handler, Reply, Request

_PROGRESS_SECONDS = 0.1


class Cancelled(BaseException):
    """Unwinds a call that nobody waits for any more. It passes `except Exception`."""


class Call:
    def __init__(self, request: Request, loop: asyncio.AbstractEventLoop) -> None:
        self.arguments: Any = request.arguments
        self.client = request.client
        self.cancelled = threading.Event()
        self.last_report: Future[None] | None = None
        self._report = request.report_progress
        self._loop = loop
        self._reported_at = 0.0
        self._reported = -1.0

    def stop_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled

    def progress(self, done: float, total: float | None = None, message: str | None = None) -> None:
        """Cheap enough to call for every item: at most ten reports a second leave, and the one that completes."""
        now = time.monotonic()
        due = done == total or now - self._reported_at >= _PROGRESS_SECONDS
        # The protocol wants each report to be higher than the last, and none after a cancellation.
        if self._report and due and done > self._reported and not self.cancelled.is_set():
            self._reported, self._reported_at = done, now
            self.last_report = asyncio.run_coroutine_threadsafe(self._report(done, total, message), self._loop)


def in_thread(work: Callable[[Call], Reply], threads: Executor) -> Handler:
    """A thread cannot be stopped from outside, so long work must call `stop_if_cancelled` as it goes."""

    async def handle(request: Request) -> Reply:
        call = Call(request, asyncio.get_running_loop())
        try:
            reply = await asyncio.wrap_future(threads.submit(work, call))
            if call.last_report:
                await asyncio.wrap_future(call.last_report)
            return reply
        except asyncio.CancelledError:
            call.cancelled.set()
            raise

    return handle
