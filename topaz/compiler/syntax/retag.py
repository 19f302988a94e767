"""Gives contextual words and ambiguous punctuation token kinds of their own, so that the grammar is LALR(1)."""

from collections import deque

from topaz.compiler.syntax.tokens import CLOSER_OF, CLOSERS, FIELD_NAMES, OPERAND_ENDS, SELECTORS, Token, words

_CONTEXTUAL = words("import use export as enum record derives newtype impl protocol using set map loop")
_NOTABLE = frozenset((*CLOSER_OF, *CLOSERS)) | words("SEP => >> case for if while match function concurrent")
_DECLARATION_HEADS = words("ENUM RECORD IMPL PROTOCOL")
_HEADERS = _DECLARATION_HEADS | words("USING IMPORT")
_AFTER_DECLARED_NAME = {
    "enum": ("{", "<", "derives"),
    "record": ("{", "<", "derives"),
    "newtype": ("=", "<"),
    "impl": ("{", "<"),
    "protocol": ("{", "<"),
    "using": ("=",),
}
_IN_TYPE_ARGUMENTS = words("NAME . , : | -> ... INT FLOAT true false null STR_OPEN STR_TEXT STR_CLOSE")
_LOOKAHEAD = 3


def retag(text: str, tokens: list[Token]) -> list[Token]:
    """Changes kinds in place; the result also has each `>>` in two halves."""
    if ">(" in text:
        _mark_type_arguments(tokens)
    return _Retagger(tokens).run()


class _Frame:
    __slots__ = ("awaits_arrow", "head", "headers", "is_impl", "lambda_opener")

    def __init__(self) -> None:
        self.awaits_arrow = False
        self.headers = 0
        # The index of the word that began a declaration whose `{` is still to come.
        self.head = -1
        self.is_impl = False
        self.lambda_opener: Token | None = None


