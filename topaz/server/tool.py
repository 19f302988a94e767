"""What a tool is, apart from the SDK. The server serves a list of these, so another tool set is a longer list."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from topaz.server.shapes import Json, Shape

READ_ONLY = {"readOnlyHint": True, "destructiveHint": False, "idempotentHint": True, "openWorldHint": False}


class Request(NamedTuple):
    arguments: Any
    """They fit the tool's `arguments` shape."""
    protocol_version: str


class Reply(NamedTuple):
    result: Json
    is_error: bool = False


Handler = Callable[[Request], Awaitable[Reply]]
"""It must not block: the event loop also reads cancellations and answers every other request."""


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    title: str
    description: str
    arguments: Shape
    results: Shape
    annotations: Mapping[str, bool] = field(default_factory=lambda: READ_ONLY)

    def listing(self) -> Json:
        """Its entry in `tools/list`."""
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.arguments.schema,
            "outputSchema": self.results.schema,
            "annotations": dict(self.annotations),
        }


ToolSet = list[tuple[Tool, Handler]]
