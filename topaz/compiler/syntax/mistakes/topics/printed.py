"""Whether a tuple is printed whole. As a record it would print `{ first: 1, second: 2 }` in place of `(1, 2)`.

There are no types yet, so this goes by names: the variable, parameter or function that the tuple belongs to is
printed, or another name that was given its value is.
"""

from topaz.compiler.syntax.mistakes.scene import Scene


def is_printed(scene: Scene, first: int) -> bool:
    """`first` is the first token of a tuple or of a tuple's type."""
    if scene[first].in_pattern:
        return False
    while scene.kind(scene.parent[first]) == "[" or scene.text(scene.parent[first] - 1) in ("Some", "Ok", "Err"):
        first = scene.parent[first] - (scene.kind(scene.parent[first]) == "(")
    opener = scene.parent[first]
    if _prints(scene, opener):
        return first == opener + 1 and scene.last[first] + 1 == scene.last[opener]
    return _owner(scene, first) in scene.draft.once("printed names", lambda: _printed_names(scene))


def _prints(scene: Scene, opener: int) -> bool:
    return scene.kind(opener) == "INTERP_OPEN" or (scene.kind(opener) == "(" and scene.text(opener - 1) == "print")


def _owner(scene: Scene, first: int) -> str:
    """The name that is declared with this value or type."""
    for place in scene.backward(first):
        kind = scene.kind(place)
        if kind in ("SEP", "match", "==", "!="):
            break
        if kind in ("let", "mut", "const", "function", "for"):
            return scene.text(place + 1)
        if kind == ":":
            return scene.text(place - 1)
    return ""


def _printed_names(scene: Scene) -> set[str]:
    names = set()
    for opener in range(len(scene.tokens)):
        if _prints(scene, opener) and _is_whole_value(scene, opener + 1):
            names.add(scene.text(opener + 1))
    # Backwards, since a value is given before it is printed.
    for place in reversed(range(len(scene.tokens))):
        is_given = scene.kind(place) in ("=", "in") and scene.text(place - 1) in names
        if is_given and _is_whole_value(scene, place + 1):
            names.add(scene.text(place + 1))
    return names


def _is_whole_value(scene: Scene, name: int) -> bool:
    """A name, perhaps called or indexed, from which no field is taken."""
    end = scene.last[name + 1] if scene.kind(name + 1) in ("(", "[") else name
    return scene.kind(name) == "NAME" and scene.kind(end + 1) in ("INTERP_CLOSE", ")", "SEP", "EOF", "{", "}", "?")
