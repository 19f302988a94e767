"""What other languages write between the braces of a string: format specifiers, placeholders, and plain text."""

import re
from itertools import count

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.lexing.foreign_strings import SPECIFIER
from topaz.compiler.syntax.lexing.literal_braces import escape_literal_braces
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.diagnostics import Edit

_LITERAL_BRACES = "write `\\{` and `\\}` for literal braces"
_PIECE = re.compile(r"\\.|\{\{|\}\}|\{([^{}:]*)(:(?:[^{}]|\{\w+\})*)?\}")


def literal_braces(scene: Scene) -> Remedy | None:
    """`"{}"` and `if c == "{" { ... } else if c == "}"`."""
    opener = scene.opener
    while opener >= 0 and scene.kind(opener) != "INTERP_OPEN":
        opener = scene.parent[opener]
    if opener < 0:
        return None
    fix, is_guess = scene.draft.once("literal braces", lambda: escape_literal_braces(scene.source.text))
    if scene[opener].lo not in scene.draft.once("escaped braces", lambda: {edit.lo for edit in fix.edits}):
        return None
    message = "`{` starts an interpolation, and this is no expression"
    return Remedy(message, _LITERAL_BRACES, sections.STRINGS, fix.title, fix.edits, is_guess=is_guess)


def format_specifier(scene: Scene) -> Remedy | None:
    """`{x:.2f}` becomes `{x.__format__(".2f")}`, since what it means depends on the type of `x`."""
    opener = scene.opener
    if scene.kind(opener) != "INTERP_OPEN" or not scene.is_closed(opener) or scene.at == opener + 1:
        return None
    at, closer = scene.at, scene.last[opener]
    written = scene.source.text[scene.token.lo : scene[closer].lo]
    specifier = {"!r": ":?", "!s": ":"}.get(written, written)[1:]
    if scene.token.kind not in (":", "!") or not SPECIFIER.fullmatch(specifier) or scene.holds(opener, at, "?"):
        return None
    if (written[0] == "!" and written not in ("!r", "!s")) or re.fullmatch(r" \w*", specifier):
        return None  # `{a: 1}` is text
    nested = re.sub(r"(\w+)\$", r"{\1}", specifier)
    call = Edit(scene[at - 1].hi, scene[closer].lo, f'.__format__("{nested}")' if specifier else "")
    # `{"a":1}` may be JSON, and Rust's `1$` counts the arguments.
    is_guess = (scene.kind(opener + 1) == "STR_OPEN" and specifier.isdigit()) or bool(re.search(r"\d\$", specifier))
    advice, section = _formatting(scene.shown(opener + 1, at - 1, "the value"), specifier)
    edits = (*scene.parenthesise(opener + 1, at - 1), call)
    message = "an interpolation takes no format specifier"
    return Remedy(message, advice, section, "format the value first", edits, is_guess=is_guess)


def _formatting(value: str, specifier: str) -> tuple[str, str]:
    if places := re.search(r"\.(\d+)", specifier):
        return (
            f"write `{value}` with {places[1][:4]} decimals by the recipe for fixed decimals; for money, use `Decimal`",
            sections.FIXED_DECIMALS,
        )
    if width := re.search(r"[1-9]\d*|\{\w+\}", specifier):
        return f"make a string of `{value}`, and pad that to {width[0][:20]} characters", sections.PADDING
    if specifier in ("", "?", "#?", "d", "s"):
        return f"write `{{{value}}}`, which shows any value, with strings unquoted", sections.STRINGS
    return (
        f"build the text of `{value}` with a function: the recipes have grouped digits and number bases",
        sections.FIXED_DECIMALS,
    )


