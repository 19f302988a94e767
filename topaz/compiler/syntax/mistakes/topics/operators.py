"""Operators."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.compiler.syntax.tokens import words
from topaz.diagnostics import Edit

_UNWRAP = "give a default with `value ?? 0`, or unwrap with `if let Some(v) = value { ... }`"
_TYPE_TEST = "test a union's member with a typed pattern: `match value { case n: int => ...; case _ => ... }`"
_NO_PREFIX_STAR = "there is no prefix `*`"
_LOOSER_THAN_NOT = ("and", "or", "&&", "||", "{", ":", "=>", "if", "else", "for", "??", "|>")
_CONNECTIVES = {"and": "&&", "AND": "&&", "or": "||", "OR": "||"}
_ARITHMETIC = words("+ - * / % **")
_COMPARISONS_AND_LOOSER = words("< <= > >= == != in && ||")
VALUE_STARTS = words("NAME INT FLOAT STR_OPEN true false null")


OPERATORS = under(
    sections.OPERATORS,
    Habit("== • ·=", "there is no `===`", "write `==`, which compares by value and never converts", {"0-1": "=="}),
    Habit("!= • ·=", "there is no `!==`", "write `!=`, which compares by value and never converts", {"0-1": "!="}),
    Habit("< • ·>", "there is no `<>`", "write `!=`", {"0-1": "!="}),
    Habit("• = ·<", "there is no `=<`", "write `<=`", {"0-1": "<="}),
    Habit("START and • ANY", "there is no `and`", "write `&&`", {"0": "&&"}, at=0),
    Habit("START or • ANY", "there is no `or`", "write `||`", {"0": "||"}, at=0),
    Habit("• rem", "there is no `rem`", "write `%`", {"0": "%"}, "after-value"),
    Habit(
        "• mod",
        "there is no `mod`",
        "write `%`, whose result has the sign of its left side",
        when="after-value",
        guess={"0": "%"},
    ),
    Habit(
        "• div", "there is no `div`", "write `/`, which rounds ints toward zero", when="after-value", guess={"0": "/"}
    ),
    Habit("• xor/shl/shr/ushr", "Topaz has no bit operators", "use arithmetic, or `!=` on bools", when="after-value"),
    Habit(
        "• is not None/null/true/false",
        "there is no `is`",
        "write `!= $2`; to use the value, `if let Some(v) = ...`",
        {"0-1": "!="},
        "after-value",
    ),
    Habit(
        "• is None/null/true/false",
        "there is no `is`",
        "write `== $1`, or `match` with `case None`",
        {"0": "=="},
        "after-value",
    ),
    Habit("• is/instanceof", "there is no `$0`", f"compare with `==`, or {_TYPE_TEST}", when="after-value"),
    Habit("typeof • NAME", "there is no `typeof`", _TYPE_TEST, at=0),
    Habit("START • ?/:", "Topaz has no `? :` operator", "write `if c { a } else { b }`"),
    Habit(
        "• ·! ·!",
        "there is no `!!` after a value",
        _UNWRAP,
        {"0-1": ".unwrap()"},
        "after-value",
        section=sections.FAILURE,
    ),
    Habit(
        "• ·!", "there is no `!` after a value", _UNWRAP, {"0": ".unwrap()"}, "after-value", section=sections.FAILURE
    ),
    Habit(
        "• * VALUE =/+=/-=/*=",
        _NO_PREFIX_STAR,
        "there are no pointers: assign to the variable or element itself",
        when="wants-value",
        guess={"0": ""},
    ),
    Habit(
        "(/[/, • * VALUE )/]/,",
        _NO_PREFIX_STAR,
        "to spread an array, write `...$2`; there are no pointers",
        when="arguments array",
        guess={"1": "..."},
    ),
    Habit("• * ·VALUE", _NO_PREFIX_STAR, "there are no pointers: write `$1` alone", {"0": ""}, "wants-value"),
    Habit("• ** NAME", "there is no prefix `**`", "pass named arguments one by one: `f(size: 2)`", when="wants-value"),
    Habit(
        "• /",
        "there are no regular expression literals",
        'write `Regex.compile("[0-9]+")`, which gives a `Result`',
        when="wants-value",
    ),
    Habit(
        "STR_CLOSE • STR_OPEN",
        "strings side by side are not joined",
        "join them with `+`, or put a `,` between them",
        guess={"0": "$0 +"},
    ),
    Habit(
        "Map/HashMap/dict • { STR_OPEN/INT",
        "a map literal starts with `map`",
        "write `map` in place of `$0`",
        {"0": "map"},
    ),
    Habit(
        "Set/HashSet • { ANY", "a set literal starts with `set`", "write `set { 1, 2 }`", {"0": "set"}, "after-value"
    ),
    Habit(
        "STR_CLOSE/INT • =>/=/->",
        "a colon stands between a key and its value",
        'write `map { "key": 1 }`',
        {"1": ":"},
        "map",
    ),
    Habit("VALUE ?. • […]", "`?.` takes a field or method name", "write `$0?.get(...)`, which gives an Option"),
    Habit("?. • [/(", "`?.` takes a field or method name", "take the value out first, with `if let Some(v) = ...`"),
    Habit("|> • ?.", "there is no `|> ?.`", "write `value?.field`"),
    Habit("|> . NAME • ./(/[/?./?", "nothing can follow `|> .$2` directly", "use a lambda: `|> x => x.$2...`"),
    Habit("VALUE • ·-> NAME", "there is no `->` on a value", "select with a dot: `$0.$2`", {"1": "."}, "after-value"),
    Habit(
        "• . NAME",
        "a variant needs its enum's name before the dot",
        "write the enum's name before `.$1`",
        when="wants-value",
    ),
)


def word_not(scene: Scene) -> Remedy | None:
    at = scene.at
    if scene.text(at) in ("not", "!") and scene.kind(at + 1) == "in":
        return _not_in(scene)
    if scene.text(at - 1) != "not" or scene.token.kind not in VALUE_STARTS:
        return None
    last = scene.expression_end(at, *_LOOSER_THAN_NOT)
    advice = f"write `!{scene.shown_as_operand(at, last)}`; only a bool can be negated"
    edits = (Edit(scene[at - 1].lo, scene.token.lo, "!"), *scene.parenthesise(at, last))
    return Remedy("there is no `not`", advice, sections.OPERATORS, "use `!`", edits, scene.span(at - 1, at - 1))


def _not_in(scene: Scene) -> Remedy:
    at, message = scene.at, f"there is no `{scene.written(scene.at, scene.at + 1)}`"
    first, last = scene.operand_start(at - 1), scene.expression_end(at + 2, *_LOOSER_THAN_NOT)
    while first is not None and scene.kind(first - 1) in _ARITHMETIC:
        first = scene.operand_start(first - 2) if scene.ends_operand(first - 2) else first - 1
    if first is None or last <= at + 1:
        return Remedy(message, "negate the whole test: `!(... in ...)`", sections.OPERATORS)
    edits = (scene.before(first, "!("), Edit(scene[at].lo, scene[at + 1].lo, ""), scene.after(last, ")"))
    advice = f"write `!({scene.shown(first, at - 1)} in {scene.shown(at + 2, last)})`"
    return Remedy(message, advice, sections.OPERATORS, "use `!`", edits)


def word_connective(scene: Scene) -> Remedy | None:
    """Each `and` and `or` of the expression."""
    word = scene.token.text
    if word not in _CONNECTIVES or not scene.within("after-value"):
        return None
    edits = [
        scene.replace(place, place, _CONNECTIVES[scene.text(place)])
        for place in range(scene.at, scene.expression_end(scene.at, "{") + 1)
        if scene.text(place) in _CONNECTIVES and scene.ends_operand(place - 1)
    ]
    title = f"write `{_CONNECTIVES[word]}`"
    advice = title + ("; for a default value, `??`" if word.lower() == "or" else "")
    return Remedy(f"there is no `{word}`", advice, sections.OPERATORS, title, tuple(edits))


def step(scene: Scene) -> Remedy | None:
    """`n++` and `n--`."""
    at = scene.at
    first = scene.operand_start(at - 3) if scene.is_step(at - 2) else None
    if first is None:
        return None
    sign, value = scene.text(at - 1), scene.shown(first, at - 3)
    message, advice = f"there is no `{sign}{sign}`", f"write `{value} {sign}= 1`"
    remedy = Remedy(message, advice, sections.OPERATORS, advice, span=scene.span(at - 2, at - 1))
    assignment = Edit(scene[at - 3].hi, scene[at - 1].hi, f" {sign}= 1")
    is_last = scene.ends_statement(at) or scene.kind(at) == "else"
    if is_last and scene.starts_statement(first) and scene.within("file body block"):
        return remedy._replace(edits=(assignment,))
    if (is_last or scene.token.kind == ",") and scene.kind(first - 1) == "ARM_ARROW" and scene.within("arms"):
        return remedy._replace(edits=(scene.before(first, "{ "), assignment, scene.after(at - 1, " }")))
    # Its value is the old one. Languages differ on when the step is taken, which shows if the name is read again.
    old = f"{scene.written(first, at - 3)} {'-' if sign == '+' else '+'} 1"
    name = scene.text(at - 3)
    is_read_again = sum(scene.text(place) == name for place in range(scene.start, scene.end)) > 1
    return remedy._replace(
        help=f"{advice} as a statement of its own",
        title="step in a block",
        edits=(scene.before(first, "{ "), assignment, scene.after(at - 1, f"; {old} }}")),
        is_guess=is_read_again or scene.has_call(first, at - 3) or scene.kind(scene.start) in ("if", "while", "for"),
    )


def compound_assignment(scene: Scene) -> Remedy | None:
    """`**=`, `&&=` and `||=`."""
    at, operator = scene.at, scene.kind(scene.at - 1)
    if scene.token.kind != "=" or operator not in ("**", "&&", "||") or not scene.touches(at):
        return None
    first, last = scene.operand_start(at - 2), scene.expression_end(at + 1)
    if first is None or last <= at:
        return None
    target = scene.shown(first, at - 2)
    advice = f"write `{target} = {target} {operator} {scene.shown_as_operand(at + 1, last)}`"
    advice += "; for a missing value, `??=`" if operator == "||" else ""
    edits = (
        scene.replace(at - 1, at, f"= {scene.written(first, at - 2)} {operator}"),
        *scene.parenthesise(at + 1, last),
    )
    is_guess = scene.has_call(first, at - 2)  # it would be made twice
    return Remedy(f"there is no `{operator}=`", advice, sections.OPERATORS, "write it out", edits, is_guess=is_guess)


def elvis(scene: Scene) -> Remedy | None:
    at = scene.at
    if scene.token.kind != ":" or scene.kind(at - 1) != "?" or not scene.touches(at):
        return None
    # `?:` binds more tightly than a comparison, and `??` more loosely.
    first, last = scene.expression_start(at - 1), scene.expression_end(at + 1, "{")
    is_guess = any(
        scene.kind(place) in _COMPARISONS_AND_LOOSER and scene.parent[place] == scene.opener
        for place in range(first, last + 1)
    )
    advice = "write `??`" + (", in parentheses with its two sides" if is_guess else "")
    edits = (scene.replace(at - 1, at, "??"),)
    span = scene.span(at - 1, at - 1)
    return Remedy("there is no `?:`", advice, sections.OPERATORS, "write `??`", edits, span, is_guess=is_guess)
