"""A run from the command line that may move to the native tier."""

from argparse import Namespace
from collections.abc import Callable

from topaz.cli.output import tell
from topaz.compiler import pipeline
from topaz.compiler.native.timing import seconds_in_python
from topaz.compiler.tiers import StaysInPython, TieredRun
from topaz.installation import Tier, wasmtime_library
from topaz.runtime.host import Host, Outcome
from topaz.sandbox import system

_SECONDS_BETWEEN_LOOKS = 0.01


def run_on_tiers(
    in_python: Callable[[Host], Outcome], analysis: pipeline.Analysis, options: Namespace, host: Host
) -> Outcome:
    tier: Tier = options.tier
    assert analysis.facts
    patience = seconds_in_python(analysis.unit, analysis.facts, tier)
    if patience is None:
        return in_python(host)

    def make_native() -> Callable[[Host], Outcome]:
        from topaz.compiler.native.running import NativeProgram
        from topaz.compiler.native.running.wasmtime import Engine

        library = wasmtime_library()
        if not library:
            raise StaysInPython("wasmtime is not installed")
        return NativeProgram(pipeline.build_native(analysis), Engine(library), must_gain=tier == "auto")

    def announce(new_tier: str, reason: str) -> None:
        if options.verbose:
            tell(f"tier: {new_tier}" + (f", because {reason}" if reason else ""))

    run = TieredRun(host, in_python, make_native, announce)
    if tier == "auto":
        system.interrupt_after(patience, _SECONDS_BETWEEN_LOOKS, lambda *_: run.move_to_native(), of_computing=True)
    try:
        return run.outcome(starts_native=tier == "native")
    finally:
        system.stop_interrupting()
