"""Rename. The edits are tried before they are offered: every name must go on meaning what it meant.

Number the declarations of a file as they are first mentioned, and write each name as the number of its declaration.

    let a = 1; let f = b => a + b        is  1 2 3 1 3
    let b = 1; let f = b => b + b        is  1 2 3 3 3

A rename that captures nothing leaves that list as it was. This one does not, so it is refused.
"""

from pathlib import PurePath
from typing import NamedTuple

from topaz.compiler.checker.facts import Place
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.names import name_end
from topaz.compiler.syntax.tokens import KEYWORDS
from topaz.diagnostics import Edit, SourceFile
from topaz.diagnostics.edits import apply_edits
from topaz.tools.refactoring.blind_spots import blind_use, may_test_a_variant
from topaz.tools.symbols.occurrences import WHOLE_MODULE, Occurrence, occurrences
from topaz.tools.symbols.project import Project
from topaz.tools.symbols.reading import Reading, Refusal, reached_from
from topaz.tools.symbols.references import Position, other_files_that_may_use, position_of, uses_in


class Rewrite(NamedTuple):
    path: str
    source: SourceFile
    edits: list[Edit]

    @property
    def text(self) -> str:
        return apply_edits(self.source.text, self.edits)


class _Meaning(NamedTuple):
    """Of a file, whatever its names are."""

    declarations: list[tuple[int, str, int] | None]
    """For each name, its declaration's number, file and line. A rename moves nothing to another line."""
    exports_main: bool


def require_name(word: str) -> None:
    if word in KEYWORDS:
        raise Refusal(f"`{word}` is a keyword")
    if not word or word == "_" or name_end(word, 0) < len(word):
        raise Refusal(f"`{word}` is not a name")


def declaration_to_rename(project: Project, reading: Reading, subject: Occurrence) -> Place:
    name, place = subject.node.text, subject.spelled
    if place is None or place.module.is_std:
        raise Refusal(f"`{name}` cannot be renamed: it is built in, undefined, or a field of an anonymous record")
    if place.name is WHOLE_MODULE:
        raise Refusal(f"`{name}` is a module: rename its file, or import it with `as`")
    if place.module is not reading.entry and reading.path(place.module) not in project.neighbours(reading.own_path):
        raise Refusal(f"`{name}` is declared in {place.module.source.name}, outside this workspace")
    return place


def rename(project: Project, own: Reading, subject: Occurrence, new: str) -> list[Rewrite]:
    place, old = declaration_to_rename(project, own, subject), subject.node.text
    require_name(new)
    declaration = position_of(own, place)
    rewrites = []
    before: dict[str, tuple[_Meaning, int]] = {}
    # A file that has only the new name can change too: `case first =>` stops binding once a variant is called that.
    for reading in project.readings([own.own_path, *other_files_that_may_use(project, own, place, new)]):
        _refuse_if_unsure(reading, place, declaration, (old, new))
        before[reading.own_path] = _meaning(reading), reading.mistakes
        if edits := _edits(reading, declaration, new):
            rewrites.append(Rewrite(reading.own_path, reading.entry.source, edits))
    for after in project.with_texts({rewrite.path: rewrite.text for rewrite in rewrites}).readings(before):
        meaning, mistakes = before[after.own_path]
        if after.mistakes > mistakes or _meaning(after) != meaning:
            raise Refusal(f"`{old}` cannot become `{new}`: that would break or change {after.entry.source.name}")
    return rewrites


def _refuse_if_unsure(reading: Reading, place: Place, declaration: Position, spellings: tuple[str, str]) -> None:
    source, old, declaring_file = reading.entry.source, spellings[0], declaration[0]

    def imports_the_declaration() -> bool:
        return any(reading.path(module) == declaring_file for module in reached_from(reading.entry, reading.modules))

    # The statement that does not parse may be the very import, so the module's name in the text is enough.
    may_hide_a_use = not reading.parses and old in source.text
    if may_hide_a_use and (PurePath(declaring_file).stem in source.text or imports_the_declaration()):
        raise Refusal(f"{source.name} has a syntax error, which may hide a use of `{old}`")
    doubts = [use.node for use in uses_in(reading, declaration) if may_test_a_variant(reading, use, spellings)]
    blind = blind_use(reading, place, spellings)
    # A module that only exports a function can still be handed the value.
    if blind and (imports_the_declaration() or reading.facts.namespaces[reading.entry].exported):
        doubts.append(blind)
    if doubts:
        where = f"{source.name}:{source.line_number(doubts[0].lo)}"
        raise Refusal(
            f"`{doubts[0].text}` is used at {where}, where the type is not known, so the rename might change what it "
            "means: annotate the value, or import its type, first"
        )


def _edits(reading: Reading, declaration: Position, new: str) -> list[Edit]:
    """The shorthand pattern `{ x }` names a field and a binding at once, so it has to be written out."""
    found = occurrences(reading)
    shorthands = {one.parent.lo for one in found if isinstance(one.parent, tree.FieldPattern) and one.parent.shorthand}
    edits = set()
    for name, parent, _, spelled in found:
        if spelled and name.text != new and position_of(reading, spelled) == declaration:
            text = new
            if name.lo in shorthands:
                text = f"{new}: {name.text}" if isinstance(parent, tree.FieldPattern) else f"{name.text}: {new}"
            # Counted from its end, since the span of a label takes in its quote.
            edits.add(Edit(name.hi - len(name.text), name.hi, text))
    return sorted(edits)


def _meaning(reading: Reading) -> _Meaning:
    numbers: dict[Place, int] = {}

    def described(place: Place) -> tuple[int, str, int]:
        file, line, _ = position_of(reading, place)
        return numbers.setdefault(place, len(numbers)), file, line

    declarations = [found.declared and described(found.declared) for found in occurrences(reading)]
    top_level = reading.facts.namespaces[reading.entry]
    exports_main = "main" in top_level.exported and "main" in top_level.values
    return _Meaning(declarations, exports_main)
