"""Unbalanced brackets, and the plain report for a token that no habit explains."""

from topaz.compiler.syntax.mistakes.site import Advice, Site
from topaz.compiler.syntax.tokens import CLOSERS, KEYWORDS, words
from topaz.diagnostics.spelling import nearest

_CLOSER = {"(": ")", "[": "]", "{": "}"}
_STATEMENT_STARTS = words(
    "NAME let const function return if while for match type break continue defer case INT STR_OPEN"
)
_STATEMENT_WORDS = (*KEYWORDS, "record", "enum", "newtype", "protocol", "import", "export")
_AFTER_ANY_VALUE = words("in ( > = => :")
_WORTH_NAMING = ("case", "function", "in", "ARM_ARROW", "=>", "->", "=", ":", ",", "(", "{", ">", ")", "]", "}")


def unbalanced(site: Site) -> Advice | None:
    at, opener, token = site.at, site.opener, site.token
    if token.kind in CLOSERS and not token.closes and opener not in site.unclosed:
        message = f"this `{token.text}` closes nothing"
        return Advice(message, "remove it, or add the bracket that it was meant to close")
    if opener not in site.unclosed:
        return None
    closer = _CLOSER[site.text(opener)]
    place = site.span(opener, opener)
    line = site.source.line_number(place[0])
    if token.kind in CLOSERS and not token.closes:
        message = f"expected `{closer}` to close the `{site.text(opener)}` on line {line}, found `{token.text}`"
        return Advice(message, "close the brackets in the opposite order to their opening", opener=place)
    is_body = token.kind == "{" and site.kind(site.start) in ("if", "while", "for", "match", "function")
    if not (token.kind == "EOF" or token.line_break >= 0 or token.closes or is_body):
        return None
    message = f"the `{site.text(opener)}` on line {line} is never closed"
    is_certain = closer != "}" and closer in site.expected and site.source.line_number(site[at - 1].lo) == line
    edits = (site.after(at - 1, closer),) if is_certain else ()
    return Advice(message, f"add the missing `{closer}`", "", f"add `{closer}`", edits, opener=place)


def _described(site: Site) -> str:
    token = site.token
    names = {"EOF": "the end of the file", "STR_OPEN": "a string", "INTERP_CLOSE": "the end of the interpolation"}
    if token.text == "\n":
        return "the end of the line"
    return names.get(token.kind) or f"`{site.shown(site.at, site.at)}`"


def plain(site: Site) -> Advice:
    at, found, expected = site.at, _described(site), site.expected
    if (
        at == site.start + 1
        and site.kind(site.start) == "NAME"
        and (word := nearest(site.text(site.start), _STATEMENT_WORDS))
    ):
        return Advice(
            f"`{site.shown(site.start, site.start)}` does not start a statement",
            f"did you mean `{word}`?",
            span=site.span(site.start, site.start),
        )
    if site.token.kind == "else" and site.kind(site.start) in ("for", "while"):
        advice = "set a flag before `break` and test it afterwards, or `return` from inside the loop"
        return Advice("a loop has no `else`", advice)
    if site.token.kind == "else":
        return Advice("this `else` follows no `if`", "it comes directly after the `}` of an `if`, with no `;` between")
    if "SEP" in expected and "INT" not in expected and site.token.kind in _STATEMENT_STARTS:
        advice = (
            "put each statement on its own line, or `;` between them; within one expression, an operator is missing"
        )
        return Advice(f"expected a separator before {found}", advice)
    advice = ""
    if site.within("wants-value"):
        wanted = "a statement" if "return" in expected and "SEP" in expected else "an expression"
        if site.token.line_break >= 0 or site.token.kind == "EOF":
            advice = f"`{site.shown(at - 1, at - 1)}` carries the expression on to the next line" if at else ""
    elif site.within("wants-type"):
        wanted, advice = "a type", "such as `int`, `Array<string>`, `{ x: int }` or `(int) -> bool`"
    elif "_" in expected:
        wanted, advice = "a pattern", "such as a name, `_`, a literal, `Some(x)`, `[first, ..rest]` or `{ x, y }`"
    elif site.within("wants-name"):
        wanted = "a name"
    else:
        kinds = [kind for kind in _WORTH_NAMING if kind in expected]
        if site.within("after-value"):
            kinds = [kind for kind in kinds if kind not in _AFTER_ANY_VALUE or (kind == ":" and site.within("map"))]
        choices = ["`=>`" if kind == "ARM_ARROW" else f"`{kind}`" for kind in kinds]
        if site.within("after-value"):
            choices.append("an operator")
        if "SEP" in expected:
            choices.append("the end of the statement")
        wanted = (
            " or ".join([", ".join(choices[:-1]), choices[-1]] if len(choices) > 1 else choices) or "something else"
        )
    if site.within("interpolation"):
        advice = "`{` in a string starts an interpolation; write `\\{` and `\\}` for literal braces"
    elif site.within("tasks"):
        advice = "each arm of `concurrent` is `name: expression`, on its own line, with no commas"
    elif site.kind(site.start) == "IMPORT":
        advice = "write `import folder.module`, `import folder.module as m` or `import folder.module { a, b }`"
    elif site.kind(site.opener + 1) == "COMP_FOR":
        advice = "a comprehension is `[for x in xs if x > 0 => x * 2]`; in `set { }` and `map { }` it stays on one line"
    elif site.kind(site.opener - 1) in ("SET", "MAP") and site.kind(site.start) in ("for", "if", "while", "match"):
        word = site.text(site.opener - 1)
        advice = f"`{word} {{` always starts a literal; write a variable of that name as `({word})`"
    elif site.within("wants-body") and site.kind(site.start) in ("if", "while", "for", "function"):
        advice = "the body stands in braces, with its `{` on the line of the header: `if c { ... }`"
    return Advice(f"expected {wanted}, found {found}", advice)
