"""Bindings whose type is not settled, and declarations that are not allowed."""

from collections.abc import Iterator

from topaz.compiler.advice.site import Advice, Site, advises, insertion, kind_of, positional, replacement
from topaz.compiler.checker import types
from topaz.compiler.checker.facts import MethodCall
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import Type
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.diagnostics import Code, Edit, Fix

_EXAMPLES = {
    "Array": "Array<int>",
    "Set": "Set<int>",
    "Map": "Map<string, int>",
    "Option": "Option<int>",
    "Result": "Result<int, string>",
}
_PROTOCOLS = {
    "Show": "Debug Display ToString Stringer Printable CustomStringConvertible",
    "Eq": "PartialEq Equatable Equal",
    "Order": "Ord PartialOrd Comparable Ordered Compare",
    "JSON": "Serialize Deserialize Codable Json Serializable",
}
_TOPAZ_PROTOCOLS = {foreign: name for name, spellings in _PROTOCOLS.items() for foreign in spellings.split()}
_FILLERS = {
    "Array": ("push", "append", "add"),
    "Set": ("add", "insert"),
    "Map": ("insert", "set", "put", "update", "getOr"),
}
_MOST_USES = 30


@advises(Code.UNSOLVED_TYPE)
def _unsolved(site: Site) -> Advice | None:
    node, found = site.node, site.found
    if site.problem.wanted:
        return _unsolved_under_a_hint(site)
    let = site.enclosing(node, tree.Let)
    if let is None or not isinstance(let.pattern, tree.NamePattern) or found.kind not in _EXAMPLES:
        return None
    name = let.pattern.name
    settled = _from_uses(site, name, found.kind)
    words = "let mut" if let.mutable else "let"
    text = f"write the type on the binding: `{words} {name.text}: {settled or _sample_like(found)} = $value`"
    advice = site.tip(text, "Inference and annotations", value=let.value)
    return (
        advice._replace(fix=insertion("add the type that its uses give it", name.hi, f": {settled}"))
        if settled
        else advice
    )


def _sample_like(found: Type) -> str:
    """The type as far as it is known, with a sample for each part that is not."""
    samples = _EXAMPLES[found.kind].partition("<")[2].removesuffix(">").split(", ")
    parts = [
        sample if part.is_unknown else _sample_like(part) if part.loose and part.kind in _EXAMPLES else str(part)
        for part, sample in zip(found.arguments, samples, strict=True)
    ]
    return f"{found.kind}<{', '.join(parts)}>"


def _unsolved_under_a_hint(site: Site) -> Advice | None:
    node, kind = site.node, kind_of(site.wanted)
    if site.text(node) == "None" and kind == "nullable":
        return Advice("a union with `null` is no Option: write `null`", "Nullable values", replacement(node, "null"))
    if site.found.kind == "Option" and kind == "Result":
        return Advice("a failure is `Err(reason)`", "Error handling with Result")
    if site.found.kind == "Result" and kind == "Option":
        return Advice("an Option is `Some(value)` or `None`", "Optional values")
    whole = (
        f"Option<{site.wanted}>` and `Some(value)"
        if site.found.kind == "Option"
        else f"Result<{site.wanted}, string>` and `Ok(value)"
    )
    return (
        Advice(f"declare the type to allow it, with `{whole}`", site.found.kind)
        if site.found.kind in ("Option", "Result")
        else None
    )


def _from_uses(site: Site, name: tree.Ident, kind: str) -> Type | None:
    """The one type that everything stored in the binding agrees on."""
    binding = site.facts.definitions.get(name)
    uses = [use for use in site.survey.uses.get(name.text, [])[:500] if site.facts.names.get(use) is binding]
    settled = {found for use in uses[:_MOST_USES] if (found := _stored(site, use, kind)) and _is_writable(found)}
    return settled.pop() if len(settled) == 1 else None


def _stored(site: Site, use: tree.Name, kind: str) -> Type | None:
    user = site.parent(use)
    if isinstance(user, tree.Return | tree.Block) and (
        isinstance(user, tree.Return) or isinstance(site.parent(user), tree.FunctionDecl)
    ):
        returned = site.returned_type(use)
        return returned if returned.kind == kind else None
    if isinstance(user, tree.Assign) and user.target is use:
        assigned = site.type(user.value)
        return (
            assigned
            if assigned.kind == kind
            else types.generic("Option", types.widen(assigned))
            if kind == "Option"
            else None
        )
    values: list[tree.Expr] = []
    if isinstance(user, tree.Index) and isinstance(assignment := site.parent(user), tree.Assign) and kind == "Map":
        values = [user.index, assignment.value] if assignment.target is user else []
    elif isinstance(user, tree.Member) and user.name.text in _FILLERS.get(kind, ()):
        values = (positional(site.call_of(user)) or [])[: types.GENERICS[kind] + (kind != "Map")]
    # An Option that is stored is more often a mistake still to be mended than the element type.
    if len(values) != types.GENERICS[kind] or any(site.kind(value) in ("Option", "Result") for value in values):
        return None
    return types.generic(types.KINDS[kind], *(types.widen(site.type(value)) for value in values))


def _is_writable(type_: Type) -> bool:
    unspeakable = ("range", "projection", "undeclared", "null", "()")
    return (
        not type_.loose
        and len(str(type_)) < 120
        and all(part.kind not in unspeakable for part in types.parts_of(type_))
    )


