"""A place where parsing failed, with the ways of looking around it that rules of advice share."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from topaz.compiler.syntax.outline import Outline
from topaz.compiler.syntax.recovery import Misfit
from topaz.compiler.syntax.tokens import ASSIGNMENTS, CLOSERS, FIELD_NAMES, OPERAND_ENDS, SELECTORS, Token, words
from topaz.diagnostics import Code, Edit, SourceFile

# No rule looks further than this many tokens, so that many mistakes in one long list take linear time.
_REACH = 600
_SHOWN = 48

_EXPRESSION_EDGES = ASSIGNMENTS | words("SEP EOF , : => ARM_ARROW return let case break defer while for COMP_FOR ...")
_ATOMS = words("NAME _ INT FLOAT true false null STR_OPEN ( [")
_DECLARED_BODIES = {"ENUM": "enum", "RECORD": "record", "IMPL": "impl", "PROTOCOL": "protocol", "IMPORT": "import"}


class Remedy(NamedTuple):
    """`span` replaces that of the misfit token. Other misfits before the offset `covers` are echoes of this one."""

    message: str
    help: str
    section: str = ""
    title: str = ""
    edits: tuple[Edit, ...] = ()
    span: tuple[int, int] | None = None
    covers: int = 0
    code: Code = Code.UNEXPECTED_TOKEN
    opener: tuple[int, int] | None = None


class Scene:
    """Indexes are those of tokens, and a pair of them includes both ends."""

    def __init__(self, source: SourceFile, outline: Outline, misfit: Misfit) -> None:
        self.source = source
        self.tokens = outline.tokens
        self.first, self.last, self.parent = outline.first, outline.last, outline.parent
        self.unclosed = outline.unclosed
        self.at, self.start, self.end, self.expected = misfit
        self.token = self.tokens[self.at]
        self.opener = self.parent[self.at]
        if self.text(self.start) == "export" and (self.start < self.at or self.kind(self.start + 1) == "NAME"):
            self.start += 1

    def __getitem__(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else self.tokens[-1]

    def kind(self, index: int) -> str:
        return self[index].kind

    def text(self, index: int) -> str:
        token = self[index]
        return "" if token.kind == "STR_TEXT" else token.text

    def written(self, first: int, last: int) -> str:
        return self.source.text[self[first].lo : self[last].hi] if first <= last else ""

    def shown(self, first: int, last: int, otherwise: str = "...") -> str:
        """The text, if it is short and plain enough to quote."""
        text = self.written(first, last) if self[last].hi - self[first].lo <= _SHOWN else ""
        return text if text and text.isprintable() else otherwise

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self[first].lo, max(self[first].lo, self[last].hi)

    def replace(self, first: int, last: int, text: str) -> Edit:
        return Edit(*self.span(first, last), text)

    def before(self, index: int, text: str) -> Edit:
        return Edit(self[index].lo, self[index].lo, text)

    def after(self, index: int, text: str) -> Edit:
        return Edit(self[index].hi, self[index].hi, text)

    def touches(self, index: int) -> bool:
        return index > 0 and self[index].lo == self[index - 1].hi

    def starts_line(self, index: int) -> bool:
        return index == 0 or self[index].line_break >= 0 or self.text(index - 1) == "\n"

    def starts_statement(self, index: int) -> bool:
        return self.starts_line(index) or self.kind(index - 1) in ("SEP", "{") or self.text(index - 1) == "export"

    def ends_statement(self, index: int) -> bool:
        return self.kind(index) in ("SEP", "EOF", "}") or self[index].line_break >= 0

    def ends_operand(self, index: int) -> bool:
        kind = self.kind(index)
        return kind in OPERAND_ENDS or (kind in FIELD_NAMES and self.kind(index - 1) in SELECTORS)

    def is_closed(self, index: int) -> bool:
        return 0 <= index < len(self.tokens) and self.last[index] > index and index not in self.unclosed

    def onward(self, index: int) -> Iterator[int]:
        """The tokens from here to the end of the enclosing brackets, with each inner pair as its opener."""
        for _ in range(_REACH):
            if self.kind(index) == "EOF" or self.kind(index) in CLOSERS:
                return
            yield index
            index = self.last[index] + 1

    def backward(self, index: int) -> Iterator[int]:
        """The tokens before this one in its brackets, nearest first, with each inner pair as its opener."""
        opener = self.parent[index]
        for _ in range(_REACH):
            if index - 1 <= opener:
                return
            index = self.first[index - 1]
            yield index

    def find(self, index: int, texts: str, within: str = "") -> int | None:
        """The next of these words at this level, short of the statement's end and of the words `within`."""
        wanted, limits = texts.split(), within.split()
        for place in self.onward(index):
            if self.text(place) in wanted:
                return place
            if self.kind(place) == "SEP" or self.text(place) in limits:
                break
        return None

    def expression_start(self, index: int) -> int:
        for place in self.backward(index):
            if self.kind(place) in _EXPRESSION_EDGES and self.kind(place - 1) not in SELECTORS:
                break
            index = place
        return index

    def expression_end(self, index: int, *stops: str) -> int:
        """One less than `index` if nothing is there."""
        end = index - 1
        for place in self.onward(index):
            if self.kind(place) in ("SEP", ",") or self.text(place) in stops:
                break
            end = self.last[place]
        return end

    def operand_start(self, index: int) -> int | None:
        """Of the name, literal or bracket, with its selections, calls and indexes, that ends here."""
        for _ in range(_REACH):
            if index < 0 or not self.ends_operand(index):
                return None
            index = self.first[index]
            if self.kind(index - 1) in SELECTORS:
                index -= 2
            elif self.kind(index) in ("(", "[", "?") and self.ends_operand(index - 1) and self.touches(index):
                index -= 1
            else:
                return index
        return None

    def operand_end(self, index: int) -> int | None:
        if self.kind(index) not in _ATOMS:
            return None
        end = self.last[index]
        for _ in range(_REACH):
            if self.kind(end + 1) in SELECTORS and self.kind(end + 2) in FIELD_NAMES:
                end += 2
            elif self.kind(end + 1) in ("(", "[") and self.is_closed(end + 1):
                end = self.last[end + 1]
            else:
                break
        return end

    def type_start(self, index: int) -> int | None:
        if self.text(index) == ">":
            depth = 0
            for place in self.backward(index + 1):
                depth += {">": 1, "<": -1}.get(self.text(place), 0)
                if not depth:
                    return place - 1 if self.kind(place - 1) == "NAME" else None
            return None
        if self.kind(index) == "NAME":
            return index - 2 if self.kind(index - 1) == "." else index
        return self.first[index] if self.kind(index) in (")", "}", "STR_CLOSE") else None

    def type_end(self, index: int) -> int | None:
        """Of a type that starts here, in Topaz's spelling or with the brackets of another language."""
        for _ in range(_REACH):
            if self.kind(index) != "[" or self.kind(index + 1) != "]":
                break
            index += 2
        if self.kind(index) not in ("NAME", "(", "LAMBDA_OPEN", "{", "["):
            return None
        end = self.last[index]
        if self.kind(end + 1) == "." and self.kind(end + 2) == "NAME":
            end += 2
        if self.text(end + 1) == "<":
            depth = 0
            for place in self.onward(end + 1):
                depth += {"<": 1, ">": -1}.get(self.text(place), 0)
                if not depth:
                    return place
            return None
        return end

    def items(self, opener: int) -> list[tuple[int, int]]:
        """What commas and line ends divide a pair of brackets into."""
        found: list[tuple[int, int]] = []
        divided = True
        for place in self.onward(opener + 1):
            if self.kind(place) in (",", "SEP"):
                divided = True
                continue
            found.append((place if divided else found.pop()[0], self.last[place]))
            divided = False
        return found

    def header_of(self, opener: int) -> int:
        """The nearest keyword before this bracket in its statement, or else the statement's first token."""
        head = opener
        for place in self.backward(opener):
            if self.kind(place) == "SEP":
                break
            head = place
            if self.kind(place) in ("match", "if", "else", "while", "for", "function", "concurrent", *_DECLARED_BODIES):
                break
        return head

    def role_of(self, opener: int) -> str:
        """What a bracket holds."""
        if opener < 0:
            return "file"
        kind, before = self.kind(opener), self.kind(opener - 1)
        if kind in ("INTERP_OPEN", "LAMBDA_OPEN", "UPDATE_OPEN"):
            return {"INTERP_OPEN": "interpolation", "LAMBDA_OPEN": "lambda", "UPDATE_OPEN": "fields"}[kind]
        if kind == "[":
            return "index" if self.ends_operand(opener - 1) else "array"
        head = self.header_of(opener)
        between = [self.kind(place) for place in self.onward(head) if place < opener]
        if kind == "(":
            if self.kind(head) == "function" and "(" not in between:
                return "parameters"
            return "arguments" if self.ends_operand(opener - 1) or before == ">" else "group"
        if before in ("SET", "MAP"):
            return before.lower()
        role = {"match": "arms", "concurrent": "tasks", **_DECLARED_BODIES}.get(self.kind(head))
        if role and "{" not in between:
            return role
        is_body = self.ends_operand(opener - 1) or before in (">", "else", "LOOP", "LABEL", "defer")
        if is_body:
            return "body"
        return "fields" if self.kind(opener + 1) in FIELD_NAMES and self.kind(opener + 2) == ":" else "block"

    @cached_property
    def context(self) -> frozenset[str]:
        """The role of the enclosing bracket, and what the parser has just read or wants next."""
        expected = self.expected
        facts = {
            "pattern": self.token.in_pattern,
            "wants-value": {"INT", "[", "if"} <= expected,
            "wants-type": {"INT", "(", "{"} <= expected and "[" not in expected,
            "after-value": {"+", "[", ">"} <= expected and "INT" not in expected,
            "after-type": "|" in expected and "[" not in expected and not self.token.in_pattern,
            "wants-name": "NAME" in expected and "INT" not in expected,
            "wants-body": "{" in expected and "INT" not in expected and not self.token.in_pattern,
            "wants-comma": "," in expected,
            "signature": self.kind(self.start) == "function" and self.parent[self.start] == self.opener,
        }
        return frozenset([self.role_of(self.opener), *(name for name, holds in facts.items() if holds)])

    def within(self, names: str) -> bool:
        return not self.context.isdisjoint(names.split())
