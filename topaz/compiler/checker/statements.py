"""Bindings, assignments and the other plain statements."""

from topaz.compiler.checker import library_types, types
from topaz.compiler.checker.annotations import resolve_type
from topaz.compiler.checker.constants import check_folding
from topaz.compiler.checker.context import REPORT, Context, checks
from topaz.compiler.checker.control import check_for
from topaz.compiler.checker.exhaustiveness import missing_cases
from topaz.compiler.checker.names import immutable_root, look_up, namespace_of, report_immutable
from topaz.compiler.checker.operators import arithmetic
from topaz.compiler.checker.patterns import bind_pattern, note_undeclared_test
from topaz.compiler.checker.relations import surely_conforms
from topaz.compiler.checker.symbols import Binding, BindingKind, Namespace
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import UNIT, UNKNOWN, Function, Type
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import without_parens
from topaz.diagnostics import Code


@checks(tree.ExprStatement)
def _expression(cx: Context, node: tree.ExprStatement) -> None:
    if isinstance(node.expr, tree.For):
        cx.facts.types[node.expr] = check_for(cx, node.expr, "statement")
    else:
        cx.infer(node.expr)


def _annotated(cx: Context, value: tree.Expr, annotation: tree.TypeExpr, is_tested: bool) -> Type:
    """The language tests every immutable `let x: T` at run time, so a block with no tail cannot slip through one."""
    declared = resolve_type(cx, annotation)
    found = cx.fit(value, declared)
    if is_tested and found is UNIT and not surely_conforms(UNIT, declared):
        cx.facts.guards[value] = declared
    else:
        cx.guard(value, found, declared)
    return declared


def _aliased_function(cx: Context, value: tree.Expr) -> Function | None:
    while isinstance(value, tree.Paren) or (isinstance(value, tree.Block) and value.tail and not value.statements):
        value = value.inner if isinstance(value, tree.Paren) else value.tail or value
    if not isinstance(value, tree.Name):
        return None
    if member := cx.facts.built_ins.get(value):
        return None if member.type_parameters else library_types.function_of(member)
    binding = cx.facts.names.get(value)
    return binding.function if binding and binding.kind != "mut" else None


def _may_fail(cx: Context, pattern: tree.Pattern, subject: Type) -> bool:
    """The fields of a type parameter may be taken on trust, as they may be read."""
    if subject.is_rigid and isinstance(pattern, tree.RecordPattern):
        return any(_may_fail(cx, field.pattern, cx.facts.types[field.pattern]) for field in pattern.fields)
    return not subject.loose and missing_cases(cx, [pattern], subject) != []


@checks(tree.Let)
def _let(cx: Context, node: tree.Let) -> None:
    if node.annotation:
        found = _annotated(cx, node.value, node.annotation, not node.mutable)
        if not node.mutable:
            # Only the outside is sure to be tested: `Ok(1)` conforms to a `Result<int, Oops>`.
            note_undeclared_test(cx, node, [found])
    else:
        found = types.widen(cx.infer(node.value, None, REPORT))
    kind: BindingKind = "mut" if node.mutable else "let"
    pattern = node.pattern
    if isinstance(pattern, tree.NamePattern):
        cx.facts.types[pattern] = found
        binding = cx.declare(pattern.name, kind, found, node)
        binding.function = None if node.annotation else _aliased_function(cx, node.value)
    elif bind_pattern(cx, pattern, found, kind, node) and _may_fail(cx, pattern, found):
        message = f"this pattern may fail to match a `{found}`, and `let` has no other way to go"
        advice = f"use `if let {cx.quote(pattern, '...')} = {cx.quote(node.value, '...')} {{ ... }}` or `match`"
        cx.report(Code.REFUTABLE_LET_PATTERN, pattern, message, Topic.REFUTABLE_LET, help=advice, found=found)


def check_const(cx: Context, node: tree.Const) -> None:
    found = _annotated(cx, node.value, node.annotation, False) if node.annotation else cx.infer(node.value)
    check_folding(cx, node.value)
    cx.declare(node.name, "const", found, node)


@checks(tree.Const)
def _const(cx: Context, node: tree.Const) -> None:
    if cx.scope is not cx.top:
        check_const(cx, node)


