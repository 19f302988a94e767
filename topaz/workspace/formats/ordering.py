"""Sorting, close to ICU's Chinese collation with numeric ordering, but without needing ICU.

Punctuation comes first, then numbers by value, then Han characters, then letters without regard to accents or case.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cmp_to_key, lru_cache
from typing import Any, TypeVar

from topaz.workspace.formats.values import is_number

_T = TypeVar("_T")

_PUNCTUATION = "\t\n\r _-,、;:!?.。'\"()[]{}@*/\\&#%`^+<=>|~$"
_RANKS = str.maketrans(_PUNCTUATION, "".join(chr(rank) for rank in range(1, len(_PUNCTUATION) + 1)))
_DIGITS = re.compile("0*([0-9]+)")
_PLAIN_LETTERS = {"ø": "o", "đ": "d", "ł": "l", "æ": "ae", "œ": "oe"}


@lru_cache(maxsize=1 << 17)
def collation_key(text: str) -> tuple[str, str, str]:
    """Letters decide first, then accents, then case, with lower case ahead."""
    text = _DIGITS.sub(lambda digits: f"0{chr(ord('0') + min(len(digits[1]), 9999))}{digits[1]}", text)
    if text.isascii():
        return text.lower().translate(_RANKS), text.lower(), text.swapcase()
    folded = unicodedata.normalize("NFKD", text).casefold()
    return "".join(map(_primary, folded)).translate(_RANKS), folded, text.swapcase()


@lru_cache(maxsize=1 << 14)
def _primary(character: str) -> str:
    if "\u4e00" <= character <= "\u9fa5":
        # GBK lists the 3,755 common characters, from B0A1 on, in the order of their pinyin.
        code = int.from_bytes(character.encode("gbk"))
        return "A" + chr(0x10000 + (code - 0xB0A1) % 0x10000)
    if character not in _PUNCTUATION and unicodedata.category(character)[0] in "PSZ":
        return "~" + character
    return "" if unicodedata.combining(character) else _PLAIN_LETTERS.get(character, character)


def sort_by_value(
    items: Sequence[_T], values: Sequence[Any], text: Callable[[Any], str], *, descending: bool
) -> list[_T]:
    """Stable in both directions. Two numbers compare as numbers, and anything else by the collation of its text."""
    numeric = list(map(is_number, values))
    keys: Sequence[Any] = values if all(numeric) else [collation_key(text(value)) for value in values]

    def compare(left: int, right: int) -> int:
        by = values if numeric[left] and numeric[right] else keys
        return int(by[left] > by[right]) - int(by[left] < by[right])

    key: Callable[[int], Any] = cmp_to_key(compare) if any(numeric) and not all(numeric) else keys.__getitem__
    return [items[place] for place in sorted(range(len(items)), key=key, reverse=descending)]
