"""Text to diagnostics, and a clean unit to a runnable image. Every shell calls this, so all give the same answers."""

from __future__ import annotations

import sys

from topaz.compiler import mending
from topaz.compiler.diagnosis import Analysis as Analysis
from topaz.compiler.diagnosis import Restrictions
from topaz.compiler.mending import Fixed as Fixed
from topaz.compiler.resolve import Loader
from topaz.diagnostics.faults import fault_diagnostic as fault_diagnostic
from topaz.installation import Engine as Engine

# The parser bounds a tree's height; the passes over it spend a few Python frames, and no C stack, on each level.
_RECURSION_LIMIT = 200_000


def allow_deep_trees() -> None:
    """Also for those who walk a tree without coming through here."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))


def analyze(loader: Loader, profile: str | None = None, portable: bool = False) -> Analysis:
    """The mistakes of every stage, also those that others hide, each at its place in the loader's texts.

    With `portable`, each form that the original toolchain could not run is an error too.
    """
    allow_deep_trees()
    return mending.analyze(loader, Restrictions(profile, portable))


def fix(loader: Loader, profile: str | None = None, portable: bool = False) -> Fixed:
    """Applies the fixes of errors and warnings, in memory, to every file that the loader lets it rewrite."""
    allow_deep_trees()
    return mending.fix(loader, Restrictions(profile, portable))


def build(analysis: Analysis, engine: Engine = "self") -> bytes:
    """The image that `launch.prepare` runs. The analysis must have no diagnostics."""
    if engine == "reference":
        from topaz.compiler.evaluator import image_of

        return image_of(analysis.unit)

    from topaz.compiler.codegen import compile_unit

    assert analysis.facts is not None
    return compile_unit(analysis.unit, analysis.facts)


def build_native(analysis: Analysis, memory_bytes: int = sys.maxsize) -> bytes:
    """The image of the native tier, for a run with at most that much memory. Raises `StaysInPython`."""
    from topaz.compiler.native.image import image_of

    assert analysis.facts is not None
    return image_of(analysis.unit, analysis.facts, memory_bytes)
