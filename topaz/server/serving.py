"""The life of the server process, from taking over the wire to leaving no child behind."""

import asyncio
import gc
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.server import sdk
from topaz.server.stdio import MAX_LINE_BYTES, Wire

if TYPE_CHECKING:
    from topaz.server.tool import ToolSet

# After the end of input, replies that are ready get this long to leave. A client that has stopped reading gets no more.
_FAREWELL_SECONDS = 0.5
_ENDING_SIGNALS = (signal.SIGTERM, signal.SIGINT)


def _language_alone(sandbox: Sandbox, limits: Limits) -> "list[ToolSet]":
    from topaz.server.language import LanguageTools

    return [LanguageTools(sandbox, limits).tool_set()]


def serve(
    sandbox: Sandbox,
    limits: Limits,
    gather: "Callable[[Sandbox, Limits], list[ToolSet]]" = _language_alone,
    line_bytes: int = MAX_LINE_BYTES,
) -> NoReturn:
    def end(status: int) -> NoReturn:
        try:
            sandbox.close()
        finally:
            # A normal exit would wait for the threads that are blocked on the wire.
            os._exit(status)

    for ending in _ENDING_SIGNALS:
        signal.signal(ending, lambda number, frame: end(128 + number))
    wire = Wire(on_closed=lambda: threading.Timer(_FAREWELL_SECONDS, end, [0]).start(), line_bytes=line_bytes)

    # The sandbox's children start while the SDK loads. What loading allocates is all kept, so collecting is waste.
    gc.disable()
    with sdk.only_what_is_imported():
        from topaz.server.protocol import Service

    try:
        service = Service(gather(sandbox, limits))
    except BaseException:
        sandbox.close()
        raise
    gc.freeze()
    gc.enable()

    loop = asyncio.new_event_loop()
    # A plain handler waits for the loop to wake if another thread took the signal. Windows wakes it unasked.
    with suppress(NotImplementedError):
        for ending in _ENDING_SIGNALS:
            loop.add_signal_handler(ending, end, 128 + ending)
    loop.run_until_complete(service.serve(wire))
    end(0)
