"""Changes through names that are not `let mut`, and updates of records."""

from topaz.compiler.advice.site import Advice, Site, advises, insertion
from topaz.compiler.checker.symbols import Binding, nominal_of
from topaz.compiler.checker.topics import Topic
from topaz.compiler.syntax import tree
from topaz.diagnostics import Edit, Fix

_PARAMETERS = "Changing a parameter"


@advises(Topic.IMMUTABLE_ASSIGNED, Topic.IMMUTABLE_MUTATED)
def _immutable(site: Site) -> Advice | None:
    binding = site.problem.binding
    if binding is None or binding.module is not site.problem.module:
        return None
    name, labels = binding.name.text, site.label(binding.name, "declared here without `mut`")
    let, declared = site.plain_let(binding), binding.declaration
    if let and not let.exported:
        fix = insertion(f"declare it as `let mut {name}`", binding.name.lo, "mut ")
        advice = Advice(f"declare it as `let mut {name}`", "Variables and constants", fix, labels)
        record, path = nominal_of(binding.type, "record"), site.parent(site.node)
        if record and path and isinstance(site.parent(path), tree.Assign) and isinstance(path, tree.Member):
            copy = f"{name} = {record.name} {{ ...{name}, {path.name.text}: value }}"
            return advice.adding(f"a declared record's fields cannot be assigned, so write `{copy}`")
        return advice
    if isinstance(declared, tree.Const) and not declared.exported:
        fix = Fix(f"declare it as `let mut {name}`", (Edit(declared.lo, binding.name.lo, "let mut "),))
        return Advice(
            f"a `const` never changes, not even inside: declare it as `let mut {name}`",
            "Variables and constants",
            fix,
            labels,
        )
    if binding.kind == "function" or let or binding.kind == "const":
        return None
    return _rebinding(site, binding)._replace(labels=site.label(binding.name, "bound here"))


def _rebinding(site: Site, binding: Binding) -> Advice:
    name, path = binding.name.text, site.parent(site.node)
    is_whole = isinstance(path, tree.Assign)
    while isinstance(path, tree.Member | tree.Paren):
        path = site.parent(path)
    if site.problem.topic == Topic.IMMUTABLE_ASSIGNED and not is_whole and not isinstance(path, tree.Index):
        record = nominal_of(binding.type)
        copy = f"{record.name} {{ ...{name}, field: value }}" if record else f"{name} {{ field: value }}"
        text = f"records are values, so no one else would see the change: return or store a changed copy, `{copy}`"
        return Advice(f"{text}, and keep that in a `let mut`", "Records")
    if name == "self":
        text = (
            "`self` is immutable: reach the collection through a `let mut`, as in "
            "`let mut items = self.items`, which shares it"
        )
        return Advice(text, _PARAMETERS)
    shares = "" if is_whole else f"; that shares the collection, where `[...{name}]` would copy it"
    advice = Advice(f"rebind it first, with `let mut {name} = {name}`{shares}", _PARAMETERS)
    holder = site.enclosing(binding.name, tree.FunctionDecl, tree.Lambda, tree.For, tree.Arm, tree.Let)
    body = holder.body if isinstance(holder, tree.FunctionDecl | tree.Lambda | tree.For | tree.Arm) else None
    if is_whole and binding.kind == "loop":
        return advice.adding(
            "that does not change the collection or the next round; for that, assign `xs[i]` or use `while`"
        )
    if not isinstance(body, tree.Block) or site.source.text[body.lo] != "{" or not body.lo < site.node.lo < body.hi:
        return advice
    first = body.statements[0] if body.statements else body.tail
    assert first
    separator = f"\n{site.indentation(first)}" if site.line(first) > site.line(body) else "; "
    return advice._replace(fix=insertion("rebind it with `let mut`", first.lo, f"let mut {name} = {name}{separator}"))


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


@advises(Topic.RECORD_FIELD_ASSIGNED)
def _declared_field(site: Site) -> Advice | None:
    node = site.node
    assert isinstance(node, tree.Assign) and isinstance(node.target, tree.Member)
    target, name = node.target, site.found.nominal.name
    value = "$value" if node.operator == "=" else f"$old.{target.name.text} {node.operator[:-1]} $value"
    text = f"assign a changed copy: `$old = {name} {{ ...$old, {target.name.text}: {value} }}`"
    is_certain = node.operator != "??=" and not isinstance(target.receiver, tree.Paren) and not site.found.arguments
    return site.rewrite(node if is_certain else None, text, "Records", old=target.receiver, value=node.value)
