"""Decides which line ends and semicolons separate statements, and marks the tokens that lie in a pattern."""

from typing import NamedTuple

from topaz.compiler.syntax.limits import MAX_NESTING, Refusal, nested_too_deeply
from topaz.compiler.syntax.tokens import CLOSER_OF, CLOSERS, FIELD_NAMES, SELECTORS, Token, words
from topaz.diagnostics import SourceFile

_INFIX = words("** * / % .. ..< < <= >= == != in && || ?? |> . ?. by = += -= *= /= %= ??=")
_NO_SEPARATOR_AFTER = _INFIX | words("+ - ! ~ , => SEP")
_NO_SEPARATOR_BEFORE = _INFIX | CLOSERS | words("> >> else EOF")

_PATTERN_ENDS = {"let": ("=", ":"), "const": ("=", ":"), "case": ("if", "=>"), "for": ("in",)}
_NOTABLE = frozenset((*CLOSER_OF, *CLOSERS, *_PATTERN_ENDS, ";", "concurrent"))


class LaidOut(NamedTuple):
    """A `;` inside a list is among the tokens as the `,` that it stands for, and also in `misplaced`."""

    tokens: list[Token]
    misplaced: list[Token]


class _Frame:
    __slots__ = ("awaits_tasks", "in_pattern", "opener", "pattern_ends", "semicolons", "separating")

    def __init__(self, opener: Token, separating: bool) -> None:
        self.opener = opener
        self.separating = separating
        self.in_pattern = opener.in_pattern
        self.pattern_ends: tuple[str, ...] = ()
        self.awaits_tasks = False
        self.semicolons: list[Token] = []


def lay_out(source: SourceFile, raw: list[Token]) -> LaidOut:
    tokens: list[Token] = []
    misplaced: list[Token] = []
    previous = Token("SEP", "", 0, 0)
    frame = file = _Frame(previous, separating=True)
    frames = [file]
    item_start = 0
    for index, token in enumerate(raw):
        kind = token.kind
        if token.line_break >= 0 and frame.separating and _separates(frame, tokens, previous, kind):
            width = 2 if source.text[token.line_break] == "\r" else 1
            tokens.append(Token("SEP", "\n", token.line_break, token.line_break + width))
            frame.pattern_ends = ()
            if frame is file:
                item_start = len(tokens)
        tokens.append(token)
        if frame.pattern_ends or frame.in_pattern:
            token.in_pattern = True
            if kind in frame.pattern_ends:
                frame.pattern_ends = ()
        if kind not in _NOTABLE:
            pass
        elif kind in CLOSERS:
            token.closes = _frames_closed(frames, token)
            if token.closes:
                # In a bracket that was never closed, a `;` is no mistake of its own.
                misplaced += frames[-token.closes].semicolons
                del frames[-token.closes :]
                frame = frames[-1]
        elif kind in CLOSER_OF:
            if len(frames) > MAX_NESTING:
                raise Refusal(nested_too_deeply(source, token.lo, token.hi))
            separating = kind == "{" and not token.in_pattern and not _is_import(tokens, item_start)
            if separating and frame.awaits_tasks:
                frame.awaits_tasks = False
            elif separating and raw[index + 1].kind in FIELD_NAMES and raw[index + 2].kind == ":":
                separating = False
            frame = _Frame(token, separating)
            frames.append(frame)
        elif kind == ";":
            if frame.separating:
                token.kind = "SEP"
                frame.pattern_ends = ()
                if frame is file:
                    item_start = len(tokens)
            else:
                token.kind = ","
                frame.semicolons.append(token)
        elif previous.kind not in SELECTORS and raw[index + 1].kind != ":":
            if kind == "concurrent":
                frame.awaits_tasks = True
            else:
                frame.pattern_ends = _PATTERN_ENDS[kind]
        previous = token
    return LaidOut(tokens, misplaced)


def _separates(frame: _Frame, tokens: list[Token], previous: Token, following: str) -> bool:
    if following in _NO_SEPARATOR_BEFORE or previous is frame.opener:
        return False
    if previous.kind in _NO_SEPARATOR_AFTER:
        return previous.kind in ("by", "in") and len(tokens) > 1 and tokens[-2].kind in SELECTORS
    return not (frame.pattern_ends and "|" in (previous.kind, following))


def _is_import(tokens: list[Token], item_start: int) -> bool:
    return tokens[item_start].text == "import" and tokens[item_start + 1].kind == "NAME"


def _frames_closed(frames: list[_Frame], closer: Token) -> int:
    if CLOSER_OF.get(frames[-1].opener.kind) == closer.kind:
        return 1
    # A bracket left open must not swallow the rest of the file: it ends with the block or interpolation around it.
    if closer.kind == "INTERP_CLOSE" or (closer.kind == "}" and closer.line_break >= 0):
        for count, frame in enumerate(reversed(frames), 1):
            if CLOSER_OF.get(frame.opener.kind) == closer.kind:
                return count
            if frame.opener.kind == "INTERP_OPEN":
                break
    return 0
