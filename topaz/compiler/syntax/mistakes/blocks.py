"""Bodies and loop headers in the manner of other languages."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.site import Advice, Site
from topaz.compiler.syntax.tokens import words
from topaz.diagnostics import Edit

_HEADERS = words("if else elif while for function match case loop")
_COUNTING_LOOP = re.compile(
    r"""for\s*(\()?\s*(?:let\s+mut\s+|(?:let|var|int|const|long)\s+)?(?P<name>\w+)(?:\s*:\s*\w+)?\s*:?=\s*(?P<start>[^;,]+?)\s*;
        \s*(?P=name)\s*(?P<test><=?|>=?)\s*(?P<stop>[^;&|]+?)\s*;
        \s*(?:(?P<after>\+\+|--)(?P=name)|(?P=name)\s*(?:(?P<sign>\+\+|--)|(?P<by>[-+])=\s*(?P<step>\w+)))\s*(?(1)\))""",
    re.VERBOSE,
)
_ENTRIES = re.compile(r"\.(?:entries|items)(?:\(\))?$")
_VARIABLE = re.compile(r"(?<![\w.\"])[^\W\d]\w*+(?:\.\w++(?!\())*+(?![(\"])")
_LINE = re.compile(r"\r?\n([ \t]*)([^\r\n]*)")
_MAX_BLOCK = 20_000


def indented_block(site: Site, index: int) -> tuple[str, int, int | None]:
    """The margin of this token's line, where the deeper lines after it end, and where an `else` then starts."""
    source = site.source
    line = source.line_text(source.line_number(site[index].lo))
    margin = line[: len(line) - len(line.lstrip(" \t"))]
    end = site[index].hi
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
    return margin, end if limit >= len(source.text) else site[index].hi, None


def colon_block(site: Site) -> Advice | None:
    """`if x:` and its like."""
    head = site.at if site.token.kind == "else" else site.start
    if site.kind(head) != "case" and site.kind(site.header_of(site.at)) in _HEADERS and head != site.at:
        head = site.header_of(site.at)
    colon = site.at + 1 if site.token.kind == "else" else site.at
    if site.kind(colon) != ":" and site.kind(colon - 1) == ":" and site.kind(head) == "case":
        colon -= 1
    if site.kind(colon) != ":" or site.parent[colon] != site.parent[head] or site.text(head) not in _HEADERS:
        return None
    if site.kind(colon + 1) in (":", "=") or site.kind(colon - 1) == ":":
        return None
    if site.kind(head) != "case" and site.token.kind != "else" and not site.within("wants-body"):
        return None
    is_arm = site.kind(head) == "case"
    covers = 0
    opening = " => {" if is_arm else " {"
    message = "an arm's value follows `=>`, not `:`" if is_arm else "a block stands in braces; `:` does not start one"
    example = {"case": "case 1 => ...", "function": "function f(x: int) -> int { ... }", "else": "} else { ... }"}
    advice = f"write `{example.get(site.text(head), site.shown(head, colon - 1, 'if c') + ' { ... }')}`"
    if site.starts_line(colon + 1) or site.text(colon + 1) == "\n":
        # The header may run over several lines, and its first line has the margin.
        margin, end, following = indented_block(site, head)
        if end <= site[colon + 1].hi:
            return Advice(message, advice, sections.CONTROL, span=site.span(colon, colon))
        # Outside braces, arms and their lines would each be one more mistake.
        covers = end + 1 if site.kind(head) in ("match", "case") else 0
        closing = Edit(end, end, f"\n{margin}}}") if following is None else Edit(following, following, "} ")
        edits: tuple[Edit, ...] = (site.replace(colon, colon, opening), closing)
    elif is_arm:
        if site.find(colon, "=>") is not None:
            return None
        edits = (site.replace(colon, colon, " =>"),)
    elif site.kind(head) == "function" and site.kind(colon + 1) != "return":
        return None
    else:
        edits = (site.replace(colon, colon, opening), site.after(_end_of_line(site, colon + 1), " }"))
    return Advice(
        message,
        advice,
        sections.CONTROL,
        "use `=>`" if is_arm else "use braces",
        edits,
        site.span(colon, colon),
        covers,
    )


