"""Values that are worked out and then dropped, and a `()` that is kept as if it were a value."""

import re

from topaz.compiler.checker import types
from topaz.compiler.checker.facts import Arguments, LibraryCall
from topaz.compiler.lints.shapes import is_repeatable
from topaz.compiler.lints.steps import is_step, warn_of_step
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Code, Edit, Fix

_IN_PLACE = {"Array.sorted": "Array.sort", "Array.sortedBy": "Array.sortBy", "Array.filter": "Array.retain"}
_PURE_TABLES = ("Array", "string", "int", "Math", "Set", "Map", "Date", "Decimal", "BigInt")
_INERT = (
    tree.Name
    | tree.Literal
    | tree.Unary
    | tree.Member
    | tree.Index
    | tree.Interpolation
    | tree.Update
    | tree.Lambda
    | tree.RecordLiteral
    | tree.ArrayLiteral
)
_FLOOR_ASSIGNMENT = re.compile(r" *(//=)(?!=)")
_EMPTY = {"Map": "map {}", "Set": "set {}", "Array": "[]"}
_ERRORS = "Error handling with Result"


@reads(tree.Block)
def _statements(walk: Walk, node: tree.Block) -> None:
    for statement in node.statements:
        if isinstance(statement, tree.ExprStatement):
            _dropped(walk, statement.expr, is_last=statement is node.statements[-1] and not node.tail)


@reads(tree.While, tree.Loop, tree.Using)
def _body(walk: Walk, node: tree.While | tree.Loop | tree.Using) -> None:
    _dropped(walk, node.body)


@reads(tree.ExprStatement)
def _top_level(walk: Walk, node: tree.ExprStatement) -> None:
    if node in walk.parents:
        return
    value = node.expr
    is_uncalled = isinstance(value, tree.Name) and walk.kind(value) == "function"
    is_action = is_step(value) or (isinstance(value, tree.For) and isinstance(value.body.tail, tree.Call))
    if node is not walk.module.program.items[-1] or is_action or is_uncalled:
        _dropped(walk, value)
    elif walk.kind(value) == "Result" and walk.is_entry:
        _final_result(walk, value)


def _final_result(walk: Walk, value: tree.Expr) -> None:
    """The last item is the program's final value, which is looked at only if the program is run for that value."""
    is_action = walk.type(value).arguments[0] is types.UNIT
    if walk.member_called(value).startswith("Test.") or not (is_action or walk.state(prints)):
        return
    handling = Fix(
        "print the error",
        (Edit(value.lo, value.lo, "if let Err(error) = "), Edit(value.hi, value.hi, ' { print("error: {error}") }')),
    )
    message = "this Result is only the program's final value: after an `Err` the run still succeeds"
    advice = f'look at it: `if let Err(error) = {walk.quote(value, "...")} {{ print("error: {{error}}") }}`'
    is_plain = isinstance(value, tree.Call | tree.Name)
    walk.warn(Code.DISCARDED_RESULT, value, message, advice, _ERRORS, suggestion=handling if is_plain else None)


def prints(walk: Walk) -> bool:
    """Whether the program is run for its output."""
    return any(member.name == "print" for member in walk.facts.built_ins.values())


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
    plan, name = walk.library_call(node), walk.member_called(node)
    if isinstance(node, tree.Unary) and is_step(node):
        warn_of_step(walk, node, is_statement=not isinstance(walk.parents[node], tree.Arm))
    elif is_inert(walk, node):
        _without_effect(walk, node, is_last)
    elif walk.type(node).kind == "Result" and not (plan and plan.member.mutates) and not name.startswith("Test."):
        call = walk.quote(node, "...")
        advice = (
            f"pass the error on with `?`, handle it with `match` or `if let Err(error) = {call} {{ ... }}`, "
            f"or drop it on purpose with `let _ = {call}`"
        )
        message = "this Result is dropped, so an error would go unnoticed"
        walk.warn(Code.DISCARDED_RESULT, node, message, advice, _ERRORS)
    elif plan and plan.member.table.name in _PURE_TABLES and not plan.member.mutates:
        _new_value(walk, node, plan)


def _new_value(walk: Walk, node: tree.Expr, plan: LibraryCall) -> None:
    in_place = _IN_PLACE.get(plan.member.qualified_name)
    if plan.member.calls_back and not in_place and not _only_gives_values(plan.arguments[-1:]):
        return  # `map` may be there for what its function does
    receiver, keeper = plan.receiver, "let result"
    if receiver and walk.type(node) is walk.type(receiver) and is_repeatable(receiver):
        keeper = walk.quote(receiver, keeper)
    advice = f"keep the result, as in `{keeper} = {walk.quote(node, '...')}`"
    if in_place:
        advice += f", or change it in place with `{in_place.removeprefix('Array.')}`"
    message = f"`{plan.member.name}` gives a new value and changes nothing, and that value is dropped"
    walk.warn(Code.NO_EFFECT, node, message, advice)


def _only_gives_values(callbacks: Arguments) -> bool:
    effects = tree.Call | tree.Pipe | tree.Assign
    return all(
        isinstance(callback, tree.Lambda) and not any(isinstance(part, effects) for part in descendants(callback))
        for callback, _ in callbacks
    )


