"""The line of a note that best shows why it was found."""

import re
from collections import Counter

from topaz.text import Json
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.markdown.body import Body
from topaz.workspace.notes import chunks
from topaz.workspace.vault.paging import clipped
from topaz.workspace.vault.summary import EXCERPT_CHARS, excerpt
from topaz.workspace.vault.terms import terms_of

_LINE = re.compile(r"\S[^\n]*")
_WORD = re.compile(r"\S{1,24}")
_OPENING_CHARS = 20 * EXCERPT_CHARS


def snippet_of(text: str, phrases: list[str], chunk: int = 0) -> Json:
    """Its `heading` and `snippet`. With none of the phrases in the note, they are of the start of that chunk."""
    note = frontmatter.read(chunks.with_unix_line_ends(text))
    body, wanted = Body(note.below_head), [f" {phrase} " for phrase in phrases]
    # The properties come last, so that a line of the body wins a tie.
    written = f"{body.searchable()}\n{note.source}" if wanted else ""
    hits = [(line, found) for line in _LINE.finditer(written) if (found := _found_in(line[0], wanted))]
    if hits:
        counts = Counter(phrase for _, found in hits for phrase in found)
        line, found = max(hits, key=lambda hit: sum(counts[phrase] ** -0.5 for phrase in hit[1]))
        start, shown = line.start(), body.readable(*line.span())
        # What matched may be an address, a comment or a property, which only the line as it is written shows.
        shown = shown if _found_in(shown, found) == found else line[0]
        rarest = min(found, key=counts.__getitem__).split()[0]
        place = next((word.start() for word in _WORD.finditer(shown) if rarest in terms_of(word[0])), 0)
    else:
        start = max(0, chunks.split(note.body)[chunk].body_start - len(note.body) + len(body.text)) if chunk else 0
        below_heading = next((it.end for it in body.headings if it.start == start), start)
        shown, place = body.readable(below_heading, below_heading + _OPENING_CHARS), 0
    above = [it for it in body.headings if it.start <= start < len(body.text)]
    heading = clipped(body.readable(above[-1].start, above[-1].end), EXCERPT_CHARS) if above else ""
    return {"heading": heading, "snippet": excerpt(shown, place, 0, len(shown))}


def _found_in(text: str, phrases: list[str]) -> list[str]:
    terms = f" {' '.join(terms_of(text))} "
    return [phrase for phrase in phrases if phrase in terms]
