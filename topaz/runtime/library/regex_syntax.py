"""Topaz's dialect of regular expressions, read into a tree whose nodes know their Python spelling."""

from __future__ import annotations

MAX_NESTING = 200
"""Python compiles a pattern by recursion."""

START, END = r"\A", r"\Z"

_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_SHORTHANDS = {"d": ["09"], "w": ["09", "AZ", "__", "az"], "s": ["  ", "\t\n", "\r\r"]}
_BEYOND_ASCII = 128
_ALL_ASCII = (1 << _BEYOND_ASCII) - 1


class InvalidPattern(Exception):
    """Its text is the reason in the program's `Err`."""


class Node:
    """`first` has a bit for each ASCII character that can begin a match, and one more for all other characters."""

    source = ""
    first = 0
    nullable = True


class Anchor(Node):
    def __init__(self, source: str) -> None:
        self.source = source


class Characters(Node):
    """Matches one character. Each range is a string of its lowest and its highest."""

    nullable = False

    def __init__(self, ranges: list[str], negated: bool = False) -> None:
        members = "".join(
            _escaped(low) + ("" if low == high else f"-{_escaped(high)}") for low, high in map(list, ranges)
        )
        self.source = f"[{'^' * negated}{members}]"
        for bounds in ranges:
            low, high = (min(ord(bound), _BEYOND_ASCII) for bound in bounds)
            self.first |= (2 << high) - (1 << low)
        if negated:
            self.first = (self.first ^ _ALL_ASCII) | 1 << _BEYOND_ASCII


class Repeat(Node):
    def __init__(self, body: Node, quantifier: str) -> None:
        self.body = body
        self.quantifier = quantifier
        self.source = body.source + quantifier
        self.first = body.first
        self.nullable = body.nullable or quantifier != "+"


class Sequence(Node):
    def __init__(self, items: list[Node]) -> None:
        self.items = items
        self.source = "".join(item.source for item in items)
        for item in items:
            self.first |= item.first
            if not item.nullable:
                self.nullable = False
                break


class Group(Node):
    """`index` counts the capturing groups from 0, and is None for the others."""

    def __init__(self, branches: list[Sequence], index: int | None) -> None:
        self.branches = branches
        self.index = index
        self.source = f"({'?:' if index is None else ''}{'|'.join(branch.source for branch in branches)})"
        self.nullable = any(branch.nullable for branch in branches)
        for branch in branches:
            self.first |= branch.first


def _escaped(character: str) -> str:
    return character if character.isalnum() else f"\\U{ord(character):08x}"


class Syntax:
    """A whole pattern. Raises `InvalidPattern`."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._offset = 0
        self.group_count = 0
        self.names: dict[str, int] = {}
        self.root = Group(self._branches(0), None)
        if self._peek():
            raise InvalidPattern("unmatched `)`")

    def _peek(self, ahead: int = 0) -> str:
        return self._pattern[self._offset + ahead : self._offset + ahead + 1]

    def _next(self) -> str:
        self._offset += 1
        return self._peek(-1)

    def _take(self, text: str) -> bool:
        found = self._pattern.startswith(text, self._offset)
        self._offset += found * len(text)
        return found

    def _branches(self, depth: int) -> list[Sequence]:
        branches = []
        while True:
            items = []
            while self._peek() not in ("", "|", ")"):
                item = self._atom(depth)
                if self._peek() in ("*", "+", "?"):
                    if isinstance(item, Anchor):
                        raise InvalidPattern("anchors cannot be quantified")
                    item = Repeat(item, self._next())
                items.append(item)
            branches.append(Sequence(items))
            if not self._take("|"):
                return branches

    def _atom(self, depth: int) -> Node:
        character = self._next()
        if character in "*+?":
            raise InvalidPattern(f"quantifier `{character}` has no target")
        if character in "^$":
            return Anchor(START if character == "^" else END)
        if character == ".":
            return Characters(["\n\n"], negated=True)
        if character == "(":
            return self._group(depth + 1)
        if character == "[":
            return self._class()
        member = self._escape("dangling escape") if character == "\\" else character
        return Characters([member * 2] if isinstance(member, str) else member)

    def _escape(self, if_dangling: str) -> str | list[str]:
        """One character, or the ranges of a shorthand."""
        letter = self._next()
        if not letter:
            raise InvalidPattern(if_dangling)
        meaning = _SHORTHANDS.get(letter) or _CONTROLS.get(letter)
        if not meaning and letter.isascii() and letter.isalpha():
            raise InvalidPattern(f"unsupported escape `\\{letter}`")
        return meaning or letter

    def _group(self, depth: int) -> Group:
        if depth > MAX_NESTING:
            raise InvalidPattern(f"groups are nested more than {MAX_NESTING} deep")
        index = None
        if not self._take("?:"):
            index = self.group_count
            self.group_count += 1
            if self._take("?<") or self._take("?P<"):
                self.names[self._group_name()] = index
            elif self._take("?"):
                raise InvalidPattern("unsupported group syntax")
        branches = self._branches(depth)
        if not self._take(")"):
            raise InvalidPattern("unclosed group")
        return Group(branches, index)

    def _group_name(self) -> str:
        end = self._pattern.find(">", self._offset)
        if end < 0:
            raise InvalidPattern("unclosed named group")
        name = self._pattern[self._offset : end]
        if not (name.isascii() and name.isidentifier()):
            raise InvalidPattern("invalid named group")
        if name in self.names:
            raise InvalidPattern("duplicate named group")
        self._offset = end + 1
        return name

    def _class(self) -> Characters:
        negated = self._take("^")
        ranges: list[str] = []
        while not (ranges and self._take("]")):
            low = high = self._class_member()
            if not isinstance(low, str):
                ranges += low
                continue
            if self._peek(1) not in ("", "]") and self._take("-"):
                high = self._class_member()
            if not isinstance(high, str):
                raise InvalidPattern("character-class ranges need literal endpoints")
            if high < low:
                raise InvalidPattern("character-class range is inverted")
            ranges.append(low + high)
        return Characters(ranges, negated)

    def _class_member(self) -> str | list[str]:
        character = self._next()
        if not character:
            raise InvalidPattern("unclosed character class")
        return self._escape("dangling escape in character class") if character == "\\" else character
