"""Tuples, which become records with the fields `first`, `second`, `third` and `fourth`.

The literal `(1, "a")`, the type `(int, string)` and the pattern `(n, _)` all get the same field names, so they still
fit one another, and `.0` becomes `.first`.
"""

import re
from itertools import pairwise

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.topics.printed import is_printed
from topaz.compiler.syntax.tokens import SELECTORS
from topaz.diagnostics import Edit

_FIELDS = ("first", "second", "third", "fourth")
_MESSAGE = "Topaz has no tuples"

_Items = list[tuple[int, int]]


def as_record(
    scene: Scene, items: _Items, opener: int | None = None, fields: tuple[str, ...] = _FIELDS
) -> tuple[Edit, ...]:
    """The edits that make a record of the items, which stand in the brackets at `opener`, or in none."""
    is_labelled = all(scene.text(first + 1) == ":" and not scene[first].in_pattern for first, _ in items)
    if not is_labelled and (
        len(items) > len(fields) or any(scene.kind(first) in ("..", "...", "*") for first, _ in items)
    ):
        return ()
    labels = (
        [] if is_labelled else [scene.before(item[0], f"{field}: ") for item, field in zip(items, fields, strict=False)]
    )
    if opener is None:
        return scene.before(items[0][0], "{ "), *labels, scene.after(items[-1][1], " }")
    closer = scene.last[opener]
    opening = scene.replace(opener, opener, "{ " if scene.touches(opener + 1) else "{")
    return opening, *labels, scene.replace(closer, closer, " }" if scene.touches(closer) else "}")


def shown_as_record(scene: Scene, items: _Items) -> str:
    fields = [f"{field}: {scene.shown(*item)}" for item, field in zip(items, _FIELDS, strict=False)]
    if all(scene.text(first + 1) == ":" for first, _ in items):
        fields = [scene.shown(*item) for item in items[: len(_FIELDS)]]
    return f"{{ {', '.join(fields)}{', ...' if len(items) > len(_FIELDS) else ''} }}"


def record_remedy(scene: Scene, items: _Items, opener: int | None = None) -> Remedy:
    advice = f"use a record, `{shown_as_record(scene, items)}`, with any field names"
    comma = scene.span(items[0][1] + 1, items[0][1] + 1)
    # Go returns a failure beside the value, and that is a Result.
    is_guess = scene.text(items[-1][0]) in ("nil", "err", "error")
    advice += "; a value or a failure is a `Result`" if is_guess else ""
    if is_printed(scene, items[0][0] if opener is None else opener):
        is_guess = True
        advice += "; a record prints with its field names, so print its fields one by one"
    edits = as_record(scene, items, opener)
    return Remedy(_MESSAGE, advice, sections.DATA, "use a record", edits, comma, is_guess=is_guess)


def bracketed_tuple(scene: Scene) -> Remedy | None:
    """A literal, a type or a pattern in parentheses, and the types `tuple[A, B]` and `[A, B]`."""
    at = scene.at
    if scene.token.kind == "[" and scene.is_closed(at) and len(items := scene.items(at)) > 1:
        if scene.text(at - 1) in ("tuple", "Tuple") and scene.within("after-type"):
            remedy = record_remedy(scene, items, at)
            return remedy._replace(edits=remedy.edits and (scene.replace(at - 1, at - 1, ""), *remedy.edits))
        if scene.within("wants-type") and scene.text(items[0][1] + 1) == ",":
            # The values of this type are written as arrays, and stay so.
            return record_remedy(scene, items, at)._replace(is_guess=True)
    opener = _parenthesis(scene)
    if opener is None or len(items := scene.items(opener)) < 2 or scene.text(items[0][1] + 1) != ",":
        return None
    closer = scene.last[opener]
    if scene.kind(closer + 1) == "->" or (scene.kind(closer + 1) == "=>" and not scene[opener].in_pattern):
        return None
    remedy = record_remedy(scene, items, opener)
    if scene.kind(opener - 1) == "in":
        advice = f"write an array: `[{scene.shown(opener + 1, closer - 1)}]`"
        edits = (scene.replace(opener, opener, "["), scene.replace(closer, closer, "]"))
        return remedy._replace(help=advice, title="use an array", edits=edits, is_guess=False)
    return remedy


