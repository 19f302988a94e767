"""Lists, and the reporting that all reductions share."""

from typing import TypeVar

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.limits import MAX_MISTAKES
from topaz.compiler.syntax.tokens import Token
from topaz.diagnostics import Code, Diagnostic, Fix, SourceFile

_T = TypeVar("_T")


def ident(token: Token) -> tree.Ident:
    return tree.Ident(token.lo, token.hi, token.text)


def idents(tokens: list[Token] | None) -> list[tree.Ident]:
    return [ident(token) for token in tokens or ()]


def label(token: Token | None) -> tree.Ident | None:
    return tree.Ident(token.lo, token.hi, token.text[1:]) if token else None


class BaseReductions:
    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.diagnostics: list[Diagnostic] = []

    def report(
        self, code: Code, place: tree.Node | Token, message: str, advice: str = "", fix: Fix | None = None
    ) -> None:
        if len(self.diagnostics) < MAX_MISTAKES:
            fixes = (fix,) if fix else ()
            self.diagnostics.append(
                Diagnostic(code, message, self.source, place.lo, place.hi, help=advice, fixes=fixes)
            )

    def text_of(self, node: tree.Node) -> str:
        return self.source.text[node.lo : node.hi]

    def bound(self, name: Token) -> tree.Ident:
        """A name that a declaration, parameter or pattern binds."""
        if name.text == "None":
            self.report(
                Code.RESERVED_NAME, name, "`None` is the empty Option and cannot be bound", "choose another name"
            )
        return ident(name)

    def first(self, item: _T) -> list[_T]:
        return [item]

    def append(self, items: list[_T], item: _T) -> list[_T]:
        items.append(item)
        return items

    def append_after(self, items: list[_T], _separator: object, item: _T) -> list[_T]:
        items.append(item)
        return items

    def keep(self, value: _T, _after: object) -> _T:
        return value

    def between(self, _before: object, value: _T, _after: object) -> _T:
        return value

    def first_line(self, item: _T | None, _separator: Token) -> list[_T]:
        return [] if item is None else [item]

    def next_line(self, items: list[_T], item: _T | None, _separator: Token) -> list[_T]:
        if item is not None:
            items.append(item)
        return items

    def damaged(self, _skipped: Token, _body: tree.Block | None) -> None:
        return None
