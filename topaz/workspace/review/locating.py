"""Finds the file that a proposal or a write was about, wherever it is now. A path alone does not prove which it is."""

from topaz.workspace.disk.files import Content
from topaz.workspace.disk.paths import is_markdown, is_table, is_topaz
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import objects
from topaz.workspace.place import Workspace
from topaz.workspace.store.activity import Write


def by_id(workspace: Workspace, file_id: str | None, path: str) -> Content:
    """`path` is where the file was."""
    if file_id is None:
        return workspace.files.read(path)
    _, seen = workspace.identities.locate(file_id)
    if seen is None:
        workspace.files.stamp(path)  # says so if a link has taken its place
        raise _gone(path)
    return workspace.files.read(seen.path)


def by_write(workspace: Workspace, write: Write) -> Content:
    """Where files have no ids: the same file on disk, or else what an editor has saved in its place."""
    if write.file_id:
        if workspace.identities.locate(write.file_id)[1] is None:
            # A file that one undo removed and another brought back has a new id.
            for later in workspace.activity.arrivals_after(write):
                removal = workspace.activity.find(later.undoes or "")
                if removal and removal.kind == "delete" and removal.file_id == write.file_id:
                    return by_write(workspace, later)
        return by_id(workspace, write.file_id, write.path)
    if path := _with_native_key(workspace, write):
        return workspace.files.read(path)
    path = write.path
    for later in workspace.activity.arrivals_after(write):
        if later.moved_from == path:
            path = later.path
        elif later.path == path and not later.undoes:  # the path was free, so what is there now is another file
            raise _gone(write.path)
    return workspace.files.read(path)


def of_same_kind(current: Content, path: str) -> Content:
    """An id also follows a file to a name that no edit may have, such as an editor's backup `a.md~`."""
    if _kind(current.path) != _kind(path):
        raise WorkspaceError("conflict", f"{path!r} has become {current.path!r}, another kind of file")
    return current


def _with_native_key(workspace: Workspace, write: Write) -> str | None:
    files = workspace.files
    if write.native_key is None:
        return None
    if files.native_key(write.path) == write.native_key:
        return write.path
    inode, _, birth = write.native_key.partition(" ")
    for path, stamp in files.scan().files.items():
        is_same = stamp.inode == int(inode) and files.native_key(path) == write.native_key
        # With no birth to go by, a reused inode is told from a move by the text, which a move keeps.
        if is_same and _kind(path) == _kind(write.path) and (birth or files.hash(path).sha256 == write.after_hash):
            return path
    return None


def _kind(path: str) -> tuple[bool, ...]:
    return path.startswith("."), objects.is_record(path), is_table(path), is_markdown(path), is_topaz(path)


def _gone(path: str) -> WorkspaceError:
    return WorkspaceError("not_found", f"the file that was at {path!r} has been deleted or has left the workspace")
