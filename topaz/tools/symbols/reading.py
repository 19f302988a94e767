"""What can be known of a file however unfinished it is: one pass of the checker, with no advice and no mending."""

from dataclasses import dataclass

from topaz.compiler.checker import Facts, check
from topaz.compiler.checker.problems import Problem
from topaz.compiler.resolve import Loader, Module, Unit, resolve
from topaz.compiler.syntax import tree
from topaz.compiler.syntax.walk import children


class Refusal(Exception):
    """Why a request cannot be met, for the user."""


@dataclass(frozen=True, slots=True)
class Reading:
    """Files that were read together have a reading each, and these differ only in `entry`."""

    loader: Loader
    entry: Module
    facts: Facts
    paths: dict[str, str]
    """By source name. A `std` module has none."""
    unit: Unit
    problems: list[Problem]
    modules: dict[str, Module]
    """By identity."""

    @property
    def own_path(self) -> str:
        return self.paths[self.entry.source.name]

    @property
    def parses(self) -> bool:
        own = (found for found in self.unit.diagnostics if found.source.name == self.entry.source.name)
        return all(found.code.phase == "resolve" for found in own)

    @property
    def mistakes(self) -> int:
        """In this file alone."""
        unresolved = sum(found.source.name == self.entry.source.name for found in self.unit.diagnostics)
        return unresolved + sum(problem.module is self.entry for problem in self.problems)

    def path(self, module: Module) -> str | None:
        return self.paths.get(module.source.name)

    def module(self, item: tree.Import) -> Module | None:
        return self.modules.get(self.entry.imports.get(item, ""))


def read(loader: Loader, paths: dict[str, str]) -> Reading:
    unit = resolve(loader)
    modules = {module.identity: module for module in unit.modules}
    if loader.entry_identity not in modules:
        loader.read_entry()  # raises the reason
    facts, problems = check(unit)
    if len(facts.namespaces) < len(modules):
        raise Refusal(f"{problems[-1].module.source.name} has a type that is too large, so the checker stopped there")
    return Reading(loader, modules[loader.entry_identity], facts, paths, unit, problems, modules)


def reached_from(start: Module, modules: dict[str, Module]) -> set[Module]:
    """The module, and all that it imports, directly or not."""
    reached, pending = set(), [start]
    while pending:
        if (module := pending.pop()) not in reached:
            reached.add(module)
            pending += (modules[identity] for identity in module.imports.values())
    return reached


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
