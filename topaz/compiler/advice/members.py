"""Members, fields and variants that do not exist."""

from topaz.compiler.advice import forms
from topaz.compiler.advice.declarations import longer_method_name
from topaz.compiler.advice.effects import is_fresh
from topaz.compiler.advice.expectations import destinations, expected_type
from topaz.compiler.advice.forms import Use
from topaz.compiler.advice.lambdas import as_loop, only_argument
from topaz.compiler.advice.listing import by_likeness, nearest_members, signatures_of, statics_of
from topaz.compiler.advice.near_values import one_step_away
from topaz.compiler.advice.pairs import meant_field, renaming_field
from topaz.compiler.advice.printing import with_specification
from topaz.compiler.advice.results import unwrapping
from topaz.compiler.advice.site import Advice, Site, advises, fits, kind_of, positional, replacement
from topaz.compiler.advice.survey import plain
from topaz.compiler.advice.tables import FUNCTIONS, MEMBERS
from topaz.compiler.checker import types
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.symbols import Binding, nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import Type
from topaz.compiler.syntax import tree

_VIEWS = ("keys", "values", "entries")
"""Read on a record, these are meant for a dictionary. Any other name is meant for a field."""
_AS_AN_ARRAY = {"range": "[for i in $r => i]", "Set": "$r.toArray()", "string": "$r.scalars()"}
_READING = frozenset(
    """sum max min any all some every none find count enumerate map join sorted sortedby maxby minby sumof reduce fold
    filter foreach zip""".split()  # noqa: SIM905
)
"""What any collection can do by way of an Array."""
_READING_A_STRING = _READING - {"filter", "join", "sorted", "sum"}


def _access(site: Site) -> tree.Member | None:
    """The written `a.m`. For `?.` the checker blames a copy, which shares its name."""
    name = site.node.name if isinstance(site.node, tree.Member) else site.node
    access = site.parent(name)
    return access if isinstance(access, tree.Member) else None


@advises(Topic.UNKNOWN_MEMBER)
def _missing_member(site: Site) -> Advice | None:
    access = _access(site)
    if access is None:
        return None
    name, receiver = access.name.text, site.found
    advice = _for_member(site, access)
    if name.startswith("__") and not advice.fix:
        # The parser's advice wrote this name, so it would mean nothing to the author.
        return advice._replace(message=f"no fix is certain for a value of type `{types.widen(receiver)}` here")
    return advice


def _for_member(site: Site, access: tree.Member) -> Advice:
    name, receiver = access.name.text, site.found
    signatures = signatures_of(receiver)
    if name in signatures:
        return site.tip(f"wrap it in a lambda, `x => x.{name}()`, or unwrap the receiver first", "Methods")
    if real := next((real for real in signatures if plain(real) == plain(name)), None):
        # `starts_with` is Rust's name for that very member, but two fields of the author's may differ in style alone.
        is_built_in = kind_of(receiver) not in ("record", "structural", "enum", "newtype")
        return Advice(f"did you mean `{real}`?", fix=replacement(access.name, real)).doubted(not is_built_in)
    for rule in (
        _formatting,
        _of_a_tuple,
        _of_the_payload,
        _of_a_declared_type,
        _from_elsewhere,
        _through_an_array,
        _of_nothing,
    ):
        if advice := rule(site, access):
            return advice
    candidates = [member for member in signatures if not site.call_of(access) or _is_callable(receiver, member)]
    guess = site.did_you_mean(access.name, candidates) or Advice("")
    listing = nearest_members(name, signatures) or f"a value of type `{receiver}` has no members"
    if kind_of(receiver) in ("Option", "Result"):
        guess = guess.adding(unwrapping(site, access.receiver, receiver).help)
    elif receiver.kind == "Array" and _has(receiver.arguments[0], name):
        guess = guess.adding(f"its elements have one: pick one with `xs[i]`, or write `xs.map(x => x.{name})`")
    elif _has_text_keys(receiver) and not (guess.help or site.call_of(access)):
        guess = guess.adding(
            site.show(f'a key is read with `$r.get("{name}")`, which gives an Option', r=access.receiver)
        )
    elif kind_of(receiver) == "float":
        guess = guess.adding("functions on floats are in `Math`, as in `Math.abs(x)`")
    elif kind_of(receiver) == "range":
        guess = guess.adding("make an Array of it with a comprehension: `[for i in 0..<n => i]`")
    return guess.adding(listing)._replace(section=receiver.kind if receiver.kind in types.GENERICS else "")


def _has_text_keys(receiver: Type) -> bool:
    return receiver.kind == "JSONValue" or (receiver.kind == "Map" and receiver.arguments[0] is types.STRING)


