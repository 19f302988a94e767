"""`for (start; test; step)`, which always becomes a `while`.

A range would not do: it fixes its bound at the start, and the body can change neither it nor the counter.

    for (let i = 0; i < xs.length; i++) {        let mut i = 0
        if xs[i] < 0 { continue }                while i < xs.length {
        total += xs[i]                               if xs[i] < 0 { i += 1; continue }
    }                                                total += xs[i]
                                                     i += 1
                                                 }

Where the counter's name is used outside the loop too, all of this goes into a block of its own.
"""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.topics.blocks import braces_around_body
from topaz.compiler.syntax.tokens import SELECTORS, words
from topaz.diagnostics import Edit

_MESSAGE = "Topaz has no three-part `for`"
_DECLARERS = words("let mut var const int long auto usize size_t")
_BINDS_FROM, _BINDS_UP_TO = words("let var val const int case for"), words("= in of => if ;")
_KEEPS_ITS_ARGUMENT = words("push append add insert set unshift")

_Items = list[tuple[int, int]]


class _Header(NamedTuple):
    """Indexes of tokens: the `for`, the first token of the start, the two `;`, and the token after the step."""

    word: int
    first: int
    before_test: int
    before_step: int
    end: int


def three_part_loop(scene: Scene) -> Remedy | None:
    head = scene.start
    if scene.kind(head) != "for":
        return None
    first = head + 2 if scene.kind(head + 1) == "(" else head + 1
    before_test = scene.find(first, ";", "{ in")
    if before_test is None:
        return None
    advice = "write a `while` that ends in the step, or count with a range: `for i in 0..<n { ... }`"
    header = _header(scene, first, before_test)
    if header is None:
        return Remedy(_MESSAGE, advice, sections.CONTROL, covers=scene[before_test].hi)
    last = header.end if first > head + 1 else header.end - 1
    body = last + 1 + (scene.text(last + 1) == "\n")
    remedy = Remedy(_MESSAGE, advice, sections.CONTROL, "use `while`", covers=scene[body].lo + 1)
    if scene.text(body) != "{":
        edits, is_certain = braces_around_body(scene, head, last + 1)
        return remedy._replace(title="add braces", edits=edits, is_guess=not is_certain or scene[head].in_pattern)
    return _as_while(scene, header, body, remedy) if scene.is_closed(body) else remedy


def _header(scene: Scene, first: int, before_test: int) -> _Header | None:
    before_step = scene.find(before_test + 1, ";")
    if before_step is None:
        return None
    end = scene.last[first - 1] if scene.kind(first - 1) == "(" else scene.find(before_step + 1, "{")
    return None if end is None or end <= before_step else _Header(scene.start, first, before_test, before_step, end)


def _as_while(scene: Scene, header: _Header, body: int, remedy: Remedy) -> Remedy:
    first, closer = header.first, scene.last[body]
    while scene.text(first) in _DECLARERS and scene.kind(first + 1) in ("NAME", "mut"):
        first += 1
    starts = scene.divided(first, header.before_test)
    if not all(scene.kind(name) == "NAME" and scene.text(name + 1) in ("=", ":") for name, _ in starts):
        return remedy
    is_go = scene.text(first + 1) == ":" and scene.text(first + 2) == "="
    counters = {scene.text(name) for name, _ in starts} if first > header.first or is_go else set()
    needs_block = any(
        not header.word < place < closer for name in counters for place in _ends(scene.draft.places(name))
    )
    separator, declarer = "; " if needs_block else scene.separator(header.word), "let mut " if counters else ""
    test = scene.shown(header.before_test + 1, header.before_step - 1, "") or "..."
    condition = "while true" if header.before_step == header.before_test + 1 else "while "
    if starts:
        edits = [Edit(scene[header.word].lo, scene[first].lo, ("{ " if needs_block else "") + declarer)]
        edits += [scene.between(one[1], other[0], separator + declarer) for one, other in pairwise(starts)]
        edits.append(scene.between(header.before_test - 1, header.before_test + 1, separator + condition))
    else:
        edits = [Edit(scene[header.word].lo, scene[header.before_test + 1].lo, condition)]
    if is_go:
        edits.append(scene.replace(first + 1, first + 1, ""))
    edits.append(Edit(scene[header.before_step].lo, scene[body].lo, " "))
    step = "; ".join(_as_statement(scene, *item) for item in scene.divided(header.before_step + 1, header.end))
    continues = _own_continues(scene, body) if step else []
    if step:
        edits += _stepping(scene, step, body, continues or [])
    if needs_block:
        edits.append(scene.after(closer, " }"))
    is_guess = (
        continues is None
        or _rebinds(scene, body, scene.names(header.before_step + 1, header.end - 1))
        or _keeps_a_closure(scene, body, counters)
        or scene.holds(body, closer, "defer")
    )
    advice = f"write `while {test} {{ ...; {step[:60] or '...'} }}`, with the step before each `continue` too"
    advice += _range_advice(scene, header, first)
    return remedy._replace(help=advice, edits=tuple(edits), is_guess=is_guess)


