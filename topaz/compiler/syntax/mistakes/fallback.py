"""Unbalanced brackets, and the plain report for a token that no habit explains."""

from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.tokens import CLOSERS, KEYWORDS, words
from topaz.diagnostics.spelling import nearest

_CLOSER = {"(": ")", "[": "]", "{": "}"}
_STATEMENT_STARTS = words(
    "NAME let const function return if while for match type break continue defer case INT STR_OPEN"
)
_STATEMENT_WORDS = (*KEYWORDS, "record", "enum", "newtype", "protocol", "import", "export")
_AFTER_ANY_VALUE = words("in ( > = => :")
_WORTH_NAMING = ("case", "function", "in", "ARM_ARROW", "=>", "->", "=", ":", ",", "(", "{", ">", ")", "]", "}")


def unbalanced(scene: Scene) -> Remedy | None:
    at, opener, token = scene.at, scene.opener, scene.token
    if token.kind in CLOSERS and not token.closes and opener not in scene.unclosed:
        message = f"this `{token.text}` closes nothing"
        return Remedy(message, "remove it, or add the bracket that it was meant to close")
    if opener not in scene.unclosed:
        return None
    closer = _CLOSER[scene.text(opener)]
    place = scene.span(opener, opener)
    line = scene.source.line_number(place[0])
    if token.kind in CLOSERS and not token.closes:
        message = f"expected `{closer}` to close the `{scene.text(opener)}` on line {line}, found `{token.text}`"
        return Remedy(message, "close the brackets in the opposite order to their opening", opener=place)
    is_body = token.kind == "{" and scene.kind(scene.start) in ("if", "while", "for", "match", "function")
    if not (token.kind == "EOF" or token.line_break >= 0 or token.closes or is_body):
        return None
    message = f"the `{scene.text(opener)}` on line {line} is never closed"
    fits = closer != "}" and closer in scene.expected
    edits = (scene.after(at - 1, closer),) if fits else ()
    # In `f(g(a, b)` and `(a + b * c` the bracket may be missing from further left.
    is_certain = scene.text(opener - 1) == "print" and scene.operand_end(opener + 1) == at - 1
    advice = f"add the missing `{closer}`"
    return Remedy(message, advice, "", f"add `{closer}`", edits, opener=place, is_guess=not is_certain)


def _described(scene: Scene) -> str:
    token = scene.token
    names = {"EOF": "the end of the file", "STR_OPEN": "a string", "INTERP_CLOSE": "the end of the interpolation"}
    if token.text == "\n":
        return "the end of the line"
    return names.get(token.kind) or f"`{scene.shown(scene.at, scene.at)}`"


def plain(scene: Scene) -> Remedy:
    at, found, expected = scene.at, _described(scene), scene.expected
    if (
        at == scene.start + 1
        and scene.kind(scene.start) == "NAME"
        and (word := nearest(scene.text(scene.start), _STATEMENT_WORDS))
    ):
        return Remedy(
            f"`{scene.shown(scene.start, scene.start)}` does not start a statement",
            f"did you mean `{word}`?",
            title=f"write `{word}`",
            edits=(scene.replace(scene.start, scene.start, word),),
            span=scene.span(scene.start, scene.start),
            is_guess=True,
        )
    if scene.token.kind == "else" and scene.kind(scene.start) in ("for", "while"):
        advice = "set a flag before `break` and test it afterwards, or `return` from inside the loop"
        return Remedy("a loop has no `else`", advice)
    if scene.token.kind == "else":
        return Remedy("this `else` follows no `if`", "it comes directly after the `}` of an `if`, with no `;` between")
    if "SEP" in expected and "INT" not in expected and scene.token.kind in _STATEMENT_STARTS:
        advice = (
            "put each statement on its own line, or `;` between them; within one expression, an operator is missing"
        )
        is_certain = scene.kind(at - 1) == "}" and scene.token.kind in ("return", "let", "while", "break", "continue")
        edits = (scene.after(at - 1, ";"),)
        return Remedy(f"expected a separator before {found}", advice, "", "add `;`", edits, is_guess=not is_certain)
    advice = ""
    if scene.within("wants-value"):
        wanted = "a statement" if "return" in expected and "SEP" in expected else "an expression"
        if scene.token.line_break >= 0 or scene.token.kind == "EOF":
            advice = f"`{scene.shown(at - 1, at - 1)}` carries the expression on to the next line" if at else ""
    elif scene.within("wants-type"):
        wanted, advice = "a type", "such as `int`, `Array<string>`, `{ x: int }` or `(int) -> bool`"
    elif "_" in expected:
        wanted, advice = "a pattern", "such as a name, `_`, a literal, `Some(x)`, `[first, ..rest]` or `{ x, y }`"
    elif scene.within("wants-name"):
        wanted = "a name"
    else:
        kinds = [kind for kind in _WORTH_NAMING if kind in expected]
        if scene.within("after-value"):
            kinds = [kind for kind in kinds if kind not in _AFTER_ANY_VALUE or (kind == ":" and scene.within("map"))]
        choices = ["`=>`" if kind == "ARM_ARROW" else f"`{kind}`" for kind in kinds]
        if scene.within("after-value"):
            choices.append("an operator")
        if "SEP" in expected:
            choices.append("the end of the statement")
        wanted = (
            " or ".join([", ".join(choices[:-1]), choices[-1]] if len(choices) > 1 else choices) or "something else"
        )
    if scene.within("interpolation"):
        advice = "`{` in a string starts an interpolation; write `\\{` and `\\}` for literal braces"
    elif scene.within("tasks"):
        advice = "each arm of `concurrent` is `name: expression`, on its own line, with no commas"
    elif scene.kind(scene.start) == "IMPORT":
        advice = "write `import folder.module`, `import folder.module as m` or `import folder.module { a, b }`"
    elif scene.kind(scene.opener + 1) == "COMP_FOR":
        advice = "a comprehension is `[for x in xs if x > 0 => x * 2]`; in `set { }` and `map { }` it stays on one line"
    elif scene.kind(scene.opener - 1) in ("SET", "MAP") and scene.kind(scene.start) in ("for", "if", "while", "match"):
        word = scene.text(scene.opener - 1)
        advice = f"`{word} {{` always starts a literal; write a variable of that name as `({word})`"
    elif scene.within("wants-body") and scene.kind(scene.start) in ("if", "while", "for", "function"):
        advice = "the body stands in braces, with its `{` on the line of the header: `if c { ... }`"
    return Remedy(f"expected {wanted}, found {found}", advice)