def _parenthesis(scene: Scene) -> int | None:
    """The opener of the parentheses that the parser took for a grouping, or for the start of a function type."""
    if scene.expected == {"->"} and scene.kind(scene.at - 1) == ")":
        return scene.first[scene.at - 1] if scene.text(scene.at) != "=>" else None
    opener = scene.opener
    if scene.kind(opener) != "(" or not scene.is_closed(opener) or not scene.within("group"):
        return None
    is_label = scene.token.kind == ":" and scene.at == opener + 2
    return opener if scene.token.kind == "," or is_label or scene[opener].in_pattern else None


def numbered_field(scene: Scene) -> Remedy | None:
    """`pair.0`, and `pair.0.1`, whose numbers the lexer reads as one float."""
    if not _is_numbered(scene, scene.at):
        return None
    edits = []
    for place in range(scene.at, scene.end):
        if _is_numbered(scene, place) and all(digit in "0123" for digit in scene.text(place)[::2]):
            fields = [_FIELDS[int(digit)] for digit in scene.text(place)[::2]]
            edits.append(scene.replace(place, place, ".".join(fields)))
    if not edits or edits[0].lo != scene.token.lo:
        return Remedy(_MESSAGE, "use a record with named fields, or index an array", sections.DATA)
    advice = f"use a record, and read its field: `.{edits[0].text}`; an array is indexed with `[ ]`"
    return Remedy(_MESSAGE, advice, sections.DATA, "name the field", tuple(edits))


def _is_numbered(scene: Scene, index: int) -> bool:
    is_selected = scene.kind(index - 1) in SELECTORS and scene.ends_operand(index - 2)
    return is_selected and re.fullmatch(r"\d(\.\d)?", scene.text(index)) is not None


def parallel_assignment(scene: Scene) -> Remedy | None:
    """`a, b = b, a`, `let mut (a, b) = f()`, `a, b := 0, 1` and their like."""
    if scene.token.kind not in (",", "(", "mut", "NAME"):
        return None
    first = scene.start
    while scene.text(first) in ("let", "mut", "var", "val", "const"):
        first += 1
    equals = scene.find(first, "=", "{")
    if equals is None or not scene.start <= scene.at < equals or equals + 1 >= scene.end:
        return None
    is_go = scene.kind(equals - 1) == ":"
    is_wrapped = scene.kind(first) == "(" and scene.last[first] == equals - 1
    targets = scene.items(first) if is_wrapped else scene.divided(first, equals - is_go)
    are_mutable = [scene.kind(target) == "mut" for target, _ in targets]
    targets = [(start + is_mutable, end) for (start, end), is_mutable in zip(targets, are_mutable, strict=True)]
    if len(targets) < 2 or any(scene.operand_end(start) != end or scene.kind(end) == ")" for start, end in targets):
        return None
    if is_go or scene.holds(scene.start, first - 1, "mut var"):
        declarers = ["let mut "] * len(targets)
    elif first == scene.start:
        declarers = [""] * len(targets)
    elif any(are_mutable) or not is_wrapped:
        declarers = ["let mut " if is_mutable else "let " for is_mutable in are_mutable]
    else:
        return None  # a plain pattern
    names = [scene.written(*target) for target in targets]
    stores = [
        "let _ = " if name == "_" else f"{declarer}{name} = " for declarer, name in zip(declarers, names, strict=True)
    ]
    edits = _one_at_a_time(scene, stores, scene.names(first, equals), equals + 1)
    advice = "assign one name at a time, keeping in a `let` what a later one needs; group values in a record"
    is_guess = names[-1] in ("err", "ok")
    advice += ", and a failure as a `Result`" if is_guess else ""
    return Remedy(_MESSAGE, advice, sections.DATA, "assign one at a time", edits, is_guess=is_guess)


