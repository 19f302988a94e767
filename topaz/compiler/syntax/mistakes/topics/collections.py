"""Literals of collections and records, and comprehensions."""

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
    if is_generator and scene.text(opener - 1) in ("any", "all") and scene.has_call(first, clause - 1):
        edits = _short_circuit(scene, first, clause)
    message = "a comprehension starts with its `for`"
    return Remedy(
        message,
        f"write `{shown}`",
        sections.COLLECTIONS,
        "put the clauses first",
        tuple(edits),
        is_guess=is_generator and scene.text(opener - 1) == "next",
    )


def _short_circuit(scene: Scene, first: int, clause: int) -> list[Edit]:
    """`any(f(x) for x in xs)` stops calling `f` at the first `true`, as `found || f(x)` does."""
    opener, name = scene.opener, scene.text(clause + 1)
    if scene.kind(clause + 2) != "in" or scene.find(clause + 1, "for") is not None:
        return []
    start, operator = ("false", "||") if scene.text(opener - 1) == "any" else ("true", "&&")
    held, test = scene.draft.fresh_name("soFar"), scene.written(first, clause - 1)
    test = test if scene.operand_end(first) == clause - 1 else f"({test})"
    call = f" => {name}].reduce({start}, ({held}, {name}) => {held} {operator} {test}"
    return [Edit(scene[opener - 1].lo, scene[clause].lo, "["), scene.after(scene.last[opener] - 1, call)]


def _misread_braces(scene: Scene) -> int | None:
    """The opener of braces that the parser took for a block, or did not expect after a name."""
    kind = scene.token.kind
    if kind == "{" and scene.kind(scene.at - 1) == "NAME" and scene.within("after-value"):
        opener = scene.at if scene.text(scene.at - 1)[0].isupper() else -1
    else:
        opener = scene.opener if kind in (",", "}", ":", "...") and scene.within("block fields") else -1
    is_whole = scene.text(opener) == "{" and scene.is_closed(opener) and scene.last[opener] > opener + 1
    return opener if is_whole and not scene[opener].in_pattern else None


def braces_as_record(scene: Scene) -> Remedy | None:
    """`{ a, b }`, `Pos { x, y }`, `Pos { x = 1 }`, `{ ...r, a: 1 }`."""
    opener = _misread_braces(scene)
    if opener is None or not (items := scene.items(opener)):
        return None
    if scene.token.kind == "...":
        return _spread(scene, opener, items)
    has_head = opener == scene.at
    bare = [first for first, last in items if first == last and scene.kind(first) == "NAME"]
    named = [first for first, _ in items if scene.kind(first) in FIELD_NAMES and scene.text(first + 1) in (":", "=")]
    spreads = [first for first, _ in items if scene.kind(first) in ("...", "..")]
    are_fields = len(bare) + len(named) + len(spreads) == len(items)
    if are_fields and bare:
        field = f"{scene.text(bare[0])}: {scene.text(bare[0])}"
        edits = tuple(scene.after(first, f": {scene.text(first)}") for first in bare)
        advice = f"write each field with its value: `{{ {field} }}`"
        advice += "" if named or has_head else f"; a set is `set {scene.shown(opener, scene.last[opener], '{ ... }')}`"
        return Remedy("there is no field shorthand", advice, sections.DATA, f"write `{field}`", edits)
    if are_fields and (assigned := [first for first in named if scene.text(first + 1) == "="]):
        edits = tuple(Edit(scene[first].hi, scene[first + 1].hi, ":") for first in assigned)
        advice = f"write `{scene.text(assigned[0])}: ...`"
        return Remedy("a field's value follows a colon", advice, sections.DATA, "use `:`", edits)
    if has_head and scene.find(opener + 1, "=> -> in") is None:
        advice = f"write `{scene.text(opener - 1)} {{ field: {scene.shown(*items[0])}, ... }}`"
        return Remedy("a construction names its fields", advice, sections.DATA)
    return None


