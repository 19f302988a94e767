"""Finds every mistake of a draft, and fixes it, by one loop: mend a copy, analyse it again, map the findings back.

One pass sees little of a first draft, because each mistake hides others. Take

    let n = 0xFF
    print("ab".chars().take(1).join("").padEnd(n))

Round 1 cannot parse `0xFF`, and writes `255` into the copy. Round 2 finds that strings have no `chars`, and writes
`scalars`. Only then has `.take` a receiver with a type, and so on for `.padEnd`. Each finding is traced to its place
in the text that was sent, so one answer lists all four. The last copy is the fixed program.

Where a mistake has no fix, the copy gets a *stand-in*: a likely repair, or a value of the error type. Stand-ins only
uncover more findings. They never reach a fixed text.
"""

import gc
from collections import Counter
from typing import NamedTuple

from topaz.compiler.diagnosis import Analysis, Restrictions, find_errors, with_remarks
from topaz.compiler.mending.copies import Copies
from topaz.compiler.mending.findings import Finding, Findings, Noted
from topaz.compiler.mending.helpers import declaring, self_contained
from topaz.compiler.mending.working_copy import Change
from topaz.compiler.resolve import Loader, Module
from topaz.compiler.syntax import parse
from topaz.diagnostics import Diagnostic, Edit, Fix, SourceFile
from topaz.diagnostics.edits import EditSet, apply_edits

# A round mends one link of every chain of mistakes, and no chain is likely to be longer than this.
_MOST_ROUNDS = 40
# Fixing starts again from the fixed text, for what its stand-ins were hiding. Twice is the rule.
_MOST_PASSES = 5
# A mistake that survives its own fix this often is left alone.
_MOST_ATTEMPTS = 2
# The characters that may be analysed again only to uncover more findings, so that a huge file gets a quick answer.
_LOOKING_BUDGET = 400_000
_WORTH_COLLECTING = 100_000


class Fixed(NamedTuple):
    texts: dict[str, str]
    """The new text of each file that changed, by its name in diagnostics."""
    originals: dict[str, SourceFile]
    counts: dict[str, int]
    """How many fixes each of those got."""
    analysis: Analysis
    """Of the fixed program."""


def analyze(loader: Loader, restrictions: Restrictions) -> Analysis:
    mending = _Mending(Copies(loader, {}), restrictions, is_fixing=False)
    mending.run()
    return mending.analysis()


def fix(loader: Loader, restrictions: Restrictions) -> Fixed:
    texts: dict[str, str] = {}
    originals: dict[str, SourceFile] = {}
    counts: Counter[str] = Counter()
    for passes_left in reversed(range(_MOST_PASSES)):
        mending = _Mending(Copies(loader, texts), restrictions, is_fixing=passes_left > 0)
        mending.run()
        applied = mending.fixes_applied() if mending.is_fixing else None
        if not applied:
            break
        texts = texts | {name: mending.fixed_text(name) for name in applied}
        originals = {name: mending.copies.by_name[name].original for name in applied} | originals
        counts += applied
    return Fixed(dict(sorted(texts.items())), originals, dict(counts), mending.analysis())


