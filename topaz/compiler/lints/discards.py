"""Values that are worked out and then dropped, and results that are promised and never given."""

import re

from topaz.compiler.checker import types
from topaz.compiler.checker.relations import is_subtype
from topaz.compiler.checker.topics import Topic
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Fix

_IN_PLACE = {"sorted": "sort", "sortedBy": "sortBy", "filter": "retain"}
_PURE_TABLES = ("Array", "string", "int", "Math", "Set", "Map", "Date", "Decimal", "BigInt")
_FLOOR_ASSIGNMENT = re.compile(r" *(//=)(?!=)")
_ERRORS = "Error handling with Result"


@reads(tree.Block)
def _statements(walk: Walk, node: tree.Block) -> None:
    for statement in node.statements:
        if isinstance(statement, tree.ExprStatement):
            _dropped(walk, statement.expr, is_last=statement is node.statements[-1] and not node.tail)


@reads(tree.While, tree.Loop, tree.Using)
def _body(walk: Walk, node: tree.While | tree.Loop | tree.Using) -> None:
    _dropped(walk, node.body)


@reads(tree.Program)
def _top_level(walk: Walk, node: tree.Program) -> None:
    for statement in node.items:
        if isinstance(statement, tree.ExprStatement):
            # The last item is the program's final value.
            is_uncalled = isinstance(statement.expr, tree.Name) and walk.kind(statement.expr) == "function"
            is_action = isinstance(statement.expr, tree.For) and isinstance(statement.expr.body.tail, tree.Call)
            if statement is not node.items[-1] or is_action or is_uncalled:
                _dropped(walk, statement.expr)


def _is_step(node: tree.Expr) -> bool:
    operand = node.operand if isinstance(node, tree.Unary) and node.operator in "+-" else None
    return (
        isinstance(node, tree.Unary)
        and isinstance(operand, tree.Unary)
        and operand.operator == node.operator
        and operand.lo == node.lo + 1
    )


def _dropped(walk: Walk, node: tree.Expr | None, is_last: bool = False) -> None:
    pending = [(node, False)]
    while pending:
        node, is_one_of_several = pending.pop()
        if isinstance(node, tree.Block):
            pending.append((node.tail, is_one_of_several))
        elif isinstance(node, tree.If):
            pending += [(branch, node.otherwise is not None) for branch in (node.then, node.otherwise)]
        elif isinstance(node, tree.Match):
            pending += [(arm.body, node.form == "match") for arm in node.arms]
        elif isinstance(node, tree.For):
            pending.append((node.body, False))
        elif node and walk.type(node) is not types.UNIT:
            # A branch with nothing to do is often given a plain value to match the others.
            is_filler = is_one_of_several and (isinstance(node, tree.Literal) or walk.quote(node, "") == "None")
            if not is_filler:
                _judge(walk, node, is_last)


def _judge(walk: Walk, node: tree.Expr, is_last: bool) -> None:
    plan = walk.library_call(node)
    name = plan.member.qualified_name if plan else ""
    if name in ("Ok", "Err", "Some") or _is_inert(walk, node):
        if not _is_step(node):
            _without_effect(walk, node, is_last)
    elif walk.type(node).kind == "Result" and not (plan and plan.member.mutates) and not name.startswith("Test."):
        call = walk.quote(node, "call()")
        advice = (
            f"pass the error on with `?`, handle it with `match` or `if let Err(error) = {call} {{ ... }}`, "
            f"or drop it on purpose with `let _ = {call}`"
        )
        walk.warn(
            Code.DISCARDED_RESULT, node, "this Result is dropped, so an error would go unnoticed", advice, _ERRORS
        )
    elif plan and plan.member.table.name in _PURE_TABLES and not plan.member.mutates:
        member = plan.member.name
        if member in _IN_PLACE or not plan.member.calls_back:
            other = f", or change it in place with `{_IN_PLACE[member]}`" if member in _IN_PLACE else ""
            receiver = walk.quote(plan.receiver, "x") if plan.receiver else "x"
            advice = f"keep the result, as in `let result = ...` or `{receiver} = ...`{other}"
            walk.warn(
                Code.NO_EFFECT,
                node,
                f"`{member}` gives a new value and changes nothing, and that value is dropped",
                advice,
            )


def _is_inert(walk: Walk, node: tree.Expr) -> bool:
    if isinstance(node, tree.Binary):
        return node.operator not in ("&&", "||", "??") and not walk.text.startswith(("++", "--"), node.operator_lo)
    if isinstance(node, tree.Paren):
        return _is_inert(walk, node.inner)
    kinds = (
        tree.Name
        | tree.Literal
        | tree.Unary
        | tree.Member
        | tree.Index
        | tree.Interpolation
        | tree.Update
        | tree.Lambda
    )
    return isinstance(node, kinds | tree.RecordLiteral) and not (walk.has_errors and walk.type(node).loose)


