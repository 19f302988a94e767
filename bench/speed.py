"""Speed and memory, each as a ratio to something else measured in the same run. Fails if a target is missed.

Usage: python bench/speed.py [programs] [cliffs] [latency] [growth] [memory]
"""

import argparse
import itertools
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

import psutil

PROGRAMS = Path(__file__).parent / "programs"
TOPAZ = [sys.executable, "-m", "topaz"]
RUN = [*TOPAZ, "run", "--tier", "python"]
MIB = 1 << 20
TOO_SHORT_TO_TIME = 0.03  # seconds; start-up varies by about as much

SMALLER = {
    "calls": {"12, 13": "9, 9"},
    "closures": {"1000": "50"},
    "edits": {"1000": "100"},
    "grid": {"210": "55"},
    "machine": {"00000": "000", "20000": "500"},
    "orbit": {"400": "40"},
    "orders": {"400000": "10000"},
    "payloads": {"2000": "200"},
    "primes": {"5000000": "80000"},
    "routes": {"400": "60", "50021": "1009"},
    "search": {"80000": "2000", "30000": "800", "queens(9": "queens(6"},
    "terms": {"grow(20)": "grow(11)"},
    "words": {"30000": "1000"},
}
"""What to replace in each program, and in its twin, for a job of about a fiftieth of the size.
Only these programs are timed on the reference engine too."""

Action = Callable[[], object]

_salts = itertools.count()

# A child's peak starts at its parent's size, so the parent has to be a process as small as this one.
_PEAK_MEMORY = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


class Row(NamedTuple):
    name: str
    figure: float
    target: float
    unit: str = "x"
    remark: str = ""


def seconds(action: Action) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def processor_seconds(action: Action) -> float:
    """Those of the processes that the action runs. Other work on the machine disturbs this less than real time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    action()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def ratio(action: Action, baseline: Action, rounds: int = 9, pause: float = 0) -> float:
    """The two take turns, so that a slow spell of the machine hits both."""
    ratios = []
    for _ in range(rounds + 1):
        time.sleep(pause)
        ratios.append(seconds(action) / seconds(baseline))
    return statistics.median(ratios[1:])


def output(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, capture_output=True, stdin=subprocess.DEVNULL).stdout


def python(code: str) -> Action:
    return partial(output, sys.executable, "-c", code)


def best(action: Action, rounds: int = 5) -> float:
    return min(seconds(action) for _ in range(rounds))


def by_reference(folder: Path, program: Path) -> float:
    """The reference engine would take minutes, so it and the twin get a smaller job."""
    source, twin = program.read_text(), program.with_suffix(".py").read_text()
    for usual, smaller in SMALLER[program.stem].items():
        source, twin = source.replace(usual, smaller), twin.replace(usual, smaller)
    (folder / program.name).write_text(source)
    run = partial(output, *TOPAZ, "run", "--compiler", "reference")
    with redirect_stdout(StringIO()) as printed:
        theirs = best(partial(exec, compile(twin, "twin", "exec"), {"__name__": "__main__"}))
    began = time.perf_counter()
    if run(folder / program.name).decode() * 5 != printed.getvalue():
        sys.exit(f"the smaller {program.name} and its twin print different things")
    return (time.perf_counter() - began - seconds(partial(run, folder / "empty.tpz"))) / theirs


def programs(folder: Path) -> Iterator[Row]:
    """Run time less start-up, over that of the program's twin in plain Python."""
    empty = folder / "empty.tpz"
    empty.write_text("")
    starts = (partial(output, *RUN, empty), python("pass"))
    our_start, their_start = (min(processor_seconds(start) for _ in range(5)) for start in starts)
    ratios = []
    for program in sorted(PROGRAMS.glob("*.tpz")):
        ours = partial(output, *RUN, program)
        twin = partial(output, sys.executable, program.with_suffix(".py"))
        if ours() != twin():
            sys.exit(f"{program.name} and its twin print different things")
        our_times, their_times = zip(
            *[(processor_seconds(ours), processor_seconds(twin)) for _ in range(5)], strict=True
        )
        theirs = min(their_times) - their_start
        ratios.append((min(our_times) - our_start) / theirs)
        remark = f"reference engine {by_reference(folder, program):.0f}x" if program.stem in SMALLER else ""
        yield Row(program.stem, ratios[-1], 2, remark=remark)
    yield Row("geometric mean", statistics.geometric_mean(ratios), 1.2)


def cliffs(folder: Path) -> Iterator[Row]:
    """Ten times the work over the usual amount, each less start-up, for programs that could well be quadratic."""

    def least(source: str, size: int) -> float:
        (folder / "cliff.tpz").write_text(source.replace("$N", str(size)), encoding="utf-8")
        return min(processor_seconds(partial(output, *RUN, folder / "cliff.tpz")) for _ in range(3))

    start = least("", 0)
    for program in tomllib.loads((PROGRAMS.parent / "growth.toml").read_text(encoding="utf-8"))["program"]:
        usual, large = (least(program["source"], size) - start for size in (program["n"], 10 * program["n"]))
        yield Row(program["name"], max(large, TOO_SHORT_TO_TIME) / max(usual, TOO_SHORT_TO_TIME), 15)


