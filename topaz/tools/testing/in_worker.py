"""The part of the `topaz_test` tool that runs in a confined worker: see `Sandbox.drive`."""

from __future__ import annotations

import json

from topaz.runtime.faults import FaultReport
from topaz.runtime.memory_files import MemoryFiles
from topaz.tools.testing.observing import Observation, Observer, TestHost
from topaz.tools.ticker import Ticker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from topaz.runtime.host import Host, Outcome
    from topaz.text import Json

_LONGEST_TEXT = 8000


def ready(program: Callable[[Host], Outcome], outer: Host, details: Json) -> Callable[[], str]:
    readable = MemoryFiles()
    for path, data in details["files"].items():
        readable.write_bytes(path, data)
    host = TestHost(outer, readable, details["test"], [])
    host.repeats_top_level = details["repeats_top_level"]
    observer = Observer(details["seconds"])
    Ticker(Observer.TICK_SECONDS, observer.look_at_the_clock)
    return lambda: _written(observer.observe(program, host))


def _written(seen: Observation) -> str:
    fault = seen.fault and {name: getattr(seen.fault, name) for name in FaultReport.__slots__}
    if fault:
        fault["message"] = fault["message"][:_LONGEST_TEXT]
    return json.dumps(vars(seen) | {"fault": fault, "detail": seen.detail[:_LONGEST_TEXT]})
