"""The vault tools on a large vault, over MCP, beside a bare walk of its folder.

Usage: python bench/vault.py [--notes 10000]

Each note has about 1.5 KB, properties, headings and six links. Words and link targets follow Zipf's law, so that a
common word is in most notes and one note is linked from half of them. It exits with 1 if a target is missed.
"""

import argparse
import asyncio
import json
import random
import statistics
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path
from typing import Any

import psutil
from mcp import Client
from notes import bare_walk, started

MOST_WALKS = 1
MOST_GROWTH = 13
ROUNDS = 21
INDEXING_ROUNDS = 3

_dice = random.Random(1)
WORDS = list(dict.fromkeys("".join(_dice.choices("etaoinshrdlucm", k=_dice.randint(4, 9))) for _ in range(20_000)))


def title(number: int) -> str:
    return f"{WORDS[100 + number % 1000].title()} {WORDS[2000 + number // 1000]}"


def zipf(count: int) -> list[float]:
    return list(accumulate(1 / rank for rank in range(1, count + 1)))


def write_vault(vault: Path, count: int) -> None:
    dice, of_words, of_notes = random.Random(1), zipf(len(WORDS)), zipf(count)

    def words(length: int) -> str:
        return " ".join(dice.choices(WORDS, cum_weights=of_words, k=length))

    def link() -> str:
        return f"[[{title(dice.choices(range(count), cum_weights=of_notes)[0])}]]"

    for number in range(count):
        head = f'---\ntags: [{", ".join(dice.sample(WORDS[:200], 2))}]\ntopics:\n  - "{link()}"\n---\n'
        sections = (f"## {words(2)}\n\n{words(25)} {link()} {words(10)}\n" for _ in range(5))
        path = vault / f"area {number % 10}" / f"topic {number % 100}" / f"{title(number)}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(head + "\n".join(sections))


async def timed(client: Client, tool: str, arguments: dict[str, Any]) -> tuple[float, int]:
    """The seconds, and how many results there were in all."""
    began = time.perf_counter()
    reply = await client.call_tool(tool, arguments)
    seconds = time.perf_counter() - began
    if reply.is_error or not (total := json.loads(reply.content[0].text)["total"]):
        sys.exit(f"{tool} {arguments} gave {reply.content[0].text[:300]}")
    return seconds, total


def serving(vault: Path, data: Path) -> list[str]:
    flags = ["--tools", "vault", "--workspace", str(vault), "--data-dir", str(data)]
    return [sys.executable, "-m", "topaz", "mcp", "serve", *flags]


async def indexing(vault: Path, data: Path, count: int) -> float:
    """The server's processor time for the first call with an empty store, which waits for every note."""
    async with started(serving(vault, data), {}) as (client, _):
        [server] = psutil.Process().children()
        before = sum(server.cpu_times()[:2])
        _, total = await timed(client, "search_notes", {"limit": 1})
        seconds = sum(server.cpu_times()[:2]) - before
    if total != count:
        sys.exit(f"{total} of {count} notes were indexed")
    return seconds


async def questions(vault: Path, data: Path, count: int) -> list[bool]:
    calls = {
        "search, a title": ("search_notes", {"query": title(count // 2)}),
        "search, a rare word": ("search_notes", {"query": WORDS[3000]}),
        "search, five words": ("search_notes", {"query": " ".join(WORDS[n] for n in (30, 90, 300, 900, 3000))}),
        "search, the commonest word": ("search_notes", {"query": WORDS[0]}),
        "search, by a tag": ("search_notes", {"tags": [WORDS[7]]}),
        "links, an ordinary note": ("get_links", {"note": title(count // 20)}),
        "links, the most linked note": ("get_links", {"note": title(0)}),
    }
    met = []
    print(f"{count:,} notes{'':19}results     call     walk  walks (target {MOST_WALKS})")
    async with started(serving(vault, data), {}) as (client, _):
        for name, call in calls.items():
            # Each call has a walk of its own beside it, so that a busy moment slows both.
            pairs = [(await timed(client, *call), bare_walk(vault)) for _ in range(ROUNDS)]
            seconds, walk = statistics.median(it[0] for it, _ in pairs), statistics.median(it for _, it in pairs)
            walks = statistics.median(it[0] / beside for it, beside in pairs)
            print(f"{name:30}{pairs[0][0][1]:8,}{seconds * 1000:6.0f} ms{walk * 1000:6.0f} ms{walks:7.2f}")
            met.append(walks <= MOST_WALKS)
        costs = []
        for turn in range(ROUNDS):
            (vault / "new.md").write_text(f"{WORDS[3000]} {turn}")
            costs.append((await timed(client, *calls["search, a rare word"]))[0] / bare_walk(vault))
        print(f"the first search after a change walks the folder too, and costs {statistics.median(costs):.2f} walks")
    return met


async def measure(folder: Path, count: int) -> bool:
    times: dict[int, list[float]] = {count // 10: [], count: []}
    for size in times:
        write_vault(folder / f"{size} notes", size)
    for turn in range(INDEXING_ROUNDS):
        for size, seconds in times.items():
            seconds.append(await indexing(folder / f"{size} notes", folder / f"data {turn}", size))
    few, many = map(statistics.median, times.values())
    print(f"indexing {count // 10:,} notes takes {few:.2f} s of CPU, and {count:,} take {many:.2f} s: ", end="")
    print(f"{many / few:.1f} times as long (target {MOST_GROWTH})")
    return all(await questions(folder / f"{count} notes", folder / "data 0", count)) and many / few <= MOST_GROWTH


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--notes", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return 0 if asyncio.run(measure(Path(folder), options.notes)) else 1


if __name__ == "__main__":
    sys.exit(main())
