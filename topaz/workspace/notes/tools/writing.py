"""The tools that write one note as told, and the one way in which any note is written."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from topaz.text import BYTE_ORDER_MARK, Json
from topaz.workspace.disk import files
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import Document, UnsafeEdit
from topaz.workspace.notes.metadata import QUANT_LEVEL, changes_for, level_of, text_of
from topaz.workspace.notes.note import Note, is_markdown, summarise
from topaz.workspace.notes.tools.reading import link_warnings
from topaz.workspace.notes.vault import Vault


def write_file(
    vault: Vault,
    client: str,
    path: str,
    content: str,
    metadata: Mapping[str, Any] = {},
    content_lock: bool = False,
    expected_hash: str | None = None,
) -> Json:
    def revise(old: Document | None) -> Document:
        changes = _changes(metadata, {})
        if old and content_lock:
            return frontmatter.edit(old, changes | {key: None for key in old.values if key not in changes})
        bom = BYTE_ORDER_MARK if content.startswith(BYTE_ORDER_MARK) else ""
        return frontmatter.edit(Document(bom, content.removeprefix(BYTE_ORDER_MARK)), changes)

    return save(vault, client, vault.admit(path), revise, expected_hash, "write_file: write the note", sets_links=True)


def update_metadata(
    vault: Vault, client: str, path: str, metadata: Mapping[str, Any], expected_hash: str | None = None
) -> Json:
    path = vault.admit(path)
    if vault.workspace.files.stamp(path) is None:
        raise WorkspaceError("not_found", f"there is no note {path!r}; `write_file` creates one")

    def revise(old: Document | None) -> Document:
        if old is None:
            raise files.stale(path)
        return frontmatter.edit(old, _changes(metadata, old.values))

    reason, sets_links = f"update_metadata: set {', '.join(metadata)}", bool({"parents", "parents_meta"} & {*metadata})
    result = save(vault, client, path, revise, expected_hash, reason, sets_links=sets_links)
    return result if result["status"] == "error" else result | {"body_preserved": True}


def save(
    vault: Vault,
    client: str,
    path: str,
    revise: Callable[[Document | None], Document],
    expected_hash: str | None,
    reason: str,
    *,
    sets_links: bool = False,
) -> Json:
    """Writes, or queues for review, what `revise` makes of the file as it is now. It is given None for no file.

    With `sets_links`, the note's links are checked even if the file already had them.
    """
    workspace = vault.workspace
    try:
        if not is_markdown(path):
            raise WorkspaceError("unsupported_format", f"{path!r} is not a note: only `.md` files are written")
        with workspace.store.writing():
            current = workspace.files.read_if_present(path)
            current_hash = current.sha256 if current else None
            if expected_hash and expected_hash.lower() != current_hash:
                raise files.stale(path)
            old = frontmatter.read(current.text) if current else None
            text = revise(old).text
            note = summarise(path, files.sha256(files.encode(text)), frontmatter.read(text))
            warnings = _check_links(vault, note, summarise(path, "", old) if old and not sets_links else None)
            saved = workspace.save(path, text, current_hash, client=client, reason=reason, make_folders=True)
    except UnsafeEdit as error:
        return failure(error.reason, str(error), path)
    except WorkspaceError as error:
        return failure(error.code, error.message, path)
    # The note is safe, and the next scan mends the index.
    with suppress(WorkspaceError):
        vault.index.recent([path])
    receipt = {"activity_id": saved.activity_id, "proposal_id": saved.proposal_id, "warnings": warnings}
    return {
        "status": "awaiting_review" if saved.status == "awaiting_review" else "ok",
        "path": path,
        "sha256": saved.sha256,
        **{key: value for key, value in receipt.items() if value},
    }


def failure(reason: str, message: str, path: str | None = None) -> Json:
    return {"status": "error", "reason": reason, "message": message, **({"path": path} if path else {})}


def _changes(passed: Mapping[str, Any], current: Mapping[str, Any]) -> dict[str, Any]:
    changes = changes_for(passed, current)
    if text_of(changes.get("artifact_sign")) and level_of({**current, **changes}.get("level")) != QUANT_LEVEL:
        del changes["artifact_sign"]
    return changes


def _check_links(vault: Vault, note: Note, old: Note | None) -> list[str]:
    """Refuses an edit that makes a cycle. One that an outside edit made does not block other changes to the note."""
    if not note.links or (old and (old.links, old.aliases) == (note.links, note.aliases)):
        return []
    graph = vault.index.scan().with_note(note)
    if cyclic := graph.cyclic_links(note):
        message = f"{cyclic[0].name!r} cannot be a parent of {note.path!r}: it is that note or one of its descendants"
        raise UnsafeEdit("cycle_detected", message)
    return link_warnings(graph, note)
