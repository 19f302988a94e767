"""Positions and edits as an editor counts them, worked out apart from the toolchain's own conversions."""

import re

CURSOR = "‸"


def lines_of(text):
    """With their ends. For an editor, a lone CR is one."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", text)


def position(text, offset):
    before = re.split("\r\n|\r|\n", text[:offset])
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def offset_of(text, place):
    lines = lines_of(text)
    own = lines[place["line"]].encode("utf-16-le")[: 2 * place["character"]].decode("utf-16-le")
    return sum(len(line) for line in lines[: place["line"]]) + len(own)


def covered(text, span):
    return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -offset_of(text, edit["range"]["start"])):
        start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text
