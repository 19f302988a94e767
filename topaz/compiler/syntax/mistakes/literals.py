"""Numbers, interpolations, and collection and record literals in the manner of other languages."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.site import Advice, Site
from topaz.compiler.syntax.tokens import FIELD_NAMES
from topaz.diagnostics import Edit

_NUMBER = re.compile(
    r"""(?:(?P<based>0[xX][0-9a-fA-F_]{1,40}|0[bB][01_]{1,80}|0[oO][0-7_]{1,40})
          |(?P<plain>[0-9][0-9_]{0,60}(?:\.[0-9][0-9_]{0,60})?)(?P<exponent>[eE][-+]?[0-9]{1,3})?)
        (?P<suffix>[iu](?:8|16|32|64|128|size)|f32|f64|[uU]?[lL]{1,2}|[fFdDnuU])?(?!\w)""",
    re.VERBOSE,
)
_ARRAY_DECLARED = re.compile(r"(?:\[\]|\b(?:Array|List)<)[^=]*= *\Z")
_LITERAL_BRACES = "write `\\{` and `\\}` for literal braces"


def number(site: Site) -> Advice | None:
    at, kind = site.at, site.token.kind
    if site.text(at) in ("m", "M") and site.kind(at - 1) == "FLOAT" and site.text(site.opener + 1) != "timeout":
        advice = f'write `Decimal.parse("{site.shown(at - 1, at - 1)}")`, which gives an Option'
        return Advice("there are no decimal literals", advice, "Decimal")
    if kind == "DURATION":
        advice = "a duration stands only in `concurrent(timeout: 250ms)`; elsewhere, count milliseconds in an int"
        return Advice("a duration is not a value", advice, sections.CONCURRENCY)
    if "DURATION" in site.expected:
        advice = "write a whole number and `ms`, `s` or `m`: `concurrent(timeout: 2500ms)`"
        return Advice("a timeout must be a duration literal", advice, sections.CONCURRENCY)
    if kind == "." and site.kind(at + 1) == "INT" and site.touches(at + 1):
        advice = f"write `0.{site.shown(at + 1, at + 1)}`"
        return Advice("a float has digits before its point", advice, "", "add the `0`", (site.before(at, "0"),))
    if site.kind(at - 1) == "." and site.kind(at - 2) == "INT" and site.touches(at - 1):
        advice = f"write `{site.shown(at - 2, at - 2)}.0`"
        return Advice("a float has digits after its point", advice, "", "add the `0`", (site.after(at - 1, "0"),))
    if kind not in ("NAME", "_") or site.kind(at - 1) not in ("INT", "FLOAT") or not site.touches(at):
        return None
    found = _NUMBER.match(site.source.text, site[at - 1].lo)
    if not found or found.end() <= site.token.lo:
        advice = "a name cannot start with a digit; to multiply, write `2 * x`; a timeout is whole, as in `2500ms`"
        return Advice("a number cannot run into a name", advice)
    written = _plain_number(found)
    what = (
        "base prefix" if found["based"] else "exponent" if found["exponent"] else "suffix" if found["suffix"] else "`_`"
    )
    advice = (
        f"write `{written}`" if len(written) < 60 else "write the digits out, or use a power such as `10.0 ** 100.0`"
    )
    edits = (Edit(*found.span(), written),) if len(written) < 60 else ()
    return Advice(f"numbers are plain decimals, with no {what}", advice, sections.BINDINGS, advice, edits)


def _plain_number(found: re.Match[str]) -> str:
    from decimal import Decimal

    if found["based"]:
        digits = found["based"].replace("_", "")
        return str(int(digits, 0)) if len(digits) > 2 else "0"
    digits = format(Decimal(found["plain"].replace("_", "") + (found["exponent"] or "")), "f")
    is_float = found["exponent"] or (found["suffix"] or "i")[0] in "fFdD"
    return digits + ".0" if is_float and "." not in digits else digits


def interpolation(site: Site) -> Advice | None:
    at, opener, kind = site.at, site.opener, site.token.kind
    if not site.within("interpolation") or site.kind(at + 1) == ":":
        return None
    closer = site.last[opener]
    if at == opener + 1 and (at == closer or kind == ":"):
        advice = f'put the value between the braces, `"{{name}}"`, since there is no `format`; {_LITERAL_BRACES}'
        string = next(
            (place for place in range(opener, max(opener - 200, -1), -1) if site.kind(place) == "STR_OPEN"), at
        )
        covers = site[site.last[string]].hi
        return Advice("expected an expression in this interpolation", advice, sections.STRINGS, covers=covers)
    is_key = kind == ":" and site.first[at - 1] == opener + 1 and site.kind(at + 1) != "."
    if (is_key and (site.kind(opener + 1) == "STR_OPEN" or not site.touches(at + 1))) or kind == ",":
        escapes = tuple(
            site.before(place, "\\")
            for place in range(opener, min(closer + 1, opener + 2000))
            if site.text(place) in ("{", "}")
        )
        is_certain = site.kind(opener + 1) in ("STR_OPEN", "INT")
        return Advice(
            "`{` starts an interpolation, and this is no expression",
            _LITERAL_BRACES,
            sections.STRINGS,
            "escape the braces",
            escapes if is_certain else (),
        )
    if kind not in (":", "!", "=") or (kind == "=" and at + 1 != closer) or not site.within("after-value"):
        return None
    if kind == ":" and any(site.kind(place) == "?" for place in site.backward(at)):
        return None
    specifier = site.written(at, closer - 1)
    message = "an interpolation takes no format specifier"
    if specifier in (":?", "!r", "!s", ":d", ":s", "="):
        edit = site.replace(at, closer - 1, "")
        return Advice(message, "every value can be shown as it is", sections.STRINGS, "remove the specifier", (edit,))
    if places := re.search(r"\.(\d)(?!\d)", specifier):
        scale = f"{10 ** int(places[1])}.0"
        rounded = f"Math.round({site.shown(opener + 1, at - 1, 'x')} * {scale}) / {scale}"
        advice = f"round first: `{rounded}`; that prints no trailing zeros, which the recipe `fixed` adds"
        return Advice(message, advice, sections.FIXED_DECIMALS)
    if width := re.fullmatch(r":(?:.?[<>^])?(0?)([1-9]\d?)[ds]?", specifier):
        filling = f'[for _ in text.scalars().length..<{width[2]} => "{width[1] or " "}"].join("")'
        padded = f"text + {filling}" if "<" in specifier else f"{filling} + text"
        return Advice(message, f"make it a string, and pad that: `{padded}`", sections.PADDING)
    advice = (
        "build the text with a function of your own: the recipes have fixed decimals, grouped digits and number bases"
    )
    return Advice(message, advice, sections.FIXED_DECIMALS)


def trailing_comprehension(site: Site) -> Advice | None:
    at, opener = site.at, site.opener
    is_map = site.token.kind == ":" and site.within("block body")
    clause = site.find(at, "for", ",") if is_map else at
    if clause is None or site.kind(clause) != "for" or not site.is_closed(opener) or not site.ends_operand(clause - 1):
        return None
    if site.find(clause, "in") is None or site.find(clause, "{") is not None or site.within("body"):
        return None
    closer = site.last[opener]
    first = site.expression_start(clause) if site.within("arguments") else opener + 1
    prefix = ""
    if site.text(opener) == "{" and not site.within("set map"):
        prefix = "map " if site.find(first, ":", "for") is not None else "set "
    left, right = (f"{prefix or site.text(opener - 1) + ' '}{{ ", " }") if site.text(opener) == "{" else ("[", "]")
    last = closer - 1
    shown = f"{left}{site.shown(clause, last, 'for x in xs')} => {site.shown(first, clause - 1)}{right}"
    moved = f" => {site.written(first, clause - 1)}"
    is_generator = site.kind(opener) == "("
    edits = [Edit(site[first].lo, site[clause].lo, "[" * is_generator), site.after(last, moved + "]" * is_generator)]
    if prefix:
        edits[0] = Edit(site[opener].lo, site[clause].lo, prefix + "{ ")
    message = "a comprehension starts with its `for`"
    return Advice(message, f"write `{shown}`", sections.COLLECTIONS, "put the clauses first", tuple(edits))


def braces_as_collection(site: Site) -> Advice | None:
    """`{ "k": 1 }`, `{ 1, 2 }`, `{ a, b }`, `Pos { x, y }`, `{ ...r, a: 1 }`."""
    kind = site.token.kind
    is_head = kind == "{" and site.kind(site.at - 1) == "NAME" and site.within("after-value")
    opener = site.at if is_head else site.opener
    if site.text(opener) != "{" or not site.is_closed(opener) or site[opener].in_pattern:
        return None
    if not (is_head or site.within("block fields")):
        return None
    items = site.items(opener)
    if not items or not (is_head or kind in (",", "}", ":", "...")):
        return None
    if kind == "...":
        return _spread(site, opener, items)
    bare = [first for first, last in items if first == last and site.kind(first) == "NAME"]
    named = [first for first, _ in items if site.kind(first) in FIELD_NAMES and site.text(first + 1) in (":", "=")]
    spreads = [first for first, _ in items if site.kind(first) == "..."]
    if len(bare) + len(named) + len(spreads) == len(items) and (not is_head or site.text(opener - 1)[0].isupper()):
        equals = [Edit(site[first].hi, site[first + 1].hi, ":") for first in named if site.text(first + 1) == "="]
        if bare:
            name = site.text(bare[0])
            edits = tuple(site.after(first, f": {site.text(first)}") for first in bare)
            advice = f"write each field with its value: `{{ {name}: {name} }}`"
            advice += "; a set is `set { a, b }`" if not (named or is_head) else ""
            return Advice("there is no field shorthand", advice, sections.DATA, f"write `{name}: {name}`", edits)
        if equals:
            return Advice(
                "a field's value follows a colon", "write `Point { x: 1 }`", sections.DATA, "use `:`", tuple(equals)
            )
    if is_head:
        if not site.text(opener - 1)[0].isupper() or site.find(opener + 1, "=> -> in") is not None:
            return None
        return Advice(
            "a construction names its fields", f"write `{site.text(opener - 1)} {{ x: 1, y: 2 }}`", sections.DATA
        )
    is_key = kind == ":" and site.kind(site.at + 1) not in (":", "=") and site.find(opener + 1, ": ?") == site.at
    if is_key and site.within("block") and site.kind(opener + 1) == "[":
        advice = "write `map { key: value }`: a map's key is any expression, with no brackets around it"
        return Advice("a record has no computed fields", advice, sections.COLLECTIONS)
    if is_key and site.within("block"):
        advice = 'write `map { "key": value }`; a record has bare field names, `{ key: value }`'
        return Advice(
            "braces alone make a record, not a map",
            advice,
            sections.COLLECTIONS,
            "add `map`",
            (site.before(opener, "map "),),
            covers=site[site.at].hi,
        )
    if (
        kind == ","
        and site.within("block")
        and site.start == opener + 1
        and site.kind(site.start) not in ("return", "let")
        and site.find(site.at, "= :") is None
    ):
        line = site.source.line_start(site.source.line_number(site[opener].lo))
        if _ARRAY_DECLARED.search(site.source.text, max(line, site[opener].lo - 200), site[opener].lo):
            edits = (site.replace(opener, opener, "["), site.replace(site.last[opener], site.last[opener], "]"))
            return Advice("an array stands in brackets", "write `[1, 2]`", sections.COLLECTIONS, "use `[ ]`", edits)
        advice = "write `set { 1, 2 }`, or `[1, 2]` for an array"
        return Advice(
            "braces alone do not make a set", advice, sections.COLLECTIONS, "add `set`", (site.before(opener, "set "),)
        )
    return None


def _spread(site: Site, opener: int, items: list[tuple[int, int]]) -> Advice:
    first, last = items[0]
    if first != site.at:
        advice = "write it before the fields, which override it: `Name { ...base, x: 1 }`"
        return Advice("a construction takes one spread, and it comes first", advice, sections.DATA)
    base = site.shown(first + 1, last, "base")
    advice = f"update with `{base} {{ x: 1 }}`, or for a declared record, `Name {{ ...{base}, x: 1 }}`"
    edits: tuple[Edit, ...] = ()
    if len(items) > 1 and site.operand_end(first + 1) == last and site.kind(items[1][0] + 1) == ":":
        edits = (Edit(site[opener].lo, site[items[1][0]].lo, f"{site.written(first + 1, last)} {{ "),)
    return Advice("a record literal has no spread", advice, sections.DATA, "write an update", edits)


def brackets_as_collection(site: Site) -> Advice | None:
    """Slices, `["k": 1]`, `grid[i, j]` and `[]int{1, 2}`."""
    at, opener, kind = site.at, site.opener, site.token.kind
    if kind == "NAME" and site.text(at - 1) == "]" and site.touches(at) and site.within("after-value"):
        advice = 'write `[1, 2]` or `map { "k": 1 }`; a type goes on the binding: `let mut xs: Array<int> = []`'
        return Advice("a collection literal does not name its type", advice, sections.COLLECTIONS)
    if not site.is_closed(opener) or site.kind(at + 1) == "=":
        return None
    closer = site.last[opener]
    if (
        site.within("array")
        and site.kind(opener + 1) != "COMP_FOR"
        and kind == ":"
        and site.kind(at + 1) != ":"
        and site.kind(at - 1) != ":"
    ):
        edits = (site.replace(opener, opener, "map { "), site.replace(closer, closer, " }"))
        edits_or_empty = (site.replace(opener, closer, "map {}"),) if closer == opener + 2 else edits
        return Advice(
            "brackets make an array, not a map",
            'write `map { "key": value }`',
            sections.COLLECTIONS,
            "use `map { }`",
            edits_or_empty,
        )
    if not site.within("index") or site.token.in_pattern:
        return None
    if kind == ",":
        return Advice("an index is one int", "index twice: `grid[row][column]`", sections.COLLECTIONS)
    is_open_range = kind in ("..", "..<", "...") or site.kind(at - 1) in ("..", "..<")
    if kind != ":" and not is_open_range:
        return None
    advice = _slice_advice(site)
    if site.find(at + 1, ":") is not None:
        advice = "there are no steps: write `[for i in xs.length - 1..0 by -1 => xs[i]]`, or `reverse()` a copy"
        advice += '; for a string, work on `s.scalars()` and `join("")` the result'
    elif kind == ":" and at + 1 < closer and "-" not in (site.kind(opener + 1), site.kind(at + 1)):
        start = site.written(opener + 1, at - 1) or "0"
        parts = (site.replace(opener, at, f".slice({start}, "), site.replace(closer, closer, ")"))
        return Advice("there is no slice syntax", advice, sections.COLLECTIONS, "call `slice`", parts)
    return Advice("there is no slice syntax", advice, sections.COLLECTIONS)


def _slice_advice(site: Site) -> str:
    opener = site.opener
    closer, mark = site.last[opener], site.find(opener + 1, ": .. ..< ...") or site.at
    start = site.operand_start(opener - 1)
    sliced = "xs" if start is None else site.shown(start, opener - 1, "xs")
    length = f"{sliced}.length"

    def bound(first: int, last: int, otherwise: str) -> str:
        is_from_end = site.kind(first) == "-"
        return f"{length} - {site.shown(first + 1, last)}" if is_from_end else site.shown(first, last, otherwise)

    call = f"{sliced}.slice({bound(opener + 1, mark - 1, '0')}, {bound(mark + 1, closer - 1, length)})"
    on_strings = f"; a string's length is `{sliced}.scalars().length`" if length in call else ""
    return f"call `{call}`, which stops before its end{on_strings}"


def repeated_element(site: Site) -> Advice:
    """`[0; n]`."""
    at, opener, message = site.at, site.opener, "`;` cannot stand in brackets"
    closer = site.last[opener]
    if not site.within("array") or not site.is_closed(opener) or len(site.items(opener)) != 2:
        return Advice(message, "separate elements with `,`; to repeat a value, `[for _ in 0..<n => 0]`")
    repeated = f"[for _ in 0..<{site.shown(at + 1, closer - 1, 'n')} => {site.shown(opener + 1, at - 1, '0')}]"
    edits: tuple[Edit, ...] = ()
    # Without the macro, this may be the type `[int; 3]`, or a slip for `[1, 2]`.
    if site.text(opener - 1) == "!" or site.text(opener + 1) in ("0", "0.0", "false", "true", "None"):
        edits = (
            site.after(opener, f"for _ in 0..<{site.written(at + 1, closer - 1)} => "),
            site.replace(at, closer - 1, ""),
        )
    advice = f"to repeat a value, write `{repeated}`; separate elements with `,`"
    return Advice(message, advice, sections.COLLECTIONS, "use a comprehension", edits)


def open_range(site: Site) -> Advice | None:
    at = site.at
    if site.kind(at - 1) in ("..", "..<") and site.token.kind != "=":
        advice = "write both bounds, as in `0..<n`; in a pattern, use a guard: `case n if n >= 10`"
        return Advice("this range has no upper bound", advice, sections.CONTROL, span=site.span(at - 1, at - 1))
    if site.token.kind == ".." and site.within("fields"):
        advice = "a spread has three dots and comes first: `Name { ...base, x: 1 }`"
        return Advice("`..` does not spread a record", advice, sections.DATA)
    if site.token.kind in ("..", "..<") and "INT" in site.expected:
        advice = "write both bounds, as in `0..<n`; a spread has three dots, `[...xs]`"
        return Advice("this range has no lower bound", advice, sections.CONTROL)
    return None


def tuples(site: Site) -> Advice | None:
    at, message = site.at, "Topaz has no tuples"
    if site.expected == {"->"} and site.kind(at - 1) == ")":
        comma = site.find(site.first[at - 1] + 1, ",")
        if comma is not None and site.text(at) != "=>":
            advice = "use a record type, `{ low: int, high: int }`, whose values are `{ low: 1, high: 2 }`"
            return Advice(message, advice, sections.DATA, span=site.span(comma, comma))
    if site.token.kind != "," or site.token.text != ",":
        return None
    is_group = site.within("group")
    if not is_group and not site.within("file body block"):
        return None
    if site.kind(site.start) in ("if", "while") and not is_group:
        covers = site[site.find(at, "{") or site.expression_end(site.end + 1, "{") + 1].hi
        if site.text(at + 1) in ("ok", "err"):
            advice = (
                "test the Option or Result itself: `if let Some(v) = m.get(key) { ... }`, `if let Ok(v) = f() { ... }`"
            )
            return Advice(message, advice, sections.FAILURE, covers=covers)
        return Advice(
            "a header takes one condition",
            "join conditions with `&&`; nest one `if let` in another",
            sections.CONTROL,
            covers=covers,
        )
    if site.kind(site.start) == "IMPORT":
        return Advice("an import names one module", "write an `import` line for each", sections.MODULES)
    if site.kind(site.start) == "match" and is_group:
        advice = "match on a record, `match ({ a: a, b: b }) { case { a: 0, b } => ... }`, or an array, `match [a, b]`"
    elif site.kind(at + 1) == "*":
        advice = "take an array apart with a pattern that may fail: `if let [first, ..rest] = xs { ... }`"
    elif site.token.in_pattern or site.kind(site.start) == "case":
        advice = "use a record and destructure it, `let { low, high } = bounds`, or declare one name at a time"
    elif not is_group and site.kind(site.start) in ("let", "const"):
        return Advice(
            "`let` declares one name",
            "write a `let` for each; to group values, use a record: `{ a: 1, b: 2 }`",
            sections.BINDINGS,
        )
    elif not is_group and site.find(at, "=") is not None:
        advice = "assign one name at a time (to swap: `let held = a`, `a = b`, `b = held`); group values in a record"
        advice += ", and a failure as a `Result`" if site.text(at + 1) in ("err", "ok") else ""
    elif not is_group and site.ends_statement(at + 1):
        return Advice(
            "statements are not separated by commas",
            "remove the `,`",
            "",
            "remove the `,`",
            (site.replace(at, at, ""),),
        )
    else:
        advice = "use a record, `{ low: 1, high: 2 }`, and read it with `.low` or `let { low, high } = ...`"
    return Advice(message, advice, sections.DATA)
