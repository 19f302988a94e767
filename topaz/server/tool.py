"""What a tool is, apart from the SDK. The server serves a list of these, so another tool set is a longer list."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from topaz.server.shapes import Shape
from topaz.text import Json

READ_ONLY = {"readOnlyHint": True, "destructiveHint": False, "idempotentHint": True, "openWorldHint": False}


class Request(NamedTuple):
    arguments: Any
    """They fit the tool's `arguments` shape."""
    protocol_version: str
    client: str = ""
    """`name (version)`, as the client calls itself. It proves nothing."""
    report_progress: Callable[[float, float | None, str | None], Coroutine[Any, Any, None]] | None = None
    """Takes the amount done, the total and a message. It does nothing unless the client asked for progress."""


class Reply(NamedTuple):
    result: Json | list[Any] | str
    """An object goes out as JSON text and as structured content, a list as JSON text alone, a string as it is."""
    is_error: bool = False
    remark: Json | None = None
    """For a list, which has no room for it: a second block of JSON text, such as that the list was cut."""


Handler = Callable[[Request], Awaitable[Reply]]
"""It must not block: the event loop also reads cancellations and answers every other request."""


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    title: str
    description: str
    arguments: Shape
    results: Shape | None
    """None for a tool whose results are not always objects."""
    annotations: Mapping[str, bool] = field(default_factory=lambda: READ_ONLY)
    refusal: Callable[[list[str]], Reply] | None = None
    """Makes the reply to bad arguments from the complaints, for a tool set that has its own form of error."""
    listed: bool = True
    """One that is left out of `tools/list` still gets its calls, so that it can say why it refuses them."""

    def listing(self) -> Json:
        """Its entry in `tools/list`."""
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.arguments.schema,
            **({"outputSchema": self.results.schema} if self.results else {}),
            "annotations": dict(self.annotations),
        }


ToolSet = list[tuple[Tool, Handler]]

Documents = Callable[[], Awaitable[Mapping[str, str]]]
"""Gives the text of each page of the manual, by its path."""


class Offer(NamedTuple):
    """All that one server serves."""

    tools: ToolSet
    instructions: str
    documents: Documents
    json_resources: Mapping[str, str] = {}
    """Further resources, by URI."""
