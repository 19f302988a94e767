"""`c ? a : b` and `a if c else b`."""

from collections.abc import Iterator

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.diagnostics import Edit


def _choice(scene: Scene, test: tuple[int, int], then: tuple[int, int], otherwise: tuple[int, int]) -> str:
    return f"if {scene.shown(*test)} {{ {scene.shown(*then)} }} else {{ {scene.shown(*otherwise)} }}"


def ternary(scene: Scene) -> Remedy | None:
    """A chain `a ? 1 : b ? 2 : 3` becomes one `if` with `else if`."""
    mark = _first_mark(scene)
    colon = None if mark is None else _colon_of(scene, mark)
    if mark is None or colon is None:
        return None
    first = scene.expression_start(_before(scene, mark) + 1)
    branches = [(mark, colon)]
    while (mark := _next_mark(scene, colon)) and (following := _colon_of(scene, mark)):
        branches.append((mark, colon := following))
    last = scene.expression_end(_after(scene, colon), "for")
    edits = [scene.before(first, "if ")]
    for mark, middle in branches:
        edits.append(_joint(scene, mark, " { "))
        edits.append(_joint(scene, middle, " } else { " if middle == colon else " } else if "))
    edits.append(scene.after(last, " }"))
    mark, middle = branches[0]
    test, then = (first, _before(scene, mark)), (mark + 1, _before(scene, middle))
    advice = f"`if` is an expression: `{_choice(scene, test, then, (middle + 1, last))}`"
    is_whole = last > colon and scene.kind(first) not in ("if", "match") and first <= test[1]
    return Remedy(
        "Topaz has no `? :` operator",
        advice,
        sections.CONTROL,
        "use `if`",
        tuple(edits) if is_whole else (),
        covers=scene[colon].hi,
    )


def _before(scene: Scene, index: int) -> int:
    return index - 1 - (scene.text(index - 1) == "\n")


def _after(scene: Scene, index: int) -> int:
    return index + 1 + (scene.text(index + 1) == "\n")


def _joint(scene: Scene, index: int, text: str) -> Edit:
    return scene.between(_before(scene, index), _after(scene, index), text)


def _first_mark(scene: Scene) -> int | None:
    at = scene.at
    if scene.token.kind == "?" and scene.text(at - 1) == "\n":
        return at
    if scene.kind(at - 1) == "?":
        return at - 1
    if scene.token.kind != ":":
        return None
    # In `c ? (a) : b` and `c ? -1 : 1` the parser gets as far as the colon.
    nearby = (place for place in scene.backward(at) if scene.kind(place) in ("?", "SEP", ",", ":", "=>", "="))
    mark = next(nearby, None)
    return mark if mark is not None and scene.kind(mark) == "?" else None


def _rest(scene: Scene, index: int) -> Iterator[int]:
    """The tokens of the expression from here on. It may break its line on either side of a `?` or `:`."""
    for place in scene.onward(index):
        is_joint = not {"?", ":"}.isdisjoint((scene.kind(place - 1), scene.kind(place + 1)))
        if scene.kind(place) == "," or (scene.kind(place) == "SEP" and not is_joint):
            return
        yield place


def _asks(scene: Scene, index: int) -> bool:
    """A `?` that touches its operand passes a failure on, and waits for no `:`."""
    return scene.kind(index) == "?" and not scene.touches(index)


def _colon_of(scene: Scene, mark: int) -> int | None:
    depth = 1
    for place in _rest(scene, mark + 1):
        depth += _asks(scene, place) - (scene.kind(place) == ":" and not _is_path(scene, place))
        if not depth:
            return place if place > mark + 1 else None
    return None


def _is_path(scene: Scene, colon: int) -> bool:
    return ":" in (scene.kind(colon - 1), scene.kind(colon + 1))


def _next_mark(scene: Scene, colon: int) -> int | None:
    for place in _rest(scene, colon + 1):
        if scene.kind(place) in ("=>", "ARM_ARROW", "="):
            break
        if _asks(scene, place):
            return place
    return None


def trailing_if(scene: Scene) -> Remedy | None:
    """`a if c else b`."""
    at = scene.at
    if scene.token.kind != "if" or not scene.within("after-value") or scene.starts_afresh(at):
        return None
    if scene.within("wants-body") or (scene.token.line_break >= 0 and not scene.within("group")):
        return None
    other = scene.find(at, "else", ", {")
    message = "`if` comes before what it chooses"
    if other is None:
        advice = f"write `if {scene.shown(at + 1, scene.expression_end(at + 1))} {{ ... }}`"
        return None if scene.find(at, "{") is not None else Remedy(message, advice, sections.CONTROL)
    first, last = scene.expression_start(at), scene.expression_end(other + 1, "for", ":")
    advice = f"write `{_choice(scene, (at + 1, other - 1), (first, at - 1), (other + 1, last))}`"
    edits = (
        Edit(scene[first].lo, scene[at].lo, ""),
        scene.between(other - 1, other + 1, f" {{ {scene.written(first, at - 1)} }} else {{ "),
        scene.after(last, " }"),
    )
    return Remedy(message, advice, sections.CONTROL, "put `if` first", edits if last > other else ())
