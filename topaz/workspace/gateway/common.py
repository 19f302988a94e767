"""What several of the gateway's tools need: paging, and the way from a client's path or id to a file."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from topaz.text import Json
from topaz.workspace.disk import paths
from topaz.workspace.disk.files import Content, stale
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import objects
from topaz.workspace.formats.fitting import ENVELOPE_CHARS, RESULT_CHARS, first_that_fit, size_of
from topaz.workspace.gateway.arguments import DEFAULT_LIMIT
from topaz.workspace.place import Workspace

_T = TypeVar("_T")

_ATTEMPTS = 3
_REMARK_CHARS = RESULT_CHARS // 4


def page(
    found: Sequence[_T],
    arguments: Json,
    describe: Callable[[_T], Json],
    about: Json,
    name: str = "items",
    default_limit: int = DEFAULT_LIMIT,
) -> Json:
    """`about` is the rest of the result. Without a `limit`, the page also ends where the result is full."""
    start = arguments.get("offset", 0)
    items = map(describe, found[start : start + arguments.get("limit", default_limit)])
    shown = list(items) if "limit" in arguments else first_that_fit(items, room_beside(about))
    end = start + len(shown)
    return about | {"total": len(found), "nextOffset": end if end < len(found) else None, name: shown}


def room_beside(about: Json) -> int:
    return RESULT_CHARS - ENVELOPE_CHARS - size_of(about)


def completeness(errors: dict[str, WorkspaceError], skipped: Sequence[str] = ()) -> Json:
    """What could not be read, and the folders that were left out for their names."""
    named = first_that_fit(({"path": path, "error": str(errors[path])} for path in sorted(errors)), _REMARK_CHARS)
    about: Json = {"complete": not errors, "errors": named}
    if len(named) < len(errors):
        about["errorsTotal"] = len(errors)
    if skipped:
        about |= {"skippedFolders": first_that_fit(sorted(skipped), _REMARK_CHARS), "skippedTotal": len(skipped)}
    return about


def revision(workspace: Workspace, file_id: str, path: str, sha256: str) -> Json:
    return {"workspaceId": workspace.id, "fileId": file_id, "path": path, "sha256": sha256}


def is_visible(workspace: Workspace, path: str) -> bool:
    """For a path that a scan found or the store holds."""
    return not path.startswith(".") and workspace.policy.covers(path)


def admit(workspace: Workspace, given: str) -> str:
    """A decomposed spelling finds a file that exists, but no new file is given one."""
    path = workspace.admit(paths.portable(given))
    if path.rpartition("/")[2] != given.rpartition("/")[2] and workspace.files.stamp(path) is None:
        raise paths.invalid(given, "it is not in Unicode normalisation form C")
    return path


def admit_markdown(workspace: Workspace, given: str) -> str:
    path = admit(workspace, given)
    if not paths.is_markdown(path):
        message = f"{path!r} is not Markdown; other files go through tano_read_file and tano_propose_changes"
        raise WorkspaceError("unsupported_format", message)
    return path


def read_by_id(workspace: Workspace, file_id: str) -> Content:
    """An ordinary file in scope, or the record of an object whose type is allowed."""
    for attempt in range(_ATTEMPTS):
        snapshot, seen = workspace.identities.locate(file_id)
        if seen is None:
            last_path = snapshot.last_path(file_id)
            if last_path and "/." not in last_path and is_visible(workspace, last_path):
                workspace.files.stamp(last_path)  # says so if a link has taken its place
            raise WorkspaceError("not_found", f"no file has the id {file_id}")
        is_record = objects.is_record(seen.path)
        if not (is_record or is_visible(workspace, seen.path)):
            raise WorkspaceError("out_of_scope", f"the file {file_id} is hidden or outside the allowed folders")
        try:
            content = workspace.files.read(seen.path)
        except WorkspaceError as error:
            if error.code != "not_found" or attempt == _ATTEMPTS - 1:
                raise
            continue
        # Between the scan and the read, another file may have been moved to the path.
        if content.stamp.inode == seen.stamp.inode:
            if is_record:
                read_allowed_object(workspace, content)
            return content
    raise stale(file_id)


def read_allowed_object(workspace: Workspace, content: Content) -> Json:
    """The type is asked about first, so that no complaint quotes a record that is out of scope."""
    if (claimed := objects.claimed_type(content.text)) is not None:
        workspace.policy.admit_type(claimed)
    return objects.read_object(content.text, content.path)
