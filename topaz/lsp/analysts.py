"""The child processes that answer questions. One that is too slow, too large or dead is replaced."""

import json
from collections.abc import Mapping
from typing import Any

from topaz.lsp import MEMORY_BYTES
from topaz.sandbox import frames
from topaz.sandbox.child import Cause, Stopped, library_path, python_command
from topaz.sandbox.limits import MIB, Limits
from topaz.sandbox.supervisor import Allowance, Supervisor
from topaz.sandbox.waiting import wait_for_thread

_LARGEST_ANSWER = 64 * MIB
# One for diagnostics, and one so that a slow check does not hold up completion.
_MOST_CHILDREN = 2


class Unanswered(Exception):
    """The text is for the user."""


class Analysts:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        command = python_command("topaz.lsp.answers", library_path())
        self._supervisor = Supervisor(command, keep=_MOST_CHILDREN, most=_MOST_CHILDREN, reusable=True)

    def close(self) -> None:
        self._supervisor.close()

    async def ask(self, job: Mapping[str, object]) -> Any:
        allowance = Allowance(self._limits)
        try:
            answer = await wait_for_thread(lambda: self._ask(job, allowance), allowance.cancel)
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
