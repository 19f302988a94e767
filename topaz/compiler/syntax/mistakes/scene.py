"""A place where parsing failed, with the ways of looking around it that rules share."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from topaz.compiler.syntax.mistakes.draft import Draft
from topaz.compiler.syntax.recovery import Misfit
from topaz.compiler.syntax.tokens import ASSIGNMENTS, CLOSERS, FIELD_NAMES, OPERAND_ENDS, SELECTORS, Token, words
from topaz.diagnostics import Code, Edit

# A search for a word gives up after this many tokens, so that many mistakes in one long list take linear time.
_REACH = 600
_SHOWN = 48

_EXPRESSION_EDGES = ASSIGNMENTS | words("SEP EOF , : => ARM_ARROW return let case break defer while for COMP_FOR ...")
_ATOMS = words("NAME _ INT FLOAT true false null STR_OPEN ( [")
_DECLARED_BODIES = {"ENUM": "enum", "RECORD": "record", "IMPL": "impl", "PROTOCOL": "protocol", "IMPORT": "import"}


class Remedy(NamedTuple):
    """What to say about a misfit, and the edits that mend it, under their `title`.

    `span` replaces that of the misfit token. Other misfits before the offset `covers` are echoes of this one. Edits at
    one place are made in the order in which they are listed.
    """

    message: str
    help: str
    section: str = ""
    title: str = ""
    edits: tuple[Edit, ...] = ()
    span: tuple[int, int] | None = None
    covers: int = 0
    code: Code = Code.UNEXPECTED_TOKEN
    opener: tuple[int, int] | None = None
    is_guess: bool = False

    def is_fix(self, draft: Draft) -> bool:
        return bool(self.edits) and not self.is_guess and not draft.loses_a_comment(self.edits)


class Scene:
    """Indexes are those of tokens, and a pair of them includes both ends."""

    def __init__(self, draft: Draft, misfit: Misfit) -> None:
        outline = draft.outline
        self.draft = draft
        self.source = draft.source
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

    def shown_as_operand(self, first: int, last: int) -> str:
        return self.shown(first, last) if self.operand_end(first) == last else f"({self.shown(first, last)})"

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self[first].lo, max(self[first].lo, self[last].hi)

    def replace(self, first: int, last: int, text: str) -> Edit:
        return Edit(*self.span(first, last), text)

    def before(self, index: int, text: str) -> Edit:
        return Edit(self[index].lo, self[index].lo, text)

    def after(self, index: int, text: str) -> Edit:
        return Edit(self[index].hi, self[index].hi, text)

    def between(self, left: int, right: int, text: str) -> Edit:
        """Replaces whatever stands between two tokens."""
        return Edit(self[left].hi, self[right].lo, text)

    def remove(self, first: int, last: int) -> Edit:
        """Takes one of the spaces around the tokens with them."""
        lo, hi = self.span(first, last)
        text = self.source.text
        if text.startswith(" ", hi) and not (self.touches(first) and self.ends_operand(first - 1)):
            return Edit(lo, hi + 1, "")
        return Edit(lo - 1 if self.ends_statement(last + 1) and text[lo - 1 : lo] == " " else lo, hi, "")

    def parenthesise(self, first: int, last: int) -> tuple[Edit, ...]:
        """Makes an operand of an expression that is none."""
        return () if self.operand_end(first) == last else (self.before(first, "("), self.after(last, ")"))

    def margin(self, index: int) -> str:
        start = self.source.line_start(self.source.line_number(self[index].lo))
        line = self.source.text[start : min(self[index].lo, start + _REACH)]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def separator(self, index: int) -> str:
        """What to put between the statement that starts here and a new one."""
        return f"\n{self.margin(index)}" if self.starts_line(index) else "; "

    def names(self, first: int, last: int) -> set[str]:
        """The variables and functions that these tokens mention."""
        return {
            self.text(place)
            for place in range(first, last + 1)
            if self.kind(place) == "NAME" and self.kind(place - 1) not in SELECTORS
        }

    def holds(self, first: int, last: int, texts: str) -> bool:
        wanted = texts.split()
        return any(self.text(place) in wanted for place in range(first, last + 1))

    def has_call(self, first: int, last: int) -> bool:
        return any(self.kind(place) == "(" and self.ends_operand(place - 1) for place in range(first + 1, last + 1))

    def is_step(self, index: int) -> bool:
        """Whether `++` or `--` starts here."""
        return self.kind(index) in ("+", "-") and self.kind(index + 1) == self.kind(index) and self.touches(index + 1)

    def starts_afresh(self, index: int) -> bool:
        """Whether a line starts here that its author meant as a new statement, though `n++` holds the last one open."""
        return self[index].line_break >= 0 and self.is_step(index - 2)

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

    def onward(self, index: int, *, to_the_end: bool = False) -> Iterator[int]:
        """The tokens from here to the end of the enclosing brackets, with each inner pair as its opener."""
        for _ in range(len(self.tokens) if to_the_end else _REACH):
            if self.kind(index) == "EOF" or self.kind(index) in CLOSERS:
                return
            yield index
            index = self.last[index] + 1

    def backward(self, index: int, *, to_the_start: bool = False) -> Iterator[int]:
        """The tokens before this one in its brackets, nearest first, with each inner pair as its opener."""
        opener = self.parent[index]
        for _ in range(index if to_the_start else _REACH):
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
        for place in self.backward(index, to_the_start=True):
            is_edge = self.kind(place) in _EXPRESSION_EDGES and self.kind(place - 1) not in SELECTORS
            if is_edge or self.starts_afresh(index):
                break
            index = place
        return index

    def expression_end(self, index: int, *stops: str) -> int:
        """One less than `index` if nothing is there."""
        end = index - 1
        for place in self.onward(index, to_the_end=True):
            is_stop = self.text(place) in stops and self.kind(place - 1) not in SELECTORS
            if self.kind(place) in ("SEP", ",") or is_stop or self.starts_afresh(place):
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
        return self.divided(opener + 1, self.last[opener])

    def divided(self, first: int, end: int) -> list[tuple[int, int]]:
        """The items from `first` up to the token `end`. The comma of `Map<K, V>` divides none."""
        found: list[tuple[int, int]] = []
        is_new = True
        for place in self.onward(first, to_the_end=True):
            if place >= end:
                break
            if found and place <= found[-1][1]:
                continue
            if self.kind(place) in (",", "SEP"):
                is_new = True
                continue
            found.append((place if is_new else found.pop()[0], self._arguments_end(place) or self.last[place]))
            is_new = False
        return found

    def _arguments_end(self, name: int) -> int | None:
        is_generic = self.text(name)[:1].isupper() and self.text(name + 1) == "<" and self.touches(name + 1)
        if self.kind(name + 1) == "TYPE_OPEN" or (is_generic and self.kind(name + 2) != "INT"):
            return self.type_end(name)
        return None

    def header_of(self, opener: int) -> int:
        """The nearest keyword before this bracket in its statement, or else the statement's first token."""
        head = opener
        for place in self.backward(opener):
            # A header's own commas, as in `derives Eq, Show` and `-> Map<K, V>`, follow names. Others divide a list.
            if self.kind(place) == "SEP" or (
                self.kind(place) == "," and self.kind(place - 1) not in ("NAME", "_", ">")
            ):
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
        between = [self.kind(place) for place in takewhile(lambda place: place < opener, self.onward(head))]
        if kind == "(":
            if self.kind(head) == "function" and "(" not in between:
                return "parameters"
            return "arguments" if self.ends_operand(opener - 1) or before == ">" else "group"
        if before in ("SET", "MAP"):
            return before.lower()
        role = {"match": "arms", "concurrent": "tasks", **_DECLARED_BODIES}.get(self.kind(head))
        # In `match { x: 1 } { ... }` the first braces are the value.
        if role == "arms" and self.kind(head + 1) == "{" and self.kind(head + 3) == ":":
            return "fields" if opener == head + 1 else role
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


Rule = Callable[[Scene], Remedy | None]