def _end_of_line(site: Site, index: int) -> int:
    end = index
    for place in site.onward(index):
        if site.kind(place) in ("SEP", "else") or site.text(place) == ";":
            break
        end = site.last[place]
    return end


def brace_on_next_line(site: Site) -> Advice | None:
    following = site.kind(site.at + 1)
    if site.token.text != "\n":
        return None
    if (following == "{" and "{" in site.expected) or (following == "if" and site.kind(site.at - 1) == "else"):
        message = f"the `{following}` must stand on the same line as what comes before it"
    elif following == "->" or (site.kind(site.at - 1) in ("->", ":", ">") and not site.within("pattern")):
        message = f"a line cannot break at `{'->' if following == '->' else site.text(site.at - 1)}`"
    else:
        return None
    gap = site[site.at - 1].hi, site[site.at + 1].lo
    edits = (Edit(*gap, " "),) if site.source.text[gap[0] : gap[1]].isspace() else ()
    covers = site[site.expression_end(site.at + 1)].hi + 1
    return Advice(
        message, "join the two lines: a line end closes the statement", "", "join the lines", edits, covers=covers
    )


def missing_opening_brace(site: Site) -> Advice | None:
    """An indented body that has its `}` but no `{`."""
    if site.token.text != "\n" or not site.within("wants-body"):
        return None
    margin, end, _ = indented_block(site, site.header_of(site.at))
    closer = re.compile(rf"\s*\n{margin}\}}").match(site.source.text, end, end + 400)
    if not closer or end <= site.token.hi:
        return None
    edits = (site.after(site.at - 1, " {"),)
    advice = "end the header's line with `{`"
    return Advice("this body lacks its opening brace", advice, "", "add `{`", edits, covers=len(site.source.text) + 1)


def arrow_on_next_line(site: Site) -> Advice | None:
    if site.token.kind != "->" or site.text(site.at - 1) != "\n":
        return None
    edit = Edit(site[site.at - 2].hi, site.token.lo, " ")
    return Advice("a line cannot start with `->`", "keep it on the line of the `)`", "", "join the lines", (edit,))


def body_without_braces(site: Site) -> Advice | None:
    """`if (c) f()`, `else return`, `function f() = 1`."""
    at, kind = site.at, site.token.kind
    if not site.within("wants-body") or kind in ("EOF", "}", ")", "]", ",", "{", ":"):
        return None
    head = site.header_of(at)
    if site.kind(head) == "function" and kind in ("=", "=>"):
        edits = (site.replace(at, at, "{"), site.after(site.expression_end(at + 1), " }"))
        advice = "write `function f(x: int) -> int { x * 2 }`: the last expression is the result"
        return Advice("a function's body stands in braces", advice, sections.FUNCTIONS, "use braces", edits)
    if site.kind(head) not in ("if", "else", "while", "for"):
        return None
    is_parenthesised = site.kind(head + 1) == "(" and site.last[head + 1] == at - 1
    first = at + 1 if site.token.text == "\n" else at
    if not (is_parenthesised or head == at - 1 or kind in ("return", "break", "continue", "SEP")):
        return None
    body = site.find(first, "{", "else")
    if site.kind(first) in ("EOF", "}", "=") or (body is not None and site.kind(first) == "NAME"):
        return None
    end = _end_of_line(site, first)
    # Several indented lines may or may not all be meant as the body.
    is_certain = first == at or indented_block(site, head)[1] <= site[end + 1].hi
    if site.text(end + 1) == ";" and site.kind(end + 2) == "else":
        closing = site.replace(end + 1, end + 1, " }")
    else:
        closing = site.after(end, " }")
    message = f"the body of `{site.text(head)}` needs braces"
    advice = f"write `{site.shown(head, at - 1, 'if c')} {{ {site.shown(first, end)} }}`"
    edits = (site.after(at - 1, " {"), closing)
    return Advice(
        message,
        advice,
        sections.CONTROL,
        "add braces",
        edits if is_certain else (),
        covers=site[end + 2].lo + 1 if closing.hi > closing.lo else 0,
    )