def is_inert(walk: Walk, node: tree.Expr) -> bool:
    """Whether it can be there only for its value."""
    if isinstance(node, tree.Binary):
        return node.operator not in ("&&", "||", "??") and not walk.text.startswith(("++", "--"), node.operator_lo)
    if isinstance(node, tree.Paren):
        return is_inert(walk, node.inner)
    if isinstance(node, tree.ArrayLiteral) and not all(
        isinstance(part, tree.Literal | tree.Name) for part in node.elements
    ):
        return False
    return walk.member_called(node) in ("Ok", "Err", "Some") or (
        isinstance(node, _INERT) and not walk.type(node).has_error
    )


def _without_effect(walk: Walk, node: tree.Expr, is_last: bool) -> None:
    if slashes := _FLOOR_ASSIGNMENT.match(walk.text, node.hi):
        message = "`//` begins a comment, so nothing is divided"
        advice = "write `/=`, which on ints gives an int; it rounds toward zero, not down"
        division = edit("divide with `/=`", *slashes.span(1), "/=")
        span = tree.Node(*slashes.span(1))
        walk.warn(Code.DIVISION_AS_COMMENT, span, message, advice, "Arithmetic", suggestion=division)
        return
    shown, guess = walk.quote(node, "value"), without_semicolon(walk, node) if is_last else None
    if walk.kind(node) == "function" and not isinstance(node, tree.Lambda):
        advice = f"to call it, write `{shown}()`"
        guess = guess if walk.type(node).fixed_parameters else edit("call it", node.hi, node.hi, "()")
    elif isinstance(node, tree.Binary) and node.operator == "==" and not is_last:
        advice = f"`==` compares; to assign, write `=`, and to leave early, `return {shown}`"
    elif isinstance(node, tree.Update) and not is_last:
        old = walk.quote(node.spread or node.base, "old")
        advice = f"an update gives a changed copy: assign it, as in `{old} = {walk.quote(node, '...')}`"
    elif walk.text.startswith('"""', node.lo) and not is_last:
        advice = "there are no docstrings: write a `//` comment above the function"
    elif walk.text[node.lo] in "+-":
        advice = "a line that begins with `+` or `-` is a new statement: end the line above with the operator instead"
    elif is_last:
        advice = (
            f"the `;` after it drops the value: remove the semicolon to make it the result, or write `return {shown}`"
        )
    else:
        advice = (
            f"only a block's last expression is its value: write `return {shown}` to leave early, or bind it with `let`"
        )
    message = "this value is dropped, so the statement has no effect"
    walk.warn(Code.NO_EFFECT, node, message, advice, "Blocks as values", suggestion=guess)


def without_semicolon(walk: Walk, node: tree.Expr) -> Fix | None:
    return edit("remove the `;`", node.hi, node.hi + 1, "") if walk.text.startswith(";", node.hi) else None


@reads(tree.Let)
def _unread_result(walk: Walk, node: tree.Let) -> None:
    name = node.pattern.name if isinstance(node.pattern, tree.NamePattern) else None
    binding = walk.facts.definitions.get(name) if name and isinstance(node.value, tree.Call) else None
    if binding is None or binding.type.kind != "Result" or binding in walk.uses or node.exported:
        return
    is_built = walk.member_called(node.value) in ("Ok", "Err")
    if not is_built and not binding.name.text.startswith("_") and (binding.item is None or walk.state(prints)):
        message = f"nothing looks at the Result in `{binding.name.text}`, so an error would go unnoticed"
        advice = (
            f"handle it with `if let Err(error) = {binding.name.text} {{ ... }}`, or drop it on purpose with `let _`"
        )
        walk.warn(Code.DISCARDED_RESULT, binding.name, message, advice, _ERRORS)


@reads(tree.Let)
def _bound_nothing(walk: Walk, node: tree.Let) -> None:
    value = node.value
    if isinstance(value, tree.Block) and not value.statements and not value.tail:
        literal = _EMPTY.get(walk.type(node.annotation).kind) if node.annotation else None
        is_bare = not walk.source_of(value)[1:-1].strip()
        fix = edit(f"write `{literal}`", value.lo, value.hi, literal) if literal and is_bare else None
        declared = f"let mut {walk.quote(node.pattern, 'name')}: Map<string, int> = map {{}}"
        advice = f"write `{literal}`" if literal else f"an empty Map needs its types, as in `{declared}`"
        message = "`{}` is an empty block, whose value is `()`"
        walk.warn(Code.UNIT_AS_A_VALUE, value, message, advice, "Map and set literals", fix=fix)
    elif isinstance(node.pattern, tree.NamePattern) and not node.annotation:
        used_for_its_value(walk, value)


def used_for_its_value(walk: Walk, node: tree.Expr) -> None:
    plan = walk.library_call(node)
    if plan and plan.receiver and plan.member.mutates and walk.type(node) is types.UNIT:
        name, receiver = plan.member.name, walk.quote(plan.receiver, "the collection")
        copying = next((other for other, in_place in _IN_PLACE.items() if in_place == plan.member.qualified_name), None)
        if copying:
            advice = f"`{copying.removeprefix('Array.')}` gives a new Array"
        elif is_repeatable(plan.receiver):
            advice = f"call it as a statement, then use `{receiver}` itself"
        else:
            advice = f"bind the collection with `let mut`, call `{name}` on that as a statement, then use that name"
        message = f"`{name}` changes its receiver in place, and gives `()`"
        walk.warn(Code.UNIT_AS_A_VALUE, node, message, advice, plan.member.table.name)
