"""Headers of `for`, but for those of three parts."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.topics.tuples import as_record, record_remedy, shown_as_record
from topaz.compiler.syntax.tokens import words

_VARIABLE = re.compile(r"(?<![\w.\"])[^\W\d]\w*+(?:\.\w++(?!\())*+(?![(\"])")
_GROWS = words("push append add insert unshift set")


def for_header(scene: Scene) -> Remedy | None:
    """`for (const x of xs)`, `for k, v in m`, `for x > 0`."""
    if not scene.token.in_pattern:
        return None
    candidates = (scene.header_of(scene.at), scene.opener - 1, scene.start)
    head = next((place for place in candidates if scene.text(place) == "for"), None)
    if head is None:
        return None
    is_wrapped = scene.kind(head + 1) == "(" and scene.is_closed(head + 1) and scene.find(head + 2, "in of") is not None
    is_wrapped |= scene.kind(head + 1) == "(" and scene.text(head + 4) == ":" != scene.text(head + 3)
    first = head + 1 + is_wrapped
    word = scene.find(first, "in of :" if is_wrapped else "in of range", "=>")
    if word is None:
        return _without_in(scene, head)
    if scene.text(word) == "range":
        advice = "write `for x in xs`, `for i in 0..<xs.length`, or for a map, `for { key, value } in m.entries`"
        # Over an array, `for _, x := range xs` takes the elements. Over a map it takes the values.
        is_elements = scene.written(first, first + 1) == "_," and word == first + 5
        edits = (scene.replace(first, word, f"{scene.text(first + 2)} in"),) if is_elements else ()
        return Remedy("there is no `range` clause", advice, sections.CONTROL, "use `in`", edits, is_guess=True)
    name = first + (scene.text(first) in ("const", "let", "var", "val", "int", "String") and first + 1 < word)
    if is_wrapped or name > first or scene.text(word) == "of":
        return _rewritten(scene, head, name, word)
    opener = first if scene.kind(first) == "(" and scene.last[first] == word - 1 else None
    items = scene.divided(first, word) if opener is None else scene.items(opener)
    if scene.token.kind != "," or len(items) < 2:
        return None
    remedy = record_remedy(scene, items, opener)
    if len(items) == 2 and _is_entries(scene, scene.expression_end(word + 1, "{", ":", "=>", "if", "for")):
        remedy = remedy._replace(edits=as_record(scene, items, opener, ("key", "value")))
    return remedy._replace(help=_pair_advice(scene, items, word) or remedy.help)


def _is_entries(scene: Scene, last: int) -> bool:
    """Whether a map's `.entries` or `.items()` ends here, and not a field or method of the author's own."""
    name = last - 2 if scene.text(last - 1) == "(" else last
    word = scene.text(name)
    if scene.text(name - 1) != "." or (word != "entries" and (word != "items" or name == last)):
        return False
    places = scene.draft.places(word)
    return not any(scene.text(place + 1) == ":" or scene.text(place - 1) == "function" for place in places[:50])


def _pair_advice(scene: Scene, items: list[tuple[int, int]], word: int) -> str:
    """What to write by hand for the pairs that other languages' libraries give."""
    one, other = (scene.shown(*item) for item in items[:2])
    iterable = scene.shown(word + 1, scene.expression_end(word + 1, "{", ":", "=>", "if"), "")
    names = [*(name for name in _VARIABLE.findall(iterable) if name != "start"), "xs", "ys"]
    if "enumerate" in iterable or "ndex" in iterable:
        counter = "i" if one == "_" else one
        return (
            f"count, and index: `for {counter} in 0..<{names[0]}.length {{ let {other} = {names[0]}[{counter}] ... }}`"
        )
    if "zip" in iterable:
        return f"count, and index both: `for i in 0..<{names[0]}.length {{ ... {names[0]}[i] ... {names[1]}[i] }}`"
    if len(items) > 2 or scene.kind(word + 1) == "[":
        return ""
    entries = f"for {{ key: {one}, value: {other} }} in {names[0].removesuffix('.entries')}.entries"
    return f"take a record apart, `{shown_as_record(scene, items)}`; a map's entries are records too: `{entries}`"


