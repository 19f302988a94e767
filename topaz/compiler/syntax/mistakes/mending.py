"""Finds the mistakes that other mistakes hide.

Recovery gives up on a statement at its first mistake. Where that mistake has a fix, the fix is applied to a copy and
the copy is parsed again; whatever is new there is reported at its place in the original.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace

from topaz.compiler.syntax.recovery import MAX_EXPLAINED
from topaz.diagnostics import Diagnostic, Edit, Fix, SourceFile

_MAX_ROUNDS = 10
# The characters that all rounds together may parse, so that a huge broken file costs no more than a sound one.
_BUDGET = 400_000


def hidden_mistakes(
    source: SourceFile, diagnostics: list[Diagnostic], diagnose: Callable[[SourceFile], list[Diagnostic]]
) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    places = {diagnostic.lo for diagnostic in diagnostics}
    patches: list[_Patch] = []
    text = source.text
    for _ in range(min(_MAX_ROUNDS, _BUDGET // (len(text) + 1))):
        if len(places) > MAX_EXPLAINED:
            break
        patch = _Patch(text, _edits_of(diagnostics))
        if patch.text == text:
            break
        patches.append(patch)
        text = patch.text
        diagnostics = diagnose(SourceFile(source.name, text))
        traced = [_traced_back(diagnostic, patches, source) for diagnostic in diagnostics]
        new = [diagnostic for diagnostic in traced if diagnostic and diagnostic.lo not in places]
        places.update(diagnostic.lo for diagnostic in new)
        found += new
    return found


def _edits_of(diagnostics: list[Diagnostic]) -> list[Edit]:
    """The edits, in order, of the fixes that do not overlap an earlier one."""
    taken: list[Edit] = []
    for diagnostic in diagnostics:
        edits = diagnostic.fixes[0].edits if diagnostic.fixes else ()
        if not any(_overlaps(taken, edit) for edit in edits):
            for edit in edits:
                # Of two closers inserted at one place, the later belongs to the inner block and goes first.
                taken.insert(bisect_left(taken, edit[:2], key=lambda other: other[:2]), edit)
    return taken


def _overlaps(ordered: list[Edit], edit: Edit) -> bool:
    place = bisect_left(ordered, edit[:2], key=lambda other: other[:2])
    return any(other.lo < edit.hi and edit.lo < other.hi for other in ordered[max(place - 1, 0) : place + 1])


class _Patch:
    """An edited text, and the way back from its offsets."""

    def __init__(self, text: str, edits: list[Edit]) -> None:
        self.edits = edits
        self.starts: list[int] = []
        pieces = []
        position = shift = 0
        for edit in edits:
            pieces += [text[position : edit.lo], edit.text]
            self.starts.append(edit.lo + shift)
            shift += len(edit.text) - (edit.hi - edit.lo)
            position = edit.hi
        self.text = "".join([*pieces, text[position:]])

    def start_before(self, offset: int) -> int | None:
        """None for a character that an edit wrote."""
        number = bisect_right(self.starts, offset) - 1
        if number < 0:
            return offset
        beyond = offset - self.starts[number] - len(self.edits[number].text)
        return None if beyond < 0 else self.edits[number].hi + beyond

    def span_before(self, lo: int, hi: int) -> tuple[int, int] | None:
        number = bisect_left(self.starts, lo)
        if lo == hi and self.starts[number : number + 1] == [lo]:
            return self.edits[number].lo, self.edits[number].lo
        start, last = self.start_before(lo), self.start_before(max(lo, hi - 1))
        return None if start is None or last is None else (start, last + (hi > lo))


def _traced_back(diagnostic: Diagnostic, patches: list[_Patch], source: SourceFile) -> Diagnostic | None:
    def original(lo: int, hi: int) -> tuple[int, int] | None:
        for patch in reversed(patches):
            span = patch.span_before(lo, hi)
            if span is None:
                return None
            lo, hi = span
        return lo, hi

    span = original(diagnostic.lo, diagnostic.hi)
    if span is None:
        return None
    fixes = []
    for fix in diagnostic.fixes:
        edits = [Edit(*place, edit.text) for edit in fix.edits if (place := original(edit.lo, edit.hi))]
        if len(edits) == len(fix.edits):
            fixes.append(Fix(fix.title, tuple(edits)))
    labels = tuple(
        label._replace(source=source, lo=place[0], hi=place[1])
        for label in diagnostic.secondary
        if (place := original(label.lo, label.hi))
    )
    return replace(diagnostic, source=source, lo=span[0], hi=span[1], secondary=labels, fixes=tuple(fixes))
