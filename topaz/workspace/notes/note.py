"""What the index keeps of one note: enough for the graph and for finding its vectors, but none of its text."""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from topaz.workspace.formats import properties
from topaz.workspace.formats.frontmatter import NoteText
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.notes import chunks, metadata, tags
from topaz.workspace.notes.metadata import Link, level_of, text_of

EMBEDDED_CHARS = 2000
SUFFIX = ".md"


class Note(NamedTuple):
    path: str
    sha256: str
    has_metadata: bool
    frontmatter_error: str | None
    type: str
    level: int | None
    sign: str
    artifact_sign: str
    tags: list[str]
    aliases: list[str]
    links: list[Link]
    lead_key: str
    """Of the text that stands for the whole note; empty if a reader sees no text."""
    chunk_keys: list[str]
    """One for each chunk; empty likewise."""
    keys_as_written: list[str]
    """Of the note's start and then each chunk, with their markup. The first release stored its vectors under these."""

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def working_level(self) -> int:
        return metadata.ARTIFACT_LEVEL if self.level is None else self.level


def summarise(path: str, sha256: str, document: NoteText, overlay: Mapping[str, Any] | None = None) -> Note:
    """`overlay` is laid over the frontmatter."""
    values = {**document.spellings, **(overlay or {})}
    lead, *of_chunks = embedded_texts(document.body)
    return Note(
        path,
        sha256,
        bool(values or document.error),
        document.error,
        text_of(values.get("type")),
        level_of(values.get("level")),
        text_of(values.get("sign")),
        text_of(values.get("artifact_sign")),
        tags.canonical(tags.items_in(values)).kept,
        properties.aliases_of(values),
        metadata.links_of(values),
        lead and text_key(lead),
        [text and text_key(text) for text in of_chunks],
        [text_key(text[:EMBEDDED_CHARS]) for text in _texts_as_written(document.body)],
    )


def lead_of(body: str) -> str:
    return embedded_texts(body)[0]


def embedded_texts(body: str) -> list[str]:
    """What a reader sees: of the note's start, and then of each chunk.

    Comments, markup and addresses recur from note to note, so a model would find notes alike by them.
    """
    readable, parts = Body(chunks.with_unix_line_ends(body)).readable, chunks.split(body)
    texts = [readable()]
    if len(parts) == 1:
        texts *= 2
    else:  # a chunk with nothing but its overlap would only repeat the one before
        texts += [readable(it.body_start, it.end) and readable(it.start, it.end) for it in parts]
    return [text[:EMBEDDED_CHARS] for text in texts]


def _texts_as_written(body: str) -> list[str]:
    return [chunks.with_unix_line_ends(body), *(chunk.text for chunk in chunks.split(body))]


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def name_of(path: str) -> str:
    return without_suffix(path.rpartition("/")[2])


def without_suffix(path: str) -> str:
    return path[: -len(SUFFIX)] if is_markdown(path) else path


def is_markdown(path: str) -> bool:
    return path[-len(SUFFIX) :].lower() == SUFFIX
