"""Slices in brackets. `xs[a:b]` becomes `xs.__slice__(a, b)`, since a negative or missing bound needs the type."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.diagnostics import Edit

_MESSAGE = "there is no slice syntax"


def sliced(scene: Scene) -> Remedy | None:
    at, opener = scene.at, scene.opener
    if not scene.within("index") or scene.token.in_pattern or not scene.is_closed(opener) or scene.kind(at + 1) == "=":
        return None
    mark = at - 1 if scene.kind(at - 1) in ("..", "..<") else at
    if scene.kind(mark) not in (":", "..", "..<", "...") or (
        scene.kind(mark - 1) == scene.kind(mark + 2) == "NAME" and scene.text(mark + 1) == ":"
    ):
        return None
    closer = scene.last[opener]
    start = scene.operand_start(opener - 1)
    value = "xs" if start is None else scene.shown(start, opener - 1, "xs")
    if scene.find(mark + 1, ":") is not None:
        advice = (
            f"there are no steps: write `[for i in {value}.length - 1..0 by -1 => {value}[i]]`, or `reverse()` a copy"
        )
        advice += f'; for a string, work on `{value}.scalars()` and `join("")` the result'
        is_reversal = scene.written(opener, closer).replace(" ", "") == "[::-1]"
        edits: tuple[Edit, ...] = (scene.replace(opener, closer, ".reversed()"),) if is_reversal else ()
        return Remedy(_MESSAGE, advice, sections.COLLECTIONS, "reverse a copy", edits)
    has_start, has_end = mark > opener + 1, closer > mark + 1
    bounds = [*range(opener + 1, mark), *range(mark + 1, closer)]
    # `slice` counts no bound from the end, so it serves only where none can be negative.
    is_plain = has_end and all(scene.kind(place) == "INT" for place in bounds)
    opening = ".slice(" if is_plain else ".__slice__("
    edits = (
        scene.replace(opener, opener, opening + ("" if has_start else "0" if is_plain else "null")),
        scene.replace(mark, mark, ", " if has_end else ", null"),
        scene.replace(closer, closer, ")"),
    )
    # Swift's `xs[...n]` includes its end.
    is_guess = scene.kind(mark) == "..." and has_end
    return Remedy(_MESSAGE, _advice(scene, value, mark), sections.COLLECTIONS, "call `slice`", edits, is_guess=is_guess)


def _advice(scene: Scene, value: str, mark: int) -> str:
    length = f"{value}.length"

    def bound(first: int, last: int, otherwise: str) -> str:
        is_from_end = scene.kind(first) == "-"
        return f"{length} - {scene.shown(first + 1, last)}" if is_from_end else scene.shown(first, last, otherwise)

    opener = scene.opener
    call = f"{value}.slice({bound(opener + 1, mark - 1, '0')}, {bound(mark + 1, scene.last[opener] - 1, length)})"
    on_strings = f"; a string's length is `{value}.scalars().length`" if length in call else ""
    return f"call `{call}`, which stops before its end{on_strings}"
