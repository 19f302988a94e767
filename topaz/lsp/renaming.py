"""Rename. The edits are tried before they are offered: every name must go on meaning what it meant."""

from topaz.compiler.checker.facts import DynamicMember, Place
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.names import name_end
from topaz.compiler.syntax.tokens import KEYWORDS
from topaz.diagnostics import Edit
from topaz.diagnostics.edits import apply_edits
from topaz.diagnostics.wire import lsp_range
from topaz.lsp.navigation import Identity, identity, occurrence_at, readings_that_may_use
from topaz.lsp.project import Question, Refusal
from topaz.lsp.unfinished import focus
from topaz.text import Json
from topaz.tools.symbols.occurrences import WHOLE_MODULE, Occurrence, occurrences
from topaz.tools.symbols.reading import Reading, path_to_name


def prepare_rename(question: Question) -> Json:
    reading, name, _ = _subject(question)
    return lsp_range(reading.entry.source, name.lo, name.hi)


def rename(question: Question) -> Json:
    own, name, place = _subject(question)
    old, new = name.text, question.params["newName"]
    if not new or name_end(new, 0) < len(new) or new in KEYWORDS or new == "_":
        raise Refusal(f"`{new}` is {'a keyword' if new in KEYWORDS else 'not a name'}")
    wanted, is_member = identity(own, place), _is_member(place)
    edited: dict[str, tuple[Reading, list[Edit]]] = {}
    for reading in readings_that_may_use(question, own, place):
        path, found = reading.paths[reading.entry.source.name], occurrences(reading)
        if any(reading.path(module) == own.path(place.module) for module in reading.facts.namespaces):
            _refuse_if_unsure(reading, found, old, is_member)
        if edits := _edits(reading, found, wanted, new):
            edited[path] = reading, edits
    texts = {path: apply_edits(reading.entry.source.text, edits) for path, (reading, edits) in edited.items()}
    for path, (before, _) in edited.items():
        after = question.project.reading(path, texts)
        keeps_main = (after.facts.main is None) == (before.facts.main is None)
        if after.mistakes > before.mistakes or _grouping(after) != _grouping(before) or not keeps_main:
            raise Refusal(f"`{old}` cannot become `{new}`: that would break or change {before.entry.source.name}")
    changes = {
        question.project.uri(path): [
            {"range": lsp_range(reading.entry.source, edit.lo, edit.hi), "newText": edit.text} for edit in edits
        ]
        for path, (reading, edits) in edited.items()
    }
    return {"changes": changes}


def _subject(question: Question) -> tuple[Reading, tree.Name | tree.Ident, Place]:
    found = focus(question, question.cursor)
    if found is None:
        raise Refusal("there is no name here")
    name, _, _, place = occurrence_at(found)
    if found.reading.entry.source.text != question.source.text:
        raise Refusal("mend this statement first: it has a syntax error")
    if place is None or place.module.is_std:
        raise Refusal(f"`{name.text}` cannot be renamed: it is built in, undefined, or a field of an anonymous record")
    if place.name is WHOLE_MODULE:
        raise Refusal(f"`{name.text}` is a module: rename its file, or import it with `as`")
    if found.reading.path(place.module) not in question.project.neighbours(question.path):
        raise Refusal(f"`{name.text}` is declared in {place.module.source.name}, outside this workspace")
    return found.reading, name, place


def _is_member(place: Place) -> bool:
    """Whether a value can be asked for it at run time, by its name."""
    path = path_to_name(place.module.program, place.name.lo)
    declarer = path[-2]
    return isinstance(declarer, tree.FieldDecl | tree.Variant) or (
        isinstance(declarer, tree.Signature) and isinstance(path[1], tree.ImplDecl)
    )


def _refuse_if_unsure(reading: Reading, found: list[Occurrence], old: str, is_member: bool) -> None:
    source, facts = reading.entry.source, reading.facts
    if not reading.parses:
        raise Refusal(f"{source.name} has a syntax error, which may hide a use of `{old}`")
    dynamic = {access.name for access, plan in facts.members.items() if isinstance(plan, DynamicMember)}
    for name, parent, declared, _ in found if is_member else ():
        is_tried_blindly = isinstance(parent, tree.ConstructorPattern) and declared is None
        if name.text == old and (name in dynamic or is_tried_blindly):
            place = f"{source.name}:{source.line_number(name.lo)}"
            raise Refusal(f"`{old}` is used at {place} on a value whose type is not known: annotate that value first")


def _edits(reading: Reading, found: list[Occurrence], wanted: Identity | None, new: str) -> list[Edit]:
    """The shorthand pattern `{ x }` names a field and a binding at once, so it has to be written out."""
    shorthands = [one.parent for one in found if isinstance(one.parent, tree.FieldPattern) and one.parent.shorthand]
    shared = {field.lo for field in shorthands}
    edits = []
    for name, parent, _, spelled in found:
        if identity(reading, spelled) == wanted and name.text != new:
            text = new
            if name.lo in shared:
                text = f"{new}: {name.text}" if isinstance(parent, tree.FieldPattern) else f"{name.text}: {new}"
            edits.append(Edit(name.hi - len(name.text), name.hi, text))
    return sorted(set(edits))


def _grouping(reading: Reading) -> list[int]:
    """Which names stand for the same thing, whatever they are called."""
    groups: dict[Place | None, int] = {None: 0}
    return [groups.setdefault(found.declared, len(groups)) for found in occurrences(reading)]
