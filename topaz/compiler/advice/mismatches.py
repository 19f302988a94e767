"""A value of one type where another was wanted."""

from topaz.compiler.advice import forms, numbers
from topaz.compiler.advice.calls import callee_of, sorting, swapped_reduce, with_signature
from topaz.compiler.advice.collections import as_slice
from topaz.compiler.advice.echoes import is_math_on_ints
from topaz.compiler.advice.expectations import is_wrapped
from topaz.compiler.advice.forms import Use
from topaz.compiler.advice.lambdas import as_ordering
from topaz.compiler.advice.near_values import as_a_value, of_unit, one_step_away
from topaz.compiler.advice.printing import as_plain_string
from topaz.compiler.advice.results import payload_of, shown_unwrapped, swallowed_by_fallback, unwrapping
from topaz.compiler.advice.site import Advice, Site, advises, called_member, fits, insertion, kind_of, positional
from topaz.compiler.checker import types
from topaz.compiler.checker.facts import LibraryCall
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.syntax import tree
from topaz.diagnostics import Edit, Fix

_CONVERTING = "Converting between types"
_PARSE_AS = "name the type when parsing: `JSON.parseAs<T>(text)` gives a Result of a `T`, such as `Array<Row>`"

# By what was found and what was wanted. Each says whether its first snippet is certainly what was meant.
_CONVERSIONS = {
    ("string", "int"): (False, "parse it with `toInt($value) ?? 0`; a character's code is `$value.codePointAt(0)`", ""),
    ("string", "float"): (False, "parse it with `Math.parseFloat($value)`, which gives a Result", ""),
    ("int", "string"): (False, 'interpolate it: `"{$value}"`', ""),
    ("float", "string"): (False, 'interpolate it: `"{$value}"`', ""),
    ("bool", "string"): (False, 'interpolate it: `"{$value}"`', ""),
    ("bool", "int"): (False, "write `if $value { 1 } else { 0 }`", ""),
    ("int", "bool"): (False, "there is no truthiness: write `$value != 0`", ""),
    ("int", "BigInt"): (True, "write `BigInt.fromInt($value)`", "BigInt"),
    ("int", "Decimal"): (True, "write `Decimal.fromInt($value)`", "Decimal"),
    ("float", "Decimal"): (False, 'write `Decimal.parse("{$value}")`, which gives an Option', "Decimal"),
    ("string", "Bytes"): (True, "write `Bytes.encodeUtf8($value)`", "Bytes"),
    ("Bytes", "string"): (False, "write `$value.toHex()`, or `$value.decodeUtf8()`, which gives a Result", "Bytes"),
    ("string", "Array"): (False, "its characters are `$value.scalars()`", "string"),
    ("Array", "string"): (False, 'join it: `$value.join("")`', "Array"),
    ("range", "Array"): (True, "a range is no Array: write `[for i in $value => i]`", "Ranges"),
    ("Set", "Array"): (True, "write `$value.toArray()`", "Set"),
    ("Array", "Set"): (True, "write `Set.of(...$value)`", "Set"),
    ("Map", "Array"): (False, "write `$value.entries`, `$value.keys` or `$value.values`", "Map"),
    ("Regex", "string"): (
        False,
        "call the Regex's own method: `$value.split(text)` or `$value.replaceAll(text, new)`",
        "Regex",
    ),
    ("Match", "string"): (True, "write `$value.text`", "Capture groups"),
    ("JSONValue", "string"): (False, "write `$value.asString()`, which gives an Option", "JSONValue"),
    ("JSONValue", "int"): (False, "write `$value.asInt()`, which gives an Option", "JSONValue"),
    ("JSONValue", "record"): (False, "decode it: `JSON.decode<Name>($value)` gives a Result", "JSON"),
    ("JSONValue", "bool"): (False, "write `$value.asBool()`, which gives an Option", "JSONValue"),
    ("JSONValue", "float"): (False, 'write `Math.parseFloat($value.numberText() ?? "")`, a Result', "JSONValue"),
    **{("JSONValue", kind): (False, _PARSE_AS, "JSON") for kind in ("Array", "Map", "structural", "enum")},
    ("Option", "Result"): (False, 'give the absence an error: `$value.okOr("reason")`', "Optional values"),
    ("Result", "Option"): (True, "write `okValue($value)`, or use `match`", "Result"),
    ("null", "Option"): (True, "an absent Option is `None`", "Optional values"),
}
_ACTIONS = ("pop", "remove", "removeAt", "map")
"""Members that give a value and are often called for their effect."""
_TRUTHS = {
    "int": "$value != 0",
    "float": "$value != 0.0",
    "string": '$value != ""',
    "Array": "$value.length > 0",
    "Map": "!$value.isEmpty()",
    "Set": "!$value.isEmpty()",
}
_FALSEHOODS = {kind: test.replace("!=", "==").replace(">", "==").lstrip("!") for kind, test in _TRUTHS.items()}


