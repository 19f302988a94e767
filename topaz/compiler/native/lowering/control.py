"""Blocks, branches, loops, jumps and deferred actions."""

from topaz.compiler.native import form, layout
from topaz.compiler.native.eligibility import UNKNOWN_TYPE, is_opaque
from topaz.compiler.native.form import BOOL, OBJECT, WORD, Local, Operand
from topaz.compiler.native.lowering import variables
from topaz.compiler.native.lowering.builder import UNIT, Builder, Loop, lowers, negated, op, part
from topaz.compiler.native.lowering.conformance import has_tag
from topaz.compiler.native.lowering.iteration import new_array, push, source, walk
from topaz.compiler.native.lowering.patterns import destructure, match_or_jump
from topaz.compiler.syntax import tree


def _passed_on(b: Builder, whole: tree.Expr, inner: tree.Expr | None) -> Operand:
    if inner and whole not in b.unused:
        return b.value(inner)
    b.deliver(inner, None)
    return UNIT


@lowers(tree.Paren)
def _paren(b: Builder, node: tree.Paren) -> Operand:
    return _passed_on(b, node, node.inner)


@lowers(tree.Block)
def _block(b: Builder, node: tree.Block) -> Operand:
    for statement in node.statements:
        if isinstance(statement, tree.FunctionDecl):  # others may mention it before its declaration
            variables.declare(b, b.facts.definitions[statement.signature.name])
    with b.scope():
        for statement in node.statements:
            b.lower(statement)
        return _passed_on(b, node, node.tail)


@lowers(tree.ExprStatement)
def _expression(b: Builder, node: tree.ExprStatement) -> None:
    b.effect(node.expr)


@lowers(tree.Defer)
def _defer(b: Builder, node: tree.Defer) -> None:
    """The action is emitted on each way out of its scope. Containing a fault in it is left to the Python tier."""
    place = b.place._replace(reports_faults=False)
    known = b.type(node.action)

    def run_action() -> None:
        with b.at(place):
            if is_opaque(known) or any(member.kind == "Result" for member in known.members):
                value = b.kept(node.action)
                with b.when(has_tag(b, value, [layout.ERR_TAG])):
                    b.ask(node, ("deferred error",), [part(b.convert(value, OBJECT), 1)])
            else:
                b.effect(node.action)

    b.body.cleanups.append(run_action)


@lowers(tree.If)
def _if(b: Builder, node: tree.If) -> Operand | None:
    result = b.result_for(node)
    with b.when(b.value(node.condition, BOOL)):
        b.deliver(node.then, result)
    with b.otherwise():
        b.deliver(node.otherwise, result)
    return result


@lowers(tree.Match)
def _match(b: Builder, node: tree.Match) -> Operand | None:
    subject, result = b.kept(node.scrutinee), b.result_for(node)
    with b.block("matched") as matched:
        for arm in node.arms:
            with b.block("arm") as miss:
                match_or_jump(b, arm.pattern, subject, miss)
                if arm.guard:
                    b.jump(miss, negated(b.value(arm.guard, BOOL)))
                b.deliver(arm.body, result)
                b.jump(matched)
        if node in b.facts.exhaustive:
            b.do("unreachable")
        else:
            b.fault(node, ("no arm",), subject)
    return result


def _enter_loop(b: Builder, node: tree.Node, end: str, next_round: str, result: Local | None = None) -> None:
    b.body.loops[node] = Loop(end, next_round, len(b.body.cleanups), result)


@lowers(tree.For)
def _for(b: Builder, node: tree.For) -> Operand | None:
    walked = source(b, node.iterable)
    values = None if node in b.unused else new_array(b)
    with walk(b, node, walked) as (element, end, next_round):
        _enter_loop(b, node, end, next_round)
        destructure(b, node.pattern, element)
        if values:
            push(b, values, b.value(node.body))
        else:
            b.effect(node.body)
    return values


@lowers(tree.While, tree.Loop)
def _loop(b: Builder, node: tree.While | tree.Loop) -> Operand | None:
    result = b.result_for(node) if isinstance(node, tree.Loop) else None
    with b.block("end") as end, b.block("again", is_loop=True) as again:
        _enter_loop(b, node, end, again, result)
        b.pause(node)
        if isinstance(node, tree.While):
            b.jump(end, negated(b.value(node.condition, BOOL)))
        b.effect(node.body)
        b.jump(again)
    return result


@lowers(tree.Break, tree.Continue)
def _jump(b: Builder, node: tree.Break | tree.Continue) -> None:
    loop = b.body.loops.get(b.facts.jumps[node])
    if loop is None:
        raise b.refusal(node, "this jump is outside the body of its loop")
    if isinstance(node, tree.Break):
        b.deliver(node.value, loop.result)
    b.clean_up(loop.cleanups)
    b.jump(loop.end if isinstance(node, tree.Break) else loop.next_round)


def _leave_function(b: Builder, value: Operand) -> None:
    b.clean_up(0)
    b.emit(form.Return(b.convert(value, b.body.result)))


@lowers(tree.Return)
def _return(b: Builder, node: tree.Return) -> None:
    _leave_function(b, b.value(node.value, b.body.result) if node.value else UNIT)


@lowers(tree.Propagate)
def _propagate(b: Builder, node: tree.Propagate) -> Operand:
    if b.type(node.value).kind != "Result":
        raise b.refusal(node, UNKNOWN_TYPE)
    result = b.kept(node.value)
    with b.when(has_tag(b, result, [layout.ERR_TAG])):
        _leave_function(b, result)
    return part(result, 1)


def through_option(b: Builder, node: tree.Expr) -> Operand:
    """`a?.m`, with or without a call."""
    subject_node, binding, body = b.facts.expansions[node]
    subject = b.kept(subject_node, WORD)
    result = b.copy(subject)
    with b.when(negated(op(BOOL, "$is_absent", subject))):
        variables.define(b, binding, op(WORD, "$payload", subject))
        b.assign(result, op(WORD, "$rewrap", subject, b.value(body, WORD)))
    return result


@lowers(tree.Pipe)
def _pipe(b: Builder, node: tree.Pipe) -> Operand:
    subject, binding, body = b.facts.expansions[node]
    variables.define(b, binding, b.value(subject))
    return b.value(body)
