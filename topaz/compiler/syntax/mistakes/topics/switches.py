"""`switch`, which becomes a `match` where no arm falls into the next."""

from itertools import pairwise

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.diagnostics import Edit


def switch(scene: Scene) -> Remedy | None:
    start = scene.start
    opener = scene.find(start + 1, "{") if scene.text(start) == "switch" else None
    if opener is None or opener == start + 1 or scene.at > opener or not scene.is_closed(opener):
        return None
    closer = scene.last[opener]
    heads = [place for place in scene.onward(opener + 1, to_the_end=True) if _starts_arm(scene, place)]
    if not heads or heads[0] != opener + 1:
        return None
    edits, is_guess, joins = [scene.replace(start, start, "match")], False, False
    for head, following in pairwise([*heads, closer]):
        colon = scene.find(head, ":")
        if colon is None or colon >= following:
            return None
        # A name would bind, where `switch` compares; and a `match` tries no arm after its catch-all.
        is_guess |= scene.kind(head + 1) == "NAME" and colon == head + 2
        if scene.text(head) == "default":
            edits.append(scene.replace(head, head, "_" if joins else "case _"))
            is_guess |= following != closer
        statements = scene.divided(colon + 1, following)
        if joins := not statements and following != closer:
            edits.append(Edit(scene[colon].lo, scene[following + (scene.text(following) == "case")].lo, " | "))
            continue
        body, leaves = _arm_body(scene, colon, statements, following)
        edits += body
        is_guess |= not leaves
    if scene.text(heads[-1]) != "default":
        edits.append(scene.after(closer - 1, scene.separator(heads[-1]) + "case _ => ()"))
    advice = f"write `match {scene.shown(start + 1, opener - 1)} {{ case ... => ...; case _ => ... }}`"
    advice += "; arms do not fall through, so they need no `break`"
    span = scene.span(start, start)
    return Remedy(
        "there is no `switch`", advice, sections.CONTROL, "use `match`", tuple(edits), span, is_guess=is_guess
    )


def _starts_arm(scene: Scene, index: int) -> bool:
    return scene.text(index) == "case" or (scene.text(index) == "default" and scene.text(index + 1) == ":")


def _arm_body(scene: Scene, colon: int, statements: list[tuple[int, int]], following: int) -> tuple[list[Edit], bool]:
    """The edits, and whether the arm leaves the `switch` at its end and nowhere else."""
    if not statements:
        return [scene.replace(colon, colon, " => ()")], True
    first, last = statements[-1]
    leaves = scene.text(first) in ("break", "return", "continue") or scene.text(following) == "}"
    kept = last
    if scene.text(first) == "break" and first == last:
        kept = statements[-2][1] if len(statements) > 1 else colon
    # A `;` keeps the last statement's value from being the arm's.
    end = "" if kept == colon or scene.text(first) == "return" else ";"
    end += f"\n{scene.margin(colon)}}}" if scene.starts_line(statements[0][0]) else " }"
    edits = [scene.replace(colon, colon, " => {"), Edit(scene[kept].hi, scene[last].hi, end)]
    return edits, leaves and not scene.holds(colon, kept, "break")
