"""What a tool and a set of tools are, apart from the SDK. The server serves a list of `ToolSet`s.

A set declares each tool's arguments and result as `TypedDict`s, and gives a handler for it. The server does the rest,
in the same way for every set: it publishes the schemas, holds each call to the rule for arguments (`shapes`), and asks
the set to word whatever was raised. `workspace/tool_sets.py` builds on this for the sets that use a folder.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from topaz.server.calls import Call
from topaz.server.shapes import BadArguments, Shape
from topaz.text import Json

READ_ONLY = {"readOnlyHint": True, "destructiveHint": False, "idempotentHint": True, "openWorldHint": False}


class Reply(NamedTuple):
    result: Mapping[str, Any] | list[Any] | str
    """An object goes out as JSON text and as structured content, a list as JSON text alone, a string as it is."""
    is_error: bool = False
    remark: Json | None = None
    """For a list, which has no room for it: a second block of JSON text, such as that the list was cut."""


Handler = Callable[[Call], Awaitable[Reply]]
"""It must not block, because the event loop also answers every other request. `calls.in_thread` makes one."""


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    title: str
    description: str
    arguments: type
    """A `TypedDict`."""
    results: type | None
    """A `TypedDict`, or None for a tool whose results are not always objects."""
    annotations: Mapping[str, bool] = field(default_factory=lambda: READ_ONLY)
    withheld: Reply | None = None
    """If the server's settings rule the tool out: it is then not listed, and this answers every call of it."""

    def listing(self) -> Json:
        """Its entry in `tools/list`."""
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": Shape.of_arguments(self.arguments).schema,
            **({"outputSchema": Shape.of_result(self.results).schema} if self.results else {}),
            "annotations": dict(self.annotations),
        }


class Resource(NamedTuple):
    uri: str
    name: str
    media_type: str
    text: str


def explain_bad_arguments(error: Exception) -> Reply | None:
    if isinstance(error, BadArguments):
        return Reply("\n".join([f"Bad arguments for {error.tool}.", *error.complaints]), is_error=True)
    return None


class ToolSet(NamedTuple):
    tools: Sequence[tuple[Tool, Handler]]
    instructions: str = ""
    """Those of all the sets that are served are joined, and must stay within 2,048 bytes together."""
    explain: Callable[[Exception], Reply | None] = explain_bad_arguments
    """The reply to `BadArguments`, or to what a handler raised. None means that it is a bug of ours."""
    resources: Callable[[], Awaitable[Sequence[Resource]]] | None = None