def truth_of(site: Site, node: tree.Node, negation: tree.Node | None = None) -> Advice | None:
    """For a value that is used as a condition."""
    found = site.type(node)
    if test := (_FALSEHOODS if negation else _TRUTHS).get(kind_of(found)):
        text = f"there is no truthiness, so compare: `{test}`"
        return site.rewrite(negation or node, text, "Comparison and logic", value=node)
    if found.kind == "Option" and kind_of(found.arguments[0]) != "bool":
        text = (
            f"there is no truthiness: write `$value {'==' if negation else '!='} None`, or "
            f"`if let Some(x) = $value {{ ... }}`"
        )
        # Elsewhere 0 and the empty string are false as well.
        may_be_false = kind_of(found.arguments[0]) not in ("record", "structural", "enum")
        advice = site.rewrite(negation or node, text, "Optional values", value=node).doubted(may_be_false)
        return shown_unwrapped(site, advice, node) if isinstance(node, tree.Expr) else advice
    return one_step_away(site, node)


@advises(Topic.PRINT_ARGUMENT)
def _print(site: Site) -> Advice | None:
    if site.found.kind == "function":
        return site.tip('it is a function: call it, and interpolate the result: `print("{$f()}")`', f=site.node)
    if site.found is types.UNIT and (advice := of_unit(site, site.node)):
        return advice
    if site.found.kind == "template":
        return as_plain_string(site, site.node)
    if isinstance(site.node, tree.Expr) and numbers.is_rounded(site, site.node):
        return site.rewrite(site.node, 'write `"{truncate($x)}"`, since a rounded float shows as `3.0`', x=site.node)
    text = 'write `"{$value}"`: `print` takes a string, so interpolate the value'
    advice = site.rewrite(site.node, text, "Interpolation", value=site.node)
    if site.found.kind not in ("Option", "Result"):
        return advice.doubted(site.found.kind in ("Decimal", "BigInt", "Date", "Path"))
    # What the library gives as an Option is a plain value elsewhere. The author's own Option may be meant to show.
    let = site.declaration(site.node)
    origin = let.value if let else site.node
    is_built_in = isinstance(origin, tree.Call) and isinstance(origin.callee, tree.Member)
    if kind_of(payload_of(site.found)) == "string" or is_built_in or site.text(origin).startswith("toInt"):
        whole = site.show('to show it whole, interpolate: `"{$value}"`', value=site.node)
        return unwrapping(site, site.node, site.found).adding(whole)
    return advice.doubted()


@advises(Topic.CONDITION)
def _condition(site: Site) -> Advice | None:
    return truth_of(site, site.node)


@advises(Topic.PIPED_VALUE)
def _piped_value(site: Site) -> Advice | None:
    if site.text(site.node) == "print":
        return site.rewrite(site.node, 'write `(x => print("{x}"))`: `print` takes a string', "Interpolation")
    return Advice("the piped value becomes the first argument; write `_` to put it elsewhere", "The pipe operator")


@advises(Topic.MISMATCH, Topic.INDEX, Topic.RANGE_BOUND, Topic.ITERABLE_ELEMENT, Topic.USING_VALUE)
def _mismatch(site: Site) -> Advice | None:
    parent = site.parent(site.node)
    call = site.parent(parent) if isinstance(parent, tree.FieldValue) else parent
    function = callee_of(site, call) if isinstance(call, tree.Call) else None
    advice = _in_library_call(site, call) if isinstance(call, tree.Call) else None
    for rule in (swallowed_by_fallback, _without_a_value, _wrapping, _converting, _of_a_function, _of_a_declared_type):
        advice = advice or rule(site)
    advice = advice or _of_a_variable(site)
    return with_signature(advice or Advice(""), function) if function and not (advice and advice.fix) else advice