class _Mending:
    def __init__(self, copies: Copies, restrictions: Restrictions, is_fixing: bool) -> None:
        self.copies = copies
        self.restrictions = restrictions
        self.is_fixing = is_fixing
        self.findings = Findings(copies)
        self.first = find_errors(copies.resolve())
        self.budget = _LOOKING_BUDGET
        self.has_gaps = False
        """Whether stand-ins have replaced whole statements. What is then missing would mislead the warnings."""

    def run(self) -> None:
        analysis = self.first
        while self._round(analysis):
            self.findings.round += 1
            # Shells turn the collector off while they check, and the tables of a round refer to one another.
            if _size(analysis.unit.modules) > _WORTH_COLLECTING:
                gc.collect()
            analysis = find_errors(self.copies.resolve())

    def _round(self, analysis: Analysis) -> bool:
        """Notes what the analysis found, and says whether that has led to a change of some copy."""
        modules = analysis.unit.modules
        self.findings.lost_names.update(*(module.lost_names for module in modules if module.is_whole))
        errors = self.findings.note(analysis.diagnostics)
        has_rounds = self.findings.round < _MOST_ROUNDS
        if self.is_fixing and has_rounds:
            if self._apply_fixes(errors):
                return True
            remarks = self._remarks(analysis)
            if self._apply_fixes(remarks):
                return True
            if self.fixes_applied():
                return False  # the next pass looks behind stand-ins, with the helpers in place
        self.budget -= _size(modules)
        if errors and has_rounds and self.budget > 0 and self._look_further(errors, modules):
            return True
        if not (self.is_fixing and has_rounds):
            self._remarks(analysis)
        return False

    def _look_further(self, errors: Noted, modules: tuple[Module, ...]) -> bool:
        if self._apply_fixes(errors):
            return True
        likely = [(found.stand_in or _parsing_guess(found), finding) for found, finding in errors]
        if self._apply([(guess, finding) for guess, finding in likely if guess], is_certain=False):
            return True
        broken = [module for module in modules if module.stand_ins]
        for module in broken:
            self.findings.lost_names |= module.lost_names
            self.findings.lost_exports |= module.lost_names
            self.copies.by_name[module.source.name].apply([(edit, Change(False)) for edit in module.stand_ins])
        could_change = bool(broken) and not self.has_gaps
        self.has_gaps |= bool(broken)
        return could_change

    def _remarks(self, analysis: Analysis) -> Noted:
        if self.has_gaps:
            return []
        remarked = with_remarks(analysis, self.restrictions)
        return self.findings.note((*remarked.diagnostics[len(analysis.diagnostics) :], *remarked.warnings))

    def _apply_fixes(self, noted: Noted) -> bool:
        return self._apply([(found.fixes[0], finding) for found, finding in noted if found.fixes], is_certain=True)

    def _apply(self, offers: list[tuple[Fix, Finding]], is_certain: bool) -> bool:
        """Small fixes go first, so that one which rewrites much finds its parts already mended."""
        chosen: dict[str, EditSet] = {}
        changes: dict[tuple[str, tuple[Edit, ...]], Change] = {}
        for offer, finding in sorted(offers, key=lambda pair: sum(edit.hi - edit.lo for edit in pair[0].edits)):
            name = finding.diagnostic.source.name
            if finding.attempts >= _MOST_ATTEMPTS or not offer.edits:
                continue
            # Two mistakes with one cause offer the same fix.
            if (name, offer.edits) not in changes and chosen.setdefault(name, EditSet()).add(offer.edits):
                changes[name, offer.edits] = Change(is_certain, offer.needs)
            if change := changes.get((name, offer.edits)):
                for earlier in filter(None, (finding.cause, finding.change)):
                    earlier.join(change)
                finding.change, finding.title = change, offer.title
                finding.attempts += 1
        for name in chosen:
            own = [(edit, change) for (file, edits), change in changes.items() if file == name for edit in edits]
            self.copies.by_name[name].apply(sorted(own, key=lambda pair: pair[0]))
        return bool(changes)

    def fixes_applied(self) -> Counter[str]:
        changes = {(found.diagnostic.source.name, found.change) for found in self.findings.fixed()}
        return Counter(name for name, _ in changes if self.copies.may_rewrite(name))

    def fixed_text(self, name: str) -> str:
        text, needs = self.copies.by_name[name].with_fixes()
        if not needs:
            return text
        added = declaring(needs, text, parse(SourceFile(name, text)).program, self.restrictions.profile)
        return apply_edits(text, [added]) if added else text

    def analysis(self) -> Analysis:
        programs = {module.source.name: module.program for module in self.first.unit.modules}

        def offered(fixes: tuple[Fix, ...], source: SourceFile) -> tuple[Fix, ...]:
            program, profile = programs.get(source.name), self.restrictions.profile
            return tuple(
                self_contained(fix, source.text, program, profile) if fix.needs and program else fix for fix in fixes
            )

        told = [
            found._replace(
                fixes=offered(found.fixes, found.source),
                suggestions=offered(found.suggestions, found.source),
                stand_in=None,
            )
            for found in self.findings.told()
        ]
        errors = tuple(found for found in told if not found.is_warning)
        return self.first._replace(diagnostics=errors, warnings=tuple(found for found in told if found.is_warning))


def _size(modules: tuple[Module, ...]) -> int:
    return sum(len(module.source.text) for module in modules if not module.is_std)


def _parsing_guess(found: Diagnostic) -> Fix | None:
    """Any repair that parses shows more than none."""
    return found.suggestions[0] if found.suggestions and found.code.phase in ("lex", "layout", "parse") else None
