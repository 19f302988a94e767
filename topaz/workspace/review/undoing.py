"""Works out the changes that take back accepted proposals and direct writes. Nothing here writes a file."""

from collections.abc import Sequence
from typing import NamedTuple

from topaz.workspace.disk.files import Content, encode, sha256
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.place import Workspace
from topaz.workspace.review import locating
from topaz.workspace.review.merging import merge
from topaz.workspace.store.activity import Write
from topaz.workspace.store.changes import Change
from topaz.workspace.store.proposals import Proposal


class Undoing(NamedTuple):
    changes: list[Change]
    gone: list[str]
    """The paths of files that no longer exist, and so have nothing to take back."""


def plan(workspace: Workspace, made: Sequence[Proposal | Write]) -> Undoing:
    """Takes them back from the last to the first. If any cannot be, it raises."""
    undoing = Undoing([], [])
    planned: dict[str, Content] = {}  # by its path now, each file as the changes so far will leave it
    for it in reversed(made):
        write, before, after = _as_write(workspace, it)
        if write.kind == "delete":
            undoing.changes.append(Change.create(write.path, before or "")._replace(undoes=it.id))
            continue
        try:
            found = locating.of_same_kind(locating.by_write(workspace, write), write.path)
        except WorkspaceError as error:
            if error.code != "not_found" or len(made) == 1:
                raise
            undoing.gone.append(write.path)
            continue
        current = planned.get(found.path, found)
        if change := _taking_back(write, before or "", after, current):
            undoing.changes.append(change._replace(undoes=it.id, leaves_folder=write.made_folder))
            data = current.data if change.text is None else encode(change.text)
            planned[found.path] = current._replace(path=change.path, data=data, sha256=sha256(data))
    return undoing


def _taking_back(write: Write, before: str, after: str, current: Content) -> Change | None:
    """None if the file is already as it was."""
    if write.moved_from:
        return None if current.path == write.moved_from else Change.move(current.path, write.moved_from, current.sha256)
    if write.kind == "create":
        if current.sha256 != write.after_hash:
            message = (
                f"{current.path!r} has changed since it was created, so it stays; undo those changes, or delete it"
            )
            raise WorkspaceError("conflict", message)
        return Change.delete(current.path, current.sha256)
    # A merge would keep a top-level key that the change gave an object.
    text = before if current.text == after else merge(current.path, after, before, current.text, undoing=True)
    return None if text == current.text else Change.edit(current.path, text, current.sha256)


def _as_write(workspace: Workspace, made: Proposal | Write) -> tuple[Write, str | None, str]:
    """With the file's text before and after it."""
    if isinstance(made, Write):
        return made, *workspace.activity.texts(made)
    receipt = made.applied or {}
    write = Write(
        id=made.id,
        operation_id=made.operation_id,
        path=made.outline.path,
        moved_from=None,
        before_hash=made.base_hash,
        after_hash=receipt["hash"],
        client="",
        reason=made.reason,
        undoes=None,
        created_at=made.decided_at or 0,
        file_id=receipt["fileId"],
        made_folder=receipt.get("madeFolder", ""),
    )
    return write, receipt["before"], receipt["after"]
