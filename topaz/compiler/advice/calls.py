"""Calls with the wrong arguments, and lambdas with the wrong parameters."""

from topaz.compiler.advice import forms
from topaz.compiler.advice.lambdas import by_key
from topaz.compiler.advice.printing import as_print
from topaz.compiler.advice.site import Advice, Site, advises, called_member, positional
from topaz.compiler.advice.tables.rows import Table, fix, table, tip
from topaz.compiler.checker.facts import FunctionCall, LibraryCall, MethodCall
from topaz.compiler.checker.library_types import function_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import Function
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Edit, Fix, Label

# Real members, called with the arguments that their namesakes take elsewhere.
MISCALLED: dict[str, Table] = {
    "Array": table(
        "Array",
        fix("sort", "f: fn1", "to sort by a key write `$r.sortBy($f)`", "Sorting"),
        fix("sorted", "f: fn1", "to sort by a key write `$r.sortedBy($f)`", "Sorting"),
        fix("slice", "start: =-1", "write `$r.slice($r.length - 1, $r.length)`: positions never count from the end"),
        fix("slice", "start: natural", "both ends are needed: `$r.slice($start, $r.length)`"),
        tip(
            "slice",
            "start: int",
            "give both ends; positions never count from the end: `$r.slice($r.length - 2, $r.length)`",
        ),
        fix("slice", "", "copy it with a spread: `[...$r]`"),
        fix("pop", "i: natural", "remove by position with `$r.removeAt($i)`, which gives an Option"),
        tip("join", "", 'give the separator: `$r.join("")` or `$r.join(", ")`'),
        tip("reduce", "f: fn2", "the starting value comes first: `$r.reduce(0, $f)`"),
        tip("push", "a: any, b: any", "`push` takes one element: call it once for each"),
        fix("get", "i: int, fallback: T", "write `$r.get($i) ?? $fallback`"),
    ),
    "string": table(
        "string",
        fix("slice", "start: natural", "both ends are needed: `$r.slice($start, $r.scalars().length)`"),
        tip("split", "", 'give the separator: `$r.split(" ").filter(word => word != "")`'),
        tip("split", "sep: string, limit: int", "there is no limit: cut at `$r.indexOf($sep)` with `slice`"),
        tip("indexOf", "part: string, start: int", "there is no starting position: search in a `slice`"),
        fix("codePointAt", "", "write `$r.codePointAt(0)`, which gives an Option"),
    ),
    "Map": table(
        "Map",
        fix("get", "key: T, fallback: V", "to read with a default write `$r.getOr($key, $fallback)`"),
        tip("update", "key: T, f: fn1", "give the value for a new key too: `$r.update($key, 1, $f)`"),
        tip("update", "other: Map", "write `for { key, value } in $other.entries { $r.insert(key, value) }`"),
    ),
    "BigInt": table("BigInt", fix("toString", "", "write `$r.toString(10)`")),
    "": table(
        "Free functions",
        tip("input", "prompt: any", "`input()` shows no prompt, and gives the whole input: split it into lines"),
        fix("toInt", "text: string, radix: int", "write `toIntRadix($text, $radix)`"),
        tip("reduce", "a: any, b: any", "the starting value comes second: `reduce(xs, 0, (sum, x) => sum + x)`"),
        fix("Ok", "", "the unit value has to be written: `Ok(())`", "Error handling with Result"),
    ),
    "JSON": table("JSON", tip("stringify", "value: any, a: any, b: any", "there is no indentation option")),
    "Math": table(
        "Math", tip("round", "x: float, places: int", "write `Math.round($x * 100.0) / 100.0`", "fixed decimals")
    ),
}


def callee_of(site: Site, call: tree.Call) -> Function | None:
    plan = site.facts.calls.get(call)
    if isinstance(plan, LibraryCall):
        return function_of(plan.member)
    return plan.function if isinstance(plan, FunctionCall | MethodCall) else None


def with_signature(advice: Advice, function: Function) -> Advice:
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
    rows, arguments = forms.forms_in(MISCALLED.get(member.table.name, {}), member.name), positional(call)
    if forms.matching(site, rows, call, arguments, receiver):
        return forms.advice_from(site, rows, call, arguments, access and access.receiver, receiver)
    if member.name in ("sort", "sorted", "sortBy", "sortedBy"):
        return by_key(site, call)
    if member.qualified_name in ("Math.max", "Math.min"):
        text = "it takes two floats; for an Array, fold it with `reduce`, using `atLeast` or `atMost` for ints"
        return Advice(text, "Sum, minimum and maximum")
    if (
        member.name == "push"
        and access
        and len(call.arguments) == 1
        and isinstance(spread := call.arguments[0], tree.Spread)
    ):
        text = "write `for each in $other { $items.push(each) }`"
        return site.rewrite(call if site.is_statement(call) else None, text, other=spread.value, items=access.receiver)
    return None


@advises(Topic.LAMBDA_PARAMETERS)
def _lambda_parameters(site: Site) -> Advice | None:
    node, call = site.node, site.parent(site.node)
    assert isinstance(node, tree.Lambda)
    if not isinstance(call, tree.Call):
        return None
    name, function = called_member(call) or site.text(call.callee), callee_of(site, call)
    advice = Advice("")
    if called_member(call) in ("sortBy", "sortedBy") and len(node.parameters) == 2:
        advice = by_key(site, call)
    elif name in ("map", "filter", "reduce") and len(node.parameters) > len(site.wanted.fixed_parameters):
        advice = Advice("a callback gets no index: use `[for i in 0..<xs.length => xs[i]]`; a record is one parameter")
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
    return Advice(text, "Array.reduce" if name == "reduce" else "Free functions", fix)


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
    if not isinstance(shift, tree.Binary) or site.kind(site.node) != "int":
        return None
    text = "there are no bit operators: for a non-negative int, a shift is `$n / 2 ** $k`"
    return site.tip(text, "Bit operations", n=shift.left, k=shift.right)


@advises(Topic.STRAY_PLACEHOLDER)
def _placeholder(site: Site) -> Advice | None:
    return Advice("a lambda names its parameter: `x => x * 2`", "Lambdas")
