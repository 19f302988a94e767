"""From an entry file to a unit: every module that it imports, parsed and in the order of initialisation.

Loading comes first, then the top-level names; the first of the two that reports anything ends the work. Rules that
need scopes are the checker's. Nothing here does I/O: texts come from the loader.
"""

from topaz.compiler.resolve.graph import cycle_diagnostics, initialisation_order
from topaz.compiler.resolve.loader import Loader, LoadError, MemoryLoader
from topaz.compiler.resolve.loading import load_modules
from topaz.compiler.resolve.names import name_diagnostics
from topaz.compiler.resolve.unit import Module, Unit

__all__ = ["LoadError", "Loader", "MemoryLoader", "Module", "Unit", "resolve"]


def resolve(loader: Loader) -> Unit:
    modules, diagnostics = load_modules(loader)
    order = initialisation_order(modules)
    if len(order) < len(modules):
        diagnostics += cycle_diagnostics(modules)
    if diagnostics:
        return Unit(tuple(reversed(modules.values())), tuple(diagnostics))
    return Unit(order, tuple(name_diagnostics(modules)))