class Server:
    """A bare client, so that the figures hold nothing of a client library's own time."""

    def __init__(self) -> None:
        self.process = subprocess.Popen([*TOPAZ, "mcp", "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        client = {"name": "bench", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send(method="notifications/initialized")

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method: str, **params: Any) -> Any:
        assert self.process.stdout
        self.send(id=next(_salts), method=method, params=params)
        return json.loads(self.process.stdout.readline())["result"]

    def call(self, tool: str, functions: int) -> None:
        result = self.ask("tools/call", name=tool, arguments={"source": topaz_source(functions)})
        if result["structuredContent"]["status"] not in ("clean", "completed"):
            sys.exit(f"{tool} answered {result}")

    def close(self) -> None:
        self.process.communicate()


def topaz_source(functions: int) -> str:
    """About 130 bytes a function, and never the same twice, so that no cache could answer."""
    salt = next(_salts)
    body = "    let x = a * {} + b - 3\n    let small = x < 10 && b > 0\n    if small {{ x }} else {{ x + b }}\n"
    return "".join(f"function f{n}(a: int, b: int) -> int {{\n{body.format(n + salt)}}}\n" for n in range(functions))


def python_source(functions: int) -> str:
    body = " x = a * {} + b - 3\n small = x < 10 and b > 0\n return x if small else x + b\n"
    return "".join(f"def f{n}(a: int, b: int) -> int:\n{body.format(n)}" for n in range(functions))


def latency(folder: Path) -> Iterator[Row]:
    bare = python("pass")
    launches = []
    for _ in range(5):
        sdk = seconds(python("import mcp.server.lowlevel, mcp.server.stdio"))
        began = time.perf_counter()
        server = Server()
        launches.append((time.perf_counter() - began) / sdk)
        server.close()
    yield Row("launch to first reply / importing the SDK", statistics.median(launches), 1.4)
    server = Server()
    check, run = partial(server.call, "topaz_check", 3), partial(server.call, "topaz_run", 3)
    time.sleep(2)
    yield Row("topaz_check, 15 lines / bare Python start", ratio(check, bare, 30), 0.6)
    yield Row("topaz_run, 15 lines, paced / bare Python start", ratio(run, bare, 15, pause=0.3), 1.2)
    back_to_back = statistics.median(seconds(run) for _ in range(30))
    bare_start = statistics.median(seconds(bare) for _ in range(15))
    yield Row("topaz_run, back to back / bare Python start", back_to_back / bare_start, 4)
    compiling = partial(compile, python_source(460), "twin", "exec")
    yield Row(
        "topaz_check, 60 KB / CPython compiling it", ratio(partial(server.call, "topaz_check", 460), compiling), 20
    )
    server.close()
    (folder / "small.tpz").write_text(topaz_source(3))
    command = partial(output, *TOPAZ, "check", folder / "small.tpz")
    yield Row("topaz check, 15 lines / importing lark", ratio(command, python("import lark")), 3)


def costs(folder: Path, command: str, sources: list[str]) -> list[tuple[float, float]]:
    """The least time, and the peak memory, of a command on each source. The sources take turns."""
    paths = [folder / f"sized{number}.tpz" for number in range(len(sources))]
    for path, source in zip(paths, sources, strict=True):
        path.write_text(source)
    words = RUN if command == "run" else [*TOPAZ, command]
    rounds = [[seconds(partial(output, *words, path)) for path in paths] for _ in range(7)]
    peaks = [int(output(sys.executable, "-c", _PEAK_MEMORY, *words, path)) for path in paths]
    return list(zip(map(min, zip(*rounds, strict=True)), peaks, strict=True))


def data_source(records: int) -> str:
    return (
        "record Row { id: int, name: string }\n"
        f'let rows = [for n in 0..<{records} => Row {{ id: n * 7919 % 1000003, name: "row {{n}}" }}]\n'
        "let back = JSON.stringify(rows).flatMap(text => JSON.parseAs<Array<Row>>(text))\n"
        "let names = back.map(found => set { for row in found => row.name })\n"
        'print("{names.map(found => found.length)} {rows.sortedBy(row => row.id).length}")\n'
    )


def growth(folder: Path) -> Iterator[Row]:
    """Ten times as much over the usual amount, each less the cost of next to nothing."""
    for name, command, source, usual in (
        ("topaz check, 600 KB / 60 KB", "check", topaz_source, 460),
        ("topaz run, 600 KB / 60 KB", "run", topaz_source, 460),
        ("topaz run, 600,000 records / 60,000", "run", data_source, 60_000),
    ):
        least, some, most = costs(folder, command, [source(size) for size in (3, usual, 10 * usual)])
        for at, measure in enumerate(("time", "memory")):
            yield Row(f"{name}, {measure}", (most[at] - least[at]) / (some[at] - least[at]), 13)


def memory() -> Iterator[Row]:
    server = Server()
    server.call("topaz_run", 3)
    time.sleep(2)
    parent = psutil.Process(server.process.pid)
    sizes = [child.memory_info().rss / MIB for child in parent.children(recursive=True)]
    yield Row("worker at rest", min(sizes), 25, " MiB")
    yield Row("server at rest, with its children", parent.memory_info().rss / MIB + sum(sizes), 200, " MiB")
    server.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="programs, cliffs, latency, growth or memory; all if none is named")
    options = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = {
            "programs": programs(folder),
            "cliffs": cliffs(folder),
            "latency": latency(folder),
            "growth": growth(folder),
            "memory": memory(),
        }
        if unknown := set(options.parts) - parts.keys():
            parser.error(f"no such part: {', '.join(sorted(unknown))}")
        for part in options.parts or parts:
            print(part)
            for row in parts[part]:
                missed |= row.figure > row.target
                verdict = "MISSED" if row.figure > row.target else "target"
                print(f"  {row.name:54}{row.figure:7.2f}{row.unit}  ({verdict} {row.target})  {row.remark}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
