"""The arms of a `match`. A habit shows in every arm, so one report mends them all."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.tokens import ASSIGNMENTS
from topaz.diagnostics import Edit

_ARROWS = ("=>", "->")


def _arms(scene: Scene, opener: int) -> list[tuple[int, int | None, int]]:
    """Each arm's first token, its arrow, and the token that ends it."""
    found = []
    first = opener + 1
    arrow: int | None = None
    for place in scene.onward(opener + 1):
        text = scene.text(place)
        if text == "else" and scene.text(place + 1) in _ARROWS and place > first and scene.kind(place - 1) != "case":
            found.append((first, arrow, place))
            first, arrow = place, None
        elif scene.kind(place) == "SEP" or (text == "," and arrow is not None):
            found.append((first, arrow, place))
            first, arrow = place + 1, None
        elif text in _ARROWS and arrow is None:
            arrow = place
    return [arm for arm in [*found, (first, arrow, scene.last[opener])] if arm[0] < arm[2]]


def _end(scene: Scene, opener: int) -> int:
    return scene[scene.last[opener]].hi


def arm_shape(scene: Scene) -> Remedy | None:
    """A missing `case`, `default`, a thin arrow, and commas between arms or alternatives."""
    opener = scene.opener
    if not scene.within("arms"):
        return None
    if scene.at == opener + 1 and scene.token.kind == "}":
        return Remedy(
            "a `match` needs at least one arm",
            "write `case _ => ...`",
            sections.CONTROL,
            span=scene.span(opener, scene.at),
        )
    edits = []
    problem = None
    for first, arrow, end in _arms(scene, opener):
        if arrow is None:
            continue
        arm_problem = {}
        if scene.text(first) in ("default", "else", "otherwise") and arrow == first + 1:
            is_separated = scene.kind(first - 1) in ("SEP", ",", "{") or scene.starts_line(first)
            start = scene[first].lo if is_separated else scene[first - 1].hi
            edits.append(Edit(start, scene[first].hi, "case _" if is_separated else "; case _"))
            arm_problem[first] = (f"there is no `{scene.text(first)}` arm", "the catch-all is `case _ => ...`")
        elif scene.kind(first) != "case":
            edits.append(scene.before(first, "case "))
            arm_problem[first] = (
                "an arm starts with `case`",
                f"write `case {scene.shown(first, arrow - 1, '_')} => ...`",
            )
        for place in scene.onward(first):
            if place >= arrow:
                break
            if scene.text(place) == ",":
                edits.append(scene.replace(place, place, " |"))
                arm_problem[place] = ("alternatives are joined by `|`", "write `case 1 | 2 => ...`")
        if scene.text(arrow) == "->":
            edits.append(scene.replace(arrow, arrow, "=>"))
            arm_problem[arrow] = ("an arm has a fat arrow", "write `case pattern => value`")
        if scene.text(end) == ",":
            edits.append(scene.replace(end, end, "" if scene.ends_statement(end + 1) else ";"))
            arm_problem[end] = (
                "arms are not separated by commas",
                "remove the commas, and put each arm on its own line",
            )
        problem = problem or arm_problem.get(scene.at)
    if problem:
        return Remedy(*problem, sections.CONTROL, "rewrite the arms", tuple(edits), covers=_end(scene, opener))
    if scene.at != scene.start:
        return None
    if scene.text(scene.at) == "default":
        edit = scene.replace(scene.at, scene.at, "case _")
        return Remedy(
            "there is no `default` arm", "the catch-all is `case _ => ...`", sections.CONTROL, "write `case _`", (edit,)
        )
    advice = "write `case pattern => value`; an arm of several statements needs braces: `case 1 => { ...; ... }`"
    return Remedy("an arm starts with `case`", advice, sections.CONTROL, covers=_end(scene, opener))


def statement_after_arrow(scene: Scene) -> Remedy | None:
    """An assignment, `break`, `let` and so on as the body of an arm or a lambda."""
    kind = scene.token.kind
    if kind in ASSIGNMENTS:
        first = scene.operand_start(scene.at - 1)
        if scene.text(scene.at + 1) == "=":
            return None
    elif kind in ("break", "continue", "return", "while", "let", "defer"):
        first = scene.at
    else:
        return None
    if first is None or scene.text(first - 1) != "=>":
        return None
    end = scene.expression_end(first)
    what = "an assignment" if kind in ASSIGNMENTS else f"`{kind}`"
    edits = () if kind == "let" else (scene.before(first, "{ "), scene.after(end, " }"))
    advice = f"put it in braces: `=> {{ {scene.shown(first, end)} }}`"
    return Remedy(f"{what} is a statement, and `=>` takes an expression", advice, sections.CONTROL, "add braces", edits)
