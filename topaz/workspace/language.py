"""`topaz_check` and `topaz_run` as they are with a workspace: either takes `path` in place of `source`."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, NotRequired, get_type_hints

from pydantic import Field
from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.packages.text_files import MAX_SOURCE_BYTES
from topaz.sandbox.child import Cause, Stopped
from topaz.sandbox.jobs import Sandbox, stopped_check
from topaz.sandbox.limits import Limits
from topaz.sandbox.messages import CheckOutcome
from topaz.sandbox.sources import Sources
from topaz.sandbox.supervisor import Allowance
from topaz.server.arguments import CheckArguments
from topaz.server.language import LanguageTools, SizeOf
from topaz.server.tool import Reply, Tool, ToolSet, explain_bad_arguments
from topaz.workspace.disk.paths import is_topaz
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.place import Workspace
from topaz.workspace.review.checking import project
from topaz.workspace.tool_sets import explain_by_code

_PATHS = {
    "topaz_check": "a .tpz file, or a folder to check every file of (`.` for all),",
    "topaz_run": "a .tpz file",
}


class WorkspaceLanguageTools(LanguageTools):
    def __init__(self, workspace: Workspace, sandbox: Sandbox, limits: Limits) -> None:
        super().__init__(sandbox, limits)
        self._workspace = workspace

    def tool_set(self) -> ToolSet:
        plain = super().tool_set()
        tools = [(_with_path(tool) if tool.name in _PATHS else tool, handler) for tool, handler in plain.tools]
        return plain._replace(tools=tools, explain=_explain)

    def sources(self, arguments: Any) -> Sources:
        path = self._path_in(arguments)
        if path is None:
            return super().sources(arguments)
        path = self._workspace.admit(path)
        if not is_topaz(path):
            raise WorkspaceError("unsupported_format", f"{path!r} is not a .tpz file")
        entry = self._workspace.read(path, MAX_SOURCE_BYTES).path
        return project(self._workspace, entry, {}, arguments.get("files", {}))

    def check(self, arguments: CheckArguments, allowance: Allowance, size_of: SizeOf) -> CheckOutcome:
        path = self._path_in(arguments)
        if path is None or is_topaz(path):
            return super().check(arguments, allowance, size_of)
        if arguments.get("files"):
            raise WorkspaceError("invalid_argument", "`files` are modules of one program, so `path` must be its file")
        from topaz.workspace.project.checking import check_folder

        check_one = partial(self.check_sources, arguments, allowance, size_of)
        outcome = check_folder(self._workspace, path, allowance, check_one)
        fits = size_of(outcome) <= allowance.limits.output_bytes
        return outcome if fits else stopped_check(Stopped(Cause.OUTPUT), allowance.limits)

    def _path_in(self, arguments: Any) -> str | None:
        if ("path" in arguments) == ("source" in arguments):
            raise WorkspaceError("invalid_argument", "give either `source` or `path`, and not both")
        if "source" in arguments:
            return None
        self._workspace.verify()
        path: str = arguments["path"]
        return path.removeprefix("./") or "."

    def source_bytes(self, arguments: Any) -> int:
        return MAX_SOURCE_BYTES if "path" in arguments else super().source_bytes(arguments)


def _explain(error: Exception) -> Reply | None:
    return explain_bad_arguments(error) or explain_by_code(error)


def _with_path(tool: Tool) -> Tool:
    description = (
        f"In place of `source`: {_PATHS[tool.name]} in the workspace, as a relative path. Imports start from the "
        "package that holds a file, or else from the workspace. No file is ever changed."
    )
    fields = get_type_hints(tool.arguments, include_extras=True)
    optional: Any = NotRequired
    path = Annotated[str, Field(description=description)]
    make: Any = TypedDict
    arguments = make("WithPath", {"source": optional[fields.pop("source")], "path": optional[path], **fields})
    return replace(tool, arguments=arguments)
