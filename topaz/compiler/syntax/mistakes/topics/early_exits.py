"""Ways to take a value out or else leave: `let ... else`, `guard`, `?? return`, and `case None => continue`.

Only `return` can stand in for a value. A `break` or `continue` has the type `()`, so there the rest of the block
moves into an `if let`:

    let Some(job) = queue.pop() else { break }        if let Some(job) = queue.pop() {
    run(job)                                          run(job)
                                                      } else { break }
"""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.diagnostics import Edit


def guard(scene: Scene) -> Remedy | None:
    start = scene.start
    if scene.text(start) != "guard" or scene.at > start + 2 + (scene.last[start + 1] - start):
        return None
    other = scene.find(start + 1, "else")
    if other is None or other == start + 1:
        return None
    message = "there is no `guard`"
    if scene.find(start, ",", "else") is not None:
        return Remedy(
            message, "test each part with its own `if` or `if let`", sections.CONTROL, span=scene.span(start, start)
        )
    if scene.kind(start + 1) != "let":
        advice = f"write `if !({scene.shown(start + 1, other - 1)}) {{ ... }}`"
        edits = (Edit(scene[start].lo, scene[start + 1].lo, "if !("), Edit(scene[other - 1].hi, scene[other].hi, ")"))
    else:
        name = scene.text(start + 2)
        advice = f"write `let {name} = match ... {{ case Some({name}) => {name}; case None => return ... }}`"
        pattern = f"Some({name})" if scene.kind(start + 3) == "=" else name
        edits = (scene.remove(start, start), scene.replace(start + 2, start + 2, pattern))
    return Remedy(message, advice, sections.CONTROL, "use `if`", edits, scene.span(start, start))


def jump_as_default(scene: Scene) -> Remedy | None:
    """`let v = found ?? return 0`, which is a `let ... else` in other words."""
    at, start = scene.at, scene.start
    if scene.token.kind not in ("return", "break", "continue") or scene.kind(at - 1) != "??":
        return None
    if [scene.kind(start + step) for step in range(3)] != ["let", "NAME", "="] or scene.opener != scene.parent[start]:
        return None
    name, jump = scene.text(start + 1), scene.shown(at, scene.end - 1, scene.token.text)
    advice = f"write `if let Some({name}) = {scene.shown(start + 3, at - 2)} {{ ... }} else {{ {jump} }}`"
    edits = (
        scene.replace(start + 1, start + 1, f"Some({name})"),
        scene.replace(at - 1, at - 1, "else {"),
        scene.after(scene.end - 1, " }"),
    )
    message = f"`{scene.token.text}` is a statement, and has no value"
    return Remedy(message, advice, sections.CONTROL, "take the value out", edits)


def let_else(scene: Scene) -> Remedy | None:
    at, start = scene.at, scene.start
    if scene.token.kind != "else" or scene.kind(start) != "let" or scene.opener != scene.parent[start]:
        return None
    equals = scene.find(start, "=", "else")
    if equals is None or not scene.is_closed(at + 1) or scene.text(at + 1) != "{":
        return None
    closer, message = scene.last[at + 1], "there is no `let ... else`"
    pattern, value = scene.shown(start + 1, equals - 1), scene.shown(equals + 1, at - 1)
    names = _bound_names(scene, start + 1, equals - 1)
    if len(names) == 1 and _ends_in_return(scene, at + 1):
        name = names[0]
        advice = f"write `let {name} = match {value} {{ case {pattern} => {name}; case _ => return ... }}`"
        arms = f" {{ case {scene.written(start + 1, equals - 1)} => {name}; case _ => "
        edits: tuple[Edit, ...] = (
            scene.replace(start + 1, equals, f"{name} = match"),
            scene.between(at - 1, at + 1, arms),
            scene.after(closer, " }"),
        )
        return Remedy(message, advice, sections.CONTROL, "use `match`", edits)
    advice = f"put the rest of the block into `if let {pattern} = {value} {{ ... }} else {{ ... }}`"
    edits = (
        scene.before(start, "if "),
        Edit(scene[at - 1].hi, scene[closer + (scene.text(closer + 1) == ";")].hi, " {"),
        _closing(scene, start, scene.written(at + 1, closer)),
    )
    # A pattern that is one name cannot fail, so its author meant it to unwrap.
    is_guess = equals == start + 2 or scene.opener < 0
    return Remedy(message, advice, sections.CONTROL, "use `if let`", edits, is_guess=is_guess)


