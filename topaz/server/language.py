"""The four language tools. Each hands its work to a thread, and the threads of checks and runs to a process."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import CONCURRENT_CHECKS, Limits
from topaz.sandbox.messages import CheckOutcome, RunOutcome
from topaz.sandbox.output import json_bytes
from topaz.sandbox.sources import ENTRY, Sources
from topaz.sandbox.supervisor import Allowance
from topaz.server import catalog
from topaz.server.arguments import SOURCE_BYTES, CheckArguments, ProgramArguments, RunArguments
from topaz.server.calls import Call, in_thread
from topaz.server.envelopes import Envelopes
from topaz.server.results import CheckResult, RunResult
from topaz.server.tool import Reply, Resource, ToolSet

_RESOURCE_BASE = "topaz://manual/"
_MEDIA_TYPES = {"md": "text/markdown", "json": "application/json"}


class Subject(NamedTuple):
    """What a call asks to have checked or run, and the bounds on that."""

    sources: Sources
    limits: Limits
    source_bytes: int
    """The limit on one file."""


class LanguageTools:
    def __init__(self, sandbox: Sandbox, limits: Limits) -> None:
        self._sandbox = sandbox
        self._limits = limits
        self._active_runs = 0
        self._checks = ThreadPoolExecutor(CONCURRENT_CHECKS, "topaz-check")
        self._runs = ThreadPoolExecutor(sandbox.run_slots, "topaz-run")
        self._manual = ThreadPoolExecutor(1, "topaz-manual")

    def tool_set(self) -> ToolSet:
        slots = self._sandbox.run_slots
        tools = [
            (catalog.SPEC, in_thread(_spec, self._manual)),
            (catalog.EXAMPLES, in_thread(_examples, self._manual)),
            (catalog.CHECK, in_thread(self._check, self._checks)),
            (catalog.run_tool(self._limits), self._run_unless_busy),
        ]
        instructions = catalog.instructions(self._limits, slots, self._sandbox.engine)
        return ToolSet(tools, instructions, resources=self._resources)

    def subject(self, arguments: ProgramArguments, *, may_be_folder: bool = False) -> Subject:
        """It may block."""
        return Subject({**arguments.get("files", {}), ENTRY: arguments["source"]}, self._limits, SOURCE_BYTES)

    def _check(self, call: Call) -> Reply:
        arguments: CheckArguments = call.arguments
        sources, limits, source_bytes = self.subject(arguments, may_be_folder=True)
        allowance, envelopes = call.allowance(limits), self._envelopes(limits, source_bytes)

        def result_of(outcome: CheckOutcome) -> CheckResult:
            return envelopes.around_check(outcome, allowance.isolation, arguments.get("profile"), call.protocol_version)

        outcome = self._sandbox.check(
            sources,
            allowance,
            profile=arguments.get("profile"),
            portable=arguments.get("portable", False),
            fix=arguments.get("fix", False),
            size_of=lambda outcome: json_bytes(result_of(outcome)),
        )
        return Reply(result_of(outcome), is_error=outcome["exit_status"] > 1)

    async def _run_unless_busy(self, call: Call) -> Reply:
        """Slots are counted on the event loop, so that of two calls it is the later that is refused."""
        slots = self._sandbox.run_slots
        if self._active_runs >= slots:
            reason = f"all run slots ({slots}) are in use; call again when a run has ended"
            busy: RunOutcome = {"status": "busy", "warnings": [], "reason": reason}
            envelopes = self._envelopes(self._limits, SOURCE_BYTES)
            return Reply(envelopes.around_run(busy, Allowance(self._limits)), is_error=True)
        # A cancelled run frees its slot at once. The next one still waits for its thread, and so for its worker's end.
        self._active_runs += 1
        try:
            return await in_thread(self._run, self._runs)(call)
        finally:
            self._active_runs -= 1

    def _run(self, call: Call) -> Reply:
        arguments: RunArguments = call.arguments
        sources, limits, source_bytes = self.subject(arguments)
        allowance, envelopes = call.allowance(limits), self._envelopes(limits, source_bytes)

        def result_of(outcome: RunOutcome) -> RunResult:
            return envelopes.around_run(outcome, allowance)

        outcome = self._sandbox.run(
            sources,
            allowance,
            input_text=arguments.get("input", ""),
            args=arguments.get("args", ()),
            fix=arguments.get("fix", False),
            size_of=lambda outcome: json_bytes(result_of(outcome)),
        )
        return Reply(result_of(outcome), is_error=outcome["status"] != "completed")

    def _envelopes(self, limits: Limits, source_bytes: int) -> Envelopes:
        return Envelopes(limits, self._sandbox.engine, self._sandbox.run_slots, source_bytes)

    async def _resources(self) -> Sequence[Resource]:
        return await asyncio.wrap_future(self._manual.submit(_site_files))


def _spec(call: Call) -> Reply:
    from topaz.manual import spec

    return Reply(spec(call.arguments.get("section")))


def _examples(call: Call) -> Reply:
    from topaz.manual import examples

    return Reply(examples(call.arguments["concept"]))


def _site_files() -> list[Resource]:
    from topaz.manual import site_files

    return [
        Resource(_RESOURCE_BASE + path, path, _MEDIA_TYPES.get(path.rpartition(".")[2], "text/plain"), text)
        for path, text in dict(site_files()).items()
    ]
