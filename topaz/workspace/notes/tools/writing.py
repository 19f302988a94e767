"""The tools that write one note as told, and the one way in which any note is written."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from topaz.server.shapes import Shape
from topaz.text import Json
from topaz.workspace.disk import files
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import NoteText, UnsafeEdit
from topaz.workspace.formats.properties import listed
from topaz.workspace.notes import revising
from topaz.workspace.notes.arguments import NewKeys
from topaz.workspace.notes.cycles import cycle_message
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.note import Note, is_markdown, summarise
from topaz.workspace.notes.revising import Revised
from topaz.workspace.notes.tools.reading import link_warnings
from topaz.workspace.notes.vault import Vault
from topaz.workspace.place import Saved
from topaz.workspace.store.changes import Change

Revise = Callable[[NoteText | None], Revised]
"""Makes a note's new text from the file as it is now, or from None for no file."""


class Draft(NamedTuple):
    """An edit that has been checked, and not yet saved."""

    change: Change
    note: Note
    remarks: Json


def write_file(
    vault: Vault,
    client: str,
    path: str,
    content: str,
    metadata: Mapping[str, Any] = {},
    content_lock: bool = False,
    expected_hash: str | None = None,
) -> Json:
    path = vault.admit(path)

    def revise(old: NoteText | None) -> Revised:
        start = old or NoteText("", "")
        passed = revising.without_result_fields(metadata, path, old or NoteText("", content))
        _check_new_keys({key: value for key, value in passed.items() if not start.says(key, value)})
        note, remarks = revising.rewritten(start, None if old and content_lock else content, passed)
        return Revised(note, ({"removed_keys": []} if old else {}) | remarks)

    return save(vault, client, path, revise, expected_hash, "write_file: write the note", sets_links=True)


def update_metadata(
    vault: Vault, client: str, path: str, metadata: Mapping[str, Any], expected_hash: str | None = None
) -> Json:
    path = vault.admit(path)
    if vault.workspace.files.stamp(path) is None:
        raise WorkspaceError("not_found", f"there is no note {path!r}; `write_file` creates one")

    def revise(old: NoteText | None) -> Revised:
        if old is None:
            raise files.stale(path)
        passed = revising.without_result_fields(metadata, path, old)
        note, remarks = revising.with_keys(old, passed)
        ignored = [key for key in metadata if key not in passed]
        if "content" in ignored and metadata["content"] != old.body:
            remarks["warnings"] = [*remarks.get("warnings", ()), "not_written: `content`; write_file changes the body"]
        return Revised(note, remarks | ({"ignored_keys": ignored} if ignored else {}))

    sets_links = bool({"parents", "parents_meta"} & {*metadata})
    reason = f"update_metadata: set {', '.join(key for key in metadata if key not in revising.RESULT_FIELDS)}"
    result = save(vault, client, path, revise, expected_hash, reason, sets_links=sets_links)
    return result if result["status"] == "error" else result | {"body_preserved": True}


def save(
    vault: Vault,
    client: str,
    path: str,
    revise: Revise,
    expected_hash: str | None,
    reason: str,
    *,
    sets_links: bool = False,
) -> Json:
    """Writes, or queues for review, what `revise` makes of the file.

    With `sets_links`, the note's links are checked even if the file already had them.
    """
    try:
        with vault.workspace.store.writing():
            made = draft(vault, path, revise, expected_hash, vault.index.scan, sets_links=sets_links)
            [saved] = vault.workspace.save_all([made.change], client=client, reason=reason)
    except (UnsafeEdit, WorkspaceError) as error:
        return refusal(error, path)
    # The note is safe, and the next scan mends the index.
    with suppress(WorkspaceError):
        vault.index.recent([path])
    return receipt(saved) | made.remarks


def draft(
    vault: Vault,
    path: str,
    revise: Revise,
    expected_hash: str | None,
    graph: Callable[[], Graph],
    *,
    sets_links: bool = False,
) -> Draft:
    """`graph` is asked for only if links must be checked."""
    if not is_markdown(path):
        raise WorkspaceError("unsupported_format", f"{path!r} is not a note: only `.md` files are written")
    current = vault.workspace.files.read_if_present(path)
    current_hash = current.sha256 if current else None
    if expected_hash is not None and expected_hash.lower() != current_hash:
        raise files.stale(path)
    old = frontmatter.read(current.text) if current else None
    revised, remarks = revise(old)
    new = frontmatter.read(revised.text)
    note = summarise(path, files.sha256(files.encode_file(new.text)), new)
    warnings = remarks.get("warnings", []) + [f"frontmatter_error: {new.error}"] * bool(new.error)
    # A cycle that an outside edit made does not block other changes to the note.
    before = summarise(path, "", old) if old and not sets_links else None
    if note.links and not (before and (before.links, before.aliases) == (note.links, note.aliases)):
        warnings += _check_links(graph().with_note(note), note)
    remarks |= (revising.losses(old, new) if old else {}) | ({"warnings": warnings} if warnings else {})
    return Draft(Change(path, new.text, current_hash, make_folders=True), note, remarks)


def receipt(saved: Saved) -> Json:
    ids = {"activity_id": saved.activity_id, "proposal_id": saved.proposal_id}
    return {
        "status": "awaiting_review" if saved.status == "awaiting_review" else "ok",
        "path": saved.path,
        "sha256": saved.sha256,
        **{name: value for name, value in ids.items() if value},
    }


def refusal(error: UnsafeEdit | WorkspaceError, path: str | None = None) -> Json:
    reason, message = (error.reason, str(error)) if isinstance(error, UnsafeEdit) else (error.code, error.message)
    return {"status": "error", "reason": reason, "message": message, **({"path": path} if path else {})}


def _check_new_keys(keys: Json) -> None:
    """Raises `BadArguments`, as for any other argument."""
    links = [link for link in listed(keys.get("parents_meta")) if isinstance(link, dict)]
    Shape.of_arguments(NewKeys).accept("write_file", {"level": keys.get("level"), "parents_meta": links})


def _check_links(graph: Graph, note: Note) -> list[str]:
    if cyclic := graph.cyclic_links(note):
        raise UnsafeEdit("cycle_detected", cycle_message(cyclic[0], note.path))
    return link_warnings(graph, note)
