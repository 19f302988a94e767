"""Records, enums, protocols and what other languages have in their place."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.compiler.syntax.mistakes.topics.blocks import indented_block
from topaz.diagnostics import Edit

_FIELD_LINES = re.compile(r"(?:\s++\w++[ \t]*+:[^\n]*+)++")
_FUNCTION_WORDS = ("function", "fn", "func", "fun", "def")


TYPE_DECLARATIONS = under(
    sections.DATA,
    Habit("struct NAME {/</derives", "there is no `struct`", "write `record $1 { ... }`", {"0": "record"}),
    Habit("struct NAME", "there is no `struct`", "write `record $1 { ... }`, or `newtype $1 = int` to wrap one value"),
    Habit("type NAME struct {", "there is no `struct`", "write `record $1 { ... }`", {"0-2": "record $1"}),
    Habit("object NAME", "there are no objects", "write top-level functions, and keep data in `record $1 { ... }`"),
    Habit(
        "interface NAME { NAME :/?",
        "there is no `interface`",
        "for data, write `type $1 = { ... }` or `record $1 { ... }`; for behaviour, `protocol $1 { ... }`",
        {"0-1": "type $1 ="},
    ),
    Habit(
        "trait NAME {",
        "there is no `trait`",
        "write `protocol $1 { function name(value: Self) -> string }`, and implement it with `impl $1<T> { ... }`",
        {"0": "protocol"},
        section=sections.PROTOCOLS,
    ),
    Habit(
        "interface/trait NAME",
        "there is no `$0`",
        "for behaviour, write `protocol $1 { function name(value: Self) -> string }`; for data, `record $1 { ... }`",
        section=sections.PROTOCOLS,
    ),
    Habit(
        "type NAME interface", "there is no `interface`", "write `protocol $1 { function name(value: Self) -> int }`"
    ),
    Habit("impl NAME for NAME", "there is no `impl ... for`", "write `impl $1<$3> { ... }`", {"1-3": "$1<$3>"}, at=2),
    Habit(
        "impl VALUE :/< ANY ANY",
        "this is not the form of an `impl`",
        "write `impl Type { ... }` or `impl Protocol<Type> { ... }`",
    ),
    Habit("impl < REST", "an `impl` cannot be generic", "write generic functions: `function first<T>(s: Stack<T>)`"),
    Habit(
        "extension int/Int/float/Double/string/String/Array/bool/Bool",
        "there is no `extension`",
        "a built-in type takes no new methods: write a plain function, such as `function twice(n: int) -> int`",
    ),
    Habit("extension NAME", "there is no `extension`", "write `impl $1 { ... }`, or `impl Protocol<$1> { ... }`"),
    Habit("typealias/typedef/alias NAME =/<", "there is no `$0`", "write `type $1 = ...`", {"0": "type"}),
    Habit(
        "type NAME = NAME • (/{",
        "a type alias declares no variants",
        "write `enum $1 { $3(...), ... }`",
    ),
    Habit(
        "record/enum/protocol NAME :/extends/implements",
        "nothing inherits in Topaz",
        "write `$0 $1 { ... }`; conform with `derives Eq, Show` before the `{`, or with `impl Protocol<$1> { ... }`",
    ),
    Habit(
        "record/enum NAME derive/deriving/with", "the word is `derives`", "write `$0 $1 derives Eq`", {"2": "derives"}
    ),
    Habit("DERIVES • (…)", "`derives` takes no parentheses", "write `derives Eq, Show`"),
    Habit("record NAME =", "a record takes no `=`", "write `record $1 { ... }`", {"2": ""}),
    Habit("enum NAME =", "an enum lists its variants in braces", "write `enum $1 { A, B(int) }`"),
    Habit("type NAME • {/UPDATE_OPEN", "a type alias needs `=`", "write `type $1 = { ... }`", {"1": "$1 ="}),
    Habit(
        "type NAME • NAME END", "a type alias needs `=`", "write `type $1 = $2`, or `newtype $1 = $2`", {"1": "$1 ="}
    ),
)


DATA_BODIES = under(
    sections.DATA,
    Habit("• let/mut/const NAME :", "a field takes no `$0`", "write `$1: T`", {"0": ""}, "record"),
    Habit(
        "var/val/pub/public/private/readonly • NAME/let",
        "a field takes no `$0`",
        "write `name: T`",
        {"0": ""},
        "record fields",
        at=0,
    ),
    Habit(
        "NAME • (",
        "methods do not stand inside the declaration",
        "write `function $0(self)` in an `impl`, after the declaration",
        when="record",
    ),
    Habit("NAME • =/,/}", "a field needs a type", "write `$0: int`, or with a default, `$0: int = 0`", when="record"),
    Habit("• case NAME", "a variant takes no `case`", "write `$1` alone, with a `,` after it", {"0": ""}, "enum"),
    Habit(
        "NAME • =/:",
        "a variant has no value",
        "write `enum E { A, B }`, and map variants to values with `match`",
        when="enum",
    ),
    Habit("TYPE , • ) ,/}/SEP", "a list of payloads has no comma at its end", "remove the `,`", {"1": ""}, "arguments"),
    Habit("• |", "variants are separated by commas", "write `enum E { A, B }`", {"0": ","}, "enum"),
)


def classes(scene: Scene) -> Remedy | None:
    """A class that holds nothing but fields becomes a record."""
    word = scene.start + (scene.text(scene.start) in ("data", "case", "sealed", "abstract", "open", "final"))
    is_record = scene.text(word) == "record" and scene.kind(word + 2) == "("
    if not (scene.text(word) == "class" or is_record) or scene.kind(word + 1) != "NAME":
        return None
    name, opener = scene.shown(word + 1, word + 1, "Point"), word + 2
    message = "a record's fields stand in braces" if is_record else "Topaz has no classes or inheritance"
    advice = f"write `record {name} {{ ... }}`, with methods in `impl {name} {{ function name(self) {{ ... }} }}`"
    if "Enum" in scene.shown(opener, scene.end - 1) or scene.text(scene.start) == "sealed":
        advice = f"write `enum {name} {{ ... }}`, with a variant for each kind"
    keyword = scene.replace(scene.start, word, "record")
    edits: tuple[Edit, ...] = ()
    covers = 0
    if scene.kind(scene.end - 1) == ":":
        margin, covers, _ = indented_block(scene, word)
        if opener == scene.end - 1 and _FIELD_LINES.fullmatch(scene.source.text, scene[opener].hi, covers):
            edits = (keyword, scene.replace(opener, opener, " {"), Edit(covers, covers, f"\n{margin}}}"))
    elif scene.is_closed(opener) and scene.last[opener] + 1 == scene.end and scene.find(opener + 1, ":") is not None:
        if scene.kind(opener) == "(":
            edits = (keyword, scene.replace(opener, opener, " { "), scene.replace(scene.end - 1, scene.end - 1, " }"))
        elif all(scene.kind(place) != "(" for place in scene.onward(opener + 1)):
            edits = (keyword,)
    return Remedy(message, advice, sections.DATA, "declare a record", edits, scene.span(word, word), covers + 1)


def default_in_record_type(scene: Scene) -> Remedy | None:
    if scene.token.kind != "=" or not scene.within("fields") or not scene.within("after-type"):
        return None
    advice = "give the field in every value, or declare `record Name { count: int = 0 }` and build `Name { ... }`"
    return Remedy("a field of an anonymous record has no default", advice, sections.DATA)


def empty_list(scene: Scene) -> Remedy | None:
    at = scene.at
    if scene.token.kind == "}" and scene.text(at - 1) == "{":
        if scene.within("tasks"):
            span = scene.span(scene.header_of(at - 1), at)
            return Remedy(
                "`concurrent` needs at least one arm", "write `concurrent { a: f() }`", sections.CONCURRENCY, span=span
            )
        advice = "name a field, as in `{ x: int }`; the type with nothing in it is `()`"
        return Remedy(
            "a record type or pattern needs at least one field", advice, sections.DATA, span=scene.span(at - 1, at)
        )
    if scene.token.kind == ")" and scene.kind(at - 1) == "(" and scene.role_of(scene.parent[at - 1]) == "enum":
        edit = scene.replace(at - 1, at, "")
        return Remedy(
            "a variant with no payload has no parentheses",
            "write its bare name",
            sections.DATA,
            "remove the `()`",
            (edit,),
        )
    return None


def late_derives(scene: Scene) -> Remedy | None:
    """`record P { ... } derives Eq`."""
    at = scene.at
    if scene.token.text != "derives" or scene.kind(at - 1) != "}" or scene.kind(scene.start) not in ("RECORD", "ENUM"):
        return None
    body, clause = scene.first[at - 1], scene.written(at, scene.end - 1)
    edits = (scene.after(body - 1, f" {clause}"), Edit(scene[at - 1].hi, scene[scene.end - 1].hi, ""))
    advice = f"write `{scene.shown(scene.start, body - 1)} {scene.shown(at, scene.end - 1)} {{ ... }}`"
    return Remedy("`derives` comes before the braces", advice, sections.DATA, "move `derives`", edits)


def methods_inside(scene: Scene) -> Remedy | None:
    """Methods after the last field or variant go into an `impl`, by ending the declaration before them."""
    first = scene.at + (scene.token.kind == "SEP")
    if scene.text(first - 1) in _FUNCTION_WORDS and scene.token.kind == "NAME":
        first -= 1
    if scene.text(first) not in _FUNCTION_WORDS or scene.kind(first + 1) != "NAME" or not scene.within("record enum"):
        return None
    head = scene.header_of(scene.opener)
    name = scene.text(head + 1)
    edits = [scene.before(first, f"}}\nimpl {name} {{{scene.separator(first).removeprefix(';')}")]
    for place in scene.onward(first, to_the_end=True):
        if scene.text(place) == "," and scene.text(place - 1) == "}":
            edits.append(scene.replace(place, place, ";"))
    if scene.source.text.endswith("\n" + scene.margin(first), 0, scene[first].lo):
        edits[0] = edits[0]._replace(lo=edits[0].lo - len(scene.margin(first)))
    advice = f"write them in `impl {name} {{ function {scene.text(first + 1)}(self) ... }}`, after the declaration"
    return Remedy("methods do not stand inside the declaration", advice, sections.DATA, "start an `impl`", tuple(edits))
