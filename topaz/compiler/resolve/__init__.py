"""From an entry file to a unit: every module that it imports, parsed and in the order of initialisation.

Loading comes first, then the top-level names. Rules that need scopes are the checker's, which can take the unit
whatever is reported here. Nothing here does I/O: texts come from the loader.
"""

from topaz.compiler.resolve.graph import break_cycles, cycle_diagnostics, initialisation_order
from topaz.compiler.resolve.loader import Loader, LoadError, MemoryLoader
from topaz.compiler.resolve.loading import Parser, load_modules
from topaz.compiler.resolve.names import name_diagnostics
from topaz.compiler.resolve.unit import Module, Unit
from topaz.compiler.syntax import parse, tree

__all__ = ["LoadError", "Loader", "MemoryLoader", "Module", "Unit", "resolve"]


def resolve(loader: Loader, parser: Parser = parse) -> Unit:
    """A caller that resolves the same texts again and again can give a `parser` that remembers its trees."""
    modules, diagnostics = load_modules(loader, parser)
    entries = _entries(modules) if loader.other_entries else frozenset()
    order = initialisation_order(modules)
    if len(order) < len(modules):
        diagnostics += cycle_diagnostics(modules)
        order = break_cycles(modules)
    if all(module.is_whole for module in order):
        diagnostics += name_diagnostics(modules)
    return Unit(order, tuple(diagnostics), entries)


def _entries(modules: dict[str, Module]) -> frozenset[str]:
    """Those that nothing imports; and a package's entry, with its `main`, stays one when a test imports it."""
    imported = {identity for module in modules.values() for identity in module.imports.values()}
    likely = (name for place, name in enumerate(modules) if not place or name.rpartition(".")[2] == "main")
    return frozenset(modules.keys() - imported).union(name for name in likely if _exports_main(modules[name]))


def _exports_main(module: Module) -> bool:
    functions = (item for item in module.program.items if isinstance(item, tree.FunctionDecl) and item.exported)
    return any(function.signature.name.text == "main" for function in functions)
