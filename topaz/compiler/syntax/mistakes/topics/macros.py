"""Rust's macros."""

import re

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.diagnostics import Edit

_MACROS = {
    "panic": 'return `Err("...")`, or stop with `assert(false, "...")`',
    "unreachable": 'stop with `assert(false, "...")`',
    "dbg": 'write `print("{x}")`: interpolation shows any value',
    "todo": 'stop with `assert(false, "...")`',
    "matches": "write `match value { case Some(_) => true; case _ => false }`",
    "write": 'build a string by interpolation: `"{x}"`',
}
_COMPARING_MACROS = {"assert_eq": "==", "assert_ne": "!="}
_PLACEHOLDER = re.compile(r"\{(?::#?\?)?\}")


def macro(scene: Scene) -> Remedy | None:
    at = scene.at
    if scene.token.kind != "!" or not scene.touches(at) or scene.kind(at - 1) != "NAME" or not scene.is_closed(at + 1):
        return None
    name, closer = scene.text(at - 1), scene.last[at + 1]
    message, covers = "Topaz has no macros", scene[closer].hi
    if name == "vec":
        return Remedy(
            message, "write `[1, 2, 3]`", sections.COLLECTIONS, "remove `vec!`", (scene.replace(at - 1, at, ""),)
        )
    if name in _COMPARING_MACROS:
        return _comparing_macro(scene, _COMPARING_MACROS[name])._replace(covers=covers)
    if name not in ("println", "print", "eprintln", "format"):
        edits = (scene.replace(at, at, ""),) if name == "assert" else ()
        return Remedy(
            message, _MACROS.get(name, "call a function, without the `!`"), "", "remove the `!`", edits, covers=covers
        )
    items = scene.items(at + 1)
    advice = 'write `"{a} and {b}"`' if name == "format" else 'write `print("{a} and {b}")`'
    template = scene.written(*items[0]) if items else '""'
    values = [scene.written(*item) for item in items[1:]]
    if len(_PLACEHOLDER.findall(template)) != len(values) or not template.startswith('"') or "\n" in "".join(values):
        return Remedy(message, f"{advice}; there are no format specifiers", sections.STRINGS, covers=covers)
    filled = _PLACEHOLDER.sub(lambda _: f"{{{values.pop(0)}}}", template)
    edit = scene.replace(at - 1, closer, filled if name == "format" else f"print({filled})")
    return Remedy(message, advice, sections.STRINGS, "interpolate the values", (edit,), covers=covers)


def _comparing_macro(scene: Scene, operator: str) -> Remedy:
    at, sides = scene.at, scene.items(scene.at + 1)
    edits: tuple[Edit, ...] = ()
    # Anything but an operand might bind more loosely than the comparison.
    if len(sides) == 2 and all(scene.operand_end(first) == last for first, last in sides):
        comma = sides[0][1] + 1
        edits = (scene.replace(at - 1, at, "assert"), scene.replace(comma, comma, f" {operator}"))
    return Remedy("Topaz has no macros", f"write `assert(a {operator} b)`", "", "call `assert`", edits)
