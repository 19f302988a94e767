"""A file's handler, and its tags and properties: from frontmatter for Markdown, and from a sidecar for the rest."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml

from topaz.text import Json
from topaz.workspace.disk.paths import is_table
from topaz.workspace.formats import schemas
from topaz.workspace.formats.values import invalid, is_number, parse, plain_number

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

_TAG_KEYS = ("tags", "标签")
_OTHER_NAMES = {"owner": "负责人", "status": "状态"}
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DEEPEST = 100
_MAPPING = object()
_WORDS: Json = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,15}|(0x[0-9a-fA-F]{1,13}|0o[0-7]{1,17})")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_SLASHED_DATE = re.compile("[0-9]{4}/[0-9]{2}/[0-9]{2}")


class _SlashedDate(str):
    """An unquoted `YYYY/MM/DD`. As a property it is reported with dashes, and as a tag as it is written."""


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
def read_frontmatter(text: str) -> Json:
    """`tags` and `properties`, given the YAML between the two rules. Both are empty if it is broken."""
    try:
        mapping = _top_mapping(text)
    except (yaml.YAMLError, ValueError):
        mapping = {}
    tags = (tag.strip() for key in _TAG_KEYS for tag in _tags(mapping.get(key)))
    properties = {
        key: value.replace("/", "-") if isinstance(value, _SlashedDate) else value
        for key, value in mapping.items()
        if key not in _TAG_KEYS and value is not _MAPPING and not isinstance(value, list)
    }
    for name, other in _OTHER_NAMES.items():
        if other in properties:
            properties.setdefault(name, properties[other])
    return {"tags": list(dict.fromkeys(filter(None, tags))), "properties": properties}


def _tags(value: object) -> list[str]:
    if isinstance(value, list):
        return [item for item in value if isinstance(item, str)]
    return re.split("[,，]", value) if isinstance(value, str) else [str(value)] if is_number(value) else []


def _top_mapping(text: str) -> Json:
    """Built from the parser's events, since PyYAML's own loaders read YAML 1.1, where `no` is false."""
    events = yaml.parse(text, _LOADER)
    anchors: Json = {}
    mapping: Json = {}
    if not isinstance(
        next((event for event in events if isinstance(event, yaml.NodeEvent)), None), yaml.MappingStartEvent
    ):
        return {}
    while not isinstance(event := next(events), yaml.MappingEndEvent):
        key, value = _node(event, events, anchors, 0), _node(next(events), events, anchors, 0)
        if isinstance(event, yaml.ScalarEvent):
            key = event.value
        if isinstance(key, str):
            if key in mapping:
                raise ValueError("a repeated key")
            mapping[key] = value
    if any(isinstance(event, yaml.DocumentStartEvent) for event in events):
        raise ValueError("a second document")
    return mapping


def _node(event: Any, events: Iterator[Any], anchors: Json, depth: int) -> object:
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise ValueError("an unknown alias")
        return anchors[event.anchor]
    if isinstance(event, yaml.ScalarEvent):
        is_text = event.tag in ("!", "tag:yaml.org,2002:str") or (event.style and not event.tag)
        value = event.value if is_text else _plain_scalar(event.value)
    else:
        if depth > _DEEPEST:
            raise ValueError("too deep")
        items = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            items.append(_node(inner, events, anchors, depth + 1))
        value = items if isinstance(event, yaml.SequenceStartEvent) else _MAPPING
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _plain_scalar(text: str) -> Any:
    """By the core schema of YAML 1.2. What JSON has no number for stays text."""
    if text in _WORDS:
        return _WORDS[text]
    if integer := _INTEGER.fullmatch(text):
        return int(text, 0 if integer[1] else 10)
    if _FLOAT.fullmatch(text) and is_number(float(text)):
        return plain_number(float(text))
    return _SlashedDate(text) if _SLASHED_DATE.fullmatch(text) else text
