"""Operands that an operator does not take."""

from topaz.compiler.advice import numbers
from topaz.compiler.advice.expectations import destinations, expected_type, is_shown, is_wrapped
from topaz.compiler.advice.forms import holds_no_collection
from topaz.compiler.advice.mismatches import truth_of
from topaz.compiler.advice.mutation import extending
from topaz.compiler.advice.near_values import one_step_away
from topaz.compiler.advice.printing import with_percent_signs
from topaz.compiler.advice.results import payload_of, shown_unwrapped, unwrapping
from topaz.compiler.advice.site import (
    Advice,
    Site,
    advises,
    called_member,
    fits,
    insertion,
    kind_of,
    replacement,
    sample_of,
)
from topaz.compiler.checker import types
from topaz.compiler.checker.symbols import nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.syntax import tree

_GENERIC = (
    "a type parameter has no operators: use a concrete type, or take a function such as `less: (T, T) -> bool`; "
    "for declared types, `<T: Order>` allows `Order.compare(a, b)`"
)

_BY_OPERANDS = {
    ("-", "string", "string"): (
        "for a character's code write `($a.codePointAt(0) ?? 0)`, and for a digit `toInt($a)`",
        "string",
    ),
    ("%", "float", "float"): ("`%` is for ints; for floats write `$a - $b * Math.floor($a / $b)`", "Arithmetic"),
    ("/", "Decimal", "Decimal"): (
        "write `$a.div($b, 2)`, which takes the number of places and gives a Result",
        "Decimal",
    ),
    ("/", "BigInt", "BigInt"): ("write `$a.div($b)`, which gives a Result", "BigInt"),
    ("%", "BigInt", "BigInt"): ("write `$a.mod($b)`, which gives a Result", "BigInt"),
    ("-", "Date", "Date"): ("dates cannot be subtracted; the manual shows how to number their days", "Date difference"),
    ("+", "Date", "int"): ("write `$a.addDays($b)`", "Date"),
    ("+", "Set", "Set"): ("write `$a.union($b)`", "Set"),
    ("-", "Set", "Set"): ("write `$a.difference($b)`", "Set"),
    ("+", "Bytes", "Bytes"): ("write `Bytes.concat($a, $b)`", "Bytes"),
    ("+", "Map", "Map"): ("write `Map.ofEntries([...$a.entries, ...$b.entries])`", "Map"),
    ("+", "int", "bool"): ("a bool is no number: write `if $b { 1 } else { 0 }`", "Converting between types"),
}


def _sides(node: tree.Node) -> tuple[tree.Expr, str, tree.Expr]:
    if isinstance(node, tree.Assign):
        return node.target, node.operator[:-1], node.value
    assert isinstance(node, tree.Binary)
    return node.left, node.operator, node.right


@advises(Topic.BINARY_OPERANDS)
def _operands(site: Site) -> Advice | None:
    left, operator, right = _sides(site.node)
    kinds = (site.kind(left), site.kind(right))
    if advice := postfix_step(site, site.node):
        return advice
    if operator in ("&&", "||"):
        if operator == "||" and is_wrapped(site.found) and kinds[0] != "Result":
            # `||` also replaces 0 and the empty string, which is the same only if it does so by themselves.
            payload = payload_of(site.found)
            is_same = sample_of(payload) in ("fallback", "[]", site.text(right)) and fits(site.wanted, payload)
            advice = site.tip("a default is written `$a ?? $b`", "Optional values", a=left, b=right)
            mark = site.node.operator_lo if isinstance(site.node, tree.Binary) else 0
            return advice._replace(fix=replacement(tree.Node(mark, mark + 2), "??")).doubted(not is_same)
        if "bool" not in kinds and not isinstance(site.parent(site.node), tree.If | tree.While):
            return _choosing_a_value(site, left, operator, right)
        advice = truth_of(site, right if kinds[0] == "bool" else left)
        # Elsewhere `ready && count` gives the count itself.
        return advice and advice.doubted(is_shown(site, site.node))
    advice = _either_side(site, left, right)
    for rule in (_of_text, _of_arrays, _of_numbers, _listed):
        advice = advice or rule(site, left, operator, right)
    return advice


def _choosing_a_value(site: Site, left: tree.Expr, operator: str, right: tree.Expr) -> Advice:
    """`name || "none"`, and `a.age - b.age || a.id - b.id` in a comparator."""
    falsehood = {"int": "0", "string": '""'}.get(site.kind(left))
    if operator == "||" and falsehood and site.kind(left) == site.kind(right):
        text = f"`||` gives only bools: write `match $a {{ case {falsehood} => $b; case other => other }}`"
        return site.rewrite(site.node, text, "Comparison and logic", a=left, b=right)
    return Advice("`&&` and `||` give only bools: choose a value with `if test { a } else { b }`", "if and else")


