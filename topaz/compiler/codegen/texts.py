"""Interpolation and joining strings, with appending in amortised constant time wherever the string is kept.

A long string is appended to by `runtime.long_strings`, so `page.body + piece` becomes

    page.body + piece if len(page.body) < LONG else appended(page.body, piece)

Assigning to a variable has a quicker way. CPython lengthens a string in place for `text = text + piece`, if `text` is a
local and the one reference to it. So a variable that is no local lets go first, and `out += piece` becomes

    text = out
    added = piece
    out = ""                # nothing can see this: the next thing that the program does is to store over it
    if len(text) < LONG or getrefcount(text) == ALONE: text = text + added
    else: text = appended(text, added)
    out = text
    text = None             # or the next append would find a second reference
"""

import ast
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from topaz.compiler.checker.symbols import Binding
from topaz.compiler.codegen import py
from topaz.compiler.codegen.emitter import Emitter, gives
from topaz.compiler.codegen.kinds import may_be
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import branch_values
from topaz.runtime.long_strings import LONG

_Pieces = list[str | tree.Expr]
"""Literal text, and values to render."""


class _Concatenation(NamedTuple):
    head: tree.Expr
    rest: _Pieces


def _rendered(g: Emitter, node: tree.Expr) -> py.Expr:
    return py.call("render", g.value(node))


def _formattable(g: Emitter, node: tree.Expr) -> py.Expr:
    value, kind = g.value(node), g.kind_of(node)
    if kind == "bool":
        return py.choice(value, py.constant("true"), py.constant("false"))
    return value if kind in ("int", "string") else py.call("render_float" if kind == "float" else "render", value)


def _pieces_of(node: tree.Interpolation) -> _Pieces:
    pieces = [node.parts[0], *(piece for pair in zip(node.values, node.parts[1:], strict=True) for piece in pair)]
    return [piece for piece in pieces if piece != ""]


def _values_of(g: Emitter, pieces: _Pieces) -> list[py.Expr]:
    makers = [
        partial(py.constant, piece) if isinstance(piece, str) else g.later(_formattable, piece) for piece in pieces
    ]
    return g.in_order(makers)


def _text_of(g: Emitter, pieces: _Pieces, values: list[py.Expr]) -> py.Expr:
    are_strings = all(isinstance(piece, str) or g.kind_of(piece) != "int" for piece in pieces)
    if are_strings and len(values) <= 2:
        return values[0] if len(values) == 1 else py.arithmetic(values[0], "+", values[1])
    return py.text(values)


@gives(tree.Interpolation)
def _interpolation(g: Emitter, node: tree.Interpolation) -> py.Expr:
    if node.tag:
        rendered = g.in_order([g.later(_rendered, value) for value in node.values])
        return py.call("new_template", py.constant(node.tag), py.constant(tuple(node.parts)), py.list_of(rendered))
    return possible_append(g, node) or py.text(_values_of(g, _pieces_of(node)))


def _concatenation(g: Emitter, node: tree.Expr) -> _Concatenation | None:
    """The node taken apart, if it adds something to the end of a string."""
    head, backwards = node, _Pieces()
    while (head is node or head not in g.facts.guards) and head not in g.facts.faults:
        if isinstance(head, tree.Paren):
            head = head.inner
        elif isinstance(head, tree.Binary) and head.operator == "+" and are_strings(g, head.left, head.right):
            backwards.append(head.right)
            head = head.left
        elif (
            isinstance(head, tree.Interpolation)
            and not (head.tag or head.parts[0])
            and _may_be_a_string(g, head.values[0])
        ):
            backwards += reversed(_pieces_of(head)[1:])
            head = head.values[0]
        else:
            break
    return _Concatenation(head, backwards[::-1]) if backwards else None


def _may_be_a_string(g: Emitter, node: tree.Expr) -> bool:
    return are_strings(g, node) or may_be(g.type_of(node), "string")


def are_strings(g: Emitter, *nodes: tree.Expr) -> bool:
    return all(g.kind_of(node) == "string" for node in nodes)


