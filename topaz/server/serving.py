"""The life of the server process, from taking over the wire to leaving no child behind."""

import asyncio
import gc
import os
import signal
import threading
from contextlib import suppress
from typing import NoReturn

from topaz.sandbox.jobs import Sandbox
from topaz.sandbox.limits import Limits
from topaz.server.stdio import Wire

# After the end of input, replies that are ready get this long to leave. A client that has stopped reading gets no more.
_FAREWELL_SECONDS = 0.5
_ENDING_SIGNALS = (signal.SIGTERM, signal.SIGINT)


def serve(sandbox: Sandbox, limits: Limits) -> NoReturn:
    def end(status: int) -> NoReturn:
        try:
            sandbox.close()
        finally:
            # A normal exit would wait for the threads that are blocked on the wire.
            os._exit(status)

    for ending in _ENDING_SIGNALS:
        signal.signal(ending, lambda number, frame: end(128 + number))
    wire = Wire(on_closed=lambda: threading.Timer(_FAREWELL_SECONDS, end, [0]).start())

    # The sandbox's children start while the SDK loads. What loading allocates is all kept, so collecting is waste.
    gc.disable()
    from topaz.server import catalog
    from topaz.server.language import LanguageTools
    from topaz.server.protocol import Service

    language = LanguageTools(sandbox, limits)
    instructions = catalog.instructions(limits, sandbox.run_slots, sandbox.engine)
    service = Service(language.tool_set(), language.site_files, instructions)
    gc.freeze()
    gc.enable()

    loop = asyncio.new_event_loop()
    # A plain handler waits for the loop to wake if another thread took the signal. Windows wakes it unasked.
    with suppress(NotImplementedError):
        for ending in _ENDING_SIGNALS:
            loop.add_signal_handler(ending, end, 128 + ending)
    loop.run_until_complete(service.serve(wire))
    end(0)
