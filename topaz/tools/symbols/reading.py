"""What can be known of a program however unfinished it is. Its mistakes are not reported from here."""

from dataclasses import dataclass, replace

from topaz.compiler.checker import Facts, check
from topaz.compiler.resolve import Loader, Module, Unit, resolve
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children


@dataclass(frozen=True, slots=True)
class Reading:
    loader: Loader
    entry: Module
    facts: Facts
    paths: dict[str, str]
    """By source name. A `std` module has none."""
    mistakes: int
    parses: bool

    def path(self, module: Module) -> str | None:
        return self.paths.get(module.source.name)

    def module(self, item: tree.Import) -> Module | None:
        identity = self.entry.imports.get(item)
        return next((module for module in self.facts.namespaces if module.identity == identity), None)


def read(loader: Loader, paths: dict[str, str]) -> Reading:
    unit = resolve(loader)
    if not unit.modules:
        loader.read_entry()  # raises the reason
    modules = _in_checkable_order(unit, loader.entry_identity) if unit.diagnostics else unit.modules
    checked = check(Unit(modules, ()))
    entry = modules[-1]
    phases = (found.code.phase for found in unit.diagnostics if found.source is entry.source)
    parses = all(phase == "resolve" for phase in phases)
    return Reading(loader, entry, checked.facts, paths, len(unit.diagnostics) + len(checked.problems), parses)


def _in_checkable_order(unit: Unit, entry: str) -> tuple[Module, ...]:
    """Imports first, less those that close a cycle."""
    waiting = {module.identity: module for module in unit.modules}
    done: dict[str, Module] = {}

    def visit(module: Module) -> None:
        for identity in module.imports.values():
            if identity in waiting:
                visit(waiting.pop(identity))
        imports = {item: identity for item, identity in module.imports.items() if identity in done}
        done[module.identity] = replace(module, imports=imports)

    visit(waiting.pop(entry))
    return tuple(done.values())


def path_to_name(program: tree.Program, offset: int) -> list[tree.Node]:
    """From the program down to the name that the offset is in or touches. Empty if there is none."""
    pending: list[tuple[int, tree.Node]] = [(0, program)]
    path: list[tree.Node] = []
    while pending:
        depth, node = pending.pop()
        path[depth:] = [node]
        if isinstance(node, tree.Name | tree.Ident):
            return path
        pending += ((depth + 1, child) for child in children(node) if child.lo <= offset <= child.hi)
    return []
