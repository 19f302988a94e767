"""The tools that bring the index up to date: notes, vectors, signs and mixes. They change no note."""

from typing import NamedTuple

from topaz.text import Json
from topaz.workspace.formats.fitting import RESULT_CHARS, first_that_fit
from topaz.workspace.notes import arithmetic
from topaz.workspace.notes.arithmetic import Classification
from topaz.workspace.notes.embedding.model import EmbeddingError
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.index import Progress
from topaz.workspace.notes.metadata import ARTIFACT_LEVEL
from topaz.workspace.notes.note import EMBEDDED_CHARS, Note, embedded_texts, lead_of, text_key
from topaz.workspace.notes.paging import page
from topaz.workspace.notes.records import Computed
from topaz.workspace.notes.signs import computed_sign
from topaz.workspace.notes.vault import Vault
from topaz.workspace.notes.vectors import Embedded

_MOST_REMARKS = 100
_REMARK_CHARS = RESULT_CHARS // 4
_MOST_NAMED_FOR_A_REASON = 20


class Embedding(NamedTuple):
    embedded: int = 0
    chunk_files: int = 0
    chunk_embedded: int = 0
    failed: int = 0
    """Notes."""
    failure: str | None = None


def index_all(
    vault: Vault,
    progress: Progress,
    with_embeddings: bool = False,
    rebuild: bool = False,
    offset: int = 0,
    limit: int | None = None,
) -> Json:
    if with_embeddings and not vault.config.is_semantic:
        return {"error": "`with_embeddings` needs `mode: prizma` or `mode: sloi` in the configuration"}
    read = 0

    def report_reading(done: int, total: int) -> None:
        nonlocal read
        read = total
        if done < total:
            progress(done, total)

    graph = vault.index.scan(report_reading)
    work = Embedding()
    if with_embeddings:
        work = embed_notes(vault, graph, lambda done, total: progress(read + done, read + total), rebuild=rebuild)
    if not (work.chunk_files or work.failed):
        progress(len(graph.notes), len(graph.notes))
    return summary(vault, graph, work, offset, limit)


def summary(vault: Vault, graph: Graph, work: Embedding, offset: int = 0, limit: int | None = None) -> Json:
    orphans: list[Json] = []
    ambiguous: list[Json] = []
    for child, link, target in graph.doubtful_links:
        if not target.path:
            orphans.append({"child": child, "missing_parent": link.name, "link_type": link.link_type})
        if target.is_ambiguous:
            ambiguous.append({"child": child, "name": link.name, "candidates": target.candidates, "path": target.path})
    unreadable = vault.index.problems
    broken = {path: graph.notes[path].frontmatter_error for path in graph.paths if graph.notes[path].frontmatter_error}
    problems = [{"path": path, "error": error} for path, error in sorted(unreadable.items())]
    problems += [{"path": path, "error": f"{path!r} has broken frontmatter ({why})"} for path, why in broken.items()]
    remarks: Json = {"embedding_error": work.failure} if work.failure else {}
    for name, rows in (("problems", problems), ("ambiguous", ambiguous)):
        remarks |= (
            {name: first_that_fit(rows[:_MOST_REMARKS], _REMARK_CHARS), f"{name}_total": len(rows)} if rows else {}
        )
    if left_out := vault.index.left_out():
        groups = (
            {"reason": reason, "count": len(paths), "paths": paths[:_MOST_NAMED_FOR_A_REASON]}
            for reason, paths in left_out.items()
        )
        remarks |= {
            "left_out": first_that_fit(groups, _REMARK_CHARS),
            "left_out_total": sum(map(len, left_out.values())),
        }
    shown, cut = page(orphans, offset, limit, remarks)
    return {
        "indexed": len(graph.notes),
        "embedded": work.embedded,
        "chunk_files": work.chunk_files,
        "chunk_embedded": work.chunk_embedded,
        "errors": len(unreadable) + work.failed,
        **remarks,
        **cut,
        "orphans": shown,
    }


