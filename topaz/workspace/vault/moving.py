"""`move_note`: the edits of every file whose links would break, and then the move, as one operation."""

import posixpath

from topaz.text import Json, counted
from topaz.workspace.disk import paths
from topaz.workspace.disk.files import encode, sha256
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.fitting import first_that_fit
from topaz.workspace.place import Workspace
from topaz.workspace.store.changes import Change
from topaz.workspace.vault.index import Index, Snapshot, problem_fields
from topaz.workspace.vault.naming import find_note, new_path
from topaz.workspace.vault.paging import room_beside
from topaz.workspace.vault.references import is_canvas
from topaz.workspace.vault.relinking import Relinking


def move_note(index: Index, client: str, note: str, to: str) -> Json:
    workspace = index.workspace
    with workspace.store.writing():
        old, new, unaffected = index.ask(lambda snapshot: _survey(workspace, snapshot, note, to), afresh=True)
        if new == old:
            return {"status": "unchanged", "path": old, "updated": []}
        _require_no_half_made_move(workspace, old)
        workspace.files.require_free(new, make_folders=True, moving=old)
        moved = workspace.read(old)
        edits, problems = _edits(workspace, old, new, unaffected)
        own_text = next((edit.text for edit in edits if edit.path == old), None)
        move = Change.move(old, new, moved.sha256 if own_text is None else sha256(encode(own_text)))
        saved = workspace.save_all([*edits, move], client=client, reason=f"move_note: {old} to {new}")[-1]
    result = {"status": saved.status, "path": saved.path, "activity_id": saved.operation_id} | problem_fields(problems)
    updated = first_that_fit((new if edit.path == old else edit.path for edit in edits), room_beside(result))
    return (
        result | ({"truncated": True, "total": len(edits)} if len(updated) < len(edits) else {}) | {"updated": updated}
    )


def _survey(workspace: Workspace, snapshot: Snapshot, note: str, to: str) -> tuple[str, str, set[str]]:
    """The two paths, and the notes that the index knows to have no link with either name."""
    old, folder = find_note(workspace, snapshot, note), to.strip().removesuffix("/")
    if to.strip().endswith("/") or any(path.startswith(folder + "/") for path in snapshot.files):
        to = posixpath.join(folder, posixpath.basename(old))
    new = new_path(workspace, to)
    linking = {source for path in (old, new) for source, _ in snapshot.mentions(path)}
    return old, new, snapshot.notes.keys() - linking - {old}


def _require_no_half_made_move(workspace: Workspace, path: str) -> None:
    """Links that a killed move has rewritten lead nowhere yet, so another move would miss them or shift them twice."""
    for move in workspace.activity.unfinished_moves(path):
        for edit in workspace.activity.of_operation(move.operation_id):
            now = workspace.files.read_if_present(edit.path) if edit.kind == "edit" else None
            if now and now.sha256 == edit.after_hash:
                message = (
                    f"a move of {path!r} was interrupted after some links had been rewritten; "
                    f"the user must first run `topaz workspace undo {move.operation_id}`"
                )
                raise WorkspaceError("write_uncertain", message)


def _edits(workspace: Workspace, old: str, new: str, unaffected: set[str]) -> tuple[list[Change], list[str]]:
    """With what could not be read. It looks past the scope, since a link from there would break too."""
    scan, covers = workspace.files.scan(), workspace.policy.covers
    relinking = Relinking(scan.files, old, new)
    edits, unread = [], dict(scan.problems)
    for path in sorted(scan.files.keys() - unaffected):
        if not (paths.is_markdown(path) or is_canvas(path)):
            continue
        try:
            content = workspace.files.read(path)
        except WorkspaceError as error:
            unread[path] = error
            continue
        if relinking.is_needed(path, content.data.decode(errors="replace")):
            if not covers(path):
                raise WorkspaceError("out_of_scope", "the move would break a link from outside the allowed folders")
            # A file that is not UTF-8 stops the move only here, where it is known to matter.
            edits.append(Change.edit(path, relinking.text_of(path, content.text), content.sha256))
    problems = [f"its links were not checked: {error.message}" for path, error in unread.items() if covers(path)]
    if hidden := len(unread) - len(problems):
        problems.append(f"{counted(hidden, 'file')} outside the allowed folders could not be checked for links")
    return edits, problems
