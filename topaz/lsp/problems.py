"""Diagnostics: what `pipeline.analyze` says of a document, in the shapes that editors show."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from topaz.compiler import pipeline
from topaz.compiler.resolve import Loader
from topaz.compiler.resolve.unit import path_span
from topaz.diagnostics import Diagnostic, Label
from topaz.diagnostics.wire import lsp_diagnostic
from topaz.lsp.question import Question
from topaz.sandbox.limits import MOST_FINDINGS_SENT
from topaz.text import Json
from topaz.tools.symbols.memory import Memory
from topaz.tools.symbols.reading import reached_from

_ERROR = 1


class _Findings(NamedTuple):
    own: list[Diagnostic]
    imported: list[tuple[tuple[int, int], Diagnostic]]
    """For each import that leads to a mistake, the span of its path and the first such mistake."""


# These hold no trees, so there is room for every document that is likely to be open.
_FINDINGS = Memory[_Findings](most=64)


class Check:
    def __init__(self, question: Question) -> None:
        self._question = question
        loader, self._paths = question.project.loader(question.path)
        key = question.path, question.profile
        self.own, self._imported = _FINDINGS.recall(key, loader, lambda witness: _findings(witness, question.profile))

    def shown(self, found: Diagnostic) -> Json:
        """Editors show the message and the related places, but not `data`."""
        source = self._question.in_editor(self._question.path, found.source)
        shape = lsp_diagnostic(found._replace(source=source), source.name)
        shape["message"] = "\n".join(dict.fromkeys(filter(None, [found.message, *found.notes, found.help])))
        return shape | self._related(found.secondary)

    def from_imports(self) -> Iterator[Json]:
        """The program does not run while an imported module has a mistake, so the import says so."""
        for span, found in self._imported:
            message = f"in {found.source.name}:{found.source.line_number(found.lo)}: {found.message}"
            related = self._related([Label(found.source, found.lo, found.hi, found.message)])
            yield _error(self._question.source.range(*span), message) | {"code": found.code.value, **related}

    def _related(self, labels: Iterable[Label]) -> Json:
        related = [
            {"location": self._question.location(self._paths[source.name], source, lo, hi), "message": message}
            for source, lo, hi, message in labels
            if source.name in self._paths
        ]
        return {"relatedInformation": related} if related else {}


def diagnostics(question: Question) -> list[Json]:
    check = Check(question)
    broken_package = question.project.package_error
    first = [_error(question.source.range(0, 0), broken_package)] if broken_package else []
    return [*first, *check.from_imports(), *map(check.shown, check.own)]


def _findings(loader: Loader, profile: str | None) -> _Findings:
    analysis = pipeline.analyze(loader, profile)
    own = [found for found in (*analysis.diagnostics, *analysis.warnings) if found.source.name == loader.entry_name]
    elsewhere = [found for found in analysis.diagnostics if found.source.name != loader.entry_name]
    modules = {module.identity: module for module in analysis.unit.modules}
    imported = []
    if elsewhere:
        for item, identity in modules[loader.entry_identity].imports.items():
            files = {module.source.name for module in reached_from(modules[identity], modules)}
            if first := next((found for found in elsewhere if found.source.name in files), None):
                imported.append((path_span(item), first))
    return _Findings(own[:MOST_FINDINGS_SENT], imported)


def _error(span: Json, message: str) -> Json:
    return {"range": span, "severity": _ERROR, "source": "topaz", "message": message}