def _one_at_a_time(scene: Scene, stores: list[str], changed: set[str], first: int) -> tuple[Edit, ...]:
    """Each of `stores` is a statement up to its value. The values start at the token `first`."""
    last, separator = scene.end - 1, scene.separator(scene.start)
    opener = first if scene.kind(first) == "(" and scene.last[first] == last else None
    values = scene.divided(first, scene.end) if opener is None else scene.items(opener)
    if len(values) not in (1, len(stores)):
        return ()
    start = scene[scene.start].lo
    if len(values) > 1 and not scene.has_call(first, last) and changed.isdisjoint(scene.names(first, last)):
        edits = [Edit(start, scene[values[0][0]].lo, stores[0]), Edit(scene[values[-1][1]].hi, scene[last].hi, "")]
        for store, earlier, value in zip(stores[1:], values, values[1:], strict=False):
            edits.append(scene.between(earlier[1], value[0], separator + store))
        return tuple(edit for edit in edits if edit.text or edit.lo < edit.hi)
    if len(stores) > len(_FIELDS):
        return ()
    # All values are worked out before the first target changes.
    held = scene.draft.fresh_name("held")
    stored = "".join(f"{separator}{store}{held}.{field}" for store, field in zip(stores, _FIELDS, strict=False))
    record = as_record(scene, values, opener) if len(values) > 1 else ()
    return Edit(start, scene[first].lo, f"let {held} = "), *record, scene.after(last, stored)


def stray_comma(scene: Scene) -> Remedy | None:
    """A comma in no list: `return a, b`, `let a = 1, b = 2`, `if a, b`."""
    at, start = scene.at, scene.start
    if scene.token.kind != "," or scene.token.text != "," or not scene.within("file body block group"):
        return None
    if scene.within("group"):
        return Remedy(_MESSAGE, "use a record with named fields, or an array", sections.DATA)
    if scene.kind(start) in ("if", "while"):
        return _several_conditions(scene)
    if scene.kind(start) == "IMPORT":
        return Remedy("an import names one module", "write an `import` line for each", sections.MODULES)
    if scene.kind(at + 1) == "*":
        advice = "take an array apart with a pattern that may fail: `if let [first, ..rest] = xs { ... }`"
        return Remedy(_MESSAGE, advice, sections.DATA)
    if scene.ends_statement(at + 1):
        edits = (scene.replace(at, at, ""),)
        return Remedy("statements are not separated by commas", "remove the `,`", "", "remove the `,`", edits)
    if scene.kind(start) in ("let", "const") and (scene.token.in_pattern or scene.find(at, "=") is not None):
        return _several_declarations(scene)
    first = start + 1 if scene.kind(start) == "match" else scene.expression_start(at)
    body = scene.find(at, "{ :") if scene.kind(start) == "match" else None
    items = scene.divided(first, body or scene.end)
    if len(items) < 2:
        return None
    gives_a_value = scene.kind(first - 1) in ("return", "=", "match") and scene.find(at, "=") is None
    remedy = record_remedy(scene, items)
    return remedy if gives_a_value else remedy._replace(is_guess=True)


def _several_conditions(scene: Scene) -> Remedy:
    at = scene.at
    covers = scene[scene.find(at, "{") or scene.expression_end(scene.end + 1, "{") + 1].hi
    if scene.text(at + 1) in ("ok", "err"):
        advice = "test the Option or Result itself: `if let Some(v) = m.get(key) { ... }`, `if let Ok(v) = f() { ... }`"
        return Remedy(_MESSAGE, advice, sections.FAILURE, covers=covers)
    advice = "join conditions with `&&`; nest one `if let` in another"
    return Remedy("a header takes one condition", advice, sections.CONTROL, covers=covers)


def _several_declarations(scene: Scene) -> Remedy:
    first = scene.start + 1 + (scene.kind(scene.start + 1) == "mut")
    declarer = scene.written(scene.start, first - 1)
    items = scene.divided(first, scene.end)
    edits: tuple[Edit, ...] = ()
    if all(scene.kind(start) == "NAME" and scene.holds(start + 1, end, "=") for start, end in items):
        separator = f"{scene.separator(scene.start)}{declarer} "
        edits = tuple(scene.between(one[1], other[0], separator) for one, other in pairwise(items))
    advice = f"write a `{declarer}` for each name"
    return Remedy("`let` declares one name", advice, sections.BINDINGS, advice, edits)