def _range_advice(scene: Scene, header: _Header, counter: int) -> str:
    test, equals = header.before_test + 1, scene.find(counter, "=", ";")
    dots = {"<": "..<", "<=": ".."}.get(scene.text(test + 1))
    is_by_one = scene.written(header.before_step + 1, header.end - 1).replace(scene.text(counter), "") in (
        "++",
        " += 1",
    )
    if not (dots and equals and is_by_one and scene.text(test) == scene.text(counter)):
        return ""
    bounds = scene.shown(equals + 1, header.before_test - 1) + dots + scene.shown(test + 2, header.before_step - 1)
    return f"; if the body changes neither counter nor bound, `for {scene.text(counter)} in {bounds}` is shorter"


def _ends(places: Sequence[int]) -> Sequence[int]:
    return (places[0], places[-1]) if places else ()


def _as_statement(scene: Scene, first: int, last: int) -> str:
    if scene.is_step(last - 1):
        return f"{scene.written(first, last - 2)} {scene.text(last)}= 1"
    if scene.is_step(first):
        return f"{scene.written(first + 2, last)} {scene.text(first)}= 1"
    return scene.written(first, last)


def _stepping(scene: Scene, step: str, body: int, continues: list[int]) -> list[Edit]:
    edits = []
    for place in continues:
        is_first = scene.text(place - 1) == "{"
        edits.append(scene.replace(place, place, f"{step}; continue" if is_first else f"{{ {step}; continue }}"))
    closer = scene.last[body]
    if scene.starts_line(closer) and closer > body + 1:
        margin = scene.margin(closer)
        edits.append(scene.before(closer, f"{scene.margin(body + 1).removeprefix(margin)}{step}\n{margin}"))
    else:
        is_separated = scene.text(closer - 1) in (";", "{")
        edits.append(scene.after(closer - 1, f"{'' if is_separated else ';'} {step}{' ' * scene.touches(closer)}"))
    return edits


def _own_continues(scene: Scene, body: int) -> list[int] | None:
    """Each `continue` that belongs to this loop; None if an inner loop has no braces to tell them by."""
    found: list[int] = []
    is_in_doubt = False
    place = body
    while (place := place + 1) < scene.last[body]:
        text = "" if scene.kind(place - 1) in SELECTORS else scene.text(place)
        if text == "continue" and scene.kind(place + 1) != "LABEL":
            if is_in_doubt:
                return None
            found.append(place)
        elif text in ("for", "while", "loop", "do") and scene.text(scene.parent[place]) not in ("[", "("):
            line = list(takewhile(lambda index: not scene.starts_line(index), scene.onward(place + 1)))
            end = next((index for index in line if scene.text(index) in ("{", ";")), None)
            # Without braces, a header in parentheses is followed by one statement.
            if end is not None and (scene.text(end) == "{" or scene.kind(place + 1) == "("):
                place = scene.last[end]
            else:
                is_in_doubt = True
    return found


def _rebinds(scene: Scene, body: int, names: set[str]) -> bool:
    """Whether the body declares one of the step's names again, so that the step might find the wrong variable."""
    is_binding = False
    for place in range(body + 1, scene.last[body]):
        text = scene.text(place)
        if is_binding and text in names:
            return True
        is_binding = text in _BINDS_FROM or (is_binding and text not in _BINDS_UP_TO)
    return False


def _keeps_a_closure(scene: Scene, body: int, counters: set[str]) -> bool:
    """Each round of JavaScript's loop has its own counter, which a closure that outlives the round can tell."""
    for place in range(body + 1, scene.last[body]):
        if scene.kind(place) not in ("=>", "function") or scene.role_of(scene.parent[place]) == "arms":
            continue
        opener = scene.parent[place]
        is_method_argument = scene.kind(opener) == "(" and scene.kind(opener - 2) in SELECTORS
        if is_method_argument and scene.text(opener - 1) not in _KEEPS_ITS_ARGUMENT:
            continue
        if not counters.isdisjoint(scene.names(place, scene.expression_end(place + 1))):
            return True
    return False
