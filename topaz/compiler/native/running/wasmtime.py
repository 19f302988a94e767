"""Compiling and running a module, through the C library in the `wasmtime` package.

The package's own Python side takes 60 ms to import and 12 µs for each call to the host, against 3 ms and 0.4 µs this
way. That is why its version is pinned.
"""

from __future__ import annotations

import ctypes
import sys
from ctypes import byref, c_bool, c_size_t, c_uint64, c_void_p

from topaz.compiler.native.layout import PAGE_BYTES
from topaz.compiler.tiers import StaysInPython
from topaz.runtime.values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Of the callback's four arguments only the first is declared, which C allows. Its result is a trap, or 0 for none.
_Callback = ctypes.CFUNCTYPE(c_size_t, c_void_p)
# Larger than any structure that the library fills in for us. An export's own handle starts in the second field.
_Structure = c_uint64 * 8
_WASM_STACK_BYTES = 900 << 10
_MADV_HUGEPAGE = 14
_RETURNING_POINTERS = (
    "wasm_config_new",
    "wasm_engine_new_with_config",
    "wasm_functype_new",
    "wasmtime_func_call",
    "wasmtime_instance_new",
    "wasmtime_memory_data",
    "wasmtime_module_new",
    "wasmtime_store_context",
    "wasmtime_store_new",
    "wasmtime_wat2wasm",
)


class Engine:
    """`is_confined` picks the settings that need no threads, no signal handlers and no spare address space."""

    def __init__(self, library_path: str, *, is_confined: bool = False) -> None:
        try:
            self.library = library = ctypes.CDLL(library_path)
            for name in _RETURNING_POINTERS:
                getattr(library, name).restype = c_void_p
            settings: dict[str, Value] = {
                "wasm_wide_arithmetic": c_bool(True),
                "max_wasm_stack": c_size_t(_WASM_STACK_BYTES),
                "memory_init_cow": c_bool(False),
                "memory_may_move": c_bool(False),
            }
            if is_confined:
                settings |= dict.fromkeys(("parallel_compilation", "signals_based_traps"), c_bool(False))
                settings |= dict.fromkeys(("memory_guard_size", "memory_reservation_for_growth"), c_uint64(0))
                # A memory still gets the size that it declares. With none reserved, wasmtime would write all of it.
                settings["memory_reservation"] = c_uint64(PAGE_BYTES)
            config = c_void_p(library.wasm_config_new())
            for name, value in settings.items():
                getattr(library, f"wasmtime_config_{name}_set")(config, value)
        except (OSError, AttributeError) as error:
            raise StaysInPython(f"wasmtime cannot be loaded: {error}") from None
        self.pointer = c_void_p(library.wasm_engine_new_with_config(config))
        if is_confined:
            self._make_first_call()

    def _make_first_call(self) -> None:
        """On a thread's first call, wasmtime and libffi make system calls that a confined worker may not.

        A function of the host will do. Compiling even an empty module would bring 8 MiB of wasmtime into memory.
        """
        store = c_void_p(self.library.wasmtime_store_new(self.pointer, None, None))
        context = c_void_p(self.library.wasmtime_store_context(store))
        callback, trap, none = _Callback(lambda _: 0), c_void_p(), c_size_t(0)
        function = byref(self.host_function(context, callback), 8)
        error = self.library.wasmtime_func_call(context, function, None, none, None, none, byref(trap))
        self.library.wasmtime_store_delete(store)
        self.require(error, trap)

    def host_function(self, context: c_void_p, callback: Value) -> Value:
        """With no parameters and no results, in the form of an import. The caller keeps `callback` alive."""
        function, no_values = _Structure(), c_void_p(self.library.wasm_functype_new(_Structure(), _Structure()))
        self.library.wasmtime_func_new_unchecked(context, no_values, callback, None, None, byref(function, 8))
        self.library.wasm_functype_delete(no_values)
        return function

    def require(self, error: int | None, trap: c_void_p | None = None) -> None:
        if not error and not trap:
            return
        message = _Structure()
        if error:
            self.library.wasmtime_error_message(c_void_p(error), message)
            self.library.wasmtime_error_delete(c_void_p(error))
        else:
            self.library.wasm_trap_message(trap, message)
            self.library.wasm_trap_delete(trap)
        text = ctypes.string_at(message[1], message[0]).decode(errors="replace")
        self.library.wasm_byte_vec_delete(message)
        if "`unreachable`" in text:  # how our own code gives up
            raise StaysInPython("it ran out of native memory, or met a rare case that only the Python tier handles")
        raise StaysInPython("wasmtime failed: " + text.strip("\0\n"))

    def compile(self, text: str) -> c_void_p:
        source, binary, module = text.encode(), _Structure(), c_void_p()
        self.require(self.library.wasmtime_wat2wasm(source, c_size_t(len(source)), binary))
        error = self.library.wasmtime_module_new(self.pointer, c_void_p(binary[1]), c_size_t(binary[0]), byref(module))
        self.library.wasm_byte_vec_delete(binary)
        self.require(error)
        return module


class Instance:
    """Of a module with one import, a function with no parameters. Nothing may touch `memory` after `close`."""

    def __init__(self, engine: Engine, text: str, answer: Callable[[None], int]) -> None:
        self._engine, self._library = engine, engine.library
        module = engine.compile(text)
        self._store = c_void_p(self._library.wasmtime_store_new(engine.pointer, None, None))
        self._context = c_void_p(self._library.wasmtime_store_context(self._store))
        self._callback = _Callback(answer)
        self._instance, trap = _Structure(), c_void_p()
        imported = engine.host_function(self._context, self._callback)
        error = self._library.wasmtime_instance_new(
            self._context, module, imported, c_size_t(1), self._instance, byref(trap)
        )
        self._library.wasmtime_module_delete(module)
        if error or trap:
            self.close()
            engine.require(error, trap)

    def _export(self, name: bytes) -> Value:
        found = _Structure()
        self._library.wasmtime_instance_export_get(self._context, self._instance, name, c_size_t(len(name)), found)
        return byref(found, 8)

    def memory(self, size: int) -> memoryview:
        start = self._library.wasmtime_memory_data(self._context, self._export(b"memory"))
        if sys.platform == "linux":  # a fault for each small page would take a third of some programs' time
            ctypes.CDLL(None).madvise(c_void_p(start), c_size_t(size), _MADV_HUGEPAGE)
        return memoryview((ctypes.c_ubyte * size).from_address(start)).cast("B")

    def call(self, name: bytes, argument: int) -> int:
        """Of an export from one i32 to another."""
        given, result, trap, one = _Structure(0, argument), _Structure(), c_void_p(), c_size_t(1)
        error = self._library.wasmtime_func_call(
            self._context, self._export(name), given, one, result, one, byref(trap)
        )
        self._engine.require(error, trap)
        number: int = result[1] & 0xFFFF_FFFF
        return number

    def close(self) -> None:
        self._library.wasmtime_store_delete(self._store)
