"""Declarations of variables."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.compiler.syntax.tokens import words

_EMPTY_VALUES = {
    "int": "0",
    "float": "0.0",
    "string": '""',
    "bool": "false",
    "Array": "[]",
    "Map": "map {}",
    "Set": "set {}",
    "Option": "None",
}
_PLAIN_TYPES = words("int float double long bool boolean string char byte decimal")


BINDINGS = under(
    sections.BINDINGS,
    Habit("var/auto/local/my/mut NAME", "there is no `$0` declaration", "write `let mut $1 = ...`", {"0": "let mut"}),
    Habit("val NAME", "there is no `val`", "write `let $1 = ...`", {"0": "let"}),
    Habit("const val NAME", "there is no `val`", "write `const $2 = ...`", {"1": ""}),
    Habit("var/val {…} =", "there is no `$0`", "write `let $1 = ...`", {"0": "let"}),
    Habit("mut let/var ANY", "`mut` comes after `let`", "write `let mut $2 = ...`", {"0-1": "let mut"}),
    Habit("let NAME • mut", "`mut` comes before the name", "write `let mut $1 = ...`", {"1-2": "mut $1"}),
    Habit("let var/mutable • NAME", "the word is `mut`", "write `let mut $2 = ...`", {"1": "mut"}),
    Habit("const • mut ANY", "a `const` cannot change", "write `let mut $2 = ...`", {"0": "let"}),
    Habit(
        "const • […]",
        "`const` takes a single name",
        "an array may not fit, so test it: `if let $1 = ... { ... }`",
        {"0": "let"},
    ),
    Habit("const • (", "there are no `const` groups", "write a `const` for each name, or `enum E { A, B }`"),
    Habit("const • {…}", "`const` takes a single name", "destructure with `let`: `let $1 = ...`", {"0": "let"}),
    Habit("let mut • {/[/(", "`let mut` takes a single name", "declare each name with its own `let mut`"),
    Habit("let mut • _", "`let mut` takes a name", "to discard a value, write `let _ = ...`", {"1": ""}),
    Habit(
        "START NAME • : ·=", "there is no `:=`", "write `let $0 = ...`, or `let mut $0 = ...`", {"0-2": "let mut $0 ="}
    ),
    Habit(
        "START NAME : • ·=", "there is no `:=`", "write `let $0 = ...`, or `let mut $0 = ...`", {"0-2": "let mut $0 ="}
    ),
    Habit("let/mut NAME : • ·=", "there is no `:=`", "write `=`", {"2-3": "="}),
    Habit("NAME • : ·=", "there is no `:=`", "declare the name in a statement of its own: `let $0 = ...`"),
    Habit(
        "global/nonlocal NAME END", "there is no `$0`", "a function can assign to any `let mut` in scope", {"0-1": ""}
    ),
    Habit(
        "del/delete NAME", "there is no `$0`", "call `$1.remove(key)` on a map or set, or `$1.removeAt(i)` on an array"
    ),
)


def missing_initialiser(scene: Scene) -> Remedy | None:
    if scene.kind(scene.start) not in ("let", "const") or "=" not in scene.expected or scene.within("after-value"):
        return None
    if scene.token.kind not in ("SEP", "EOF", "}"):
        return None
    place = scene.start + 1 + (scene.kind(scene.start + 1) == "mut")
    name = scene.shown(place, place)
    advice = f"give `{name}` a first value, or choose one: `let {name} = if ... {{ ... }} else {{ ... }}`"
    # A guess, since a value that is read before it is assigned would go unnoticed.
    value = _EMPTY_VALUES.get(scene.text(place + 2)) if scene.text(place + 1) == ":" else None
    edits = (scene.after(scene.at - 1, f" = {value}"),) if value else ()
    title = f"start with `{value}`"
    return Remedy("a binding needs a value", advice, sections.BINDINGS, title, edits, is_guess=value != "None")


def typed_binding(scene: Scene) -> Remedy | None:
    """`total: int = 0` and `let total int = 0`."""
    at = scene.at
    if (
        scene.token.kind in ("NAME", "[")
        and scene.kind(at - 1) == "NAME"
        and scene.kind(at - 2) in ("let", "mut", "const")
    ):
        end = scene.type_end(at)
        if end is not None and (scene.kind(end + 1) == "=" or scene.ends_statement(end + 1)):
            advice = f"write `{scene.text(at - 1)}: {scene.shown(at, end, 'int')}`"
            return Remedy(
                "a type follows a colon", advice, sections.BINDINGS, "add the `:`", (scene.after(at - 1, ":"),)
            )
    if scene.token.kind != ":" or scene.kind(at - 1) != "NAME" or not scene.starts_statement(at - 1):
        return None
    if not scene.within("file body block") or scene.kind(at + 1) in (":", "=") or scene.find(at, "=", ",") is None:
        return None
    advice = f"write `let {scene.text(at - 1)}: ... = ...`, or `let mut` if it will change"
    return Remedy(
        "a declaration starts with `let`",
        advice,
        sections.BINDINGS,
        "add `let mut`",
        (scene.before(at - 1, "let mut "),),
    )


def type_first(scene: Scene) -> Remedy | None:
    """`Map<string, int> counts = ...`, `int[] xs = ...` and `Point origin() { ... }`."""
    first = scene.start
    end = scene.type_end(first) if scene.text(first)[:1].isupper() or scene.text(first) in _PLAIN_TYPES else None
    if end is None or not scene.starts_statement(first):
        return None
    written = scene.written(first, end)
    while scene.kind(end + 1) == "[" and scene.kind(end + 2) == "]":
        written, end = f"Array<{written}>", end + 2
    name = end + 1
    if scene.kind(name) != "NAME" or scene.starts_line(name) or scene.at > name:
        return None
    shown = written if scene.shown(first, end, "") else "T"
    if scene.kind(name + 1) == "(" and scene.kind(scene.last[name + 1] + 1) == "{":
        edits = (scene.replace(first, end, "function"), scene.after(scene.last[name + 1], f" -> {written}"))
        advice = f"write `function {scene.shown(name, name)}(...) -> {shown} {{ ... }}`"
        return Remedy("the result type does not come first", advice, sections.FUNCTIONS, "use `function`", edits)
    if scene.kind(name + 1) != "=" and not scene.ends_statement(name + 1):
        return None
    edit = scene.replace(first, name, f"let mut {scene.text(name)}: {written}")
    advice = f"write `let mut {scene.shown(name, name)}: {shown} = ...`"
    return Remedy("the type does not come first", advice, sections.BINDINGS, "use `let`", (edit,))
