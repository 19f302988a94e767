"""Which strings cannot be the growing ones that `texts` takes care over. A mistake here costs only time."""

from functools import cached_property

from topaz.compiler.checker.facts import Facts, LibraryCall
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.codegen.usage import Usage
from topaz.compiler.syntax import tree

_ONLY_LOOK = ("print", "toInt", "Err", "Map.get", "Map.containsKey", "Set.add", "Set.contains", "Bytes.encodeUtf8")
_TAKE_A_KEY_FIRST = ("Map.insert", "Map.getOr", "Map.update")
_KEEP_THEIR_RECEIVER = ("byteLength", "scalars", "slice", "trim", "trimStart", "trimEnd")
"""The first is remembered with its string, and each of the others may give the string itself."""


class StringUses:
    def __init__(self, facts: Facts, usage: Usage) -> None:
        self._facts = facts
        self._usage = usage

    @cached_property
    def used_up(self) -> set[tree.Node]:
        """The expressions whose value is looked at on the spot, or is a key, and is never appended to."""
        found: set[tree.Node] = set()
        for node in self._usage.nodes:
            plan = self._facts.calls.get(node) if isinstance(node, tree.Call) else None
            if isinstance(plan, LibraryCall):
                name = plan.member.qualified_name
                found.update([plan.receiver] if plan.receiver and plan.member.name not in _KEEP_THEIR_RECEIVER else [])
                if name in _ONLY_LOOK or name in _TAKE_A_KEY_FIRST:
                    found.update(value for value, slot in plan.arguments if slot == 0)
            elif isinstance(node, tree.Binary) and node.operator in ("==", "!=", "<", ">", "<=", ">=", "in"):
                found.update((node.left, node.right))
            elif isinstance(node, tree.Assign) and node.operator == "+=":
                found.add(node.value)
            elif isinstance(node, tree.Paren) and node in found:
                found.add(node.inner)
        return found

    def is_never_shared(self, variable: Binding) -> bool:
        """Whether a local starts as a string of its own, and no loop that it outlasts hands its value to anything."""
        return variable in self._never_shared

    @cached_property
    def _never_shared(self) -> set[Binding]:
        facts, harmless = self._facts, set(self.used_up)
        own: set[Binding] = set()
        shared: set[Binding | None] = set()
        for node in self._usage.nodes:
            if isinstance(node, tree.Let) and isinstance(node.pattern, tree.NamePattern) and node.mutable:
                if isinstance(_start_of(node.value), tree.StringLiteral | tree.Interpolation):
                    own.add(facts.definitions[node.pattern.name])
            elif isinstance(node, tree.Assign) and (variable := facts.names.get(node.target)):
                start = _start_of(node.value) if node.operator == "=" else node.target
                if facts.names.get(start) is variable or isinstance(start, tree.StringLiteral | tree.Interpolation):
                    harmless.update((node.target, start))
                else:
                    shared.add(variable)
        shared.update(facts.names[use] for use in self._usage.repeated_uses if use not in harmless)
        return {variable for variable in own if variable not in shared}


def _start_of(text: tree.Expr) -> tree.Expr:
    while True:
        if isinstance(text, tree.Binary) and text.operator == "+":
            text = text.left
        elif isinstance(text, tree.Interpolation) and text.values and not text.parts[0]:
            text = text.values[0]
        else:
            return text
