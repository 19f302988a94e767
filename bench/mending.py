"""What mistakes cost a check, and how the time of fixing grows with their number. Fails if a target is missed.

Usage: python bench/mending.py

Each figure is a ratio of CPU times in this process, the least of five runs each, so start-up does not flatter it.
"""

import gc
import sys
import time
from collections.abc import Callable

from topaz.compiler import pipeline
from topaz.compiler.resolve import MemoryLoader

CHECK_MISTAKES, CHECK_TARGET = 20, 10.0
FEW, MANY, FIX_TARGET = 50, 500, 13.0

# Each kind of mistake as an expression in `n` and `xs`, and the same in Topaz.
MISTAKES = {
    "syntax": ("n > 1 ? n : 0", "if n > 1 { n } else { 0 }"),
    "member": ("xs.len() + n", "xs.length + n"),
    "helper": ("xs.sum() + n", "xs.reduce(0, (sum, x) => sum + x) + n"),
    "chain": ('"{n}".chars().take(1).len()', '"{n}".scalars().slice(0, 1).length'),
    "bits": ("n & 1", "n % 2"),
}


def program(expressions: list[str], count: int) -> str:
    return "".join(
        f"function step{number}(n: int, xs: Array<int>) -> int {{\n"
        f"    let value = {expressions[number % len(expressions)]}\n"
        f'    print("step {number}: {{value}}")\n'
        "    value\n}\n"
        for number in range(count)
    )


def seconds(work: Callable[[MemoryLoader], object], source: str) -> float:
    times = []
    for _ in range(5):
        gc.collect()
        start = time.process_time()
        work(MemoryLoader({"main.tpz": source}))
        times.append(time.process_time() - start)
    return min(times)


def fix_all(loader: MemoryLoader) -> None:
    if pipeline.fix(loader).analysis.diagnostics:
        sys.exit("a mistake was left unfixed")


def main() -> int:
    gc.disable()  # as the shells do while they check
    rows = {name: [pair] for name, pair in MISTAKES.items()} | {"all kinds": list(MISTAKES.values())}
    print(f"{'':10}{'check':>8}{'fix':>8}\n{'target':10}{CHECK_TARGET:7.1f}x{FIX_TARGET:7.1f}x")
    is_missed = False
    for name, pairs in rows.items():
        wrong, right = ([pair[side] for pair in pairs] for side in (0, 1))
        mistaken, clean = (seconds(pipeline.analyze, program(each, CHECK_MISTAKES)) for each in (wrong, right))
        few, many = (seconds(fix_all, program(wrong, count)) for count in (FEW, MANY))
        print(f"{name:10}{mistaken / clean:7.1f}x{many / few:7.1f}x")
        is_missed |= mistaken / clean > CHECK_TARGET or many / few > FIX_TARGET
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
