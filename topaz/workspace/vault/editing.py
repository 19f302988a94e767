"""`edit_note`: checks the arguments of an operation, and saves what it gives."""

from collections.abc import Callable
from typing import NamedTuple

from topaz.text import Json
from topaz.workspace.disk.files import stale
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import UnsafeEdit
from topaz.workspace.vault import edits
from topaz.workspace.vault.index import Index
from topaz.workspace.vault.naming import find_note, new_path
from topaz.workspace.vault.paging import clipped


class _Operation(NamedTuple):
    apply: Callable[..., str]
    needs: tuple[str, ...]
    may_take: tuple[str, ...] = ()


_OPERATIONS = {
    "create": _Operation(lambda note, text="": text, (), ("text",)),
    "append": _Operation(edits.append, ("text",), ("section",)),
    "replace": _Operation(edits.replace, ("old_text", "text")),
    "replace_section": _Operation(edits.replace_section, ("section", "text")),
    "set_property": _Operation(edits.set_property, ("key", "value")),
    "remove_property": _Operation(edits.remove_property, ("key",)),
    "add_tag": _Operation(edits.add_tag, ("text",)),
    "remove_tag": _Operation(edits.remove_tag, ("text",)),
}
_MAY_BE_EMPTY = ("text", "value")
_REASON_CHARS = 200


def edit_note(index: Index, client: str, note: str, operation: str, expected_hash: str = "", **given: object) -> Json:
    workspace, arguments = index.workspace, _checked(operation, given)
    if not workspace.policy.allows("write") and workspace.id is None:
        message = (
            "under `--access review`, the default, edits wait as proposals, and this folder is not a workspace; "
            "the user must run `topaz workspace init` there and restart the server, or serve with `--access write`"
        )
        raise WorkspaceError("workspace_uninitialized", message)
    if operation == "create":
        path = new_path(workspace, note)
    else:
        path = index.ask(lambda snapshot: find_note(workspace, snapshot, note))
    subject = arguments.get("key") or arguments.get("section") or (arguments["text"] if "tag" in operation else "")
    reason = clipped(f"edit_note: {operation} {subject}".rstrip(), _REASON_CHARS)
    with workspace.store.writing():  # so that two edits at once both apply
        old = None if operation == "create" else workspace.read(path)
        if old and expected_hash not in ("", old.sha256):
            raise stale(path)
        text = _edited(old.text if old else "", operation, arguments)
        saved = workspace.save(
            path, text, old.sha256 if old else None, client=client, reason=reason, make_folders=not old
        )
    ids = {"activity_id": saved.activity_id, "proposal_id": saved.proposal_id}
    # While an edit waits, the next one starts from the file as it is.
    sha256 = old.sha256 if old and saved.proposal_id else saved.sha256
    return {"status": saved.status, "path": saved.path, "sha256": sha256} | {key: it for key, it in ids.items() if it}


def _checked(operation: str, given: Json) -> Json:
    """An argument that the operation would ignore is refused, unless it is empty: some clients send them all."""
    _, needs, may_take = _OPERATIONS[operation]
    for name in needs:
        if name not in given or (given[name] == "" and name not in _MAY_BE_EMPTY):
            raise WorkspaceError("invalid_argument", f"`{operation}` needs `{name}`")
    for name, value in given.items():
        if name not in needs + may_take and value != "":
            takes = " and ".join(f"`{taken}`" for taken in needs + may_take)
            raise WorkspaceError("invalid_argument", f"`{operation}` takes {takes}, and not `{name}`")
    return {name: value for name, value in given.items() if name in needs + may_take}


def _edited(text: str, operation: str, arguments: Json) -> str:
    before = frontmatter.read(text)
    try:
        after = frontmatter.read(_OPERATIONS[operation].apply(before, **arguments))
    except UnsafeEdit as error:
        raise WorkspaceError("invalid_content", str(error)) from None
    # A new note may be a template, whose frontmatter is not YAML until it is filled in.
    if after.error and text and not before.error:
        raise WorkspaceError("invalid_content", f"the frontmatter would no longer be valid YAML ({after.error})")
    return after.text