def jump_as_value(scene: Scene) -> Remedy | None:
    """`let v = match found { case Some(v) => v; case None => continue }`."""
    at, opener = scene.at, scene.opener
    if scene.token.kind not in ("break", "continue") or scene.text(at - 1) != "=>" or not scene.within("arms"):
        return None
    word, closer = scene.header_of(opener), scene.last[opener]
    if scene.kind(word - 1) != "=" or not scene.is_closed(opener):
        return None
    message = f"`{scene.token.text}` is a statement, and gives this `match` no value"
    braces = (scene.before(at, "{ "), scene.after(scene.expression_end(at), " }"))
    advice = f"put the rest of the block into `if let ... = {scene.shown(word + 1, opener - 1)} {{ ... }}`"
    remedy = Remedy(message, advice, sections.CONTROL, "add braces", braces, is_guess=True)
    start = next((place for place in scene.backward(word) if scene.starts_statement(place)), word)
    arms = scene.items(opener)
    if len(arms) != 2 or scene.kind(start) != "let" or not scene.ends_statement(closer + 1):
        return remedy
    (first, last), jumping = arms if arms[1][0] < at else reversed(arms)
    arrow = scene.find(first, "=>", "if")
    jumps_on = scene.text(jumping[0] + 1)
    covers_the_rest = jumps_on in ("None", "Err") or (jumps_on == "_" and first < at)
    if arrow is None or scene.kind(first) != "case" or not covers_the_rest or scene.holds(*jumping, "if"):
        return remedy
    declared, bound = _bound_names(scene, start + 1, word - 2), _bound_names(scene, first + 1, arrow - 1)
    pattern, value = scene.written(first + 1, arrow - 1), scene.written(arrow + 1, last)
    declaration = f"{scene.separator(start).removeprefix(';')}{scene.written(start, word - 1)} {value}"
    if bound == [value] and word == start + 3:
        pattern, declaration = re.sub(rf"\b{value}\b(?!:)", scene.text(start + 1), pattern), ""
    elif not scene.names(closer, scene.last[scene.parent[start]]).isdisjoint(set(bound) - set(declared)):
        return remedy  # the pattern's names would hide those that the rest of the block means
    edits = (
        scene.replace(start, word, f"if let {pattern} ="),
        scene.replace(opener, closer + (scene.text(closer + 1) == ";" and not declaration), "{" + declaration),
        _closing(scene, start, f"{{ {scene.written(at, jumping[1])} }}"),
    )
    is_guess = scene.parent[start] < 0 or (first > at and not pattern.startswith(("Some(", "Ok(")))
    return remedy._replace(title="use `if let`", edits=edits, is_guess=is_guess, covers=scene[closer].hi)


def _closing(scene: Scene, start: int, otherwise: str) -> Edit:
    """Ends, after the last statement of its block, the `if let` that starts here."""
    block = scene.parent[start]
    end = scene.last[block] if block >= 0 else len(scene.tokens) - 1
    if scene.starts_line(end) and block >= 0:
        inner, outer = scene.margin(start), scene.margin(end)
        return scene.before(end, f"{inner.removeprefix(outer)}}} else {otherwise}\n{outer}")
    return scene.after(end - 1, f" }} else {otherwise}")


def _bound_names(scene: Scene, first: int, last: int) -> list[str]:
    return [
        scene.text(place)
        for place in range(first, last + 1)
        if scene.kind(place) == "NAME"
        and not scene.text(place)[0].isupper()
        and scene.text(place + 1) not in (":", "(")
    ]


def _ends_in_return(scene: Scene, opener: int) -> bool:
    statements = scene.items(opener)
    return bool(statements) and scene.kind(statements[-1][0]) == "return"
