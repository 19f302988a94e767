"""The uses of a declaration across a project. A file can be in several readings, so it is known by its position."""

from topaz.compiler.checker.facts import Place
from topaz.tools.symbols.occurrences import WHOLE_MODULE, Occurrence, occurrences
from topaz.tools.symbols.project import Project
from topaz.tools.symbols.reading import Reading

Position = tuple[str, int, int]
"""A file, a line and a column. Not an offset: finishing a statement for the editor moves the offsets after it."""


def position_of(reading: Reading, place: Place) -> Position:
    source = place.module.source
    line, column = (0, 0) if place.name is WHOLE_MODULE else source.line_and_column(place.name.lo)
    return reading.path(place.module) or source.name, line, column


def uses_in(reading: Reading, declaration: Position) -> list[Occurrence]:
    """The declaration itself is among them, if it is in this file."""
    found = occurrences(reading)
    return [one for one in found if one.declared and position_of(reading, one.declared) == declaration]


def _is_private(own: Reading, place: Place) -> bool:
    binding = own.facts.definitions.get(place.name)
    if binding is None or binding.module is not own.entry or binding.kind == "parameter":
        return False  # a caller anywhere can name a parameter, and a value carries its members wherever it goes
    return binding.item is None or place.name.text not in own.facts.namespaces[own.entry].exported


def other_files_that_may_use(project: Project, own: Reading, place: Place, new_name: str = "") -> list[str]:
    """With `new_name`, also those in which that name stands already."""
    if _is_private(own, place):
        return []
    # Even a use under another name stands in a file whose `import` has this one.
    word = place.module.identity.rpartition(".")[2] if place.name is WHOLE_MODULE else place.name.text
    texts = project.texts(project.neighbours(own.own_path))
    saying = [path for path, text in texts.items() if word in text or (new_name and new_name in text)]
    return [path for path in dict.fromkeys([own.path(place.module), *saying]) if path and path != own.own_path]
