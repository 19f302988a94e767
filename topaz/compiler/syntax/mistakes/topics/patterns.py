"""Patterns."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.diagnostics import Edit

PATTERNS = under(
    sections.CONTROL,
    Habit(
        ", • ... NAME }",
        "a record pattern has no rest",
        "name each field that you need; the others are ignored",
        when="pattern",
    ),
    Habit("• ... NAME/]/,", "a list pattern's rest has two dots", "write `[head, ..tail]`", {"0": ".."}, "pattern"),
    Habit("• * NAME/_", "a list pattern's rest has two dots", "write `[head, ..tail]`", {"0": ".."}, "pattern"),
    Habit(
        ", • ../... }",
        "a record pattern needs no `$1`",
        "fields that it does not name are ignored",
        {"0-1": ""},
        "pattern",
    ),
    Habit("• . NAME", "a variant in a pattern takes no dot", "write `case $1`", {"0": ""}, "pattern"),
    Habit(
        "• mut/let/var NAME/.",
        "a pattern takes no `$0`",
        "bind the bare name; to change it, copy it with `let mut`",
        {"0": ""},
        "pattern",
    ),
    Habit("ref • NAME", "a pattern takes no `ref`", "bind the bare name", {"0": ""}, "pattern"),
    Habit(
        "is • NAME",
        "there is no `is` pattern",
        "write a variant, `case $1(...)`, or a typed pattern, `case value: $1`",
        when="pattern",
    ),
    Habit("case • in", "a range pattern takes no `in`", "write `case 1..5`", {"1": ""}),
    Habit("case • else/default", "the catch-all pattern is `_`", "write `case _ => ...`", {"1": "_"}),
    Habit("• ||/or", "alternatives are joined by a single bar", "write `case 1 | 2`", {"0": "|"}, "pattern"),
    Habit(
        "• </>/<=/>=/==/!=/&&",
        "a pattern cannot compare",
        "use a guard: `case n if n > 0 => ...`, or a range, `case 1..9`",
        when="pattern",
    ),
    Habit(
        "• as",
        "a pattern takes no `as`",
        "a typed pattern is `n: int`; a field is renamed by `{ name: other }`",
        when="pattern",
    ),
    Habit("_ • :", "`_` takes no type in a pattern", "name it: `_value: int`", {"0": "_value"}, "pattern"),
    Habit("• when", "a guard starts with `if`", "write `case n if n > 0 => ...`", {"0": "if"}, "pattern"),
)


def qualified_pattern(scene: Scene) -> Remedy | None:
    """`case Color.Red` and `case Color::Red`."""
    at = scene.at - (scene.kind(scene.at - 1) == ":")
    variant = _qualifier_end(scene, at - 1) if scene[at].in_pattern else None
    if not variant:
        return None
    block = scene.parent[scene.start]
    last = scene.last[block] if scene.role_of(block) == "arms" else scene.end
    edits, qualifiers = [], set()
    for place in range(at - 1, last):
        if name := scene[place + 1].in_pattern and _qualifier_end(scene, place):
            edits.append(Edit(scene[place].lo, scene[name].lo, ""))
            qualifiers.add(scene.text(place))
    if not edits:
        return None
    advice = (
        f"write the variant alone, `case {scene.text(variant)}`: the matched value's type says which enum it belongs to"
    )
    return Remedy(
        "a variant in a pattern is never qualified",
        advice,
        sections.CONTROL,
        "remove the enum's name",
        tuple(edits),
        covers=edits[-1].hi,
        # Alone, the name of a constant such as `Limits.MAX` would match anything.
        is_guess=not all(_may_be_enum(scene, name) for name in qualifiers),
    )


def _may_be_enum(scene: Scene, name: str) -> bool:
    return name in ("Self", "Option", "Result") or scene.draft.once(
        ("enum", name),
        lambda: any(
            scene.text(place - 1) in ("enum", "class") or scene.role_of(scene.parent[place]) == "import"
            for place in scene.draft.places(name)
        ),
    )


def comparison(scene: Scene) -> Remedy | None:
    """`case >= 90` and `case 90..`."""
    at, start = scene.at, scene.start
    if scene.kind(start) != "case":
        return None
    arrow = scene.find(at, "=>", "if && || and or |")
    if arrow is not None and at == start + 1 and scene.token.kind in ("<", ">", "<=", ">=", "==", "!="):
        name = scene.draft.fresh_name("n")
        test, edits = scene.shown(at, arrow - 1), [scene.before(at, f"{name} if {name} ")]
    elif at == arrow == start + 3 and scene.kind(at - 1) == ".." and scene.kind(start + 1) == "INT":
        name = scene.draft.fresh_name("n")
        test = f">= {scene.text(start + 1)}"
        edits = [scene.replace(start + 1, at - 1, f"{name} if {name} {test}")]
    else:
        return None
    advice = f"use a guard: `case {name} if {name} {test} => ...`"
    return Remedy(
        "a pattern cannot compare, or leave a range open", advice, sections.CONTROL, "use a guard", tuple(edits)
    )


def _qualifier_end(scene: Scene, index: int) -> int | None:
    """The name after `Name.` or `Name::`."""
    width = 2 if scene.kind(index + 1) == "." else 3 if scene.kind(index + 1) == scene.kind(index + 2) == ":" else 0
    return index + width if width and scene.kind(index) == scene.kind(index + width) == "NAME" else None


def not_a_pattern(scene: Scene) -> Remedy | None:
    """What could only have been the start of a range pattern: `-1`, `(x)`, `a + 1`."""
    if not scene[scene.at - 1].in_pattern or "+" not in scene.expected or not scene.expected.isdisjoint(("|", "INT")):
        return None
    first = scene.at
    for place in scene.backward(scene.at):
        if scene.text(place) in ("case", "let", "for", "|", ",", ":"):
            break
        first = place
    last, span = scene.at - 1, scene.span(first, scene.at - 1)
    text = scene.shown(first, last)
    message = "expected a pattern, found an expression"
    if scene.kind(first) == "-" and scene.kind(last) == "INT" and last == first + 1:
        advice = (
            f"a negative number is no literal pattern: write the range `{text}..{text}`, or `case n if n == {text}`"
        )
        return Remedy(
            message,
            advice,
            sections.CONTROL,
            "use a range",
            (scene.after(last, f"..{scene.written(first, last)}"),),
            span,
        )
    if scene.kind(first) == "(" and scene.last[first] == last:
        edits = (scene.replace(first, first, "" if not scene.touches(first) else " "), scene.replace(last, last, ""))
        return Remedy(
            message, "a pattern takes no parentheses", sections.CONTROL, "remove the parentheses", edits, span
        )
    return Remedy(message, f"compare in a guard: `case n if n == {text} => ...`", sections.CONTROL, span=span)
