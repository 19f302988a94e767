"""Variants with named fields, which become positional wherever they are declared, built or matched.

enum Shape { Box { w: int, h: int } }        enum Shape { Box(int, int) }
Shape.Box { w: 2, h: 3 }                     Shape.Box(2, 3)
case Box { h, .. } => h                      case Box(_, h) => h
"""

from itertools import pairwise
from typing import NamedTuple

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.tokens import FIELD_NAMES
from topaz.diagnostics import Edit


class _Field(NamedTuple):
    """`name: value` as indexes of tokens. In the shorthand `name`, all three are the same."""

    name: int
    first: int
    last: int


def named_payloads(scene: Scene) -> Remedy | None:
    opener = scene.at if scene.token.text == "{" else scene.opener
    body = scene.parent[opener] if opener > 0 else -1
    if body < 0 or scene.token.text not in ("{", ":") or scene.role_of(body) != "enum" or not scene.is_closed(opener):
        return None
    enum = scene.text(scene.header_of(body) + 1)
    edits: list[Edit] = []
    is_guess, advice = False, ""
    for variant in scene.onward(body + 1, to_the_end=True):
        fields = _fields(scene, variant + 1) if scene.kind(variant) == "NAME" else None
        if not fields or any(field.name == field.first for field in fields):
            continue
        name, types = scene.text(variant), ", ".join(scene.shown(field.first, field.last) for field in fields[:5])
        advice = (
            advice or f"write `{name}({types})`, build it as `{enum}.{name}(...)`, and match it as `case {name}(...)`"
        )
        edits += _without_names(scene, variant + 1, fields)
        if _is_declared_twice(scene, name):
            is_guess = True  # a pattern does not say which of the two it means
            continue
        for use in scene.draft.places(name):
            if scene.parent[use] != body and _is_of(scene, use, enum):
                use_edits, keeps_order = _positional(scene, use, [scene.text(field.name) for field in fields])
                edits += use_edits
                is_guess |= not keeps_order
    if not advice:
        return None
    message = "a variant's payloads have no names"
    return Remedy(message, advice, sections.DATA, "make the payloads positional", tuple(edits), is_guess=is_guess)


def _fields(scene: Scene, opener: int) -> list[_Field] | None:
    """None if the brackets hold anything but fields and `..`."""
    if scene.text(opener) not in ("{", "(") or not scene.is_closed(opener):
        return None
    fields = []
    for first, last in scene.items(opener):
        # Fields on lines of their own may lack their commas.
        later = (place for place in range(first + 3, last) if scene.parent[place] == opener)
        starts = [first, *(place for place in later if scene.starts_line(place) and scene.text(place + 1) == ":")]
        for start, end in pairwise([*starts, last + 1]):
            if (
                scene.kind(start) in FIELD_NAMES
                and scene.text(start + 1) == ":" != scene.text(start + 2)
                and end > start + 2
            ):
                fields.append(_Field(start, start + 2, end - 1))
            elif scene.kind(start) == "NAME" and end == start + 1:
                fields.append(_Field(start, start, start))
            elif scene.kind(start) not in ("..", "...") or end > start + 1:
                return None
    return fields


def _is_declared_twice(scene: Scene, variant: str) -> bool:
    def count() -> int:
        places = (place for place in scene.draft.places(variant) if scene.text(place + 1) in ("{", "("))
        return sum(scene.role_of(scene.parent[place]) == "enum" for place in places)

    return scene.draft.once(("variant", variant), count) > 1


def _is_of(scene: Scene, use: int, enum: str) -> bool:
    if scene.text(use - 1) in (".", ":") and scene.touches(use):
        return scene.text(use - 2 - (scene.text(use - 1) == ":")) in (enum, "Self")
    is_record_too = any(
        scene.text(place + 1) == scene.text(use) for word in ("record", "struct") for place in scene.draft.places(word)
    )
    return not is_record_too or scene.text(use - 1) == "case"


def _without_names(scene: Scene, opener: int, fields: list[_Field]) -> list[Edit]:
    closer = scene.last[opener]
    edits = [Edit(scene[field.name].lo, scene[field.first].lo, "") for field in fields if field.name < field.first]
    edits += [scene.after(one.last, ",") for one, other in pairwise(fields) if other.name == one.last + 1]
    if scene.starts_line(closer):
        edits.append(Edit(scene[opener - 1].hi, scene[opener].hi, "("))
        edits.append(Edit(scene[fields[-1].last].hi, scene[closer - 1].hi, ""))
        return [*edits, scene.replace(closer, closer, ")")]
    return [scene.between(opener - 1, opener + 1, "("), *edits, Edit(scene[fields[-1].last].hi, scene[closer].hi, ")")]


def _positional(scene: Scene, use: int, names: list[str]) -> tuple[list[Edit], bool]:
    """The edits for a construction or a pattern, and whether they keep the order in which values are worked out."""
    opener, fields = use + 1, _fields(scene, use + 1)
    if fields is None:
        return [], True
    given = {scene.text(field.name): field for field in fields}
    is_positional = scene.text(opener) == "(" and all(field.name == field.first for field in fields)
    if is_positional or not given.keys() <= set(names) or scene.last[opener] == opener + 1:
        return [], True
    if list(given) == names and scene.text(scene.last[opener] - 1) not in ("..", "..."):
        return _without_names(scene, opener, fields), True
    closer = scene.last[opener]
    is_pattern = scene[use].in_pattern or scene.text(closer + 1) in ("=>", "|", "if")
    values = [scene.written(given[name].first, given[name].last) if name in given else "_" for name in names]
    calls = sum(scene.has_call(field.first, field.last) for field in fields)
    edit = Edit(scene[use].hi, scene[closer].hi, f"({', '.join(values)})")
    return [edit], is_pattern or (not calls and len(given) == len(names))
