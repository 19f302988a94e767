"""Casts. What `x as int` means depends on the type of `x`, so it becomes a call for the checker's advice."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.mistakes.shapes import Habit, under
from topaz.compiler.syntax.tokens import words
from topaz.diagnostics import Edit

_MESSAGE = "there are no casts"
_FLOATS = words("float Float double Double f64")
_UNSIGNED = words("u64 usize")
_INTS = words("int Int long i32 i64 isize") | _UNSIGNED
# These wrap around or round, which a plain conversion would not.
_NARROW_FLOATS, _NARROW_INTS = words("f32"), words("u8 i8 u16 i16 u32")

CASTS = under(
    sections.OPERATORS,
    Habit("• as const", "there is no `as const`", "leave it out", {"0-1": ""}, "after-value"),
    Habit(
        "VALUE • as string/String/str",
        _MESSAGE,
        'write `"{$0}"`; narrow a union with `match $0 { case text: string => ... }`',
        when="after-value",
        guess={"0-2": '"{$0}"'},
    ),
    Habit(
        "• as/satisfies TYPE",
        _MESSAGE,
        "narrow a union with a typed pattern: `match ... { case value: $1 => ... }`",
        when="after-value",
        guess={"0-1": ""},
    ),
    Habit("• as", _MESSAGE, "narrow a union with a typed pattern, or convert with a function", when="after-value"),
)


def cast(scene: Scene) -> Remedy | None:
    """`x as float` and `(float) x`."""
    at = scene.at
    if scene.token.text == "as" and scene.within("after-value"):
        target, first, last = scene.text(at + 1), scene.operand_start(at - 1), at - 1
        removal = Edit(scene[last].hi, scene[at + 1].hi, "")
        # A prefix operator binds more tightly than a cast.
        while first and scene.kind(first - 1) in ("-", "!") and not scene.ends_operand(first - 2):
            first -= 1
    elif scene.kind(at - 1) == ")" and scene.first[at - 1] == at - 3 and (end := scene.operand_end(at)) is not None:
        target, first, last = scene.text(at - 2), at, end
        removal = Edit(scene[at - 3].lo, scene.token.lo, "")
    else:
        return None
    if first is None or target not in _FLOATS | _NARROW_FLOATS | _INTS | _NARROW_INTS:
        return None
    value = scene.shown(first, last)
    if target in _FLOATS | _NARROW_FLOATS:
        advice, section = f"convert an int with `toFloat({value})`", sections.OPERATORS
        if scene.kind(first) == "(" and scene.last[first] == last:
            edits = [scene.before(first, "toFloat")]
        else:
            edits = [scene.before(first, "toFloat("), scene.after(last, ")")]
    else:
        advice = f"there is one int type; `toInt({value})` parses a string, and a recipe truncates a float"
        # A negative index faults by itself.
        is_index = scene.within("index") and scene.kind(at + 2) == "]"
        call = ".__as_unsigned__()" if target in _UNSIGNED and not is_index else ".__as_int__()"
        edits, section = [*scene.parenthesise(first, last), scene.after(last, call)], sections.FLOAT_TO_INT
    # An operand that ends in braces may be the last branch of an `if`.
    is_guess = target in _NARROW_FLOATS | _NARROW_INTS or scene.kind(last) == "}"
    return Remedy(_MESSAGE, advice, section, "convert the value", (*edits, removal), is_guess=is_guess)
