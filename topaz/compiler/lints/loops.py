"""Loops that make a round too many, or too few."""

import re

from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.lints.shapes import is_int, negative_literal
from topaz.compiler.lints.timing import LOOPS, enclosure
from topaz.compiler.lints.walk import Walk, edit, reads, reads_call
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code, Edit, Fix

_SUBSCRIPT = re.compile(r"\[[^\[\]]*\]")
_LONGEST_PATH = 200
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


class _Counting:
    def __init__(self, walk: Walk) -> None:
        self.limits: dict[Binding, tree.Range | tree.Binary] = {}
        """Loop variables that reach their upper bound, and the range or condition that lets them."""
        self.overruns: dict[Binding, tree.Expr] = {}
        """Those whose bound is a length, and where each is first used as a position."""
        self.tested: set[Binding] = set()
        """Those that the body compares with something, and so may well be keeping in bounds."""
        self.inclusive: list[tree.Range] = []
        self.knows_half_open = False


def _is_length_of(walk: Walk, bound: tree.Expr, array: tree.Expr) -> bool:
    if max(array.hi - array.lo, bound.hi - bound.lo) > _LONGEST_PATH:
        return False
    length = without_parens(walk.initial_value(without_parens(bound)))
    if isinstance(length, tree.Member) and length.name.text == "length" and length.hi - length.lo <= _LONGEST_PATH:
        # The rows of a grid are taken to be equally long.
        measured, indexed = (_SUBSCRIPT.sub("[]", walk.source_of(node)) for node in (length.receiver, array))
        if measured == indexed or measured == f"{indexed}.scalars()":
            return True
    binding = walk.facts.names.get(array)
    made = binding.declaration.value if binding and isinstance(binding.declaration, tree.Let) else None
    if (
        isinstance(made, tree.ArrayLiteral)
        and isinstance(length, tree.IntLiteral)
        and binding
        and binding.kind == "let"
    ):
        return 0 < length.value == len(made.elements) and all(isinstance(part, tree.Expr) for part in made.elements)
    if isinstance(made, tree.Comprehension) and len(made.clauses) == 1 and isinstance(made.clauses[0], tree.ForClause):
        filled = made.clauses[0].iterable
        if isinstance(filled, tree.Range) and not filled.inclusive and walk.source_of(filled.low) == "0":
            return (
                walk.initial_value(bound) is not bound and walk.facts.names.get(filled.high) is walk.facts.names[bound]
            )
    return False


@reads(tree.Range)
def _range(walk: Walk, node: tree.Range) -> None:
    counting = walk.state(_Counting)
    counting.knows_half_open |= not node.inclusive
    if node.inclusive and not negative_literal(node.step):
        counting.inclusive.append(node)


@reads(tree.For, tree.ForClause)
def _counter(walk: Walk, node: tree.For | tree.ForClause) -> None:
    span = without_parens(node.iterable)
    if not isinstance(span, tree.Range):
        return
    counter = walk.facts.definitions.get(node.pattern.name) if isinstance(node.pattern, tree.NamePattern) else None
    if counter not in walk.uses:
        _repetition(walk, node, span)
    elif counter and (span.inclusive or negative_literal(span.step)):
        walk.state(_Counting).limits[counter] = span


def _repetition(walk: Walk, node: tree.For | tree.ForClause, span: tree.Range) -> None:
    """`for _ in 0..n` only repeats its body, and does so n + 1 times."""
    if not (span.inclusive and is_int(span.low, 0)) or span.step or _is_one_less(span.high):
        return
    # A table for dynamic programming does have n + 1 entries, for some variable n. Padding does not.
    loop = node if isinstance(node, tree.For) else walk.parents[node]
    if isinstance(loop, tree.Comprehension):
        builds_a_table = walk.member_called(walk.parents.get(walk.parents[loop])) != "Array.join"
    else:
        builds_a_table = isinstance(loop, tree.For) and _only_pushes(walk, loop.body)
    if not builds_a_table or isinstance(span.high, tree.IntLiteral):
        count = walk.quote(span.high, "n")
        message = f"`..` includes its end, so this repeats once more than `{count}` times"
        advice = (
            f"to repeat `{count}` times, write `0..<{count}`; if the extra round is meant, `0..<{count} + 1` says so"
        )
        guess = Fix("write `..<`", (_leaving_out_the_end(walk, span),))
        walk.warn(Code.MISCOUNTED_LOOP, span, message, advice, "Ranges", suggestion=guess)


def _is_one_less(bound: tree.Expr) -> bool:
    bound = without_parens(bound)
    return isinstance(bound, tree.Binary) and bound.operator == "-" and is_int(bound.right, 1)


def _only_pushes(walk: Walk, body: tree.Block) -> bool:
    last = body.tail or (body.statements[-1] if body.statements else None)
    plan = walk.library_call(last.expr if isinstance(last, tree.ExprStatement) else last)
    return plan is not None and plan.member.qualified_name == "Array.push"


def _leaving_out_the_end(walk: Walk, span: tree.Range) -> Edit:
    after_the_dots = walk.text.index("..", span.low.hi) + 2
    return Edit(after_the_dots, after_the_dots, "<")


@reads(tree.While)
def _counter_by_hand(walk: Walk, node: tree.While) -> None:
    test = node.condition
    if isinstance(test, tree.Binary) and test.operator == "<=" and (counter := walk.facts.names.get(test.left)):
        walk.state(_Counting).limits[counter] = test


@reads(tree.Binary)
def _comparison(walk: Walk, node: tree.Binary) -> None:
    if node.operator not in _COMPARISONS:
        return
    counting = walk.state(_Counting)
    for side, other in ((node.left, node.right), (node.right, node.left)) if counting.limits else ():
        counter = walk.facts.names.get(side)
        is_other_counter = node.operator in ("==", "!=") and walk.facts.names.get(other) in counting.limits
        is_no_limit = is_other_counter or is_int(other, 0)
        if counter in counting.limits and counting.limits[counter] is not node and not is_no_limit:
            counting.tested.add(counter)


