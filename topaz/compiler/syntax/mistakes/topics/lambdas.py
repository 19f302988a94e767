"""Lambdas and calls."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.diagnostics import Edit

LAMBDAS = under(
    sections.FUNCTIONS,
    Habit("• ||", "a lambda has no bars", "write `() => ...`", {"0": "() =>"}, "wants-value"),
    Habit("• =/...", "a lambda has no defaults or `...`", "declare a named function", when="lambda"),
    Habit(
        "• < NAME >/,/extends",
        "a lambda cannot be generic",
        "declare a named function: `function same<T>(x: T) -> T`",
        when="wants-value",
    ),
    Habit(
        "{ NAME : TYPE • ->",
        "a lambda stands in no braces",
        "write `($1: $3) => ...`",
    ),
    Habit("(/, +/-/*/</> • )/,", "an operator is not a function", "write a lambda: `(a, b) => a $1 b`", at=1),
    Habit("(/, • */</> )/,", "an operator is not a function", "write a lambda: `(a, b) => a $1 b`"),
    Habit(
        "{/, NAME (…) • {",
        "a record literal has no methods",
        "give the field a lambda, `{ $1: () => ... }`, or declare a `function`",
        when="block fields",
    ),
    Habit("NAME • ->", "a lambda has a fat arrow", "write `$0 => ...`", {"1": "=>"}, "after-value"),
    Habit("(/, NAME • =", "a named argument takes a colon", "write `$1: value`", {"2": ": "}, "arguments"),
    Habit(
        "START print/println/echo/puts • VALUE END",
        "a call needs parentheses",
        "write `print($1)`",
        {"0-1": "print($1)"},
    ),
)


def lambdas(scene: Scene) -> Remedy | None:
    at, kind = scene.at, scene.token.kind
    if scene.text(at - 1) == "lambda" and (colon := scene.find(at, ":")) is not None:
        return _lambda(scene, "there is no `lambda`", at - 1, (at, colon - 1), colon)
    if kind == "|" and (scene.within("wants-value") or scene.text(at - 1) == "move"):
        bar = scene.find(at + 1, "|")
        if bar is not None:
            body = scene.find(bar + 1, "{") if scene.kind(bar + 1) == "->" else None
            return _lambda(
                scene,
                "a lambda has no bars",
                at - (scene.text(at - 1) == "move"),
                (at + 1, bar - 1),
                body - 1 if body else bar,
            )
    word = at - 1 if kind == "(" and scene.kind(at - 1) == "function" else at
    foreign = scene.opener - 1 if scene.text(scene.opener - 1) in ("func", "fn", "fun") else scene.first[at - 1] - 1
    word = foreign if scene.text(foreign) in ("func", "fn", "fun") and foreign != scene.start else word
    opener = word + 1 + (kind == "function" and scene.kind(word + 1) == "NAME" and scene.within("arguments"))
    if scene.text(word) in ("function", "func", "fn", "fun") and scene.text(opener) == "(" and scene.is_closed(opener):
        body = scene.find(opener, "{")
        if body is not None and not scene.within("wants-type impl protocol"):
            return _lambda(
                scene, f"a lambda has no `{scene.text(word)}`", word, (opener + 1, scene.last[opener] - 1), body - 1
            )
    return _typed_lambda(scene) or _trailing_lambda(scene)


def _lambda(scene: Scene, message: str, first: int, parameters: tuple[int, int], last: int) -> Remedy:
    written = scene.written(*parameters)
    head = written if parameters[0] == parameters[1] else f"({written})"
    shown = head if len(head) < 40 and head.isprintable() else "(a, b)"
    edit = scene.replace(first, last, f"{head} =>" + " " * scene.touches(last + 1))
    return Remedy(message, f"write `{shown} => ...`", sections.FUNCTIONS, "use `=>`", (edit,), scene.span(first, first))


def _typed_lambda(scene: Scene) -> Remedy | None:
    """`(a: int): int => ...` and `(a, b) -> ...`, whose parameters were read as a value in parentheses."""
    opener = scene.opener if scene.within("group") else scene.first[scene.at - 1]
    if (
        scene.kind(opener) != "("
        or not scene.is_closed(opener)
        or scene.role_of(opener) != "group"
        or scene[opener].in_pattern
    ):
        return None
    after = scene.last[opener] + 1
    if scene.kind(after) not in (":", "->") or scene.within("after-type") or scene.kind(opener - 1) in (":", "?"):
        return None
    arrow = scene.find(after, "=> {", ",")
    is_record = arrow is not None and scene.kind(arrow) == "UPDATE_OPEN"
    if arrow is not None and scene.type_end(after + 1) == arrow - 1 and not is_record:
        edit = Edit(scene[after - 1].hi, scene[arrow].lo, " " if scene.text(arrow) == "=>" else " => ")
        advice = f"leave it out: `{scene.shown(opener, after - 1, '(...)')} => ...`; a named `function` can have one"
        return Remedy(
            "a lambda has no result type",
            advice,
            sections.FUNCTIONS,
            "remove the result type",
            (edit,),
            scene.span(after, after),
        )
    if scene.kind(after) == ":":
        return None
    edit = scene.replace(after, after, "=>")
    return Remedy(
        "a lambda has a fat arrow",
        f"write `{scene.shown(opener, after - 1, '(...)')} => ...`",
        sections.FUNCTIONS,
        "use `=>`",
        (edit,),
        scene.span(after, after),
    )


def _trailing_lambda(scene: Scene) -> Remedy | None:
    """`xs.map { x -> x * 2 }` and `xs.map { it * 2 }`."""
    at = scene.at
    callee = scene.first[at - 1] - 1 if scene.kind(at - 1) == ")" else at - 1
    if scene.token.kind != "{" or scene.kind(callee - 1) not in (".", "?.") or not scene.is_closed(at):
        return None
    closer = scene.last[at]
    message = "there are no trailing lambdas"
    if scene.text(callee) in ("let", "also", "apply", "run"):
        advice = f"there is no `{scene.text(callee)}` either: use an Option with `if let Some(v) = found {{ ... }}`"
        return Remedy(message, advice, sections.FAILURE)
    advice = f"pass the lambda as an argument: `.{scene.text(callee)}(x => ...)`"
    arrow = scene.find(at + 1, "-> in =>")
    inside = range(at + 1, min(closer, at + 600))
    if (
        arrow is not None
        and all(scene.kind(place) in ("NAME", ",") for place in range(at + 1, arrow))
        and scene.text(at + 1) != "it"
    ):
        names, body = scene.written(at + 1, arrow - 1), scene[arrow].hi
    elif any(scene.text(place) == "it" for place in inside):
        names, body = "it", scene[at].hi
    else:
        return Remedy(message, advice, sections.FUNCTIONS)
    opening = "(" if callee == at - 1 else ", " if scene.kind(at - 2) != "(" else ""
    start = scene[at - 1].hi if callee == at - 1 else scene[at - 1].lo
    head = f"({names})" if "," in names else names
    edits = (Edit(start, body, f"{opening}{head} => {{"), scene.after(closer, ")"))
    # In Kotlin, a `return` there leaves the function around the lambda.
    is_guess = scene.holds(at, closer, "return")
    advice = f"pass the lambda as an argument: `.{scene.text(callee)}({head[:40]} => ...)`"
    return Remedy(message, advice, sections.FUNCTIONS, "pass a lambda", edits, is_guess=is_guess)


def print_option(scene: Scene) -> Remedy | None:
    """`print(x, end="")`, where mending the `=` would only lead to the next mistake."""
    if scene.token.kind != "=" or scene.text(scene.opener - 1) != "print" or not scene.within("arguments"):
        return None
    if scene.text(scene.at - 1) not in ("end", "sep", "file", "flush"):
        return None
    advice = '`print` takes one string and always ends the line: build the line first, as in `print(parts.join(" "))`'
    return Remedy(
        f"`print` has no `{scene.text(scene.at - 1)}` option", advice, span=scene.span(scene.at - 1, scene.at)
    )


def parameters(scene: Scene) -> Remedy | None:
    """`_` and patterns in the place of a lambda's parameters."""
    if scene.token.kind == "=>" and scene.kind(scene.at - 1) == "_":
        items, arrow = [(scene.at - 1, scene.at - 1)], scene.at
    elif scene.token.kind in ("_", "(", "[", "{") and scene.within("lambda") and scene.kind(scene.at - 1) != ":":
        items, arrow = scene.items(scene.opener), scene.last[scene.opener] + 1
    else:
        return None
    edits, unpacking = [], ""
    for first, _ in items:
        if scene.kind(first) == "_":
            edits.append(scene.replace(first, first, scene.draft.fresh_name("_unused")))
        elif scene.kind(first) in ("(", "[", "{"):
            name, last = scene.draft.fresh_name("item"), scene.last[first]
            # In JavaScript, `([key, value]) =>` takes a pair.
            pattern = (
                f"({scene.written(first + 1, last - 1)})" if scene.kind(first) == "[" else scene.written(first, last)
            )
            edits.append(scene.replace(first, last, name))
            unpacking += f" let {pattern} = {name};"
    if not edits:
        return None
    if not unpacking:
        advice = f"name it, with a leading `_` if it is unused: `{edits[0].text}`"
        return Remedy("`_` is not a parameter name", advice, sections.FUNCTIONS, "name it", tuple(edits), edits[0][:2])
    edits += [scene.after(arrow, " {" + unpacking), scene.after(scene.expression_end(arrow + 1), " }")]
    advice = "take one name, and select from it or take it apart with `let` in the body"
    return Remedy(
        "a lambda's parameter is a plain name", advice, sections.FUNCTIONS, "take it apart in the body", tuple(edits)
    )
