"""Types."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.diagnostics import Edit

_GENERICS = {
    **dict.fromkeys(("list", "List", "Sequence", "Iterable", "Vec"), "Array"),
    **dict.fromkeys(("dict", "Dict", "Mapping"), "Map"),
    "set": "Set",
    "Optional": "Option",
}
_FUNCTION_TYPE = "a function type is written `(int, string) -> int`"


TYPES = under(
    sections.BINDINGS,
    Habit(
        "• [ ] TYPE",
        "this is not how an array type is written",
        "write `Array<$2>`",
        {"0-2": "Array<$2>"},
        "wants-type",
    ),
    Habit(
        "• [ TYPE ]",
        "this is not how an array type is written",
        "write `Array<$1>`",
        {"0": "Array<", "2": ">"},
        "wants-type",
    ),
    Habit(
        "• [ TYPE : TYPE ]",
        "this is not how a map type is written",
        "write `Map<$1, $3>`",
        {"0": "Map<", "2": ",", "4": ">"},
        "wants-type",
    ),
    Habit("• [ TYPE ; ANY ]", "an array's type has no length", "write `Array<$1>`", {"0-4": "Array<$1>"}, "wants-type"),
    Habit("• [", "this is not how an array type is written", "write `Array<int>`", when="wants-type"),
    Habit(
        "TYPE • [ ]",
        "this is not how an array type is written",
        "write `Array<$0>`",
        {"0-2": "Array<$0>"},
        "after-type",
    ),
    Habit(
        "map • [ TYPE ] TYPE",
        "this is not how a map type is written",
        "write `Map<$2, $4>`",
        {"0-4": "Map<$2, $4>"},
        "after-type",
    ),
    Habit("Callable • [", "there is no `Callable`", _FUNCTION_TYPE, when="after-type"),
    Habit(
        "Union/Literal • [",
        "there is no `$0`",
        'write the members with bars: `int | string`, `"on" | "off"`',
        when="after-type",
    ),
    Habit("TYPE • ?", "there is no `?` after a type", "write `Option<$0>`", {"0-1": "Option<$0>"}, "after-type"),
    Habit(
        "NAME • ? : TYPE ,/)/}/SEP",
        "nothing is optional by `?`",
        "write `$0: Option<$3> = None`",
        {"1-3": ": Option<$3> = None"},
        "record",
    ),
    # The original toolchain faults on a parameter's default `None`.
    Habit(
        "NAME • ? : TYPE",
        "nothing is optional by `?`",
        "write `$0: Option<$3>`, and give `None` where there is no value",
        guess={"1-3": ": Option<$3>"},
    ),
    Habit("• function/fn/func (", "a function type has no keyword", _FUNCTION_TYPE, {"0": ""}, "wants-type"),
    Habit("fn/Fn/FnMut/func • (", "a function type has no keyword", _FUNCTION_TYPE, {"0": ""}, "after-type", at=0),
    Habit("dyn • Error/std", "there is no `dyn` type", "an error is any value: `Result<int, string>`", at=0),
    Habit(
        "impl/dyn/some/any • NAME",
        "there is no `$0` type",
        f"use a bound, `function f<T: $1>(x: T)`; {_FUNCTION_TYPE}",
        when="after-type",
        at=0,
    ),
    Habit("readonly • NAME/[", "there is no `readonly`", "write the type alone", {"0": ""}, "after-type", at=0),
    Habit(
        "inout • NAME/[", "there is no `inout`", "return the changed value", when="after-type", at=0, guess={"0": ""}
    ),
    Habit(
        "keyof/typeof • NAME",
        "there is no `$0` type",
        'spell the type out, such as `"a" | "b"`',
        when="after-type",
        at=0,
    ),
    Habit(
        "• *",
        "Topaz has no pointers",
        "write the type itself; for a value that may be absent, `Option<T>`",
        when="wants-type",
        guess={"0": ""},
    ),
    Habit("NAME : • ...", "`...` comes before the parameter's name", "write `...$0: int`", {"0-2": "...$0: "}),
    Habit("• >=", "`>=` is one token", "put a space between the type's `>` and the `=`", {"0": "> ="}, "after-type"),
    Habit("• - INT/FLOAT", "a literal type has no sign", "use `int` or `float`", when="wants-type"),
    Habit("• _", "`_` is not a type", "write the type out, or leave out the whole annotation", when="wants-type"),
    Habit("{ • [ NAME :", "there are no index signatures", "write `Map<string, int>`"),
    Habit("• =>", "this is not how a function type is written", _FUNCTION_TYPE, when="after-type"),
)


def bracketed_type_arguments(scene: Scene) -> Remedy | None:
    """`list[int]`, at any depth."""
    at = scene.at
    if (
        scene.token.kind != "["
        or scene.kind(at - 1) != "NAME"
        or not scene.within("after-type")
        or not scene.is_closed(at)
    ):
        return None
    if scene.last[at] - at > 200 or scene.holds(at, scene.last[at], "Callable ..."):
        return None
    if scene.holds(at, scene.last[at], "tuple Tuple"):
        # One level at a time, so that the rule for tuples meets its brackets.
        name = _GENERICS.get(scene.text(at - 1), scene.text(at - 1))
        edits = (scene.replace(at - 1, at, f"{name}<"), scene.replace(scene.last[at], scene.last[at], ">"))
        return Remedy(
            "type arguments stand in angle brackets", f"write `{name}<...>`", sections.BINDINGS, "use `< >`", edits
        )
    written = re.sub(
        r"(\w+)\[", lambda found: f"{_GENERICS.get(found[1], found[1])}<", scene.written(at - 1, scene.last[at])
    )
    written = re.sub(r"\bstr\b", "string", written).replace("]", ">")
    edit = scene.replace(
        at - 1, scene.last[at], written + " " * scene.source.text.startswith("=", scene[scene.last[at]].hi)
    )
    advice = f"write `{written if len(written) < 80 and written.isprintable() else 'Array<int>'}`"
    return Remedy("type arguments stand in angle brackets", advice, sections.BINDINGS, advice, (edit,))


def function_type(scene: Scene) -> Remedy | None:
    """`(x: int) => int`, and names in `(x: int) -> int`."""
    at = scene.at
    is_arrow = scene.token.kind == "LAMBDA_OPEN" and scene.within("wants-type")
    opener = at if is_arrow else scene.opener
    if not is_arrow and not (scene.token.kind == ":" and scene.within("after-type") and scene.kind(opener) == "("):
        return None
    closer = scene.last[opener]
    edits = [
        Edit(scene[first].lo, scene[first + 2].lo, "")
        for first, _ in scene.items(opener)
        if scene.kind(first + 1) == ":"
    ]
    if scene.text(closer + 1) not in ("=>", "->"):
        return None
    if is_arrow:
        edits.append(scene.replace(closer + 1, closer + 1, "->"))
    message = "a function type has a thin arrow and no parameter names"
    return Remedy(message, "write `(int, string) -> int`", sections.FUNCTIONS, "rewrite the type", tuple(edits))


def broken_union(scene: Scene) -> Remedy | None:
    at = scene.at
    is_leading = scene.token.kind == "|" and (scene.within("wants-type") or scene.starts_line(at))
    if not is_leading and not (scene.token.kind == "SEP" and scene.kind(at - 1) == "|"):
        return None
    end = at
    for place in scene.onward(at):
        if scene.kind(place) == "SEP" and "|" not in (scene.kind(place - 1), scene.kind(place + 1)):
            break
        end = scene.last[place]
    if scene.kind(scene.start) == "type":
        equals = scene.find(scene.start, "=")
    else:
        nearby = (place for place in scene.backward(at - 1) if scene.kind(place) in ("SEP", "=")) if at else ()
        equals = next(iter(nearby), None)
    edits: tuple[Edit, ...] = ()
    if equals is not None and scene.kind(equals) == "=":
        first = equals + 1
        opening = scene.replace(first, first, "(") if scene.kind(first) == "|" else scene.before(first, "(")
        edits = (opening, scene.after(end, ")"))
    advice = 'write it on one line, or in parentheses with no leading bar: `type T = ("a" | "b")`'
    return Remedy(
        "a union cannot start or break a line at `|`",
        advice,
        sections.DATA,
        "add parentheses",
        edits,
        covers=scene[end].hi,
    )
