"""A file as the pieces that the formatter places: tokens that know their role, whole strings, and comments."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.layout import lay_out
from topaz.compiler.syntax.lexing.lexer import lex
from topaz.compiler.syntax.retag import retag
from topaz.compiler.syntax.tokens import KEYWORDS, OPERAND_ENDS, SELECTORS, Token, words
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import SourceFile

OPENERS = words("( [ { TYPE_OPEN")
CLOSERS = words(") ] } TYPE_CLOSE")
ENDS_OPERAND = OPERAND_ENDS | {"STRING", "MARGIN_STRING", "TYPE_CLOSE"}

_PLAIN_KINDS = {"LAMBDA_OPEN": "(", "UPDATE_OPEN": "{"}


@dataclass(slots=True)
class Piece:
    """`kind` is the token's, or one of COMMENT, PREFIX, TYPE_CLOSE, STRING and MARGIN_STRING.

    A MARGIN_STRING is triple-quoted, and can be moved sideways without a change to its value.
    """

    kind: str
    text: str
    lo: int
    hi: int
    starts_statement: bool = False
    in_pattern: bool = False


def pieces_of(source: SourceFile, program: tree.Program) -> list[Piece]:
    """The source must have parsed. What is inside a string, its interpolations included, is one piece."""
    raw, comments, _ = lex(source)
    tokens = retag(source.text, lay_out(source, raw).tokens)
    code = _code(source.text, tokens, list(descendants(program)))
    remarks = (Piece("COMMENT", comment.text, comment.lo, comment.hi) for comment in comments)
    pieces: list[Piece] = []
    for piece in merge(code, remarks, key=lambda piece: piece.lo):
        if not pieces or piece.lo >= pieces[-1].hi:
            pieces.append(piece)
    return pieces


def _code(text: str, tokens: list[Token], nodes: list[tree.Node]) -> Iterator[Piece]:
    prefixes = {node.lo for node in nodes if isinstance(node, tree.Unary)}
    operators = {node.operator_lo for node in nodes if isinstance(node, tree.Binary)}
    # A literal type is told from others by its spelling, margin and all.
    margins_matter = any(isinstance(node, tree.LiteralType) and "\n" in text[node.lo : node.hi] for node in nodes)
    rest, previous = iter(tokens[:-1]), "SEP"
    for token in rest:
        kind, hi = _PLAIN_KINDS.get(token.kind, token.kind), token.hi
        if kind == "STR_OPEN":
            hi, has_margin = _pass_string(text, token, rest)
            kind = "MARGIN_STRING" if has_margin and not margins_matter else "STRING"
        elif kind == "GT_JOINED" and token.lo in operators:
            kind, hi = ">>", next(rest).hi
        elif kind in ("<", ">", "GT_JOINED") and token.lo not in operators:
            kind = "TYPE_OPEN" if kind == "<" else "TYPE_CLOSE"
        elif token.lo in prefixes:
            kind = "PREFIX"
        elif kind in KEYWORDS and previous in SELECTORS:
            kind = "NAME"
        if token.text != "\n":
            yield Piece(kind, text[token.lo : hi], token.lo, hi, previous == "SEP", token.in_pattern)
        previous = kind


def _pass_string(text: str, opener: Token, rest: Iterator[Token]) -> tuple[int, bool]:
    """Where the string ends, and whether each of its lines is text that starts with a margin of some width."""
    depth, own_line_ends, token = 1, 0, opener
    while depth:
        token = next(rest)
        depth += (token.kind == "STR_OPEN") - (token.kind == "STR_CLOSE")
        if depth == 1 and token.kind == "STR_TEXT":
            own_line_ends += token.text.count("\n")
    content = text[opener.hi : token.lo]
    is_block = content.startswith(("\n", "\r\n")) and own_line_ends == content.count("\n")
    margin = content.rpartition("\n")[2]
    return token.hi, is_block and margin != "" and not margin.strip(" \t")
