"""Changes through names that are not `let mut`, and updates of records."""

from topaz.compiler.advice.effects import is_unshared
from topaz.compiler.advice.near_values import as_a_value
from topaz.compiler.advice.site import Advice, Site, advises, insertion
from topaz.compiler.checker.symbols import Binding, nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.syntax import tree
from topaz.diagnostics import Edit, Fix

_PARAMETERS = "Changing a parameter"
_VARIABLES = "Variables and constants"


def _path_from(site: Site, root: tree.Node) -> list[tree.Node]:
    """`a`, `a.b` and `a.b[i]`."""
    path = [root]
    while isinstance(outer := site.parent(path[-1]), tree.Member | tree.Index | tree.Paren) and outer.lo <= root.lo:
        if isinstance(outer, tree.Index) and outer.array is not path[-1]:
            break
        path.append(outer)
    return path


@advises(Topic.IMMUTABLE_ASSIGNED, Topic.IMMUTABLE_MUTATED)
def _immutable(site: Site) -> Advice | None:
    binding = site.problem.binding
    if binding is None or binding.module is not site.problem.module:
        return None
    path = _path_from(site, site.node)
    user = site.parent(path[-1])
    if isinstance(user, tree.Call) and (advice := as_a_value(site, user)):
        return advice
    if isinstance(user, tree.Assign) and (advice := extending(site, user)):
        return advice
    is_field = (
        isinstance(user, tree.Assign) and len(path) > 1 and not any(isinstance(step, tree.Index) for step in path)
    )
    name, labels = binding.name.text, site.label(binding.name, "declared here without `mut`")
    let, declared = site.plain_let(binding), binding.declaration
    if let and not let.exported:
        fix = insertion(f"declare it as `let mut {name}`", binding.name.lo, "mut ")
        advice = Advice(f"declare it as `let mut {name}`", _VARIABLES, fix, labels)
    elif isinstance(declared, tree.Const) and not declared.exported:
        fix = Fix(f"declare it as `let mut {name}`", (Edit(declared.lo, binding.name.lo, "let mut "),))
        advice = Advice(
            f"a `const` never changes, not even inside: declare it as `let mut {name}`", _VARIABLES, fix, labels
        )
    elif binding.kind == "function" or let or binding.kind == "const":
        return None
    else:
        advice = _copy_of_a_record(binding) if is_field else _rebinding(site, binding, path)
        return advice._replace(labels=site.label(binding.name, "bound here"))
    if is_field and (record := nominal_of(binding.type, "record")):
        # Assigning the field is then a warning, whose fix knows who else holds the record.
        copy = f"{name} = {record.name} {{ ...{name}, {site.text(path[1]).rpartition('.')[2]}: value }}"
        return advice.adding(f"a declared record's fields cannot be assigned, so write `{copy}`")
    if is_field and not is_unshared(site.survey, binding):
        return advice.doubted().adding(
            "a record is a value, so whatever else holds it will not see the change: store it back"
        )
    return advice


def _copy_of_a_record(binding: Binding) -> Advice:
    name, record = binding.name.text, nominal_of(binding.type)
    copy = f"{record.name} {{ ...{name}, field: value }}" if record else f"{name} {{ field: value }}"
    text = f"records are values, so no one else would see the change: return or store a changed copy, `{copy}`"
    return Advice(f"{text}, and keep that in a `let mut`", "Records")


