"""Merges two changes to a note's body: by lines, and by words where both touch the same lines.

A paragraph is often one long line, so edits to two of its sentences overlap as lines. Only those lines are cut into
words and merged again:

    base      Tea is hot. Milk is cold.
    proposed  Tea is warm. Milk is cold.
    current   Tea is hot. Milk is fresh.
    merged    Tea is warm. Milk is fresh.

Two changes to one word are a conflict. So are two changes to one line of code, where words do not stand alone.
"""

import re
from collections.abc import Iterator, Sequence

from topaz.workspace.review.diffing import Conflict, Replacement, combine, replacements, split_lines

# A link is one word. Chinese and Japanese have no spaces, so there a word runs to the end of its clause.
_WORD = re.compile(r"\s|(?:\[\[[^\[\]\n]*\]\]|\[[^\[\]\n]*\]\([^()\n]*\)|[^\s。！？；，、])+[。！？；，、]?|.")
_FENCE = re.compile(r"[\s>]*(`{3,}|~{3,})")
_HEADING = re.compile(r"#{1,6}\s")


def merge_prose(base: str, proposed: str, current: str, *, undoing: bool) -> str:
    lines = split_lines(base)
    ours, theirs = (replacements(lines, split_lines(text)) for text in (proposed, current))
    code = _code_lines(lines)
    settled = []
    for start, end, our_part, their_part in _stretches(ours, theirs):
        if not (our_part and their_part) or our_part == their_part:
            settled += our_part or their_part
            continue
        old = "".join(lines[start:end])
        one, other = (_changed(lines, start, end, part) for part in (our_part, their_part))
        earlier, later = (one, other) if undoing else (other, one)
        try:
            if not old and _ends_a_block(lines, start):
                text = _both_additions(earlier, later, "\n")
            elif not old or not code.isdisjoint(range(start, end)):
                raise Conflict
            elif (added := _added_sentences(old, earlier)) and (added_later := _added_sentences(old, later)):
                text = old.removesuffix("\n") + _both_additions(added, added_later, " ") + "\n"
            else:
                text = _merge_words(old, one, other)
        except Conflict:
            near = " ".join((old or one).split())[:40]
            raise Conflict(f"both changed line {start + 1} of the text, at {near!r}") from None
        settled.append(Replacement(start, end, (text,)))
    return "".join(combine(lines, settled, [], "line"))


def _stretches(
    ours: list[Replacement], theirs: list[Replacement]
) -> Iterator[tuple[int, int, list[Replacement], list[Replacement]]]:
    """Each run of lines in which replacements overlap, with those of each side."""
    first = last = -1
    parts: tuple[list[Replacement], list[Replacement]] = ([], [])
    for change, side in sorted([*((it, 0) for it in ours), *((it, 1) for it in theirs)]):
        if change.start >= last and change.start != first:
            if any(parts):
                yield first, last, *parts
            first, parts = change.start, ([], [])
        last = max(last, change.end)
        parts[side].append(change)
    if any(parts):
        yield first, last, *parts


def _changed(lines: Sequence[str], start: int, end: int, changes: list[Replacement]) -> str:
    shifted = [Replacement(it.start - start, it.end - start, it.items) for it in changes]
    return "".join(combine(lines[start:end], shifted, [], "line"))


def _ends_a_block(lines: Sequence[str], place: int) -> bool:
    """Whether lines put here are appended to the note, a section or a paragraph, so that their order matters little."""
    return place == len(lines) or lines[place].isspace() or bool(_HEADING.match(lines[place]))


def _added_sentences(old: str, new: str) -> str:
    """What follows the old text's last full stop on its line, if that is all that changed."""
    sentences = old.removesuffix("\n")
    is_appended = sentences.endswith((".", "!", "?")) and new.startswith(sentences + " ")
    return new.removeprefix(sentences).removesuffix("\n") if is_appended else ""


def _both_additions(earlier: str, later: str, separator: str) -> str:
    """One that the other holds whole, as when a proposed line was typed in by hand, is not made twice."""
    for part, all_of_it in ((earlier, later), (later, earlier)):
        if part.strip() and separator + part.strip(separator) + separator in separator + all_of_it + separator:
            return all_of_it
    return earlier + later


def _merge_words(base: str, proposed: str, current: str) -> str:
    if proposed == current:
        return current
    words = _WORD.findall(base)
    ours, theirs = (_as_phrases(words, replacements(words, _WORD.findall(text))) for text in (proposed, current))
    # Where one change ends just as the other begins, there must still be a break between their words.
    endings = {it.end: "".join(it.items) for it in {*ours, *theirs} if it.start < it.end}
    for start, _, items in {*ours, *theirs}:
        if start in endings and endings[start][-1:].isalnum() and "".join(items)[:1].isalnum():
            raise Conflict
    return "".join(combine(words, ours, theirs, "word"))


def _as_phrases(words: Sequence[str], changes: list[Replacement]) -> list[Replacement]:
    """Joins changes that only spaces keep apart, so that nothing is merged into the middle of a rewritten phrase."""
    phrases: list[tuple[int, int, list[str]]] = []
    for start, end, items in changes:
        new: list[str] = []
        if phrases and "".join(between := words[phrases[-1][1] : start]).isspace():
            start, _, new = phrases.pop()
            new += between
        new += items
        phrases.append((start, end, new))
    return [Replacement(start, end, tuple(items)) for start, end, items in phrases]


def _code_lines(lines: Sequence[str]) -> set[int]:
    code, fence = set(), ""
    for number, line in enumerate(lines):
        mark = _FENCE.match(line)
        if fence or mark:
            code.add(number)
        if mark and (not fence or mark[1].startswith(fence)):
            fence = "" if fence else mark[1]
    return code
