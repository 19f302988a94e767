"""The one three-way merge, for accepting and for undoing. No conflict marker is ever written.

A note merges by key and by word (`note_merging`), objects and tables by structure, and other text by lines.
"""

import re
from typing import Any

from topaz.text import Json
from topaz.workspace.disk.paths import is_markdown, is_table
from topaz.workspace.errors import WorkspaceError
from topaz.workspace.formats import objects
from topaz.workspace.formats.tables import read_table
from topaz.workspace.formats.values import same, serialise_like
from topaz.workspace.review.diffing import (
    Conflict,
    at_key,
    combine,
    present,
    replacements,
    shortest_replacements,
    split_lines,
    whole,
)
from topaz.workspace.review.note_merging import merge_note

_MOST_CHARACTER_EDITS = 3_000
_MOST_CHARACTERS = 80_000
_LINK = r"object://[a-z][a-z0-9.-]*/[0-9a-f]{6}"
_CHARACTER_OR_LINK = re.compile(rf"\[[^\[\]\n]*\]\({_LINK}\)|{_LINK}|.", re.DOTALL)


def merge(path: str, base: str, proposed: str, current: str, *, undoing: bool = False) -> str:
    """Makes in `current` the change from `base` to `proposed`. With `undoing`, `proposed` is the oldest of the three.

    Raises `conflict`, or `invalid_content` if a side or the result breaks the file's format.
    """
    try:
        if objects.is_record(path) or is_table(path):
            return _merge_json(path, base, proposed, current)
        if current in (base, proposed):
            return proposed
        if is_markdown(path):
            return merge_note(base, proposed, current, undoing=undoing)
        return _merge_lines(base, proposed, current)
    except Conflict as conflict:
        raise WorkspaceError("conflict", f"the change overlaps a later one in {path!r}: {conflict}") from None


def _merge_lines(base: str, proposed: str, current: str) -> str:
    lines = split_lines(base)
    ours, theirs = (replacements(lines, split_lines(text)) for text in (proposed, current))
    merged = combine(lines, ours, theirs, "line")
    if not all(line.endswith("\n") for line in merged[:-1]):
        raise Conflict("both changed its end")  # two lines would run together
    return "".join(merged)


def _merge_json(path: str, base: str, proposed: str, current: str) -> str:
    is_object = objects.is_record(path)
    read = objects.read_object if is_object else read_table
    old, ours, theirs = read(base, path), read(proposed, path), read(current, path)
    for key in ("id", "type") if is_object else ("id",):
        if not old[key] == ours[key] == theirs[key]:
            raise Conflict(f"the file now has another `{key}`")
    merged = _merge_object(old, ours, theirs) if is_object else _merge_tree(old, ours, theirs, "")
    if current == base and same(merged, ours):
        return proposed
    if same(merged, theirs):
        return current
    text = serialise_like(merged, current)
    read(text, path)
    if is_object:
        objects.check_type(merged, path)
    return text


def _merge_object(base: Json, proposed: Json, current: Json) -> Json:
    if same(base, current):
        return current | proposed  # a key that the proposal left out survives
    merged = current | {key: whole(base[key], proposed[key], current[key], key) for key in ("name", "archived")}
    merged["description"] = _merge_description(base["description"], proposed["description"], current["description"])
    old, ours, theirs = base["properties"], proposed["properties"], current["properties"]
    values = {key: whole(*at_key(key, old, ours, theirs), f"properties.{key}") for key in theirs | ours}
    return merged | {"properties": present(values)}


def _merge_description(base: str, proposed: str, current: str) -> str:
    if base in (proposed, current) or proposed == current:
        return proposed if base == current else current
    old, sides = _CHARACTER_OR_LINK.findall(base), []
    for text in (proposed, current):
        found = None
        if len(base) + len(text) <= _MOST_CHARACTERS:
            found = shortest_replacements(old, _CHARACTER_OR_LINK.findall(text), _MOST_CHARACTER_EDITS)
        if found is None:
            raise Conflict("both changed `description`, too much to compare")
        sides.append(found)
    return "".join(combine(old, sides[0], sides[1], "`description` near character"))


def _merge_tree(base: Any, proposed: Any, current: Any, place: str) -> Any:
    sides = (base, proposed, current)
    if not (same(base, proposed) or same(base, current)):
        if all(isinstance(side, dict) for side in sides):
            keys = current | proposed
            return present({key: _merge_tree(*at_key(key, *sides), f"{place}.{key}".lstrip(".")) for key in keys})
        if all(map(_has_ids, sides)):
            return _merge_items(*({item["id"]: item for item in side} for side in sides), place=place)
    return whole(base, proposed, current, place)


def _merge_items(base: Json, proposed: Json, current: Json, *, place: str) -> list[Any]:
    merged = present(
        {key: _merge_tree(*at_key(key, base, proposed, current), f"{place}[{key}]") for key in current | proposed}
    )
    old, ours, theirs = ([key for key in side if key in base and key in merged] for side in (base, proposed, current))
    if old not in (ours, theirs) and ours != theirs:
        raise Conflict(f"both reordered `{place}`")
    return [merged[key] for key in (proposed | current if ours != old else current | proposed) if key in merged]


def _has_ids(value: Any) -> bool:
    if not (isinstance(value, list) and all(isinstance(it, dict) and isinstance(it.get("id"), str) for it in value)):
        return False
    return len({item["id"] for item in value}) == len(value)
