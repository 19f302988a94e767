"""The gateway on a large workspace, each figure as a ratio within the run. Fails if a target is missed.

Usage: python bench/workspace.py [number of files, 10000 by default]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from speed import TOPAZ, Row, Server, output, ratio, seconds

from topaz.workspace.place import Workspace
from topaz.workspace.policy import Policy
from topaz.workspace.review.decisions import Review
from topaz.workspace.review.display import Painter

CHANGED_FILES = 10


class Gateway(Server):
    def __init__(self, flags: list[str]) -> None:
        command = [*TOPAZ, "mcp", "serve", "--tools", "gateway", *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench", "version": "1"}
        )
        self.send(method="notifications/initialized")

    def query(self, **arguments: Any) -> Any:
        result = self.ask("tools/call", name="tano_query_files", arguments=arguments)
        if result["isError"] or not result["structuredContent"]["complete"]:
            sys.exit(f"tano_query_files answered {json.dumps(result)[:300]}")
        return result["structuredContent"]

    def bytes_read(self) -> int:
        return psutil.Process(self.process.pid).io_counters().read_chars


def make_workspace(folder: Path, count: int) -> list[Path]:
    notes = [folder / f"area {number // 100}" / f"note {number}.md" for number in range(count)]
    for number, note in enumerate(notes):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(f"---\ntags: [t{number % 7}]\nrank: {number}\n---\n" + f"A line of note {number}.\n" * 200)
    output(*TOPAZ, "workspace", "init", *flags(folder, "init"))
    return notes


def flags(folder: Path, store: str) -> list[str]:
    return ["--workspace", str(folder), "--data-dir", str(folder.with_name(f"{folder.name} data {store}"))]


def bare_walk(folder: Path) -> None:
    for parent, _, names in os.walk(folder):
        for name in names:
            os.stat(os.path.join(parent, name))


def time_to_initialize(folder: Path, store: str) -> float:
    began = time.perf_counter()
    server = Gateway(flags(folder, store))
    spent = time.perf_counter() - began
    server.close()
    return spent


def rows(scratch: Path, count: int) -> Iterator[Row]:
    large, small = scratch / "large", scratch / "small"
    notes, walk = make_workspace(large, count), partial(bare_walk, large)
    make_workspace(small, 1)
    # A new data folder each time, so that every start has a first scan before it.
    starts = [time_to_initialize(large, str(run)) / time_to_initialize(small, str(run)) for run in range(5)]
    yield Row("launch to `initialize`, first scan pending / with one file", statistics.median(starts), 1.2)

    server = Gateway(flags(large, "fresh"))
    first = seconds(server.query)
    remark = f"a walk takes {seconds(walk) * 1000:.0f} ms, and the first scan {first:.1f} s"
    yield Row("tano_query_files, nothing changed / bare walk", ratio(server.query, walk), 5, remark=remark)
    queries = iter("note"[: 1 + run % 4] for run in range(100))
    yield Row("the same, with a new query each time", ratio(lambda: server.query(query=next(queries)), walk), 5)

    if sys.platform == "linux":
        changed = notes[:: count // CHANGED_FILES]
        for note in changed:
            note.write_text(note.read_text() + "More.\n")
        time.sleep(0.1)
        before = server.bytes_read()
        server.query()
        share = (server.bytes_read() - before) / sum(note.stat().st_size for note in notes)
        remark = "nearly all of it the manifest and the index"
        yield Row(f"bytes read after {len(changed)} edits / the workspace's size", 100 * share, 25, "%", remark)
    server.close()

    scan_large, scan_small = (partial(output, *TOPAZ, "workspace", "scan", *flags(it, "init")) for it in (large, small))
    scan_large()
    scans = [(seconds(scan_large) - seconds(scan_small)) / seconds(walk) for _ in range(9)]
    yield Row("topaz workspace scan, nothing changed, less start-up / bare walk", statistics.median(scans), 5)

    short, long = (review_seconds(scratch / f"review {lines}", lines) for lines in (10_000, 100_000))
    yield Row("merge and diff, every other line changed: 100,000 lines / 10,000", long / short, 15)


def review_seconds(folder: Path, lines: int) -> float:
    """CPU time to show a waiting proposal that changes every other line of a note, which has itself changed since."""
    old = [f"Line {number}.\n" for number in range(lines)]
    new = [f"New {line}" if number % 2 else line for number, line in enumerate(old)]
    folder.mkdir()
    (folder / "a.md").write_text("".join(old))
    output(*TOPAZ, "workspace", "init", *flags(folder, "init"))
    workspace = Workspace(str(folder), flags(folder, "init")[-1], Policy("review"))
    saved = workspace.save("a.md", "".join(new), workspace.read("a.md").sha256, client="bench", reason="Rewrite")
    (folder / "a.md").write_text("".join(["A first line.\n", *old]))
    proposal = workspace.proposals.of_operation(saved.operation_id or "")[0]
    began = time.process_time()
    preview = Review(workspace).outcome(proposal)
    list(Painter(colour=False).diff(preview.before, preview.after))
    return time.process_time() - began


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 10_000):
            missed |= row.figure > row.target
            verdict = "MISSED" if row.figure > row.target else "ok"
            print(
                f"{row.name:66}{row.figure:6.2f}{row.unit}  target {row.target:g}{row.unit}  {verdict}  {row.remark}",
                flush=True,
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
