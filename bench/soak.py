"""Mixed calls with random cancellations against one server. Fails on a wrong answer or if the server grows.

Usage: python bench/soak.py [--calls 5000] [--seed 1]
"""

import argparse
import asyncio
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import psutil
from mcp import Client, StdioServerParameters

MIB = 1 << 20
CALLERS = 3
ROUNDS = 5
CANCELLED_SHARE = 0.2
# Long enough for the server to retire the extra checkers that a burst of calls starts.
SETTLE_SECONDS = 4.5
ALLOWED_GROWTH = 1.1


class Job(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    expect: dict[str, Any] | None
    """None for a call that only a cancellation ends."""


class Footprint(NamedTuple):
    server_mib: float
    children_mib: float
    descriptors: int
    threads: int
    children: int


def random_job(dice: random.Random) -> Job:
    n = dice.randrange(1, 10**6)
    doubling = 'let mut s = "0123456789"\nfor _ in 0..<%d { s = s + s }\n'
    flood = doubling % 10 + "while true { print(s) }"
    gigabyte = doubling % 17 + '[for _ in 0..<1000 => s].join("")'
    weighted = [
        (25, Job("topaz_check", {"source": f"let x = {n}\nx + 1"}, {"status": "clean"})),
        (10, Job("topaz_check", {"source": f"let x = {n}\nx = (", "fix": True}, {"status": "diagnostics"})),
        (25, Job("topaz_run", {"source": f'print("{n}")\n{n} * 2'}, {"stdout": [str(n)], "value": str(n * 2)})),
        (6, Job("topaz_run", {"source": f"missing{n}"}, {"status": "static-rejected"})),
        (8, Job("topaz_run", {"source": f"let xs = [1]\nxs[{n}]"}, {"status": "runtime-rejected"})),
        (2, Job("topaz_run", {"source": flood}, {"status": "output-limit"})),
        (2, Job("topaz_run", {"source": gigabyte}, {"status": "host-limit"})),
        (8, Job("topaz_run", {"source": "while true { }"}, None)),
        (8, Job("topaz_spec", {"section": "match"}, {"status": "found"})),
        (6, Job("topaz_examples", {"concept": "function"}, {"status": "found"})),
    ]
    return dice.choices([job for _, job in weighted], [weight for weight, _ in weighted])[0]


async def make_calls(client: Client, tickets: Iterator[int], dice: random.Random, tally: Counter[str]) -> None:
    for _ in tickets:
        job = random_job(dice)
        cancel = job.expect is None or dice.random() < CANCELLED_SHARE
        try:
            async with asyncio.timeout(dice.random() * 0.05 if cancel else None):
                result = (await client.call_tool(job.tool, job.arguments)).structured_content or {}
        except TimeoutError:
            tally["cancelled"] += 1
            continue
        status = result.get("status", "no status")
        right = job.expect is not None and all(result.get(name) == value for name, value in job.expect.items())
        tally[status if right or status == "busy" else f"WRONG {status}"] += 1


def footprint(server: psutil.Process) -> Footprint:
    children = server.children(recursive=True)
    return Footprint(
        server.memory_info().rss / MIB,
        sum(child.memory_info().rss for child in children) / MIB,
        server.num_handles() if sys.platform == "win32" else server.num_fds(),
        server.num_threads(),
        len(children),
    )


async def soak(calls: int, seed: int) -> bool:
    dice = random.Random(seed)
    tally: Counter[str] = Counter()
    footprints = []
    began = time.monotonic()
    command = StdioServerParameters(command=sys.executable, args=["-m", "topaz", "mcp", "serve"])
    async with Client(command, validate_tool_results=False) as client:
        (server,) = psutil.Process().children()
        print("calls  server MiB  children MiB  descriptors  threads  children")
        for _ in range(ROUNDS):
            tickets = iter(range(calls // ROUNDS))
            await asyncio.gather(*(make_calls(client, tickets, dice, tally) for _ in range(CALLERS)))
            await asyncio.sleep(SETTLE_SECONDS)
            footprints.append(footprint(server))
            print("{:5}  {:10.1f}  {:12.1f}  {:11}  {:7}  {:8}".format(tally.total(), *footprints[-1]), flush=True)
    print(", ".join(f"{count} {status}" for status, count in tally.most_common()))
    first, last = footprints[0], footprints[-1]
    # Thread pools fill up to a fixed size as calls happen to overlap, so their number is shown but not judged.
    flat = (
        last.server_mib + last.children_mib <= (first.server_mib + first.children_mib) * ALLOWED_GROWTH
        and last.descriptors <= first.descriptors
        and last.children <= first.children
    )
    print(f"{'flat' if flat else 'GREW'} after {time.monotonic() - began:.0f} s")
    return flat and not any(status.startswith("WRONG") for status in tally)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sys.exit(not asyncio.run(soak(options.calls, options.seed)))
