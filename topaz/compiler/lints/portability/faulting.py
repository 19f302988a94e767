"""Forms that pass the original's checker, and then fault there or give another result."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any

from topaz.compiler.checker.capabilities import parts_within
from topaz.compiler.checker.facts import MethodCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import UNKNOWN, Type, parts_of
from topaz.compiler.lints.portability.forms import Form, renaming
from topaz.compiler.lints.shapes import as_receiver, is_postfix
from topaz.compiler.lints.timing import function_around
from topaz.compiler.lints.walk import Walk, edit
from topaz.compiler.registry import RuleLists
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants, pattern_names, without_parens
from topaz.diagnostics import Edit, Fix

_RULES: RuleLists[type[tree.Node], Callable[[Walk, Any], Iterator[Form]]] = RuleLists()
_finds = _RULES.register

_ORDERINGS = ("<", "<=", ">", ">=")
_WITHOUT_EQUALITY = ("Map", "Set", "function")


def faulting_forms(walk: Walk) -> Iterator[Form]:
    for node in walk.all_nodes():
        for rule in _RULES.get(type(node), ()):
            yield from rule(walk, node)


@_finds(tree.Parameter)
def _default_none(walk: Walk, node: tree.Parameter) -> Iterator[Form]:
    default = without_parens(node.default) if node.default else None
    if isinstance(default, tree.Name) and default.text == "None" and default not in walk.facts.names:
        found = walk.type(node)
        nullable = f"{node.name.text}: {found.arguments[0] if found.kind == 'Option' else 'T'} | null = null"
        spelling = f"write `{nullable}`, or drop the default and pass `None`"
        yield Form("default-none", default, "in the original a call that uses the default `None` faults", spelling)


@_finds(tree.FunctionDecl, tree.For, tree.Using)
def _reused_name(walk: Walk, node: tree.FunctionDecl | tree.For | tree.Using) -> Iterator[Form]:
    if isinstance(node, tree.FunctionDecl):
        role, taken = "a parameter", [parameter.name for parameter in node.signature.parameters]
    elif isinstance(node, tree.For):
        role, taken = "the loop variable", pattern_names(node.pattern)
    else:
        role, taken = "the resource", [node.name]
    names = {name.text for name in taken}
    for binding in _lets_of(walk, node.body):
        if binding.name.text in names:
            reason = f"in the original a `let` with the name of {role} faults"
            yield Form("reused-name", binding.name, reason, *renaming(walk, binding))


def _lets_of(walk: Walk, block: tree.Block) -> list[Binding]:
    names = [name for let in block.statements if isinstance(let, tree.Let) for name in pattern_names(let.pattern)]
    return [walk.facts.definitions[name] for name in names if name in walk.facts.definitions]


def _captured_names(walk: Walk) -> dict[str, list[tuple[tree.Name, tree.Node]]]:
    """By name and in order, each use of an outer variable by code that may run later, with that code."""
    found: dict[str, list[tuple[tree.Name, tree.Node]]] = {}
    for binding, uses in walk.uses.items():
        home = function_around(walk, binding.name) if binding.module is walk.module else None
        for use in uses:
            closure = function_around(walk, use)
            while closure and closure is not home:
                plan = walk.library_call(walk.parents.get(closure))
                if not (isinstance(closure, tree.Concurrent) or (plan and plan.member.calls_back)):
                    found.setdefault(use.text, []).append((use, closure))
                closure = function_around(walk, closure)
    return {name: sorted(uses, key=lambda pair: pair[0].lo) for name, uses in found.items()}


@_finds(tree.Block)
def _shadowed_capture(walk: Walk, node: tree.Block) -> Iterator[Form]:
    for binding in _lets_of(walk, node):
        captures = walk.state(_captured_names).get(binding.name.text, [])
        start, end = (
            bisect_left(captures, at, key=lambda pair: pair[0].lo) for at in (node.lo, binding.declaration.hi)
        )
        for use, closure in captures[start:end]:
            outer = walk.facts.names[use]
            is_outside = outer.module is not walk.module or not node.lo <= outer.name.lo < node.hi
            if is_outside and closure.lo > node.lo:
                reason = f"in the original the closure above would see this `{use.text}` in place of the outer one"
                yield Form("shadowed-capture", binding.name, reason, *renaming(walk, binding))
                break


@_finds(tree.Let, tree.TypedPattern)
def _untestable_type(walk: Walk, node: tree.Let | tree.TypedPattern) -> Iterator[Form]:
    if isinstance(node, tree.Let):
        annotation, spelling = None if node.mutable else node.annotation, "leave the annotation out, or write `let mut`"
    else:
        annotation, spelling = node.type, "test for the other cases first, and take this one with a bare name"
    for part in descendants(annotation) if annotation else ():
        if what := _why_untestable(walk, part):
            if isinstance(part, tree.NamedType) and part in walk.facts.aliases:
                spelling = f"write the type out: `{walk.type(part)}`"
            yield Form("untestable-type", part, f"the original cannot test a value against {what}", spelling)


def _why_untestable(walk: Walk, part: tree.Node) -> str | None:
    if isinstance(part, tree.LiteralType) and isinstance(part.literal, tree.StringLiteral):
        return "a string type with an escape" if "\\" in part.literal.raw else None
    if not isinstance(part, tree.NamedType):
        return None
    alias, found = walk.facts.aliases.get(part), walk.type(part)
    if alias and alias.module is not walk.module and part.namespace is None:
        return "an alias that is imported by name"
    if untestable := next((inner for inner in parts_of(found) if inner.kind in ("template", "File")), None):
        return f"`{untestable}`" if alias or untestable is found else None
    is_in_a_lambda = isinstance(function_around(walk, part), tree.Lambda)
    return "a type parameter inside a lambda" if found.kind == "variable" and is_in_a_lambda else None


@_finds(tree.Match)
def _literal_on_a_collection(walk: Walk, node: tree.Match) -> Iterator[Form]:
    taken: set[Type] = set()
    for arm in node.arms:
        for pattern in descendants(arm.pattern):
            subject = walk.type(pattern) if isinstance(pattern, tree.LiteralPattern) else UNKNOWN
            for member in subject.members:
                if member.kind in _WITHOUT_EQUALITY and member not in taken:
                    reason = f"in the original a literal pattern faults when it is tried on a `{member}`"
                    yield Form("literal-pattern", pattern, reason, f"take that case first, with `case found: {member}`")
        if isinstance(arm.pattern, tree.TypedPattern) and not arm.guard:
            taken.update(walk.type(arm.pattern.type).members)


@_finds(tree.Binary)
def _comparison(walk: Walk, node: tree.Binary) -> Iterator[Form]:
    if node.operator in _ORDERINGS and walk.kind(node.left) == "Path":
        left, right = (f"{as_receiver(walk, side, 'path')}.toString()" for side in (node.left, node.right))
        fix = Fix("compare their texts", (*_as_text(node.left), *_as_text(node.right)))
        spelling = f"compare their texts: `{left} {node.operator} {right}`"
        yield Form("path-order", node, f"in the original `{node.operator}` on paths faults", spelling, fix)
    elif node.operator in ("==", "!=", "in") and walk.kind(node.right) != "Set":
        sides = [list(parts_within(walk.type(side))) for side in (node.left, node.right)]
        both_hold_records = all(any(part.kind == "structural" for part in parts) for parts in sides)
        if both_hold_records and any(_mixes_records(part) for parts in sides for part in parts):
            reason = "in the original comparing records with different fields faults"
            yield Form(
                "record-equality", node, reason, "declare each as a `record`, or compare their fields in a `match`"
            )


def _as_text(path: tree.Expr) -> list[Edit]:
    if is_postfix(path):
        return [Edit(path.hi, path.hi, ".toString()")]
    return [Edit(path.lo, path.lo, "("), Edit(path.hi, path.hi, ").toString()")]


def _mixes_records(type_: Type) -> bool:
    return len({member.field_names for member in type_.members if member.kind == "structural"}) > 1


@_finds(tree.Pipe)
def _method_as_a_stage(walk: Walk, node: tree.Pipe) -> Iterator[Form]:
    call, stage = walk.facts.expansions[node].body, node.stage
    if (
        isinstance(call, tree.Call)
        and call is not stage
        and isinstance(stage, tree.Call)
        and isinstance(walk.facts.calls.get(call), MethodCall)
    ):
        at = stage.arguments[0].lo if stage.arguments else stage.hi - 1
        fix = edit("write `_` for the piped value", at, at, "_, " if stage.arguments else "_")
        spelling = (
            f"say where the value goes: `{walk.quote(stage.callee, '...')}(_{', ...' if stage.arguments else ''})`"
        )
        yield Form("method-stage", stage, "in the original an `impl` method faults as a pipeline stage", spelling, fix)
