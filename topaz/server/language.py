"""The four language tools. Each hands its work to a thread, and the threads of checks and runs to a process."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import CONCURRENT_CHECKS, Limits
from topaz.sandbox.program import Program, program_files
from topaz.sandbox.supervisor import Call
from topaz.server import catalog
from topaz.server.arguments import CheckArguments, RunArguments
from topaz.server.envelopes import check_envelope, run_envelope
from topaz.server.tool import Offer, Reply, Request, ToolSet
from topaz.text import Json


class LanguageTools:
    def __init__(self, sandbox: Sandbox, limits: Limits) -> None:
        self._sandbox = sandbox
        self._limits = limits
        self._active_runs = 0
        self._checks = ThreadPoolExecutor(CONCURRENT_CHECKS, "topaz-check")
        self._runs = ThreadPoolExecutor(sandbox.run_slots, "topaz-run")
        self._manual = ThreadPoolExecutor(1, "topaz-manual")

    def offer(self) -> Offer:
        instructions = catalog.instructions(self._limits, self._sandbox.run_slots, self._sandbox.engine)
        return Offer(self.tool_set(), instructions, self.site_files)

    def tool_set(self) -> ToolSet:
        return [
            (catalog.SPEC, self._spec),
            (catalog.EXAMPLES, self._examples),
            (catalog.CHECK, self._check),
            (catalog.run_tool(self._limits, self._sandbox.run_slots), self._run),
        ]

    def program(self, arguments: Any) -> Program:
        return program_files(arguments["source"], arguments.get("files"))

    async def site_files(self) -> dict[str, str]:
        from topaz.manual import site_files

        return dict(await asyncio.wrap_future(self._manual.submit(site_files)))

    async def _spec(self, request: Request) -> Reply:
        from topaz.manual import spec

        return Reply(await asyncio.wrap_future(self._manual.submit(spec, request.arguments.get("section"))))

    async def _examples(self, request: Request) -> Reply:
        from topaz.manual import examples

        return Reply(await asyncio.wrap_future(self._manual.submit(examples, request.arguments["concept"])))

    async def _check(self, request: Request) -> Reply:
        arguments: CheckArguments = request.arguments
        files, profile = self.program(arguments), arguments.get("profile")
        envelope = partial(check_envelope, self._limits, self._sandbox.engine, profile, request.protocol_version)
        job = partial(self._sandbox.check, files, profile=profile, fix=arguments.get("fix", False), envelope=envelope)
        result = await self._cancellably(self._checks, job)
        return Reply(result, is_error=result["exit_status"] > 1)

    async def _run(self, request: Request) -> Reply:
        arguments: RunArguments = request.arguments
        slots = self._sandbox.run_slots
        envelope = partial(run_envelope, self._limits, self._sandbox.engine, slots)
        if self._active_runs >= slots:
            reason = f"all run slots ({slots}) are in use; call again when a run has ended"
            return Reply({"status": "busy", "warnings": [], "reason": reason, **envelope([])}, is_error=True)
        job = partial(
            self._sandbox.run,
            self.program(arguments),
            input_text=arguments.get("input", ""),
            args=arguments.get("args", ()),
            envelope=envelope,
        )
        # A cancelled run frees its slot at once. The next one still waits for its thread, and so for its worker's end.
        self._active_runs += 1
        try:
            result = await self._cancellably(self._runs, job)
        finally:
            self._active_runs -= 1
        return Reply(result, is_error=result["status"] != "completed")

    async def _cancellably(self, threads: ThreadPoolExecutor, job: Callable[[Call], Json]) -> Json:
        call = Call(self._limits)
        try:
            return await asyncio.wrap_future(threads.submit(job, call))
        except asyncio.CancelledError:
            call.cancel()
            raise
