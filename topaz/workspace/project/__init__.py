"""The `project` tools, which test and navigate the Topaz code in a workspace. They write nothing."""

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.server.tool import Tool, ToolSet
from topaz.workspace import tool_sets
from topaz.workspace.place import Workspace
from topaz.workspace.project import catalog
from topaz.workspace.project.symbols import Symbols
from topaz.workspace.project.testing import Testing


def tool_set(workspace: Workspace, sandbox: Sandbox, limits: Limits) -> ToolSet:
    tools: list[tuple[Tool, tool_sets.Work]] = [
        (catalog.test_tool(limits), Testing(workspace, sandbox, limits).answer),
        (catalog.SYMBOLS, Symbols(workspace, sandbox, limits).answer),
    ]
    return tool_sets.tool_set(workspace, tools, instructions=catalog.INSTRUCTIONS)