@advises(Topic.REDECLARED_VALUE)
def _redeclared(site: Site) -> Advice | None:
    first = site.problem.binding
    assert first
    labels = site.label(first.name, "first declared here") if first.module is site.problem.module else ()
    if first.kind == "function":
        return Advice(
            "there is no overloading: give it another name, or use a default argument",
            "Declaring functions",
            labels=labels,
        )
    text = (
        f"one block cannot shadow its own name: choose another, or declare `let mut {first.name.text}` "
        "once and assign to it"
    )
    return Advice(text, "Scope and declaration order", _renaming(site), labels)


def _renaming(site: Site) -> Fix | None:
    """A second `let` of a name shadows the first in Rust. Under a new name it does just the same."""
    name = site.node
    binding = site.facts.definitions.get(name) if isinstance(name, tree.Ident) else None
    let = site.plain_let(binding) if binding else None
    first = site.problem.binding
    if not (binding and let and first and site.plain_let(first)) or let.exported:
        return None
    uses = site.survey.uses_of.get(binding, [])
    if any(use.lo < let.hi for use in uses):
        return None
    new_name = site.survey.fresh_name(binding.name.text)
    return Fix(f"call the second `{new_name}`", tuple(Edit(node.lo, node.hi, new_name) for node in (name, *uses)))


@advises(Topic.TYPE_ARGUMENT_COUNT)
def _type_arguments(site: Site) -> Advice | None:
    name = site.text(site.node)
    return Advice(f"write it in full, as in `{_EXAMPLES[name]}`", "Built-in types") if name in _EXAMPLES else None


@advises(Topic.UNKNOWN_PROTOCOL, Topic.UNKNOWN_DERIVE)
def _unknown_protocol(site: Site) -> Advice | None:
    node = site.node
    assert isinstance(node, tree.Ident)
    known = f"the protocols are {quoted(site.problem.names)}"
    if meant := _TOPAZ_PROTOCOLS.get(node.text):
        siblings = [name.text for name in getattr(site.parent(node), "derives", ()) if name is not node]
        is_new = all(_TOPAZ_PROTOCOLS.get(name, name) != meant for name in siblings)
        return Advice(f"write `{meant}`; {known}", "Deriving", replacement(node, meant) if is_new else None)
    if node.text in ("Clone", "Copy", "Hash", "Hashable", "Default"):
        return Advice(f"leave it out: every record can be copied and used as a key; {known}", "Deriving")
    return (site.did_you_mean(node, site.problem.names) or Advice("")).adding(known)


def longer_method_name(name: str, owner: str) -> str:
    return name + owner


@advises(Topic.RESERVED_METHOD_NAME)
def _reserved_method(site: Site) -> Advice | None:
    block, method = site.enclosing(site.node, tree.ImplDecl), site.enclosing(site.node, tree.FunctionDecl)
    assert block
    longer = longer_method_name(site.text(site.node), block.target.text)
    calls = [
        call
        for call, plan in site.facts.calls.items()
        if isinstance(plan, MethodCall) and plan.function.declaration is method
    ]
    names = [call.callee.name for call in calls if isinstance(call.callee, tree.Member) and call in site.survey.parents]
    fix = Fix(f"rename it to `{longer}`", tuple(sorted(Edit(name.lo, name.hi, longer) for name in (site.node, *names))))
    advice = Advice(f"rename it, to `{longer}` say; fields and plain functions may use this name", "Methods", fix)
    return advice.doubted(any(other.signature.name.text == longer for other in block.methods))


@advises(Topic.UNINFERRED_RESULT_TYPE)
def _result_type(site: Site) -> Advice | None:
    declared = site.enclosing(site.node, tree.FunctionDecl)
    assert declared
    known = {types.widen(site.type(value)) for value in _results(site, declared) if not site.type(value).loose}
    gives_nothing = known <= {types.UNIT} and site.is_statement(declared.body)
    result = types.UNIT if gives_nothing or not known else next(iter(known))
    if not gives_nothing and (len(known) != 1 or not _is_writable(result)):
        return Advice(site.problem.help, "Recursion")
    fix = insertion("declare what its other results are", declared.signature.hi, f" -> {result}")
    return Advice(
        f"declare the result after the parameters, as `-> {result}`; recursion always needs it", "Recursion", fix
    )


def _results(site: Site, function: tree.FunctionDecl) -> Iterator[tree.Expr]:
    returns = [node for node in descendants(function.body) if isinstance(node, tree.Return)]
    pending = [node.value for node in returns if site.enclosing(node, tree.FunctionDecl, tree.Lambda) is function]
    pending.append(function.body)
    for node in pending:
        if isinstance(node, tree.Block):
            pending.append(node.tail)
        elif isinstance(node, tree.If):
            pending += [node.then, node.otherwise]
        elif isinstance(node, tree.Match):
            pending += [arm.body for arm in node.arms]
        elif node:
            yield node


@advises(Topic.MAIN_SIGNATURE)
def _exported_main(site: Site) -> Advice | None:
    declared = site.enclosing(site.node, tree.FunctionDecl)
    if declared is None or declared.signature.parameters or "main" in site.survey.uses:
        return None
    text, end = site.source.text, len(site.source.text)
    export = Edit(declared.lo, text.index("function", declared.lo), "")
    call = Edit(end, end, "main()\n" if text.endswith("\n") else "\nmain()\n")
    return Advice(site.problem.help, "getting-started", Fix("drop `export`, and call it", (export, call)))
