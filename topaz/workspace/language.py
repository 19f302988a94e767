"""`topaz_check` and `topaz_run` as they are with a workspace: either takes `path` in place of `source`."""

import posixpath
from dataclasses import replace
from typing import Annotated, Any, NotRequired, get_type_hints

from pydantic import Field
from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.packages import VENDOR_FOLDER
from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.sandbox.sources import ENTRY, Project
from topaz.server.language import LanguageTools, Subject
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

    def subject(self, arguments: Any, *, may_be_folder: bool = False) -> Subject:
        if ("path" in arguments) == ("source" in arguments):
            raise WorkspaceError("invalid_argument", "give either `source` or `path`, and not both")
        if "source" in arguments:
            return super().subject(arguments)
        # Not at launch, since it brings in the parser.
        from topaz.packages.text_files import MAX_SOURCE_BYTES

        self._workspace.verify()
        path, beside = arguments["path"].removeprefix("./"), arguments.get("files", {})
        if may_be_folder and not is_topaz(path):
            if beside:
                raise WorkspaceError("invalid_argument", "`files` are modules of one program, so `path` must be a file")
            return Subject(*self._folder(path), MAX_SOURCE_BYTES)
        if not is_topaz(path := self._workspace.admit(path)):
            raise WorkspaceError("unsupported_format", f"{path!r} is not a .tpz file")
        entry = self._workspace.read(path, MAX_SOURCE_BYTES).path
        return Subject(project(self._workspace, entry, {}, beside), self._limits, MAX_SOURCE_BYTES)

    def _folder(self, path: str) -> tuple[Project, Limits]:
        from topaz.workspace.project.common import Deadline, Listing

        listing = Listing(self._workspace)
        folder = listing.place(path)
        under = [file for file in listing.sources if file.startswith(folder)]
        own = [file for file in under if VENDOR_FOLDER not in file.removeprefix(folder).split("/")]
        if not own:
            raise WorkspaceError("not_found", f"there is no .tpz file at or under {folder or '.'!r}")
        # With a source out of reach, or a folder that may hold one, `clean` would not be true.
        for place, problem in listing.unreadable.items():
            if f"{place}/".startswith(folder) and (is_topaz(place) or not posixpath.splitext(place)[1]):
                raise problem
        likely_entries_first = sorted(own, key=lambda file: (file.rpartition("/")[2] != ENTRY, file.count("/")))
        sources = project(self._workspace, "", {}, {})._replace(every_file=tuple(likely_entries_first))
        return sources, self._limits.with_seconds(Deadline(self._limits).seconds)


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
