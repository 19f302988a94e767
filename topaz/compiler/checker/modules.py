"""One module, in the order that the language lays down: types, signatures, constants, statements, exports."""

from topaz.compiler.checker import types
from topaz.compiler.checker.annotations import alias_body, declare_aliases
from topaz.compiler.checker.constants import has_constant_shape
from topaz.compiler.checker.context import Context
from topaz.compiler.checker.declarations import declare_nominals, define_nominal
from topaz.compiler.checker.functions import declare_functions
from topaz.compiler.checker.protocols import declare_impl, declare_protocol, derive
from topaz.compiler.checker.statements import check_const, guard_late_assignments
from topaz.compiler.checker.symbols import Binding, Namespace
from topaz.compiler.checker.topics import Topic
from topaz.compiler.checker.types import HAS_PROJECTION, INT, STRING, UNKNOWN, Nominal
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import pattern_names
from topaz.diagnostics import Code

_MAIN = types.function([types.generic("Array", STRING), STRING], types.generic("Result", INT, STRING))


def check_module(cx: Context, imported: dict[str, Namespace]) -> None:
    items = cx.module.program.items
    for item, identity in cx.module.imports.items():
        _import(cx, item, imported[identity])
    _declare_types(cx, items)
    declare_functions(cx, items)
    for position, statement in enumerate(items):
        if isinstance(statement, tree.Const):
            cx.begin_item(position)
            check_const(cx, statement)
            if not has_constant_shape(statement.value):
                message = "a top-level `const` must be a literal, a name, or arithmetic on those: use `let` for this"
                cx.facts.faults[statement.value] = (Code.TYPE_MISMATCH, message)
    _announce_lets(cx, items)
    problems, first = cx.session.problems, len(cx.session.problems)
    for position, statement in enumerate(items):
        cx.begin_item(position)
        cx.statement(statement)
    # The language reports uses before a declaration after the other mistakes of the statements.
    problems[first:] = sorted(problems[first:], key=lambda problem: problem.topic is Topic.EARLY_USE)
    guard_late_assignments(cx)
    _export(cx)


def _import(cx: Context, item: tree.Import, namespace: Namespace) -> None:
    if item.names is None:
        cx.top.values[(item.alias or item.path[-1]).text] = namespace
    for selected in item.names or ():
        name, local = selected.name.text, (selected.alias or selected.name).text
        if binding := namespace.values.get(name):
            cx.top.values[local] = binding
            cx.mention(selected.name, binding.module, binding.name)
            continue
        declared = namespace.types.get(name)
        if declared is None:
            continue  # resolution has reported it, and only an editor checks such a unit
        cx.mention(selected.name, declared.module, declared.declaration.name)
        if isinstance(declared, Nominal):
            cx.nominals[local] = declared
        else:
            cx.top.aliases[local] = declared


def _declare_types(cx: Context, items: list[tree.Statement]) -> None:
    nominals = declare_nominals(cx)
    aliases = declare_aliases(cx, items)
    cx.namespace.types.update((alias.name, alias) for alias in aliases)
    for nominal in nominals:
        define_nominal(cx, nominal)
    written_keys, cx.ungated_keys = cx.ungated_keys, None
    for node, key in written_keys or ():
        cx.gate_key(node, key)
    for item in items:
        if isinstance(item, tree.ProtocolDecl):
            declare_protocol(cx, item)
    for item in items:
        if isinstance(item, tree.ImplDecl):
            declare_impl(cx, item)
    for nominal in nominals:
        derive(cx, nominal)
    for alias in aliases:
        alias_body(cx, alias)


def _announce_lets(cx: Context, items: list[tree.Statement]) -> None:
    """A function may mention a top-level `let` that comes after it."""
    for position, item in enumerate(items):
        for name in pattern_names(item.pattern) if isinstance(item, tree.Let) else ():
            assert isinstance(item, tree.Let)
            binding = Binding(name, "mut" if item.mutable else "let", cx.assumed_type(name) or UNKNOWN, cx.module, item)
            binding.item, binding.reached = position, False
            cx.later_lets.setdefault(name.text, binding)


def _export(cx: Context) -> None:
    namespace = cx.namespace
    namespace.exported.update(name for name, declared in namespace.types.items() if declared.declaration.exported)
    for name, binding in namespace.values.items():
        if isinstance(binding.declaration, tree.Exportable) and binding.declaration.exported:
            namespace.exported.add(name)
            if binding.type.flags & HAS_PROJECTION:
                message = f"the type of the exported `{name}` cannot be named outside this module"
                cx.report(
                    Code.MALFORMED_TYPE,
                    binding.name,
                    message,
                    Topic.ESCAPING_PROJECTION,
                    help="give it a type annotation",
                )
    main = namespace.values.get("main")
    if cx.is_entry and main and main.function and main.kind == "function" and "main" in namespace.exported:
        cx.facts.main, function = main, main.function
        is_plain = not function.variables and not any(function.defaulted)
        if not (is_plain and function.type is _MAIN) and not function.type.has_error:
            wanted = "main(args: Array<string>, stdin: string) -> Result<int, string>"
            message = f"an exported `main` must be `{wanted}`, found `{function}`"
            advice = "for a plain script, drop `export` and call `main()` on the last line"
            cx.report(Code.MALFORMED_TYPE, main.name, message, Topic.MAIN_SIGNATURE, help=advice, function=function)
