"""Blocks, branches, loops and `concurrent`."""

from topaz.compiler.checker import types
from topaz.compiler.checker.annotations import alias_body, declare_aliases
from topaz.compiler.checker.context import KEEP, REPORT, Context, Enclosure, EnclosureKind, HolePolicy, checks, infers
from topaz.compiler.checker.exhaustiveness import missing_cases
from topaz.compiler.checker.functions import declare_functions
from topaz.compiler.checker.joins import branch, join
from topaz.compiler.checker.latitude import Latitude
from topaz.compiler.checker.literals import latitude_hints, part_type
from topaz.compiler.checker.patterns import bind_pattern
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.relations import element_of, is_subtype
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import BOOL, UNIT, Type
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

_LONGEST_TIMEOUT_MILLIS = 2**64 - 1


@infers(tree.Paren)
def _paren(cx: Context, node: tree.Paren, hint: Type | None, policy: HolePolicy) -> Type:
    return cx.fit(node.inner, hint, policy) if hint else cx.infer(node.inner, None, policy)


@infers(tree.Block)
def _block(cx: Context, node: tree.Block, hint: Type | None, policy: HolePolicy) -> Type:
    outer = cx.scope
    if node.statements:
        cx.open_scope(node)
        for alias in declare_aliases(cx, node.statements):
            alias_body(cx, alias)
        declare_functions(cx, node.statements)
        for statement in node.statements:
            cx.statement(statement)
    found = UNIT
    if node.tail:
        found = cx.fit(node.tail, hint, policy) if hint else cx.infer(node.tail, None, policy)
    cx.scope = outer
    return found


@infers(tree.If)
def _if(cx: Context, node: tree.If, hint: Type | None, policy: HolePolicy) -> Type:
    cx.require(node.condition, BOOL, Topic.CONDITION)
    found: list[Type] = []
    branch(cx, node.then, hint, found)
    if node.otherwise:
        branch(cx, node.otherwise, hint, found)
    else:
        found.append(UNIT)
    return join(cx, node, found, hint, policy)


@infers(tree.Match)
def _match(cx: Context, node: tree.Match, hint: Type | None, policy: HolePolicy) -> Type:
    subject = cx.infer(node.scrutinee)
    found: list[Type] = []
    outer, immediate, cx.immediate = cx.scope, cx.immediate, False
    patterns_fit = True
    for arm in node.arms:
        # An `else if let` chain nests in its `_` arms, and a scope for each would make every lookup walk the chain.
        if not isinstance(arm.pattern, tree.WildcardPattern):
            cx.open_scope(arm)
        patterns_fit &= bind_pattern(cx, arm.pattern, subject, "pattern", is_arm=True)
        if arm.guard:
            cx.require(arm.guard, BOOL, Topic.CONDITION)
        branch(cx, arm.body, hint, found)
        cx.scope = outer
    cx.immediate = immediate
    unguarded = [arm.pattern for arm in node.arms if not arm.guard]
    missing = missing_cases(cx, unguarded, subject) if patterns_fit else None
    if missing == [] and not subject.loose:
        cx.facts.exhaustive.add(node)
    elif missing:
        message = f"this `match` on `{subject}` does not cover {quoted(missing)}"
        advice = "add an arm for each, or `case _ => ...`; an arm with a guard does not count"
        cx.report(Code.NON_EXHAUSTIVE_MATCH, node, message, help=advice, found=subject, names=tuple(missing))
    return join(cx, node, found, hint, policy)


def iterated_element(cx: Context, node: tree.Expr) -> Type:
    found = cx.infer(node)
    if element := element_of(found):
        return element
    if found.is_unknown or (found.kind == "union" and found.loose):
        return types.unknown_from(found)
    if any(member.is_rigid for member in found.members):
        elements = [types.new_projection(f"an element of {m}") if m.is_rigid else element_of(m) for m in found.members]
        if all(elements):
            return types.union(element for element in elements if element)
    message = f"expected an Array, a Set or a range to iterate over, found `{types.widen(found)}`"
    return cx.report(Code.TYPE_MISMATCH, node, message, Topic.NOT_ITERABLE, found=found)


def check_for(cx: Context, node: tree.For, kind: EnclosureKind) -> Type:
    element = iterated_element(cx, node.iterable)
    outer = cx.open_scope(node)
    bind_pattern(cx, node.pattern, element, "loop")
    cx.enclosures.append(Enclosure(kind, node))
    body = cx.infer_later(node.body)
    cx.enclosures.pop()
    cx.scope = outer
    return types.generic("Array", types.widen(body))


@infers(tree.For)
def _for(cx: Context, node: tree.For, hint: Type | None, policy: HolePolicy) -> Type:
    return check_for(cx, node, "value")


@checks(tree.While)
def _while(cx: Context, node: tree.While) -> None:
    cx.require(node.condition, BOOL, Topic.CONDITION)
    cx.enclosures.append(Enclosure("statement", node))
    cx.infer_later(node.body)
    cx.enclosures.pop()


@infers(tree.Loop)
def _loop(cx: Context, node: tree.Loop, hint: Type | None, policy: HolePolicy) -> Type:
    takes_hint = hint and not hint.loose and cx.ask_latitude(Latitude.LOOP_HINT, node)
    loop = Enclosure("loop", node, hint if takes_hint else None)
    cx.enclosures.append(loop)
    cx.infer_later(node.body)
    cx.enclosures.pop()
    if loop.values:
        return join(cx, node, loop.values, loop.hint, policy)
    return loop.hint if loop.hint and cx.flow.jumps_away(node) else UNIT


