"""The tools that read notes and the graph."""

import posixpath

from topaz.text import Json
from topaz.workspace.disk import paths
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.notes import chunks
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.note import Note, name_of, summarise
from topaz.workspace.notes.paging import Page, page
from topaz.workspace.notes.revising import RESULT_FIELDS
from topaz.workspace.notes.vault import Vault


def read_file(vault: Vault, path: str) -> Json:
    try:
        path, sha256, document = vault.open(path)
    except WorkspaceError as error:
        if error.code not in ("invalid_encoding", "too_large", "io_error"):
            raise
        return {"path": path, "content": "", "error": error.message}
    note = summarise(path, sha256, document)
    graph = vault.index.recent([path])
    graph = vault.index.recent(found for _, target in graph.parents(note) for found in target.candidates)
    warnings = link_warnings(vault.index.scan() if link_warnings(graph, note) else graph, note)
    warnings += [f"duplicate_key: {key}" for key in document.repeated_keys]
    extras = {
        "warnings": warnings,
        "frontmatter_error": document.error,
        "frontmatter_collisions": {key: value for key, value in document.values.items() if key in RESULT_FIELDS},
    }
    return {
        "path": path,
        "sha256": sha256,
        **{key: value for key, value in extras.items() if value},
        **{key: value for key, value in document.values.items() if key not in RESULT_FIELDS},
        "content": document.body,
    }


def link_warnings(graph: Graph, note: Note) -> list[str]:
    warnings = []
    for link, target in graph.parents(note):
        if not target.candidates:
            warnings.append(f"parent_missing: {link.name}")
        elif target.is_ambiguous:
            outcome = f"using {target.path}" if target.path else "using none"
            warnings.append(f"parent_ambiguous: {link.name} fits {', '.join(target.candidates)}; {outcome}")
    return list(dict.fromkeys(warnings))


def list_files(
    vault: Vault,
    level: int | None = None,
    sign: str = "",
    subfolder: str = "",
    no_metadata: bool = False,
    offset: int = 0,
    limit: int | None = None,
) -> Page:
    folder = posixpath.normpath(subfolder)
    prefix = (
        "" if folder in (".", "/") else vault.unlinked(vault.workspace.files.real_path(paths.ordinary(folder))) + "/"
    )
    graph = vault.index.scan()
    signs = vault.signs(graph)
    rows = [
        {"path": note.path, "type": note.type, "level": note.level, "sign": signs[note.path].sign}
        for note in map(graph.notes.__getitem__, graph.paths)
        if note.path.startswith(prefix) and level in (None, note.working_level) and sign in signs[note.path].sign
        if not (no_metadata and note.has_metadata)
    ]
    shown, remarks = page(rows, offset, limit)
    if unreadable := [path for path in vault.index.problems if path.startswith(prefix)]:
        remarks |= {"unreadable": len(unreadable), "hint": "`index_all` and `topaz notes index` say which, and why"}
    return Page(shown, remarks | _left_out(vault, prefix))


def _left_out(vault: Vault, path: str) -> Json:
    reason = path and vault.index.why_left_out(path)
    return {"left_out": reason} if reason else {}


def get_parents(vault: Vault, path: str, offset: int = 0, limit: int | None = None) -> Page:
    note, graph = summarise(*vault.open(path)), vault.index.scan()
    rows: dict[tuple[str, str], Json] = {}
    for link, target in graph.parents(note):
        row: Json = {"entity": name_of(target.path) if target.path else link.name, "link_type": link.link_type}
        row |= {"ambiguous": True, "candidates": target.candidates, "path": target.path} if target.is_ambiguous else {}
        rows.setdefault((target.path or link.name, link.link_type), row)
    return page(list(rows.values()), offset, limit)


def get_children(vault: Vault, path: str, offset: int = 0, limit: int | None = None) -> Page:
    path = vault.open(path).path
    shown, remarks = page(vault.index.scan().descendants(path), offset, limit)
    return Page(shown, remarks | _left_out(vault, path))


def chunk_text(
    vault: Vault,
    text: str,
    source_id: str = "",
    max_chars: int = chunks.CHUNK_CHARS,
    overlap_chars: int = chunks.OVERLAP_CHARS,
    offset: int = 0,
    limit: int | None = None,
) -> Json:
    described = chunks.describe(chunks.split(text, max_chars, overlap_chars), source_id)
    shown, cut = page(described, offset, limit, {"source_id": source_id})
    return {"source_id": source_id, "chunk_count": len(described), **cut, "chunks": shown}


def chunk_file(
    vault: Vault,
    path: str,
    max_chars: int = chunks.CHUNK_CHARS,
    overlap_chars: int = chunks.OVERLAP_CHARS,
    offset: int = 0,
    limit: int | None = None,
) -> Json:
    path, _, document = vault.open(path)
    result = chunk_text(vault, document.body, path, max_chars, overlap_chars, offset, limit)
    return {"path": result.pop("source_id"), **result}
