"""A file's handler, and its tags and properties: from frontmatter for Markdown, and from a sidecar for the rest."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from topaz.text import Json
from topaz.workspace.disk.paths import is_table
from topaz.workspace.formats import frontmatter, properties, schemas
from topaz.workspace.formats.frontmatter import NoteText
from topaz.workspace.formats.values import invalid, parse, plain_number
from topaz.workspace.formats.yaml_reading import key_name

SIDECAR_BYTES = 512 * 1024
TEXT_HANDLERS = ("table", "markdown", "csv", "json", "text", "code")

_SUFFIXES = {
    "markdown": "md markdown",
    "csv": "csv tsv",
    "json": "json",
    "text": "txt log",
    "code": "js ts jsx tsx vue py rs css html htm xml yaml yml toml ini sh sql c h cpp hpp java go rb php ps1 tpz",
    "pdf": "pdf",
    "audio": "mp3 wav ogg m4a flac",
    "video": "mp4 webm mov",
    **{f"image-{suffix}": suffix for suffix in ("png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "svg")},
}
_HANDLERS = {suffix: handler for handler, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

_OTHER_NAMES = {"owner": "负责人", "status": "状态"}
_SLASHED_DATE = re.compile("[0-9]{4}/[0-9]{2}/[0-9]{2}")


class NoteMetadata(NamedTuple):
    fields: Json
    """`tags` and `properties`."""
    texts: dict[str, list[str]]
    """By property, what a filter may match."""
    problem: str | None


def handler_of(path: str) -> str:
    _, dot, suffix = path.rpartition(".")
    return "table" if is_table(path) else _HANDLERS.get(suffix.lower(), "binary") if dot else "binary"


def sidecar_path(file_id: str) -> str:
    return f".tano/files/{file_id}.tano.json"


def no_metadata(file_id: str) -> Json:
    return {"version": 1, "fileId": file_id, "tags": [], "properties": {}}


def read_sidecar(text: str, file_id: str) -> Json:
    path = sidecar_path(file_id)
    metadata: Json = parse(text, path)
    schemas.SIDECAR.check(metadata, path)
    if metadata["fileId"] != file_id:
        raise invalid(path, f"its `fileId` is not {file_id}")
    return metadata


@lru_cache(maxsize=1 << 16)
def read_frontmatter(source: str) -> NoteMetadata:
    """Given the YAML between the two rules."""
    note = frontmatter.read_source(source)
    keys = {key: key for key in note.values if key not in properties.TAG_KEYS}
    keys |= {name: other for name, other in _OTHER_NAMES.items() if other in keys and name not in keys}
    quoted = {key_name(name) for name, value in note.root.pairs() if value.style} if note.root else set()
    shown = {name: _as_shown(note, key, key in quoted) for name, key in keys.items()}
    texts = {name: properties.texts_of(note, key) for name, key in keys.items()}
    fields = {"tags": properties.tags_of(note.spellings), "properties": shown}
    return NoteMetadata(fields, texts, properties.problem_with(note))


def _as_shown(note: NoteText, key: str, is_quoted: bool) -> Any:
    """The gateway's contract has `3` for 3.0, a time as it is written, and an unquoted `YYYY/MM/DD` with dashes."""
    value, written = note.values[key], note.spellings[key]
    if not isinstance(value, str):
        return plain_number(value) if isinstance(value, float) else value
    return value.replace("/", "-") if _SLASHED_DATE.fullmatch(value) and not is_quoted else written
