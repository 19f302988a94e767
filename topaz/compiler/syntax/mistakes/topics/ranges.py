"""Ranges."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.diagnostics import Edit

_RANGES = "`a..b` includes `b`, and `a..<b` stops before it"


RANGES = under(
    sections.CONTROL,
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
        start = scene.operand_start(at - 2)
        low = "0" if start is None else scene.shown(start, at - 2, "0")
        advice = f"write both bounds, as in `{low}..<end`; in a pattern, use a guard: `case n if n >= {low}`"
        return Remedy("this range has no upper bound", advice, sections.CONTROL, span=scene.span(at - 1, at - 1))
    if scene.token.kind == ".." and scene.within("fields"):
        advice = "a spread has three dots and comes first: `Name { ...base, x: 1 }`"
        edits: tuple[Edit, ...] = ()
        if scene.kind(at + 1) == "NAME" and scene.last[scene.opener] == at + 2:
            spread = scene.after(scene.opener, f" ...{scene.text(at + 1)},")
            edits = (spread, Edit(scene[at - 1].lo, scene[at + 1].hi, ""))
        return Remedy("`..` does not spread a record", advice, sections.DATA, "put the spread first", edits)
    if scene.token.kind in ("..", "..<") and "INT" in scene.expected:
        advice = "write both bounds, as in `0..<n`; a spread has three dots, `[...xs]`"
        return Remedy("this range has no lower bound", advice, sections.CONTROL)
    return None


def inclusive_range(scene: Scene) -> Remedy | None:
    """Whoever writes `1..=n` may well take `0..n` to stop before `n`, so the fix minds every range of the file."""
    if scene.token.kind != "=" or scene.kind(scene.at - 1) != ".." or not scene.touches(scene.at):
        return None
    return scene.draft.once("..=", lambda: _all_ranges(scene))


def _all_ranges(scene: Scene) -> Remedy:
    dots = scene.draft.places("..")
    edits = [scene.replace(place + 1, place + 1, "") for place in dots if scene.kind(place + 1) == "="]
    plain = [place for place in dots if scene.ends_operand(place - 1) and scene.kind(place + 1) not in ("=", "]")]
    remedy = Remedy("there is no `..=`", f"write `..`: {_RANGES}", sections.CONTROL, "write `..`", tuple(edits))
    if not plain or scene.draft.places("..<"):
        return remedy
    # `0..xs.length` surely stops before its end. `1..n` and `0..n - 1` may be meant either way.
    are_counts = all(
        scene.text(place - 1) == "0"
        and not scene[place].in_pattern
        and not scene.holds(place, scene.expression_end(place + 1, "{", "=>"), "-")
        for place in plain
    )
    edits += [scene.after(place, "<") for place in plain]
    title = "write `..` for `..=`, and `..<` for `..`"
    return remedy._replace(title=title, edits=tuple(edits), is_guess=not are_counts)
