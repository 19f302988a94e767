"""Headers of `for`."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.diagnostics import Edit

_COUNTING_LOOP = re.compile(
    r"""for\s*(\()?\s*(?:let\s+mut\s+|(?:let|var|int|const|long)\s+)?(?P<name>\w+)(?:\s*:\s*\w+)?\s*:?=\s*(?P<start>[^;,]+?)\s*;
        \s*(?P=name)\s*(?P<test><=?|>=?)\s*(?P<stop>[^;&|]+?)\s*;
        \s*(?:(?P<after>\+\+|--)(?P=name)|(?P=name)\s*(?:(?P<sign>\+\+|--)|(?P<by>[-+])=\s*(?P<step>\w+)))\s*(?(1)\))""",
    re.VERBOSE,
)
_ENTRIES = re.compile(r"\.(?:entries|items)(?:\(\))?$")
_VARIABLE = re.compile(r"(?<![\w.\"])[^\W\d]\w*+(?:\.\w++(?!\())*+(?![(\"])")


def counting_loop(scene: Scene) -> Remedy | None:
    """`for (i = 0; i < n; i++)`, with or without the parentheses."""
    head = scene.start
    if scene.kind(head) != "for":
        return None
    inside = head + 2 if scene.kind(head + 1) == "(" else head + 1
    semicolon = scene.find(inside, ";", "{ in")
    if semicolon is None:
        return None
    message = "Topaz has no three-part `for`"
    found = _COUNTING_LOOP.match(scene.source.text, scene[head].lo, scene[head].lo + 300)
    body = next((place for place in scene.onward(head) if scene.text(place) == "{"), semicolon)
    covers = scene[body].lo + 1
    general = "count with a range, `for i in 0..<n { ... }` or `for i in n..1 by -1 { ... }`; otherwise use `while`"
    if not found:
        return Remedy(message, general, sections.CONTROL, covers=covers)
    is_down = (found["after"] or found["sign"] or found["by"])[0] == "-"
    step = ("-" if is_down else "") + (found["step"] or "1")
    rest = scene.source.text[found.end() : found.end() + 1]
    if is_down != (found["test"][0] == ">") or (inside == head + 1 and rest != "{"):
        return Remedy(message, general, sections.CONTROL, covers=covers)
    dots = ".." if "=" in found["test"] else "..<"
    header = f"for {found['name']} in {found['start']}{dots}{found['stop']}" + (f" by {step}" if step != "1" else "")
    edit = Edit(found.start(), found.start() + len(found[0].rstrip()), header)
    advice = f"count with a range: `{header} {{ ... }}` (`a..b` includes `b`, and `a..<b` stops before it)"
    return Remedy(message, advice, sections.CONTROL, "use a range", (edit,), covers=covers)


def for_header(scene: Scene) -> Remedy | None:
    """`for (const x of xs)`, `for k, v in m`, `for x > 0`."""
    head = next(
        (place for place in (scene.start, scene.opener - 1, scene.header_of(scene.at)) if scene.text(place) == "for"),
        None,
    )
    if head is None or not scene.token.in_pattern:
        return None
    is_wrapped = (
        scene.kind(head + 1) == "(" and scene.is_closed(head + 1) and scene.find(head + 2, "in of :") is not None
    )
    first = head + 1 + is_wrapped
    word = scene.find(first, "in of :" if is_wrapped else "in of range", "=>")
    if word is None:
        if scene.kind(head + 1) == "{" and scene.ends_statement(scene.last[head + 1] + 1):
            edit = scene.replace(head, head, "loop")
            return Remedy(
                "a `for` needs something to go over",
                "an endless loop is `loop { ... }`",
                sections.CONTROL,
                "write `loop`",
                (edit,),
            )
        if scene.token.kind in ("<", ">", "<=", ">=", "==", "!=") and scene.opener == scene.parent[head]:
            edit = scene.replace(head, head, "while")
            return Remedy(
                "a `for` takes no condition", "write `while c { ... }`", sections.CONTROL, "write `while`", (edit,)
            )
        if scene.token.kind in ("NAME", "{", "SEP") and scene.at == head + 2:
            return None
        advice = "write `for x in xs { ... }`; a loop on a condition is `while c { ... }`"
        return Remedy("a `for` needs a pattern, `in`, and something to go over", advice, sections.CONTROL)
    if scene.text(word) == "range":
        advice = "write `for x in xs`, `for i in 0..<xs.length`, or for a map, `for { key, value } in m.entries`"
        return Remedy("there is no `range` clause", advice, sections.CONTROL)
    name = first + (scene.text(first) in ("const", "let", "var", "val", "int", "String") and first + 1 < word)
    is_pair = scene.kind(name) in ("(", "[") and len(scene.items(name)) == 2
    if is_wrapped or name > first or scene.text(word) == "of":
        edits = [scene.replace(word, word, "in")] if scene.text(word) != "in" else []
        if is_wrapped or name > first:
            edits.insert(0, Edit(scene[head].hi, scene[name].lo, " "))
        if is_wrapped:
            edits.append(scene.replace(scene.last[head + 1], scene.last[head + 1], ""))
        iterable = scene.shown(word + 1, scene.expression_end(word + 1, "{"), "xs").replace(" until ", "..<")
        iterable = re.sub(r" downTo (\w+)$", r"..\1 by -1", iterable).replace(" step ", " by ")
        advice = f"write `for {scene.shown(name, word - 1, 'x')} in {iterable} {{ ... }}`"
        if is_pair:
            advice = (
                "write `for x in xs { ... }`; a map's entries are records: `for { key, value } in m.entries { ... }`"
            )
            edits = []
        return Remedy(
            "a `for` header is a pattern, `in` and a value, and nothing more",
            advice,
            sections.CONTROL,
            "rewrite the header",
            tuple(edits),
        )
    if scene.token.kind != ",":
        return None
    return _pair_pattern(scene, first, word)


def _pair_pattern(scene: Scene, first: int, word: int) -> Remedy:
    names = [scene.text(place) for place in range(first, min(word, first + 8)) if scene.kind(place) in ("NAME", "_")]
    end = scene.expression_end(word + 1, "{", ":", "=>", "if")
    iterable = scene.shown(word + 1, end, "")
    message = "Topaz has no tuples"
    arrays = [*(name for name in _VARIABLE.findall(iterable) if name != "start"), "xs", "ys"]
    if "enumerate" in iterable or "ndex" in iterable:
        counter, item = names if len(names) == 2 and names[0] != "_" else ("i", "x")
        loop = f"for {counter} in 0..<{arrays[0]}.length {{ let {item} = {arrays[0]}[{counter}] ... }}"
        return Remedy(message, f"count, and index: `{loop}`", sections.COLLECTIONS)
    if "zip" in iterable:
        loop = f"for i in 0..<{arrays[0]}.length {{ ... {arrays[0]}[i] ... {arrays[1]}[i] }}"
        return Remedy(message, f"count, and index both: `{loop}`", sections.COLLECTIONS)
    if scene.kind(word + 1) == "[" and len(names) == 2:
        one, other = names
        loop = f"for {{ {one}, {other} }} in [{{ {one}: 0, {other}: 1 }}]"
        return Remedy(message, f"make each element a record: `{loop}`", sections.DATA)
    pattern = "{ key, value }"
    edits: tuple[Edit, ...] = ()
    if len(names) == 2:
        fields = [
            f"{field}: {name}".removesuffix(f": {field}") for field, name in zip(("key", "value"), names, strict=True)
        ]
        pattern = f"{{ {', '.join(fields)} }}"
        if entries := _ENTRIES.search(iterable):
            edits = (
                scene.replace(first, word - 1, pattern),
                Edit(scene[end].hi - len(entries[0]), scene[end].hi, ".entries"),
            )
    advice = f"a map's entries are records: `for {pattern} in m.entries`; for positions, `for i in 0..<xs.length`"
    return Remedy(message, advice, sections.COLLECTIONS, "use a record pattern", edits)
