"""Tuples."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene


def tuples(scene: Scene) -> Remedy | None:
    at, message = scene.at, "Topaz has no tuples"
    if scene.expected == {"->"} and scene.kind(at - 1) == ")":
        comma = scene.find(scene.first[at - 1] + 1, ",")
        if comma is not None and scene.text(at) != "=>":
            advice = "use a record type, `{ low: int, high: int }`, whose values are `{ low: 1, high: 2 }`"
            return Remedy(message, advice, sections.DATA, span=scene.span(comma, comma))
    if scene.token.kind != "," or scene.token.text != ",":
        return None
    is_group = scene.within("group")
    if not is_group and not scene.within("file body block"):
        return None
    if scene.kind(scene.start) in ("if", "while") and not is_group:
        covers = scene[scene.find(at, "{") or scene.expression_end(scene.end + 1, "{") + 1].hi
        if scene.text(at + 1) in ("ok", "err"):
            advice = (
                "test the Option or Result itself: `if let Some(v) = m.get(key) { ... }`, `if let Ok(v) = f() { ... }`"
            )
            return Remedy(message, advice, sections.FAILURE, covers=covers)
        return Remedy(
            "a header takes one condition",
            "join conditions with `&&`; nest one `if let` in another",
            sections.CONTROL,
            covers=covers,
        )
    if scene.kind(scene.start) == "IMPORT":
        return Remedy("an import names one module", "write an `import` line for each", sections.MODULES)
    if scene.kind(scene.start) == "match" and is_group:
        advice = "match on a record, `match ({ a: a, b: b }) { case { a: 0, b } => ... }`, or an array, `match [a, b]`"
    elif scene.kind(at + 1) == "*":
        advice = "take an array apart with a pattern that may fail: `if let [first, ..rest] = xs { ... }`"
    elif scene.token.in_pattern or scene.kind(scene.start) == "case":
        advice = "use a record and destructure it, `let { low, high } = bounds`, or declare one name at a time"
    elif not is_group and scene.kind(scene.start) in ("let", "const"):
        return Remedy(
            "`let` declares one name",
            "write a `let` for each; to group values, use a record: `{ a: 1, b: 2 }`",
            sections.BINDINGS,
        )
    elif not is_group and scene.find(at, "=") is not None:
        advice = "assign one name at a time (to swap: `let held = a`, `a = b`, `b = held`); group values in a record"
        advice += ", and a failure as a `Result`" if scene.text(at + 1) in ("err", "ok") else ""
    elif not is_group and scene.ends_statement(at + 1):
        return Remedy(
            "statements are not separated by commas",
            "remove the `,`",
            "",
            "remove the `,`",
            (scene.replace(at, at, ""),),
        )
    else:
        advice = "use a record, `{ low: 1, high: 2 }`, and read it with `.low` or `let { low, high } = ...`"
    return Remedy(message, advice, sections.DATA)
