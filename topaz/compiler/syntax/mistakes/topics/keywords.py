"""Keywords used as names. The fix renames every use in the file."""

from topaz.compiler.syntax import sections
from topaz.compiler.syntax.mistakes.scene import Remedy, Scene
from topaz.compiler.syntax.tokens import ASSIGNMENTS, KEYWORDS, SELECTORS, words
from topaz.diagnostics import Edit

_DECLARERS = words("let mut const var val function for")
# No keyword that can be mistaken for a name is followed by one of these.
_AFTER_A_NAME = ASSIGNMENTS | words(
    ": , ) ] } INTERP_CLOSE . ?. => ARM_ARROW == != < > <= >= + * / % && || ?? in SEP EOF"
)
_LIKELY_NAMES = words("type match case by in const defer function concurrent")


def keyword_as_name(scene: Scene) -> Remedy | None:
    at = _misused(scene)
    if at is None:
        return None
    word = scene.text(at)
    name, edits, is_guess = scene.draft.once(("rename", word), lambda: _renaming(scene, word))
    span = scene.span(at, at)
    if word == "by" and not edits:
        advice = "sort by a key, `xs.sortedBy(x => -x)`, step through a range, `0..<9 by 3`, or rename the parameter"
        return Remedy("`by` is a keyword, and cannot name an argument", advice, span=span)
    advice = f"choose another name, such as `{name}`"
    if scene.within("record"):
        advice += f"; an anonymous record can have this field: `type T = {{ {word}: ... }}`"
    if not any(edit.lo == span[0] for edit in edits):
        edits = ()
    message = f"`{word}` is a keyword, and cannot be a name"
    return Remedy(message, advice, sections.BINDINGS, f"rename it to `{name}`", edits, span, is_guess=is_guess)


def _misused(scene: Scene) -> int | None:
    at, word = scene.at, scene.token.kind
    previous = scene.kind(at - 1)
    if previous in ("..", "..<") or (previous, word) == ("function", "*"):
        return None  # a range that lacks its end, or a generator
    if previous in _LIKELY_NAMES and word in _AFTER_A_NAME and _is_name(scene, at - 1):
        return at - 1
    if scene.within("arguments group") and previous in KEYWORDS and word == ":":
        return at - 1
    if word not in KEYWORDS:
        return None
    following = scene.kind(at + 1)
    is_declared = previous in _DECLARERS and following in ("=", ":", "(", "in")
    is_listed = scene.within("parameters record enum lambda arguments tasks pattern") and following in (
        ":",
        ",",
        ")",
        "}",
    )
    is_used = word in ("type", "by", "case", "in") and scene.within("wants-value") and following != "NAME"
    is_used = is_used and not (word == "case" and scene.starts_statement(at))
    return at if is_declared or (is_listed and previous in ("(", "LAMBDA_OPEN", "{", ",", "SEP")) or is_used else None


def _is_name(scene: Scene, index: int) -> bool:
    word, previous = scene.kind(index), scene.text(index - 1)
    if previous in _DECLARERS or previous in SELECTORS:
        return True
    if word == "type":
        return not (scene.starts_statement(index) and scene.kind(index + 1) == "NAME")
    if word in ("by", "in") and not scene.starts_line(index):
        return not scene.ends_operand(index - 1) and previous not in ("not", "!", ">")
    return scene.kind(index + 1) in _AFTER_A_NAME and not (word == "case" and scene.starts_statement(index))


def _renaming(scene: Scene, word: str) -> tuple[str, tuple[Edit, ...], bool]:
    """The new name, the edits, and whether they are a guess. A use that is missed stays a syntax error."""
    name = scene.draft.fresh_name("kind" if word == "type" else f"{word}_")
    uses = [place for place in scene.draft.places(word) if _is_name(scene, place)]
    is_only_passed = all(_role(scene, place) == "arguments" or _is_field(scene, place) for place in uses)
    # An anonymous record may have such a field, so fields are renamed only with that of a declaration.
    renames_fields = any(_role(scene, place) in ("record", "impl", "protocol") for place in uses)
    if word not in _LIKELY_NAMES or (is_only_passed and not renames_fields):
        return name, (), False
    edits = []
    for place in uses:
        if renames_fields:
            edits.append(scene.replace(place, place, name))
        elif not _is_field(scene, place):
            edits.append(scene.replace(place, place, f"{word}: {name}" if _is_shorthand(scene, place) else name))
    # A field's name is also its key in JSON.
    return name, tuple(edits), renames_fields and bool(scene.draft.places("JSON"))


def _role(scene: Scene, index: int) -> str:
    """Of the brackets in which this word is a label or a method's name."""
    is_label = scene.text(index + 1) == ":" or scene.text(index - 1) == "function"
    return scene.role_of(scene.parent[index]) if is_label else ""


def _is_field(scene: Scene, index: int) -> bool:
    is_label = scene.text(index + 1) == ":" and scene.text(scene.parent[index]) == "{"
    return scene.kind(index - 1) in SELECTORS or (is_label and scene.text(index - 1) in ("{", ","))


def _is_shorthand(scene: Scene, index: int) -> bool:
    opener, neighbours = scene.parent[index], scene.text(index - 1) + scene.text(index + 1)
    if scene.kind(opener) not in ("{", "UPDATE_OPEN") or scene.kind(opener - 1) in ("SET", "MAP"):
        return False
    return neighbours in ("{,", ",,", ",}") or (neighbours == "{}" and scene[opener].in_pattern)
