"""How the time of a folder check grows with the project. Fails if 200 modules cost over 13 times as much as 20.

Usage: python bench/projects.py

Each figure is the least CPU time of three runs of `topaz check .` in this process, so start-up does not flatter it.
"""

import gc
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

from topaz import cli

SMALL, LARGE, TARGET = 20, 200, 13.0
MANIFEST = '[package]\nname = "p"\nversion = "1"\nlanguage = "5.20"\nentry = "src/m0.tpz"\n'

Files = dict[str, str]


def module(number: int, imports: list[int]) -> str:
    calls = "".join(f" + m{other}.total{other}(xs)" for other in imports)
    return (
        "".join(f"import src.m{other}\n" for other in imports)
        + f"export record Row{number} {{ name: string, n: int }}\n"
        + f"export function total{number}(xs: Array<int>) -> int {{\n"
        + f'    let rows = xs.map(n => Row{number} {{ name: "row {{n}}", n: n }})\n'
        + f"    let mut sum = 0\n    for row in rows {{ sum += row.n }}\n    sum{calls}\n}}\n"
    )


def chain(size: int) -> Files:
    return {f"src/m{n}.tpz": module(n, [n - 1] if n else []) for n in range(size)}


def tested_chain(size: int) -> Files:
    tests = {f"tests/t{n}.tpz": f"import src.m{n}\nassert(m{n}.total{n}([]) == 0)\n" for n in range(size // 2)}
    return chain(size // 2) | tests | {"topaz.toml": MANIFEST}


def star(size: int) -> Files:
    return {f"src/m{n}.tpz": module(n, [0] if n else []) for n in range(size)}


def seconds(files: Files) -> float:
    with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stdout(StringIO()):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        times = []
        for _ in range(3):
            gc.collect()
            began = time.process_time()
            if cli.main(["check", "."]):
                sys.exit("the generated project does not check")
            times.append(time.process_time() - began)
        return min(times)


def main() -> int:
    shapes: list[Callable[[int], Files]] = [chain, tested_chain, star]
    ratios = []
    for shape in shapes:
        small, large = seconds(shape(SMALL)), seconds(shape(LARGE))
        ratios.append(large / small)
        print(f"{shape.__name__:14}{small * 1000:6.0f} ms{large * 1000:7.0f} ms{ratios[-1]:6.1f}x  (target {TARGET}x)")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