def _in_library_call(site: Site, call: tree.Call) -> Advice | None:
    plan, arguments = site.facts.calls.get(call), positional(call)
    if not isinstance(plan, LibraryCall) or not arguments or site.is_stage(call):
        return None
    name, first = plan.member.qualified_name, arguments[0]
    if is_math_on_ints(site, call):
        advice = numbers.math_on_ints(site, call, plan.member.name, arguments)
        rows = forms.member_forms(types.INT, plan.member.name)
        advice = advice or forms.advice_from(site, rows, Use(call, arguments[1:], types.INT, first))
        return advice and advice.adding("`Math` is for floats, which `toFloat(n)` makes")
    if name in ("Math.min", "Math.max") and any(site.type(argument).has_error for argument in arguments):
        return Advice("`Math` is for floats; for ints use `a.atLeast(b)` and `a.atMost(b)`", "int")
    if name in ("toInt", "toFloat"):
        rows = forms.member_forms(site.type(first), name)
        if (rows and site.kind(first) != "string") or name == "toFloat":
            return forms.advice_from(site, rows, Use(call, [], site.type(first), first))
    if name in ("Array.sortBy", "Array.sortedBy"):
        return sorting(site, call)
    return swapped_reduce(site, call)


def ending_with_semicolon(site: Site, node: tree.Node) -> Fix | None:
    parent = site.parent(node)
    if isinstance(parent, tree.Block):
        return insertion("add `;` after it", node.hi, ";")
    if isinstance(parent, tree.Arm | tree.Lambda):
        return Fix("make it a statement", (Edit(node.lo, node.lo, "{ "), Edit(node.hi, node.hi, "; }")))
    return None


def _without_a_value(site: Site) -> Advice | None:
    node, found, wanted = site.node, site.found, site.wanted
    if isinstance(node, tree.For):
        if wanted is not types.UNIT:
            text = "a `for` that ends a block is its value, an Array: put the result on a line after the loop"
            return Advice(text, "A for at the end of a block")
        text = "a `for` that ends a block is the block's value, an Array: put `;` after its closing brace"
        return Advice(text, "A for at the end of a block", ending_with_semicolon(site, node))
    if found is types.UNIT and site.text(node).startswith("assert(false"):
        text = "`assert(false)` stops the program, but its type is `()`: follow it with a value that is never used"
        return Advice(f"{text}, as in `{{ assert(false); 0 }}`", "Faults")
    if found is types.UNIT and isinstance(node, tree.Call) and (advice := as_a_value(site, node)):
        return advice
    if wanted is types.UNIT and isinstance(site.parent(node), tree.Block | tree.Arm):
        is_action = isinstance(node, tree.Call) and found.kind != "Result" and _is_action(site, node)
        if found.kind == "Result" or isinstance(node, tree.Call | tree.If | tree.Match):
            text = "the last expression is the block's value: put `;` after it to drop it, or declare that result type"
            return Advice(text, "Blocks as values", ending_with_semicolon(site, node) if is_action else None)
        return Advice(f"to give this value, declare the result type: `-> {types.widen(found)}`", "Declaring functions")
    if types.UNIT not in found.members or types.UNIT in wanted.members:
        return None
    last = node
    while isinstance(last, tree.If) and last.otherwise:
        last = last.otherwise
    if isinstance(last, tree.If) or (
        isinstance(last, tree.Match) and last.form == "if let" and _lacks_else(site, last)
    ):
        return Advice(
            "an `if` with no `else` may give `()`: add `else { ... }`, or put the other result after it", "if and else"
        )
    if isinstance(node, tree.If | tree.Match):
        text = "some branch ends with a statement or a `;`, so it gives `()`: end each with a value or a `return`"
        return Advice(text, "Blocks as values")
    if wanted.kind == "Result" and wanted.arguments[0] is types.UNIT and isinstance(site.parent(node), tree.Block):
        fix = insertion("add `Ok(())`", node.hi, f"\n{site.indentation(node)}Ok(())")
        return Advice(
            "end the block with `Ok(())`", "Error handling with Result", fix if isinstance(node, tree.Call) else None
        )
    text = "this gives no value: end the block with the result, or declare the function `-> ()`"
    return of_unit(site, node) or (
        Advice(text, "Blocks as values") if isinstance(site.parent(node), tree.Block) else None
    )


