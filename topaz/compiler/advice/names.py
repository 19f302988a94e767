"""Names that are not defined: slips, habits from other languages, and names that are only out of reach."""

from topaz.compiler.advice import forms
from topaz.compiler.advice.foreign_calls import dotted, from_elsewhere
from topaz.compiler.advice.listing import by_likeness, nearest_members, statics_of
from topaz.compiler.advice.site import Advice, Site, advises, insertion, replacement
from topaz.compiler.advice.tables import VALUES
from topaz.compiler.checker.problems import quoted
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import Nominal
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code, Edit, Fix
from topaz.runtime import library
from topaz.text import BYTE_ORDER_MARK

_SCOPES = "Scope and declaration order"


@advises(Topic.UNBOUND)
def _unbound(site: Site) -> Advice | None:
    node = site.node
    assert isinstance(node, tree.Name)
    if nominal := site.survey.nominals.get(node.text):
        return _type_as_value(site, node, nominal)
    for rule in (_undeclared_variable, _variant_or_member, _own_slip, from_elsewhere, _library, _misspelt):
        if advice := rule(site, node):
            return advice._replace(message=advice.message or _whole_name(site, node))
    if isinstance(access := site.parent(node), tree.Member) and site.call_of(access):
        namespaces = ", ".join(name for name in library.TABLE_NAMES if name and statics_of(name))
        return Advice(
            f"declare it with `let`, or import it; the library's namespaces are {namespaces}", "stdlib/overview"
        )
    if site.call_of(node):
        return Advice(
            f"declare it with `function`; the built-in ones are {', '.join(statics_of(''))}", "Free functions"
        )
    if isinstance(site.parent(node), tree.Interpolation):
        return Advice(
            "braces in a string hold an expression: write `\\{` and `\\}` for the characters", "Escapes and braces"
        )
    if isinstance(site.parent(node), tree.Update) and node.text[0].isupper():
        return Advice(
            f"declare it: `record {node.text} {{ field: int }}`; an alias takes a plain `{{ field: 1 }}`", "Records"
        )
    if node.text in ("int", "float", "string", "bool"):
        text = f"a type stands after a colon, as in `let mut xs: Array<{node.text}> = []`"
        return Advice(text, "Inference and annotations")
    return Advice(f"declare it first, with `let {node.text} = ...`", "Variables and constants")


def _whole_name(site: Site, head: tree.Name) -> str:
    """Of `Math.pow`, it is not `Math` that is missing."""
    access = site.parent(head)
    if not isinstance(access, tree.Member) or not statics_of(head.text) or access.name.text in statics_of(head.text):
        return ""
    return f"`{head.text}` has no member `{access.name.text}`"


def _first_assignment(site: Site, name: str) -> tree.Assign | None:
    first = site.survey.uses[name][0] if name in site.survey.uses else None
    statement = site.parent(first) if first else None
    if isinstance(statement, tree.Assign) and statement.target is first and statement.operator == "=":
        return None if first in site.facts.names or name in site.survey.bindings else statement
    return None


def _undeclared_variable(site: Site, node: tree.Name) -> Advice | None:
    """`x = 1` with no `let`, and each later use of that `x`."""
    statement = _first_assignment(site, node.text)
    if statement is None:
        return None
    uses, block = site.survey.uses[node.text], site.parent(statement)
    if len(uses) > 1 and uses[1].lo < statement.hi:
        return None
    if len(uses) == 1 and (guess := _misspelt(site, node)):
        return guess.adding(f"to declare a new name, write `let {node.text} = ...`")
    is_changed = any(isinstance(user := site.parent(use), tree.Assign) and user.target is use for use in uses[1:50])
    words = "let mut " if is_changed else "let "
    if block and uses[-1].lo > block.hi:
        text = f"declare it before the block, as `let mut {node.text} = ...`, or bind the value of an `if`"
        return Advice(f"{text}: `let {node.text} = if test {{ a }} else {{ b }}`", _SCOPES)
    text = f"assignment does not declare a name: write `{words}{node.text} = ...` on line {site.line(statement)}"
    text += "" if is_changed else ", or `let mut` if it will change"
    return Advice(text, "Variables and constants", insertion(f"declare it with `{words.strip()}`", statement.lo, words))


