"""The `project` tools, which test and navigate the Topaz code in a workspace. They write nothing."""

import threading

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.server.calls import Call
from topaz.server.tool import Tool, ToolSet
from topaz.text import Json
from topaz.workspace import tool_sets
from topaz.workspace.place import Workspace
from topaz.workspace.project import catalog


def tool_set(workspace: Workspace, sandbox: Sandbox, limits: Limits) -> ToolSet:
    """The tools' code is loaded at their first call. It brings in the parser, which would delay the handshake."""
    # One suite at a time, so that tests never hold more than one of the run slots.
    one_suite = threading.Lock()

    def test(call: Call) -> Json:
        from topaz.workspace.project.testing import TestCall

        with one_suite:
            return TestCall(workspace, sandbox, limits, call).result()

    def symbols(call: Call) -> Json:
        from topaz.workspace.project.symbols import Symbols

        return Symbols(workspace, sandbox, limits).answer(call)

    tools: list[tuple[Tool, tool_sets.Work]] = [(catalog.test_tool(limits), test), (catalog.SYMBOLS, symbols)]
    return tool_sets.tool_set(workspace, tools, instructions=catalog.INSTRUCTIONS)
