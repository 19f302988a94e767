"""What a note's properties say, however people have written them. Every tool set reads them through here."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from topaz.workspace.formats.frontmatter import NoteText
from topaz.workspace.formats.values import text_of

TAG_KEYS = ("tags", "标签")

_COMMA = re.compile("[,，]")


def listed(value: Any) -> list[Any]:
    """A list as it is, nothing as no items, and anything else as one.

    Some clients send a list as its JSON text, and some notes hold one so. `[[2024]]` is JSON too, but it is a link.
    """
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            items: list[Any] = json.loads(value)
            if not any(isinstance(item, list) for item in items):
                return items
    return value if isinstance(value, list) else [] if value is None or value == "" else [value]


def scalars_in(value: Any) -> list[Any]:
    """The value itself, or a list's items at any depth: without quotes, YAML reads `[[Home]]` as a list in a list."""
    return [scalar for item in value for scalar in scalars_in(item)] if isinstance(value, list) else [value]


def texts_of(note: NoteText, key: str) -> list[str]:
    """All that a filter may match: each item of a list, both as it is written (`1.10`) and as it is read (`1.1`)."""
    scalars = scalars_in([note.spellings.get(key), note.values.get(key)])
    return list(dict.fromkeys(map(text_of, scalars)))


def tag_items(value: Any) -> list[Any]:
    """What stands under `tags`, as a list. A text that is not in a list is cut at its commas."""
    items = listed(value)
    if isinstance(value, str) and items == [value]:
        return [tag for part in _COMMA.split(value) if (tag := part.strip())]
    return items


def tags_of(spellings: Mapping[str, Any]) -> list[str]:
    """A note's tags as they are written, once each."""
    items = (item for key in TAG_KEYS for item in tag_items(spellings.get(key)))
    return list(dict.fromkeys(tag for item in items if isinstance(item, str) and (tag := item.strip())))


def aliases_of(spellings: Mapping[str, Any]) -> list[str]:
    items = (item for key in ("aliases", "alias") for item in listed(spellings.get(key)))
    return [alias for item in items if isinstance(item, str) and (alias := item.strip())]


def problem_with(note: NoteText) -> str | None:
    """Why some of its properties are not known. An answer that rests on them should say so."""
    if note.error:
        return f"its frontmatter is not valid YAML ({note.error})"
    if repeated := note.repeated_keys:
        return f"its frontmatter has the key `{repeated[0]}` twice, and the last is used"
    return None
