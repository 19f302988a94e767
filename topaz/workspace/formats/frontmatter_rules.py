"""Finds the two rules around a note's frontmatter. It is apart from `frontmatter` so that a scan need not load YAML."""

import re

from topaz.text import byte_order_mark_of

_OPENING = re.compile(r"---[ \t]*(?:\r\n|\r|\n)")
_CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n|\r|\n|\Z)")


def enclosed(text: str) -> tuple[str, str, str]:
    """The opening rule, the text after it and the closing rule, or three empty texts. Nothing is parsed."""
    opening = _OPENING.match(text, len(byte_order_mark_of(text)))
    if not opening or not (closing := _CLOSING.search(text, opening.end())):
        return "", "", ""
    return opening.group(), text[opening.end() : closing.start()], closing.group()
