"""Each program's time on each tier, and under Node, over that of its twin in plain Python. Fails if a target is missed.

Times are processor time less start-up, the least of five runs. Those of `auto` include compiling.

Usage: python bench/tiers.py [FOLDER]
"""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from speed import PROGRAMS, TOPAZ, output, processor_seconds

MEAN_TARGET, WORST_TARGET = 0.4, 1.5

COMMANDS = {
    "CPython": ([sys.executable], ".py"),
    "python": ([*TOPAZ, "run", "--tier", "python"], ".tpz"),
    "auto": ([*TOPAZ, "run"], ".tpz"),
    **({"Node": (["node"], ".js")} if shutil.which("node") else {}),
}


def least_seconds(program: Path) -> dict[str, float]:
    """For each command that has a version of the program. They take turns, so that a slow spell hits them all."""
    runs = {
        name: partial(output, *command, program.with_suffix(suffix))
        for name, (command, suffix) in COMMANDS.items()
        if program.with_suffix(suffix).exists()
    }
    if len({run() for run in runs.values()}) > 1:
        sys.exit(f"the versions of {program.stem} print different things")
    rounds = [{name: processor_seconds(run) for name, run in runs.items()} for _ in range(5)]
    return {name: min(times[name] for times in rounds) for name in runs}


def main(folder: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        for _, suffix in COMMANDS.values():
            Path(scratch, "empty").with_suffix(suffix).touch()
        starts = least_seconds(Path(scratch, "empty"))
    columns = list(COMMANDS)[1:]
    print(f"{'':32}{'CPython ms':>10}" + "".join(f"{name:>8}" for name in columns))
    rows = []
    for program in sorted(folder.glob("*.tpz")):
        spent = {name: max(seconds - starts[name], 0.005) for name, seconds in least_seconds(program).items()}
        rows.append({name: seconds / spent["CPython"] for name, seconds in spent.items()})
        ratios = "".join(f"{rows[-1][name]:8.2f}" for name in columns if name in spent)
        print(f"{program.stem:32}{1000 * spent['CPython']:10.0f}{ratios}", flush=True)
    for label, chosen in (("all", rows), ("those with a twin for Node", [row for row in rows if "Node" in row])):
        shared = [name for name in columns if chosen and all(name in row for row in chosen)]
        print(
            f"{'mean of ' + label:42}"
            + "".join(f"{geometric_mean(row[name] for row in chosen):8.2f}" for name in shared)
        )
    ratios = [row["auto"] for row in rows]
    return geometric_mean(ratios) <= MEAN_TARGET and max(ratios) <= WORST_TARGET


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]) if sys.argv[1:] else PROGRAMS))