def _without_in(scene: Scene, head: int) -> Remedy | None:
    if scene.kind(head + 1) == "{" and scene.ends_statement(scene.last[head + 1] + 1):
        edits = (scene.replace(head, head, "while true"),)
        advice = "an endless loop is `while true { ... }`"
        return Remedy("a `for` needs something to go over", advice, sections.CONTROL, "write `while true`", edits)
    if scene.token.kind in ("<", ">", "<=", ">=", "==", "!=") and scene.opener == scene.parent[head]:
        advice = f"write `while {scene.shown(head + 1, scene.expression_end(head + 1, '{'))} {{ ... }}`"
        edits = (scene.replace(head, head, "while"),)
        return Remedy("a `for` takes no condition", advice, sections.CONTROL, "write `while`", edits)
    if scene.token.kind in ("NAME", "{", "SEP") and scene.at == head + 2:
        return None
    advice = "write `for x in xs { ... }`; a loop on a condition is `while c { ... }`"
    return Remedy("a `for` needs a pattern, `in`, and something to go over", advice, sections.CONTROL)


def _rewritten(scene: Scene, head: int, name: int, word: int) -> Remedy:
    """`name` is the first token of the pattern, and `word` the `in`, `of` or `:` after it."""
    is_wrapped = scene.parent[word] == head + 1
    last = scene.last[head + 1] - 1 if is_wrapped else scene.expression_end(word + 1, "{")
    edits = [scene.between(head, name, " "), scene.replace(word, word, "in" if not scene.touches(word) else " in")]
    if is_wrapped:
        edits.append(scene.replace(last + 1, last + 1, ""))
    pattern = scene.shown(name, word - 1, "x")
    if scene.kind(name) == "[" and len(items := scene.items(name)) > 1 and not _is_nested_array(scene, word + 1):
        edits += as_record(scene, items, name)
        pattern = shown_as_record(scene, items)
    iterable = scene.shown(word + 1, last).replace(" until ", "..<")
    iterable = re.sub(r" downTo (\w+)$", r"..\1 by -1", iterable).replace(" step ", " by ")
    advice = f"write `for {pattern} in {iterable} {{ ... }}`"
    # JavaScript's `for (const k in xs)` goes over positions, and its `of` sees what the body adds.
    is_over_keys = scene.text(word) == "in" and scene.text(name - 1) in ("const", "let", "var")
    is_guess = is_over_keys and not scene.holds(word, last, ".. ..<")
    if _grows(scene, last):
        is_guess = True
        advice += "; it goes over a copy, so to see what the body adds, count with `while`"
    message = "a `for` header is a pattern, `in` and a value, and nothing more"
    return Remedy(message, advice, sections.CONTROL, "rewrite the header", tuple(edits), is_guess=is_guess)


def _is_nested_array(scene: Scene, index: int) -> bool:
    """Whether the value here is an array of arrays, written out or by the name that it was given."""
    if scene.kind(index) == "NAME" and scene.kind(index + 1) != ".":
        index = scene.draft.places(scene.text(index))[0] + 2
    return scene.text(index) == scene.text(index + 1) == "["


def _grows(scene: Scene, last: int) -> bool:
    """Whether the body adds to the collection whose name is the token `last`."""
    body = last + 1 + (scene.text(last + 1) == ")")
    return any(
        scene.text(place) == scene.text(last) and scene.text(place + 1) == "." and scene.text(place + 2) in _GROWS
        for place in range(body, scene.last[min(body, len(scene.tokens) - 1)])
    )


def labelled_loop(scene: Scene) -> Remedy | None:
    """`outer: for ...`, which goes inside a `loop` that has the label and runs once."""
    start = scene.start
    if scene.text(start + 1) != ":" or scene.text(start + 2) not in ("for", "while") or scene.at > start + 1:
        return None
    written, last = scene.text(start), scene.end - 1
    label = "'" + written.removeprefix("'")
    uses = [place for place in scene.draft.places(written) if start < place < last]
    edits = [scene.replace(start, start + 1, f"loop {label} {{"), scene.after(last, "; break }")]
    edits += [
        scene.replace(place, place, label) for place in uses if scene.text(place - 1) == "break" and written != label
    ]
    advice = f"write `loop {label} {{ ... break {label} ... }}`, or move the loops into a function and `return`"
    # A `continue` would start the whole loop again.
    only_breaks = scene.text(last) == "}" and all(scene.text(place - 1) != "continue" for place in uses)
    offered = tuple(edits) if only_breaks else ()
    return Remedy(
        "only `loop` takes a label", advice, sections.CONTROL, "use `loop`", offered, scene.span(start, start)
    )
