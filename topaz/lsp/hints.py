"""Inlay hints: the type of each name that a `let`, a `const`, a `for` or a lambda binds without saying it."""

from collections.abc import Sequence

from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import descendants
from topaz.lsp.question import Question
from topaz.text import Json

_TYPE_HINT = 1
_LONGEST_TYPE = 60


def inlay_hints(question: Question) -> list[Json]:
    (lo, hi), reading = question.selection, question.project.reading(question.path)
    items = [item for item in reading.entry.program.items if item.lo <= hi and lo <= item.hi]
    names = [name for item in items for node in descendants(item) for name in _untyped_names(node)]
    hints = []
    for name in sorted(names, key=lambda name: name.hi):
        binding = reading.facts.definitions.get(name)
        if lo <= name.hi <= hi and binding and not binding.type.loose:
            label = f": {binding.type.text(_LONGEST_TYPE)}"
            hints.append({"position": question.source.lsp_position(name.hi), "label": label, "kind": _TYPE_HINT})
    return hints


def _untyped_names(node: tree.Node) -> Sequence[tree.Ident]:
    match node:
        case tree.Let(annotation=None) | tree.For() | tree.ForClause():
            return [part.name for part in descendants(node.pattern) if isinstance(part, tree.NamePattern)]
        case tree.Const(annotation=None):
            return [node.name]
        case tree.Lambda():
            return [parameter.name for parameter in node.parameters if parameter.annotation is None]
    return []
