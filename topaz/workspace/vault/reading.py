"""`read_note` and `get_links`."""

import re
from collections.abc import Iterable

from topaz.text import Json
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.fitting import first_that_fit, size_of
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.formats.properties import problem_with
from topaz.workspace.place import Workspace
from topaz.workspace.vault import paging
from topaz.workspace.vault.index import Snapshot, problem_fields
from topaz.workspace.vault.naming import find_note
from topaz.workspace.vault.sections import find_section, outline_of
from topaz.workspace.vault.summary import EXCERPT_CHARS, Mention, mentions_of

_PROPERTY_CHARS = 4000
_OUTLINE_CHARS = 3000
_ATTACHMENT = re.compile(r"\.(?!md\Z)[a-z][a-z0-9]{1,9}\Z", re.IGNORECASE)


def read_note(workspace: Workspace, snapshot: Snapshot, note: str, section: str = "", offset: int = 0) -> Json:
    content = workspace.read(find_note(workspace, snapshot, note))
    document = frontmatter.read(content.text)
    body, text = Body(document.below_head), document.body
    outline = outline_of(body)
    result: Json = {"path": content.path, "sha256": content.sha256, "properties": document.values}
    result["outline"] = first_that_fit(outline, _OUTLINE_CHARS)
    if len(result["outline"]) < len(outline):
        result["outline_total"] = len(outline)
    if size_of(document.values) > _PROPERTY_CHARS:
        hint = "the properties are too long to list, so without a `section` the content begins with them"
        result |= {"properties": {}, "hint": hint}
        text = document.head + document.body
    if problem := problem_with(document):
        result |= problem_fields([problem])
    if section:
        found = find_section(body, section)
        text = body.text[found.heading.start : found.end]
    shown = _start_that_fits(text[offset : offset + paging.RESULT_CHARS], paging.room_beside(result))
    return result | paging.page_fields(offset + len(shown), len(text)) | {"content": shown}


def _start_that_fits(text: str, room: int) -> str:
    """If it must be cut, it is cut after a line where one is near."""
    shown = text
    while (size := size_of(shown)) > room:
        shown = shown[: len(shown) * room // size]
    line_end = shown.rfind("\n", len(shown) // 2)
    return shown if shown == text or line_end < 0 else shown[: line_end + 1]


def get_links(workspace: Workspace, snapshot: Snapshot, note: str = "", offset: int = 0) -> Json:
    """One offset runs through all of the lists, in turn."""
    fields = snapshot.gaps()
    if "" not in workspace.policy.directories:
        fields["hint"] = "only the allowed folders are seen, so a link that leads out of them is listed as broken"
    if not note:
        return _paged({"broken": _broken(snapshot, snapshot.mentions())}, offset, fields)
    path, resolve = find_note(workspace, snapshot, note), snapshot.resolver.resolve
    own = list(mentions_of(frontmatter.read(workspace.read(path).text)))
    outgoing = [(target, it) for it in own if (target := resolve(it.target, path, it.is_wikilink))]
    backlinks = (
        (source, it)
        for source, it in snapshot.mentions(path)
        if source != path and resolve(it.target, source, it.is_wikilink) == path
    )
    lists = {"outgoing": _lines(outgoing), "backlinks": _lines(backlinks)}
    return _paged(lists | {"broken": _broken(snapshot, [(path, it) for it in own])}, offset, {"path": path} | fields)


def _lines(links: Iterable[tuple[str, Mention]]) -> list[Json]:
    return list({(path, it.line): {"path": path, "line": it.line, "text": it.text} for path, it in links}.values())


def _broken(snapshot: Snapshot, mentions: Iterable[tuple[str, Mention]]) -> list[Json]:
    rows: dict[object, Json] = {}
    for path, it in mentions:
        # A link to a folder names no file.
        if not (it.target.endswith("/") or snapshot.resolver.resolve(it.target, path, it.is_wikilink)):
            target = paging.clipped(it.target, EXCERPT_CHARS)
            rows[path, it.line, target] = {"target": target, "path": path, "line": it.line, "text": it.text}
    return sorted(rows.values(), key=lambda row: bool(_ATTACHMENT.search(row["target"])))


def _paged(lists: dict[str, list[Json]], offset: int, fields: Json) -> Json:
    rows = [row for of_one_kind in lists.values() for row in of_one_kind]
    kinds = [name for name, of_one_kind in lists.items() for _ in of_one_kind]
    shown, cut = paging.page(rows[offset:], offset, len(rows), fields)
    taken = list(zip(kinds[offset:], shown, strict=False))
    counts = {"counts": {name: len(of_one_kind) for name, of_one_kind in lists.items()}}
    return fields | cut | counts | {name: [row for kind, row in taken if kind == name] for name in lists}