def _variant_or_member(site: Site, node: tree.Name) -> Advice | None:
    name = node.text
    if enums := site.survey.enums_by_variant.get(name):
        text = f"write `{enums[0]}.{name}`: outside a pattern, a variant is named through its enum"
        return site.rewrite(node if len(enums) == 1 else None, text, "Enums")
    block = site.enclosing(node, tree.ImplDecl)
    has_self = site.problem.scope.value("self") is not None
    if name in ("this", "self", "Self"):
        if name == "this" and has_self:
            return Advice("the receiver is `self`", "Methods", replacement(node, "self"))
        if name == "Self" and block:
            return Advice(
                f"write the type's own name, `{block.target.text}`", "Methods", replacement(node, block.target.text)
            )
        return Advice(
            "a method names its receiver first, inside an `impl`: `function area(self) -> int { ... }`", "Methods"
        )
    owner = site.survey.nominals.get(block.target.text) if block else None
    if owner and has_self and (name in owner.fields or name in owner.methods):
        return site.rewrite(node, f"write `self.{name}`: members are reached only through `self`", "Methods")
    for module, namespace in site.facts.namespaces.items():
        if name in namespace.exported and module.identity in site.problem.module.imports.values():
            return Advice(
                f"it is in another module: `import {module.identity} {{ {name} }}` brings the name in", "Imports"
            )
    return None


def _visible(site: Site, node: tree.Name) -> list[str]:
    is_called = site.call_of(node) is not None or site.is_stage(node)
    if not site.survey.may_guess:
        return []
    return [
        name
        for scope in site.problem.scope.outward()
        for name, found in scope.values.items()
        if not isinstance(found, Binding)
        or (
            (
                found.declaration.hi <= node.lo
                or found.kind not in ("let", "mut")
                or found.module is not site.problem.module
            )
            and (not is_called or found.type.kind == "function" or found.type.is_unknown)
            and not site.survey.helpers.original_name(name)
        )
    ]


def _own_slip(site: Site, node: tree.Name) -> Advice | None:
    """A variable named like a foreign function, such as `count`, is more likely a slip for one of the author's own."""
    is_variable = site.call_of(node) is None and len(dotted(site, node)) == 1 and not forms.forms_in(VALUES, node.text)
    return _out_of_reach(site, node) or (_misspelt(site, node) if is_variable else None)


def _misspelt(site: Site, node: tree.Name) -> Advice | None:
    candidates = [*_visible(site, node), *statics_of("")]
    if not site.call_of(node):
        candidates += ["None", "true", "false", "null"]
    if node.text[0].isupper() or isinstance(site.parent(node), tree.Member):
        candidates += [*site.survey.nominals, *(name for name in library.TABLE_NAMES if name[:1].isupper())]
    return site.did_you_mean(node, dict.fromkeys(candidates))


def _library(site: Site, node: tree.Name) -> Advice | None:
    access = site.parent(node)
    namespace = next((name for name in library.TABLE_NAMES if name and name.lower() == node.text.lower()), "")
    signatures = statics_of(namespace) if namespace else {}
    if not signatures or not isinstance(access, tree.Member):
        return None
    name, call = access.name.text, site.call_of(access)
    if name in signatures and namespace != node.text:
        return Advice(f"write `{namespace}.{name}`, which needs no import", namespace, replacement(node, namespace))
    if name in signatures:
        if site.is_stage(access):
            return site.rewrite(access, f"call it: `{namespace}.{name}()`", "The pipe operator")
        member = library.static(namespace, name)
        names = ", ".join(member.signature.names) if member else ""
        text = f"it can only be called, so wrap it in a lambda: `({names}) => {namespace}.{name}({names})`"
        return site.rewrite(access if names and not call else None, text, "Lambdas")
    if namespace != node.text:
        return None
    guess = site.did_you_mean(access.name, signatures) or Advice("")
    return guess.adding(nearest_members(name, signatures))._replace(section=namespace)


def _out_of_reach(site: Site, node: tree.Name) -> Advice | None:
    declared = site.survey.bindings.get(node.text, [])
    if not declared or (site.call_of(node) and all(b.type.kind != "function" for b in declared[:20])):
        return None
    constant = site.enclosing(node, tree.Const)
    if constant and isinstance(site.parent(constant), tree.Program) and any(b.item is not None for b in declared[:20]):
        word = site.source.text.rfind("const", constant.lo, constant.name.lo)
        text = (
            "a top-level `const` is worked out before all else, and sees only the constants above it: write "
            f"`let {constant.name.text}`"
        )
        return Advice(text, _SCOPES, replacement(tree.Node(word, word + len("const")), "let"))
    holder = site.enclosing(node, tree.FunctionDecl)
    near = [b for b in declared[:50] if site.enclosing(b.name, tree.FunctionDecl) is holder]
    if not near and _misspelt(site, node):
        return None
    binding = next((b for b in reversed(near) if b.name.lo < node.lo), (near or declared)[0])
    if binding.declaration.lo < node.lo < binding.declaration.hi and binding.kind in ("let", "mut"):
        text = "a `let` is not visible in its own value; for recursion declare a `function`, with its result type"
    elif binding.name.lo > node.lo and near:
        text = "it is declared further down: move the declaration above this use"
    elif near:
        text = (
            "a name lives only to the end of its block: declare it before the block, with `let mut`, and assign inside"
        )
    else:
        text = "it is local to another function or block: pass it as a parameter, or declare it at the top level"
    return Advice(text, _SCOPES, labels=site.label(binding.name, "declared here"))


