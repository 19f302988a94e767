"""The one way to declare a set of tools that works on a folder.

    COUNT = Tool("count_files", "Count files", "Counts the files in scope.", Nothing, Count)

    def count_files(call: Call) -> Count:
        return {"files": len(workspace.scan().files)}

    offered = tool_set(workspace, [(COUNT, count_files)])

Each function runs in a thread, with arguments that have been checked, after `workspace.verify()`. It returns its
result, or a `Reply` if that is a list or an error. For anything that a client can cause, it raises `WorkspaceError`.
"""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from topaz.server.calls import Call, in_thread
from topaz.server.shapes import BadArguments
from topaz.server.tool import Reply, Resource, Tool, ToolSet
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.place import Workspace

Work = Callable[[Call], Mapping[str, object] | Reply]

_THREADS = 8
# The first scan competes for the interpreter, so it lets `initialize` and `tools/list` go first.
_FIRST_SCAN_AFTER_SECONDS = 0.5


def explain_by_code(error: Exception) -> Reply | None:
    """As text that starts with the error's code."""
    if isinstance(error, BadArguments):
        return Reply(f"invalid_argument: {error}", is_error=True)
    return Reply(f"{error}.", is_error=True) if isinstance(error, WorkspaceError) else None


def tool_set(
    workspace: Workspace,
    tools: Iterable[tuple[Tool, Work]],
    *,
    instructions: str = "",
    explain: Callable[[Exception], Reply | None] = explain_by_code,
    first_scan: Callable[[], object] | None = None,
    resources: Sequence[Resource] = (),
) -> ToolSet:
    """It returns at once, as it must: `initialize` is not answered before. `first_scan` starts a moment later."""

    def answer(work: Work, call: Call) -> Reply:
        workspace.verify()
        result = work(call)
        return result if isinstance(result, Reply) else Reply(result)

    def scan_ahead(scan: Callable[[], object]) -> None:
        with suppress(WorkspaceError):  # the first call that needs the scan meets it again, and reports it
            workspace.verify()
            scan()

    async def list_resources() -> Sequence[Resource]:
        return resources

    if first_scan:
        timer = threading.Timer(_FIRST_SCAN_AFTER_SECONDS, scan_ahead, [first_scan])
        timer.daemon = True
        timer.start()
    threads = ThreadPoolExecutor(_THREADS, "topaz-workspace")
    handlers = [(tool, in_thread(partial(answer, work), threads)) for tool, work in tools]
    return ToolSet(handlers, instructions, explain, list_resources)
