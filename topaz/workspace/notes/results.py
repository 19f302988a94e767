"""The top-level fields of the tools' results. A failure has other fields than a success, so none is required."""

from typing import Any

from typing_extensions import TypedDict  # pydantic refuses the one in `typing` before Python 3.12

from topaz.text import Json


class _Fallible(TypedDict, total=False):
    error: str
    code: str


class _Cut(_Fallible, total=False):
    truncated: bool
    total: int
    next_offset: int


class ReadFile(TypedDict, total=False):
    """Every frontmatter key is a field too."""

    error: str
    path: str
    sha256: str
    warnings: list[str]
    frontmatter_error: str
    frontmatter_collisions: Json
    content: str


class Written(_Fallible, total=False):
    status: str
    reason: str
    message: str
    path: str
    sha256: str
    activity_id: str
    proposal_id: str
    warnings: list[str]
    removed_keys: list[str]
    removed_tags: list[str]
    dropped_tags: list[Json]


class UpdateMetadata(Written, total=False):
    body_preserved: bool
    ignored_keys: list[str]


class _Signed(_Fallible, total=False):
    level: int
    sign: str
    artifact_sign: str
    sign_source: str
    tags: list[str]
    embedding_error: str


class AddEntity(Written, _Signed, total=False):
    hierarchy_parents: list[str]
    temporary_parents: list[str]


class ProcessOrphans(_Cut, total=False):
    processed: int
    operation_id: str
    dry_run: bool
    sha256: str
    orphans: list[Json]


class SuggestMetadata(_Signed, total=False):
    type: str
    sign_manual: str
    sign_auto: str
    status: str
    errors: list[Json]
    link_warnings: list[str]
    frontmatter_error: str
    tag_quality: Json
    parents: list[Any]
    parents_meta: list[Json]
    tag_candidates: list[Json]
    tag_bridges: list[Json]
    candidate_tag_bridges: list[Json]
    semantic_bridges: list[Json]
    core_percentages: dict[str, float]
    max_cosine: float
    confident: bool
    metrics: dict[str, bool]
    warnings: list[Json]


class SuggestParents(_Fallible, total=False):
    dominant_core: str | None
    core_scores: dict[str, float]
    spread: float
    candidates: list[Json]


class CalibrateCores(_Fallible, total=False):
    calibrated: dict[str, Json]
    pairwise_cosine: dict[str, float]
    pairwise_cosine_centered: dict[str, float]


class Recalculated(_Fallible, total=False):
    updated: int
    dry_run: bool
    errors: int
    embedding_error: str


class IndexAll(_Cut, total=False):
    indexed: int
    embedded: int
    chunk_files: int
    chunk_embedded: int
    errors: int
    embedding_error: str
    problems: list[Json]
    problems_total: int
    ambiguous: list[Json]
    ambiguous_total: int
    left_out: list[Json]
    left_out_total: int
    orphans: list[Json]


class Chunks(_Cut, total=False):
    source_id: str
    path: str
    chunk_count: int
    chunks: list[Json]


class SearchChunks(_Fallible, total=False):
    query: str
    top_k: int
    score_mode_requested: str
    score_mode: str
    candidate_count: int
    centroid_norm: float
    score_gap: float
    unembedded_notes: int
    hint: str
    matches: list[Json]


class Embed(_Fallible, total=False):
    dim: int
    embedding: list[float]
