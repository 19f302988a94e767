"""The tools that say what a note's metadata could be. They change no note."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from topaz.text import Json
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.formats.properties import listed
from topaz.workspace.notes import metadata, tag_suggestions, tags
from topaz.workspace.notes.bridges import semantic_bridges
from topaz.workspace.notes.config import Config
from topaz.workspace.notes.embedding.model import EmbeddingError
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.note import EMBEDDED_CHARS, Note, summarise
from topaz.workspace.notes.parents import ranked_candidates
from topaz.workspace.notes.signs import Sign, sign_of
from topaz.workspace.notes.tools.reading import link_warnings
from topaz.workspace.notes.vault import Meaning, Vault


def suggest_metadata(vault: Vault, path: str, context: Mapping[str, Any] = {}) -> Json:
    path, sha256, document = vault.open(path)
    overlay = {**context, **metadata.synchronised_parents(context, document.values)}
    values, body = document.values | overlay, document.body
    note, graph = summarise(path, sha256, document, overlay), vault.index.scan()
    meaning = vault.meaning(body, keep=True)
    sign = sign_of(note, body, meaning.classification, vault.config)
    candidates = tag_suggestions.candidates(note, body, graph)
    candidate_bridges = tag_suggestions.bridges(path, [candidate["tag"] for candidate in candidates], graph)
    linked = graph.with_note(note)
    remarks = {
        "link_warnings": link_warnings(linked, note),
        "frontmatter_error": document.error,
        "embedding_error": meaning.failure,
    }
    result = {
        "type": note.type.lower() or "entity",
        "level": note.working_level,
        "sign": sign.sign,
        "artifact_sign": sign.artifact,
        "sign_manual": note.sign,
        "sign_auto": sign.auto,
        "sign_source": sign.source,
        "status": metadata.text_of(values.get("status")) or "draft",
        **{key: value for key, value in remarks.items() if value},
        "errors": _link_errors(linked, note, vault.config),
        "tags": note.tags,
        "tag_quality": {
            "tags": note.tags,
            "dropped": tags.canonical(tags.items_in(values)).dropped,
        },
        "parents": listed(values.get("parents")),
        "parents_meta": metadata.link_entries(document.spellings | overlay),
        "tag_candidates": candidates,
        "tag_bridges": tag_suggestions.bridges(path, note.tags, graph),
        "candidate_tag_bridges": [bridge | {"requires_tag_acceptance": True} for bridge in candidate_bridges],
        "semantic_bridges": [],
    }
    if not vault.config.is_semantic:
        return result
    return result | _semantic_fields(vault, graph, note, sign, _for_bridges(vault, graph, note, body, meaning))


def suggest_parents(vault: Vault, path: str, top_n: int = 3) -> Json:
    path = vault.admit(path)
    try:
        path, sha256, document = vault.open(path)
    except WorkspaceError as error:
        return {"error": error.message, "code": error.code, "candidates": []}
    if not document.body.strip():
        return {"error": f"{path!r} has no text to compare", "candidates": []}
    meaning = vault.meaning(document.body, keep=False)
    found = meaning.classification
    cores = {"dominant_core": found.dominant, "core_scores": found.scores}
    if meaning.vector is None:
        return {"error": meaning.failure, **cores, "candidates": []}
    candidates = ranked_candidates(vault, vault.index.scan(), summarise(path, sha256, document), meaning)
    return {**cores, "spread": found.spread, "candidates": candidates[: max(0, top_n)]}


def _for_bridges(vault: Vault, graph: Graph, note: Note, body: str, meaning: Meaning) -> Meaning:
    """A long note that indexing has not reached is compared by its whole text, if the model takes so much."""
    text = Body(body).readable()
    if meaning.vector is not None and len(text) > EMBEDDED_CHARS and vault.spaces(graph).missing_chunks(note):
        with suppress(EmbeddingError):
            return meaning._replace(vector=vault.vectors().of_text(text))
    return meaning


def _semantic_fields(vault: Vault, graph: Graph, note: Note, sign: Sign, meaning: Meaning) -> Json:
    signs, found, cores_in = vault.signs(graph), meaning.classification, vault.config.cores_in
    fields: Json = {"core_percentages": found.percentages} if found.percentages else {}
    if note.lead_key:
        fields |= {"max_cosine": max(found.scores.values(), default=0.0), "confident": found.is_confident}
    if meaning.vector is not None:
        fields["semantic_bridges"] = semantic_bridges(vault, graph, note.path, meaning.vector, sign, signs)
    has_mix = note.path in signs and note.working_level != metadata.ARTIFACT_LEVEL
    mix = signs[note.path].core_mix if has_mix else {}

    def strays(sign: str) -> bool:
        """A core that ties for the lead does not stray from it."""
        return bool(mix) and any(mix.get(core, 0.0) < max(mix.values()) for core in cores_in(sign)[:1])

    fields["metrics"] = {"drift_auto_vs_core": strays(sign.auto)}
    if note.sign:
        fields["metrics"]["drift_manual_vs_auto"] = cores_in(note.sign) != cores_in(sign.auto)
    if strays(sign.sign):
        leader = max(mix, key=mix.__getitem__)
        message = f"the sign is {sign.sign}, but {leader} leads the note's mix with {mix[leader]}%"
        fields["warnings"] = [{"type": "core_drift", "message": message}]
    return fields


def _link_errors(graph: Graph, note: Note, config: Config) -> list[Json]:
    errors = []
    for link, target in graph.parents(note):
        if link.link_type != metadata.HIERARCHY or not target.path:
            continue
        found = {}
        if graph.closes_cycle(note.path, target.path):
            found["cycle_error"] = f"{link.name} is this note or one of its descendants"
        own, above = (config.levels.get(each.type.lower(), 0) for each in (note, graph.notes[target.path]))
        if config.checks_levels and own - above != 1:
            message = f"by `type`, {link.name} is at level {above} and this note at {own}; a parent sits one level up"
            found["level_error" if above >= own else "skip_error"] = message
        errors += [{"type": kind, "entity": link.name, "message": message} for kind, message in found.items()]
    return errors