def _rebinding(site: Site, binding: Binding, path: list[tree.Node]) -> Advice:
    name, is_whole = binding.name.text, len(path) == 1
    holder = site.enclosing(binding.name, tree.FunctionDecl, tree.Lambda, tree.For, tree.Arm, tree.Let)
    body = holder.body if isinstance(holder, tree.FunctionDecl | tree.Lambda | tree.For | tree.Arm) else None
    has_room = isinstance(body, tree.Block) and site.source.text[body.lo] == "{" and body.lo < site.node.lo < body.hi
    is_shorthand = getattr(site.parent(site.parent(binding.name) or binding.name), "shorthand", False)
    is_labelled = any(isinstance(node, tree.FieldValue) and node.name.text == name for node in _labels(site, binding))
    if is_whole and binding.kind == "loop":
        text = (
            f"a change of `{name}` would reach neither the collection nor the next round: assign `xs[i]`, use `while`"
        )
        return Advice(f"{text}, or work on a copy, `let mut own = {name}`", _PARAMETERS)
    if name == "self" or not has_room or is_shorthand or is_labelled or getattr(holder, "exported", False):
        return (
            Advice(f"work on a copy, `let mut own = {name}`", _PARAMETERS) if is_whole else _sharing(site, name, path)
        )
    assert isinstance(body, tree.Block)
    # A `let` with the very name of its function's parameter is not portable, so the parameter gets another.
    given = site.survey.once(_given_names).setdefault(
        binding, site.survey.fresh_name(f"given{name[0].upper()}{name[1:]}")
    )
    shares = "" if is_whole else f"; that shares the collection, where `[...{given}]` would copy it"
    first = body.statements[0] if body.statements else body.tail
    assert first
    edits = (
        Edit(binding.name.lo, binding.name.hi, given),
        Edit(first.lo, first.lo, f"let mut {name} = {given}{site.separator(first)}"),
    )
    text = f"call it `{given}`, and begin with `let mut {name} = {given}`{shares}"
    return Advice(text, _PARAMETERS, Fix("rebind it with `let mut`", edits))


def _given_names(survey: object) -> dict[Binding, str]:
    """Every mistake about one binding offers the same fix."""
    return {}


def _labels(site: Site, binding: Binding) -> list[tree.Node]:
    """The arguments of each call of the function whose parameter this is."""
    function = site.enclosing(binding.name, tree.FunctionDecl) if binding.kind == "parameter" else None
    calls = [site.call_of(use) for use in site.survey.uses.get(function.signature.name.text, [])] if function else []
    return [argument for call in calls if call for argument in call.arguments]


def _sharing(site: Site, name: str, path: list[tree.Node]) -> Advice:
    collection = next((step for step in path if site.kind(step) in ("Array", "Map", "Set")), None)
    text = (
        f"`{name}` is immutable, but a collection is shared: reach it through a `let mut`, as in "
        "`let mut items = $items`, or write `shared($items)`"
    )
    fix = site.rewrite(collection, "`shared($items)`", items=collection).fix if collection else None
    return site.tip(text, _PARAMETERS, items=collection or site.node)._replace(fix=fix)


def extending(site: Site, node: tree.Assign) -> Advice | None:
    """`xs += more` changes the array itself in Python, and makes a new one in Kotlin. Only a second name can tell."""
    if node.operator != "+=" or site.kind(node.target) != "Array" or site.kind(node.value) != "Array":
        return None
    only = (
        node.value.elements[0] if isinstance(node.value, tree.ArrayLiteral) and len(node.value.elements) == 1 else None
    )
    binding = site.facts.names.get(node.target)
    if isinstance(only, tree.Expr):
        advice = site.rewrite(node, "write `$items.push($x)`", "Array", items=node.target, x=only)
    else:
        advice = site.rewrite(node, "write `pushAll($items, $more)`", items=node.target, more=node.value)
    is_clear = binding is not None and (binding.kind == "parameter" or is_unshared(site.survey, binding))
    return advice if is_clear else advice.doubted().adding("other names of that array see the change")


@advises(Topic.UPDATE_OF_NON_RECORD)
def _update(site: Site) -> Advice | None:
    record, update = nominal_of(site.found, "record"), site.parent(site.node)
    if record is None or not isinstance(update, tree.Update) or not update.fields:
        return None
    fields = site.source.text[update.fields[0].lo : update.fields[-1].hi]
    text = f"a declared record is copied by name: `{record.name} {{ ...$old, $fields }}`"
    return site.rewrite(update, text, "Records", old=site.node, fields=fields)


@advises(Topic.SPREAD_IN_UPDATE)
def _spread_in_update(site: Site) -> Advice | None:
    return Advice("an anonymous record is updated without a spread: `old { field: value }`", "Anonymous records")