def embed_notes(vault: Vault, graph: Graph, progress: Progress, *, rebuild: bool = False) -> Embedding:
    notes = vault.embeddable(graph)
    try:
        vectors = vault.vectors()
    except EmbeddingError as error:
        return Embedding(failed=len(notes), failure=str(error))
    try:
        vectors.confirm_model()
    except EmbeddingError as error:
        unfinished = notes if rebuild else vault.spaces(graph).unfinished
        stored = vectors.stored()
        embedded = sum(note.lead_key in stored for note in notes)
        return Embedding(embedded, failed=len(unfinished), failure=str(error) if unfinished else None)
    before = vault.spaces(graph)
    pending = notes if rebuild else before.unfinished
    missing = [note.chunk_keys if rebuild else before.missing_chunks(note) for note in pending]
    texts = dict.fromkeys([etalon.text for etalon in vault.config.etalons] if rebuild else [], False)
    for note in pending:
        if body := vault.body_of(note):
            lead, *of_chunks = embedded_texts(body)
            texts.setdefault(lead, False)
            texts |= dict.fromkeys(filter(None, of_chunks), True)
    found, failure = vectors.of_texts(texts, progress, is_chunk=texts.__getitem__, afresh=rebuild, is_confirmed=True)
    # Under `--directory`, a vector that none of these notes uses may belong to a note out of sight.
    if not failure and "" in vault.workspace.policy.directories:
        _drop_unused_vectors(vault, graph)
    done, stored = set(map(text_key, found)), vectors.stored()
    new_chunks = [sum(key in done for key in keys) for keys in missing]
    failed = sum(not done.issuperset([note.lead_key, *filter(None, note.chunk_keys)]) for note in pending)
    vault.spaces(graph).of_chunks  # noqa: B018  # built now, so that the first search need not
    return Embedding(
        sum(note.lead_key in stored for note in notes), sum(map(bool, new_chunks)), sum(new_chunks), failed, failure
    )


def _drop_unused_vectors(vault: Vault, graph: Graph) -> None:
    used = {key for note in graph.notes.values() for key in (note.lead_key, *note.chunk_keys)}
    used |= {text_key(etalon.text) for etalon in vault.config.etalons}
    vault.vectors().forget(vault.vectors().stored().keys() - used)


def calibrate_cores(vault: Vault) -> Json:
    etalons = vault.config.etalons
    try:
        found, failure = vault.vectors().of_texts([etalon.text for etalon in etalons], afresh=True)
    except EmbeddingError as error:
        found, failure = {}, str(error)
    vectors = {etalon.sign: found[etalon.text] for etalon in etalons if etalon.text in found}
    failed = {"status": "error", "reason": failure}
    return {
        "calibrated": {
            etalon.sign: {"status": "ok", "dim": len(vectors[etalon.sign])} if etalon.sign in vectors else failed
            for etalon in etalons
        },
        "pairwise_cosine": arithmetic.pairwise_cosines(vectors, centred=False),
        "pairwise_cosine_centered": arithmetic.pairwise_cosines(vectors, centred=True),
    }


def recalc_signs(vault: Vault, progress: Progress, dry_run: bool = False) -> Json:
    graph, config = vault.index.scan(), vault.config
    notes = [note for path in graph.paths if (note := graph.notes[path]).level not in (0, 1)]
    leads = {note.path: text for note in notes if not vault.is_meta_root(note) and (text := _signed_text(vault, note))}
    notes = [note for note in notes if note.path in leads]
    wanted = [leads[note.path] for note in notes if note.working_level != ARTIFACT_LEVEL]
    try:
        etalons = vault.etalons() if wanted else {}
        found, failure = vault.vectors().of_texts(wanted, progress, keep=not dry_run) if wanted else Embedded({}, None)
        etalons = etalons and vault.etalons()  # known by now, unless the notes showed a new model
    except EmbeddingError as error:
        etalons, found, failure = {}, {}, str(error)
    computed = {}
    for note in notes:
        lead = leads[note.path]
        if note.working_level == ARTIFACT_LEVEL:
            classification = Classification()
        elif lead in found:
            classification = arithmetic.classify(found[lead], etalons, config.thresholds)
        else:
            continue
        sign = computed_sign(note, lead, classification, config)
        computed[note.path] = Computed(sign.sign, sign.source, classification.percentages)
    if not dry_run:
        vault.records.put_computed(computed)
    failures = {"errors": len(notes) - len(computed), "embedding_error": failure} if failure else {}
    return {"updated": len(computed), "dry_run": dry_run, **failures}


def _signed_text(vault: Vault, note: Note) -> str:
    body = vault.body_of(note) or ""
    # Raw material is signed by its keywords, and `https://` is one of them.
    return body.strip()[:EMBEDDED_CHARS] if note.working_level == ARTIFACT_LEVEL else lead_of(body)


def recalc_core_mix(vault: Vault) -> Json:
    graph, known = vault.index.scan(), vault.records.computed()
    holders = {path: note for path, note in graph.notes.items() if note.working_level != ARTIFACT_LEVEL}
    mixes = {path: known[path].core_mix for path in holders if path in known and known[path].core_mix}
    updated = {}
    for path in graph.children_first():
        if path not in holders or vault.is_meta_root(holders[path]):
            continue
        children = [child for child in graph.children(path) if child in mixes and child != path]
        if vault.config.checks_levels:
            children = [child for child in children if holders[child].level == holders[path].working_level + 1]
        if children:
            mixes[path] = arithmetic.mean_mix([mixes[child] for child in children])
            updated[path] = known.get(path, Computed())._replace(core_mix=mixes[path])
    vault.records.put_computed(updated)
    return {"updated": len(updated)}
