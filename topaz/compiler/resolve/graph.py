"""The import graph: the order of initialisation, and cycles."""

from collections.abc import Iterator, Mapping
from heapq import heapify, heappop, heappush

from topaz.compiler.resolve.unit import Module, imported_names, path_span
from topaz.diagnostics import Code, Diagnostic

_Edges = Mapping[str, list[str]]


def initialisation_order(modules: Mapping[str, Module]) -> tuple[Module, ...]:
    """Always the smallest identity whose imports are done. Modules that wait on a cycle are left out."""
    waiting = {identity: len(module.imports) for identity, module in modules.items()}
    importers = _importers(modules)
    ready = [identity for identity, count in waiting.items() if not count]
    heapify(ready)
    order = []
    while ready:
        done = heappop(ready)
        order.append(modules[done])
        for importer in importers[done]:
            waiting[importer] -= 1
            if not waiting[importer]:
                heappush(ready, importer)
    return tuple(order)


def break_cycles(modules: Mapping[str, Module]) -> tuple[Module, ...]:
    """Drops each import that closes a cycle, and gives the modules in an order that the checker can take them in."""
    imports = {identity: list(module.imports.values()) for identity, module in modules.items()}
    done: dict[str, Module] = {}
    visited: set[str] = set()
    for identity in (found for start in imports for found in _postorder(start, imports, visited)):
        module = modules[identity]
        for item in [item for item, imported in module.imports.items() if imported not in done]:
            module.lost_names.update(name.text for name in imported_names(item))
            del module.imports[item]
        done[identity] = module
    return tuple(done.values())


def cycle_diagnostics(modules: Mapping[str, Module]) -> list[Diagnostic]:
    """One for each group of modules that all reach one another."""
    imports = {identity: sorted(module.imports.values()) for identity, module in modules.items()}
    diagnostics = []
    for start in sorted(min(group) for group in _groups(imports, _importers(modules))):
        cycle = next((trail for trail in _trails(start, imports) if trail[-1] == start), None)
        if cycle:
            item = next(item for item, target in modules[start].imports.items() if target == cycle[1])
            message = f"modules import one another in a cycle: {' -> '.join(cycle)}"
            advice = "move what they share into a module that imports none of them"
            if len(cycle) == 2:
                message = f"module `{start}` imports itself: {start} -> {start}"
                advice = "remove the import; the standard library's modules are under `std`"
            diagnostics.append(
                Diagnostic(Code.IMPORT_CYCLE, message, modules[start].source, *path_span(item), help=advice)
            )
    return diagnostics


def _importers(modules: Mapping[str, Module]) -> _Edges:
    importers: dict[str, list[str]] = {identity: [] for identity in modules}
    for module in modules.values():
        for imported in module.imports.values():
            importers[imported].append(module.identity)
    return importers


def _groups(imports: _Edges, importers: _Edges) -> Iterator[list[str]]:
    """Kosaraju's strongly connected groups, less the single modules that do not import themselves."""
    visited: set[str] = set()
    finished = [identity for start in imports for identity in _postorder(start, imports, visited)]
    visited.clear()
    for start in reversed(finished):
        group = list(_postorder(start, importers, visited))
        if len(group) > 1 or (group and start in imports[start]):
            yield group


def _postorder(start: str, edges: _Edges, visited: set[str]) -> Iterator[str]:
    stack = [] if start in visited else [(start, iter(edges[start]))]
    visited.add(start)
    while stack:
        successor = next((found for found in stack[-1][1] if found not in visited), None)
        if successor is None:
            yield stack.pop()[0]
        else:
            visited.add(successor)
            stack.append((successor, iter(edges[successor])))


def _trails(start: str, edges: _Edges) -> Iterator[list[str]]:
    """The way to each module that `start` reaches, itself included, depth first. The list is reused."""
    trail, successors, visited = [start], [iter(edges[start])], set[str]()
    while trail:
        successor = next((found for found in successors[-1] if found not in visited), None)
        if successor is None:
            trail.pop()
            successors.pop()
        else:
            visited.add(successor)
            trail.append(successor)
            successors.append(iter(edges[successor]))
            yield trail
