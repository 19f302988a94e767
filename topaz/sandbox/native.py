"""The native tier inside a worker. A confined worker can load nothing, so this module is imported beforehand or never.

The worker has no compiler. When its run has become long, it sends `WANTS_NATIVE`, and waits while the supervisor has a
checker lower the program. What comes back is WebAssembly text, which is compiled here, under the worker's limits.
"""

from __future__ import annotations

from topaz.compiler.native.running import NativeProgram
from topaz.compiler.native.running.wasmtime import Engine
from topaz.compiler.tiers import StaysInPython
from topaz.sandbox import frames

# Wasmtime ends the process if it cannot allocate, so a program moves only while this much more is to be had.
_COMPILING_BYTES = 32 << 20


def load_engine(library_path: str) -> Engine | None:
    try:
        return Engine(library_path, is_confined=True)
    except StaysInPython:
        return None


def fetch_program(engine: Engine, *, must_gain: bool) -> NativeProgram:
    frames.send(frames.WANTS_NATIVE)
    image = frames.receive()
    if not image:
        raise StaysInPython("the checker gave no native code")
    try:
        program = NativeProgram(image, engine, must_gain=must_gain)
        bytes(program.memory_bytes + _COMPILING_BYTES)  # only asks for addresses, and gives them back at once
    except MemoryError:
        raise StaysInPython("too little memory is left") from None
    return program
