"""Bodies without their braces, and braces in the wrong place."""

import re
from bisect import bisect_left

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.tokens import words
from topaz.diagnostics import Edit

_HEADERS = words("if else elif while for function match case loop")
_LINE = re.compile(r"\r?\n([ \t]*)([^\r\n]*)")
_MAX_BLOCK = 20_000


def indented_block(scene: Scene, index: int) -> tuple[str, int, int | None]:
    """The margin of this token's line, where the deeper lines after it end, and where an `else` then starts."""
    source = scene.source
    margin = scene.margin(index)
    end = scene[index].hi
    limit = end + _MAX_BLOCK
    in_string = False
    for found in _LINE.finditer(source.text, end, limit):
        if found[2] and not in_string and len(found[1]) <= len(margin):
            if found[2].startswith(("//", "#")):
                continue
            if not (found[2][0] in ")]" and found[1] == margin):
                continues = found[1] == margin and re.match(r"else\b|elif\b", found[2])
                return margin, end, found.start(2) if continues else None
        in_string ^= found[2].count('"""') % 2 == 1
        if found[2]:
            end = found.end()
    return margin, end if limit >= len(source.text) else scene[index].hi, None


def colon_block(scene: Scene) -> Remedy | None:
    """`if x:` and its like."""
    found = _header_and_colon(scene)
    if found is None:
        return None
    head, colon = found
    is_arm = scene.kind(head) == "case"
    opening = scene.replace(colon, colon, " => {" if is_arm else " {")
    header = scene.shown(head, colon - 1, f"{scene.text(head)} ...")
    remedy = Remedy(
        "an arm's value follows `=>`, not `:`" if is_arm else "a block stands in braces; `:` does not start one",
        f"write `{header} => ...`" if is_arm else f"write `{header} {{ ... }}`",
        sections.CONTROL,
        "use `=>`" if is_arm else "use braces",
        span=scene.span(colon, colon),
    )
    if is_arm:
        # The `break` that ends an arm of a `switch` would leave a loop.
        closer = scene.last[scene.parent[head]]
        breaks = scene.draft.places("break")
        remedy = remedy._replace(is_guess=bisect_left(breaks, head) < bisect_left(breaks, closer))
    if scene.starts_line(colon + 1) or scene.text(colon + 1) == "\n":
        # The header may run over several lines, and its first line has the margin.
        margin, end, following = indented_block(scene, head)
        if end <= scene[colon + 1].hi:
            return remedy
        closing = Edit(end, end, f"\n{margin}}}") if following is None else Edit(following, following, "} ")
        # Outside braces, arms and their lines would each be one more mistake.
        return remedy._replace(edits=(opening, closing), covers=end + 1 if scene.kind(head) in ("match", "case") else 0)
    if is_arm:
        return None if scene.find(colon, "=>") else remedy._replace(edits=(scene.replace(colon, colon, " =>"),))
    if scene.kind(head) == "function" and scene.kind(colon + 1) != "return":
        return None
    return remedy._replace(edits=(opening, scene.after(_end_of_line(scene, colon + 1), " }")))


def _header_and_colon(scene: Scene) -> tuple[int, int] | None:
    at = scene.at
    if scene.token.kind == "else":
        head, colon = at, at + 1
    elif scene.kind(scene.start) == "case":
        # `case x: f()` gets past its colon, as a typed pattern.
        head, colon = scene.start, at - (scene.token.kind != ":")
    elif scene.token.kind == ":" and scene.within("wants-body"):
        nearest = scene.header_of(at)
        head, colon = nearest if scene.kind(nearest) in _HEADERS else scene.start, at
    else:
        return None
    if scene.kind(colon) != ":" or scene.parent[colon] != scene.parent[head] or scene.text(head) not in _HEADERS:
        return None
    return None if scene.kind(colon + 1) in (":", "=") or scene.kind(colon - 1) == ":" else (head, colon)


def _end_of_line(scene: Scene, index: int, *stops: str) -> int:
    end = index
    for place in scene.onward(index, to_the_end=True):
        if scene.text(place) in ("\n", "else", *stops) or (place > index and scene.starts_afresh(place)):
            break
        end = scene.last[place]
    return end


def brace_on_next_line(scene: Scene) -> Remedy | None:
    following = scene.kind(scene.at + 1)
    if scene.token.text != "\n":
        return None
    if (following == "{" and "{" in scene.expected) or (following == "if" and scene.kind(scene.at - 1) == "else"):
        message = f"the `{following}` must stand on the same line as what comes before it"
    elif following == "->" or (scene.kind(scene.at - 1) in ("->", ":", ">") and "INT" in scene.expected):
        message = f"a line cannot break at `{'->' if following == '->' else scene.text(scene.at - 1)}`"
    else:
        return None
    gap = scene[scene.at - 1].hi, scene[scene.at + 1].lo
    edits = (Edit(*gap, " "),) if scene.source.text[gap[0] : gap[1]].isspace() else ()
    covers = scene[scene.expression_end(scene.at + 1)].hi + 1
    return Remedy(
        message, "join the two lines: a line end closes the statement", "", "join the lines", edits, covers=covers
    )


