"""Diagnostics, and the edits that mend a document: quick fixes and formatting."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from topaz.compiler import pipeline
from topaz.compiler.resolve import Unit
from topaz.compiler.resolve.unit import path_span
from topaz.diagnostics import Diagnostic, Label
from topaz.diagnostics.wire import lsp_diagnostic, lsp_fix, lsp_range
from topaz.lsp.project import Question
from topaz.sandbox.limits import MOST_FINDINGS_SENT
from topaz.text import Json
from topaz.tools.formatter import format_source

_ERROR = 1


class _Check:
    def __init__(self, question: Question) -> None:
        self._question = question
        self._loader, self._paths = question.project.loader(question.path)
        self._analysis = pipeline.analyze(self._loader, question.profile)
        everything = (*self._analysis.diagnostics, *self._analysis.warnings)
        self.own = [found for found in everything if found.source.name == self._loader.entry_name][:MOST_FINDINGS_SENT]

    def shown(self, found: Diagnostic) -> Json:
        """Editors show the message and the related places, but not `data`."""
        shape = lsp_diagnostic(found, self._loader.entry_name)
        shape["message"] = "\n".join(dict.fromkeys(filter(None, [found.message, *found.notes, found.help])))
        return shape | self._related(found.secondary)

    def from_imports(self) -> Iterator[Json]:
        """A mistake in another module can hide this one's, so its first is shown on the import that leads to it."""
        unit, source = self._analysis.unit, self._question.source
        entry = next((module for module in unit.modules if module.identity == self._loader.entry_identity), None)
        for item, identity in entry.imports.items() if entry else ():
            reached = _reached_files(unit, identity) - {self._loader.entry_name}
            if found := next((found for found in self._analysis.diagnostics if found.source.name in reached), None):
                place = f"{found.source.name}:{found.source.line_number(found.lo)}"
                related = self._related([Label(found.source, found.lo, found.hi, found.message)])
                details = {"code": found.code.value, **related}
                yield _error(lsp_range(source, *path_span(item)), f"in {place}: {found.message}") | details

    def _related(self, labels: Iterable[Label]) -> Json:
        related = [
            {"location": self._question.project.location(self._paths[source.name], source, lo, hi), "message": message}
            for source, lo, hi, message in labels
            if source.name in self._paths
        ]
        return {"relatedInformation": related} if related else {}


def _reached_files(unit: Unit, start: str) -> set[str]:
    modules = {module.identity: module for module in unit.modules}
    reached = [modules.pop(start)]
    for module in reached:
        reached += [modules.pop(identity) for identity in module.imports.values() if identity in modules]
    return {module.source.name for module in reached}


def _error(span: Json, message: str) -> Json:
    return {"range": span, "severity": _ERROR, "source": "topaz", "message": message}


def diagnostics(question: Question) -> list[Json]:
    check = _Check(question)
    broken_package = question.project.package_error
    first = [_error(lsp_range(question.source, 0, 0), broken_package)] if broken_package else []
    return [*first, *check.from_imports(), *map(check.shown, check.own)]


def quick_fixes(question: Question) -> list[Json]:
    only = question.params["context"].get("only")
    if only and "quickfix" not in only:
        return []
    lo, hi = (question.offset(question.params["range"][end]) for end in ("start", "end"))
    check, uri = _Check(question), question.project.uri(question.path)
    return [
        {
            "title": fix.title,
            "kind": "quickfix",
            "diagnostics": [check.shown(found)],
            "isPreferred": fix is found.fixes[0],
            "edit": {"changes": {uri: lsp_fix(found.source, fix)["edits"]}},
        }
        for found in check.own
        if found.lo <= hi and lo <= found.hi
        for fix in found.fixes
    ]


def formatting(question: Question) -> list[Json]:
    """One edit, of whole lines, from the first that changes to the last. None if the text does not parse."""
    source = question.source
    formatted = format_source(source).text
    if formatted == source.text:
        return []
    old, new = source.text.split("\n"), formatted.split("\n")
    head = _shared(old[:-1], new[:-1])
    tail = _shared(old[:head:-1], new[:head:-1])
    lo, kept = source.line_starts[head], len("\n".join(old[len(old) - tail :]))
    span = lsp_range(source, lo, len(source.text) - kept)
    return [{"range": span, "newText": formatted[lo : len(formatted) - kept]}]


def _shared(first: list[str], second: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))
