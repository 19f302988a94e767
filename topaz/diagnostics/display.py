"""Users' text as a terminal should get it: nothing in it acts on the terminal, and its width is known."""

import re
import unicodedata

_TAB = "    "
_CONTROL_PICTURES = 0x2400
_UNSEEN_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
# Emoji and several scripts are spelled with these, and they move no text around.
_JOINERS = "\u200c\u200d"


def visible(text: str) -> str:
    """Tabs become spaces; control and direction characters become symbols."""
    return text if text.isprintable() else "".join(map(_visible_character, text))


def visible_lines(text: str) -> str:
    """As `visible`, but line ends and tabs stay."""
    return re.sub(r"(?:[^\t\r\n]|\r(?!\n))+", lambda found: visible(found[0]), text)


def width(text: str) -> int:
    """The terminal columns that a visible text takes."""
    return len(text) if text.isascii() else sum(map(_character_width, text))


def one_for_one(text: str) -> str:
    """As `visible`, for a reader who counts characters and not columns: each stays one character."""
    shown = map(visible, text.replace("\t", " "))
    return "".join(symbol if len(symbol) == 1 else "\ufffd" for symbol in shown)


def window(line: str, mark: int, longest: int) -> tuple[int, int]:
    """The stretch of a line to show: all of it, or `longest` characters from a little before the mark."""
    left = max(0, min(mark - longest // 4, len(line) - longest))
    return left, left + longest


def _visible_character(character: str) -> str:
    if character == "\t":
        return _TAB
    if character < " ":
        return chr(_CONTROL_PICTURES + ord(character))
    if unicodedata.category(character) in _UNSEEN_CATEGORIES and character not in _JOINERS:
        return f"<U+{ord(character):04X}>"
    return character


def _character_width(character: str) -> int:
    # The vowels and final consonants of decomposed Hangul join the syllable before them.
    if unicodedata.category(character) in ("Mn", "Me", "Cf") or "\u1160" <= character <= "\u11ff":
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
