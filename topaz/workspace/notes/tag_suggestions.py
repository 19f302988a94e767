"""Tags that a note's text suggests, and other notes that share tags with it."""

import heapq
import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection

from topaz.text import Json
from topaz.workspace.notes import chunks, tags
from topaz.workspace.notes.graph import Graph
from topaz.workspace.notes.note import Note, name_of

_MOST_CANDIDATES = 12
_MOST_BRIDGES = 10
_MOST_EVIDENCE = 2
_SNIPPET_REACH = 80
_INLINE_CONFIDENCE = 0.9
_HASHTAG = re.compile(r"""(?<!\w)#[^\s`#.,;:!?()\[\]{}<>'"|]+""")
_TAG_SEPARATOR = re.compile("[-/]")

Hits = dict[str, list[tuple[int, int]]]
"""Where each tag occurs in the body."""


def candidates(note: Note, body: str, graph: Graph) -> list[Json]:
    body = chunks.with_unix_line_ends(body)
    pieces = chunks.describe(chunks.split(body, overlap_chars=0), note.path)
    found: dict[str, Json] = {}
    for tag, hits in _vocabulary_hits(body, graph.by_tag).items():
        others = [path for path in graph.by_tag[tag] if path != note.path]
        if others and (evidence := _evidence(hits, pieces)):
            found[tag] = {
                "tag": tag,
                "source": "vocabulary",
                "confidence": round(min(0.92, 0.55 + 0.08 * min(len(hits), 3) + 0.03 * min(len(others), 5)), 2),
                "reason": "the text has the words of a tag that other notes use",
                "usage_count": len(others),
                "example_entity": name_of(others[0]),
                "evidence": evidence,
            }
    for tag, hits in _inline_hits(body).items():
        found[tag] = {
            "tag": tag,
            "source": "inline",
            "confidence": _INLINE_CONFIDENCE,
            "reason": "the text has it as a hashtag",
            "evidence": _evidence(hits, pieces),
        }
    fresh = (candidate for tag, candidate in found.items() if tag not in note.tags)
    return sorted(fresh, key=lambda it: (-it["confidence"], it["source"], it["tag"]))[:_MOST_CANDIDATES]


def bridges(own_path: str, own_tags: Collection[str], graph: Graph) -> list[Json]:
    shared = defaultdict(list)
    for tag in sorted(own_tags):
        for path in graph.by_tag.get(tag, ()):
            shared[path].append(tag)
    shared.pop(own_path, None)
    strength = {
        path: round(len(common) / (len(own_tags) + len(graph.notes[path].tags) - len(common)), 3)
        for path, common in shared.items()
    }
    best = heapq.nsmallest(_MOST_BRIDGES, shared, key=lambda it: (-len(shared[it]), -strength[it], name_of(it), it))
    return [
        {
            "entity": graph.link_name(path),
            "link_type": "tag",
            "strength": strength[path],
            "tags": shared[path],
            "reason": "both have " + ", ".join(shared[path]),
            "proposed": True,
        }
        for path in best
    ]


def _inline_hits(body: str) -> Hits:
    hits = defaultdict(list)
    for line in chunks.lines_of(body):
        if not line.is_code and line.heading is None:
            for found in _HASHTAG.finditer(line.text):
                for tag in tags.canonical([found.group()]).kept:
                    hits[tag].append((line.start + found.start(), line.start + found.end()))
    return hits


def _vocabulary_hits(body: str, vocabulary: Collection[str]) -> Hits:
    by_first_word = defaultdict(list)
    for tag in vocabulary:
        phrase = _TAG_SEPARATOR.split(tag)
        by_first_word[phrase[0]].append((tag, phrase))
    spans = list(tags.word_spans(body))
    words = [unicodedata.normalize("NFKC", body[start:end]).lower() for start, end in spans]
    hits: Hits = {}
    for place, word in enumerate(words):
        for tag, phrase in by_first_word.get(word, ()):
            overlaps = tag in hits and hits[tag][-1][1] > spans[place][0]
            if words[place : place + len(phrase)] == phrase and not overlaps:
                hits.setdefault(tag, []).append((spans[place][0], spans[place + len(phrase) - 1][1]))
    return hits


def _evidence(hits: list[tuple[int, int]], pieces: list[Json]) -> list[Json]:
    """The first hit in each chunk that holds one whole."""
    evidence: dict[str, Json] = {}
    for start, end in hits:
        piece = pieces[bisect_right(pieces, start, key=lambda piece: piece["start_char"]) - 1]
        if end <= piece["end_char"] and piece["id"] not in evidence:
            evidence[piece["id"]] = {
                "chunk_id": piece["id"],
                "heading": piece["heading"],
                "start_char": start,
                "end_char": end,
                "snippet": _snippet(piece["text"], start - piece["start_char"], end - piece["start_char"]),
            }
            if len(evidence) == _MOST_EVIDENCE:
                break
    return list(evidence.values())


def _snippet(text: str, start: int, end: int) -> str:
    start, end = max(0, start - _SNIPPET_REACH), end + _SNIPPET_REACH
    return "..." * (start > 0) + " ".join(text[start:end].split()) + "..." * (end < len(text))
