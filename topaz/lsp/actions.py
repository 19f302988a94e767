"""The requests that are answered with edits: code actions, formatting and rename."""

from collections.abc import Iterator

from topaz.compiler import pipeline
from topaz.compiler.resolve import Loader
from topaz.compiler.resolve.loader import Segments
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Diagnostic, Fix, SourceFile
from topaz.diagnostics.edits import apply_edits
from topaz.lsp import FIX_ALL, ORGANIZE_IMPORTS, QUICK_FIX, REWRITE
from topaz.lsp.problems import Check
from topaz.lsp.question import Question
from topaz.lsp.unfinished import focus
from topaz.text import Json
from topaz.tools.formatter import format_source
from topaz.tools.refactoring import renaming
from topaz.tools.refactoring.deriving import derive_json
from topaz.tools.refactoring.importing import ways_to_import
from topaz.tools.refactoring.match_cases import missing_arms
from topaz.tools.refactoring.sorting_imports import sort_imports
from topaz.tools.symbols.occurrences import Occurrence, occurrence_of
from topaz.tools.symbols.reading import Reading, Refusal, path_to_name

_TRIGGERED_AUTOMATICALLY = 2
# Each search for an import reads the project, and a selection can hold any number of unknown names.
_MOST_IMPORT_SEARCHES = 3


def code_actions(question: Question) -> list[Json]:
    context = question.params["context"]
    only = context.get("only")

    def is_wanted(kind: str) -> bool:
        if only:
            return any(f"{kind}.".startswith(f"{asked}.") for asked in only)
        # Editors ask at every move of the cursor, and then have no use for what concerns the whole file.
        return not kind.startswith("source") or context.get("triggerKind") != _TRIGGERED_AUTOMATICALLY

    finders = {QUICK_FIX: _quick_fixes, REWRITE: _rewrites, FIX_ALL: _fix_all, ORGANIZE_IMPORTS: _organize_imports}
    return [action | {"kind": kind} for kind, find in finders.items() if is_wanted(kind) for action in find(question)]


def _quick_fixes(question: Question) -> Iterator[Json]:
    """Only a diagnostic's first fix is preferred, since an editor may apply that one without showing it."""
    (lo, hi), check = question.selection, Check(question)
    selected = [found for found in check.own if found.lo <= hi and lo <= found.hi]
    for index, found in enumerate(selected):
        imports = ways_to_import(question.project, question.path, found.lo) if index < _MOST_IMPORT_SEARCHES else []
        for place, fix in enumerate([*found.fixes, *imports, *_missing_arms(question, found), *found.suggestions]):
            is_preferred = place == 0 and bool(found.fixes)
            yield _fixing(question, fix) | {"diagnostics": [check.shown(found)], "isPreferred": is_preferred}


def _missing_arms(question: Question, found: Diagnostic) -> Iterator[Fix]:
    if found.code is Code.NON_EXHAUSTIVE_MATCH:
        for match, edit in missing_arms(question.project.reading(question.path)).items():
            if match.lo == found.lo:
                yield Fix("add the missing cases", (edit,))


def _rewrites(question: Question) -> Iterator[Json]:
    project, path = question.project, question.path
    before = project.reading(path)
    match path_to_name(before.entry.program, question.selection[0]):
        case [_, tree.RecordDecl() | tree.EnumDecl() as declaration, name] if name is declaration.name:
            if edit := derive_json(question.source, declaration):
                after = project.with_texts({path: apply_edits(question.source.text, [edit])}).reading(path)
                if after.mistakes <= before.mistakes:
                    yield _fixing(question, Fix(f"derive `JSON` for `{declaration.name.text}`", (edit,)))


def _fix_all(question: Question) -> Iterator[Json]:
    loader, _ = question.project.loader(question.path)
    fixed = pipeline.fix(_EntryOnly(loader), question.profile).texts.get(loader.entry_name, question.source.text)
    if edits := question.source.text_edits_towards(fixed):
        yield _action(question, "apply every fix in this file", edits)


class _EntryOnly(Loader):
    """Editors fix all when a file is saved, which must not change files that the user is not looking at."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self.entry_name, self.entry_identity = loader.entry_name, loader.entry_identity

    def may_rewrite(self, name: str) -> bool:
        return name == self.entry_name

    def qualify(self, path: Segments, importer: str) -> Segments:
        return self._loader.qualify(path, importer)

    def read_entry(self) -> SourceFile:
        return self._loader.read_entry()

    def read_module(self, path: Segments) -> SourceFile:
        return self._loader.read_module(path)


def _organize_imports(question: Question) -> Iterator[Json]:
    reading = question.project.reading(question.path)
    if reading.parses and (edits := sort_imports(reading.entry.source, reading.entry.program)):
        yield _fixing(question, Fix("sort the imports", tuple(edits)))


def _fixing(question: Question, fix: Fix) -> Json:
    return _action(question, fix.title, question.source.text_edits(fix.edits))


def _action(question: Question, title: str, edits: list[Json]) -> Json:
    return {"title": title, "edit": {"changes": {question.uri(question.path): edits}}}


def formatting(question: Question) -> list[Json]:
    """No edit if the text does not parse."""
    return question.source.text_edits_towards(format_source(question.source).text)


def prepare_rename(question: Question) -> Json:
    reading, occurrence = _rename_subject(question)
    renaming.declaration_to_rename(question.project, reading, occurrence)
    return question.source.range(occurrence.node.hi - len(occurrence.node.text), occurrence.node.hi)


def rename(question: Question) -> Json:
    rewrites = renaming.rename(question.project, *_rename_subject(question), question.params["newName"])
    changes = {
        question.uri(path): question.in_editor(path, source).text_edits(edits) for path, source, edits in rewrites
    }
    return {"changes": changes}


def _rename_subject(question: Question) -> tuple[Reading, Occurrence]:
    found = focus(question, question.cursor)
    if found is None:
        raise Refusal("there is no name here")
    if found.reading.entry.source.text != question.source.text:
        raise Refusal("mend this statement first: it has a syntax error")
    return found.reading, occurrence_of(found.reading, found.path[-1])
