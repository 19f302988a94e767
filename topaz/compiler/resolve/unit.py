"""What module resolution hands to the checker."""

from dataclasses import dataclass

from topaz.compiler.syntax import tree
from topaz.diagnostics import Diagnostic, SourceFile


@dataclass(frozen=True, slots=True, eq=False)
class Module:
    identity: str
    source: SourceFile
    program: tree.Program
    imports: dict[tree.Import, str]
    """The identity of the module that each import item names."""

    @property
    def is_std(self) -> bool:
        return self.source.name.startswith("<std.")


@dataclass(frozen=True, slots=True)
class Unit:
    modules: tuple[Module, ...]
    """Without diagnostics: every module in initialisation order, the entry last. With them: those that parsed."""
    diagnostics: tuple[Diagnostic, ...]

    @property
    def entry(self) -> Module:
        return self.modules[-1]


def path_span(item: tree.Import) -> tuple[int, int]:
    return item.path[0].lo, item.path[-1].hi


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
