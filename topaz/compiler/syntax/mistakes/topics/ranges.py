"""Ranges."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under

_RANGES = "`a..b` includes `b`, and `a..<b` stops before it"


RANGES = under(
    sections.CONTROL,
    Habit(".. • ·=", "there is no `..=`", f"write `..`: {_RANGES}", {"0-1": ".."}),
    Habit("INT/NAME/) • ·... ·INT/NAME/(", "`...` does not make a range", f"write `..`: {_RANGES}", {"1": ".."}),
    Habit("• until", "there is no `until`", f"write `..<`: {_RANGES}", {"0": "..<"}, "after-value"),
    Habit(
        "• downTo VALUE {/)", "there is no `downTo`", "write `high..low by -1`", {"0-1": ".. $1 by -1"}, "after-value"
    ),
    Habit("• downTo", "there is no `downTo`", "write `high..low by -1`", when="after-value"),
    Habit("• step", "there is no `step`", "write `0..10 by 2`", {"0": "by"}, "after-value"),
    Habit(
        "• to",
        "there is no `to`",
        'a range is `1..n`; a map is `map { "a": 1 }`; a pair is a record, `{ a: 1, b: 2 }`',
        when="after-value",
    ),
)


def open_range(scene: Scene) -> Remedy | None:
    at = scene.at
    if scene.kind(at - 1) in ("..", "..<") and scene.token.kind != "=":
        advice = "write both bounds, as in `0..<n`; in a pattern, use a guard: `case n if n >= 10`"
        return Remedy("this range has no upper bound", advice, sections.CONTROL, span=scene.span(at - 1, at - 1))
    if scene.token.kind == ".." and scene.within("fields"):
        advice = "a spread has three dots and comes first: `Name { ...base, x: 1 }`"
        return Remedy("`..` does not spread a record", advice, sections.DATA)
    if scene.token.kind in ("..", "..<") and "INT" in scene.expected:
        advice = "write both bounds, as in `0..<n`; a spread has three dots, `[...xs]`"
        return Remedy("this range has no lower bound", advice, sections.CONTROL)
    return None
