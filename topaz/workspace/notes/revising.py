"""Turns the `metadata` and `content` that a caller passes into a note's new text, changing only what was asked.

Callers often pass back all that `read_file` gave, with one value changed. So the first step is always to set aside
what the note says already. Only the rest is tidied, kept in step and written.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from topaz.text import Json, with_line_end
from topaz.workspace.disk.files import encode, sha256
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import REMOVE, NoteText
from topaz.workspace.formats.properties import listed, tag_items, tags_of
from topaz.workspace.formats.values import same
from topaz.workspace.formats.yaml_editing import lines_by_key
from topaz.workspace.notes import tags
from topaz.workspace.notes.metadata import QUANT_LEVEL, level_of, synchronised_parents, text_of

RESULT_FIELDS = ("path", "content", "sha256", "error", "warnings", "frontmatter_error", "frontmatter_collisions")
"""What `read_file` calls its own fields. A note's keys with these names go under `frontmatter_collisions`."""

# New keys are written in this order, and before any others.
_GRAPH_KEYS = ("type", "level", "sign", "artifact_sign", "status", "tags", "parents", "parents_meta")
_LIST_KEYS = ("parents", "parents_meta", "aliases")
_OUR_WARNING = re.compile("(parent_missing|parent_ambiguous|duplicate_key): ")
_KEY_IN_BROKEN_YAML = re.compile(r"^([^\s#:-][^:\r\n]*):", re.MULTILINE)


class Revised(NamedTuple):
    note: NoteText
    remarks: Json
    """For the result: what was passed and not written."""


def without_result_fields(passed: Mapping[str, Any], path: str, note: NoteText) -> dict[str, Any]:
    """Only the note's keys, if `passed` is seen to come from `read_file`. Otherwise `path` is a key like any other."""
    warnings = passed.get("warnings")
    is_result = (
        passed.keys() >= {"path", "sha256", "content"}
        or passed.keys() & {"frontmatter_error", "frontmatter_collisions"}
        or passed.get("path") == path
        or passed.get("content") == note.body
        or ("sha256" in passed and passed["sha256"] == sha256(encode(note.text)))
        or (isinstance(warnings, list) and any(_OUR_WARNING.match(str(warning)) for warning in warnings))
    )
    if not is_result:
        return dict(passed)
    collisions = passed.get("frontmatter_collisions")
    keys = {key: value for key, value in passed.items() if key not in RESULT_FIELDS or key == "error"}
    return keys | (collisions if isinstance(collisions, dict) else {})


def with_keys(note: NoteText, passed: Mapping[str, Any]) -> Revised:
    """Sets the keys that are passed. None or `[]` removes a key, unless that is the value which it has."""
    asked = {key: value for key, value in passed.items() if not note.says(key, value)}
    for key in asked.keys() & _LIST_KEYS:
        if isinstance(asked[key], str) and listed(asked[key]) != [asked[key]]:
            asked[key] = listed(asked[key])
    asked |= synchronised_parents(asked, note.values)
    remarks: Json = {}
    if "tags" in asked:
        remarks |= _settle_tags(asked, note)
    if text_of(asked.get("artifact_sign")) and level_of((note.values | asked).get("level")) != QUANT_LEVEL:
        del asked["artifact_sign"]
        remarks["warnings"] = [f"not_written: `artifact_sign` is written only at level {QUANT_LEVEL}"]
    ordered = {key: asked[key] for key in _GRAPH_KEYS if key in asked} | asked
    changes = {key: REMOVE if _says_nothing(key, value) else value for key, value in ordered.items()}
    return Revised(
        frontmatter.edit(note, {key: changes[key] for key in changes if not note.says(key, asked[key])}), remarks
    )


def rewritten(old: NoteText, content: str | None, passed: Mapping[str, Any]) -> Revised:
    """The note with another body, unless `content` is None, and with just the keys passed, if any are.

    Frontmatter at the top of `content` is taken as it is written, in place of the old, and gets the keys passed.
    """
    given = frontmatter.read(old.body if content is None else content)
    # A body may itself begin with something like frontmatter. Passed back, that is still the body.
    is_own_start = not old.error and given.head == frontmatter.read(old.body).head
    if given.head and not is_own_start and not (given.error and old.root):
        return with_keys(_with_lines_from(old, replace(given, bom=given.bom or old.bom), passed), passed)
    if given.error and not is_own_start:
        raise frontmatter.UnsafeEdit(
            "frontmatter_error", f"`content` begins with frontmatter that is not valid YAML ({given.error})"
        )
    body = given.text.removeprefix(given.bom) if content is not None and content != old.body else old.body
    if old.error and passed:
        return with_keys(NoteText(old.bom, body), passed)
    note = frontmatter.with_body(
        replace(old, bom=old.bom or (given.bom if not old.head and body != old.body else "")), body
    )
    if not passed:
        return Revised(note, {})
    # What `read_file` did not show as a key was not left out on purpose.
    left_out = {key: None for key in old.values if key not in passed and key not in RESULT_FIELDS}
    if passed.get("parents_meta") and passed.get("parents") is None:  # `parents` follows it
        left_out.pop("parents", None)
        passed = {key: value for key, value in passed.items() if key != "parents"}
    note, remarks = with_keys(frontmatter.edit(note, dict.fromkeys(left_out, REMOVE)), passed)
    is_emptied = old.values and not note.source and not frontmatter.read(body).head
    return Revised(NoteText(note.bom, body) if is_emptied else note, remarks)


def losses(old: NoteText, new: NoteText) -> Json:
    """What the old text had and the new one lacks."""
    kept_keys, kept_tags = set(_keys_of(new)), set(tags_of(new.spellings))
    lost = {
        "removed_keys": [key for key in _keys_of(old) if key not in kept_keys],
        "removed_tags": [tag for tag in tags_of(old.spellings) if tag not in kept_tags],
    }
    return {name: items for name, items in lost.items() if items}


def _keys_of(note: NoteText) -> list[str]:
    return _KEY_IN_BROKEN_YAML.findall(note.head) if note.error else list(note.values)


def _with_lines_from(old: NoteText, given: NoteText, passed: Mapping[str, Any]) -> NoteText:
    """`given` with the old note's own lines for the keys that are passed and that it lacks, if they fit there."""
    wanted = passed.keys() & old.values.keys() - given.values.keys()
    lines = "".join(text for key, text in lines_by_key(old.source, old.root) if key in wanted)
    joined = frontmatter.read(replace(given, source=given.source + with_line_end(lines, given.line_end)).text)
    return joined if same(joined.values, given.values | {key: old.values[key] for key in wanted}) else given


def _settle_tags(asked: dict[str, Any], note: NoteText) -> Json:
    spellings = tag_items(note.spellings.get("tags"))
    values = note.values["tags"] if isinstance(note.values.get("tags"), list) else spellings
    asked["tags"], dropped = tags.as_passed(tag_items(asked["tags"]), values, spellings)
    if same(asked["tags"], values):
        del asked["tags"]
    return {"dropped_tags": dropped} if dropped else {}


def _says_nothing(key: str, value: Any) -> bool:
    """NOUZ's clients say "none" for no sign or no type. A `status` is free text."""
    is_none = key in _GRAPH_KEYS and key != "status" and isinstance(value, str) and value.lower() in ("none", "null")
    return value is None or value == [] or is_none
