"""Patterns that cannot match, may not match, or leave cases out."""

from topaz.compiler.advice.pairs import POSITIONS, by_positions, fields_in_order
from topaz.compiler.advice.site import Advice, Site, advises, insertion, kind_of, replacement
from topaz.compiler.checker import types
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.topics import Topic
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import pattern_names
from topaz.diagnostics import Code, Edit, Fix

_OPENERS = {
    "Option": "an Option is matched with `Some(x)` and `None`",
    "Result": "a Result is matched with `Ok(x)` and `Err(error)`",
}


@advises(Topic.PATTERN_VARIANT)
def _unknown_variant(site: Site) -> Advice | None:
    node = site.node
    assert isinstance(node, tree.NamePattern | tree.ConstructorPattern)
    if guess := site.did_you_mean(node.name, site.problem.names):
        return guess.adding(site.problem.help)._replace(section="Enums")
    advice = Advice(f"the variants are {quoted(site.problem.names)}", "Enums").adding(site.problem.help)
    if isinstance(node, tree.NamePattern) and node.name.text[0].islower():
        is_used = node.name.text in site.survey.uses
        return advice._replace(fix=replacement(node, f"{node.name.text}: {site.found}" if is_used else "_"))
    return advice


@advises(Topic.IMPOSSIBLE_PATTERN)
def _impossible(site: Site) -> Advice | None:
    node, kind = site.node, kind_of(site.found)
    written = site.text(node)
    if site.found.kind == "literal" and (choice := site.enclosing(node, tree.Match)):
        return _on_one_value(site, choice)
    if advice := _as_a_tuple(site):
        return advice
    if kind == "Option" and written == "null" and not isinstance(site.parent(node), tree.Let):
        return Advice("an absent Option is `None`", "Optional values", replacement(node, "None"))
    if kind == "nullable":
        text = "a union with `null` is no Option: match it with `case null` and a typed pattern, `case x: int`"
        return Advice(text, "Nullable values", replacement(node, "null") if written == "None" else None)
    name = node.name.text if isinstance(node, tree.ConstructorPattern) else ""
    twins = {("Option", "Ok"): "Some", ("Result", "Some"): "Ok"}
    if kind in _OPENERS:
        fix = None
        if isinstance(node, tree.ConstructorPattern) and (kind, name) in twins:
            fix = replacement(node.name, twins[kind, name])
        elif (kind, written) == ("Result", "None") or (
            kind == "Option" and name == "Err" and not _binds_a_used_name(site, node)
        ):
            fix = replacement(node, "None" if kind == "Option" else "Err(_)")
        return Advice(_OPENERS[kind], kind, fix)
    if name in ("Some", "None", "Ok", "Err"):
        return Advice(
            "the value is always present: use it directly; `xs.get(i)` is the index that may be absent",
            "Optional values",
        )
    return (
        Advice("match its characters: `text.scalars()`", "Destructuring")
        if kind == "string" and written[0] == "["
        else None
    )


def _binds_a_used_name(site: Site, pattern: tree.Node) -> bool:
    names = pattern_names(pattern) if isinstance(pattern, tree.Pattern) else []
    return any(site.facts.definitions.get(name) in site.survey.uses_of for name in names)


def _as_a_tuple(site: Site) -> Advice | None:
    """`let (a, b)` on an Array, which the parser's advice has made a record pattern; or `[a, b]` on a pair."""
    node, let, fields = site.node, site.parent(site.node), fields_in_order(site.found)
    if isinstance(node, tree.RecordPattern) and isinstance(let, tree.Let) and site.found.kind == "Array":
        is_in_order = tuple(field.name.text for field in node.fields) == POSITIONS[: len(node.fields)]
        fix = by_positions(site, let, [field.pattern for field in node.fields]) if is_in_order else None
        return Advice("it is an Array: take its elements by position, as in `parts[0]`", "Destructuring", fix)
    if isinstance(node, tree.ListPattern) and not node.rest and 0 < len(node.before) == len(fields):
        parts = ", ".join(f"{field}: {site.text(part)}" for field, part in zip(fields, node.before, strict=True))
        return Advice(f"it is a record: match it with `{{ {parts} }}`", "tuples", replacement(node, f"{{ {parts} }}"))
    return None


