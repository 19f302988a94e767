"""Top-level code that reaches a name before its declaration has run, and a `main` that nothing reaches."""

from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

_SECTION = "Scope and declaration order"


@reads(tree.Lambda, tree.Defer, tree.ImplDecl, tree.RecordDecl, tree.FunctionDecl)
def _delayed(walk: Walk, node: tree.Node) -> None:
    if not (isinstance(node, tree.FunctionDecl) and node is walk.module.program.items[walk.item]):
        walk.delayed_until = max(walk.delayed_until, node.hi)


@reads(tree.Name)
def _mention(walk: Walk, node: tree.Name) -> None:
    binding = walk.facts.names.get(node)
    if binding and binding.item is not None and binding.module is walk.module and node.lo >= walk.delayed_until:
        walk.mentions.setdefault(walk.item, []).append(node)


@reads(tree.Program)
def _early_uses(walk: Walk, program: tree.Program) -> None:
    # What was declared for one statement is declared for all later ones, so no function needs a second visit.
    visited = set()
    for position, statement in enumerate(program.items):
        pending = (
            []
            if isinstance(statement, tree.FunctionDecl)
            else [(name, name) for name in walk.mentions.get(position, [])]
        )
        for start, name in pending:
            binding = walk.facts.names[name]
            if binding in visited or binding.kind == "const" or binding.item is None:
                continue
            visited.add(binding)
            if binding.item >= position:
                through = "" if name is start else f", through `{start.text}`,"
                message = f"this reaches `{name.text}`{through} before its declaration has run, which is a fault"
                advice = (
                    "the top level runs in order, and functions are not hoisted: move the declaration above this "
                    "statement"
                )
                walk.warn(Code.CERTAIN_FAULT, start, message, advice, _SECTION, label=(binding.name, "declared here"))
            elif binding.kind == "function" and walk.text.startswith(("(", "<"), name.hi):
                pending += [(start, inner) for inner in walk.mentions.get(binding.item, [])]


@reads(tree.Program)
def _idle_main(walk: Walk, program: tree.Program) -> None:
    main = walk.facts.namespaces[walk.module].values.get("main") if walk.is_entry else None
    declared = main.declaration if main else None
    if main and isinstance(declared, tree.FunctionDecl) and not declared.exported and main not in walk.used:
        end = len(walk.text)
        call = "main()\n" if walk.text.endswith("\n") else "\nmain()\n"
        fix = None if declared.signature.parameters else edit("call it on the last line", end, end, call)
        advice = (
            "call it on the last line, as `main()`; only `export function main(args: Array<string>, stdin: string) "
            "-> Result<int, string>` is called for you"
        )
        walk.warn(
            Code.MAIN_NEVER_CALLED,
            main.name,
            "`main` is never called, so its body does not run",
            advice,
            "getting-started",
            fix,
        )