def postfix_step(site: Site, node: tree.Node | None) -> Advice | None:
    """`n++` takes the next line as its operand."""
    if not isinstance(node, tree.Binary) or not site.source.text.startswith(("++", "--"), node.operator_lo):
        return None
    step, sign = tree.Node(node.left.hi, node.operator_lo + 2), node.operator
    stands_alone = site.source.line_text(site.line(node)).split("//")[0].strip() == site.text(node.left) + sign * 2
    advice = site.tip(f"write `$n {sign}= 1`", "Assignment", n=node.left)
    message = f"there is no `{sign * 2}`: it is read as two signs, which join this line to the next"
    is_certain = stands_alone and isinstance(node.left, tree.Name | tree.Member | tree.Index)
    return advice._replace(fix=replacement(step, f" {sign}= 1") if is_certain else None, message=message)


@advises(Topic.POSTFIX_STEP)
def _accepted_step(site: Site) -> Advice | None:
    return postfix_step(site, site.node)


def _either_side(site: Site, left: tree.Expr, right: tree.Expr) -> Advice | None:
    for side in (left, right):
        found = site.type(side)
        if advice := one_step_away(site, side):
            return advice
        if nominal_of(found, "newtype"):
            return site.tip("a newtype has none of its base's operators: use `$value.value()`", "Newtypes", value=side)
        if found.kind in ("variable", "projection"):
            return Advice(_GENERIC, "Generic functions")
        if kind_of(found) == "union":
            text = "narrow the union first: `match $value { case n: int => ...; case _ => ... }`"
            return site.tip(text, "Union types", value=side).adding(
                'a mixed array is no tuple: use a record, `{ n: 1, name: "a" }`'
            )
    return None


def _of_text(site: Site, left: tree.Expr, operator: str, right: tree.Expr) -> Advice | None:
    node, kinds = site.node, (site.kind(left), site.kind(right))
    whole = node if isinstance(node, tree.Binary) else None
    if operator == "*" and set(kinds) == {"string", "int"}:
        text, count = (left, right) if kinds[0] == "string" else (right, left)
        return site.rewrite(whole, "repeat it with `repeated($text, $count)`", text=text, count=count)
    if operator == "%" and kinds[0] == "string" and whole:
        is_tuple = isinstance(right, tree.RecordLiteral) and right.fields[0].name.text == "first"
        values = (
            [field.value for field in right.fields] if is_tuple and isinstance(right, tree.RecordLiteral) else [right]
        )
        return with_percent_signs(site, whole, left, values)
    if operator != "+" or "string" not in kinds or kinds[0] == "Array":
        return None
    advice = "`+` joins only two strings, so interpolate"
    if isinstance(node, tree.Assign) and kinds[0] == "string":
        return site.rewrite(right, 'interpolate it: `"{$value}"`', "Interpolation", value=right)
    pieces = [left, right]
    while isinstance(first := pieces[0], tree.Binary) and first.operator == "+" and site.kind(first) == "string":
        pieces[:1] = [first.left, first.right]
    while (
        whole and isinstance(outer := site.parent(whole), tree.Binary) and outer.operator == "+" and outer.left is whole
    ):
        if is_wrapped(site.type(outer.right)) or site.type(outer.right).loose:
            break  # it needs a fix of its own first
        whole = outer
        pieces.append(outer.right)
    is_text = any(isinstance(piece, tree.StringLiteral | tree.Interpolation) for piece in pieces)
    is_text |= kinds[0] == "string" and not isinstance(right, tree.Literal)
    if whole and is_text and (joined := site.interpolated(pieces)):
        return site.rewrite(
            whole, "write `$text`: only two strings can be added, so interpolate", "Interpolation", text=joined
        )
    return site.tip(
        f'{advice}: `"{{$a}}{{$b}}"`; to add numbers, parse the text with `toInt(text) ?? 0`',
        "Interpolation",
        a=left,
        b=right,
    )


def _of_arrays(site: Site, left: tree.Expr, operator: str, right: tree.Expr) -> Advice | None:
    node = site.node
    if site.kind(left) != "Array":
        return None
    if operator == "*" and site.kind(right) == "int":
        only = left.elements[0] if isinstance(left, tree.ArrayLiteral) and len(left.elements) == 1 else None
        if not isinstance(only, tree.Expr) or not isinstance(node, tree.Binary):
            return site.tip(
                "repeat an Array with `[for _ in 0..<$n for x in $items => x]`", "Comprehensions", n=right, items=left
            )
        text = "fill an Array with a comprehension: `[for _ in 0..<$count => $x]`"
        advice = site.rewrite(node, text, "Comprehensions", count=right, x=only)
        return advice.doubted(not holds_no_collection(site.type(only)))
    if operator != "+":
        return None
    spreads = [_spread(site, side) for side in (left, right)]
    if site.kind(right) != "Array":
        return site.tip(
            "add an element with `$items.push($x)`, or build `[...$items, $x]`", "Array", items=left, x=right
        )
    if isinstance(node, tree.Assign):
        return extending(site, node)
    advice = site.rewrite(node, "join arrays with spreads: `[$parts]`", "Array", parts=", ".join(spreads))
    return advice.adding("in general, `[...a, ...b]`")


