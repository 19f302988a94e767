"""A checked program on the native tier, in this process."""

import re
from functools import cache

from topaz.compiler.native.image import image_of
from topaz.compiler.native.running import NativeProgram
from topaz.compiler.native.running.wasmtime import Engine
from topaz.compiler.pipeline import Analysis
from topaz.installation import wasmtime_library

_MEMORY_BYTES = 64 << 20

MOSTLY_INELIGIBLE = ("unsound", "retests", "concurrent", "unknown", "corners")
"""Features of generated programs. Only one in five programs may have them, since few of those run natively."""

BUG_OF_OURS = re.compile("^(wasmtime failed(?!.*stack exhausted)|an object has|the library)", re.DOTALL)
"""Finds, among the reasons for giving a run up, those that correct native code never has."""


@cache
def _engine() -> Engine:
    library = wasmtime_library()
    assert library, "wasmtime is not installed"
    # A worker's settings, which check every address and fit under a limit on memory.
    return Engine(library, is_confined=True)


def native_program(analysis: Analysis, *, is_stressed: bool = False) -> NativeProgram:
    assert analysis.facts
    return NativeProgram(image_of(analysis.unit, analysis.facts, _MEMORY_BYTES, is_stressed=is_stressed), _engine())
