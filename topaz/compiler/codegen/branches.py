"""Blocks, `if` and `match`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from topaz.compiler.codegen import py
from topaz.compiler.codegen.bare_values import Opened, as_unbuilt, from_bare, to_bare
from topaz.compiler.codegen.bodies import DISCARD, RETURN, Branch, Sink
from topaz.compiler.codegen.emitter import Emitter, delivers, gives, runs
from topaz.compiler.codegen.field_runs import emit_statements
from topaz.compiler.codegen.optionals import open_option
from topaz.compiler.codegen.patterns import Matching
from topaz.compiler.syntax import tree

# Python nests each `elif` inside the one before, and compiles that by recursion in C.
_LONGEST_CHAIN = 24

_CONSTRUCTORS = {"Option": ("Some", "None"), "Result": ("Ok", "Err")}
_FULL = ("Some", "Ok")


@gives(tree.Paren)
def _paren(g: Emitter, node: tree.Paren) -> py.Expr:
    return g.value(node.inner)


@runs(tree.ExprStatement)
def _expression(g: Emitter, node: tree.ExprStatement) -> None:
    g.into(node.expr, DISCARD)


def with_cleanup(g: Emitter, cleanup: Callable[[], None], inside: Callable[[Sink], None], sink: Sink) -> None:
    """Every jump out of `inside` runs the cleanup too. A fault does not, so there is no `try`."""
    result = sink if sink in (DISCARD, RETURN) else g.temporary()
    g.body.cleanups.append(cleanup)
    inside(result)
    g.body.cleanups.pop()
    if sink is not RETURN:
        cleanup()
    if result is not sink:
        g.deliver(py.name(result), sink)


def scope(g: Emitter, statements: list[tree.Statement], inside: Callable[[Sink], None], sink: Sink) -> None:
    """Makes ready for the functions and deferred actions among the statements, which `inside` emits."""
    for statement in statements:
        if isinstance(statement, tree.FunctionDecl):
            binding = g.facts.definitions[statement.signature.name]
            if binding in g.usage.boxed:
                g.emit(py.assign(g.identifier(binding), py.list_of()))
    deferred = [statement for statement in statements if isinstance(statement, tree.Defer)]
    if not deferred:
        inside(sink)
        return
    pending, depth, outer = g.fresh(), g.depth(), g.body.pending
    g.emit(py.assign(pending, py.list_of()))
    g.body.pending = pending
    run = "run_deferred_in_turns" if g.body.takes_turns else "run_deferred"

    def run_pending() -> None:
        g.emit(py.evaluate(g.waited(py.call(run, depth, py.name(pending)), may_take_turns=False)))

    with_cleanup(g, run_pending, inside, sink)
    g.body.pending = outer


@delivers(tree.Block)
def _block(g: Emitter, node: tree.Block, sink: Sink) -> None:
    def inside(result: Sink) -> None:
        emit_statements(g, node.statements)
        if node.tail:
            g.into(node.tail, result)
        else:
            g.deliver(py.constant(None), result)

    scope(g, node.statements, inside, sink)


@gives(tree.Block)
def _block_value(g: Emitter, node: tree.Block) -> py.Expr:
    if any(isinstance(statement, tree.Defer | tree.FunctionDecl) for statement in node.statements):
        return g.through_variable(node)
    emit_statements(g, node.statements)
    return g.value(node.tail) if node.tail else py.constant(None)


class _Link(NamedTuple):
    """One branch of a chain. `setup` runs only if no earlier branch was taken. With no `test` it is always taken."""

    setup: py.Block
    test: py.Expr | None
    body: py.Block


def _chain(g: Emitter, links: list[_Link]) -> None:
    undecided = g.fresh()
    for start in range(0, len(links), _LONGEST_CHAIN):
        is_last = start + _LONGEST_CHAIN >= len(links)
        rest: py.Block = [] if is_last else [py.assign(undecided, py.constant(True))]
        for setup, test, body in reversed(links[start : start + _LONGEST_CHAIN]):
            rest = [*setup, py.when(test, body, rest)] if test else [*setup, *body]
        if not is_last:
            rest.insert(0, py.assign(undecided, py.constant(False)))
        g.out += [py.when(py.name(undecided), rest)] if start else rest


def _branch(g: Emitter, body: tree.Expr | None, sink: Sink, branch: Branch) -> py.Block:
    with g.nested() as block, g.within(branch):
        if body:
            g.into(body, sink)
        else:
            g.deliver(py.constant(None), sink)
    return block


@delivers(tree.If, tree.Match)
def _decide(g: Emitter, node: tree.If | tree.Match, sink: Sink) -> None:
    links: list[_Link] = []
    new_branch = partial(Branch, g.body.branch, list[str]())
    rest: tree.Expr | None = node
    while isinstance(rest, tree.If | tree.Match) and (rest is node or rest not in g.facts.guards):
        if isinstance(rest, tree.If):
            links.append(_Link(*g.apart(rest.condition), _branch(g, rest.then, sink, new_branch())))
            rest = rest.otherwise
        elif rest.form == "if let":
            links += _arms(g, rest, rest.arms[:1], sink, [new_branch()])
            rest = rest.arms[1].body
        else:
            _chain(g, links + _arms(g, rest, rest.arms, sink, [new_branch() for _ in rest.arms]))
            return
    _chain(g, [*links, _Link([], None, _branch(g, rest, sink, new_branch()))])


@gives(tree.If)
def _if_value(g: Emitter, node: tree.If) -> py.Expr:
    if not isinstance(node.otherwise, tree.Block):
        return g.through_variable(node)
    test = g.value(node.condition)
    (then_setup, then), (other_setup, other) = g.apart(node.then), g.apart(node.otherwise)
    if not then_setup and not other_setup:
        return py.choice(test, then, other)
    result = g.temporary()
    g.emit(py.when(test, [*then_setup, py.assign(result, then)], [*other_setup, py.assign(result, other)]))
    return py.name(result)


def _takes_any_payload(g: Emitter, arm: tree.Arm) -> bool:
    if arm.guard or not (isinstance(arm.pattern, tree.ConstructorPattern) and arm.pattern.name.text in _FULL):
        return False
    (payload,) = arm.pattern.arguments
    is_a_name = isinstance(payload, tree.NamePattern) and payload.name.text not in g.variant_names
    return is_a_name or isinstance(payload, tree.WildcardPattern)


def _is_some_or_none(g: Emitter, node: tree.Match) -> bool:
    """Whether it only asks if an Option is present, in an arm that takes any payload."""
    if g.type_of(node.scrutinee).kind != "Option" or len(node.arms) != 2 or node.arms[1].guard:
        return False
    second = node.arms[1].pattern
    is_none = isinstance(second, tree.ConstructorPattern) and second.name.text == "None"
    return _takes_any_payload(g, node.arms[0]) and (is_none or isinstance(second, tree.WildcardPattern))


def _can_match_bare(g: Emitter, arm: tree.Arm, kind: str) -> bool:
    """A guard may replace the `Err` that is waiting, so only an arm for a payload may have one."""
    if isinstance(arm.pattern, tree.ConstructorPattern) and arm.pattern not in g.facts.faults:
        name = arm.pattern.name.text
        return (
            name in _CONSTRUCTORS[kind]
            and len(arm.pattern.arguments) == (name != "None")
            and (name in _FULL or not arm.guard)
        )
    return isinstance(arm.pattern, tree.WildcardPattern) and not arm.guard


def _bare_matching(g: Emitter, pattern: tree.Pattern, bare: Opened) -> Matching:
    if not isinstance(pattern, tree.ConstructorPattern):
        return Matching(g, pattern, bare.payload)
    is_full = pattern.name.text in _FULL
    part = pattern.arguments[0] if pattern.arguments else None
    matching = Matching(g, part, bare.payload if is_full else py.item(bare.empty, 1))
    matching.tests.insert(0, bare.is_present if is_full else py.negation(bare.is_present))
    return matching


def _arms(g: Emitter, node: tree.Match, arms: list[tree.Arm], sink: Sink, branches: list[Branch]) -> list[_Link]:
    """`arms` are all of them, or the first."""
    if _is_some_or_none(g, node):
        assert isinstance(arms[0].pattern, tree.ConstructorPattern)
        with g.nested() as setup:
            opened = open_option(g, node.scrutinee)
        taken = Matching(g, arms[0].pattern.arguments[0], opened.payload).assignments() or [py.evaluate(opened.payload)]
        present = _Link(setup, opened.is_present, taken + _branch(g, arms[0].body, sink, branches[0]))
        return [present, *(_Link([], None, _branch(g, arm.body, sink, branches[1])) for arm in arms[1:])]
    with g.nested() as setup:
        subject, matching_of = _subject(g, node, arms)
    matchings = []
    for arm, branch in zip(arms, branches, strict=True):
        with g.within(branch):
            matchings.append(matching_of(arm.pattern))
    is_whole = len(arms) == len(node.arms)
    is_covered = is_whole and node in g.facts.exhaustive
    if is_covered and not arms[-1].guard and all(matching.is_as_checked for matching in matchings):
        matchings[-1].tests.clear()
    links = [_arm(g, sink, *parts) for parts in zip(arms, matchings, branches, strict=True)]
    if is_whole and links[-1].test:
        links.append(_Link([], None, [py.evaluate(g.helper("no_arm", node, subject))]))
    links[0].setup[:0] = setup
    return links


def _subject(g: Emitter, node: tree.Match, arms: list[tree.Arm]) -> tuple[py.Expr, Callable[[tree.Pattern], Matching]]:
    """Evaluates the subject. Gives what reads it again, and what tries a pattern on it."""
    value, kind = g.value(node.scrutinee), g.type_of(node.scrutinee).kind
    if kind in _CONSTRUCTORS and as_unbuilt(value) and all(_can_match_bare(g, arm, kind) for arm in arms):
        variable = g.keep(to_bare(kind, value))
        bare = from_bare(kind, variable, variable)
        return bare.built(), lambda pattern: _bare_matching(g, pattern, bare)
    subject = g.keep(value)
    shapes_tested = sum(isinstance(arm.pattern, tree.ConstructorPattern) for arm in arms)
    shape = g.keep(py.item(subject, 0)) if shapes_tested > 3 and kind == "nominal" else None
    return subject, lambda pattern: Matching(g, pattern, subject, shape)


def _arm(g: Emitter, sink: Sink, arm: tree.Arm, matching: Matching, branch: Branch) -> _Link:
    test = py.all_of(*matching.tests) if matching.tests else None
    if arm.guard is None:
        return _Link([], test, matching.assignments() + _branch(g, arm.body, sink, branch))
    setup, guard = g.apart(arm.guard)
    body = _branch(g, arm.body, sink, branch)
    if test is None:
        return _Link(matching.assignments() + setup, guard, body)
    passed = g.fresh()
    trial = py.when(test, [*matching.assignments(), *setup, py.assign(passed, guard)])
    return _Link([py.assign(passed, py.constant(False)), trial], py.name(passed), body)
