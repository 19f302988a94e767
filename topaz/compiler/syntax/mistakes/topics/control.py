"""Statements that steer a program in other languages, exceptions among them."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.compiler.syntax.mistakes.topics.functions import CONCURRENT_FORM
from topaz.compiler.syntax.mistakes.topics.operators import VALUE_STARTS
from topaz.compiler.syntax.tokens import ASSIGNMENTS
from topaz.diagnostics import Edit

_RESULT_FORM = (
    "a call that can fail returns a `Result`: pass the failure on with `f()?`, or handle it with "
    "`match f() { case Ok(v) => ...; case Err(e) => ... }`; clean up with `defer`"
)
_MATCH_FORM = "`match value { case 1 => ...; case 2 | 3 => ...; case _ => ... }`"
_NO_EXCEPTIONS = "Topaz has no exceptions"


CONTROL = under(
    sections.CONTROL,
    Habit("• elif/elsif/elseif", "there is no `$0`", "write `else if`", {"0": "else if"}, "after-value"),
    Habit("elif/elsif/elseif REST", "there is no `$0`", "write `else if`", {"0": "else if"}),
    Habit(
        "VALUE • switch {",
        "there is no `switch`",
        "write `match $0 { case 1 => ...; case _ => ... }`",
        {"0-1": "match $0"},
    ),
    Habit("switch REST", "there is no `$0`", f"write {_MATCH_FORM}; arms do not fall through, so they need no `break`"),
    Habit("when (…) • {", "there is no `when`", f"write {_MATCH_FORM}", {"0": "match"}, at=0),
    Habit("when • {", "there is no `when`", f"write `if a {{ ... }} else if b {{ ... }}`, or {_MATCH_FORM}", at=0),
    Habit("switch (…) • {", "there is no `switch`", f"write {_MATCH_FORM}", at=0),
    Habit("switch • NAME", "there is no `switch`", f"write {_MATCH_FORM}", at=0),
    Habit("repeat (…) {", "there is no `repeat`", "write `for _ in 0..<$1 { ... }`", {"0-1": "for _ in 0..<$1"}),
    Habit("require/check (…) • {", "there is no `$0`", 'write `assert(condition, "message")`', at=0),
    Habit("do {…} catch", _NO_EXCEPTIONS, _RESULT_FORM, section=sections.FAILURE),
    Habit("do/repeat {", "there is no `$0` loop", "write `while c { ... }`, or `loop { ...; if !c { break } }`"),
    Habit("unless/until REST", "there is no `$0`", "write `if !c { ... }` or `while !c { ... }`"),
    Habit("foreach/forEach REST", "there is no `$0`", "write `for x in xs { ... }`"),
    Habit("goto NAME", "there is no `goto`", "leave nested loops with `loop 'outer { ... break 'outer ... }`"),
    Habit("LABEL : loop", "a label comes after `loop`", "write `loop $0 { ... }`", {"0-2": "loop $0"}),
    Habit("NAME : loop", "a label comes after `loop`", "write `loop '$0 { ... break '$0 ... }`"),
    Habit("for/while • LABEL", "only `loop` takes a label", "write `loop $1 { ... break $1 ... }`"),
    Habit(
        "• LABEL",
        "a label stands only after `loop`, `break` or `continue`",
        'there are no lifetimes, and a string is written `"..."`',
    ),
    Habit("• then/do", "there is no `$0`", "put the body in braces: `if c { a } else { b }`", when="wants-body"),
    Habit(
        "• where",
        "a `for` takes no `where`",
        "test inside the body with `if`, or loop over `xs.filter(x => ...)`",
        when="after-value",
    ),
    Habit("• where", "a guard starts with `if`", "write `case n if n > 0 => ...`", {"0": "if"}, "pattern"),
)


FAILURE = under(
    sections.FAILURE,
    Habit("try {/:", _NO_EXCEPTIONS, _RESULT_FORM),
    Habit("catch/except/finally/rescue REST", _NO_EXCEPTIONS, _RESULT_FORM),
    Habit("try • {", _NO_EXCEPTIONS, _RESULT_FORM, at=0),
    Habit("try • VALUE", "there is no `try`", "pass a failure on with `?`: `$1?`", {"0": "", "1": "$1?"}, at=0),
    Habit("try ? • NAME", "there is no `try?`", _RESULT_FORM, at=0),
    Habit("try • !", "there is no `try!`", _RESULT_FORM, at=0),
    Habit(
        "throw/raise • new NAME (…)",
        _NO_EXCEPTIONS,
        "give the function a `Result` and `return Err$3`",
        at=0,
        guess={"0-2": "return Err"},
    ),
    Habit(
        "throw/raise • NAME (…)",
        _NO_EXCEPTIONS,
        "give the function a `Result` and `return Err$2`",
        at=0,
        guess={"0-1": "return Err"},
    ),
    Habit(
        "throw/raise • NAME/STR_OPEN/INT/.",
        _NO_EXCEPTIONS,
        'give the function a `Result<T, string>` and `return Err("...")`; or stop with `assert(false, "...")`',
        at=0,
    ),
    Habit("• throws/rethrows", _NO_EXCEPTIONS, "return a `Result`: `-> Result<int, string>`"),
    Habit("with NAME", "there is no `with`", "write `using file = open(path)? { ... }`, or clean up with `defer`"),
    Habit("await • NAME", "there is no `await`", f"remove the `await`: {CONCURRENT_FORM}", {"0": ""}, at=0),
    Habit("async • NAME/LAMBDA_OPEN/function/{", "there is no `async`", CONCURRENT_FORM, guess={"0": ""}, at=0),
    Habit("async (…) • =>/:", "there is no `async`", CONCURRENT_FORM, guess={"0": ""}, at=0),
    Habit("go/spawn NAME/function", "there is no `$0` statement", CONCURRENT_FORM, section=sections.CONCURRENCY),
    Habit(
        "yield • ANY",
        "Topaz has no generators",
        "collect the values in an array and return it: `[for x in xs => x * 2]`",
        at=0,
    ),
    Habit("function • *", "Topaz has no generators", "collect the values in an array and return it"),
)


def misplaced_statement(scene: Scene) -> Remedy | None:
    """An assignment, `let` or `return` where a value must stand."""
    at, kind = scene.at, scene.token.kind
    if scene.text(at - 1) == "assert" and scene.starts_statement(at - 1) and kind in VALUE_STARTS:
        edits = (Edit(scene[at - 1].hi, scene.token.lo, "("), scene.after(scene.end - 1, ")"))
        return Remedy(
            "`assert` is a function", 'write `assert(condition, "message")`', sections.FAILURE, "add parentheses", edits
        )
    if (
        kind in ("return", "break", "continue", "let", "while")
        and scene.within("wants-value")
        and scene.token.line_break < 0
    ):
        advice = "use `if`, `if let` or `match`: `let v = match found { case Some(v) => v; case None => return 0 }`"
        return Remedy(f"`{kind}` is a statement, and has no value", advice, sections.CONTROL)
    if kind not in ASSIGNMENTS or not scene.within("after-value") or scene.token.line_break >= 0:
        return None
    in_header = scene.within("wants-body") or scene.kind(scene.opener - 1) in ("if", "while")
    if kind == "=" and in_header:
        return Remedy(
            "`=` assigns, and is not a test",
            "to compare, write `==`",
            sections.OPERATORS,
            "write `==`",
            (scene.replace(at, at, "=="),),
            # C does assign in `while (line = next())`, but hardly a literal.
            is_guess=scene.kind(at + 1) not in VALUE_STARTS - {"NAME"},
        )
    if scene.opener in scene.unclosed:
        return None
    return Remedy(
        "an assignment is a statement, and has no value",
        "write each assignment as a statement of its own; to compare, `==`",
        sections.OPERATORS,
    )


def do_while(scene: Scene) -> Remedy | None:
    start = scene.start
    if scene.text(start) not in ("do", "repeat") or scene.text(start + 1) != "{" or not scene.is_closed(start + 1):
        return None
    closer = scene.last[start + 1]
    if scene.kind(closer + 1) != "while" or (last := scene.expression_end(closer + 2)) < closer + 2:
        return None
    if scene.starts_line(closer):
        start_of_test = Edit(scene[closer].lo, scene[closer + 2].lo, "    if !")
        closing = f"\n{scene.margin(closer)}}}"
    else:
        start_of_test, closing = scene.between(closer - 1, closer + 2, "; if !"), " }"
    edits = (
        scene.replace(start, start, "while true"),
        start_of_test,
        *scene.parenthesise(closer + 2, last),
        scene.after(last, f" {{ break }}{closing}"),
    )
    # The test moves into the body, where a `continue` would skip it and a `let` could hide its names.
    declared = {
        scene.text(place) for place in range(start, closer) if scene[place].in_pattern or scene.text(place - 1) == "var"
    }
    is_guess = scene.holds(start, closer, "continue") or not declared.isdisjoint(scene.names(closer, last))
    advice = f"write `while true {{ ...; if !{scene.shown_as_operand(closer + 2, last)} {{ break }} }}`"
    message, span = f"there is no `{scene.text(start)}` loop", scene.span(start, start)
    return Remedy(message, advice, sections.CONTROL, "use `while`", edits, span, is_guess=is_guess)


def parenthesised_let(scene: Scene) -> Remedy | None:
    """`if (let Some(v) = found)`."""
    opener = scene.opener
    if scene.token.kind != "let" or scene.at != opener + 1 or scene.kind(opener - 1) not in ("if", "while"):
        return None
    closer = scene.last[opener]
    edits = (
        (scene.between(opener - 1, scene.at, " "), scene.replace(closer, closer, "")) if scene.is_closed(opener) else ()
    )
    advice = f"write `{scene.text(opener - 1)} {scene.shown(scene.at, closer - 1, 'let ...')} {{ ... }}`"
    return Remedy("a `let` in a header takes no parentheses", advice, sections.CONTROL, "remove the parentheses", edits)
