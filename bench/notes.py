"""The notes tools on a large vault, over MCP, beside `nouz-mcp` if it is on the PATH or named with `--nouz`.

Usage: python bench/notes.py [--notes 10000] [--nouz COMMAND]

Each note has about 1 KB and one chunk. Both servers get the same vault and the same instant 384-dimension endpoint,
which this program serves on a loopback port. NOUZ takes about ten minutes at 10,000 notes.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import statistics
import sys
import tempfile
import threading
import time
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import numpy as np
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

DIMENSIONS = 384
TYPES = ("core", "pattern", "module", "quant", "artifact")

INITIALIZE = "launch to `initialize`"
FIRST_INDEX = "launch to first index"
UNCHANGED = "`index_all`, nothing changed"
EMBEDDING = "`index_all`, embedding everything"
CENTRED = "`search_chunks`, centred"
RAW = "`search_chunks`, raw"
TIMES_FASTER_WANTED = {FIRST_INDEX: 10, UNCHANGED: 100, CENTRED: 50, RAW: 50}
MOST_WALKS = 20


class Embeddings(BaseHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass

    def do_POST(self) -> None:
        given = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        dice = [
            np.random.default_rng(zlib.crc32(text.encode())) for text in ([given] if isinstance(given, str) else given)
        ]
        rows = [{"index": n, "embedding": die.random(DIMENSIONS).round(6).tolist()} for n, die in enumerate(dice)]
        reply = json.dumps({"data": rows}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)


def write_vault(vault: Path, count: int) -> None:
    """A tree in which each note has ten children."""
    dice = random.Random(1)
    words = ["".join(dice.choices("etaoinshrdlu", k=dice.randint(2, 9))) for _ in range(3000)]
    for number in range(count):
        level = min(len(str(number)), len(TYPES))
        parent = f'parents:\n- "[[note {number // 10}]]"\n' if level > 1 else ""
        tags = "".join(f"- {word}x\n" for word in dice.sample(words[:200], 2))
        body = "\n\n".join(" ".join(dice.choices(words, k=48)) for _ in range(3))
        path = vault / f"folder {number % 100}" / f"note {number}.md"
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            f"---\ntype: {TYPES[level - 1]}\nlevel: {level}\ntags:\n{tags}{parent}---\n# {number}\n\n{body}\n"
        )


def bare_walk(vault: Path) -> float:
    began = time.perf_counter()
    for folder, _, names in os.walk(vault):
        for name in names:
            os.stat(os.path.join(folder, name))
    return time.perf_counter() - began


@asynccontextmanager
async def started(command: list[str], settings: dict[str, str]) -> AsyncIterator[tuple[Client, float]]:
    """The client, and how long `initialize` took from the launch."""
    began = time.perf_counter()
    server = StdioServerParameters(command=command[0], args=command[1:], env=settings)
    with open(os.devnull, "w") as log:
        async with Client(stdio_client(server, errlog=log), mode="legacy") as client:
            yield client, time.perf_counter() - began


async def timed(client: Client, tool: str, expected: dict[str, Any], **arguments: Any) -> float:
    began = time.perf_counter()
    reply = await client.call_tool(tool, arguments)
    seconds = time.perf_counter() - began
    result = json.loads(reply.content[0].text)
    if any(result.get(field) != value for field, value in expected.items()):
        sys.exit(f"{tool} should have given {expected}, and gave {str(result)[:300]}")
    return seconds


async def measure(command: list[str], settings: dict[str, str], count: int, *, is_nouz: bool) -> dict[str, float]:
    indexed = {"indexed": count, "errors": 0}
    async with started(command, settings) as (client, launch):
        # NOUZ has built its index by the time it answers `initialize`.
        times = {
            INITIALIZE: launch,
            FIRST_INDEX: launch + (0 if is_nouz else await timed(client, "index_all", indexed)),
        }
        repeats = [await timed(client, "index_all", indexed) for _ in range(1 if is_nouz else 5)]
        times[UNCHANGED] = statistics.median(repeats)
        times[EMBEDDING] = await timed(client, "index_all", {"embedded": count}, with_embeddings=True)
        for name, mode in ((CENTRED, "centered"), (RAW, "raw")):
            searched = {"candidate_count": count, "score_mode": mode}
            queries = [f"a new query, {mode} {number}" for number in range(5)]
            repeats = [await timed(client, "search_chunks", searched, query=it, score_mode=mode) for it in queries]
            times[name] = statistics.median(repeats)
    return times


async def launch_time(command: list[str], settings: dict[str, str]) -> float:
    async with started(command, settings) as (_, seconds):
        return seconds


async def compare(folder: Path, url: str, count: int, nouz: str | None) -> None:
    vault, empty = folder / "vault", folder / "empty"
    vault.mkdir()
    empty.mkdir()
    write_vault(vault, count)
    (folder / "config.yaml").write_text("mode: prizma\n")
    settings = {"OBSIDIAN_ROOT": str(vault), "NOUZ_CONFIG": str(folder / "config.yaml"), "EMBED_API_URL": url}

    def topaz(data: str) -> list[str]:
        flags = ["--tools", "notes", "--access", "write", "--data-dir", str(folder / data)]
        return [sys.executable, "-m", "topaz", "mcp", "serve", *flags]

    delays = [
        await launch_time(topaz(f"full {turn}"), settings)
        / await launch_time(topaz(f"empty {turn}"), settings | {"OBSIDIAN_ROOT": str(empty)})
        for turn in range(5)
    ]
    ours = await measure(topaz("data"), settings, count, is_nouz=False)
    walk = statistics.median(bare_walk(vault) for _ in range(5))
    theirs = await measure([nouz], settings, count, is_nouz=True) if nouz else {}

    print(f"{count:,} notes{'':25}topaz" + ("    nouz-mcp  times faster" if nouz else ""))
    for name, seconds in ours.items():
        beside = f"{theirs[name]:10.3f} s{theirs[name] / seconds:10.1f}" if nouz else ""
        target = f" (target {TIMES_FASTER_WANTED[name]})" if nouz and name in TIMES_FASTER_WANTED else ""
        print(f"{name:34}{seconds:7.3f} s{beside}{target}")
    print(f"`initialize` takes {statistics.median(delays):.2f} times as long as with an empty vault")
    print(f"an unchanged index costs {ours[UNCHANGED] / walk:.1f} bare walks of {walk:.3f} s (target {MOST_WALKS})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--nouz", default=shutil.which("nouz-mcp"), metavar="COMMAND")
    options = parser.parse_args()
    with ThreadingHTTPServer(("127.0.0.1", 0), Embeddings) as endpoint, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=endpoint.serve_forever, daemon=True).start()
        asyncio.run(compare(Path(folder), f"http://127.0.0.1:{endpoint.server_port}/v1", options.notes, options.nouz))
        endpoint.shutdown()


if __name__ == "__main__":
    main()
