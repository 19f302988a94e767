"""The tools that find a note its sign and its parents, and write them into it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from topaz.text import BYTE_ORDER_MARK, Json
from topaz.workspace.disk import files
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import Document, UnsafeEdit
from topaz.workspace.notes.config import LEVEL_TYPES
from topaz.workspace.notes.index import Progress
from topaz.workspace.notes.metadata import ARTIFACT_LEVEL, HIERARCHY, Link, changes_for, links_of, listed
from topaz.workspace.notes.note import Note, summarise
from topaz.workspace.notes.paging import page
from topaz.workspace.notes.parents import automatic_links
from topaz.workspace.notes.signs import Sign, sign_of
from topaz.workspace.notes.tools.writing import failure, save
from topaz.workspace.notes.vault import Meaning, Vault


def add_entity(
    vault: Vault,
    client: str,
    path: str,
    content: str,
    level: int = ARTIFACT_LEVEL,
    type: str = "",
    sign: str = "",
    parents: Sequence[Mapping[str, Any]] = (),
    tags: Sequence[str] = (),
    auto_parents: bool = True,
    expected_hash: str | None = None,
) -> Json:
    path = vault.admit(path)
    try:
        vault.workspace.files.require_free(path, make_folders=True)
    except WorkspaceError as error:
        return failure(error.code, error.message, path)
    declared = {"type": type or LEVEL_TYPES[level], "level": level, "sign": sign, "tags": list(tags)}
    blank = Document("", content.removeprefix(BYTE_ORDER_MARK))
    note = summarise(path, "", blank, declared)
    wants_parents = auto_parents and not parents
    meaning = vault.meaning(blank.body, keep=True) if wants_parents or _needs_meaning(note) else Meaning()
    found = sign_of(note, blank.body, meaning.classification, vault.config)
    links = automatic_links(vault, vault.index.scan(), note, meaning) if wants_parents else list(parents)
    changes = changes_for(declared | {"sign": found.sign or None, "parents_meta": links}, {})

    def create(old: Document | None) -> Document:
        if old:
            raise WorkspaceError("already_exists", f"{path!r} already exists")
        return frontmatter.edit(blank, changes)

    result = save(vault, client, path, create, expected_hash, "add_entity: create the note")
    if result["status"] == "error":
        return result
    status = "created" if result["status"] == "ok" else result["status"]
    return result | {"status": status} | _filed(note, found, links_of(changes), meaning.failure)


def process_orphans(
    vault: Vault,
    client: str,
    progress: Progress,
    dry_run: bool = False,
    auto_parents: bool = True,
    limit: int = 50,
    offset: int = 0,
    expected_hash: str | None = None,
) -> Json:
    graph = vault.index.scan()
    waiting = [path for path in graph.paths if _is_orphan(vault, graph.notes[path])]
    paths, cut = page(waiting, offset, limit)
    batch_hash = files.sha256(json.dumps([(path, graph.notes[path].sha256) for path in paths]).encode())
    if expected_hash and expected_hash.lower() != batch_hash:
        return failure("stale_revision", "the notes have changed since the dry run; make another")
    rows: list[Json] = []
    for path in paths:
        # An endpoint that has failed would cost its retries, or its whole time limit, for every note.
        known_failure = rows[-1].get("embedding_error") if rows else None
        rows.append(_adopt(vault, client, graph.notes[path], dry_run, auto_parents, known_failure))
        progress(len(rows), len(paths))
    if not waiting:
        return {"processed": 0, "orphans": []}
    return {"processed": len(rows), "dry_run": dry_run, **cut, "sha256": batch_hash, "orphans": rows}


def _is_orphan(vault: Vault, note: Note) -> bool:
    is_adrift = not note.sign or (note.level is not None and note.level >= 2 and not note.links)
    return is_adrift and not note.frontmatter_error and not vault.is_meta_root(note)


def _needs_meaning(note: Note) -> bool:
    return not note.sign and note.working_level != ARTIFACT_LEVEL


def _adopt(vault: Vault, client: str, note: Note, dry_run: bool, auto_parents: bool, failed: str | None) -> Json:
    if (body := vault.body_of(note)) is None:
        return {"path": note.path, "status": "error: stale_revision"}
    wants_parents = auto_parents and not note.links
    meaning = Meaning(failure=failed)
    if not failed and (wants_parents or _needs_meaning(note)):
        meaning = vault.meaning(body, keep=not dry_run)
    found = sign_of(note, body, meaning.classification, vault.config)
    found = Sign(note.sign, "existing", "", note.artifact_sign) if note.sign else found
    links = automatic_links(vault, vault.index.recent(), note, meaning) if wants_parents else []
    row = {"path": note.path, **_filed(note, found, note.links or links_of({"parents": links}), meaning.failure)}
    row |= {"parents_auto": bool(links), "status": "preview"}
    if dry_run:
        return row
    # Once written, a sign counts as manual. Half of one, made without the text's vector, would never be mended.
    has_new_sign = not note.sign and found.sign and not (_needs_meaning(note) and meaning.failure)

    def revise(old: Document | None) -> Document:
        assert old, "the expected hash was checked"
        passed: Json = {"level": ARTIFACT_LEVEL} if old.values.get("level") is None else {}
        passed |= {"sign": found.sign} if has_new_sign else {}
        passed |= {"tags": note.tags} if old.values.get("tags") else {}
        passed |= {"parents_meta": links} if links else {}
        changes = changes_for(passed, old.values)
        for key in ("sign", "parents", "parents_meta"):
            if key in changes and _holds_words(key, old.values.get(key)):
                raise UnsafeEdit("unsafe_edit", f"`{key}` holds a value of another form, which would be lost")
        return frontmatter.edit(old, changes)

    result = save(vault, client, note.path, revise, note.sha256, "process_orphans: fill in level, sign and parents")
    return row | result | ({"status": f"error: {result['reason']}"} if result["status"] == "error" else {})


def _holds_words(key: str, value: Any) -> bool:
    """Of a value that reads as no sign or no links: whether it is a list or a mapping that says something."""
    if key == "sign":
        return isinstance(value, list | dict) and any(value)
    return any(isinstance(item, dict) and item.keys() - {"entity", "link_type"} for item in listed(value))


def _filed(note: Note, sign: Sign, links: list[Link], embedding_error: str | None) -> Json:
    return {
        "level": note.working_level,
        "sign": sign.sign,
        "artifact_sign": sign.artifact,
        "sign_source": sign.source,
        "tags": note.tags,
        "hierarchy_parents": [link.name for link in links if link.link_type == HIERARCHY],
        "temporary_parents": [link.name for link in links if link.link_type == "temporary"],
        **({"embedding_error": embedding_error} if embedding_error else {}),
    }
