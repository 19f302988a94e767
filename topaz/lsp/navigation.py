"""Definition, references and highlights."""

from topaz.compiler.checker.facts import Place
from topaz.compiler.syntax import tree
from topaz.lsp.question import Question
from topaz.lsp.unfinished import focus
from topaz.text import Json
from topaz.tools.symbols.occurrences import Occurrence, occurrence_of
from topaz.tools.symbols.reading import Reading
from topaz.tools.symbols.references import other_files_that_may_use, position_of, uses_in

_READ, _WRITE = 2, 3


def definition(question: Question) -> Json | None:
    if not (subject := _subject(question)):
        return None
    reading, (module, name) = subject
    path = reading.path(module)
    return question.location(path, module.source, name.lo, name.hi) if path else None


def references(question: Question) -> list[Json]:
    if not (subject := _subject(question)):
        return []
    wanted, with_declaration = position_of(*subject), question.params["context"]["includeDeclaration"]
    locations = []
    others = question.project.readings(other_files_that_may_use(question.project, *subject))
    for reading in (subject[0], *others):
        uses = [use for use in uses_in(reading, wanted) if with_declaration or not use.declares]
        # A set, because the shorthand pattern `{ x }` is two names in one place.
        spans = sorted({(use.node.lo, use.node.hi) for use in uses})
        locations += [question.location(reading.own_path, reading.entry.source, *span) for span in spans]
    return locations


def highlights(question: Question) -> list[Json]:
    if not (subject := _subject(question)):
        return []
    reading = subject[0]
    source = question.in_editor(question.path, reading.entry.source)
    kinds = {(use.node.lo, use.node.hi): _kind(use) for use in uses_in(reading, position_of(*subject))}
    return [{"range": source.range(*span), "kind": kind} for span, kind in sorted(kinds.items())]


def _kind(use: Occurrence) -> int:
    is_assigned = isinstance(use.parent, tree.Assign) and use.parent.target is use.node
    return _WRITE if use.declares or is_assigned else _READ


def _subject(question: Question) -> tuple[Reading, Place] | None:
    found = focus(question, question.cursor)
    place = occurrence_of(found.reading, found.path[-1]).declared if found else None
    return (found.reading, place) if found and place else None
