"""From a string's raw text to its value: the margin of a triple-quoted string, then escapes."""

import re

from topaz.compiler.syntax.tokens import Token

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}


def unescape(raw: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), raw) if "\\" in raw else raw


def margin_of(last_piece: str) -> str:
    _, newline, last_line = last_piece.rpartition("\n")
    return last_line if newline and not last_line.strip(" \t") else ""


def remove_margin(pieces: list[Token]) -> tuple[list[str], list[int]]:
    """The text between a triple-quoted string's interpolations, and the starts of the lines that lack the margin."""
    margin = margin_of(pieces[-1].text)
    texts, short_lines = [], []
    for number, piece in enumerate(pieces):
        lines = piece.text.split("\n")
        start = piece.lo
        for place, raw in enumerate(lines):
            is_whole = place < len(lines) - 1
            line = raw.removesuffix("\r") if is_whole else raw
            if (place or not number) and not (is_whole and not line.strip(" \t")):
                if not line.startswith(margin):
                    short_lines.append(start)
                line = line.removeprefix(margin)
            lines[place] = line
            start += len(raw) + 1
        if not number and piece.text.startswith(("\n", "\r\n")):
            del lines[0]
        texts.append("\n".join(lines))
    return texts, short_lines
