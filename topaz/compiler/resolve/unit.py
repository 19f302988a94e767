"""What module resolution hands to the checker."""

from typing import NamedTuple

from topaz.compiler.syntax import Parsed, tree
from topaz.diagnostics import Diagnostic, SourceFile


class Module:
    """Compared and hashed by identity, as nodes are."""

    def __init__(self, identity: str, source: SourceFile, parsed: Parsed) -> None:
        self.identity = identity
        self.source = source
        self.program = parsed.program
        self.imports: dict[tree.Import, str] = {}
        """The identity of the module that each import item names."""
        self.lost_names = set(parsed.lost_names)
        """Those that a failed import or a statement that does not parse would have declared."""
        self.is_whole = parsed.is_whole
        """Whether every statement parsed."""
        self.stand_ins = parsed.stand_ins
        """Edits that make a module whole, for a copy of its text."""

    @property
    def is_std(self) -> bool:
        return self.source.name.startswith("<std.")


class Unit(NamedTuple):
    modules: tuple[Module, ...]
    """Every module that could be read, each after those that it imports, and the entry last."""
    diagnostics: tuple[Diagnostic, ...]
    entries: frozenset[str] = frozenset()
    """If the loader has other entries: the identities of the modules that are checked as entries."""

    @property
    def entry(self) -> Module:
        return self.modules[-1]

    def is_entry(self, module: Module) -> bool:
        return module.identity in self.entries if self.entries else module is self.entry


def path_span(item: tree.Import) -> tuple[int, int]:
    return item.path[0].lo, item.path[-1].hi


def imported_names(item: tree.Import) -> list[tree.Ident]:
    return [name.alias or name.name for name in item.names] if item.names else [item.alias or item.path[-1]]


def initialisation_contexts(unit: Unit) -> dict[str, str]:
    """What a fault adds to its message while each module is initialised: a shortest chain of imports that needs it."""
    modules = {module.identity: module for module in unit.modules}
    chains = {unit.entry.identity: unit.entry.identity}
    reached = [unit.entry]
    for module in reached:
        for identity in sorted(set(module.imports.values()) - chains.keys()):
            chains[identity] = f"{chains[module.identity][-400:]} -> {identity}"
            reached.append(modules[identity])
    contexts = {identity: f" (while initialising module `{identity}`: {chain})" for identity, chain in chains.items()}
    return contexts | {unit.entry.identity: ""}