@checks(tree.Using)
def _using(cx: Context, node: tree.Using) -> None:
    cx.require(node.value, types.FILE, Topic.USING_VALUE)
    outer = cx.open_scope(node)
    cx.declare(node.name, "using", types.FILE, node)
    cx.infer(node.body)
    cx.scope = outer


def _path(target: tree.Expr) -> list[tree.Expr]:
    """The target and each receiver within it, down to its root."""
    steps = [target]
    while isinstance(last := without_parens(steps[-1]), tree.Member | tree.Index):
        steps.append(without_parens(last.receiver if isinstance(last, tree.Member) else last.array))
    return steps


def _assigns_to_import(cx: Context, target: tree.Expr) -> bool:
    found = look_up(cx, target) if isinstance(target, tree.Name) else None
    is_selected = isinstance(found, Binding) and found.module is not cx.module
    if is_selected or (isinstance(target, tree.Member) and namespace_of(cx, target)):
        name = cx.module.source.text[target.lo : target.hi]
        advice = "export a function from that module that changes its own `let mut`"
        cx.report(Code.ASSIGNMENT_TO_IMPORT, target, f"cannot assign to `{name}`: it is imported", help=advice)
        return True
    return False


def _target_type(cx: Context, node: tree.Assign) -> Type:
    if _assigns_to_import(cx, node.target):
        return types.ERROR
    before = len(cx.session.problems)
    if optional := [step for step in _path(node.target) if isinstance(step, tree.Member) and step.optional]:
        cx.infer(optional[-1])
        message = "cannot assign through `?.`"
        holder = cx.quote(optional[-1].receiver, "...")
        advice = f"unwrap the value with `if let Some(present) = {holder}`, build the changed one, and assign that"
        return cx.report(Code.TYPE_MISMATCH, node.target, message, Topic.ASSIGNED_THROUGH_OPTIONAL, help=advice)
    found = cx.infer(node.target)
    root = immutable_root(cx, node.target)
    if root is None or len(cx.session.problems) > before:
        return found
    binding = look_up(cx, root)
    if isinstance(binding, Namespace) or (binding and (binding.reached or binding.kind == "function")):
        report_immutable(cx, root, "assign to" if root is node.target else "assign through", Topic.IMMUTABLE_ASSIGNED)
        # A constant has its literal's type, which any other value would then be reported for not fitting.
        return types.widen(found)
    message = f"cannot assign to `{root.text}`: it is not declared with `let mut`"
    cx.facts.faults[node] = (Code.IMMUTABLE_ASSIGNMENT, message)
    return found


@checks(tree.Assign)
def _assign(cx: Context, node: tree.Assign) -> None:
    cx.facts.assignments[node] = None
    target = _target_type(cx, node)
    root = _path(node.target)[-1]
    if isinstance(root, tree.Name) and root not in cx.facts.names and not cx.facts.types.get(root, UNKNOWN).is_unknown:
        target = cx.report(Code.IMMUTABLE_ASSIGNMENT, root, f"cannot assign to `{root.text}`: it is built in")
    if node.operator == "??=" and not (target.loose or target.kind == "Option" or types.without_null(target)):
        message = f"`??=` needs a target that is an Option or a union with `null`, found `{target}`"
        target = cx.report(Code.TYPE_MISMATCH, node.target, message, Topic.NOT_OPTIONAL, found=target)
    if node.operator in ("=", "??="):
        stored: tree.Node = node.value
        found = cx.check(node.value, target)
    else:
        stored, wanted = node, types.widen(target)
        found = cx.compare(node, arithmetic(cx, node, node.operator[:-1], target, cx.infer(node.value)), wanted)
        cx.guard(node, found, wanted)
    binding = cx.facts.names.get(root)
    if binding and not binding.reached:
        cx.late_assignments.append((stored, found, node.target))


def guard_late_assignments(cx: Context) -> None:
    """An assignment to a `let` further down was checked against Unknown, but other code relies on the real type."""
    for stored, found, target in cx.late_assignments:
        *steps, root = _path(target)
        wanted = cx.facts.names[root].type
        for step in reversed(steps):
            if isinstance(step, tree.Index) and wanted.kind == "Array":
                wanted = wanted.arguments[0]
            elif isinstance(step, tree.Member) and wanted.kind == "structural":
                wanted = wanted.fields.get(step.name.text, UNKNOWN)
            else:
                wanted = UNKNOWN
        cx.guard(stored, found, wanted, compared=False)
