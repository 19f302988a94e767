"""Builds Topaz text from a template and the author's own expressions, with parentheses only where they are needed.

A template is Topaz with `$name` for an operand: `$x in $r`. Levels count from the tightest binding, as in the manual.
"""

import re
from collections.abc import Callable
from functools import cache

from topaz.compiler.syntax import tree

POSTFIX, POWER, PREFIX, RANGE, PIPE, ANY = 1, 2, 3, 6, 12, 13
_LEVELS = {
    "**": POWER,
    **dict.fromkeys(("*", "/", "%"), 4),
    **dict.fromkeys(("+", "-"), 5),
    **dict.fromkeys(("..", "..<", "by"), RANGE),
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "in"), 7),
    "&&": 8,
    "||": 9,
    "??": 10,
    ">>": 11,
    "|>": PIPE,
    "=>": ANY,
}

SLOT = re.compile(r"\$([a-z]+)")
_INNERMOST_GROUP = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|\"[^\"]*\"")
_RANGE_OPERATOR = re.compile(r"(?<!\.)(\.\.<?)(?!\.)")


def level_of(node: tree.Node) -> int:
    if isinstance(node, tree.Binary):
        return _LEVELS[node.operator]
    if isinstance(node, tree.Pipe) or (isinstance(node, tree.Member) and node.piped):
        return PIPE
    loose: dict[type, int] = {tree.Unary: PREFIX, tree.Range: RANGE, tree.Lambda: ANY, tree.If: ANY, tree.Match: ANY}
    return loose.get(type(node), POSTFIX)


def room_for(node: tree.Node, parent: tree.Node) -> int:
    """The loosest level that can stand in the node's place."""
    if isinstance(parent, tree.Binary):
        level = _LEVELS[parent.operator]
        return level if node is parent.left and level not in (POWER, _LEVELS["=="]) else level - 1
    if isinstance(parent, tree.Member | tree.Propagate | tree.Update | tree.Call | tree.Index):
        return POSTFIX if node.lo == parent.lo else ANY
    tight: dict[type, int] = {tree.Unary: POSTFIX, tree.Range: RANGE - 1, tree.Pipe: PIPE - 1}
    return tight.get(type(parent), ANY)


def _words(text: str) -> list[str]:
    return _RANGE_OPERATOR.sub(r" \1 ", text).split()


@cache
def template_level(template: str) -> int:
    count = 1
    while count:
        template, count = _INNERMOST_GROUP.subn("_", template)
    if template.startswith(("if ", "match ")):
        return ANY
    return max([PREFIX if template[0] in "!-" else POSTFIX, *(_LEVELS.get(word, POSTFIX) for word in _words(template))])


def room_in(template: str, slot: re.Match[str]) -> int:
    """The loosest level that can fill the slot."""
    before, after = template[: slot.start()], template[slot.end() :]
    following, preceding = _words(after)[:1], _words(before)[-1:]
    if after[:1] in tuple("[(?") or (after[:1] == "." and after[:2] != "..") or before[-1:] in ("!", "-"):
        return POSTFIX
    if re.search(r"\bfor \S+ in $", before):
        preceding = []
    return min([ANY, *(_LEVELS[word] - 1 for word in following + preceding if word in _LEVELS and word != "=>")])


def fill(template: str, operand: Callable[[str], tuple[str, int]]) -> str:
    """`operand` gives the text and the level for a slot's name."""

    def filled(slot: re.Match[str]) -> str:
        text, level = operand(slot[1])
        return f"({text})" if level > room_in(template, slot) else text

    return SLOT.sub(filled, template)
