"""Walking an array, a set, a range or a string's scalars: in `for`, comprehensions and members with a callback."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from topaz.compiler.checker import facts
from topaz.compiler.native import layout
from topaz.compiler.native.form import BOOL, INT, OBJECT, RAW, WORD, Constant, Operand
from topaz.compiler.native.lowering.builder import FALSE, TRUE, Builder, lowers, negated, op, raw
from topaz.compiler.native.lowering.conformance import array_value
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens

_ONE = Constant(INT, 1)
_LISTING_METHODS = ("string.scalars", "Set.toArray")
ENTRY_FIELDS = {"Map.keys": layout.KEY, "Set.toArray": layout.KEY, "Map.values": layout.VALUE, "Map.entries": 0}
"""For each listing of a map or set, what `$hand_out` takes from an entry."""


class Round(NamedTuple):
    """The element, and the labels that end the loop and this round of it."""

    element: Operand
    end: str
    next_round: str


class Bounds(NamedTuple):
    low: Operand
    high: Operand
    step: Operand
    inclusive: Operand


def _bounds(b: Builder, node: tree.Range) -> Bounds:
    low, high = b.kept(node.low, INT), b.kept(node.high, INT)
    step = b.kept(node.step, INT) if node.step else _ONE
    bounds = Bounds(low, high, step, Constant(BOOL, int(node.inclusive)))
    if not (isinstance(step, Constant) and step.value):
        with b.when(op(BOOL, "i64.eqz", step)):
            b.fault(node, ("range",), *bounds)
    return bounds


@lowers(tree.Range)
def _range(b: Builder, node: tree.Range) -> Operand:
    return b.ask(node, ("range",), _bounds(b, node))


class Source(NamedTuple):
    """Something to walk, which has been evaluated. `kind` is `Array`, `range`, or the member of a `listing`."""

    kind: str
    value: Operand | Bounds


def listing(b: Builder, node: tree.Expr) -> tuple[str, tree.Expr] | None:
    """For an array that only lists what a string, map or set holds: the member that makes it, and its receiver.

    Such an array need not be made in order to be walked, measured or indexed.
    """
    if node in b.facts.expansions or node in b.facts.guards:
        return None
    plan = b.facts.calls.get(node) if isinstance(node, tree.Call) else None
    if isinstance(plan, facts.LibraryCall) and plan.receiver and plan.member.qualified_name in _LISTING_METHODS:
        return plan.member.qualified_name, plan.receiver
    found = b.facts.members.get(node) if isinstance(node, tree.Member) else None
    if isinstance(node, tree.Member) and isinstance(found, facts.LibraryMember) and found.member.role == "property":
        return (found.member.qualified_name, node.receiver) if found.member.qualified_name in ENTRY_FIELDS else None
    return None


def source(b: Builder, iterable: tree.Expr, *, may_change: bool = False) -> Source:
    """With `may_change`, other code runs before the walk begins, and so a listing has to be made now."""
    written, kind = without_parens(iterable), b.type(iterable).kind
    if isinstance(written, tree.Range):
        return Source(kind, _bounds(b, written))
    if not may_change and (listed := listing(b, written)):
        return Source(listed[0], b.kept(listed[1], OBJECT))
    if kind in ("Set", "range"):
        return Source("Set.toArray" if kind == "Set" else kind, b.kept(iterable))
    return Source("Array", array_value(b, iterable))


def walk(b: Builder, node: tree.Node, walked: Source) -> AbstractContextManager[Round]:
    """What is emitted within it is the loop's body."""
    kind, value = walked
    if isinstance(value, Bounds):
        return _walk_range(b, node, value)
    if kind == "string.scalars":
        return _walk_scalars(b, node, value)
    if kind == "range":
        parts = b.keep(b.convert(b.ask(node, ("bounds",), [value]), OBJECT))
        words = [b.run(WORD, "$element", parts, Constant(INT, index)) for index in range(4)]
        low, high, step = (b.keep(b.convert(word, INT)) for word in words[:3])
        return _walk_range(b, node, Bounds(low, high, step, b.convert(words[3], BOOL)))
    return walk_array(b, node, value) if kind == "Array" else _walk_entries(b, node, value, ENTRY_FIELDS[kind])


