"""Literals of collections and records, comprehensions and slices."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.tokens import FIELD_NAMES, words
from topaz.diagnostics import Edit

_ARRAY_DECLARED = re.compile(r"(?:\[\]|\b(?:Array|List)<)[^=]*= *\Z")
_ENTRY_STARTS = words("NAME INT FLOAT STR_OPEN true false null { type SET MAP")


def trailing_comprehension(scene: Scene) -> Remedy | None:
    at, opener = scene.at, scene.opener
    is_map = scene.token.kind == ":" and scene.within("block body")
    clause = scene.find(at, "for", ",") if is_map else at
    if (
        clause is None
        or scene.kind(clause) != "for"
        or not scene.is_closed(opener)
        or not scene.ends_operand(clause - 1)
    ):
        return None
    if scene.find(clause, "in") is None or scene.find(clause, "{") is not None or scene.within("body"):
        return None
    closer = scene.last[opener]
    first = scene.expression_start(clause) if scene.within("arguments") else opener + 1
    prefix = ""
    if scene.text(opener) == "{" and not scene.within("set map"):
        prefix = "map " if scene.find(first, ":", "for") is not None else "set "
    left, right = (f"{prefix or scene.text(opener - 1) + ' '}{{ ", " }") if scene.text(opener) == "{" else ("[", "]")
    last = closer - 1
    shown = f"{left}{scene.shown(clause, last, 'for x in xs')} => {scene.shown(first, clause - 1)}{right}"
    moved = f" => {scene.written(first, clause - 1)}"
    is_generator = scene.kind(opener) == "("
    edits = [Edit(scene[first].lo, scene[clause].lo, "[" * is_generator), scene.after(last, moved + "]" * is_generator)]
    if prefix:
        edits[0] = Edit(scene[opener].lo, scene[clause].lo, prefix + "{ ")
    message = "a comprehension starts with its `for`"
    return Remedy(message, f"write `{shown}`", sections.COLLECTIONS, "put the clauses first", tuple(edits))


def braces_as_collection(scene: Scene) -> Remedy | None:
    """`{ "k": 1 }`, `{ 1, 2 }`, `{ a, b }`, `Pos { x, y }`, `{ ...r, a: 1 }`."""
    kind = scene.token.kind
    is_head = kind == "{" and scene.kind(scene.at - 1) == "NAME" and scene.within("after-value")
    opener = scene.at if is_head else scene.opener
    if scene.text(opener) != "{" or not scene.is_closed(opener) or scene[opener].in_pattern:
        return None
    if not (is_head or scene.within("block fields")):
        return None
    items = scene.items(opener)
    if not items or not (is_head or kind in (",", "}", ":", "...")):
        return None
    if kind == "...":
        return _spread(scene, opener, items)
    bare = [first for first, last in items if first == last and scene.kind(first) == "NAME"]
    named = [first for first, _ in items if scene.kind(first) in FIELD_NAMES and scene.text(first + 1) in (":", "=")]
    spreads = [first for first, _ in items if scene.kind(first) == "..."]
    if len(bare) + len(named) + len(spreads) == len(items) and (not is_head or scene.text(opener - 1)[0].isupper()):
        equals = [Edit(scene[first].hi, scene[first + 1].hi, ":") for first in named if scene.text(first + 1) == "="]
        if bare:
            name = scene.text(bare[0])
            edits = tuple(scene.after(first, f": {scene.text(first)}") for first in bare)
            advice = f"write each field with its value: `{{ {name}: {name} }}`"
            advice += "; a set is `set { a, b }`" if not (named or is_head) else ""
            return Remedy("there is no field shorthand", advice, sections.DATA, f"write `{name}: {name}`", edits)
        if equals:
            return Remedy(
                "a field's value follows a colon", "write `Point { x: 1 }`", sections.DATA, "use `:`", tuple(equals)
            )
    if is_head:
        if not scene.text(opener - 1)[0].isupper() or scene.find(opener + 1, "=> -> in") is not None:
            return None
        return Remedy(
            "a construction names its fields", f"write `{scene.text(opener - 1)} {{ x: 1, y: 2 }}`", sections.DATA
        )
    is_key = kind == ":" and scene.kind(scene.at + 1) not in (":", "=") and scene.find(opener + 1, ": ?") == scene.at
    if is_key and scene.within("block") and scene.kind(opener + 1) == "[":
        advice = "write `map { key: value }`: a map's key is any expression, with no brackets around it"
        return Remedy("a record has no computed fields", advice, sections.COLLECTIONS)
    if is_key and scene.within("block"):
        advice = 'write `map { "key": value }`; a record has bare field names, `{ key: value }`'
        return Remedy(
            "braces alone make a record, not a map",
            advice,
            sections.COLLECTIONS,
            "add `map`",
            (scene.before(opener, "map "),),
            covers=scene[scene.at].hi,
        )
    if (
        kind == ","
        and scene.within("block")
        and scene.start == opener + 1
        and scene.kind(scene.start) not in ("return", "let")
        and scene.find(scene.at, "= :") is None
    ):
        line = scene.source.line_start(scene.source.line_number(scene[opener].lo))
        if _ARRAY_DECLARED.search(scene.source.text, max(line, scene[opener].lo - 200), scene[opener].lo):
            edits = (scene.replace(opener, opener, "["), scene.replace(scene.last[opener], scene.last[opener], "]"))
            return Remedy("an array stands in brackets", "write `[1, 2]`", sections.COLLECTIONS, "use `[ ]`", edits)
        advice = "write `set { 1, 2 }`, or `[1, 2]` for an array"
        return Remedy(
            "braces alone do not make a set", advice, sections.COLLECTIONS, "add `set`", (scene.before(opener, "set "),)
        )
    return None


def _spread(scene: Scene, opener: int, items: list[tuple[int, int]]) -> Remedy:
    first, last = items[0]
    if first != scene.at:
        advice = "write it before the fields, which override it: `Name { ...base, x: 1 }`"
        return Remedy("a construction takes one spread, and it comes first", advice, sections.DATA)
    base = scene.shown(first + 1, last, "base")
    advice = f"update with `{base} {{ x: 1 }}`, or for a declared record, `Name {{ ...{base}, x: 1 }}`"
    edits: tuple[Edit, ...] = ()
    if len(items) > 1 and scene.operand_end(first + 1) == last and scene.kind(items[1][0] + 1) == ":":
        edits = (Edit(scene[opener].lo, scene[items[1][0]].lo, f"{scene.written(first + 1, last)} {{ "),)
    return Remedy("a record literal has no spread", advice, sections.DATA, "write an update", edits)


def brackets_as_collection(scene: Scene) -> Remedy | None:
    """Slices, `["k": 1]`, `grid[i, j]` and `[]int{1, 2}`."""
    at, opener, kind = scene.at, scene.opener, scene.token.kind
    if kind == "NAME" and scene.text(at - 1) == "]" and scene.touches(at) and scene.within("after-value"):
        advice = 'write `[1, 2]` or `map { "k": 1 }`; a type goes on the binding: `let mut xs: Array<int> = []`'
        return Remedy("a collection literal does not name its type", advice, sections.COLLECTIONS)
    if not scene.is_closed(opener) or scene.kind(at + 1) == "=":
        return None
    closer = scene.last[opener]
    if (
        scene.within("array")
        and scene.kind(opener + 1) != "COMP_FOR"
        and kind == ":"
        and scene.kind(at + 1) != ":"
        and scene.kind(at - 1) != ":"
    ):
        edits = (scene.replace(opener, opener, "map { "), scene.replace(closer, closer, " }"))
        edits_or_empty = (scene.replace(opener, closer, "map {}"),) if closer == opener + 2 else edits
        return Remedy(
            "brackets make an array, not a map",
            'write `map { "key": value }`',
            sections.COLLECTIONS,
            "use `map { }`",
            edits_or_empty,
        )
    if not scene.within("index") or scene.token.in_pattern:
        return None
    if kind == ",":
        return Remedy("an index is one int", "index twice: `grid[row][column]`", sections.COLLECTIONS)
    is_open_range = kind in ("..", "..<", "...") or scene.kind(at - 1) in ("..", "..<")
    if kind != ":" and not is_open_range:
        return None
    advice = _slice_advice(scene)
    if scene.find(at + 1, ":") is not None:
        advice = "there are no steps: write `[for i in xs.length - 1..0 by -1 => xs[i]]`, or `reverse()` a copy"
        advice += '; for a string, work on `s.scalars()` and `join("")` the result'
    elif kind == ":" and at + 1 < closer and "-" not in (scene.kind(opener + 1), scene.kind(at + 1)):
        start = scene.written(opener + 1, at - 1) or "0"
        parts = (scene.replace(opener, at, f".slice({start}, "), scene.replace(closer, closer, ")"))
        return Remedy("there is no slice syntax", advice, sections.COLLECTIONS, "call `slice`", parts)
    return Remedy("there is no slice syntax", advice, sections.COLLECTIONS)


def _slice_advice(scene: Scene) -> str:
    opener = scene.opener
    closer, mark = scene.last[opener], scene.find(opener + 1, ": .. ..< ...") or scene.at
    start = scene.operand_start(opener - 1)
    sliced = "xs" if start is None else scene.shown(start, opener - 1, "xs")
    length = f"{sliced}.length"

    def bound(first: int, last: int, otherwise: str) -> str:
        is_from_end = scene.kind(first) == "-"
        return f"{length} - {scene.shown(first + 1, last)}" if is_from_end else scene.shown(first, last, otherwise)

    call = f"{sliced}.slice({bound(opener + 1, mark - 1, '0')}, {bound(mark + 1, closer - 1, length)})"
    on_strings = f"; a string's length is `{sliced}.scalars().length`" if length in call else ""
    return f"call `{call}`, which stops before its end{on_strings}"


def repeated_element(scene: Scene) -> Remedy:
    """`[0; n]`."""
    at, opener, message = scene.at, scene.opener, "`;` cannot stand in brackets"
    closer = scene.last[opener]
    if not scene.within("array") or not scene.is_closed(opener) or len(scene.items(opener)) != 2:
        return Remedy(message, "separate elements with `,`; to repeat a value, `[for _ in 0..<n => 0]`")
    repeated = f"[for _ in 0..<{scene.shown(at + 1, closer - 1, 'n')} => {scene.shown(opener + 1, at - 1, '0')}]"
    edits: tuple[Edit, ...] = ()
    # Without the macro, this may be the type `[int; 3]`, or a slip for `[1, 2]`.
    if scene.text(opener - 1) == "!" or scene.text(opener + 1) in ("0", "0.0", "false", "true", "None"):
        edits = (
            scene.after(opener, f"for _ in 0..<{scene.written(at + 1, closer - 1)} => "),
            scene.replace(at, closer - 1, ""),
        )
    advice = f"to repeat a value, write `{repeated}`; separate elements with `,`"
    return Remedy(message, advice, sections.COLLECTIONS, "use a comprehension", edits)


def missing_commas(scene: Scene) -> Remedy | None:
    """A list with one entry on each line, or with `;` between its entries."""
    opener, at = scene.opener, scene.at
    if not scene.within("wants-comma") or not scene.is_closed(opener):
        return None
    if scene.token.kind != "SEP" and (scene.token.line_break < 0 or scene.token.kind not in _ENTRY_STARTS):
        return None
    if scene.text(at + (scene.token.kind == "SEP")) in ("function", "fn", "func", "fun", "def"):
        return Remedy(
            "methods do not stand inside the declaration", "write them in `impl T { ... }`, after it", sections.DATA
        )
    edits = []
    for place in scene.onward(at):
        if scene.kind(place) == "SEP":
            edits.append(scene.replace(place, place, ",") if scene.text(place) == ";" else scene.after(place - 1, ","))
        elif scene[place].line_break >= 0 and _ends_entry(scene, place - 1) and scene.kind(place) in _ENTRY_STARTS:
            edits.append(scene.after(place - 1, ","))
    if scene.kind(at + 1) in ("for", "if", "ARM_ARROW") and scene.within("set map"):
        return None
    advice = "put a `,` after each entry: neither a line end nor `;` takes its place"
    return Remedy("the entries of this list need commas between them", advice, "", "add the commas", tuple(edits))


def _ends_entry(scene: Scene, index: int) -> bool:
    return scene.ends_operand(index) or scene.kind(index) == ">"
