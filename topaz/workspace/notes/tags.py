"""The one spelling of a tag, and why a value is not a tag."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from topaz.text import compact_json
from topaz.workspace.formats.properties import TAG_KEYS, tag_items
from topaz.workspace.formats.values import is_number, plain_number

_LONGEST_TAG = 64
_LONGEST_REPORTED_VALUE = 80
_HASHED_COLOUR = re.compile(r"[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8}")
_BARE_COLOUR = re.compile(r"(?=.*[0-9])([0-9a-f]{6}|[0-9a-f]{8})")
_ALPHANUMERICS = re.compile(r"[^\W_]+")


class Tags(NamedTuple):
    kept: list[Any]
    dropped: list[dict[str, str]]


def items_in(values: Mapping[str, Any]) -> list[Any]:
    """All that a note's frontmatter has as tags, whether or not they are any."""
    return [item for key in TAG_KEYS for item in tag_items(values.get(key))]


def as_passed(passed: list[Any], values: list[Any], spellings: list[Any]) -> Tags:
    """A caller's list, given the note's present one. The tags that it has stay as they are; new ones are respelt."""
    # An old tag may come back as it was read (2024) or as it is written ("2024").
    present = {
        compact_json(form): [value] for value, text in zip(values, spellings, strict=True) for form in (text, value)
    }
    present |= {compact_json(plain_number(value)): [value] for value in values if isinstance(value, float)}
    old = [present.get(compact_json(item), []) for item in passed]
    taken = set(canonical([value for found in old for value in found]).kept)
    kept, dropped = [], []
    for item, found in zip(passed, old, strict=True):
        new = Tags([], []) if found else canonical([str(item) if is_number(item) else item])
        kept += found or [tag for tag in new.kept if tag not in taken]
        dropped += new.dropped
        taken.update(new.kept)
    return Tags(kept, dropped)


def canonical(values: list[Any]) -> Tags:
    kept, dropped = [], []
    for value in values:
        is_scalar = value is not None and not isinstance(value, list | dict)
        tag, reason = _spell(str(value)) if is_scalar else ("", "invalid_type")
        if tag:
            kept.append(tag)
        elif reason:
            shown = value[:_LONGEST_REPORTED_VALUE] if isinstance(value, str) else type(value).__name__
            dropped.append({"value": shown, "reason": reason})
    return Tags(list(dict.fromkeys(kept)), dropped)


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Runs of letters and digits. A combining mark is part of its word, or Hindi and Thai would fall to pieces."""
    start = end = 0
    for run in _ALPHANUMERICS.finditer(text):
        if run.start() != end:
            if end:
                yield start, end
            start = run.start()
        end = run.end()
        while end < len(text) and text[end] > "\x7f" and unicodedata.category(text[end]).startswith("M"):
            end += 1
    if end:
        yield start, end


@lru_cache(maxsize=4096)
def _spell(value: str) -> tuple[str, str]:
    """The tag, or else the reason to report; neither for a value that only says "no tag"."""
    written = unicodedata.normalize("NFKC", value).strip()
    text = written.lstrip("#").strip().lower()
    if text in ("", "none", "null"):
        return "", ""
    if text.startswith("www.") or "://" in text:
        return "", "url"
    if (_HASHED_COLOUR if written.startswith("#") else _BARE_COLOUR).fullmatch(text):
        return "", "hex_color"
    segments = ("-".join(part[a:b] for a, b in word_spans(part)) for part in text.replace("\\", "/").split("/"))
    tag = "/".join(filter(None, segments))
    if len(tag) > _LONGEST_TAG:
        return "", "too_long"
    if not any(map(str.isalpha, tag)):
        return "", "no_letters"
    return (tag, "") if len(tag) > 1 else ("", "too_short")
