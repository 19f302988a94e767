"""The workspace side of `topaz mcp serve`."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from topaz.cli.output import ToolError
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.policy import policy_from_flags

if TYPE_CHECKING:
    from topaz.sandbox.jobs import Sandbox
    from topaz.sandbox.limits import Limits


def prepare_server(options: argparse.Namespace, sets: list[str]) -> "Callable[[Sandbox, Limits], None]":
    """Refuses bad flags before any process has been started, and returns what serves."""
    from topaz.workspace import serving

    with _as_tool_error():
        policy = policy_from_flags(options.access, options.directory or (), options.object_type or ())
        workspace = serving.open_workspace(options.workspace, options.data_dir, policy, sets)

    def serve_workspace(sandbox: "Sandbox", limits: "Limits") -> None:
        from topaz.server.serving import serve

        with _as_tool_error():
            serve(sandbox, limits, partial(serving.gather, workspace, sets), serving.LINE_BYTES)

    return serve_workspace


@contextmanager
def _as_tool_error() -> Iterator[None]:
    try:
        yield
    except WorkspaceError as error:
        raise ToolError(str(error)) from None
