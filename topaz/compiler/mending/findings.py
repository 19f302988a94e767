"""What the rounds of mending have found, each mistake once, at its place in the text that was sent."""

import re
from collections.abc import Iterable, Sequence

from topaz.compiler.mending.copies import Copies
from topaz.compiler.mending.working_copy import Change, WorkingCopy
from topaz.diagnostics import Code, Diagnostic, Edit, Fix, Label
from topaz.diagnostics.edits import apply_edits

_STAGES = {"lex": 0, "layout": 0, "parse": 0, "resolve": 1}
_QUOTED = re.compile(r"`([^`]*)`")
_LONGEST_TITLE = 120


class Finding:
    def __init__(self, diagnostic: Diagnostic, first_round: int, cause: Change | None = None) -> None:
        self.diagnostic = diagnostic
        """In the original, with those of its fixes that do not depend on another change."""
        self.first_round = self.last_round = first_round
        self.cause = cause
        """The change whose text it is in. If it has a fix, that only carries on the change, and is not told apart."""
        self.change: Change | None = None
        self.title = ""
        self.attempts = 0


Noted = list[tuple[Diagnostic, Finding]]
"""Each as this round found it, in the working copy, and as it is known."""


class Findings:
    def __init__(self, copies: Copies) -> None:
        self.lost_names: set[str] = set()
        self.lost_exports: set[str] = set()
        """Those of them that a statement which does not parse may have exported."""
        self.round = 0
        self._copies = copies
        self._known: dict[tuple[str, int, int, Code], list[Finding]] = {}

    def note(self, found: Iterable[Diagnostic]) -> Noted:
        """Leaves out echoes: findings about a stand-in, or about a name that another mistake left undeclared."""
        noted: Noted = []
        for diagnostic in found:
            copy = self._copies.by_name.get(diagnostic.source.name)
            if copy is None:
                unread = (diagnostic.source.name, diagnostic.lo, diagnostic.hi, diagnostic.code)
                self._known.setdefault(unread, [Finding(diagnostic, self.round)])
                continue
            if self._is_about_a_lost_name(diagnostic) or copy.is_signature(diagnostic.lo):
                continue
            lo, hi, cause = copy.origin(diagnostic.lo, diagnostic.hi)
            if cause and not cause.whole.is_certain and not diagnostic.fixes:
                continue
            if diagnostic.fixes and copy.has_a_guess_on_line(lo):
                diagnostic = diagnostic._replace(fixes=(), suggestions=diagnostic.fixes, stand_in=diagnostic.fixes[0])
            traced = self._traced(diagnostic, copy, lo, hi)
            alike = self._known.setdefault((copy.original.name, lo, hi, diagnostic.code), [])
            # One place can have several findings of one code in a round, and each is known by its turn.
            same = next((known for known in alike if known.last_round < self.round and known.cause is cause), None)
            if same is None:
                alike.append(same := Finding(traced, self.round, cause))
            elif same.change is None and diagnostic.fixes:
                same.diagnostic = traced._replace(message=same.diagnostic.message)
            same.last_round = self.round
            noted.append((diagnostic, same))
        return noted

    def _is_about_a_lost_name(self, found: Diagnostic) -> bool:
        written = found.source.text[found.lo : found.hi]
        if found.code.phase in _STAGES:
            return found.code is Code.NOT_EXPORTED and written in self.lost_exports
        types = re.findall(r"\b[A-Z]\w*", " ".join(_QUOTED.findall(found.message))) if self.lost_names else []
        return not self.lost_names.isdisjoint([written, *types])

    def _traced(self, found: Diagnostic, copy: WorkingCopy, lo: int, hi: int) -> Diagnostic:
        if found.source is copy.original and self.round == 0:
            return found
        labels = []
        for label in found.secondary:
            other = self._copies.by_name.get(label.source.name)
            if other is None:
                labels.append(label)
            elif not other.is_signature(label.lo):
                labels.append(Label(other.original, *other.origin(label.lo, label.hi)[:2], label.message))
        fixes, suggestions = (_of_the_original(offered, copy) for offered in (found.fixes, found.suggestions))
        return found._replace(
            source=copy.original, lo=lo, hi=hi, secondary=tuple(labels), fixes=fixes, suggestions=suggestions
        )

    def fixed(self) -> list[Finding]:
        """The mistakes of the author's that a certain change has mended."""
        known = [finding for alike in self._known.values() for finding in alike]
        return [found for found in known if self._is_fixed(found) and not found.cause]

    def _is_fixed(self, finding: Finding) -> bool:
        change = finding.change
        return change is not None and self._copies.by_name[finding.diagnostic.source.name].is_a_fix(change)

    def told(self) -> list[Diagnostic]:
        """In the first round's order. If later ones added any, by stage, file and line."""
        known = [finding for alike in self._known.values() for finding in alike if self._is_worth_telling(finding)]
        told = [self._with_whole_fix(finding) for finding in known]
        if any(finding.first_round and not finding.diagnostic.is_warning for finding in known):
            files = {name: rank for rank, name in enumerate(dict.fromkeys(found.source.name for found in told))}
            told.sort(
                key=lambda found: (
                    _STAGES.get(found.code.phase, 3 if found.rule else 2),
                    files[found.source.name],
                    found.source.line_number(found.lo),
                )
            )
        return told

    def _is_worth_telling(self, finding: Finding) -> bool:
        if finding.change:
            return finding.cause is None
        # A type error that went away when another was mended was its echo.
        is_gone = finding.last_round < self.round and finding.diagnostic.code.phase not in _STAGES
        return not (is_gone and finding.first_round > 0)

    def _with_whole_fix(self, finding: Finding) -> Diagnostic:
        """A fix that took several rounds is offered as one."""
        found, change = finding.diagnostic, finding.change
        if change is None or not change.whole.is_certain:
            return found
        if not self._is_fixed(finding):
            return found._replace(fixes=())
        if found.fixes and not change.whole.is_compound:
            return found
        edits = tuple(self._copies.by_name[found.source.name].edits_of(change))
        title = finding.title
        if change.whole.is_compound and title.startswith("replace with"):
            lo, hi = edits[0].lo, edits[-1].hi
            written = apply_edits(found.source.text[lo:hi], (Edit(a - lo, b - lo, text) for a, b, text in edits))
            is_short = len(written) < _LONGEST_TITLE and "\n" not in written
            title = f"replace with `{written}`" if is_short else "rewrite it in Topaz"
        return found._replace(fixes=(Fix(title, edits, change.whole.needs),))


def _of_the_original(fixes: Sequence[Fix], copy: WorkingCopy) -> tuple[Fix, ...]:
    kept = []
    for fix in fixes:
        edits = [traced for edit in fix.edits if (traced := copy.edit_of_original(edit))]
        if len(edits) == len(fix.edits):
            kept.append(fix._replace(edits=tuple(edits)))
    return tuple(kept)