def braces_as_collection(scene: Scene) -> Remedy | None:
    """`{ "k": 1 }` and `{ 1, 2 }`."""
    at, opener = scene.at, scene.opener
    if _misread_braces(scene) != opener or not scene.within("block"):
        return None
    closer = scene.last[opener]
    if scene.token.kind == ":" and scene.kind(at + 1) not in (":", "=") and scene.find(opener + 1, ": ?") == at:
        if scene.kind(opener + 1) == "[":
            advice = "write `map { key: value }`: a map's key is any expression, with no brackets around it"
            return Remedy("a record has no computed fields", advice, sections.COLLECTIONS)
        advice = f"write `map {{ {scene.shown(opener + 1, at - 1)}: ... }}`; a record's field names have no quotes"
        edits: tuple[Edit, ...] = (scene.before(opener, "map "),)
        message = "braces alone make a record, not a map"
        return Remedy(message, advice, sections.COLLECTIONS, "add `map`", edits, covers=scene.token.hi)
    is_list = scene.token.kind == "," and scene.start == opener + 1 and scene.find(at, "= :") is None
    if not is_list or scene.kind(scene.start) in ("return", "let"):
        return None
    elements = scene.shown(opener + 1, closer - 1)
    line = scene.source.line_start(scene.source.line_number(scene[opener].lo))
    if _ARRAY_DECLARED.search(scene.source.text, max(line, scene[opener].lo - 200), scene[opener].lo):
        edits = (scene.replace(opener, opener, "["), scene.replace(closer, closer, "]"))
        return Remedy("an array stands in brackets", f"write `[{elements}]`", sections.COLLECTIONS, "use `[ ]`", edits)
    advice = f"write `set {{ {elements} }}`, or `[{elements}]` for an array"
    # No one writes an element of a set twice, and after `=>` the braces may be a body that gives a tuple.
    written = [scene.written(*item) for item in scene.items(opener)]
    is_guess = len(set(written)) < len(written) or scene.text(opener - 1) == "=>"
    edits = (scene.before(opener, "set "),)
    return Remedy("braces alone do not make a set", advice, sections.COLLECTIONS, "add `set`", edits, is_guess=is_guess)


def _spread(scene: Scene, opener: int, items: list[tuple[int, int]]) -> Remedy:
    first, last = items[0]
    if first != scene.at:
        spread = scene.shown(scene.at, scene.expression_end(scene.at))
        advice = f"write `{spread}` before the fields, which override it"
        end = scene.expression_end(scene.at)
        moved = (
            scene.after(opener, f" {scene.written(scene.at, end)},"),
            Edit(scene[scene.at - 1].lo, scene[end].hi, ""),
        )
        # In JavaScript, a later spread overrides the fields.
        message = "a construction takes one spread, and it comes first"
        return Remedy(message, advice, sections.DATA, "put the spread first", moved, is_guess=True)
    base = scene.shown(first + 1, last, "base")
    fields = scene.shown(items[1][0], items[-1][1]) if len(items) > 1 else "field: value"
    advice = f"update with `{base} {{ {fields} }}`, or for a declared record, `Name {{ ...{base}, {fields} }}`"
    edits: tuple[Edit, ...] = ()
    if len(items) > 1 and scene.operand_end(first + 1) == last and scene.kind(items[1][0] + 1) == ":":
        edits = (Edit(scene[opener].lo, scene[items[1][0]].lo, f"{scene.written(first + 1, last)} {{ "),)
    return Remedy("a record literal has no spread", advice, sections.DATA, "write an update", edits)