def counting_loop(site: Site) -> Advice | None:
    """`for (i = 0; i < n; i++)`, with or without the parentheses."""
    head = site.start
    if site.kind(head) != "for":
        return None
    inside = head + 2 if site.kind(head + 1) == "(" else head + 1
    semicolon = site.find(inside, ";", "{ in")
    if semicolon is None:
        return None
    message = "Topaz has no three-part `for`"
    found = _COUNTING_LOOP.match(site.source.text, site[head].lo, site[head].lo + 300)
    body = next((place for place in site.onward(head) if site.text(place) == "{"), semicolon)
    covers = site[body].lo + 1
    general = "count with a range, `for i in 0..<n { ... }` or `for i in n..1 by -1 { ... }`; otherwise use `while`"
    if not found:
        return Advice(message, general, sections.CONTROL, covers=covers)
    is_down = (found["after"] or found["sign"] or found["by"])[0] == "-"
    step = ("-" if is_down else "") + (found["step"] or "1")
    rest = site.source.text[found.end() : found.end() + 1]
    if is_down != (found["test"][0] == ">") or (inside == head + 1 and rest != "{"):
        return Advice(message, general, sections.CONTROL, covers=covers)
    dots = ".." if "=" in found["test"] else "..<"
    header = f"for {found['name']} in {found['start']}{dots}{found['stop']}" + (f" by {step}" if step != "1" else "")
    edit = Edit(found.start(), found.start() + len(found[0].rstrip()), header)
    advice = f"count with a range: `{header} {{ ... }}` (`a..b` includes `b`, and `a..<b` stops before it)"
    return Advice(message, advice, sections.CONTROL, "use a range", (edit,), covers=covers)


def for_header(site: Site) -> Advice | None:
    """`for (const x of xs)`, `for k, v in m`, `for x > 0`."""
    head = next(
        (place for place in (site.start, site.opener - 1, site.header_of(site.at)) if site.text(place) == "for"), None
    )
    if head is None or not site.token.in_pattern:
        return None
    is_wrapped = site.kind(head + 1) == "(" and site.is_closed(head + 1) and site.find(head + 2, "in of :") is not None
    first = head + 1 + is_wrapped
    word = site.find(first, "in of :" if is_wrapped else "in of range", "=>")
    if word is None:
        if site.kind(head + 1) == "{" and site.ends_statement(site.last[head + 1] + 1):
            edit = site.replace(head, head, "loop")
            return Advice(
                "a `for` needs something to go over",
                "an endless loop is `loop { ... }`",
                sections.CONTROL,
                "write `loop`",
                (edit,),
            )
        if site.token.kind in ("<", ">", "<=", ">=", "==", "!=") and site.opener == site.parent[head]:
            edit = site.replace(head, head, "while")
            return Advice(
                "a `for` takes no condition", "write `while c { ... }`", sections.CONTROL, "write `while`", (edit,)
            )
        if site.token.kind in ("NAME", "{", "SEP") and site.at == head + 2:
            return None
        advice = "write `for x in xs { ... }`; a loop on a condition is `while c { ... }`"
        return Advice("a `for` needs a pattern, `in`, and something to go over", advice, sections.CONTROL)
    if site.text(word) == "range":
        advice = "write `for x in xs`, `for i in 0..<xs.length`, or for a map, `for { key, value } in m.entries`"
        return Advice("there is no `range` clause", advice, sections.CONTROL)
    name = first + (site.text(first) in ("const", "let", "var", "val", "int", "String") and first + 1 < word)
    is_pair = site.kind(name) in ("(", "[") and len(site.items(name)) == 2
    if is_wrapped or name > first or site.text(word) == "of":
        edits = [site.replace(word, word, "in")] if site.text(word) != "in" else []
        if is_wrapped or name > first:
            edits.insert(0, Edit(site[head].hi, site[name].lo, " "))
        if is_wrapped:
            edits.append(site.replace(site.last[head + 1], site.last[head + 1], ""))
        iterable = site.shown(word + 1, site.expression_end(word + 1, "{"), "xs").replace(" until ", "..<")
        iterable = re.sub(r" downTo (\w+)$", r"..\1 by -1", iterable).replace(" step ", " by ")
        advice = f"write `for {site.shown(name, word - 1, 'x')} in {iterable} {{ ... }}`"
        if is_pair:
            advice = (
                "write `for x in xs { ... }`; a map's entries are records: `for { key, value } in m.entries { ... }`"
            )
            edits = []
        return Advice(
            "a `for` header is a pattern, `in` and a value, and nothing more",
            advice,
            sections.CONTROL,
            "rewrite the header",
            tuple(edits),
        )
    if site.token.kind != ",":
        return None
    return _pair_pattern(site, first, word)


