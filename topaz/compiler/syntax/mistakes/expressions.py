"""Conditional expressions, negation, lambdas and macros in the manner of other languages."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.site import Advice, Site
from topaz.compiler.syntax.tokens import ASSIGNMENTS, words
from topaz.diagnostics import Edit

_LOOSER_THAN_NOT = ("and", "or", "&&", "||", "{", ":", "=>", "if", "else", "for")
_MACROS = {
    "panic": 'return `Err("...")`, or stop with `assert(false, "...")`',
    "unreachable": 'stop with `assert(false, "...")`',
    "dbg": 'write `print("{x}")`: interpolation shows any value',
    "todo": 'stop with `assert(false, "...")`',
    "matches": "write `match value { case Some(_) => true; case _ => false }`",
    "write": 'build a string by interpolation: `"{x}"`',
}
_COMPARING_MACROS = {"assert_eq": "==", "assert_ne": "!="}
_PLACEHOLDER = re.compile(r"\{(?::#?\?)?\}")
_VALUE_STARTS = words("NAME INT FLOAT STR_OPEN true false null")


def _choice(site: Site, test: tuple[int, int], then: tuple[int, int], otherwise: tuple[int, int]) -> str:
    return f"if {site.shown(*test, 'c')} {{ {site.shown(*then)} }} else {{ {site.shown(*otherwise)} }}"


def _ternary_marks(site: Site) -> tuple[int, int] | None:
    at = site.at
    if site.token.kind == "?" and site.text(at - 1) == "\n" and site.kind(site.end + 1) == ":":
        return at, site.end + 1
    nearby = (place for place in site.backward(at) if site.kind(place) in ("?", "SEP", ",", ":", "=>", "="))
    mark = next(nearby, None)
    if mark is None or site.kind(mark) != "?" or not (mark == at - 1 or site.token.kind == ":"):
        return None
    depth = 1
    for place in site.onward(mark + 1):
        if site.kind(place) in ("SEP", ","):
            break
        # A `?` that touches its operand passes a failure on, and waits for no `:`.
        depth += {"?": not site.touches(place), ":": -1}.get(site.kind(place), 0)
        if not depth:
            return (mark, place) if place > mark + 1 else None
    return None


def ternary(site: Site) -> Advice | None:
    marks = _ternary_marks(site)
    if marks is None:
        return None
    mark, colon = marks
    test_end, then_end = (place - 1 - (site.kind(place - 1) == "SEP") for place in marks)
    first, last = site.expression_start(test_end + 1), site.expression_end(colon + 1)
    advice = f"`if` is an expression: `{_choice(site, (first, test_end), (mark + 1, then_end), (colon + 1, last))}`"
    edits = (
        site.before(first, "if "),
        Edit(site[test_end].hi, site[mark + 1].lo, " { "),
        Edit(site[then_end].hi, site[colon + 1].lo, " } else { "),
        site.after(last, " }"),
    )
    is_certain = last > colon and site.kind(first) not in ("if", "match") and first <= test_end
    message = "Topaz has no `? :` operator"
    return Advice(message, advice, sections.CONTROL, "use `if`", edits if is_certain else (), covers=site[colon].hi)


def trailing_if(site: Site) -> Advice | None:
    """`a if c else b`."""
    at = site.at
    if site.token.kind != "if" or not site.within("after-value") or site.token.line_break >= 0:
        return None
    other = site.find(at, "else", ", {")
    message = "`if` comes before what it chooses"
    if other is None:
        return None if site.find(at, "{") is not None else Advice(message, "write `if c { ... }`", sections.CONTROL)
    first, last = site.expression_start(at), site.expression_end(other + 1, "for")
    advice = f"write `{_choice(site, (at + 1, other - 1), (first, at - 1), (other + 1, last))}`"
    edits = (
        Edit(site[first].lo, site[at].lo, ""),
        site.replace(other, other, f"{{ {site.written(first, at - 1)} }} else {{"),
        site.after(last, " }"),
    )
    return Advice(message, advice, sections.CONTROL, "put `if` first", edits if last > other else ())


def word_not(site: Site) -> Advice | None:
    at = site.at
    if site.text(at) in ("not", "!") and site.kind(at + 1) == "in":
        first = site.operand_start(at - 1)
        last = site.expression_end(at + 2, *_LOOSER_THAN_NOT)
        is_certain = first is not None and site.kind(first - 1) not in ("+", "-", "*", "/", "%") and last > at + 1
        edits = (site.before(first or 0, "!("), Edit(site[at].lo, site[at + 1].lo, ""), site.after(last, ")"))
        shown = (
            f"{site.shown(first or 0, at - 1, 'x')} in {site.shown(at + 2, last, 'xs')}" if is_certain else "x in xs"
        )
        return Advice(
            f"there is no `{site.written(at, at + 1)}`",
            f"write `!({shown})`",
            sections.OPERATORS,
            "use `!`",
            edits if is_certain else (),
        )
    if site.text(at - 1) != "not" or site.token.kind not in _VALUE_STARTS:
        return None
    last = site.expression_end(at, *_LOOSER_THAN_NOT)
    word = site[at - 1].lo, site.token.lo
    is_simple = site.operand_end(at) == last
    negation = (Edit(*word, "!"),) if is_simple else (Edit(*word, "!("), site.after(last, ")"))
    operand = site.shown(at, last, "x") if is_simple else f"({site.shown(at, last)})"
    advice = f"write `!{operand}`; only a bool can be negated"
    return Advice("there is no `not`", advice, sections.OPERATORS, "use `!`", negation, site.span(at - 1, at - 1))


def lambdas(site: Site) -> Advice | None:
    at, kind = site.at, site.token.kind
    if site.text(at - 1) == "lambda" and (colon := site.find(at, ":")) is not None:
        return _lambda(site, "there is no `lambda`", at - 1, (at, colon - 1), colon)
    if kind == "|" and (site.within("wants-value") or site.text(at - 1) == "move"):
        bar = site.find(at + 1, "|")
        if bar is not None:
            body = site.find(bar + 1, "{") if site.kind(bar + 1) == "->" else None
            return _lambda(
                site,
                "a lambda has no bars",
                at - (site.text(at - 1) == "move"),
                (at + 1, bar - 1),
                body - 1 if body else bar,
            )
    word = at - 1 if kind == "(" and site.kind(at - 1) == "function" else at
    foreign = site.opener - 1 if site.text(site.opener - 1) in ("func", "fn", "fun") else site.first[at - 1] - 1
    word = foreign if site.text(foreign) in ("func", "fn", "fun") and foreign != site.start else word
    opener = word + 1 + (kind == "function" and site.kind(word + 1) == "NAME" and site.within("arguments"))
    if site.text(word) in ("function", "func", "fn", "fun") and site.text(opener) == "(" and site.is_closed(opener):
        body = site.find(opener, "{")
        if body is not None and not site.within("wants-type"):
            return _lambda(
                site, f"a lambda has no `{site.text(word)}`", word, (opener + 1, site.last[opener] - 1), body - 1
            )
    return _typed_lambda(site) or _trailing_lambda(site)


def _lambda(site: Site, message: str, first: int, parameters: tuple[int, int], last: int) -> Advice:
    written = site.written(*parameters)
    head = written if parameters[0] == parameters[1] else f"({written})"
    shown = head if len(head) < 40 and head.isprintable() else "(a, b)"
    edit = site.replace(first, last, f"{head} =>")
    return Advice(message, f"write `{shown} => ...`", sections.FUNCTIONS, "use `=>`", (edit,), site.span(first, first))


def _typed_lambda(site: Site) -> Advice | None:
    """`(a: int): int => ...` and `(a, b) -> ...`, whose parameters were read as a value in parentheses."""
    opener = site.opener if site.within("group") else site.first[site.at - 1]
    if (
        site.kind(opener) != "("
        or not site.is_closed(opener)
        or site.role_of(opener) != "group"
        or site[opener].in_pattern
    ):
        return None
    after = site.last[opener] + 1
    if site.kind(after) not in (":", "->") or site.within("after-type") or site.kind(opener - 1) in (":", "?"):
        return None
    arrow = site.find(after, "=> {", ",")
    if arrow is not None and arrow > after + 1:
        edit = Edit(site[after - 1].hi, site[arrow].lo, " " if site.text(arrow) == "=>" else " => ")
        advice = "leave it out: `(a: int, b: int) => a + b`; a named `function` can have one"
        return Advice(
            "a lambda has no result type",
            advice,
            sections.FUNCTIONS,
            "remove the result type",
            (edit,),
            site.span(after, after),
        )
    if site.kind(after) == ":":
        return None
    edit = site.replace(after, after, "=>")
    return Advice(
        "a lambda has a fat arrow",
        "write `(a, b) => ...`",
        sections.FUNCTIONS,
        "use `=>`",
        (edit,),
        site.span(after, after),
    )


def _trailing_lambda(site: Site) -> Advice | None:
    """`xs.map { x -> x * 2 }` and `xs.map { it * 2 }`."""
    at = site.at
    callee = site.first[at - 1] - 1 if site.kind(at - 1) == ")" else at - 1
    if site.token.kind != "{" or site.kind(callee - 1) not in (".", "?.") or not site.is_closed(at):
        return None
    closer = site.last[at]
    message = "there are no trailing lambdas"
    if site.text(callee) in ("let", "also", "apply", "run"):
        advice = f"there is no `{site.text(callee)}` either: use an Option with `if let Some(v) = found {{ ... }}`"
        return Advice(message, advice, sections.FAILURE)
    advice = f"pass the lambda as an argument: `.{site.text(callee)}(x => x * 2)`"
    arrow = site.find(at + 1, "-> in =>")
    inside = range(at + 1, min(closer, at + 600))
    if (
        arrow is not None
        and all(site.kind(place) in ("NAME", ",") for place in range(at + 1, arrow))
        and site.text(at + 1) != "it"
    ):
        names, body = site.written(at + 1, arrow - 1), site[arrow].hi
    elif any(site.text(place) == "it" for place in inside):
        names, body = "it", site[at].hi
    else:
        return Advice(message, advice, sections.FUNCTIONS)
    opening = "(" if callee == at - 1 else ", " if site.kind(at - 2) != "(" else ""
    start = site[at - 1].hi if callee == at - 1 else site[at - 1].lo
    head = f"({names})" if "," in names else names
    edits = (Edit(start, body, f"{opening}{head} => {{"), site.after(closer, ")"))
    return Advice(message, advice, sections.FUNCTIONS, "pass a lambda", edits)


def macro(site: Site) -> Advice | None:
    at = site.at
    if site.token.kind != "!" or not site.touches(at) or site.kind(at - 1) != "NAME" or not site.is_closed(at + 1):
        return None
    name, closer = site.text(at - 1), site.last[at + 1]
    message, covers = "Topaz has no macros", site[closer].hi
    if name == "vec":
        return Advice(
            message, "write `[1, 2, 3]`", sections.COLLECTIONS, "remove `vec!`", (site.replace(at - 1, at, ""),)
        )
    if name in _COMPARING_MACROS:
        return _comparing_macro(site, _COMPARING_MACROS[name])._replace(covers=covers)
    if name not in ("println", "print", "eprintln", "format"):
        edits = (site.replace(at, at, ""),) if name == "assert" else ()
        return Advice(
            message, _MACROS.get(name, "call a function, without the `!`"), "", "remove the `!`", edits, covers=covers
        )
    items = site.items(at + 1)
    advice = 'write `"{a} and {b}"`' if name == "format" else 'write `print("{a} and {b}")`'
    template = site.written(*items[0]) if items else '""'
    values = [site.written(*item) for item in items[1:]]
    if len(_PLACEHOLDER.findall(template)) != len(values) or not template.startswith('"') or "\n" in "".join(values):
        return Advice(message, f"{advice}; there are no format specifiers", sections.STRINGS, covers=covers)
    filled = _PLACEHOLDER.sub(lambda _: f"{{{values.pop(0)}}}", template)
    edit = site.replace(at - 1, closer, filled if name == "format" else f"print({filled})")
    return Advice(message, advice, sections.STRINGS, "interpolate the values", (edit,), covers=covers)


def _comparing_macro(site: Site, operator: str) -> Advice:
    at, sides = site.at, site.items(site.at + 1)
    edits: tuple[Edit, ...] = ()
    # Anything but an operand might bind more loosely than the comparison.
    if len(sides) == 2 and all(site.operand_end(first) == last for first, last in sides):
        comma = sides[0][1] + 1
        edits = (site.replace(at - 1, at, "assert"), site.replace(comma, comma, f" {operator}"))
    return Advice("Topaz has no macros", f"write `assert(a {operator} b)`", "", "call `assert`", edits)


def print_option(site: Site) -> Advice | None:
    """`print(x, end="")`, where mending the `=` would only lead to the next mistake."""
    if site.token.kind != "=" or site.text(site.opener - 1) != "print" or not site.within("arguments"):
        return None
    if site.text(site.at - 1) not in ("end", "sep", "file", "flush"):
        return None
    advice = '`print` takes one string and always ends the line: build the line first, as in `print(parts.join(" "))`'
    return Advice(f"`print` has no `{site.text(site.at - 1)}` option", advice, span=site.span(site.at - 1, site.at))


def misplaced_statement(site: Site) -> Advice | None:
    """An assignment, `let` or `return` where a value must stand."""
    at, kind = site.at, site.token.kind
    if site.text(at - 1) == "assert" and site.starts_statement(at - 1) and kind in _VALUE_STARTS:
        edits = (Edit(site[at - 1].hi, site.token.lo, "("), site.after(site.end - 1, ")"))
        return Advice(
            "`assert` is a function", 'write `assert(condition, "message")`', sections.FAILURE, "add parentheses", edits
        )
    if (
        kind in ("return", "break", "continue", "let", "while")
        and site.within("wants-value")
        and site.token.line_break < 0
    ):
        advice = "use `if`, `if let` or `match`: `let v = match found { case Some(v) => v; case None => return 0 }`"
        return Advice(f"`{kind}` is a statement, and has no value", advice, sections.CONTROL)
    if kind == "else" and site.kind(site.start) == "let":
        advice = "write `let v = match found { case Some(v) => v; case None => return 0 }`"
        return Advice("there is no `let ... else`", advice, sections.CONTROL)
    if kind not in ASSIGNMENTS or not site.within("after-value") or site.token.line_break >= 0:
        return None
    in_header = site.within("wants-body") or site.kind(site.opener - 1) in ("if", "while")
    if kind == "=" and in_header:
        return Advice(
            "`=` assigns, and is not a test",
            "to compare, write `==`",
            sections.OPERATORS,
            "write `==`",
            (site.replace(at, at, "=="),),
        )
    if site.opener in site.unclosed:
        return None
    return Advice(
        "an assignment is a statement, and has no value",
        "write each assignment as a statement of its own; to compare, `==`",
        sections.OPERATORS,
    )
