"""Keywords used as names."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.tokens import KEYWORDS


def keyword_as_name(scene: Scene) -> Remedy | None:
    at, word = scene.at, scene.token.kind
    if scene.within("arguments group") and scene.kind(at - 1) in KEYWORDS and word == ":":
        at, word = at - 1, scene.kind(at - 1)
    if word not in KEYWORDS:
        return None
    following = scene.kind(at + 1)
    if word == "by" and following == ":" and scene.within("arguments"):
        advice = "sort by a key, `xs.sortedBy(x => -x)`, step through a range, `0..<9 by 3`, or rename the parameter"
        return Remedy("`by` is a keyword, and cannot name an argument", advice, span=scene.span(at, at))
    is_declared = scene.kind(at - 1) in ("let", "mut", "const", "function", "for") and following in (
        "=",
        ":",
        "(",
        "in",
    )
    is_listed = scene.within("parameters record enum lambda arguments tasks") and following in (":", ",", ")", "}")
    is_used = word in ("type", "by", "case", "in") and scene.within("wants-value") and following != "NAME"
    is_used = is_used and not (word == "case" and scene.starts_statement(at))
    if not (is_declared or (is_listed and scene.kind(at - 1) in ("(", "LAMBDA_OPEN", "{", ",", "SEP")) or is_used):
        return None
    advice = f"choose another name, such as `{'kind' if word == 'type' else word + '_'}`"
    if scene.within("record"):
        advice += f"; a structural type can have this field: `type T = {{ {word}: string }}`"
    return Remedy(f"`{word}` is a keyword, and cannot be a name", advice, sections.BINDINGS, span=scene.span(at, at))
