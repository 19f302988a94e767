"""Rules as data: a shape of tokens, and what to say and to write when a mistake has that shape.

A shape is a row of parts. `•` stands before the token that did not fit; a shape without it is matched at the start of
the statement. A part is a token's text or kind, with `/` between choices and `·` in front if it must touch the token
before; or one of `ANY`, `VALUE` (an operand), `TYPE`, `(…)`, `[…]`, `{…}` and `REST` (of the statement). `START`
and `END` are a statement's edges, and take no number.

In the texts, `$0`, `$1` and so on stand for what the parts matched. So `Habit("• until", ..., {"0": "..<"})`
speaks where the misfit is the word `until`, and replaces it with `..<`.
"""

import re
from functools import cache

from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.tokens import ASSIGNMENTS
from topaz.diagnostics import Code

_REFERENCE = re.compile(r"\$(\d)")
_GROUPS = {"(…)": "(", "[…]": "[", "{…}": "{"}

_Range = tuple[int, int]


class Habit:
    """`fix` maps a part (`"1"`) or a run of parts (`"1-3"`) to its new text. `guess` takes its place where the new text
    may not mean the same. `when` lists contexts, one of which must hold. `at` is the part to point at, if not the
    misfit token.
    """

    def __init__(
        self,
        shape: str,
        message: str,
        help: str,
        fix: dict[str, str] | None = None,
        when: str = "",
        at: int | None = None,
        section: str = "",
        code: Code = Code.UNEXPECTED_TOKEN,
        guess: dict[str, str] | None = None,
    ) -> None:
        self.shape, self.when, self.at = shape, when, at
        self.code, self.message, self.help, self.section = code, message, help, section
        self.fix, self.guess = fix, guess

    def __call__(self, scene: Scene) -> Remedy | None:
        parts = _match(scene, self.shape)
        if parts is None or (self.when and not scene.within(self.when)):
            return None

        def shown(text: str) -> str:
            return _REFERENCE.sub(lambda found: scene.shown(*parts[int(found[1])]), text)

        edits, title = [], ""
        for key, template in (self.fix or self.guess or {}).items():
            first, last = parts[int(key[0])][0], parts[int(key[-1])][1]
            text = _REFERENCE.sub(lambda found: scene.written(*parts[int(found[1])]), template)
            edits.append(scene.replace(first, last, text) if text else scene.remove(first, last))
            title = title or (
                f"write `{shown(template).strip()}`" if text else f"remove the `{scene.shown(first, last)}`"
            )
        at = 0 if self.at is None and "•" not in self.shape else self.at
        span = None if at is None else scene.span(*parts[at])
        return Remedy(
            shown(self.message),
            shown(self.help),
            self.section,
            title,
            tuple(edits),
            span,
            code=self.code,
            is_guess=not self.fix,
        )


def under(section: str, *habits: Habit) -> tuple[Habit, ...]:
    for habit in habits:
        habit.section = habit.section or section
    return habits


@cache
def _split(shape: str) -> tuple[list[str], str, list[str]]:
    behind, mark, ahead = shape.rpartition("•")
    return behind.split(), mark, ahead.split()


def _match(scene: Scene, shape: str) -> list[_Range] | None:
    behind, mark, ahead = _split(shape)
    after: list[_Range] = []
    index = scene.at if mark else scene.start
    for part in ahead:
        if part == "END":
            if not scene.ends_statement(index):
                return None
            continue
        last = _end_of(scene, part, index)
        if last is None:
            return None
        after.append((index, last))
        index = last + 1
    # A statement's first words explain a mistake only if the parser did not get past them.
    if not mark and scene.at > index + (scene.text(index) == "{"):
        return None
    before: list[_Range] = []
    index = scene.at
    for part in reversed(behind):
        if part == "START":
            if not scene.starts_statement(index):
                return None
            continue
        first = _start_of(scene, part, index - 1) if index else None
        if first is None:
            return None
        before.insert(0, (first, index - 1))
        index = first
    return before + after


def _end_of(scene: Scene, part: str, index: int) -> int | None:
    if part[0] == "·":
        return _end_of(scene, part[1:], index) if scene.touches(index) else None
    if part == "VALUE":
        return scene.operand_end(index)
    if part == "TYPE":
        return scene.type_end(index)
    if part == "REST":
        return None if scene.kind(index) in ASSIGNMENTS or scene.kind(index) == "." else scene.end
    if part in _GROUPS:
        return scene.last[index] if scene.text(index) == _GROUPS[part] and scene.is_closed(index) else None
    return index if _is(scene, part, index) else None


def _start_of(scene: Scene, part: str, index: int) -> int | None:
    if part[0] == "·":
        first = _start_of(scene, part[1:], index)
        return first if first is not None and scene.touches(first) else None
    if part == "VALUE":
        return scene.operand_start(index)
    if part == "TYPE":
        return scene.type_start(index)
    if part in _GROUPS:
        first = scene.first[index]
        return first if first < index and scene.text(first) == _GROUPS[part] else None
    return index if _is(scene, part, index) else None


def _is(scene: Scene, part: str, index: int) -> bool:
    choices = [part] if part == "/" else part.split("/")
    return part == "ANY" or scene.kind(index) in choices or scene.text(index) in choices