def _spread(site: Site, node: tree.Expr) -> str:
    if isinstance(node, tree.ArrayLiteral) and node.elements:
        return site.source.text[node.elements[0].lo : node.elements[-1].hi]
    return f"...{site.text(node)}"


def _of_numbers(site: Site, left: tree.Expr, operator: str, right: tree.Expr) -> Advice | None:
    kinds = (site.kind(left), site.kind(right))
    if "int" not in kinds:
        return None
    whole, other = (left, kinds[1]) if kinds[0] == "int" else (right, kinds[0])
    is_target = isinstance(site.node, tree.Assign) and whole is left
    if other in ("BigInt", "Decimal") and not is_target:
        return site.rewrite(whole, f"convert the int: `{other}.fromInt($n)`", other, n=whole)
    if other != "float":
        return None
    fraction = right if whole is left else left
    is_counting = operator in ("+", "-") and is_shown(site, site.node)  # `Math.floor(x) + 1` shows no `.0` elsewhere
    if numbers.is_rounded(site, fraction) and (operator == "%" or is_target or is_counting):
        return numbers.as_int(site, fraction)
    if operator == "%":
        return site.tip("`%` is for ints; for floats write `x - y * Math.floor(x / y)`", "Arithmetic")
    let = site.declaration(left) if is_target or (whole is left and _is_stored_back(site, left)) else None
    if let and isinstance(let.value, tree.IntLiteral) and not let.annotation:
        text = (
            f"`{site.text(left)}` is an int because it starts as one: start it at `{let.value.value}.0`; "
            "`toFloat(n)` converts other ints"
        )
        fix = insertion("make it a float", let.value.hi, ".0")
        advice = Advice(text, numbers.CONVERTING, fix, site.label(let.value, "an int"))
        # Tried on a copy, the suggestion would only raise errors where the int is wanted.
        return advice.doubted()._replace(is_likely=False) if _is_used_as_an_int(site, let) else advice
    if start := _fold_start(site, whole):
        text = f"the starting value sets the type of the fold: write `{start.value}.0`"
        return Advice(text, "Array.reduce", insertion("make it a float", start.hi, ".0"), site.label(start, "an int"))
    if is_target:
        return Advice(
            "the target is an int for good: declare it as a float, with `0.0` or `toFloat(n)`", "float to int"
        )
    return numbers.as_float(site, whole, is_operand=True)


def _is_used_as_an_int(site: Site, let: tree.Let) -> bool:
    for use in destinations(site, let.value):
        user = site.parent(use)
        if isinstance(user, tree.Binary) and user.operator in ("/", "%"):
            other = user.right if use is user.left else user.left
            if site.kind(other) == "int" and (user.operator == "%" or isinstance(other, tree.Literal)):
                return True
        elif isinstance(user, tree.Index | tree.Range) or kind_of(expected_type(site, use)) == "int":
            return True
    return False


def _fold_start(site: Site, operand: tree.Expr) -> tree.IntLiteral | None:
    """The `0` of `reduce(0, (sum, x) => sum + x)`, if the operand is that `sum`."""
    binding, step = site.facts.names.get(operand), site.enclosing(operand, tree.Lambda)
    call = (
        site.parent(step)
        if step and step.parameters and binding and binding.declaration is step.parameters[0]
        else None
    )
    if not isinstance(call, tree.Call) or (called_member(call) or site.text(call.callee)) != "reduce":
        return None
    return next((argument for argument in call.arguments if isinstance(argument, tree.IntLiteral)), None)


def _is_stored_back(site: Site, left: tree.Expr) -> bool:
    """`total = total + x`"""
    assignment = site.parent(site.node)
    return isinstance(assignment, tree.Assign) and site.text(assignment.target) == site.text(left)


def _listed(site: Site, left: tree.Expr, operator: str, right: tree.Expr) -> Advice | None:
    kinds = (site.kind(left), site.kind(right))
    if row := _BY_OPERANDS.get((operator, *kinds)):
        return site.tip(row[0], row[1], a=left, b=right)
    if "string" in kinds and {"int", "float"} & set(kinds):
        return site.tip(
            "parse the text first: `toInt($text) ?? 0`",
            "Converting between types",
            text=left if kinds[0] == "string" else right,
        )
    return (
        Advice("operators cannot be defined for a type: write a function or a method", "Methods")
        if "record" in kinds
        else None
    )