def brackets_as_collection(scene: Scene) -> Remedy | None:
    """`["k": 1]`, `grid[i, j]` and `[]int{1, 2}`."""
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
            f"write `map {{ {scene.shown(opener + 1, at - 1, 'key')}: ... }}`",
            sections.COLLECTIONS,
            "use `map { }`",
            edits_or_empty,
        )
    if kind == "," and scene.within("index") and not scene.token.in_pattern:
        indexes = "".join(f"[{scene.shown(*item)}]" for item in scene.items(opener)[:3])
        edit = scene.between(at - 1, at + 1, "][")
        # On a map, the two are one key.
        return Remedy(
            "an index is one int",
            f"index twice: `{indexes}`",
            sections.COLLECTIONS,
            "index twice",
            (edit,),
            is_guess=True,
        )
    return None


def repeated_element(scene: Scene) -> Remedy:
    """`[0; n]`."""
    at, opener, message = scene.at, scene.opener, "`;` cannot stand in brackets"
    closer = scene.last[opener]
    if not scene.within("array") or not scene.is_closed(opener) or len(scene.items(opener)) != 2:
        return Remedy(message, "separate elements with `,`; to repeat a value, `[for _ in 0..<n => 0]`")
    repeated = f"[for _ in 0..<{scene.shown(at + 1, closer - 1, 'n')} => {scene.shown(opener + 1, at - 1, '0')}]"
    edits = (
        scene.after(opener, f"for _ in 0..<{scene.written(at + 1, closer - 1)} => "),
        scene.replace(at, closer - 1, ""),
    )
    # Without the macro, this may be the type `[int; 3]`, or a slip for `[1, 2]`.
    is_repetition = scene.text(opener - 1) == "!" or scene.text(opener + 1) in (
        "0",
        "0.0",
        "false",
        "true",
        "None",
        "[",
    )
    # Rust works the value out once and copies it. A comprehension repeats a call, and shares a variable's array.
    is_constant = all(
        scene.text(place) in ("vec", "None") or scene.text(place).isupper() or scene.kind(place) != "NAME"
        for place in range(opener + 1, _value_end(scene, opener + 1, at))
    )
    advice = f"to repeat a value, write `{repeated}`; separate elements with `,`"
    is_guess = not (is_repetition and is_constant)
    return Remedy(message, advice, sections.COLLECTIONS, "use a comprehension", edits, is_guess=is_guess)


def _value_end(scene: Scene, first: int, end: int) -> int:
    """Leaves out the count of an inner repetition."""
    return next((place for place in range(first, end) if scene.text(place) == ";"), end)


def missing_commas(scene: Scene) -> Remedy | None:
    """A list with one entry on each line, or with `;` between its entries."""
    opener, at = scene.opener, scene.at
    if not scene.within("wants-comma") or not scene.is_closed(opener):
        return None
    if scene.token.kind != "SEP" and (scene.token.line_break < 0 or scene.token.kind not in _ENTRY_STARTS):
        return None
    edits = []
    for place in scene.onward(at, to_the_end=True):
        if scene.kind(place) == "SEP":
            edits.append(scene.replace(place, place, ",") if scene.text(place) == ";" else scene.after(place - 1, ","))
        elif scene[place].line_break >= 0 and _ends_entry(scene, place - 1) and scene.kind(place) in _ENTRY_STARTS:
            edits.append(scene.after(place - 1, ","))
    if scene.kind(at + 1) in ("for", "if", "ARM_ARROW") and scene.within("set map"):
        return None
    # With no comma before it, a line `-1` or `[2]` is read as the rest of the line above.
    is_guess = any(
        scene[place].line_break >= 0 and scene.kind(place) in ("-", "+", "(", "[") and scene.ends_operand(place - 1)
        for place in scene.onward(opener + 1, to_the_end=True)
    )
    advice = "put a `,` after each entry: neither a line end nor `;` takes its place"
    return Remedy(
        "the entries of this list need commas between them",
        advice,
        "",
        "add the commas",
        tuple(edits),
        is_guess=is_guess,
    )


def _ends_entry(scene: Scene, index: int) -> bool:
    return scene.ends_operand(index) or scene.kind(index) == ">"
