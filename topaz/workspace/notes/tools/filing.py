"""The tools that find a note its sign and its parents, and write them into it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from topaz.text import Json
from topaz.workspace.disk import files
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import NoteText, UnsafeEdit
from topaz.workspace.formats.properties import listed, tag_items, tags_of
from topaz.workspace.notes.config import LEVEL_TYPES
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.index import Progress
from topaz.workspace.notes.metadata import ARTIFACT_LEVEL, HIERARCHY, Link, level_of, links_of
from topaz.workspace.notes.note import Note, summarise
from topaz.workspace.notes.parents import automatic_links
from topaz.workspace.notes.revising import Revised, with_keys
from topaz.workspace.notes.signs import Sign, sign_of
from topaz.workspace.notes.tools.writing import Draft, draft, receipt, refusal, save
from topaz.workspace.notes.vault import Meaning, Vault
from topaz.workspace.place import Saved

_ADOPTION = "process_orphans: fill in level, sign and parents"


def add_entity(
    vault: Vault,
    client: str,
    path: str,
    content: str,
    level: int | None = None,
    type: str = "",
    sign: str = "",
    parents: Sequence[Mapping[str, Any]] = (),
    tags: list[str] | str = "",
    auto_parents: bool = True,
    expected_hash: str | None = None,
) -> Json:
    path = vault.admit(path)
    try:
        vault.workspace.files.require_free(path, make_folders=True)
    except WorkspaceError as error:
        return refusal(error, path)
    # An argument wins over frontmatter at the top of `content`, and that over a default.
    given = frontmatter.read(content)
    declared = _declared(given, level, type) | ({"sign": sign} if sign else {})
    declared |= {"tags": tag_items(given.values.get("tags")) + tag_items(tags)} if tags else {}
    note = summarise(path, "", given, declared)
    wants_parents = auto_parents and not (parents or note.links)
    meaning = vault.meaning(given.body, keep=True) if wants_parents or _needs_meaning(note) else Meaning()
    found = sign_of(note, given.body, meaning.classification, vault.config)
    links = automatic_links(vault, vault.index.scan(), note, meaning) if wants_parents else list(parents)
    declared |= {"sign": found.sign} if found.sign and not note.sign else {}
    declared |= {"parents_meta": links} if links else {}

    def create(old: NoteText | None) -> Revised:
        if old:
            raise WorkspaceError("already_exists", f"{path!r} already exists")
        return with_keys(given, declared)

    result = save(vault, client, path, create, expected_hash, "add_entity: create the note")
    if result["status"] == "error":
        return result
    status = "created" if result["status"] == "ok" else result["status"]
    written = create(None).note
    return result | {"status": status} | _filed(note, written, found, links_of(written.spellings), meaning.failure)


def _declared(given: NoteText, level: int | None, type: str) -> Json:
    """The `type` and `level` to write into a new note."""
    declared: Json = {"level": level or ARTIFACT_LEVEL} if level or given.values.get("level") is None else {}
    by_level = dict(enumerate(LEVEL_TYPES)).get(level_of((given.values | declared)["level"]) or 0)
    return declared | ({"type": type or by_level} if type or given.values.get("type") is None else {})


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
    vault.index.require_known_exclusions()
    waiting = [path for path in graph.paths if _is_orphan(vault, graph.notes[path])]
    paths = waiting[offset : offset + limit]
    batch_hash = files.sha256(json.dumps([(path, graph.notes[path].sha256) for path in paths]).encode())
    if expected_hash is not None and expected_hash.lower() != batch_hash:
        return refusal(WorkspaceError("stale_revision", "the notes have changed since the dry run; make another"))
    if not waiting:
        return {"processed": 0, "orphans": []}
    rows: dict[str, Json] = {}
    drafts, failure = [], None
    for path in paths:
        # An endpoint that has failed would cost its retries, or its whole time limit, for every note.
        rows[path], made = _adopt(vault, graph, graph.notes[path], dry_run, auto_parents, failure)
        failure = rows[path].get("embedding_error", failure)
        if made:
            drafts.append(made)
            graph = graph.with_note(made.note)  # a later note may have this one as its parent
        progress(len(rows), len(paths))
    result: Json = {"processed": len(rows), "dry_run": dry_run}
    if not dry_run:
        result |= _save_batch(vault, client, drafts, rows)
    if offset + len(paths) < len(waiting):
        # The notes that were just filed have left the list, and those after them have moved up.
        filed = sum(rows[path]["status"] == "ok" and not _is_orphan(vault, graph.notes[path]) for path in paths)
        result |= {"truncated": True, "total": len(waiting), "next_offset": offset + len(paths) - filed}
    return result | {"sha256": batch_hash, "orphans": list(rows.values())}


def _save_batch(vault: Vault, client: str, drafts: list[Draft], rows: dict[str, Json]) -> Json:
    """Saves them as one operation, puts each outcome in its row, and gives the operation's id."""
    workspace, changes, outcomes = vault.workspace, [], []
    with workspace.store.writing():
        for made in drafts:
            path = made.note.path
            if vault.body_of(made.note._replace(sha256=made.change.expected_hash or "")) is None:
                rows[path] |= _failed(files.stale(path))
            elif queued := _already_queued(vault, made):
                outcomes.append(queued)
            else:
                changes.append(made.change)
        try:
            outcomes += workspace.save_all(changes, client=client, reason=_ADOPTION)
        except WorkspaceError as error:
            for change in changes:
                rows[change.path] |= _failed(error)
            return refusal(error)
    for saved in outcomes:
        rows[saved.path] |= receipt(saved)
    with suppress(WorkspaceError):  # the notes are safe, and the next scan mends the index
        vault.index.recent(rows)
    ids = [saved.operation_id for saved in outcomes if saved.operation_id]
    return {"operation_id": ids[-1]} if ids else {}


