"""Runs tests in this process, for the command line."""

from collections.abc import Callable

from topaz.compiler.launch import prepare
from topaz.runtime.files import Files
from topaz.runtime.host import Host, Outcome
from topaz.tools.testing.observing import Observation, Observer, TestHost, cut_short
from topaz.tools.testing.suite import Run
from topaz.tools.ticker import Ticker

_KEPT_CHARACTERS = 64 * 1024


class _Listener(Host):
    """Keeps the start of what a test prints, and with `echo` also passes all of it on."""

    def __init__(self, console: Host, echo: bool) -> None:
        super().__init__(console.args)
        self._console = console
        self._echo = echo
        self._room = _KEPT_CHARACTERS
        self.printed: list[str] = []
        self.deferred_errors: list[str] = []

    def print(self, text: str) -> None:
        if self._echo:
            self._console.print(text)
        if self._room >= 0:
            fits = len(text) < self._room
            self.printed.append(f"{text}\n" if fits else f"{text[: self._room]}... (the rest is left out)\n")
            self._room -= len(text) + 1

    def input(self) -> str:
        return self._console.input()

    def deferred_error(self, text: str) -> None:
        self.deferred_errors.append(text)


class LocalExecutor:
    """For one file. `seconds` is each test's time limit, or 0 for none. `hits` are those of its coverage points."""

    def __init__(self, console: Host, readable: Files, seconds: float, hits: list[int], *, echo: bool) -> None:
        self._console = console
        self._readable = readable
        self._observer = Observer(seconds)
        self._hits = hits
        self._echo = echo
        self._programs: dict[bytes, Callable[[Host], Outcome]] = {}

    def __call__(self, run: Run) -> Observation:
        if run.image not in self._programs:
            self._programs[run.image] = prepare(run.image)
        listener = _Listener(self._console, self._echo)
        host = TestHost(listener, self._readable, run.test, self._hits)
        host.repeats_top_level = run.repeats_top_level
        try:
            with Ticker(Observer.TICK_SECONDS, self._observer.look_at_the_clock):
                seen = self._observer.observe(self._programs[run.image], host)
        except MemoryError:
            seen = cut_short("the test ran out of memory")
        seen.stdout, seen.deferred_errors = "".join(listener.printed), listener.deferred_errors
        return seen
