"""Which characters make up a name."""

import re
from bisect import bisect_right
from functools import cache

_ASCII_RUN = re.compile("[A-Za-z0-9_]*")


def name_end(text: str, start: int) -> int:
    """Where the name that begins at `start` ends; `start` itself if none begins there."""
    if start >= len(text) or not _starts_name(text[start]):
        return start
    return name_run_end(text, start)


def name_run_end(text: str, position: int) -> int:
    """The end of the characters from `position` on that may continue a name."""
    while True:
        run = _ASCII_RUN.match(text, position)
        assert run
        position = run.end()
        if position == len(text) or text[position].isascii():
            return position
        if not (_starts_name(text[position]) or _listed("NUMBERS", text[position])):
            return position
        position += 1


def _starts_name(character: str) -> bool:
    if character.isascii():
        return character.isalpha() or character == "_"
    return _listed("LETTERS", character) or _listed("EMOJI", character)


def _listed(table: str, character: str) -> bool:
    return bisect_right(_boundaries(table), ord(character)) % 2 == 1


@cache
def _boundaries(table: str) -> list[int]:
    from topaz.compiler.syntax import unicode_ranges

    boundaries = []
    for entry in getattr(unicode_ranges, table).split():
        first, _, last = entry.partition("-")
        boundaries += [int(first, 16), int(last or first, 16) + 1]
    return boundaries
