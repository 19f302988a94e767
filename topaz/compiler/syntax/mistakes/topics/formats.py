"""What other languages write between the braces of a string."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene

_LITERAL_BRACES = "write `\\{` and `\\}` for literal braces"


def interpolation(scene: Scene) -> Remedy | None:
    at, opener, kind = scene.at, scene.opener, scene.token.kind
    if not scene.within("interpolation") or scene.kind(at + 1) == ":":
        return None
    closer = scene.last[opener]
    if at == opener + 1 and (at == closer or kind == ":"):
        advice = f'put the value between the braces, `"{{name}}"`, since there is no `format`; {_LITERAL_BRACES}'
        string = next(
            (place for place in range(opener, max(opener - 200, -1), -1) if scene.kind(place) == "STR_OPEN"), at
        )
        covers = scene[scene.last[string]].hi
        return Remedy("expected an expression in this interpolation", advice, sections.STRINGS, covers=covers)
    is_key = kind == ":" and scene.first[at - 1] == opener + 1 and scene.kind(at + 1) != "."
    if (is_key and (scene.kind(opener + 1) == "STR_OPEN" or not scene.touches(at + 1))) or kind == ",":
        escapes = tuple(
            scene.before(place, "\\")
            for place in range(opener, min(closer + 1, opener + 2000))
            if scene.text(place) in ("{", "}")
        )
        is_certain = scene.kind(opener + 1) in ("STR_OPEN", "INT")
        return Remedy(
            "`{` starts an interpolation, and this is no expression",
            _LITERAL_BRACES,
            sections.STRINGS,
            "escape the braces",
            escapes if is_certain else (),
        )
    if kind not in (":", "!", "=") or (kind == "=" and at + 1 != closer) or not scene.within("after-value"):
        return None
    if kind == ":" and any(scene.kind(place) == "?" for place in scene.backward(at)):
        return None
    specifier = scene.written(at, closer - 1)
    message = "an interpolation takes no format specifier"
    if specifier in (":?", "!r", "!s", ":d", ":s", "="):
        edit = scene.replace(at, closer - 1, "")
        return Remedy(message, "every value can be shown as it is", sections.STRINGS, "remove the specifier", (edit,))
    if places := re.search(r"\.(\d)(?!\d)", specifier):
        scale = f"{10 ** int(places[1])}.0"
        rounded = f"Math.round({scene.shown(opener + 1, at - 1, 'x')} * {scale}) / {scale}"
        advice = f"round first: `{rounded}`; that prints no trailing zeros, which the recipe `fixed` adds"
        return Remedy(message, advice, sections.FIXED_DECIMALS)
    if width := re.fullmatch(r":(?:.?[<>^])?(0?)([1-9]\d?)[ds]?", specifier):
        filling = f'[for _ in text.scalars().length..<{width[2]} => "{width[1] or " "}"].join("")'
        padded = f"text + {filling}" if "<" in specifier else f"{filling} + text"
        return Remedy(message, f"make it a string, and pad that: `{padded}`", sections.PADDING)
    advice = (
        "build the text with a function of your own: the recipes have fixed decimals, grouped digits and number bases"
    )
    return Remedy(message, advice, sections.FIXED_DECIMALS)