@advises(Topic.UNARY_OPERAND)
def _operand(site: Site) -> Advice | None:
    unary = site.parent(site.node)
    assert isinstance(unary, tree.Unary)
    outer = site.parent(unary)
    if advice := postfix_step(site, outer):
        return advice
    if unary.operator == "!":
        if isinstance(outer, tree.Binary) and outer.operator == "in" and outer.left is unary:
            return site.rewrite(outer, "write `!($x in $items)`", "Precedence", x=unary.operand, items=outer.right)
        return truth_of(site, site.node, unary)
    if site.kind(site.node) == "string" and isinstance(unary, tree.Unary) and unary.operator == "+":
        return site.tip(
            "parse it with `toInt($text)`, which gives an Option", "Converting between types", text=site.node
        )
    if site.kind(site.node) == "string":
        return Advice(
            "only numbers can be negated: sort ascending and then `reverse()`; `toInt(text)` parses", "Sorting"
        )
    return unwrapping(site, site.node, site.found) if is_wrapped(site.found) else None


@advises(Topic.UNRELATED_OPERANDS, Topic.NO_ORDER, Topic.NO_EQUALITY)
def _comparison(site: Site) -> Advice | None:
    node = site.node
    if not isinstance(node, tree.Binary):
        return None
    left, operator, right = _sides(node)
    if isinstance(left, tree.Binary) and left.operator[0] in "<>" and operator[0] in "<>":
        text = f"comparisons do not chain: write `$a {left.operator} $b && $b {operator} $c`"
        return site.rewrite(node, text, "Comparison and logic", a=left.left, b=left.right, c=right)
    if site.problem.topic == Topic.NO_EQUALITY:
        text = "compare `entries`, or `toArray().sorted()`, of each side; for an empty one use `isEmpty()`"
        return (
            Advice(text, "Comparison and logic")
            if site.found.kind in ("Map", "Set")
            else _either_side(site, left, right)
        )
    kinds = {site.kind(left), site.kind(right)}
    if advice := _with_absence(site, node):
        return advice
    if kinds == {"string", "int"}:
        return Advice(
            'parse the text with `toInt(text) ?? 0`, or interpolate the number as `"{n}"`', "Converting between types"
        )
    if kinds == {"string", "enum"}:
        enum = nominal_of(site.found) or nominal_of(site.wanted)
        return (
            Advice(f"compare with a variant, as in `{enum.name}.{next(iter(enum.variants), 'V')}`", "Enums")
            if enum
            else None
        )
    if kinds <= {"structural", "Array"}:
        return Advice(
            "only a declared record orders field by field: declare one, or compare the parts", "multi-key sort"
        )
    return _either_side(site, left, right) or _of_numbers(site, left, operator, right)


def _with_absence(site: Site, node: tree.Binary) -> Advice | None:
    value, other = (
        (node.right, node.left)
        if site.kind(node.right) == "Option" or site.kind(node.left) == "null"
        else (node.left, node.right)
    )
    found, is_equality = site.type(value), node.operator in ("==", "!=")
    if site.kind(other) == "null":
        if found.kind == "Option":
            text = "an absent Option is `None`; take its value with `if let` or `??`"
            return shown_unwrapped(site, site.rewrite(other, text, "Optional values"), value)
        text = (
            "a Result is opened with `match` or `if let`"
            if found.kind == "Result"
            else f"a value of type `{types.widen(found)}` is never `null`: drop the test"
        )
        return Advice(text, "Optional values")
    if found.kind != "Option":
        return None
    test = f"{node.operator} {site.text(other)}" if value is node.left else ""
    if called_member(value) in ("indexOf", "lastIndexOf") and test in ("== -1", "< 0", "!= -1", ">= 0", "> -1"):
        text = f"write `$found {'==' if test in ('== -1', '< 0') else '!='} None`: it gives an Option, never -1"
        return site.rewrite(node, text, "Optional values", found=value).adding("`in` and `contains` test directly")
    let = site.declaration(value)
    if is_equality and site.text(other) == "-1":
        if let and called_member(let.value) in ("indexOf", "lastIndexOf"):
            return unwrapping(site, value, found)
        text = "absence is `None`, never -1: write `if let Some(position) = $value { ... }`"
        return site.tip(text, "Optional values", value=value)
    if is_equality and fits(site.type(other), found.arguments[0]):
        text = "compare with `Some($other)`, or unwrap the Option with `??`"
        return site.rewrite(other, text, "Optional values", other=other)
    return None
