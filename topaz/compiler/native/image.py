"""From a checked program to the image that `running` takes."""

import marshal

from topaz.compiler.checker.facts import Facts
from topaz.compiler.native.assembly import module_text
from topaz.compiler.native.layout import PAGE_BYTES
from topaz.compiler.native.lowering import lower
from topaz.compiler.resolve.unit import Unit

# Addresses must stay positive in 32 bits, with room to add a size.
MOST_MEMORY_BYTES = 1 << 30


def image_of(unit: Unit, facts: Facts, memory_bytes: int = MOST_MEMORY_BYTES, *, is_stressed: bool = False) -> bytes:
    """Raises `Ineligible`. The program gets all its memory at once, but the system supplies only what it touches."""
    program = lower(unit, facts)
    memory_bytes = min(memory_bytes, MOST_MEMORY_BYTES) // PAGE_BYTES * PAGE_BYTES
    return marshal.dumps((module_text(program, memory_bytes, is_stressed=is_stressed), memory_bytes, program.tables))
