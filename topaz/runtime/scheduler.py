"""`concurrent`: arms take turns on one thread.

An arm is a generator that yields when its turn is used up. A turn is counted in ticks, of which each call and each
round of a loop takes one.
"""

from __future__ import annotations

from topaz.runtime.faults import FAULT_CAUSES
from topaz.runtime.values import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    from topaz.runtime.host import Host

    Task = Generator[None, None, Value]

TICKS_PER_TURN = 4
"""The logical clock gains 1 ms a turn, so this sets how much work fits into a timeout there."""
_LONGEST_TURN = 1024


def run_arms(host: Host, arms: list[Task], timeout: int | None, grant: Callable[[int], None]) -> Task:
    """Gives the arms' values, or None if the deadline came first. `grant` sets the ticks of the next turn.

    It yields after each turn, so that as an arm of another `concurrent` it takes turns too.
    """
    deadline = None if timeout is None else host.clock_millis() + timeout
    values: list[Value] = [None] * len(arms)
    unfinished = dict(enumerate(arms))
    rounds = 0
    while True:
        # With no clock to keep pace with, switching ever more rarely costs less, and still starves no arm.
        ticks = TICKS_PER_TURN if timeout is not None else min(TICKS_PER_TURN + rounds // 8, _LONGEST_TURN)
        rounds += 1
        for position, arm in list(unfinished.items()):
            grant(ticks)
            try:
                next(arm)
            except StopIteration as finished:
                values[position] = finished.value
                del unfinished[position]
            except FAULT_CAUSES:
                if deadline is not None and host.clock_millis() >= deadline:
                    return None
                raise
            if not unfinished:
                return values
            if deadline is not None and host.clock_millis() >= deadline:
                return None
            if position in unfinished:
                yield
