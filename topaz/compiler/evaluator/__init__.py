"""The reference engine: a plain evaluator of the checked tree, to compare the compiled engine with.

It shares the runtime with that engine and nothing else. Every operator tests its operands, every loop takes its
snapshot, and no type steers anything but the guards that the checker placed.
"""

import marshal
import sys
from collections.abc import Sequence

from topaz.compiler.checker import check
from topaz.compiler.evaluator import calls, control, expressions, statements
from topaz.compiler.evaluator.program import RECURSION_LIMIT, ReferenceProgram
from topaz.compiler.instruments import Step, instrument
from topaz.compiler.resolve.unit import Module, Unit
from topaz.compiler.syntax import parse, tree
from topaz.diagnostics import SourceFile

__all__ = ["ReferenceProgram", "image_of", "load"]

RULE_MODULES = (calls, control, expressions, statements)
"""Every module that has `@evaluates` rules. Importing one registers them."""

_Source = tuple[str, str, str, list[str]]
"""A module's identity, file name and text, and the identity that each of its imports names."""


def image_of(unit: Unit, instruments: Sequence[Step] = ()) -> bytes:
    sources = [(m.identity, m.source.name, m.source.text, list(m.imports.values())) for m in unit.modules]
    return marshal.dumps(("reference", sources, list(instruments)))


def load(sources: list[_Source], instruments: list[Step]) -> ReferenceProgram:
    """Analyses an image's sources again. They have passed the checker once."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    unit = Unit(tuple(_module(*source) for source in sources), ())
    facts = check(unit).facts
    instrument(unit, facts, instruments)
    return ReferenceProgram(unit, facts)


def _module(identity: str, name: str, text: str, imported: list[str]) -> Module:
    source = SourceFile(name, text)
    module = Module(identity, source, parse(source))
    items = [item for item in module.program.items if isinstance(item, tree.Import)]
    module.imports.update(zip(items, imported, strict=True))
    return module
