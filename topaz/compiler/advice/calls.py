"""Calls with the wrong arguments, and lambdas with the wrong parameters."""

from topaz.compiler.advice import forms
from topaz.compiler.advice.effects import is_stable
from topaz.compiler.advice.forms import Use
from topaz.compiler.advice.lambdas import only_argument, with_comparator, with_index
from topaz.compiler.advice.near_values import as_a_value
from topaz.compiler.advice.printing import as_print
from topaz.compiler.advice.site import Advice, Site, advises, called_member, positional
from topaz.compiler.advice.snippets import RANGE, level_of
from topaz.compiler.advice.tables import MISCALLED
from topaz.compiler.checker.facts import FunctionCall, LibraryCall, MethodCall
from topaz.compiler.checker.library_types import function_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import Function
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Edit, Fix, Label


def callee_of(site: Site, call: tree.Call) -> Function | None:
    plan = site.facts.calls.get(call)
    if isinstance(plan, LibraryCall):
        return function_of(plan.member)
    return plan.function if isinstance(plan, FunctionCall | MethodCall) else None


def with_signature(advice: Advice, function: Function) -> Advice:
    if advice.fix and advice.fix.needs:
        return advice
    declared, module = function.declaration, function.module
    if declared and module and not module.is_std:
        name = declared.signature.name
        advice = advice._replace(labels=(Label(module.source, name.lo, name.hi, "declared here"),))
    section = advice.section or (function.member.qualified_name if function.member else "")
    return advice.adding(f"the signature is `{function}`")._replace(section=section)


@advises(
    Topic.ARGUMENT_COUNT,
    Topic.UNKNOWN_PARAMETER,
    Topic.PARAMETER_FILLED,
    Topic.ARGUMENT_ORDER,
    Topic.SPREAD_ARGUMENT,
    Code.TYPE_ARGUMENT_ARITY,
)
def _wrong_arguments(site: Site) -> Advice | None:
    function = site.problem.function
    assert function
    call = site.node if isinstance(site.node, tree.Call) else site.enclosing(site.node, tree.Call)
    advice = _miscalled(site, call, function) if call and function.member else None
    if call and function.name == "print" and function.member:
        return as_print(site, call, "print")
    if advice is None and site.problem.topic == Topic.UNKNOWN_PARAMETER and isinstance(site.node, tree.Ident):
        advice = site.did_you_mean(site.node, function.names)
    return with_signature(advice or Advice(""), function)


def _miscalled(site: Site, call: tree.Call, function: Function) -> Advice | None:
    member = function.member
    assert member
    access = call.callee if isinstance(call.callee, tree.Member) and member.role == "method" else None
    receiver = site.type(access.receiver) if access else None
    rows = forms.forms_in(MISCALLED.get(member.table.name, {}), member.name)
    use = Use(call, call.arguments, receiver, access.receiver if access and not access.optional else None)
    if forms.matching(site, rows, use):
        return forms.advice_from(site, rows, use)
    if member.name in ("sort", "sorted", "sortBy", "sortedBy"):
        return sorting(site, call)
    spread = call.arguments[0] if len(call.arguments) == 1 else None
    items = spread.value if isinstance(spread, tree.Spread) else spread
    if member.qualified_name in ("Math.max", "Math.min"):
        if isinstance(items, tree.Expr) and site.kind(items) == "Array":
            rows = forms.member_forms(site.type(items), member.name)
            return forms.advice_from(site, rows, Use(call, [], site.type(items), items))
        return Advice("it takes two floats; for ints use `atLeast` or `atMost`", "Sum, minimum and maximum")
    if member.name == "push" and access and isinstance(spread, tree.Spread) and site.is_statement(call):
        return site.rewrite(
            call, "`push` takes one element: write `pushAll($items, $more)`", items=access.receiver, more=spread.value
        )
    return None


def sorting(site: Site, call: tree.Call) -> Advice:
    is_in_place = called_member(call) in ("sort", "sortBy")
    comparator = only_argument(call)
    is_key = (
        comparator is not None
        and site.kind(comparator) == "function"
        and len(site.type(comparator).fixed_parameters) != 2
    )
    advice = (as_a_value(site, call) if is_in_place else None) or with_comparator(site, call, is_in_place)
    return Advice(advice.help, advice.section) if is_key else advice


