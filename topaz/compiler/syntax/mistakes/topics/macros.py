"""Rust's macros."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.topics.formats import filled
from topaz.compiler.syntax.mistakes.topics.ranges import minding_ranges

_MESSAGE = "Topaz has no macros"
_INSTEAD = {
    "assert": "call `assert`, without the `!`",
    "panic": 'return `Err("...")`, or stop with `assert(false, "...")`',
    "unreachable": 'stop with `assert(false, "...")`',
    "dbg": 'write `print("{x}")`: interpolation shows any value',
    "todo": 'stop with `assert(false, "...")`',
    "matches": "write `match value { case Some(_) => true; case _ => false }`",
    "write": 'build a string by interpolation: `"{x}"`',
}
_COMPARISONS = {"assert_eq": "==", "assert_ne": "!="}
# What each becomes a call of, and why that is only a guess, if it is.
_FORMATTING = {
    "format": ("", ""),
    "println": ("print", ""),
    "panic": ("panic", ""),
    "print": ("print", "it always ends the line"),
    "eprintln": ("print", "there is no standard error to write to"),
    "eprint": ("print", "there is no standard error to write to"),
}


def macro(scene: Scene) -> Remedy | None:
    at = scene.at
    if scene.token.kind != "!" or not scene.touches(at) or scene.kind(at - 1) != "NAME" or not scene.is_closed(at + 1):
        return None
    name, closer = scene.text(at - 1), scene.last[at + 1]
    if name == "vec":
        advice = f"write `{scene.shown(at + 1, closer, '[...]')}`"
        return Remedy(_MESSAGE, advice, sections.COLLECTIONS, "remove `vec!`", (scene.replace(at - 1, at, ""),))
    if name in _COMPARISONS:
        remedy = _comparing(scene, _COMPARISONS[name])
    elif name in _FORMATTING:
        remedy = _formatting(scene, name)
    else:
        advice = _INSTEAD.get(name, "call a function, without the `!`")
        remedy = Remedy(_MESSAGE, advice, "", "remove the `!`", (scene.replace(at, at, ""),), is_guess=name != "assert")
    return minding_ranges(scene, remedy._replace(covers=scene[closer].hi))


def _formatting(scene: Scene, name: str) -> Remedy:
    at, items = scene.at, scene.items(scene.at + 1)
    callee, doubt = _FORMATTING[name]
    text = filled(scene, items[0][0], items[1:]) if items else '""'
    if text is None or (items and scene.last[items[0][0]] != items[0][1]):
        return Remedy(_MESSAGE, 'put each value between the braces of the string: `"{a} and {b}"`', sections.STRINGS)
    written = f"{callee}({text})" if callee else text
    advice = f"write `{written}`" if len(written) < 120 else "put each value between the braces of the string"
    advice = _INSTEAD.get(name, advice) + (f"; {doubt}" if doubt else "")
    edit = scene.replace(at - 1, scene.last[at + 1], written)
    return Remedy(_MESSAGE, advice, sections.STRINGS, "interpolate the values", (edit,), is_guess=bool(doubt))


def _comparing(scene: Scene, operator: str) -> Remedy:
    at, sides = scene.at, scene.items(scene.at + 1)
    if len(sides) < 2:
        return Remedy(_MESSAGE, f"write `assert(a {operator} b)`")
    left, right = sides[:2]
    edits = (
        scene.replace(at - 1, at, "assert"),
        *scene.parenthesise(*left),
        scene.replace(left[1] + 1, left[1] + 1, f" {operator}"),
        *scene.parenthesise(*right),
    )
    advice = f"write `assert({scene.shown_as_operand(*left)} {operator} {scene.shown_as_operand(*right)})`"
    return Remedy(_MESSAGE, advice, "", "call `assert`", edits)
