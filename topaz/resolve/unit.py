"""What module resolution hands to the checker."""

from dataclasses import dataclass

from topaz.diagnostics import Diagnostic, SourceFile
from topaz.syntax import tree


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