def _pair_pattern(site: Site, first: int, word: int) -> Advice:
    names = [site.text(place) for place in range(first, min(word, first + 8)) if site.kind(place) in ("NAME", "_")]
    end = site.expression_end(word + 1, "{", ":", "=>", "if")
    iterable = site.shown(word + 1, end, "")
    message = "Topaz has no tuples"
    arrays = [*(name for name in _VARIABLE.findall(iterable) if name != "start"), "xs", "ys"]
    if "enumerate" in iterable or "ndex" in iterable:
        counter, item = names if len(names) == 2 and names[0] != "_" else ("i", "x")
        loop = f"for {counter} in 0..<{arrays[0]}.length {{ let {item} = {arrays[0]}[{counter}] ... }}"
        return Advice(message, f"count, and index: `{loop}`", sections.COLLECTIONS)
    if "zip" in iterable:
        loop = f"for i in 0..<{arrays[0]}.length {{ ... {arrays[0]}[i] ... {arrays[1]}[i] }}"
        return Advice(message, f"count, and index both: `{loop}`", sections.COLLECTIONS)
    if site.kind(word + 1) == "[" and len(names) == 2:
        one, other = names
        loop = f"for {{ {one}, {other} }} in [{{ {one}: 0, {other}: 1 }}]"
        return Advice(message, f"make each element a record: `{loop}`", sections.DATA)
    pattern = "{ key, value }"
    edits: tuple[Edit, ...] = ()
    if len(names) == 2:
        fields = [
            f"{field}: {name}".removesuffix(f": {field}") for field, name in zip(("key", "value"), names, strict=True)
        ]
        pattern = f"{{ {', '.join(fields)} }}"
        if entries := _ENTRIES.search(iterable):
            edits = (
                site.replace(first, word - 1, pattern),
                Edit(site[end].hi - len(entries[0]), site[end].hi, ".entries"),
            )
    advice = f"a map's entries are records: `for {pattern} in m.entries`; for positions, `for i in 0..<xs.length`"
    return Advice(message, advice, sections.COLLECTIONS, "use a record pattern", edits)


def construction_in_header(site: Site) -> Advice | None:
    """`if p == Pos { x: 0 } {`, whose first brace is taken for the body, and a body meant as a record."""
    opener = site.opener
    if site.token.kind != ":" or site.at != opener + 2 or not site.within("body") or not site.is_closed(opener):
        return None
    closer = site.last[opener]
    if site.kind(site.at + 1) == ":" or site.find(site.at, "=") is not None:
        return None
    base = site.operand_start(opener - 1)
    if base is not None and site.find(closer + 1, "{", "else") is not None:
        edits = (site.before(base, "("), site.after(closer, ")"))
        advice = f"put the construction in parentheses: `({site.shown(base, closer, 'Pos { x: 0 }')})`"
        return Advice(
            "in a header, the first `{` starts the body",
            advice,
            sections.DATA,
            "add parentheses",
            edits,
            covers=site[closer + 2].hi,
        )
    edits = (site.after(opener, " {"), site.before(closer, "} "))
    advice = "a body that gives a record needs two pairs of braces: `{ { x: 1 } }`"
    return Advice("these braces are a body, not a record", advice, sections.DATA, "add a pair of braces", edits)
