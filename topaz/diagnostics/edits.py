"""Applies the fixes that errors offer, until none is left."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence

from topaz.diagnostics import Diagnostic, Edit, Fix
from topaz.text import line_end_of, with_line_end

# A round mends at least one mistake in each statement, and no statement is likely to hold more than this.
MAX_ROUNDS = 32


def fix_source(text: str, diagnose: Callable[[str], Sequence[Diagnostic]]) -> tuple[str, int]:
    """The fixed text and the number of fixes applied. Warnings, and errors in other files, are left alone."""
    applied = 0
    texts_seen: set[str] = set()
    errors_seen = set()
    last_progress = (text, applied)
    while text not in texts_seen and len(texts_seen) < MAX_ROUNDS:
        texts_seen.add(text)
        errors = [found for found in diagnose(text) if not found.is_warning and found.source.text == text]
        fixes = compatible_fixes(found.fixes[0] for found in errors if found.fixes)
        if not fixes:
            return text, applied
        summary = tuple((found.code, found.message) for found in errors)
        if summary not in errors_seen:
            errors_seen.add(summary)
            last_progress = (text, applied)
        text = apply_edits(text, [edit for fix in fixes for edit in fix.edits])
        applied += len(fixes)
    # The fixes go round in a circle or never cure their error. Keep only those that got somewhere.
    return last_progress


def compatible_fixes(fixes: Iterable[Fix]) -> list[Fix]:
    """Drops each fix that touches an earlier one: two errors often share a cause, and offer the same insertion."""
    chosen = []
    taken: list[Edit] = []
    for fix in fixes:
        if fix.edits and not any(_touches(taken, edit) for edit in fix.edits):
            chosen.append(fix)
            for edit in fix.edits:
                taken.insert(bisect_left(taken, edit), edit)
    return chosen


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Line breaks in the new text are written as the file writes its own."""
    line_end = line_end_of(text)
    pieces = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.lo, edit.hi)):
        pieces += [text[position : edit.lo], with_line_end(edit.text, line_end)]
        position = edit.hi
    return "".join([*pieces, text[position:]])


def _touches(ordered: list[Edit], edit: Edit) -> bool:
    place = bisect_left(ordered, edit)
    return any(other.lo <= edit.hi and edit.lo <= other.hi for other in ordered[max(place - 1, 0) : place + 1])