def missing_opening_brace(scene: Scene) -> Remedy | None:
    """An indented body that has its `}` but no `{`."""
    if scene.token.text != "\n" or not scene.within("wants-body"):
        return None
    margin, end, _ = indented_block(scene, scene.header_of(scene.at))
    closer = re.compile(rf"\s*\n{margin}\}}").match(scene.source.text, end, end + 400)
    if not closer or end <= scene.token.hi:
        return None
    edits = (scene.after(scene.at - 1, " {"),)
    advice = "end the header's line with `{`"
    return Remedy("this body lacks its opening brace", advice, "", "add `{`", edits, covers=len(scene.source.text) + 1)


def arrow_on_next_line(scene: Scene) -> Remedy | None:
    if scene.token.kind != "->" or scene.text(scene.at - 1) != "\n":
        return None
    edit = Edit(scene[scene.at - 2].hi, scene.token.lo, " ")
    return Remedy("a line cannot start with `->`", "keep it on the line of the `)`", "", "join the lines", (edit,))


def body_without_braces(scene: Scene) -> Remedy | None:
    """`if (c) f()`, `else return`, `function f() = 1`."""
    at, kind = scene.at, scene.token.kind
    if not scene.within("wants-body") or kind in ("EOF", "}", ")", "]", ",", "{", ":"):
        return None
    head = scene.header_of(at)
    if scene.kind(head) == "function" and kind in ("=", "=>"):
        edits: tuple[Edit, ...] = (scene.replace(at, at, "{"), scene.after(scene.expression_end(at + 1), " }"))
        advice = f"write `{{ {scene.shown(at + 1, scene.expression_end(at + 1))} }}`: the last expression is the result"
        return Remedy("a function's body stands in braces", advice, sections.FUNCTIONS, "use braces", edits)
    if scene.kind(head) not in ("if", "else", "while", "for"):
        return None
    is_parenthesised = scene.kind(head + 1) == "(" and scene.last[head + 1] == at - 1
    first = at + 1 if scene.token.text == "\n" else at
    if not (is_parenthesised or head == at - 1 or kind in ("return", "break", "continue", "SEP")):
        return None
    body = scene.find(first, "{", "else")
    if scene.kind(first) in ("EOF", "}", "=") or (body is not None and scene.kind(first) == "NAME"):
        return None
    edits, is_certain = braces_around_body(scene, head, at)
    end = _end_of_line(scene, first, ";")
    message = f"the body of `{scene.text(head)}` needs braces"
    advice = f"write `{scene.shown(head, at - 1, 'if c')} {{ {scene.shown(first, end)} }}`"
    covers = scene[end + 2].lo + 1 if edits[-1].hi > edits[-1].lo else 0
    return Remedy(message, advice, sections.CONTROL, "add braces", edits, covers=covers, is_guess=not is_certain)


def braces_around_body(scene: Scene, head: int, index: int) -> tuple[tuple[Edit, ...], bool]:
    """The edits for the one statement that follows a header at `index`, and whether it surely is the whole body."""
    first = index + 1 if scene.text(index) == "\n" else index
    end = _end_of_line(scene, first, ";")
    has_else = scene.kind(end + 1 + (scene.text(end + 1) == ";")) == "else"
    if has_else and scene.text(end + 1) == ";":
        closing = scene.replace(end + 1, end + 1, " }")
    else:
        closing = scene.after(end, " }")
    # Several indented lines may or may not all be meant as the body, and an `else` belongs to the nearest `if`.
    is_whole = first == index or indented_block(scene, head)[1] <= max(scene[end].hi, scene[end + 1].hi)
    takes_else = has_else and (scene.kind(head) != "if" or scene.find(first, "if", "else") is not None)
    return (scene.after(index - 1, " {"), closing), is_whole and not takes_else


def construction_in_header(scene: Scene) -> Remedy | None:
    """`if p == Pos { x: 0 } {`, whose first brace is taken for the body, and a body meant as a record."""
    opener = scene.opener
    if scene.token.kind != ":" or scene.at != opener + 2 or not scene.within("body") or not scene.is_closed(opener):
        return None
    closer = scene.last[opener]
    if scene.kind(scene.at + 1) == ":" or scene.find(scene.at, "=") is not None:
        return None
    base = scene.operand_start(opener - 1)
    if base is not None and scene.find(closer + 1, "{", "else") is not None:
        edits = (scene.before(base, "("), scene.after(closer, ")"))
        advice = f"put the construction in parentheses: `({scene.shown(base, closer, 'Pos { x: 0 }')})`"
        return Remedy(
            "in a header, the first `{` starts the body",
            advice,
            sections.DATA,
            "add parentheses",
            edits,
            covers=scene[closer + 2].hi,
        )
    edits = (scene.after(opener, " {"), scene.before(closer, "} "))
    advice = f"a body that gives a record needs two pairs of braces: `{{ {scene.shown(opener, closer, '{ ... }')} }}`"
    return Remedy("these braces are a body, not a record", advice, sections.DATA, "add a pair of braces", edits)