@advises(Topic.LAMBDA_PARAMETERS)
def _lambda_parameters(site: Site) -> Advice | None:
    node, call = site.node, site.parent(site.node)
    assert isinstance(node, tree.Lambda)
    if not isinstance(call, tree.Call):
        return None
    name, function = called_member(call) or site.text(call.callee), callee_of(site, call)
    advice = Advice("")
    if called_member(call) in ("sortBy", "sortedBy") and len(node.parameters) == 2:
        advice = sorting(site, call)
    elif name in ("map", "filter", "reduce") and len(node.parameters) > len(site.wanted.fixed_parameters):
        general = "a callback gets no index: use `[for i in 0..<xs.length => xs[i]]`; a record is one parameter"
        advice = with_index(site, call) or Advice(general)
    return with_signature(advice, function) if function else advice


def swapped_reduce(site: Site, call: tree.Call) -> Advice | None:
    arguments, name = positional(call) or [], called_member(call) or site.text(call.callee)
    if len(arguments) < 2 or not isinstance(site.facts.calls.get(call), LibraryCall):
        return None
    if name == "reduce" and site.kind(arguments[-2]) == "function" and site.kind(arguments[-1]) != "function":
        text = "the starting value comes first, then the function: `reduce(initial, (acc, x) => ...)`"
    elif name in ("map", "filter") and site.kind(arguments[0]) == "function" and len(arguments) == 2:
        text = f"the collection comes first: `{name}(xs, f)`, or `xs.{name}(f)`"
    else:
        return None
    first, second = arguments[-2:]
    edits = (Edit(first.lo, first.hi, site.text(second)), Edit(second.lo, second.hi, site.text(first)))
    fix = Fix("swap the arguments", edits) if site.kind(second) != "function" else None
    is_in_any_order = is_stable(site.survey, first) or is_stable(site.survey, second)
    return Advice(text, "Array.reduce" if name == "reduce" else "Free functions", fix).doubted(not is_in_any_order)


@advises(Code.SWAPPED_ARGUMENTS)
def _accepted_swap(site: Site) -> Advice | None:
    assert isinstance(site.node, tree.Call)
    return swapped_reduce(site, site.node)


@advises(Topic.MISSING_FIELDS)
def _missing_fields(site: Site) -> Advice | None:
    text = (
        "give every field that has no default, or start from another value: "
        f"`{site.found.nominal.name} {{ ...old, field: value }}`"
    )
    return Advice(text, "Records")


@advises(Topic.CONSTRUCTOR_ARGUMENTS)
def _constructor_arguments(site: Site) -> Advice | None:
    node = site.node
    is_named = isinstance(node, tree.Call) and positional(node) is None
    return Advice("payloads have no names: give the values in order", "Enums") if is_named else None


@advises(Topic.PIPELINE_STAGE)
def _stage(site: Site) -> Advice | None:
    if site.problem.code is Code.NOT_CALLABLE and isinstance(site.node, tree.Binary):
        pipe = site.parent(site.node)
        assert pipe
        edits = (Edit(pipe.lo, pipe.lo, "("), Edit(site.node.left.hi, site.node.left.hi, ")"))
        return Advice("`|>` binds most loosely: put the pipeline in parentheses", "Precedence", Fix("add them", edits))
    return None


@advises(Topic.COMPOSITION)
def _shift(site: Site) -> Advice | None:
    shift = site.parent(site.node)
    if not isinstance(shift, tree.Binary):
        return None
    # Here `>>` groups to the right, and binds so loosely that `n >> 1 == 0` has a bool on its right.
    while isinstance(outer := site.parent(shift), tree.Binary) and outer.operator == ">>":
        shift = outer
    number, count = shift.left, shift.right
    while isinstance(number, tree.Binary) and level_of(number) > RANGE:
        number = number.right
    while isinstance(count, tree.Binary) and level_of(count) > RANGE:
        count = count.left
    if site.kind(number) != "int":
        return None
    text = "there are no bit operators: to shift right, write `divideDown($n, 2 ** $k)`"
    tip = site.tip(text, "Bit operations", n=number, k=count)
    if site.kind(count) != "int":
        return tip
    if (number, count) == (shift.left, shift.right):
        return site.rewrite(shift, text, n=number, k=count)
    edits = (Edit(number.lo, number.lo, "("), Edit(count.hi, count.hi, ")"))
    return tip._replace(fix=Fix("group the shift", edits))


@advises(Topic.STRAY_PLACEHOLDER)
def _placeholder(site: Site) -> Advice | None:
    return Advice("a lambda names its parameter: `x => x * 2`", "Lambdas")
