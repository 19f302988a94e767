"""`c ? a : b` and `a if c else b`."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.diagnostics import Edit


def _choice(scene: Scene, test: tuple[int, int], then: tuple[int, int], otherwise: tuple[int, int]) -> str:
    return f"if {scene.shown(*test, 'c')} {{ {scene.shown(*then)} }} else {{ {scene.shown(*otherwise)} }}"


def _ternary_marks(scene: Scene) -> tuple[int, int] | None:
    at = scene.at
    if scene.token.kind == "?" and scene.text(at - 1) == "\n" and scene.kind(scene.end + 1) == ":":
        return at, scene.end + 1
    nearby = (place for place in scene.backward(at) if scene.kind(place) in ("?", "SEP", ",", ":", "=>", "="))
    mark = next(nearby, None)
    if mark is None or scene.kind(mark) != "?" or not (mark == at - 1 or scene.token.kind == ":"):
        return None
    depth = 1
    for place in scene.onward(mark + 1):
        if scene.kind(place) in ("SEP", ","):
            break
        # A `?` that touches its operand passes a failure on, and waits for no `:`.
        depth += {"?": not scene.touches(place), ":": -1}.get(scene.kind(place), 0)
        if not depth:
            return (mark, place) if place > mark + 1 else None
    return None


def ternary(scene: Scene) -> Remedy | None:
    marks = _ternary_marks(scene)
    if marks is None:
        return None
    mark, colon = marks
    test_end, then_end = (place - 1 - (scene.kind(place - 1) == "SEP") for place in marks)
    first, last = scene.expression_start(test_end + 1), scene.expression_end(colon + 1)
    advice = f"`if` is an expression: `{_choice(scene, (first, test_end), (mark + 1, then_end), (colon + 1, last))}`"
    edits = (
        scene.before(first, "if "),
        Edit(scene[test_end].hi, scene[mark + 1].lo, " { "),
        Edit(scene[then_end].hi, scene[colon + 1].lo, " } else { "),
        scene.after(last, " }"),
    )
    is_certain = last > colon and scene.kind(first) not in ("if", "match") and first <= test_end
    message = "Topaz has no `? :` operator"
    return Remedy(message, advice, sections.CONTROL, "use `if`", edits if is_certain else (), covers=scene[colon].hi)


def trailing_if(scene: Scene) -> Remedy | None:
    """`a if c else b`."""
    at = scene.at
    if scene.token.kind != "if" or not scene.within("after-value") or scene.token.line_break >= 0:
        return None
    other = scene.find(at, "else", ", {")
    message = "`if` comes before what it chooses"
    if other is None:
        return None if scene.find(at, "{") is not None else Remedy(message, "write `if c { ... }`", sections.CONTROL)
    first, last = scene.expression_start(at), scene.expression_end(other + 1, "for")
    advice = f"write `{_choice(scene, (at + 1, other - 1), (first, at - 1), (other + 1, last))}`"
    edits = (
        Edit(scene[first].lo, scene[at].lo, ""),
        scene.replace(other, other, f"{{ {scene.written(first, at - 1)} }} else {{"),
        scene.after(last, " }"),
    )
    return Remedy(message, advice, sections.CONTROL, "put `if` first", edits if last > other else ())