class _Retagger:
    def __init__(self, tokens: list[Token]) -> None:
        # Padding lets every rule look ahead, and behind through negative indexes, without a bounds test.
        start = Token("SEP", "", 0, 0)
        self.tokens = [*tokens, *[tokens[-1]] * _LOOKAHEAD, start, start]
        self.count = len(tokens)
        self.frames = [_Frame()]
        self.in_import = False

    def run(self) -> list[Token]:
        result: list[Token] = []
        copied = 0
        for index, token in enumerate(self.tokens[: self.count]):
            kind = token.kind
            if kind == "NAME":
                if token.text in _CONTEXTUAL:
                    self._word(index, token)
            elif kind == ">>":
                middle = token.lo + 1
                result += self.tokens[copied:index]
                copied = index + 1
                result += [
                    Token("GT_JOINED", ">", token.lo, middle, token.line_break),
                    Token(">", ">", middle, token.hi),
                ]
            elif kind in _NOTABLE:
                self._structure(index, token)
        return result + self.tokens[copied : self.count]

    def _ends_operand(self, index: int) -> bool:
        kind = self.tokens[index].kind
        return kind in OPERAND_ENDS or (kind in FIELD_NAMES and self.tokens[index - 1].kind in SELECTORS)

    def _structure(self, index: int, token: Token) -> None:
        kind, frame, tokens = token.kind, self.frames[-1], self.tokens
        if kind == "SEP":
            frame.headers, frame.head, frame.awaits_arrow = 0, -1, False
            self.in_import = False
        elif kind in CLOSERS:
            if token.closes:
                del self.frames[-token.closes :]
                if frame.lambda_opener and kind == ")" and tokens[index + 1].kind == "=>":
                    frame.lambda_opener.kind = "LAMBDA_OPEN"
        elif kind in CLOSER_OF:
            inner = _Frame()
            self.frames.append(inner)
            if kind == "{":
                self._brace(index, frame, inner)
            elif kind == "(" and not frame.awaits_arrow and not self._ends_operand(index - 1):
                inner.lambda_opener = token
        elif kind == "=>":
            if frame.awaits_arrow:
                token.kind, frame.awaits_arrow = "ARM_ARROW", False
        elif tokens[index - 1].kind not in SELECTORS and tokens[index + 1].kind != ":":
            self._keyword(index, token, frame)

    def _keyword(self, index: int, token: Token, frame: _Frame) -> None:
        kind = token.kind
        if kind == "case":
            frame.awaits_arrow = True
        elif kind == "for" and self._opens_collection(index - 1):
            token.kind, frame.awaits_arrow = "COMP_FOR", True
        elif kind in ("if", "for"):
            frame.headers += not token.in_pattern and not self._ends_operand(index - 1)
        elif kind != "concurrent" or self.tokens[index + 1].kind == "(":
            frame.headers += 1

    def _opens_collection(self, index: int) -> bool:
        kind = self.tokens[index].kind
        if kind == "[":
            return not self._ends_operand(index - 1)
        return kind == "{" and self.tokens[index - 1].kind in ("SET", "MAP")

    def _brace(self, index: int, frame: _Frame, inner: _Frame) -> None:
        tokens = self.tokens
        if frame.head >= 0:
            inner.is_impl = tokens[frame.head].kind == "IMPL"
            frame.head = -1
        if tokens[index].in_pattern or not self._ends_operand(index - 1):
            return
        following = tokens[index + 1].kind
        if frame.headers:
            frame.headers -= 1
        elif (following in FIELD_NAMES and tokens[index + 2].kind == ":") or (
            following in ("...", "}") and tokens[index - 1].kind == "NAME" and tokens[index - 2].kind not in SELECTORS
        ):
            tokens[index].kind = "UPDATE_OPEN"

    def _word(self, index: int, token: Token) -> None:
        frame = self.frames[-1]
        token.kind = kind = self._word_kind(index, token.text, frame)
        frame.headers += kind in _HEADERS
        if kind in _DECLARATION_HEADS:
            frame.head = index
        elif kind == "IMPORT":
            self.in_import = True

    def _word_kind(self, index: int, word: str, frame: _Frame) -> str:
        tokens = self.tokens
        previous, following = tokens[index - 1].kind, tokens[index + 1].kind
        if self.in_import:
            applies = word == "as" and previous == "NAME"
        elif word in ("set", "map", "loop"):
            opens = following == "{" or (word == "loop" and following == "LABEL" and tokens[index + 2].kind == "{")
            applies = opens and frame.head < 0 and not tokens[index].in_pattern and previous not in (".", "?.", "->")
        elif word in _AFTER_DECLARED_NAME:
            applies = previous in ("SEP", "{", "EXPORT") and self._is_head(index)
        elif word == "derives":
            in_head = frame.head >= 0 and tokens[frame.head].kind in ("ENUM", "RECORD")
            applies = in_head and (index == frame.head + 2 or previous == ">")
        elif len(self.frames) == 1 and previous == "SEP":
            return self._module_word_kind(index, word)
        else:
            applies = word == "export" and frame.is_impl and following == "function"
        return word.upper() if applies else "NAME"

    def _module_word_kind(self, index: int, word: str) -> str:
        """No rule of the grammar takes the `FOREIGN_` kinds: they mark forms that have a code of their own."""
        following = self.tokens[index + 1]
        if word == "import" and following.kind == "NAME":
            return "IMPORT"
        if (word, following.kind) in (("import", "STR_OPEN"), ("use", "NAME")):
            return "FOREIGN_IMPORT"
        if word == "export":
            if following.kind in ("function", "type", "let", "const"):
                return "EXPORT"
            if following.text in ("enum", "record", "newtype") and self._is_head(index + 1):
                return "EXPORT"
            if following.text in ("{", "import"):
                return "FOREIGN_EXPORT"
        return "NAME"

    def _is_head(self, index: int) -> bool:
        word, name, after = self.tokens[index : index + 3]
        return name.kind == "NAME" and after.text in _AFTER_DECLARED_NAME[word.text]


def _mark_type_arguments(tokens: list[Token]) -> None:
    """Finds each `<` whose `>` touches a `(`, with only the makings of types between them.

    The language describes a scan from every `<`, which is quadratic on `a < b < c ...`. This runs all the scans at
    once: each live one remembers how many angles and brackets were open where it began.
    """
    scans: deque[tuple[int, int, int]] = deque()
    angles = brackets = 0
    for index, token in enumerate(tokens):
        kind = token.kind
        if kind == "<":
            if index and _names_callee(tokens, index - 1):
                scans.append((index, angles, brackets))
            angles += 1
        elif not scans or kind in _IN_TYPE_ARGUMENTS:
            continue
        elif kind in ("(", "{"):
            brackets += 1
        elif kind in (")", "}"):
            brackets -= 1
            while scans and scans[-1][2] > brackets:
                scans.pop()
        elif kind in (">", ">>"):
            angles -= len(kind)
            while scans and scans[0][2] < brackets:
                scans.popleft()
            following = tokens[index + 1]
            while scans and scans[-1][1] >= angles:
                start, outer_angles, _ = scans.pop()
                if outer_angles == angles and index > start + 1 and following.kind == "(" and following.lo == token.hi:
                    tokens[start].kind = "TYPE_OPEN"
        else:
            scans.clear()


def _names_callee(tokens: list[Token], index: int) -> bool:
    before = tokens[index - 1].kind
    if before in SELECTORS:
        return tokens[index].kind in FIELD_NAMES
    return tokens[index].kind == "NAME" and before != "function"
