"""Blocks, branches, loops, jumps, deferred actions and `concurrent`."""

from topaz.compiler.evaluator.expressions import structural_record
from topaz.compiler.evaluator.machine import Jump, Machine, Scope, Stop, Work, blaming, evaluates
from topaz.compiler.evaluator.patterns import destructure, matches
from topaz.compiler.syntax import tree
from topaz.runtime import faults, members, operators
from topaz.runtime.library.prelude import snapshot
from topaz.runtime.render import render
from topaz.runtime.scheduler import run_arms
from topaz.runtime.values import ERR, Value


@evaluates(tree.Block)
def _block(m: Machine, node: tree.Block, scope: Scope) -> Work:
    inside = scope.inner() if node.statements else scope
    try:
        for statement in node.statements:
            yield statement, inside
        value = (yield node.tail, inside) if node.tail else None
    except Jump:
        if inside is not scope:
            yield run_deferred(m, inside)
        raise
    if inside is not scope and inside.deferred:
        yield run_deferred(m, inside)
    return value


@evaluates(tree.Defer)
def _defer(m: Machine, node: tree.Defer, scope: Scope) -> None:
    scope.deferred.append(node.action)


def _ticked(m: Machine, node: tree.Expr, scope: Scope) -> Work:
    yield from m.tick()
    return (yield node, scope)


def run_deferred(m: Machine, scope: Scope) -> Work:
    while scope.deferred:
        try:
            value = yield _ticked(m, scope.deferred.pop(), scope)
        except Stop as fault:
            m.host.deferred_error(f"{fault.code}: {fault.message}")
        else:
            if type(value) is tuple and value[0] is ERR:
                m.host.deferred_error(render(value[1]))


@evaluates(tree.Using)
def _using(m: Machine, node: tree.Using, scope: Scope) -> Work:
    file = yield node.value, scope
    inside = scope.inner()
    m.define(m.facts.definitions[node.name], inside, file)
    try:
        yield node.body, inside
    except Jump:
        file.close()
        raise
    file.close()


@evaluates(tree.If)
def _if(m: Machine, node: tree.If, scope: Scope) -> Work:
    chosen = node.then if (yield node.condition, scope) else node.otherwise
    return (yield chosen, scope) if chosen else None


@evaluates(tree.Match)
def _match(m: Machine, node: tree.Match, scope: Scope) -> Work:
    subject = yield node.scrutinee, scope
    for arm in node.arms:
        inside = scope if isinstance(arm.pattern, tree.WildcardPattern) else scope.inner()
        if matches(m, arm.pattern, subject, inside) and (arm.guard is None or (yield arm.guard, inside)):
            return (yield arm.body, inside)
    operators.no_arm(subject)


def _round(
    m: Machine, loop: tree.For | tree.While | tree.Loop, scope: Scope, values: list[Value] | None = None
) -> Work:
    """Runs the body once, and adds its value to `values`. Gives the `break` if there was one."""
    yield from m.tick()
    try:
        value = yield loop.body, scope
    except Jump as jump:
        if jump.target is not loop:
            raise
        return None if jump.continues else jump
    if values is not None:
        values.append(value)
    return None


def _elements(iterable: tree.Expr, scope: Scope) -> Work:
    return blaming(iterable, scope, snapshot, (yield iterable, scope))


def run_for(m: Machine, node: tree.For, scope: Scope, values: list[Value] | None) -> Work:
    for element in (yield _elements(node.iterable, scope)):
        inside = scope.inner()
        destructure(m, node.pattern, element, inside)
        if (yield _round(m, node, inside, values)):
            break
    return values


@evaluates(tree.For)
def _for(m: Machine, node: tree.For, scope: Scope) -> Work:
    return run_for(m, node, scope, [])


@evaluates(tree.While)
def _while(m: Machine, node: tree.While, scope: Scope) -> Work:
    while (yield node.condition, scope) and not (yield _round(m, node, scope)):
        pass


@evaluates(tree.Loop)
def _loop(m: Machine, node: tree.Loop, scope: Scope) -> Work:
    while True:
        if left_by := (yield _round(m, node, scope)):
            return left_by.value


@evaluates(tree.Comprehension)
def _comprehension(m: Machine, node: tree.Comprehension, scope: Scope) -> Work:
    parts: list[Value] = []
    yield _clauses(m, node, 0, scope, parts)
    if node.kind == "Array":
        return parts
    return operators.new_set(parts) if node.kind == "Set" else operators.new_map(parts)


def _clauses(m: Machine, node: tree.Comprehension, position: int, scope: Scope, parts: list[Value]) -> Work:
    if position == len(node.clauses):
        if node.key:
            parts.append((yield node.key, scope))
        parts.append((yield node.value, scope))
    elif isinstance(clause := node.clauses[position], tree.ForClause):
        for element in (yield _elements(clause.iterable, scope)):
            inside = scope.inner()
            destructure(m, clause.pattern, element, inside)
            yield from m.tick()
            yield _clauses(m, node, position + 1, inside, parts)
    elif (yield clause, scope):
        yield _clauses(m, node, position + 1, scope, parts)


def _leaving(m: Machine, node: tree.Node, word: str, jump: Jump) -> Exception:
    return faults.cannot_leave(word) if node in m.facts.escapes else jump


@evaluates(tree.Return)
def _return(m: Machine, node: tree.Return, scope: Scope) -> Work:
    raise _leaving(m, node, "return", Jump(None, (yield node.value, scope) if node.value else None))


@evaluates(tree.Break)
def _break(m: Machine, node: tree.Break, scope: Scope) -> Work:
    raise _leaving(m, node, "break", Jump(m.facts.jumps[node], (yield node.value, scope) if node.value else None))


@evaluates(tree.Continue)
def _continue(m: Machine, node: tree.Continue, scope: Scope) -> None:
    raise _leaving(m, node, "continue", Jump(m.facts.jumps[node], continues=True))


@evaluates(tree.Propagate)
def _propagate(m: Machine, node: tree.Propagate, scope: Scope) -> Work:
    result = yield node.value, scope
    if members.is_error(result):
        raise _leaving(m, node, "?", Jump(None, result))
    return result[1]


@evaluates(tree.Concurrent)
def _concurrent(m: Machine, node: tree.Concurrent, scope: Scope) -> Work:
    arms = [m.run(_ticked(m, arm.value, scope), node, scope) for arm in node.arms]
    values = yield run_arms(m.host, arms, node.timeout.millis if node.timeout else None, m.grant)
    if values is None:
        return (yield node.otherwise, scope)
    return structural_record({arm.name.text: value for arm, value in zip(node.arms, values, strict=True)})
