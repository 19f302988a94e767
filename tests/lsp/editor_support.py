"""Positions and edits as an editor counts them, worked out apart from the toolchain's own conversions."""

CURSOR = "‸"


def position(text, offset):
    before = text[:offset].split("\n")
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def offset_of(text, place):
    lines = text.split("\n")
    own = lines[place["line"]].encode("utf-16-le")[: 2 * place["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: place["line"]]) + len(own)


def covered(text, span):
    return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -offset_of(text, edit["range"]["start"])):
        start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text
