"""The one reader and the one editor of frontmatter.

    note = frontmatter.read(text)
    note = frontmatter.edit(note, {"status": "done", "draft": frontmatter.REMOVE})
    workspace.save(path, note.text, ...)

An edit splices only the values that differ, and is read back before it is trusted.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from topaz.text import byte_order_mark_of
from topaz.workspace.formats import yaml_editing
from topaz.workspace.formats.frontmatter_rules import enclosed
from topaz.workspace.formats.values import same
from topaz.workspace.formats.yaml_editing import REMOVE as REMOVE
from topaz.workspace.formats.yaml_reading import BrokenYaml, Node, key_name, parse, says

_NEWLINE = re.compile(r"\r\n|\r|\n")
_KEY_END = re.compile(r":(?:\s|\Z)")
_BLANK_FIRST_LINE = re.compile(r"[ \t]*[\r\n]\s*\S")


class UnsafeEdit(Exception):
    """The frontmatter cannot be edited without changing something else. `reason` is a token for the wire."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


@dataclass(frozen=True, slots=True)
class NoteText:
    """The text is `bom + opening + source + closing + body`."""

    bom: str
    body: str
    opening: str = ""
    source: str = ""
    closing: str = ""
    root: Node | None = None
    error: str | None = None
    """Why the frontmatter is not YAML. The body is then the whole text."""

    @property
    def text(self) -> str:
        return self.bom + self.opening + self.source + self.closing + self.body

    @property
    def values(self) -> dict[str, Any]:
        return self.root.value if self.root else {}

    @property
    def spellings(self) -> dict[str, Any]:
        """`values`, with each scalar as the text that was written."""
        return self.root.text if self.root else {}

    @property
    def head(self) -> str:
        """The frontmatter with its two rules, even if it is broken. Empty if there is none."""
        return "".join(enclosed(self.body)) if self.error else self.opening + self.source + self.closing

    @property
    def below_head(self) -> str:
        """The body, less any broken frontmatter."""
        return self.body[len(self.head) :] if self.error else self.body

    @property
    def line_end(self) -> str:
        """That of the first line."""
        found = _NEWLINE.search(self.opening or self.body)
        return found.group() if found else "\n"

    def says(self, key: str, value: Any) -> bool:
        """Whether setting the key to this value would be no change."""
        if key not in self.values:
            return value is REMOVE
        return says(self.values[key], self.spellings[key], value)

    @property
    def repeated_keys(self) -> list[str]:
        names = Counter(key_name(key) for key, _ in self.root.pairs()) if self.root else {}
        return [name for name, count in names.items() if count > 1]


def read(text: str) -> NoteText:
    bom = byte_order_mark_of(text)
    whole = NoteText(bom, text[len(bom) :])
    opening, source, closing = enclosed(text)
    if not opening:
        return whole
    try:
        root = parse(source, first_line=2)
    except BrokenYaml as error:
        # Prose between two rules is seldom valid YAML, but it has no keys either.
        return replace(whole, error=str(error)) if _KEY_END.search(source) else whole
    # `# Title` reads as a comment. After a blank line it is far more likely a heading under a rule.
    if not isinstance(root.value, dict) if root else _BLANK_FIRST_LINE.match(source):
        return whole
    return NoteText(bom, whole.body[len(opening + source + closing) :], opening, source, closing, root)


def read_source(source: str) -> NoteText:
    """A note with no body, given the lines between its rules."""
    return read(f"---\n{source}---\n")


def with_body(note: NoteText, body: str) -> NoteText:
    """The same frontmatter, broken or not, over another body."""
    head = note.head
    if head and body and not head.endswith(("\n", "\r")):
        head += note.line_end
    return read(note.bom + head + body)


def edit(note: NoteText, changes: Mapping[str, Any]) -> NoteText:
    """Gives each key its value, which may be None or `[]`, or takes it out for `REMOVE`. Else `UnsafeEdit`."""
    changes = {key: value for key, value in changes.items() if not note.says(key, value)}
    if changes and note.error:
        raise UnsafeEdit("frontmatter_error", f"the frontmatter is not valid YAML ({note.error}); mend it first")
    if changes and (repeated := note.repeated_keys):
        raise UnsafeEdit("frontmatter_error", f"the frontmatter has the key `{repeated[0]}` twice; remove one first")
    new_keys = {key: value for key, value in changes.items() if key not in note.values}
    for key, value in changes.items():
        if key not in new_keys and note.root:
            edited = note
            for trail, name, inner in yaml_editing.differences(note.root, key, value):
                edited = _spliced(edited, trail, name, inner) if edited.body == note.body else edited
            note = _read_back(note, edited, {key: value})
    if not new_keys:
        return note
    source = yaml_editing.add_keys(note.source, note.root, new_keys, note.line_end)
    return _read_back(note, _with_source(note, source), new_keys)


def _read_back(note: NoteText, edited: NoteText, changes: Mapping[str, Any]) -> NoteText:
    aside = dict.fromkeys(changes)
    is_rest_kept = edited.body == note.body and same(edited.values | aside, note.values | aside)
    for key, value in changes.items():
        if not (is_rest_kept and edited.says(key, value)):
            cause = "another key may refer to its YAML anchor"
            raise UnsafeEdit("unsafe_edit", f"`{key}` cannot be written without changing other values ({cause})")
    return edited


def _spliced(note: NoteText, trail: yaml_editing.Trail, key: str, value: Any) -> NoteText:
    source = yaml_editing.splice(note.source, note.root, trail, key, value, note.line_end)
    was_only_key = value is REMOVE and not trail and len(note.values) == 1
    if was_only_key and _BLANK_FIRST_LINE.match(source) and "{" not in source:
        source += "{}" + note.line_end  # or what is left would read as the top of the body
    return _with_source(note, source)


def _with_source(note: NoteText, source: str) -> NoteText:
    rule = "---" + note.line_end
    return read(replace(note, opening=note.opening or rule, source=source, closing=note.closing or rule).text)
