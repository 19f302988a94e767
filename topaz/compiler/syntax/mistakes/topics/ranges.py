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
    edits = tuple(scene.replace(place + 1, place + 1, "") for place in dots if scene.kind(place + 1) == "=")
    remedy = Remedy("there is no `..=`", f"write `..`: {_RANGES}", sections.CONTROL, "write `..`", edits)
    plain = _doubtful_ranges(scene)
    if not plain:
        return remedy
    # Beside a `..=`, `0..n` surely stops before its end. `1..n` and `0..n - 1` may be meant either way.
    are_counts = all(_starts_at_zero(scene, place) for place in plain)
    edits += tuple(scene.after(place, "<") for place in plain)
    title = "write `..` for `..=`, and `..<` for `..`"
    return remedy._replace(title=title, edits=edits, is_guess=not are_counts)


def minding_ranges(scene: Scene, remedy: Remedy) -> Remedy:
    """Whoever writes `println!` may take `..` to stop before its end, so the fix of the first one minds them all."""
    macros = scene.draft.places("println")
    if not macros or scene.at != macros[0] + 1 or not remedy.edits:
        return remedy
    plain = _doubtful_ranges(scene)
    if not plain or any(scene.kind(place + 1) == "=" for place in scene.draft.places("..")):
        return remedy
    ends = [scene.expression_end(place + 1, "{", "=>") for place in plain]
    are_lengths = all(
        _starts_at_zero(scene, place) and scene.written(end - 2, end) == "len()"
        for place, end in zip(plain, ends, strict=True)
    )
    return remedy._replace(
        help=f"{remedy.help}; check the ranges of this file too: {_RANGES}",
        title=f"{remedy.title}, and write `..<` for `..`",
        edits=(*remedy.edits, *(scene.after(place, "<") for place in plain)),
        is_guess=remedy.is_guess or not are_lengths,
    )


def _doubtful_ranges(scene: Scene) -> list[int]:
    """The `..` of each range, unless a `..<` somewhere shows that the author knows the difference."""
    dots = () if scene.draft.places("..<") else scene.draft.places("..")
    return [place for place in dots if scene.ends_operand(place - 1) and scene.kind(place + 1) not in ("=", "]")]


def _starts_at_zero(scene: Scene, dots: int) -> bool:
    """`0..n`, but not `0..n - 1`."""
    is_shortened = scene.holds(dots, scene.expression_end(dots + 1, "{", "=>"), "-")
    return scene.text(dots - 1) == "0" and not scene[dots].in_pattern and not is_shortened
