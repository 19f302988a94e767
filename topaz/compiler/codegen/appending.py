"""Appending to a string in amortised constant time, wherever the string is kept.

CPython lengthens a string in place for `text = text + piece`, but only if that local variable is the one reference to
it. So where a string is about to be replaced by a longer version of itself, its holder lets go of it first.
`page.body = "{page.body}line {n}"` becomes

    text = page.body
    piece = f"line {n}"
    page.body = ""          # nothing can see this: the next thing that the program does is to store over it
    text = text + piece
    page.body = text
    text = None             # or the next append would find a second reference

If anything else still holds the string, Python copies it, so this is never wrong.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import Type
from topaz.compiler.checker.value_flow import parts_within
from topaz.compiler.codegen import py
from topaz.compiler.codegen.data import formattable
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.codegen.kinds import is_own_key
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants, without_parens

EMPTY = py.constant("")


class Concatenation(NamedTuple):
    """`head` is the string that it starts with. The `rest` is literal text and values to render."""

    head: tree.Expr
    rest: list[str | tree.Expr]


def may_hold_text(type_: Type) -> bool:
    return any(part.kind == "string" or part.is_rigid for part in parts_within(type_))


def root_of(g: Emitter, path: tree.Expr) -> Binding | None:
    """The variable that a path of fields and indexes begins at."""
    path = without_parens(path)
    while path not in g.facts.names and isinstance(path, tree.Member | tree.Index):
        path = without_parens(path.receiver if isinstance(path, tree.Member) else path.array)
    return g.facts.names.get(path)


def concatenation(g: Emitter, node: tree.Expr, root: Binding | None) -> Concatenation | None:
    """The node taken apart, if it joins strings and the first of them is read from `root`."""
    head, backwards = node, list[str | tree.Expr]()
    while head not in g.facts.guards and g.kind_of(head) == "string":
        if isinstance(head, tree.Paren):
            head = head.inner
        elif isinstance(head, tree.Binary) and head.operator == "+":
            backwards.append(head.right)
            head = head.left
        elif isinstance(head, tree.Interpolation) and not head.parts[0] and g.kind_of(head.values[0]) == "string":
            pieces = [piece for pair in zip(head.values, head.parts[1:], strict=True) for piece in pair]
            backwards += reversed(pieces[1:])
            head = head.values[0]
        else:
            break
    rest = [piece for piece in reversed(backwards) if piece != ""]
    if not rest or root is None or g.kind_of(head) != "string":
        return None
    reads_root = any(g.facts.names.get(part) is root for part in descendants(head) if isinstance(part, tree.Name))
    return Concatenation(head, rest) if reads_root else None


def appends_in(g: Emitter, value: tree.Expr, root: Binding | None) -> dict[tree.Expr, Concatenation]:
    """Those concatenations from `root` that give the value its result, with nothing left to run after them."""
    found = {}
    pending = [value] if root and g.kind_of(value) == "string" else []
    for node in pending:
        if node in g.facts.guards:
            continue
        if isinstance(node, tree.Paren):
            pending.append(node.inner)
        elif isinstance(node, tree.If):
            pending += [node.then, *([node.otherwise] if node.otherwise else [])]
        elif isinstance(node, tree.Match):
            pending += [arm.body for arm in node.arms]
        elif isinstance(node, tree.Block):
            if node.tail and not any(isinstance(statement, tree.Defer) for statement in node.statements):
                pending.append(node.tail)
        elif joined := concatenation(g, node, root):
            found[node] = joined
    return found


def rest_of(g: Emitter, joined: Concatenation) -> py.Expr:
    nodes = [piece for piece in joined.rest if not isinstance(piece, str)]
    values = dict(zip(nodes, g.in_order([g.later(formattable, node) for node in nodes]), strict=True))
    if nodes == joined.rest and len(nodes) == 1 and g.kind_of(nodes[0]) == "string":
        return values[nodes[0]]
    return py.text(piece if isinstance(piece, str) else values[piece] for piece in joined.rest)


class Stretch:
    """The code that is emitted from now on, into the block in hand."""

    def __init__(self, g: Emitter) -> None:
        self._g = g
        self._first_statement = len(g.out)
        self._first_temporary = len(g.temporaries)

    def forget_temporaries(self, *kept: str) -> None:
        """Emits what makes the variables that are its own let go of their values."""
        g = self._g
        own = set(g.temporaries[self._first_temporary :]).difference(kept)
        nodes = (
            [node for statement in g.out[self._first_statement :] for node in py.own_nodes(statement)] if own else []
        )
        stored = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        g.out += [py.assign(name, py.constant(None)) for name in dict.fromkeys(stored) if name in own]


@contextmanager
def leaving_no_references(g: Emitter) -> Iterator[None]:
    stretch = Stretch(g)
    yield
    stretch.forget_temporaries()


def append(
    g: Emitter, head: Callable[[], py.Expr], rest: Callable[[], py.Expr], let_go: Callable[[], None], local: str = ""
) -> py.Expr:
    """The joined string. `let_go` empties what it is to be stored in, which may be the plain variable `local`."""
    stretch = Stretch(g)
    old, piece = g.in_order([head, rest])
    if isinstance(old, ast.Name) and old.id == local and g.is_simple(old):
        g.emit(py.assign(local, py.arithmetic(old, "+", piece)))
        return old
    text, added = g.temporary(), g.temporary()
    g.out += [py.assign(text, old), py.assign(added, piece)]
    let_go()
    stretch.forget_temporaries(text, added)
    g.emit(py.assign(text, py.arithmetic(py.name(text), "+", py.name(added))))
    return py.name(text)


def expect_appends(
    g: Emitter, appends: dict[tree.Expr, Concatenation], let_go: Callable[[], None], local: str = ""
) -> None:
    """Has each of these nodes emitted as an append, when its turn comes."""
    for node, joined in appends.items():
        head, rest = partial(g.value, joined.head), partial(rest_of, g, joined)
        g.substitutes[node] = partial(append, g, head, rest, let_go, local)


def append_to_entry(g: Emitter, plan: LibraryCall) -> bool:
    """Emits `m.insert(k, m.getOr(k, "") + piece)`. False if this `Map.insert` is no append."""
    (key, key_slot), (value, _) = plan.arguments
    assert plan.receiver
    appends = appends_in(g, value, root_of(g, plan.receiver))
    if not appends or key_slot != 0 or not is_own_key(g.type_of(key)):
        return False
    with leaving_no_references(g):
        entries, written = map(g.keep, g.values([plan.receiver, key]))
        expect_appends(g, appends, lambda: g.emit(py.assign_item(entries, written, EMPTY)))
        g.emit(py.assign_item(entries, written, g.value(value)))
    return True