def _is_action(site: Site, call: tree.Call) -> bool:
    return called_member(call) in _ACTIONS or site.survey.helpers.original_name(site.text(call.callee)) is not None


def _lacks_else(site: Site, node: tree.Match) -> bool:
    return node.arms[0].body.hi >= node.hi


def _wrapping(site: Site) -> Advice | None:
    node, found, wanted = site.node, site.found, site.wanted
    if isinstance(node, tree.Assign):
        return None
    if is_wrapped(found) and not is_wrapped(wanted) and found.kind != "null":
        return unwrapping(site, node, found)
    if wanted.kind == "Option" and fits(found, wanted.arguments[0]):
        is_sentinel = isinstance(node, tree.Unary) and site.text(node) == "-1"
        text = "wrap it: `Some($value)`; the absent value is `None`"
        return site.rewrite(None if is_sentinel else node, text, "Optional values", value=node)
    if wanted.kind == "Result":
        is_value, is_error = (fits(found, part) for part in wanted.arguments)
        if is_value or is_error:
            text = "wrap it: `Ok($value)`, or `Err(error)` for a failure" if is_value else "wrap it: `Err($value)`"
            return site.rewrite(None if is_error else node, text, "Error handling with Result", value=node)
    if found is types.NULL and wanted.kind != "Option":
        return Advice(
            f"no type holds `null` unless it says so: use `Option<{wanted}>` with `None`, or `{wanted} | null`",
            "Optional values",
        )
    if found.kind == "Option" and kind_of(wanted) == "nullable":
        return site.tip(
            "an Option and a union with `null` are unrelated: declare an `Option`, or use `match`", "Nullable values"
        )
    return None


def _converting(site: Site) -> Advice | None:
    node, pair = site.node, (kind_of(site.found), kind_of(site.wanted))
    if not isinstance(node, tree.Expr) or site.problem.topic == Topic.ITERABLE_ELEMENT:
        return None
    if pair == ("int", "float"):
        return numbers.as_float(site, node)
    if pair == ("float", "int"):
        return numbers.as_int(site, node)
    if pair == ("range", "int") and isinstance(index := site.parent(node), tree.Index) and isinstance(node, tree.Range):
        return as_slice(site, index, node)
    if pair == ("template", "string"):
        return as_plain_string(site, node)
    if pair == ("structural", "Map") and isinstance(node, tree.RecordLiteral):
        entries = ", ".join(f'"{field.name.text}": {site.text(field.value)}' for field in node.fields)
        text = "write `map $entries`: without `map` and quoted keys, braces make a record"
        return site.rewrite(node, text, "Map and set literals", entries=f"{{ {entries} }}")
    if pair in _CONVERSIONS:
        is_certain, text, section = _CONVERSIONS[pair]
        return site.rewrite(node if is_certain else None, text, section or _CONVERTING, value=node)
    if pair[0] == pair[1] and any(member.kind == "literal" for member in site.wanted.members):
        if site.found.kind == "literal":
            return Advice(f"the values allowed are `{site.wanted}`", "Aliases and literal types")
        return Advice(
            f"a plain `let` widens a literal to `{pair[0]}`: annotate it as `{site.wanted}`",
            "Aliases and literal types",
        )
    if pair[0] == pair[1] and pair[0] in ("Array", "Set", "Map"):
        return Advice(
            "the element types must be identical: annotate the value where it is made, or convert with `map`", "Types"
        )
    if site.found.kind == "union":
        return Advice(
            f"narrow it with a typed pattern: `match value {{ case x: {site.wanted} => ...; case _ => ... }}`",
            "Union types",
        )
    return None


def _of_a_function(site: Site) -> Advice | None:
    node, found, wanted = site.node, site.found, site.wanted
    if found.kind == "function" and not found.fixed_parameters and fits(found.arguments[-1], wanted):
        return one_step_away(site, node)
    if found.kind != "function" or wanted.kind != "function":
        return None
    given, needed = found.arguments[-1], wanted.arguments[-1]
    if site.text(node) == "print":
        return Advice('`print` takes a string: write `x => print("{x}")`, or a `for` loop', "Interpolation")
    body = node.body if isinstance(node, tree.Lambda) else None
    if isinstance(node, tree.Lambda) and needed is types.INT and (advice := as_ordering(site, node)):
        return advice
    if body and needed is types.BOOL and (advice := truth_of(site, body)):
        return advice
    if body and given is types.UNIT:
        return Advice("a lambda's block gives its last expression, unless a `;` follows it", "Lambdas")
    if body and is_wrapped(given) and not is_wrapped(needed):
        return unwrapping(site, body, given)
    return None


