"""Free functions, functions of namespaces and constants from other languages."""

from topaz.compiler.advice import forms, numbers
from topaz.compiler.advice.effects import is_fresh
from topaz.compiler.advice.forms import Use
from topaz.compiler.advice.lambdas import only_argument
from topaz.compiler.advice.listing import signatures_of
from topaz.compiler.advice.printing import as_print, with_percent_signs, with_specification
from topaz.compiler.advice.results import unwrapping
from topaz.compiler.advice.site import Advice, Site, advises, positional
from topaz.compiler.advice.survey import plain
from topaz.compiler.advice.tables import FUNCTIONS, MISCALLED, VALUES
from topaz.compiler.advice.tables.functions import (
    ARRAY_LITERALS,
    FORMAT_PRINTERS,
    LINE_PRINTERS,
    NAMESPACES,
    OTHER_PRINTERS,
    SET_LITERALS,
)
from topaz.compiler.advice.tables.rows import Form
from topaz.compiler.checker import types
from topaz.compiler.checker.symbols import Namespace
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

_AS_AN_ARRAY = {"range": "[for i in $r => i]", "Set": "$r.toArray()", "string": "$r.scalars()", "Map": "$r.keys"}
"""What Python's functions go through, in each kind of collection."""
_ITERATING = ("sum", "max", "min", "any", "all", "sorted", "enumerate", "zip", "reversed")


def dotted(site: Site, head: tree.Name) -> list[tuple[str, tree.Expr]]:
    """`a.b.c`, `a.b` and `a`, each with its node."""
    paths: list[tuple[str, tree.Expr]] = [(head.text, head)]
    while len(paths) < 3 and isinstance(outer := site.parent(paths[-1][1]), tree.Member) and not outer.optional:
        paths.append((f"{paths[-1][0]}.{outer.name.text}", outer))
    return paths[::-1]


def from_elsewhere(site: Site, node: tree.Name) -> Advice | None:
    paths = dotted(site, node)
    for path, access in paths:
        call, folded = site.call_of(access), path.lower()
        if call and (folded in LINE_PRINTERS or folded in FORMAT_PRINTERS or folded in OTHER_PRINTERS):
            return as_print(site, call, folded)
        if call and (advice := _special_call(site, folded, call) or _listed_call(site, path, call)):
            return advice
        is_own_name = path[0].isupper() and folded in ("it", "args")
        if not call and not is_own_name and (rows := forms.forms_in(VALUES, path)):
            return forms.advice_from(site, rows, Use(access, []))
        if not call and (rows := forms.forms_in(FUNCTIONS, path)) and (access is not node or len(paths) == 1):
            is_passed = site.is_stage(node) or isinstance(site.parent(node), tree.Call)
            return _as_lambda(site, access, rows) if access is not node or is_passed else None
    return None


def _as_lambda(site: Site, access: tree.Expr, rows: list[Form]) -> Advice | None:
    """In `words.map(parseInt)` the function is named, not called. Written as a call, it is mended like any other."""
    advice, call = forms.advice_from(site, rows, Use(access, None)), site.parent(access)
    is_mapped = isinstance(call, tree.Call) and getattr(getattr(call.callee, "name", None), "text", "") == "map"
    if advice and is_mapped and any(row.strength == "fix" and len(row.parameters) == 1 for row in rows):
        return advice._replace(fix=site.rewrite(access, "`each => $f(each)`", f=access).fix)
    return advice


@advises(Code.NOT_EXPORTED)
def _missing_from_std(site: Site) -> Advice | None:
    """`math.pow(a, b)` after `import std.math` is answered as it is without the import."""
    access = site.parent(site.node)
    head = access.receiver if isinstance(access, tree.Member) else None
    namespace = site.problem.scope.value(head.text) if isinstance(head, tree.Name) else None
    is_std = isinstance(namespace, Namespace) and namespace.module.is_std
    return from_elsewhere(site, head) if is_std and isinstance(head, tree.Name) else None


def _special_call(site: Site, name: str, call: tree.Call) -> Advice | None:
    """Those that a row cannot describe."""
    arguments, outer = positional(call), site.parent(call)
    if call.type_arguments and not call.arguments and name in ("map", "set", "array", "hashmap", "hashset"):
        written = ", ".join(site.text(argument) for argument in call.type_arguments)
        builder = {"map": "Map.new", "set": "Set.of", "array": "Array.of"}[name.removeprefix("hash")]
        return site.rewrite(call, f"write `{builder}<$types>()`", "Map and set literals", types=written)
    if not arguments or site.is_stage(call):
        return None
    if name in ARRAY_LITERALS or name in SET_LITERALS:
        written = site.source.text[arguments[0].lo : arguments[-1].hi]
        template = "[$elements]" if name in ARRAY_LITERALS else "Set.of($elements)"
        return site.rewrite(call, f"write `{template}`", "Collections & Comprehensions", elements=written)
    if name in ("fmt.sprintf", "string.format", "sprintf"):
        return with_percent_signs(site, call, arguments[0], arguments[1:])
    if name == "format" and len(arguments) == 2 and site.kind(arguments[0]) in ("int", "float"):
        return with_specification(site, call, *arguments)
    if name in ("array", "array.new") and isinstance(outer, tree.Member) and outer.name.text == "fill":
        return _filling(site, arguments[0], site.call_of(outer))
    is_error = name.endswith(("error", "exception", "errors.new")) and len(arguments) == 1
    if is_error and isinstance(outer, tree.Call) and site.text(outer.callee) == "Err":
        return site.rewrite(
            call, "an error is any value: write just `$reason`", "Custom error types", reason=arguments[0]
        )
    if name == "parseint" and isinstance(outer, tree.Binary) and outer.operator == "||":
        advice = _listed_call(site, name, call)
        return advice and advice.doubted().adding('unlike `parseInt`, it finds no number in `"12px"` or `"1.5"`')
    if name == "len" and numbers.divides_a_shown_int(site, call):
        advice = _listed_call(site, name, call)
        return advice and advice.doubted().adding("`/` on ints drops the fraction: to keep it, `toFloat` both sides")
    if name.rpartition(".")[2] in ("floor", "ceil", "round") and site.kind(arguments[0]) == "int":
        advice = numbers.math_on_ints(site, call, name.rpartition(".")[2], arguments)
        return advice.doubted(name == "round") if advice else None  # Python rounds a tie to the even number
    return None