def _is_callable(receiver: Type, member: str) -> bool:
    signature = signatures_of(receiver)[member]
    return "->" in signature or signature[len(member)] != ":"


def _formatting(site: Site, access: tree.Member) -> Advice | None:
    call = site.call_of(access)
    specification = only_argument(call) if call and access.name.text == "__format__" else None
    if call is None or specification is None:
        return None
    if site.found.kind in ("Option", "Result") and site.text(specification) != '"?"':
        return unwrapping(site, access.receiver, site.found)
    return with_specification(site, call, access.receiver, specification)


def _of_a_tuple(site: Site, access: tree.Member) -> Advice | None:
    return None if site.call_of(access) else renaming_field(site, site.found, access.name)


def _from_elsewhere(site: Site, access: tree.Member) -> Advice | None:
    call = site.call_of(access)
    if call is None and kind_of(site.found) in ("record", "structural") and access.name.text not in _VIEWS:
        return None
    is_optional = access.optional and site.kind(access.receiver) == "Option"
    receiver = None if access.piped or access.optional != is_optional else access.receiver
    use = Use(call or access, call.arguments if call else [], site.found, receiver, is_optional)
    advice = forms.advice_from(site, forms.member_forms(site.found, access.name.text), use)
    if advice and call and plain(access.name.text) in ("foreach", "each"):
        return advice._replace(fix=as_loop(site, access, call))
    if call and access.name.text == "collect":
        if _is_collected_as_text(site, call):
            return site.rewrite(call, 'write `$r.join("")`', "Array", r=access.receiver)
        if site.kind(access.receiver) == "Array" and is_fresh(site.survey, access.receiver):
            return site.rewrite(call, "write `$r`: it is a new Array already", "Array", r=access.receiver)
    return advice


def _is_collected_as_text(site: Site, call: tree.Call) -> bool:
    wanted = [site.type(argument) for argument in call.type_arguments]
    names = {str(found) for found in wanted or [expected_type(site, use) for use in destinations(site, call)]}
    return not names.isdisjoint(("string", "String"))


def _through_an_array(site: Site, access: tree.Member) -> Advice | None:
    kind, name = kind_of(site.found), plain(access.name.text)
    if kind not in _AS_AN_ARRAY or access.optional or name not in (_READING_A_STRING if kind == "string" else _READING):
        return None
    return site.rewrite(access.receiver, f"go through an Array: `{_AS_AN_ARRAY[kind]}`", "Array", r=access.receiver)


def _has(receiver: Type, name: str) -> bool:
    return name in signatures_of(receiver)


def _of_the_payload(site: Site, access: tree.Member) -> Advice | None:
    name, receiver = access.name.text, site.found
    if present := types.without_null(receiver):
        text = (
            f"it may be `null`, and a test such as `!= null` does not narrow its type: write `$value?.{name}`, "
            f"or `if let present: {present} = $value {{ ... }}`"
        )
        return site.tip(text, "Nullable values", value=access.receiver)
    if receiver.kind == "union":
        text = (
            "narrow it with a typed pattern: `match $value "
            f"{{ case x: {receiver.arguments[0]} => ...; case _ => ... }}`"
        )
        return site.tip(text, "Union types", value=access.receiver)
    if receiver.kind not in ("Option", "Result"):
        return None
    payload = receiver.arguments[0]
    is_own = bool(forms.forms_in(MEMBERS[receiver.kind], name))
    call = site.call_of(access)
    if is_own and not (_has(payload, name) and (call is None or call.arguments or name == "isEmpty")):
        return None
    if not _has(payload, name) and not forms.member_forms(payload, name) and not meant_field(payload, name):
        return None
    advice = unwrapping(site, access.receiver, receiver).doubted(access.optional)
    if receiver.kind == "Option" and _has(payload, name):
        return advice.adding(site.show(f"`$value?.{name}` reaches into it, and gives an Option", value=access.receiver))
    return advice


def _of_nothing(site: Site, access: tree.Member) -> Advice | None:
    return one_step_away(site, access.receiver) if site.found.kind in ("function", "()") else None


