"""A child process that answers questions. One that is too slow, too large or dead is replaced."""

import asyncio
import json
from collections.abc import Callable, Mapping
from typing import Any

from topaz.lsp import MEMORY_BYTES
from topaz.sandbox import frames
from topaz.sandbox.child import Cause, Stopped, library_path, python_command
from topaz.sandbox.limits import MIB, Limits
from topaz.sandbox.supervisor import Allowance, Supervisor
from topaz.sandbox.waiting import wait_for_thread

_LARGEST_ANSWER = 64 * MIB
# The child keeps its latest analyses, so it may stay much larger than one that keeps nothing.
_BLOATED_BYTES = 512 * MIB
# Editors cancel a hover whenever the mouse moves. The next one needs the same analysis, so it gets time to finish.
_CANCEL_DELAY_SECONDS = 2.0


class Unanswered(Exception):
    """The text is for the user."""


class Outdated(Exception):
    """The document changed while the question waited for its turn."""


class Analyst:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        command = python_command("topaz.lsp.answers", library_path())
        self._supervisor = Supervisor(command, keep=1, most=1, reusable=True, bloated_bytes=_BLOATED_BYTES)
        self._turn = asyncio.Lock()

    def close(self) -> None:
        self._supervisor.close()

    async def ask(self, job: Mapping[str, object], is_still_wanted: Callable[[], bool]) -> Any:
        allowance = Allowance(self._limits)

        def cancel_soon() -> None:
            asyncio.get_running_loop().call_later(_CANCEL_DELAY_SECONDS, allowance.cancel)

        async with self._turn:
            if not is_still_wanted():
                raise Outdated
            try:
                answer = await wait_for_thread(lambda: self._ask(job, allowance), cancel_soon)
            except Stopped as stop:
                raise Unanswered(self._reason(stop)) from None
        if "refusal" in answer:
            raise Unanswered(answer["refusal"])
        return answer["result"]

    def _ask(self, job: Mapping[str, object], allowance: Allowance) -> Any:
        with self._supervisor.lend(job, allowance, MEMORY_BYTES) as child:
            return json.loads(child.expect(frames.REPORT, _LARGEST_ANSWER))

    def _reason(self, stop: Stopped) -> str:
        if stop.cause is Cause.TIME:
            return f"the analysis was stopped after {self._limits.seconds:g} seconds; `topaz lsp --timeout` allows more"
        if stop.cause is Cause.MEMORY:
            return f"the analysis was stopped at {MEMORY_BYTES // MIB} MiB of memory"
        return f"the analysis ended without an answer: {stop.detail or stop.cause.name.lower()}"