def _filling(site: Site, count: tree.Expr, call: tree.Call | None) -> Advice | None:
    """`Array(n).fill(value)`"""
    value = only_argument(call) if call else None
    if value is None:
        return None
    if is_fresh(site.survey, value) and not forms.holds_no_collection(site.type(value)):
        text = "write `[for _ in 0..<$n => $value]`, which builds each element anew"
        return site.rewrite(call, text, "Comprehensions", n=count, value=value).doubted()
    advice = site.rewrite(call, "write `filled($n, $value)`", n=count, value=value)
    return advice.doubted(site.type(value).has_error)


def _listed_call(site: Site, path: str, call: tree.Call) -> Advice | None:
    rows = forms.forms_in(FUNCTIONS, path)
    head, _, name = path.rpartition(".")
    use = Use(call, None if site.is_stage(call) else call.arguments)
    fitting = forms.matching(site, rows, use)
    may_be_a_member = not head or head.lower() in NAMESPACES
    if may_be_a_member and not fitting and (advice := _as_member(site, name, call)):
        return advice
    return forms.advice_from(site, rows, use)


def _as_member(site: Site, name: str, call: tree.Call) -> Advice | None:
    """`len(xs)` is answered like `xs.len()`."""
    pipe = site.parent(call)
    first = pipe.value if isinstance(pipe, tree.Pipe) and pipe.stage is call else next(iter(call.arguments), None)
    first = first.value if isinstance(first, tree.Spread) and name in ("max", "min") else first
    if not isinstance(first, tree.Expr):
        return None
    receiver, kind = site.type(first), site.kind(first)
    use = Use(call, None if site.is_stage(call) else call.arguments[1:], receiver, first)
    if receiver.is_unknown:
        return _for_some_receiver(site, name, use)
    is_two_texts = name in ("max", "min") and len(call.arguments) > 1
    if name in _ITERATING and kind in _AS_AN_ARRAY and not is_two_texts and not site.is_stage(call):
        return site.rewrite(
            first, f"go through an Array, `{_AS_AN_ARRAY[kind]}`, and use its members", "Array", r=first
        )
    if real := next((member for member in signatures_of(receiver) if plain(member) == plain(name)), None):
        return _as_real_member(site, real, use)
    rows = forms.member_forms(receiver, name)
    if not rows and receiver.kind in ("Option", "Result") and forms.member_forms(receiver.arguments[0], name):
        return unwrapping(site, first, receiver).adding(f"there is no function `{name}` either")
    return forms.advice_from(site, rows, use)


def _as_real_member(site: Site, name: str, use: Use) -> Advice:
    assert use.receiver and use.receiver_type and isinstance(use.whole, tree.Call)
    miscalled = forms.forms_in(MISCALLED.get(site.kind(use.receiver), {}), name)
    if forms.matching(site, miscalled, use) and (advice := forms.advice_from(site, miscalled, use)):
        return advice
    signature = signatures_of(use.receiver_type)[name]
    is_method = signature[len(name)] != ":"
    others = use.whole.arguments if use.arguments is None else use.arguments
    rest = {f"argument{'x' * position}": argument for position, argument in enumerate(others)}
    arguments = f"({', '.join(f'${slot}' for slot in rest)})" if is_method else ""
    is_certain = use.arguments is not None and (is_method or not rest)
    text = f"it is a member, not a free function: `$subject.{name}{arguments}`; see `{signature}`"
    return site.rewrite(use.whole if is_certain else None, text, subject=use.receiver, **rest)


def _for_some_receiver(site: Site, name: str, use: Use) -> Advice | None:
    """The argument's type is hidden by another error, so the name has to say what it is."""
    for receiver in (types.generic("Array", types.UNKNOWN), types.STRING, types.INT, types.FLOAT):
        if real := next((member for member in signatures_of(receiver) if plain(member) == plain(name)), None):
            return Advice(f"it is a member, not a free function: `{signatures_of(receiver)[real]}`", real)
        rows = [row for row in forms.member_forms(receiver, name) if len(row.parameters) == len(use.arguments or ())]
        if rows and not forms.forms_in(FUNCTIONS, name):
            return forms.advice_from(site, rows, use._replace(arguments=None, receiver_type=receiver))
    return None
