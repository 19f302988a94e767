"""The tools that turn a text into a vector, and find the chunks nearest to it."""

import numpy as np

from topaz.text import Json
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.notes import chunks
from topaz.workspace.notes.arithmetic import CENTRING_FROM_CHUNKS, Vector, rounded
from topaz.workspace.notes.embedding.model import EmbeddingError
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.note import EMBEDDED_CHARS
from topaz.workspace.notes.spaces import Space, Spaces
from topaz.workspace.notes.vault import Vault

MOST_MATCHES = 50
_PLACES = 4
_CHUNK_FIELDS = ("index", "start_char", "end_char", "body_start_char", "body_end_char", "heading")


def embed(vault: Vault, text: str) -> Json:
    vector = vault.vectors().from_model(text)
    return {"dim": len(vector), "embedding": vector.tolist()}


def search_chunks(vault: Vault, query: str, top_k: int = 8, path: str = "", score_mode: str = "auto") -> Json:
    if not query.strip():
        return {"error": "`query` is blank", "matches": []}
    try:
        path = path and vault.open(path).path
        vector = vault.vectors().of_text(query[:EMBEDDED_CHARS])
    except WorkspaceError as error:
        return {"error": error.message, "code": error.code, "matches": []}
    except EmbeddingError as error:
        return {"error": str(error), "matches": []}
    top_k = min(max(top_k, 1), MOST_MATCHES)
    # Scanning a large vault takes longer than searching it. Only a match whose file has changed makes it necessary.
    result, is_current = _search(vault, vault.index.recent([path]), vector, top_k, path, score_mode)
    if not is_current:
        result, _ = _search(vault, vault.index.scan(), vector, top_k, path, score_mode)
    return {"query": query, "top_k": top_k, "score_mode_requested": score_mode, **result}


def _search(vault: Vault, graph: Graph, vector: Vector, top_k: int, path: str, mode: str) -> tuple[Json, bool]:
    """The result, and whether every match was still in its file."""
    spaces = vault.spaces(graph)
    space = spaces.of_chunks.get(len(vector))
    space = space.only(path) if space and path else space
    count = len(space.places) if space else 0
    is_centred = count >= 2 if mode == "centered" else mode == "auto" and not path and count >= CENTRING_FROM_CHUNKS
    matches = _matches(vault, graph, space, vector, top_k, is_centred) if space else []
    result = {
        "score_mode": "centered" if is_centred else "raw",
        "candidate_count": count,
        "centroid_norm": rounded(np.linalg.norm(space.cloud.mean), _PLACES) if space and is_centred else 0.0,
        "score_gap": rounded(matches[0]["score"] - matches[-1]["score"], _PLACES) if matches else 0.0,
        **_gaps(vault, spaces, len(vector), path),
        "matches": matches,
    }
    return result, len(matches) == min(top_k, count)


def _gaps(vault: Vault, spaces: Spaces, dimension: int, path: str) -> Json:
    if reason := path and vault.index.why_left_out(path):
        return {"hint": f"that note is not indexed: {reason}"}
    if spaces.of_chunks and dimension not in spaces.of_chunks:
        return {"hint": "the endpoint now serves another model under the same name; index again with `rebuild`"}
    if count := len(spaces.unfinished):
        hint = "new text is found only after `index_all` with `with_embeddings`"
        if not spaces.of_chunks and vault.vectors().has_changed_model:
            hint = "the endpoint now serves another model under the same name; call `index_all` with `with_embeddings`"
        return {"unembedded_notes": count, "hint": hint}
    return {}


def _matches(vault: Vault, graph: Graph, space: Space, vector: Vector, top_k: int, is_centred: bool) -> list[Json]:
    raw = space.cloud.raw(vector)
    scores = space.cloud.centred(vector) if is_centred else raw
    # Scores are compared once rounded, so a row just under the last place may yet tie with it and win by its path.
    floor = np.sort(scores)[-top_k:][0] - 2 * 10.0**-_PLACES
    rows = sorted(np.flatnonzero(scores >= floor).tolist(), key=lambda row: -rounded(scores[row], _PLACES))[:top_k]
    described = {
        path: chunks.describe(chunks.split(body), path)
        for path in {space.places[row].path for row in rows}
        if (body := vault.body_of(graph.notes[path])) is not None
    }
    matches = []
    for row in rows:
        path, number = space.places[row]
        if path in described:
            chunk, score = described[path][number], rounded(scores[row], _PLACES)
            matches.append(
                {
                    "chunk_id": chunk["id"],
                    "chunker_version": chunks.CHUNKER_VERSION,
                    "path": path,
                    **{key: chunk[key] for key in (*_CHUNK_FIELDS, "body_hash", "text_hash")},
                    "score": score,
                    "score_raw": rounded(raw[row], _PLACES),
                    "score_centered": score if is_centred else None,
                    "text": chunk["text"],
                }
            )
    return matches
