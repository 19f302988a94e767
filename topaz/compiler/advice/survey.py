"""What advice needs to know about a whole module. Each part is worked out once, and only if some rule asks."""

from collections.abc import Callable, Collection
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, TypeVar

from topaz.compiler.advice.helper_names import ModuleHelpers
from topaz.compiler.checker.facts import Facts
from topaz.compiler.checker.symbols import Binding
from topaz.compiler.checker.types import Nominal
from topaz.compiler.resolve.unit import Module, imported_names
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.lexing.lexer import lex
from topaz.compiler.syntax.walk import children
from topaz.diagnostics.spelling import edit_distance, nearest

# In compared characters: about a fifth of a second. A module with more misspellings than that gets no more guesses.
_SPELLING_BUDGET = 600_000

_Known = TypeVar("_Known")


def plain(name: str) -> str:
    """`starts_with`, `StartsWith` and `startsWith` are one name in three styles."""
    return name if name.startswith("__") else name.replace("_", "").lower()


class Guess(NamedTuple):
    name: str
    is_likely: bool


class Survey:
    def __init__(self, module: Module, facts: Facts) -> None:
        self.module = module
        self.facts = facts
        self.renamed_types: set[str] = set()
        """The undeclared type names for which some diagnostic already carries the fix."""
        self._budget = _SPELLING_BUDGET
        self._known: dict[Callable[..., Any], Any] = {}

    def once(self, analysis: Callable[["Survey"], _Known]) -> _Known:
        """The result of an analysis of the whole module, which is worked out when first asked for."""
        if analysis not in self._known:
            self._known[analysis] = analysis(self)
        known: _Known = self._known[analysis]
        return known

    @cached_property
    def parents(self) -> dict[tree.Node, tree.Node]:
        """Has every written node, in source order, and none of those that the checker builds."""
        found: dict[tree.Node, tree.Node] = {}
        pending: list[tuple[tree.Node, tree.Node]] = [(i, self.module.program) for i in self.module.program.items[::-1]]
        while pending:
            node, found[node] = pending.pop()
            pending += [(child, node) for child in reversed(children(node))]
        return found

    @cached_property
    def uses(self) -> dict[str, list[tree.Name]]:
        found: dict[str, list[tree.Name]] = {}
        for node in self.parents:
            if isinstance(node, tree.Name):
                found.setdefault(node.text, []).append(node)
        return found

    @cached_property
    def bindings(self) -> dict[str, list[Binding]]:
        return self.facts.bindings_by_name(self.module)

    @cached_property
    def uses_of(self) -> dict[Binding, list[tree.Name]]:
        found: dict[Binding, list[tree.Name]] = {}
        for name in (name for names in self.uses.values() for name in names):
            if binding := self.facts.names.get(name):
                found.setdefault(binding, []).append(name)
        return found

    @cached_property
    def top_level_names(self) -> set[str]:
        items = self.module.program.items
        imported = {name.text for item in items if isinstance(item, tree.Import) for name in imported_names(item)}
        namespace = self.facts.namespaces[self.module]
        return imported | namespace.values.keys() | namespace.types.keys()

    @cached_property
    def helpers(self) -> ModuleHelpers:
        text = self.module.source.text
        functions = {
            item.signature.name.text: text[item.lo : item.hi]
            for item in self.module.program.items
            if isinstance(item, tree.FunctionDecl)
        }
        local = {name for name, bindings in self.bindings.items() if any(found.item is None for found in bindings)}
        return ModuleHelpers(functions, (self.top_level_names - functions.keys()) | local, self.uses)

    @cached_property
    def _taken_names(self) -> set[str]:
        return {node.text for node in self.parents if isinstance(node, tree.Name | tree.Ident)}

    def fresh_name(self, stem: str) -> str:
        """One that the module does not have, and that no other fix of this round was given."""
        names = (f"{stem}{number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if name not in self._taken_names)
        self._taken_names.add(name)
        return name

    @cached_property
    def comments(self) -> list[tuple[int, int]]:
        return [(comment.lo, comment.hi) for comment in lex(self.module.source).comments]

    @cached_property
    def undeclared_types(self) -> dict[str, list[tree.NamedType]]:
        found: dict[str, list[tree.NamedType]] = {}
        for node in self.parents:
            written = self.facts.types.get(node) if isinstance(node, tree.NamedType) else None
            if (
                isinstance(node, tree.NamedType)
                and written
                and written.kind == "undeclared"
                and written.undeclared_name == node.name.text
            ):
                found.setdefault(node.name.text, []).append(node)
        return found

    @cached_property
    def nominals(self) -> dict[str, Nominal]:
        """Those that the module declares, and those that it imports under their own names."""
        selected = {name.name.text for item in self.module.imports for name in item.names or () if not name.alias}
        return {
            name: declared
            for module, namespace in self.facts.namespaces.items()
            for name, declared in namespace.types.items()
            if isinstance(declared, Nominal) and (module is self.module or name in selected)
        }

    @cached_property
    def enums_by_variant(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, nominal in self.nominals.items():
            for variant in nominal.variants if nominal.kind == "enum" else ():
                found.setdefault(variant, []).append(name)
        return found

    @cached_property
    def may_have_fractions(self) -> bool:
        return any(
            isinstance(node, tree.FloatLiteral)
            or (isinstance(node, tree.Binary | tree.Assign) and node.operator[0] == "/")
            or (isinstance(node, tree.Name) and node.text in ("Math", "toFloat", "parseFloat"))
            for node in self.parents
        )

    @property
    def may_guess(self) -> bool:
        return self._budget > 0

    def guess(self, name: str, candidates: Collection[str]) -> Guess | None:
        """What a misspelt name was meant to be."""
        if not self.may_guess:
            return None
        self._budget -= 3 * len(candidates)
        folded, letters = plain(name), set(name)
        if restyled := [other for other in candidates if other != name and plain(other) == folded]:
            return Guess(min(restyled), len(restyled) == 1 and len(name) > 1)
        # Each letter that the other lacks costs an edit, which rules out most candidates without the full comparison.
        close = [other for other in candidates if len(letters.difference(other)) <= max(len(name), len(other), 3) // 3]
        self._budget -= 2 * len(name) * sum(map(len, close))
        best = nearest(name, close) if self.may_guess else None
        if best is None:
            return None
        distance = edit_distance(name, best)
        is_slip = distance == 1 or (distance == 2 and len(best) >= 8 and name[:2] == best[:2] and name[-1] == best[-1])
        is_alone = is_slip and all(edit_distance(name, other) > distance for other in close if other != best)
        return Guess(best, is_alone and name.rstrip("0123456789") != best.rstrip("0123456789"))
