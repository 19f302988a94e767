"""Merges two changes to one note: its frontmatter by key, and its body as prose. The result is read back.

Values are merged first, with no regard to how they are written:

    base          proposed          current          merged
    tags: [a]     tags: [a, b]      tags: [a, c]     tags: [a, c, b]
    due: 1        due: 2            due: 1           due: 2

Then the text is put together from each key's own lines, so that quotes and comments stay as their author left them.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

from topaz.text import Json, compact_json, with_line_end
from topaz.workspace.formats import frontmatter
from topaz.workspace.formats.frontmatter import REMOVE, NoteText, UnsafeEdit
from topaz.workspace.formats.properties import problem_with
from topaz.workspace.formats.values import same
from topaz.workspace.formats.yaml_editing import lines_by_key
from topaz.workspace.review.diffing import ABSENT, Conflict, at_key, combine, present, replacements, split_lines, whole
from topaz.workspace.review.prose_merging import merge_prose

_T = TypeVar("_T", bound=Hashable)

_REMARK = re.compile(r"(?:^|\s)(#.*)", re.MULTILINE)


def merge_note(base: str, proposed: str, current: str, *, undoing: bool) -> str:
    texts = [base, proposed, current]
    # An editor or version control may have changed every line end, or the last, which is no change to any line.
    styles = [_line_end(text) for text in texts if "\n" in text]
    line_end = None
    if styles and None not in styles:
        line_end = styles[1] if len(styles) == len(texts) and styles[0] == styles[2] else styles[-1]
        texts = [with_line_end(text, "\n") for text in texts]
    is_unended = [bool(text) and not text.endswith(("\n", "\r")) for text in texts]
    old, ours, theirs = (
        frontmatter.read(text + "\n" * unended) for text, unended in zip(texts, is_unended, strict=True)
    )

    try:
        head = _merge_heads(old, ours, theirs, undoing)
    except UnsafeEdit as error:
        raise Conflict(str(error)) from None
    if lost := (_remarks(ours.head) | _remarks(theirs.head)) - _remarks(old.head) - _remarks(head):
        raise Conflict(f"one wrote the comment {min(lost)[:40]!r} where the other changed the frontmatter")
    body = merge_prose(old.below_head, ours.below_head, theirs.below_head, undoing=undoing)
    merged = frontmatter.read(whole(old.bom, ours.bom, theirs.bom, "the byte-order mark") + head + body)
    if merged.head != head and merged.head not in (ours.head, theirs.head):
        raise Conflict("together they would move the end of the frontmatter")

    text = merged.text
    if whole(is_unended[0], is_unended[1], is_unended[2], "the last line end") and not text.endswith("\r\n"):
        text = text.removesuffix("\n")
    return with_line_end(text, line_end) if line_end else text


def _line_end(text: str) -> str | None:
    """None if it has both kinds."""
    return {0: "\n", text.count("\n"): "\r\n"}.get(text.count("\r\n"))


def _remarks(source: str) -> set[str]:
    return set(_REMARK.findall(source))


def _merge_heads(old: NoteText, ours: NoteText, theirs: NoteText, undoing: bool) -> str:
    if old.head == ours.head or theirs.head in (old.head, ours.head):
        return str(whole(old.head, ours.head, theirs.head, "the frontmatter"))
    if problem_with(old):  # it has no keys to go by
        lines = split_lines(old.head)
        changes = (replacements(lines, split_lines(side.head)) for side in (ours, theirs))
        head = "".join(combine(lines, next(changes), next(changes), "line"))
        if (problem := problem_with(frontmatter.read(head))) and not (problem_with(ours) and problem_with(theirs)):
            raise Conflict(f"after both, {problem}")
        return head
    if problem := problem_with(ours) or problem_with(theirs):
        raise Conflict(f"both changed the frontmatter, and after one of them {problem}")
    values = _merge_value(old.values, ours.values, theirs.values, "", undoing)
    if not any(side.root and side.root.is_flow for side in (old, ours, theirs)):
        source = _merge_layout(old, ours, theirs, values, undoing)
        if not (source or (ours.head and theirs.head)):
            return ""
        rules = theirs if theirs.head else ours
        merged = frontmatter.read(rules.opening + source + rules.closing)
        if same(merged.values, values) and not merged.body and not merged.repeated_keys:
            return merged.head
    # The keys share lines, or their lines do not fit together, as when one side has indented them all.
    return frontmatter.edit(frontmatter.read(theirs.head), dict.fromkeys(theirs.values, REMOVE) | values).head


def _merge_value(base: Any, proposed: Any, current: Any, place: str, undoing: bool) -> Any:
    if not (same(base, proposed) or same(base, current) or same(proposed, current)):
        # Undoing a list's first item takes out that item, and leaves those that came later.
        earlier = [] if undoing and proposed in (ABSENT, None) and isinstance(base, list) else proposed
        for kind in (dict, list):
            start: Any = kind() if base in (ABSENT, None) else base
            if not all(isinstance(side, kind) for side in (start, earlier, current)):
                continue
            if kind is list:
                return _merge_items(start, earlier, current, place, undoing)
            sides = {key: at_key(key, start, proposed, current) for key in current | proposed}
            return present(
                {key: _merge_value(*side, f"{place}.{key}".lstrip("."), undoing) for key, side in sides.items()}
            )
    return whole(base, proposed, current, place)


def _merge_items(base: list[Any], proposed: list[Any], current: list[Any], place: str, undoing: bool) -> list[Any]:
    old, ours, theirs = (
        dict(zip(_numbered(compact_json(item, sort_keys=True) for item in side), side, strict=True))
        for side in (base, proposed, current)
    )
    both_took_out = old.keys() - ours.keys() - theirs.keys()
    if both_took_out and ours.keys() - old.keys() != theirs.keys() - old.keys():
        raise Conflict(f"both changed the same item of `{place}`")
    items = ours | theirs
    return [items[name] for name in _merge_order(list(old), list(ours), list(theirs), place, undoing)]


def _numbered(names: Iterable[_T]) -> list[tuple[_T, int]]:
    """Each with how many like it came before, which tells equal ones apart."""
    seen: Counter[_T] = Counter()
    numbered = []
    for name in names:
        numbered.append((name, seen[name]))
        seen[name] += 1
    return numbered


def _merge_order(
    base: Sequence[_T], proposed: Sequence[_T], current: Sequence[_T], place: str, undoing: bool
) -> list[_T]:
    """What neither side took out, and what either added, each addition after the item that it followed."""
    known, kept = set(base), set(base) & set(proposed) & set(current)
    old, ours, theirs = ([name for name in side if name in kept] for side in (base, proposed, current))
    added_after: dict[_T | None, list[_T]] = {}
    for side in (proposed, current) if undoing else (current, proposed):
        last = None
        for name in side:
            if name in kept:
                last = name
            elif name not in known:
                added_after.setdefault(last, []).append(name)
    if old not in (ours, theirs) and ours != theirs:
        raise Conflict(f"both reordered `{place}`")
    order = list(added_after.get(None, []))
    for name in theirs if ours == old else ours:
        order += [name, *added_after.get(name, [])]
    return list(dict.fromkeys(order))


def _merge_layout(old: NoteText, ours: NoteText, theirs: NoteText, values: Json, undoing: bool) -> str:
    sides = []
    for note in (old, ours, theirs):
        pieces = lines_by_key(note.source, note.root)
        # A key is known by its name, and a comment or a blank line by its text.
        names = _numbered((key, "" if key is not None else text) for key, text in pieces)
        sides.append(dict(zip(names, (text for _, text in pieces), strict=True)))
    base, proposed, current = sides
    # A key that an undo takes out stays, with its later items, if the merged values still have it.
    proposed |= {name: text for name, text in base.items() if name not in proposed and name[0][0] in values}
    lines = []
    for name in _merge_order(list(base), list(proposed), list(current), "the frontmatter", undoing):
        (key, remark), _ = name
        if key is None:
            lines.append(remark)
        elif key in values:
            lines.append(_lines_of_key(key, values[key], *(side.get(name, "") for side in sides)))
    return "".join(lines)


def _lines_of_key(key: str, value: Any, base: str, proposed: str, current: str) -> str:
    """Of the side that changed them. If both did, the value is spliced into the side that added a comment."""
    if current == base or _remarks(proposed) - _remarks(base):
        current = proposed
    alone = frontmatter.read_source(current)
    # Lines with an alias cannot be read alone. The whole is read back in any case.
    return current if alone.error else frontmatter.edit(alone, {key: value}).source
