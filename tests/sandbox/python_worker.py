"""A real worker whose program is Python, given as its input: what an escape from the language would amount to."""

from topaz.runtime.host import Outcome
from topaz.sandbox import frames, system, worker


def main(parent):
    with frames.FailureReporter():
        worker.serve(system.settle_child(parent), prepare)


def prepare(image):
    names = {name: __import__(name) for name in ("os", "resource", "socket", "time", "_thread")} | {"frames": frames}
    return lambda host: Outcome(eval(host.input(), names), False, None)