def _of_a_declared_type(site: Site) -> Advice | None:
    node, found, wanted = site.node, site.found, site.wanted
    given, needed = nominal_of(found), nominal_of(wanted)
    if needed and needed.kind == "record" and isinstance(node, tree.RecordLiteral):
        text = f"a declared record is built with its name: `{needed.name} {{ field: value }}`"
        return Advice(text, "Records", insertion(f"add `{needed.name}`", node.lo, f"{needed.name} "))
    if needed and needed.kind == "newtype" and fits(found, needed.parts(wanted)[0]):
        return site.rewrite(node, f"wrap it: `{needed.name}($value)`", "Newtypes", value=node)
    if given and given.kind == "newtype" and fits(given.parts(found)[0], wanted):
        return site.rewrite(node, "unwrap it: `$value.value()`", "Newtypes", value=node)
    if needed and needed.kind == "enum":
        return Advice(
            f"write one of its variants, as in `{needed.name}.{next(iter(needed.variants), 'Variant')}`", "Enums"
        )
    if found.kind == wanted.kind == "structural":
        missing, extra = (
            [name for name in a.field_names if name not in b.field_names] for a, b in ((wanted, found), (found, wanted))
        )
        parts = [f"it lacks {quoted(missing)}"] * bool(missing) + [f"it should not have {quoted(extra)}"] * bool(extra)
        return (
            Advice(f"the fields must be exactly the same: {' and '.join(parts)}", "Anonymous records")
            if parts
            else None
        )
    if {kind_of(found), kind_of(wanted)} == {"record", "structural"}:
        return Advice(
            "declared and anonymous records never mix: build it as the wanted kind, field by field", "Records"
        )
    if wanted.kind == "variable" or found.kind in ("variable", "projection"):
        return Advice(
            "nothing is known of a type parameter: use a concrete type, or take a function", "Generic functions"
        )
    return None


def _of_a_variable(site: Site) -> Advice | None:
    assignment = site.parent(site.node)
    let = site.declaration(assignment.target) if isinstance(assignment, tree.Assign) else None
    if let is None:
        return None
    text = "a variable keeps the type that it began with: declare a new one, or annotate this one with a union"
    if site.wanted is types.NULL:
        text = f"declare it as `let mut name: Option<{types.widen(site.found)}> = None`, and assign `Some(value)`"
    return Advice(text, "Inference and annotations", labels=site.label(let.pattern, f"this is `{site.wanted}`"))


@advises(Topic.JUMP_IN_A_VALUE_LOOP)
def _jump(site: Site) -> Advice | None:
    assert isinstance(site.node, tree.Break | tree.Continue)
    loop = site.facts.jumps[site.node]
    if not isinstance(loop, tree.For) or not isinstance(site.parent(loop), tree.Block | tree.Arm):
        return Advice("leave elements out with an `if` clause: `[for x in xs if x > 0 => x]`", "Comprehensions")
    text = "a `for` that ends a block is the block's value: put `;` after its closing brace to make it a statement"
    label = site.label(tree.Node(loop.hi - 1, loop.hi), "add `;` here")
    return Advice(text, "A for at the end of a block", ending_with_semicolon(site, loop), label)


@advises(Topic.RETURN_OUTSIDE_A_FUNCTION)
def _return_at_top(site: Site) -> Advice | None:
    return Advice(
        "put the code in a function and call that on the last line, or use `if` and `else`", "Declaring functions"
    )


@advises(Topic.JUMP_OUTSIDE_A_LOOP)
def _stray_jump(site: Site) -> Advice | None:
    if site.enclosing(site.node, tree.Arm) and not site.enclosing(site.node, tree.Lambda):
        return Advice("an arm never falls through, so it needs no `break`", "Pattern matching")
    return Advice("a lambda cannot leave the loop around it: write a `for` loop", "for loops")