def _top_of(limit: tree.Range | tree.Binary) -> tree.Expr:
    if isinstance(limit, tree.Binary):
        return limit.right
    return limit.low if negative_literal(limit.step) else limit.high


def _note_position(walk: Walk, array: tree.Expr, position: tree.Expr) -> None:
    counting, counter = walk.state(_Counting), walk.facts.names.get(position)
    limit = counting.limits.get(counter) if counter else None
    if counter is None or limit is None:
        return
    if _is_length_of(walk, _top_of(limit), array):
        counting.overruns.setdefault(counter, position)


@reads(tree.Index)
def _index(walk: Walk, node: tree.Index) -> None:
    _note_position(walk, node.array, node.index)


@reads_call("Array.get", "string.codePointAt", "string.slice")
def _checked_position(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    position = arguments[0]
    if len(arguments) == 2 and walk.quote(arguments[1], "") != f"{walk.quote(position, '')} + 1":
        return
    counter = walk.facts.names.get(position)
    limit = walk.state(_Counting).limits.get(counter) if counter else None
    # With a written end, `get` may well be there because the end is too far.
    if plan.receiver and not (isinstance(limit, tree.Range) and isinstance(limit.high, tree.IntLiteral)):
        _note_position(walk, plan.receiver, position)


@reads(tree.Program)
def _overruns(walk: Walk, _: tree.Program) -> None:
    counting = walk.state(_Counting)
    overruns = {counter: position for counter, position in counting.overruns.items() if counter not in counting.tested}
    certain = {
        counting.limits[counter] for counter, position in overruns.items() if _always_faults(walk, counter, position)
    }
    # An author who never writes `..<` takes every `..` to leave out its end. If only the ranges that fault were fixed,
    # the others would go on to make a round too many, in silence.
    doubtful = [] if counting.knows_half_open else [span for span in counting.inclusive if span not in certain]
    for counter, position in overruns.items():
        limit, fix = counting.limits[counter], None
        if isinstance(limit, tree.Binary):
            message = "this lets the index reach the length, one past the last element"
            advice = f"write `{walk.quote(limit.left, 'i')} < {walk.quote(limit.right, '...')}`"
            guess = edit("write `<`", limit.operator_lo, limit.operator_lo + 2, "<")
        elif negative_literal(limit.step):
            message = "this range starts one past the last element"
            advice = f"start it at `{walk.quote(limit.low, 'length')} - 1`"
            guess = edit("start at the last position", limit.low.hi, limit.low.hi, " - 1")
        else:
            message = "`..` includes its end, so this range goes one past the last element"
            advice = f"leave the end out with `..<`: `{walk.quote(limit.low, '0')}..<{walk.quote(limit.high, '...')}`"
            guess = Fix("write `..<`", (_leaving_out_the_end(walk, limit),))
            if other := next((span for span in doubtful[:2] if span is not limit), None):
                line = walk.module.source.line_number(other.lo)
                advice += f"; look at the other ranges too, such as `{walk.quote(other, '..')}` on line {line}"
            elif limit in certain:
                fix = guess
        label = (position, "used as a position here")
        walk.warn(Code.POSITION_OUT_OF_RANGE, limit, message, advice, "Ranges", fix=fix, suggestion=guess, label=label)


def _always_faults(walk: Walk, counter: Binding, position: tree.Expr) -> bool:
    """Whether the last round indexes past the end, and has no table of its own to fill at that position."""
    index = walk.parents[position]
    if not isinstance(index, tree.Index):
        return False
    for use in walk.uses[counter]:
        other = walk.parents[use]
        user = walk.parents.get(other)
        is_stored = isinstance(other, tree.Index) and isinstance(user, tree.Assign) and user.target is other
        if is_stored and isinstance(other, tree.Index) and walk.source_of(other.array) != walk.source_of(index.array):
            return False
    node: tree.Node = index
    while (parent := walk.parents.get(node)) and parent.lo > counter.name.lo:
        is_branch = isinstance(parent, tree.If) and node is not parent.condition
        if is_branch or isinstance(parent, tree.Arm | tree.Lambda):
            return False
        node = parent
    return True


@reads_call("Array.push")
def _growing(walk: Walk, node: tree.Expr, plan: LibraryCall, arguments: list[tree.Expr]) -> None:
    """A `for` over a queue that its body adds to. Elsewhere the loop would go on to the new elements."""
    queue = walk.facts.names.get(plan.receiver) if plan.receiver else None
    loop = enclosure(walk, node) if queue else None
    while isinstance(loop, LOOPS) and not (isinstance(loop, tree.For) and walk.facts.names.get(loop.iterable) is queue):
        loop = enclosure(walk, loop)
    if not isinstance(loop, tree.For):
        return
    # A push in every round would never end elsewhere, so its author counts on the snapshot.
    statement = walk.parents[node] if isinstance(walk.parents[node], tree.ExprStatement) else node
    block = walk.parents[statement]
    leaves = isinstance(block, tree.Block) and not walk.flow.completes(block)
    if block is not loop.body and not leaves:
        name = walk.source_of(loop.iterable)
        message = f"`for` walks `{name}` as it was at the start, so it never comes to what its body pushes"
        advice = (
            f"to reach the new elements, write `let mut next = 0` and `while next < {name}.length`; "
            f"to leave them out on purpose, write `[...{name}]`"
        )
        walk.warn(Code.MISCOUNTED_LOOP, loop.iterable, message, advice, "for", label=(node, "pushed here"))