def possible_append(g: Emitter, node: tree.Expr) -> py.Expr | None:
    """The node's value, if it joins strings and may do so again and again to its own result."""
    joined = _concatenation(g, node)
    if joined is None:
        return None
    pieces = [joined.head, *joined.rest]
    values = _values_of(g, pieces)
    is_fresh = isinstance(joined.head, tree.StringLiteral | tree.Interpolation)
    if is_fresh or node in g.strings.used_up or not g.is_repeated():
        return _text_of(g, pieces, values)
    values = g.pin(*values)
    return _short_or_long(values[0], _text_of(g, pieces, values), _text_of(g, joined.rest, values[1:]))


def joined_strings(g: Emitter, text: py.Expr, piece: py.Expr) -> py.Expr:
    text, piece = g.pin(text, piece)
    return _short_or_long(text, py.arithmetic(text, "+", piece), piece)


def _is_short(text: py.Expr) -> py.Expr:
    return py.compare(py.call("len", text), "<", LONG)


def _short_or_long(text: py.Expr, whole: py.Expr, rest: py.Expr) -> py.Expr:
    return py.choice(_is_short(text), whole, py.call("appended", text, rest))


class Appender:
    """Emits the appends of one assignment to a variable. `write` emits a store to it."""

    def __init__(self, g: Emitter, variable: Binding, write: Callable[[py.Expr], None]) -> None:
        self._g = g
        self._variable = variable
        self._write = write
        self._temporaries: list[str] = []

    def assign(self, value: tree.Expr) -> None:
        g = self._g
        self._expect_within(value)
        sink = g.identifier(self._variable)
        if not g.is_simple(py.name(sink)):
            self._temporaries.append(sink := g.temporary())
        g.into(value, sink)
        self.store(py.name(sink))

    def _expect_within(self, value: tree.Expr) -> None:
        """Takes over the parts that give the value its result, with nothing left to run after them, by appending."""
        g, pending = self._g, [value]
        for node in pending:
            defers = isinstance(node, tree.Block) and any(isinstance(part, tree.Defer) for part in node.statements)
            if node in g.facts.guards or defers:
                continue
            joined = _concatenation(g, node)
            if joined and g.facts.names.get(joined.head) is self._variable:
                g.substitutes[node] = partial(self._append_pieces, joined)
            else:
                pending += filter(None, branch_values(node))

    def _append_pieces(self, joined: _Concatenation) -> py.Expr:
        g = self._g
        return self.append(g.value(joined.head), lambda: _text_of(g, joined.rest, _values_of(g, joined.rest)))

    def append(self, old: py.Expr, rest: Callable[[], py.Expr]) -> py.Expr:
        g, effects = self._g, self._g.effects
        with g.nested() as setup:
            piece = rest()
        if isinstance(old, ast.Name) and g.is_simple(old) and not (setup and g.effects > effects):
            g.out += setup
            if g.strings.is_never_shared(self._variable):
                g.emit(py.assign(old.id, py.arithmetic(old, "+", piece)))
            else:
                self._lengthen(old.id, *g.pin(piece))
            return old
        text = g.temporary()
        self._temporaries.append(text)
        g.out += [py.assign(text, old), *setup]
        piece = g.keep(piece)
        self._write(py.constant(""))
        self._lengthen(text, piece)
        return py.name(text)

    def _lengthen(self, variable: str, piece: py.Expr) -> None:
        text = py.name(variable)
        is_alone = py.compare(py.call("getrefcount", text), "==", py.name("ALONE"))
        ways = py.arithmetic(text, "+", piece), py.call("appended", text, piece)
        self._g.emit(py.when(py.any_of(_is_short(text), is_alone), *([py.assign(variable, way)] for way in ways)))

    def store(self, value: py.Expr) -> None:
        if not py.is_same_name(value, self._g.identifier(self._variable)) or not self._g.is_simple(value):
            self._write(value)
        self._g.out += [py.assign(text, py.constant(None)) for text in self._temporaries]
