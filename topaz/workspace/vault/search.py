"""`search_notes`, which `topaz notes search` calls too.

A note's score is a sum of parts that each run from 0 to 1: its BM25 as a share of the best, its nearness in meaning,
and 1 if it holds the whole query word for word. A note that has no vectors counts its BM25 twice, so that it can
compete with those that have. Whatever the scores, a note that the query names comes first.
"""

from __future__ import annotations

import heapq
import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from itertools import chain
from typing import TYPE_CHECKING

from topaz.text import Json
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats.fitting import first_that_fit, size_of
from topaz.workspace.formats.markdown.resolving import folded
from topaz.workspace.formats.values import text_of
from topaz.workspace.notes.embedding.model import EmbeddingError
from topaz.workspace.notes.note import name_of
from topaz.workspace.notes.records import Records
from topaz.workspace.place import Workspace
from topaz.workspace.policy import SWITCHED_ON
from topaz.workspace.vault import paging
from topaz.workspace.vault.filters import filtered, sorted_by
from topaz.workspace.vault.index import Snapshot
from topaz.workspace.vault.naming import bare_name
from topaz.workspace.vault.snippets import snippet_of
from topaz.workspace.vault.terms import any_of, phrases_of, terms_of

if TYPE_CHECKING:
    from topaz.workspace.vault.meaning import Meaning, Nearness

# Every note is near to some degree, so only this many count as found by meaning alone.
_MOST_BY_MEANING = 10
_MOST_TAGS = 10
_TAG_CHARS = 1000
_SHOWN_CHARS = 4000


class Search:
    def __init__(self, workspace: Workspace, result_chars: int = paging.RESULT_CHARS) -> None:
        self._workspace = workspace
        self._result_chars = result_chars

    def notes(
        self,
        snapshot: Snapshot,
        query: str = "",
        folder: str = "",
        tags: Sequence[str] = (),
        properties: Json | None = None,
        show: Sequence[str] = (),
        sort: str = "",
        limit: int = 10,
        offset: int = 0,
    ) -> Json:
        allowed = filtered(snapshot, folder, tags, properties or {})
        fields = snapshot.gaps(of_properties=bool(tags or properties or show or sort))
        query, phrases = query.strip(), phrases_of(query)
        near: dict[str, Nearness] = {}
        try:
            near = self._nearness(snapshot, query) if phrases else {}
        except EmbeddingError as error:
            fields["hint"] = paging.clipped(f"only words were searched, since {error}", _TAG_CHARS)
        if query:
            paths = _ranked(snapshot, query, phrases, near, allowed)
        else:
            paths = sorted(allowed, key=lambda path: (-snapshot.files[path].modified_ns, path))
        if query and not phrases:
            fields["hint"] = "the query has no letter or digit, and punctuation is not indexed"
        paths = sorted_by(snapshot, paths, sort) if sort else paths
        counts = Counter(chain.from_iterable(map(snapshot.tags_by_path.__getitem__, paths)))
        common = heapq.nsmallest(_MOST_TAGS, counts.items(), key=lambda item: (-item[1], item[0]))
        fields["tags"] = dict(first_that_fit(((paging.clipped(tag, 100), n) for tag, n in common), _TAG_CHARS))
        matches = self._matches(snapshot, paths[offset : offset + limit], phrases, near, show)
        shown, cut = paging.page(matches, offset, len(paths), fields, self._result_chars)
        return cut | fields | {"matches": shown}

    def _nearness(self, snapshot: Snapshot, query: str) -> dict[str, Nearness]:
        is_enabled = os.environ.get("EMBED_ENABLED", "true").strip().lower() in SWITCHED_ON
        if is_enabled and Records(self._workspace.store, may_write=False).has_chunks() and find_spec("numpy"):
            return self._meaning.nearness(snapshot, query)
        return {}

    @cached_property
    def _meaning(self) -> Meaning:
        from topaz.workspace.vault.meaning import Meaning

        return Meaning(self._workspace)

    def _matches(
        self, snapshot: Snapshot, paths: list[str], phrases: list[str], near: dict[str, Nearness], show: Sequence[str]
    ) -> Iterator[Json]:
        for path in paths:
            match: Json = {"path": path, "title": name_of(path), "heading": "", "snippet": ""}
            facts = snapshot.notes[path].facts
            with suppress(WorkspaceError):  # the file has changed this very moment
                if (content := self._workspace.read(path)).sha256 == facts.sha256:
                    match |= snippet_of(content.text, phrases, near[path].chunk if path in near else 0)
            values = {name: facts.values[folded(name)] for name in show if folded(name) in facts.values}
            if size_of(values) > _SHOWN_CHARS:
                share = _SHOWN_CHARS // len(values)
                values |= {key: paging.clipped(text_of(it), share) for key, it in values.items() if size_of(it) > share}
            yield match | ({"properties": values} if show else {})


def _ranked(
    snapshot: Snapshot, query: str, phrases: list[str], near: dict[str, Nearness], allowed: Collection[str]
) -> list[str]:
    records, path_of = snapshot.records, snapshot.paths_by_id.get
    by_words = records.scores(any_of(phrases)) if phrases else {}
    by_id = by_words or (records.scores(any_of(phrases, as_prefixes=True)) if phrases else {})
    scores = {path: score for number, score in by_id.items() if (path := path_of(number, "")) in allowed}
    # The sum is kept in this unit, in which a BM25 that counts twice is the BM25 itself, and needs no pass of its own.
    unit = (max(scores.values(), default=0) or 1) / 2
    for path in heapq.nlargest(_MOST_BY_MEANING, (it for it in near if it in allowed), key=near.__getitem__):
        if near[path].score:
            scores.setdefault(path, 0)
    for path in near.keys() & scores.keys():
        scores[path] = scores[path] / 2 + near[path].score * unit
    whole = [" ".join(terms_of(query))]
    # Every match of a single word holds the whole query, which sets it apart only from those found by meaning.
    if by_words and (near or whole != phrases):
        for number in records.matching(any_of(whole)):
            if (path := path_of(number, "")) in scores:
                scores[path] += unit
    name = bare_name(query)
    named = sorted(snapshot.resolver.candidates(name), key=lambda path: name_of(path) != name)
    first = [path for path in [*named, *snapshot.paths_by_alias.get(folded(name), ())] if path in allowed]
    for path in first:
        scores.pop(path, None)
    # Ties go by path. The order of the index can change between two pages, even if no note does.
    return [*dict.fromkeys(first), *sorted(sorted(scores), key=scores.__getitem__, reverse=True)]
