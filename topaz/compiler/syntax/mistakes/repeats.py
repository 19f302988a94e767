"""Finds the same mistake again in the rest of its statement, so that one fix mends them all.

The parser gives up on a statement at its first misfit, so `[a ? 1 : 0, b ? 1 : 0, ...]` would need a round of mending
for each element, and each round reads the whole array. Here the rest of the statement is cut into parts at commas and
a few operators. Each part is parsed alone, and the rule that explained the first misfit is asked about the part's.
"""

from collections.abc import Iterator

from topaz.compiler.syntax.driver import drive
from topaz.compiler.syntax.mistakes.scene import Remedy, Rule, Scene
from topaz.compiler.syntax.recovery import Misfit
from topaz.compiler.syntax.reductions import Reductions
from topaz.compiler.syntax.tokens import CLOSERS, Token, words

_DIVIDERS = words(", && || +")
_LIST_OPENERS = words("( [ INTERP_OPEN")
_HEADERS = words("if while for match function")


def with_repeats(scene: Scene, rule: Rule, remedy: Remedy) -> Remedy:
    edits = list(remedy.edits)
    mended_to = max(scene.token.hi, *(edit.hi for edit in edits))
    index = scene.at
    while True:
        while index < scene.end and scene[index].lo < mended_to:
            index += 1
        for first, last in _parts(scene, index):
            misfit = _first_misfit(scene, first, last)
            repeat = rule(Scene(scene.draft, misfit)) if misfit else None
            if repeat and repeat.is_fix(scene.draft) and min(edit.lo for edit in repeat.edits) > mended_to:
                edits += repeat.edits
                index, mended_to = first, max(edit.hi for edit in repeat.edits)
                break
        else:
            return remedy._replace(edits=tuple(edits))


def _parts(scene: Scene, index: int) -> Iterator[tuple[int, int]]:
    """The whole parts from here on. Of the part in which `index` lies, only the lists in it count."""
    first = None
    has_body = scene.kind(scene.start) in _HEADERS
    while index < scene.end:
        kind = scene.kind(index)
        if kind == "{" and has_body and scene.parent[index] == scene.parent[scene.start]:
            break
        if kind in _DIVIDERS or kind in CLOSERS:
            if first is not None:
                yield first, index - 1
            first = index + 1 if kind in _DIVIDERS else None
        elif first is None and kind in _LIST_OPENERS:
            first = index + 1
        elif first is not None or kind != "STR_OPEN":
            index = scene.last[index]
        index += 1
    if first is not None:
        yield first, index - 1


def _first_misfit(scene: Scene, first: int, last: int) -> Misfit | None:
    is_labelled = scene.text(scene.last[first] + 1) == ":" != scene.text(scene.last[first] + 2)
    if is_labelled and scene.kind(scene.parent[first]) not in ("INTERP_OPEN", "["):
        first = scene.last[first] + 2  # past a field's name or a key
    if first > last or scene[first].in_pattern:
        return None
    closer = Token("]", "]", 0, 0)
    closer.closes = 1
    alone = [Token("[", "[", 0, 0), *scene.tokens[first : last + 1], closer, Token("EOF", "", 0, 0)]
    _, recovery = drive(alone, Reductions(scene.source))
    if recovery is None:
        return None
    at, start, end, expected = recovery.misfits[0]
    shift = first - 1
    if at + shift > last:
        return None
    if start == 0:
        return Misfit(at + shift, scene.start, scene.end, expected)
    return Misfit(at + shift, start + shift, end + shift, expected)