def filled(scene: Scene, string: int, values: list[tuple[int, int]]) -> str | None:
    """The string with the values in its `{}` and `{0}`; None unless they are still worked out once each, in order."""
    if scene.text(string) != '"' or any("\n" in scene.written(*value) for value in values):
        return None
    used: list[int] = []
    unnumbered = count()

    def piece(found: re.Match[str]) -> str:
        if found[0] in ("{{", "}}"):
            return "\\" + found[0][0]
        if found[1] is None or (found[1] and not re.fullmatch("[0-9]{1,3}", found[1])):
            return found[0]
        used.append(int(found[1]) if found[1] else next(unnumbered))
        return f"{{{scene.written(*values[used[-1]])}{found[2] or ''}}}" if used[-1] < len(values) else ""

    text = _PIECE.sub(piece, scene.written(string, scene.last[string]))
    in_order = list(range(len(values)))
    is_inert = not any(scene.has_call(*value) for value in values)
    return text if used == in_order or (is_inert and sorted(set(used)) == in_order) else None


def interpolation(scene: Scene) -> Remedy | None:
    at, opener, kind = scene.at, scene.opener, scene.token.kind
    if not scene.within("interpolation") or scene.kind(at + 1) == ":":
        return None
    closer = scene.last[opener]
    if at == opener + 1 and (at == closer or kind == ":"):
        return _placeholder(scene)
    is_key = kind == ":" and scene.first[at - 1] == opener + 1
    if is_key or kind == ",":
        escapes = tuple(
            scene.before(place, "\\") for place in range(opener, closer + 1) if scene.text(place) in ("{", "}")
        )
        # The inner braces of `{"a": {n}}` may be a true interpolation.
        has_value = any(scene.text(place) == "{" and scene.kind(place + 1) == "NAME" for place in range(at, closer))
        is_guess = has_value or scene.kind(opener + 1) not in ("STR_OPEN", "INT")
        message = "`{` starts an interpolation, and this is no expression"
        return Remedy(message, _LITERAL_BRACES, sections.STRINGS, "escape the braces", escapes, is_guess=is_guess)
    if kind == "=" and at + 1 == closer:
        value = scene.shown(opener + 1, at - 1)
        edits = (scene.before(opener, f"{value}="), scene.replace(at, at, ""))
        advice = f"write `{value}={{{value}}}`, which leaves a string unquoted"
        return Remedy(
            "an interpolation takes no `=`", advice, sections.STRINGS, "write the name out", edits, is_guess=True
        )
    if kind in (":", "!") and scene.within("after-value") and not scene.holds(opener, at, "?"):
        advice = "build the text with a function: the recipes have fixed decimals, padding and number bases"
        return Remedy("an interpolation takes no format specifier", advice, sections.FIXED_DECIMALS)
    return None


def _placeholder(scene: Scene) -> Remedy:
    """`"{} of {}".format(a, b)` and `print("{} of {}", a, b)`."""
    earlier = (place for place in scene.backward(scene.opener) if scene.kind(place) == "STR_OPEN")
    string = next(earlier, scene.at)
    end, call = scene.last[string], scene.parent[string]
    edits: tuple[Edit, ...] = ()
    if scene.written(end + 1, end + 3) == ".format(" and scene.is_closed(end + 3):
        if text := filled(scene, string, scene.items(end + 3)):
            edits = (scene.replace(string, scene.last[end + 3], text),)
    elif string == call + 1 and scene.text(call - 1) in ("print", "println", "format") and scene.text(end + 1) == ",":
        first, last = (
            (call - 1, scene.last[call]) if scene.text(call - 1) == "format" else (string, scene.last[call] - 1)
        )
        if text := filled(scene, string, scene.items(call)[1:]):
            edits = (scene.replace(first, last, text),)
    shown = edits[0].text if edits and len(edits[0].text) < 80 else '"{name}"'
    advice = f"put the value between the braces, `{shown}`, since there is no `format`; {_LITERAL_BRACES}"
    message = "expected an expression in this interpolation"
    return Remedy(message, advice, sections.STRINGS, "interpolate the values", edits, covers=scene[end].hi)