def _on_one_value(site: Site, choice: tree.Match) -> Advice:
    """A literal or a `const` has the type of its one value, so every other arm is impossible."""
    subject, wide = choice.scrutinee, types.widen(site.found)
    binding = site.facts.names.get(subject)
    declared = binding.declaration if binding and binding.module is site.problem.module else None
    if isinstance(declared, tree.Const) and not declared.annotation:
        text = (
            f"a `const` has the type of its one value: declare it as `const {declared.name.text}: {wide}`, "
            "or with `let`"
        )
        return Advice(text, "Aliases and literal types", insertion("give it its type", declared.name.hi, f": {wide}"))
    advice = Advice(
        f"a literal has the type of its one value: bind it with `let`, which makes it any `{wide}`",
        "Aliases and literal types",
    )
    statement = site.enclosing(choice, tree.Statement)
    is_free = "subject" not in site.survey.bindings and "subject" not in site.survey.uses
    if not (isinstance(subject, tree.Literal) and statement and is_free):
        return advice
    let = f"let subject = {site.text(subject)}\n{site.indentation(statement)}"
    edits = (Edit(statement.lo, statement.lo, let), Edit(subject.lo, subject.hi, "subject"))
    is_alone = site.source.line_and_column(statement.lo)[1] == len(site.indentation(statement)) + 1
    return advice._replace(fix=Fix("bind it first", edits) if is_alone else None)


@advises(Topic.PATTERN_HEAD)
def _unknown_record(site: Site) -> Advice | None:
    assert isinstance(site.node, tree.Ident)
    if site.node.text in site.survey.enums_by_variant:
        return Advice(f"a variant's payloads are positional: `{site.node.text}(a, b)`", "Enums")
    guess = site.did_you_mean(site.node, site.problem.names)
    return guess or Advice("an anonymous record is matched without a name: `{ a, b }`", "Destructuring")


@advises(Topic.REFUTABLE_LET)
def _refutable(site: Site) -> Advice | None:
    let = site.parent(site.node)
    assert isinstance(let, tree.Let)
    text = "write `if let $pattern = $value { ... }`, or use `match`"
    if isinstance(site.node, tree.ListPattern):
        text += "; or index the Array, as in `parts[0]`; a record pattern, `let { a, b } = pair`, cannot fail"
    advice = site.tip(text, "if let and while let", pattern=site.node, value=let.value)
    is_listed = isinstance(site.node, tree.ListPattern) and not site.node.after
    return (
        advice._replace(fix=by_positions(site, let, site.node.before, site.node.rest))
        if is_listed and isinstance(site.node, tree.ListPattern)
        else advice
    )


@advises(Code.NON_EXHAUSTIVE_MATCH)
def _missing_arms(site: Site) -> Advice | None:
    arms = ", ".join(f"`case {name} => ...`" for name in site.problem.names[:3] if not name.startswith("_"))
    if not arms:
        return None
    return Advice(f"add {arms}, or end with `case _ => ...`; an arm with a guard does not count", "Exhaustiveness")


@advises(Topic.UNCALLED_VARIANT)
def _compared_with_a_variant(site: Site) -> Advice | None:
    test = site.parent(site.node)
    if not (isinstance(test, tree.Binary) and isinstance(site.node, tree.Member)):
        return None
    text = (
        f"test for a variant with a pattern: `if let {site.node.name.text}(_) = $value {{ ... }}`, with "
        "a `_` for each value"
    )
    return site.tip(text, "if let and while let", value=test.left if site.node is test.right else test.right)
