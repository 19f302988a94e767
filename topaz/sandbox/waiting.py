"""The one bridge from an event loop to blocking work."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

T = TypeVar("T")


async def wait_for_thread(work: Callable[[], T], cancel: Callable[[], None], threads: Executor | None = None) -> T:
    """A thread cannot be stopped from outside, so if the wait is cancelled, `cancel` tells the work to stop itself."""
    try:
        return await asyncio.get_running_loop().run_in_executor(threads, work)
    except asyncio.CancelledError:
        cancel()
        raise
