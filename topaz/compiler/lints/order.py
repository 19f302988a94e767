"""Top-level code that reaches a name before its declaration has run, and a `main` that nothing reaches."""

from bisect import bisect_right

from topaz.compiler.lints.timing import function_around
from topaz.compiler.lints.walk import Walk, edit, reads
from topaz.compiler.syntax import tree
from topaz.diagnostics import Code

_SECTION = "Scope and declaration order"


def _mentions(walk: Walk) -> dict[int, list[tree.Name]]:
    """For each top-level statement, the top-level names that it uses when it runs or, for a function, is called."""
    items = walk.module.program.items
    starts = [item.lo for item in items]
    found: dict[int, list[tree.Name]] = {}
    for binding, uses in walk.uses.items():
        if binding.item is not None and binding.module is walk.module and binding.kind != "const":
            for use in uses:
                position = bisect_right(starts, use.lo) - 1
                around = function_around(walk, use)
                if around is None or around is items[position]:
                    found.setdefault(position, []).append(use)
    return {position: sorted(uses, key=lambda use: use.lo) for position, uses in found.items()}


@reads(tree.Program)
def _early_uses(walk: Walk, program: tree.Program) -> None:
    own = [(binding, uses) for binding, uses in walk.uses.items() if binding.item is not None]
    if all(uses[0].lo >= binding.declaration.hi for binding, uses in own if binding.module is walk.module):
        return  # nothing is mentioned above its declaration
    mentions = _mentions(walk)
    # What was declared for one statement is declared for all later ones, so no function needs a second visit.
    visited = set()
    for position, statement in enumerate(program.items):
        runs_now = not isinstance(statement, tree.FunctionDecl | tree.Defer)
        pending = [(name, name) for name in mentions.get(position, []) if runs_now]
        for start, name in pending:
            binding = walk.facts.names[name]
            if binding in visited or binding.item is None:
                continue
            visited.add(binding)
            if binding.item >= position:
                through = "" if name is start else f", through `{start.text}`,"
                message = f"this reaches `{name.text}`{through} before its declaration has run, which is a fault"
                advice = "the top level runs in order, and functions are not hoisted: move the declaration above this"
                walk.warn(Code.CERTAIN_FAULT, start, message, advice, _SECTION, label=(binding.name, "declared here"))
            elif binding.kind == "function" and walk.text.startswith(("(", "<"), name.hi):
                pending += [(start, inner) for inner in mentions.get(binding.item, [])]


@reads(tree.Program)
def _idle_main(walk: Walk, program: tree.Program) -> None:
    main = walk.facts.namespaces[walk.module].values.get("main") if walk.is_entry else None
    declared = main.declaration if main else None
    if main and isinstance(declared, tree.FunctionDecl) and not declared.exported and main not in walk.uses:
        end = len(walk.text)
        line = "main()\n" if walk.text.endswith("\n") else "\nmain()\n"
        call = None if declared.signature.parameters else edit("call it on the last line", end, end, line)
        # A program that does something already may have left its `main` behind on purpose.
        is_idle = all(
            isinstance(item, tree.Import | tree.Exportable | tree.ImplDecl | tree.ProtocolDecl)
            for item in program.items
        )
        message = "`main` is never called, so its body does not run"
        advice = (
            "call it on the last line, as `main()`; only `export function main(args: Array<string>, stdin: string) "
            "-> Result<int, string>` is called for you"
        )
        fix = call if is_idle else None
        walk.warn(Code.MAIN_NEVER_CALLED, main.name, message, advice, "getting-started", fix=fix, suggestion=call)