def _type_as_value(site: Site, node: tree.Name, nominal: Nominal) -> Advice:
    call, name = site.call_of(node), nominal.name
    if nominal.kind == "enum":
        first = next(iter(nominal.variants), "Variant")
        return Advice(
            f"name one of its variants, as in `{name}.{first}`; to go through them, list them in an array", "Enums"
        )
    if nominal.kind == "newtype":
        return Advice(f"build one with `{name}(value)`; to pass the constructor, write `x => {name}(x)`", "Newtypes")
    shape = ", ".join(f"{field}: {field}" for field in list(nominal.fields)[:6])
    text = f"a record is built with braces and field names: `{name} {{ {shape} }}`"
    if call is None:
        return Advice(f"{text}; there are no static methods, so a constructor is a plain function", "Records")
    fields = list(nominal.fields)
    if len(call.arguments) > len(fields) or any(isinstance(argument, tree.Spread) for argument in call.arguments):
        return Advice(text, "Records")
    parts = [
        site.text(argument) if isinstance(argument, tree.FieldValue) else f"{field}: {site.text(argument)}"
        for field, argument in zip(fields, call.arguments, strict=False)
    ]
    built = f"{name} {{ {', '.join(parts)} }}" if parts else f"{name} {{}}"
    edit = Edit(call.lo, call.hi, f"({built})" if site.is_in_a_header(call) else built)
    return Advice(text, "Records", None if call.type_arguments or site.is_stage(call) else Fix("use braces", (edit,)))


@advises(Topic.NONE_CALLED)
def _none_called(site: Site) -> Advice | None:
    return site.rewrite(site.call_of(site.node), "write `None`, without parentheses", "Optional values")


@advises(Topic.EARLY_USE, Topic.EARLY_CALL)
def _early_use(site: Site) -> Advice | None:
    binding = site.problem.binding
    assert binding
    advice = Advice(site.problem.help, _SCOPES, labels=site.label(binding.name, "declared here"))
    items, text = site.problem.module.program.items, site.source.text
    user = next((item for item in items if item.lo <= site.node.lo < item.hi), None)
    declared = binding.declaration
    if binding.kind != "function" or user is None:
        return advice
    # Functions that a function calls must be above the use as well, so all the later ones move up together.
    later = [item for item in items if isinstance(item, tree.FunctionDecl) and item.lo > user.lo]
    start = text.rfind("\n", 0, user.lo) + 1
    if declared not in later or len(later) > 40 or text[start : user.lo].strip(" \t" + BYTE_ORDER_MARK):
        return advice
    spans = [_with_comments(text, item) for item in later]
    if any(lo <= user.hi for lo, _ in spans):
        return advice
    moved = "".join(text[lo:hi].strip("\r\n") + "\n\n" for lo, hi in spans)
    start = _with_comments(text, user)[0] if start else user.lo
    edits = (Edit(start, start, moved), *(Edit(lo, hi, "") for lo, hi in spans))
    return advice._replace(fix=Fix("move the function declarations above this statement", edits))


def _with_comments(text: str, item: tree.Node) -> tuple[int, int]:
    """The item's span, with the comment lines directly above it."""
    lo = text.rfind("\n", 0, item.lo) + 1
    if text[lo : item.lo].strip():
        return item.lo, item.hi
    while lo and text[(above := text.rfind("\n", 0, lo - 1) + 1) : lo].lstrip().startswith("//"):
        lo = above
    return lo, item.hi


@advises(Code.NOT_EXPORTED)
def _not_exported(site: Site) -> Advice | None:
    if site.problem.help or not isinstance(site.node, tree.Ident):
        return None
    guess = site.did_you_mean(site.node, site.problem.names) or Advice("")
    return guess.adding(f"it exports {quoted(by_likeness(site.node.text, site.problem.names[:200]))}")
