"""From the image that `pipeline.build` made to something that can be run. A worker imports this and little else."""

from __future__ import annotations

import marshal

from topaz.runtime import library
from topaz.runtime.members import CORE_TABLES
from topaz.runtime.program import CompiledProgram

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from topaz.runtime.host import Host, Outcome


def warm_up() -> None:
    """Imports what most programs need, while there is time to spare."""
    for name in CORE_TABLES:
        library.table(name)


def prepare(image: bytes) -> Callable[[Host], Outcome]:
    """Imports all that the program needs, so that running it opens no file."""
    engine, *parts = marshal.loads(image)
    if engine == "reference":
        from topaz.compiler.evaluator import load

        return load(*parts)
    return CompiledProgram(*parts)
