"""A note's text as frontmatter and body, and edits that change nothing but the keys that they name."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from topaz.text import BYTE_ORDER_MARK
from topaz.workspace.formats import yaml_editing
from topaz.workspace.formats.yaml_reading import BrokenYaml, Node, key_name, parse

_OPENING = re.compile(r"---[ \t]*(?:\r\n|\r|\n)")
_CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n|\r|\n|\Z)")
_NEWLINE = re.compile(r"\r\n|\r|\n")
_KEY_END = re.compile(r":(?:\s|\Z)")
_BLANK_FIRST_LINE = re.compile(r"[ \t]*[\r\n]\s*\S")


class UnsafeEdit(Exception):
    """The frontmatter cannot be edited without changing something else. `reason` is a token for the wire."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Document:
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
    def repeated_keys(self) -> list[str]:
        names = Counter(key_name(key) for key, _ in self.root.pairs()) if self.root else {}
        return [name for name, count in names.items() if count > 1]


def read(text: str) -> Document:
    bom = BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""
    whole = Document(bom, text[len(bom) :])
    opening = _OPENING.match(text, len(bom))
    if not opening or not (closing := _CLOSING.search(text, opening.end())):
        return whole
    source = text[opening.end() : closing.start()]
    try:
        root = parse(source, first_line=2)
    except BrokenYaml as error:
        # Prose between two rules is seldom valid YAML, but it has no keys either.
        return replace(whole, error=str(error)) if _KEY_END.search(source) else whole
    # `# Title` reads as a comment. After a blank line it is far more likely a heading under a rule.
    if not isinstance(root.value, dict) if root else _BLANK_FIRST_LINE.match(source):
        return whole
    return Document(bom, text[closing.end() :], opening.group(), source, closing.group(), root)


def edit(document: Document, changes: Mapping[str, Any]) -> Document:
    """Sets each key, or removes it where its value is None. The result is read back before it is trusted."""
    if document.error:
        raise UnsafeEdit("frontmatter_error", f"the frontmatter is not valid YAML ({document.error}); mend it first")
    if repeated := document.repeated_keys:
        raise UnsafeEdit("frontmatter_error", f"the frontmatter has the key `{repeated[0]}` twice; remove one first")
    for key, value in changes.items():
        expected = {name: old for name, old in document.values.items() if name != key}
        expected |= {} if value is None else {key: value}
        if yaml_editing.same(expected, document.values):
            continue
        edited = read(_spliced(document, key, value).text)
        if edited.body != document.body or not yaml_editing.same(edited.values, expected):
            raise UnsafeEdit(
                "unsafe_edit",
                f"`{key}` cannot be written without changing other values (another key may refer to its YAML anchor)",
            )
        document = edited
    return document


def _spliced(document: Document, key: str, value: Any) -> Document:
    found = _NEWLINE.search(document.opening or document.body)
    newline = found.group() if found else "\n"
    if value is None:
        source = yaml_editing.remove_key(document.source, document.root, key)
        if len(document.values) == 1 and _BLANK_FIRST_LINE.match(source) and "{" not in source:
            # What is left would read as the top of the body.
            source += "{}" + newline
    else:
        source = yaml_editing.set_key(document.source, document.root, key, value, newline)
    rule = "---" + newline
    return replace(document, opening=document.opening or rule, source=source, closing=document.closing or rule)