def _without_effect(walk: Walk, node: tree.Expr, is_last: bool) -> None:
    shown, fix = walk.quote(node, "value"), None
    if slashes := _FLOOR_ASSIGNMENT.match(walk.text, node.hi):
        fix = edit("divide with `/=`", *slashes.span(1), "/=")
        message, advice = "`//` begins a comment, so nothing is divided", "`/=` on ints already gives an int"
        walk.warn(Code.DIVISION_AS_COMMENT, tree.Node(*slashes.span(1)), message, advice, "Arithmetic", fix)
        return
    advice = (
        f"only a block's last expression is its value: write `return {shown}` to leave early, or bind it with `let`"
    )
    if walk.kind(node) == "function" and not isinstance(node, tree.Lambda):
        advice = f"to call it, write `{shown}()`"
        fix = None if walk.type(node).fixed_parameters else edit("call it", node.hi, node.hi, "()")
    elif isinstance(node, tree.Binary) and node.operator == "==" and not is_last:
        advice = f"`==` compares; to assign, write `=`, and to leave early, `return {shown}`"
    elif isinstance(node, tree.Update) and not is_last:
        advice = f"an update gives a changed copy: assign it, as in `old = {walk.quote(node, 'old { field: value }')}`"
    elif walk.text.startswith('"""', node.lo) and not is_last:
        advice = "there are no docstrings: write a `//` comment above the function"
    elif walk.text[node.lo] in "+-":
        advice = "a line that begins with `+` or `-` is a new statement: end the line above with the operator instead"
    elif is_last:
        advice = (
            f"the `;` after it drops the value: remove the semicolon to make it the result, or write `return {shown}`"
        )
    walk.warn(
        Code.NO_EFFECT,
        node,
        "this value is dropped, so the statement has no effect",
        advice,
        "Blocks as values",
        fix or _unterminating(walk, node, is_last),
    )


def _unterminating(walk: Walk, node: tree.Expr, is_last: bool) -> Fix | None:
    return edit("remove the `;`", node.hi, node.hi + 1, "") if is_last and walk.text.startswith(";", node.hi) else None


@reads(tree.Unary)
def _prefix_step(walk: Walk, node: tree.Unary) -> None:
    if _is_step(node) and isinstance(node.operand, tree.Unary) and not isinstance(node.operand.operand, tree.Literal):
        sign, target = node.operator, node.operand.operand
        written = f"{walk.quote(target, 'n')} {sign}= 1"
        line = walk.module.source.line_text(walk.module.source.line_number(node.lo)).strip().rstrip(";")
        fix = edit(f"write `{written}`", node.lo, node.hi, f"{walk.source_of(target)} {sign}= 1")
        message = f"`{sign * 2}` is two signs, and changes nothing"
        walk.warn(
            Code.NO_EFFECT,
            node,
            message,
            f"write `{written}`, as a statement",
            "Assignment",
            fix if line == walk.source_of(node) and isinstance(target, tree.Name | tree.Member | tree.Index) else None,
        )


@reads(tree.Binary)
def _postfix_step(walk: Walk, node: tree.Binary) -> None:
    after = node.operator_lo + 2
    if walk.text.startswith(("++", "--"), node.operator_lo) and walk.text[after : after + 1].isspace():
        walk.refer(Code.NO_EFFECT, node, "", Topic.POSTFIX_STEP)


@reads(tree.FunctionDecl)
def _missing_result(walk: Walk, node: tree.FunctionDecl) -> None:
    declared = walk.type(node.signature.result) if node.signature.result else types.UNIT
    body = node.body
    while isinstance(body.tail, tree.Block):
        body = body.tail
    if body.tail or types.UNIT in declared.members or declared.loose or declared.kind == "undeclared":
        return
    if not walk.flow.completes(body):
        return
    last = body.statements[-1] if body.statements else None
    message = f"`{node.signature.name.text}` can reach its end without giving its `{declared}`"
    value = last.expr if isinstance(last, tree.ExprStatement) else None
    if value and not walk.type(value).loose and is_subtype(walk.type(value), declared):
        advice = f"the `;` drops the last value: remove the semicolon, or write `return {walk.quote(value, 'value')}`"
        walk.warn(Code.MISSING_RESULT, value, message, advice, "Declaring functions", _unterminating(walk, value, True))
    elif not _ends_in_a_stop(walk, value):
        is_action = declared.kind == "Result" and declared.arguments[0] is types.UNIT
        advice = (
            f"end the body with {'`Ok(())`' if is_action else 'the value'}, with no `;` after it, or with a `return`"
        )
        walk.warn(Code.MISSING_RESULT, tree.Node(body.hi - 1, body.hi), message, advice, "Declaring functions")


def _ends_in_a_stop(walk: Walk, last: tree.Expr | None) -> bool:
    plan = walk.library_call(last) if last else None
    return bool(
        plan and plan.member.name == "assert" and plan.arguments and walk.source_of(plan.arguments[0][0]) == "false"
    )


@reads(tree.Let)
def _bound_nothing(walk: Walk, node: tree.Let) -> None:
    value = node.value
    if isinstance(value, tree.Block) and not value.statements and not value.tail:
        wanted = walk.type(node.annotation) if node.annotation else types.UNIT
        literal = {"Map": "map {}", "Set": "set {}", "Array": "[]"}.get(wanted.kind)
        fix = edit(f"write `{literal}`", value.lo, value.hi, literal) if literal else None
        advice = f"write `{literal}`" if literal else "an empty Map is written `let mut m: Map<string, int> = map {}`"
        walk.warn(
            Code.UNIT_AS_A_VALUE,
            value,
            "`{}` is an empty block, whose value is `()`",
            advice,
            "Map and set literals",
            fix,
        )
    elif isinstance(node.pattern, tree.NamePattern) and not node.annotation:
        used_for_its_value(walk, value)


def used_for_its_value(walk: Walk, node: tree.Expr) -> None:
    plan = walk.library_call(node)
    if plan and plan.member.mutates and walk.type(node) is types.UNIT:
        name = plan.member.name
        copying = next((other for other, in_place in _IN_PLACE.items() if in_place == name), None)
        advice = (
            f"`{copying}` gives a new Array" if copying else "call it as a statement, then use the collection itself"
        )
        walk.warn(
            Code.UNIT_AS_A_VALUE,
            node,
            f"`{name}` changes its receiver in place, and gives `()`",
            advice,
            plan.member.table.name,
        )
