"""Which notes could be a note's parents, going by meaning."""

from topaz.text import Json
from topaz.workspace.notes.arithmetic import rounded
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.metadata import HIERARCHY
from topaz.workspace.notes.note import Note
from topaz.workspace.notes.vault import Meaning, Vault

_SAME_CORE_BONUS = 0.03
_NEXT_LEVEL_BONUS = 0.02


def ranked_candidates(vault: Vault, graph: Graph, note: Note, meaning: Meaning) -> list[Json]:
    signs, candidates = vault.signs(graph), []
    for path, score in _cosines(vault, graph, note, meaning).items():
        other, sign = graph.notes[path], signs[path].sign
        if other.level is not None and other.level >= note.working_level:
            continue
        core = next(iter(vault.config.cores_in(sign)), "?")
        is_same_core = core == meaning.classification.dominant
        rank = score + _SAME_CORE_BONUS * is_same_core + _NEXT_LEVEL_BONUS * (other.level == note.working_level - 1)
        candidates.append(
            {
                "path": path,
                "type": other.type,
                "level": other.level,
                "sign": sign,
                "core": core,
                "same_core": is_same_core,
                "score": rounded(score, 3),
                "rank_score": rounded(rank, 3),
                "recommended_link_type": HIERARCHY,
            }
        )
    return sorted(candidates, key=lambda candidate: -candidate["rank_score"])


def automatic_links(vault: Vault, graph: Graph, note: Note, meaning: Meaning) -> list[Json]:
    """At most two entries for `parents_meta`: the nearest note above, and a domain to park the note under."""
    if meaning.vector is None:
        return []
    graph = graph.with_note(note)
    signs, dominant = vault.signs(graph), meaning.classification.dominant

    def in_domain(path: str) -> bool:
        return dominant is not None and dominant in signs[path].sign

    below = set(graph.descendants(note.path))
    scores = {
        path: score
        for path, score in _cosines(vault, graph, note, meaning).items()
        if score >= vault.config.thresholds.parent_link_threshold and signs[path].sign and path not in below
        if graph.notes[path].working_level < note.working_level
    }
    nearest = max(scores, key=lambda path: (scores[path], in_domain(path)), default=None)
    domains = (path for level in (1, 2) for path in graph.paths if graph.notes[path].level == level and in_domain(path))
    domain = next((path for path in domains if path != note.path), None)
    chosen = {HIERARCHY: nearest, "temporary": None if domain == nearest else domain}
    return [{"entity": graph.link_name(path), "link_type": link_type} for link_type, path in chosen.items() if path]


def _cosines(vault: Vault, graph: Graph, note: Note, meaning: Meaning) -> dict[str, float]:
    cosines = {} if meaning.vector is None else vault.spaces(graph).cosines(meaning.vector)
    cosines.pop(note.path, None)
    return cosines
