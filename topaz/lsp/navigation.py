"""Definition and references. Each file is read as an entry of its own, so a declaration is known by its position."""

from collections.abc import Iterator

from topaz.compiler.checker.facts import Place
from topaz.lsp.project import Question
from topaz.lsp.unfinished import Focus, focus
from topaz.text import Json
from topaz.tools.symbols.occurrences import WHOLE_MODULE, Occurrence, occurrences
from topaz.tools.symbols.reading import Reading

Identity = tuple[str, int, int]


def occurrence_at(found: Focus) -> Occurrence:
    return next(occurrence for occurrence in occurrences(found.reading) if occurrence.node is found.path[-1])


def identity(reading: Reading, place: Place | None) -> Identity | None:
    if place is None:
        return None
    source = place.module.source
    position = (0, 0) if place.name is WHOLE_MODULE else source.line_and_column(place.name.lo)
    return reading.path(place.module) or source.name, *position


def readings_that_may_use(question: Question, own: Reading, place: Place) -> Iterator[Reading]:
    yield own
    binding = own.facts.definitions.get(place.name)
    if binding and binding.item is None and binding.kind != "parameter":
        return  # a local; a parameter can be named by a caller anywhere
    word = place.module.identity.rpartition(".")[2] if place.name is WHOLE_MODULE else place.name.text
    paths = question.project.files_that_say(word, question.path)
    for path in dict.fromkeys([own.path(place.module), *paths]):
        if path and path != question.path:
            yield question.project.reading(path)


def definition(question: Question) -> Json | None:
    found = focus(question, question.cursor)
    place = occurrence_at(found).declared if found else None
    path = found.reading.path(place.module) if found and place else None
    if place is None or path is None:
        return None
    return question.project.location(path, place.module.source, place.name.lo, place.name.hi)


def references(question: Question) -> list[Json]:
    found = focus(question, question.cursor)
    place = occurrence_at(found).declared if found else None
    if found is None or place is None:
        return []
    wanted, with_declaration = identity(found.reading, place), question.params["context"]["includeDeclaration"]
    locations = []
    for reading in readings_that_may_use(question, found.reading, place):
        path, source = reading.paths[reading.entry.source.name], reading.entry.source
        spans = {
            (name.lo, name.hi)
            for name, _, declared, _ in occurrences(reading)
            if declared and identity(reading, declared) == wanted and (with_declaration or declared.name is not name)
        }
        locations += [question.project.location(path, source, *span) for span in sorted(spans)]
    return locations
