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

If anything else still holds the string, Python copies it, so this is never wrong. The same is done for a new record
or Option that replaces the old. `handover` does it across a call.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from topaz.compiler.checker.facts import Construction, LibraryCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import Type
from topaz.compiler.checker.value_flow import parts_within
from topaz.compiler.codegen import py
from topaz.compiler.codegen.data import WIDEST_REBUILT_RECORD, formattable
from topaz.compiler.codegen.emitter import Emitter
from topaz.compiler.codegen.kinds import field_names, is_own_key
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants, without_parens

_EMPTY = py.constant("")

LetGo = Callable[[py.Expr], None]
"""Emits the store of this stand-in, in the place where the appended value is about to go."""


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


def _parts_of(g: Emitter, node: tree.Expr) -> list[tree.Expr | None]:
    """For a node that builds a record, an Option or an enum value: what it gives for each part of the tuple."""
    if isinstance(node, tree.Update | tree.RecordLiteral):
        names, given = field_names(g.type_of(node)), {field.name.text: field.value for field in node.fields}
        return [given.get(name) for name in names] if len(names) <= WIDEST_REBUILT_RECORD else []
    plan = g.facts.calls.get(node) if isinstance(node, tree.Call) else None
    if isinstance(plan, LibraryCall) and plan.member.qualified_name in ("Some", "Ok"):
        return [value for value, _ in plan.arguments]
    return [*plan.arguments] if isinstance(plan, Construction) else []


def _appended_parts(g: Emitter, node: tree.Expr, root: Binding) -> dict[tree.Expr, Concatenation]:
    """Those of a new value, at any depth, as in `Page { ...page, body: page.body + piece }`."""
    found: dict[tree.Expr, Concatenation] = {}
    for part in _parts_of(g, node):
        if part and part not in g.facts.guards:
            joined = concatenation(g, part, root)
            found |= {part: joined} if joined else _appended_parts(g, part, root)
    return found


def appends_in(g: Emitter, value: tree.Expr, root: Binding | None) -> list[tree.Expr]:
    """The parts that give the value its result, with nothing left to run after them, by appending to `root`."""
    found = []
    pending = [value]
    for node in pending:
        if root is None or node in g.facts.guards:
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
        elif concatenation(g, node, root) or _appended_parts(g, node, root):
            found.append(node)
    return found


def _rest_of(g: Emitter, joined: Concatenation) -> py.Expr:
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
    g: Emitter, head: Callable[[], py.Expr], rest: Callable[[], py.Expr], let_go: LetGo, local: str = ""
) -> py.Expr:
    """The joined string. `local` is the variable that it is to be stored in, if it goes to one."""
    stretch = Stretch(g)
    old, piece = g.in_order([head, rest])
    if isinstance(old, ast.Name) and old.id == local and g.is_simple(old):
        g.emit(py.assign(local, py.arithmetic(old, "+", piece)))
        return old
    text, added = g.temporary(), g.temporary()
    g.out += [py.assign(text, old), py.assign(added, piece)]
    let_go(_EMPTY)
    stretch.forget_temporaries(text, added)
    g.emit(py.assign(text, py.arithmetic(py.name(text), "+", py.name(added))))
    return py.name(text)


def _append_within(g: Emitter, node: tree.Expr, root: Binding, let_go: LetGo) -> py.Expr:
    """The value is first built with those parts empty, to take the old one's place. Then it is built again."""
    stretch, appended = Stretch(g), _appended_parts(g, node, root)
    halves = {part: (g.temporary(), g.temporary()) for part in appended}

    def set_aside(part: tree.Expr) -> py.Expr:
        values = g.in_order([lambda: g.value(appended[part].head), lambda: _rest_of(g, appended[part])])
        g.out += map(py.assign, halves[part], values)
        return _EMPTY

    def filled(part: tree.Expr | None, hollow: py.Expr) -> py.Expr:
        if part in halves:
            return py.name(halves[part][0])
        if part is None or part in g.facts.guards or not _appended_parts(g, part, root):
            return hollow
        inner = [filled(value, py.item(hollow, at)) for at, value in enumerate(_parts_of(g, part), 1)]
        return py.tuple_of(py.item(hollow, 0), *inner)

    g.substitutes.update({part: partial(set_aside, part) for part in appended})
    whole = g.temporary()
    g.emit(py.assign(whole, g.value(node)))
    let_go(py.name(whole))
    stretch.forget_temporaries(whole, *(half for pair in halves.values() for half in pair))
    for text, piece in halves.values():
        g.emit(py.assign(text, py.arithmetic(py.name(text), "+", py.name(piece))))
    return filled(node, py.name(whole))


def expect_appends(g: Emitter, appends: list[tree.Expr], root: Binding | None, let_go: LetGo, local: str = "") -> None:
    """Has each of these nodes emitted as an append, when its turn comes."""
    for node in appends:
        assert root
        if joined := concatenation(g, node, root):
            head, rest = partial(g.value, joined.head), partial(_rest_of, g, joined)
            g.substitutes[node] = partial(append, g, head, rest, let_go, local)
        else:
            g.substitutes[node] = partial(_append_within, g, node, root, let_go)


def append_to_entry(g: Emitter, plan: LibraryCall) -> bool:
    """Emits `m.insert(k, m.getOr(k, "") + piece)`. False if this `Map.insert` is no append."""
    (key, key_slot), (value, _) = plan.arguments
    assert plan.receiver
    root = root_of(g, plan.receiver)
    appends = appends_in(g, value, root)
    if not appends or key_slot != 0 or not is_own_key(g.type_of(key)):
        return False
    with leaving_no_references(g):
        entries, written = map(g.keep, g.values([plan.receiver, key]))
        expect_appends(g, appends, root, lambda stand_in: g.emit(py.assign_item(entries, written, stand_in)))
        g.emit(py.assign_item(entries, written, g.value(value)))
    return True