def _of_a_declared_type(site: Site, access: tree.Member) -> Advice | None:
    name, call, nominal = access.name.text, site.call_of(access), nominal_of(site.found)
    if nominal and nominal.kind == "newtype" and _has(nominal.parts(site.found)[0], name):
        return site.rewrite(
            access.receiver, "unwrap the newtype first: `$value.value()`", "Newtypes", value=access.receiver
        )
    arguments = positional(call)
    if call is None or arguments is None or access.optional:
        return None
    if nominal and (renamed := longer_method_name(name, nominal.name)) in nominal.methods:
        return Advice(f"the method is called `{renamed}`", "Methods", replacement(access.name, renamed))
    protocols = [*nominal.derived, *nominal.implemented] if nominal else []
    head = next((f"{protocol.name}.{name}" for protocol in protocols if name in protocol.methods), "")
    reason = "a protocol's method is called through the protocol"
    function = None if site.survey.helpers.original_name(name) else site.problem.scope.value(name)
    first = function.function.parameters[:1] if isinstance(function, Binding) and function.function else ()
    is_inside = isinstance(function, Binding) and function.declaration.lo < access.lo < function.declaration.hi
    takes_it = first and (fits(site.found, first[0]) or first[0].flags & types.HAS_VARIABLE) and not is_inside
    if not head and takes_it and isinstance(function, Binding) and function.function:
        head, reason = name, "it is a plain function, not a method"
        if len(function.function.parameters) != len(arguments) + 1:
            return Advice(f"{reason}: `{function.function}`", "Methods")
    if not head:
        return None
    operands = {f"argument{'x' * position}": argument for position, argument in enumerate(arguments)}
    text = f"{reason}: `{head}({', '.join(f'${slot}' for slot in ('value', *operands))})`"
    return site.rewrite(call, text, "Methods", value=access.receiver, **operands)


@advises(Topic.UNKNOWN_FIELD)
def _missing_field(site: Site) -> Advice | None:
    assert isinstance(site.node, tree.FieldValue | tree.FieldPattern)
    name, holder = site.node.name, site.parent(site.node)
    if advice := renaming_field(site, site.found, name):
        return advice
    given = {field.name.text for field in getattr(holder, "fields", ())}
    guess = site.did_you_mean(name, [field for field in site.problem.names if field not in given]) or Advice("")
    if isinstance(site.node, tree.FieldPattern) and site.node.shorthand:
        first = next(
            (field for field in by_likeness(name.text, site.problem.names[:200]) if field not in given), "field"
        )
        guess = Advice(guess.help).adding(f"to bind a field under another name write `{{ {first}: {name.text} }}`")
    return guess.adding(f"the fields are {quoted(site.problem.names)}")._replace(section="Records")


@advises(Topic.UNKNOWN_VARIANT)
def _missing_variant(site: Site) -> Advice | None:
    access = site.node.callee if isinstance(site.node, tree.Call) else site.node
    assert isinstance(access, tree.Member)
    guess = site.did_you_mean(access.name, site.problem.names) or Advice("")
    if not guess.help and isinstance(site.node, tree.Call) and access.name.text[0].islower():
        guess = Advice("an enum has no static methods and no list of its variants: write a plain function, or an array")
    return guess.adding(f"the variants are {quoted(site.problem.names)}")._replace(section="Enums")


@advises(Topic.UNKNOWN_PROTOCOL_METHOD)
def _missing_protocol_method(site: Site) -> Advice | None:
    access = _access(site)
    if access is None:
        return None
    head, name, call = site.text(access.receiver), access.name.text, site.call_of(access)
    rows = forms.forms_in(FUNCTIONS, f"{head}.{name}") or forms.forms_in(FUNCTIONS, f"json.{name}" * (head == "JSON"))
    signatures = statics_of(head) or {method: method for method in site.problem.names}
    guess = site.did_you_mean(access.name, signatures) or Advice("")
    advice = forms.advice_from(site, rows, Use(call or access, call.arguments if call else []))
    return advice or guess.adding(nearest_members(name, signatures))


@advises(Topic.NOT_A_FUNCTION)
def _not_a_function(site: Site) -> Advice | None:
    access = _access(site) if isinstance(site.node, tree.Ident) else None
    call = site.call_of(access or site.node)
    if call is None:
        return None
    if access and not call.arguments:
        text = f"`{access.name.text}` is a property, not a method: write it without parentheses"
        tail = tree.Node(access.hi, call.hi)
        return Advice(text, fix=replacement(tail, "")._replace(title="remove the parentheses"))
    if access and site.found.kind == "Array":
        return site.tip("it is a property, an Array: index it, as `$items[i]`", "Array", items=access)
    binding = site.facts.names.get(site.node) if isinstance(site.node, tree.Name) else None
    if binding and binding.module is site.problem.module:
        text = f"`{binding.name.text}` is a variable here, which hides any function of that name"
        if site.found.kind == "Array":
            text += f"; an element is read as `{binding.name.text}[i]`"
        return Advice(text, labels=site.label(binding.name, "declared here"))
    return Advice("a product needs its operator: `2 * (a + b)`") if kind_of(site.found) in ("int", "float") else None
