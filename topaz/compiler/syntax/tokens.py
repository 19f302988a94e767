"""Tokens. The kind of a keyword or of punctuation is its text; other kinds are the grammar's names in capitals."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


KEYWORDS = words(
    "break by case concurrent const continue defer else false for function if in let match mut null return true "
    "type while"
)
FIELD_NAMES = KEYWORDS | {"NAME"}
STRING_TAGS = ("p", "r", "sh", "sql")
ASSIGNMENTS = words("= += -= *= /= %= ??=")
OPERAND_ENDS = words("NAME _ INT FLOAT DURATION true false null STR_CLOSE ) ] } ?")
SELECTORS = words(". ?.")

CLOSER_OF = {
    "(": ")",
    "LAMBDA_OPEN": ")",
    "[": "]",
    "{": "}",
    "UPDATE_OPEN": "}",
    "INTERP_OPEN": "INTERP_CLOSE",
}
CLOSERS = frozenset(CLOSER_OF.values())


class Token:
    """`line_break` is the offset of the first line end since the token before, or -1.

    Layout fills in `in_pattern`, and `closes`: how many brackets a closer ends, which is 1 in a well-formed program.
    """

    __slots__ = ("closes", "hi", "in_pattern", "kind", "line_break", "lo", "text")

    def __init__(self, kind: str, text: str, lo: int, hi: int, line_break: int = -1) -> None:
        self.kind = kind
        self.text = text
        self.lo = lo
        self.hi = hi
        self.line_break = line_break
        self.in_pattern = False
        self.closes = 0

    def __repr__(self) -> str:
        return f"Token({self.kind!r}, {self.text!r}, {self.lo}, {self.hi})"
