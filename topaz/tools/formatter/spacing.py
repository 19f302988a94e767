"""Whether a space goes between two pieces on one line."""

from topaz.compiler.syntax.tokens import words
from topaz.tools.formatter.pieces import ENDS_OPERAND, Piece

_NONE_AFTER = words("( [ TYPE_OPEN PREFIX . ?. ... .. ..<")
_NONE_BEFORE = words(") ] TYPE_OPEN TYPE_CLOSE , : SEP ?")
_HUGS_AN_OPERAND = words("( [ . ?. .. ..<")


def space_between(left: Piece, right: Piece) -> str:
    return " " if _would_merge(left, right) or not _touch(left.kind, right.kind) else ""


def _touch(left: str, right: str) -> bool:
    if right == "COMMENT":
        return left in ("(", "[")
    if left in _NONE_AFTER or right in _NONE_BEFORE:
        return True
    if right in _HUGS_AN_OPERAND:
        return left in ENDS_OPERAND or left == "concurrent"
    return (left, right) == ("{", "}")


def _would_merge(left: Piece, right: Piece) -> bool:
    """`f()? .x` is not `f()?.x`, and `x? ?` is not `x??`."""
    return left.kind == "?" and right.text[0] in "?."