@contextmanager
def walk_array(b: Builder, node: tree.Node, array: Operand) -> Iterator[Round]:
    # Naming the store in the cleanup also keeps it from being collected.
    store = b.run(OBJECT, "$begin_reading", array)
    at = b.run(RAW, "$element_address", array, raw(0))
    stop = b.run(RAW, "$element_address", array, op(RAW, f"i32.load offset={layout.LENGTH}", array))
    with b.scope():
        b.body.cleanups.append(lambda: b.do("$end_reading", array, store))
        with b.block("end") as end, b.block("again", is_loop=True) as again:
            b.jump(end, op(BOOL, "i32.eq", at, stop))
            b.pause(node)
            element = b.run(WORD, "i64.load", at)
            b.assign(at, op(RAW, "i32.add", at, raw(8)))
            yield Round(element, end, again)
            b.jump(again)


@contextmanager
def _walk_entries(b: Builder, node: tree.Node, map_: Operand, field: int) -> Iterator[Round]:
    store = b.run(OBJECT, "$begin_walking", map_)
    at = b.run(RAW, "$entry_at", map_, op(RAW, f"i32.load offset={layout.FIRST}", map_))
    stop = b.run(RAW, "$entry_at", map_, op(RAW, f"i32.load offset={layout.USED}", map_))
    with b.scope():
        b.body.cleanups.append(lambda: b.do("$end_walking", map_, store))
        with b.block("end") as end, b.block("again", is_loop=True) as again:
            b.jump(end, op(BOOL, "i32.eq", at, stop))
            b.pause(node)
            entry = b.copy(at)
            b.assign(at, op(RAW, "i32.add", at, raw(layout.ENTRY_BYTES)))
            b.jump(again, negated(b.run(RAW, "i32.load", entry)))  # it was removed
            yield Round(b.run(WORD, "$hand_out", entry, raw(field)), end, again)
            b.jump(again)


@contextmanager
def _walk_scalars(b: Builder, node: tree.Node, text: Operand) -> Iterator[Round]:
    positions = Bounds(Constant(INT, 0), b.run(INT, "$length", text), _ONE, FALSE)
    with _walk_range(b, node, positions) as round_:
        yield round_._replace(element=b.run(OBJECT, "$scalar_at", text, round_.element))


@contextmanager
def _walk_range(b: Builder, node: tree.Node, bounds: Bounds) -> Iterator[Round]:
    """The loop stops at its last int, since the one after that may not exist."""
    low, high, step, inclusive = bounds
    with b.block("end") as end:
        if step == _ONE and isinstance(inclusive, Constant):
            b.jump(end, op(BOOL, "i64.gt_s" if inclusive == TRUE else "i64.ge_s", low, high))
            last = high if inclusive == TRUE else b.run(INT, "i64.sub", high, _ONE)
        else:
            b.jump(end, op(BOOL, "$range_is_empty", *bounds))
            last = b.run(INT, "$last_of_range", *bounds)
        counter = b.copy(low)
        with b.block("again", is_loop=True) as again:
            b.pause(node)
            with b.block("round") as next_round:
                yield Round(counter, end, next_round)
            b.jump(end, op(BOOL, "i64.eq", counter, last))
            b.assign(counter, op(INT, "i64.add", counter, step))
            b.jump(again)


def new_array(b: Builder, capacity: int = 0) -> Operand:
    return b.run(OBJECT, "$new_array", raw(capacity))


def array_for(b: Builder, walked: Source) -> Operand:
    """An empty array with room for a value from each round, as far as that is quickly known."""
    kind, value = walked
    if isinstance(value, Bounds):
        return b.run(OBJECT, "$array_for_range", value.low, value.high) if value.step == _ONE else new_array(b)
    return (
        new_array(b)
        if kind == "range"
        else b.run(OBJECT, "$new_array", op(RAW, "i32.wrap_i64", b.run(INT, "$length", value)))
    )


def push(b: Builder, array: Operand, value: Operand) -> None:
    b.run(OBJECT, "$Array.push", array, b.convert(value, WORD))
