"""Cuts a text into chunks whose ids survive edits elsewhere in it. Clients keep these ids, so the rules are frozen."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

CHUNKER_VERSION = 1
CHUNK_CHARS = 1200
OVERLAP_CHARS = 120

_HEADING = re.compile(r"\s{0,3}#{1,6}\s+(\S.*)")
_FENCE = re.compile(r"\s{0,3}(`{3,}|~{3,})")


class Line(NamedTuple):
    start: int
    text: str
    heading: str | None
    """Its text, if this line is a heading."""
    is_code: bool


@dataclass(slots=True)
class _Span:
    start: int
    end: int
    heading: str


class Chunk(NamedTuple):
    number: int
    start: int
    """With the overlap."""
    body_start: int
    end: int
    heading: str
    text: str


def with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def lines_of(text: str) -> Iterator[Line]:
    fence, start = "", 0
    for line in text.splitlines(keepends=True):
        was_code = bool(fence)
        if mark := _FENCE.match(line):
            fence = mark[1] if not fence else "" if mark[1].startswith(fence) else fence
        is_code = was_code or bool(fence)
        heading = None if is_code else _HEADING.match(line)
        yield Line(start, line, heading[1].strip() if heading else None, is_code)
        start += len(line)


def split(text: str, max_chars: int = CHUNK_CHARS, overlap_chars: int = OVERLAP_CHARS) -> list[Chunk]:
    text = with_unix_line_ends(text)
    max_chars = max(1, max_chars)
    overlap = min(max(0, overlap_chars), max_chars // 2)
    chunks = []
    for number, span in enumerate(_pack(_blocks(text), max_chars)):
        start = max(0, span.start - overlap) if number else span.start
        chunks.append(Chunk(number, start, span.start, span.end, span.heading, text[start : span.end]))
    return chunks


def describe(chunks: list[Chunk], source_id: str) -> list[dict[str, Any]]:
    """The chunks as the tools return them, with their hashes and ids."""
    seen: Counter[str] = Counter()
    described = []
    for chunk in chunks:
        body_hash = _short_hash(chunk.text[chunk.body_start - chunk.start :])
        described.append(
            {
                "id": "chunk:" + _short_hash(f"{CHUNKER_VERSION}\0{source_id}\0{body_hash}\0{seen[body_hash]}"),
                "chunker_version": CHUNKER_VERSION,
                "source_id": source_id,
                "index": chunk.number,
                "start_char": chunk.start,
                "end_char": chunk.end,
                "body_start_char": chunk.body_start,
                "body_end_char": chunk.end,
                "overlap_chars": chunk.body_start - chunk.start,
                "char_count": len(chunk.text),
                "heading": chunk.heading,
                "body_hash": body_hash,
                "text_hash": _short_hash(chunk.text),
                "text": chunk.text,
            }
        )
        seen[body_hash] += 1
    return described


def _blocks(text: str) -> list[_Span]:
    blocks: list[_Span] = []
    heading, is_open = "", False
    for line in lines_of(text):
        end = line.start + len(line.text)
        is_blank = line.text.isspace()
        if line.heading is not None:
            heading, is_open = line.heading, False
        if is_open:
            blocks[-1].end = end
        elif not is_blank:
            blocks.append(_Span(line.start, end, heading))
        is_open = not is_blank
    return blocks


def _pack(blocks: list[_Span], max_chars: int) -> list[_Span]:
    packed: list[_Span] = []
    filled = 0
    for block in blocks:
        length = block.end - block.start
        if filled and (filled + length > max_chars or block.heading not in ("", packed[-1].heading)):
            filled = 0
        if length > max_chars:
            cuts = range(block.start, block.end, max_chars)
            packed += [_Span(cut, min(cut + max_chars, block.end), block.heading) for cut in cuts]
            continue
        if filled:
            packed[-1].end = block.end
        else:
            packed.append(block)
        filled += length
    return packed


def _short_hash(text: str) -> str:
    return hashlib.sha1(text.encode(errors="replace"), usedforsecurity=False).hexdigest()[:12]
