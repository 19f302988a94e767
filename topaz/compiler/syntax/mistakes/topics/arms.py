"""The arms of a `match`. A habit shows in every arm, so one report mends them all."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.tokens import ASSIGNMENTS
from topaz.diagnostics import Edit

_ARROWS = ("=>", "->")
_CATCH_ALL = "the catch-all is `case _ => ...`"


def _arms(scene: Scene, opener: int) -> list[tuple[int, int | None, int]]:
    """Each arm's first token, its arrow, and the token that ends it."""
    found = []
    first = opener + 1
    arrow: int | None = None
    for place in scene.onward(opener + 1, to_the_end=True):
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
    at, opener = scene.at, scene.opener
    if not scene.within("arms"):
        return None
    if at == opener + 1 and scene.token.kind == "}":
        span = scene.span(opener, at)
        return Remedy("a `match` needs at least one arm", "write `case _ => ...`", sections.CONTROL, span=span)
    slips = scene.draft.once(("arms", opener), lambda: _slips(scene, opener))
    if at in slips:
        edits = tuple(edit for slip in slips.values() for edit in slip.edits)
        is_guess = any(slip.is_guess for slip in slips.values())
        return slips[at]._replace(title="rewrite the arms", edits=edits, covers=_end(scene, opener), is_guess=is_guess)
    if at != scene.start:
        return None
    if scene.text(at) == "default":
        edits = (scene.replace(at, at, "case _"),)
        return Remedy("there is no `default` arm", _CATCH_ALL, sections.CONTROL, "write `case _`", edits)
    advice = "write `case pattern => value`; an arm of several statements needs braces: `case 1 => { ...; ... }`"
    return Remedy("an arm starts with `case`", advice, sections.CONTROL, covers=_end(scene, opener))


def _slips(scene: Scene, opener: int) -> dict[int, Remedy]:
    """What is wrong with the frame of each arm, by the token at which the parser would stop."""
    slips = {}

    def slip(place: int, message: str, advice: str, edit: Edit, is_guess: bool = False) -> None:
        slips[place] = Remedy(message, advice, sections.CONTROL, edits=(edit,), is_guess=is_guess)

    # After `match a, b`, the commas of an arm divide the parts of a tuple.
    is_over_several = scene.text(scene.header_of(opener) + 2) in ("first", ",")
    for first, arrow, end in _arms(scene, opener):
        if arrow is None:
            continue
        pattern = scene.shown(first + (scene.kind(first) == "case"), arrow - 1)
        if scene.text(first) in ("default", "else", "otherwise") and arrow == first + 1:
            is_separated = scene.kind(first - 1) in ("SEP", ",", "{") or scene.starts_line(first)
            edit = (
                scene.replace(first, first, "case _")
                if is_separated
                else Edit(scene[first - 1].hi, scene[first].hi, "; case _")
            )
            slip(first, f"there is no `{scene.text(first)}` arm", _CATCH_ALL, edit)
        elif scene.kind(first) != "case":
            slip(first, "an arm starts with `case`", f"write `case {pattern} => ...`", scene.before(first, "case "))
        for _, last in scene.divided(first, arrow)[:-1]:
            advice = f"write `case {pattern.replace(',', ' |')} => ...`"
            slip(
                last + 1,
                "alternatives are joined by `|`",
                advice,
                scene.replace(last + 1, last + 1, " |"),
                is_over_several,
            )
        if scene.text(arrow) == "->":
            slip(arrow, "an arm has a fat arrow", f"write `case {pattern} => ...`", scene.replace(arrow, arrow, "=>"))
        if scene.text(end) == ",":
            edit = scene.replace(end, end, "" if scene.ends_statement(end + 1) else ";")
            slip(end, "arms are not separated by commas", "remove the commas, and put each arm on its own line", edit)
    return slips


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
    if end < first:
        return None
    what = "an assignment" if kind in ASSIGNMENTS else f"`{kind}`"
    edits = () if kind == "let" else (scene.before(first, "{ "), scene.after(end, " }"))
    advice = f"put it in braces: `=> {{ {scene.shown(first, end)} }}`"
    return Remedy(f"{what} is a statement, and `=>` takes an expression", advice, sections.CONTROL, "add braces", edits)


def statements_without_braces(scene: Scene) -> Remedy | None:
    """An arm whose statements stand on indented lines of their own."""
    if not scene.within("arms"):
        return None
    head = next((place for place in scene.backward(scene.at) if scene.kind(place) == "case"), None)
    arrow = scene.find(head, "=>") if head is not None and scene.starts_line(head) else None
    if head is None or arrow is None:
        return None
    margin, last, lines = scene.margin(head), arrow, 0
    for place in scene.onward(arrow + 1):
        if scene.kind(place) == "SEP" or scene.text(place) == ",":
            continue
        if scene.starts_statement(place) and (scene.kind(place) == "case" or len(scene.margin(place)) <= len(margin)):
            break
        lines += scene.kind(place - 1) == "SEP"
        last = scene.last[place]
    if not lines or not arrow < scene.at <= last:
        return None
    edits = (scene.after(arrow, " {"), scene.after(last, f"\n{margin}}}"))
    advice = f"write `{scene.shown(head, arrow, 'case ... =>')} {{ ... }}`"
    message = "an arm of several statements needs braces"
    return Remedy(message, advice, sections.CONTROL, "add braces", edits, covers=scene[last].hi)
