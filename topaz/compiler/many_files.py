"""Checks many files at once, so that a module is checked once however many of them import it.

Take `main` and `cart_test`, which both import `cart`, and `script`, which imports nothing.

1. The files under one root are resolved together, which gives the graph of imports.
2. A file that no other imports is the entry of a *program*: here `main`, `cart_test` and `script`.
3. Programs that share a module are analysed as one unit with several entries: `main` with `cart_test`, and `script`
   alone. Programs that do not parse or resolve go into a unit apart, where they cannot hide the others' mistakes.
4. Each program is given the findings in the modules that it reaches.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from topaz.compiler import pipeline
from topaz.compiler.resolve import Loader, Module, resolve
from topaz.compiler.resolve.together import Together
from topaz.diagnostics import Diagnostic


class CheckedProgram(NamedTuple):
    loader: Loader
    """The one that was given for its entry."""
    files: frozenset[str]
    """The name of each module that it reaches."""
    is_typed: bool
    """Whether the checker went through all of its modules."""
    diagnostics: tuple[Diagnostic, ...]
    warnings: tuple[Diagnostic, ...]


def check_files(loaders: Iterable[Loader], profile: str | None = None, portable: bool = False) -> list[CheckedProgram]:
    """There is a loader for each file, with that file as its entry. Give a package's own entry first.

    Programs that share a module both have its findings. `distinct` lists each once.
    """
    by_root: dict[object, list[Loader]] = {}
    for loader in loaders:
        by_root.setdefault(loader.root, []).append(loader)
    groups = (group for same_root in by_root.values() for group in _groups(same_root))
    return [program for group in groups for program in _check_group(group, profile, portable)]


def distinct(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    by_place = {(found.source.name, found.lo, found.hi, found.code, found.message): found for found in findings}
    return list(by_place.values())


def _groups(loaders: Sequence[Loader]) -> Iterator[list[Loader]]:
    """The loaders of the programs that are to be analysed together."""
    if len(loaders) == 1:
        yield list(loaders)
        return
    unit = resolve(Together(loaders))
    modules = {module.identity: module for module in unit.modules if not module.is_std}
    broken_files = {found.source.name for found in unit.diagnostics}
    cluster_of = _clusters(modules)
    groups: dict[tuple[str, bool], list[Loader]] = {}
    covered: set[str] = set()
    # After the entries, the first file of each cycle that nothing else leads into stands for it.
    for loader in sorted(loaders, key=lambda loader: loader.entry_identity not in unit.entries):
        identity = loader.entry_identity
        if identity in unit.entries or identity not in covered:
            reached = _reached(identity, modules)
            covered |= reached
            is_broken = any(modules[name].source.name in broken_files for name in reached)
            groups.setdefault((cluster_of.get(identity, identity), is_broken), []).append(loader)
    yield from groups.values()


def _check_group(loaders: list[Loader], profile: str | None, portable: bool) -> Iterator[CheckedProgram]:
    analysis = pipeline.analyze(Together(loaders), profile, portable)
    modules = {module.identity: module for module in analysis.unit.modules}
    typed = analysis.facts.namespaces if analysis.facts else {}
    for loader in loaders:
        reached = [modules[identity] for identity in _reached(loader.entry_identity, modules)]
        files = frozenset([loader.entry_name, *(module.source.name for module in reached)])
        errors, warnings = (
            tuple(found for found in findings if len(loaders) == 1 or found.source.name in files)
            for findings in (analysis.diagnostics, analysis.warnings)
        )
        is_typed = all(module in typed and not module.lost_names for module in reached)
        yield CheckedProgram(loader, files, is_typed, errors, warnings)


def _reached(start: str, modules: Mapping[str, Module]) -> set[str]:
    reached, pending = set(), [start]
    while pending:
        identity = pending.pop()
        if identity in modules and identity not in reached:
            reached.add(identity)
            pending += modules[identity].imports.values()
    return reached


def _clusters(modules: Mapping[str, Module]) -> dict[str, str]:
    """For each module, one that stands for all that imports join it to, in either direction."""
    neighbours: dict[str, list[str]] = {identity: [] for identity in modules}
    for identity, module in modules.items():
        for imported in modules.keys() & module.imports.values():
            neighbours[identity].append(imported)
            neighbours[imported].append(identity)
    cluster_of: dict[str, str] = {}
    for start in modules:
        pending = [start]
        while pending:
            if (identity := pending.pop()) not in cluster_of:
                cluster_of[identity] = start
                pending += neighbours[identity]
    return cluster_of