@infers(tree.Comprehension)
def _comprehension(cx: Context, node: tree.Comprehension, hint: Type | None, policy: HolePolicy) -> Type:
    outer, immediate = cx.scope, cx.immediate
    cx.enclosures.append(Enclosure("value", node))
    for clause in node.clauses:
        if isinstance(clause, tree.ForClause):
            element = iterated_element(cx, clause.iterable)
            cx.immediate = False
            cx.open_scope(clause)
            bind_pattern(cx, clause.pattern, element, "loop")
        else:
            cx.require(clause, BOOL, Topic.CONDITION)
    bodies = [node.key, node.value] if node.key else [node.value]
    hints = latitude_hints(cx, node, hint, node.kind)
    parts = [part_type(cx, body, wanted) for body, wanted in zip(bodies, hints, strict=True)]
    cx.enclosures.pop()
    cx.scope, cx.immediate = outer, immediate
    if node.kind != "Array":
        cx.gate_key(node, parts[0])
    found = types.generic(types.KINDS[node.kind], *parts)
    if policy is REPORT and found.loose and not found.has_error:
        message = f"the type of this comprehension, `{found}`, is not fully known"
        advice = "give the binding a type annotation"
        return cx.report(Code.EMPTY_COMPREHENSION_TYPE_NEEDED, node, message, help=advice, found=found)
    return found


def _aim(cx: Context, node: tree.Break | tree.Continue) -> Enclosure | None:
    word = "break" if isinstance(node, tree.Break) else "continue"
    for enclosure in reversed(cx.enclosures):
        loop = enclosure.node
        if enclosure.kind == "sealed":
            cx.facts.escapes.add(node)
        elif node.label is None and enclosure.kind == "value":
            what = "a comprehension" if isinstance(loop, tree.Comprehension) else "a `for` that produces a value"
            cx.facts.jumps[node] = loop
            cx.report(Code.TYPE_MISMATCH, node, f"`{word}` cannot be used in {what}", Topic.JUMP_IN_A_VALUE_LOOP)
            return None
        elif node.label is None or (isinstance(loop, tree.Loop) and loop.label and loop.label.text == node.label.text):
            cx.facts.jumps[node] = loop
            return enclosure
    if node.label:
        message = f"no enclosing `loop` in this function has the label `'{node.label.text}`"
        cx.report(Code.UNKNOWN_LOOP_LABEL, node, message, help=f"label the loop: `loop '{node.label.text} {{ ... }}`")
    else:
        cx.report(
            Code.TYPE_MISMATCH, node, f"`{word}` is not inside a loop of this function", Topic.JUMP_OUTSIDE_A_LOOP
        )
    return None


@checks(tree.Continue)
def _continue(cx: Context, node: tree.Continue) -> None:
    _aim(cx, node)


@checks(tree.Break)
def _break(cx: Context, node: tree.Break) -> None:
    loop = _aim(cx, node)
    if loop is None or loop.kind != "loop":
        if node.value:
            cx.infer(node.value)
        return
    found = UNIT
    if node.value:
        found = cx.fit(node.value, loop.hint) if loop.hint else cx.infer(node.value, None, KEEP)
    given, first = types.widen(found), types.widen(loop.values[0] if loop.values else found)
    if not (given.loose or first.loose or is_subtype(given, first) or is_subtype(first, given)):
        message = f"this `break` gives `{given}`, but the loop's first gives `{first}`"
        found = cx.report(Code.BREAK_VALUE_MISMATCH, node, message, found=given, wanted=first)
    loop.values.append(found)


def sealed(cx: Context, node: tree.Expr, hint: Type | None = None) -> Type:
    """Checks a deferred action or a `concurrent` arm."""
    unreached, cx.unreached_here = cx.unreached_here, set()
    immediate, cx.immediate = cx.immediate, False
    cx.enclosures.append(Enclosure("sealed", node))
    found = part_type(cx, node, hint)
    cx.enclosures.pop()
    cx.unreached_here, cx.immediate = unreached, immediate
    return found


@checks(tree.Defer)
def _defer(cx: Context, node: tree.Defer) -> None:
    sealed(cx, node.action)


@infers(tree.Concurrent)
def _concurrent(cx: Context, node: tree.Concurrent, hint: Type | None, policy: HolePolicy) -> Type:
    if node.timeout and node.timeout.millis > _LONGEST_TIMEOUT_MILLIS:
        cx.report(Code.TYPE_MISMATCH, node.timeout, f"a timeout may be at most {_LONGEST_TIMEOUT_MILLIS}ms")
    wanted = hint.fields if hint and hint.kind == "structural" else {}
    fields: dict[str, Type] = {}
    for arm in node.arms:
        if arm.name.text in fields:
            cx.report(Code.REDECLARATION, arm.name, f"this `concurrent` already has an arm `{arm.name.text}`")
        fields[arm.name.text] = sealed(cx, arm.value, wanted.get(arm.name.text))
    found = types.structural(fields)
    if node.otherwise and cx.flow.diverges(node.otherwise):
        cx.infer_later(node.otherwise)
    elif node.otherwise:
        cx.guard(node.otherwise, cx.infer_later(node.otherwise, found), found)
    return found
