"""Notes from other domains that are close to a note in meaning, with the pair of chunks that shows it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from topaz.text import Json
from topaz.workspace.notes import chunks
from topaz.workspace.notes.arithmetic import CENTRING_FROM_CHUNKS, Vector, cosine, rounded
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.records import Computed
from topaz.workspace.notes.signs import Sign
from topaz.workspace.notes.spaces import ChunkAt, Space
from topaz.workspace.notes.vault import Vault

_MOST_BRIDGES = 10
_SNIPPET_CHARS = 240
_NOTE_WEIGHT, _CHUNK_WEIGHT = 0.35, 0.65


class _Pair(NamedTuple):
    score: float
    own_row: int
    other_row: int


def semantic_bridges(
    vault: Vault, graph: Graph, path: str, vector: Vector, sign: Sign, signs: Mapping[str, Computed]
) -> list[Json]:
    def cores(sign: Sign | Computed) -> set[str]:
        return set() if sign.source == "weak_auto" else set(vault.config.cores_in(sign.sign))

    thresholds, spaces, own_cores = vault.config.thresholds, vault.spaces(graph), cores(sign)
    close = {
        other: score
        for other, score in spaces.cosines(vector).items()
        if score >= thresholds.semantic_bridge_threshold and other != path and own_cores.isdisjoint(cores(signs[other]))
    }
    space = spaces.of_chunks.get(len(vector))
    pairs = _best_pairs(space, path, list(close)) if space else {}
    strengths = {
        other: rounded(_NOTE_WEIGHT * score + _CHUNK_WEIGHT * pairs[other].score if other in pairs else score, 3)
        for other, score in close.items()
        if other not in pairs or pairs[other].score >= thresholds.bridge_chunk
    }
    return [
        {
            "entity": graph.link_name(other),
            "link_type": "semantic",
            "strength": strengths[other],
            "note_score": rounded(close[other], 3),
            "reason": f"close in meaning (cosine {close[other]:.2f}), and not known to share a domain",
            "proposed": True,
            **(
                _chunk_fields(vault, graph, space, pairs[other])
                if space and other in pairs
                else {"evidence_status": "chunk_embeddings_unavailable"}
            ),
        }
        for other in sorted(strengths, key=lambda other: -strengths[other])[:_MOST_BRIDGES]
    ]


def _best_pairs(space: Space, path: str, others: list[str]) -> dict[str, _Pair]:
    if not others or path not in space.rows_of:
        return {}
    compare = space.cloud.centred if len(space.places) >= CENTRING_FROM_CHUNKS else space.cloud.raw
    best, own_rows = np.full(len(space.places), -np.inf), np.zeros(len(space.places), dtype=int)
    for row in space.rows_of[path]:
        scores = compare(space.cloud.matrix[row])
        own_rows[scores > best] = row
        best = np.maximum(best, scores)
    listed = best.tolist()
    rows = {other: max(space.rows_of[other], key=listed.__getitem__) for other in others if other in space.rows_of}
    return {other: _Pair(listed[row], int(own_rows[row]), row) for other, row in rows.items()}


def _chunk_fields(vault: Vault, graph: Graph, space: Space, pair: _Pair) -> Json:
    is_centred = len(space.places) >= CENTRING_FROM_CHUNKS
    return {
        "chunk_score": rounded(pair.score, 3),
        "chunk_score_raw": rounded(cosine(space.cloud.matrix[pair.own_row], space.cloud.matrix[pair.other_row]), 3),
        "chunk_score_centered": rounded(pair.score, 3) if is_centred else None,
        "chunk_score_mode": "centered" if is_centred else "raw",
        "evidence": {
            "own": _side(vault, graph, space.places[pair.own_row]),
            "other": _side(vault, graph, space.places[pair.other_row]),
        },
    }


def _side(vault: Vault, graph: Graph, place: ChunkAt) -> Json:
    if (body := vault.body_of(graph.notes[place.path])) is None:
        return {"path": place.path, "index": place.chunk}
    chunk = chunks.describe(chunks.split(body), place.path)[place.chunk]
    return {
        "chunk_id": chunk["id"],
        "path": place.path,
        **{key: chunk[key] for key in ("index", "heading", "start_char", "end_char")},
        "snippet": " ".join(chunk["text"].split())[:_SNIPPET_CHARS],
    }