def _already_queued(vault: Vault, made: Draft) -> Saved | None:
    """A proposal of an earlier call that gives the note the same keys, though its body may have changed since."""
    workspace, values = vault.workspace, frontmatter.read(made.change.text or "").values
    for it in () if workspace.policy.allows("write") else workspace.proposals.waiting_for(made.note.path):
        if it.reason == _ADOPTION and frontmatter.read(it.content).values == values:
            return Saved("awaiting_review", it.path, files.sha256(it.content.encode()), None, it.id, it.operation_id)
    return None


def _failed(error: UnsafeEdit | WorkspaceError) -> Json:
    result = refusal(error)
    return result | {"status": f"error: {result['reason']}"}


def _is_orphan(vault: Vault, note: Note) -> bool:
    is_adrift = not note.sign or (note.level is not None and note.level >= 2 and not note.links)
    return is_adrift and not note.frontmatter_error and not vault.is_meta_root(note)


def _needs_meaning(note: Note) -> bool:
    return not note.sign and note.working_level != ARTIFACT_LEVEL


def _adopt(
    vault: Vault, graph: Graph, note: Note, dry_run: bool, auto_parents: bool, failure: str | None
) -> tuple[Json, Draft | None]:
    """The note's row in the result, and the edit that files it."""
    if (text := vault.text_of(note)) is None:
        return {"path": note.path} | _failed(files.stale(note.path)), None
    wants_parents = auto_parents and not note.links
    meaning = Meaning(failure=failure)
    if not failure and (wants_parents or _needs_meaning(note)):
        meaning = vault.meaning(text.body, keep=not dry_run)
    found = sign_of(note, text.body, meaning.classification, vault.config)
    found = Sign(note.sign, "existing", "", note.artifact_sign) if note.sign else found
    links = automatic_links(vault, graph, note, meaning) if wants_parents else []
    row = {"path": note.path, **_filed(note, text, found, note.links or links_of({"parents": links}), meaning.failure)}
    row |= {"parents_auto": bool(links), "status": "preview"}
    passed: Json = {"level": ARTIFACT_LEVEL} if text.values.get("level") is None else {}
    # Once written, a sign counts as manual. Half of one, made without the text's vector, would never be mended.
    if not note.sign and found.sign and not (_needs_meaning(note) and meaning.failure):
        passed["sign"] = found.sign
    passed |= {"parents_meta": links} if links else {}

    def revise(_: NoteText | None) -> Revised:
        revised = with_keys(text, passed)
        for key in ("sign", "parents", "parents_meta"):
            if _holds_words(key, text.values.get(key)) and not revised.note.says(key, text.values[key]):
                raise UnsafeEdit("unsafe_edit", f"`{key}` holds a value of another form, which would be lost")
        return revised

    try:
        made = draft(vault, note.path, revise, note.sha256, lambda: graph)
    except (UnsafeEdit, WorkspaceError) as error:
        return row | _failed(error), None
    return row | made.remarks, made


def _holds_words(key: str, value: Any) -> bool:
    """Of a value that reads as no sign or no links: whether it is a list or a mapping that says something."""
    if key == "sign":
        return isinstance(value, list | dict) and any(value)
    return any(isinstance(item, dict) and item.keys() - {"entity", "link_type"} for item in listed(value))


def _filed(note: Note, text: NoteText, sign: Sign, links: list[Link], embedding_error: str | None) -> Json:
    return {
        "level": note.working_level,
        "sign": sign.sign,
        "artifact_sign": sign.artifact,
        "sign_source": sign.source,
        "tags": tags_of(text.spellings),
        "hierarchy_parents": [link.name for link in links if link.link_type == HIERARCHY],
        "temporary_parents": [link.name for link in links if link.link_type == "temporary"],
        **({"embedding_error": embedding_error} if embedding_error else {}),
    }
