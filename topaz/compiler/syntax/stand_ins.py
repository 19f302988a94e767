"""Text that parses, to put in the place of statements that do not, so that the rest of a file can be checked.

A stand-in is made of a name that nothing declares. The checker gives such a name the error type, which fits everywhere:

    let (a, b) = (1, 2)        let mut a = unreadable; let mut b = unreadable
    while n < 3 then { ... }   while unreadable { ... }

What a statement would have declared for other code to use, such as a function or its parameters, is *lost*: a finding
about a lost name is only an echo.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from topaz.compiler.syntax.recovery import Misfit, Recovery
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Edit

_UNREADABLE = "unreadable__"
_BINDERS = ("let", "const", "var", "val")
_FUNCTIONS = ("function", "fn", "def", "func", "fun")
_TYPES = ("record", "enum", "newtype", "type", "protocol", "struct", "class", "interface", "trait")
_IMPORTS = ("import", "use", "from")


class StandIns(NamedTuple):
    edits: tuple[Edit, ...] = ()
    lost_names: frozenset[str] = frozenset()


def stand_ins(recovery: Recovery) -> StandIns:
    """None are offered where brackets do not pair up, because then nobody knows where a statement ends."""
    if recovery.outline.unclosed or any(token.kind in ")]}" and not token.closes for token in recovery.tokens):
        return StandIns()
    edits: list[Edit] = []
    lost: set[str] = set()
    for misfit in sorted(recovery.misfits, key=lambda misfit: misfit.start):
        body = recovery.bodies.get(misfit)
        tokens = recovery.tokens[misfit.start : body or misfit.end]
        if tokens and not (edits and tokens[0].lo < edits[-1].hi):
            text, names = _stand_in(tokens, misfit, has_body=body is not None)
            edits.append(Edit(tokens[0].lo, tokens[-1].hi, text))
            lost.update(names)
    return StandIns(tuple(edits), frozenset(lost))


def _stand_in(tokens: list[Token], misfit: Misfit, has_body: bool) -> tuple[str, list[str]]:
    export = "export " if tokens[0].text == "export" and len(tokens) > 1 else ""
    word, rest = tokens[bool(export)].text, tokens[bool(export) + 1 :]
    fresh = f"{_UNREADABLE}{misfit.start}"
    body = "" if has_body else " {}"
    if word in _FUNCTIONS:
        receiver = "self" if any(token.text == "self" for token in rest[:4]) else ""
        return f"{export}function {fresh}({receiver}){body}", _values(rest)
    if word in _TYPES:
        return f"{export}let {fresh} = {_UNREADABLE}", _names(rest[:1]) + _method_names(rest)
    if word == "impl":
        return "", _method_names(rest)
    if word in _IMPORTS:
        return "", _names(rest)
    if word == "case":
        return f"case _ => {_UNREADABLE}", []
    if has_body:
        header = f"if {_UNREADABLE}" if word == "if" else f"while {_UNREADABLE}"
        return header, _values(_before(rest, "in", "of", "=")) if word != "if" or rest[0].text == "let" else []
    if word in _BINDERS and (bound := _values(_before(rest, "=", ":"))):
        words = "export let" if export else "let mut"
        return "; ".join(f"{words} {name} = {_UNREADABLE}" for name in dict.fromkeys(bound)), []
    # `int n = 3` and `a, b = pair` may be declarations too.
    targets = _before(tokens, "=")
    may_declare = len(targets) < len(tokens) and all(token.kind in ("NAME", ",", ":") for token in targets)
    return f"{'return ' if word == 'return' else ''}{_UNREADABLE}", _values(targets) if may_declare else []


def _before(tokens: list[Token], *ends: str) -> list[Token]:
    """Those up to the first of these words that stands outside brackets."""
    depth = 0
    for position, token in enumerate(tokens):
        depth += (token.text in ("(", "[", "{")) - token.closes
        if depth <= 0 and token.text in ends:
            return tokens[:position]
    return tokens


def _names(tokens: Iterable[Token]) -> list[str]:
    return [token.text for token in tokens if token.kind == "NAME"]


def _values(tokens: list[Token]) -> list[str]:
    """Capitals are for types and variants, unless the whole name is in capitals."""
    return [name for name in _names(tokens) if not name[0].isupper() or name.isupper()]


def _method_names(tokens: list[Token]) -> list[str]:
    return [name.text for word, name in pairwise(tokens) if word.text in _FUNCTIONS]
