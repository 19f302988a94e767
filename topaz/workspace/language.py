"""`topaz_check` and `topaz_run` as they are with a workspace: either takes `path` in place of `source`."""

import asyncio
from dataclasses import replace
from typing import Annotated, Any, NotRequired, get_type_hints

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.packages.text_files import MAX_FILE_BYTES
from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.sandbox.program import Program
from topaz.server.arguments import CheckArguments, RunArguments
from topaz.server.language import LanguageTools
from topaz.server.shapes import Shape
from topaz.server.tool import Handler, Reply, Request, ToolSet
from topaz.workspace.disk.paths import is_topaz
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.place import Workspace
from topaz.workspace.review.checking import project

_ARGUMENTS = {"topaz_check": CheckArguments, "topaz_run": RunArguments}
_Path = Annotated[
    str,
    Field(
        description="In place of `source`: a .tpz file in the workspace, as a relative path. Imports start from the "
        "package that holds it, or else from the workspace. The file is never changed."
    ),
]


class WorkspaceLanguageTools(LanguageTools):
    def __init__(self, workspace: Workspace, sandbox: Sandbox, limits: Limits) -> None:
        super().__init__(sandbox, limits)
        self._workspace = workspace

    def tool_set(self) -> ToolSet:
        return [
            (replace(tool, arguments=_with_path(_ARGUMENTS[tool.name])), self._taking_path(handler))
            if tool.name in _ARGUMENTS
            else (tool, handler)
            for tool, handler in super().tool_set()
        ]

    def program(self, arguments: Any) -> Program:
        if "path" in arguments:
            return project(self._workspace, arguments["path"], {}, arguments.get("files", {}))
        return super().program(arguments)

    def _taking_path(self, handler: Handler) -> Handler:
        async def handle(request: Request) -> Reply:
            arguments = request.arguments
            if ("path" in arguments) == ("source" in arguments):
                return Reply("invalid_argument: give either `source` or `path`, and not both.", is_error=True)
            if "source" in arguments:
                return await handler(request)
            try:
                path = await asyncio.to_thread(self._admit, arguments["path"])
            except WorkspaceError as error:
                return Reply(f"{error}.", is_error=True)
            reply = await handler(request._replace(arguments=arguments | {"path": path}))
            if isinstance(reply.result, dict) and "resource_profile" in reply.result:
                reply.result["resource_profile"]["source_byte_limit"] = MAX_FILE_BYTES
            return reply

        return handle

    def _admit(self, path: str) -> str:
        self._workspace.verify()
        path = self._workspace.policy.admit(path)
        if not is_topaz(path):
            raise WorkspaceError("unsupported_format", f"{path!r} is not a .tpz file")
        return self._workspace.read(path, MAX_FILE_BYTES).path


def _with_path(arguments: type) -> Shape:
    fields = get_type_hints(arguments, include_extras=True)
    optional: Any = NotRequired
    fields = {"source": optional[fields.pop("source")], "path": optional[_Path], **fields}
    make: Any = TypedDict
    return Shape(with_config(ConfigDict(extra="forbid"))(make(arguments.__name__, fields)))
